//! The verbs of a fight: targets, casts, items, classes and duels.

use waystone_core::{Aim, Command, Name, Point, UnitId};

use super::{PlayerAction, Verb, always, command, item_ref, player};
use crate::scenario::actor::Actor;
use crate::scenario::controls::Aid;
use crate::scenario::names::MonsterName;
use crate::scenario::roster::Roster;
use crate::scenario::runner::RunResult;
use crate::scenario::words::{Parsed, Words};

/// An aim as it is written. A player's id is known only once they have joined.
#[derive(Clone, Copy)]
enum Mark {
    Monster(MonsterName),
    Player(Name),
    Point(Point),
}

impl Mark {
    fn aim(self, actor: &mut Actor<'_>) -> RunResult<Aim> {
        Ok(match self {
            Self::Monster(name) => Aim::Unit(UnitId::Monster(actor.monster(name)?)),
            Self::Player(name) => Aim::Unit(UnitId::Player(actor.runner.online(name)?)),
            Self::Point(point) => Aim::Point(point),
        })
    }
}

pub(super) const DUEL: &[(&str, Verb)] = &[
    ("with", |words, roster| {
        let other = player(words, roster)?;
        command(move |actor| Ok(Command::DuelAsk(actor.runner.online(other)?)))
    }),
    ("cancel", |_, _| always(Command::DuelCancel)),
];

pub(super) fn target(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<PlayerAction> {
    let kinds: [(&str, Verb); 3] = [
        ("monster", |words, roster| {
            let name = MonsterName::read(words, roster)?;
            command(move |actor| Ok(Command::Target(Some(actor.monster(name)?))))
        }),
        ("player", |words, roster| {
            let name = player(words, roster)?;
            command(move |actor| Ok(Command::TargetPlayer(actor.runner.online(name)?)))
        }),
        ("none", |_, _| always(Command::Target(None))),
    ];
    words.choose("a kind of target", &kinds)?(words, roster)
}

pub(super) fn fight(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<PlayerAction> {
    words.expect("monster")?;
    let name = MonsterName::read(words, roster)?;
    let stands = words.eat("from") && words.expect("here").map(|()| true)?;
    let mut aids = Vec::new();
    if words.eat("with") {
        let skills = roster.content.skills.keys().map(|id| (id.0.as_str(), Aid::Skill(*id)));
        let choices = Vec::from_iter(skills);
        while aids.is_empty() || words.peek().is_some() {
            aids.push(match words.eat("item") {
                true => Aid::Item(words.id("an item", &roster.content.items)?),
                false => words.choose("a skill, or `item` and an item", &choices)?,
            });
        }
    }
    Ok(Box::new(move |actor| actor.fight(name, stands, aids.clone())))
}

pub(super) fn cast(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<PlayerAction> {
    let skill = words.id("a skill", &roster.content.skills)?;
    match mark(words, roster)? {
        Some(mark) => command(move |actor| Ok(Command::CastAt(skill, mark.aim(actor)?))),
        None => always(Command::Cast(skill)),
    }
}

pub(super) fn use_item(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<PlayerAction> {
    let (item, mark) = (item_ref(words, roster)?, mark(words, roster)?);
    command(move |actor| match mark {
        Some(mark) => Ok(Command::UseAt(actor.place(item)?, mark.aim(actor)?)),
        None => Ok(Command::Use(actor.place(item)?)),
    })
}

pub(super) fn choose_class(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<PlayerAction> {
    always(Command::ChooseClass(words.id("a class", &roster.content.classes)?))
}

/// What follows `at`, if that comes next.
fn mark(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<Option<Mark>> {
    type Kind = fn(&mut Words<'_>, &Roster<'_>) -> Parsed<Mark>;
    const KINDS: [(&str, Kind); 2] = [
        ("monster", |words, roster| MonsterName::read(words, roster).map(Mark::Monster)),
        ("player", |words, roster| player(words, roster).map(Mark::Player)),
    ];
    if !words.eat("at") {
        return Ok(None);
    }
    if words.is_at_number() {
        return Ok(Some(Mark::Point(words.exact_point()?)));
    }
    words.choose("a place or a kind of unit", &KINDS)?(words, roster).map(Some)
}
