//! What can be said of one player or monster.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use waystone_core::inventory::Place;
use waystone_core::{ItemId, LandId, Length, Point, QuestId, SkillId, StatusId};

use super::subject::Subject;
use crate::scenario::roster::Roster;
use crate::scenario::words::{Parsed, Words};

const NOT_REMEMBERED: &str = "only a player's numbers are remembered; write a number";

/// How a number must stand to `to`.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    allowed: &'static [Ordering],
    /// None for what a player last had when they said to `remember`.
    to: Option<f64>,
}

pub(super) struct Fact {
    claim: Claim,
    is_denied: bool,
}

#[derive(Clone, Copy)]
enum Claim {
    Number(&'static str, Measure, Comparison),
    Has(ItemId, Comparison),
    Alive(bool),
    Online,
    In(LandId),
    Within(Length, Point),
    Wears(ItemId),
    Knows(SkillId),
    Status(StatusId),
    Finished(QuestId),
}

type Measure = fn(&Subject<'_>) -> f64;
type Reader = fn(&mut Words<'_>, &Roster<'_>) -> Parsed<Claim>;

#[derive(Clone, Copy)]
enum Word {
    Number(&'static str, Measure),
    Other(Reader),
}

const fn number(name: &'static str, measure: Measure) -> (&'static str, Word) {
    (name, Word::Number(name, measure))
}

const OF_UNITS: [(&str, Word); 8] = [
    number("health", |it| it.health.into()),
    number("shield", |it| it.shield.into()),
    number("x", |it| f64::from(it.at.x.to_millimetres()) / 1e3),
    number("z", |it| f64::from(it.at.z.to_millimetres()) / 1e3),
    ("alive", Word::Other(|_, _| Ok(Claim::Alive(true)))),
    ("dead", Word::Other(|_, _| Ok(Claim::Alive(false)))),
    (
        "status",
        Word::Other(|words, roster| {
            words.id("a status", &roster.content.statuses).map(Claim::Status)
        }),
    ),
    (
        "within",
        Word::Other(|words, _| {
            let range =
                Length::millimetres((words.number(0.0..=1_000.0_f64)? * 1e3).round() as i32);
            words.expect("of")?;
            Ok(Claim::Within(range, words.point()?))
        }),
    ),
];

const OF_MONSTERS: [(&str, Word); 1] = [number("phase", |it| it.phase().into())];

const OF_PLAYERS: [(&str, Word); 12] = [
    number("level", |it| it.sheet.level(it.content).into()),
    number("experience", |it| it.sheet.experience as f64),
    number("gold", |it| it.sheet.gold as f64),
    number("kills", |it| it.score.kills.into()),
    number("deaths", |it| it.score.deaths.into()),
    number("unanswered_kills", |it| it.score.unanswered_kills.into()),
    (
        "has",
        Word::Other(|words, roster| {
            let (least, item) = (words.count()?, words.id("an item", &roster.content.items)?);
            let at_least =
                Comparison { allowed: &[Greater, Equal], to: Some(least.unwrap_or(1).into()) };
            let is_compared =
                least.is_none() && words.clone().choose("", &Comparison::SIGNS).is_ok();
            Ok(Claim::Has(item, if is_compared { Comparison::read(words)? } else { at_least }))
        }),
    ),
    (
        "wears",
        Word::Other(|words, roster| words.id("an item", &roster.content.items).map(Claim::Wears)),
    ),
    (
        "knows",
        Word::Other(|words, roster| words.id("a skill", &roster.content.skills).map(Claim::Knows)),
    ),
    (
        "finished",
        Word::Other(|words, roster| {
            words.id("a quest", &roster.content.quests).map(Claim::Finished)
        }),
    ),
    ("in", Word::Other(|words, roster| words.id("a land", &roster.content.lands).map(Claim::In))),
    ("online", Word::Other(|_, _| Ok(Claim::Online))),
];

impl Comparison {
    pub(super) const SOME: Self = Self { allowed: &[Greater], to: Some(0.0) };
    pub(super) const NONE: Self = Self { allowed: &[Equal], to: Some(0.0) };
    const SIGNS: [(&str, &[Ordering]); 10] = [
        ("=", &[Equal]),
        ("==", &[Equal]),
        ("!=", &[Less, Greater]),
        ("<", &[Less]),
        ("<=", &[Less, Equal]),
        (">", &[Greater]),
        (">=", &[Greater, Equal]),
        ("≠", &[Less, Greater]),
        ("≤", &[Less, Equal]),
        ("≥", &[Greater, Equal]),
    ];

    /// For what is not a player's, and so is never remembered.
    pub(super) fn with_a_number(words: &mut Words<'_>) -> Parsed<Self> {
        let comparison = Self::read(words)?;
        if comparison.to.is_none() { Err(words.error(NOT_REMEMBERED)) } else { Ok(comparison) }
    }

    fn read(words: &mut Words<'_>) -> Parsed<Self> {
        let allowed = words.choose("a comparison", &Self::SIGNS)?;
        Ok(Self {
            allowed,
            to: (!words.eat("remembered")).then(|| words.number(-1e15..=1e15)).transpose()?,
        })
    }

    pub(super) fn holds(self, value: f64, remembered: impl FnOnce() -> Option<f64>) -> bool {
        let order = self.to.or_else(remembered).and_then(|to| value.partial_cmp(&to));
        order.is_some_and(|order| self.allowed.contains(&order))
    }

    fn holds_of(self, it: &Subject<'_>, measure: impl Fn(&Subject<'_>) -> f64) -> bool {
        self.holds(measure(it), || it.as_remembered().as_ref().map(&measure))
    }

    /// What was remembered, if that is what it compares with.
    fn beside(self, it: &Subject<'_>, measure: impl Fn(&Subject<'_>) -> f64) -> String {
        let then =
            || it.as_remembered().map_or("nothing".into(), |then| measure(&then).to_string());
        if self.to.is_some() { String::new() } else { format!(", and remembered {}", then()) }
    }
}

impl Fact {
    /// Whether it compares with what a player remembered.
    pub(super) fn needs_a_memory(&self) -> bool {
        matches!(self.claim, Claim::Number(.., it) | Claim::Has(_, it) if it.to.is_none())
    }

    pub(super) fn of_a_player(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<Self> {
        Self::read(words, roster, "a fact of a player", &[&OF_UNITS[..], &OF_PLAYERS].concat())
    }

    pub(super) fn of_a_monster(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<Self> {
        let choices = [&OF_UNITS[..], &OF_MONSTERS].concat();
        let fact = Self::read(words, roster, "a fact of a monster", &choices)?;
        if fact.needs_a_memory() { Err(words.error(NOT_REMEMBERED)) } else { Ok(fact) }
    }

    fn read(
        words: &mut Words<'_>,
        roster: &Roster<'_>,
        what: &str,
        choices: &[(&str, Word)],
    ) -> Parsed<Self> {
        words.eat("is");
        let is_denied = words.eat("not");
        let claim = match words.choose(what, choices)? {
            Word::Number(name, measure) => Claim::Number(name, measure, Comparison::read(words)?),
            Word::Other(read) => read(words, roster)?,
        };
        Ok(Self { claim, is_denied })
    }

    pub(super) fn holds(&self, it: &Subject<'_>) -> bool {
        self.is_denied
            != match self.claim {
                Claim::Number(_, measure, comparison) => comparison.holds_of(it, measure),
                Claim::Has(item, comparison) => {
                    comparison.holds_of(it, |it| it.sheet.bag.count(item) as f64)
                }
                Claim::Alive(is_alive) => is_alive == (it.health > 0),
                Claim::Online => it.is_online,
                Claim::In(land) => it.land == land,
                Claim::Within(range, place) => it.at.within(range, place),
                Claim::Wears(item) => it
                    .sheet
                    .bag
                    .iter()
                    .any(|(place, stack)| stack.item == item && matches!(place, Place::Worn(_))),
                Claim::Knows(skill) => it.sheet.knows(it.content, skill),
                Claim::Status(status) => it.statuses().contains(&status),
                Claim::Finished(quest) => it.sheet.quests.has_finished(quest),
            }
    }

    /// What is really so of the matter, as a predicate.
    pub(super) fn found(&self, it: &Subject<'_>) -> String {
        let either = |yes: &str, no: &str, id| {
            format!("{} {id}", if self.holds(it) != self.is_denied { yes } else { no })
        };
        match self.claim {
            Claim::Number(name, measure, to) => {
                format!("has {name} = {}{}", measure(it), to.beside(it, measure))
            }
            Claim::Has(item, to) => {
                let count = |it: &Subject<'_>| it.sheet.bag.count(item) as f64;
                format!("has {} {item}{}", count(it), to.beside(it, count))
            }
            Claim::Alive(_) if it.health == 0 => "is dead".into(),
            Claim::Alive(_) => format!("is alive, with {} health", it.health),
            Claim::Online => if it.is_online { "is online" } else { "is offline" }.into(),
            Claim::In(_) | Claim::Within(..) => format!("is at {} in {}", it.at, it.land),
            Claim::Wears(id) => either("wears", "does not wear", id.0),
            Claim::Knows(id) => either("knows", "does not know", id.0),
            Claim::Status(id) => either("has the status", "lacks the status", id.0),
            Claim::Finished(id) => either("has finished", "has not finished", id.0),
        }
    }
}
