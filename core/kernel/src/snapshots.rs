//! The rollback ring.

use crate::Tick;

/// A ring of the states of the last few ticks.
///
/// A save overwrites the oldest state with [`Clone::clone_from`], so for state made of
/// [`Table`](crate::Table)s it copies only the rows that differ, and allocates nothing once warm.
#[derive(Clone, Debug)]
pub struct Snapshots<S> {
    slots: Vec<Option<(Tick, S)>>,
}

impl<S: Clone> Snapshots<S> {
    /// An empty ring that holds so many ticks in a row, and at least one.
    pub fn new(ticks: usize) -> Self {
        Self { slots: vec![None; ticks.max(1)] }
    }

    /// Keeps `state` as that of `tick`.
    pub fn save(&mut self, tick: Tick, state: &S) {
        let index = self.index(tick);
        match &mut self.slots[index] {
            Some((held, snapshot)) => {
                *held = tick;
                snapshot.clone_from(state);
            }
            empty => *empty = Some((tick, state.clone())),
        }
    }

    /// The state last saved for `tick`, unless it has been overwritten. Roll back to it with
    /// [`Clone::clone_from`].
    pub fn get(&self, tick: Tick) -> Option<&S> {
        let (held, snapshot) = self.slots[self.index(tick)].as_ref()?;
        (*held == tick).then_some(snapshot)
    }

    fn index(&self, tick: Tick) -> usize {
        (tick.0 % self.slots.len() as u64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_the_last_ticks_and_never_gives_one_for_another() {
        let mut ring = Snapshots::new(3);
        assert_eq!(ring.get(Tick(0)), None);
        (0..5).for_each(|tick| ring.save(Tick(tick), &(tick * 10)));
        ring.save(Tick(3), &31);
        let held = [0, 1, 2, 3, 4, 5].map(|tick| ring.get(Tick(tick)).copied());
        assert_eq!(held, [None, None, Some(20), Some(31), Some(40), None]);
    }
}
