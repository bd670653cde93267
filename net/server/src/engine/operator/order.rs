//! What an operator may ask of a world, and what they are told.

use std::time::Duration;

use net_store::password::Password;
use net_store::{Profile, Sanction, SanctionKind};
use waystone_core::{Attribution, Character, GoodsDiff, Intervention, Name, Sheet, Tick};

use super::{Site, SiteId};

/// Tells one order's outcome from another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct OrderId(pub(super) u64);

/// An operator's command about one player.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Order {
    /// The player, in any spelling that the store takes for theirs.
    pub name: Name,
    /// What to do.
    pub action: Action,
    /// Who asks, and why.
    pub attribution: Attribution,
}

impl Order {
    /// An order.
    pub fn new(name: Name, action: Action, attribution: Attribution) -> Self {
        Self { name, action, attribution }
    }
}

/// What an [`Order`] asks for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Action {
    /// Their account and character.
    Show,
    /// Everybody's bans and mutes. The order's name is not used.
    ListSanctions,
    /// A change to their account, which the store keeps.
    Moderate(Moderation),
    /// A change to their character, which the journal keeps.
    Intervene(Intervention),
    /// What restoring them would do.
    PreviewRestore(Past),
    /// Restores them, if that past is theirs.
    Restore(Past),
    /// Removes one of their structures in this world, or all. The store is not asked, so it works on
    /// a name that has since been erased elsewhere.
    Demolish(Option<SiteId>),
}

/// A change to an account.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Moderation {
    /// Disconnects them, so that they must log in again.
    Kick,
    /// Bans or mutes them in every world, for a time or for good.
    Impose(SanctionKind, Option<Duration>),
    /// Lifts a ban or a mute.
    Lift(SanctionKind),
    /// Sets their password, and disconnects them.
    SetPassword(Password),
}

/// A character's sheet at an earlier tick.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Past {
    /// The tick that was asked for.
    pub tick: Tick,
    /// The last tick up to then at which the journal has them.
    pub seen: Tick,
    /// Their sheet then.
    pub sheet: Box<Sheet>,
}

impl Past {
    /// A past.
    pub fn new(tick: Tick, seen: Tick, sheet: Sheet) -> Self {
        Self { tick, seen, sheet: Box::new(sheet) }
    }
}

/// How an order ended well.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Report {
    /// An account, and its character if that has ever played.
    Shown(Profile, Option<Box<Character>>),
    /// The bans and mutes in force.
    Sanctions(Vec<Sanction>),
    /// The store has committed the change, and the account now stands so.
    Moderated(Profile),
    /// This tick, which is durable, made the change.
    Changed(Name, Tick, GoodsDiff),
    /// A restore would change this sheet to that past.
    Previewed(Box<Sheet>, Past),
    /// This tick, which is durable, removed these structures.
    Demolished(Name, Tick, Vec<Site>),
}

/// Why an order failed. Nothing was changed, unless the message says otherwise.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum OrderError {
    #[error("nobody has the name {0}")]
    Unknown(Name),
    #[error("{0} is not online")]
    NotOnline(Name),
    #[error("{0} is in world {1:?}: give the command to that world's server")]
    HeldBy(Name, String),
    #[error("nothing was changed for {0}. {1}")]
    Refused(Name, String),
    #[error("this server cannot read the save of {0}: a later release may have written it")]
    Unreadable(Name),
    #[error("whoever had the name {0} then has been erased: name a tick after {1}")]
    ErasedSince(Name, u64),
    #[error("the command failed, as the store is not answering: give it again when that is back")]
    StoreAway,
    #[error(
        "the command failed, as the store stopped answering, though the store may have taken it \
         first: give it again when that is back"
    )]
    Unconfirmed,
    #[error(
        "the character of {0} is erased, but the store is not answering: the account goes as soon \
         as it does, even after a restart"
    )]
    AccountRemains(Name),
    #[error(
        "the change was made at tick {0}, but the mirror is out of reach, so it is lost if a standby \
         takes over: look for it with `audit` before giving it again"
    )]
    Unmirrored(Tick),
    #[error("the server is stopping, or busy with other commands: try again")]
    Busy,
    #[error("the change to {0} ran into a fault, and was left out: see the server's log")]
    Fault(Name),
    #[error("{0} has no such structure in this world: `show` lists those that they have")]
    NotBuilt(Name),
}
