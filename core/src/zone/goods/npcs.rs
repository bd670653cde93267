//! What NPCs do for players.

use crate::content::Goal;
use crate::inventory::{Goods, Place, Stack};
use crate::zone::Step;
use crate::zone::units::{PlayerRef, UnitRef};
use crate::{Cause, Event, NpcId, Refusal, SkillId};

impl Step<'_> {
    pub(crate) fn talk(&mut self, who: PlayerRef, npc: NpcId) -> Result<(), Refusal> {
        let lines = self.asker(who).may_talk(npc)?;
        let line = self.state.header.rng.below(lines);
        self.emit(Event::Talked { player: who.id, npc, line });
        self.island
            .npc(npc)
            .into_iter()
            .for_each(|(npc, _)| self.count_toward(who, Goal::Talk(npc.kind)));
        Ok(())
    }

    pub(crate) fn buy(&mut self, who: PlayerRef, npc: NpcId, stack: &Stack) -> Result<(), Refusal> {
        let (content, price) = (self.content, self.asker(who).may_buy(npc, stack)?);
        let (mut ledger, sheet) = self.account(who, Cause::Purchase);
        ledger.charge(who.id, sheet, price)?;
        ledger.grant(content, who.id, sheet, Goods::Items(stack.clone()));
        Ok(())
    }

    pub(crate) fn sell(
        &mut self,
        who: PlayerRef,
        npc: NpcId,
        place: Place,
        count: u32,
    ) -> Result<(), Refusal> {
        let (content, pay) = (self.content, self.asker(who).may_sell(npc, place, count)?);
        self.consume(who, place, count, Cause::Sale)?;
        let (mut ledger, sheet) = self.account(who, Cause::Sale);
        ledger.grant(content, who.id, sheet, pay);
        Ok(())
    }

    pub(crate) fn visit_healer(&mut self, who: PlayerRef, npc: NpcId) -> Result<(), Refusal> {
        let fee = self.asker(who).may_be_healed(npc)?;
        self.pay_fee(who, fee)?;
        let me = UnitRef::Player(who);
        self.heal(me.id(), me, u32::MAX);
        Ok(())
    }

    pub(crate) fn bind(&mut self, who: PlayerRef, npc: NpcId) -> Result<(), Refusal> {
        self.asker(who).may_bind(npc)?;
        let (land, at) = (self.island.id(), self.state.player(who).body.position);
        self.state.sheet_mut(who).bind = Some((land, at));
        self.emit(Event::Bound { player: who.id, land, at });
        Ok(())
    }

    pub(crate) fn learn(
        &mut self,
        who: PlayerRef,
        npc: NpcId,
        skill: SkillId,
    ) -> Result<(), Refusal> {
        let fee = self.asker(who).may_learn(npc, skill)?;
        self.pay_fee(who, fee)?;
        self.state.sheet_mut(who).learned.insert(skill);
        self.emit(Event::Learned { player: who.id, skill });
        Ok(())
    }

    fn pay_fee(&mut self, who: PlayerRef, fee: u64) -> Result<(), Refusal> {
        let (mut ledger, sheet) = self.account(who, Cause::Fee);
        ledger.charge(who.id, sheet, fee)
    }
}
