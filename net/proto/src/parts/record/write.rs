//! Writing records, which only a server does.

use waystone_core::codec::encode_into;
use waystone_core::{ClassId, Motion, PileId, UnitId};

use super::{COORDINATE_BITS, Key, Open, Record, TimedBody, kind};

/// A turn holds six bits of its tick, so it can only be sent for this long.
pub(in crate::parts) const TURN_TICKS: u64 = 64;
/// A moving body holds eight bits of its tick, so it is sent afresh within this long. That also
/// bounds how far a newcomer must extrapolate.
pub(in crate::parts) const BODY_TICKS: u64 = 200;

impl Record {
    pub(crate) fn write(&self, bytes: &mut Vec<u8>) {
        match self {
            Self::Gone(Key::Entity(id)) if id.class != ClassId::PILE => {
                Open::Gone(*id).write(bytes)
            }
            Self::Gone(key) => write_head(*key, kind::GONE, bytes),
            Self::Turn(unit, tick, yaw, motion) => {
                write_head(Key::Unit(*unit), kind::TURN, bytes);
                bytes.push((tick.0 as u8) << 2 | motion_bits(*motion));
                bytes.extend(yaw.0.to_le_bytes());
            }
            Self::Body(unit, body) => {
                write_head(Key::Unit(*unit), kind::BODY, bytes);
                write_body(body, bytes);
            }
            Self::Condition(unit, condition) => {
                write_head(Key::Unit(*unit), kind::CONDITION, bytes);
                encode_into(condition, bytes);
            }
            Self::Unit(unit, body, condition, identity, details) => {
                let kind = if details.is_some() { kind::OPEN } else { kind::WHOLE };
                write_head(Key::Unit(*unit), kind, bytes);
                write_body(body, bytes);
                encode_into(&(condition, identity), bytes);
                if let Some(details) = details {
                    encode_into(details, bytes);
                }
            }
            Self::Entity(pile) if pile.id().class == ClassId::PILE => {
                write_head(Key::Entity(pile.id()), kind::WHOLE, bytes);
                bytes.extend(pile.bytes());
            }
            Self::Entity(entity) => Open::Entity(entity.clone()).write(bytes),
            Self::Event(event) => {
                bytes.push(kind::EVENT as u8);
                encode_into(event, bytes);
            }
        }
    }
}

impl Open {
    fn write(&self, bytes: &mut Vec<u8>) {
        write_head(Key::Entity(PileId(0).into()), kind::OPEN, bytes);
        encode_into(self, bytes);
    }
}

fn write_head(key: Key, kind: u64, bytes: &mut Vec<u8>) {
    // Players are most of what is sent, so their ids get the most room in two bytes.
    let key = match key {
        Key::Unit(UnitId::Player(id)) => u64::from(id.0) << 1,
        Key::Unit(UnitId::Monster(id)) => u64::from(id.0) << 2 | 1,
        Key::Entity(pile) => u64::from(pile.number) << 2 | 3,
    };
    let mut head = key << 3 | kind;
    while head >= 0x80 {
        bytes.push(head as u8 | 0x80);
        head >>= 7;
    }
    bytes.push(head as u8);
}

fn motion_bits(motion: Motion) -> u8 {
    match motion {
        Motion::Still => 0,
        Motion::Walk => 1,
        Motion::Run => 2,
        Motion::Stroll(_) => 3,
    }
}

fn write_body(TimedBody { body, tick }: &TimedBody, bytes: &mut Vec<u8>) {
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

#[cfg(test)]
mod tests {
    use waystone_core::{Angle, Body, Length, PlayerId, Point, Tick};

    use super::*;

    #[test]
    fn a_turn_takes_five_bytes_and_a_body_twelve_and_both_are_exact() {
        let (unit, tick) = (UnitId::Player(PlayerId(1000)), Tick((1 << 32) - 2));
        let position =
            Point { x: Length::from_bits(-(256 << 16) + 1), z: Length::from_bits((256 << 16) - 1) };
        let body = Body { position, yaw: Angle(54_321), motion: Motion::Run };
        for (record, size) in [
            (Record::Turn(unit, tick, body.yaw, Motion::Walk), 5),
            (Record::Body(unit, TimedBody { body, tick }), 12),
        ] {
            let mut bytes = Vec::new();
            record.write(&mut bytes);
            assert_eq!(bytes.len(), size);
            assert_eq!(Record::read(&mut &bytes[..], Tick(tick.0 + 60)), Some(record));
        }
    }
}
