//! The spatial index: which of many places may be near another.

use crate::{Length, Point};

/// Buckets along each side of the land; each is 8 m wide.
const SIDE: usize = 64;
/// So few places are quicker to look through than to sort.
const FEW: usize = 16;

/// A uniform grid over a list of places, which it names by their positions in that list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    /// The positions, sorted by bucket.
    entries: Vec<u32>,
    /// Where each bucket starts among them. Empty if they are unsorted.
    starts: Vec<u32>,
}

#[inline]
fn strip(length: Length) -> usize {
    ((length.bits() >> 19) + SIDE as i32 / 2).clamp(0, SIDE as i32 - 1) as usize
}

impl Grid {
    /// Holds so many places unsorted, and takes each to be near everywhere.
    pub(crate) fn list(&mut self, count: usize) {
        self.starts.clear();
        self.entries.clear();
        self.entries.extend(0..count as u32);
    }

    /// Indexes `places` in place of whatever it held, by a counting sort.
    pub(crate) fn fill(&mut self, places: impl ExactSizeIterator<Item = Point> + Clone) {
        self.list(places.len());
        if places.len() <= FEW {
            return;
        }
        let buckets = places.map(|at| strip(at.z) * SIDE + strip(at.x));
        self.starts.resize(SIDE * SIDE + 1, 0);
        buckets.clone().for_each(|bucket| self.starts[bucket] += 1);
        (1..self.starts.len()).for_each(|bucket| self.starts[bucket] += self.starts[bucket - 1]);
        for (index, bucket) in buckets.enumerate() {
            self.starts[bucket] -= 1;
            self.entries[self.starts[bucket] as usize] = index as u32;
        }
    }

    /// At least every place within `range` of `centre`, in no useful order.
    #[inline]
    pub(crate) fn near(&self, centre: Point, range: Length) -> impl Iterator<Item = usize> {
        let (west, east) = (strip(centre.x - range), strip(centre.x + range));
        let (north, south) = (strip(centre.z - range), strip(centre.z + range));
        let rows = if self.starts.is_empty() { 0..1 } else { north..south + 1 };
        rows.flat_map(move |row| {
            let start = |column: usize| self.starts.get(row * SIDE + column).map(|&at| at as usize);
            let span = start(west).unwrap_or(0)..start(east + 1).unwrap_or(self.entries.len());
            self.entries[span].iter().map(|&index| index as usize)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn it_finds_each_near_place_once_and_passes_over_most_others() {
        let (mut rng, mut grid) = (Rng::new(1, 0), Grid::default());
        for count in [500, 0, FEW, FEW + 1] {
            let anywhere = |_| rng.point_near(Point::MIDDLE, Length::metres(300));
            let places = Vec::from_iter((0..count).map(anywhere));
            grid.fill(places.iter().copied());
            for &centre in &places {
                let range = Length::metres(40);
                let is_near = |&index: &usize| centre.within(range, places[index]);
                let mut found = Vec::from_iter(grid.near(centre, range));
                assert!(count < 500 || found.len() < 50);
                found.retain(is_near);
                found.sort_unstable();
                assert_eq!(found, Vec::from_iter((0..count).filter(is_near)));
            }
        }
    }
}
