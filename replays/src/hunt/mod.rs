//! A search of what players can do, for what they should not be able to. `docs/balancing.md` says what
//! it looks for.
//!
//! A move is a few `then` lines of a scenario, so whatever the search does can be written down. It keeps
//! a saved moment for each thing that it has seen, goes back to one that it has seldom tried, and plays on
//! from there. This is Go-Explore, with a fuzzer's coverage for its cells.

mod archive;
mod case;
mod gains;
mod moves;
mod shrink;
mod starts;
mod trail;
mod traps;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use waystone_content::analysis::Reach;
use waystone_core::{Atlas, Content, Rng, Rules, Word};

use self::archive::{Archive, fingerprint};
use self::case::{Case, Charge};
use self::moves::Mover;
use self::starts::Start;
use self::trail::Trail;
use crate::scenario::Headings;

/// A moment that took more lines than this is not played on from.
const MOST_LINES: usize = 160;
/// How often the same lap is tried, from different moments.
const TRIES: u8 = 2;
/// What a search remembers having tried is forgotten at this size, which bounds its memory.
const MOST_REMEMBERED: usize = 1 << 20;

/// What sort of thing was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Gold without limit, and without a fight.
    Gold,
    /// The same, of experience.
    Experience,
    /// The same, of items.
    Items,
    /// A kill that the monster could not answer.
    UnansweredKill,
    /// A place with no way back.
    Trap,
    /// A broken invariant, or a panic.
    Invariant,
    /// What a `never` line forbids.
    Never,
}

/// One exploit.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What sort.
    pub kind: Kind,
    /// The ids of the rows that it turns on.
    pub ids: BTreeSet<Word>,
    /// One sentence.
    pub summary: String,
    /// A scenario that fails for as long as the exploit works.
    pub scenario: String,
}

/// What the threads of one hunt share.
pub struct Hunt {
    atlas: Arc<Atlas>,
    reach: Reach,
    /// With the designer's `never` lines, and their players if they gave any.
    start: Start,
    allowed: BTreeSet<Word>,
    /// What has been found, so that it is not looked into again.
    known: Mutex<Vec<(Charge, BTreeSet<Word>)>>,
}

impl Hunt {
    /// `lines` is the text of the file `name`, which may have `seed`, `rules`, `player` and `never` lines. A
    /// finding that turns on an id in `allowed` is meant, and is passed over. With no `game`, it is the built-in one.
    pub fn new(
        game: Option<Content>,
        seed: Option<u64>,
        rules: Option<Rules>,
        name: &str,
        lines: &str,
        allowed: BTreeSet<Word>,
    ) -> Result<Self, Box<dyn Error>> {
        let own = Headings::of(lines);
        let rules = rules.or(own.rules).unwrap_or(Rules::LATEST);
        let game = game.unwrap_or_else(|| waystone_content::default_game_under(rules));
        let ids = (game.recipes.keys().map(|id| id.0))
            .chain(game.quests.keys().map(|id| id.0))
            .chain(game.props.keys().map(|id| id.0))
            .chain(game.items.keys().map(|id| id.0))
            .chain(game.monsters.keys().map(|id| id.0))
            .chain(game.lands.keys().map(|id| id.0));
        if let Some(id) = allowed.difference(&ids.collect()).next() {
            return Err(format!(
                "there is no recipe, quest, prop, item, monster or land `{id}` to allow"
            )
            .into());
        }
        let atlas = Atlas::under(rules, seed.unwrap_or(own.seed), game)?;
        let start = Start::given(&atlas, name, lines)?;
        Ok(Self {
            reach: Reach::of(atlas.content()),
            atlas,
            start,
            allowed,
            known: Mutex::default(),
        })
    }

    /// One thread's search. The same `stream` makes the same moves, until another thread finds something.
    pub fn hunter(&self, stream: u64) -> Hunter<'_> {
        let (rng, first) =
            (Rng::new(self.atlas.seed(), stream), Trail::new(&self.atlas, self.start.clone()));
        let (laps, places) = Default::default();
        Hunter {
            hunt: self,
            rng,
            archive: Archive::new(first),
            laps,
            places,
            moves: 0,
            ticks: 0,
            unconfirmed: 0,
        }
    }

    fn known(&self) -> MutexGuard<'_, Vec<(Charge, BTreeSet<Word>)>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether something that turns on all of `ids` is allowed, or is explained by a finding.
    fn knows(&self, charge: Charge, ids: &BTreeSet<Word>) -> bool {
        !self.allowed.is_disjoint(ids)
            || self.known().iter().any(|it| it.0 == charge && it.1.is_subset(ids))
    }
}

/// One thread's search.
pub struct Hunter<'a> {
    hunt: &'a Hunt,
    rng: Rng,
    archive: Archive,
    /// How often each lap has been tried.
    laps: HashMap<u64, u8>,
    /// The places that are known to have a way back.
    places: HashSet<u64>,
    /// How many moves it has made.
    pub moves: u64,
    /// How many ticks those took.
    pub ticks: u64,
    /// How many suspicions did not hold when they were played again as scenarios.
    pub unconfirmed: u64,
}

impl Hunter<'_> {
    /// Goes back to a moment, and makes a few moves. Shrinking a finding stops early once `has_time` says no.
    pub fn advance(&mut self, has_time: &dyn Fn() -> bool) -> Option<Finding> {
        let mut trail = self.choose_moment();
        let began = trail.realm().tick();
        let case = catch_unwind(AssertUnwindSafe(|| self.play_on(&mut trail)));
        self.ticks += u64::from(trail.realm().tick().since(began).0);
        let case = case.unwrap_or_else(|_| self.unless_known(Charge::Invariant, &trail, None))?;
        let shrunk = shrink::shrink(self.hunt, case, has_time);
        let written = shrunk
            .and_then(|(case, evidence)| Some((case.write(&self.hunt.atlas, &evidence)?, case)));
        self.unconfirmed += u64::from(written.is_none());
        let (finding, case) = written?;
        // Another thread may have found it meanwhile.
        let is_new = !self.hunt.knows(case.charge, &finding.ids);
        is_new.then(|| self.hunt.known().push((case.charge, finding.ids.clone())))?;
        Some(finding)
    }

    /// Fights are best tried by many kinds of character, so it often starts afresh.
    fn choose_moment(&mut self) -> Trail {
        let Hunt { atlas, reach, start, .. } = self.hunt;
        match self.rng.below(10) {
            0 => Trail::new(atlas, start.varied(&mut self.rng)),
            1..4 if !start.is_given => {
                Trail::new(atlas, Start::veteran(atlas.content(), reach, &mut self.rng))
            }
            _ => self.archive.pick(&mut self.rng),
        }
    }

    fn play_on(&mut self, trail: &mut Trail) -> Option<Case> {
        for _ in 0..self.rng.between(1, 6) {
            let from = trail.lines.len();
            Mover::any(trail, &mut self.rng).make_a_move();
            self.moves += 1;
            if let Some(case) = self.suspect(trail, from) {
                return Some(case);
            }
            // It would be charged with the same again at each move.
            if trail.lines.len() > MOST_LINES || trail.rehearsal.unanswered_kill().is_some() {
                return None;
            }
            if self.archive.offer(trail, &mut self.rng)
                && trail.rehearsal.check_invariants().is_err()
            {
                return self.unless_known(Charge::Invariant, trail, None);
            }
        }
        None
    }

    /// What is wrong after a move, which began at the line `from`.
    fn suspect(&mut self, trail: &Trail, from: usize) -> Option<Case> {
        let mut nevers = trail.rehearsal.broken_nevers();
        if let Some(case) = nevers.find_map(|it| self.unless_known(Charge::Never(it), trail, None))
        {
            return Some(case);
        }
        if let Some((_, kind, _)) = trail.rehearsal.unanswered_kill() {
            return self.unless_known(Charge::UnansweredKill, trail, Some(kind.0));
        }
        self.suspect_gain(trail, from).or_else(|| self.suspect_trap(trail))
    }

    fn suspect_gain(&mut self, trail: &Trail, from: usize) -> Option<Case> {
        if self.laps.len() > MOST_REMEMBERED {
            self.laps.clear();
        }
        let mut laps =
            gains::laps(trail, from).filter(|lap| !self.hunt.knows(Charge::Gain, &lap.ids));
        let lap = laps.find(|lap| {
            let tries = self.laps.entry(fingerprint(&lap.lines)).or_default();
            *tries = tries.saturating_add(1);
            *tries <= TRIES && gains::confirm(trail, &lap.lines).is_some()
        })?;
        Some(Case { lap: lap.lines, ..Case::of(Charge::Gain, trail) })
    }

    fn suspect_trap(&mut self, trail: &Trail) -> Option<Case> {
        let (name, land, place) = trail.last_place()?;
        if self.places.len() > MOST_REMEMBERED {
            self.places.clear();
        }
        let case = self
            .places
            .insert(place)
            .then(|| self.unless_known(Charge::Trap, trail, Some(land.0)))??;
        traps::is_trapped(trail, name).then_some(case)
    }

    fn unless_known(&self, charge: Charge, trail: &Trail, id: Option<Word>) -> Option<Case> {
        (!self.hunt.knows(charge, &BTreeSet::from_iter(id))).then(|| Case::of(charge, trail))
    }
}
