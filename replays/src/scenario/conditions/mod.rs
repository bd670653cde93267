//! What `expect` and `never` lines say of the world.

mod facts;
mod subject;

use waystone_core::{Name, Point, Tick, UnitId, Zone};

use self::facts::{Comparison, Fact};
use self::subject::Subject;
use super::names::{MonsterName, PropName, called, position};
use super::pattern::Pattern;
use super::roster::Roster;
use super::runner::Runner;
use super::words::{Parsed, Words};

/// Clauses that must all hold.
pub(super) struct Condition(Vec<Clause>);

enum Clause {
    /// With no name, any one player.
    Player(Option<Name>, Vec<Fact>),
    Monster(MonsterName, Vec<Fact>),
    /// Whether it is open.
    Prop(PropName, bool),
    /// How many events have had the words of the pattern with this index.
    Events(usize, Comparison),
    Invariants,
}

/// What was so, in words, and where to look.
#[derive(Default)]
pub(super) struct Account {
    pub(super) words: String,
    pub(super) player: Option<Name>,
    /// If it was earlier than now.
    pub(super) tick: Option<Tick>,
}

#[derive(Clone, Copy)]
enum Opening {
    Player(Option<Name>),
    Monster,
    Prop,
    Event,
    NoEvent,
    Events,
    Invariants,
}

const OPENINGS: [(&str, Opening); 7] = [
    ("anyone", Opening::Player(None)),
    ("monster", Opening::Monster),
    ("prop", Opening::Prop),
    ("event", Opening::Event),
    ("no", Opening::NoEvent),
    ("events", Opening::Events),
    ("invariants", Opening::Invariants),
];

impl Condition {
    /// Reads the rest of a line. Its patterns are added to `patterns`.
    pub(super) fn read(
        words: &mut Words<'_>,
        roster: &Roster<'_>,
        patterns: &mut Vec<Pattern>,
    ) -> Parsed<Self> {
        words.split_at_signs();
        let players =
            roster.names.keys().map(|name| (name.0.as_str(), Opening::Player(Some(*name))));
        let openings = Vec::from_iter(players.chain(OPENINGS));
        let mut clauses = Vec::new();
        loop {
            let opening = words.clone().choose("", &openings).is_ok();
            match clauses.last_mut().filter(|_| !opening) {
                Some(Clause::Player(_, facts)) => facts.push(Fact::of_a_player(words, roster)?),
                Some(Clause::Monster(_, facts)) => facts.push(Fact::of_a_monster(words, roster)?),
                _ => {
                    let mut read = |words: &mut Words<'_>, openings| {
                        let opening = words
                            .choose("a player of a line above, or a kind of condition", openings)?;
                        Clause::read(opening, words, roster, patterns)
                    };
                    // A player may have the name of a kind of condition.
                    let start = words.clone();
                    clauses.push(read(words, &openings[..]).or_else(|fault| {
                        *words = start;
                        read(words, &OPENINGS).or(Err(fault))
                    })?);
                }
            }
            if !words.eat("and") {
                return Ok(Self(clauses));
            }
        }
    }

    fn holds(&self, runner: &Runner) -> bool {
        self.0.iter().all(|clause| clause.holds(runner))
    }

    /// Whether a `never` line of it fails now.
    pub(super) fn breaks_never(&self, runner: &Runner) -> bool {
        self.holds(runner) || self.misspelt(runner).is_some()
    }

    /// Whether an `expect` line of it fails now.
    pub(super) fn breaks_expect(&self, runner: &Runner) -> bool {
        !self.holds(runner) || self.misspelt(runner).is_some()
    }

    /// An event that it would count, but for a misspelt name.
    fn misspelt<'a>(&self, runner: &'a Runner) -> Option<&'a (Tick, String)> {
        self.0.iter().find_map(|clause| match *clause {
            Clause::Events(index, _) => runner.tally.matches[index].misspelt(),
            _ => None,
        })
    }

    /// What it speaks of that is not there, so that it could not hold now whatever had happened.
    pub(super) fn lack(&self, runner: &Runner) -> Option<&'static str> {
        self.0.iter().find_map(|clause| match *clause {
            Clause::Player(name, ref facts) if facts.iter().any(Fact::needs_a_memory) => {
                let has_none =
                    !runner.remembered.keys().any(|&it| name.is_none_or(|name| name == it));
                has_none.then_some("no `remember` line was played for it")
            }
            Clause::Monster(name @ MonsterName::Id(_), _) => {
                monsters(runner, name).is_empty().then_some("there was no such monster")
            }
            Clause::Prop(name, _) => {
                is_prop_open(runner, name).is_none().then_some("there was no such prop")
            }
            _ => None,
        })
    }

    /// One bit for each fact or clause that holds, by which a search can tell that it is getting near.
    #[cfg(feature = "cli")]
    pub(super) fn progress(&self, runner: &Runner) -> u64 {
        let parts = self.0.iter().flat_map(|clause| match clause {
            Clause::Player(name, facts) => Vec::from_iter(
                facts.iter().map(|fact| players(runner, *name).any(|it| fact.holds(&it))),
            ),
            _ => vec![clause.holds(runner)],
        });
        parts.fold(0, |bits, holds| bits << 1 | u64::from(holds))
    }

    /// What is so of the first clause that does not hold, or of all if they do.
    pub(super) fn account(&self, runner: &Runner) -> Account {
        if let Some((tick, text)) = self.misspelt(runner) {
            let words = format!("a name in this line seems misspelt, as there is t={tick} {text}");
            return Account { words, player: None, tick: Some(*tick) };
        }
        let broken = self.0.iter().find(|clause| !clause.holds(runner));
        let clauses = broken.map_or(&self.0[..], std::slice::from_ref);
        let join = |all: Account, one: Account| Account {
            words: format!("{}; {}", all.words, one.words),
            player: all.player.or(one.player),
            tick: None,
        };
        clauses.iter().map(|clause| clause.account(runner)).reduce(join).unwrap_or_default()
    }
}

impl Clause {
    fn read(
        opening: Opening,
        words: &mut Words<'_>,
        roster: &Roster<'_>,
        patterns: &mut Vec<Pattern>,
    ) -> Parsed<Self> {
        let mut pattern = |words: &mut Words<'_>| {
            let text = words.quoted()?;
            let pattern = Pattern::new(text);
            patterns.push(pattern.ok_or_else(|| words.error("this has no words to look for"))?);
            Ok(patterns.len() - 1)
        };
        Ok(match opening {
            Opening::Player(name) => Self::Player(name, vec![Fact::of_a_player(words, roster)?]),
            Opening::Monster => Self::Monster(
                MonsterName::read(words, roster)?,
                vec![Fact::of_a_monster(words, roster)?],
            ),
            Opening::Prop => {
                let name = PropName::read(words, roster)?;
                Self::Prop(
                    name,
                    words.choose("the state of a prop", &[("open", true), ("shut", false)])?,
                )
            }
            Opening::Event => Self::Events(pattern(words)?, Comparison::SOME),
            Opening::NoEvent => {
                words.choose("`event`", &[("event", ()), ("events", ())])?;
                Self::Events(pattern(words)?, Comparison::NONE)
            }
            Opening::Events => Self::Events(pattern(words)?, Comparison::with_a_number(words)?),
            Opening::Invariants => Self::Invariants,
        })
    }

    fn holds(&self, runner: &Runner) -> bool {
        let fits =
            |subject: Subject<'_>, facts: &[Fact]| facts.iter().all(|fact| fact.holds(&subject));
        match *self {
            Self::Player(name, ref facts) => players(runner, name).any(|it| fits(it, facts)),
            Self::Monster(name, ref facts) => {
                monsters(runner, name).into_iter().any(|it| fits(it, facts))
            }
            Self::Prop(name, is_open) => is_prop_open(runner, name) == Some(is_open),
            Self::Events(index, comparison) => {
                comparison.holds(runner.tally.matches[index].count.into(), || None)
            }
            Self::Invariants => runner.tally.invariants.check(&runner.realm).is_ok(),
        }
    }

    fn account(&self, runner: &Runner) -> Account {
        let words = |words: &str| Account { words: words.into(), ..Account::default() };
        let tell = |subjects: Vec<Subject<'_>>, facts: &[Fact]| {
            let nearest_to_it = subjects
                .into_iter()
                .min_by_key(|it| facts.iter().filter(|fact| !fact.holds(it)).count());
            let Some(subject) = nearest_to_it else {
                return words("there is no such monster or player");
            };
            let broken = facts.iter().find(|fact| !fact.holds(&subject));
            let facts = broken.map_or(facts, std::slice::from_ref).iter();
            let found = Vec::from_iter(facts.map(|fact| fact.found(&subject))).join(" and ");
            Account { player: subject.player(), ..words(&format!("{} {found}", subject.name())) }
        };
        match *self {
            Self::Player(name, ref facts) => tell(players(runner, name).collect(), facts),
            Self::Monster(name, ref facts) => tell(monsters(runner, name), facts),
            Self::Prop(name, _) => words(match is_prop_open(runner, name) {
                Some(true) => "it is open",
                Some(false) => "it is shut",
                None => "there is no such prop",
            }),
            Self::Events(index, _) => {
                let matches = &runner.tally.matches[index];
                match (&matches.first, &matches.nearest) {
                    (Some((tick, text)), _) => {
                        let found = format!("{} such; the first is t={tick} {text}", matches.count);
                        Account { tick: Some(*tick), ..words(&found) }
                    }
                    (_, Some((_, tick, text))) => {
                        words(&format!("no such event; the most like it is t={tick} {text}"))
                    }
                    _ => words("no such event"),
                }
            }
            Self::Invariants => words(
                &runner.tally.invariants.check(&runner.realm).err().unwrap_or("they hold".into()),
            ),
        }
    }
}

fn players(runner: &Runner, only: Option<Name>) -> impl Iterator<Item = Subject<'_>> {
    let names = runner.online.keys().chain(runner.offline.keys());
    let names = names.filter(move |&&name| only.is_none_or(|only| only == name));
    names.filter_map(|&name| Subject::of_a_player(runner, name))
}

/// Where to look for a monster or a prop: round each player in the order that they joined, and then
/// in every zone.
fn outlooks(runner: &Runner) -> impl Iterator<Item = (&Zone, Point)> {
    let realm = &runner.realm;
    let of_players = realm.players().iter().filter_map(|&id| {
        let zone = realm.zone_of(id)?;
        Some((zone, position(zone, UnitId::Player(id))?))
    });
    of_players.chain(realm.zones().map(|zone| (zone, Point::MIDDLE)))
}

/// The one that an action last called by this name, or else all that it could mean.
fn monsters(runner: &Runner, name: MonsterName) -> Vec<Subject<'_>> {
    let found = match name {
        MonsterName::Id(id) => Vec::from_iter(
            outlooks(runner).find(|it| it.0.monster(id).is_some()).map(|it| (it.0, id)),
        ),
        MonsterName::Called(word) => match runner.named.get(&word) {
            Some(&(zone, id)) => Vec::from_iter(runner.realm.zone(zone).map(|zone| (zone, id))),
            None => {
                let each = |zone| {
                    called(zone, word).filter_map(move |unit| Some((zone, unit.id.monster()?)))
                };
                runner.realm.zones().flat_map(each).collect()
            }
        },
    };
    found.into_iter().map(|(zone, id)| Subject::of_a_monster(zone, id)).collect()
}

fn is_prop_open(runner: &Runner, name: PropName) -> Option<bool> {
    outlooks(runner)
        .find_map(|(zone, here)| Some(zone.prop_state(name.find(zone, here)?.id)?.is_open))
}
