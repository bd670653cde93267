//! Phase: piles on the ground expire. Also how they come to be there, and are picked up.

use crate::content::WorldRules;
use crate::inventory::{Goods, Place};
use crate::ledger::Ledger;
use crate::zone::Step;
use crate::zone::state::Header;
use crate::zone::units::PlayerRef;
use crate::{Cause, Pile, PileId, PlayerId, Point, Refusal};

impl Step<'_> {
    /// Piles go in the order they came, so only the oldest needs a look.
    pub(crate) fn expire_piles(&mut self) {
        let now = self.now;
        if self.state.piles.rows().first().is_some_and(|oldest| oldest.expires <= now) {
            let mut ledger = Ledger { events: &mut self.out.events, cause: Cause::Expired };
            for (id, pile) in self.state.piles.extract_if(|pile| pile.expires <= now) {
                ledger.destroy_pile(id, pile.goods);
            }
        }
    }

    /// Lets no pile outlast a new one, which keeps them in the order that they go.
    pub(crate) fn refit_piles(&mut self) {
        let latest = self.now + self.content.world.pile_kept;
        for index in 0..self.state.piles.len() {
            let pile = self.state.piles.row_mut(index);
            pile.expires = pile.expires.min(latest);
        }
    }

    pub(crate) fn grant(
        &mut self,
        id: PlayerId,
        goods: &[Goods],
        at: Option<Point>,
        cause: Cause,
    ) -> Result<(), Refusal> {
        let (who, content) = (self.state.find_player(id), self.content);
        let at =
            at.or(who.map(|who| self.state.player(who).body.position)).ok_or(Refusal::NotOnline)?;
        for goods in goods.iter().cloned() {
            let left = match who {
                Some(who) => {
                    let (mut ledger, sheet) = self.account(who, cause);
                    ledger.grant(content, id, sheet, goods)
                }
                None => Some(goods),
            };
            if let Some(left) = left {
                let (id, pile) = self.state.header.next_pile(&content.world, id, at, left);
                let mut ledger = Ledger { events: &mut self.out.events, cause };
                ledger.make_pile(&mut self.state.piles, id, pile);
            }
        }
        Ok(())
    }

    pub(crate) fn drop_item(
        &mut self,
        who: PlayerRef,
        place: Place,
        count: u32,
    ) -> Result<(), Refusal> {
        self.asker(who).may_drop(place, count)?;
        let lifted = self.change_bag(who, |step| {
            let (mut ledger, sheet) = step.account(who, ());
            ledger.lift(who.id, sheet, place, count)
        })?;
        let (at, world) = (self.state.player(who).body.position, &self.content.world);
        let pile = |goods: Goods| self.state.header.next_pile(world, who.id, at, goods);
        let mut ledger = Ledger { events: &mut self.out.events, cause: () };
        ledger.put_down(lifted, &mut self.state.piles, pile);
        Ok(())
    }

    pub(crate) fn pick_up(&mut self, who: PlayerRef, id: PileId) -> Result<(), Refusal> {
        self.asker(who).may_pick_up(id)?;
        let mut ledger = Ledger { events: &mut self.out.events, cause: () };
        let taker = (who.id, self.state.sheets.row_mut(who.index));
        ledger.pick_up(self.content, taker, &mut self.state.piles, id);
        Ok(())
    }
}

impl Header {
    fn next_pile(
        &mut self,
        world: &WorldRules,
        owner: PlayerId,
        at: Point,
        goods: Goods,
    ) -> (PileId, Pile) {
        self.last_pile = self.last_pile.wrapping_add(1);
        let (shared, expires) = (self.tick + world.pile_owned, self.tick + world.pile_kept);
        (PileId(self.last_pile), Pile { at, goods, owner, shared, expires })
    }
}
