//! A realm that a test drives by hand.

use std::fmt::Debug;
use std::str::FromStr;

use waystone_content::Source;
use waystone_core::content::Prize;
use waystone_core::inventory::{Place, Stack};
use waystone_core::{
    Action, Angle, Atlas, Character, Command, Content, Edit, Event, EventKind, Gait, Input, Intent,
    Length, MonsterId, PlayerId, Point, Realm, Refusal, Rules, Scope, Sheet, Unit, UnitId, View,
    Zone, ZoneId,
};

use crate::chaos::Inspector;

pub(crate) const BASE: &str = include_str!("world.toml");
/// The first player to join, and the second.
pub(crate) const ANN: PlayerId = PlayerId(1);
pub(crate) const BOB: PlayerId = PlayerId(2);
pub(crate) const ATTACK: Intent = Intent { gait: Gait::Still, heading: Angle::SOUTH, attack: true };
pub(crate) const SECOND: u32 = 20;

pub(crate) fn id<T: FromStr<Err: Debug>>(text: &str) -> T {
    text.parse().unwrap()
}

/// From millimetres east and south.
pub(crate) const fn mm(x: i32, z: i32) -> Point {
    Point::millimetres(x, z)
}

/// From metres east and south.
pub(crate) const fn m(x: i16, z: i16) -> Point {
    Point::metres(x, z)
}

pub(crate) fn monster(id: u32) -> UnitId {
    UnitId::Monster(MonsterId(id))
}

/// The game in `base` and `more`.
pub(crate) fn game(base: &str, more: &str) -> Content {
    waystone_content::load_sources([Source::new("base", base), Source::new("more", more)]).unwrap()
}

pub(crate) fn count(events: &[Event], kind: EventKind) -> usize {
    events.iter().filter(|event| event.kind() == kind).count()
}

/// The target and damage of each hit.
pub(crate) fn hits(events: &[Event]) -> Vec<(UnitId, u32)> {
    let hit = |event: &Event| match *event {
        Event::Hit { target, damage, .. } => Some((target, damage)),
        _ => None,
    };
    events.iter().filter_map(hit).collect()
}

pub(crate) fn refusals(events: &[Event]) -> Vec<Refusal> {
    let reason = |event: &Event| match *event {
        Event::Refused { reason, .. } => Some(reason),
        _ => None,
    };
    events.iter().filter_map(reason).collect()
}

pub(crate) struct World {
    pub(crate) realm: Realm,
    inspector: Inspector,
}

impl World {
    /// `world.toml`, with the tables in `more`.
    pub(crate) fn new(more: &str) -> Self {
        Self::of(1, game(BASE, more))
    }

    pub(crate) fn of(seed: u64, content: Content) -> Self {
        Self::under(Rules::LATEST, seed, content)
    }

    pub(crate) fn under(rules: Rules, seed: u64, content: Content) -> Self {
        let realm = Realm::new(Atlas::under(rules, seed, content).unwrap());
        Self { inspector: Inspector::new(&realm), realm }
    }

    pub(crate) fn step(&mut self, inputs: impl AsRef<[Input]>) -> Vec<Event> {
        self.realm.step(inputs.as_ref());
        self.inspector.check(&self.realm, inputs.as_ref());
        self.realm.events().iter().map(|event| event.event.clone()).collect()
    }

    pub(crate) fn wait(&mut self, ticks: u32) -> Vec<Event> {
        (0..ticks).flat_map(|_| self.step([])).collect()
    }

    /// How many ticks pass until an event of `kind`, the tick that has it included.
    #[track_caller]
    pub(crate) fn until(&mut self, kind: EventKind) -> u32 {
        let found = (1..=400 * SECOND).find(|_| count(&self.step([]), kind) > 0);
        found.unwrap_or_else(|| panic!("no {kind} came"))
    }

    /// A new character in the field, with nothing but the kit.
    pub(crate) fn join(&mut self, name: &str, at: Point) -> PlayerId {
        self.join_with(name, at, |_, _| {})
    }

    /// As [`Self::join`], wearing a sword.
    pub(crate) fn join_armed(&mut self, name: &str, at: Point) -> PlayerId {
        self.join_with(name, at, |character, content| wear(character, content, "sword"))
    }

    pub(crate) fn join_with(
        &mut self,
        name: &str,
        position: Point,
        change: impl FnOnce(&mut Character, &Content),
    ) -> PlayerId {
        let mut character = Character::new(id(name)).placed(id("field"), position);
        change(&mut character, self.realm.atlas().content());
        self.rejoin(character)
    }

    #[track_caller]
    pub(crate) fn rejoin(&mut self, character: Character) -> PlayerId {
        let player = self.realm.next_player_id();
        assert_eq!(refusals(&self.step([Input::Join(player, Box::new(character))])), []);
        player
    }

    /// What is saved.
    pub(crate) fn leave(&mut self, player: PlayerId) -> Character {
        let saved = self.step([Input::Leave(player)]).into_iter().find_map(|event| match event {
            Event::Left { character, .. } => Some(*character),
            _ => None,
        });
        saved.unwrap()
    }

    /// Steps one tick with `command`.
    pub(crate) fn tell(
        &mut self,
        player: PlayerId,
        command: Command,
    ) -> Result<Vec<Event>, Refusal> {
        let events = self.step([Input::Command(player, command)]);
        refusals(&events).first().map_or(Ok(events), |&reason| Err(reason))
    }

    /// Steps one tick with `intent`, which then holds.
    pub(crate) fn hold(&mut self, player: PlayerId, intent: Intent) -> Vec<Event> {
        self.step([Input::Intent(player, intent)])
    }

    /// Swings once, and waits for as long as a sword's swing takes.
    pub(crate) fn swing(&mut self, player: PlayerId) -> Vec<Event> {
        [self.hold(player, ATTACK), self.hold(player, Intent::default()), self.wait(39)].concat()
    }

    /// Casts a skill, and waits until the cast is over.
    #[track_caller]
    pub(crate) fn cast(&mut self, player: PlayerId, skill: &str) -> Vec<Event> {
        let mut events = self.tell(player, Command::Cast(id(skill))).unwrap();
        while matches!(self.unit(player).condition.action, Action::Swing { skill: Some(_), .. }) {
            events.extend(self.step([]));
        }
        events
    }

    /// Steps one tick with an edit of the field.
    pub(crate) fn edit(&mut self, edit: Edit) -> Result<Vec<Event>, Refusal> {
        let events = self.step([Input::Edit(self.field().id(), Box::new(edit))]);
        refusals(&events).first().map_or(Ok(events), |&reason| Err(reason))
    }

    pub(crate) fn give(&mut self, player: PlayerId, item: &str, count: u32) {
        let prize = if item == "gold" { Prize::Gold } else { Prize::Item(id(item)) };
        assert_eq!(refusals(&self.step([Input::Give(player, prize, count)])), []);
    }

    /// Runs in a straight line, and stops at `goal`, on dying, or on coming out of a gate.
    #[track_caller]
    pub(crate) fn run_to(&mut self, player: PlayerId, goal: Point) -> Vec<Event> {
        let (zone, mut events) = (self.zone(player).id(), Vec::new());
        for _ in 0..60 * SECOND {
            let here = self.zone(player).unit(UnitId::Player(player));
            let on_the_way = here.filter(|unit| {
                unit.is_alive() && !unit.body.position.within(Length::millimetres(100), goal)
            });
            let Some(unit) = on_the_way.filter(|_| self.zone(player).id() == zone) else {
                return [events, self.hold(player, Intent::default())].concat();
            };
            let heading = Angle::toward(unit.body.position, goal);
            events.extend(self.hold(player, Intent::going(Gait::Run, heading)));
        }
        panic!("{player} never got to {goal}");
    }

    pub(crate) fn form_party(&mut self, host: PlayerId, guest: PlayerId) {
        self.tell(host, Command::PartyInvite(self.realm.name(guest).unwrap())).unwrap();
        self.tell(guest, Command::PartyAccept).unwrap();
    }

    pub(crate) fn zone(&self, player: PlayerId) -> &Zone {
        self.realm.zone_of(player).unwrap()
    }

    pub(crate) fn view(&self, player: PlayerId) -> View {
        self.realm.view(player, Scope::Zone).unwrap()
    }

    pub(crate) fn field(&self) -> &Zone {
        self.realm.zone(ZoneId(1)).unwrap()
    }

    pub(crate) fn unit(&self, player: PlayerId) -> Unit {
        self.zone(player).unit(UnitId::Player(player)).unwrap()
    }

    /// A monster of the field.
    pub(crate) fn monster(&self, id: u32) -> Unit {
        self.field().unit(monster(id)).unwrap()
    }

    /// A player's land and place.
    pub(crate) fn place(&self, player: PlayerId) -> String {
        format!("{} {}", self.zone(player).land(), self.unit(player).body.position)
    }

    /// A player's health and shield.
    pub(crate) fn vitals(&self, player: PlayerId) -> (u32, u32) {
        let condition = self.unit(player).condition;
        (condition.health, condition.shield)
    }

    pub(crate) fn sheet(&self, player: PlayerId) -> &Sheet {
        self.zone(player).sheet(player).unwrap()
    }

    /// How many of `item` a player has.
    pub(crate) fn has(&self, player: PlayerId, item: &str) -> u64 {
        self.sheet(player).bag.count(id(item))
    }

    /// Where a player's first stack of `item` is.
    pub(crate) fn find(&self, player: PlayerId, item: &str) -> Place {
        self.sheet(player).bag.iter().find(|(_, stack)| stack.item == id(item)).unwrap().0
    }
}

pub(crate) fn wear(character: &mut Character, content: &Content, item: &str) {
    assert_eq!(character.sheet.bag.wear(content, Stack::new(id(item), 1)), None);
}
