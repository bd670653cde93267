//! Where each monster lives, and which homes are near a place.

use crate::content::{Content, MonsterKind};
use crate::{Length, MonsterKindId, Point};

/// Buckets along each side of the land; each is 8 m wide.
const SIDE: usize = 64;

/// The homes of a land's monsters, by position in its list (the id less one).
#[derive(Debug)]
pub(crate) struct Homes {
    /// Each home, and its position in `kinds`.
    homes: Vec<(Point, u16)>,
    kinds: Vec<(MonsterKindId, MonsterKind)>,
    /// Positions in `homes`, sorted by bucket, and where each bucket starts among them.
    bucketed: Vec<u32>,
    starts: Vec<u32>,
    /// No monster wanders further than this from home, or notices anyone who is.
    longest_leash: Length,
}

fn bucket(length: Length) -> usize {
    ((length.bits() >> 19) + SIDE as i32 / 2).clamp(0, SIDE as i32 - 1) as usize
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
        let bucket_of = |&index: &u32| {
            let at = rows[index as usize].1;
            bucket(at.z) * SIDE + bucket(at.x)
        };
        let mut bucketed: Vec<u32> = (0..rows.len() as u32).collect();
        bucketed.sort_by_key(bucket_of);
        let start =
            |bucket: usize| bucketed.partition_point(|index| bucket_of(index) < bucket) as u32;
        let starts = (0..=SIDE * SIDE).map(start).collect();
        let longest_leash = kinds.iter().map(|(_, kind)| kind.leash).max().unwrap_or_default();
        Self { homes, kinds, bucketed, starts, longest_leash }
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

    /// At least every monster whose leash comes within `range` of `place`.
    #[inline]
    pub(crate) fn near(&self, place: Point, range: Length) -> impl Iterator<Item = usize> {
        let range = range + self.longest_leash;
        let (west, east) = (bucket(place.x - range), bucket(place.x + range));
        (bucket(place.z - range)..bucket(place.z + range) + 1).flat_map(move |row| {
            let (start, end) = (self.starts[row * SIDE + west], self.starts[row * SIDE + east + 1]);
            self.bucketed[start as usize..end as usize].iter().map(|&index| index as usize)
        })
    }
}
