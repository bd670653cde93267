//! Maps that would take all the memory or the stack, or read what they should not.

use std::fs;

use waystone_content::load;

use super::saving::packed;
use super::*;

/// Asserts the one fault, and that loading never held more than `mebibytes`.
#[track_caller]
fn assert_cheap(mebibytes: u64, load: impl FnOnce() -> Result<Content, Report>, expected: &str) {
    let mut loaded = None;
    let peak = allocation_counter::measure(|| loaded = Some(load())).bytes_max;
    assert_fault(loaded.unwrap(), expected);
    assert!(peak < mebibytes << 20, "{peak} bytes for {expected}");
}

fn layer(side: u32, compression: &str, data: &str) -> String {
    format!(
        "<layer width='{side}' height='{side}'><data encoding='base64' compression='{compression}'>{data}</data></layer>"
    )
}

#[test]
fn a_huge_size_is_refused_before_anything_is_made_for_it() {
    bake("", &tmx(512, 512, "")).unwrap();
    assert_cheap(
        1,
        || bake("", &tmx(513, 2, "")),
        "a.tmx:1: this map is 513 by 2 tiles*Resize Map",
    );
    assert_cheap(
        1,
        || bake("", &tmx(u32::MAX, u32::MAX, "")),
        "a.tmx:1: this map is 4294967295 by",
    );
    assert_cheap(
        1,
        || bake("", &tmx(2, 2, &layer(2_000_000_000, "", ""))),
        "a.tmx:2: this layer is",
    );
    let chunk = |x: i32| format!("<chunk x='{x}' y='0' width='1' height='1'>1</chunk>");
    let spread = |x| {
        let body = format!("<layer><data encoding='csv'>{}{}</data></layer>", chunk(0), chunk(x));
        bake("", &tmx(2, 2, &body).replace("infinite='0'", "infinite='1'"))
    };
    assert_eq!(map_of(&spread(-511).unwrap()).columns, 512);
    for x in [512, i32::MIN, i32::MAX] {
        assert_cheap(1, || spread(x), "a.tmx:2: the map's tiles are spread over more than 512");
    }
}

#[test]
fn a_decompression_bomb_is_not_unpacked() {
    for compression in ["zlib", "gzip", "zstd"] {
        let map = tmx(2, 2, &layer(2, compression, &packed(&vec![0; 1 << 20], compression)));
        assert_cheap(1, || bake("", &map), "a.tmx:2: this layer's data");
    }
    let layers = layer(512, "zstd", &packed(&vec![0; 512 * 512], "zstd")).repeat(1_000);
    assert_cheap(
        4,
        || bake("", &tmx(512, 512, &layers)),
        "a.tmx:2: the maps are too large*unpacked",
    );
}

#[test]
fn a_picture_that_claims_a_huge_size_is_not_unpacked() {
    for (side, expected) in
        [(60_000, "*is 60000 by 60000 pixels"), (4_097, "*the maps are too large")]
    {
        let mut picture = Vec::new();
        let mut encoder = png::Encoder::new(&mut picture, side, side);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0; 16]).unwrap();
        assert_cheap(1, || super::heights::raised(&picture), expected);
    }
}

#[test]
fn nesting_entities_and_templates_cannot_run_away() {
    let nested = |depth| tmx(2, 2, &("<group>".repeat(depth) + &"</group>".repeat(depth)));
    bake("", &nested(63)).unwrap();
    let deep = nested(5_000);
    assert_cheap(1, || bake("", &deep), "a.tmx:2: this is nested more than 64 deep");

    let entities = "<!DOCTYPE map [<!ENTITY a 'aaaa'><!ENTITY b '&a;&a;&a;&a;'>]>";
    let laughs = format!("{entities}{}", field("<object name='&b;'/>"));
    assert_cheap(1, || bake("", &laughs), "a.tmx:2: not XML");

    let own = [("t.tx", &b"<template>\n<object template='t.tx'/></template>"[..])];
    let map = field(&"<object template='t.tx'/>".repeat(3));
    assert_cheap(1, || bake_with("", &map, &own), "t.tx:2: a template cannot have a template");
}

#[test]
fn floods_of_elements_objects_and_points_stop_at_their_limits() {
    let elements = tmx(2, 2, &"<a/>".repeat(300_000));
    assert_cheap(56, || bake("", &elements), "a.tmx:2: *250000 XML elements");
    let tiles = tmx(2, 2, &format!("<layer><data>{}", "<tile/>".repeat(300_000)));
    assert_cheap(12, || bake("", &tiles), "a.tmx:2: no layer has this many tiles");
    let objects = field(&"<object type='door'/>".repeat(20_001));
    assert_cheap(16, || bake("", &objects), "a.tmx:2: *20000 objects");
    let properties = object("type='npc'", &"npc=smith ".repeat(65), "");
    assert_cheap(1, || bake("", &field(&properties)), "a.tmx:2: an object may have 64 properties");

    let points = format!("<polyline points='{}'/>", "0,0 ".repeat(30_000));
    let template = format!("<template>{}</template>", object("type='path'", "", &points));
    let map = field(&"<object template='t.tx'/>".repeat(1_000));
    assert_cheap(
        2,
        || bake_with("", &map, &[("t.tx", template.as_bytes())]),
        "a.tmx:2: *points of paths",
    );
}

/// A folder with a sound map and tileset in it, and in its subfolder `game`, whose land names `map`.
fn beside_a_game(map: &str) -> (tempfile::TempDir, std::path::PathBuf) {
    let outer = tempfile::tempdir().unwrap();
    let game = outer.path().join("game");
    fs::create_dir_all(game.join("maps")).unwrap();
    for dir in [outer.path(), &game] {
        fs::write(dir.join("a.tmx"), field("")).unwrap();
        fs::write(dir.join("b.tsx"), "<tileset/>").unwrap();
    }
    let map = map.replace("OUTER", outer.path().to_str().unwrap());
    fs::write(game.join("game.toml"), GAME.replace("a.tmx", &map)).unwrap();
    (outer, game)
}

#[test]
fn a_path_may_go_anywhere_in_the_games_folder_and_nowhere_else() {
    for map in ["../a.tmx", "maps/../../a.tmx", "OUTER/a.tmx", "..\\a.tmx", "C:\\a.tmx"] {
        let (_outer, game) = beside_a_game(map);
        assert_fault(load(&game), "*game.toml:9: *is outside the game's folder (copy it into");
    }
    let (outer, game) = beside_a_game("maps\\c.tmx");
    let naming = |body: &str| {
        fs::write(game.join("maps/c.tmx"), tmx(2, 2, body)).unwrap();
        load(&game)
    };
    let tileset = |source: &str| naming(&format!("<tileset firstgid='1' source='{source}'/>"));
    tileset("../b.tsx").unwrap();
    assert_fault(tileset("b.tsx"), "*c.tmx:2: *b.tsx` cannot be read");
    for loaded in [
        tileset("../../b.tsx"),
        tileset(outer.path().join("b.tsx").to_str().unwrap()),
        naming("<objectgroup><object template='../../t.tx'/></objectgroup>"),
    ] {
        assert_fault(loaded, "*c.tmx:2: *is outside the game's folder");
    }
}

#[test]
#[cfg(unix)]
fn a_link_out_of_the_folder_is_not_followed_and_a_pipe_is_not_opened() {
    let linked = |map, link, target| {
        let (_outer, game) = beside_a_game(map);
        std::os::unix::fs::symlink(target, game.join(link)).unwrap();
        load(&game)
    };
    linked("c.tmx", "c.tmx", "a.tmx").unwrap();
    assert_fault(linked("c.tmx", "c.tmx", "../a.tmx"), "*`c.tmx` is outside");
    assert_fault(linked("up/a.tmx", "up", ".."), "*`up/a.tmx` is outside");
    assert_fault(linked("c.tmx", "c.tmx", "c.tmx"), "*cannot be read");

    let (_outer, game) = beside_a_game("c.tmx");
    assert!(
        std::process::Command::new("mkfifo").arg(game.join("c.tmx")).status().unwrap().success()
    );
    assert_fault(load(&game), "*not a plain file");
}

#[test]
fn files_past_the_limit_of_size_are_refused_unread() {
    let (_outer, game) = beside_a_game("a.tmx");
    fs::File::create(game.join("a.tmx")).unwrap().set_len((32 << 20) + 1).unwrap();
    assert_cheap(1, || load(&game), "*game.toml:9: `a.tmx` is too large*32 MiB in all");
    let loaded = bake_with("", &field(""), &[("b.png", &vec![0; 32 << 20])]);
    assert_fault(loaded, ": b.png is too large");
}
