//! Turns keys and clicks into an intent, a target and a destination to run to.

use std::f32::consts::TAU;

use egui_macroquad::egui::Key;
use waystone_core::{Angle, Command, Event, Gait, Intent, Length, NpcId, UnitId};

use super::frame::PlayFrame;
use crate::gfx::Orbit;
use crate::scene::SceneObject;
use crate::ui::Keyboard;

/// Tab picks among the monsters that are this near.
const TAB_REACH: Length = Length::metres(30);

#[derive(Default)]
pub(super) struct Controls {
    /// The target.
    pub(super) selected: Option<SceneObject>,
    /// The NPC whose window is open.
    pub(super) open_npc: Option<NpcId>,
    /// What the player is running to.
    destination: Option<SceneObject>,
    /// Whether to swing whenever the target is in reach.
    is_fighting: bool,
    has_clicked: bool,
}

impl Controls {
    pub(super) fn choose(&mut self, frame: &mut PlayFrame<'_>, entity: Option<SceneObject>) {
        let monster = match entity {
            Some(SceneObject::Unit(UnitId::Monster(id))) => Some(id),
            _ => None,
        };
        if monster != frame.me.dealings.target && frame.unit.is_alive() {
            frame.queue(Command::Target(monster));
        }
        (self.selected, self.destination, self.is_fighting) = (entity, None, false);
    }

    /// A left click on `entity`, or on the ground.
    pub(super) fn click(&mut self, frame: &mut PlayFrame<'_>, entity: Option<SceneObject>) {
        match entity {
            None => self.has_clicked = true,
            Some(SceneObject::Unit(UnitId::Player(_))) => self.choose(frame, entity),
            Some(SceneObject::Unit(UnitId::Monster(_))) if entity != self.selected => {
                self.choose(frame, entity);
                self.is_fighting = true;
            }
            Some(_) => self.approach(frame, entity),
        }
    }

    /// Runs to `entity`, and fights it, picks it up or talks to it.
    pub(super) fn approach(&mut self, frame: &mut PlayFrame<'_>, entity: Option<SceneObject>) {
        if entity.is_some() {
            self.choose(frame, entity);
            (self.destination, self.is_fighting) = (entity, true);
        }
    }

    /// Targets the next monster outward, and after the furthest the nearest.
    pub(super) fn next_target(&mut self, frame: &mut PlayFrame<'_>) {
        let units = frame.view.units.iter().filter(|unit| unit.is_alive());
        let mut near: Vec<_> = units
            .filter(|unit| matches!(unit.id, UnitId::Monster(_)))
            .filter(|unit| frame.reaches(TAB_REACH, unit.body.position))
            .map(|unit| {
                (frame.here().distance_squared(unit.body.position), SceneObject::Unit(unit.id))
            })
            .collect();
        near.sort_unstable();
        let mut further = near.iter().skip_while(|near| Some(near.1) != self.selected).skip(1);
        self.choose(frame, further.next().or(near.first()).map(|near| near.1));
    }

    /// The target, if it is a monster.
    fn foe(&self) -> Option<SceneObject> {
        self.selected.filter(|entity| matches!(entity, SceneObject::Unit(UnitId::Monster(_))))
    }

    /// What E acts on: the monster targeted, else the nearest pile in reach, else the nearest NPC.
    pub(super) fn interact_target(&self, frame: &PlayFrame<'_>) -> Option<SceneObject> {
        let (view, world) = (frame.view, &frame.content.world);
        let piles = view.piles.iter().filter(|(_, pile)| pile.is_open_to(frame.me.id, view.tick));
        let piles =
            piles.map(|(id, pile)| (0, pile.at, world.pickup_reach, SceneObject::Pile(*id)));
        let npcs = view.island.npcs().iter();
        let npcs = npcs.map(|npc| (1, npc.at, world.npc_reach, SceneObject::Npc(npc.id)));
        let near = piles.chain(npcs).filter(|&(_, at, reach, _)| frame.reaches(reach, at));
        let nearest = near.min_by_key(|&(rank, at, ..)| (rank, frame.here().distance_squared(at)));
        self.foe().or(nearest.map(|(.., entity)| entity))
    }

    /// With no target, targets whoever hits the player or is hit by them.
    pub(super) fn on_event(&mut self, frame: &mut PlayFrame<'_>, event: &Event) {
        let Event::Hit { instigator, target, .. } = *event else { return };
        let foe = if instigator == frame.unit.id { target } else { instigator };
        let is_mine = [instigator, target].contains(&frame.unit.id);
        if is_mine
            && self.destination.is_none()
            && !matches!(self.selected, Some(SceneObject::Unit(_)))
        {
            self.choose(frame, Some(SceneObject::Unit(foe)));
        }
    }

    /// The player's movement and attack intent for this frame.
    pub(super) fn intent(
        &mut self,
        frame: &mut PlayFrame<'_>,
        keys: &Keyboard,
        orbit: &Orbit,
    ) -> Intent {
        self.drop_stale_targets(frame);
        let mut intent = Intent::default();
        if let Some(way) = keys.way(orbit) {
            let heading = Angle((way.x.atan2(way.y) / TAU * 65536.0).round() as i32 as u16);
            intent = Intent::going(if keys.shift { Gait::Run } else { Gait::Walk }, heading);
            self.destination = None;
        } else if let Some(heading) = self.run_to_destination(frame) {
            intent = Intent::going(Gait::Run, heading);
        }

        let reach = frame.me.sheet.stats(frame.content).weapon.reach;
        let is_in_reach = self
            .foe()
            .and_then(|foe| foe.place(frame.view))
            .is_some_and(|at| frame.reaches(reach, at));
        let swings = std::mem::take(&mut self.has_clicked) || keys.holds(Key::Space);
        self.is_fighting |= swings && is_in_reach;
        Intent { attack: swings || self.is_fighting && is_in_reach, ..intent }
    }

    /// Forgets what has died, gone or been left behind.
    fn drop_stale_targets(&mut self, frame: &PlayFrame<'_>) {
        self.selected =
            self.selected.filter(|&entity| frame.is_there(entity) && frame.unit.is_alive());
        self.destination = self.destination.filter(|_| self.selected.is_some());
        let reach = frame.content.world.npc_reach;
        let npc = self.open_npc.and_then(|npc| SceneObject::Npc(npc).place(frame.view));
        if !npc.is_some_and(|at| frame.reaches(reach, at) && frame.unit.is_alive()) {
            self.open_npc = None;
        }
    }

    /// The heading to the destination. On arrival it picks up or talks, and returns none.
    fn run_to_destination(&mut self, frame: &mut PlayFrame<'_>) -> Option<Angle> {
        let (entity, world) = (self.destination?, &frame.content.world);
        let reach = match entity {
            SceneObject::Unit(_) => frame.me.sheet.stats(frame.content).weapon.reach,
            SceneObject::Npc(_) => world.npc_reach,
            SceneObject::Pile(_) => world.pickup_reach,
        };
        // Stops well inside the reach, because the server has the player a little behind where
        // they are drawn.
        let at = entity.place(frame.view)?;
        if !frame.reaches(Length::from_bits(reach.bits() / 4 * 3), at) {
            return Some(frame.view.island.steer(frame.here(), at));
        }
        match entity {
            SceneObject::Unit(UnitId::Monster(_)) => return None,
            SceneObject::Unit(_) => {}
            SceneObject::Pile(pile) => frame.queue(Command::PickUp(pile)),
            SceneObject::Npc(npc) => {
                self.open_npc = Some(npc);
                if frame.view.island.npc(npc).is_some_and(|(_, kind)| !kind.talk.is_empty()) {
                    frame.queue(Command::Talk(npc));
                }
            }
        }
        self.destination = None;
        None
    }
}
