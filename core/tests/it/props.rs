//! Doors, keys, levers, chests, nodes, regions, gates with conditions, and their quests.

use waystone_core::caps::{self, Cap};
use waystone_core::{
    Angle, Cause, Command, Event, EventKind, Gait, Input, Intent, Length, MonsterId, NpcId,
    PlayerId, Point, PropId, QuestStage, Refusal, UnitId,
};

use crate::world::{ANN, BASE, BOB, SECOND, World, count, game, id, m, mm};

/// A world with one prop, of a kind that has these keys, from (-1, 20) to (1, 21).
fn with_prop(keys: &str, more: &str) -> World {
    World::new(&format!(
        "{more}\n[[prop]]\nid = 'it'\nsize = [2, 1]\n{keys}\n[[prop_spawn]]\nprop = 'it'\nat = [0, 20.5]"
    ))
}

fn use_it(world: &mut World, who: PlayerId) -> Result<Vec<Event>, Refusal> {
    world.tell(who, Command::UseProp(PropId(1)))
}

fn is_open(world: &World, prop: u32) -> bool {
    world.field().prop_state(PropId(prop)).unwrap().is_open
}

/// How far south a player gets in a second.
fn run_south(world: &mut World, who: PlayerId) -> i32 {
    world.hold(who, Intent::going(Gait::Run, Angle::SOUTH));
    world.wait(SECOND);
    world.hold(who, Intent::default());
    world.unit(who).body.position.z.to_millimetres() / 1_000
}

#[test]
fn a_door_stops_feet_until_it_is_opened_and_is_not_shut_on_anyone_by_hand() {
    let mut world = with_prop("door = true\nuse = {}", "");
    world.join("ann", m(0, 19));
    world.join("bob", m(0, 10));
    assert_eq!((run_south(&mut world, ANN), use_it(&mut world, BOB)), (19, Err(Refusal::TooFar)));
    use_it(&mut world, ANN).unwrap();
    world.run_to(ANN, mm(0, 20_500));
    assert_eq!(use_it(&mut world, ANN), Err(Refusal::Occupied));
    assert!(run_south(&mut world, ANN) > 21);
    use_it(&mut world, ANN).unwrap();
    assert!(!is_open(&world, 1) && !world.view(ANN).terrain().walkable(mm(0, 20_500)));
    assert_eq!(world.tell(ANN, Command::UseProp(PropId(2))), Err(Refusal::NoSuchProp));
}

#[test]
fn a_key_that_is_spent_unlocks_a_door_for_everyone_until_it_resets() {
    let mut world = with_prop(
        "door = true\nuse = { needs.item = 'bone', spends = true, respawn_ms = 5000 }",
        "",
    );
    world.join("ann", m(0, 19));
    world.join("bob", m(1, 19));
    let locked = Err(Refusal::Needs { item: id("bone"), count: 1 });
    assert_eq!(use_it(&mut world, ANN), locked);
    world.give(ANN, "bone", 2);
    for (who, open) in [(ANN, true), (BOB, false), (BOB, true), (ANN, false), (ANN, true)] {
        use_it(&mut world, who).unwrap();
        assert_eq!((is_open(&world, 1), world.has(ANN, "bone")), (open, 1));
    }
    assert_eq!(world.until(EventKind::PropReset), 5 * SECOND);
    assert_eq!((is_open(&world, 1), use_it(&mut world, BOB)), (false, locked));
}

#[test]
fn a_node_takes_time_is_used_up_and_comes_back_and_two_cannot_share_its_last_use() {
    let mut world = with_prop(
        "use = { time_ms = 1000, uses = 3, respawn_ms = 9000, experience = 2, loot = [{ item = 'bone', count = 2 }] }",
        "",
    );
    world.join("ann", m(0, 19));
    world.join("bob", m(1, 19));
    for _ in 0..2 {
        world.step([ANN, BOB].map(|who| Input::Command(who, Command::UseProp(PropId(1)))));
        assert_eq!(use_it(&mut world, ANN), Err(Refusal::Busy));
        world.wait(SECOND);
    }
    assert_eq!(
        [ANN, BOB].map(|who| (world.has(who, "bone"), world.sheet(who).experience)),
        [(4, 4), (2, 2)]
    );
    assert_eq!(
        (is_open(&world, 1), use_it(&mut world, ANN)),
        (true, Err(Refusal::UsedUp(id("it"))))
    );
    world.until(EventKind::PropReset);
    use_it(&mut world, BOB).unwrap();
    let made = world.wait(SECOND + 1);
    assert!(made.iter().any(|event| matches!(event, Event::Made { cause: Cause::Gathered, .. })));
}

#[test]
fn clients_are_not_told_what_a_chest_holds() {
    let world = with_prop("use = { uses = 1, loot = [{ item = 'blade' }] }", "");
    let public = world.realm.atlas().content().without_secrets();
    assert_eq!(public.props[&id("it")].on_use.as_ref().unwrap().loot, []);
}

const GRATES: &str = "prop = [{ id = 'grate', door = true, size = [2, 1] }, { id = 'lever', use.toggles = true, rule = [RULES] }]
    prop_spawn = [{ prop = 'lever', at = [0, 20] }, { prop = 'grate', at = [9, 20.5], label = 'inner' }, { prop = 'grate', at = [19, 20.5] }]";

#[test]
fn a_lever_works_props_by_their_kind_or_their_label() {
    for (deed, after) in
        [("open = 'grate'", [[true; 2]; 2]), ("toggle = 'inner'", [[true, false], [false; 2]])]
    {
        let mut world =
            World::new(&GRATES.replace("RULES", &format!("{{ when = 'used', do.{deed} }}")));
        world.join("ann", m(0, 18));
        for expected in after {
            use_it(&mut world, ANN).unwrap();
            assert_eq!([2, 3].map(|grate| is_open(&world, grate)), expected, "{deed}");
        }
    }
}

#[test]
fn a_door_that_a_rule_shuts_moves_whoever_is_in_it_to_the_nearer_side() {
    let mut world = World::new(&GRATES.replace("RULES", "{ when = 'used', do.toggle = 'inner' }"));
    world.join("ann", m(0, 18));
    use_it(&mut world, ANN).unwrap();
    let others = [("bob", 20_400), ("cy", 20_600)].map(|(name, z)| world.join(name, mm(9_000, z)));
    let saved = world.join("dee", mm(9_000, 20_100));
    let saved = world.leave(saved);
    assert_eq!(count(&use_it(&mut world, ANN).unwrap(), EventKind::Nudged), 2);
    let back = world.rejoin(saved);
    let places = [others[0], others[1], back].map(|who| world.place(who));
    assert_eq!(places, ["field (9, 19.734)", "field (9, 21.266)", "field (9, 19.734)"]);
}

#[test]
fn a_rule_may_need_other_props_open_and_may_fire_only_once() {
    let rules = "{ when = 'used', needs.open = 'lever', once = true, do = [{ toggle = 'inner' }, { say = 'Click.' }] }";
    let more = GRATES
        .replace("RULES", rules)
        .replace("at = [19, 20.5] }", "at = [19, 20.5] }, { prop = 'lever', at = [2, 20] }");
    let mut world = World::new(&more);
    world.join("ann", m(1, 18));
    let opened = [1, 4, 4, 4].map(|lever| {
        world.tell(ANN, Command::UseProp(PropId(lever))).unwrap();
        is_open(&world, 2)
    });
    assert_eq!(opened, [false, true, true, true]);
}

#[test]
fn a_region_knows_who_comes_goes_dies_or_logs_out() {
    let rules = "look.shape = 'none'
        rule = [{ when = 'entered', do.apply = 'wet' }, { when = 'exited', do = [{ remove = 'wet' }, { announce = 'Gone.' }] }]";
    let mut world = with_prop(rules, "status = [{ id = 'wet', lasts_ms = 60_000 }]");
    world.join("ann", m(0, 19));
    let kinds = Vec::from_iter(world.run_to(ANN, m(0, 22)).iter().map(Event::kind));
    use EventKind::*;
    assert_eq!(kinds, [Entered, StatusApplied, Exited, StatusEnded, PropAnnounced]);
    world.run_to(ANN, mm(0, 20_500));
    assert_eq!(count(&world.step([Input::Leave(ANN)]), PropAnnounced), 1);
    world.join("bob", mm(0, 20_500));
    world.edit(waystone_core::Edit::Spawn(id("reaper"), mm(0, 21_500))).unwrap();
    let events = world.wait(5);
    assert_eq!([Died, PropAnnounced].map(|kind| count(&events, kind)), [1, 1]);
}

#[test]
fn signals_pass_between_monsters_and_props() {
    let more = "monster = [{ id = 'm', wander = 0, rule = [{ when.signal = 'bell', do.signal = 'answer' }] }]
        spawn = [{ monster = 'm', at = [0, 35] }]";
    let rules = "use = {}\nrule = [{ when = 'used', do.signal = 'bell' }, { when.signal = 'answer', do.summon = 'skeleton' }]";
    let mut world = with_prop(rules, more);
    world.join("ann", m(0, 19));
    use_it(&mut world, ANN).unwrap();
    assert_eq!(world.field().quarry(MonsterId(2)), Some(ANN));
}

#[test]
fn a_tick_switches_only_so_many_props() {
    let spawns = (0..300).map(|index| {
        format!("{{ prop = 'grate', at = [{}, {}] }},", index % 20 * 2 - 20, 24 + index / 20)
    });
    let more = GRATES
        .replace("RULES", "{ when = 'used', do.toggle = 'grate' }")
        .replace("{ prop = 'grate', at = [19, 20.5] }", &String::from_iter(spawns));
    let mut world = World::new(&more);
    world.join("ann", m(0, 18));
    let events = use_it(&mut world, ANN).unwrap();
    assert_eq!(count(&events, EventKind::PropSwitched), caps::SWITCHES as usize);
    assert!(events.contains(&Event::Capped { cap: Cap::Switches }));
}

#[test]
fn a_gate_says_what_it_needs_now_and_then_and_takes_whoever_has_it() {
    let base = BASE
        .replace("twin = \"back\" }", "twin = \"back\", needs.item = \"bone\" }")
        .replace("twin = \"out\" }", "twin = \"out\", facing = 90 }");
    let mut world = World::of(1, game(&base, ""));
    world.join("ann", m(0, -8));
    let events = [world.run_to(ANN, m(0, -10)), world.wait(4 * SECOND)].concat();
    let reason = Refusal::Needs { item: id("bone"), count: 1 };
    assert_eq!(events, [(); 2].map(|()| Event::Barred { player: ANN, to: id("waste"), reason }));
    world.give(ANN, "bone", 1);
    world.until(EventKind::Arrived);
    assert_eq!(world.place(ANN), "waste (8, -10)");
}

#[test]
fn a_monster_that_stays_dead_does_so_only_in_its_copy_and_unlocks_what_needs_it_slain() {
    let more = "monster = [{ id = 'm', health = 1, sight = 0, wander = 0, leash = 1, respawn_ms = 1000, stays_dead = true }]
        spawn = [{ monster = 'm', at = [0, 20] }, { monster = 'm', land = 'pit', at = [0, 20] }]
        prop = [{ id = 'hoard', use.needs.slain = 'm' }]
        prop_spawn = [{ prop = 'hoard', land = 'pit', at = [2, 19] }]";
    let mut world = World::new(more);
    world.join("ann", m(0, 19));
    assert_eq!(count(&[world.swing(ANN), world.wait(SECOND)].concat(), EventKind::Revived), 1);
    world.run_to(ANN, m(12, 0));
    world.run_to(ANN, m(0, 19));
    assert_eq!(use_it(&mut world, ANN), Err(Refusal::StillAlive(id("m"))));
    let events = [world.swing(ANN), world.wait(30 * SECOND)].concat();
    assert_eq!([EventKind::Died, EventKind::Revived].map(|kind| count(&events, kind)), [1, 0]);
    use_it(&mut world, ANN).unwrap();
}

#[test]
fn a_quest_counts_reaching_using_and_talking_from_when_it_is_taken() {
    let more = "npc = [{ id = 'n', talk = ['Hm.'] }]\nnpc_spawn = [{ npc = 'n', at = [0, 22] }]
        quest = [{ id = 'q', giver = 'n', tasks = [{ reach = 'it' }, { use = 'it', count = 2 }, { talk = 'n' }] }]";
    let mut world = with_prop("blocks = []\nuse = {}", more);
    world.join("ann", mm(0, 20_500));
    let (npc, quest) = (NpcId(1), id("q"));
    let done = |world: &World| {
        let status = world.sheet(ANN).quest(world.realm.atlas().content(), quest).unwrap();
        (Vec::from_iter(status.tasks.iter().map(|task| task.done)), status.stage)
    };
    for _ in 0..2 {
        world.tell(ANN, Command::Talk(npc)).unwrap();
        world.tell(ANN, Command::QuestTake { npc, quest }).unwrap();
        use_it(&mut world, ANN).unwrap();
        assert_eq!(done(&world), (vec![1, 1, 0], QuestStage::UnderWay));
        world.tell(ANN, Command::QuestAbandon(quest)).unwrap();
    }
    world.run_to(ANN, m(0, 19));
    world.tell(ANN, Command::QuestTake { npc, quest }).unwrap();
    for command in [Command::Talk(npc), Command::UseProp(PropId(1)), Command::UseProp(PropId(1))] {
        world.tell(ANN, command).unwrap();
    }
    assert_eq!(done(&world), (vec![0, 2, 1], QuestStage::UnderWay));
    world.run_to(ANN, mm(0, 20_500));
    assert_eq!(done(&world).1, QuestStage::Ready);
}

#[test]
fn a_reload_keeps_what_has_become_of_props_unless_one_has_moved() {
    let mut world = with_prop("door = true\nuse = {}", "");
    world.join("ann", m(0, 19));
    use_it(&mut world, ANN).unwrap();
    world.run_to(ANN, mm(0, 20_300));
    let mut content = waystone_core::Content::clone(world.realm.atlas().content());
    content.player.health += 1;
    world.step([Input::Reload(content.clone().into())]);
    assert!(is_open(&world, 1));
    content.prop_spawns[0].at =
        content.prop_spawns[0].at + Point { x: Length::millimetres(500), z: Length::ZERO };
    world.step([Input::Reload(content.into())]);
    assert!(
        !is_open(&world, 1)
            && world.field().unit(UnitId::Player(ANN)).unwrap().body.position.z
                < Length::metres(20)
    );
}

#[test]
fn a_rule_that_its_owner_cannot_have_is_a_fault() {
    let text = "land = [{ id = 'a' }]
        monster = [{ id = 'm', rule = [{ when = 'used', do.say = 'Hm.' }, { when = 'hit', do.open = 'dor' }] }]
        prop = [{ id = 'door', door = true, blocks = ['sight'], rule = [{ when = 'hit', do.flee_ms = 50 }, { when = 'used', do.say = 'Hm.' }] },
            { id = 'rock', use.spends = true, rule = [{ when = 'entered', do.say = 'Hm.' }] }]";
    let report = waystone_content::parse(text).unwrap_err();
    assert_eq!(
        Vec::from_iter(report.faults().iter().map(|fault| fault.message.as_str())),
        [
            "`rule.when` of monster `m`: happens only to a prop",
            "there is no prop `dor`",
            "`blocks` of prop `door`: whatever blocks anything must block \"feet\" too",
            "`rule.when` of prop `door`: a prop knows only \"used\", \"entered\", \"exited\" and { signal = ... }",
            "`rule.do.flee_ms` of prop `door`: only a monster can do this",
            "`rule.when` of prop `door`: never happens, as this prop has no `use`",
            "`use.spends` of prop `rock`: does nothing unless it `needs` an `item`",
            "`rule.when` of prop `rock`: never happens, as this prop is solid; set `blocks = []`",
        ]
    );
}
