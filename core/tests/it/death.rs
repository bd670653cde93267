//! Dying and respawning.

use waystone_core::inventory::Place;
use waystone_core::{
    Angle, Body, Channel, Command, Event, EventKind, Gait, Input, Intent, LandId, Point, Refusal,
    Ticks,
};

use crate::world::{ANN, ATTACK, SECOND, World, count, hits, id, m, refusals};

/// Ann, who died on the last tick at (0, 19) in the waste.
fn fallen(bind: Option<(LandId, Point)>) -> World {
    let mut world = World::new("spawn = [{ monster = 'reaper', land = 'waste', at = [0, 20] }]");
    world.join_with("ann", m(0, 19), |ann, _| {
        (ann.land, ann.yaw, ann.sheet.bind) = (id("waste"), Angle::EAST, bind);
    });
    world.until(EventKind::Died);
    world
}

#[test]
fn the_dead_can_only_chat_and_respawn() {
    let mut world = fallen(None);
    world.give(ANN, "potion", 1);
    let events =
        [world.hold(ANN, Intent { gait: Gait::Run, ..ATTACK }), world.wait(9 * SECOND)].concat();
    assert_eq!((count(&events, EventKind::Swung), hits(&events)), (0, vec![]));
    assert_eq!((world.place(ANN), world.vitals(ANN)), ("waste (0, 19)".into(), (0, 0)));
    for command in [
        Command::Use(Place::Bag(0)),
        Command::Cast(id("thrust")),
        Command::Drop { place: Place::Bag(0), count: 0 },
        Command::Buy { npc: waystone_core::NpcId(1), item: id("potion"), count: 1 },
        Command::PartyAccept,
    ] {
        assert_eq!(world.tell(ANN, command), Err(Refusal::Dead));
    }
    world.tell(ANN, Command::Say(Channel::World, "ow".into())).unwrap();
}

#[test]
fn respawn_is_refused_for_10_s_after_death_and_to_the_living() {
    let mut world = fallen(None);
    world.wait(10 * SECOND - 2);
    assert_eq!(world.tell(ANN, Command::Respawn), Err(Refusal::TooSoon(Ticks(1))));
    world.tell(ANN, Command::Respawn).unwrap();
    assert_eq!(world.tell(ANN, Command::Respawn), Err(Refusal::NotDead));
}

#[test]
fn nobody_respawns_without_asking() {
    assert_eq!(count(&fallen(None).wait(120 * SECOND), EventKind::Respawned), 0);
}

#[test]
fn respawn_gives_the_bind_point_or_the_lands_middle_with_everything_reset() {
    for (bind, land, at) in [
        (None, "waste", m(0, 0)),
        (Some((id("waste"), m(3, 4))), "waste", m(3, 4)),
        (Some((id("field"), m(3, 4))), "field", m(3, 4)),
        (Some((id("gone"), m(3, 4))), "waste", m(0, 0)),
    ] {
        let mut world = fallen(bind);
        world.hold(ANN, Intent::going(Gait::Run, Angle::WEST));
        world.wait(10 * SECOND);
        let reply = Event::Respawned { player: ANN, land: id(land), at };
        assert!(world.tell(ANN, Command::Respawn).unwrap().contains(&reply));
        world.wait(2);
        assert_eq!((world.zone(ANN).land(), world.vitals(ANN)), (id(land), (100, 20)));
        assert_eq!(world.unit(ANN).body, Body { position: at, ..Body::default() });
    }
}

#[test]
fn one_who_leaves_dead_is_saved_at_their_bind_point_at_full_health() {
    for (bind, land, at) in
        [(None, "waste", m(0, 0)), (Some((id("field"), m(3, 4))), "field", m(3, 4))]
    {
        let saved = fallen(bind).leave(ANN);
        assert_eq!(
            (saved.land, saved.position, saved.health, saved.shield),
            (id(land), at, 100, 20)
        );
    }
}

#[test]
fn leaving_on_the_tick_of_a_respawn_in_another_land_leaves_no_ghost() {
    let mut world = fallen(Some((id("field"), m(3, 4))));
    world.wait(10 * SECOND);
    let events = world.step([Input::Command(ANN, Command::Respawn), Input::Leave(ANN)]);
    let Some(Event::Left { character, .. }) = events.last() else { panic!("{events:?}") };
    assert_eq!((character.land, character.position, character.health), (id("field"), m(3, 4), 100));
}

#[test]
fn a_key_pressed_on_the_tick_of_a_respawn_in_another_land_holds() {
    let mut world = fallen(Some((id("field"), m(3, 4))));
    world.wait(10 * SECOND);
    let events = world.step([Input::Command(ANN, Command::Respawn), Input::Intent(ANN, ATTACK)]);
    world.wait(1);
    assert_eq!((refusals(&events), world.field().intent(ANN)), (vec![], Some(ATTACK)));
}
