//! Checks of quests.

use std::collections::BTreeSet;

use super::{At, Table, limits};
use crate::QuestId;
use crate::content::{Content, Goal, Quest, Task};
use crate::inventory::BAG_SLOTS;

pub(super) fn check(root: &mut At<'_>) {
    for (&id, row) in &root.content.quests {
        quest(&mut root.table(Table::Quest).key(id), id, row);
    }
}

fn quest(at: &mut At<'_>, id: QuestId, quest: &Quest) {
    let content = at.content;
    at.name(&quest.name);
    if !quest.text.is_empty() {
        at.key("text").text(&quest.text, limits::TEXT_BYTES);
    }
    at.key("giver").refers(Table::Npc, quest.giver.0, content.npcs.get(&quest.giver));
    at.key("level").amount(quest.level, 1);
    if at.key("after").count(quest.after.len(), limits::SHORT_LIST) {
        for (index, earlier) in quest.after.iter().enumerate() {
            at.key("after").key(index).refers(Table::Quest, earlier.0, content.quests.get(earlier));
        }
        let rule = "leads back to this quest, so nobody could ever take it";
        at.key("after").require(!comes_after_itself(content, id), rule);
    }
    if at.key("tasks").count(quest.tasks.len(), limits::SHORT_LIST) {
        tasks(&mut at.key("tasks"), &quest.tasks);
    }
    at.key("reward.experience").amount(quest.experience, 0);
    at.key("reward.gold").amount(quest.gold, 0);
    at.each("reward.items", &quest.items, limits::SHORT_LIST, |at, row| {
        at.stack(row.item, row.count);
    });
}

fn tasks(at: &mut At<'_>, tasks: &[Task]) {
    let content = at.content;
    at.require(
        !tasks.is_empty(),
        "a quest needs a task: something to kill, bring, reach, use or talk to",
    );
    let mut slots = 0_u32;
    for (index, task) in tasks.iter().enumerate() {
        let mut at = at.key(index);
        let known = match task.goal {
            Goal::Kill(id) => {
                at.key("kill").refers(Table::Monster, id.0, content.monsters.get(&id)).is_some()
            }
            Goal::Bring(id) => at.key("bring").item(id),
            Goal::Reach(id) => {
                at.key("reach").refers(Table::Prop, id.0, content.props.get(&id)).is_some()
            }
            Goal::Use(id) => {
                let mut at = at.key("use");
                let kind = at.refers(Table::Prop, id.0, content.props.get(&id));
                kind.is_some_and(|kind| {
                    at.require(kind.on_use.is_some(), format_args!("`{id}` has no `use`"))
                })
            }
            Goal::Talk(id) => {
                let mut at = at.key("talk");
                let kind = at.refers(Table::Npc, id.0, content.npcs.get(&id));
                kind.is_some_and(|kind| {
                    at.require(!kind.talk.is_empty(), format_args!("`{id}` has no `talk`"))
                })
            }
        };
        if !(at.key("count").amount(task.count, 1) && known) {
            continue;
        }
        let first = tasks[..index].iter().all(|other| other.goal != task.goal);
        at.require(first, "asks for the same as an earlier task; add up their counts");
        if let Goal::Bring(id) = task.goal {
            slots = slots.saturating_add(task.count.div_ceil(content.stack_limit(id).max(1)));
            let rule = format_args!("needs {slots} slots in all, and a bag has {BAG_SLOTS}");
            at.key("count").require(slots as usize <= BAG_SLOTS, rule);
        }
    }
}

fn comes_after_itself(content: &Content, id: QuestId) -> bool {
    let (mut seen, mut open) = (BTreeSet::new(), vec![id]);
    while let Some(next) = open.pop() {
        let after = content.quests.get(&next).into_iter().flat_map(|quest| &quest.after);
        // A longer list has a fault of its own.
        open.extend(after.take(limits::SHORT_LIST).filter(|&&earlier| seen.insert(earlier)));
    }
    seen.contains(&id)
}
