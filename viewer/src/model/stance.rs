//! How a model meets the ground: where its feet are, and how it moves when it has no clip for that.

use std::f32::consts::FRAC_PI_2;

use macroquad::math::{Affine3A, BVec3, Quat, Vec3};

use super::Model;
use super::clips::words;
use crate::figure::{AnimationState, Swing};

const LEG_WORDS: [&str; 7] = ["foot", "feet", "toe", "leg", "paw", "hoof", "shin"];
/// The most of a model's height that may be a prop below its feet.
const MOST_BELOW: f32 = 0.45;
/// A part that ends within this share of the height from y = 0 was made to stand there.
const ON_ORIGIN: f32 = 0.01;
/// How long a fall takes, in seconds.
const FALL: f32 = 0.55;

/// The box round a model that is idle and faces +z. What hangs below its feet is left out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stance {
    min: Vec3,
    max: Vec3,
}

impl Stance {
    /// `names` has each node's.
    pub(super) fn of(model: &Model, names: &[&str]) -> Result<Self, String> {
        let mut is_leg = vec![false; names.len()];
        for &node in &model.order {
            is_leg[node] =
                names_a_leg(names[node]) || model.nodes[node].parent.is_some_and(|it| is_leg[it]);
        }
        let pose = model.pose(Affine3A::IDENTITY, &AnimationState::default());
        let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        let (mut legs, mut skin, mut bottoms) = (f32::INFINITY, f32::INFINITY, Vec::new());
        let (mut skinned, mut all) = (0, 0);
        for part in &model.parts {
            let mut bottom = f32::INFINITY;
            pose.skin(part, |corner, moved| {
                let at = moved.transform_point3(corner.position);
                (min, max, bottom) = (min.min(at), max.max(at), bottom.min(at.y));
                let bones = corner.joints.into_iter().zip(corner.weights.to_array());
                let joint = bones.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |bone| bone.0);
                let follows = part.skin.map(|skin| model.skins[skin][usize::from(joint)].0);
                if is_leg[follows.unwrap_or(part.node)] {
                    legs = legs.min(at.y);
                }
            });
            bottoms.push(bottom);
            all += part.corners.len();
            if part.skin.is_some() {
                (skin, skinned) = (skin.min(bottom), skinned + part.corners.len());
            }
        }
        let height = max.y - min.y;
        if !(height.is_normal() && height > 0.0) {
            return Err("it has no height: nothing in it is drawn".into());
        }
        let on_origin = bottoms.into_iter().filter(|bottom| bottom.abs() <= ON_ORIGIN * height);
        let on_origin = on_origin.fold(f32::INFINITY, f32::min);
        let body = if 2 * skinned >= all { skin } else { f32::INFINITY };
        let soles = [legs, on_origin, body];
        min.y = soles.into_iter().find(|sole| sole - min.y < MOST_BELOW * height).unwrap_or(min.y);
        Ok(Self { min, max })
    }

    pub(super) fn fit(&self, height: f32) -> Affine3A {
        Affine3A::from_scale(Vec3::splat(height / (self.max.y - self.min.y)))
            * Affine3A::from_translation(Vec3::Y * -self.min.y)
    }

    /// Topples it, `seconds` after death: backward if it is upright, and otherwise on to its side.
    pub(super) fn fall(&self, seconds: f32) -> Affine3A {
        let (size, centre) = (self.max - self.min, self.min.midpoint(self.max));
        let axis = if size.y >= size.z { Vec3::NEG_X } else { Vec3::Z };
        let turn =
            Quat::from_axis_angle(axis, FRAC_PI_2 * (seconds / FALL).clamp(0.0, 1.0).powi(2));
        let corner = |n: u8| {
            Vec3::select(BVec3::new(n & 1 == 0, n & 2 == 0, n & 4 == 0), self.min, self.max)
        };
        let lowest = (0..8).map(|n| (turn * (corner(n) - centre)).y).fold(0.0, f32::min);
        Affine3A::from_rotation_translation(turn, Vec3 { y: self.min.y - lowest, ..centre })
            * Affine3A::from_translation(-centre)
    }

    /// Draws it back and then throws it forward, as the blow lands.
    pub(super) fn lunge(&self, swing: &Swing) -> Affine3A {
        let [wound, struck, recovered] = swing.phases();
        let share = (struck - 0.3 * wound) * (1.0 - recovered) * swing.weight;
        Affine3A::from_translation(Vec3::Z * share * 0.5 * (self.max.y - self.min.y))
    }
}

/// As `LeftFoot01` and `legs` do, and `legendary` does not.
fn names_a_leg(name: &str) -> bool {
    let stem =
        |word: &str| word.trim_end_matches(char::is_numeric).trim_end_matches('s').to_owned();
    words(name).iter().any(|word| LEG_WORDS.contains(&stem(word).as_str()))
}
