//! The bytes of units' details and entities' payloads. They are the core's types, and the protocol
//! carries them without reading them.
//!
//! A `tagged!` struct is the count of its fields, and then each one's number and value.

use waystone_core::codec::decode;
use waystone_core::content::{Appearance, Barrier, Blocks, Pace};
use waystone_core::{
    Angle, ClassId, Content, Dress, Duel, EntityClass, Flight, Footprint, GroundArea, Job, Length,
    Mobility, MonsterId, PartyId, PlayerId, Point, Projectile, PropId, PropState, Rect, StatusBar,
    Structure, Tick, Ticks, UnitDetails, UnitId, Warning, Work,
};

use super::check;

const PLAYER: Option<UnitId> = Some(UnitId::Player(PlayerId(3)));

/// A length is signed, so its byte is twice this.
fn length(bits: i32) -> Length {
    Length::from_bits(bits)
}

fn point(x: i32, z: i32) -> Point {
    Point { x: length(x), z: length(z) }
}

/// Any kind of word: `x`.
fn word<T: serde::de::DeserializeOwned>() -> T {
    decode(b"\x01x").unwrap()
}

#[track_caller]
fn check_payload<T: EntityClass>(payload: T, class: u16, pieces: &[&[u8]]) {
    assert_eq!(T::CLASS, ClassId(class));
    check(payload, pieces);
}

#[test]
fn unit_details_keep_their_bytes() {
    let (with, statuses, dress) = (PlayerId(3), [1, 0, 2, 9, 1], [1, 0, 0]);
    let mut details = UnitDetails::default();
    details.spawned = Some((word(), point(1, 2)));
    details.mobility = Some(Mobility::default());
    details.evading = true;
    details.statuses = decode(&statuses).unwrap();
    details.blocks.moving = true;
    details.class = Some(word());
    details.duel = Some(Duel::Agreed { with, begins: Tick(4) });
    details.party = Some(PartyId(5));
    details.picked = Some(PlayerId(6));
    details.phase = Some(7);
    details.appearance = Some(Appearance::default());
    details.dress = decode(&dress).unwrap();
    check(
        details,
        &[
            &[12],
            &[1, 1, 1, b'x', 2, 4],
            &[2, 1, 0],
            &[3, 1],
            &[4],
            &statuses,
            &[5, 1, 1, 1],
            &[6, 1, 1, b'x'],
            &[7, 1, 1, 3, 4],
            &[8, 1, 5],
            &[9, 1, 6],
            &[10, 1, 7],
            &[11, 1, 0],
            &[12],
            &dress,
        ],
    );
    check(Duel::Asked { with, until: Tick(4) }, &[&[0, 3, 4]]);
    for number in 1..=5_u8 {
        let Blocks { moving, acting, skills, pushes, damage, .. } =
            decode(&[1, number, 1]).unwrap();
        assert!([moving, acting, skills, pushes, damage][usize::from(number) - 1]);
    }
}

#[test]
fn statuses_and_dress_keep_their_meaning() {
    let mut content = Content::default();
    content.statuses.insert(word(), Default::default());
    content.items.insert(word(), Default::default());
    let bar: StatusBar = decode(&[2, 0, 2, 9, 1, 0, 3, 0, 0]).unwrap();
    let shown = bar.iter(&content, Tick(5)).map(|status| (status.stacks, status.left));
    assert_eq!(Vec::from_iter(shown), [(2, Some(Ticks(4))), (3, None)]);
    let dress: Dress = decode(&[1, 0, 0]).unwrap();
    assert_eq!(dress.items(&content).map(|item| item.is_some()), [true, false, false]);
}

#[test]
fn mobility_keeps_its_bytes() {
    let (mut pace, mut flight) = (Pace::default(), Flight::default());
    (pace.walk, pace.run) = (length(1), length(2));
    (flight.departs, flight.lasts, flight.heading) = (Tick(6), Ticks(7), Angle(8));
    (flight.stride, flight.is_thrown) = (length(5), true);
    let mut mobility = Mobility::at(pace);
    (mobility.change, mobility.flight) = (Some((Tick(9), pace)), Some(flight));
    let (pace, flight) = ([2, 1, 2, 2, 4], [5, 1, 6, 2, 7, 3, 8, 4, 10, 5, 1]);
    check(mobility, &[&[3, 1], &pace, &[2, 1, 9], &pace, &[3, 1], &flight]);
}

#[test]
fn hazards_keep_their_bytes() {
    let (from, heading) = (point(1, 2), Angle(5));
    let cone = Footprint::Cone { from, heading, length: length(3), degrees: 90 };
    let line = Footprint::Line { from, heading, length: length(3), width: length(4) };
    check(cone, &[&[1, 2, 4, 5, 6, 90]]);
    check(line, &[&[2, 2, 4, 5, 6, 8]]);

    let mut warning = Warning::default();
    (warning.caster, warning.skill) = (Some(UnitId::Monster(MonsterId(3))), word());
    warning.footprint = Footprint::Circle { centre: from, radius: length(3) };
    (warning.shown, warning.lands) = (Tick(6), Tick(7));
    let fields: &[&[u8]] = &[&[5], &[1, 1, 1, 3], b"\x02\x01x", &[3, 0, 2, 4, 6], &[4, 6], &[5, 7]];
    check_payload(warning, 1, fields);

    let mut bolt = Projectile::default();
    (bolt.source, bolt.skill, bolt.from, bolt.to) = (PLAYER, Some(word()), from, point(3, 4));
    (bolt.launched, bolt.lasts) = (Tick(7), Ticks(8));
    let fields: &[&[u8]] =
        &[&[6], &[1, 1, 0, 3], b"\x02\x01\x01x", &[3, 2, 4], &[4, 6, 8], &[5, 7], &[6, 8]];
    check_payload(bolt, 2, fields);

    let mut area = GroundArea::default();
    (area.source, area.area, area.at) = (PLAYER, word(), from);
    (area.made, area.ends) = (Tick(6), Tick(7));
    check_payload(area, 3, &[&[5], &[1, 1, 0, 3], b"\x02\x01x", &[3, 2, 4], &[4, 6], &[5, 7]]);
}

#[test]
fn props_work_and_structures_keep_their_bytes() {
    let mut prop = PropState::default();
    (prop.is_open, prop.uses, prop.resets) = (true, 3, Some(Tick(9)));
    check_payload(prop, 4, &[&[3], &[1, 1], &[2, 3], &[4, 1, 9]]);
    assert!(decode::<PropState>(&[1, 3, 1]).unwrap().is_unlocked);

    check(Job::Craft(word()), &[b"\x01\x01x"]);
    check(Job::Build(word(), point(1, 2), Angle(5)), &[b"\x02\x01x", &[2, 4, 5]]);
    let mut work = Work::default();
    (work.job, work.at) = (Job::Use(PropId(3)), point(1, 2));
    (work.started, work.ends) = (Tick(6), Tick(7));
    check_payload(work, 5, &[&[4], &[1, 0, 3], &[2, 6], &[3, 7], &[4, 2, 4]]);

    check([Barrier::FEET, Barrier::SIGHT, Barrier::BLOWS, Barrier::PROJECTILES], &[&[1, 2, 4, 8]]);
    let mut wall = Structure::default();
    (wall.kind, wall.owner) = (word(), "al".parse().unwrap());
    (wall.rect, wall.yaw) = (Rect { min: point(1, 2), max: point(3, 4) }, Angle(5));
    (wall.health, wall.blocks, wall.is_stowed) = (9, Barrier::ALL, true);
    let fields: &[&[u8]] =
        &[&[7], b"\x01\x01x", b"\x02\x02al", &[3, 2, 4, 6, 8], &[4, 5], &[5, 9], &[6, 15], &[7, 1]];
    check_payload(wall, 6, fields);
}
