//! Makes an island from a seed.
//!
//! The middle, the gates and the straight roads between them are raised above the sea and cleared
//! of wild trees, so they are walkable and connected by construction, whatever the seed.

use std::sync::Arc;

use super::noise::{FULL, Noise, ease, hash_point};
use super::{Ground, Solids, Square, Terrain, mapped};
use crate::content::{Content, Land, Relief};
use crate::{Length, Point, Ratio, Rect, Rng};

pub(super) const SEA_FLOOR: Length = Length::metres(-6);
/// The height of the lowest inland ground, and of roads.
pub(super) const PLAIN: Length = Length::millimetres(1_500);
/// No wild tree grows lower than this.
const BEACH: Length = Length::metres(1);
/// How far the ground takes to fall from the plain to the sea floor.
const COAST: Length = Length::metres(30);
/// Hills grow to their full height over this distance from the middle, and from the coast.
const FOOTHILLS: Length = Length::metres(70);
/// No wild tree grows this near the middle.
const GLADE: Length = Length::metres(14);
/// Half the width of a road. It exceeds a cell's diagonal, so a road always holds whole cells.
const ROAD: Length = Length::metres(3);

/// The gates of a land, and how far round each must stay clear.
struct Roads<'a> {
    gates: &'a [Point],
    clearing: Length,
}

impl Roads<'_> {
    /// How far `place` is outside every road and clearing, up to `most`.
    fn distance(&self, place: Point, most: Length) -> Length {
        let outside = |centre: Point, radius: Length| {
            if place.within(radius + most, centre) { place.distance(centre) - radius } else { most }
        };
        let from_gates = self.gates.iter().map(|&gate| {
            let road = outside(place.nearest_on_line(Point::MIDDLE, gate), ROAD);
            road.min(outside(gate, self.clearing + ROAD))
        });
        from_gates.fold(outside(Point::MIDDLE, ROAD), Length::min).max(Length::ZERO)
    }
}

/// What a land is generated from, beside its seed.
pub(crate) struct Plan<'a> {
    pub(crate) content: &'a Content,
    pub(crate) land: &'a Land,
    pub(crate) gates: &'a [Point],
    /// The ground to keep wild trees off.
    pub(crate) clearings: Vec<Rect>,
    pub(crate) solids: Solids,
}

impl Terrain {
    pub(crate) fn generate(seed: u64, plan: Plan<'_>) -> Self {
        let Plan { content, land, gates, clearings, solids } = plan;
        let (mut seeds, map, mut relief) =
            (Rng::new(seed, 0), land.map.as_ref(), land.relief.clone());
        let ends = Vec::from_iter(gates.iter().copied().chain(map.map(|map| map.at)));
        let roads = Roads { gates: &ends, clearing: content.world.gate_exit };
        if map.is_some_and(|map| !map.is_inset) {
            // The map has the only coast.
            relief.radius = Length::metres(1_000);
        }
        let mut heights = heights(&mut seeds, &relief, &roads);
        map.into_iter().for_each(|map| mapped::shape(&mut heights, map, relief.hills));
        let (heights, cells, joined) = (heights.into(), Arc::default(), Arc::default());
        let mut terrain = Self { heights, cells, joined, solids, flooded: None };
        terrain.cells = terrain.wild_cells(&mut seeds, &relief, &roads).into();
        map.into_iter().for_each(|map| terrain.lay(map, content));
        clearings.into_iter().for_each(|rect| terrain.fell_trees(rect));
        terrain.plant(&relief.trees, &Roads { gates, ..roads });
        if land.start != Point::MIDDLE {
            terrain.fell_trees(land.start.into());
        }
        match terrain.solids.is_empty() {
            true => terrain.joined = terrain.flood_from_middle().into(),
            false => {
                terrain.flooded =
                    Some(terrain.flood(gates.iter().copied().chain([land.start])).into())
            }
        }
        terrain
    }

    fn wild_cells(&self, seeds: &mut Rng, relief: &Relief, roads: &Roads<'_>) -> Vec<Ground> {
        let (woods, tree_seed) = (Noise::new(seeds.bits(), 4), seeds.bits());
        let cell = |square @ Square { column, row }: Square| {
            let corners = [(0, 0), (1, 0), (0, 1), (1, 1)]
                .map(|(east, south)| self.corner_height(column + east, row + south));
            let lowest = corners.into_iter().fold(corners[0], Length::min);
            if lowest < -relief.wading {
                return Ground::DEEP;
            }
            let luck = hash_point(tree_seed, column, row);
            let thickness = (ease(2 * woods.at(column, row) - FULL * 3 / 4) + FULL / 16).min(FULL);
            let grows = (luck >> 32) as u32 % (Ratio::ONE.0 * FULL as u32)
                < relief.woods.0 * thickness as u32
                && lowest >= BEACH
                && !square.centre().within(GLADE, Point::MIDDLE)
                && roads.distance(square.centre(), Self::CELL) > Length::ZERO;
            if grows { Ground(Ground::TREE | (luck as u8 & 0x3f)) } else { Ground::OPEN }
        };
        let last = Self::CELLS - 1;
        Square::between(Self::corner(0, 0), Self::corner(last, last)).map(cell).collect()
    }

    /// Adds the designer's trees, but none that could cover the middle or an arrival point.
    fn plant(&mut self, trees: &[Point], roads: &Roads<'_>) {
        const CENTRED: Ground = Ground(Ground::TREE | 0o44);
        let keep_clear = roads.clearing + Self::TREE_RADIUS + Length::millimetres(10);
        for square in trees.iter().map(|&tree| Square::of(tree)) {
            let clear = roads.gates.iter().all(|gate| !gate.within(keep_clear, square.centre()));
            if let Some(index) = square.index().filter(|_| clear && !self.deep(square)) {
                Arc::make_mut(&mut self.cells)[index] = CENTRED;
            }
        }
    }

    fn flood_from_middle(&self) -> Vec<bool> {
        let mut joined = vec![false; self.cells.len()];
        let mut open = vec![Square::of(Point::MIDDLE)];
        while let Some(square) = open.pop() {
            if let Some(index) =
                square.index().filter(|&index| !joined[index] && !self.deep(square))
            {
                joined[index] = true;
                open.extend(square.neighbours());
            }
        }
        joined
    }
}

fn heights(seeds: &mut Rng, relief: &Relief, roads: &Roads<'_>) -> Vec<Length> {
    let [bays, coves, ranges, hills, bumps] =
        [5, 3, 5, 4, 2].map(|shift| Noise::new(seeds.bits(), shift));
    let share = |part: Length, whole: Length| ease(part.scaled(FULL, whole.bits()).bits());
    let open_sea = relief.radius.scaled(21, 20) + COAST;
    let wild = |column: i32, row: i32, place: Point| {
        if !place.within(open_sea, Point::MIDDLE) {
            return SEA_FLOOR;
        }
        let from_middle = place.distance(Point::MIDDLE);
        // The coast wanders between four fifths of the radius and a little past it.
        let wobble = (4 * bays.at(column, row) + coves.at(column, row)) / 20;
        let inland = relief.radius.scaled(FULL * 4 / 5 + wobble, FULL) - from_middle;
        let base =
            SEA_FLOOR + (PLAIN - SEA_FLOOR).scaled(share(inland + COAST.scaled(2, 3), COAST), FULL);
        let rise =
            (9 * ranges.at(column, row) + 6 * hills.at(column, row) + bumps.at(column, row)) / 16;
        let room = share(from_middle.min(inland), FOOTHILLS);
        base + relief.hills.scaled(rise * rise / FULL * room / FULL, FULL)
    };
    let height = |column: i32, row: i32| {
        let place = Terrain::corner(column, row);
        let wild = wild(column, row, place);
        if wild >= PLAIN || column.min(row) == 0 || column.max(row) == Terrain::CELLS {
            return wild;
        }
        let bank = PLAIN - SEA_FLOOR;
        wild.max(PLAIN - roads.distance(place, bank))
    };
    let corners = 0..=Terrain::CELLS;
    corners
        .clone()
        .flat_map(|row| corners.clone().map(move |column| (column, row)))
        .map(|(column, row)| height(column, row))
        .collect()
}
