//! Reading a zone from outside.

use std::sync::Arc;

use super::conditions::Reading;
use super::players::as_saved;
use super::state::{Activity, Mind, State, Vitals};
use super::units::{MonsterRef, PlayerRef, UnitRef};
use super::{Derived, Zone};
use crate::content::MonsterKind;
use crate::inventory::Goods;
use crate::{
    Action, Character, Condition, Holder, Identity, Intent, Interactions, Island, Me, MonsterId,
    Party, Pile, PileId, PlayerId, Point, PropId, PropState, Scope, Sheet, Terrain, Trade, Unit,
    UnitDetails, UnitId, View,
};

impl Zone {
    /// The zone as `player` sees it, less their [`Party`], which only the realm knows. With no
    /// player, or one who is not here, it is an onlooker's view from the land's start.
    pub fn view(&self, player: Option<PlayerId>, scope: Scope) -> View {
        let who = player.and_then(|id| self.state.find_player(id));
        let eye = who
            .map_or_else(|| self.island.land().start, |who| self.state.player(who).body.position);
        let players = (self.state.players.rows().iter().enumerate())
            .filter(|(_, player)| scope.holds(eye, player.body.position));
        let monsters = (self.state.monsters.rows().iter().enumerate())
            .filter(|(_, monster)| scope.holds(eye, monster.body.position_at(self.tick())));
        // A unit is large, so they are counted first and each is written once.
        let players = players.map(|(index, _)| UnitRef::Player(self.state.player_at(index)));
        let monsters = monsters.map(|(index, _)| UnitRef::Monster(self.state.monster_at(index)));
        let seen = Vec::from_iter(players.chain(monsters));
        let mut view = View::empty(self.tick(), self.id(), Arc::clone(&self.island));
        view.units.reserve(seen.len());
        for unit in seen {
            view.push_unit(self.show(unit), self.reading().details(unit));
        }
        let piles = self.piles().filter(|(_, pile)| scope.holds(eye, pile.at));
        view.piles = piles.map(|(id, pile)| (id, pile.clone())).collect();
        view.terrain.clone_from(&self.derived.terrain);
        view.entities = self.entities_seen(eye, scope);
        view.me = who.map(|who| Me {
            id: who.id,
            sheet: self.state.sheet(who).clone(),
            dealings: self.interactions_at(who),
            company: Party::default(),
        });
        view
    }

    /// The ground as it is now, with its doors and structures.
    #[inline]
    pub fn terrain(&self) -> &Terrain {
        self.derived.terrain(&self.island)
    }

    /// What has become of a prop.
    pub fn prop_state(&self, id: PropId) -> Option<PropState> {
        Some(self.state.prop_state(self.island.props.get(id)?))
    }

    /// Who is here, in order.
    pub fn players(&self) -> &[PlayerId] {
        self.state.players.keys()
    }

    /// One player or monster.
    pub fn unit(&self, id: UnitId) -> Option<Unit> {
        Some(self.show(self.state.find(id)?))
    }

    /// The players, then the monsters, in the order of their ids.
    pub fn units(&self) -> impl Iterator<Item = Unit> {
        let state = &self.state;
        let player =
            |index: usize| state.player_unit(&self.island, &self.derived, state.player_at(index));
        let monster = |index: usize| state.monster_unit(&self.island, state.monster_at(index));
        (0..state.players.len()).map(player).chain((0..state.monsters.len()).map(monster))
    }

    /// What sets a unit apart.
    #[inline]
    pub fn details(&self, id: UnitId) -> UnitDetails {
        self.state.find(id).map(|unit| self.reading().details(unit)).unwrap_or_default()
    }

    /// A monster's home and kind.
    pub fn monster(&self, id: MonsterId) -> Option<(Point, &MonsterKind)> {
        Some(self.state.home(&self.island, self.state.find_monster(id)?))
    }

    /// The id of a monster's kind.
    pub fn monster_kind(&self, id: MonsterId) -> Option<crate::MonsterKindId> {
        Some(self.state.kind_id(&self.island, self.state.find_monster(id)?))
    }

    /// Whether a player has asked to log out, and is waiting out a fight.
    pub fn is_logging_out(&self, player: PlayerId) -> bool {
        self.state.logouts.get(player).is_some()
    }

    /// What lies on the ground, in the order of the ids.
    pub fn piles(&self) -> impl Iterator<Item = (PileId, &Pile)> {
        self.state.piles.iter()
    }

    /// What a player owns and knows.
    pub fn sheet(&self, player: PlayerId) -> Option<&Sheet> {
        self.state.sheets.get(player)
    }

    /// A number that differs whenever a player's [sheet](Self::sheet) does.
    pub fn sheet_stamp(&self, player: PlayerId) -> Option<u64> {
        Some(self.state.sheets.stamp(self.state.find_player(player)?.index))
    }

    /// Whom a player is fighting or trading with.
    pub fn interactions(&self, player: PlayerId) -> Option<Interactions> {
        Some(self.interactions_at(self.state.find_player(player)?))
    }

    /// What a player is holding down, if they are here and alive.
    pub fn intent(&self, player: PlayerId) -> Option<Intent> {
        self.state
            .players
            .get(player)
            .filter(|player| player.vitals.is_alive())
            .map(|player| player.intent)
    }

    /// Whom a monster is chasing.
    pub fn quarry(&self, monster: MonsterId) -> Option<PlayerId> {
        self.state.quarry(self.state.find_monster(monster)?)
    }

    /// Everything that is really held here, for an audit to count.
    pub fn holdings(&self) -> impl Iterator<Item = (Holder, Goods)> {
        let carried =
            self.state.sheets.iter().flat_map(|(id, sheet)| {
                sheet.goods().map(move |goods| (Holder::Player(id), goods))
            });
        carried.chain(self.piles().map(|(id, pile)| (Holder::Pile(id), pile.goods.clone())))
    }

    pub(crate) fn is_in_a_fight(&self, player: PlayerId) -> bool {
        self.state.is_in_a_fight(&self.derived.timers, player)
    }

    /// A player as they would be saved if they left now.
    pub(crate) fn saved_character(&self, player: PlayerId) -> Option<Character> {
        Some(as_saved(
            self.island.content(),
            self.state.character(&self.island, self.state.find_player(player)?),
        ))
    }

    fn interactions_at(&self, who: PlayerRef) -> Interactions {
        let trade = self.state.open_trade(who.id).map(|(mine, theirs)| Trade {
            with: mine.with,
            version: mine.version,
            mine: mine.offer.clone(),
            theirs: theirs.offer.clone(),
        });
        Interactions {
            target: self.state.player(who).target,
            asked_by: self.state.trade_asker(who),
            trade,
        }
    }

    #[inline]
    fn reading(&self) -> Reading<'_> {
        Reading { island: &self.island, state: &self.state, derived: &self.derived }
    }

    #[inline]
    fn show(&self, unit: UnitRef) -> Unit {
        self.state.unit(&self.island, &self.derived, unit)
    }
}

impl State {
    #[inline]
    pub(super) fn unit(&self, island: &Island, derived: &Derived, unit: UnitRef) -> Unit {
        match unit {
            UnitRef::Player(who) => self.player_unit(island, derived, who),
            UnitRef::Monster(it) => self.monster_unit(island, it),
        }
    }

    #[inline]
    pub(super) fn player_unit(&self, island: &Island, derived: &Derived, who: PlayerRef) -> Unit {
        let (player, stats) = (self.player(who), &derived.stats[who.index]);
        let [main_hand, off_hand] = stats.hands;
        let identity = Identity {
            name: self.sheet(who).name,
            level: stats.level,
            max_health: stats.max_health,
            max_shield: stats.max_shield,
            main_hand,
            off_hand,
        };
        let action = match player.activity {
            Activity::Dead { since } => Action::Dead { since },
            _ => self.cast(island, UnitRef::Player(who)).map_or(Action::Idle, Action::from),
        };
        let condition = condition(player.vitals, action);
        Unit { id: UnitId::Player(who.id), body: player.body, identity, condition }
    }

    #[inline]
    fn monster_unit(&self, island: &Island, it: MonsterRef) -> Unit {
        let (monster, (_, kind)) = (&self.monsters.rows()[it.index], self.home(island, it));
        let action = match monster.mind {
            Mind::Dead { since } => Action::Dead { since },
            // Nearly all are at rest, and this spares each of them a search.
            Mind::Wandering { .. } if self.casts.is_empty() => Action::Idle,
            _ => self.cast(island, UnitRef::Monster(it)).map_or(Action::Idle, Action::from),
        };
        Unit {
            id: UnitId::Monster(it.id),
            body: monster.body.at(self.header.tick),
            identity: Identity::of_monster(kind),
            condition: condition(monster.vitals, action),
        }
    }
}

#[inline]
fn condition(Vitals { health, shield, .. }: Vitals, action: Action) -> Condition {
    Condition { health, shield, action }
}
