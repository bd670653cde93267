//! What players do with their own bags, and what an operator does to them.

use crate::content::WornSlot;
use crate::inventory::{Place, Stack};
use crate::permission::may_choose;
use crate::zone::combat::Link;
use crate::zone::units::{PlayerRef, UnitRef};
use crate::zone::{Outgoing, Step};
use crate::{Adjustment, Aim, Cause, Event, ItemId, PlayerClassId, Refusal};

impl Step<'_> {
    pub(crate) fn shift(
        &mut self,
        who: PlayerRef,
        from: Place,
        to: Place,
        count: u32,
    ) -> Result<(), Refusal> {
        self.change_bag(who, |step| {
            step.state.sheet_mut(who).bag.shift(step.content, from, to, count)
        })
    }

    pub(crate) fn discard(
        &mut self,
        who: PlayerRef,
        place: Place,
        count: u32,
    ) -> Result<(), Refusal> {
        self.consume(who, place, count, Cause::Discarded)
    }

    pub(crate) fn use_item(
        &mut self,
        who: PlayerRef,
        place: Place,
        aim: Option<Aim>,
    ) -> Result<(), Refusal> {
        let (cooldown, on_use, cast) = self.asker(who).may_use(place, aim)?;
        self.consume(who, place, 1, Cause::Used)?;
        self.state.sheet_mut(who).cooldowns.insert(cooldown, self.now + on_use.cooldown);
        cast.into_iter().for_each(|plan| _ = self.begin_skill(who, plan));
        let me = UnitRef::Player(who);
        let source = self.source(me, Link::Plain);
        on_use.all_effects().for_each(|effect| self.apply(source, me, None, effect));
        Ok(())
    }

    pub(crate) fn take_class(
        &mut self,
        who: PlayerRef,
        class: PlayerClassId,
        kit: &[(Stack, bool)],
    ) -> Result<(), Refusal> {
        let content = self.content;
        may_choose(content, self.state.sheet(who), class)?;
        let was_whole =
            self.state.player(who).vitals.health == self.derived.stats[who.index].max_health;
        let sheet = self.state.sheet_mut(who);
        (sheet.class, sheet.pool) = (Some(class), None);
        self.emit(Event::ClassChosen { player: who.id, class });
        let spare = self.change_bag(who, |step| {
            let (mut ledger, sheet) = step.account(who, Cause::Kit);
            let worn = kit.iter().filter(|(_, is_worn)| *is_worn);
            worn.for_each(|(stack, _)| sheet.bag.make_way_for(content, stack.item));
            Ok(ledger.outfit(
                content,
                who.id,
                sheet,
                kit.to_vec(),
                content.player_rules(Some(class)).gold,
            ))
        })?;
        self.refit(who);
        if was_whole {
            self.state.player_mut(who).vitals.health = self.derived.stats[who.index].max_health;
        }
        self.grant(who.id, &spare, None, Cause::Kit)
    }

    pub(crate) fn consume(
        &mut self,
        who: PlayerRef,
        place: Place,
        count: u32,
        cause: Cause,
    ) -> Result<(), Refusal> {
        self.change_bag(who, |step| {
            let (mut ledger, sheet) = step.account(who, cause);
            ledger.consume(who.id, sheet, place, count)
        })
    }

    /// Destroys so many of `item`, from the first slots of the bag that hold it.
    pub(crate) fn hand_in(
        &mut self,
        who: PlayerRef,
        item: ItemId,
        count: u32,
        cause: Cause,
    ) -> Result<(), Refusal> {
        let shares =
            self.state.sheet(who).bag.shares(item, count).ok_or(Refusal::Needs { item, count })?;
        shares.into_iter().try_for_each(|(place, count)| self.consume(who, place, count, cause))
    }

    pub(crate) fn adjust(
        &mut self,
        who: PlayerRef,
        adjustment: &Adjustment,
        number: u32,
    ) -> Result<(), Refusal> {
        let content = self.content;
        let diff = self.change_bag(who, |step| {
            let (mut ledger, sheet) = step.account(who, adjustment.cause());
            ledger.adjust(content, who.id, sheet, adjustment)
        })?;
        // Their level may have changed too.
        self.refit(who);
        self.out.outbox.push(Outgoing::Adjusted(number, diff));
        if *adjustment == Adjustment::Erase { self.leave(who.id) } else { Ok(()) }
    }

    /// Makes a change that may touch what a player wears, and works their stats out again if it did.
    pub(crate) fn change_bag<T>(
        &mut self,
        who: PlayerRef,
        change: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let before = self.outfit(who);
        let result = change(self)?;
        for (old, new) in before.into_iter().zip(self.outfit(who)).filter(|(old, new)| old != new) {
            for (stack, worn) in [(old, false), (new, true)] {
                self.out.events.extend(stack.map(|stack| Event::Equipped {
                    player: who.id,
                    item: stack.item,
                    worn,
                }));
            }
            self.refit(who);
        }
        Ok(result)
    }

    fn outfit(&self, who: PlayerRef) -> [Option<Stack>; WornSlot::EACH.len()] {
        WornSlot::EACH.map(|slot| self.state.sheet(who).bag.get(Place::Worn(slot)).cloned())
    }
}
