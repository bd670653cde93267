//! What the lines of one player work with.

use waystone_core::bot::{Bot, Profile};
use waystone_core::inventory::Place;
use waystone_core::{
    Input, Intent, MonsterId, Name, Npc, NpcKindId, PlayerId, Point, PropId, Ticks, UnitId, Zone,
};

use super::controls::{Aid, Controls, Fight, Goal, Task};
use super::names::{ItemRef, MonsterName, PropName, nearest_npc, position};
use super::runner::{RunResult, Runner};

/// A player who is online.
pub(super) struct Actor<'a> {
    pub(super) runner: &'a mut Runner,
    pub(super) id: PlayerId,
    pub(super) name: Name,
}

impl Actor<'_> {
    fn controls(&mut self) -> &mut Controls {
        self.runner.online.entry(self.name).or_default()
    }

    /// Their zone, and where they are in it.
    fn place_in_zone(&self) -> Option<(&Zone, Point)> {
        let zone = self.runner.realm.zone_of(self.id)?;
        Some((zone, position(zone, UnitId::Player(self.id)).unwrap_or_default()))
    }

    /// Changes the keys that they hold, and their goal.
    pub(super) fn hold(
        &mut self,
        goal: Option<Goal>,
        change: impl Fn(Intent) -> Intent,
    ) -> RunResult {
        if goal.is_some_and(|goal| goal.find(&self.runner.realm, self.id).is_none()) {
            return Err(format!("{} has no such thing to go to in their land", self.name));
        }
        let controls = self.controls();
        controls.begin(goal.map_or(Task::None, Task::Go), change(controls.held));
        Ok(())
    }

    /// Sends `intent` at once, and holds it.
    pub(super) fn press(&mut self, intent: Intent) -> RunResult {
        *self.controls() = Controls::holding(self.id, intent);
        self.runner.send(Input::Intent(self.id, intent))
    }

    pub(super) fn log_out(&mut self) -> RunResult {
        // A bot's next intent would call the logout off.
        if matches!(self.controls().task, Task::Bot(..)) {
            self.controls().task = Task::None;
        }
        self.runner.send(Input::log_out(self.id, self.runner.realm.atlas().rules()))
    }

    pub(super) fn attack(&mut self) -> RunResult {
        self.controls().held.attack = true;
        Ok(())
    }

    pub(super) fn remember(&mut self) -> RunResult {
        let character = self.runner.realm.character(self.id).unwrap_or_default();
        self.runner.remembered.insert(self.name, (character, self.runner.tally.of(self.name)));
        Ok(())
    }

    pub(super) fn wait(&mut self, time: Ticks) -> RunResult {
        self.controls().waits_until = self.runner.realm.tick() + time;
        Ok(())
    }

    pub(super) fn fight(&mut self, name: MonsterName, stands: bool, aids: Vec<Aid>) -> RunResult {
        let (monster, realm) = (self.monster(name)?, &self.runner.realm);
        let sheet = realm.character(self.id).unwrap_or_default().sheet;
        aids.iter().try_for_each(|aid| match *aid {
            Aid::Skill(id) if !sheet.knows(realm.atlas().content(), id) => {
                Err(format!("{} does not know {id}", self.name))
            }
            Aid::Item(id) => self.place(ItemRef::Item(id)).map(drop),
            Aid::Skill(_) => Ok(()),
        })?;
        let zone = self.place_in_zone().filter(|(zone, _)| zone.monster(monster).is_some());
        let zone = zone.ok_or_else(|| self.lacks("monster"))?.0.id();
        self.controls()
            .begin(Task::Fight(Fight { foe: (zone, monster), stands, aids }), Intent::default());
        Ok(())
    }

    pub(super) fn hand_to_bot(&mut self, profile: Profile) -> RunResult {
        let realm = &self.runner.realm;
        let bot =
            Bot::new(profile, realm.atlas().seed(), "bot", self.id.0).expect("the name is short");
        let task = Task::Bot(Box::new(bot), realm.tick());
        self.controls().begin(task, Intent::default());
        Ok(())
    }

    pub(super) fn place(&self, item_ref: ItemRef) -> RunResult<Place> {
        let item = match item_ref {
            ItemRef::Place(place) => return Ok(place),
            ItemRef::Item(item) => item,
        };
        let bag = self.runner.realm.character(self.id).unwrap_or_default().sheet.bag;
        let found = bag.iter().find(|(_, stack)| stack.item == item).map(|(place, _)| place);
        found.ok_or_else(|| format!("{} has no {item}", self.name))
    }

    pub(super) fn npc(&self, kind: NpcKindId) -> RunResult<Npc> {
        let npc = self.place_in_zone().and_then(|(zone, here)| nearest_npc(zone, here, kind));
        npc.ok_or_else(|| format!("there is no {kind} in the land of {}", self.name))
    }

    pub(super) fn prop(&self, name: PropName) -> RunResult<PropId> {
        let found = self.place_in_zone().and_then(|(zone, here)| name.find(zone, here));
        Ok(found.ok_or_else(|| self.lacks("prop"))?.id)
    }

    pub(super) fn monster(&mut self, name: MonsterName) -> RunResult<MonsterId> {
        let found =
            self.place_in_zone().and_then(|(zone, here)| Some((zone.id(), name.find(zone, here)?)));
        let found = found.ok_or_else(|| self.lacks("monster"))?;
        match name {
            MonsterName::Called(word) => _ = self.runner.named.insert(word, found),
            MonsterName::Id(id) => {
                self.runner.highest_number = self.runner.highest_number.max(id.0)
            }
        }
        Ok(found.1)
    }

    /// The nearest pile, or the nearest of their own structures.
    pub(super) fn nearest<T>(
        &self,
        what: &str,
        all: impl Fn(&Zone, Name) -> Vec<(T, Point)>,
    ) -> RunResult<T> {
        let nearest = self.place_in_zone().and_then(|(zone, here)| {
            all(zone, self.name).into_iter().min_by_key(|(_, at)| at.distance_squared(here))
        });
        Ok(nearest.ok_or_else(|| self.lacks(what))?.0)
    }

    fn lacks(&self, what: &str) -> String {
        format!("there is no such {what} in the land of {}", self.name)
    }

    /// The version of their trade as it stood before this tick.
    pub(super) fn trade_version(&self) -> u32 {
        let interactions =
            self.runner.realm.zone_of(self.id).and_then(|zone| zone.interactions(self.id));
        interactions.and_then(|interactions| interactions.trade).map_or(0, |trade| trade.version)
    }
}
