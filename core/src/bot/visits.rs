//! Calling on an NPC, for whatever its parts offer.

use super::errands::Errand;
use super::legs::Stride;
use super::{Profile, Turn};
use crate::content::{NpcKind, Ware};
use crate::inventory::Stack;
use crate::{Command, Gait, Length, Npc, NpcId, Point};

/// It buys remedies until it has this many.
const REMEDIES: u64 = 3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    npc: NpcId,
    /// Where to stand, so that visitors do not all stand in one place.
    pub(super) spot: Point,
    greeted: bool,
}

impl Turn<'_> {
    /// A visit to any NPC of this land whose kind `suits`.
    pub(super) fn plan_visit(&mut self, suits: impl Fn(&NpcKind) -> bool) -> Option<Visit> {
        let island = &self.view.island;
        let suited = |id| island.npc(id).is_some_and(|(_, kind)| suits(kind));
        let npcs = Vec::from_iter(island.npcs().iter().filter(|npc| suited(npc.id)));
        let npc = *self.bot.rng.pick(&npcs)?;
        Some(self.visit_to(npc))
    }

    pub(super) fn visit_to(&mut self, npc: &Npc) -> Visit {
        let spot = self.somewhere(npc.at, self.content.world.npc_reach.scaled(1, 2));
        Visit { npc: npc.id, spot, greeted: false }
    }

    pub(super) fn visit(&mut self, visit: Visit) -> Stride {
        let reach = self.content.world.npc_reach.scaled(3, 4);
        let Some((npc, kind)) = self.view.island.npc(visit.npc) else { return self.stand() };
        if !npc.at.within(reach, self.here) {
            return self.go(visit.spot, Length::ZERO, Gait::Run);
        }
        if !self.is_free() {
            return self.stand();
        }
        if !visit.greeted && !kind.talk.is_empty() {
            self.bot.errand = Errand::Visit(Visit { greeted: true, ..visit });
            self.order(Command::Talk(npc.id));
        } else if let Some(command) = self.business(npc.id, kind) {
            self.order(command);
        } else if let Some(next) =
            self.plan_visit(|_| true).filter(|next| next.npc != npc.id && self.one_in(2))
        {
            self.take_up(Errand::Visit(next), 20);
        } else {
            self.take_up(Errand::Wait, 2);
        }
        self.stand()
    }

    fn business(&self, npc: NpcId, kind: &NpcKind) -> Option<Command> {
        let shop = || self.shop(npc, kind.merchant.as_ref()?);
        let quest = || self.quest_business(npc).filter(|_| self.bot.profile == Profile::Play);
        (quest().or_else(shop))
            .or_else(|| self.see_healer(npc, kind))
            .or_else(|| self.train(npc, kind))
    }

    fn shop(&self, npc: NpcId, wares: &[Ware]) -> Option<Command> {
        let sheet = &self.me.sheet;
        let has_value =
            |item| self.content.items.get(item).is_some_and(|item| item.value.is_some());
        if let Some((place, _)) = self.junk().find(|(_, stack)| has_value(&stack.item)) {
            return Some(Command::Sell { npc, place, count: 0 });
        }
        let needed = |item| {
            self.is_remedy(item) && sheet.bag.count(item) < REMEDIES
                || self.improves(&Stack::new(item, 1)).is_some()
        };
        sheet.bag.free_slots().next()?;
        let ware =
            wares.iter().find(|ware| u64::from(ware.price) <= sheet.gold && needed(ware.item))?;
        Some(Command::Buy { npc, item: ware.item, count: 1 })
    }

    fn see_healer(&self, npc: NpcId, kind: &NpcKind) -> Option<Command> {
        let (sheet, island) = (&self.me.sheet, &self.view.island);
        let affordable = u64::from(kind.healer.as_ref()?.price) <= sheet.gold;
        if affordable && self.unit.condition.health < self.unit.identity.max_health {
            return Some(Command::Heal(npc));
        }
        let bound_here = sheet.bind.is_some_and(|(land, _)| land == island.id());
        (!bound_here && !island.is_dungeon()).then_some(Command::Bind(npc))
    }

    fn train(&self, npc: NpcId, kind: &NpcKind) -> Option<Command> {
        let sheet = &self.me.sheet;
        let skill = *kind.trainer.iter().find(|&&id| {
            self.content.skills.get(&id).is_some_and(|skill| {
                skill.level <= self.unit.identity.level && u64::from(skill.price) <= sheet.gold
            }) && !sheet.knows(self.content, id)
        })?;
        Some(Command::Learn { npc, skill })
    }
}
