//! What one client knows of a scene's fixtures, and which it gets next. While none changes and the
//! player stays in one cell, this does nothing.

use std::collections::{BTreeMap, BTreeSet};

use waystone_core::{Cell, EntityId, Length, Point, Tick};

use super::fixtures::{Fixtures, News};
use super::in_flight::Other;
use super::part::Part;
use super::plots::{Plot, Window};
use super::record::{Key, Record};

/// A plot is near if any of it is within this of the player.
const NEAR: Length = Length::metres(16);

#[derive(Debug, Default)]
pub(super) struct Survey {
    /// The player's cell, and the plots that the client is kept up to date with.
    window: Option<(Cell, Window)>,
    /// What it may have.
    told: BTreeSet<(Plot, EntityId)>,
    /// What is to be sent as it is by then: whole, or gone.
    due: BTreeMap<Plot, BTreeSet<EntityId>>,
    /// What it may have with the wrong shape, and the part that last put that right.
    doubts: BTreeMap<EntityId, Option<Tick>>,
}

impl Survey {
    pub(super) fn observe(&mut self, fixtures: &Fixtures, eye: Point) {
        let cell = Cell::of(eye);
        let window = match self.window {
            Some((old_cell, window)) if old_cell == cell => window,
            _ => self.move_to(cell, fixtures),
        };
        for &News { plot, id, reshapes } in &fixtures.news {
            let is_told = self.told.contains(&(plot, id));
            if is_told || window.contains(plot) {
                self.due.entry(plot).or_default().insert(id);
            }
            if is_told && reshapes.is_some() {
                self.doubts.insert(id, None);
            }
        }
    }

    /// Whether all that the client has been sent of the ground is still so.
    pub(super) fn is_sure(&self) -> bool {
        self.doubts.is_empty()
    }

    pub(super) fn has_due(&self) -> bool {
        !self.due.is_empty()
    }

    /// Writes what is due, nearest first, until the part would pass the limit for what is next.
    pub(super) fn write(&mut self, part: &mut Part<'_>, eye: Point, near: usize, far: usize) {
        let (fixtures, distance) =
            (&part.scene.fixtures, |plot: &Plot| eye.distance_squared(plot.nearest(eye)));
        while let Some((&plot, ids)) = self.due.iter_mut().min_by_key(|it| distance(it.0)) {
            let limit = if eye.within(NEAR, plot.nearest(eye)) { near } else { far };
            let is_watched = self.window.is_some_and(|(_, window)| window.contains(plot));
            while let Some(&id) = ids.first() {
                let (record, mut gone) = (fixtures.record(plot, id).filter(|_| is_watched), vec![]);
                if record.is_none() {
                    Record::Gone(Key::Entity(id)).write(&mut gone);
                }
                if !part.append(record.unwrap_or(&gone), limit) {
                    return;
                }
                ids.pop_first();
                part.in_flight.push_other(Other::Fixture(plot, id));
                self.doubts.entry(id).and_modify(|sent| *sent = Some(part.scene.tick));
                match record {
                    Some(_) => self.told.insert((plot, id)),
                    None => self.told.remove(&(plot, id)),
                };
            }
            self.due.remove(&plot);
        }
    }

    /// Hears what became of a record in the part of `tick`.
    pub(super) fn settle(&mut self, plot: Plot, id: EntityId, tick: Tick, arrived: bool) {
        if !arrived {
            self.told.insert((plot, id));
            self.due.entry(plot).or_default().insert(id);
        } else if self.doubts.get(&id) == Some(&Some(tick)) {
            self.doubts.remove(&id);
        }
    }

    fn move_to(&mut self, cell: Cell, fixtures: &Fixtures) -> Window {
        let (old, needed) = (self.window.map(|(_, old)| old), Window::around(cell));
        let window = old.map_or(needed, |old| needed.keeping(old));
        self.window = Some((cell, window));
        self.due.retain(|&plot, _| window.contains(plot));
        let left = self.told.iter().copied().filter(|&(plot, _)| !window.contains(plot));
        let entered = window.plots().filter(|&plot| !old.is_some_and(|old| old.contains(plot)));
        let entered = entered.flat_map(|plot| fixtures.ids_in(plot).map(move |id| (plot, id)));
        for (plot, id) in left.chain(entered) {
            self.due.entry(plot).or_default().insert(id);
        }
        window
    }
}
