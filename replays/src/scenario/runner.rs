//! Runs a scenario's actions on a realm, and tracks the keys that each player holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use waystone_core::content::Barrier;
use waystone_core::inventory::Place;
use waystone_core::{
    Atlas, Character, Cooldown, Event, Gait, Input, Intent, ItemId, LandId, Length, MonsterId,
    Name, Npc, NpcKindId, PlayerId, Point, Prop, PropId, PropKindId, Realm, Rect, Rules, Ticks,
    UnitId, Zone,
};

/// What a line does: it adds inputs to the coming tick.
pub(super) type Action = Box<dyn Fn(&mut Runner) -> RunResult + Send>;

/// The error says why a line cannot be played, as a clause.
pub(super) type RunResult<T = ()> = Result<T, String>;

/// How close a player gets to a unit, and to a point, before stopping.
const NEAR_UNIT: Length = Length::metres(1);
const NEAR_POINT: Length = Length::millimetres(100);

pub(super) struct Runner {
    pub(super) realm: Realm,
    pub(super) inputs: Vec<Input>,
    next_id: PlayerId,
    online: BTreeMap<Name, Controls>,
    offline: BTreeMap<Name, Character>,
}

#[derive(Default)]
struct Controls {
    id: PlayerId,
    held: Intent,
    sent: Intent,
    goal: Option<Goal>,
}

/// Where a player is steering. They stop on getting there.
#[derive(Clone, Copy)]
pub(super) enum Goal {
    Point(Point),
    Monster(MonsterId),
    Player(Name),
    Npc(NpcKindId),
    /// Through the gate that leads there.
    Land(LandId),
    Prop(PropRef),
}

#[derive(Clone, Copy)]
pub(super) enum PropRef {
    Id(PropId),
    /// The nearest of a kind.
    Nearest(PropKindId),
}

impl PropRef {
    fn find(self, zone: &Zone, player: PlayerId) -> Option<Prop> {
        let here = position(zone, UnitId::Player(player)).unwrap_or_default();
        let props = zone.island().props().iter().filter(|prop| match self {
            Self::Id(id) => prop.id == id,
            Self::Nearest(kind) => prop.kind == kind,
        });
        props.min_by_key(|prop| prop.rect.nearest(here).distance_squared(here)).copied()
    }
}

#[derive(Clone, Copy)]
pub(super) enum ItemRef {
    Place(Place),
    /// The first place that holds it, in the bag before the body.
    Item(ItemId),
}

impl Runner {
    pub(super) fn new(atlas: Arc<Atlas>) -> Self {
        let (realm, online, offline) = (Realm::new(atlas), BTreeMap::new(), BTreeMap::new());
        Self { next_id: realm.next_player_id(), realm, inputs: Vec::new(), online, offline }
    }

    pub(super) fn send(&mut self, input: Input) -> RunResult {
        self.inputs.push(input);
        Ok(())
    }

    pub(super) fn join(&mut self, character: Character) {
        self.online
            .insert(character.sheet.name, Controls { id: self.next_id, ..Controls::default() });
        self.inputs.push(Input::Join(self.next_id, Box::new(character)));
        self.next_id.0 += 1;
    }

    pub(super) fn log_in(&mut self, name: Name) -> RunResult {
        // One who is waiting out a fight is taken up again where they stand.
        if let Some(controls) = self.online.get(&name)
            && self.realm.zone_of(controls.id).is_some_and(|zone| zone.is_logging_out(controls.id))
        {
            self.inputs.push(Input::Intent(controls.id, Intent::default()));
            return Ok(());
        }
        let character = self.offline.remove(&name).ok_or(format!("{name} is still online"))?;
        self.join(character);
        Ok(())
    }

    pub(super) fn online(&self, name: Name) -> RunResult<PlayerId> {
        Ok(self.online.get(&name).ok_or(format!("{name} is not online"))?.id)
    }

    pub(super) fn actor(&mut self, name: Name) -> RunResult<Actor<'_>> {
        Ok(Actor { id: self.online(name)?, name, runner: self })
    }

    pub(super) fn step(&mut self) {
        let mut intents = Vec::new();
        for controls in self.online.values_mut() {
            controls.steer(&self.realm);
            let intent = controls.intent(&self.realm);
            if std::mem::replace(&mut controls.sent, intent) != intent {
                intents.push(Input::Intent(controls.id, intent));
            }
        }
        // Intents go before any logout and after any login of the same tick.
        let leaving = self
            .inputs
            .iter()
            .position(|input| matches!(input, Input::LogOut(_) | Input::Leave(_)));
        let joined = self.inputs.iter().rposition(|input| matches!(input, Input::Join(..)));
        let at = leaving.unwrap_or(self.inputs.len()).max(joined.map_or(0, |at| at + 1));
        self.inputs.splice(at..at, intents);
        for happened in self.realm.step(&self.inputs) {
            match &happened.event {
                Event::Left { character, .. } => {
                    self.online.remove(&character.sheet.name);
                    self.offline.insert(character.sheet.name, Character::clone(character));
                }
                // Dying or respawning releases every key.
                Event::Died { unit: UnitId::Player(id), .. }
                | Event::Respawned { player: id, .. }
                | Event::LogoutDelayed { player: id, .. }
                | Event::Expelled { player: id } => {
                    let matching = self.online.values_mut().filter(|controls| controls.id == *id);
                    matching.for_each(|controls| {
                        *controls = Controls { id: *id, ..Controls::default() }
                    });
                }
                _ => {}
            }
        }
    }
}

impl Controls {
    /// What is held, except that a player stands and waits in a gate that is not ready for them.
    fn intent(&self, realm: &Realm) -> Intent {
        let is_in_gate = || {
            let (gate, _) =
                self.goal.filter(|goal| matches!(goal, Goal::Land(_)))?.find(realm, self.id)?;
            let zone = realm.zone_of(self.id)?;
            zone.sheet(self.id)
                .filter(|sheet| sheet.wait(Cooldown::Gate, zone.tick()) > Ticks(0))?;
            let here = position(zone, UnitId::Player(self.id))?;
            Some(here.within(zone.island().content().world.gate_reach, gate))
        };
        if is_in_gate() == Some(true) {
            Intent { gait: Gait::Still, ..self.held }
        } else {
            self.held
        }
    }

    fn steer(&mut self, realm: &Realm) {
        let (Some(goal), Some(zone)) = (self.goal, realm.zone_of(self.id)) else { return };
        let here = position(zone, UnitId::Player(self.id));
        match (goal.find(realm, self.id), here) {
            (Some((place, near)), Some(here)) if !here.within(near, place) => {
                // A script may name a place beyond a gate to go through it. Under rules 1 it gives
                // the inputs that it always gave.
                let island = zone.island();
                let is_direct = matches!(goal, Goal::Point(_)) || island.rules() == Rules::FIRST;
                self.held.heading = if is_direct {
                    zone.terrain().steer(here, place)
                } else {
                    island.steer_over(zone.terrain(), here, place)
                };
            }
            (Some(_), None) => {}
            _ => (self.held.gait, self.goal) = (Gait::Still, None),
        }
    }
}

impl Goal {
    /// The goal's position and the distance that counts as arriving, if it is in the zone of
    /// `player`.
    fn find(self, realm: &Realm, player: PlayerId) -> Option<(Point, Length)> {
        let zone = realm.zone_of(player)?;
        Some(match self {
            Self::Point(place) => (place, NEAR_POINT),
            Self::Monster(id) => (position(zone, UnitId::Monster(id))?, NEAR_UNIT),
            Self::Player(name) => {
                (position(zone, UnitId::Player(realm.player_named(name)?))?, NEAR_UNIT)
            }
            Self::Npc(kind) => (nearest_npc(zone, player, kind)?.at, NEAR_UNIT),
            Self::Land(land) => {
                (zone.island().gates().iter().find(|gate| gate.leads_to == land)?.at, Length::ZERO)
            }
            Self::Prop(prop) => {
                let (prop, here) = (
                    prop.find(zone, player)?,
                    position(zone, UnitId::Player(player)).unwrap_or_default(),
                );
                match prop.blocks == Barrier::NONE {
                    true => (prop.rect.centre(), NEAR_POINT),
                    // It goes by way of the walls' turns, so that it does not stop behind one.
                    false => match zone.terrain().waypoint(here, prop.rect).0 {
                        turn if turn.within(NEAR_UNIT, prop.rect.nearest(turn)) => {
                            (turn, Rect::GRID)
                        }
                        turn => (turn, Length::ZERO),
                    },
                }
            }
        })
    }
}

fn position(zone: &Zone, unit: UnitId) -> Option<Point> {
    Some(zone.unit(unit)?.body.position)
}

fn nearest_npc(zone: &Zone, player: PlayerId, kind: NpcKindId) -> Option<Npc> {
    let here = position(zone, UnitId::Player(player)).unwrap_or(Point::MIDDLE);
    let npcs = zone.island().npcs().iter().filter(|npc| npc.kind == kind);
    npcs.min_by_key(|npc| npc.at.distance_squared(here)).copied()
}

/// A player who is online.
pub(super) struct Actor<'a> {
    pub(super) runner: &'a mut Runner,
    pub(super) id: PlayerId,
    name: Name,
}

impl Actor<'_> {
    /// Changes the keys that they hold, and their goal.
    pub(super) fn hold(
        &mut self,
        goal: Option<Goal>,
        change: impl Fn(Intent) -> Intent,
    ) -> RunResult {
        if goal.is_some_and(|goal| goal.find(&self.runner.realm, self.id).is_none()) {
            return Err(format!("{} has no such thing to go to in their land", self.name));
        }
        self.runner.online.entry(self.name).and_modify(|controls| {
            (controls.held, controls.goal) = (change(controls.held), goal);
        });
        Ok(())
    }

    pub(super) fn log_out(&mut self) -> RunResult {
        self.runner.send(Input::log_out(self.id, self.runner.realm.atlas().rules()))
    }

    pub(super) fn attack(&mut self) -> RunResult {
        self.runner.online.entry(self.name).and_modify(|controls| controls.held.attack = true);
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
        let zone = self.runner.realm.zone_of(self.id);
        let npc = zone.and_then(|zone| nearest_npc(zone, self.id, kind));
        npc.ok_or_else(|| format!("there is no {kind} in the land of {}", self.name))
    }

    pub(super) fn prop(&self, prop: PropRef) -> RunResult<PropId> {
        let found = self.runner.realm.zone_of(self.id).and_then(|zone| prop.find(zone, self.id));
        Ok(found.ok_or_else(|| format!("there is no such prop in the land of {}", self.name))?.id)
    }

    /// The version of their trade as it stood before this tick.
    pub(super) fn trade_version(&self) -> u32 {
        let interactions =
            self.runner.realm.zone_of(self.id).and_then(|zone| zone.interactions(self.id));
        interactions.and_then(|interactions| interactions.trade).map_or(0, |trade| trade.version)
    }
}
