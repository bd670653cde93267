//! Triangles: making them, looking at them, and handing them to the GPU.
//!
//! Light is baked into vertex colours and fog is worked out per vertex, so a pixel costs one
//! interpolated colour. That is what keeps software rendering playable.

mod bounds;
mod camera;
mod cut;
mod gpu;
mod image;
mod mesh;
mod quality;
mod shapes;

pub(crate) use bounds::Bounds;
pub(crate) use camera::{Camera, Orbit};
pub(crate) use cut::Cut;
pub(crate) use gpu::{Alpha, Buffer, Fog, Gpu, Layer, Sampler, Texture};
pub(crate) use image::Image;
#[cfg(test)]
pub(crate) use image::tests as sample_images;
pub(crate) use mesh::{Brush, Light, Mesh, Vertex};
pub(crate) use quality::{Quality, QualitySettings};

use macroquad::math::Vec3;
use waystone_core::Length;
use waystone_core::content::Colour;

/// Red, green and blue from 0 to 1.
pub(crate) fn rgb(colour: Colour) -> Vec3 {
    Vec3::from(colour.0.map(f32::from)) / 255.0
}

/// A colour written as `0xRRGGBB`.
pub(crate) const fn hex(colour: u32) -> Vec3 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Vec3::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

pub(crate) fn metres(length: Length) -> f32 {
    length.to_metres() as f32
}

/// Rises from 0 at `from` to 1 at `to`, gently at both ends.
pub(crate) fn ease(from: f32, to: f32, value: f32) -> f32 {
    let along = ((value - from) / (to - from)).clamp(0.0, 1.0);
    along * along * (3.0 - 2.0 * along)
}

/// Numbers that look random, and are the same in every frame and on every run.
#[derive(Clone, Copy)]
pub(crate) struct VisualRng(u32);

impl VisualRng {
    pub(crate) fn new(a: i32, b: i32) -> Self {
        Self((a as u32).wrapping_mul(0x85eb_ca6b) ^ (b as u32).wrapping_mul(0xc2b2_ae35))
    }

    pub(crate) fn of(text: &str) -> Self {
        text.bytes().fold(Self(7), |rng, byte| Self::new(rng.0 as i32, byte.into()))
    }

    /// From 0 up to 1.
    pub(crate) fn roll(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        let mixed = (self.0 ^ (self.0 >> 16)).wrapping_mul(0x21f0_aaad);
        let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x735a_2d97);
        ((mixed ^ (mixed >> 15)) >> 8) as f32 / (1 << 24) as f32
    }

    pub(crate) fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.roll()
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.roll() * choices.len() as f32) as usize]
    }
}
