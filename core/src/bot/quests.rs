//! Taking quests, hunting for them, and turning them in.

use super::Context;
use super::plans::Plan;
use crate::content::Goal;
use crate::{Command, ItemId, MonsterId, NpcId, QuestStage, Rng};

impl Context<'_> {
    /// What there is to do about quests at an NPC.
    pub(super) fn quest_command(&self, npc: NpcId) -> Option<Command> {
        self.view.quests_at(npc).into_iter().find_map(|status| match status.stage {
            QuestStage::Ready => Some(Command::QuestTurnIn { npc, quest: status.id }),
            QuestStage::Offered => Some(Command::QuestTake { npc, quest: status.id }),
            _ => None,
        })
    }

    /// A plan in this land that advances a quest: visit a giver, or hunt a monster that one needs.
    pub(super) fn quest_plan(&mut self) -> Option<Plan> {
        let view = self.view;
        let mut npcs = view.island.npcs().iter();
        if let Some(giver) = npcs.find(|npc| self.quest_command(npc.id).is_some()) {
            return Some(Plan::Visit(self.visit_to(giver)));
        }
        let wanted = self.open_goals();
        let place = |goal: &Goal| match *goal {
            Goal::Reach(kind) => {
                Some(Plan::Stroll(view.island.props.named(kind.0).next()?.rect.centre()))
            }
            _ => None,
        };
        if let Some(plan) = wanted.iter().find_map(place) {
            return Some(plan);
        }
        let homes = &view.island.homes;
        let draw = |rng: &mut Rng| {
            let index = rng.below(view.island.monster_count());
            let (home, _) = view.island.monster(MonsterId(index + 1))?;
            wanted.contains(&Goal::Kill(homes.kind_id(index as usize))).then_some(home)
        };
        let drawn = (0..4).filter_map(|_| draw(&mut self.bot.rng));
        drawn.min_by_key(|home| home.distance_squared(self.here)).map(Plan::Hunt)
    }

    /// Collects a reward once there is room, and now and then abandons a quest.
    pub(super) fn manage_quests(&mut self) {
        if !self.once_in(5) {
            return;
        }
        let has_room = self.me.sheet.bag.free_slots().next().is_some();
        for status in self.view.quest_log() {
            match status.stage {
                QuestStage::RewardWaits if has_room => self.send(Command::QuestCollect(status.id)),
                QuestStage::UnderWay if self.one_in(400) => {
                    self.send(Command::QuestAbandon(status.id));
                }
                _ => {}
            }
        }
    }

    /// Whether a quest that it has taken asks for `item`.
    pub(super) fn is_quest_item(&self, item: ItemId) -> bool {
        let taken = self.me.sheet.quests.taken.keys().filter_map(|id| self.content.quests.get(id));
        taken.flat_map(|quest| &quest.tasks).any(|task| task.goal == Goal::Bring(item))
    }

    fn open_goals(&self) -> Vec<Goal> {
        let tasks = self.view.quest_log().into_iter().flat_map(|status| status.tasks);
        tasks.filter(|task| !task.is_done()).map(|task| task.goal).collect()
    }
}
