//! Lets a debugger see what one monster makes of its rules. It changes no state.

use crate::zone::units::MonsterRef;
use crate::zone::{Step, Zone};
use crate::{MonsterId, Refusal, Tick};

/// What became of one of a monster's rules, when it was looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Verdict {
    /// Its deeds were done.
    Fired,
    /// It was set off, and lost its `chance`.
    Unlucky,
    /// It was set off, and what it `needs` did not hold.
    Unmet(Refusal),
    /// It was set off, and the zone had done all the work that a tick may.
    Capped,
    /// It does not hold in the monster's phase, which is this.
    OtherPhase(u32),
    /// It may next fire at this tick of the zone's, or with none, not in this fight.
    Resting(Option<Tick>),
}

/// The monster that is traced, and the verdicts of the last step, each with its rule's position.
pub(in crate::zone) type Trace = (MonsterId, Vec<(usize, Verdict)>);

impl Zone {
    /// From now on, keeps the [verdicts](Self::verdicts) on this monster's rules. A clone does not.
    #[doc(hidden)]
    pub fn trace(&mut self, monster: MonsterId) {
        self.scratch.trace = Some((monster, Vec::new()));
    }

    /// What the traced monster made of its rules in the last step, in order, with each one's position.
    /// A rule that was open and not set off has none.
    #[doc(hidden)]
    pub fn verdicts(&self) -> &[(usize, Verdict)] {
        self.scratch.trace.as_ref().map_or(&[], |(_, verdicts)| verdicts)
    }
}

impl Step<'_> {
    #[inline]
    pub(super) fn note(&mut self, it: MonsterRef, index: usize, verdict: Verdict) {
        if let Some((_, verdicts)) = self.out.trace.as_mut().filter(|trace| trace.0 == it.id) {
            verdicts.push((index, verdict));
        }
    }
}
