//! What NPCs do for players.

use super::Step;
use super::state::Seat;
use crate::content::NpcKind;
use crate::inventory::{Goods, Place, Stack};
use crate::{Cause, Event, Length, NpcId, Point, Refusal, SkillId};

impl<'a> Step<'a> {
    pub(super) fn talk(&mut self, seat: Seat, npc: NpcId) -> Result<(), Refusal> {
        let lines = self
            .approach(seat, npc, |kind| Some(kind.talk.len() as u32).filter(|&lines| lines > 0))?;
        let line = self.state.header.rng.below(lines);
        self.emit(Event::Talked { player: seat.id, npc, line });
        Ok(())
    }

    pub(super) fn buy(&mut self, seat: Seat, npc: NpcId, stack: &Stack) -> Result<(), Refusal> {
        let price = self.island.price(npc, stack.item)?;
        self.approach(seat, npc, Some)?;
        let content = self.content;
        // A trial on a copy, so that the gold goes only if everything fits.
        self.state.sheet(seat).bag.clone().with_all(content, stack.clone())?;
        let (mut ledger, sheet) = self.account(seat, Cause::Purchase);
        ledger.charge(seat.id, sheet, u64::from(price) * u64::from(stack.count))?;
        ledger.grant(content, seat.id, sheet, Goods::Items(stack.clone()));
        Ok(())
    }

    pub(super) fn sell(
        &mut self,
        seat: Seat,
        npc: NpcId,
        place: Place,
        count: u32,
    ) -> Result<(), Refusal> {
        self.approach(seat, npc, |kind| kind.merchant.as_ref())?;
        let (content, sheet) = (self.content, self.state.sheet(seat));
        let Stack { item, count, .. } = sheet.bag.peek(place, count)?;
        let value = content
            .items
            .get(&item)
            .and_then(|item| item.value)
            .ok_or(Refusal::Worthless { item, place })?;
        let pay = u64::from(value) * u64::from(count);
        if pay > sheet.room_for_gold() {
            return Err(Refusal::TooRich);
        }
        self.consume(seat, place, count, Cause::Sale)?;
        let (mut ledger, sheet) = self.account(seat, Cause::Sale);
        ledger.grant(content, seat.id, sheet, Goods::Gold(pay));
        Ok(())
    }

    pub(super) fn visit_healer(&mut self, seat: Seat, npc: NpcId) -> Result<(), Refusal> {
        let healer = self.approach(seat, npc, |kind| kind.healer.as_ref())?;
        let wounds = self.wounds(seat)?;
        self.pay_fee(seat, healer.price)?;
        self.heal(seat, wounds);
        Ok(())
    }

    pub(super) fn bind(&mut self, seat: Seat, npc: NpcId) -> Result<(), Refusal> {
        self.approach(seat, npc, |kind| kind.healer.as_ref())?;
        if self.island.is_dungeon() {
            return Err(Refusal::NotInDungeon);
        }
        let (land, at) = (self.island.id(), self.state.player(seat).body.position);
        self.state.sheet_mut(seat).bind = Some((land, at));
        self.emit(Event::Bound { player: seat.id, land, at });
        Ok(())
    }

    pub(super) fn learn(&mut self, seat: Seat, npc: NpcId, id: SkillId) -> Result<(), Refusal> {
        let content = self.content;
        let skill = self.approach(seat, npc, |kind| {
            content.skills.get(&id).filter(|_| kind.trainer.contains(&id))
        })?;
        if self.state.sheet(seat).knows(content, id) {
            return Err(Refusal::AlreadyKnown(id));
        }
        if self.stats[seat.index].level < skill.level {
            return Err(Refusal::LevelTooLow { needed: skill.level });
        }
        self.pay_fee(seat, skill.price)?;
        self.state.sheet_mut(seat).learned.insert(id);
        self.emit(Event::Learned { player: seat.id, skill: id });
        Ok(())
    }

    pub(super) fn in_reach(&self, seat: Seat, place: Point, reach: Length) -> Result<(), Refusal> {
        if self.state.player(seat).body.position.within(reach, place) {
            Ok(())
        } else {
            Err(Refusal::TooFar)
        }
    }

    /// The part of an NPC that a player has come for, if it has one and they are near enough.
    pub(super) fn approach<T>(
        &self,
        seat: Seat,
        id: NpcId,
        part: impl FnOnce(&'a NpcKind) -> Option<T>,
    ) -> Result<T, Refusal> {
        let (npc, kind) = self.island.npc(id).ok_or(Refusal::NoSuchNpc)?;
        self.in_reach(seat, npc.at, self.content.world.npc_reach)?;
        part(kind).ok_or(Refusal::NotOffered)
    }

    fn pay_fee(&mut self, seat: Seat, price: u32) -> Result<(), Refusal> {
        let (mut ledger, sheet) = self.account(seat, Cause::Fee);
        ledger.charge(seat.id, sheet, price.into())
    }
}
