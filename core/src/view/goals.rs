//! Where a quest's goals are. Bots and maps ask the same.

use crate::content::{Content, Goal};
use crate::permission::meets;
use crate::{Gateway, LandId, MonsterId, Point, View};

/// How many of a land's homes are looked through.
const MOST_HOMES: u32 = 4_096;

impl View {
    /// Each place in this land where `goal` can be done. An item has none, since a client does not
    /// know what drops it.
    #[doc(hidden)]
    pub fn sites(&self, goal: Goal) -> Vec<Point> {
        let island = &self.island;
        match goal {
            Goal::Kill(kind) => (0..island.monster_count().min(MOST_HOMES))
                .filter(|&index| island.homes.kind_id(index as usize) == kind)
                .filter_map(|index| Some(island.monster(MonsterId(index + 1))?.0))
                .collect(),
            Goal::Reach(kind) | Goal::Use(kind) => {
                island.props.named(kind.0).map(|prop| prop.rect.centre()).collect()
            }
            Goal::Talk(kind) => {
                island.npcs().iter().filter(|npc| npc.kind == kind).map(|npc| npc.at).collect()
            }
            Goal::Bring(_) => Vec::new(),
        }
    }

    /// The first gate on the shortest way to another land where `goal` can be done.
    #[doc(hidden)]
    pub fn gate_toward(&self, goal: Goal) -> Option<&Gateway> {
        let content = self.island.content();
        let mut ways = Vec::from_iter(self.island.gates().iter().map(|gate| (gate, gate.leads_to)));
        let mut next = 0;
        while let Some(&(first, land)) = ways.get(next) {
            if land != self.island.id() {
                if offers(content, land, goal) {
                    return Some(first);
                }
                for gate in content.gates_in(land) {
                    let beyond = content.gates[&gate.twin].land;
                    if ways.iter().all(|way| way.1 != beyond) {
                        ways.push((first, beyond));
                    }
                }
            }
            next += 1;
        }
        None
    }

    /// Whether the player has what `gate` needs, as far as they can see.
    pub(crate) fn may_pass(&self, gate: &Gateway) -> bool {
        meets(&gate.needs, &self.island, self, self.me.as_ref().map(|me| &me.sheet)).is_ok()
    }
}

fn offers(content: &Content, land: LandId, goal: Goal) -> bool {
    match goal {
        Goal::Kill(kind) => {
            content.camps.iter().any(|row| (row.land, row.monster) == (land, kind))
                || content.spawns.iter().any(|row| (row.land, row.monster) == (land, kind))
        }
        Goal::Reach(kind) | Goal::Use(kind) => {
            content.prop_spawns.iter().any(|row| (row.land, row.prop) == (land, kind))
        }
        Goal::Talk(kind) => {
            content.npc_spawns.iter().any(|row| (row.land, row.npc) == (land, kind))
        }
        Goal::Bring(_) => false,
    }
}
