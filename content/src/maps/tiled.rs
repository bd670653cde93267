//! Turns a baked map back into files that Tiled opens. Its objects have become rows, and stay so.

use std::collections::BTreeSet;

use png::ColorType;
use waystone_core::content::Map;
use waystone_core::{Content, LandId};

/// The side of a tile's picture.
const PIXELS: usize = 16;

pub(crate) fn map_name(land: LandId) -> String {
    format!("maps/{land}.tmx")
}

pub(crate) fn heights_name(land: LandId) -> String {
    format!("maps/{land}.heights.png")
}

/// The name and bytes of the map, its tiles' picture, and its heights.
pub(crate) fn files(land: LandId, map: &Map, game: &Content) -> Vec<(String, Vec<u8>)> {
    let picture = format!("{land}.tiles.png");
    let mut files = vec![(map_name(land), xml(map, &picture).into_bytes())];
    if !map.palette.is_empty() {
        let colours = map.palette.iter().map(|id| game.tiles.get(id).map(|it| it.colour.0));
        let row = Vec::from_iter(colours.flat_map(|it| it.unwrap_or_default().repeat(PIXELS)));
        let bytes = png(ColorType::Rgb, map.palette.len() * PIXELS, &row.repeat(PIXELS));
        files.push((format!("maps/{picture}"), bytes));
    }
    if let Some(heights) = &map.heights {
        let bytes = png(ColorType::Grayscale, heights.columns as usize, &heights.greys);
        files.push((heights_name(land), bytes));
    }
    files
}

fn xml(map: &Map, picture: &str) -> String {
    let (Map { columns, rows, .. }, count) = (map, map.palette.len());
    let tile_size = format!("tilewidth=\"{PIXELS}\" tileheight=\"{PIXELS}\"");
    let mut text = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map version=\"1.10\" orientation=\"orthogonal\" \
         renderorder=\"right-down\" width=\"{columns}\" height=\"{rows}\" {tile_size} infinite=\"0\">\n"
    );
    if count > 0 {
        // An id holds nothing that XML would need escaped.
        let tiles = map.palette.iter().enumerate();
        let tiles = tiles.map(|(index, id)| format!("  <tile id=\"{index}\" type=\"{id}\"/>\n"));
        text += &format!(
            " <tileset firstgid=\"1\" name=\"kinds\" {tile_size} tilecount=\"{count}\" columns=\"{count}\">\n  \
             <image source=\"{picture}\" width=\"{}\" height=\"{PIXELS}\"/>\n{} </tileset>\n",
            count * PIXELS,
            String::from_iter(tiles)
        );
    }
    let levels = [("Low", &map.floors), ("Middle", &map.walls), ("High", &map.roofs)];
    for (name, tiles) in levels.into_iter().filter(|(_, tiles)| !tiles.is_empty()) {
        text += &layer(&format!("name=\"{name}\""), *columns as usize, tiles);
    }
    // A kind that was wholly painted over still counts toward the hash, so it is painted off the map.
    let used = BTreeSet::from_iter(levels.into_iter().flat_map(|(_, tiles)| tiles).copied());
    let unused = Vec::from_iter((1..=count as u8).filter(|number| !used.contains(number)));
    if !unused.is_empty() {
        let place = format!("name=\"Unused\" visible=\"0\" offsety=\"-{PIXELS}\"");
        text += &layer(&place, unused.len(), &unused);
    }
    text + "</map>\n"
}

fn layer(attributes: &str, width: usize, tiles: &[u8]) -> String {
    let line = |row: &[u8]| Vec::from_iter(row.iter().map(u8::to_string)).join(",");
    let (height, lines) = (tiles.len() / width, Vec::from_iter(tiles.chunks(width).map(line)));
    format!(
        " <layer {attributes} width=\"{width}\" height=\"{height}\">\n  <data encoding=\"csv\">\n{}\n</data>\n </layer>\n",
        lines.join(",\n")
    )
}

fn png(colour: ColorType, width: usize, pixels: &[u8]) -> Vec<u8> {
    let (mut bytes, height) = (Vec::new(), pixels.len() / colour.samples() / width);
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(colour);
    let written = encoder.write_header().and_then(|mut it| it.write_image_data(pixels));
    written.expect("a checked map's pictures are whole");
    bytes
}
