//! Checks of the rules of monsters and props.

use std::collections::BTreeSet;

use super::{At, Table, effects, limits, props};
use crate::Word;
use crate::content::{
    AiRule, Barrier, Content, Deed, DeedKind, MonsterKind, Pick, PropKind, Side, Trigger,
};

const PHASES: u32 = 16;

/// The signals that some rule gives, and those that some rule waits for.
#[derive(Default)]
pub(super) struct Signals {
    given: BTreeSet<Word>,
    heard: BTreeSet<Word>,
}

impl Signals {
    pub(super) fn of(content: &Content) -> Self {
        let mut signals = Self::default();
        for (_, _, rule) in content.rules() {
            if let Trigger::Signal(word) = rule.when {
                signals.heard.insert(word);
            }
            for deed in &rule.deeds {
                if let Deed::Signal(word) = *deed {
                    signals.given.insert(word);
                }
            }
        }
        signals
    }
}

impl Content {
    /// Every rule, with the table and the row that has it.
    pub(super) fn rules(&self) -> impl Iterator<Item = (Table, Word, &AiRule)> {
        let monsters = self.monsters.iter().map(|(id, kind)| (Table::Monster, id.0, &kind.rules));
        let props = self.props.iter().map(|(id, kind)| (Table::Prop, id.0, &kind.rules));
        monsters
            .chain(props)
            .flat_map(|(table, id, rules)| rules.iter().map(move |rule| (table, id, rule)))
    }
}

/// Whose rule it is.
#[derive(Clone, Copy)]
pub(super) enum Owner<'a> {
    Monster(&'a MonsterKind),
    Prop(&'a PropKind),
}

/// Whether the rule's trigger, phases and deeds are ones that its owner has.
fn suits(at: &mut At<'_>, rule: &AiRule, owner: Owner<'_>) -> bool {
    let is_a_props = matches!(rule.when, Trigger::Used | Trigger::Entered | Trigger::Exited);
    let Owner::Prop(kind) = owner else {
        return at.key("when").require(!is_a_props, "happens only to a prop");
    };
    let why = "a prop knows only \"used\", \"entered\", \"exited\" and { signal = ... }";
    let mut suits =
        at.key("when").require(is_a_props || matches!(rule.when, Trigger::Signal(_)), why);
    let can_happen = rule.when != Trigger::Used || kind.on_use.is_some();
    at.key("when").require(can_happen, "never happens, as this prop has no `use`");
    let is_solid = !kind.is_door && kind.blocks != Barrier::NONE;
    let can_happen = !(is_solid && matches!(rule.when, Trigger::Entered | Trigger::Exited));
    at.key("when").require(can_happen, "never happens, as this prop is solid; set `blocks = []`");
    suits &= at.key("phase").require(rule.phases.is_empty(), "a prop has no phases");
    for (index, deed) in rule.deeds.iter().enumerate().take(limits::PARTS) {
        use DeedKind::*;
        let is_a_monsters =
            matches!(deed.kind(), Despawn | Cast | Flee | KeepRange | Phase | CallForHelp);
        suits &= at
            .key("do")
            .key(index)
            .key(deed.kind().key())
            .require(!is_a_monsters, "only a monster can do this");
    }
    suits
}

pub(super) fn rule(at: &mut At<'_>, rule: &AiRule, owner: Owner<'_>, signals: &Signals) {
    if !suits(at, rule, owner) {
        return;
    }
    props::requirement(at, &rule.needs);
    trigger(&mut at.key("when").key(rule.when.kind().key()), rule.when, signals);
    rule.chance.into_iter().for_each(|chance| at.key("chance").share(chance));
    at.key("cooldown_ms").time(rule.cooldown, 0);
    let is_once = matches!(
        rule.when,
        Trigger::Engaged
            | Trigger::Spawned
            | Trigger::Death
            | Trigger::After(_)
            | Trigger::HealthBelow(_)
    );
    let why = "does nothing, as the rule fires at most once a fight";
    at.key("cooldown_ms").require(!is_once || rule.cooldown.0 == 0, why);
    if let Owner::Monster(kind) = owner
        && at.key("phase").count(rule.phases.len(), limits::PARTS)
    {
        for &phase in &rule.phases {
            let mut deeds = kind.rules.iter().flat_map(|rule| &rule.deeds);
            let is_set = phase == 1 || deeds.any(|deed| *deed == Deed::Phase(phase));
            at.key("phase").require(is_set, format_args!("no rule sets phase {phase}"));
        }
    }
    at.key("do").require(!rule.deeds.is_empty(), "a rule needs something to do");
    at.each("do", &rule.deeds, limits::PARTS, |at, row| deed(at, row, rule.when, signals));
}

fn trigger(at: &mut At<'_>, when: Trigger, signals: &Signals) {
    match when {
        Trigger::Engaged | Trigger::Spawned | Trigger::Hit | Trigger::Death => {}
        Trigger::Used | Trigger::Entered | Trigger::Exited => {}
        Trigger::Every(time) | Trigger::After(time) | Trigger::Resting(time) => {
            _ = at.time(time, 1)
        }
        Trigger::HealthBelow(share) | Trigger::AllyBelow(share) => at.share(share),
        Trigger::Within(range) | Trigger::Beyond(range) => at.reach(range),
        Trigger::Missing(status) => _ = at.status(status),
        Trigger::Signal(word) => {
            let is_given = signals.given.contains(&word);
            at.require(is_given, format_args!("no rule gives the signal `{word}`"));
        }
    }
}

fn deed(at: &mut At<'_>, deed: &Deed, when: Trigger, signals: &Signals) {
    let content = at.content;
    let mut own = at.key(deed.kind().key());
    let is_at_rest = matches!(when, Trigger::Spawned | Trigger::Resting(_));
    let needs_a_fight = matches!(deed, Deed::Flee(_) | Deed::CallForHelp(_));
    own.require(!(is_at_rest && needs_a_fight), "does nothing outside a fight");
    let needs_life = matches!(
        deed,
        Deed::Flee(_) | Deed::KeepRange(_) | Deed::Phase(_) | Deed::Apply(_) | Deed::Remove(_)
    );
    own.require(!(when == Trigger::Death && needs_life), "does nothing to a monster that has died");
    match *deed {
        Deed::Despawn => {}
        Deed::Cast(id, pick) if own.skill(id) => {
            let skill = &content.skills[&id];
            let is_hostile = skill.side() == Side::Enemies;
            let rule = format_args!("`{id}` needs an enemy, and a resting monster has none");
            own.require(!(is_at_rest && is_hostile && skill.needs_target()), rule);
            let fits = match pick {
                Pick::Cause => true,
                Pick::Itself => !is_hostile || !skill.needs_target(),
                Pick::Target | Pick::Random | Pick::Furthest => is_hostile,
            };
            at.key("at").require(fits, format_args!("is not on the side that `{id}` aims at"));
        }
        Deed::Cast(..) => {}
        Deed::Say(ref line) | Deed::Announce(ref line) => own.text(line, limits::SHOUT_BYTES),
        Deed::Flee(time) => _ = own.time(time, 1),
        Deed::KeepRange(range) => _ = own.millimetres(range, 0..=32_000),
        Deed::Phase(phase) => _ = own.range(phase, 1..=PHASES),
        Deed::Summon(kind, count) => effects::summons(at, kind, count),
        Deed::CallForHelp(range) => own.reach(range),
        Deed::Signal(word) => {
            let is_heard = signals.heard.contains(&word);
            own.require(is_heard, format_args!("no rule waits for the signal `{word}`"));
        }
        Deed::Apply(status) | Deed::Remove(status) => _ = own.status(status),
        Deed::Open(name) | Deed::Shut(name) | Deed::Toggle(name) => props::named(&mut own, name),
    }
}
