//! An operator's changes to a sheet. Each works out the whole new sheet, and books the difference.

use super::transfers::no_room;
use super::{Ledger, receive};
use crate::content::Prize;
use crate::inventory::{Goods, Serial, Stack};
use crate::{Adjustment, Cause, Content, GoodsDiff, Holder, PlayerId, Refusal, Sheet};

impl Ledger<'_> {
    /// Makes the whole of an adjustment, or none of it.
    pub(crate) fn adjust(
        &mut self,
        content: &Content,
        player: PlayerId,
        sheet: &mut Sheet,
        adjustment: &Adjustment,
    ) -> Result<GoodsDiff, Refusal> {
        let after = match *adjustment {
            Adjustment::Give(ref goods) => with(content, sheet.clone(), goods)?,
            Adjustment::Take(prize, count) => without(sheet.clone(), prize, count)?,
            Adjustment::TakeItem(serial) => without_item(sheet.clone(), serial)?,
            Adjustment::Restore(ref past, ref spare) => restored(sheet, past, spare),
            Adjustment::Erase => Sheet { name: sheet.name, ..Sheet::default() },
        };
        let (diff, holder) = (GoodsDiff::between(sheet, &after), Holder::Player(player));
        diff.destroyed.iter().for_each(|goods| self.destroyed(holder, goods.clone()));
        diff.made.iter().for_each(|goods| self.made(holder, goods.clone()));
        *sheet = after;
        Ok(diff)
    }
}

impl Adjustment {
    pub(crate) fn cause(&self) -> Cause {
        match self {
            Self::Give(_) => Cause::Gift,
            Self::Take(..) | Self::TakeItem(_) => Cause::Confiscated,
            Self::Restore(..) => Cause::Restored,
            Self::Erase => Cause::Erased,
        }
    }
}

fn with(content: &Content, mut sheet: Sheet, goods: &[Goods]) -> Result<Sheet, Refusal> {
    for goods in goods {
        if let (_, Some(left)) = receive(content, &mut sheet, goods.clone()) {
            return Err(no_room(content, &left));
        }
    }
    Ok(sheet)
}

fn without(mut sheet: Sheet, prize: Prize, count: u64) -> Result<Sheet, Refusal> {
    let has = match prize {
        Prize::Gold => sheet.gold,
        Prize::Item(item) => sheet.bag.count(item),
    };
    let keeps = has.checked_sub(count).ok_or(Refusal::TooFew { prize, has })?;
    match prize {
        Prize::Gold => sheet.gold = keeps,
        Prize::Item(item) => {
            let places = sheet.bag.iter().filter(|(_, stack)| stack.item == item);
            for place in Vec::from_iter(places.map(|(place, _)| place)) {
                let left = sheet.bag.count(item) - keeps;
                if left > 0 {
                    sheet.bag.take(place, left.try_into().unwrap_or(u32::MAX))?;
                }
            }
        }
    }
    Ok(sheet)
}

fn without_item(mut sheet: Sheet, serial: Serial) -> Result<Sheet, Refusal> {
    let found = sheet.bag.iter().find(|(_, stack)| stack.serial == Some(serial));
    let place = found.ok_or(Refusal::NotHeld(serial))?.0;
    sheet.bag.take(place, 1)?;
    Ok(sheet)
}

/// `now` as it was at `past`. An item keeps its serial only if `now` holds it, so no serial is
/// ever held twice. The others take theirs from `spare`.
pub(crate) fn restored(now: &Sheet, past: &Sheet, spare: &[Serial]) -> Sheet {
    let (mut held, mut spare) = (Vec::from_iter(now.goods()), spare.iter().copied());
    let mut renumber = |stack: &mut Stack| {
        let same = |goods: &Goods| matches!(goods, Goods::Items(held) if held == stack);
        match held.iter().position(same) {
            Some(index) => drop(held.swap_remove(index)),
            None => stack.serial = stack.serial.and_then(|_| spare.next()),
        }
    };
    let mut sheet = Sheet {
        name: now.name,
        cooldowns: now.cooldowns.clone(),
        pool: now.pool,
        combo: now.combo,
        has_kit: now.has_kit,
        ..past.clone()
    };
    sheet.bag.succeed(&now.bag).for_each(&mut renumber);
    for goods in sheet.quests.held.values_mut().flatten() {
        if let Goods::Items(stack) = goods {
            renumber(stack);
        }
    }
    sheet
}
