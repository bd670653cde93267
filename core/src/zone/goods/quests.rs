//! Taking quests, counting what is done toward them, and turning them in.

use crate::content::Goal;
use crate::inventory::{Goods, Stack};
use crate::zone::Step;
use crate::zone::units::PlayerRef;
use crate::{Cause, Event, NpcId, QuestId, Refusal};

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
        let inside = self.regions_of(who).iter().filter_map(|&prop| self.island.props.get(prop));
        for goal in Vec::from_iter(inside.map(|prop| Goal::Reach(prop.kind))) {
            self.count_for(who, id, goal);
        }
        Ok(())
    }

    pub(crate) fn abandon_quest(&mut self, who: PlayerRef, id: QuestId) -> Result<(), Refusal> {
        self.asker(who).may_abandon(id)?;
        self.state.sheet_mut(who).quests.close(id);
        self.emit(Event::QuestAbandoned { player: who.id, quest: id });
        Ok(())
    }

    /// Counts something toward each of a player's quests that still needs it.
    pub(crate) fn count_toward(&mut self, who: PlayerRef, goal: Goal) {
        for quest in Vec::from_iter(self.state.sheet(who).quests.taken.keys().copied()) {
            self.count_for(who, quest, goal);
        }
    }

    fn count_for(&mut self, who: PlayerRef, quest: QuestId, goal: Goal) {
        let status = self.state.sheet(who).quest(self.content, quest);
        let mut tasks = status.into_iter().flat_map(|status| status.tasks);
        let Some(task) = tasks.find(|task| task.goal == goal && !task.is_done()) else { return };
        let (player, done, needed) = (who.id, task.done + 1, task.needed);
        let book = &mut self.state.sheet_mut(who).quests;
        if let Goal::Kill(monster) = goal {
            book.taken.entry(quest).or_default().insert(monster, done);
            return self.emit(Event::QuestAdvanced { player, quest, monster, done, needed });
        }
        let counted = book.progress.entry(quest).or_default();
        counted.retain(|it| it.0 != goal);
        counted.push((goal, done));
        self.emit(Event::QuestProgressed { player, quest, goal, done, needed });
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
                self.hand_in(who, item, task.count, Cause::Quest)?;
            }
        }
        let book = &mut self.state.sheet_mut(who).quests;
        book.close(id);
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
}
