//! Counts what a world really holds against the events that made, moved and destroyed it.

mod auditor;
mod books;
mod history;

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use waystone_core::{ItemId, Tick};

use self::auditor::Auditor;
pub use self::history::{History, item_history};
use crate::{Journal, Line, Replay, ReplayWorld, Result, Verified};

/// The result of auditing a journal's items and gold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// Its ticks, its last hash and its ending.
    pub extent: Verified,
    /// The account of gold.
    pub gold: Account,
    /// The account of each item.
    pub items: BTreeMap<ItemId, Account>,
    /// What is wrong, in order of time. Only the first hundred of each kind are kept.
    pub findings: Vec<Finding>,
    /// Each change that an operator made to a character, in order of time.
    pub interventions: Vec<Line>,
}

/// Where the gold, or all of one item, came from and went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Account {
    /// Counted at the first tick.
    pub opening: u128,
    /// Made by kits, loot, gifts, merchants, quests and restores.
    pub made: u128,
    /// Brought by characters who joined.
    pub brought: u128,
    /// Used, sold, paid, handed in, discarded, expired or removed by an operator.
    pub destroyed: u128,
    /// Taken by characters who left.
    pub taken: u128,
    /// Counted at the last tick.
    pub held: u128,
}

/// One thing that is wrong with the books.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// When it showed.
    pub tick: Tick,
    /// What kind of thing.
    pub kind: FindingKind,
    /// Who and what, in words.
    pub text: String,
}

/// The ways that books can be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// Someone holds, or gives up, other than what the events gave them.
    Unbooked,
    /// Two items have one serial.
    HeldTwice,
    /// A character comes back with other goods than they left with, or brings an item that another
    /// took away. Only play in another world can explain it.
    ChangedOffline,
    /// The journal does not replay as it was recorded.
    Diverged,
}

impl Audit {
    /// Whether nothing is wrong.
    pub fn balanced(&self) -> bool {
        self.findings.is_empty()
    }

    /// The accounts of all items, added up.
    pub fn all_items(&self) -> Account {
        self.items.values().fold(Account::default(), |sum, account| Account {
            opening: sum.opening + account.opening,
            made: sum.made + account.made,
            brought: sum.brought + account.brought,
            destroyed: sum.destroyed + account.destroyed,
            taken: sum.taken + account.taken,
            held: sum.held + account.held,
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "t={} {}", self.tick, self.text)
    }
}

/// Replays a realm's whole journal and keeps its books, which open with whatever is held at its
/// first keyframe. `watch` is as for [`verify`](crate::verify).
///
/// Books that do not balance are not an error: see [`Audit::balanced`].
pub fn audit(journal: &Journal, mut watch: impl FnMut(&ReplayWorld)) -> Result<Audit> {
    let mut replay = Replay::open(journal)?;
    replay.realm()?;
    let mut auditor = Auditor::open(replay.world());
    let (extent, divergence) = replay.play_through(|world| {
        auditor.follow(world);
        watch(world);
    })?;
    Ok(auditor.close(replay.world(), extent, divergence))
}
