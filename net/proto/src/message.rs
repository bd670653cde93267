//! The messages between a client and a server, inside a link.

use std::fmt;

use serde::{Deserialize, Serialize};
use waystone_core::inventory::Bag;
use waystone_core::{
    Command, Event, Hash, Intent, Interactions, LandId, Name, Party, PlayerId, Refusal, Rules,
    Sheet, Tick, Ticks, ZoneId, ZoneInput,
};

use crate::link::PublicKey;
use crate::revision::Revision;
use crate::{AssetHash, Manifest};

/// How many of a player's commands may await an answer. One is applied each tick.
pub const COMMAND_WINDOW: usize = 32;
/// The most changes of intent in one [`InputPacket`].
pub(crate) const MOST_INTENTS: usize = 32;
/// The most ticks in a row that a server lets go by with no snapshot, for want of news. The next
/// then comes within the link's keep-alive time.
pub(crate) const MOST_SILENT_TICKS: Ticks = Ticks(3);

/// A password. It never prints.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Password(pub String);

/// Lets a player reconnect without their password, for a while. It never prints.
#[derive(Clone, Copy, Eq, Serialize, Deserialize)]
pub struct Token(pub [u8; 32]);

/// Every byte is compared, so timing leaks nothing.
impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |difference, (a, b)| difference | a ^ b) == 0
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

/// The name that a client logs in with, and its proof.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credentials {
    /// The character's name.
    pub name: Name,
    /// The proof.
    pub proof: Proof,
}

/// The ways to authenticate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Proof {
    /// None, where guests are allowed.
    Guest,
    /// A new account, with this password.
    Register(Password),
    /// An account's password.
    Password(Password),
    /// The token from an earlier welcome.
    Resume(Token),
}

/// Why a client was not let in. It may try again on the same connection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Denial {
    /// A sentence for the player.
    pub reason: String,
    /// Whether the denial is temporary, so that the same credentials may work in a moment.
    pub passing: bool,
}

/// A world that shares its accounts with this one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorldListing {
    /// Its name.
    pub name: String,
    /// Where it listens.
    pub address: String,
    /// The key that it will prove.
    pub key: Option<PublicKey>,
    /// How many are playing.
    pub players: u32,
    /// Whether it is the world that sent the list.
    pub here: bool,
}

/// Why a server is closing a connection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Farewell {
    #[error("the server is restarting")]
    Restarting,
    #[error("you logged in somewhere else")]
    Replaced,
    #[error("an operator removed you")]
    Kicked,
    #[error("you are banned")]
    Banned,
    #[error("you did not log in in time")]
    Idle,
    #[error("this client broke the protocol")]
    Violation,
    #[error("something you did ran into a fault in the server, which has been recorded")]
    Fault,
}

/// A client's reliable messages.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToServer {
    /// After the welcome, it asks for the [standbys](crate::standbys) instead.
    ListWorlds,
    LogIn(Credentials),
    /// Commands are numbered by their order, on from [`Welcome::commands`].
    Command(Command),
    NeedContent,
    /// In this visit, the client's zone had another hash at this tick.
    Desync {
        visit: u8,
        tick: Tick,
    },
    /// Asks for the manifest, and for each change to it. This and the rest are of revision 2.
    NeedManifest,
    NeedPiece(PieceRequest),
    /// Whether the server may send nothing in a tick that has no news.
    AllowSilence(bool),
    /// The client's own, once the server has listed its standbys.
    Revision(Revision),
}

/// Asks for one piece of a file in the manifest.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct PieceRequest {
    pub(crate) hash: AssetHash,
    pub(crate) number: u32,
    /// The receipt of the newest piece that has come.
    pub(crate) receipt: u32,
}

/// A server's reliable messages.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToClient {
    /// After the welcome, it holds the [standbys](crate::standbys) instead.
    Worlds(Vec<WorldListing>),
    Denied(Denial),
    Welcome(Welcome),
    Farewell(Farewell),
    /// Encoded content, without its loot tables.
    Content(Vec<u8>),
    Enter(Entry),
    Answer(Answer),
    Event(Event),
    /// The sheet without its bag, and the bag if its revision has changed.
    Sheet(Box<Sheet>, Option<Bag>),
    Interactions(Interactions),
    Party(Party),
    /// The inputs of a lockstep tick that has more than intents.
    Step(Tick, Vec<ZoneInput>),
    /// The server's zone at the tick of a desync, if the server's history still reaches it.
    DesyncZone(Option<Vec<u8>>),
    Manifest(Manifest),
    /// Answers the oldest [`PieceRequest`]. It is empty if the server does not have that piece.
    Piece {
        receipt: u32,
        #[serde(with = "crate::bytes")]
        bytes: Vec<u8>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Welcome {
    pub(crate) name: Name,
    pub(crate) player: PlayerId,
    /// Whether this continues the session that the client's token came from.
    pub(crate) resumed: bool,
    pub(crate) token: Token,
    /// How many commands of this session are applied. The server has forgotten any later ones.
    pub(crate) commands: u64,
    /// The last few answers, which a broken link may have lost.
    pub(crate) answers: Vec<Answer>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) number: u64,
    pub(crate) refusal: Option<Refusal>,
}

/// Begins a visit: the client drops the zone that it had, and follows this one.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// Tells this visit's unreliable messages from the last one's.
    pub(crate) visit: u8,
    pub(crate) rules: Rules,
    pub(crate) seed: u64,
    pub(crate) content: Hash,
    pub(crate) zone: ZoneId,
    pub(crate) land: LandId,
    /// The realm's tick. Every tick in this protocol is the realm's.
    pub(crate) tick: Tick,
    /// The whole zone, if it is followed in lockstep and not in parts.
    pub(crate) snapshot: Option<Vec<u8>>,
}

/// The start of a server's unreliable message. A part or a run of steps follows.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct SnapshotHeader {
    pub(crate) visit: u8,
    /// The low bits of the tick.
    pub(crate) tick: [u8; 2],
    pub(crate) timing: Timing,
}

/// The first two are the first release's `Option<Arrival>`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Timing {
    Plain,
    Arrival(Arrival),
    /// The server sent nothing for so many ticks before this one, so they are no loss.
    AfterSilence(u8, Option<Arrival>),
}

impl Timing {
    #[cfg(feature = "server")]
    pub(crate) fn new(silent: u8, arrival: Option<Arrival>) -> Self {
        match silent {
            0 => arrival.map_or(Self::Plain, Self::Arrival),
            _ => Self::AfterSilence(silent, arrival),
        }
    }

    pub(crate) fn split(self) -> (Ticks, Option<Arrival>) {
        match self {
            Self::Plain => (Ticks(0), None),
            Self::Arrival(arrival) => (Ticks(0), Some(arrival)),
            Self::AfterSilence(silent, arrival) => (Ticks(silent.into()), arrival),
        }
    }
}

/// A snapshot's tick, and how many just before it had no snapshot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stamp {
    pub(crate) tick: Tick,
    pub(crate) silent: Ticks,
}

/// When the server got an [`InputPacket`], for the client to set its clock by.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Arrival {
    /// The low bits of its serial.
    pub(crate) serial: u8,
    /// How long before the snapshot's tick.
    pub(crate) ago_ms: u16,
}

/// A client's unreliable message. Each one repeats all unacknowledged intents, so only
/// the newest matters.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct InputPacket {
    /// The low bits of this packet's sequence number.
    pub(crate) serial: [u8; 2],
    pub(crate) visit: u8,
    /// The low bits of the newest tick that the client has applied.
    pub(crate) applied: [u8; 2],
    /// Bit n is set if the part n ticks before that was *not* applied.
    pub(crate) missed: u32,
    /// The intent in force then and each change since, as ticks after `applied`, in order.
    pub(crate) intents: Vec<(u16, Intent)>,
}

pub(crate) fn low_bits(number: u64) -> [u8; 2] {
    (number as u16).to_le_bytes()
}

pub(crate) fn from_low_bits(bits: [u8; 2], near: u64) -> u64 {
    crate::sequence::widen(u16::from_le_bytes(bits).into(), 16, near)
}

/// What to hand to a link.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parcel {
    /// Messages for the reliable channel, in order.
    pub reliable: Vec<Vec<u8>>,
    /// A message for the unreliable one.
    pub unreliable: Option<Vec<u8>>,
    /// Whether to close the link after these.
    pub close: bool,
}

impl Parcel {
    pub(crate) fn of(reliable: Vec<Vec<u8>>) -> Self {
        Self { reliable, ..Self::default() }
    }

    /// Whether it has nothing to send and does not close the link.
    pub fn is_empty(&self) -> bool {
        self.reliable.is_empty() && self.unreliable.is_none() && !self.close
    }
}
