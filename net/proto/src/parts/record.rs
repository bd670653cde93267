//! The records that a part is made of. Each starts with one LEB128 number: a key, and three bits
//! for its kind. None depends on the part that carries it, so it is encoded once for everyone.

use waystone_core::codec::{decode_front, encode_into};
use waystone_core::{
    Angle, Body, Condition, Event, Identity, Length, MonsterId, Motion, Pile, PileId, PlayerId,
    Point, Tick, UnitId,
};

use crate::sequence::widen_back;

/// A turn holds six bits of its tick, so it can only be sent for this long.
pub(super) const TURN_TICKS: u64 = 64;
/// A moving body holds eight bits of its tick, so it is sent afresh within this long. That also
/// bounds how far a newcomer must extrapolate.
pub(super) const BODY_TICKS: u64 = 200;
/// Enough for any place on an island, exactly.
const COORDINATE_BITS: u32 = 27;

/// Anything that a part can be about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Unit(UnitId),
    Pile(PileId),
}

/// A body, and the tick at which it was so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Fix {
    pub(super) body: Body,
    pub(super) tick: Tick,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Record {
    /// It is out of view.
    Gone(Key),
    /// At this tick it took a new heading or gait, from where its last body had got to.
    Turn(UnitId, Tick, Angle, Motion),
    Body(UnitId, Fix),
    Condition(UnitId, Condition),
    /// All there is to know of a unit. A monster's identity follows from its id.
    Unit(UnitId, Fix, Condition, Option<Identity>),
    Pile(PileId, Pile),
    Event(Event),
}

impl Record {
    pub(super) fn write(&self, bytes: &mut Vec<u8>) {
        match self {
            Self::Gone(key) => write_head(*key, 0, bytes),
            Self::Turn(unit, tick, yaw, motion) => {
                write_head(Key::Unit(*unit), 1, bytes);
                bytes.push((tick.0 as u8) << 2 | motion_bits(*motion));
                bytes.extend(yaw.0.to_le_bytes());
            }
            Self::Body(unit, fix) => {
                write_head(Key::Unit(*unit), 2, bytes);
                write_fix(fix, bytes);
            }
            Self::Condition(unit, condition) => {
                write_head(Key::Unit(*unit), 3, bytes);
                encode_into(condition, bytes);
            }
            Self::Unit(unit, fix, condition, identity) => {
                write_head(Key::Unit(*unit), 4, bytes);
                write_fix(fix, bytes);
                encode_into(&(condition, identity), bytes);
            }
            Self::Pile(id, pile) => {
                write_head(Key::Pile(*id), 4, bytes);
                encode_into(pile, bytes);
            }
            Self::Event(event) => {
                bytes.push(5);
                encode_into(event, bytes);
            }
        }
    }

    /// Takes a record off the front of a part that was sent at `now`.
    #[inline]
    pub(super) fn read(bytes: &mut &[u8], now: Tick) -> Option<Self> {
        let (key, kind) = read_head(bytes)?;
        Some(match (kind, key) {
            (0, _) => Self::Gone(key),
            (1, Key::Unit(unit)) => {
                let [bits, low, high] = take(bytes)?;
                let tick = Tick(widen_back((bits >> 2).into(), 6, now.0));
                Self::Turn(unit, tick, Angle(u16::from_le_bytes([low, high])), plain_motion(bits)?)
            }
            (2, Key::Unit(unit)) => Self::Body(unit, read_fix(bytes, now)?),
            (3, Key::Unit(unit)) => Self::Condition(unit, decode_front(bytes).ok()?),
            (4, Key::Unit(unit)) => Self::Unit(
                unit,
                read_fix(bytes, now)?,
                decode_front(bytes).ok()?,
                decode_front(bytes).ok()?,
            ),
            (4, Key::Pile(id)) => Self::Pile(id, decode_front(bytes).ok()?),
            (5, _) => Self::Event(decode_front(bytes).ok()?),
            _ => return None,
        })
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*taken)
}

fn write_head(key: Key, kind: u64, bytes: &mut Vec<u8>) {
    // Players are most of what is sent, so their ids get the most room in two bytes.
    let key = match key {
        Key::Unit(UnitId::Player(id)) => u64::from(id.0) << 1,
        Key::Unit(UnitId::Monster(id)) => u64::from(id.0) << 2 | 1,
        Key::Pile(id) => u64::from(id.0) << 2 | 3,
    };
    let mut head = key << 3 | kind;
    while head >= 0x80 {
        bytes.push(head as u8 | 0x80);
        head >>= 7;
    }
    bytes.push(head as u8);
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
        key => Key::Pile(PileId((key >> 2).try_into().ok()?)),
    };
    Some((key, head & 7))
}

fn motion_bits(motion: Motion) -> u8 {
    match motion {
        Motion::Still => 0,
        Motion::Walk => 1,
        Motion::Run => 2,
        Motion::Stroll(_) => 3,
    }
}

fn plain_motion(bits: u8) -> Option<Motion> {
    [Motion::Still, Motion::Walk, Motion::Run].get(usize::from(bits & 3)).copied()
}

fn write_fix(Fix { body, tick }: &Fix, bytes: &mut Vec<u8>) {
    let [x, z] = [body.position.x, body.position.z]
        .map(|length| u64::from(length.bits() as u32) & ((1 << COORDINATE_BITS) - 1));
    let packed = ((x << COORDINATE_BITS | z) << 2 | u64::from(motion_bits(body.motion))) << 8
        | tick.0 & 0xff;
    bytes.extend(packed.to_le_bytes());
    bytes.extend(body.yaw.0.to_le_bytes());
    if let Motion::Stroll(stroll) = &body.motion {
        encode_into(stroll, bytes);
    }
}

/// The tick is wrong for a body that has long stood still or strolled, and then does not matter.
#[inline]
fn read_fix(bytes: &mut &[u8], now: Tick) -> Option<Fix> {
    let (packed, yaw) = (u64::from_le_bytes(take(bytes)?), Angle(u16::from_le_bytes(take(bytes)?)));
    let spare = 32 - COORDINATE_BITS;
    let [x, z] = [10 + COORDINATE_BITS, 10]
        .map(|shift| Length::from_bits(((packed >> shift) as i32) << spare >> spare));
    let motion = match plain_motion((packed >> 8) as u8) {
        Some(motion) => motion,
        None => Motion::Stroll(decode_front(bytes).ok()?),
    };
    Some(Fix {
        body: Body { position: Point { x, z }, yaw, motion },
        tick: Tick(widen_back(packed & 0xff, 8, now.0)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_takes_five_bytes_and_a_body_twelve_and_both_are_exact() {
        let (unit, tick) = (UnitId::Player(PlayerId(1000)), Tick((1 << 32) - 2));
        let position =
            Point { x: Length::from_bits(-(256 << 16) + 1), z: Length::from_bits((256 << 16) - 1) };
        let body = Body { position, yaw: Angle(54_321), motion: Motion::Run };
        for (record, size) in [
            (Record::Turn(unit, tick, body.yaw, Motion::Walk), 5),
            (Record::Body(unit, Fix { body, tick }), 12),
        ] {
            let mut bytes = Vec::new();
            record.write(&mut bytes);
            assert_eq!(bytes.len(), size);
            assert_eq!(Record::read(&mut &bytes[..], Tick(tick.0 + 60)), Some(record));
        }
    }

    #[test]
    fn each_kind_of_record_keeps_the_bytes_of_protocol_1() {
        let (player, monster) = (UnitId::Player(PlayerId(1000)), UnitId::Monster(MonsterId(1)));
        let pile = [0, 0, 0, 5, 1, 2, 3];
        let body = Body { position: Point::metres(1, -1), yaw: Angle(0x0102), motion: Motion::Run };
        let (fix, idle) = (Fix { body, tick: Tick(3) }, Condition::default());
        let fixed = [3, 2, 0, 252, 31, 0, 32, 0, 2, 1];
        for (record, bytes) in [
            (Record::Gone(Key::Unit(player)), vec![0x80, 0x7d]),
            (Record::Gone(Key::Pile(PileId(2))), vec![88]),
            (Record::Turn(monster, Tick(3), body.yaw, Motion::Walk), vec![41, 13, 2, 1]),
            (Record::Body(monster, fix), [&[42][..], &fixed].concat()),
            (Record::Condition(monster, idle), vec![43, 0, 0, 0]),
            (Record::Unit(monster, fix, idle, None), [&[44][..], &fixed, &[0; 4]].concat()),
            (
                Record::Pile(PileId(2), decode_front(&mut &pile[..]).unwrap()),
                [&[92][..], &pile].concat(),
            ),
        ] {
            let mut written = Vec::new();
            record.write(&mut written);
            assert_eq!(written, bytes, "{record:?}");
            assert_eq!(Record::read(&mut &bytes[..], Tick(9)), Some(record));
        }
    }
}
