//! Goods that change hands, or change place. The world holds as much afterwards as before.

use waystone_kernel::Table;

use super::{Ledger, receive};
use crate::inventory::{Bag, Goods, Place, Stack};
use crate::{Content, Event, Holder, Offer, Pile, PileId, PlayerId, QuestId, Refusal, Sheet};

/// Goods that are out of a player's bag, and not yet on the ground.
#[must_use = "the goods are lost unless they are put down"]
pub(crate) struct Lifted(PlayerId, Goods);

impl Ledger<'_, ()> {
    /// The first half of dropping something. What follows from taking it off comes in between.
    pub(crate) fn lift(
        &mut self,
        player: PlayerId,
        sheet: &mut Sheet,
        place: Place,
        count: u32,
    ) -> Result<Lifted, Refusal> {
        Ok(Lifted(player, Goods::Items(sheet.bag.take(place, count)?)))
    }

    /// The second half: `pile` says how the goods lie.
    pub(crate) fn put_down(
        &mut self,
        Lifted(player, goods): Lifted,
        piles: &mut Table<PileId, Pile>,
        pile: impl FnOnce(Goods) -> (PileId, Pile),
    ) {
        let (id, pile) = pile(goods.clone());
        piles.insert(id, pile);
        self.passed(Holder::Player(player), Holder::Pile(id), goods);
    }

    /// Moves as much of a pile as fits into a player's hands.
    pub(crate) fn pick_up(
        &mut self,
        content: &Content,
        (player, sheet): (PlayerId, &mut Sheet),
        piles: &mut Table<PileId, Pile>,
        id: PileId,
    ) {
        let Some(pile) = piles.get_mut(id) else { return };
        let (taken, left) = receive(content, sheet, pile.goods.clone());
        match left {
            Some(goods) => pile.goods = goods,
            None => drop(piles.remove(id)),
        }
        taken
            .into_iter()
            .for_each(|goods| self.passed(Holder::Pile(id), Holder::Player(player), goods));
    }

    /// Gives each of two players the other's offer, if all of both fits.
    pub(crate) fn exchange(
        &mut self,
        content: &Content,
        sheets: &mut Table<PlayerId, Sheet>,
        offers: [(PlayerId, Offer); 2],
    ) -> Result<(), Refusal> {
        let [first, second] = offers.each_ref().map(|(player, offer)| (*player, offer));
        let after = |(player, gives): (PlayerId, &Offer), gets: &Offer| {
            exchanged(content, sheets.get(player).ok_or(Refusal::NoSuchPlayer)?, gives, gets)
        };
        let sides =
            [(first, second, after(first, second.1)?), (second, first, after(second, first.1)?)];
        for ((giver, Offer { items, gold, .. }), (taker, _), sheet) in sides {
            sheets.insert(giver, sheet);
            let stacks = items.iter().map(|(_, stack)| Goods::Items(stack.clone()));
            for goods in stacks.chain((*gold > 0).then_some(Goods::Gold(*gold))) {
                self.passed(Holder::Player(giver), Holder::Player(taker), goods);
            }
        }
        Ok(())
    }

    /// Moves as much as fits of a waiting reward into a player's hands.
    pub(crate) fn collect(
        &mut self,
        content: &Content,
        player: PlayerId,
        sheet: &mut Sheet,
        quest: QuestId,
    ) -> Result<(), Refusal> {
        let taken = collected(content, sheet, quest)?.into_iter();
        self.events.extend(taken.map(|goods| Event::RewardCollected { player, quest, goods }));
        Ok(())
    }

    fn passed(&mut self, from: Holder, to: Holder, goods: Goods) {
        self.events.push(Event::Passed { from, to, goods });
    }
}

/// Whether any of `goods` fits in a player's hands.
pub(crate) fn may_receive(content: &Content, sheet: &Sheet, goods: &Goods) -> Result<(), Refusal> {
    let (fitted, _) = receive(content, &mut sheet.clone(), goods.clone());
    fitted.map(drop).ok_or_else(|| no_room(content, goods))
}

/// Whether a reward waits, and any of it fits.
pub(crate) fn may_collect(content: &Content, sheet: &Sheet, quest: QuestId) -> Result<(), Refusal> {
    collected(content, &mut sheet.clone(), quest).map(drop)
}

fn collected(content: &Content, sheet: &mut Sheet, id: QuestId) -> Result<Vec<Goods>, Refusal> {
    let held = sheet.quests.held.remove(&id).ok_or(Refusal::NoRewardWaits(id))?;
    let (mut taken, mut left) = (Vec::new(), Vec::new());
    for goods in held {
        let (fitted, rest) = match &goods {
            // It will never be back, and would close a repeatable quest for good.
            Goods::Items(stack) if content.retired.contains(&stack.item) => {
                match sheet.bag.stow(stack.clone()) {
                    None => (Some(goods), None),
                    Some(_) => (None, Some(goods)),
                }
            }
            _ => receive(content, sheet, goods),
        };
        taken.extend(fitted);
        left.extend(rest);
    }
    let refusal = left.first().filter(|_| taken.is_empty()).map(|goods| no_room(content, goods));
    if !left.is_empty() {
        sheet.quests.held.insert(id, left);
    }
    refusal.map_or(Ok(taken), Err)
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

/// Why none of `goods` fits.
pub(super) fn no_room(content: &Content, goods: &Goods) -> Refusal {
    match goods {
        Goods::Gold(_) => Refusal::TooRich,
        Goods::Items(stack) => Bag::no_room(content, stack.item),
    }
}
