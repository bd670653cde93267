//! Monsters' rules, their adds, their threat tables, and shared credit.

use waystone_core::{Aim, Command, Event, EventKind, Intent, MonsterId, UnitId, caps};

use crate::world::{ANN, ATTACK, BOB, SECOND, World, count, hits, id, m, monster};

/// A boss at (0, 21) that is blind, has 100 health and these keys. Ann stands by it.
fn lair(keys: &str) -> World {
    let mut world = World::new(&format!(
        "spawn = [{{ monster = 'boss', at = [0, 21] }}]
        player = {{ health = 1000, unarmed = {{ damage = 10, swing_ms = 1000 }} }}
        status = [{{ id = 'rage', lasts_ms = 3000 }}]
        skill = [
            {{ id = 'zap', reach = 9, damage = 1 }},
            {{ id = 'nova', shape.circle = 3, effects = [{{ damage = 7 }}] }},
            {{ id = 'tend', innate = true, reach = 9, aims_at = 'allies', effects = [{{ heal = 60 }}] }},
            {{ id = 'fade', innate = true, effects = [{{ threat = -100 }}] }},
            {{ id = 'jab', innate = true, cast_ms = 50, damage = 4 }},
            {{ id = 'sting', innate = true, shape = 'self', effects = [{{ damage = 500 }}] }},
        ]
        [[monster]]\nid = 'boss'\nhealth = 100\nsight = 0\nleash = 9\nwander = 0\nattack.damage = 1\n{keys}"
    ));
    world.join("ann", m(0, 20));
    world
}

/// The ticks, from now, in which the boss speaks in the next so many seconds.
fn speeches(world: &mut World, seconds: u32) -> Vec<u32> {
    (1..=seconds * SECOND).filter(|_| count(&world.step([]), EventKind::MonsterSaid) > 0).collect()
}

fn saying(when: &str) -> World {
    lair(&format!("rule = [{{ {when}, do.say = 'Ha!' }}]"))
}

#[test]
fn each_trigger_fires_when_it_says() {
    // Ann's blows land on ticks 10, 30, 50, 70 and 90, and it first acts on tick 11.
    for (when, ticks) in [
        ("when = 'engaged'", vec![11]),
        ("when = 'hit'", vec![10, 30, 50, 70, 90]),
        ("when = 'hit', cooldown_ms = 1500", vec![10, 50, 90]),
        ("when.every_ms = 2000", vec![51, 91]),
        ("when.after_ms = 2000", vec![51]),
        ("when.health_below = 0.8", vec![51]),
        ("when.within = 2, cooldown_ms = 2000", vec![11, 51, 91]),
        ("when.missing = 'rage'", vec![11, 31, 51, 71, 91]),
        ("when.ally_below = 0.6", vec![91]),
        ("when.beyond = 2", vec![]),
        ("when.resting_ms = 1000", vec![]),
        ("when = 'death'", vec![]),
    ] {
        let mut world = saying(when);
        world.hold(ANN, ATTACK);
        assert_eq!(speeches(&mut world, 5), ticks, "{when}");
    }
    assert_eq!(speeches(&mut saying("when.resting_ms = 1500"), 4), [30, 60]);
}

#[test]
fn a_new_fight_begins_in_phase_one_with_its_rules_ready_again() {
    let mut world = lair(
        "rule = [
            { when.health_below = 0.95, do.phase = 2 },
            { when.every_ms = 1000, phase = 2, do.say = 'Two!' },
            { when = 'spawned', do.apply = 'rage' },
        ]",
    );
    for _ in 0..2 {
        let events = world.swing(ANN);
        assert_eq!(
            [EventKind::PhaseBegan, EventKind::MonsterSaid].map(|kind| count(&events, kind)),
            [1, 1]
        );
        assert_eq!(world.field().details(monster(1)).phase, Some(2));
        let events = [world.run_to(ANN, m(0, 5)), world.wait(2 * SECOND)].concat();
        assert_eq!(
            [EventKind::CameHome, EventKind::StatusApplied].map(|kind| count(&events, kind)),
            [1, 1]
        );
        assert_eq!(world.field().details(monster(1)).phase, None);
        world.run_to(ANN, m(0, 20));
    }
}

#[test]
fn adds_go_when_their_summoner_resets_or_falls() {
    let rule = "rule = [{ when = 'engaged', do = { summon = 'dummy', count = 3 } }]";
    let mut world = lair(rule);
    assert_eq!(count(&world.cast(ANN, "jab"), EventKind::Spawned), 0);
    assert_eq!(count(&world.wait(1), EventKind::Engaged), 3);
    assert_eq!(count(&world.run_to(ANN, m(0, 5)), EventKind::Despawned), 3);

    let mut world = lair(rule);
    world.tell(ANN, Command::Target(Some(MonsterId(1)))).unwrap();
    world.hold(ANN, ATTACK);
    world.until(EventKind::Died);
    assert_eq!(world.field().units().count(), 2);
}

#[test]
fn what_a_death_summons_fights_on_and_goes_once_it_has_rested() {
    let mut world = lair(
        "respawn_ms = 99_000\nrule = [{ when = 'death', do = [{ summon = 'skeleton' }, { cast = 'nova' }] }]",
    );
    (0..24).for_each(|_| _ = world.cast(ANN, "jab"));
    assert!(hits(&world.cast(ANN, "jab")).contains(&(UnitId::Player(ANN), 7)));
    assert_eq!(world.field().quarry(MonsterId(2)), Some(ANN));
    world.run_to(ANN, m(0, 5));
    world.wait(10 * SECOND);
    assert_eq!(world.field().units().count(), 2);
}

#[test]
fn what_an_add_summons_as_it_dies_with_its_summoner_is_not_left_behind() {
    let mut world = World::new(
        "spawn = [{ monster = 'boss', at = [0, 21] }]
        skill = [{ id = 'wipe', innate = true, shape.circle = 9, effects = [{ damage = 500 }] }]
        [[monster]]\nid = 'boss'\nhealth = 1\nsight = 0\nwander = 0\nrespawn_ms = 99_000
        rule = [{ when = 'spawned', do.summon = 'slime' }]
        [[monster]]\nid = 'slime'\nhealth = 1\nsight = 0\nwander = 0
        rule = [{ when = 'death', do.summon = 'skeleton' }]",
    );
    world.join("ann", m(0, 20));
    let events = world.cast(ANN, "wipe");
    assert_eq!([EventKind::Died, EventKind::Spawned].map(|kind| count(&events, kind)), [2, 1]);
    world.run_to(ANN, m(0, 2));
    world.wait(20 * SECOND);
    assert_eq!(world.field().units().count(), 2);
}

#[test]
fn a_monster_that_despawns_pays_nobody() {
    let mut world = lair("rule = [{ when = 'hit', do.despawn = true }]");
    assert_eq!(count(&world.cast(ANN, "jab"), EventKind::Gained), 0);
    assert!(!world.monster(1).is_alive());
    assert_eq!(world.until(EventKind::Revived), 10 * SECOND);
}

#[test]
fn a_rule_can_aim_past_the_target() {
    let mut world = lair("rule = [{ when = 'engaged', do = { cast = 'zap', at = 'furthest' } }]");
    world.join("bob", m(8, 21));
    world.join("cy", m(11, 21));
    world.cast(ANN, "jab");
    assert_eq!(hits(&world.wait(10)), [(UnitId::Player(BOB), 1)]);
}

#[test]
fn it_turns_to_whoever_has_a_tenth_more_threat() {
    let mut world = lair("");
    world.join("bob", m(1, 21));
    let mut quarry_after = |player, skill, times| {
        (0..times).for_each(|_| _ = world.cast(player, skill));
        world.wait(2 * SECOND);
        world.field().quarry(MonsterId(1)).unwrap()
    };
    assert_eq!(quarry_after(ANN, "jab", 10), ANN);
    assert_eq!(quarry_after(BOB, "jab", 11), ANN);
    assert_eq!(quarry_after(BOB, "jab", 1), BOB);
    assert_eq!(quarry_after(BOB, "fade", 1), ANN);
}

#[test]
fn healing_an_attacker_makes_threat_and_counts_as_work() {
    let mut world = lair("credit = 0.5");
    world.join("bob", m(5, 21));
    world.cast(ANN, "sting");
    world.cast(ANN, "jab");
    world.tell(BOB, Command::CastAt(id("tend"), Aim::Unit(UnitId::Player(ANN)))).unwrap();
    world.wait(2 * SECOND);
    assert_eq!(world.field().quarry(MonsterId(1)), Some(BOB));
    world.wait(2 * SECOND);
    world.run_to(ANN, m(3, 21));
    world.hold(ANN, ATTACK);
    world.until(EventKind::Died);
    assert_eq!([ANN, BOB].map(|player| world.sheet(player).experience), [50, 50]);
}

#[test]
fn credit_pays_in_full_each_who_did_its_share_and_else_by_damage() {
    let paid = |credit: &str, bobs_jabs: u32| {
        let mut world = lair(&format!("credit = {credit}\nloot = [{{ gold = 3 }}]"));
        world.join("bob", m(1, 21));
        (0..bobs_jabs).for_each(|_| _ = world.cast(BOB, "jab"));
        (bobs_jabs..25).for_each(|_| _ = world.cast(ANN, "jab"));
        let events = world.hold(ANN, Intent::default());
        assert!(events.iter().all(|event| !matches!(event, Event::Died { .. })));
        [ANN, BOB].map(|player| (world.sheet(player).experience, world.sheet(player).gold))
    };
    assert_eq!(paid("0.2", 5), [(50, 3), (50, 3)]);
    assert_eq!(paid("0.2", 4), [(50, 3), (0, 0)]);
    assert_eq!(paid("0.9", 5), [(40, 3), (10, 0)]);
}

#[test]
fn in_a_vast_fight_only_so_many_look_for_a_hurt_ally() {
    let spawns = "{ monster = 'gnat', at = [0, 21] },".repeat(512);
    let mut world = World::new(&format!(
        "spawn = [{spawns}]
        [[monster]]\nid = 'gnat'\nsight = 0\nwander = 0\nattack.swing_ms = 99_000
        rule = [{{ when.ally_below = 0.9, do.say = 'Help!' }}]
        [[skill]]\nid = 'swat'\ninnate = true\ncast_ms = 50\narea = true\ndamage = 9"
    ));
    world.join("ann", m(0, 20));
    world.cast(ANN, "swat");
    assert_eq!(count(&world.wait(1), EventKind::MonsterSaid), caps::GLANCES / 512);
}
