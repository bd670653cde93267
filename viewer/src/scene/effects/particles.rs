//! Bursts of light and dust.

use std::f32::consts::{PI, TAU};

use macroquad::math::{Vec2, Vec3, vec3};
use waystone_core::UnitId;

use crate::gfx::{Camera, Mesh, VisualRng, ease, hex};

const GOLD: Vec3 = hex(0xffdc6a);

#[derive(Clone, Copy)]
pub(super) enum Particles {
    /// Flying out from a blow.
    Sparks,
    /// Rising round a body.
    Aura(Vec3),
    /// A column of light, for a new level.
    Glory,
    /// Where a monster falls.
    Dust,
    /// Leaping to a player from this body.
    Loot(UnitId),
}

impl Particles {
    pub(super) fn seconds(self) -> f32 {
        match self {
            Self::Sparks => 0.4,
            Self::Dust | Self::Loot(_) => 0.9,
            Self::Aura(_) => 1.4,
            Self::Glory => 2.0,
        }
    }

    /// Adds them at `foot`, `age` of the way through their time. `foot_of` finds another unit.
    pub(super) fn add(
        self,
        mesh: &mut Mesh,
        camera: &Camera,
        (foot, foot_of): (Vec3, &dyn Fn(UnitId) -> Option<Vec3>),
        age: f32,
        mut rng: VisualRng,
    ) {
        if let Self::Glory = self {
            let (across, light) = (camera.right * (0.9 - 0.5 * age), 0.75 * ease(1.0, 0.3, age));
            for side in [across, -across] {
                mesh.blend(&[
                    (foot, GOLD, light),
                    (foot + side, GOLD, 0.0),
                    (foot + Vec3::Y * 7.0, GOLD, 0.0),
                ]);
            }
        }
        let count = match self {
            Self::Glory => 40,
            Self::Loot(_) => 6,
            _ => 12,
        };
        for _ in 0..count {
            let (turn, reach, fading) = (rng.roll() * TAU, rng.roll(), 1.0 - age);
            let round = |turn: f32, radius: f32, up: f32| {
                let out = Vec2::from_angle(turn) * radius;
                foot + vec3(out.x, up, out.y)
            };
            let (at, colour, size, alpha) = match self {
                Self::Sparks => {
                    let up = 1.0 + age * rng.between(-0.5, 0.9);
                    (round(turn, 0.15 + age * (0.4 + reach), up), hex(0xfff0b0), 0.15 * fading, 1.0)
                }
                Self::Aura(colour) => (
                    round(turn + age * 5.0, 0.55, reach * 0.9 + age * 1.7),
                    colour,
                    0.11 * fading,
                    1.0,
                ),
                Self::Glory => (
                    round(turn + age * 4.0, 0.5 + 1.6 * reach * age.sqrt(), 4.5 * age * rng.roll()),
                    GOLD,
                    0.2 * fading,
                    1.0,
                ),
                Self::Dust => (
                    round(turn, 0.3 + age.sqrt() * reach, 0.2 + 0.7 * age * rng.roll()),
                    hex(0xe0d8c8),
                    0.3 + 0.4 * age,
                    0.6 * fading,
                ),
                Self::Loot(body) => {
                    let Some(from) = foot_of(body) else { return };
                    let flown = ease(0.3 * reach, 0.7 + 0.3 * reach, age);
                    let arc = (round(turn, 0.8, 1.2 + reach) - foot) * (PI * flown).sin();
                    (
                        from.lerp(foot + Vec3::Y, flown) + arc,
                        GOLD,
                        0.2 * f32::from(flown > 0.0 && flown < 1.0),
                        1.0,
                    )
                }
            };
            mesh.spot(colour, alpha, |x, y| at + (camera.right * x + camera.up * y) * size);
        }
    }
}
