//! Buildings, each of which is a patch of one kind of roof, and how high their roofs rise.

use std::ops::Range;

use macroquad::math::{IVec2, ivec2};

use super::Ground;
use super::tiles::{CORNERS, SIDES, Tiles, cells, index};
use crate::gfx::metres;

/// How far a roof rises for each metre in from its edge.
pub(super) const PITCH: f32 = 0.72;
/// A roof is flat further in than this, so that a great hall is no mountain.
const LONGEST_SLOPE: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BuildingId(pub(super) u32);

/// A roof's heights are kept at nodes, which are half a tile apart so that a ridge can run along
/// the middle of a tile.
#[derive(Default)]
pub(super) struct Buildings {
    size: IVec2,
    /// For each tile. It is empty if no tile has a roof.
    ids: Vec<Option<BuildingId>>,
    /// For each building, the height of its eaves and the tile that has its chimney.
    all: Vec<(f32, IVec2)>,
    /// For each node, how many nodes it is from the edge of its roof.
    depths: Vec<u8>,
    /// The rise from one node to the next.
    step: f32,
}

impl Buildings {
    pub(super) fn of(tiles: &Tiles, ground: Ground<'_>) -> Self {
        let (size, step) = (tiles.size, PITCH * tiles.side / 2.0);
        let mut buildings = Self { size, step, ..Self::default() };
        for first in cells(IVec2::ZERO, size) {
            let Some(kind) = tiles.roof(first).filter(|_| buildings.at(first).is_none()) else {
                continue;
            };
            buildings.ids.resize(size.element_product() as usize, None);
            let (id, mut floor) = (BuildingId(buildings.all.len() as u32), f32::MIN);
            let mut open = vec![first];
            while let Some(cell) = open.pop() {
                let at = index(size, cell).filter(|_| tiles.roof(cell) == Some(kind));
                if at.is_some_and(|at| buildings.ids[at].replace(id).is_none()) {
                    floor = floor.max(ground.height(tiles.centre(cell)));
                    open.extend(SIDES.map(|side| cell + side));
                }
            }
            buildings.all.push((floor + metres(kind.height), first + ivec2(2, 1)));
        }
        if !buildings.all.is_empty() {
            buildings.measure((2.0 * LONGEST_SLOPE / tiles.side).max(1.0) as u8);
        }
        buildings
    }

    /// Finds each node's depth, up to `most`, in one sweep from each end.
    fn measure(&mut self, most: u8) {
        let nodes = self.size * 2 + 1;
        let is_inside = |node: IVec2| {
            let round = CORNERS.map(|corner| self.at((node - corner).div_euclid(IVec2::splat(2))));
            round[0].is_some() && round.iter().all(|&id| id == round[0])
        };
        self.depths =
            cells(IVec2::ZERO, nodes).map(|node| most * u8::from(is_inside(node))).collect();
        let forth = cells(IVec2::ZERO, nodes).map(|node| (node, 1));
        for (node, way) in forth.chain(cells(IVec2::ZERO, nodes).rev().map(|node| (node, -1))) {
            let Some(at) = index(nodes, node).filter(|&at| self.depths[at] > 0) else { continue };
            for passed in [ivec2(1, 0), ivec2(1, 1), ivec2(0, 1), ivec2(-1, 1)] {
                self.depths[at] = self.depths[at].min(self.depth(node - passed * way) + 1);
            }
        }
    }

    pub(super) fn at(&self, cell: IVec2) -> Option<BuildingId> {
        *self.ids.get(index(self.size, cell)?)?
    }

    /// Whether a tile is under the edge of a roof.
    pub(super) fn is_outer(&self, cell: IVec2) -> bool {
        self.at(cell).is_some() && self.depth(cell * 2 + 1) <= 1
    }

    pub(super) fn eaves(&self, id: BuildingId) -> f32 {
        self.all[id.0 as usize].0
    }

    pub(super) fn has_chimney(&self, cell: IVec2) -> bool {
        self.at(cell).is_some_and(|id| self.all[id.0 as usize].1 == cell) && !self.is_outer(cell)
    }

    pub(super) fn depth(&self, node: IVec2) -> u8 {
        index(self.size * 2 + 1, node).and_then(|at| self.depths.get(at).copied()).unwrap_or(0)
    }

    /// How far a roof is above its eaves at `node`.
    pub(super) fn rise(&self, node: IVec2) -> f32 {
        f32::from(self.depth(node)) * self.step
    }

    /// The heights that a roof fills, over the middle of a tile.
    pub(super) fn attic(&self, cell: IVec2) -> Option<Range<f32>> {
        let eaves = self.eaves(self.at(cell)?);
        Some(eaves - 0.4..eaves + self.rise(cell * 2 + 1) + 0.2)
    }
}
