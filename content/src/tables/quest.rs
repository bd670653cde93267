//! Quests.

use waystone_core::content::{self, Goal};
use waystone_core::{ItemId, MonsterKindId, NpcKindId, PropKindId, QuestId, Word};

use super::{filled, name_or_id, the_one};
use crate::read::table;

table! {
    /// Tasks that an NPC asks of a player, and what it pays for them.
    Quest {
        /// The quest's unique id, which other rows and saved characters refer to.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// The id of the NPC who offers the quest, and to whom it is turned in.
        giver: Word,
        /// What the quest giver says about the quest.
        text: Option<String>,
        /// The level that a player needs to take the quest.
        level: u32 = 1,
        /// The ids of quests that must be finished first.
        after: Vec<Word>,
        /// Whether a player can take the quest again after finishing it.
        repeatable: bool = false,
        /// The quest's objectives, all of which must be completed.
        tasks: Vec<Task>,
        /// The experience, gold and items for finishing the quest.
        reward: Reward = {},
    }
}

table! {
    /// One thing that a quest asks.
    Task {
        /// The id of the monster to kill.
        kill: Option<Word>,
        /// The id of the item to hand in.
        bring: Option<Word>,
        /// The id of the region, or other prop, that the player must walk into.
        reach: Option<Word>,
        /// The id of the prop to use.
        r#use: Option<Word>,
        /// The id of the NPC to talk to.
        talk: Option<Word>,
        /// How many kills, items or repetitions the task needs.
        count: u32 = 1,
    }
    unless Task::unclear
}

impl Task {
    fn goal(&self) -> Option<Goal> {
        the_one([
            self.kill.map(|id| Goal::Kill(MonsterKindId(id))),
            self.bring.map(|id| Goal::Bring(ItemId(id))),
            self.reach.map(|id| Goal::Reach(PropKindId(id))),
            self.r#use.map(|id| Goal::Use(PropKindId(id))),
            self.talk.map(|id| Goal::Talk(NpcKindId(id))),
        ])
    }

    fn unclear(&self) -> Option<&'static str> {
        self.goal()
            .is_none()
            .then_some("needs one of `kill`, `bring`, `reach`, `use` and `talk` in each row")
    }
}

table! {
    /// What a quest pays.
    Reward {
        /// The experience for finishing the quest. It is not shared with a party.
        experience: u32 = 0,
        /// The gold for finishing the quest.
        gold: u32 = 0,
        /// The items for finishing the quest. Any that do not fit in the bag can be collected later.
        items: Vec<RewardItem>,
    }
}

table! {
    /// One stack that a quest pays.
    RewardItem {
        /// The item's id.
        item: Word,
        /// How many of the item, up to its `stack` size.
        count: u32 = 1,
    }
}

impl From<Quest> for content::Quest {
    fn from(quest: Quest) -> Self {
        let task = |task: Task| {
            filled!(content::Task { goal: task.goal().unwrap_or_default(), count: task.count })
        };
        let stack =
            |RewardItem { item, count }| filled!(content::Reward { item: ItemId(item), count });
        filled!(Self {
            name: name_or_id(quest.name, quest.id),
            text: quest.text.unwrap_or_default(),
            giver: NpcKindId(quest.giver),
            level: quest.level,
            after: quest.after.into_iter().map(QuestId).collect(),
            repeatable: quest.repeatable,
            tasks: quest.tasks.into_iter().map(task).collect(),
            experience: quest.reward.experience,
            gold: quest.reward.gold,
            items: quest.reward.items.into_iter().map(stack).collect(),
        })
    }
}
