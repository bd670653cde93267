//! Quests.

use waystone_core::content::{self, Goal};
use waystone_core::{ItemId, MonsterKindId, NpcKindId, PropKindId, QuestId, Word};

use super::{filled, name_or_id, the_one};
use crate::read::table;

table! {
    /// Tasks that an NPC asks of a player, and what it pays for them.
    Quest {
        /// What other rows, and saved characters, call it.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// The kind of NPC that offers it, and that it is turned in to.
        giver: Word,
        /// What the giver says about it.
        text: Option<String>,
        /// The level needed to take it.
        level: u32 = 1,
        /// The ids of quests that must be finished first.
        after: Vec<Word>,
        /// Whether it can be taken again once it is finished.
        repeatable: bool = false,
        /// What must all be done.
        tasks: Vec<Task>,
        /// What it pays.
        reward: Reward = {},
    }
}

table! {
    /// One thing that a quest asks.
    Task {
        /// The kind of monster to kill.
        kill: Option<Word>,
        /// The item to hand in.
        bring: Option<Word>,
        /// The kind of region, or other prop, to come onto.
        reach: Option<Word>,
        /// The kind of prop to use.
        r#use: Option<Word>,
        /// The kind of NPC to talk to.
        talk: Option<Word>,
        /// How many.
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
        /// Experience, which is not shared with a party.
        experience: u32 = 0,
        /// Gold.
        gold: u32 = 0,
        /// Items. What does not fit in the bag waits for room.
        items: Vec<RewardItem>,
    }
}

table! {
    /// One stack that a quest pays.
    RewardItem {
        /// The item's id.
        item: Word,
        /// How many, up to what a slot holds.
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
