//! Where each monster lives, and which homes are near a place.

use std::collections::{BTreeMap, BTreeSet};

use crate::content::{Content, MonsterKind};
use crate::grid::Grid;
use crate::{Length, MonsterKindId, PathId, Point};

/// A door that shuts on a patrol may move it this far off its path.
const PATROL_SLACK: Length = Length::metres(2);

/// Finds monsters by their homes, which do not move, so a wanderer costs the index nothing.
#[derive(Debug, Default)]
pub(crate) struct HomeIndex {
    grid: Grid,
    /// No monster wanders further than this from home, or notices anyone who is.
    longest_leash: Length,
}

impl HomeIndex {
    pub(crate) fn new(content: &Content, rows: &[(MonsterKindId, Point)]) -> Self {
        Self::of(
            rows.iter().map(|row| row.1),
            rows.iter().map(|row| content.monsters[&row.0].leash),
        )
    }

    fn of(
        homes: impl ExactSizeIterator<Item = Point> + Clone,
        leashes: impl Iterator<Item = Length>,
    ) -> Self {
        let mut grid = Grid::default();
        grid.fill(homes);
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
    /// One that patrols has a kind of its own, whose circle and leash take in its path.
    kinds: Vec<(MonsterKindId, MonsterKind)>,
    patrols: BTreeMap<usize, Vec<Point>>,
    pub(crate) index: HomeIndex,
}

impl Homes {
    pub(super) fn new(content: &Content, rows: &[(MonsterKindId, Point, Option<PathId>)]) -> Self {
        let ids = Vec::from_iter(BTreeSet::from_iter(rows.iter().map(|row| row.0)));
        let mut kinds = Vec::from_iter(ids.iter().map(|id| (*id, content.monsters[id].clone())));
        let (mut homes, mut patrols) = (Vec::with_capacity(rows.len()), BTreeMap::new());
        for &(id, home, patrol) in rows {
            let mut position = ids.partition_point(|&other| other < id);
            if let Some(round) = patrol.map(|path| Vec::from_iter(content.paths[&path].round())) {
                let furthest = round.iter().map(|&point| home.distance(point)).max();
                let wander = furthest.unwrap_or_default() + PATROL_SLACK;
                let kind = &content.monsters[&id];
                position = kinds.len();
                kinds
                    .push((id, MonsterKind { wander, leash: kind.leash + wander, ..kind.clone() }));
                patrols.insert(homes.len(), round);
            }
            homes.push((home, position as u16));
        }
        let index = HomeIndex::of(homes.iter().map(|it| it.0), kinds.iter().map(|it| it.1.leash));
        Self { homes, kinds, patrols, index }
    }

    /// The places that a monster walks round. With none, it wanders.
    #[inline]
    pub(crate) fn patrol(&self, index: usize) -> &[Point] {
        self.patrols.get(&index).map_or(&[], Vec::as_slice)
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
            && self.patrols == other.patrols
            && self.kinds.iter().map(|kind| kind.0).eq(other.kinds.iter().map(|kind| kind.0))
    }
}
