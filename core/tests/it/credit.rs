//! Who is paid for a kill.

use waystone_core::{Command, Edit, Event, EventKind, Intent, NpcId, PlayerId, Point};

use crate::world::{ANN, ATTACK, BOB, SECOND, World, count, id, m};

const CY: PlayerId = PlayerId(3);
const GAME: &str = "player.damage_per_level = 0
    player.unarmed = { damage = 1, reach = 4, swing_ms = 50 }
    spawn = [{ monster = 'ox', at = [0, 30] }, { monster = 'ox', land = 'pit', at = [9, -10] }]
    npc = [{ id = 'elder' }]
    npc_spawn = [{ npc = 'elder', at = [0, 27] }]
    quest = [{ id = 'hunt', giver = 'elder', tasks = [{ kill = 'ox' }] }]
    [[monster]]
    id = 'ox'
    health = 100
    experience = 200
    attack = { reach = 32, swing_ms = 86_400_000 }
    sight = 0
    leash = 2
    wander = 0
    respawn_ms = 600_000
    loot = [{ gold = 9 }]";

/// Ann, Bob and Cy stand by the ox, and each has the quest.
fn hunters(more: &str) -> World {
    let mut world = World::new(&format!("{GAME}\n{more}"));
    for name in ["ann", "bob", "cy"] {
        let player = world.join(name, m(0, 28));
        world.tell(player, Command::QuestTake { npc: NpcId(1), quest: id("hunt") }).unwrap();
    }
    world
}

/// Deals exactly so much.
fn deal(world: &mut World, player: PlayerId, damage: u32) -> Vec<Event> {
    let mut events = [world.hold(player, ATTACK), world.wait(damage - 1)].concat();
    events.extend([world.hold(player, Intent::default()), world.wait(1)].concat());
    assert_eq!(count(&events, EventKind::Hit), damage as usize);
    events
}

/// Each player's experience and gold.
fn pay<const N: usize>(world: &World, players: [PlayerId; N]) -> [(u64, u64); N] {
    players.map(|player| (world.sheet(player).experience, world.sheet(player).gold))
}

#[test]
fn experience_follows_damage_loot_goes_to_the_most_and_a_token_blow_counts_for_no_quest() {
    let mut world = hunters("");
    deal(&mut world, BOB, 25);
    deal(&mut world, ANN, 70);
    let events = deal(&mut world, CY, 5);
    assert_eq!(pay(&world, [ANN, BOB, CY]), [(140, 9), (50, 0), (10, 0)]);
    let counted = events.iter().filter_map(|event| match *event {
        Event::QuestAdvanced { player, .. } => Some(player),
        _ => None,
    });
    assert_eq!(Vec::from_iter(counted), [ANN, BOB]);
}

#[test]
fn a_party_splits_what_its_members_earned_with_those_who_only_stood_by() {
    let mut world = hunters("");
    world.form_party(ANN, BOB);
    deal(&mut world, ANN, 40);
    deal(&mut world, CY, 60);
    assert_eq!(pay(&world, [ANN, BOB, CY]), [(40, 0), (40, 0), (120, 9)]);
}

#[test]
fn the_share_of_one_who_has_left_goes_to_nobody() {
    let mut world = hunters("");
    deal(&mut world, BOB, 1);
    deal(&mut world, ANN, 90);
    world.leave(ANN);
    deal(&mut world, BOB, 9);
    assert_eq!(pay(&world, [BOB]), [(20, 9)]);
}

#[test]
fn one_who_died_in_the_fight_gains_their_level_and_stays_dead() {
    let mut world = hunters(
        "[[monster]]\nid = 'wasp'\nattack = { damage = 999, swing_ms = 50 }\nsight = 1\nleash = 1\nwander = 0",
    );
    deal(&mut world, BOB, 1);
    deal(&mut world, ANN, 90);
    world.run_to(ANN, m(3, 29));
    world.edit(Edit::Spawn(id("wasp"), m(3, 29))).unwrap();
    world.until(EventKind::Died);
    assert!(deal(&mut world, BOB, 9).contains(&Event::Levelled { player: ANN, level: 2 }));
    assert_eq!(world.vitals(ANN).0, 0);
}

#[test]
fn a_dungeon_monster_pays_again_only_when_it_would_have_respawned_even_across_logins() {
    let mut world = World::new(&format!("world.copy_kept_ms = 1000\n{GAME}"));
    let mut ann = world.join("ann", Point::MIDDLE);
    // She is offline in between, for long enough that her copy is dropped.
    for (seconds_away, paid) in [(560, (9, false)), (40, (9, true)), (0, (18, false))] {
        world.run_to(ann, m(12, 0));
        world.run_to(ann, m(7, -10));
        let is_locked_out = count(&deal(&mut world, ann, 100), EventKind::LockedOut) == 1;
        assert_eq!((world.sheet(ann).gold, is_locked_out), paid);
        let saved = world.leave(ann);
        world.wait(seconds_away * SECOND);
        ann = world.rejoin(saved);
    }
}
