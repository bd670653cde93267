//! The bytes of the records that a part is made of.

use waystone_core::codec::decode;
use waystone_core::{
    Angle, Body, Condition, Entity, Length, MonsterId, Motion, Pile, PileId, PlayerId, Point,
    PropState, Tick, UnitDetails, UnitId,
};

use crate::parts::record::{Key, Record, TimedBody};

const MONSTER: UnitId = UnitId::Monster(MonsterId(1));
/// The bytes of [`body`].
const BODY: &[u8] = &[3, 2, 0, 252, 31, 0, 32, 0, 2, 1];

fn body() -> TimedBody {
    let body = Body { position: Point::metres(1, -1), yaw: Angle(0x0102), motion: Motion::Run };
    TimedBody { body, tick: Tick(3) }
}

#[track_caller]
fn check(record: Record, pieces: &[&[u8]]) {
    let (bytes, mut written) = (pieces.concat(), Vec::new());
    record.write(&mut written);
    assert_eq!(written, bytes);
    assert_eq!(Record::read(&mut &bytes[..], Tick(9)), Some(record));
}

#[test]
fn the_first_kinds_of_record_keep_their_bytes() {
    let (idle, pile) = (Condition::default(), [0, 0, 0, 5, 1, 2, 3]);
    check(Record::Gone(Key::Unit(UnitId::Player(PlayerId(1000)))), &[&[0x80, 0x7d]]);
    check(Record::Gone(Key::Entity(PileId(2).into())), &[&[88]]);
    check(Record::Turn(MONSTER, Tick(3), Angle(0x0102), Motion::Walk), &[&[41, 13, 2, 1]]);
    check(Record::Body(MONSTER, body()), &[&[42], BODY]);
    check(Record::Condition(MONSTER, idle), &[&[43, 0, 0, 0]]);
    check(Record::Unit(MONSTER, body(), idle, None, None), &[&[44], BODY, &[0; 4]]);
    let entity = Entity::new(2, Point::MIDDLE, &decode::<Pile>(&pile).unwrap());
    check(Record::Entity(entity), &[&[92], &pile]);
}

#[test]
fn open_records_keep_their_bytes() {
    let mut details = UnitDetails::default();
    details.evading = true;
    let unit = Record::Unit(MONSTER, body(), Condition::default(), None, Some(Box::new(details)));
    check(unit, &[&[46], BODY, &[0; 4], &[1, 3, 1]]);

    let mut door = PropState::default();
    door.is_open = true;
    let entity = Entity::new(7, Point { x: Length::from_bits(1), z: Length::from_bits(-1) }, &door);
    check(Record::Gone(Key::Entity(entity.id())), &[&[30, 1, 4, 7]]);
    check(Record::Entity(entity), &[&[30, 0, 4, 7, 2, 1, 3], &[1, 1, 1]]);
}
