//! Changes to a zone from outside: monsters that come and go, speeds, and entities.

use serde::{Deserialize, Serialize};
use waystone_core::content::Pace;
use waystone_core::{
    Angle, ClassId, Edit, Entity, EntityClass, Event, EventKind, Gait, Input, Intent, Length,
    Mobility, MonsterId, Refusal, Scope, UnitId, Zone, ZoneId,
};

use crate::world::{ANN, BASE, SECOND, World, count, game, hits, id, m, monster, refusals};

const RESIDENT: &str = "spawn = [{ monster = 'dummy', at = [0, 40] }]";

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Note<const CLASS: u16>(String);

impl<const CLASS: u16> EntityClass for Note<CLASS> {
    const CLASS: ClassId = ClassId(CLASS);
}

fn running_at(metres: i16) -> Option<Mobility> {
    let mut pace = Pace::default();
    pace.run = Length::metres(metres);
    Some(Mobility::at(pace))
}

#[test]
fn a_spawned_monster_fights_pays_and_is_removed_and_its_id_is_not_used_again() {
    let mut world = World::new(RESIDENT);
    world.join_armed("ann", m(0, 20));
    world.edit(Edit::Spawn(id("mouse"), m(0, 21))).unwrap();
    world.edit(Edit::Spawn(id("skeleton"), m(2, 19))).unwrap();
    let events = [world.swing(ANN), world.wait(10 * SECOND)].concat();
    assert!(hits(&events).contains(&(UnitId::Player(ANN), 5)));
    assert!(events.contains(&Event::Despawned { monster: MonsterId(2), kind: id("mouse") }));
    assert_eq!((world.sheet(ANN).gold, count(&events, EventKind::Revived)), (7, 0));

    world.edit(Edit::Despawn(MonsterId(3))).unwrap();
    world.edit(Edit::Spawn(id("mouse"), m(9, 21))).unwrap();
    let loaded = Zone::load(world.realm.atlas(), &world.field().save()).unwrap();
    let view = loaded.view(None, Scope::Zone);
    let names = Vec::from_iter(view.units.iter().map(|unit| (unit.id, view.name(unit))));
    assert_eq!(names[1..], [(monster(1), "Dummy"), (monster(4), "Mouse")]);
}

#[test]
fn a_reload_keeps_the_spawned_monsters_whose_kind_it_keeps() {
    let mut world = World::new("monster = [{ id = 'imp' }]");
    world.edit(Edit::Spawn(id("imp"), m(0, 21))).unwrap();
    world.edit(Edit::Spawn(id("mouse"), m(0, 21))).unwrap();
    world.step([Input::Reload(game(BASE, "").into())]);
    assert_eq!(Vec::from_iter(world.field().units().map(|unit| unit.id)), [monster(2)]);
}

#[test]
fn a_reload_may_drop_the_kind_of_a_spawned_monster_that_is_in_mid_swing() {
    let mut world = World::new("monster = [{ id = 'imp', sight = 3, leash = 4, wander = 0 }]");
    world.join("ann", m(0, 20));
    world.edit(Edit::Spawn(id("imp"), m(0, 21))).unwrap();
    world.until(EventKind::Swung);
    world.step([Input::Reload(game(BASE, "").into())]);
    assert_eq!(world.field().unit(monster(1)), None);
}

#[test]
fn a_unit_moves_by_its_mobility_until_that_is_taken_away() {
    let mut world = World::new("player.run = 4");
    let me = UnitId::Player(world.join("ann", m(0, 0)));
    world.edit(Edit::SetMobility(me, running_at(0))).unwrap();
    world.hold(ANN, Intent::going(Gait::Run, Angle::SOUTH));
    for (mobility, place) in
        [(running_at(0), "(0, 0)"), (running_at(10), "(0, 10)"), (None, "(0, 14)")]
    {
        world.edit(Edit::SetMobility(me, mobility)).unwrap();
        world.wait(SECOND - 1);
        assert_eq!(world.place(ANN), format!("field {place}"));
    }
}

#[test]
fn a_placed_entity_is_seen_by_those_near_until_it_is_removed() {
    let mut world = World::new("");
    world.join("ann", m(0, 0));
    let note = Entity::new(1, m(0, 20), &Note::<128>("hi".into()));
    let seen = |world: &World, metres| {
        let view = world.realm.view(ANN, Scope::Within(Length::metres(metres))).unwrap();
        assert_eq!(view.entities_of::<Note<129>>().count(), 0);
        Vec::from_iter(view.entities_of::<Note<128>>().map(|(_, note)| note.0))
    };
    world.edit(Edit::Place(note.clone())).unwrap();
    assert_eq!((seen(&world, 20), seen(&world, 19)), (vec!["hi".to_owned()], vec![]));
    world.edit(Edit::Remove(note.id())).unwrap();
    assert_eq!(seen(&world, 20), [""; 0]);
    assert_eq!(world.edit(Edit::Remove(note.id())), Err(Refusal::NoSuchEntity));
}

#[test]
fn an_edit_that_makes_no_sense_or_passes_a_limit_is_refused() {
    let mut world = World::new(RESIDENT);
    let note = |number, length| {
        Edit::Place(Entity::new(number, m(0, 0), &Note::<128>("x".repeat(length))))
    };
    for (edit, reason) in [
        (Edit::Spawn(id("imp"), m(0, 0)), Refusal::UnknownMonster(id("imp"))),
        (Edit::Spawn(id("mouse"), m(200, 0)), Refusal::NotWalkable),
        (Edit::Despawn(MonsterId(1)), Refusal::NotSpawned),
        (Edit::Despawn(MonsterId(2)), Refusal::NoSuchMonster),
        (Edit::SetMobility(monster(2), None), Refusal::NoSuchUnit),
        (Edit::SetMobility(monster(1), running_at(11)), Refusal::BadSpeed),
        (Edit::SetMobility(monster(1), running_at(-1)), Refusal::BadSpeed),
        (Edit::Place(Entity::new(1, m(0, 0), &Note::<127>(String::new()))), Refusal::BadEntity),
        (note(1, 200), Refusal::BadEntity),
    ] {
        assert_eq!(world.edit(edit), Err(reason));
    }
    let nowhere = Input::Edit(ZoneId(9), Box::new(note(1, 199)));
    assert_eq!(refusals(&world.step([nowhere])), [Refusal::NoSuchZone]);

    let spawns = (0..=1_024).map(|_| Edit::Spawn(id("mouse"), m(0, 20)));
    let edits = spawns.chain((0..=4_096).chain([0]).map(|number| note(number, 199)));
    let inputs = Vec::from_iter(edits.map(|edit| Input::Edit(ZoneId(1), Box::new(edit))));
    assert_eq!(
        refusals(&world.step(inputs)),
        [1_024, 4_096].map(|most| Refusal::ZoneFull { most })
    );
}
