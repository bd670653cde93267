//! The records that a part is made of. Each starts with one LEB128 number: a key, and three bits
//! for its kind. None depends on the part that carries it, so it is encoded once for everyone.

#[cfg(feature = "server")]
mod write;

use waystone_core::codec::decode_front;
use waystone_core::{
    Angle, Body, Condition, Entity, EntityId, Event, Identity, Length, MonsterId, Motion, Pile,
    PileId, PlayerId, Point, Tick, UnitDetails, UnitId,
};

#[cfg(feature = "server")]
pub(super) use self::write::{BODY_TICKS, TURN_TICKS};
use crate::sequence::widen_back;

/// Enough for any place on an island, exactly.
const COORDINATE_BITS: u32 = 27;

/// Anything that a part can be about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Key {
    Unit(UnitId),
    Entity(EntityId),
}

/// A body, and the tick at which it was so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TimedBody {
    pub(crate) body: Body,
    pub(crate) tick: Tick,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Record {
    /// It is out of view.
    Gone(Key),
    /// At this tick it took a new heading or gait, from where its last body had got to.
    Turn(UnitId, Tick, Angle, Motion),
    Body(UnitId, TimedBody),
    Condition(UnitId, Condition),
    /// All there is to know of a unit. A monster's identity follows from its kind.
    Unit(UnitId, TimedBody, Condition, Option<Identity>, Option<Box<UnitDetails>>),
    Entity(Entity),
    Event(Event),
}

/// The kinds of record. The first release knows all but `OPEN`, and 7 is free.
mod kind {
    pub(super) const GONE: u64 = 0;
    pub(super) const TURN: u64 = 1;
    pub(super) const BODY: u64 = 2;
    pub(super) const CONDITION: u64 = 3;
    /// A unit with no details, or a pile.
    pub(super) const WHOLE: u64 = 4;
    pub(super) const EVENT: u64 = 5;
    /// With a unit's key, that unit whole, and its details. With a pile's, an [`Open`](super::Open).
    pub(super) const OPEN: u64 = 6;
}

/// The one record for entities of every class but the pile, which keeps its first bytes.
#[derive(serde::Serialize, serde::Deserialize)]
enum Open {
    Entity(Entity),
    Gone(EntityId),
}

impl Record {
    /// Takes a record off the front of a part that was sent at `now`.
    #[inline]
    pub(crate) fn read(bytes: &mut &[u8], now: Tick) -> Option<Self> {
        let (key, kind) = read_head(bytes)?;
        Some(match (kind, key) {
            (kind::GONE, _) => Self::Gone(key),
            (kind::TURN, Key::Unit(unit)) => {
                let [bits, low, high] = take(bytes)?;
                let tick = Tick(widen_back((bits >> 2).into(), 6, now.0));
                Self::Turn(unit, tick, Angle(u16::from_le_bytes([low, high])), plain_motion(bits)?)
            }
            (kind::BODY, Key::Unit(unit)) => Self::Body(unit, read_body(bytes, now)?),
            (kind::CONDITION, Key::Unit(unit)) => Self::Condition(unit, decode_front(bytes).ok()?),
            (kind::WHOLE | kind::OPEN, Key::Unit(unit)) => {
                let body = read_body(bytes, now)?;
                let (condition, identity) = decode_front(bytes).ok()?;
                let details = (kind == kind::OPEN).then(|| decode_front(bytes)).transpose().ok()?;
                Self::Unit(unit, body, condition, identity, details)
            }
            (kind::WHOLE, Key::Entity(id)) => {
                let pile: Pile = decode_front(bytes).ok()?;
                Self::Entity(Entity::new(id.number, pile.at, &pile))
            }
            (kind::OPEN, Key::Entity(_)) => match decode_front(bytes).ok()? {
                Open::Entity(entity) => Self::Entity(entity),
                Open::Gone(id) => Self::Gone(Key::Entity(id)),
            },
            (kind::EVENT, _) => Self::Event(decode_front(bytes).ok()?),
            _ => return None,
        })
    }

    /// The unit that it describes, if any.
    pub(super) fn unit(&self) -> Option<UnitId> {
        match *self {
            Self::Turn(id, ..)
            | Self::Body(id, _)
            | Self::Condition(id, _)
            | Self::Unit(id, ..) => Some(id),
            Self::Gone(_) | Self::Entity(_) | Self::Event(_) => None,
        }
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*taken)
}

#[inline]
fn read_head(bytes: &mut &[u8]) -> Option<(Key, u64)> {
    let length = bytes.iter().take(6).position(|byte| byte & 0x80 == 0)? + 1;
    let head = bytes
        .split_off(..length)?
        .iter()
        .rev()
        .fold(0, |head, byte| head << 7 | u64::from(byte & 0x7f));
    let key = match head >> 3 {
        key if key & 1 == 0 => Key::Unit(UnitId::Player(PlayerId((key >> 1).try_into().ok()?))),
        key if key & 2 == 0 => Key::Unit(UnitId::Monster(MonsterId((key >> 2).try_into().ok()?))),
        key => Key::Entity(PileId((key >> 2).try_into().ok()?).into()),
    };
    Some((key, head & 7))
}

fn plain_motion(bits: u8) -> Option<Motion> {
    [Motion::Still, Motion::Walk, Motion::Run].get(usize::from(bits & 3)).copied()
}

/// The tick is wrong for a body that has long stood still or strolled, and then does not matter.
#[inline]
fn read_body(bytes: &mut &[u8], now: Tick) -> Option<TimedBody> {
    let (packed, yaw) = (u64::from_le_bytes(take(bytes)?), Angle(u16::from_le_bytes(take(bytes)?)));
    let spare = 32 - COORDINATE_BITS;
    let [x, z] = [10 + COORDINATE_BITS, 10]
        .map(|shift| Length::from_bits(((packed >> shift) as i32) << spare >> spare));
    let motion = match plain_motion((packed >> 8) as u8) {
        Some(motion) => motion,
        None => Motion::Stroll(decode_front(bytes).ok()?),
    };
    Some(TimedBody {
        body: Body { position: Point { x, z }, yaw, motion },
        tick: Tick(widen_back(packed & 0xff, 8, now.0)),
    })
}
