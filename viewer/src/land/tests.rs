//! The geometry of maps.

use std::sync::Arc;

use macroquad::math::{IVec2, Vec3, ivec2, vec2, vec3};
use waystone_core::content::{Barrier, Content, Heightmap, Map, TileKind, TileShape};
use waystone_core::{Atlas, Island, Length, Realm};

use super::{Detail, Ground, SIDE, Tiles, cells, floors, roofs, walls};
use crate::gfx::Mesh;

/// Five metres square, round the middle, with a doorway to the south.
pub(crate) const HOUSE: &str = "HHHHH HrrrH HrrrH HrrrH HHrHH";

/// `game`, with its first land drawn in rows of 1 m tiles: `#` is a wall, `_` a floor, `r` a roof, and
/// `H` a wall under a roof.
pub(crate) fn drawn(game: &str, picture: &str) -> Content {
    let mut game = waystone_content::parse(game).unwrap_or_else(|report| panic!("{report}"));
    let (mut map, rows) = (Map::default(), Vec::from_iter(picture.split_whitespace()));
    let mut layer = |id: &str, shape, blocks, marks: &str| {
        let mut kind = TileKind::default();
        (kind.shape, kind.blocks, kind.height) = (shape, blocks, Length::metres(3));
        game.tiles.insert(id.parse().unwrap(), kind);
        map.palette.push(id.parse().unwrap());
        let number = map.palette.len() as u8;
        Vec::from_iter(rows.concat().chars().map(|mark| number * u8::from(marks.contains(mark))))
    };
    (map.floors, map.walls, map.roofs) = (
        layer("floor", TileShape::Floor, Barrier::NONE, "_"),
        layer("wall", TileShape::Wall, Barrier::ALL, "#H"),
        layer("roof", TileShape::Roof, Barrier::NONE, "rH"),
    );
    (map.columns, map.rows) = (rows[0].len() as u32, rows.len() as u32);
    (map.tile, map.is_inset) = (Length::metres(1), true);
    game.lands.values_mut().next().unwrap().map = Some(map);
    game
}

/// A land with that map, on uneven ground if it has `hills`.
pub(crate) fn mapped(picture: &str, hills: u32) -> Arc<Island> {
    let mut game =
        drawn(&format!("land = [{{ id = 'field', woods = 0, hills = {hills} }}]"), picture);
    let mut heights = Heightmap::default();
    (heights.columns, heights.greys) = (3, vec![0, 200, 30, 255, 90, 0, 10, 140, 220]);
    let land = game.lands.values_mut().next().unwrap();
    land.map.as_mut().unwrap().heights = (hills > 0).then_some(heights);
    Arc::clone(Realm::new(Atlas::new(1, game).unwrap()).zones().next().unwrap().island())
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.indices.chunks(3).map(|it| [0, 1, 2].map(|at| mesh.vertices[it[at] as usize].position))
}

#[test]
fn a_wall_has_no_face_against_another_and_the_rest_look_outward() {
    let island = mapped("###.. ###.. ..... ..... .....", 0);
    let (tiles, mut mesh) = (Tiles::of(&island), Mesh::default());
    for cell in cells(IVec2::ZERO, tiles.size) {
        walls::add((&mut mesh, &mut Mesh::default()), (&tiles, Ground(&island)), cell, false);
    }
    assert_eq!(triangles(&mesh).count(), 2 * (6 + 10), "six tops, and ten sides round them");
    let core = Ground(&island).at(vec2(-1.0, -1.5)) + Vec3::Y;
    assert!(triangles(&mesh).all(|[a, b, c]| (b - a).cross(c - a).dot(a - core) > 0.0));
}

#[test]
fn each_tile_is_in_one_chunk() {
    let tiles = Tiles::of(&mapped(HOUSE, 0));
    let chunks = cells(IVec2::splat(-2), IVec2::splat(2));
    let mut found = Vec::from_iter(chunks.flat_map(|it| tiles.in_chunk(it.as_vec2() * SIDE)));
    found.sort_by_key(|cell| (cell.y, cell.x));
    assert_eq!(found, Vec::from_iter(cells(IVec2::ZERO, tiles.size)));
}

#[test]
fn a_floor_lies_just_over_uneven_ground_everywhere() {
    let island = mapped(&"_________ ".repeat(9), 3);
    let (tiles, ground, mut mesh) = (Tiles::of(&island), Ground(&island), Mesh::default());
    for cell in cells(IVec2::ZERO, tiles.size) {
        floors::add(&mut mesh, (&tiles, ground), cell, Detail::Far);
    }
    assert!(ground.slope(vec2(2.0, 2.0)).length() > 0.1 && triangles(&mesh).count() >= 2 * 81);
    for middle in triangles(&mesh).map(|[a, b, c]| (a + b + c) / 3.0) {
        let gap = middle.y - ground.height(vec2(middle.x, middle.z));
        assert!((0.01..0.02).contains(&gap), "{gap} at {middle}");
    }
}

#[test]
fn a_roof_rises_to_a_ridge_overhangs_its_walls_and_meets_them_on_a_slope() {
    let island = mapped(HOUSE, 3);
    let (tiles, ground) = (Tiles::of(&island), Ground(&island));
    let house = tiles.building(vec2(0.0, 0.0)).unwrap();
    let section = Vec::from_iter((0..=10).map(|node| roofs::point(&tiles, house, ivec2(node, 5))));
    assert!(
        section[..=5].is_sorted_by(|a, b| a.y < b.y) && section[5..].is_sorted_by(|a, b| a.y > b.y)
    );
    assert!(section[0].x < -2.5 && section[10].x > 2.5);
    for cell in [ivec2(0, 0), ivec2(4, 0), ivec2(0, 4)] {
        let top =
            tiles.wall_top(cell, tiles.wall(cell).unwrap(), ground.height(tiles.centre(cell)));
        assert_eq!(top, tiles.buildings.eaves(house));
    }
}

#[test]
fn a_doorway_has_wall_above_it_and_can_be_seen_through_below_that() {
    let island = mapped(HOUSE, 0);
    let (tiles, ground) = (Tiles::of(&island), Ground(&island));
    let lintels = cells(IVec2::ZERO, tiles.size).filter(|&cell| tiles.lintel(cell).is_some());
    assert_eq!(Vec::from_iter(lintels), [ivec2(2, 4)]);
    let is_hidden = |east: f32, up: f32| {
        let inside = ground.at(vec2(east, 0.0)) + Vec3::Y * up;
        tiles.hides(ground, inside + vec3(0.0, 0.0, 8.0), inside)
    };
    assert_eq!(
        [is_hidden(0.0, 1.5), is_hidden(0.0, 2.5), is_hidden(1.0, 1.5)],
        [false, true, true]
    );
}

#[test]
fn an_island_has_a_shore_and_a_map_that_is_the_whole_land_has_none() {
    for is_inset in [true, false] {
        let land = "land = [{ id = 'void', look = { ground = '#000000', sea = '#000000' } }]";
        let mut game = drawn(land, "_____ _____ _____ _____ _____");
        game.lands.values_mut().next().unwrap().map.as_mut().unwrap().is_inset = is_inset;
        let atlas = Atlas::new(1, game).unwrap();
        let ground = Ground(atlas.islands().next().unwrap());
        let colours = [ground.colour(vec3(6.0, 0.1, 0.0)), ground.sea_colour(-0.1)];
        assert_eq!(colours.map(|colour| colour.max_element() > 0.01), [is_inset; 2]);
    }
}
