//! How often the two ends speak. Most of what a player costs a server is datagrams, so on a link that
//! loses none, both ends keep quiet while they have no news.

use waystone_core::{Tick, Ticks};

use crate::message::MOST_SILENT_TICKS;

/// Silence is allowed once this many snapshots have come in a row. It delays the noticing of a loss,
/// so the first gap ends it.
const CLEAN_SNAPSHOTS: u32 = 100;

/// It lasts for one link.
#[derive(Debug, Default)]
pub(super) struct Cadence {
    /// What the server was last told.
    is_allowed: bool,
    /// The tick of the last input packet.
    spoke: Tick,
    /// Whether the link is about to send a datagram anyway, which an input packet can share.
    has_company: bool,
}

impl Cadence {
    /// Notes that a reliable message is leaving, or has come and must be acknowledged.
    pub(super) fn on_reliable(&mut self) {
        self.has_company = true;
    }

    /// Whether silence is now allowed, if the server must be told of a change.
    pub(super) fn update(&mut self, is_wanted: bool, unbroken_snapshots: u32) -> Option<bool> {
        let is_allowed = is_wanted && unbroken_snapshots >= CLEAN_SNAPSHOTS;
        (std::mem::replace(&mut self.is_allowed, is_allowed) != is_allowed).then_some(is_allowed)
    }

    /// Whether to send an input packet for `tick`.
    pub(super) fn speaks(&mut self, tick: Tick, has_news: bool) -> bool {
        let has_company = std::mem::take(&mut self.has_company);
        let is_due = match self.is_allowed {
            // The tick goes back when the clock jumps.
            true => has_company || Ticks(tick.0.abs_diff(self.spoke.0) as u32) > MOST_SILENT_TICKS,
            false => tick.0.is_multiple_of(2),
        };
        if has_news || is_due {
            self.spoke = tick;
        }
        has_news || is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silence_is_allowed_only_if_wanted_on_a_clean_link_and_each_change_is_told_once() {
        let mut cadence = Cadence::default();
        assert_eq!(cadence.update(false, 1000), None);
        let told = [99, 100, 101, 0].map(|unbroken| cadence.update(true, unbroken));
        assert_eq!(told, [None, Some(true), None, Some(false)]);
    }
}
