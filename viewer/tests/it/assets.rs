//! A player who has none of a game's files sees its models and icons.

use std::fs::{self, File};
use std::net::Ipv4Addr;
use std::path::Path;

use net_server::{Config, Running};
use serde_json::json;

use crate::harness::{ViewerWindow, viewer};

/// It is lit by white light from everywhere, so colours are drawn as they are.
const GAME: &str = r##"
land = [{ id = "yard", hills = 0, woods = 0, look = { sun = "#000000", ambient = "#ffffff" } }]
player = { look = { height = 2, model.file = "models/sign.glb" }, kit = [{ item = "tonic" }] }
item = [{ id = "tonic", look.image = "tonic.png", use.effects = [{ heal = 1 }] }]
"##;

fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, pixels.len() as u32 / width);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    file
}

/// A yellow square between two magenta ones. One half of each of those is cut out, and the other is
/// behind a pane of half-clear blue.
fn sign() -> Vec<u8> {
    let corners = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 2.0, 0.0], [1.0, 2.0, 0.0_f32]];
    let uvs = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0_f32]];
    let numbers = corners.as_flattened().iter().chain(uvs.as_flattened());
    let mut blob = Vec::from_iter(numbers.flat_map(|number| number.to_le_bytes()));
    let (cutout, pane) = (
        png(2, &[[255, 0, 255, 255], [0, 255, 255, 0]]),
        png(2, &[[0, 0, 255, 128], [0, 0, 255, 0]]),
    );
    let views = [(0, 80), (80, cutout.len()), (80 + cutout.len(), pane.len())]
        .map(|(at, size)| json!({ "buffer": 0, "byteOffset": at, "byteLength": size }));
    blob.extend([cutout, pane].concat());
    blob.resize(blob.len().next_multiple_of(4), 0);
    let textured = |index, mode| json!({ "alphaMode": mode, "pbrMetallicRoughness": { "baseColorTexture": { "index": index } } });
    let yellow = json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 0, 1] } });
    let meshes = [0, 1, 2].map(|material| {
        let attributes = json!({ "POSITION": 0, "TEXCOORD_0": 1 });
        json!({ "primitives": [{ "attributes": attributes, "mode": 5, "material": material }] })
    });
    let nodes = [(0, 0.0), (1, 0.05), (1, -0.05), (2, 0.1), (2, -0.1)].map(|(mesh, z)| {
        json!({ "mesh": mesh, "translation": [0, 0, z], "scale": [1, if mesh == 2 { 0.5 } else { 1.0 }, 1] })
    });
    let mut text = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": blob.len() }],
        "bufferViews": views,
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4, "min": corners[0], "max": corners[3] },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5126, "type": "VEC2", "count": 4 },
        ],
        "images": [{ "bufferView": 1, "mimeType": "image/png" }, { "bufferView": 2, "mimeType": "image/png" }],
        "samplers": [{ "magFilter": 9728, "minFilter": 9728 }],
        "textures": [{ "source": 0, "sampler": 0 }, { "source": 1, "sampler": 0 }],
        "materials": [yellow, textured(0, "MASK"), textured(1, "BLEND")],
        "meshes": meshes,
        "nodes": nodes,
        "scenes": [{ "nodes": [0, 1, 2, 3, 4] }],
    })
    .to_string()
    .into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let sizes = [2, 28 + text.len() + blob.len(), text.len(), blob.len()];
    let [version, whole, json, binary] = sizes.map(|size| (size as u32).to_le_bytes());
    [b"glTF", &version, &whole, &json, b"JSON", &text[..], &binary, b"BIN\0", &blob].concat()
}

/// Runs the viewer for a screenshot, and says whether each colour fills some of it.
fn shows<const N: usize>(home: &Path, arguments: &[&str], colours: [[u8; 3]; N]) -> [bool; N] {
    let mut viewer = viewer(home);
    viewer.args(arguments).args(["--screenshot", "shot.png"]);
    ViewerWindow::open(&mut viewer).outcome(|_| {}).unwrap();
    let decoder = png::Decoder::new(File::open(home.join("shot.png")).unwrap());
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size()];
    reader.next_frame(&mut pixels).unwrap();
    colours.map(|colour| {
        let is_it = |pixel: &&[u8]| pixel.iter().zip(colour).all(|(a, b)| a.abs_diff(b) < 16);
        pixels.chunks(3).filter(is_it).count() > 60
    })
}

#[test]
#[ignore = "needs Xvfb"]
fn a_client_with_an_empty_cache_draws_the_servers_model_and_icon_and_so_does_its_replay() {
    let (game, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (game, home) = (game.path(), home.path());
    fs::create_dir(game.join("models")).unwrap();
    fs::write(game.join("game.toml"), GAME).unwrap();
    fs::write(game.join("models/sign.glb"), sign()).unwrap();
    fs::write(game.join("tonic.png"), png(1, &[[0, 255, 128, 255]])).unwrap();
    let mut config = Config::new(game.join("data"));
    (config.listen, config.content) = (Some((Ipv4Addr::LOCALHOST, 0).into()), Some(game.into()));
    let server = Running::start(config).unwrap();

    let (yellow, magenta, tinted, cut_out) =
        ([255, 255, 0], [255, 0, 255], [127, 0, 255], [0, 255, 255]);
    let colours = [yellow, magenta, tinted, [0, 255, 128], cut_out];
    let address = server.address().to_string();
    let join = ["--connect", &address, "--guest", "--name", "Ann"];
    assert_eq!(shows(home, &join, colours), [true, true, true, true, false]);

    server.stop().unwrap();
    let data = game.join("data");
    let mut playback =
        waystone_replay::Playback::open(&waystone_replay::Journal::at(&data)).unwrap();
    while playback.world().players().is_empty() {
        assert!(playback.step().unwrap());
    }
    let tick = (playback.world().tick().0 + 1).to_string();
    let watch = [data.to_str().unwrap(), "--tick", &tick, "--follow", "Ann"];
    assert_eq!(shows(home, &watch, [magenta]), [true]);
    fs::remove_dir_all(home.join("assets")).unwrap();
    assert_eq!(shows(home, &watch, [magenta]), [false]);
}
