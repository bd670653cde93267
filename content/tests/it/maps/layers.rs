//! Which kind each tile is.

use waystone_core::TileId;
use waystone_core::content::{Barrier, Colour};

use super::*;

const KINDS: &str = "[[tile]]\nid = 'rampart'\nshape = 'wall'\n[[tile]]\nid = 'cobbles'\n";
/// Tile 1 has no class.
const TILESET: &str = "<tileset firstgid='1'><tile id='1' type='Rampart'/><tile id='2' type='water'/>\
    <tile id='3' type='daisy'/><tile id='4' type='watr'/></tileset>";

fn painted(body: &str) -> Result<Content, Report> {
    bake(&format!("tile = 2\n{KINDS}"), &tmx(4, 5, &format!("{TILESET}{body}")))
}

/// The kinds on each tile of the first row, from the ground up.
fn kinds(body: &str) -> [String; 4] {
    let game = painted(body).unwrap();
    let map = map_of(&game);
    [0, 1, 2, 3].map(|index| {
        let numbers = [&map.floors, &map.walls, &map.roofs].map(|level| level.get(index));
        let used = numbers.into_iter().flatten().filter_map(|number| number.checked_sub(1));
        Vec::from_iter(used.map(|number| map.palette[usize::from(number)].0.as_str())).join("+")
    })
}

#[test]
fn every_tile_of_a_layer_named_walls_or_collision_is_a_wall() {
    for name in ["walls", "WALLS", "Collision"] {
        let layer = strip(&format!("name='{name}' class='roof'"), "1,2,3,0");
        assert_eq!(kinds(&layer), ["wall", "rampart", "wall", ""]);
    }
}

#[test]
fn a_tiles_class_comes_before_its_layers_class_its_layers_name_and_its_groups() {
    let row = |attributes| {
        kinds(&format!("<group name='Roofs'>{}</group>", strip(attributes, "1,2,3,4")))
    };
    assert_eq!(row("name='Fences' class='cobbles'"), ["cobbles", "rampart", "water", "cobbles"]);
    assert_eq!(row("name='Fences' class='other'"), ["fence", "rampart", "water", "fence"]);
    assert_eq!(row("name='Tile Layer 1'"), ["roof", "rampart", "water", "roof"]);
    assert_eq!(kinds(&strip("name='Tile Layer 1'", "1,0,3,4")), ["floor", "", "water", "floor"]);
}

#[test]
fn a_higher_layer_covers_only_what_is_on_its_own_level() {
    let layers =
        [("roof", "1,1,0,0"), ("water", "1,1,1,1"), ("bridge", "0,1,1,0"), ("walls", "0,0,1,0")];
    let body = layers.map(|(name, gids)| strip(&format!("name='{name}'"), gids)).concat();
    assert_eq!(kinds(&body), ["water+roof", "floor+roof", "floor+wall", "water"]);
}

#[test]
fn offsets_move_tiles_by_the_nearest_whole_tile() {
    let moved = |by| {
        kinds(&format!(
            "<group offsetx='{by}'>{}</group>",
            strip("name='walls' offsetx='8'", "1,0,0,1")
        ))
    };
    assert_eq!(moved(0), ["wall", "", "", "wall"]);
    assert_eq!(moved(1), ["", "wall", "", ""]);
    assert_eq!(moved(-40), ["", "wall", "", ""]);
}

#[test]
fn a_near_miss_is_a_fault_until_the_layer_has_a_class() {
    for (name, meant) in [
        ("Wall s", "walls"),
        ("colision", "collision"),
        ("Collisions", "collision"),
        ("Outer Walls", "walls"),
        ("cobles", "cobbles"),
    ] {
        let expected = format!("a.tmx:2: `{name}` is no kind of tile*did you mean `{meant}`?");
        assert_fault(painted(&strip(&format!("name='{name}'"), "1,0,0,0")), &expected);
        assert_eq!(kinds(&strip(&format!("name='{name}' class='floor'"), "1,0,0,0"))[0], "floor");
    }
    assert_fault(painted(&strip("name='Ground'", "5,0,0,0")), "a.tmx:2: `watr`*`water`");
    for name in ["Ground", "Floor 2", "Background", "Decor", "Doors"] {
        assert_eq!(kinds(&strip(&format!("name='{name}'"), "1,0,0,0"))[0], "floor");
    }
}

#[test]
fn a_row_with_a_built_in_id_replaces_that_kind_and_keeps_its_shape() {
    for id in ["wall", "Walls"] {
        let row = format!("tile = 2\n[[tile]]\nid = '{id}'\ncolour = '#010203'");
        let game = bake(&row, &tmx(4, 5, &strip("name='collision'", "1,0,0,0"))).unwrap();
        assert_eq!(map_of(&game).palette, [TileId(id.parse().unwrap())]);
        let kinds = Vec::from_iter(game.tiles.values().map(|kind| (kind.colour, kind.blocks)));
        assert_eq!(kinds, [(Colour([1, 2, 3]), Barrier::ALL)]);
    }
}

#[test]
fn a_map_may_use_255_kinds() {
    let using = |count: u32| {
        let rows = String::from_iter((0..count).map(|n| format!("[[tile]]\nid = 'k{n}'\n")));
        let layers = String::from_iter((0..count).map(|n| strip(&format!("name='k{n}'"), "1")));
        bake(&rows, &tmx(4, 4, &layers))
    };
    let game = using(255).unwrap();
    let map = map_of(&game);
    assert_eq!(map.palette[usize::from(map.floors[0]) - 1].0.as_str(), "k254");
    assert_fault(using(256), "a.tmx:2: a map may use 255 kinds of tile");
}
