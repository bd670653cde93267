//! Who may harm or help whom. The rules and every [`View`](crate::View) ask here.

use crate::{Island, PartyId, PlayerId, UnitId};

/// All that decides whose side a unit is on.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub(crate) id: UnitId,
    /// Whether it is alive, and not evading.
    pub(crate) is_in_play: bool,
    /// Whom it is duelling, once the countdown is over.
    pub(crate) opponent: Option<PlayerId>,
    pub(crate) party: Option<PartyId>,
}

impl Standing {
    /// That of a unit which has gone, and whose projectile, area or status goes on.
    pub(crate) fn absent(id: UnitId) -> Self {
        Self { id, is_in_play: false, opponent: None, party: None }
    }

    /// Players and monsters harm each other. Players harm players in a duel, and outside their party
    /// in a land that allows it.
    #[inline]
    pub(crate) fn may_harm(&self, target: &Self, island: &Island) -> bool {
        let are_enemies = match (self.id, target.id) {
            (UnitId::Monster(_), UnitId::Monster(_)) => false,
            (UnitId::Player(me), UnitId::Player(them)) => {
                let are_mates = self.party.is_some() && self.party == target.party;
                me != them && (self.opponent.is_some() || island.is_pvp() && !are_mates)
            }
            _ => true,
        };
        are_enemies && self.may_touch(target)
    }

    /// A unit helps itself, and those of its own sort whom it may not harm.
    pub(crate) fn may_help(&self, target: &Self, island: &Island) -> bool {
        let are_alike = self.id.player().is_some() == target.id.player().is_some();
        are_alike && self.may_touch(target) && !self.may_harm(target, island)
    }

    /// Whether it may do anything at all to `target`. No third player comes between duellists.
    #[inline]
    pub(crate) fn may_touch(&self, target: &Self) -> bool {
        let is_shut_out = match (self.id, target.id) {
            (UnitId::Player(me), UnitId::Player(them)) if me != them => {
                (self.opponent.is_some() || target.opponent.is_some())
                    && self.opponent != Some(them)
            }
            _ => false,
        };
        target.is_in_play && !is_shut_out
    }
}
