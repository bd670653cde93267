//! What the glTF specification says of normals, primitives, materials and splines.

use macroquad::math::Vec2;
use macroquad::miniquad::{FilterMode, MipmapFilterMode, TextureWrap};
use png::ColorType;

use super::*;
use crate::gfx::Sampler;
use crate::gfx::sample_images::{jpeg, png};

const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

fn shape(positions: &[[f32; 3]]) -> File {
    let mut file = empty();
    add_shape(&mut file, "Shape", positions);
    file
}

fn primitive(file: &mut File) -> &mut Value {
    &mut file.0["meshes"][0]["primitives"][0]
}

fn normals(file: &File) -> Vec<Vec3> {
    load(file).parts[0].corners.iter().map(|corner| corner.normal).collect()
}

#[test]
fn faces_with_no_normals_are_flat_even_where_they_share_vertices() {
    let mut file = shape(&[TRIANGLE[0], TRIANGLE[1], TRIANGLE[2], [0.0, 0.0, 1.0]]);
    let indices = add_accessor(&mut file, &[0.0, 1.0, 2.0, 0.0, 2.0, 3.0].map(|index| [index]));
    primitive(&mut file)["indices"] = json!(indices);
    assert_eq!(normals(&file), [[Vec3::Z; 3], [Vec3::X; 3]].concat());
    let given = add_accessor(&mut file, &[[0.0, 1.0, 0.0]; 4]);
    primitive(&mut file)["attributes"]["NORMAL"] = json!(given);
    assert_eq!(normals(&file), [Vec3::Y; 4]);
}

#[test]
fn strips_and_fans_are_triangles_that_all_face_one_way_and_lines_are_warned_of() {
    let strip = [[0, 1], [0, 0], [1, 1], [1, 0], [2, 1]];
    let fan = [[0, 0], [2, 0], [2, 1], [1, 2], [0, 2]];
    for (mode, outline) in [(5, strip), (6, fan)] {
        let mut file = shape(&outline.map(|[x, y]| [x as f32, y as f32, 0.0]));
        primitive(&mut file)["mode"] = json!(mode);
        assert_eq!(normals(&file), [Vec3::Z; 9], "mode {mode}");
        let lines = add_shape(&mut file, "Lines", &TRIANGLE);
        file.0["meshes"][lines]["primitives"][0]["mode"] = json!(1);
        assert_eq!(load(&file).warnings, ["its points and lines are not drawn"]);
    }
}

#[test]
fn a_texture_may_be_a_jpeg_and_has_its_own_coordinates_and_sampler() {
    let mut file = shape(&TRIANGLE);
    add_texture(&mut file, &jpeg(&[true]));
    for (set, uv) in [("TEXCOORD_0", 0.25), ("TEXCOORD_1", 0.75)] {
        let accessor = add_accessor(&mut file, &[[uv; 2]; 3]);
        primitive(&mut file)["attributes"][set] = json!(accessor);
    }
    let uv = |model: &Model| vertices(model, 1.0, &AnimationState::default())[0].uv;
    let model = load(&file);
    assert_eq!(model.materials[0].image.as_ref().unwrap().rgba[..4], [192, 192, 192, 255]);
    assert_eq!((uv(&model), model.materials[0].sampler), (Vec2::splat(0.25), Sampler::default()));

    file.0["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = json!(1);
    let sampler = json!({ "magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648 });
    file.0["textures"][0]["sampler"] = json!(push(&mut file, "samplers", sampler));
    let (model, wrap) = (load(&file), [TextureWrap::Clamp, TextureWrap::Mirror]);
    let (magnify, minify) = (FilterMode::Nearest, FilterMode::Linear);
    let sampler = Sampler { wrap, magnify, minify, mipmaps: MipmapFilterMode::Nearest };
    assert_eq!((uv(&model), model.materials[0].sampler), (Vec2::splat(0.75), sampler));
}

#[test]
fn alpha_is_ignored_cut_off_or_blended_as_its_mode_says() {
    for (mode, factor, texel, expected) in [
        ("OPAQUE", 0.5, 9, (Alpha::Opaque, 255)),
        ("MASK", 0.5, 255, (Alpha::Mask(0.25), 127)),
        ("BLEND", 0.5, 255, (Alpha::Blend, 127)),
        ("BLEND", 1.0, 9, (Alpha::Blend, 255)),
        ("BLEND", 1.0, 255, (Alpha::Opaque, 255)),
    ] {
        let mut file = shape(&TRIANGLE);
        add_texture(&mut file, &png(1, ColorType::GrayscaleAlpha, &[0, texel]));
        let material = &mut file.0["materials"][0];
        (material["alphaMode"], material["alphaCutoff"]) = (json!(mode), json!(0.25));
        material["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 1, 1, factor]);
        let model = load(&file);
        let alpha = vertices(&model, 1.0, &AnimationState::default())[0].colour[3];
        assert_eq!((model.materials[0].alpha, alpha), expected, "{mode}");
    }
}

#[test]
fn a_cubic_spline_follows_its_tangents() {
    let mut file = shape(&TRIANGLE);
    let input = add_accessor(&mut file, &[[0.0], [2.0]]);
    let output = add_accessor(&mut file, &[9.0, 0.0, 3.0, -1.0, 4.0, 9.0].map(|x| [x, 0.0, 0.0]));
    let sampler = json!({ "input": input, "output": output, "interpolation": "CUBICSPLINE" });
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
    let clip = json!({ "name": "Idle", "samplers": [sampler], "channels": [channel] });
    push(&mut file, "animations", clip);
    let model = load(&file);
    // x = 3t + t²/2 - t³/2 leaves 0 at a speed of 3, and reaches 4 at a speed of -1.
    for (seconds, x) in [(0.0, 0.0), (0.5, 1.5625), (1.0, 3.0), (1.5, 3.9375)] {
        let at = corners(&model, 1.0, &AnimationState { seconds, ..AnimationState::default() })[0];
        assert!((at.x - x).abs() < 1e-4, "{at} at {seconds} s");
    }
}
