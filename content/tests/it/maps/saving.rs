//! However Tiled saves a map, it bakes to the same game.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

use super::*;

const GIDS: [u32; 12] = [1, 1, 1, 2, 0, 0, 0, 0, 2, 0, 0, 1];
const TILES: &str = "<tile id='1' type='water'/>";

/// `gids` as base64, with `compression`.
pub(super) fn packed(gids: &[u32], compression: &str) -> String {
    let bytes = Vec::from_iter(gids.iter().flat_map(|gid| gid.to_le_bytes()));
    let mut out = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut out, Compression::fast()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut out, Compression::fast()).write_all(&bytes).unwrap(),
        "zstd" => out = zstd::bulk::compress(&bytes, 1).unwrap(),
        _ => out = bytes,
    }
    BASE64_STANDARD.encode(out)
}

fn csv(gids: &[u32]) -> String {
    Vec::from_iter(gids.iter().map(u32::to_string)).join(",\n")
}

/// Each way to save `gids`: the attributes of `<data>`, and what is in it.
fn formats(gids: &[u32]) -> Vec<(String, String)> {
    let tile =
        |&gid: &u32| if gid == 0 { "<tile/>\n".into() } else { format!("<tile gid='{gid}'/>\n") };
    let base64 = ["", "zlib", "gzip", "zstd"].map(|way| {
        (
            format!("encoding='base64' compression='{way}'"),
            format!("\n   {}\n  ", packed(gids, way)),
        )
    });
    let plain =
        [("encoding='csv'".into(), csv(gids)), (String::new(), gids.iter().map(tile).collect())];
    plain.into_iter().chain(base64).collect()
}

fn saved(format: &str, data: &str, [x, y]: [i32; 2]) -> String {
    let npc = object(&format!("type='npc' x='{}' y='{}'", x + 56, y + 24), "npc=smith", "<point/>");
    let body = format!(
        "<tileset firstgid='1'><image source='missing.png'/>{TILES}</tileset>\n\
        <layer name='Fence' width='4' height='3'><data {format}>{data}</data></layer>\n\
        <objectgroup>{npc}</objectgroup>"
    );
    tmx(4, 3, &body)
}

fn plain() -> String {
    saved("encoding='csv'", &csv(&GIDS), [0, 0])
}

#[track_caller]
fn assert_same(map: &str, files: &[(&str, &[u8])]) {
    assert!(
        bake_with("tile = 2", map, files).unwrap() == bake("tile = 2", &plain()).unwrap(),
        "{map}"
    );
}

#[test]
fn tiles_run_in_rows_from_the_north_west() {
    let game = bake("tile = 2", &plain()).unwrap();
    let map = map_of(&game);
    assert_eq!(Vec::from_iter(map.palette.iter().map(|id| id.0.as_str())), ["fence", "water"]);
    assert_eq!(map.walls, [1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
    assert_eq!(map.floors, [0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0]);
    assert_eq!((map.roofs.len(), game.npc_spawns[0].at), (0, at(3.0, 0.0)));
}

#[test]
fn every_format_of_layer_gives_the_same_game_with_or_without_flips() {
    let flipped =
        Vec::from_iter(GIDS.iter().zip(1..).map(|(gid, flips): (_, u32)| gid | flips << 28));
    for (format, data) in formats(&GIDS).into_iter().chain(formats(&flipped)) {
        assert_same(&saved(&format, &data, [0, 0]), &[]);
    }
}

#[test]
fn an_infinite_map_is_as_large_as_what_is_painted() {
    // Two chunks of 16 by 16, with the tiles on either side of column 0, far to the north.
    let chunk = |west: i32| {
        let gid = |x: i32, y: i32| match (x + 2, y - 5) {
            (x @ 0..4, y @ 0..3) => GIDS[(y * 4 + x) as usize],
            _ => 0,
        };
        formats(&Vec::from_iter((0..256).map(|index| gid(west + index % 16, index / 16))))
    };
    for ((format, west), (_, east)) in chunk(-16).into_iter().zip(chunk(0)) {
        let chunks = [(0, east), (-16, west)].map(|(x, data)| {
            format!("<chunk x='{x}' y='-1600' width='16' height='16'>{data}</chunk>")
        });
        let map = saved(&format, &chunks.concat(), [-2 * 16, -1_595 * 16]);
        assert_same(&map.replace("infinite='0'", "infinite='1'"), &[]);
    }
}

#[test]
fn a_tileset_may_be_a_file_of_its_own_with_any_first_number() {
    let map =
        saved("encoding='csv'", &csv(&GIDS.map(|gid| if gid == 2 { 41 } else { gid })), [0, 0]);
    let external = "</tileset><tileset firstgid='40' source='art/../art/b.tsx'/>";
    let tileset =
        format!("<tileset tilecount='2000000000'>{}</tileset>", TILES.replace("type", "class"));
    assert_same(&map.replace("</tileset>", external), &[("art/b.tsx", tileset.as_bytes())]);
}

#[test]
fn groups_marks_line_ends_and_old_headers_change_nothing() {
    let grouped = plain()
        .replace(
            "<layer ",
            "<imagelayer/><group name='a'><group visible='0'><!-- <layer> --><layer visible='0' ",
        )
        .replace("</objectgroup>", "</objectgroup></group></group>");
    let header = "<?xml version='1.0' encoding='UTF-8'?>\n<!DOCTYPE map SYSTEM 'map.dtd'>\n";
    for map in [
        grouped,
        format!("\u{feff}{}", plain().replace('\n', "\r\n")),
        format!("{header}{}", plain()),
        plain().replace("type='npc'", "class='NPC'").replace("smith", "sm&#105;th"),
    ] {
        assert_same(&map, &[]);
    }
}

#[test]
fn a_layer_with_too_few_tiles_or_too_many_is_refused_in_every_format() {
    for (format, data) in formats(&GIDS[..11]) {
        assert_fault(
            bake("", &saved(&format, &data, [0, 0])),
            "a.tmx:3: *has 11 tiles, and needs 12",
        );
    }
    for (format, data) in formats(&[1; 13]) {
        assert_fault(bake("", &saved(&format, &data, [0, 0])), "a.tmx:3: *more than its 12 tiles");
    }
}

#[test]
fn what_is_not_read_is_refused_with_what_to_change() {
    for (from, to, expected) in [
        ("orthogonal", "isometric", "a.tmx:1: this map is isometric*set Orientation to Orthogonal"),
        ("'csv'", "'hex'", "a.tmx:3: the encoding `hex`*Tile Layer Format"),
        ("'csv'>1,", "'csv'>x,", "a.tmx:3: *not a tile's number"),
        ("'csv'", "'base64'", "a.tmx:3: *not base64"),
        ("tilewidth='16'", "tilewidth='0'", "a.tmx:1: `tilewidth` must be a whole number"),
        ("tilewidth='16'", "", "a.tmx:1: <map> has no `tilewidth`"),
        ("x='56'", "x='NaN'", "a.tmx:15: `x` must be a number"),
        ("</layer>", "</lair>", "a.tmx:14: not XML*save it again"),
        ("</map>", "", "a.tmx:1: the file ends before this <map> does"),
        ("<map", "{<map", "a.tmx:1: this map is saved as JSON*Save As"),
        ("<tileset ", "<tileset source='b.tsj' ", "a.tmx:2: a tileset saved as JSON*Save As"),
        ("<tileset ", "<tileset source='b.tsx' ", "a.tmx:2: `b.tsx` is not among the game's files"),
        ("<tileset ", "<tileset source='a.tmx' ", "a.tmx:2: this must name a Tiled tileset*<map>"),
    ] {
        assert_fault(bake("", &plain().replacen(from, to, 1)), expected);
    }
    let lzma = saved("encoding='base64' compression='lzma'", "AAAA", [0, 0]);
    assert_fault(bake("", &lzma), "a.tmx:3: the compression `lzma`");
    assert_fault(bake("", &lzma.replace("lzma", "gzip")), "a.tmx:3: *cannot be unpacked");
    assert_fault(bake("", ""), "a.tmx:1: not XML");
    assert_fault(
        bake("", &field("").replace("infinite='0'", "infinite='1'")),
        "a.tmx:1: *has no tiles",
    );
    assert_fault(
        bake_with("", "", &[("a.tmx", b"<map>\n\xe9")]),
        "a.tmx:2: this file is not UTF-8",
    );
    assert_fault(
        waystone_content::parse(&GAME.replace("a.tmx", "a.tmj")),
        "game.toml:9: *JSON*Save As",
    );
}

#[test]
fn every_cut_of_a_map_is_refused() {
    let map = plain();
    for length in 0..map.len() {
        assert!(fault(bake("", &map[..length])).starts_with("a.tmx:"), "{length}");
    }
}
