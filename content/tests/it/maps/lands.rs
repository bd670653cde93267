//! A land's keys for its map, and where the map is looked for.

use std::fs;
use std::path::Path;

use waystone_content::{SourceFile, load, parse};
use waystone_core::{Atlas, Ratio};

use super::*;

fn folder(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn the_yard_has_its_walls_and_its_rat_where_they_were_drawn() {
    let game = load(&folder("tests/it/maps")).unwrap();
    assert_eq!(game.spawns[0].at, at(-7.0, 8.0));
    let atlas = Atlas::new(1, game).unwrap();
    let terrain = atlas.islands().next().unwrap().terrain();
    let (wall, gap, behind) = (at(0.0, 5.0), at(8.0, 5.0), at(-7.0, 8.0));
    assert!(!terrain.walkable(wall) && terrain.walkable(gap) && terrain.reachable(behind));
    assert_eq!((terrain.height(at(-9.0, -9.0)), terrain.trees().count()), (terrain.height(gap), 0));
}

#[test]
fn the_example_keep_has_no_fault_and_no_warning() {
    let atlas = Atlas::new(1, load(&folder("examples/keep")).unwrap()).unwrap();
    assert_eq!(Vec::from_iter(atlas.warnings()), [""; 0]);
    assert!(atlas.islands().all(|island| island.props().iter().any(|prop| prop.is_door)));
}

#[test]
fn a_map_is_the_whole_land_unless_it_has_a_radius() {
    let land = |more, side: u32| {
        let land =
            bake(more, &tmx(side * 3, side * 4, "")).unwrap().lands.into_values().next().unwrap();
        (land.map.unwrap().is_inset, land.relief.radius, land.relief.hills, land.relief.woods)
    };
    let flat = |is_inset, radius| (is_inset, Length::metres(radius), Length::ZERO, Ratio(0));
    assert_eq!(land("", 20), flat(false, 50));
    assert_eq!(land("", 2), flat(false, 30));
    assert_eq!(land("", 128), flat(false, 240));
    assert_eq!(land("radius = 90", 2), flat(true, 90));
    let wild = (true, Length::metres(90), Length::metres(5), Ratio(100));
    assert_eq!(land("radius = 90\nhills = 5\nwoods = 0.1", 2), wild);
}

#[test]
fn objects_keep_to_their_tiles_wherever_the_map_is_and_whatever_its_pixels() {
    let npc = object("type='npc' x='8' y='4'", "npc=smith", "");
    let map = tmx(5, 3, &format!("<objectgroup>{npc}</objectgroup>"))
        .replace("tileheight='16'", "tileheight='8'");
    let game = bake("radius = 90\ntile = 1.5\nmap_at = [40, -20]", &map).unwrap();
    let corner = map_of(&game).rect().min;
    assert_eq!((corner, game.npc_spawns[0].at), (at(36.5, -22.0), corner + at(0.75, 0.75)));
}

#[test]
fn a_maps_keys_are_faults_without_a_map_or_with_a_bad_value() {
    for (key, value) in [("tile", "2"), ("map_at", "[1, 1]"), ("heights", "'h.png'")] {
        let expected =
            format!("game.toml:1: `land` has `{key}`, which does nothing without a `map`");
        assert_fault(parse(&format!("[[land]]\nid = 'a'\n{key} = {value}")), &expected);
    }
    assert_fault(bake("tile = 0.7", &field("")), "game.toml:10: *multiple of 0.5 m");
    assert_fault(parse("[[land]]\nid = 'a'\nmap = 3"), "game.toml:3: `map` must be text");
}

#[test]
fn a_map_in_memory_is_found_from_the_name_of_the_file_that_names_it() {
    let sources = |name: &str| [Source::new(name, field("")), Source::new("game/lands.toml", GAME)];
    assert_eq!(load_sources(sources("game/a.tmx")).unwrap(), bake("", &field("")).unwrap());
    assert_fault(load_sources(sources("a.tmx")), "game/lands.toml:9: `game/a.tmx` is not among");
}

#[test]
fn a_game_inside_another_file_finds_its_map_beside_that_file() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("a.tmx"), field("")).unwrap();
    fs::write(dir.path().join("b.scenario"), format!("game\n{GAME}")).unwrap();
    let embedded = SourceFile::read(&dir.path().join("b.scenario")).unwrap().source_from(5);
    for source in [embedded, Source::new("game", GAME).in_folder(dir.path())] {
        assert_eq!(load_sources([source]).unwrap(), bake("", &field("")).unwrap());
    }
}

#[test]
fn the_tutorial_works_as_written() {
    const PAGE: &str = include_str!("../../../../docs/first-map.md");
    let blocks = |kind| PAGE.split(kind).skip(1).map(|rest| rest.split("```").next().unwrap());
    let toml = Source::new("game.toml", String::from_iter(blocks("```toml\n")));
    let map = Source::new("hut.tmx", blocks("```xml\n").next().unwrap());
    let atlas = Atlas::new(1, load_sources([toml, map]).unwrap()).unwrap();
    let island = atlas.islands().next().unwrap();
    assert_eq!((atlas.warnings().count(), island.monster_count(), island.props().len()), (0, 1, 1));
    assert!(island.terrain().reachable(atlas.content().spawns[0].at));
}
