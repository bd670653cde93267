//! What a journal replays: a realm, or one zone alone.

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Serialize, Serializer};
use waystone_core::inventory::Goods;
use waystone_core::{
    Atlas, Event, Hash, Holder, Input, LoadError, MonsterId, Name, PlayerId, Realm, RealmEvent,
    Scope, Tick, View, Zone, ZoneId, ZoneInput,
};

use crate::format::{Expected, Millis, Subject, Unpacker};
use crate::text::printable;
use crate::{Difference, Narrator, Problem, diff_realms, diff_zones};

/// A realm or one zone at some tick, with the inputs and events of the step that led there.
///
/// Serialising it to a text format shows all its state.
#[derive(Clone, Debug)]
pub struct ReplayWorld {
    inner: Inner,
    times: Times,
}

/// When its tick was played, and the next, as far as the journal says.
#[derive(Clone, Copy, Debug, Default)]
struct Times {
    now: Option<Millis>,
    next: Option<Millis>,
}

/// What loading a saved world needs, beside its state.
pub(crate) struct Shell {
    subject: Subject,
    pub(crate) atlas: Arc<Atlas>,
    times: Times,
}

impl Shell {
    pub(crate) fn load(&self, state: &[u8]) -> Result<ReplayWorld, LoadError> {
        let world = ReplayWorld::load(self.subject, Arc::clone(&self.atlas), state)?;
        Ok(ReplayWorld { times: self.times, ..world })
    }
}

#[derive(Clone, Debug)]
enum Inner {
    Realm { realm: Box<Realm>, inputs: Vec<Input> },
    Zone(Box<StandaloneZone>),
}

/// A zone with no realm around it.
#[derive(Clone, Debug)]
struct StandaloneZone {
    zone: Zone,
    atlas: Arc<Atlas>,
    inputs: Vec<ZoneInput>,
    events: Vec<RealmEvent>,
    /// Everyone who was in the zone during the last step, including those who left in it.
    names: BTreeMap<PlayerId, Name>,
}

impl ReplayWorld {
    /// The tick it is at. A zone alone goes by its own clock.
    pub fn tick(&self) -> Tick {
        match &self.inner {
            Inner::Realm { realm, .. } => realm.tick(),
            Inner::Zone(standalone) => standalone.zone.tick(),
        }
    }

    /// When a server played the last step, to within 0.1 s, if the journal says.
    pub fn time(&self) -> Option<SystemTime> {
        self.times.now.map(Into::into)
    }

    /// The hash of its state.
    pub fn hash(&self) -> Hash {
        match &self.inner {
            Inner::Realm { realm, .. } => realm.hash(),
            Inner::Zone(standalone) => standalone.zone.hash(),
        }
    }

    /// The seed, the rules and the content in force, and the lands.
    pub fn atlas(&self) -> &Arc<Atlas> {
        match &self.inner {
            Inner::Realm { realm, .. } => realm.atlas(),
            Inner::Zone(standalone) => &standalone.atlas,
        }
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[RealmEvent] {
        match &self.inner {
            Inner::Realm { realm, .. } => realm.events(),
            Inner::Zone(standalone) => &standalone.events,
        }
    }

    /// The realm, unless this is one zone alone.
    pub fn realm(&self) -> Option<&Realm> {
        match &self.inner {
            Inner::Realm { realm, .. } => Some(realm),
            Inner::Zone(_) => None,
        }
    }

    /// The id of its zone, if it is one alone.
    pub(crate) fn standalone_zone(&self) -> Option<ZoneId> {
        self.standalone().map(|standalone| standalone.zone.id())
    }

    /// What the realm was given in the last step.
    pub fn inputs(&self) -> &[Input] {
        match &self.inner {
            Inner::Realm { inputs, .. } => inputs,
            Inner::Zone(_) => &[],
        }
    }

    /// What a zone was given in the last step, if it stepped.
    pub fn zone_inputs(&self, id: ZoneId) -> Option<&[ZoneInput]> {
        match &self.inner {
            Inner::Realm { realm, .. } => realm.zone_inputs(id),
            Inner::Zone(standalone) => (standalone.zone.id() == id).then_some(&standalone.inputs),
        }
    }

    /// Every zone, in the order of their ids.
    pub fn zones(&self) -> impl Iterator<Item = &Zone> {
        let standalone = self.standalone().map(|standalone| &standalone.zone);
        self.realm().into_iter().flat_map(Realm::zones).chain(standalone)
    }

    /// One zone.
    pub fn zone(&self, id: ZoneId) -> Option<&Zone> {
        match &self.inner {
            Inner::Realm { realm, .. } => realm.zone(id),
            Inner::Zone(standalone) => (standalone.zone.id() == id).then_some(&standalone.zone),
        }
    }

    /// Who is online, in order.
    pub fn players(&self) -> &[PlayerId] {
        match &self.inner {
            Inner::Realm { realm, .. } => realm.players(),
            Inner::Zone(standalone) => standalone.zone.players(),
        }
    }

    /// The name of a player who is online, or left in the last step.
    pub fn name(&self, player: PlayerId) -> Option<Name> {
        match &self.inner {
            Inner::Realm { realm, .. } => name_in(realm, player),
            Inner::Zone(standalone) => standalone.names.get(&player).copied(),
        }
    }

    /// The player who is online under this name, or failing that, under it in another case.
    pub fn player_named(&self, name: Name) -> Option<PlayerId> {
        let find = |is_it: &dyn Fn(Name) -> bool| {
            self.players().iter().copied().find(|&id| self.name(id).is_some_and(is_it))
        };
        let exact = match self.realm() {
            Some(realm) => realm.player_named(name),
            None => find(&|it| it == name),
        };
        exact.or_else(|| find(&|it| it.0.as_str().eq_ignore_ascii_case(name.0.as_str())))
    }

    /// The zone that a player is in, or arrives in on the next tick.
    pub fn zone_of(&self, player: PlayerId) -> Option<&Zone> {
        match &self.inner {
            Inner::Realm { realm, .. } => realm.zone_of(player),
            Inner::Zone(standalone) => standalone.zone.sheet(player).map(|_| &standalone.zone),
        }
    }

    /// Calls `tell` with a narrator for what happens in `zone`.
    pub fn narrate<T>(&self, zone: Option<ZoneId>, tell: impl FnOnce(&Narrator<'_>) -> T) -> T {
        let zone = zone.and_then(|zone| self.zone(zone));
        tell(&Narrator::of(self.atlas().content(), zone, &|id| self.name(id)).after(self.events()))
    }

    /// What `player` sees, if they are in a zone. For an onlooker, see [`Zone::view`].
    pub fn view(&self, player: PlayerId, scope: Scope) -> Option<View> {
        match &self.inner {
            Inner::Realm { realm, .. } => realm.view(player, scope),
            Inner::Zone(standalone) => {
                Some(standalone.zone.view(Some(player), scope)).filter(|view| view.me.is_some())
            }
        }
    }

    /// Every field that differs. A realm is compared with a zone alone by its zone of that id.
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        if let (Some(ours), Some(theirs)) = (self.realm(), other.realm()) {
            return diff_realms(ours, theirs);
        }
        let id = self.standalone_zone().or(other.standalone_zone()).unwrap_or_default();
        match (self.zone(id), other.zone(id)) {
            (Some(ours), Some(theirs)) => diff_zones(ours, theirs),
            (ours, _) => vec![Difference::absent_zone(id, ours.is_some())],
        }
    }

    /// As [`Realm::holdings`].
    pub(crate) fn holdings(&self) -> impl Iterator<Item = (Option<ZoneId>, Holder, Goods)> {
        let alone = self.standalone().into_iter().flat_map(|StandaloneZone { zone, .. }| {
            zone.holdings().map(|(holder, goods)| (Some(zone.id()), holder, goods))
        });
        self.realm().into_iter().flat_map(Realm::holdings).chain(alone)
    }

    pub(crate) fn load(
        subject: Subject,
        atlas: Arc<Atlas>,
        state: &[u8],
    ) -> Result<Self, LoadError> {
        let inner = match subject {
            Subject::Realm => {
                Inner::Realm { realm: Box::new(Realm::load(atlas, state)?), inputs: Vec::new() }
            }
            Subject::Zone => {
                let zone = Zone::load(&atlas, state)?;
                let (inputs, events, names) = (Vec::new(), Vec::new(), names_in(&zone));
                Inner::Zone(Box::new(StandaloneZone { zone, atlas, inputs, events, names }))
            }
        };
        Ok(Self { inner, times: Times::default() })
    }

    /// It is saved without the last step's inputs and events.
    pub(crate) fn save(&self) -> (Shell, Vec<u8>) {
        let (subject, state) = match &self.inner {
            Inner::Realm { realm, .. } => (Subject::Realm, realm.save()),
            Inner::Zone(standalone) => (Subject::Zone, standalone.zone.save()),
        };
        (Shell { subject, atlas: Arc::clone(self.atlas()), times: self.times }, state)
    }

    pub(crate) fn set_next_time(&mut self, time: Option<Millis>) {
        self.times.next = time;
    }

    /// As [`Zone::trace`].
    pub(crate) fn trace(&mut self, zone: ZoneId, monster: MonsterId) {
        match &mut self.inner {
            Inner::Realm { realm, .. } => realm.trace(zone, monster),
            Inner::Zone(standalone) => standalone.zone.trace(monster),
        }
    }

    /// Takes the next of `ticks`. After a divergence the world is at that tick, and can go on.
    pub(crate) fn step(&mut self, ticks: &mut Unpacker) -> Result<(), Problem> {
        let tick = self.tick().next();
        let expected = self.unpack(ticks)?;
        self.times =
            Times { now: self.times.next, next: self.times.next.map(|time| time.after(1)) };
        catch_unwind(AssertUnwindSafe(|| match &mut self.inner {
            Inner::Realm { realm, inputs } => _ = realm.step(inputs),
            Inner::Zone(standalone) => standalone.step(),
        }))
        .map_err(|panic| Problem::Panicked { tick, message: panic_message(&*panic) })?;
        if expected.allows(self.hash()) { Ok(()) } else { Err(Problem::Diverged { tick }) }
    }

    /// Reads the inputs of the next of `ticks`.
    pub(crate) fn unpack(&mut self, ticks: &mut Unpacker) -> Result<Expected, Problem> {
        match &mut self.inner {
            Inner::Realm { inputs, .. } => ticks.next(inputs),
            Inner::Zone(standalone) => ticks.next(&mut standalone.inputs),
        }
    }

    fn standalone(&self) -> Option<&StandaloneZone> {
        if let Inner::Zone(standalone) = &self.inner { Some(standalone) } else { None }
    }
}

impl StandaloneZone {
    fn step(&mut self) {
        if !self.names.keys().eq(self.zone.players()) {
            self.names = names_in(&self.zone);
        }
        for input in &self.inputs {
            if let ZoneInput::Arrive(player, character, ..) = input {
                self.names.entry(*player).or_insert(character.sheet.name);
            }
        }
        let zone = Some(self.zone.id());
        let events = self.zone.step(&self.inputs).iter().cloned();
        self.events = events.map(|event| RealmEvent { zone, event }).collect();
    }
}

/// The name of a player who is online, or who left in the last step.
pub(crate) fn name_in(realm: &Realm, player: PlayerId) -> Option<Name> {
    let left = |happened: &RealmEvent| match &happened.event {
        Event::Left { player: id, character } if *id == player => Some(character.sheet.name),
        _ => None,
    };
    realm.name(player).or_else(|| realm.events().iter().find_map(left))
}

fn names_in(zone: &Zone) -> BTreeMap<PlayerId, Name> {
    zone.players().iter().filter_map(|&id| Some((id, zone.sheet(id)?.name))).collect()
}

pub(crate) fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    printable(text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message"))
}

impl Serialize for ReplayWorld {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.inner {
            Inner::Realm { realm, .. } => realm.serialize(serializer),
            Inner::Zone(standalone) => standalone.zone.serialize(serializer),
        }
    }
}
