//! The verbs of a fight: targets, casts, items, classes and duels.

use waystone_core::{Aim, Command, MonsterId, Name, Point, UnitId};

use super::{PlayerAction, Verb, always, command, item_ref, player};
use crate::scenario::roster::Roster;
use crate::scenario::runner::{Actor, RunResult};
use crate::scenario::words::{Parsed, Words};

/// An aim as it is written. A player's id is known only once they have joined.
#[derive(Clone, Copy)]
enum Mark {
    Monster(MonsterId),
    Player(Name),
    Point(Point),
}

impl Mark {
    fn aim(self, actor: &Actor<'_>) -> RunResult<Aim> {
        Ok(match self {
            Self::Monster(id) => Aim::Unit(UnitId::Monster(id)),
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
        ("monster", |words, _| {
            always(Command::Target(Some(MonsterId(words.number(1..=u32::MAX)?))))
        }),
        ("player", |words, roster| {
            let name = player(words, roster)?;
            command(move |actor| Ok(Command::TargetPlayer(actor.runner.online(name)?)))
        }),
        ("none", |_, _| always(Command::Target(None))),
    ];
    words.choose("a kind of target", &kinds)?(words, roster)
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
        ("monster", |words, _| Ok(Mark::Monster(MonsterId(words.number(1..=u32::MAX)?)))),
        ("player", |words, roster| player(words, roster).map(Mark::Player)),
    ];
    if !words.eat("at") {
        return Ok(None);
    }
    if words.is_at_number() {
        return Ok(Some(Mark::Point(words.point()?)));
    }
    words.choose("a place or a kind of unit", &KINDS)?(words, roster).map(Some)
}
