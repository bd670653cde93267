//! The motions of the built-in figures.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use macroquad::math::{Affine3A, EulerRot, Quat, Vec3, vec3};

use super::{AnimationState, Stroke};
use crate::gfx::ease;

pub(super) const THIGH: f32 = 0.4;
pub(super) const SHIN: f32 = 0.42;
pub(super) const UPPER_ARM: f32 = 0.28;
pub(super) const FOREARM: f32 = 0.27;

/// Angles in radians. Of a pair, the first is the right side, which holds the weapon.
#[derive(Clone, Copy, Default)]
struct Pose {
    /// Rise of the hips, lean of the chest, and its twist to the left.
    trunk: Vec3,
    /// Swing forward, spread outward, and bend of the elbow.
    arms: [Vec3; 2],
    /// Swing forward, spread outward, and bend of the knee.
    legs: [Vec3; 2],
    /// How far the blade is tipped into line with the forearm.
    wrist: f32,
}

impl Pose {
    fn toward(self, other: Self, share: f32) -> Self {
        let pair = |a: [Vec3; 2], b: [Vec3; 2]| [0, 1].map(|side| a[side].lerp(b[side], share));
        Self {
            trunk: self.trunk.lerp(other.trunk, share),
            arms: pair(self.arms, other.arms),
            legs: pair(self.legs, other.legs),
            wrist: self.wrist + (other.wrist - self.wrist) * share,
        }
    }

    fn idle(seconds: f32) -> Self {
        let breath = (seconds * 1.9).sin();
        Self {
            trunk: vec3(
                0.006 * breath - 0.008,
                0.02 + 0.015 * breath,
                0.05 * (seconds * 0.5).sin(),
            ),
            arms: [vec3(0.0, 0.16 + 0.02 * breath, 0.4), vec3(-0.04, 0.14 + 0.02 * breath, 0.28)],
            legs: [vec3(0.0, 0.07, 0.08), vec3(0.14, 0.07, 0.14)],
            wrist: 0.75,
        }
    }

    /// A walk, or at an `effort` of 1 a run. `phase` goes round once in two steps.
    fn stride(phase: f32, effort: f32) -> Self {
        let side = |shift: f32| {
            let (sin, cos) = (phase + shift).sin_cos();
            let arm = vec3(-sin * (0.45 + 0.3 * effort), 0.14, 0.4 + 0.85 * effort - 0.15 * sin);
            let knee = 0.1 + 0.25 * effort + cos.max(0.0) * (0.85 + 0.65 * effort);
            (arm, vec3(sin * (0.52 + 0.26 * effort) + 0.1 + 0.15 * effort, 0.02, knee))
        };
        let (right, left) = (side(0.0), side(PI));
        let bounce = (2.0 * phase).cos() * (0.025 - 0.065 * effort) - 0.03;
        Self {
            trunk: vec3(bounce, 0.05 + 0.2 * effort, -0.14 * phase.sin()),
            arms: [right.0 * vec3(0.6, 1.0, 1.0), left.0],
            legs: [right.1, left.1],
            wrist: 0.55,
        }
    }

    /// The end of the wind-up, and the moment of the blow.
    fn keys(stroke: Stroke) -> [Self; 2] {
        let braced = [vec3(-0.25, 0.1, 0.2), vec3(0.45, 0.1, 0.45)];
        let lunging = [vec3(0.85, 0.08, 0.85), vec3(-0.5, 0.08, 0.15)];
        let guard = vec3(0.5, 0.3, 1.2);
        let pose = |trunk, arms, legs, wrist| Self { trunk, arms, legs, wrist };
        match stroke {
            Stroke::Slash => [
                pose(vec3(-0.03, -0.14, -0.55), [vec3(2.5, 0.45, 1.0), guard], braced, 0.3),
                pose(
                    vec3(-0.08, 0.32, 0.55),
                    [vec3(0.95, -0.1, 0.1), vec3(-0.4, 0.3, 0.8)],
                    braced,
                    1.15,
                ),
            ],
            Stroke::Thrust => [
                pose(vec3(-0.04, -0.05, -0.8), [vec3(-0.5, 0.3, 2.0), guard], braced, 1.4),
                pose(
                    vec3(-0.16, 0.35, 0.6),
                    [vec3(1.85, 0.5, 0.05), vec3(-0.9, 0.4, 0.3)],
                    lunging,
                    1.5,
                ),
            ],
            Stroke::Kick => [
                pose(
                    vec3(0.0, 0.15, 0.0),
                    [guard; 2],
                    [vec3(1.3, 0.0, 2.0), vec3(0.1, 0.0, 0.2)],
                    0.4,
                ),
                pose(
                    vec3(0.0, -0.45, 0.0),
                    [vec3(-0.3, 0.8, 0.5); 2],
                    [vec3(1.6, 0.0, 0.0), Vec3::ZERO],
                    0.4,
                ),
            ],
            Stroke::Whirl => {
                [pose(vec3(-0.08, 0.1, 0.0), [vec3(0.0, 1.4, 0.1); 2], braced, 1.45); 2]
            }
            Stroke::Invoke => [
                pose(vec3(-0.06, 0.3, 0.0), [vec3(0.6, -0.2, 1.8); 2], braced, 0.3),
                pose(vec3(0.02, -0.25, 0.0), [vec3(0.4, 2.4, 0.2); 2], Self::idle(0.0).legs, 1.3),
            ],
            Stroke::Toil => {
                let (crouched, steadying) = ([vec3(0.5, 0.12, 0.8); 2], vec3(1.1, 0.1, 0.5));
                [
                    pose(vec3(-0.08, 0.35, -0.2), [vec3(1.7, 0.2, 1.4), steadying], crouched, 0.3),
                    pose(vec3(-0.1, 0.6, 0.1), [vec3(1.0, 0.0, 0.4), steadying], crouched, 0.9),
                ]
            }
        }
    }

    fn fallen() -> Self {
        Self {
            trunk: vec3(0.0, -0.03, 0.1),
            arms: [vec3(0.0, 1.2, 0.1), vec3(0.0, 0.6, 0.15)],
            legs: [vec3(0.0, 0.28, 0.0), vec3(0.5, 0.15, 1.0)],
            wrist: 1.5,
        }
    }

    fn of(animation: &AnimationState) -> Self {
        let mut pose = Self::idle(animation.seconds);
        let moving = animation.moving();
        if moving > 0.001 {
            let walk = Self::stride(animation.seconds * TAU * 1.15, 0.0);
            let run = Self::stride(animation.seconds * TAU * 1.5, 1.0);
            pose = pose.toward(walk.toward(run, animation.run / moving), moving);
        }
        if let Some(swing) = animation.swing {
            let ([wound, struck, recovered], [up, down]) =
                (swing.phases(), Self::keys(swing.stroke));
            let mut key = up.toward(down, struck);
            if swing.stroke != Stroke::Kick {
                // The legs keep their walk or run during a swing.
                key.legs = key.toward(pose, moving).legs;
            }
            pose = pose.toward(key, wound * (1.0 - recovered) * swing.weight);
        }
        pose.trunk.y -= 0.3 * animation.flinch;
        pose.toward(Self::fallen(), animation.dead.map_or(0.0, |dead| ease(0.0, 0.6, dead)))
    }
}

/// Where each part of a figure is. A limb hangs down the -y of its joint.
pub(super) struct Joints {
    pub(super) hips: Affine3A,
    /// Its origin is the waist.
    pub(super) chest: Affine3A,
    /// Its origin is the top of the neck.
    pub(super) head: Affine3A,
    /// Shoulder and elbow.
    pub(super) arms: [[Affine3A; 2]; 2],
    /// Hip and knee.
    pub(super) legs: [[Affine3A; 2]; 2],
    pub(super) hands: [Affine3A; 2],
    /// How far a cape flies out.
    pub(super) wind: f32,
}

impl Joints {
    pub(super) fn new(at: Affine3A, animation: &AnimationState) -> Self {
        let pose = Pose::of(animation);
        let joint = |offset: Vec3, yaw: f32, pitch: f32, roll: f32| {
            Affine3A::from_rotation_translation(
                Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll),
                offset,
            )
        };
        let whirl = animation.swing.filter(|swing| swing.stroke == Stroke::Whirl);
        let spin =
            whirl.map_or(0.0, |swing| 2.0 * TAU * ease(0.0, swing.lasts.max(0.05), swing.elapsed));
        let fall = animation.dead.map_or(0.0, |dead| (dead / 0.55).clamp(0.0, 1.0).powi(2));
        let root = at * joint(vec3(0.0, 0.14, 0.5) * fall, spin, -FRAC_PI_2 * fall, 0.0);
        let [rise, lean, twist] = pose.trunk.into();
        let hips = root * joint(Vec3::Y * (0.86 + rise), twist * 0.25, 0.0, 0.0);
        let chest = hips * joint(Vec3::Y * 0.08, twist * 0.75, lean, 0.0);
        let limb = |parent: Affine3A, socket: Vec3, side: usize, angles: Vec3, length: f32| {
            let out = if side == 0 { -1.0 } else { 1.0 };
            let upper =
                parent * joint(socket * vec3(out, 1.0, 1.0), 0.0, -angles.x, angles.y * out);
            [upper, upper * joint(Vec3::Y * -length, 0.0, angles.z, 0.0)]
        };
        let elbow_forward = vec3(1.0, 1.0, -1.0);
        let arms = [0, 1].map(|side| {
            limb(chest, vec3(0.25, 0.42, 0.0), side, pose.arms[side] * elbow_forward, UPPER_ARM)
        });
        let grip = |side: usize, wrist: f32| {
            arms[side][1] * joint(Vec3::Y * -(FOREARM + 0.03), 0.0, FRAC_PI_2 + wrist, 0.0)
        };
        Self {
            hips,
            chest,
            head: chest * joint(Vec3::Y * 0.52, -twist * 0.7, -lean * 0.5, 0.0),
            arms,
            legs: [0, 1]
                .map(|side| limb(hips, vec3(0.1, -0.02, 0.0), side, pose.legs[side], THIGH)),
            hands: [grip(0, pose.wrist), grip(1, 0.0)],
            wind: (0.1
                + 0.16 * animation.walk
                + animation.run * (0.28 + 0.08 * (animation.seconds * 11.0).sin()))
                * (1.0 - fall),
        }
    }
}
