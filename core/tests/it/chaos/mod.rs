//! Plays a realm from arbitrary bytes, and panics if it ever breaks an invariant.
//!
//! The property tests feed it seeded bytes, and the fuzzers in `fuzz/` include this module.

mod books;
mod edits;
mod fights;
mod inspector;
mod invent;
mod places;
mod players;
mod solids;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use inspector::Inspector;
pub(crate) use invent::invent;
#[allow(unused_imports, reason = "the fuzzers draw no maps of their own")]
pub(crate) use places::{atlases_with_places, draw};
use waystone_core::content::Part;
use waystone_core::{
    Atlas, Character, CommandKind, Content, Event, EventKind, Input, Name, Realm, RealmEvent, Rng,
    Rules, Zone, ZoneJob,
};

pub(crate) const GAME: &str = include_str!("game.toml");
/// A run ends here even with bytes left, which keeps the fuzzer quick.
const MOST_TICKS: usize = 4_000;

/// [`GAME`], then the games that it may be reloaded to: one with other numbers and other items and quests, and
/// one with other ground and another land. Then the same three under the first rules.
pub(crate) fn atlases(seed: u64) -> Vec<Arc<Atlas>> {
    let retuned = GAME
        .replace("\"bone\"", "\"skull\"")
        .replace("stack = 4", "stack = 1")
        .replace(", count = 3", "")
        .replace("\"head\"", "\"feet\"")
        .replace("health = 30", "health = 15")
        .replace("health = 40", "health = 9")
        .replace("\"brew\"", "\"stew\"")
        .replace("\"potion\", count = 2", "\"potion\"")
        .replace("\"warden\"", "\"jailer\"")
        .replace("leash = 5", "leash = 2")
        .replace("pile_kept_ms = 6000", "pile_kept_ms = 900");
    let rebuilt = GAME.replace("offset = 1", "offset = 7").replace("at = [-6, 2]", "at = [-6, 4]")
        + "[[land]]\nid = 'moor'\nradius = 30";
    under_both_rules(seed, [GAME, &retuned, &rebuilt])
}

/// Two [invented](invent) games, so that a reload changes every status, skill and rule.
pub(crate) fn invented_atlases(seed: u64) -> Vec<Arc<Atlas>> {
    let mut rng = Rng::new(seed, 0);
    let [one, other] = [(); 2].map(|()| invent(&mut Dice(&[(); 4_096].map(|()| rng.bits() as u8))));
    under_both_rules(seed, [&one, &other])
}

fn under_both_rules<const N: usize>(seed: u64, texts: [&str; N]) -> Vec<Arc<Atlas>> {
    let parse = |text| waystone_content::parse(text).unwrap_or_else(|report| panic!("{report}"));
    both_rules(seed, texts.map(|text| Arc::new(parse(text))))
}

fn both_rules<const N: usize>(seed: u64, games: [Arc<Content>; N]) -> Vec<Arc<Atlas>> {
    let under = |rules| games.clone().map(|game| Atlas::under(rules, seed, game).unwrap());
    [Rules::LATEST, Rules::FIRST].map(under).concat()
}

/// Choices, read from bytes. They are all zero once the bytes run out.
pub(crate) struct Dice<'a>(pub(crate) &'a [u8]);

impl Dice<'_> {
    pub(crate) fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    /// A number below `count`, which must be from 1 to 65,536.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        let high = if count > 256 { self.byte() } else { 0 };
        usize::from(u16::from_be_bytes([high, self.byte()])) % count
    }

    pub(crate) fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let mut choices = Vec::from_iter(choices);
        (!choices.is_empty()).then(|| choices.swap_remove(self.below(choices.len())))
    }
}

/// What a run came to.
#[derive(Default)]
pub(crate) struct Reached {
    pub(crate) events: BTreeMap<EventKind, u32>,
    pub(crate) commands: BTreeSet<CommandKind>,
    /// Things that the kind of an event does not show.
    pub(crate) feats: BTreeMap<&'static str, u32>,
    /// The effects and triggers that have happened.
    pub(crate) parts: BTreeSet<Part>,
}

impl Reached {
    fn note(&mut self, zone: Option<&Zone>, event: &Event) {
        use waystone_core::{Cause, Holder, UnitId};
        let is_a_boss = |id| zone.and_then(|it| it.monster(id)).is_some_and(|(_, kind)| kind.boss);
        *self.events.entry(event.kind()).or_default() += 1;
        let feat = match event {
            Event::Died { unit: UnitId::Monster(id), .. } if is_a_boss(*id) => "a boss killed",
            Event::Died { unit: UnitId::Monster(_), .. } => "a kill",
            Event::Died { .. } => "a player's death",
            Event::Made { cause: Cause::Loot, holder: Holder::Pile(_), .. } => "loot on the ground",
            Event::Made { cause: Cause::Loot, .. } => "loot",
            Event::Passed { from: Holder::Player(_), to: Holder::Player(_), .. } => "goods traded",
            Event::Passed { from: Holder::Pile(_), .. } => "a pile picked up",
            Event::Destroyed { cause: Cause::Expired, .. } => "a pile expired",
            Event::Destroyed { cause: Cause::Quest, .. } => "items handed in",
            Event::QuestAdvanced { .. } => "a kill counted",
            Event::RewardCollected { .. } => "a reward collected",
            _ => return,
        };
        *self.feats.entry(feat).or_default() += 1;
    }
}

/// One run.
pub(crate) struct Chaos<'a> {
    pub(crate) realm: Realm,
    pub(crate) reached: Reached,
    atlases: &'a [Arc<Atlas>],
    inspector: Inspector,
    /// The characters who are offline.
    store: BTreeMap<Name, Character>,
    pending: Vec<Input>,
    /// The inputs of each tick, and what they led to.
    pub(crate) history: Vec<(Vec<Input>, Vec<RealmEvent>, waystone_core::Hash)>,
    /// The realm as it was before some tick of `history`.
    mark: (usize, Realm),
}

impl<'a> Chaos<'a> {
    /// Plays `bytes` under the first of `atlases`, and may reload to the others. One run in four
    /// begins under the first rules, if any of them is, and may adopt the latest.
    pub(crate) fn play(atlases: &'a [Arc<Atlas>], bytes: &[u8]) -> Self {
        let mut dice = Dice(bytes);
        let old = atlases.iter().find(|atlas| atlas.rules() == Rules::FIRST);
        let start = old.filter(|_| dice.below(4) == 3).unwrap_or(&atlases[0]);
        let realm = Realm::new(Arc::clone(start));
        let mut chaos = Self {
            inspector: Inspector::new(&realm),
            mark: (0, realm.clone()),
            realm,
            reached: Reached::default(),
            atlases,
            store: BTreeMap::new(),
            pending: Vec::new(),
            history: Vec::new(),
        };
        while !dice.0.is_empty() && chaos.history.len() < MOST_TICKS {
            chaos.act(&mut dice);
        }
        chaos.step();
        chaos.roll_back(true);
        chaos
    }

    fn act(&mut self, dice: &mut Dice<'_>) {
        match dice.byte() {
            0..40 => self.step(),
            40..64 => (0..dice.below(16) + 2).for_each(|_| self.step()),
            64 => self.mark = (self.history.len(), self.realm.clone()),
            65 => self.roll_back(dice.below(2) == 0),
            66 if dice.below(4) == 0 => {
                let content = self.atlases.iter().map(|atlas| Arc::clone(atlas.content()));
                let mut faulty = Content::clone(self.realm.atlas().content());
                faulty.player.health = 0;
                self.pending.extend(dice.pick(content.chain([faulty.into()])).map(Input::Reload));
                self.step();
            }
            67 if dice.below(8) == 0 => {
                self.pending.push(Input::Adopt(Rules::LATEST));
                self.step();
            }
            _ => self.pending.extend(players::act(&self.realm, &self.store, dice)),
        }
    }

    fn step(&mut self) {
        let inputs = std::mem::take(&mut self.pending);
        prepare(&mut self.realm, self.atlases, &inputs);
        self.realm.step(&inputs);
        self.inspector.check(&self.realm, &inputs);
        for RealmEvent { zone, event, .. } in self.realm.events() {
            self.reached.note(zone.and_then(|id| self.realm.zone(id)), event);
            if let Event::Left { character, .. } = event {
                self.store.insert(character.sheet.name, Character::clone(character));
            }
        }
        self.reached.parts.extend(self.realm.zones().flat_map(Zone::parts_used));
        self.reached.commands.extend(inputs.iter().filter_map(|input| match input {
            Input::Command(_, command) => Some(command.kind()),
            _ => None,
        }));
        self.history.push((inputs, self.realm.events().to_vec(), self.realm.hash()));
    }

    /// Goes back to the mark and steps to the present again, with the zones in reverse order.
    fn roll_back(&mut self, through_bytes: bool) {
        let (start, mark) = &self.mark;
        if through_bytes {
            self.realm = Realm::load(Arc::clone(mark.atlas()), &mark.save()).unwrap();
        } else {
            self.realm.clone_from(mark);
        }
        assert_eq!(self.realm.hash(), mark.hash());
        for (inputs, events, hash) in &self.history[*start..] {
            prepare(&mut self.realm, self.atlases, inputs);
            let backwards = |jobs: &mut [ZoneJob]| jobs.iter_mut().rev().for_each(ZoneJob::run);
            assert_eq!(self.realm.step_with(inputs, backwards), events);
            assert_eq!(self.realm.hash(), *hash, "at tick {}", self.realm.tick());
        }
        self.mark = (self.history.len(), self.realm.clone());
    }
}

/// Spares a reload or an adoption from generating its lands again.
fn prepare(realm: &mut Realm, atlases: &[Arc<Atlas>], inputs: &[Input]) {
    let (rules, content) = match inputs.last() {
        Some(Input::Reload(content)) => (realm.atlas().rules(), content),
        Some(&Input::Adopt(rules)) => (rules, realm.atlas().content()),
        _ => return,
    };
    let fits =
        |atlas: &&Arc<Atlas>| atlas.rules() == rules && Arc::ptr_eq(atlas.content(), content);
    if let Some(atlas) = atlases.iter().find(fits) {
        _ = realm.prepare_reload(Arc::clone(atlas));
    }
}
