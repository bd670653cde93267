//! Files that a server might send to crash, hang or exhaust the viewer.

use png::ColorType;
use waystone_core::Rng;

use super::*;
use crate::gfx::sample_images::{jpeg, png};

fn refusal(file: &File) -> String {
    Model::read(&glb(file), &content::Model::default()).err().unwrap()
}

fn repeated(value: &Value, times: usize) -> Value {
    Value::Array(vec![value.clone(); times])
}

#[test]
fn a_small_file_that_would_unpack_to_a_great_deal_is_refused() {
    let with = |change: &dyn Fn(&mut File)| {
        let mut file = post(&["Idle"]);
        change(&mut file);
        refusal(&file)
    };
    let many = |pointer: &'static str, times| {
        with(&|file| {
            let list = file.0.pointer_mut(pointer).unwrap();
            *list = repeated(&list[0], times);
        })
    };
    assert!(with(&|file| file.0["nodes"] = repeated(&json!({}), 250_000)).contains("too large"));
    assert!(many("/skins/0/joints", 10_001).contains("10000 nodes or joints"));
    assert!(many("/meshes/0/primitives", 4097).contains("4096 primitives"));
    assert!(many("/animations/0/channels", 4097).contains("4096 channels"));
    let one_accessor_many_times = with(&|file| {
        let (times, turns) = (vec![[0.0]; 2000], vec![[0.0; 4]; 2000]);
        let (input, output) = (add_accessor(file, &times), add_accessor(file, &turns));
        let clip = &mut file.0["animations"][0];
        clip["samplers"][0] = json!({ "input": input, "output": output });
        clip["channels"] = repeated(&clip["channels"][0], 4000);
    });
    assert!(one_accessor_many_times.contains("over 96 MiB"), "{one_accessor_many_times}");
}

#[test]
fn an_image_that_is_too_large_is_left_out_with_a_warning() {
    let (mut file, mut image) = (post(&[]), jpeg(&[true]));
    let frame = image.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    image[frame + 5..][..4].copy_from_slice(&[0x30, 0, 0x30, 0]);
    add_texture(&mut file, &image);
    let model = load(&file);
    assert!(model.warnings[0].contains("it is 12288 by 12288"), "{:?}", model.warnings);
    assert!(model.materials[0].image.is_none());
}

/// A file that uses all that the viewer reads.
fn everything() -> File {
    let mut file = post(&["Idle", "Run", "", "Attack"]);
    add_texture(&mut file, &png(2, ColorType::Rgba, &[9; 16]));
    let sampler = json!({ "magFilter": 9728, "minFilter": 9987, "wrapS": 33071, "wrapT": 10497 });
    file.0["textures"][0]["sampler"] = json!(push(&mut file, "samplers", sampler));
    let material = &mut file.0["materials"][0];
    (material["alphaMode"], material["alphaCutoff"]) = (json!("MASK"), json!(0.5));
    material["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = json!(0);
    let mesh = add_shape(&mut file, "hand.R", &[[0.0, 9.0, 0.0], [1.0; 3], [2.0; 3], [3.0; 3]]);
    let indices = add_accessor(&mut file, &[[0.0], [1.0], [2.0], [3.0]]);
    let primitive = &mut file.0["meshes"][mesh]["primitives"][0];
    (primitive["mode"], primitive["indices"]) = (json!(5), json!(indices));
    for (name, accessor) in [("NORMAL", 0), ("COLOR_0", 2), ("TEXCOORD_0", 1)] {
        primitive["attributes"][name] = json!(accessor);
    }
    let output = add_accessor(&mut file, &[[0.5; 4]; 6]);
    file.0["animations"][1]["samplers"][0] =
        json!({ "input": 4, "output": output, "interpolation": "CUBICSPLINE" });
    file.0["nodes"][3]["matrix"] = json!(macroquad::math::Mat4::IDENTITY.to_cols_array());
    (file.0["scene"], file.0["bufferViews"][1]["byteStride"]) = (json!(0), json!(4));
    file
}

/// Replaces or removes one value, somewhere inside `value`.
fn mutate(value: &mut Value, odd: &[Value], rng: &mut Rng) {
    let (goes_on, removes) = (rng.below(30) > 0, rng.below(15) == 0);
    match value {
        Value::Array(list) if goes_on && !list.is_empty() => {
            let at = rng.below(list.len() as u32) as usize;
            if removes { _ = list.remove(at) } else { mutate(&mut list[at], odd, rng) }
        }
        Value::Object(map) if goes_on && !map.is_empty() => {
            let key = map.keys().nth(rng.below(map.len() as u32) as usize).unwrap().clone();
            if removes { _ = map.remove(&key) } else { mutate(&mut map[&key], odd, rng) }
        }
        Value::Number(_) if rng.below(2) == 0 => *value = json!(rng.below(9)),
        _ => *value = odd[rng.below(odd.len() as u32) as usize].clone(),
    }
}

#[test]
fn no_mutated_file_panics_in_any_pose() {
    let odd = json!([
        0,
        -1,
        255,
        5120,
        5121,
        5123,
        5125,
        u32::MAX,
        u64::MAX,
        1e38,
        1e300,
        null,
        [],
        {},
        "",
        "SCALAR",
        "VEC2",
        "VEC3",
        "MAT2",
        "MAT4",
        "weights",
        "scale",
        "STEP",
        "BLEND",
        "Death",
    ]);
    let swing = Swing { stroke: Stroke::Slash, elapsed: 0.2, lands: 0.3, lasts: 1.0, weight: 1.0 };
    let still = AnimationState::default();
    let busy = AnimationState { seconds: 0.5, walk: 0.3, run: 0.5, swing: Some(swing), ..still };
    let (whole, mut rng, mut drawn) = (everything(), Rng::new(1, 0), 0);
    assert_eq!(load(&whole).parts.len(), 2);
    for _ in 0..5000 {
        let mut file = whole.clone();
        for _ in 0..=rng.below(2) {
            mutate(&mut file.0, odd.as_array().unwrap(), &mut rng);
        }
        for _ in 0..rng.below(3) {
            let at = rng.below(file.1.len() as u32) as usize;
            file.1[at] = rng.bits() as u8;
        }
        if let Ok(model) = Model::read(&glb(&file), &content::Model::default()) {
            for animation in [busy, AnimationState { dead: Some(0.3), ..busy }] {
                let mut meshes = vec![Mesh::default(); model.materials.len()];
                model.draw(&mut meshes, model.fit(1.0), &animation);
                // Sorting also finds any index that is out of range.
                meshes.iter_mut().for_each(|mesh| mesh.sort_far_to_near(Vec3::ONE));
            }
            drawn += 1;
        }
    }
    assert!((500..4000).contains(&drawn), "{drawn} were drawn");
}
