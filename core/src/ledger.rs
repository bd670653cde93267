//! The one place where goods are made and destroyed. Each entry is an event, so that an audit can
//! count the books against what the world really holds.

use crate::content::Content;
use crate::inventory::{Bag, Goods, Place, Stack};
use crate::{Cause, Event, Holder, PileId, PlayerId, QuestId, Refusal, Sheet};

/// Makes and destroys goods, for one cause.
pub(crate) struct Ledger<'a> {
    pub(crate) events: &'a mut Vec<Event>,
    pub(crate) cause: Cause,
}

impl Ledger<'_> {
    /// Makes as much of `goods` as fits in a player's hands, and gives back the rest, unmade.
    pub(crate) fn grant(
        &mut self,
        content: &Content,
        player: PlayerId,
        sheet: &mut Sheet,
        goods: Goods,
    ) -> Option<Goods> {
        let (fitted, left) = receive(content, sheet, goods);
        fitted.into_iter().for_each(|goods| self.made(Holder::Player(player), goods));
        left
    }

    /// Makes all of a quest's reward. What does not fit in a player's hands is held for them.
    pub(crate) fn reward(
        &mut self,
        content: &Content,
        player: PlayerId,
        sheet: &mut Sheet,
        quest: QuestId,
        goods: Goods,
    ) {
        if let Some(goods) = self.grant(content, player, sheet, goods) {
            self.made(Holder::Player(player), goods.clone());
            sheet.quests.held.entry(quest).or_default().push(goods.clone());
            self.events.push(Event::RewardHeld { player, quest, goods });
        }
    }

    /// Makes a stack on a player's body, or gives it back, unmade.
    pub(crate) fn dress(
        &mut self,
        content: &Content,
        player: PlayerId,
        sheet: &mut Sheet,
        stack: Stack,
    ) -> Option<Stack> {
        let left = sheet.bag.wear(content, stack.clone());
        if left.is_none() {
            self.made(Holder::Player(player), Goods::Items(stack));
        }
        left
    }

    /// Destroys some of a player's gold.
    pub(crate) fn charge(
        &mut self,
        player: PlayerId,
        sheet: &mut Sheet,
        price: u64,
    ) -> Result<(), Refusal> {
        sheet.gold = sheet.gold.checked_sub(price).ok_or(Refusal::TooPoor { price })?;
        if price > 0 {
            self.destroyed(Holder::Player(player), Goods::Gold(price));
        }
        Ok(())
    }

    /// Destroys some of a player's stack.
    pub(crate) fn consume(
        &mut self,
        player: PlayerId,
        sheet: &mut Sheet,
        place: Place,
        count: u32,
    ) -> Result<(), Refusal> {
        let stack = sheet.bag.take(place, count)?;
        self.destroyed(Holder::Player(player), Goods::Items(stack));
        Ok(())
    }

    /// Enters what a character brings online.
    pub(crate) fn bring(&mut self, player: PlayerId, sheet: &Sheet) {
        sheet.goods().for_each(|goods| self.made(Holder::Player(player), goods));
    }

    /// Strikes off what a character takes offline.
    pub(crate) fn take_away(&mut self, player: PlayerId, sheet: &Sheet) {
        sheet.goods().for_each(|goods| self.destroyed(Holder::Player(player), goods));
    }

    /// Enters a pile that was made on the ground.
    pub(crate) fn strew(&mut self, pile: PileId, goods: Goods) {
        self.made(Holder::Pile(pile), goods);
    }

    /// Strikes off a pile that is gone.
    pub(crate) fn sweep(&mut self, pile: PileId, goods: Goods) {
        self.destroyed(Holder::Pile(pile), goods);
    }

    fn made(&mut self, holder: Holder, goods: Goods) {
        self.events.push(Event::Made { holder, goods, cause: self.cause });
    }

    fn destroyed(&mut self, holder: Holder, goods: Goods) {
        self.events.push(Event::Destroyed { holder, goods, cause: self.cause });
    }
}

/// Puts `goods` in a player's hands, and returns what fitted and what did not.
pub(crate) fn receive(
    content: &Content,
    sheet: &mut Sheet,
    goods: Goods,
) -> (Option<Goods>, Option<Goods>) {
    match goods {
        Goods::Gold(gold) => {
            let fitted = gold.min(sheet.room_for_gold());
            sheet.gold += fitted;
            let some = |gold: u64| (gold > 0).then_some(Goods::Gold(gold));
            (some(fitted), some(gold - fitted))
        }
        Goods::Items(stack) => {
            let left = sheet.bag.add(content, stack.clone());
            let count = stack.count - left.as_ref().map_or(0, |left| left.count);
            ((count > 0).then_some(Goods::Items(Stack { count, ..stack })), left.map(Goods::Items))
        }
    }
}

/// Why none of `goods` could be [received](receive).
pub(crate) fn no_room(content: &Content, goods: &Goods) -> Refusal {
    match goods {
        Goods::Gold(_) => Refusal::TooRich,
        Goods::Items(stack) => Bag::no_room(content, stack.item),
    }
}
