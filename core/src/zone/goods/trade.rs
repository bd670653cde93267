//! Phase: trades that can no longer happen end. Also how players make them.
//!
//! An offer only points into its owner's bag. Nothing moves until both accept, and then everything
//! does, within one input.

use crate::inventory::Place;
use crate::ledger::Ledger;
use crate::zone::Step;
use crate::zone::state::{State, TradeSide};
use crate::zone::units::PlayerRef;
use crate::{Event, Offer, PlayerId, Refusal, Sheet};

impl State {
    /// Both sides of a player's trade, theirs first, if it is open.
    pub(in crate::zone) fn open_trade(&self, id: PlayerId) -> Option<(&TradeSide, &TradeSide)> {
        let mine = self.trades.get(id)?;
        Some((
            mine,
            self.trades.get(mine.with).filter(|theirs| theirs.with == id && mine.with != id)?,
        ))
    }

    /// Who is waiting for a player to ask back.
    pub(in crate::zone) fn trade_asker(&self, who: PlayerRef) -> Option<PlayerId> {
        let waiting = |&other: &PlayerId| {
            self.trades.get(other).is_some_and(|side| side.with == who.id)
                && self.open_trade(other).is_none()
        };
        self.player(who).asked_by.filter(waiting)
    }
}

impl Step<'_> {
    pub(crate) fn review_trades(&mut self) {
        let mut index = 0;
        while let Some(&id) = self.state.trades.keys().get(index) {
            self.review(id);
            index = self.state.trades.keys().partition_point(|&other| other <= id);
        }
    }

    pub(crate) fn ask_trade(&mut self, who: PlayerRef, with: PlayerId) -> Result<(), Refusal> {
        let (player, other) = (who.id, self.partner(who, with)?);
        if self.state.open_trade(player).or(self.state.open_trade(with)).is_some() {
            return Err(Refusal::AlreadyTrading);
        }
        let bag_revision = self.state.sheet(who).bag.revision();
        let asked_already = self.state.trades.get(player).is_some_and(|side| side.with == with);
        self.state
            .trades
            .insert(player, TradeSide { with, offer: Offer::default(), version: 0, bag_revision });
        if self.state.open_trade(player).is_some() {
            self.change_trade(player, with);
            self.emit(Event::TradeOpened { player, with });
        } else if !asked_already {
            self.state.player_mut(other).asked_by = Some(player);
            self.emit(Event::TradeAsked { player, with });
        }
        Ok(())
    }

    pub(crate) fn offer(
        &mut self,
        who: PlayerRef,
        items: &[(Place, u32)],
        gold: u64,
    ) -> Result<(), Refusal> {
        let with = self.trading_with(who)?.id;
        let offer = self.asker(who).may_offer(items, gold)?;
        self.state.trades.get_mut(who.id).ok_or(Refusal::NotTrading)?.offer = offer;
        self.change_trade(who.id, with);
        Ok(())
    }

    pub(crate) fn accept_trade(&mut self, who: PlayerRef, version: u32) -> Result<(), Refusal> {
        let other = self.trading_with(who)?;
        let (mine, theirs) = self.state.open_trade(who.id).ok_or(Refusal::NotTrading)?;
        if mine.version != version {
            return Err(Refusal::OfferChanged);
        }
        if !theirs.offer.accepted {
            self.state.trades.get_mut(who.id).ok_or(Refusal::NotTrading)?.offer.accepted = true;
            return Ok(());
        }
        let offers = [(who.id, mine.offer.clone()), (other.id, theirs.offer.clone())];
        let mut ledger = Ledger { events: &mut self.out.events, cause: () };
        ledger.exchange(self.content, &mut self.state.sheets, offers)?;
        self.state.trades.remove(who.id);
        self.state.trades.remove(other.id);
        self.emit(Event::Traded { player: who.id, with: other.id });
        Ok(())
    }

    pub(crate) fn cancel_trade(&mut self, who: PlayerRef) -> Result<(), Refusal> {
        let own = self.state.trades.get(who.id).map(|_| who.id);
        self.end_trade(own.or(self.state.trade_asker(who)).ok_or(Refusal::NotTrading)?);
        Ok(())
    }

    /// Ends a player's trade, or their asking, if there is one.
    pub(crate) fn end_trade(&mut self, player: PlayerId) {
        let open = self.state.open_trade(player).is_some();
        if let Some(TradeSide { with, .. }) = self.state.trades.remove(player) {
            if open {
                self.state.trades.remove(with);
            }
            self.emit(Event::TradeEnded { player, with });
        }
    }

    /// The other side of a player's open trade, once both sides are up to date.
    fn trading_with(&mut self, who: PlayerRef) -> Result<PlayerRef, Refusal> {
        let with = self.state.open_trade(who.id).ok_or(Refusal::NotTrading)?.0.with;
        let other = self.partner(who, with)?;
        self.review(who.id);
        self.review(with);
        Ok(other)
    }

    /// Someone that a player could trade with now.
    fn partner(&self, who: PlayerRef, with: PlayerId) -> Result<PlayerRef, Refusal> {
        self.asker(who).may_trade_with(with)?;
        self.state.find_player(with).ok_or(Refusal::NoSuchPlayer)
    }

    /// Holds one side against its owner's bag and gold, and against where both stand.
    fn review(&mut self, id: PlayerId) {
        let Some(side) = self.state.trades.get(id) else { return };
        let with = side.with;
        let able = |&who: &PlayerRef| self.is_alive(who) && self.partner(who, with).is_ok();
        let Some(who) = self.state.find_player(id).filter(able) else { return self.end_trade(id) };
        let Sheet { bag, gold, .. } = self.state.sheet(who);
        if side.bag_revision != bag.revision() || side.offer.gold > *gold {
            let mut side = TradeSide { bag_revision: bag.revision(), ..side.clone() };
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
