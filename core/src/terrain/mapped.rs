//! Sets a map into the ground, and keeps wild trees off what a designer has placed.

use std::sync::Arc;

use super::generate::{PLAIN, SEA_FLOOR};
use super::noise::{FULL, ease};
use super::{Ground, Square, Terrain};
use crate::content::{Content, Map};
use crate::{Length, Point, Rect};

/// The ground of a map runs on for this far outside it.
const VERGE: Length = Length::metres(2);
/// An island takes this far to go from a map's height to its own.
const BLEND: Length = Length::metres(16);
/// No wild tree grows in a cell that comes this near to something that was placed.
pub(super) const TREE_GAP: Length = Length::metres(1);

/// Changes `heights` to fit `map`, in which white is as high as `hills`.
pub(super) fn shape(heights: &mut [Length], map: &Map, hills: Length) {
    let rect = map.rect();
    for (height, index) in heights.iter_mut().zip(0..) {
        let place = Terrain::corner(index % (Terrain::CELLS + 1), index / (Terrain::CELLS + 1));
        let outside = (place.distance(rect.nearest(place)) - VERGE).max(Length::ZERO);
        let inside = match &map.heights {
            Some(greys) => PLAIN + greys.height(rect, place, hills),
            None if map.is_inset => PLAIN,
            None => *height,
        };
        *height = match map.is_inset {
            true => {
                let share = ease(outside.min(BLEND).scaled(FULL, BLEND.bits()).bits());
                inside + (*height - inside).scaled(share, FULL)
            }
            false => (inside - outside).max(SEA_FLOOR),
        };
    }
}

impl Terrain {
    /// Clears a map of wild trees: all of it if it is inset, and else wherever a tile is drawn. What
    /// is outside a whole map becomes sea.
    pub(super) fn lay(&mut self, map: &Map, content: &Content) {
        let rect = map.rect();
        if map.is_inset {
            return self.fell_trees(rect);
        }
        map.tiles(content).for_each(|(tile, _)| self.fell_trees(tile));
        for (ground, index) in Arc::make_mut(&mut self.cells).iter_mut().zip(0..) {
            let square = Square { column: index % Self::CELLS, row: index / Self::CELLS };
            let cell = Rect::from(square.centre()).grown(Length::metres(1));
            if !rect.encloses(&cell) {
                *ground = if rect.overlaps(&cell) { Ground::OPEN } else { Ground::DEEP };
            }
        }
    }

    pub(super) fn fell_trees(&mut self, rect: Rect) {
        let (near, grid) =
            (rect.grown(TREE_GAP), Rect::from(Point::MIDDLE).grown(Length::metres(256)));
        for square in Square::between(grid.nearest(near.min), grid.nearest(near.max)) {
            if let Some(index) = square.index().filter(|_| self.tree(square).is_some()) {
                Arc::make_mut(&mut self.cells)[index] = Ground::OPEN;
            }
        }
    }
}
