//! Numbers and rolls new items. They enter the books only where a ledger takes them in.

use std::sync::Arc;

use super::Realm;
use crate::content::{ItemCount, Loot, PlayerRules, Prize};
use crate::inventory::{BAG_SLOTS, Goods, Serial, Stack};
use crate::permission::may_choose;
use crate::{
    Cause, ItemId, NpcId, PlayerClassId, PlayerId, QuestId, RecipeId, Refusal, Rng, Sheet, ZoneId,
    ZoneInput,
};

impl Realm {
    pub(super) fn reseed(&mut self, secret: [u8; 16], series: u32) {
        let header = &mut self.state.header;
        header.loot = Rng::from_secret(&secret, 0);
        header.last_serial = header.last_serial.max(Serial { series, number: 0 });
    }

    pub(super) fn roll_loot(&mut self, table: &[Loot]) -> Vec<Goods> {
        let mut goods = Vec::new();
        for row in table {
            let rng = &mut self.state.header.loot;
            if rng.chance(row.chance) {
                let count = rng.between(row.min, row.max);
                goods.extend(self.mint_prize(row.prize, count));
            }
        }
        goods
    }

    /// Sends a purchase to the buyer's zone with the goods ready, so it happens there at once or
    /// not at all. A serial that is not used is never used.
    pub(super) fn order(
        &mut self,
        id: PlayerId,
        npc: NpcId,
        item: ItemId,
        count: u32,
    ) -> Result<(), Refusal> {
        self.atlas.content().check_count(item, count, 1)?;
        // A lockstep client sees the rolls, so only what is on sale may draw on the generator.
        self.zone_of(id).ok_or(Refusal::NotOnline)?.island().price(npc, item)?;
        let stack = self.mint(item, count);
        self.forward(id, ZoneInput::Purchase(id, npc, stack))
    }

    /// As [`Self::order`], for turning in a quest.
    pub(super) fn ready_reward(
        &mut self,
        id: PlayerId,
        npc: NpcId,
        quest: QuestId,
    ) -> Result<(), Refusal> {
        let island = Arc::clone(self.zone_of(id).ok_or(Refusal::NotOnline)?.island());
        let rows = island.quest(npc, quest)?.items.iter();
        let stacks = rows.map(|row| self.mint(row.item, row.count)).collect();
        self.forward(id, ZoneInput::TurnIn(id, npc, quest, stacks))
    }

    /// As [`Self::order`], for a class and its kit.
    pub(super) fn ready_class(
        &mut self,
        id: PlayerId,
        class: PlayerClassId,
    ) -> Result<(), Refusal> {
        let content = Arc::clone(self.atlas.content());
        // A traveller has no sheet here yet. Their zone asks again in any case.
        let sheet = self.zone_of(id).and_then(|zone| zone.sheet(id));
        may_choose(&content, sheet.unwrap_or(&Sheet::default()), class)?;
        let kit = self.mint_kit(&content.classes[&class].rules);
        self.forward(id, ZoneInput::TakeClass(id, class, kit))
    }

    /// Posts the product of some work that ends on the next tick. It is rolled no sooner, or a player
    /// in a dungeon could see the rolls and break off.
    pub(super) fn ready_product(&mut self, zone: ZoneId, player: PlayerId, recipe: RecipeId) {
        if let Some(makes) = self.atlas.content().recipes.get(&recipe).map(|it| it.makes) {
            let product = self.mint(makes.item, makes.count);
            self.post(zone, ZoneInput::Product(player, recipe, product));
        }
    }

    /// Up to a bagful of each, less any that content no longer has.
    pub(super) fn mint_items(&mut self, items: &[ItemCount]) -> Vec<Goods> {
        let content = Arc::clone(self.atlas.content());
        let known =
            items.iter().filter(|row| row.count > 0 && content.items.contains_key(&row.item));
        let most = |item: ItemId| content.stack_limit(item).saturating_mul(BAG_SLOTS as u32);
        known
            .flat_map(|row| self.mint_prize(Prize::Item(row.item), row.count.min(most(row.item))))
            .collect()
    }

    pub(super) fn give(&mut self, id: PlayerId, prize: Prize, count: u32) -> Result<(), Refusal> {
        self.member(id)?;
        let goods = self.mint_gift(prize, count)?;
        self.forward(id, ZoneInput::Grant(id, goods, None, Cause::Gift))
    }

    /// As much as an operator asks for, up to a bagful.
    pub(super) fn mint_gift(&mut self, prize: Prize, count: u32) -> Result<Vec<Goods>, Refusal> {
        match prize {
            Prize::Item(item) => self.atlas.content().check_count(item, count, BAG_SLOTS as u32)?,
            Prize::Gold if count == 0 => return Err(Refusal::BadCount { most: u32::MAX }),
            Prize::Gold => {}
        }
        Ok(self.mint_prize(prize, count))
    }

    /// Gives the kit to someone who has not had it, and returns what did not fit.
    pub(super) fn hand_out_kit(&mut self, id: PlayerId, sheet: &mut Sheet) -> Vec<Goods> {
        let mut spare = Vec::new();
        if std::mem::replace(&mut sheet.has_kit, true) {
            return spare;
        }
        let content = Arc::clone(self.atlas.content());
        let class = sheet.class.and_then(|id| content.classes.get(&id));
        // The class's comes first, so that its weapon is the one that is worn.
        for rules in class.map(|class| &class.rules).into_iter().chain([&content.player]) {
            let kit = self.mint_kit(rules);
            self.book(None, Cause::Kit, |ledger| {
                spare.extend(ledger.outfit(&content, id, sheet, kit, rules.gold));
            });
        }
        spare
    }

    /// Each stack of a kit, and whether it starts worn.
    fn mint_kit(&mut self, rules: &PlayerRules) -> Vec<(Stack, bool)> {
        rules.kit.iter().map(|row| (self.mint(row.item, row.count), row.worn)).collect()
    }

    fn mint_prize(&mut self, prize: Prize, count: u32) -> Vec<Goods> {
        match prize {
            Prize::Gold => vec![Goods::Gold(count.into())],
            Prize::Item(item) if self.atlas.content().stack_limit(item) > 1 => {
                vec![Goods::Items(self.mint(item, count))]
            }
            Prize::Item(item) => (0..count).map(|_| Goods::Items(self.mint(item, 1))).collect(),
        }
    }

    /// One stack. If the item does not stack, `count` is 1 and it gets a serial and its rolls.
    fn mint(&mut self, id: ItemId, count: u32) -> Stack {
        let mut stack = Stack::new(id, count);
        if let Some(item) = self.atlas.content().items.get(&id).filter(|item| item.stack == 1) {
            let header = &mut self.state.header;
            stack.serial = Some(header.next_serial());
            for roll in &item.rolls {
                let total = stack.rolls.entry(roll.stat).or_default();
                *total = total.saturating_add(header.loot.between_signed(roll.min, roll.max));
            }
        }
        stack
    }
}
