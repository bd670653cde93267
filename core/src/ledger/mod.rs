//! The one place where goods are made, moved and destroyed. Each entry is an event, so that an audit
//! can count the books against what the world really holds.

mod adjustments;
mod transfers;

use waystone_kernel::Table;

pub(crate) use self::adjustments::restored;
pub(crate) use self::transfers::{may_collect, may_receive};
use crate::content::Content;
use crate::inventory::{Goods, Place, Stack};
use crate::{Cause, Event, Holder, Pile, PileId, PlayerId, QuestId, Refusal, Sheet};

/// Writes the books. With a [`Cause`] it makes and destroys goods; with `()` it moves them.
pub(crate) struct Ledger<'a, C = Cause> {
    pub(crate) events: &'a mut Vec<Event>,
    pub(crate) cause: C,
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
    fn dress(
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

    /// Makes a kit for a player, and gives back unmade what does not fit. Each stack says whether it
    /// is to be worn.
    pub(crate) fn outfit(
        &mut self,
        content: &Content,
        player: PlayerId,
        sheet: &mut Sheet,
        kit: Vec<(Stack, bool)>,
        gold: u32,
    ) -> Vec<Goods> {
        let mut spare = Vec::new();
        for (stack, worn) in kit {
            let carried =
                if worn { self.dress(content, player, sheet, stack) } else { Some(stack) };
            spare.extend(
                carried.and_then(|it| self.grant(content, player, sheet, Goods::Items(it))),
            );
        }
        spare.extend(self.grant(content, player, sheet, Goods::Gold(gold.into())));
        spare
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

    /// Makes a pile on the ground.
    pub(crate) fn make_pile(&mut self, piles: &mut Table<PileId, Pile>, id: PileId, pile: Pile) {
        self.made(Holder::Pile(id), pile.goods.clone());
        piles.insert(id, pile);
    }

    /// Strikes off a pile that is gone.
    pub(crate) fn destroy_pile(&mut self, pile: PileId, goods: Goods) {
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
fn receive(content: &Content, sheet: &mut Sheet, goods: Goods) -> (Option<Goods>, Option<Goods>) {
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
