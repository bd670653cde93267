//! What players do with their own bags, and what an operator does to them.

use crate::content::WornSlot;
use crate::inventory::{Place, Stack};
use crate::zone::units::{PlayerRef, UnitRef};
use crate::zone::{Outgoing, Step};
use crate::{Adjustment, Cause, Event, Refusal};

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

    pub(crate) fn use_item(&mut self, who: PlayerRef, place: Place) -> Result<(), Refusal> {
        let (cooldown, on_use) = self.asker(who).may_use(place)?;
        self.consume(who, place, 1, Cause::Used)?;
        self.state.sheet_mut(who).cooldowns.insert(cooldown, self.now + on_use.cooldown);
        let me = UnitRef::Player(who);
        on_use.effects().for_each(|effect| self.apply(me, me, effect));
        Ok(())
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
