//! A player's quests: what is stored, and how far along that makes each. The zone's rules, the
//! viewer and the bots all go by [`QuestStatus`].

use std::collections::{BTreeMap, BTreeSet};

use crate::content::{Content, Goal, Quest, Task};
use crate::inventory::{Goods, MOST_GOLD};
use crate::{Me, MonsterKindId, NpcId, QuestId, Refusal, Sheet, View};
use waystone_kernel::tagged;

tagged! {
    /// What a character stores of quests. It keeps those that the content has dropped, which may
    /// come back. Read it with [`Sheet::quest`].
    pub struct QuestBook {
        /// The kills that have counted toward each quest that is taken.
        1 => pub(crate) taken: BTreeMap<QuestId, BTreeMap<MonsterKindId, u32>>,
        2 => pub(crate) finished: BTreeSet<QuestId>,
        /// Rewards that had no room. They already exist, and count as the player's goods.
        3 => pub(crate) held: BTreeMap<QuestId, Vec<Goods>>,
        /// What else has counted toward each quest that is taken, where anything has.
        4 => pub(crate) progress: BTreeMap<QuestId, Vec<(Goal, u32)>>,
    }
}

impl QuestBook {
    /// Whether `quest` has ever been turned in.
    pub fn has_finished(&self, quest: QuestId) -> bool {
        self.finished.contains(&quest)
    }

    /// The quests that are under way.
    pub fn taken(&self) -> impl Iterator<Item = QuestId> {
        self.taken.keys().copied()
    }

    /// Forgets that a quest was taken, and all that counted toward it.
    pub(crate) fn close(&mut self, quest: QuestId) {
        self.taken.remove(&quest);
        self.progress.remove(&quest);
    }

    pub(crate) fn held(&self) -> impl Iterator<Item = &Goods> {
        self.held.values().flatten()
    }

    /// Whether all that it holds could go into a purse or a bag.
    pub(crate) fn is_possible(&self) -> bool {
        let possible = |goods: &Goods| match goods {
            Goods::Gold(gold) => (1..=MOST_GOLD).contains(gold),
            Goods::Items(stack) => stack.is_possible(),
        };
        self.held.values().all(|reward| !reward.is_empty()) && self.held().all(possible)
    }
}

/// How far along a player is with a quest. The greatest is the one to mark its giver with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum QuestStage {
    /// They have taken it, and some task is not done.
    UnderWay,
    /// They could take it.
    Offered,
    /// They have turned it in, and some of the reward is waiting for room.
    RewardWaits,
    /// They could turn it in.
    Ready,
}

/// One player's progress in one quest.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QuestStatus<'a> {
    /// Which.
    pub id: QuestId,
    /// How far along they are.
    pub stage: QuestStage,
    /// Its definition in the content. Only a quest whose reward waits is shown after the content
    /// has dropped it.
    pub quest: Option<&'a Quest>,
    /// Each task, until it is turned in.
    pub tasks: Vec<TaskStatus>,
    /// What is waiting for room.
    pub waiting: &'a [Goods],
}

/// One player's progress in one task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TaskStatus {
    /// What it counts.
    pub goal: Goal,
    /// How many they have, up to `needed`.
    pub done: u32,
    /// How many it asks.
    pub needed: u32,
}

impl TaskStatus {
    /// Whether nothing more is needed.
    pub fn is_done(&self) -> bool {
        self.done >= self.needed
    }

    /// Such as `Skeleton slain: 2 of 3` or `Bone: 4 of 10`.
    pub fn words(&self, content: &Content) -> String {
        let (what, how) = match &self.goal {
            Goal::Kill(kind) => (content.monster_name(kind), " slain"),
            Goal::Bring(item) => (content.item_name(item), ""),
            Goal::Reach(kind) => (content.prop_name(kind), " reached"),
            Goal::Use(kind) => (content.prop_name(kind), " used"),
            Goal::Talk(kind) => (content.npc_name(kind), " spoken to"),
        };
        format!("{what}{how}: {} of {}", self.done, self.needed)
    }
}

impl Sheet {
    /// Their progress in a quest, unless they neither have it nor could take it.
    pub fn quest<'a>(&'a self, content: &'a Content, id: QuestId) -> Option<QuestStatus<'a>> {
        let quest = content.quests.get(&id);
        let status = |stage, tasks, waiting| Some(QuestStatus { id, stage, quest, tasks, waiting });
        if let Some(waiting) = self.quests.held.get(&id) {
            return status(QuestStage::RewardWaits, Vec::new(), waiting);
        }
        let tasks = Vec::from_iter(quest?.tasks.iter().map(|task| self.task(id, task)));
        let stage = if !self.quests.taken.contains_key(&id) {
            self.may_take(content, id, quest?).ok().and(Some(QuestStage::Offered))?
        } else if tasks.iter().all(TaskStatus::is_done) {
            QuestStage::Ready
        } else {
            QuestStage::UnderWay
        };
        status(stage, tasks, &[])
    }

    pub(crate) fn may_take(
        &self,
        content: &Content,
        id: QuestId,
        quest: &Quest,
    ) -> Result<(), Refusal> {
        let book = &self.quests;
        if book.taken.contains_key(&id) {
            Err(Refusal::AlreadyOnQuest(id))
        } else if book.held.contains_key(&id) {
            // Otherwise a repeatable quest's held rewards would be unlimited storage.
            Err(Refusal::RewardWaits(id))
        } else if book.has_finished(id) && !quest.repeatable {
            Err(Refusal::AlreadyFinished(id))
        } else if let Some(&first) = quest.after.iter().find(|&&first| !book.has_finished(first)) {
            Err(Refusal::FinishFirst(first))
        } else if self.level(content) < quest.level {
            Err(Refusal::LevelTooLow { needed: quest.level })
        } else {
            Ok(())
        }
    }

    fn task(&self, id: QuestId, task: &Task) -> TaskStatus {
        let done = match task.goal {
            Goal::Kill(kind) => {
                self.quests.taken.get(&id).and_then(|kills| kills.get(&kind)).copied().unwrap_or(0)
            }
            Goal::Bring(item) => {
                self.bag.carried(item).fold(0, |sum, (_, count)| count.saturating_add(sum))
            }
            goal => {
                let mut counted = self.quests.progress.get(&id).into_iter().flatten();
                counted.find(|it| it.0 == goal).map_or(0, |it| it.1)
            }
        };
        TaskStatus { goal: task.goal, done: done.min(task.count), needed: task.count }
    }
}

impl View {
    /// The quests of one NPC that the player has or could take, in the order of their ids.
    pub fn quests_at(&self, npc: NpcId) -> Vec<QuestStatus<'_>> {
        let (Some(me), Some((npc, _))) = (&self.me, self.island.npc(npc)) else {
            return Vec::new();
        };
        let content = self.island.content();
        let given = content.quests.iter().filter(|(_, quest)| quest.giver == npc.kind);
        given.filter_map(|(&id, _)| me.sheet.quest(content, id)).collect()
    }

    /// The quests that the player has, wherever their givers are, in the order of their ids.
    pub fn quest_log(&self) -> Vec<QuestStatus<'_>> {
        let Some(Me { sheet, .. }) = &self.me else { return Vec::new() };
        let ids = BTreeSet::from_iter(sheet.quests.taken.keys().chain(sheet.quests.held.keys()));
        ids.into_iter().filter_map(|&id| sheet.quest(self.island.content(), id)).collect()
    }
}
