//! The events of props, work and structures, in words.

use waystone_core::content::Goal;
use waystone_core::{Event, Job, PropId, PropKindId, Removal, StructureId, StructureKindId};

use super::Narrator;

impl Narrator<'_> {
    pub(super) fn place_clause(&self, event: &Event) -> (String, String) {
        let content = self.content;
        let prop = |id: PropId, kind: PropKindId| format!("{}#{id}", content.prop_name(&kind));
        let built = |id: StructureId, kind: StructureKindId| {
            format!("{}#{id}", content.structure_name(&kind))
        };
        match *event {
            Event::WorkBegan { player, job } => {
                (self.player(player), format!("begins {}", self.job(job)))
            }
            Event::WorkStopped { player, job } => {
                (self.player(player), format!("breaks off {}", self.job(job)))
            }
            Event::PropUsed { player, prop: id, kind } => {
                (self.player(player), format!("uses {}", prop(id, kind)))
            }
            Event::PropSwitched { prop: id, kind, is_open } => {
                let is_worn_out = content.props.get(&kind).is_some_and(|it| {
                    !it.is_door
                        && it
                            .on_use
                            .as_ref()
                            .is_some_and(|part| part.uses.is_some() && !part.toggles)
                });
                let words = match (is_worn_out, is_open) {
                    (true, true) => "is used up",
                    (true, false) => "is whole again",
                    (false, true) => "opens",
                    (false, false) => "shuts",
                };
                (prop(id, kind), words.into())
            }
            Event::PropReset { prop: id, kind } => (prop(id, kind), "is as it began".into()),
            Event::PropSaid { prop: id, kind, to, ref text } => {
                (prop(id, kind), format!("tells {}: {text}", self.unit(to)))
            }
            Event::PropAnnounced { prop: id, kind, ref text } => {
                (prop(id, kind), format!("announces: {text}"))
            }
            Event::PropSignalled { prop: id, kind, signal } => {
                (prop(id, kind), format!("signals {signal}"))
            }
            Event::Entered { player, prop: id, kind } => {
                (self.player(player), format!("enters {}", prop(id, kind)))
            }
            Event::Exited { player, prop: id, kind } => {
                (self.player(player), format!("is out of {}", prop(id, kind)))
            }
            Event::Nudged { unit, to } => {
                (self.unit(unit), format!("is moved out of a doorway, to {to}"))
            }
            Event::Barred { player, to, reason } => (
                self.player(player),
                format!("may not take the gate to {}: {}", self.land(to), reason.words(content)),
            ),
            Event::QuestProgressed { player, quest, goal, done, needed } => {
                let deed = match &goal {
                    Goal::Reach(kind) => format!("reached {}", content.prop_name(kind)),
                    Goal::Use(kind) => format!("used {}", content.prop_name(kind)),
                    Goal::Talk(kind) => format!("spoken to {}", content.npc_name(kind)),
                    _ => "done".into(),
                };
                (
                    self.player(player),
                    format!("has {deed} {done} of {needed} for {}", content.quest_name(&quest)),
                )
            }
            Event::Crafted { player, recipe } => {
                (self.player(player), format!("crafts {}", content.recipe_name(&recipe)))
            }
            Event::Built { player, structure, kind, at } => {
                (self.player(player), format!("builds {} at {at}", built(structure, kind)))
            }
            Event::StructureHit { instigator, structure, kind, damage, health } => (
                self.unit(instigator),
                format!("hits {} for {damage} ({health} health left)", built(structure, kind)),
            ),
            Event::StructureRemoved { structure, kind, owner, why } => {
                let fate = match why {
                    Removal::Dismantled => "is taken down",
                    Removal::Destroyed => "is destroyed",
                    _ => "is demolished",
                };
                (format!("{owner}'s {}", built(structure, kind)), fate.into())
            }
            Event::StructureStowed { structure, kind, owner, is_stowed } => {
                let fate =
                    if is_stowed { "has no place any more, and is stowed" } else { "stands again" };
                (format!("{owner}'s {}", built(structure, kind)), fate.into())
            }
            _ => (event.kind().to_string(), "happens".into()),
        }
    }

    fn job(&self, job: Job) -> String {
        let content = self.content;
        match job {
            Job::Use(id) => {
                let kind = self.island.and_then(|island| island.prop(id));
                format!("using {}#{id}", kind.map_or("prop", |(_, kind)| &kind.name))
            }
            Job::Craft(recipe) => format!("crafting {}", content.recipe_name(&recipe)),
            Job::Build(kind, at, _) => {
                format!("building {} at {at}", content.structure_name(&kind))
            }
            _ => "working".into(),
        }
    }
}
