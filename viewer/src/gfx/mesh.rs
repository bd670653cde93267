//! A list of lit triangles.

use macroquad::math::{Vec2, Vec3};
use waystone_core::content::LandLook;

use super::rgb;

/// The layout is the vertex shader's.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vertex {
    pub(crate) position: Vec3,
    pub(crate) colour: [u8; 4],
    /// Shimmer, sway, how far it shines through fog, and whether it fades when it hides the focus.
    pub(crate) traits: [u8; 4],
    /// Texture coordinates or, for an object that fades, its position on the ground.
    pub(crate) uv: Vec2,
}

impl Vertex {
    /// Whether it fades when it hides the focus.
    pub(crate) fn fades(&self) -> bool {
        self.traits[3] > 0
    }
}

/// The colour and the opacity of a shadow.
const SHADOW: (Vec3, f32) = (Vec3::new(0.02, 0.03, 0.08), 0.34);

/// The light of a land.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Light {
    sun: Vec3,
    ambient: Vec3,
}

impl Light {
    /// The direction of the sun: south-west, and fairly high.
    pub(crate) const SUN: Vec3 = Vec3::new(-0.53, 0.742, 0.41);

    pub(crate) fn of(look: &LandLook) -> Self {
        Self { sun: rgb(look.sun), ambient: rgb(look.ambient) }
    }

    /// The light on a surface that faces `normal`. Sunlight wraps a little, as if scattered.
    #[inline]
    pub(crate) fn on(&self, normal: Vec3) -> Vec3 {
        let sunlit = ((normal.dot(Self::SUN) + 0.25) / 1.25).max(0.0);
        self.ambient * (1.0 + 0.14 * normal.y) + self.sun * (0.7 * sunlit)
    }
}

/// The material of new faces, besides their colour. Each share is from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Brush {
    /// How much it shines by itself.
    pub(crate) glow: f32,
    /// How much it ripples, like water.
    pub(crate) shimmer: f32,
    /// How much it moves in the wind.
    pub(crate) sway: f32,
    /// Where it stands, if it turns see-through when it would hide what the camera looks at.
    /// Among walls, it vanishes when those that stand there are cut down.
    pub(crate) stem: Option<Vec2>,
}

/// Triangles that run anticlockwise seen from outside.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
    pub(crate) light: Light,
    pub(crate) brush: Brush,
}

impl Mesh {
    pub(crate) fn new(light: Light) -> Self {
        Self { light, ..Self::default() }
    }

    /// Empties it, and keeps its memory.
    pub(crate) fn reset(&mut self, light: Light) {
        self.vertices.clear();
        self.indices.clear();
        (self.light, self.brush) = (light, Brush::default());
    }

    /// Runs `paint` with another brush.
    pub(crate) fn with(&mut self, brush: Brush, paint: impl FnOnce(&mut Self)) {
        let before = std::mem::replace(&mut self.brush, brush);
        paint(self);
        self.brush = before;
    }

    /// Runs `paint` with a brush that shines by itself.
    pub(crate) fn glowing(&mut self, paint: impl FnOnce(&mut Self)) {
        self.with(Brush { glow: 1.0, ..self.brush }, paint);
    }

    #[inline]
    pub(crate) fn vertex(&self, position: Vec3, colour: Vec3, alpha: f32) -> Vertex {
        let byte = |share: f32| (share * 255.0) as u8;
        let Brush { glow, shimmer, sway, stem } = self.brush;
        Vertex {
            position,
            colour: [byte(colour.x), byte(colour.y), byte(colour.z), byte(alpha)],
            traits: [byte(shimmer), byte(sway), byte(glow), if stem.is_some() { 255 } else { 0 }],
            uv: stem.unwrap_or_default(),
        }
    }

    /// `colour` as it looks on a surface that faces `normal`.
    #[inline]
    pub(crate) fn lit(&self, colour: Vec3, normal: Vec3) -> Vec3 {
        colour * self.light.on(normal).lerp(Vec3::ONE, self.brush.glow)
    }

    /// A flat, convex, lit face.
    #[inline]
    pub(crate) fn face(&mut self, corners: &[Vec3], colour: Vec3) {
        let across = (corners[2] - corners[0]).cross(corners[corners.len() - 1] - corners[1]);
        let vertex = self.vertex(Vec3::ZERO, self.lit(colour, across.normalize_or_zero()), 1.0);
        self.fan_indices(corners.len());
        self.vertices.extend(corners.iter().map(|&position| Vertex { position, ..vertex }));
    }

    /// A convex face with a colour and an opacity at each corner, which no light changes.
    pub(crate) fn blend(&mut self, corners: &[(Vec3, Vec3, f32)]) {
        self.fan_indices(corners.len());
        for &(position, colour, alpha) in corners {
            self.vertices.push(self.vertex(position, colour, alpha));
        }
    }

    #[inline]
    fn fan_indices(&mut self, corners: usize) {
        let first = self.vertices.len() as u32;
        for corner in 1..corners as u32 - 1 {
            self.indices.extend_from_slice(&[first, first + corner, first + corner + 1]);
        }
    }

    /// Where the next face will begin.
    pub(crate) fn mark(&self) -> (usize, usize) {
        (self.vertices.len(), self.indices.len())
    }

    /// Puts its triangles in the order in which they must be blended.
    pub(crate) fn sort_far_to_near(&mut self, eye: Vec3) {
        let vertices = &self.vertices;
        self.indices.as_chunks_mut::<3>().0.sort_by_cached_key(|triangle| {
            let sum: Vec3 = triangle.iter().map(|&index| vertices[index as usize].position).sum();
            // The bits of numbers that are not negative sort as the numbers do.
            std::cmp::Reverse(eye.distance_squared(sum / 3.0).to_bits())
        });
    }

    /// Adds a patch of shadow.
    pub(crate) fn shade(&mut self, corners: [Vec3; 4]) {
        self.blend(&corners.map(|at| (at, SHADOW.0, SHADOW.1)));
    }

    /// Adds the shadow of all that `caster` has gained since `mark`. It falls on the plane through
    /// `foot` that rises by `slope` for each metre east and south.
    pub(crate) fn shadow(&mut self, caster: &Self, mark: (usize, usize), foot: Vec3, slope: Vec2) {
        let shift = (self.vertices.len() as u32).wrapping_sub(mark.0 as u32);
        self.indices.extend(caster.indices[mark.1..].iter().map(|index| index.wrapping_add(shift)));
        let dark = self.vertex(Vec3::ZERO, SHADOW.0, SHADOW.1);
        let normal = Vec3::new(-slope.x, 1.0, -slope.y);
        let ray = Light::SUN / normal.dot(Light::SUN).max(0.3);
        self.vertices.extend(caster.vertices[mark.0..].iter().map(|vertex| {
            let height = (vertex.position - foot).dot(normal);
            Vertex { position: vertex.position - ray * height, ..dark }
        }));
    }
}
