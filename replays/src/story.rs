//! A journal's events as a stream of lines.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt;
use std::time::SystemTime;

use waystone_core::inventory::{Goods, Serial};
use waystone_core::{Event, Input, Name, Realm, RealmEvent, Tick, UnitId, Zone, ZoneId};

use crate::debug::Foes;
use crate::scenario::Pattern;
use crate::world::name_in;
use crate::{Journal, Narrator, Replay, ReplayWorld, Result};

/// One event in words. It prints as `t=13 Skeleton#1 hits alice for 5 (95 health left)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The tick.
    pub tick: Tick,
    /// The zone, unless the event belongs to the realm as a whole.
    pub zone: Option<ZoneId>,
    /// The event.
    pub event: Event,
    /// The players that it names.
    pub players: Vec<Name>,
    /// The words, without the tick.
    pub text: String,
    /// When it happened, if the journal has a clock.
    pub time: Option<SystemTime>,
}

impl Line {
    /// Describes one of the [events](ReplayWorld::events) of `world`.
    pub fn new(world: &ReplayWorld, happened: &RealmEvent) -> Self {
        let players = RefCell::new(Vec::new());
        let zone = happened.zone.and_then(|zone| world.zone(zone));
        let name = |id| world.name(id).inspect(|&name| players.borrow_mut().push(name));
        let narrator = Narrator::of(world.atlas().content(), zone, &name).after(world.events());
        let text =
            adoption(world, &happened.event).unwrap_or_else(|| narrator.tell(&happened.event));
        let (text, time) = (with_copy(text, zone, world.zones()), world.time());
        let RealmEvent { zone, event } = happened.clone();
        Self { tick: world.tick(), zone, event, players: players.into_inner(), text, time }
    }

    /// Its text without the zone that ends it in a dungeon with several copies.
    #[doc(hidden)]
    pub fn local_text(&self) -> &str {
        let bare = self.zone.and_then(|zone| self.text.strip_suffix(&copy_note(zone)));
        bare.unwrap_or(&self.text)
    }

    /// Whether it has these whole words in a row, as a scenario's `expect event` finds them.
    #[doc(hidden)]
    pub fn has(&self, words: &str) -> bool {
        Pattern::new(words).is_none_or(|pattern| pattern.finds(&self.text))
    }

    /// The item that an event makes, moves or destroys, if it has a serial.
    pub fn serial(event: &Event) -> Option<Serial> {
        match event {
            Event::Made { goods, .. }
            | Event::Destroyed { goods, .. }
            | Event::Passed { goods, .. }
            | Event::RewardHeld { goods, .. }
            | Event::RewardCollected { goods, .. } => goods.serial(),
            _ => None,
        }
    }
}

/// The words of one of the events of `realm`.
pub(crate) fn tell(realm: &Realm, happened: &RealmEvent) -> String {
    let zone = happened.zone.and_then(|zone| realm.zone(zone));
    let name = |id| name_in(realm, id);
    let narrator = Narrator::of(realm.atlas().content(), zone, &name).after(realm.events());
    with_copy(narrator.tell(&happened.event), zone, realm.zones())
}

/// Each copy of a dungeon has monsters of the same names, so it is named while there is another.
fn with_copy<'a>(
    text: String,
    zone: Option<&Zone>,
    mut all: impl Iterator<Item = &'a Zone>,
) -> String {
    let copy = zone.filter(|zone| zone.island().is_dungeon());
    match copy
        .filter(|copy| all.any(|other| other.id() != copy.id() && other.land() == copy.land()))
    {
        Some(copy) => text + &copy_note(copy.id()),
        None => text,
    }
}

fn copy_note(zone: ZoneId) -> String {
    format!(" [zone {zone}]")
}

pub(crate) fn ending(realm: &Realm) -> String {
    let narrator = Narrator::new(realm.atlas().content());
    let mut text = format!("\nat t={}\n", realm.tick());
    for &id in realm.players() {
        let Some(zone) = realm.zone_of(id) else { continue };
        let Some((unit, sheet)) = zone.unit(UnitId::Player(id)).zip(zone.sheet(id)) else {
            continue;
        };
        let (name, land, at) = (sheet.name, zone.land(), unit.body.position);
        let (health, most, shield) =
            (unit.condition.health, unit.identity.max_health, unit.condition.shield);
        let (zone, gold) = (zone.id(), sheet.gold);
        text += &format!(
            "{name} is at {at} in {land} (zone {zone}): {health}/{most} health, {shield} shield, {gold} gold\n"
        );
        for (place, stack) in sheet.bag.iter() {
            let place = place.words(realm.atlas().content());
            text += &format!("  {place}: {}\n", narrator.goods(&Goods::Items(stack.clone())));
        }
    }
    text
}

/// New rules make the same event as new content, so only the tick's inputs tell them apart.
fn adoption(world: &ReplayWorld, event: &Event) -> Option<String> {
    let is_adoption = *event == Event::Reloaded
        && world.inputs().iter().any(|input| matches!(input, Input::Adopt(_)))
        && !world.inputs().iter().any(|input| matches!(input, Input::Reload(_)));
    is_adoption.then(|| format!("the world adopts rules {}", world.atlas().rules()))
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "t={} {}", self.tick, self.text)
    }
}

/// Replays a journal and yields its events in order. It stops after the first error.
pub struct Story {
    replay: Replay,
    from: Tick,
    to: Tick,
    wanted: Box<dyn Fn(&Event) -> bool + Send>,
    player: Option<Name>,
    foes: Option<Foes>,
    lines: VecDeque<Result<Line>>,
    over: bool,
}

impl Story {
    /// The events of the ticks `from` to `to`, both included, as far as the journal has them.
    pub fn open(journal: &Journal, from: Tick, to: Tick) -> Result<Self> {
        let replay = Replay::near(journal, Tick(from.0.saturating_sub(1)))?;
        let (wanted, lines) = (Box::new(|_: &Event| true), VecDeque::new());
        Ok(Self { replay, from, to, wanted, player: None, foes: None, lines, over: false })
    }

    /// Leaves out the events that are not `wanted`, before any is put into words.
    pub fn only(self, wanted: impl Fn(&Event) -> bool + Send + 'static) -> Self {
        Self { wanted: Box::new(wanted), ..self }
    }

    /// Keeps only the events that name `player`. If `with_foes`, it also keeps those of whoever they
    /// are fighting. Call it before reading any line, since it may go back to an earlier keyframe.
    pub fn about(mut self, player: Name, with_foes: bool) -> Result<Self> {
        if with_foes {
            self.replay.rewind(Tick(self.from.0.saturating_sub(u64::from(Foes::MEMORY.0) + 1)))?;
        }
        Ok(Self { player: Some(player), foes: with_foes.then(|| Foes::of(player)), ..self })
    }

    /// The tick it has replayed to.
    pub fn tick(&self) -> Tick {
        self.replay.world().tick()
    }

    /// Replays one tick and yields its lines, or returns `None` at the end. Unlike iterating, it
    /// comes back promptly when few events are wanted.
    pub fn next_tick(&mut self) -> Option<impl Iterator<Item = Result<Line>>> {
        self.read_tick().then(|| self.lines.drain(..))
    }

    fn read_tick(&mut self) -> bool {
        let before = self.tick();
        if self.over || before >= self.to {
            return false;
        }
        let stepped = self.replay.step();
        let world = self.replay.world();
        // A tick that diverges is still told, since it is the one that people want to read.
        for happened in world.events().iter().filter(|_| world.tick() > before) {
            let is_of_a_foe = self.foes.as_mut().is_some_and(|foes| foes.follow(world, happened));
            if world.tick() >= self.from && (self.wanted)(&happened.event) {
                let line = Line::new(world, happened);
                if is_of_a_foe || self.player.is_none_or(|name| line.players.contains(&name)) {
                    self.lines.push_back(Ok(line));
                }
            }
        }
        self.over = !matches!(stepped, Ok(true));
        self.lines.extend(stepped.err().map(Err));
        true
    }
}

impl Iterator for Story {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.lines.is_empty() && self.read_tick() {}
        self.lines.pop_front()
    }
}
