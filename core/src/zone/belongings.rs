//! What players do with their own bags.

use super::Step;
use super::players::ready;
use super::state::Seat;
use crate::content::WornSlot;
use crate::inventory::{Place, Stack};
use crate::{Cause, Cooldown, Event, Refusal};

impl Step<'_> {
    pub(super) fn shift(
        &mut self,
        seat: Seat,
        from: Place,
        to: Place,
        count: u32,
    ) -> Result<(), Refusal> {
        self.redress(seat, |step| {
            step.state.sheet_mut(seat).bag.shift(step.content, from, to, count)
        })
    }

    pub(super) fn discard(&mut self, seat: Seat, place: Place, count: u32) -> Result<(), Refusal> {
        self.consume(seat, place, count, Cause::Discarded)
    }

    pub(super) fn use_item(&mut self, seat: Seat, place: Place) -> Result<(), Refusal> {
        let sheet = self.state.sheet(seat);
        let item = sheet.bag.peek(place, 1)?.item;
        let effect = self.content.items.get(&item).and_then(|item| item.on_use.as_ref());
        let effect = effect.ok_or(Refusal::NotUsable { item, place })?;
        ready(sheet.wait(Cooldown::Item(item), self.now))?;
        self.wounds(seat)?;
        self.consume(seat, place, 1, Cause::Used)?;
        self.state
            .sheet_mut(seat)
            .cooldowns
            .insert(Cooldown::Item(item), self.now + effect.cooldown);
        self.heal(seat, effect.heal);
        Ok(())
    }

    pub(super) fn consume(
        &mut self,
        seat: Seat,
        place: Place,
        count: u32,
        cause: Cause,
    ) -> Result<(), Refusal> {
        self.redress(seat, |step| {
            let (mut ledger, sheet) = step.account(seat, cause);
            ledger.consume(seat.id, sheet, place, count)
        })
    }

    /// Makes a change that may touch what a player wears, and follows it up if it did.
    pub(super) fn redress<T>(
        &mut self,
        seat: Seat,
        change: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let before = self.outfit(seat);
        let result = change(self)?;
        for (old, new) in before.into_iter().zip(self.outfit(seat)).filter(|(old, new)| old != new)
        {
            for (stack, worn) in [(old, false), (new, true)] {
                self.out.events.extend(stack.map(|stack| Event::Equipped {
                    player: seat.id,
                    item: stack.item,
                    worn,
                }));
            }
            self.refit(seat);
        }
        Ok(result)
    }

    fn outfit(&self, seat: Seat) -> [Option<Stack>; WornSlot::EACH.len()] {
        WornSlot::EACH.map(|slot| self.state.sheet(seat).bag.get(Place::Worn(slot)).cloned())
    }
}
