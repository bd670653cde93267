//! Quests.

use waystone_core::content::{self, Goal};
use waystone_core::{ItemId, MonsterKindId, NpcKindId, QuestId, Word};

use super::{filled, name_or_id};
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
    /// One thing that a quest asks: kills, or items.
    Task {
        /// The kind of monster to kill.
        kill: Option<Word>,
        /// The item to hand in.
        bring: Option<Word>,
        /// How many.
        count: u32 = 1,
    }
    unless Task::unclear
}

impl Task {
    fn unclear(&self) -> Option<&'static str> {
        (self.kill.is_some() == self.bring.is_some())
            .then_some("needs either `kill` or `bring` in each row")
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
        let task = |Task { kill, bring, count }| {
            let kill = Goal::Kill(MonsterKindId(kill.unwrap_or_default()));
            filled!(content::Task { goal: bring.map_or(kill, |id| Goal::Bring(ItemId(id))), count })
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
