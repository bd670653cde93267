//! The check of combat: each refusal beside its accepted twin, as in `refusals.rs`.

use std::path::Path;

use waystone_content::parse;
use waystone_core::content::{Content, Part};

use crate::refusals::twins;

const ROWS: &str = "status = [{ id = 'hot', lasts_ms = 900 }]\n";

#[track_caller]
fn skill(keys: &str, reason: &str) {
    twins(&format!("{ROWS}skill = [{{ id = 'k', {keys} }}]"), reason);
}

#[track_caller]
fn status(keys: &str, reason: &str) {
    twins(&format!("status = [{{ id = 's', {keys} }}]"), reason);
}

#[track_caller]
fn rule(keys: &str, reason: &str) {
    let skill = "skill = [{ id = 'k', damage = 1 }]";
    twins(&format!("{ROWS}{skill}\nmonster = [{{ id = 'm', rule = [{{ {keys} }}] }}]"), reason);
}

#[test]
fn an_entry_holds_one_effect_trigger_or_deed() {
    skill("effects = [{ damage = 1< }, {|,> push = 1 }]", "needs exactly one effect");
    skill("effects = [{ damage = <1|'much'> }]", "`damage` must be a whole number");
    skill("effects = [{ damage = { weapon = 1<|, health = 1> } }]", "exactly one of `weapon`");
    skill("damage = 1, shape = { cone = 9<|, line = 1> }", "exactly one of `circle`");
    skill("damage = 1, shape = <{ circle = 2 }|'circle'>", "`shape` needs a value for `circle`");
    rule("when = { within = 2<|, beyond = 1> }, do.say = 'x'", "needs exactly one trigger");
    rule("when = 'hit', do = { say = 'x'<|, phase = 2> }", "needs exactly one thing to do");
}

#[test]
fn a_name_that_is_nowhere_is_found_however_it_is_written() {
    skill("effects = [{ apply = '<hot|hto>' }]", "there is no status `hto`");
    skill("effects = [{ damage = 1, if.has = '<hot|cold>' }]", "`cold`");
    rule("when = 'hit', do.cast = '<k|q>'", "`q`");
    rule("when = 'hit', do = [{ say = 'x' }, { summon = '<m|q>' }]", "`q`");
    twins(&format!("{ROWS}class = [{{ id = 'c', skills = [<|'q'>] }}]"), "`q`");
    twins("status = [{ id = 's' }]\nplayer.statuses = ['<s|q>']\nclass = [{ id = 'c' }]", "`q`");
    twins("player.health = <1|0>\nclass = [{ id = 'c' }]", "`health` of [player]");
    twins(
        "item = [{ id = 'x', equip.slot = '<ring|rign>' }]\nworld.slots = ['ring']",
        "`slot` cannot be `rign`",
    );
}

#[test]
fn a_key_that_does_nothing_is_a_fault() {
    skill("effects = [{ damage = 1<|, count = 2> }]", "does nothing without `summon`");
    skill("damage = 1, shape.<circle|line> = 2, at = 'point'", "unless the shape is a circle");
    skill("damage = 1, follows = true<, shape.cone = 9|>", "a circle, a cone or a line");
    skill("effects = [{ damage.<weapon|hit> = 1 }]", "only `on_hit` and `on_hurt` follow a hit");
    skill("effects = [{ heal = 1 }]<, aims_at = 'allies'|>", "would help enemies");
    skill("effects = [{ <heal|damage> = 1 }], aims_at = 'allies'", "does nothing to allies");
    skill("effects = [{ taunt = true<|, on = 'self'> }]", "the unit that it comes from");
    skill("damage = 1, cost = <0|5>", "cannot be paid");
    status("effects = [{ damage = 1 }]<, every_ms = 50|>", "need `every_ms`");
    status("on_end = [{ damage = 1 }]<, lasts_ms = 50|>", "never happens without `lasts_ms`");
    status("effects = [{ damage = 1 }], every_ms = 900, lasts_ms = <900|800>", "never comes");
    status("on_death = [{ heal = 1<, on = 'self'|> }]", "a holder who has just died");
    rule("when = 'hit', phase = <1|2>, do.say = 'x'", "no rule sets phase 2");
    rule("when = '<hit|engaged>', cooldown_ms = 50, do.say = 'x'", "at most once a fight");
    rule("when = '<hit|spawned>', do.flee_ms = 50", "does nothing outside a fight");
    rule("when = 'hit', do = { <say|signal> = 'x' }", "no rule waits for the signal `x`");
    rule("when = 'hit', do = { <cast|say> = 'k', at = 'random' }", "does nothing without `cast`");
}

#[test]
fn a_loop_within_a_tick_is_a_fault_and_one_that_takes_time_a_warning() {
    let looping = "effects = [{ cast = 'k' }]<, shape.projectile = 9|>";
    skill(looping, "could loop for ever within one tick: skill `k` sets off skill `k`");
    rule("when.signal = 'x', do.signal = 'x'<, cooldown_ms = 50|>", "could loop for ever");
    for (keys, by_way_of) in [
        ("rule = [{ when = 'death', do.summon = 'ADD' }]", ""),
        ("rule = [{ when = 'hit', do.summon = 'ADD' }]", ""),
        ("rule = [{ when.health_below = 0.6, do.summon = 'ADD' }]", ""),
        ("rule = [{ when.every_ms = 5000, do.summon = 'ADD' }]", ""),
        ("skills = ['bud']", "skill `bud` sets off "),
        ("statuses = ['ripe']", "status `ripe` sets off "),
    ] {
        let game = format!(
            "land = [{{ id = 'a' }}]\nmonster = [{{ id = 'drop' }}, {{ id = 'slime', {keys} }}]
            skill = [{{ id = 'bud', shape = 'self', effects = [{{ summon = 'ADD' }}] }}]
            status = [{{ id = 'ripe', on_death = [{{ summon = 'ADD' }}] }}]"
        );
        let warnings = |add: &str| parse(&game.replace("ADD", add)).unwrap().warnings();
        let path = format!("monster `slime` sets off {by_way_of}monster `slime`");
        assert_eq!(warnings("slime"), [format!("this could go on for ever: {path}")]);
        assert_eq!(warnings("drop"), [""; 0]);
    }
}

fn parts(game: &Content) -> Vec<Part> {
    let steps = game.skills.values().flat_map(|skill| skill.all_steps());
    let effects = steps.flat_map(|step| step.effects());
    let statuses = game.statuses.values().flat_map(|status| status.effect_lists());
    let items = game.items.values().filter_map(|item| item.on_use.as_ref());
    let effects = effects
        .chain(statuses.flat_map(|(_, list)| list.iter().copied()))
        .chain(items.flat_map(|on_use| on_use.all_effects()));
    let rules = || game.monsters.values().flat_map(|kind| &kind.rules);
    (effects.map(|effect| Part::Effect(effect.op.kind())))
        .chain(rules().map(|rule| Part::Trigger(rule.when.kind())))
        .chain(rules().flat_map(|rule| &rule.deeds).map(|deed| Part::Deed(deed.kind())))
        .collect()
}

#[test]
fn the_example_arena_uses_every_part_but_those_of_props_and_has_no_warning() {
    let game =
        waystone_content::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/arena"))
            .unwrap();
    let used = parts(&game);
    let unused = Vec::from_iter(Part::all().filter(|part| !used.contains(part)));
    let of_props =
        "[Trigger(Used), Trigger(Entered), Trigger(Exited), Deed(Open), Deed(Shut), Deed(Toggle)]";
    assert_eq!(format!("{unused:?}"), of_props);
    assert_eq!(game.warnings(), [""; 0]);
}
