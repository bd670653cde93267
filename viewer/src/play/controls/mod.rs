//! Turns keys and clicks into an intent, a target, casts and a destination to run to.

mod goal;
mod running;
mod work;

use std::f32::consts::TAU;

use net_proto::Outcome;
use waystone_core::{
    Angle, Command, CommandKind, Event, Gait, Intent, Job, Length, Motion, NpcId, Point, Refusal,
    Tick, UnitId,
};

use self::goal::Goal;
pub(super) use self::work::Workshop;
use super::casting::{Cast, Castable, Need};
use super::errand::Errand;
use super::frame::PlayFrame;
use super::placing::Placement;
use crate::gfx::Orbit;
use crate::scene::SceneObject;
use crate::settings::Action;
use crate::ui::{self, Keyboard};

/// Tab picks among the foes that are this near.
const TAB_REACH: Length = Length::metres(30);

#[derive(Default)]
pub(super) struct Controls {
    /// The target.
    pub(super) selected: Option<SceneObject>,
    /// The NPC whose window is open.
    pub(super) open_npc: Option<NpcId>,
    pub(super) workshop: Option<Workshop>,
    /// The structure that is being placed.
    pub(super) placement: Option<Placement>,
    /// The job that has been asked for, and is not yet done.
    pub(super) errand: Option<Errand>,
    /// The way that the player runs, and the tick on which it was found.
    heading: Option<(Tick, Angle)>,
    /// What the player is running to.
    destination: Option<SceneObject>,
    /// Or else, the place on the ground.
    pub(super) goal: Option<Goal>,
    /// Whether to swing whenever the target is in reach.
    is_fighting: bool,
    has_clicked: bool,
    /// The cast that has been asked for, and not yet sent.
    cast: Option<Cast>,
    /// The cast that was last sent.
    sent: Option<Cast>,
    /// When the player came to stand, if they are standing.
    stopped: Option<Tick>,
}

impl Controls {
    pub(super) fn choose(&mut self, frame: &mut PlayFrame<'_>, entity: Option<SceneObject>) {
        let unit = entity.and_then(SceneObject::unit);
        let unit = unit.filter(|unit| unit.monster().is_some() || frame.can_aim());
        if unit != frame.view.picked() && frame.unit.is_alive() {
            frame.queue(match unit {
                Some(UnitId::Player(player)) => Command::TargetPlayer(player),
                _ => Command::Target(unit.and_then(UnitId::monster)),
            });
        }
        (self.selected, self.destination, self.is_fighting) = (entity, None, false);
        (self.cast, self.sent, self.errand) = (None, None, None);
    }

    /// The target, if it is a unit.
    pub(super) fn target(&self) -> Option<UnitId> {
        self.selected?.unit()
    }

    /// Casts at the target, or with Ctrl where the pointer is, once the player is in reach.
    pub(super) fn cast(&mut self, frame: &mut PlayFrame<'_>, what: Castable, keys: &Keyboard) {
        let mut cast = Cast::new(frame, what, self.target(), keys.aims_freely);
        self.errand = None;
        if cast.is_broken_by_moving(frame) {
            (self.destination, self.goal) = (None, None);
        }
        match cast.need(frame, self.stopped) {
            // The keys have the player's feet, so the rules say what is in the way.
            Need::RunTo(_) | Need::StandStill if keys.is_steering() => self.send(frame, cast),
            Need::Nothing => self.send(frame, cast),
            _ => (self.cast, self.goal) = (Some(cast), None),
        }
    }

    fn send(&mut self, frame: &mut PlayFrame<'_>, cast: Cast) {
        frame.queue(cast.command());
        self.sent = Some(cast);
    }

    /// Asks again for a command that reached the server ahead of the player's stop, and says if so.
    pub(super) fn retries(&mut self, kind: CommandKind, outcome: Outcome) -> bool {
        if self.retries_errand(kind, outcome) {
            return true;
        }
        let was_early = outcome == Outcome::Refused(Refusal::MustStandStill)
            && !matches!(kind, CommandKind::UseProp | CommandKind::Craft | CommandKind::Build)
            && self.stopped.is_some()
            && self.cast.is_none();
        let Some(cast) = self.sent.take_if(|_| was_early) else { return false };
        (self.cast, self.stopped) = (Some(cast), None);
        true
    }

    /// A left click on `entity`, or on the ground.
    pub(super) fn click(&mut self, frame: &mut PlayFrame<'_>, entity: Option<SceneObject>) {
        match entity {
            None => self.has_clicked = true,
            Some(SceneObject::Unit(id)) if !ui::is_foe(frame.view, id) => {
                self.choose(frame, entity)
            }
            Some(SceneObject::Unit(_)) if entity != self.selected => {
                self.choose(frame, entity);
                self.is_fighting = true;
            }
            Some(SceneObject::Structure(_)) if entity != self.selected => {
                self.choose(frame, entity)
            }
            Some(it @ SceneObject::Structure(_)) if !frame.is_station(it) => {
                self.has_clicked = true
            }
            Some(_) => self.approach(frame, entity),
        }
    }

    /// Runs to `entity`, and fights it, picks it up, talks to it, uses it or crafts at it.
    pub(super) fn approach(&mut self, frame: &mut PlayFrame<'_>, entity: Option<SceneObject>) {
        if let Some(it @ SceneObject::Prop(id)) = entity
            && (frame.usable(it).is_some() || !frame.is_station(it))
        {
            self.work(frame, Job::Use(id), 1);
        } else if entity.is_some() {
            self.choose(frame, entity);
            (self.destination, self.goal, self.is_fighting) = (entity, None, true);
        }
    }

    /// Runs to a place on the ground, or through the gate that is there. The target is kept.
    pub(super) fn run_to(&mut self, frame: &PlayFrame<'_>, at: Point) {
        (self.destination, self.cast, self.errand) = (None, None, None);
        self.goal = Some(Goal::new(frame, at));
    }

    /// Targets the next foe outward, and after the furthest the nearest.
    pub(super) fn next_target(&mut self, frame: &mut PlayFrame<'_>) {
        let units = frame.view.units.iter().filter(|unit| unit.is_alive());
        let mut near: Vec<_> = units
            .filter(|unit| ui::is_foe(frame.view, unit.id))
            .filter(|unit| frame.reaches(TAB_REACH, unit.body.position))
            .map(|unit| {
                (frame.here().distance_squared(unit.body.position), SceneObject::Unit(unit.id))
            })
            .collect();
        near.sort_unstable();
        let mut further = near.iter().skip_while(|near| Some(near.1) != self.selected).skip(1);
        self.choose(frame, further.next().or(near.first()).map(|near| near.1));
    }

    /// The target, if it is one to fight.
    fn foe(&self, frame: &PlayFrame<'_>) -> Option<UnitId> {
        self.target().filter(|&id| ui::is_foe(frame.view, id))
    }

    /// What E acts on: the foe targeted, else the nearest pile in reach, else the nearest NPC, prop
    /// or station.
    pub(super) fn interact_target(&self, frame: &PlayFrame<'_>) -> Option<SceneObject> {
        let (view, world) = (frame.view, &frame.content.world);
        let piles = view.piles.iter().filter(|(_, pile)| pile.is_open_to(frame.me.id, view.tick));
        let piles =
            piles.map(|(id, pile)| (0, pile.at, world.pickup_reach, SceneObject::Pile(*id)));
        let npcs = view.island.npcs().iter();
        let npcs = npcs.map(|npc| (1, npc.at, world.npc_reach, SceneObject::Npc(npc.id)));
        let near = piles.chain(npcs).filter(|&(_, at, reach, _)| frame.reaches(reach, at));
        let near = near.filter(|&(.., entity)| !frame.is_behind_wall(entity));
        let fixtures = work::at_hand(frame).filter_map(|it| Some((1, frame.nearest(it)?, it)));
        let all = near.map(|(rank, at, _, entity)| (rank, at, entity)).chain(fixtures);
        let nearest = all.min_by_key(|&(rank, at, _)| (rank, frame.here().distance_squared(at)));
        self.foe(frame).map(SceneObject::Unit).or(nearest.map(|(.., entity)| entity))
    }

    /// Targets a duel's opponent, and with no target, whoever hits the player or is hit by them.
    pub(super) fn on_event(&mut self, frame: &mut PlayFrame<'_>, event: &Event) {
        self.errand.iter_mut().for_each(|errand| errand.on_event(frame, event));
        if let Event::DuelAgreed { player, with, .. } = *event
            && [player, with].contains(&frame.me.id)
        {
            let opponent = UnitId::Player(if player == frame.me.id { with } else { player });
            self.choose(frame, Some(SceneObject::Unit(opponent)));
        }
        let Event::Hit { instigator, target, .. } = *event else { return };
        let foe = if instigator == frame.unit.id { target } else { instigator };
        let is_mine = [instigator, target].contains(&frame.unit.id);
        let is_waiting = self.cast.is_some() || self.errand.as_ref().is_some_and(|it| !it.is_sent);
        let is_idle = self.destination.is_none() && !is_waiting && self.target().is_none();
        if is_mine && is_idle && foe != frame.unit.id && frame.is_there(SceneObject::Unit(foe)) {
            self.choose(frame, Some(SceneObject::Unit(foe)));
        }
        // A fight that begins with a skill goes on with the weapon.
        self.is_fighting |= instigator == frame.unit.id && Some(target) == self.foe(frame);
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
        let is_still = frame.unit.body.motion == Motion::Still;
        self.stopped = is_still.then(|| self.stopped.unwrap_or(frame.view.own_tick()));
        let need = self.cast.as_mut().map(|cast| cast.need(frame, self.stopped));
        if let Some(cast) = self.cast.take_if(|_| matches!(need, Some(Need::Nothing))) {
            self.send(frame, cast);
        }
        let errand = self.run_errand(frame, keys.is_steering());
        if let Some(way) = keys.way(orbit) {
            let heading = Angle((way.x.atan2(way.y) / TAU * 65536.0).round() as i32 as u16);
            intent = Intent::going(if keys.shift { Gait::Run } else { Gait::Walk }, heading);
            (self.destination, self.goal) = (None, None);
            self.cast.take_if(|_| !matches!(need, Some(Need::Patience)));
        } else if let Some(Need::RunTo(goal)) = need {
            intent = Intent::going(Gait::Run, self.steer(frame, goal));
        } else if let Some(heading) = errand.or_else(|| self.run_to_destination(frame)) {
            intent = Intent::going(Gait::Run, heading);
        } else if let Some(at) = self.goal.as_ref().map(|goal| goal.at) {
            intent = Intent::going(Gait::Run, self.steer(frame, at));
        }

        let weapon = frame.me.sheet.stats(frame.content).weapon;
        let foe = self.foe(frame).and_then(|id| frame.view.unit(id));
        let is_in_reach = foe.is_some_and(|foe| {
            frame.reaches(weapon.reach + frame.sizes(foe.id), foe.body.position)
                && !frame.view.is_screened(frame.here(), foe.body.position, weapon.is_ranged())
        });
        let swings = std::mem::take(&mut self.has_clicked) || keys.holds(Action::Attack);
        self.errand.take_if(|_| swings);
        self.is_fighting |= swings && is_in_reach;
        Intent { attack: swings || self.is_fighting && is_in_reach, ..intent }
    }

    /// Forgets what has died, gone or been left behind.
    fn drop_stale_targets(&mut self, frame: &PlayFrame<'_>) {
        if self.selected.take_if(|it| !frame.is_there(*it) || !frame.unit.is_alive()).is_some() {
            self.cast = None;
        }
        self.destination = self.destination.filter(|_| self.selected.is_some());
        self.goal.take_if(|goal| goal.is_reached(frame));
        self.placement.take_if(|_| !frame.unit.is_alive());
        let reach = frame.content.world.npc_reach;
        let npc = self.open_npc.and_then(|npc| SceneObject::Npc(npc).place(frame.view));
        if !npc.is_some_and(|at| frame.reaches(reach, at) && frame.unit.is_alive()) {
            self.open_npc = None;
        }
    }
}
