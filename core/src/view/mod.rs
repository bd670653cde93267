//! What can be seen of a zone. Viewers and bots read a [`View`], and cannot tell whether a live
//! realm, a replay, parts from a server or a lockstep copy made it.

mod details;
mod dress;
mod goals;
mod hazards;
mod places;
mod private;
mod scope;
mod status_bar;
mod unit;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::details::{Duel, UnitDetails};
pub use self::dress::Dress;
pub use self::hazards::{GroundArea, Projectile, Warning};
pub use self::places::{Job, PropState, Structure, Work};
pub use self::private::{Interactions, Mate, Me, Offer, Party, Trade};
pub use self::scope::{Cell, Scope};
pub use self::status_bar::{ShownStatus, StatusBar};
pub use self::unit::{Action, Condition, Identity, Unit};
use crate::content::{Barrier, MonsterKind};
use crate::inventory::Goods;
use crate::permission::{Asker, Surroundings};
use crate::sides::Standing;
use crate::{
    Aim, Command, Entity, EntityClass, Island, Length, Mobility, MonsterId, PileId, PlayerId,
    Point, Prop, Rect, Refusal, StructureId, Terrain, Tick, Ticks, UnitId, ZoneId,
};

/// A zone at one tick, as someone sees it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// The zone's own clock, which every other tick in here is measured by. A dungeon's falls
    /// behind the realm's while it is empty.
    pub tick: Tick,
    /// Which zone.
    pub zone: ZoneId,
    /// Its ground, gates and NPCs, and the content.
    pub island: Arc<Island>,
    /// The players, then the monsters, in the order of their ids.
    pub units: Vec<Unit>,
    /// What lies on the ground, in the order of the ids.
    pub piles: Vec<(PileId, Pile)>,
    /// What only the one who is looking may see. None for an onlooker.
    pub me: Option<Me>,
    /// The details of each unit that has any, in the order of their ids.
    pub details: Vec<(UnitId, UnitDetails)>,
    /// Every entity but the piles, in the order of their ids.
    pub entities: Vec<Entity>,
    /// How far the player's own unit is shown ahead of the rest. See [`Self::own_tick`].
    pub lead: Ticks,
    /// The ground, if doors or structures make it differ from the island's.
    pub(crate) terrain: Option<Arc<Terrain>>,
}

impl View {
    /// A view of bare land, for a client to fill with what it has been sent.
    pub fn empty(tick: Tick, zone: ZoneId, island: Arc<Island>) -> Self {
        let (units, piles, details, entities) = Default::default();
        Self {
            tick,
            zone,
            island,
            units,
            piles,
            me: None,
            details,
            entities,
            lead: Ticks(0),
            terrain: None,
        }
    }

    /// Adds a unit. The lists must end up in the order of their ids.
    #[doc(hidden)]
    #[inline]
    pub fn push_unit(&mut self, unit: Unit, details: UnitDetails) {
        if details != UnitDetails::default() {
            self.details.push((unit.id, details));
        }
        self.units.push(unit);
    }

    /// Adds an entity, to [`Self::piles`] if it is one.
    #[doc(hidden)]
    pub fn push_entity(&mut self, entity: Entity) {
        match entity.payload() {
            Some(pile) => self.piles.push((PileId(entity.id().number), pile)),
            None => self.entities.push(entity),
        }
    }

    /// Each of [`Self::entities`] that is of one class, with its payload.
    pub fn entities_of<T: EntityClass>(&self) -> impl Iterator<Item = (&Entity, T)> {
        self.entities.iter().filter_map(|entity| Some((entity, entity.payload()?)))
    }

    /// What sets a unit apart.
    pub fn details(&self, id: UnitId) -> UnitDetails {
        let found = self.details.binary_search_by_key(&id, |details| details.0);
        found.map(|index| self.details[index].1).unwrap_or_default()
    }

    /// A monster's home and kind.
    pub fn monster(&self, id: MonsterId) -> Option<(Point, &MonsterKind)> {
        self.details(UnitId::Monster(id)).monster(&self.island, id)
    }

    /// How a unit moves.
    pub fn mobility(&self, id: UnitId) -> Mobility {
        self.details(id).mobility(&self.island, id)
    }

    /// Whether the one who is looking may give `command` on the next tick, by the rules' own checks.
    ///
    /// The world may still refuse what turns on other players or on the realm: the steps of a
    /// trade, parties and chat. What is out of view counts as not there.
    pub fn may(&self, command: &Command) -> Result<(), Refusal> {
        let (me, &unit) = self.me.as_ref().zip(self.my_unit()).ok_or(Refusal::NotOnline)?;
        let (island, now) = (&*self.island, self.tick.next());
        Asker { island, now, id: me.id, unit, sheet: &me.sheet, around: self }.may(command)
    }

    /// Where the one who is looking must go before they may give `command`, if it is an aimed cast
    /// or the use of a prop, and only distance or cover stands in its way. A client runs there, and
    /// gives it once it may.
    #[doc(hidden)]
    pub fn approach(&self, command: &Command) -> Option<Point> {
        let goal = match *command {
            Command::CastAt(_, aim) | Command::UseAt(_, aim) => match aim {
                Aim::Unit(id) => self.unit(id)?.body.position,
                Aim::Point(point) => point,
            },
            Command::UseProp(id) => {
                let (here, (prop, _)) = (self.my_unit()?.body.position, self.island.prop(id)?);
                self.terrain().waypoint(here, prop.rect).0
            }
            _ => return None,
        };
        matches!(self.may(command), Err(Refusal::TooFar | Refusal::Obstructed)).then_some(goal)
    }

    /// Whether a wall or a tree would stop a blow, or else a projectile, between two places.
    #[doc(hidden)]
    pub fn is_screened(&self, from: Point, to: Point, is_projectile: bool) -> bool {
        self.island.is_screened(self.terrain(), from, to, Barrier::to_attack(is_projectile))
    }

    /// Whether `source` may harm `target`, if it is in reach.
    pub fn may_harm(&self, source: UnitId, target: &Unit) -> bool {
        self.standing_of(source).may_harm(&self.standing(target), &self.island)
    }

    /// Whether `source` may help `target`, if it is in reach.
    pub fn may_help(&self, source: UnitId, target: &Unit) -> bool {
        self.standing_of(source).may_help(&self.standing(target), &self.island)
    }

    /// The radius of a unit's body.
    pub fn size(&self, id: UnitId) -> Length {
        self.details(id).size(&self.island, id)
    }

    /// The statuses that a unit was given.
    pub fn statuses(&self, id: UnitId) -> impl Iterator<Item = ShownStatus<'_>> {
        self.details(id).statuses.iter(self.island.content(), self.tick)
    }

    /// The monster or the player that the one who is looking has picked.
    pub fn picked(&self) -> Option<UnitId> {
        let me = self.me.as_ref()?;
        let player = || self.details(UnitId::Player(me.id)).picked.map(UnitId::Player);
        me.dealings.target.map(UnitId::Monster).or_else(player)
    }

    /// The players in view who have challenged the one who is looking to a duel.
    pub fn challengers(&self) -> impl Iterator<Item = PlayerId> {
        let me = self.me.as_ref().map(|me| me.id);
        self.details.iter().filter_map(move |(id, details)| match details.duel? {
            Duel::Asked { with, .. } if Some(with) == me => id.player(),
            _ => None,
        })
    }

    fn standing(&self, unit: &Unit) -> Standing {
        self.details(unit.id).standing(unit, self.tick.next())
    }

    fn standing_of(&self, id: UnitId) -> Standing {
        self.unit(id).map_or(Standing::absent(id), |unit| self.standing(unit))
    }

    /// A unit, if it is in view.
    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        Some(&self.units[self.units.binary_search_by_key(&id, |unit| unit.id).ok()?])
    }

    /// The unit of the one who is looking.
    pub fn my_unit(&self) -> Option<&Unit> {
        self.unit(UnitId::Player(self.me.as_ref()?.id))
    }

    /// What to call a unit: a player's name, or a monster's kind.
    pub fn name<'a>(&'a self, unit: &'a Unit) -> &'a str {
        match unit.id {
            UnitId::Player(_) => unit.identity.name.0.as_str(),
            UnitId::Monster(id) => self.monster(id).map_or("", |(_, kind)| &kind.name),
        }
    }
}

impl Surroundings for View {
    fn unit(&self, id: UnitId) -> Option<Unit> {
        self.unit(id).copied()
    }

    fn pile(&self, id: PileId) -> Option<&Pile> {
        self.piles.iter().find(|pile| pile.0 == id).map(|pile| &pile.1)
    }

    fn piles_of(&self, owner: PlayerId) -> usize {
        self.piles.iter().filter(|(_, pile)| pile.owner == owner).count()
    }

    fn details(&self, id: UnitId) -> UnitDetails {
        self.details(id)
    }

    fn target_within(&self, player: PlayerId, reach: Length, barrier: Barrier) -> Option<UnitId> {
        let (me, now) = (self.unit(UnitId::Player(player))?, self.tick.next());
        let (standing, reach) = (self.standing(me), reach + self.size(me.id));
        let is_within =
            |reach, unit: &Unit| me.body.position.within(reach, unit.body.position_at(now));
        let near =
            self.units.iter().filter(|unit| is_within(reach + self.island.largest_size, unit));
        let mut foes = near.filter(|unit| standing.may_harm(&self.standing(unit), &self.island));
        let is_open = |unit: &Unit| {
            !self.island.is_screened(
                self.terrain(),
                me.body.position,
                unit.body.position_at(now),
                barrier,
            )
        };
        foes.find(|unit| is_within(reach + self.size(unit.id), unit) && is_open(unit))
            .map(|unit| unit.id)
    }

    fn terrain(&self) -> &Terrain {
        self.terrain()
    }

    fn prop_state(&self, prop: &Prop) -> PropState {
        self.prop_state(prop)
    }

    fn is_working(&self, player: PlayerId) -> bool {
        self.work(player).is_some()
    }

    fn is_occupied(&self, rect: Rect) -> bool {
        let places = self.units.iter().map(|unit| unit.body.position_at(self.tick.next()));
        let homes = self.details.iter().filter_map(|(_, details)| Some(details.spawned?.1));
        places.chain(homes).any(|place| rect.contains(place))
    }

    fn structure(&self, id: StructureId) -> Option<Structure> {
        self.structure(id)
    }

    fn structures_near(&self, rect: Rect) -> Vec<Structure> {
        let all = self.structures().map(|(_, it)| it);
        all.filter(|it| !it.is_stowed && it.rect.overlaps(&rect)).collect()
    }

    fn count_structures(&self, counts: &dyn Fn(&Structure) -> bool) -> usize {
        self.structures().filter(|(_, it)| counts(it)).count()
    }
}

/// Goods on the ground.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pile {
    /// Where.
    pub at: Point,
    /// What.
    pub goods: Goods,
    /// Who alone may take it at first.
    pub owner: PlayerId,
    /// When anyone may.
    pub shared: Tick,
    /// When it goes.
    pub expires: Tick,
}

impl Pile {
    /// Whether `player` may take it at `now`.
    pub fn is_open_to(&self, player: PlayerId, now: Tick) -> bool {
        self.owner == player || self.shared <= now
    }
}
