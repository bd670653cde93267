//! Arbitrary Tiled maps. A report must be safe to print, and a game that passes must generate.
//!
//! Random bytes are almost never XML, so they choose the parts of a map, and then edit its files.

#![no_main]

#[path = "../../core/tests/it/chaos/mod.rs"]
#[expect(dead_code, reason = "this target needs only the dice")]
mod chaos;
mod edits;
mod round_trip;

use std::io::Write;
use std::sync::atomic::{AtomicU32, Ordering};

use base64::prelude::{BASE64_STANDARD, Engine};
use chaos::Dice;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use waystone_content::Source;
use waystone_core::Atlas;

const GAME: &str = "monster = [{ id = 'rat', leash = 1 }]\nnpc = [{ id = 'smith' }]\nitem = [{ id = 'key' }]\n\
    prop = [{ id = 'chest', use = {} }]\ntile = [{ id = 'bars', shape = 'fence' }]\n\
    [[land]]\nid = 'yard'\nmap = 'a.tmx'\n";
const LAND: [&str; 6] = [
    "tile = 2\n",
    "heights = 'h.png'\n",
    "radius = 60\nmap_at = [3, -2.5]\n",
    "woods = 0.5\n",
    "start = [1, 1]\n",
    "[[land]]\nid = 'cellar'\n[[gate]]\nid = 'up'\nland = 'cellar'\nat = [9, 9]\ntwin = 'down'\n",
];
const TILESET: &str = "<tileset tilewidth='16' tileheight='16' objectalignment='center'>\n\
    <tile id='1' type='water'/>\n<tile id='2' class='prop'><properties>\n\
    <property name='prop' value='chest'/>\n</properties></tile>\n</tileset>";
/// A class, its property and its shape.
const OBJECTS: [(&str, &str, &str); 11] = [
    ("", "name='note' value='x'", "<text>a &amp; b</text>"),
    ("spawn", "name='monster' value='rat'", "<point/>"),
    (
        "spawn",
        "name='monster' value='rat'/>\n<property name='patrol' type='object' value='1'",
        "<ellipse/>",
    ),
    ("npc", "name='npc' value='smith'/>\n<property name='facing' value='90'", ""),
    ("gate", "name='twin' value='up'/>\n<property name='needs.item' value='key'", "<point/>"),
    ("prop", "name='prop' value='chest'", ""),
    ("door", "name='needs' type='class'", ""),
    ("region", "name='label' value='pit'", ""),
    ("path", "", "<polyline points='0,0 20,5.5 -3,40'/>"),
    ("path", "", "<polygon points='0,0 16,0 16,16'/>"),
    ("start", "", "<point/>"),
];

static BAKED: AtomicU32 = AtomicU32::new(0);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let dice = &mut Dice(bytes);
    let (edits, keys) = (dice.below(6), dice.byte());
    let keys = LAND.iter().zip(0..).filter(|(_, bit)| keys >> bit & 1 == 1).map(|(key, _)| *key);
    let template =
        format!("<template><tileset firstgid='1' source='b.tsx'/>{}</template>", object(dice, ""));
    let mut files: [(&str, Vec<u8>); 5] = [
        ("a.tmx", map(dice).into()),
        ("game.toml", String::from_iter([GAME].into_iter().chain(keys)).into()),
        ("b.tsx", TILESET.into()),
        ("t.tx", template.into()),
        ("h.png", picture(dice)),
    ];
    for _ in 0..edits {
        let (_, text) = &mut files[dice.below(8).saturating_sub(3)];
        *text = edits::edit(std::mem::take(text), dice);
    }
    match waystone_content::load_sources(files.map(|(name, bytes)| Source::new(name, bytes))) {
        Err(report) => assert!(!report.to_string().contains(|c: char| c.is_control() && c != '\n')),
        Ok(game) => {
            round_trip::check(&game);
            // Generating takes far longer than loading, so only some games are.
            if game.hash().to_string().ends_with('0') {
                Atlas::new(1, game).unwrap();
            }
            let baked = BAKED.fetch_add(1, Ordering::Relaxed) + 1;
            if baked.is_multiple_of(5_000) {
                eprintln!("baked {baked} games");
            }
        }
    }
});

fn map(dice: &mut Dice<'_>) -> String {
    let (size, infinite) = ([12 + dice.below(6), 12 + dice.below(6)], dice.below(4) / 3);
    let layers = String::from_iter((0..dice.below(5)).map(|_| layer(dice, size, infinite == 1)));
    format!(
        "<map orientation='orthogonal' width='{}' height='{}' tilewidth='16' tileheight='16' infinite='{infinite}'>\n\
        <tileset firstgid='1' source='b.tsx'/>\n{layers}</map>",
        size[0], size[1]
    )
}

fn layer(dice: &mut Dice<'_>, [width, height]: [usize; 2], is_infinite: bool) -> String {
    let name = dice.pick(["Ground", "walls", "water", "bars", "roof", "wals"]).unwrap();
    let layer = if dice.below(2) == 0 {
        let objects = (1..=dice.below(6)).map(|id| {
            let more = dice.pick(["", "", "", "gid='3'", "template='t.tx'"]).unwrap();
            object(dice, &format!("id='{id}' {more}"))
        });
        format!("<objectgroup>\n{}</objectgroup>\n", String::from_iter(objects))
    } else {
        let mut gids = vec![0; width * height];
        for _ in 0..dice.below(12) {
            let flips = u32::from(dice.byte() & 0xf0) << 24;
            gids[dice.below(width * height)] = flips | dice.below(4) as u32;
        }
        let (format, mut data) = data(dice, &gids);
        let size = format!("width='{width}' height='{height}'");
        if is_infinite {
            data = format!("<chunk x='{}' y='0' {size}>{data}</chunk>", dice.byte() as i8);
        }
        format!("<layer name='{name}' {size}>\n<data {format}>{data}</data>\n</layer>\n")
    };
    match dice.below(4) {
        3 => format!("<group name='{name}' offsetx='{}'>\n{layer}</group>\n", dice.byte() as i8),
        _ => layer,
    }
}

/// The attributes of a layer's data, and its text.
fn data(dice: &mut Dice<'_>, gids: &[u32]) -> (String, String) {
    let (bytes, mut packed) =
        (Vec::from_iter(gids.iter().flat_map(|gid| gid.to_le_bytes())), vec![]);
    let way = dice.pick(["csv", "xml", "", "zlib", "gzip", "zstd"]).unwrap();
    match way {
        "csv" => {
            return (
                "encoding='csv'".into(),
                Vec::from_iter(gids.iter().map(u32::to_string)).join(","),
            );
        }
        "xml" => {
            return (String::new(), gids.iter().map(|it| format!("<tile gid='{it}'/>")).collect());
        }
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "zstd" => packed = zstd::bulk::compress(&bytes, 1).unwrap(),
        _ => packed = bytes,
    }
    damage(dice, &mut packed);
    (format!("encoding='base64' compression='{way}'"), BASE64_STANDARD.encode(packed))
}

fn object(dice: &mut Dice<'_>, more: &str) -> String {
    let (class, property, shape) = dice.pick(OBJECTS).unwrap();
    let name = if class == "gate" { "down" } else { dice.pick(["pit", "", "beat"]).unwrap() };
    let [x, y, width, height] = [200, 200, 40, 40].map(|most| dice.below(most));
    let rotation = dice.below(8) * 45;
    format!(
        "<object {more} type='{class}' name='{name}' x='{x}' y='{y}' width='{width}' height='{height}' rotation='{rotation}'>\n\
        <properties>\n<property {property}/>\n</properties>\n{shape}\n</object>\n"
    )
}

/// The `png` crate ignores checksums when it is built for fuzzing, so damage gets past them.
fn picture(dice: &mut Dice<'_>) -> Vec<u8> {
    use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    let colour = dice.pick([Grayscale, GrayscaleAlpha, Rgb, Rgba]).unwrap();
    let (width, height, step) = (1 + dice.below(256) * 2, 1 + dice.below(3), dice.byte());
    let samples = 0..width * height * colour.samples();
    let pixels = Vec::from_iter(samples.map(|index| step.wrapping_mul(index as u8)));
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(colour);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    damage(dice, &mut bytes);
    bytes
}

/// Changes a byte, now and then.
fn damage(dice: &mut Dice<'_>, bytes: &mut [u8]) {
    if dice.below(8) == 7 {
        bytes[dice.below(bytes.len())] = dice.byte();
    }
}
