//! Classes, skills that help, and stepping out of harm's way.

use super::steering::Movement;
use super::{Context, SIGHT};
use crate::content::{Side, Skill};
use crate::{Aim, Angle, Command, Gait, Intent, Length, Point, Ticks, Unit};

/// How far outside a warning it means to get.
const MARGIN: Length = Length::millimetres(500);
/// How often it looks again while there is danger about.
pub(super) const ALERT: Ticks = Ticks(4);

impl Context<'_> {
    /// Bots take the classes in turn, so that a party has each.
    pub(super) fn choose_class(&mut self) {
        let classes = &self.content.classes;
        let turn = self.bot.number as usize % classes.len().max(1);
        self.send_first(classes.keys().nth(turn).map(|&class| Command::ChooseClass(class)));
    }

    /// Runs for the nearest safe place, if it stands where it would be harmed.
    pub(super) fn dodge(&mut self) -> Option<Movement> {
        if self.is_safe(self.here) {
            return None;
        }
        let ways = (1..=12)
            .flat_map(|metres| (0..8).map(move |eighth| (metres, Angle::degrees(eighth * 45))));
        let (_, heading) = ways.into_iter().find(|&(metres, heading)| {
            let place = self.here + heading.step(Length::metres(metres));
            self.is_safe(place) && self.view.terrain().clear_line(self.here, place)
        })?;
        Some(Movement { intent: Intent::going(Gait::Run, heading), wait: ALERT })
    }

    /// Whether `movement` would take it into danger before it next thinks.
    pub(super) fn would_blunder(&self, movement: &Movement) -> bool {
        let ahead = self.view.mobility(self.unit.id).speed(movement.intent.gait).scaled(1, 3);
        !self.is_safe(self.here + movement.intent.heading.step(ahead))
    }

    /// Heals whoever near it is worst off, if they are below two thirds of their health.
    pub(super) fn heal_allies(&mut self) {
        let heals_others =
            |skill: &Skill| skill.heals() && skill.reaches_others() && skill.side() == Side::Allies;
        if !self.can_send() || !self.content.skills.values().any(heals_others) {
            return;
        }
        let percent = |unit: &Unit| {
            u64::from(unit.condition.health) * 100 / u64::from(unit.identity.max_health.max(1))
        };
        let near =
            self.view.units.iter().filter(|unit| unit.body.position.within(SIGHT, self.here));
        let hurt = near.filter(|unit| percent(unit) < 67 && self.view.may_help(self.unit.id, unit));
        let Some(ally) = hurt.min_by_key(|unit| percent(unit)) else { return };
        let skills = self.content.skills.iter().filter(|(_, skill)| heals_others(skill));
        let here = self.here;
        let in_range = skills.filter(|(_, skill)| ally.body.position.within(skill.range(), here));
        self.send_first(in_range.map(|(&id, skill)| match skill.is_aimed() {
            true => Command::CastAt(id, Aim::Unit(ally.id)),
            false => Command::Cast(id),
        }));
    }

    /// Casts a skill that `suits`. The longest cooldown goes first, or it would never get its turn.
    pub(super) fn cast(&mut self, suits: impl Fn(&Skill) -> bool) {
        let mut skills =
            Vec::from_iter(self.content.skills.iter().filter(|(_, skill)| suits(skill)));
        skills.sort_by_key(|(_, skill)| std::cmp::Reverse(skill.cooldown));
        self.send_first(skills.into_iter().map(|(&id, _)| Command::Cast(id)));
    }

    fn is_safe(&self, place: Point) -> bool {
        let size = || self.view.size(self.unit.id) + MARGIN;
        self.dangers.iter().all(|danger| !danger.touches(place, size()))
    }
}
