//! Reading a zone from outside.

use std::sync::Arc;

use super::Zone;
use super::players::as_saved;
use super::state::{Activity, Mind, Seat};
use crate::inventory::Goods;
use crate::{
    Action, Character, Condition, Holder, Identity, Intent, Interactions, Me, MonsterId, Party,
    Pile, PileId, PlayerId, Point, Scope, Sheet, Trade, Unit, UnitId, View,
};

impl Zone {
    /// The zone as `player` sees it, less their [`Party`], which only the realm knows. With no
    /// player, or one who is not here, it is an onlooker's view from the middle.
    pub fn view(&self, player: Option<PlayerId>, scope: Scope) -> View {
        let seat = player.and_then(|id| self.state.seat(id));
        let eye = seat.map_or(Point::MIDDLE, |seat| self.state.player(seat).body.position);
        let players = (self.state.players.rows().iter().enumerate())
            .filter(|(_, player)| scope.holds(eye, player.body.position));
        let monsters = (self.state.monsters.rows().iter().enumerate())
            .filter(|(_, monster)| scope.holds(eye, monster.body.position_at(self.tick())));
        // A unit is large, so they are counted first and each is written once.
        let players = Vec::from_iter(players.map(|(index, _)| self.state.seat_at(index)));
        let monsters = Vec::from_iter(monsters.map(|(index, _)| index));
        let mut units = Vec::with_capacity(players.len() + monsters.len());
        units.extend(players.into_iter().map(|seat| self.player_unit(seat)));
        units.extend(monsters.into_iter().map(|index| self.monster_unit(index)));
        let piles = self.piles().filter(|(_, pile)| scope.holds(eye, pile.at));
        View {
            tick: self.tick(),
            zone: self.id(),
            island: Arc::clone(&self.island),
            units,
            piles: piles.map(|(id, pile)| (id, pile.clone())).collect(),
            me: seat.map(|seat| Me {
                id: seat.id,
                sheet: self.state.sheet(seat).clone(),
                dealings: self.interactions_at(seat),
                company: Party::default(),
            }),
        }
    }

    /// Who is here, in order.
    pub fn players(&self) -> &[PlayerId] {
        self.state.players.keys()
    }

    /// One player or monster.
    pub fn unit(&self, id: UnitId) -> Option<Unit> {
        match id {
            UnitId::Player(id) => Some(self.player_unit(self.state.seat(id)?)),
            UnitId::Monster(id) => Some(self.monster_unit(self.state.monsters.position(id)?)),
        }
    }

    /// The players, then the monsters, in the order of their ids.
    pub fn units(&self) -> impl Iterator<Item = Unit> {
        let players =
            (0..self.state.players.len()).map(|index| self.player_unit(self.state.seat_at(index)));
        players.chain((0..self.state.monsters.len()).map(|index| self.monster_unit(index)))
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
        Some(self.state.sheets.stamp(self.state.seat(player)?.index))
    }

    /// Whom a player is fighting or trading with.
    pub fn interactions(&self, player: PlayerId) -> Option<Interactions> {
        Some(self.interactions_at(self.state.seat(player)?))
    }

    /// What a player is holding down, if they are here and alive.
    pub fn intent(&self, player: PlayerId) -> Option<Intent> {
        self.state
            .players
            .get(player)
            .filter(|player| player.is_alive())
            .map(|player| player.intent)
    }

    /// Whom a monster is chasing.
    pub fn quarry(&self, monster: MonsterId) -> Option<PlayerId> {
        match self.state.monsters.get(monster)?.mind {
            Mind::Chasing { player, .. } => Some(player),
            _ => None,
        }
    }

    /// Everything that is really held here, for an audit to count.
    pub fn holdings(&self) -> impl Iterator<Item = (Holder, Goods)> {
        let carried =
            self.state.sheets.iter().flat_map(|(id, sheet)| {
                sheet.goods().map(move |goods| (Holder::Player(id), goods))
            });
        carried.chain(self.piles().map(|(id, pile)| (Holder::Pile(id), pile.goods.clone())))
    }

    /// A player as they would be saved if they left now.
    pub(crate) fn saved_character(&self, player: PlayerId) -> Option<Character> {
        Some(as_saved(&self.island, self.state.character(self.state.seat(player)?)))
    }

    fn interactions_at(&self, seat: Seat) -> Interactions {
        let trade = self.state.open_trade(seat.id).map(|(mine, theirs)| Trade {
            with: mine.with,
            version: mine.version,
            mine: mine.offer.clone(),
            theirs: theirs.offer.clone(),
        });
        Interactions {
            target: self.state.player(seat).target,
            asked_by: self.state.suitor(seat),
            trade,
        }
    }

    #[inline]
    fn player_unit(&self, seat: Seat) -> Unit {
        let (player, sheet) = (self.state.player(seat), self.state.sheet(seat));
        let stats = &self.stats[seat.index];
        let [main_hand, off_hand] = stats.hands;
        let identity = Identity {
            name: sheet.name,
            level: stats.level,
            max_health: stats.max_health,
            max_shield: stats.max_shield,
            main_hand,
            off_hand,
        };
        let action = match player.activity {
            Activity::Idle => Action::Idle,
            Activity::Swinging(swing) => Action::Swing {
                started: swing.started,
                lands: swing.blow.lands,
                lasts: swing.blow.swing,
                skill: swing.skill,
            },
            Activity::Dead { since } => Action::Dead { since },
        };
        let condition =
            Condition { health: player.vitals.health, shield: player.vitals.shield, action };
        Unit { id: UnitId::Player(seat.id), body: player.body, identity, condition }
    }

    #[inline]
    fn monster_unit(&self, index: usize) -> Unit {
        let (monster, (_, kind)) =
            (&self.state.monsters.rows()[index], self.island.homes.get(index));
        let action = match monster.mind {
            Mind::Chasing { swing_started: Some(started), .. } => Action::Swing {
                started,
                lands: kind.attack.lands,
                lasts: kind.attack.swing,
                skill: None,
            },
            Mind::Dead { since } => Action::Dead { since },
            _ => Action::Idle,
        };
        Unit {
            id: UnitId::Monster(self.state.monsters.keys()[index]),
            body: monster.body.at(self.tick()),
            identity: Identity::of_monster(kind),
            condition: Condition {
                health: monster.vitals.health,
                shield: monster.vitals.shield,
                action,
            },
        }
    }
}
