//! How a map's pixels lie on its land.

use waystone_core::content::Map;
use waystone_core::{Angle, Length};

#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The pixel that is at the map's north-west corner.
    origin: [f64; 2],
    corner: [f64; 2],
    /// Of one pixel.
    metres: [f64; 2],
}

impl Frame {
    /// `pixels` is the size of a tile, and `first_tile` is Tiled's column and row for the north-west one.
    pub(super) fn new(map: &Map, first_tile: [i64; 2], pixels: [f64; 2]) -> Self {
        let corner = map.rect().min;
        Self {
            origin: [0, 1].map(|axis| first_tile[axis] as f64 * pixels[axis]),
            corner: [corner.x, corner.z].map(Length::to_metres),
            metres: pixels.map(|pixels| map.tile.to_metres() / pixels),
        }
    }

    /// The frame of a layer that is moved by `offset`.
    pub(super) fn moved(self, offset: [f64; 2]) -> Self {
        Self { origin: [0, 1].map(|axis| self.origin[axis] - offset[axis]), ..self }
    }

    /// In metres east and south of the land's middle.
    pub(super) fn place(&self, pixel: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.corner[axis] + (pixel[axis] - self.origin[axis]) * self.metres[axis])
    }

    pub(super) fn size(&self, pixels: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| pixels[axis] * self.metres[axis])
    }
}

/// The sides of a rectangle that is turned by the quarter nearest to `degrees`.
pub(super) fn turned([x, y]: [f64; 2], degrees: i32) -> [f64; 2] {
    let rounded = Angle::degrees(degrees).0.wrapping_add(Angle::degrees(45).0);
    if rounded & Angle::degrees(90).0 == 0 { [x, y] } else { [y, x] }
}
