//! Taking quests, counting kills toward them, and turning them in.

use super::Step;
use super::state::Seat;
use crate::content::{Goal, Quest};
use crate::inventory::{Goods, Stack};
use crate::ledger::{no_room, receive};
use crate::{Cause, Event, ItemId, MonsterKindId, NpcId, QuestId, QuestStage, Refusal};

impl<'a> Step<'a> {
    pub(super) fn take_quest(
        &mut self,
        seat: Seat,
        npc: NpcId,
        id: QuestId,
    ) -> Result<(), Refusal> {
        let quest = self.ask_giver(seat, npc, id)?;
        self.state.sheet(seat).may_take(self.content, id, quest)?;
        self.state.sheet_mut(seat).quests.taken.insert(id, Default::default());
        self.emit(Event::QuestTaken { player: seat.id, quest: id });
        Ok(())
    }

    pub(super) fn abandon_quest(&mut self, seat: Seat, id: QuestId) -> Result<(), Refusal> {
        self.state.sheet_mut(seat).quests.taken.remove(&id).ok_or(Refusal::NotOnQuest(id))?;
        self.emit(Event::QuestAbandoned { player: seat.id, quest: id });
        Ok(())
    }

    /// Counts a kill toward each of a player's quests that still needs one of its kind.
    pub(super) fn count_kill(&mut self, seat: Seat, monster: MonsterKindId) {
        let sheet = self.state.sheet(seat);
        let wanting = sheet.quests.taken.keys().filter_map(|&id| {
            let mut tasks = sheet.quest(self.content, id)?.tasks.into_iter();
            Some((id, tasks.find(|task| task.goal == Goal::Kill(monster) && !task.is_done())?))
        });
        for (quest, task) in Vec::from_iter(wanting) {
            let (player, done, needed) = (seat.id, task.done + 1, task.needed);
            self.state.sheet_mut(seat).quests.taken.entry(quest).or_default().insert(monster, done);
            self.emit(Event::QuestAdvanced { player, quest, monster, done, needed });
        }
    }

    pub(super) fn turn_in(
        &mut self,
        seat: Seat,
        npc: NpcId,
        id: QuestId,
        items: &[Stack],
    ) -> Result<(), Refusal> {
        let (content, quest) = (self.content, self.ask_giver(seat, npc, id)?);
        match self.state.sheet(seat).quest(content, id).map(|status| status.stage) {
            Some(QuestStage::Ready) => {}
            Some(QuestStage::UnderWay) => return Err(Refusal::TasksLeft(id)),
            Some(QuestStage::RewardWaits) => return Err(Refusal::RewardWaits(id)),
            Some(QuestStage::Offered) | None => return Err(Refusal::NotOnQuest(id)),
        }
        // What is handed in goes first, since it may make room for the reward.
        for task in &quest.tasks {
            if let Goal::Bring(item) = task.goal {
                self.hand_in(seat, item, task.count)?;
            }
        }
        let book = &mut self.state.sheet_mut(seat).quests;
        book.taken.remove(&id);
        book.finished.insert(id);
        self.emit(Event::QuestFinished { player: seat.id, quest: id });
        self.gain(seat, quest.experience);
        let (mut ledger, sheet) = self.account(seat, Cause::Quest);
        let items = items.iter().cloned().map(Goods::Items);
        for goods in [Goods::Gold(quest.gold.into())].into_iter().chain(items) {
            ledger.reward(content, seat.id, sheet, id, goods);
        }
        Ok(())
    }

    /// The goods were the player's all along, so the books do not change.
    pub(super) fn collect_reward(&mut self, seat: Seat, id: QuestId) -> Result<(), Refusal> {
        let (content, sheet) = (self.content, self.state.sheet_mut(seat));
        let held = sheet.quests.held.remove(&id).ok_or(Refusal::NoRewardWaits(id))?;
        let (mut taken, mut left) = (Vec::new(), Vec::new());
        for goods in held {
            let (fitted, rest) = match &goods {
                // It will never be back, and would close a repeatable quest for good.
                Goods::Items(stack) if content.retired.contains(&stack.item) => {
                    match sheet.bag.stow(stack.clone()) {
                        None => (Some(goods), None),
                        Some(_) => (None, Some(goods)),
                    }
                }
                _ => receive(content, sheet, goods),
            };
            taken.extend(fitted);
            left.extend(rest);
        }
        let refusal =
            left.first().filter(|_| taken.is_empty()).map(|goods| no_room(content, goods));
        if !left.is_empty() {
            sheet.quests.held.insert(id, left);
        }
        for goods in taken {
            self.emit(Event::RewardCollected { player: seat.id, quest: id, goods });
        }
        refusal.map_or(Ok(()), Err)
    }

    fn ask_giver(&self, seat: Seat, npc: NpcId, id: QuestId) -> Result<&'a Quest, Refusal> {
        let quest = self.island.quest(npc, id)?;
        self.approach(seat, npc, |_| Some(quest))
    }

    /// Takes from the first slots that hold `item`.
    fn hand_in(&mut self, seat: Seat, item: ItemId, mut owed: u32) -> Result<(), Refusal> {
        while owed > 0
            && let Some((place, count)) = { self.state.sheet(seat).bag.carried(item).next() }
        {
            self.consume(seat, place, count.min(owed), Cause::Quest)?;
            owed -= count.min(owed);
        }
        Ok(())
    }
}
