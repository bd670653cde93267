//! One running copy of a land. A zone is deterministic by itself, and holds no secret.
//!
//! | Folder | Concern |
//! |---|---|
//! | `combat` | casts, effects, statuses, projectiles, duels, and who is paid for a kill |
//! | `mind` | monsters: what they notice and decide, and how they come and go |
//! | `ground` | movement, gates, and finding what is near |
//! | `goods` | bags, piles, NPCs, trade and quests |
//! | `places` | props and their rules, structures, and the work of gathering, crafting and building |
//! | `players` | arriving, leaving, levels and respawning |

mod combat;
mod conditions;
mod edits;
mod entities;
mod goods;
mod ground;
mod inputs;
mod loading;
mod mind;
mod places;
mod players;
mod state;
mod timers;
mod units;
mod viewing;

use std::sync::Arc;

use serde::{Serialize, Serializer};
use waystone_kernel::Hashed;

use self::combat::Impact;
pub use self::inputs::ZoneInput;
pub use self::loading::LoadError;
pub use self::mind::Verdict;
use self::mind::{Stimulus, Trace};
use self::places::PropStimulus;
pub(crate) use self::players::as_saved;
use self::state::Header;
pub(crate) use self::state::State;
use self::timers::Timers;
use self::units::{PlayerRef, UnitRef};
use crate::caps::Cap;
use crate::content::{ItemCount, Part};
use crate::grid::Grid;
use crate::island::HomeIndex;
use crate::ledger::Ledger;
use crate::{
    Character, Content, Event, GoodsDiff, Hash, Intent, Island, LandId, MonsterId, MonsterKindId,
    PlayerId, Point, PropKindId, RecipeId, Rng, Rules, Sheet, Terrain, Tick, Ticks, UnitId,
    UnitStats, ZoneId, codec,
};

/// One running copy of a land.
///
/// It is a plain value: [`Clone::clone`] saves it and [`Clone::clone_from`] restores it, copying
/// only the rows that differ. Serialising it to a text format shows all its state.
#[derive(Debug)]
pub struct Zone {
    island: Arc<Island>,
    state: State,
    hash: Hash,
    derived: Derived,
    scratch: Scratch,
}

/// What follows from the state, and is kept to save working it out.
#[derive(Clone, Debug, Default)]
struct Derived {
    /// When each monster next acts.
    timers: Timers,
    /// What each player's sheet adds up to.
    stats: Vec<UnitStats>,
    /// The homes of the spawned monsters, if there are any. Saves share it until it changes.
    spawned: Option<Arc<HomeIndex>>,
    /// The ground, if doors or structures make it differ from the island's. It is shared likewise.
    terrain: Option<Arc<Terrain>>,
    /// Where the structures are, if there are any.
    structures: Option<Arc<Grid>>,
    /// No prop goes back to how it began before this.
    next_reset: Option<Tick>,
}

/// What the last step wrote. It is kept so that a steady tick allocates nothing.
#[derive(Debug, Default)]
struct Scratch {
    events: Vec<Event>,
    outbox: Vec<Outgoing>,
    /// The harm that has landed and is yet to be dealt.
    impacts: Vec<Impact>,
    /// What monsters' rules are yet to hear of.
    stimuli: Vec<Stimulus>,
    prop_stimuli: Vec<PropStimulus>,
    /// The units that have a status whose time runs out in this tick.
    expiring: Vec<UnitId>,
    /// The monsters that go at the end of this tick.
    leaving: Vec<MonsterId>,
    /// The steps of work so far in this tick, and the caps that it has met.
    spent: u32,
    caps_met: Vec<Cap>,
    /// How many monsters have been looked over, for one that is hurt.
    glances: usize,
    /// How many places monsters have searched, sites have been checked, and props have switched.
    searched: u32,
    sites: u32,
    switched: u32,
    /// A bit for each [`Part`] that this tick has used.
    parts: u128,
    /// The monsters that act this tick.
    awake: Vec<usize>,
    /// A monster, how far it is from a player that it sees, and that player.
    sightings: Vec<(usize, u64, PlayerId)>,
    /// Where the players are, if `players_are_indexed`. It is filled only when it is asked.
    player_grid: Grid,
    players_are_indexed: bool,
    /// Whether it is too late to break off a cast that lands in this tick.
    casts_are_landing: bool,
    trace: Option<Trace>,
}

/// What a zone asks of the realm.
#[derive(Debug)]
pub(crate) enum Outgoing {
    /// Take this player to their character's land.
    Travel(PlayerId, Box<Character>, Intent),
    /// This player has gone offline.
    Left(PlayerId, Box<Character>),
    /// Roll the loot of a monster of this kind, which fell here.
    Loot { kind: MonsterKindId, player: PlayerId, at: Point },
    /// This monster of a dungeon has paid these players, and may not again for so long.
    Paid { monster: MonsterId, players: Vec<PlayerId>, wait: Ticks },
    /// The adjustment with this number was made, with this effect on its player's goods.
    Adjusted(u32, GoodsDiff),
    /// Roll the loot of a prop of this kind, for a player who stands here.
    Gathered { kind: PropKindId, player: PlayerId, at: Point },
    /// Make ready the product that a player is about to finish.
    Craft(PlayerId, RecipeId),
    /// Give back these materials, to a player who stands here.
    Refund { items: Vec<ItemCount>, player: PlayerId, at: Point },
}

/// One tick of one zone. Each phase is in the folder of its concern.
struct Step<'a> {
    now: Tick,
    rules: Rules,
    island: &'a Island,
    content: &'a Content,
    state: &'a mut State,
    derived: &'a mut Derived,
    out: &'a mut Scratch,
}

impl Zone {
    /// Advances one tick, and returns what happened.
    pub fn step(&mut self, inputs: &[ZoneInput]) -> &[Event] {
        self.scratch.events.clear();
        self.scratch.outbox.clear();
        (self.scratch.players_are_indexed, self.scratch.casts_are_landing) = (false, false);
        self.scratch.caps_met.clear();
        self.scratch.trace.iter_mut().for_each(|(_, verdicts)| verdicts.clear());
        (self.scratch.spent, self.scratch.glances, self.scratch.parts) = (0, 0, 0);
        (self.scratch.searched, self.scratch.sites, self.scratch.switched) = (0, 0, 0);
        self.state.header.tick = self.tick().next();
        let mut step = self.open();
        step.wake_monsters();
        step.apply_inputs(inputs);
        step.reset_props();
        step.move_players();
        step.watch_regions();
        step.swing_players();
        step.notice_players();
        step.run_monsters();
        step.end_flights();
        step.clear_warnings();
        step.fly_projectiles();
        step.run_areas();
        step.run_statuses();
        step.run_work();
        step.deal_harm();
        step.expire_statuses();
        step.deal_harm();
        step.recover();
        step.pass_gates();
        step.finish_logouts();
        step.answer_departures();
        step.end_abandoned_fights();
        step.see_monsters_off();
        step.review_duels();
        step.review_trades();
        step.expire_piles();
        self.rehash();
        &self.scratch.events
    }

    /// Its id in the realm.
    pub fn id(&self) -> ZoneId {
        self.state.header.id
    }

    /// The land it is a copy of.
    pub fn land(&self) -> LandId {
        self.state.header.land
    }

    /// That land, as generated.
    pub fn island(&self) -> &Arc<Island> {
        &self.island
    }

    /// Its own clock, which starts at the realm's and stops while a dungeon is empty.
    pub fn tick(&self) -> Tick {
        self.state.header.tick
    }

    /// A fingerprint of all its state. It is already worked out.
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// The kinds of effect, trigger and deed that the last step used.
    #[doc(hidden)]
    pub fn parts_used(&self) -> impl Iterator<Item = Part> {
        Part::all().filter(|part| self.scratch.parts & part.bit() != 0)
    }

    pub(crate) fn new(id: ZoneId, island: &Arc<Island>, tick: Tick) -> Self {
        let header = Header {
            id,
            land: island.id(),
            tick,
            rng: Rng::new(island.seed(), id.0.into()),
            last_pile: 0,
        };
        let mut zone = Self::around(island, State { header, ..State::default() });
        zone.open().index_places();
        zone.open().populate();
        zone.rehash();
        zone
    }

    /// Carries on under new content. Monsters start afresh if their homes or the ground changed, and
    /// props if any was moved. It returns what became of structures.
    pub(crate) fn rebind(&mut self, island: &Arc<Island>) -> Vec<Event> {
        let old = std::mem::replace(&mut self.island, Arc::clone(island));
        let mut step = self.open();
        if !old.has_same_props(island) {
            (step.state.props, step.state.prop_waits, step.state.regions) = Default::default();
        }
        step.index_places();
        step.refit_players();
        step.refit_piles();
        if old.has_same_monsters(island) {
            step.refit_monsters()
        } else {
            step.populate()
        }
        step.refit_statuses();
        let before = step.out.events.len();
        if !old.has_same_sites(island) {
            step.refit_structures();
        }
        let events = step.out.events.split_off(before);
        self.rehash();
        events
    }

    pub(crate) fn take_output(
        &mut self,
    ) -> (std::vec::Drain<'_, Event>, std::vec::Drain<'_, Outgoing>) {
        (self.scratch.events.drain(..), self.scratch.outbox.drain(..))
    }

    fn around(island: &Arc<Island>, state: State) -> Self {
        let stats = state.sheets.rows().iter().map(|sheet| sheet.stats(island.content())).collect();
        Self {
            island: Arc::clone(island),
            state,
            hash: Hash::default(),
            derived: Derived { stats, ..Derived::default() },
            scratch: Scratch::default(),
        }
    }

    fn open(&mut self) -> Step<'_> {
        let Self { island, state, derived, scratch, .. } = self;
        let (now, rules, content) = (state.header.tick, island.rules(), island.content());
        Step { now, rules, island, content, state, derived, out: scratch }
    }

    fn rehash(&mut self) {
        // The realm adds these up, and a sum of sums would not tell which zone a row is in.
        self.hash = Hash(codec::digest(&self.state.rehash()));
    }
}

impl Step<'_> {
    fn emit(&mut self, event: Event) {
        self.out.events.push(event);
    }

    /// The ledger, and a player's sheet for it to work on.
    fn account<C>(&mut self, who: PlayerRef, cause: C) -> (Ledger<'_, C>, &mut Sheet) {
        (Ledger { events: &mut self.out.events, cause }, self.state.sheet_mut(who))
    }

    fn is_alive(&self, who: PlayerRef) -> bool {
        self.state.vitals(UnitRef::Player(who)).is_alive()
    }
}

impl Clone for Zone {
    fn clone(&self) -> Self {
        Self {
            island: Arc::clone(&self.island),
            state: self.state.clone(),
            hash: self.hash,
            derived: self.derived.clone(),
            scratch: Scratch::default(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.island.clone_from(&source.island);
        self.state.clone_from(&source.state);
        self.hash = source.hash;
        let Derived { timers, stats, spawned, terrain, structures, next_reset } = &mut self.derived;
        timers.clone_from(&source.derived.timers);
        stats.clone_from(&source.derived.stats);
        spawned.clone_from(&source.derived.spawned);
        terrain.clone_from(&source.derived.terrain);
        structures.clone_from(&source.derived.structures);
        *next_reset = source.derived.next_reset;
    }
}

impl Serialize for Zone {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.state.serialize(serializer)
    }
}
