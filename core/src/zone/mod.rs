//! One running copy of a land. A zone is deterministic by itself, and holds no secret.

mod belongings;
mod damage;
mod gates;
mod inputs;
mod monsters;
mod npcs;
mod piles;
mod players;
mod quests;
mod state;
mod swings;
mod trade;
mod viewing;

use std::sync::Arc;

use serde::{Serialize, Serializer};

use self::damage::Hit;
pub use self::inputs::ZoneInput;
pub(crate) use self::players::as_saved;
use self::state::Header;
pub(crate) use self::state::State;
use crate::codec::{self, CodecError};
use crate::ledger::Ledger;
use crate::{
    Atlas, Cause, Character, Content, Event, Hash, Intent, Island, LandId, MonsterKindId, PlayerId,
    Point, Rng, Tick, UnitStats, ZoneId,
};
use waystone_kernel::Hashed;

/// One running copy of a land.
///
/// It is a plain value: [`Clone::clone`] saves it and [`Clone::clone_from`] restores it, copying
/// only the rows that differ. Serialising it to a text format shows all its state.
#[derive(Debug)]
pub struct Zone {
    island: Arc<Island>,
    state: State,
    hash: Hash,
    /// For each monster, the low byte of the tick at which it next acts.
    alarms: Vec<u8>,
    /// For each player, what their sheet adds up to.
    stats: Vec<UnitStats>,
    scratch: Scratch,
}

/// What the last step wrote. It is kept so that a steady tick allocates nothing.
#[derive(Debug, Default)]
struct Scratch {
    events: Vec<Event>,
    outbox: Vec<Outgoing>,
    hits: Vec<Hit>,
    /// The monsters that act this tick.
    awake: Vec<usize>,
    /// A monster, how far it is from a player that it sees, and that player.
    sightings: Vec<(usize, u64, PlayerId)>,
}

/// What a zone asks of the realm.
#[derive(Debug)]
pub(crate) enum Outgoing {
    /// Take this player to their character's land.
    Travel(PlayerId, Box<Character>, Intent),
    /// This player has gone offline.
    Left(PlayerId, Box<Character>),
    /// Roll the loot for this kill.
    Slain { kind: MonsterKindId, killer: PlayerId, at: Point },
}

/// Why saved bytes do not make a zone or a realm.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// They do not decode.
    #[error("the saved state does not decode: {0}")]
    Codec(#[from] CodecError),
    /// They were saved under another seed, other content or other rules.
    #[error("the state was saved under another seed, other content or other rules")]
    OtherWorld,
    /// They decode to something that no run could reach.
    #[error("the saved state is impossible: {0}")]
    Impossible(&'static str),
}

/// One tick of one zone. Each phase is in the file named for it.
struct Step<'a> {
    now: Tick,
    island: &'a Island,
    content: &'a Content,
    state: &'a mut State,
    alarms: &'a mut [u8],
    stats: &'a mut Vec<UnitStats>,
    out: &'a mut Scratch,
}

impl Zone {
    /// Advances one tick, and returns what happened.
    pub fn step(&mut self, inputs: &[ZoneInput]) -> &[Event] {
        self.scratch.events.clear();
        self.scratch.outbox.clear();
        self.state.header.tick = self.tick().next();
        let mut step = self.open();
        step.wake_monsters();
        step.apply_inputs(inputs);
        step.move_players();
        step.swing_players();
        step.notice_players();
        step.run_monsters();
        step.deal_damage();
        step.refill_shields();
        step.pass_gates();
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

    /// Its state as bytes, for [`Self::load`].
    pub fn save(&self) -> Vec<u8> {
        codec::encode(&self.state)
    }

    /// The zone that was saved as `bytes`, which need not be trusted.
    pub fn load(atlas: &Atlas, bytes: &[u8]) -> Result<Self, LoadError> {
        Self::from_state(atlas, codec::decode(bytes)?)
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
        zone.populate();
        zone
    }

    pub(crate) fn from_state(atlas: &Atlas, state: State) -> Result<Self, LoadError> {
        let island = atlas.island(state.header.land).ok_or(LoadError::OtherWorld)?;
        if !state.monsters.keys().iter().map(|id| id.0).eq(1..=island.monster_count()) {
            return Err(LoadError::OtherWorld);
        }
        if state.players.keys() != state.sheets.keys() {
            return Err(LoadError::Impossible("a zone's players and their sheets differ"));
        }
        let mut zone = Self::around(island, state);
        zone.open().set_all_alarms();
        zone.rehash();
        Ok(zone)
    }

    /// Carries on under new content. Monsters start afresh if their homes or the ground changed.
    pub(crate) fn rebind(&mut self, island: &Arc<Island>) {
        let old = std::mem::replace(&mut self.island, Arc::clone(island));
        self.open().refit_players();
        self.open().refit_piles();
        if old.homes.same_as(&island.homes) && old.terrain() == island.terrain() {
            self.open().refit_monsters();
            self.rehash();
        } else {
            self.populate();
        }
    }

    pub(crate) fn take_output(
        &mut self,
    ) -> (std::vec::Drain<'_, Event>, std::vec::Drain<'_, Outgoing>) {
        (self.scratch.events.drain(..), self.scratch.outbox.drain(..))
    }

    fn around(island: &Arc<Island>, state: State) -> Self {
        let alarms = vec![0; state.monsters.len()];
        let sheets = state.sheets.rows().iter();
        let stats = sheets.map(|sheet| sheet.stats(island.content())).collect();
        Self {
            island: Arc::clone(island),
            state,
            hash: Hash::default(),
            alarms,
            stats,
            scratch: Scratch::default(),
        }
    }

    fn populate(&mut self) {
        self.alarms = vec![0; self.island.homes.len()];
        self.open().spawn_monsters();
        self.rehash();
    }

    fn open(&mut self) -> Step<'_> {
        let Self { island, state, alarms, stats, scratch, .. } = self;
        Step {
            now: state.header.tick,
            island,
            content: island.content(),
            state,
            alarms,
            stats,
            out: scratch,
        }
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

    fn ledger(&mut self, cause: Cause) -> Ledger<'_> {
        Ledger { events: &mut self.out.events, cause }
    }

    /// The ledger, and the sheet of the player at `seat` for it to work on.
    fn account(&mut self, seat: state::Seat, cause: Cause) -> (Ledger<'_>, &mut crate::Sheet) {
        (Ledger { events: &mut self.out.events, cause }, self.state.sheets.row_mut(seat.index))
    }
}

impl Clone for Zone {
    fn clone(&self) -> Self {
        Self {
            island: Arc::clone(&self.island),
            state: self.state.clone(),
            hash: self.hash,
            alarms: self.alarms.clone(),
            stats: self.stats.clone(),
            scratch: Scratch::default(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.island.clone_from(&source.island);
        self.state.clone_from(&source.state);
        self.hash = source.hash;
        self.alarms.clone_from(&source.alarms);
        self.stats.clone_from(&source.stats);
    }
}

impl Serialize for Zone {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.state.serialize(serializer)
    }
}
