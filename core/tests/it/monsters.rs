//! Wandering, chasing, going home, and camps.

use std::collections::BTreeSet;

use waystone_core::{
    Angle, Atlas, Character, Command, Event, EventKind, Gait, Input, Intent, Length, MonsterId,
    Motion, Point, Realm, RealmEvent, Rules, UnitId,
};

use crate::world::{ANN, ATTACK, BASE, BOB, SECOND, World, count, game, hits, id, m, mm};

const SKELETON: &str = "spawn = [{ monster = 'skeleton', at = [0, 20] }]";
const HOME: Point = m(0, 20);

fn wanderers(count: usize) -> World {
    let spawns = "{ monster = 'wanderer', at = [0, 20] },".repeat(count);
    World::new(&format!("monster = [{{ id = 'wanderer' }}]\nspawn = [{spawns}]"))
}

#[test]
fn a_wanderer_stays_within_3_m_of_home_and_on_walkable_ground_for_ten_minutes() {
    let thicket =
        "land = [{ id = 'a', radius = 50, woods = 1, wading = 0 }]\nmonster = [{ id = 'm' }]
        camps = [{ monster = 'm', count = 40, within = 60, apart = 3 }]";
    let mut realm = Realm::new(Atlas::new(1, game(thicket, "")).unwrap());
    let island = realm.atlas().island(id("a")).unwrap().clone();
    let (ground, three) = (island.terrain(), Length::metres(3));
    let homes = Vec::from_iter((1..=120).map(|id| island.monster(MonsterId(id)).unwrap().0));
    let hemmed = |home: &&Point| {
        (0..36)
            .any(|turn| !ground.clear_line(**home, **home + Angle::degrees(10 * turn).step(three)))
    };
    assert!(homes.iter().filter(hemmed).count() > 60);
    let mut walked = BTreeSet::new();
    for _ in 0..600 * SECOND {
        realm.step(&[]);
        for (unit, home) in realm.zones().next().unwrap().units().zip(&homes) {
            let at = unit.body.position;
            assert!(home.within(three, at) && ground.walkable(at), "{unit:?}");
            walked.extend((at != *home).then_some(unit.id));
        }
    }
    assert_eq!(walked.len(), homes.len());
}

#[test]
fn a_tree_at_the_rim_of_its_circle_never_traps_a_wanderer() {
    // The field's one tree is at (-21, 1).
    let spawns = "{ monster = 'wanderer', at = [-21, 3.5] },".repeat(200);
    let more = format!("monster = [{{ id = 'wanderer' }}]\nspawn = [{spawns}]");
    let mut realm = World::new(&more).realm;
    let mut last = [Point::MIDDLE; 200];
    for minute in 0..40 {
        (0..60 * SECOND).for_each(|_| _ = realm.step(&[]));
        for (unit, last) in realm.zones().next().unwrap().units().zip(&mut last) {
            let at = unit.body.position;
            assert_ne!(std::mem::replace(last, at), at, "it stood for all of minute {minute}");
        }
    }
}

#[test]
fn a_wanderers_targets_are_uniform_by_area() {
    let mut world = wanderers(100);
    let mut targets = BTreeSet::new();
    for _ in 0..240 {
        world.wait(SECOND);
        for unit in world.field().units() {
            if let Motion::Stroll(stroll) = unit.body.motion {
                targets.insert((stroll.to.x, stroll.to.z));
            }
        }
    }
    // Four rings of equal area, in four quarters.
    let mut bins = [0_u64; 16];
    for &(x, z) in &targets {
        let ring = 4 * HOME.distance_squared(Point { x, z }) / HOME.distance_squared(m(3, 20));
        bins[4 * ring as usize + 2 * usize::from(x < HOME.x) + usize::from(z < HOME.z)] += 1;
    }
    let expected = targets.len() as u64 / 16;
    let chi_squared = bins.iter().map(|bin| bin.abs_diff(expected).pow(2)).sum::<u64>() / expected;
    // With 15 degrees of freedom, a fair draw passes 37.7 once in a thousand.
    assert!(expected > 200 && chi_squared < 37, "{bins:?}");
}

#[test]
fn a_wanderer_rests_2_to_6_s_walks_and_stops_exactly_on_its_target() {
    let mut world = wanderers(1);
    let (mut rests, mut still, mut before) = (Vec::new(), 0, world.monster(1).body);
    for _ in 0..600 * SECOND {
        world.wait(1);
        let body = world.monster(1).body;
        assert!(before.position.within(Length::millimetres(91), body.position));
        if let Motion::Stroll(stroll) = before.motion {
            assert!(body.motion == before.motion || body.position == stroll.to);
        }
        if body.position == before.position {
            still += 1;
        } else if still > 0 {
            rests.push(std::mem::take(&mut still));
        }
        before = body;
    }
    rests.sort();
    assert!(matches!(rests[..], [40..45, .., 116..=120]), "{rests:?}");
}

#[test]
fn wanderers_do_not_set_off_together() {
    let mut world = wanderers(50);
    let moved =
        |world: &World| world.field().units().filter(|unit| unit.body.position != HOME).count();
    let after = [2, 2, 2].map(|seconds| (world.wait(seconds * SECOND), moved(&world)).1);
    assert!(matches!(after, [0, 15..35, 48..=50]), "{after:?}");
}

#[test]
fn a_monster_sees_3_m() {
    for (z, quarry) in [(17_000, Some(ANN)), (16_999, None)] {
        let mut world = World::new(SKELETON);
        world.join("ann", mm(0, z));
        assert_eq!(world.field().quarry(MonsterId(1)), quarry);
    }
}

#[test]
fn a_monster_ignores_someone_in_sight_but_outside_its_leash() {
    for (z, quarry) in [(16_000, Some(ANN)), (15_999, None)] {
        let mut world = World::of(1, game(&BASE.replace("sight = 3", "sight = 9"), SKELETON));
        world.join("ann", mm(0, z));
        assert_eq!(world.field().quarry(MonsterId(1)), quarry);
    }
}

#[test]
fn a_monster_runs_at_the_nearest_player_and_then_at_whoever_last_hurt_it() {
    let mut world = World::new(SKELETON);
    world.join("ann", m(0, 23));
    world.join("bob", m(2, 20));
    assert_eq!(world.field().quarry(MonsterId(1)), Some(BOB));
    assert_eq!(world.monster(1).body.position.to_string(), "(0.155, 20)");
    world.run_to(ANN, m(1, 22));
    world.tell(ANN, Command::Cast(id("thrust"))).unwrap();
    let events = world.wait(3 * SECOND);
    assert_eq!(world.field().quarry(MonsterId(1)), Some(ANN));
    assert_eq!(hits(&events).last(), Some(&(UnitId::Player(ANN), 5)));
}

#[test]
fn a_monster_swings_for_900_ms_lands_at_650_and_reaches_1_2_m() {
    let mut world = World::new(SKELETON);
    world.join("ann", m(0, 17));
    world.until(EventKind::Swung);
    let gap = world.monster(1).body.position.distance(m(0, 17)).to_millimetres();
    assert!((1_200 - 155..=1_200).contains(&gap), "{gap}");
    assert_eq!([EventKind::Hit, EventKind::Swung].map(|kind| world.until(kind)), [13, 5]);
    // Stepping back makes the next one miss.
    let events = [world.run_to(ANN, mm(0, 16_300)), world.wait(12)].concat();
    assert_eq!((count(&events, EventKind::Missed), hits(&events)), (1, vec![]));
}

#[test]
fn a_monster_finds_its_way_round_a_tree() {
    // From rules 2 it must see past the trunk, and the tree is still in its way.
    for (rules, x) in [(Rules::FIRST, -21_000), (Rules::LATEST, -21_350)] {
        let spawn = format!("spawn = [{{ monster = 'skeleton', at = [{x}e-3, 2] }}]");
        let mut world = World::under(rules, 1, game(BASE, &spawn));
        world.join("ann", mm(x, -1_000));
        assert!(world.until(EventKind::Hit) < 2 * SECOND);
    }
}

#[test]
fn a_monster_goes_home_and_heals_when_its_quarry_leaves_the_leash_or_dies_or_logs_out() {
    let endings: [fn(&mut World) -> Vec<Event>; 3] = [
        |world| world.run_to(ANN, m(0, 15)),
        |world| (world.until(EventKind::Died), world.wait(1)).1,
        |world| world.step([waystone_core::Input::Leave(ANN)]),
    ];
    for ending in endings {
        let mut world = World::new(SKELETON);
        world.join("ann", m(0, 18));
        world.tell(ANN, Command::Cast(id("thrust"))).unwrap();
        world.wait(SECOND);
        assert_eq!(world.monster(1).condition.health, 15);
        let events = [ending(&mut world), world.wait(2 * SECOND)].concat();
        assert_eq!(
            [EventKind::GaveUp, EventKind::CameHome].map(|kind| count(&events, kind)),
            [1, 1]
        );
        assert_eq!((world.monster(1).body.position, world.monster(1).condition.health), (HOME, 50));
    }
}

#[test]
fn under_rules_1_a_monster_hit_on_any_tick_round_its_leash_is_soon_home_and_attackable() {
    let mut hit_when_giving_up = false;
    for delay in 0..20 {
        let mut world = World::under(Rules::FIRST, 1, game(BASE, SKELETON));
        world.join("ann", mm(0, 17_500));
        world.hold(ANN, Intent::going(Gait::Walk, Angle::NORTH));
        world.wait(delay);
        _ = world.tell(ANN, Command::Cast(id("thrust")));
        for _ in 0..3 * SECOND {
            let events = world.step([]);
            hit_when_giving_up |=
                count(&events, EventKind::GaveUp) > 0 && !hits(&events).is_empty();
        }
        assert_eq!((world.monster(1).body.position, world.monster(1).condition.health), (HOME, 50));
        world.run_to(ANN, m(0, 19));
        world.swing(ANN);
        assert_eq!(world.monster(1).condition.health, 45);
    }
    assert!(hit_when_giving_up);
}

#[test]
fn a_monster_that_cannot_walk_home_in_time_is_put_there() {
    let slow = "monster = [{ id = 'snail', run = 0.1, wander = 0 }]\nspawn = [{ monster = 'snail', at = [0, 20] }]";
    let mut world = World::new(slow);
    world.join("ann", m(0, 17));
    world.until(EventKind::Swung);
    world.leave(ANN);
    assert_eq!(world.until(EventKind::CameHome), 10 * SECOND);
    assert_eq!(world.monster(1).body.position, HOME);
}

#[test]
fn a_dead_monster_is_back_at_home_at_full_health_after_10_s() {
    let mut world = World::new(SKELETON);
    world.join_armed("ann", m(0, 17));
    world.hold(ANN, ATTACK);
    world.until(EventKind::Died);
    assert_ne!(world.monster(1).body.position, HOME);
    assert_eq!(world.until(EventKind::Revived), 10 * SECOND);
    assert_eq!((world.monster(1).body.position, world.monster(1).condition.health), (HOME, 50));
}

#[test]
fn camps_are_picked_by_the_seed_spread_apart_and_clear_of_arrivals() {
    let camps = "camps = [{ monster = 'skeleton', count = 5, size = 3, within = 40, apart = 20 }]";
    let homes = |seed| {
        let world = World::of(seed, game(BASE, camps));
        Vec::from_iter(world.field().units().map(|unit| unit.body.position))
    };
    assert!(homes(1) == homes(1) && homes(1) != homes(2));
    for homes in (0..10).map(homes) {
        assert_eq!(homes.len(), 15);
        for (index, home) in homes.iter().enumerate() {
            let near = homes
                .iter()
                .enumerate()
                .filter(|(_, other)| other.within(Length::metres(12), *home));
            assert_eq!(Vec::from_iter(near.map(|(other, _)| other / 3)), [index / 3; 3]);
            let arrivals = [(m(0, 0), 4), (m(0, -10), 7), (m(12, 0), 7)];
            assert!(
                arrivals.iter().all(|&(place, clear)| !home.within(Length::metres(clear), place))
            );
        }
    }
}

#[test]
fn a_monster_is_as_quick_to_swing_at_any_moment_of_a_long_rest() {
    let mut world = World::new(
        "monster = [{ id = 'sleeper', wander = 0, rest_min_ms = 20_000, rest_max_ms = 20_000 }]
        spawn = [{ monster = 'sleeper', at = [0, 20] }]",
    );
    let ann = Character::new(id("ann")).placed(id("field"), m(0, 21));
    let join = [Input::Join(ANN, Box::new(ann))];
    for tick in 1..19 * SECOND {
        let mut realm = world.realm.clone();
        let swings = |events: &[RealmEvent]| {
            events.iter().any(|happened| happened.event.kind() == EventKind::Swung)
        };
        assert_eq!([swings(realm.step(&join)), swings(realm.step(&[]))], [false, true], "{tick}");
        world.wait(1);
    }
}
