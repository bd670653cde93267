//! Visiting an NPC to talk, quest, shop, heal or train.

use super::Context;
use super::plans::{NpcVisit, Plan};
use super::steering::Movement;
use crate::content::{NpcKind, Ware};
use crate::inventory::Stack;
use crate::{Angle, Command, Gait, Length, Npc, NpcId};

/// It buys healing items until it has this many.
const HEALING_ITEMS: u64 = 3;

impl Context<'_> {
    /// A visit to any NPC of this land whose kind `suits`.
    pub(super) fn plan_visit(&mut self, suits: impl Fn(&NpcKind) -> bool) -> Option<NpcVisit> {
        let island = &self.view.island;
        let suited = |id| island.npc(id).is_some_and(|(_, kind)| suits(kind));
        let npcs = Vec::from_iter(island.npcs().iter().filter(|npc| suited(npc.id)));
        let npc = *self.bot.rng.pick(&npcs)?;
        Some(self.visit_to(npc))
    }

    pub(super) fn visit_to(&mut self, npc: &Npc) -> NpcVisit {
        // It stands well back, on its own side, so that others can see the NPC and click on it.
        let side = Angle::toward(npc.at, self.here)
            .turned(Angle::degrees(self.bot.rng.between_signed(-50, 50)));
        let spot = npc.at + side.step(self.content.world.npc_reach.scaled(5, 8));
        let spot = if self.view.terrain().clear_line(spot, npc.at) { spot } else { npc.at };
        NpcVisit { npc: npc.id, spot, greeted: false }
    }

    pub(super) fn visit(&mut self, visit: NpcVisit) -> Movement {
        let reach = self.content.world.npc_reach.scaled(3, 4);
        let Some((npc, kind)) = self.view.island.npc(visit.npc) else { return self.stand() };
        if !npc.at.within(reach, self.here)
            || !self.view.terrain().can_touch(self.here, npc.at.into())
        {
            return self.go(visit.spot, Length::ZERO, Gait::Run);
        }
        if !self.can_send() {
            return self.stand();
        }
        if !visit.greeted && !kind.talk.is_empty() {
            self.bot.plan = Plan::Visit(NpcVisit { greeted: true, ..visit });
            self.send(Command::Talk(npc.id));
        } else if let Some(command) = self.npc_command(npc.id, kind) {
            self.send(command);
        } else if let Some(next) =
            self.plan_visit(|_| true).filter(|next| next.npc != npc.id && self.one_in(2))
        {
            self.start_plan(Plan::Visit(next), 20);
        } else {
            self.start_plan(Plan::Wait, 2);
        }
        self.stand()
    }

    fn npc_command(&self, npc: NpcId, kind: &NpcKind) -> Option<Command> {
        let shop = || self.shop(npc, kind.merchant.as_ref()?);
        let quest = || self.quest_command(npc).filter(|_| self.bot.profile.plays());
        (quest().or_else(shop)).or_else(|| self.see_healer(npc)).or_else(|| self.train(npc, kind))
    }

    fn shop(&self, npc: NpcId, wares: &[Ware]) -> Option<Command> {
        let sheet = &self.me.sheet;
        let sales = self.junk().map(|(place, _)| Command::Sell { npc, place, count: 0 });
        if let Some(sale) = self.first_allowed(sales) {
            return Some(sale);
        }
        let needed = |item| {
            self.is_healing_item(item) && sheet.bag.count(item) < HEALING_ITEMS
                || self.upgrade_slot(&Stack::new(item, 1)).is_some()
        };
        let wanted = wares.iter().filter(|ware| needed(ware.item));
        self.first_allowed(wanted.map(|ware| Command::Buy { npc, item: ware.item, count: 1 }))
    }

    fn see_healer(&self, npc: NpcId) -> Option<Command> {
        let is_bound_here =
            self.me.sheet.bind.is_some_and(|(land, _)| land == self.view.island.id());
        let bind = (!is_bound_here).then_some(Command::Bind(npc));
        self.first_allowed([Command::Heal(npc)].into_iter().chain(bind))
    }

    fn train(&self, npc: NpcId, kind: &NpcKind) -> Option<Command> {
        self.first_allowed(kind.trainer.iter().map(|&skill| Command::Learn { npc, skill }))
    }
}
