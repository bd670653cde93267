//! The realm that a scenario plays on, and what its players are holding down.

use std::collections::BTreeMap;
use std::sync::Arc;

use waystone_core::inventory::Place;
use waystone_core::{
    Atlas, Character, Event, Gait, Input, Intent, ItemId, LandId, Length, MonsterId, Name, Npc,
    NpcKindId, PlayerId, Point, Realm, UnitId, Zone,
};

/// Why a line cannot be played, as a clause.
pub(super) type Played<T = ()> = Result<T, String>;

/// How near a player goes to someone, and to a place.
const BESIDE: Length = Length::metres(1);
const UPON: Length = Length::millimetres(100);

pub(super) struct Stage {
    pub(super) realm: Realm,
    pub(super) inputs: Vec<Input>,
    next_id: PlayerId,
    online: BTreeMap<Name, Seat>,
    offline: BTreeMap<Name, Character>,
}

#[derive(Default)]
struct Seat {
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
}

#[derive(Clone, Copy)]
pub(super) enum Spot {
    Place(Place),
    /// The first place that holds it, in the bag before the body.
    Item(ItemId),
}

impl Stage {
    pub(super) fn new(atlas: Arc<Atlas>) -> Self {
        let (realm, online, offline) = (Realm::new(atlas), BTreeMap::new(), BTreeMap::new());
        Self { next_id: realm.next_player_id(), realm, inputs: Vec::new(), online, offline }
    }

    pub(super) fn send(&mut self, input: Input) -> Played {
        self.inputs.push(input);
        Ok(())
    }

    pub(super) fn join(&mut self, character: Character) {
        self.online.insert(character.sheet.name, Seat { id: self.next_id, ..Seat::default() });
        self.inputs.push(Input::Join(self.next_id, Box::new(character)));
        self.next_id.0 += 1;
    }

    pub(super) fn log_in(&mut self, name: Name) -> Played {
        let character = self.offline.remove(&name).ok_or(format!("{name} is still online"))?;
        self.join(character);
        Ok(())
    }

    pub(super) fn online(&self, name: Name) -> Played<PlayerId> {
        Ok(self.online.get(&name).ok_or(format!("{name} is not online"))?.id)
    }

    pub(super) fn actor(&mut self, name: Name) -> Played<Actor<'_>> {
        Ok(Actor { id: self.online(name)?, name, stage: self })
    }

    pub(super) fn step(&mut self) {
        let mut intents = Vec::new();
        for seat in self.online.values_mut() {
            seat.steer(&self.realm);
            if std::mem::replace(&mut seat.sent, seat.held) != seat.held {
                intents.push(Input::Intent(seat.id, seat.held));
            }
        }
        // A key is let go of before its player logs out, and pressed after they log in.
        let leaving = self.inputs.iter().position(|input| matches!(input, Input::Leave(_)));
        let joined = self.inputs.iter().rposition(|input| matches!(input, Input::Join(..)));
        let at = leaving.unwrap_or(self.inputs.len()).max(joined.map_or(0, |at| at + 1));
        self.inputs.splice(at..at, intents);
        for happened in self.realm.step(&self.inputs) {
            match &happened.event {
                Event::Left { character, .. } => {
                    self.online.remove(&character.sheet.name);
                    self.offline.insert(character.sheet.name, Character::clone(character));
                }
                // Death lets go of every key.
                Event::Died { unit: UnitId::Player(id), .. }
                | Event::Respawned { player: id, .. } => {
                    let seats = self.online.values_mut().filter(|seat| seat.id == *id);
                    seats.for_each(|seat| *seat = Seat { id: *id, ..Seat::default() });
                }
                _ => {}
            }
        }
    }
}

impl Seat {
    fn steer(&mut self, realm: &Realm) {
        let (Some(goal), Some(zone)) = (self.goal, realm.zone_of(self.id)) else { return };
        let here = position(zone, UnitId::Player(self.id));
        match (goal.find(realm, self.id), here) {
            (Some((place, near)), Some(here)) if !here.within(near, place) => {
                self.held.heading = zone.island().terrain().steer(here, place);
            }
            (Some(_), None) => {}
            _ => (self.held.gait, self.goal) = (Gait::Still, None),
        }
    }
}

impl Goal {
    /// Where it is for `player`, and how near is there, unless it is not in their zone.
    fn find(self, realm: &Realm, player: PlayerId) -> Option<(Point, Length)> {
        let zone = realm.zone_of(player)?;
        Some(match self {
            Self::Point(place) => (place, UPON),
            Self::Monster(id) => (position(zone, UnitId::Monster(id))?, BESIDE),
            Self::Player(name) => {
                (position(zone, UnitId::Player(realm.player_named(name)?))?, BESIDE)
            }
            Self::Npc(kind) => (nearest_npc(zone, player, kind)?.at, BESIDE),
            Self::Land(land) => {
                (zone.island().gates().iter().find(|gate| gate.leads_to == land)?.at, Length::ZERO)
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
    pub(super) stage: &'a mut Stage,
    pub(super) id: PlayerId,
    name: Name,
}

impl Actor<'_> {
    /// Changes what they hold down, and where they are steering.
    pub(super) fn hold(&mut self, goal: Option<Goal>, change: impl Fn(Intent) -> Intent) -> Played {
        if goal.is_some_and(|goal| goal.find(&self.stage.realm, self.id).is_none()) {
            return Err(format!("{} has no such thing to go to in their land", self.name));
        }
        self.stage.online.entry(self.name).and_modify(|seat| {
            (seat.held, seat.goal) = (change(seat.held), goal);
        });
        Ok(())
    }

    pub(super) fn attack(&mut self) -> Played {
        self.stage.online.entry(self.name).and_modify(|seat| seat.held.attack = true);
        Ok(())
    }

    pub(super) fn place(&self, spot: Spot) -> Played<Place> {
        let item = match spot {
            Spot::Place(place) => return Ok(place),
            Spot::Item(item) => item,
        };
        let bag = self.stage.realm.character(self.id).unwrap_or_default().sheet.bag;
        let found = bag.iter().find(|(_, stack)| stack.item == item).map(|(place, _)| place);
        found.ok_or_else(|| format!("{} has no {item}", self.name))
    }

    pub(super) fn npc(&self, kind: NpcKindId) -> Played<Npc> {
        let zone = self.stage.realm.zone_of(self.id);
        let npc = zone.and_then(|zone| nearest_npc(zone, self.id, kind));
        npc.ok_or_else(|| format!("there is no {kind} in the land of {}", self.name))
    }

    /// The version of their trade as it stood before this tick.
    pub(super) fn trade_version(&self) -> u32 {
        let dealings =
            self.stage.realm.zone_of(self.id).and_then(|zone| zone.interactions(self.id));
        dealings.and_then(|dealings| dealings.trade).map_or(0, |trade| trade.version)
    }
}
