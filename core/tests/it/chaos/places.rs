//! A game with walls, props, recipes and structures, and the dice's moves in it.

use std::sync::Arc;

use waystone_core::content::{Barrier, Map, TileKind, TileShape};
use waystone_core::{
    Angle, Atlas, Command, Content, Edit, Input, Intent, Length, PlayerId, Point, PropId, RecipeId,
    StructureId, StructureKindId, View,
};

use super::{Dice, GAME, both_rules};

/// The walls round the middle of every land, a metre to a character.
const WALLS: &str = "
    ....................
    ....................
    ....................
    ....#...............
    ....#...............
    ....................
    ....................
    ....................
    ............#.......
    ....................
    ....................
    ....................
    ......###..###......
    .............#......
    .............=......
    .............=......
    .............#......
    ...~~........#......
    ...~~...............
    ....................";

/// Each stands in every land: its kind, and where.
const PROPS: [(&str, &str); 7] = [
    ("door", "at = [0, 2.5]\nsize = [2, 1]"),
    ("vault", "at = [-4.5, 2.5]"),
    ("grate", "at = [0, -1]\nsize = [3, 1]"),
    ("lever", "at = [2.25, 1.75]"),
    ("bush", "at = [-3.5, 1.5]"),
    ("yard", "at = [0, -2.5]"),
    ("fence", "at = [6.5, 5.25]\nsize = [2, 0.5]"),
];

/// Gives `land` a map that is drawn in text: `#` is a wall, `=` bars and `~` water.
pub(crate) fn draw(game: &mut Content, land: &str, tile: Length, is_inset: bool, picture: &str) {
    let mut map = Map::default();
    let kinds = [
        ("wall", Barrier::ALL, TileShape::Wall),
        ("bars", Barrier::FEET | Barrier::BLOWS, TileShape::Fence),
        ("water", Barrier::FEET, TileShape::Water),
    ];
    for (id, blocks, shape) in kinds {
        let mut kind = TileKind::default();
        (kind.blocks, kind.shape) = (blocks, shape);
        game.tiles.insert(id.parse().unwrap(), kind);
        map.palette.push(id.parse().unwrap());
    }
    let rows = Vec::from_iter(picture.split_whitespace());
    let number = |mark: char| "#=~".find(mark).map_or(0, |index| index as u8 + 1);
    map.walls = rows.iter().flat_map(|row| row.chars().map(number)).collect();
    (map.columns, map.rows) = (rows[0].len() as u32, rows.len() as u32);
    (map.tile, map.is_inset) = (tile, is_inset);
    game.lands.get_mut(&land.parse().unwrap()).unwrap().map = Some(map);
    game.face_gates();
}

/// The game, one whose walls have moved, and one that has lost its kinds of structure.
pub(crate) fn atlases_with_places(seed: u64) -> Vec<Arc<Atlas>> {
    let spawns = ["field", "waste", "pit"].into_iter().flat_map(|land| {
        PROPS.map(|(prop, at)| format!("[[prop_spawn]]\nprop = '{prop}'\nland = '{land}'\n{at}\n"))
    });
    let text = format!("{GAME}{}{}", include_str!("places.toml"), String::from_iter(spawns));
    let mut game = waystone_content::parse(&text).unwrap_or_else(|report| panic!("{report}"));
    let mut games =
        [WALLS.to_owned(), WALLS.replace("#......\n", "####...\n"), WALLS.into()].map(|walls| {
            game.gates.values_mut().for_each(|gate| gate.facing = None);
            for (land, is_inset) in [("field", true), ("waste", true), ("pit", false)] {
                draw(&mut game, land, Length::metres(1), is_inset, &walls);
            }
            game.clone()
        });
    games[2].structures.clear();
    games[2].recipes.pop_first();
    both_rules(seed, games.map(Arc::new))
}

pub(super) fn act(id: PlayerId, view: &View, dice: &mut Dice<'_>) -> Vec<Input> {
    let content = view.island.content();
    let here = view.my_unit().map_or(Point::MIDDLE, |unit| unit.body.position);
    let structure = dice.pick(view.structures().map(|(id, _)| id)).unwrap_or(StructureId(9));
    let edit = |edit: Edit| vec![Input::Edit(view.zone, Box::new(edit))];
    let command = match dice.below(32) {
        0 => return edit(Edit::Demolish(structure)),
        1 => {
            return edit(Edit::DemolishAll(
                view.me.as_ref().map(|me| me.sheet.name).unwrap_or_default(),
            ));
        }
        2..5 => Command::Dismantle(structure),
        5..9 => Command::Craft(
            dice.pick(content.recipes.keys().copied().chain([RecipeId::default()])).unwrap(),
        ),
        9..20 => {
            let kind =
                dice.pick(content.structures.keys().copied().chain([StructureKindId::default()]));
            let near =
                here + Angle(dice.below(1 << 16) as u16).step(Length::metres(dice.below(7) as i16));
            let at = if dice.below(32) == 0 { Point::metres(i16::MAX, i16::MIN) } else { near };
            Command::Build {
                kind: kind.unwrap(),
                at,
                facing: Angle::degrees(45 * dice.below(8) as i32),
            }
        }
        _ => Command::UseProp(PropId(dice.below(9) as u32)),
    };
    let stop = (dice.below(4) > 0).then_some(Input::Intent(id, Intent::default()));
    stop.into_iter().chain([Input::Command(id, command)]).collect()
}
