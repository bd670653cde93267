//! Fights between players: duels, and lands that allow open fighting.

use waystone_core::{Aim, Command, Event, EventKind, Input, PlayerId, Refusal, Rules, UnitId};

use crate::world::{ANN, BASE, BOB, SECOND, World, count, game, hits, id, m};

const CY: PlayerId = PlayerId(3);
const GAME: &str = "
    status = [{ id = 'venom', lasts_ms = 9000, every_ms = 500, effects = [{ damage = 50 }] }]
    skill = [{ id = 'sting', innate = true, effects = [{ apply = 'venom' }] }]";

fn three(rules: Rules, base: &str) -> World {
    let mut world = World::under(rules, 1, game(base, GAME));
    for (name, x) in [("ann", 0), ("bob", 1), ("cy", -1)] {
        world.join(name, m(x, 20));
    }
    world
}

fn duel(base: &str) -> World {
    let mut world = three(Rules::LATEST, base);
    world.tell(ANN, Command::DuelAsk(BOB)).unwrap();
    world.tell(BOB, Command::DuelAsk(ANN)).unwrap();
    world
}

fn open_land() -> String {
    BASE.replace("id = \"field\",", "id = \"field\", pvp = true,")
}

fn may_strike(world: &World, striker: PlayerId, target: PlayerId) -> bool {
    world
        .view(striker)
        .may(&Command::CastAt(id("thrust"), Aim::Unit(UnitId::Player(target))))
        .is_ok()
}

fn ending(events: &[Event]) -> Option<Option<PlayerId>> {
    events.iter().find_map(|event| match *event {
        Event::DuelEnded { winner, .. } => Some(winner),
        _ => None,
    })
}

#[test]
fn a_duel_takes_both_and_a_countdown() {
    let mut world = three(Rules::LATEST, BASE);
    assert_eq!(world.tell(ANN, Command::DuelAsk(ANN)).err(), Some(Refusal::Yourself));
    assert_eq!(world.tell(ANN, Command::DuelCancel).err(), Some(Refusal::NotDuelling));
    world.tell(ANN, Command::DuelAsk(BOB)).unwrap();
    assert_eq!(Vec::from_iter(world.view(BOB).challengers()), [ANN]);
    assert_eq!(world.until(EventKind::DuelEnded), 30 * SECOND);

    let mut world = duel(BASE);
    assert_eq!(world.tell(CY, Command::DuelAsk(BOB)).err(), Some(Refusal::AlreadyDuelling));
    world.wait(3 * SECOND - 3);
    assert!(!may_strike(&world, ANN, BOB));
    world.wait(1);
    assert!(may_strike(&world, ANN, BOB) && may_strike(&world, BOB, ANN));
}

#[test]
fn poison_ends_a_duel_at_one_health_and_goes_with_it() {
    let mut world = duel(BASE);
    world.wait(3 * SECOND);
    world.cast(ANN, "sting");
    let events = world.wait(5 * SECOND);
    assert_eq!(
        (hits(&events).len(), ending(&events), world.vitals(BOB).0),
        (3, Some(Some(ANN)), 1)
    );
}

#[test]
fn more_harm_in_the_tick_that_ends_a_duel_does_not_kill_the_loser() {
    let blight = "
        [[status]]\nid = 'blight'\nevery_ms = 500\neffects = [{ damage = 500 }, { damage = 500 }]
        [[skill]]\nid = 'curse'\ninnate = true\neffects = [{ apply = 'blight' }]";
    for base in [BASE.to_owned(), open_land()] {
        let mut world = duel(&format!("{base}{blight}"));
        world.wait(3 * SECOND);
        let events = [world.cast(ANN, "curse"), world.wait(SECOND)].concat();
        assert_eq!(
            (hits(&events).len(), ending(&events), world.vitals(BOB).0),
            (1, Some(Some(ANN)), 1)
        );
    }
}

#[test]
fn yielding_or_leaving_loses_and_parting_calls_it_off() {
    let end = |how: fn(&mut World) -> Vec<Event>| {
        let mut world = duel(BASE);
        world.wait(3 * SECOND);
        ending(&how(&mut world))
    };
    assert_eq!(end(|world| world.tell(BOB, Command::DuelCancel).unwrap()), Some(Some(ANN)));
    assert_eq!(end(|world| world.step([Input::LogOut(ANN)])), Some(Some(BOB)));
    assert_eq!(end(|world| world.run_to(ANN, m(0, 58))), None);
    assert_eq!(
        end(|world| [world.run_to(ANN, m(-21, 20)), world.run_to(BOB, m(21, 20))].concat()),
        Some(None)
    );
}

#[test]
fn an_open_land_lets_all_but_party_mates_kill_each_other() {
    let mut world = three(Rules::LATEST, &open_land());
    world.form_party(ANN, CY);
    world.wait(1);
    assert!(may_strike(&world, ANN, BOB) && !may_strike(&world, ANN, CY));
    world.cast(ANN, "sting");
    world.until(EventKind::Hit);
    assert_eq!(count(&world.step([Input::LogOut(BOB)]), EventKind::LogoutDelayed), 1);
    assert_eq!(count(&world.wait(2 * SECOND), EventKind::Died), 1);
}

#[test]
fn even_there_a_third_player_cannot_touch_a_duel() {
    let mut world = duel(&open_land());
    world.wait(3 * SECOND - 14);
    world.cast(CY, "sting");
    assert_eq!(hits(&world.wait(3 * SECOND)), []);
    assert!(!may_strike(&world, CY, ANN) && !may_strike(&world, ANN, CY));
}

#[test]
fn rules_1_have_no_duels() {
    let mut world = three(Rules::FIRST, BASE);
    assert_eq!(world.tell(ANN, Command::DuelAsk(BOB)).err(), Some(Refusal::NeedsLaterRules));
}
