use serde::{Deserialize, Serialize};

use crate::{ItemId, MonsterKindId, NpcKindId, PropKindId, QuestId};
use waystone_kernel::tagged;

tagged! {
    /// Tasks that an NPC asks of a player, and what it pays for them.
    pub struct Quest {
        /// What players call it.
        1 => pub name: String,
        /// What the giver says about it, if anything.
        2 => pub text: String,
        /// The kind of NPC that offers it, and that it is turned in to.
        3 => pub giver: NpcKindId,
        /// The level needed to take it.
        4 => pub level: u32,
        /// The quests that must be finished first.
        5 => pub after: Vec<QuestId>,
        /// Whether it can be taken again once it is finished.
        6 => pub repeatable: bool,
        /// What must all be done.
        7 => pub tasks: Vec<Task>,
        /// Reward: experience.
        8 => pub experience: u32,
        /// Reward: gold.
        9 => pub gold: u32,
        /// Reward: items.
        10 => pub items: Vec<Reward>,
    }
}

tagged! {
    /// One thing that a quest asks.
    #[derive(Copy)]
    pub struct Task {
        /// What it counts.
        1 => pub goal: Goal,
        /// How many.
        2 => pub count: u32,
    }
}

/// What a task counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Goal {
    /// Kills of a kind of monster, since the quest was taken.
    Kill(MonsterKindId),
    /// Items in the bag, which are handed in. Worn ones do not count.
    Bring(ItemId),
    /// Coming onto the ground of a kind of prop, such as a region.
    Reach(PropKindId),
    /// Uses of a kind of prop.
    Use(PropKindId),
    /// Talking to a kind of NPC.
    Talk(NpcKindId),
}

impl Default for Goal {
    fn default() -> Self {
        Self::Kill(MonsterKindId::default())
    }
}

tagged! {
    /// One stack that a quest pays.
    #[derive(Copy)]
    pub struct Reward {
        /// Which item.
        1 => pub item: ItemId,
        /// How many, up to what a slot holds.
        2 => pub count: u32,
    }
}

impl Quest {
    /// The level that it is for: the least that may take it, or that of the strongest monster that
    /// it asks for.
    #[doc(hidden)]
    pub fn suggested_level(&self, content: &super::Content) -> u32 {
        let foes = self.tasks.iter().filter_map(|task| match task.goal {
            Goal::Kill(kind) => Some(content.monsters.get(&kind)?.level),
            _ => None,
        });
        foes.fold(self.level, u32::max)
    }
}
