//! Turns keys and clicks into an intent, a target and errands.

use std::f32::consts::TAU;

use egui_macroquad::egui::Key;
use waystone_core::{Angle, Command, Event, Gait, Intent, Length, NpcId, UnitId};

use super::turn::Turn;
use crate::gfx::Orbit;
use crate::scene::Thing;
use crate::ui::Keyboard;

/// Tab picks among the monsters that are this near.
const TAB_REACH: Length = Length::metres(30);

#[derive(Default)]
pub(super) struct Controls {
    /// The target.
    pub(super) chosen: Option<Thing>,
    /// The NPC whose window is open.
    pub(super) visiting: Option<NpcId>,
    /// What the player is running to.
    errand: Option<Thing>,
    /// Whether to swing whenever the target is in reach.
    is_fighting: bool,
    has_clicked: bool,
}

impl Controls {
    pub(super) fn choose(&mut self, turn: &mut Turn<'_>, thing: Option<Thing>) {
        let monster = match thing {
            Some(Thing::Unit(UnitId::Monster(id))) => Some(id),
            _ => None,
        };
        if monster != turn.me.dealings.target && turn.unit.is_alive() {
            turn.give(Command::Target(monster));
        }
        (self.chosen, self.errand, self.is_fighting) = (thing, None, false);
    }

    /// A left click on `thing`, or on the ground.
    pub(super) fn click(&mut self, turn: &mut Turn<'_>, thing: Option<Thing>) {
        match thing {
            None => self.has_clicked = true,
            Some(Thing::Unit(UnitId::Player(_))) => self.choose(turn, thing),
            Some(Thing::Unit(UnitId::Monster(_))) if thing != self.chosen => {
                self.choose(turn, thing);
                self.is_fighting = true;
            }
            Some(_) => self.approach(turn, thing),
        }
    }

    /// Runs to `thing`, and fights it, picks it up or talks to it.
    pub(super) fn approach(&mut self, turn: &mut Turn<'_>, thing: Option<Thing>) {
        if thing.is_some() {
            self.choose(turn, thing);
            (self.errand, self.is_fighting) = (thing, true);
        }
    }

    /// Targets the next monster outward, and after the furthest the nearest.
    pub(super) fn next_target(&mut self, turn: &mut Turn<'_>) {
        let units = turn.view.units.iter().filter(|unit| unit.is_alive());
        let mut near: Vec<_> = units
            .filter(|unit| matches!(unit.id, UnitId::Monster(_)))
            .filter(|unit| turn.reaches(TAB_REACH, unit.body.position))
            .map(|unit| (turn.here().distance_squared(unit.body.position), Thing::Unit(unit.id)))
            .collect();
        near.sort_unstable();
        let mut further = near.iter().skip_while(|near| Some(near.1) != self.chosen).skip(1);
        self.choose(turn, further.next().or(near.first()).map(|near| near.1));
    }

    /// The target, if it is a monster.
    fn foe(&self) -> Option<Thing> {
        self.chosen.filter(|thing| matches!(thing, Thing::Unit(UnitId::Monster(_))))
    }

    /// What E acts on: the monster targeted, else the nearest pile in reach, else the nearest NPC.
    pub(super) fn at_hand(&self, turn: &Turn<'_>) -> Option<Thing> {
        let (view, world) = (turn.view, &turn.content.world);
        let piles = view.piles.iter().filter(|(_, pile)| pile.is_open_to(turn.me.id, view.tick));
        let piles = piles.map(|(id, pile)| (0, pile.at, world.pickup_reach, Thing::Pile(*id)));
        let npcs = view.island.npcs().iter();
        let npcs = npcs.map(|npc| (1, npc.at, world.npc_reach, Thing::Npc(npc.id)));
        let near = piles.chain(npcs).filter(|&(_, at, reach, _)| turn.reaches(reach, at));
        let nearest = near.min_by_key(|&(rank, at, ..)| (rank, turn.here().distance_squared(at)));
        self.foe().or(nearest.map(|(.., thing)| thing))
    }

    /// With no target, whoever the player trades blows with becomes it.
    pub(super) fn hear(&mut self, turn: &mut Turn<'_>, event: &Event) {
        let Event::Hit { instigator, target, .. } = *event else { return };
        let foe = if instigator == turn.unit.id { target } else { instigator };
        let is_mine = [instigator, target].contains(&turn.unit.id);
        if is_mine && self.errand.is_none() && !matches!(self.chosen, Some(Thing::Unit(_))) {
            self.choose(turn, Some(Thing::Unit(foe)));
        }
    }

    /// What the player holds down in this frame.
    pub(super) fn intent(&mut self, turn: &mut Turn<'_>, keys: &Keyboard, orbit: &Orbit) -> Intent {
        self.let_go(turn);
        let mut intent = Intent::default();
        if let Some(way) = keys.way(orbit) {
            let heading = Angle((way.x.atan2(way.y) / TAU * 65536.0).round() as i32 as u16);
            intent = Intent::going(if keys.shift { Gait::Run } else { Gait::Walk }, heading);
            self.errand = None;
        } else if let Some(heading) = self.run_errand(turn) {
            intent = Intent::going(Gait::Run, heading);
        }

        let reach = turn.me.sheet.stats(turn.content).weapon.reach;
        let is_in_reach = self
            .foe()
            .and_then(|foe| foe.place(turn.view))
            .is_some_and(|at| turn.reaches(reach, at));
        let swings = std::mem::take(&mut self.has_clicked) || keys.holds(Key::Space);
        self.is_fighting |= swings && is_in_reach;
        Intent { attack: swings || self.is_fighting && is_in_reach, ..intent }
    }

    /// Forgets what has died, gone or been left behind.
    fn let_go(&mut self, turn: &Turn<'_>) {
        self.chosen = self.chosen.filter(|&thing| turn.is_there(thing) && turn.unit.is_alive());
        self.errand = self.errand.filter(|_| self.chosen.is_some());
        let reach = turn.content.world.npc_reach;
        let npc = self.visiting.and_then(|npc| Thing::Npc(npc).place(turn.view));
        if !npc.is_some_and(|at| turn.reaches(reach, at) && turn.unit.is_alive()) {
            self.visiting = None;
        }
    }

    /// The way to the errand, or none once it is there.
    fn run_errand(&mut self, turn: &mut Turn<'_>) -> Option<Angle> {
        let (thing, world) = (self.errand?, &turn.content.world);
        let reach = match thing {
            Thing::Unit(_) => turn.me.sheet.stats(turn.content).weapon.reach,
            Thing::Npc(_) => world.npc_reach,
            Thing::Pile(_) => world.pickup_reach,
        };
        // Well inside, because the server has the player a little behind where they are drawn.
        let at = thing.place(turn.view)?;
        if !turn.reaches(Length::from_bits(reach.bits() / 4 * 3), at) {
            return Some(turn.view.island.terrain().steer(turn.here(), at));
        }
        match thing {
            Thing::Unit(UnitId::Monster(_)) => return None,
            Thing::Unit(_) => {}
            Thing::Pile(pile) => turn.give(Command::PickUp(pile)),
            Thing::Npc(npc) => {
                self.visiting = Some(npc);
                if turn.view.island.npc(npc).is_some_and(|(_, kind)| !kind.talk.is_empty()) {
                    turn.give(Command::Talk(npc));
                }
            }
        }
        self.errand = None;
        None
    }
}
