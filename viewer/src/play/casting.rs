//! Aims a skill or an item, and holds the cast until the player has run into reach.

use waystone_core::content::{Side, Skill};
use waystone_core::inventory::Place;
use waystone_core::{Aim, Command, Point, Refusal, SkillId, Tick, Ticks, UnitId};

use super::frame::PlayFrame;
use crate::ui;

/// How long to stand before a cast or a job that moving breaks. A command can overtake the stop.
const SETTLING: Ticks = Ticks(3);

/// Whether the server has surely seen the stop that the player made on their own tick `stopped`.
pub(super) fn has_settled(frame: &PlayFrame<'_>, stopped: Option<Tick>) -> bool {
    stopped.is_some_and(|stopped| stopped + SETTLING <= frame.view.tick)
}

/// What is on a slot of the hotbar.
#[derive(Clone, Copy)]
pub(super) enum Castable {
    Skill(SkillId),
    Item(Place),
}

impl Castable {
    /// The skill that it would cast now.
    pub(super) fn skill<'a>(self, frame: &PlayFrame<'a>) -> Option<(SkillId, &'a Skill)> {
        let (sheet, content) = (&frame.me.sheet, frame.content);
        let id = match self {
            Self::Skill(id) => sheet.skill_for(id, frame.view.tick.next()),
            Self::Item(at) => content.items.get(&sheet.bag.get(at)?.item)?.on_use.as_ref()?.skill?,
        };
        Some((id, content.skills.get(&id)?))
    }

    fn command(self, aim: Option<Aim>) -> Command {
        match (self, aim) {
            (Self::Skill(id), None) => Command::Cast(id),
            (Self::Skill(id), Some(aim)) => Command::CastAt(id, aim),
            (Self::Item(place), None) => Command::Use(place),
            (Self::Item(place), Some(aim)) => Command::UseAt(place, aim),
        }
    }

    /// The target if the skill suits it, else the ground under the pointer. With no aim, the rules
    /// pick the nearest enemy, or the caster.
    fn aim(self, frame: &PlayFrame<'_>, target: Option<UnitId>, at_ground: bool) -> Option<Aim> {
        let (_, skill) = self.skill(frame).filter(|_| frame.can_aim())?;
        let (view, ground) = (frame.view, frame.pointed.map(Aim::Point));
        if !skill.is_aimed() {
            return ground.filter(|_| skill.dashes());
        }
        let suits = |&id: &UnitId| match skill.side() {
            Side::Enemies => ui::is_foe(view, id),
            _ => view.unit(id).is_some_and(|unit| view.may_help(frame.unit.id, unit)),
        };
        let target = target.filter(suits).map(Aim::Unit);
        if !skill.needs_target() {
            return if at_ground { ground.or(target) } else { target.or(ground) };
        }
        // A plain blow, like a swing, falls on whoever is in reach when the target is not.
        let is_blow = skill.damage.is_some() && skill.effects.is_empty();
        target.filter(|_| !is_blow || view.may(&self.command(None)).is_err())
    }
}

/// A cast that the player has asked for.
pub(super) struct Cast {
    what: Castable,
    aim: Option<Aim>,
    is_running: bool,
}

/// What a cast or a job needs of the player in this frame.
pub(super) enum Need {
    RunTo(Point),
    StandStill,
    /// The cast or the job before it to end.
    Patience,
    /// It is ready to send, or to be refused.
    Nothing,
}

impl Cast {
    pub(super) fn new(
        frame: &PlayFrame<'_>,
        what: Castable,
        target: Option<UnitId>,
        at_ground: bool,
    ) -> Self {
        Self { what, aim: what.aim(frame, target, at_ground), is_running: false }
    }

    pub(super) fn command(&self) -> Command {
        self.what.command(self.aim)
    }

    /// `stopped` is the player's own tick when they came to stand, if they are standing.
    pub(super) fn need(&mut self, frame: &PlayFrame<'_>, stopped: Option<Tick>) -> Need {
        let Some((id, skill)) = self.what.skill(frame) else { return Need::Nothing };
        let (view, command) = (frame.view, self.command());
        let goal = view.approach(&command).or_else(|| self.run_on(frame, skill));
        self.is_running = goal.is_some();
        let allowed = view.may(&command);
        let is_settling = matches!(allowed, Ok(()) | Err(Refusal::MustStandStill))
            && !has_settled(frame, stopped);
        let is_combo = matches!(self.what, Castable::Skill(asked) if asked != id);
        match goal {
            Some(goal) => Need::RunTo(goal),
            None if skill.broken_by_moving && is_settling => Need::StandStill,
            None if is_combo && allowed == Err(Refusal::Casting) => Need::Patience,
            None => Need::Nothing,
        }
    }

    /// Whether the player must not move once it is sent.
    pub(super) fn is_broken_by_moving(&self, frame: &PlayFrame<'_>) -> bool {
        self.what.skill(frame).is_some_and(|(_, skill)| skill.broken_by_moving)
    }

    /// Where a run that has only just come into reach goes on to.
    fn run_on(&self, frame: &PlayFrame<'_>, skill: &Skill) -> Option<Point> {
        let (goal, unit) = match self.aim.filter(|_| self.is_running)? {
            Aim::Unit(id) => (frame.view.unit(id)?.body.position, Some(id)),
            Aim::Point(point) => (point, None),
            _ => return None,
        };
        (!frame.has_arrived(skill.reach, goal, unit)).then_some(goal)
    }
}
