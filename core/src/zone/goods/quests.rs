//! Taking quests, counting kills toward them, and turning them in.

use crate::content::Goal;
use crate::inventory::{Goods, Stack};
use crate::zone::Step;
use crate::zone::units::PlayerRef;
use crate::{Cause, Event, ItemId, MonsterKindId, NpcId, QuestId, Refusal};

impl Step<'_> {
    pub(crate) fn take_quest(
        &mut self,
        who: PlayerRef,
        npc: NpcId,
        id: QuestId,
    ) -> Result<(), Refusal> {
        self.asker(who).may_take_quest(npc, id)?;
        self.state.sheet_mut(who).quests.taken.insert(id, Default::default());
        self.emit(Event::QuestTaken { player: who.id, quest: id });
        Ok(())
    }

    pub(crate) fn abandon_quest(&mut self, who: PlayerRef, id: QuestId) -> Result<(), Refusal> {
        self.asker(who).may_abandon(id)?;
        self.state.sheet_mut(who).quests.taken.remove(&id);
        self.emit(Event::QuestAbandoned { player: who.id, quest: id });
        Ok(())
    }

    /// Counts a kill toward each of a player's quests that still needs one of its kind.
    pub(crate) fn count_kill(&mut self, who: PlayerRef, monster: MonsterKindId) {
        let sheet = self.state.sheet(who);
        let wanting = sheet.quests.taken.keys().filter_map(|&id| {
            let mut tasks = sheet.quest(self.content, id)?.tasks.into_iter();
            Some((id, tasks.find(|task| task.goal == Goal::Kill(monster) && !task.is_done())?))
        });
        for (quest, task) in Vec::from_iter(wanting) {
            let (player, done, needed) = (who.id, task.done + 1, task.needed);
            self.state.sheet_mut(who).quests.taken.entry(quest).or_default().insert(monster, done);
            self.emit(Event::QuestAdvanced { player, quest, monster, done, needed });
        }
    }

    pub(crate) fn turn_in(
        &mut self,
        who: PlayerRef,
        npc: NpcId,
        id: QuestId,
        items: &[Stack],
    ) -> Result<(), Refusal> {
        let (content, quest) = (self.content, self.asker(who).may_turn_in(npc, id)?);
        // What is handed in goes first, since it may make room for the reward.
        for task in &quest.tasks {
            if let Goal::Bring(item) = task.goal {
                self.hand_in(who, item, task.count)?;
            }
        }
        let book = &mut self.state.sheet_mut(who).quests;
        book.taken.remove(&id);
        book.finished.insert(id);
        self.emit(Event::QuestFinished { player: who.id, quest: id });
        self.gain(who, quest.experience);
        let (mut ledger, sheet) = self.account(who, Cause::Quest);
        let items = items.iter().cloned().map(Goods::Items);
        for goods in [Goods::Gold(quest.gold.into())].into_iter().chain(items) {
            ledger.reward(content, who.id, sheet, id, goods);
        }
        Ok(())
    }

    pub(crate) fn collect_reward(&mut self, who: PlayerRef, id: QuestId) -> Result<(), Refusal> {
        let content = self.content;
        let (mut ledger, sheet) = self.account(who, ());
        ledger.collect(content, who.id, sheet, id)
    }

    /// Takes from the first slots that hold `item`.
    fn hand_in(&mut self, who: PlayerRef, item: ItemId, mut owed: u32) -> Result<(), Refusal> {
        while owed > 0
            && let Some((place, count)) = { self.state.sheet(who).bag.carried(item).next() }
        {
            self.consume(who, place, count.min(owed), Cause::Quest)?;
            owed -= count.min(owed);
        }
        Ok(())
    }
}
