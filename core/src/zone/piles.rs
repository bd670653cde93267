//! Phase: piles on the ground expire. Also how they come to be there, and are picked up.

use super::Step;
use super::state::Seat;
use crate::inventory::{Goods, Place};
use crate::ledger::{no_room, receive};
use crate::{Cause, Event, Holder, Pile, PileId, PlayerId, Point, Refusal};

/// A player with this many piles on the ground may drop no more. Loot is never turned away.
const MOST_PILES: usize = 32;

impl Step<'_> {
    /// Piles go in the order they came, so only the oldest needs a look.
    pub(super) fn expire_piles(&mut self) {
        let now = self.now;
        if self.state.piles.rows().first().is_some_and(|oldest| oldest.expires <= now) {
            for (id, pile) in self.state.piles.extract_if(|pile| pile.expires <= now) {
                self.ledger(Cause::Expired).sweep(id, pile.goods);
            }
        }
    }

    /// Lets no pile outlast a new one, which keeps them in the order that they go.
    pub(super) fn refit_piles(&mut self) {
        let latest = self.now + self.content.world.pile_kept;
        for index in 0..self.state.piles.len() {
            let pile = self.state.piles.row_mut(index);
            pile.expires = pile.expires.min(latest);
        }
    }

    pub(super) fn grant(
        &mut self,
        id: PlayerId,
        goods: &[Goods],
        at: Option<Point>,
        cause: Cause,
    ) -> Result<(), Refusal> {
        let (seat, content) = (self.state.seat(id), self.content);
        let at = at
            .or(seat.map(|seat| self.state.player(seat).body.position))
            .ok_or(Refusal::NotOnline)?;
        for goods in goods.iter().cloned() {
            let left = match seat {
                Some(seat) => {
                    let (mut ledger, sheet) = self.account(seat, cause);
                    ledger.grant(content, id, sheet, goods)
                }
                None => Some(goods),
            };
            if let Some(left) = left {
                let pile = self.lay(id, at, left.clone());
                self.ledger(cause).strew(pile, left);
            }
        }
        Ok(())
    }

    pub(super) fn drop_item(
        &mut self,
        seat: Seat,
        place: Place,
        count: u32,
    ) -> Result<(), Refusal> {
        let item = self.state.sheet(seat).bag.peek(place, count)?.item;
        if !self.content.items.contains_key(&item) {
            // Nobody could pick it up again.
            return Err(Refusal::UnknownItem(item));
        }
        if self.state.piles.rows().iter().filter(|pile| pile.owner == seat.id).count() >= MOST_PILES
        {
            return Err(Refusal::TooManyPiles);
        }
        let goods = Goods::Items(
            self.redress(seat, |step| step.state.sheet_mut(seat).bag.take(place, count))?,
        );
        let pile = self.lay(seat.id, self.state.player(seat).body.position, goods.clone());
        self.emit(Event::Passed { from: Holder::Player(seat.id), to: Holder::Pile(pile), goods });
        Ok(())
    }

    pub(super) fn pick_up(&mut self, seat: Seat, id: PileId) -> Result<(), Refusal> {
        let pile = self.state.piles.get(id).ok_or(Refusal::NoSuchPile)?.clone();
        self.in_reach(seat, pile.at, self.content.world.pickup_reach)?;
        if !pile.is_open_to(seat.id, self.now) {
            return Err(Refusal::NotYours);
        }
        let (taken, left) = receive(self.content, self.state.sheet_mut(seat), pile.goods.clone());
        let goods = taken.ok_or_else(|| no_room(self.content, &pile.goods))?;
        match left {
            Some(goods) => self.state.piles.insert(id, Pile { goods, ..pile }),
            None => drop(self.state.piles.remove(id)),
        }
        self.emit(Event::Passed { from: Holder::Pile(id), to: Holder::Player(seat.id), goods });
        Ok(())
    }

    fn lay(&mut self, owner: PlayerId, at: Point, goods: Goods) -> PileId {
        let (header, world) = (&mut self.state.header, &self.content.world);
        header.last_pile = header.last_pile.wrapping_add(1);
        let id = PileId(header.last_pile);
        let pile = Pile {
            at,
            goods,
            owner,
            shared: self.now + world.pile_owned,
            expires: self.now + world.pile_kept,
        };
        self.state.piles.insert(id, pile);
        id
    }
}
