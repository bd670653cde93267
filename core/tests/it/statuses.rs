//! Statuses: their timing, stacks, modifiers and blocks, and what they set off.

use waystone_core::{
    Angle, Command, Event, EventKind, Gait, Input, Intent, Length, Refusal, UnitId, caps,
};

use crate::world::{ANN, ATTACK, BASE, SECOND, World, count, game, hits, id, m, monster};

const ME: UnitId = UnitId::Player(ANN);

/// Ann stands by a dummy. `take` gives her the status `it`, and `give` gives it to the dummy.
fn text(status: &str) -> String {
    format!(
        "spawn = [{{ monster = 'dummy', at = [0, 21] }}]
        player.unarmed = {{ damage = 10, swing_ms = 1000 }}
        skill = [
            {{ id = 'take', innate = true, cast_ms = 50, shape = 'self', effects = [{{ apply = 'it' }}] }},
            {{ id = 'give', innate = true, cast_ms = 50, effects = [{{ apply = 'it' }}] }},
            {{ id = 'cure', innate = true, cast_ms = 50, shape = 'self', effects = [{{ remove = 'it' }}] }},
            {{ id = 'leap', innate = true, shape = 'self', effects = [{{ dash = 3 }}] }},
            {{ id = 'boom', shape.circle = 3, effects = [{{ damage = 7 }}] }},
        ]
        [[status]]
        id = 'it'
        {status}"
    )
}

fn world_with(status: &str) -> World {
    let mut world = World::new(&text(status));
    world.join("ann", m(0, 20));
    world
}

fn statuses(world: &World, unit: UnitId) -> Vec<(String, u32)> {
    let view = world.view(ANN);
    view.statuses(unit).map(|shown| (shown.id.to_string(), shown.stacks)).collect()
}

#[test]
fn its_periods_begin_one_after_it_is_applied_and_the_last_comes_as_it_ends() {
    let mut world = world_with("lasts_ms = 3000\nevery_ms = 1000\neffects = [{ damage = 4 }]");
    world.cast(ANN, "give");
    assert_eq!([(); 2].map(|()| world.until(EventKind::Hit)), [SECOND; 2]);
    let last = Vec::from_iter(world.wait(SECOND).iter().map(Event::kind));
    assert_eq!(last, [EventKind::Hit, EventKind::StatusEnded]);
    assert_eq!((hits(&world.wait(3 * SECOND)), world.monster(1).condition.health), (vec![], 988));
}

#[test]
fn applying_it_again_adds_a_stack_and_time_but_keeps_its_beat() {
    let mut world =
        world_with("lasts_ms = 2000\nevery_ms = 1000\nstacks = 2\neffects = [{ damage = 4 }]");
    (0..3).for_each(|_| _ = world.cast(ANN, "give"));
    assert_eq!(statuses(&world, monster(1)), [("it".into(), 2)]);
    assert_eq!(world.until(EventKind::Hit), SECOND - 4);
    assert_eq!(hits(&world.wait(SECOND)), [(monster(1), 8)]);
    assert_eq!(world.until(EventKind::StatusEnded), 4);
}

#[test]
fn a_slow_holds_for_exactly_its_time_and_says_beforehand_when_it_ends() {
    let mut world = world_with("lasts_ms = 1000\npace = 0.5");
    world.cast(ANN, "take");
    let (mobility, now) = (world.view(ANN).mobility(ME), world.field().tick());
    let east = Intent::going(Gait::Run, Angle::EAST);
    let mut foreseen = world.unit(ANN).body;
    foreseen.follow(east);
    let ticks = waystone_core::Ticks(2 * SECOND);
    mobility.advance(&mut foreseen, ticks, now + ticks, world.field().terrain());
    world.hold(ANN, east);
    world.wait(2 * SECOND - 1);
    assert_eq!(world.unit(ANN).body, foreseen);
    assert!(foreseen.position.within(Length::millimetres(5), crate::world::mm(4650, 20_000)));
}

#[test]
fn modifiers_change_what_is_dealt_and_taken() {
    for (skill, status, damage) in [
        ("take", "damage = 3", 13),
        ("take", "damage = 2\ndeals = 1.5", 18),
        ("give", "armour = 4", 6),
        ("give", "armour = 2\ntakes = 0.5", 4),
        ("give", "takes = 0", 1),
    ] {
        let mut world = world_with(status);
        world.cast(ANN, skill);
        assert_eq!(hits(&world.swing(ANN)), [(monster(1), damage)], "{status}");
    }
    let mut world = world_with("haste = 2");
    world.cast(ANN, "take");
    assert_eq!(hits(&[world.hold(ANN, ATTACK), world.wait(2 * SECOND - 1)].concat()).len(), 4);
}

#[test]
fn each_block_stops_its_own_thing_and_no_other() {
    let can = |blocks: &str| {
        let mut world = world_with(&format!("blocks = [{blocks}]"));
        world.cast(ANN, "take");
        let swings = !hits(&world.swing(ANN)).is_empty();
        world.hold(ANN, Intent::going(Gait::Walk, Angle::EAST));
        let moves = world.unit(ANN).body.position != m(0, 20);
        (swings, moves, world.tell(ANN, Command::Cast(id("leap"))).err())
    };
    assert_eq!(can(""), (true, true, None));
    assert_eq!(can("'move'"), (true, false, Some(Refusal::CannotMove)));
    assert_eq!(can("'act'"), (false, true, Some(Refusal::CannotAct)));
    assert_eq!(can("'skills'"), (true, true, Some(Refusal::CannotCast)));

    let mut world = world_with("blocks = ['damage']");
    world.cast(ANN, "give");
    let events = world.swing(ANN);
    assert_eq!((hits(&events), count(&events, EventKind::Immune)), (vec![], 1));
}

#[test]
fn it_goes_through_a_gate_and_offline_but_not_through_death() {
    let mut world = world_with("lasts_ms = 60_000");
    world.cast(ANN, "take");
    world.run_to(ANN, m(0, -10));
    assert_eq!((world.zone(ANN).land(), statuses(&world, ME).len()), (id("waste"), 1));
    let mut saved = world.leave(ANN);
    let left = saved.statuses[0].left.unwrap().0;
    assert!((40 * SECOND..55 * SECOND).contains(&left), "{left}");
    world.wait(60 * SECOND);
    world.rejoin(saved.clone());
    assert_eq!(world.until(EventKind::StatusEnded), left - 1);

    let mut world = World::new(&text("").replace("'dummy'", "'reaper'"));
    (saved.land, saved.position) = (id("field"), m(0, 20));
    let ann = world.rejoin(saved);
    assert_eq!(statuses(&world, ME).len(), 1);
    world.until(EventKind::Died);
    assert_eq!(world.leave(ann).statuses, []);
}

#[test]
fn a_reload_drops_a_status_that_is_gone_and_cuts_one_that_is_shorter() {
    let mut world = world_with("lasts_ms = 60_000");
    world.cast(ANN, "take");
    world.step([Input::Reload(game(BASE, &text("lasts_ms = 1000")).into())]);
    assert!(world.until(EventKind::StatusEnded) <= SECOND);
    world.cast(ANN, "take");
    world.step([Input::Reload(game(BASE, "").into())]);
    assert_eq!(world.leave(ANN).statuses, []);
}

#[test]
fn removing_it_skips_what_its_end_would_do() {
    let mut world = world_with("lasts_ms = 1000\non_end = [{ damage = 9 }]");
    world.cast(ANN, "take");
    assert_eq!(hits(&world.wait(SECOND)), [(ME, 9)]);
    world.cast(ANN, "take");
    assert_eq!(count(&world.cast(ANN, "cure"), EventKind::StatusEnded), 1);
    assert_eq!(hits(&world.wait(2 * SECOND)), []);
}

#[test]
fn a_holder_who_dies_of_its_last_period_still_sets_off_its_death() {
    let status = "lasts_ms = 1000\nevery_ms = 1000\neffects = [{ damage = 1000 }]\non_death = [{ cast = 'boom' }]";
    let pair = "at = [0, 21] }, { monster = 'dummy', at = [0, 23.5] }";
    let mut world = World::new(&text(status).replace("at = [0, 21] }", pair));
    world.join("ann", m(0, 20));
    world.cast(ANN, "give");
    assert_eq!(hits(&world.wait(SECOND)), [(monster(1), 1000), (monster(2), 7)]);
}

#[test]
fn a_monster_that_gives_up_loses_its_statuses() {
    let mut world = world_with("every_ms = 50\neffects = [{ damage = 1 }]");
    world.cast(ANN, "give");
    world.run_to(ANN, m(0, -10));
    world.wait(SECOND);
    assert_eq!(world.field().details(monster(1)), Default::default());
    assert_eq!(world.monster(1).condition.health, 1000);
}

#[test]
fn one_status_too_many_takes_the_place_of_the_first_to_end() {
    let numbers = 0..=caps::STATUSES;
    let row =
        |n: usize| format!("{{ id = 's{n}', lasts_ms = {} }},", if n == 3 { 5000 } else { 9000 });
    let mut world = World::new(&format!(
        "status = [{}]\nskill = [{{ id = 'all', innate = true, shape = 'self', effects = [{}] }}]",
        String::from_iter(numbers.clone().map(row)),
        String::from_iter(numbers.map(|n| format!("{{ apply = 's{n}' }},"))),
    ));
    world.join("ann", m(0, 0));
    assert!(world.cast(ANN, "all").contains(&Event::StatusEnded { unit: ME, status: id("s3") }));
    assert_eq!(statuses(&world, ME).len(), caps::STATUSES);
}

#[test]
fn a_cast_is_not_broken_off_by_the_status_that_it_gives_its_caster() {
    let mut world = world_with("lasts_ms = 1000\nblocks = ['act']");
    let events = world.cast(ANN, "take");
    assert_eq!(count(&events, EventKind::StatusApplied), 1);
    assert_eq!(count(&events, EventKind::Interrupted), 0);
}
