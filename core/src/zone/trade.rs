//! Phase: trades that can no longer happen end. Also how players make them.
//!
//! An offer only points into its owner's bag. Nothing moves until both accept, and then everything
//! does, within one input.

use super::Step;
use super::state::{Seat, Side, State};
use crate::inventory::{BAG_SLOTS, Goods, Place, Stack};
use crate::{Content, Event, Holder, Offer, PlayerId, Refusal, Sheet};

impl State {
    /// Both sides of a player's trade, theirs first, if it is open.
    pub(super) fn open_trade(&self, id: PlayerId) -> Option<(&Side, &Side)> {
        let mine = self.trades.get(id)?;
        Some((
            mine,
            self.trades.get(mine.with).filter(|theirs| theirs.with == id && mine.with != id)?,
        ))
    }

    /// Who is waiting for a player to ask back.
    pub(super) fn suitor(&self, seat: Seat) -> Option<PlayerId> {
        let waiting = |&other: &PlayerId| {
            self.trades.get(other).is_some_and(|side| side.with == seat.id)
                && self.open_trade(other).is_none()
        };
        self.player(seat).asked_by.filter(waiting)
    }
}

impl Step<'_> {
    pub(super) fn review_trades(&mut self) {
        let mut index = 0;
        while let Some(&id) = self.state.trades.keys().get(index) {
            self.review(id);
            index = self.state.trades.keys().partition_point(|&other| other <= id);
        }
    }

    pub(super) fn ask_trade(&mut self, seat: Seat, with: PlayerId) -> Result<(), Refusal> {
        let (player, other) = (seat.id, self.partner(seat, with)?);
        if self.state.open_trade(player).or(self.state.open_trade(with)).is_some() {
            return Err(Refusal::AlreadyTrading);
        }
        let bag_revision = self.state.sheet(seat).bag.revision();
        let asked_already = self.state.trades.get(player).is_some_and(|side| side.with == with);
        self.state
            .trades
            .insert(player, Side { with, offer: Offer::default(), version: 0, bag_revision });
        if self.state.open_trade(player).is_some() {
            self.change_trade(player, with);
            self.emit(Event::TradeOpened { player, with });
        } else if !asked_already {
            self.state.player_mut(other).asked_by = Some(player);
            self.emit(Event::TradeAsked { player, with });
        }
        Ok(())
    }

    pub(super) fn offer(
        &mut self,
        seat: Seat,
        items: &[(Place, u32)],
        gold: u64,
    ) -> Result<(), Refusal> {
        let with = self.trading_with(seat)?.id;
        let sheet = self.state.sheet(seat);
        let allowed = |(index, (place, _)): (usize, &(Place, u32))| {
            matches!(place, Place::Bag(_)) && items[..index].iter().all(|(other, _)| other != place)
        };
        if items.len() > BAG_SLOTS || !items.iter().enumerate().all(allowed) {
            return Err(Refusal::BadOffer);
        }
        if gold > sheet.gold {
            return Err(Refusal::TooPoor { price: gold });
        }
        let items = items.iter().map(|&(place, count)| Ok((place, sheet.bag.peek(place, count)?)));
        let offer = Offer { items: items.collect::<Result<_, Refusal>>()?, gold, accepted: false };
        self.state.trades.get_mut(seat.id).ok_or(Refusal::NotTrading)?.offer = offer;
        self.change_trade(seat.id, with);
        Ok(())
    }

    pub(super) fn accept_trade(&mut self, seat: Seat, version: u32) -> Result<(), Refusal> {
        let other = self.trading_with(seat)?;
        let (mine, theirs) = self.state.open_trade(seat.id).ok_or(Refusal::NotTrading)?;
        if mine.version != version {
            return Err(Refusal::OfferChanged);
        }
        if !theirs.offer.accepted {
            self.state.trades.get_mut(seat.id).ok_or(Refusal::NotTrading)?.offer.accepted = true;
            return Ok(());
        }
        let my_sheet = exchanged(self.content, self.state.sheet(seat), &mine.offer, &theirs.offer)?;
        let their_sheet =
            exchanged(self.content, self.state.sheet(other), &theirs.offer, &mine.offer)?;
        for (giver, taker, sheet) in [(seat, other, my_sheet), (other, seat, their_sheet)] {
            *self.state.sheet_mut(giver) = sheet;
            let Offer { items, gold, .. } =
                self.state.trades.remove(giver.id).map(|side| side.offer).unwrap_or_default();
            let goods = items
                .into_iter()
                .map(|(_, stack)| Goods::Items(stack))
                .chain((gold > 0).then_some(Goods::Gold(gold)));
            let (from, to) = (Holder::Player(giver.id), Holder::Player(taker.id));
            self.out.events.extend(goods.map(|goods| Event::Passed { from, to, goods }));
        }
        self.emit(Event::Traded { player: seat.id, with: other.id });
        Ok(())
    }

    pub(super) fn cancel_trade(&mut self, seat: Seat) -> Result<(), Refusal> {
        let own = self.state.trades.get(seat.id).map(|_| seat.id);
        self.end_trade(own.or(self.state.suitor(seat)).ok_or(Refusal::NotTrading)?);
        Ok(())
    }

    /// Ends a player's trade, or their asking, if there is one.
    pub(super) fn end_trade(&mut self, player: PlayerId) {
        let open = self.state.open_trade(player).is_some();
        if let Some(Side { with, .. }) = self.state.trades.remove(player) {
            if open {
                self.state.trades.remove(with);
            }
            self.emit(Event::TradeEnded { player, with });
        }
    }

    /// The other side of a player's open trade, once both sides are up to date.
    fn trading_with(&mut self, seat: Seat) -> Result<Seat, Refusal> {
        let with = self.state.open_trade(seat.id).ok_or(Refusal::NotTrading)?.0.with;
        let other = self.partner(seat, with)?;
        self.review(seat.id);
        self.review(with);
        Ok(other)
    }

    /// Someone that a player could trade with now.
    fn partner(&self, seat: Seat, with: PlayerId) -> Result<Seat, Refusal> {
        if with == seat.id {
            return Err(Refusal::Yourself);
        }
        let other = self
            .state
            .seat(with)
            .filter(|&other| self.state.player(other).is_alive())
            .ok_or(Refusal::NoSuchPlayer)?;
        self.in_reach(
            seat,
            self.state.player(other).body.position,
            self.content.world.trade_reach,
        )?;
        Ok(other)
    }

    /// Holds one side against its owner's bag and gold, and against where both stand.
    fn review(&mut self, id: PlayerId) {
        let Some(side) = self.state.trades.get(id) else { return };
        let with = side.with;
        let able =
            |&seat: &Seat| self.state.player(seat).is_alive() && self.partner(seat, with).is_ok();
        let Some(seat) = self.state.seat(id).filter(able) else { return self.end_trade(id) };
        let Sheet { bag, gold, .. } = self.state.sheet(seat);
        if side.bag_revision != bag.revision() || side.offer.gold > *gold {
            let mut side = Side { bag_revision: bag.revision(), ..side.clone() };
            side.offer
                .items
                .retain(|(place, stack)| bag.peek(*place, stack.count).as_ref() == Ok(stack));
            side.offer.gold = side.offer.gold.min(*gold);
            self.state.trades.insert(id, side);
            self.change_trade(id, with);
        }
    }

    /// Clears both acceptances of an open trade, and moves it to a new version.
    fn change_trade(&mut self, id: PlayerId, with: PlayerId) {
        let Some((mine, theirs)) = self.state.open_trade(id) else { return };
        let version = mine.version.max(theirs.version).wrapping_add(1);
        for id in [id, with] {
            if let Some(side) = self.state.trades.get_mut(id) {
                (side.version, side.offer.accepted) = (version, false);
            }
        }
    }
}

/// A sheet as it would be after giving one offer and getting another, if all of that fits.
fn exchanged(
    content: &Content,
    sheet: &Sheet,
    gives: &Offer,
    gets: &Offer,
) -> Result<Sheet, Refusal> {
    let mut sheet = sheet.clone();
    for (place, Stack { count, .. }) in &gives.items {
        sheet.bag.take(*place, *count)?;
    }
    for (_, stack) in &gets.items {
        sheet.bag = sheet.bag.with_all(content, stack.clone()).map_err(|reason| match reason {
            Refusal::BagFull(_) => Refusal::NoRoomForTrade,
            other => other,
        })?;
    }
    sheet.gold = sheet.gold.checked_sub(gives.gold).ok_or(Refusal::OfferChanged)?;
    if gets.gold > sheet.room_for_gold() {
        return Err(Refusal::NoRoomForTrade);
    }
    sheet.gold += gets.gold;
    Ok(sheet)
}
