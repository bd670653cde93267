//! The built-in shapes of props and structures.
//!
//! Each is modelled in a unit box, with the middle of its floor at the origin and its front toward
//! +z, and is then stretched over its ground.

mod barriers;
mod furniture;
mod outdoors;

use std::f32::consts::FRAC_PI_2;

use macroquad::math::{Affine3A, Mat3, Quat, Vec2, Vec3, vec3};
use waystone_core::content::{PropLook, PropShape, StructureKind};
use waystone_core::{Angle, Point, Rect};

use crate::gfx::{Bounds, Mesh, VisualRng, hex, metres, rgb};
use crate::land::{Ground, flat};
use crate::scene::radians;

pub(crate) const DOOR_HEIGHT: f32 = 2.4;

const WOOD: Vec3 = hex(0x96693f);
const DARK_WOOD: Vec3 = hex(0x5b4230);
const IRON: Vec3 = hex(0x4a4d56);
const STONE: Vec3 = hex(0x9a958c);

/// All that decides how a prop or a structure is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece {
    pub(crate) look: PropLook,
    pub(crate) rect: Rect,
    pub(crate) yaw: Angle,
    /// From 0, shut or whole, to 1, open or used up.
    pub(crate) open: f32,
}

/// A shape's own height and colour, and what models it.
fn recipe(shape: PropShape) -> (f32, Vec3, fn(&mut Model<'_>)) {
    match shape {
        PropShape::None => (0.0, WOOD, |_| {}),
        PropShape::Door => (DOOR_HEIGHT, hex(0x7d5433), barriers::door),
        PropShape::Portcullis => (DOOR_HEIGHT, IRON, barriers::portcullis),
        PropShape::Palisade => (2.2, WOOD, barriers::palisade),
        PropShape::Wall => (2.5, STONE, barriers::wall),
        PropShape::Pillar => (3.2, STONE, barriers::pillar),
        PropShape::Lever => (1.2, hex(0xc0392b), furniture::lever),
        PropShape::Chest => (0.85, WOOD, furniture::chest),
        PropShape::Plate => (0.1, hex(0x7b6f66), furniture::plate),
        PropShape::Barrel => (1.1, WOOD, furniture::barrel),
        PropShape::Table => (0.85, hex(0x7d5433), furniture::table),
        PropShape::Anvil => (0.95, hex(0x5d626e), furniture::anvil),
        PropShape::Sign => (1.9, hex(0xc29a62), furniture::sign),
        PropShape::Lamp => (2.6, hex(0xffd27a), furniture::lamp),
        PropShape::Fire => (0.9, hex(0xff8a2a), outdoors::fire),
        PropShape::Well => (2.6, STONE, outdoors::well),
        PropShape::Rock => (1.2, STONE, outdoors::rock),
        PropShape::Bush => (1.0, hex(0x4c8a3c), outdoors::bush),
        PropShape::Tree => (5.0, hex(0x7da43a), outdoors::tree),
        PropShape::Tent => (2.0, hex(0xd8c9a4), outdoors::tent),
        PropShape::Grave => (1.0, STONE, outdoors::grave),
        PropShape::Stall => (2.6, hex(0xd84838), outdoors::stall),
        PropShape::Cauldron => (1.0, hex(0x6ad860), furniture::cauldron),
        PropShape::Brazier => (1.7, hex(0xff8a2a), furniture::brazier),
        // A shape that is newer than the viewer is drawn as a crate too.
        _ => (0.9, WOOD, furniture::packing_case),
    }
}

/// How tall a look stands. It is 0 for one that is not drawn.
pub(crate) fn height(look: &PropLook) -> f32 {
    let usual = recipe(look.shape).0;
    look.height.filter(|_| usual > 0.0).map_or(usual, metres)
}

/// The main colour of a look.
pub(crate) fn colour(look: &PropLook) -> Vec3 {
    look.colour.map_or(recipe(look.shape).1, rgb)
}

impl Piece {
    /// A structure as it would stand.
    pub(crate) fn planned(kind: &StructureKind, at: Point, yaw: Angle) -> Self {
        Self { look: kind.look, rect: Rect::placed(at, kind.size, yaw), yaw, open: 0.0 }
    }

    /// Whether it is like a wall, and is cut down as one when it hides someone.
    pub(crate) fn is_screen(&self) -> bool {
        use PropShape::{Brazier, Bush, Lamp, Sign, Tree};
        height(&self.look) > 1.5 && !matches!(self.look.shape, Brazier | Bush | Lamp | Sign | Tree)
    }

    pub(crate) fn bounds(&self, ground: Ground<'_>) -> Bounds {
        let floor = ground.height(flat(self.rect.centre()));
        let is_spent =
            matches!(self.look.shape, PropShape::Tree | PropShape::Rock) && self.open > 0.5;
        let height = if is_spent { 0.5 } else { height(&self.look) };
        let (min, max) = (flat(self.rect.min), flat(self.rect.max));
        Bounds { min: vec3(min.x, floor, min.y), max: vec3(max.x, floor + height, max.y) }
    }

    /// The way it faces, and its width and depth as it sees them.
    fn stance(&self) -> (f32, Vec2) {
        use PropShape::{Anvil, Bush, Door, Lever, Palisade, Portcullis, Rock, Sign, Tree, Wall};
        let (yaw, size) = (radians(self.yaw), flat(self.rect.size()));
        // These have no corners to stick out of their ground.
        if size.x == size.y && matches!(self.look.shape, Anvil | Bush | Lever | Rock | Sign | Tree)
        {
            return (yaw, size);
        }
        let mut quarters = (yaw / FRAC_PI_2).round() as u32;
        let seen = |quarters: u32| {
            if quarters.is_multiple_of(2) { size } else { Vec2::new(size.y, size.x) }
        };
        // A barrier runs the long way, however its rectangle was drawn.
        let is_barrier = matches!(self.look.shape, Door | Portcullis | Palisade | Wall);
        quarters += u32::from(is_barrier && seen(quarters).y > seen(quarters).x);
        (quarters as f32 * FRAC_PI_2, seen(quarters))
    }

    pub(crate) fn draw(&self, mesh: &mut Mesh, ground: Ground<'_>) {
        let (centre, (yaw, size)) = (flat(self.rect.centre()), self.stance());
        // Sheared to the slope, so that it meets the ground all round and still stands upright.
        let slope = ground.slope(centre);
        let shear = Mat3::from_cols(vec3(1.0, slope.x, 0.0), Vec3::Y, vec3(0.0, slope.y, 1.0));
        let size = vec3(size.x, height(&self.look), size.y);
        let stretch = shear * Mat3::from_rotation_y(yaw) * Mat3::from_diagonal(size);
        let (brush, rng) =
            (mesh.brush, VisualRng::new((centre.x * 4.0) as i32, (centre.y * 4.0) as i32));
        let at = Affine3A::from_mat3_translation(stretch, ground.at(centre));
        let (colour, open) = (colour(&self.look), self.open);
        if size.y > 0.0 {
            recipe(self.look.shape).2(&mut Model { mesh, at, size, colour, open, rng });
        }
        mesh.brush = brush;
    }
}

/// One piece being modelled.
struct Model<'a> {
    mesh: &'a mut Mesh,
    /// From the unit box to the world.
    at: Affine3A,
    /// Its width, height and depth in metres.
    size: Vec3,
    colour: Vec3,
    open: f32,
    rng: VisualRng,
}

impl Model<'_> {
    fn block(&mut self, centre: [f32; 3], size: [f32; 3], colour: Vec3) {
        self.mesh.cuboid(self.at, centre.into(), size.into(), colour);
    }

    fn lathe(&mut self, centre: [f32; 3], sides: usize, profile: &[(f32, f32)], colour: Vec3) {
        self.mesh.lathe(
            self.at * Affine3A::from_translation(centre.into()),
            sides,
            profile,
            colour,
        );
    }

    fn lump(&mut self, centre: [f32; 3], sides: usize, profile: &[(f32, f32)], colour: Vec3) {
        let at = self.at * Affine3A::from_translation(centre.into());
        let rough = 0.1 * profile.iter().map(|ring| ring.0).fold(0.0, f32::max);
        self.mesh.lump(at, sides, profile, colour, (rough, &mut self.rng));
    }

    /// A rod whose radius is in metres, so that stretching does not thicken it.
    fn rod(&mut self, from: [f32; 3], to: [f32; 3], radius: f32, colour: Vec3) {
        let [from, to] = [from, to].map(|end| (self.at.transform_point3(end.into()), radius));
        self.mesh.rod(from, to, 5, colour);
    }

    /// Models a part that turns about `pivot`, and keeps its shape as it does.
    fn hinged(&mut self, pivot: [f32; 3], turn: Quat, part: impl FnOnce(&mut Self)) {
        let (whole, pivot) = (self.at, Vec3::from(pivot));
        self.at = whole
            * Affine3A::from_translation(pivot)
            * Affine3A::from_scale(self.size.recip())
            * Affine3A::from_quat(turn)
            * Affine3A::from_scale(self.size)
            * Affine3A::from_translation(-pivot);
        part(self);
        self.at = whole;
    }

    /// The main colour, a little lighter or darker each time.
    fn tone(&mut self) -> Vec3 {
        self.colour * self.rng.between(0.88, 1.1)
    }

    /// The middle of each of a row of parts about `pitch` metres wide, and their width.
    fn row(&self, pitch: f32) -> impl Iterator<Item = (f32, f32)> + use<> {
        let count = (self.size.x / pitch).round().clamp(1.0, 64.0);
        (0..count as u32).map(move |part| ((part as f32 + 0.5) / count - 0.5, 1.0 / count))
    }
}

#[cfg(test)]
mod tests;
