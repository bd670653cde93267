//! What to pick up, wear, keep and throw away.

use super::steering::Movement;
use super::{Context, SIGHT};
use crate::content::{Content, Item, Stat};
use crate::inventory::{Place, Stack};
use crate::{Command, Gait, ItemId, Length, Pile};

/// It makes room when fewer slots than this are free.
const SPARE_SLOTS: usize = 3;

impl<'a> Context<'a> {
    pub(super) fn equip_upgrades(&mut self) {
        if self.can_send()
            && let Some((from, to)) =
                self.carried().find_map(|(from, stack)| Some((from, self.upgrade_slot(stack)?)))
        {
            self.send(Command::Move { from, to, count: 0 });
        }
    }

    /// Goes for the nearest thing on the ground, if it has room. It skips piles that are not yet
    /// shared, so it does not pick up what it has just dropped.
    pub(super) fn pick_up_loot(&mut self) -> Option<Movement> {
        let wanted = |pile: &Pile| {
            pile.shared <= self.view.tick
                && pile.at.within(SIGHT, self.here)
                && self.view.terrain().clear_line(self.here, pile.at)
        };
        let piles = self.view.piles.iter().filter(|(_, pile)| wanted(pile));
        let (id, pile) = piles.min_by_key(|(_, pile)| pile.at.distance_squared(self.here))?;
        if self.bot.deadline <= self.bot.now
            || self.me.sheet.bag.free_slots().count() <= SPARE_SLOTS
        {
            return None;
        }
        if !pile.at.within(self.content.world.pickup_reach, self.here) {
            return Some(self.go(pile.at, Length::ZERO, Gait::Run));
        }
        self.send(Command::PickUp(*id));
        Some(self.stand())
    }

    pub(super) fn tidy_bag(&mut self) {
        if !self.once_in(20) {
            return;
        }
        let bag = &self.me.sheet.bag;
        let crowded = bag.free_slots().count() < SPARE_SLOTS;
        let command = match (self.bot.rng.below(24), self.junk().last()) {
            (_, Some((place, _))) if crowded => Some(Command::Destroy { place, count: 0 }),
            (0, Some((place, _))) => Some(Command::Destroy { place, count: 1 }),
            (1, Some((place, _))) => Some(Command::Drop { place, count: 0 }),
            (2, _) => (self.carried().last().zip(bag.free_slots().next()))
                .map(|((from, stack), to)| Command::Move { from, to, count: stack.count / 2 }),
            _ => None,
        };
        command.into_iter().for_each(|command| self.send(command));
    }

    /// What it carries and has no use for.
    pub(super) fn junk(&self) -> impl Iterator<Item = (Place, &'a Stack)> {
        self.carried()
            .filter(|(_, stack)| {
                !self.is_healing_item(stack.item)
                    && !is_thrown_item(self.content, stack.item)
                    && self.upgrade_slot(stack).is_none()
            })
            .filter(|(_, stack)| {
                !self.is_quest_item(stack.item) && !self.is_key_or_material(stack.item)
            })
    }

    pub(super) fn is_healing_item(&self, item: ItemId) -> bool {
        self.content.items.get(&item).is_some_and(|item| item.on_use.is_some())
            && !is_thrown_item(self.content, item)
    }

    /// The worn place where `stack` would do better than what is there.
    pub(super) fn upgrade_slot(&self, stack: &Stack) -> Option<Place> {
        let item = self.content.items.get(&stack.item)?;
        let place = Place::Worn(item.equip.as_ref()?.slot);
        let worn = self.me.sheet.bag.get(place).map_or(0, |worn| self.gear_score(worn));
        (self.gear_score(stack) > worn && self.suits_its_class(item)).then_some(place)
    }

    /// It keeps to the kind of weapon that its class begins with, going by their icons.
    fn suits_its_class(&self, item: &Item) -> bool {
        let kit = self.me.sheet.class.iter().flat_map(|_| &self.me.sheet.rules(self.content).kit);
        let mut weapons =
            kit.map(|row| &self.content.items[&row.item]).filter(|it| it.weapon.is_some());
        item.weapon.is_none()
            || weapons.next().is_none_or(|first| first.look.icon == item.look.icon)
    }

    fn carried(&self) -> impl Iterator<Item = (Place, &'a Stack)> + use<'a> {
        self.me.sheet.bag.iter().filter(|(place, _)| matches!(place, Place::Bag(_)))
    }

    /// A rough measure of what wearing `stack` is worth, in points of health.
    fn gear_score(&self, stack: &Stack) -> i64 {
        let Some(item) = self.content.items.get(&stack.item) else { return 0 };
        let modifiers = item.equip.iter().flat_map(|equip| &equip.modifiers).chain(&stack.rolls);
        let weight = |stat| if matches!(stat, Stat::Damage | Stat::Armour) { 5 } else { 1 };
        let blows = item
            .weapon
            .map_or(0, |weapon| i64::from(weapon.damage) * 200 / i64::from(weapon.swing.0.max(1)));
        let statuses = item.equip.as_ref().map_or(0, |equip| equip.statuses.len() as i64);
        blows
            + 10 * statuses
            + modifiers.map(|(&stat, &by)| weight(stat) * i64::from(by)).sum::<i64>()
    }
}

/// Whether using `item` casts a skill at enemies.
pub(super) fn is_thrown_item(content: &Content, item: ItemId) -> bool {
    let skill = content.items.get(&item).and_then(|item| item.on_use.as_ref()?.skill);
    skill.is_some_and(|id| content.skills[&id].strikes())
}
