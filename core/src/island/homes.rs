//! Where each monster lives, and which homes are near a place.

use crate::content::{Content, MonsterKind};
use crate::grid::Grid;
use crate::{Length, MonsterKindId, Point};

/// Finds monsters by their homes, which do not move, so a wanderer costs the index nothing.
#[derive(Debug, Default)]
pub(crate) struct HomeIndex {
    grid: Grid,
    /// No monster wanders further than this from home, or notices anyone who is.
    longest_leash: Length,
}

impl HomeIndex {
    pub(crate) fn new(content: &Content, rows: &[(MonsterKindId, Point)]) -> Self {
        let mut grid = Grid::default();
        grid.fill(rows.iter().map(|row| row.1));
        let leashes = rows.iter().map(|row| content.monsters[&row.0].leash);
        Self { grid, longest_leash: leashes.max().unwrap_or_default() }
    }

    /// At least every row whose leash comes within `range` of `place`.
    #[inline]
    pub(crate) fn near(&self, place: Point, range: Length) -> impl Iterator<Item = usize> {
        self.grid.near(place, range + self.longest_leash)
    }
}

/// The homes of the monsters that content puts in a land, by position in its list (the id less one).
#[derive(Debug)]
pub(crate) struct Homes {
    /// Each home, and its position in `kinds`.
    homes: Vec<(Point, u16)>,
    kinds: Vec<(MonsterKindId, MonsterKind)>,
    pub(crate) index: HomeIndex,
}

impl Homes {
    pub(super) fn new(content: &Content, rows: &[(MonsterKindId, Point)]) -> Self {
        let ids =
            Vec::from_iter(std::collections::BTreeSet::from_iter(rows.iter().map(|row| row.0)));
        let homes = rows
            .iter()
            .map(|(kind, at)| (*at, ids.partition_point(|id| id < kind) as u16))
            .collect();
        let kinds: Vec<_> = ids.iter().map(|id| (*id, content.monsters[id].clone())).collect();
        Self { homes, kinds, index: HomeIndex::new(content, rows) }
    }

    pub(crate) fn len(&self) -> usize {
        self.homes.len()
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> (Point, &MonsterKind) {
        let (home, kind) = self.homes[index];
        (home, &self.kinds[usize::from(kind)].1)
    }

    pub(crate) fn kind_id(&self, index: usize) -> MonsterKindId {
        self.kinds[usize::from(self.homes[index].1)].0
    }

    /// Whether both have the same kinds at the same homes.
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        self.homes == other.homes
            && self.kinds.iter().map(|kind| kind.0).eq(other.kinds.iter().map(|kind| kind.0))
    }
}
