mod hostile;
mod specification;
mod standing;

use std::f32::consts::FRAC_1_SQRT_2;

use serde_json::{Value, json};
use waystone_core::content;

use super::clips::Clip;
use super::*;
use crate::figure::{Stroke, Swing};

/// A post 4 units tall, from y = 10, whose upper half hangs from a joint. Its vertices are stored
/// 100 units to the east, which only the inverse bind matrices undo. Every clip bends the joint
/// forward by a right angle over one second.
fn post(clips: &[&str]) -> (Value, Vec<u8>) {
    let unbind = |height: f32| {
        macroquad::math::Mat4::from_translation(Vec3::new(-100.0, -height, 0.0)).to_cols_array()
    };
    let columns: [(&str, usize, Vec<f32>); 6] = [
        ("VEC3", 3, vec![100.0, 10.0, 0.0, 101.0, 12.0, 0.0, 100.0, 14.0, 0.0]),
        ("VEC4", 3, vec![0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]),
        ("VEC4", 3, [1.0, 0.0, 0.0, 0.0].repeat(3)),
        ("MAT4", 2, [unbind(10.0), unbind(12.0)].concat()),
        ("SCALAR", 2, vec![0.0, 1.0]),
        ("VEC4", 2, vec![0.0, 0.0, 0.0, 1.0, FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2]),
    ];
    let (mut blob, mut accessors) = (Vec::new(), Vec::new());
    for (kind, count, numbers) in columns {
        accessors.push(json!({ "bufferView": 0, "byteOffset": blob.len(), "componentType": 5126, "type": kind, "count": count }));
        blob.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }
    (accessors[0]["min"], accessors[0]["max"]) = (json!([100, 10, 0]), json!([101, 14, 0]));
    let clip = |name| {
        let channel = json!({ "sampler": 0, "target": { "node": 1, "path": "rotation" } });
        json!({ "name": name, "samplers": [{ "input": 4, "output": 5 }], "channels": [channel] })
    };
    let document = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": blob.len() }],
        "bufferViews": [{ "buffer": 0, "byteLength": blob.len() }],
        "accessors": accessors,
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 } }] }],
        "skins": [{ "joints": [0, 1], "inverseBindMatrices": 3 }],
        "nodes": [
            { "name": "Root", "translation": [0, 10, 0], "children": [1] },
            { "name": "Joint", "translation": [0, 2, 0] },
            { "name": "Post", "mesh": 0, "skin": 0 },
        ],
        "scenes": [{ "nodes": [0, 2] }],
        "animations": Vec::from_iter(clips.iter().map(clip)),
    });
    (document, blob)
}

fn glb((document, blob): &(Value, Vec<u8>)) -> Vec<u8> {
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let number = |number: usize| (number as u32).to_le_bytes();
    let length = number(28 + text.len() + blob.len());
    [
        b"glTF",
        &number(2),
        &length,
        &number(text.len()),
        b"JSON",
        &text[..],
        &number(blob.len()),
        b"BIN\0",
        blob,
    ]
    .concat()
}

fn read(clips: &[&str], wanted: &content::Model) -> Model {
    Model::read(&glb(&post(clips)), wanted).unwrap()
}

/// Every vertex of a model that is fitted to `height`.
fn corners(model: &Model, height: f32, animation: &AnimationState) -> Vec<Vec3> {
    vertices(model, height, animation).iter().map(|vertex| vertex.position).collect()
}

fn vertices(model: &Model, height: f32, animation: &AnimationState) -> Vec<Vertex> {
    let mut meshes = vec![Mesh::default(); model.materials.len()];
    model.draw(&mut meshes, model.fit(height), animation);
    meshes.into_iter().flat_map(|mesh| mesh.vertices).collect()
}

/// A `.glb` before it is packed: its JSON, and its binary chunk.
type File = (Value, Vec<u8>);

fn load(file: &File) -> Model {
    Model::read(&glb(file), &content::Model::default()).unwrap()
}

/// Appends to one of the file's lists, and returns the new entry's number.
fn push(file: &mut File, list: &str, entry: Value) -> usize {
    let number = file.0[list].as_array().map_or(0, Vec::len);
    match &mut file.0[list] {
        Value::Array(entries) => entries.push(entry),
        none => *none = json!([entry]),
    }
    number
}

fn add_view(file: &mut File, bytes: &[u8]) -> usize {
    let view = json!({ "buffer": 0, "byteOffset": file.1.len(), "byteLength": bytes.len() });
    file.1.extend(bytes);
    file.1.resize(file.1.len().next_multiple_of(4), 0);
    file.0["buffers"][0]["byteLength"] = json!(file.1.len());
    push(file, "bufferViews", view)
}

fn add_accessor<const N: usize>(file: &mut File, rows: &[[f32; N]]) -> usize {
    let bytes = Vec::from_iter(rows.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
    let (view, kind) = (add_view(file, &bytes), ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1]);
    let accessor = json!({
        "bufferView": view, "componentType": 5126, "type": kind, "count": rows.len(),
        "min": [0, 0, 0], "max": [0, 0, 0],
    });
    push(file, "accessors", accessor)
}

/// Adds a node with no skin to the scene, and returns the number of its mesh.
fn add_shape(file: &mut File, name: &str, positions: &[[f32; 3]]) -> usize {
    let attributes = json!({ "POSITION": add_accessor(file, positions) });
    let mesh = push(file, "meshes", json!({ "primitives": [{ "attributes": attributes }] }));
    let node = push(file, "nodes", json!({ "name": name, "mesh": mesh }));
    file.0["scenes"][0]["nodes"].as_array_mut().unwrap().push(json!(node));
    mesh
}

/// A file whose scene is empty.
fn empty() -> File {
    let asset = json!({ "version": "2.0" });
    (json!({ "asset": asset, "buffers": [{}], "scenes": [{ "nodes": [] }] }), Vec::new())
}

/// Gives the first mesh a material with this image.
fn add_texture(file: &mut File, image: &[u8]) {
    let view = add_view(file, image);
    let source = push(file, "images", json!({ "bufferView": view, "mimeType": "image/png" }));
    let texture = json!({ "index": push(file, "textures", json!({ "source": source })) });
    let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": texture } });
    file.0["meshes"][0]["primitives"][0]["material"] = json!(push(file, "materials", material));
}

fn chosen(model: &Model) -> [&str; 5] {
    let Motions { idle, walk, run, attack, death } = &model.motions;
    [idle, walk, run, attack, death].map(|clip| clip.as_ref().map_or("", |clip: &Clip| &clip.name))
}

#[test]
fn a_model_is_skinned_from_its_bind_matrices_and_scaled_to_stand_on_the_ground() {
    let model = read(&["Death"], &content::Model::default());
    let standing = corners(&model, 1.6, &AnimationState::default());
    assert!(standing[0].abs_diff_eq(Vec3::ZERO, 1e-4), "{standing:?}");
    assert!(standing[2].abs_diff_eq(Vec3::new(0.0, 1.6, 0.0), 1e-4), "{standing:?}");
    let dead =
        corners(&model, 1.6, &AnimationState { dead: Some(60.0), ..AnimationState::default() });
    assert!(
        dead[2].abs_diff_eq(Vec3::new(0.0, 0.8, 0.8), 1e-4),
        "it stays on its last frame: {dead:?}"
    );
}

#[test]
fn clips_are_found_by_the_plainest_word_in_any_case_or_by_name() {
    let clips = [
        "2H_Melee_Idle",
        "IDLE",
        "Walking_Backwards",
        "slowWalk",
        "Rig|running",
        "Block_Attack",
        "Chop",
        "Brunt",
    ];
    let model = read(&clips, &content::Model::default());
    assert_eq!(chosen(&model), ["IDLE", "slowWalk", "Rig|running", "Block_Attack", ""]);
    let mut named = content::Model::default();
    (named.clips.attack, named.clips.idle) = (Some("Chop".into()), Some("Nap".into()));
    let model = read(&clips, &named);
    assert_eq!(chosen(&model), ["IDLE", "slowWalk", "Rig|running", "Chop", ""]);
    assert_eq!(model.warnings, [r#"it has no clip named "Nap""#]);
}

#[test]
fn a_clip_whose_name_tells_nothing_is_the_walk_or_is_warned_of() {
    let mut file = post(&["", "", "Idle"]);
    file.0["animations"][0].as_object_mut().unwrap().remove("name");
    let model = load(&file);
    assert_eq!(chosen(&model), ["Idle", "#0", "#0", "", ""]);
    assert_eq!(model.warnings, ["name these clips in `clips` to have them played: #1"]);
    let mut named = content::Model::default();
    named.clips.attack = Some("#0".into());
    let model = Model::read(&glb(&file), &named).unwrap();
    assert_eq!((chosen(&model), model.warnings.len()), (["Idle", "#1", "#1", "#0", ""], 0));

    assert_eq!(chosen(&load(&post(&["Take 001"]))), ["", "Take 001", "Take 001", "", ""]);
    let model = load(&post(&["Idle", "Trot"]));
    assert_eq!(chosen(&model), ["Idle", "", "", "", ""]);
    assert_eq!(model.warnings, ["name these clips in `clips` to have them played: Trot"]);
}

#[test]
fn a_missing_walk_is_the_run_played_slower() {
    let model = read(&["Run"], &content::Model::default());
    let tip = |seconds, walk, run| {
        corners(&model, 2.0, &AnimationState { seconds, walk, run, ..AnimationState::default() })[2]
    };
    assert!(tip(1.0, 1.0, 0.0).abs_diff_eq(tip(0.4, 0.0, 1.0), 1e-4));
    assert!(tip(0.4, 0.0, 1.0).z > 0.5);
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let refusal = |file: &[u8]| Model::read(file, &content::Model::default()).err().unwrap();
    let whole = glb(&post(&["Idle"]));
    assert_eq!(refusal(b"solid cube"), "it is not a .glb file");
    assert_eq!(refusal(&whole[..whole.len() - 1]), "it is cut short");
    for (pointer, value, cause) in [
        ("/accessors/0/count", json!(1_000_000_000), "accessor 0 runs past the end"),
        ("/nodes/0/children/0", json!(0), "node 0 is inside itself"),
        ("/skins/0/joints", json!([0]), "names a joint that is not there"),
        (
            "/animations/0/channels/0/target/node",
            json!(9),
            "a node or a property that is not there",
        ),
        ("/scenes/0/nodes", json!([0]), "it has no height"),
    ] {
        let mut file = post(&["Idle"]);
        *file.0.pointer_mut(pointer).unwrap() = value;
        assert!(refusal(&glb(&file)).contains(cause), "{pointer}: {}", refusal(&glb(&file)));
    }
    let folder = tempfile::tempdir().unwrap();
    let assets = crate::assets::Assets::new(Some(folder.path().into()));
    let why = || assets.read("elf.glb").unwrap().unwrap_err();
    assert_eq!(why(), format!("it is not in {}", folder.path().display()));
    std::fs::File::create(folder.path().join("elf.glb")).unwrap().set_len(65 << 20).unwrap();
    assert_eq!(why(), "a file may take 64 MiB");
}

#[test]
fn no_damaged_byte_panics() {
    let (whole, mut drawn) = (glb(&post(&["Run"])), 0);
    for (index, byte) in
        (0..whole.len()).flat_map(|index| [0, b'7', b'-', 0xff].map(|byte| (index, byte)))
    {
        let mut file = whole.clone();
        file[index] = byte;
        if let Ok(model) = Model::read(&file, &content::Model::default()) {
            drawn += corners(
                &model,
                1.0,
                &AnimationState { seconds: 0.5, run: 1.0, ..AnimationState::default() },
            )
            .len()
            .min(1);
        }
    }
    assert!((500..whole.len() * 2).contains(&drawn), "{drawn} were drawn");
}

/// Exporters put a rig under a node that turns it and scales it to centimetres, and give the
/// mesh's own node a place that skinning must ignore.
#[test]
fn an_exported_rig_stands_upright_at_its_height_and_moves_in_every_motion() {
    let mut file = post(&["Walk", "Run", "Attack", "Death"]);
    let nodes = file.0["nodes"].as_array_mut().unwrap();
    nodes[2]["rotation"] = json!([FRAC_1_SQRT_2, 0, 0, FRAC_1_SQRT_2]);
    nodes
        .push(json!({ "rotation": [0, 1, 0, 0], "scale": [0.01, 0.01, 0.01], "children": [0, 2] }));
    file.0["scenes"][0]["nodes"] = json!([3]);
    let model = Model::read(&glb(&file), &content::Model::default()).unwrap();
    let (still, tip) = (AnimationState::default(), |animation| corners(&model, 1.6, &animation)[2]);
    assert!(tip(still).abs_diff_eq(Vec3::Y * 1.6, 1e-4), "{}", tip(still));

    let swing =
        Swing { stroke: Stroke::Slash, elapsed: 0.25, lands: 0.25, lasts: 1.0, weight: 1.0 };
    // Half way through a clip, the upper half leans by 45 degrees.
    let leaning = Vec3::new(0.0, 0.8 + 0.8 * FRAC_1_SQRT_2, -0.8 * FRAC_1_SQRT_2);
    for animation in [
        AnimationState { seconds: 0.5, walk: 1.0, ..still },
        AnimationState { seconds: 0.5, run: 1.0, ..still },
        AnimationState { swing: Some(swing), ..still },
        AnimationState { dead: Some(0.5), ..still },
    ] {
        assert!(tip(animation).abs_diff_eq(leaning, 1e-3), "{} in {animation:?}", tip(animation));
    }
}
