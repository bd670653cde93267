//! An operator's changes to a character. The realm numbers what may be made, the character's zone
//! makes the change, and the realm then says who asked for it.

use super::Realm;
use crate::content::Prize;
use crate::inventory::Goods;
use crate::permission::require;
use crate::{
    Adjustment, Attribution, Edit, Event, GoodsDiff, Input, Intervention, PlayerId, Refusal, Zone,
    ZoneInput,
};

impl Realm {
    /// `index` is the place of its input among those of this tick.
    pub(super) fn intervene(
        &mut self,
        index: usize,
        id: PlayerId,
        intervention: &Intervention,
    ) -> Result<(), Refusal> {
        self.member(id)?;
        let adjustment = match *intervention {
            Intervention::Give(_, 0) | Intervention::Take(_, 0) => return Err(Refusal::ZeroCount),
            Intervention::Give(Prize::Gold, gold) => Adjustment::Give(vec![Goods::Gold(gold)]),
            Intervention::Give(prize, count) => {
                Adjustment::Give(self.mint_gift(prize, count.try_into().unwrap_or(u32::MAX))?)
            }
            Intervention::Take(prize, count) => Adjustment::Take(prize, count),
            Intervention::TakeItem(serial) => Adjustment::TakeItem(serial),
            Intervention::Restore(_, ref past) => {
                require(past.is_possible(), Refusal::BadCharacter)?;
                let spare = past.goods().filter_map(|goods| goods.serial());
                Adjustment::Restore(
                    past.clone(),
                    spare.map(|_| self.state.header.next_serial()).collect(),
                )
            }
            Intervention::Erase => Adjustment::Erase,
        };
        self.forward(id, ZoneInput::Adjust(id, Box::new(adjustment), index as u32))
    }

    /// Reports that a zone has carried out `input`.
    pub(super) fn intervened(&mut self, input: Option<&Input>, diff: GoodsDiff) {
        let Some(&Input::Intervene(player, ref intervention, ref asked)) = input else { return };
        if **intervention == Intervention::Erase
            && let Some(name) = self.name(player)
        {
            // Whoever takes the name next is somebody else.
            self.state.lockouts.remove(name);
            let built_on =
                self.zones().filter(|zone| zone.structures().any(|(_, it)| it.owner == name));
            for zone in Vec::from_iter(built_on.map(Zone::id)) {
                self.post(zone, ZoneInput::Edit(Box::new(Edit::DemolishAll(name))));
            }
        }
        self.emit(Event::Intervened {
            player,
            intervention: intervention.clone(),
            attribution: Box::new(Attribution::new(&asked.by, &asked.reason)),
            diff: Box::new(diff),
        });
    }
}
