//! Running to things, round whatever is in the way, and what happens on arrival.

use waystone_core::{Angle, Command, Point};

use super::{Controls, PlayFrame};
use crate::scene::SceneObject;
use crate::ui;

impl Controls {
    /// The heading to `goal`. Among walls that takes a search, so it is found once in a tick.
    pub(super) fn steer(&mut self, frame: &PlayFrame<'_>, goal: Point) -> Angle {
        let (view, now) = (frame.view, frame.view.own_tick());
        self.heading.take_if(|(found, ..)| *found != now);
        let find = || (now, view.island.steer_over(view.terrain(), frame.here(), goal));
        self.heading.get_or_insert_with(find).1
    }

    /// The heading to the destination. On arrival it picks up, talks or crafts, and returns none.
    pub(super) fn run_to_destination(&mut self, frame: &mut PlayFrame<'_>) -> Option<Angle> {
        let (entity, view, world) = (self.destination?, frame.view, &frame.content.world);
        let weapon = frame.me.sheet.stats(frame.content).weapon;
        let (reach, is_shot) = match entity {
            SceneObject::Unit(_) => (weapon.reach, weapon.is_ranged()),
            SceneObject::Pile(_) => (world.pickup_reach, false),
            _ => (world.npc_reach, false),
        };
        let at = frame.nearest(entity)?;
        let is_screened = || match entity {
            SceneObject::Npc(_) | SceneObject::Pile(_) => frame.is_behind_wall(entity),
            _ => view.is_screened(frame.here(), at, is_shot),
        };
        if !frame.has_arrived(reach, at, entity.unit()) || is_screened() {
            return Some(self.steer(frame, at));
        }
        match entity {
            SceneObject::Unit(id) if ui::is_foe(view, id) => return None,
            SceneObject::Unit(_) => {}
            SceneObject::Pile(pile) => frame.queue(Command::PickUp(pile)),
            SceneObject::Npc(npc) => {
                (self.open_npc, self.workshop) = (Some(npc), None);
                if view.island.npc(npc).is_some_and(|(_, kind)| !kind.talk.is_empty()) {
                    frame.queue(Command::Talk(npc));
                }
            }
            SceneObject::Prop(_) | SceneObject::Structure(_) if frame.is_station(entity) => {
                self.open_workshop(Some(super::Workshop::Crafting));
            }
            SceneObject::Prop(_) | SceneObject::Structure(_) => {}
        }
        self.destination = None;
        None
    }
}
