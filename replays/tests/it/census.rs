//! Watches a long run for kinds of command or event that never occur, and for stuck units. The
//! `hour` benchmark includes this module too.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use waystone_core::{
    CommandKind, Content, Event, EventKind, Input, Length, Point, Realm, RealmEvent, Rules, Tick,
    Ticks, UnitId, ZoneId,
};

/// How often everyone's place is looked at.
const LOOK_TICKS: u64 = 20;
/// A unit that moves less than this has made no progress.
const BOT_STRIDE: Length = Length::metres(2);
const MONSTER_STRIDE: Length = Length::millimetres(200);

/// Only an operator spawns monsters or changes characters, and a lockout in the first game needs a kill in two copies
/// within ten seconds. The random players of the core's tests reach these.
const BEYOND_BOTS: [EventKind; 4] =
    [EventKind::Spawned, EventKind::Despawned, EventKind::LockedOut, EventKind::Intervened];
/// The first game has no statuses, shapes, monsters' rules, classes, props or recipes, and bots do not duel.
const OTHER_GAMES_EVENTS: RangeInclusive<EventKind> =
    EventKind::StatusApplied..=EventKind::StructureStowed;
const OTHER_GAMES_COMMANDS: RangeInclusive<CommandKind> =
    CommandKind::TargetPlayer..=CommandKind::Dismantle;

/// The first game, with rewards so large that some do not fit the bag.
pub(crate) fn game() -> Content {
    let mut game = waystone_content::default_game_under(Rules::FIRST);
    game.quests.values_mut().for_each(|quest| quest.items = vec![quest.items[0]; 8]);
    game
}

#[derive(Default)]
pub(crate) struct Census {
    commands: BTreeSet<CommandKind>,
    events: BTreeSet<EventKind>,
    /// Where each unit last made progress, and when by its zone's clock.
    anchors: BTreeMap<(ZoneId, UnitId), (Point, Tick)>,
    /// The longest that any bot, and any monster, went without moving on or landing a blow.
    pub(crate) stillest_bot: Ticks,
    pub(crate) stillest_monster: Ticks,
}

impl Census {
    /// Call after each step, with its inputs.
    pub(crate) fn take(&mut self, realm: &Realm, inputs: &[Input]) {
        self.commands.extend(inputs.iter().filter_map(|input| match input {
            Input::Command(_, command) => Some(command.kind()),
            _ => None,
        }));
        for RealmEvent { zone, event } in realm.events() {
            self.events.insert(event.kind());
            if let (Some(zone), Event::Hit { instigator, .. }) = (*zone, event) {
                self.anchors.remove(&(zone, *instigator));
            }
        }
        if realm.tick().0.is_multiple_of(LOOK_TICKS) {
            self.look(realm);
        }
    }

    /// The kinds of command and of event that have not occurred.
    pub(crate) fn missing(&self) -> Vec<String> {
        let commands = CommandKind::ALL
            .iter()
            .filter(|kind| !self.commands.contains(kind) && !OTHER_GAMES_COMMANDS.contains(kind))
            // Bots choose their looks with their class.
            .filter(|&&kind| kind != CommandKind::SetAppearance);
        let expected = EventKind::ALL
            .iter()
            .filter(|kind| !BEYOND_BOTS.contains(kind) && !OTHER_GAMES_EVENTS.contains(kind));
        let events = expected.filter(|kind| !self.events.contains(kind));
        commands.map(ToString::to_string).chain(events.map(ToString::to_string)).collect()
    }

    /// Whether a unit stood for longer than the rules explain.
    pub(crate) fn anyone_was_stuck(&self) -> bool {
        self.stillest_bot.max(self.stillest_monster) > Ticks::from_millis(120_000)
    }

    fn look(&mut self, realm: &Realm) {
        let before = std::mem::take(&mut self.anchors);
        for zone in realm.zones() {
            for unit in zone.units() {
                let (stride, stillest) = match unit.id {
                    UnitId::Player(_) => (BOT_STRIDE, &mut self.stillest_bot),
                    UnitId::Monster(_) => (MONSTER_STRIDE, &mut self.stillest_monster),
                };
                let (key, here) = ((zone.id(), unit.id), unit.body.position);
                // A monster that is killed whenever it respawns is not stuck.
                let excused = matches!(unit.id, UnitId::Monster(_)) && !unit.is_alive();
                let stayed = before.get(&key).filter(|(at, _)| at.within(stride, here) && !excused);
                let anchor = stayed.copied().unwrap_or((here, zone.tick()));
                *stillest = zone.tick().since(anchor.1).max(*stillest);
                self.anchors.insert(key, anchor);
            }
        }
    }
}
