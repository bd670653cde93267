//! Classes, skills that help, and stepping out of harm's way.

use super::steering::Movement;
use super::{Context, SIGHT};
use crate::content::{Appearance, Side, Skill};
use crate::{Aim, Angle, Command, Gait, Intent, Length, Point, Ticks, Unit};

/// How far outside a warning it means to get.
const MARGIN: Length = Length::millimetres(500);
/// How often it looks again while there is danger about.
pub(super) const ALERT: Ticks = Ticks(4);

impl Context<'_> {
    /// Bots take the classes in turn, so that a party has each, and then pick their looks.
    pub(super) fn choose_class(&mut self) {
        let classes = &self.content.classes;
        let turn = self.bot.number as usize % classes.len().max(1);
        self.send_first(classes.keys().nth(turn).map(|&class| Command::ChooseClass(class)));
        if self.me.sheet.class.is_some() && self.me.sheet.appearance.is_none() && self.can_send() {
            let look = Appearance::random(&mut self.bot.rng);
            self.send_first([Command::SetAppearance(look)]);
        }
    }

    /// Runs for the nearest safe place, if it stands where it would be harmed.
    pub(super) fn dodge(&mut self) -> Option<Movement> {
        if self.is_safe(self.here) {
            return None;
        }
        // Of those that are as near, it takes the one nearest its foe's home, or it would drift
        // past the leash.
        let foe = self.me.dealings.target.and_then(|id| self.view.monster(id));
        let anchor = foe.map_or(self.here, |(home, _)| home);
        let heading = (1..=12).find_map(|metres| {
            let ways = (0..8).map(|eighth| Angle::degrees(eighth * 45));
            let ways =
                ways.map(|heading| (heading, self.here + heading.step(Length::metres(metres))));
            let safe = ways.filter(|&(_, place)| {
                self.is_safe(place) && self.view.terrain().clear_line(self.here, place)
            });
            safe.min_by_key(|&(_, place)| place.distance_squared(anchor))
                .map(|(heading, _)| heading)
        })?;
        Some(Movement { intent: Intent::going(Gait::Run, heading), wait: ALERT })
    }

    /// Whether `movement` would take it into danger before it next thinks.
    pub(super) fn leads_into_danger(&self, movement: &Movement) -> bool {
        let ahead = self.view.mobility(self.unit.id).speed(movement.intent.gait).scaled(1, 3);
        !self.is_safe(self.here + movement.intent.heading.step(ahead))
    }

    /// Heals whoever near it is worst off, if they are below two thirds of their health.
    pub(super) fn heal_allies(&mut self) {
        if !self.can_send() {
            return;
        }
        let percent = |unit: &Unit| {
            u64::from(unit.condition.health) * 100 / u64::from(unit.identity.max_health.max(1))
        };
        let near =
            self.view.units.iter().filter(|unit| unit.body.position.within(SIGHT, self.here));
        let hurt = near.filter(|unit| percent(unit) < 67 && self.view.may_help(self.unit.id, unit));
        let Some(ally) = hurt.min_by_key(|unit| percent(unit)) else { return };
        let skills = self.content.skills.iter().filter(|(_, skill)| {
            skill.heals() && skill.reaches_others() && skill.side() == Side::Allies
        });
        let here = self.here;
        let in_range = skills.filter(|(_, skill)| ally.body.position.within(skill.range(), here));
        self.send_first(in_range.map(|(&id, skill)| match skill.is_aimed() {
            true => Command::CastAt(id, Aim::Unit(ally.id)),
            false => Command::Cast(id),
        }));
    }

    /// Casts a skill that `suits`. The longest cooldown goes first, or it would never get its turn.
    pub(super) fn cast(&mut self, suits: impl Fn(&Skill) -> bool) {
        if !self.can_send() {
            return;
        }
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
