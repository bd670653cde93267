//! How a model stands, faces, falls and lunges.

use waystone_core::Angle;

use super::*;

/// A sliver from `low` to `high`.
fn upright(low: f32, high: f32) -> [[f32; 3]; 3] {
    [[0.0, low, 0.0], [0.1, low, 0.1], [0.0, high, 0.0]]
}

fn heights(model: &Model, animation: &AnimationState) -> (f32, f32) {
    let all = corners(model, 2.0, animation).into_iter().map(|corner| corner.y);
    let (low, high) = all.fold((f32::MAX, f32::MIN), |(low, high), y| (low.min(y), high.max(y)));
    ((low * 100.0).round() / 100.0, (high * 100.0).round() / 100.0)
}

#[test]
fn a_prop_below_the_feet_goes_into_the_ground() {
    let standing = |mut file: File, shapes: &[(&str, f32, f32)]| {
        for &(name, low, high) in shapes {
            add_shape(&mut file, name, &upright(low, high));
        }
        heights(&load(&file), &AnimationState::default())
    };
    // The feet are known by a skin, by a name, or by standing on the origin.
    assert_eq!(standing(post(&[]), &[("Staff", 9.0, 12.0)]), (-0.5, 2.0));
    assert_eq!(standing(empty(), &[("LeftLeg01", 5.0, 9.0), ("Legend", 4.0, 6.0)]), (-0.5, 2.0));
    assert_eq!(standing(empty(), &[("Body", 0.0, 4.0), ("Staff", -1.0, 3.0)]), (-0.5, 2.0));
    // One that is made round its middle has no prop.
    assert_eq!(standing(empty(), &[("Top", 0.0, 2.0), ("Bottom", -2.0, 0.0)]), (0.0, 2.0));
}

#[test]
fn content_turns_a_model_that_faces_east() {
    let (mut file, mut wanted) = (empty(), content::Model::default());
    add_shape(&mut file, "Nose", &[[1.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    wanted.turn = Angle::degrees(-90);
    let model = Model::read(&glb(&file), &wanted).unwrap();
    assert!(corners(&model, 1.0, &AnimationState::default())[0].abs_diff_eq(Vec3::Z, 1e-4));
}

#[test]
fn with_no_death_clip_it_falls_and_lies_still_on_the_ground() {
    let dead = |seconds| AnimationState { seconds, dead: Some(seconds), ..Default::default() };
    let model = load(&post(&["Idle"]));
    assert_eq!([0.0, 9.0].map(|it| heights(&model, &dead(it))), [(0.0, 2.0), (0.0, 0.0)]);
    assert_eq!(corners(&model, 2.0, &dead(9.0)), corners(&model, 2.0, &dead(9.5)));

    // A beast that is longer than it is tall rolls on to its side.
    let mut beast = empty();
    add_shape(&mut beast, "Beast", &[[-0.2, 0.0, -3.0], [0.2, 0.0, 3.0], [0.0, 2.0, 0.0]]);
    assert_eq!(heights(&load(&beast), &dead(9.0)), (0.0, 0.4));
}

#[test]
fn with_no_attack_clip_it_lunges_as_the_blow_lands() {
    let model = load(&post(&[]));
    let forward = |elapsed| {
        let swing = Swing { stroke: Stroke::Slash, elapsed, lands: 0.4, lasts: 1.0, weight: 1.0 };
        corners(&model, 2.0, &AnimationState { swing: Some(swing), ..Default::default() })[0].z
    };
    assert!(forward(0.2) < 0.0 && forward(0.4) > 0.5 && forward(1.0).abs() < 1e-4);
}
