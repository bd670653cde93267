//! Fighting, and staying alive.

use super::bag::is_thrown_item;
use super::plans::Plan;
use super::steering::Movement;
use super::{Context, SIGHT};
use crate::content::Barrier;
use crate::{Action, Command, Gait, Intent, Length, Point, Unit, UnitId};

/// It follows a monster no further than this from the home that its plan hunts at.
const HUNT_RADIUS: Length = Length::metres(12);

impl Context<'_> {
    /// Closes with the nearest monster and strikes it, if it is hunting and there is one.
    pub(super) fn fight(&mut self) -> Option<Movement> {
        let (only_fights, weapon) =
            (self.bot.profile.only_fights(), self.me.sheet.weapon(self.content));
        let sight = if only_fights { self.bot.profile.sight() } else { SIGHT.max(weapon.reach) };
        let is_free = self.bot.now < self.bot.deadline || only_fights || self.is_in_rooms();
        let home = match self.bot.plan {
            _ if only_fights => self.here,
            Plan::Hunt(home) => home,
            // There is no running past a monster in a corridor, or working while it strikes.
            Plan::Errand(..) => self.here,
            _ if self.is_in_rooms() => self.here,
            _ => return None,
        };
        let solids = &self.view.terrain().solids;
        let monsters = self.view.units.iter().rev().map_while(|unit| match unit.id {
            UnitId::Monster(id) => Some((id, unit)),
            UnitId::Player(_) => None,
        });
        let is_begun = |id, unit: &Unit| {
            self.me.dealings.target == Some(id) && unit.condition.health < unit.identity.max_health
        };
        let is_wanted = |at: Point| {
            is_free
                && at.within(sight, self.here)
                && at.within(HUNT_RADIUS.max(sight), home)
                && !self.is_reserved(at)
        };
        let (id, foe) = monsters
            .filter(|&(id, unit)| is_begun(id, unit) || is_wanted(unit.body.position))
            .filter(|(_, unit)| self.view.may_harm(self.unit.id, unit))
            .map(|(id, unit)| (id, unit.body.position))
            .filter(|&(_, at)| !solids.parts(self.here, at, Barrier::to_attack(false)))
            .min_by_key(|&(_, at)| at.distance_squared(self.here))?;
        let sizes = self.view.size(self.unit.id) + self.view.size(UnitId::Monster(id));
        let reach = weapon.reach + sizes;
        if self.me.dealings.target != Some(id) {
            self.send(Command::Target(Some(id)));
        }
        if !foe.within(reach, self.here) {
            // It stops short, since the monster is likely to come the rest of the way.
            return Some(self.go(foe, reach + Length::metres(1), Gait::Run));
        }
        let here = self.here;
        if self.view.is_screened(here, foe, false) {
            return Some(self.go(foe, Length::ZERO, Gait::Run));
        }
        self.cast(|skill| match skill.strikes() {
            true => foe.within(skill.range() + sizes, here),
            false => !skill.heals() && skill.shield.is_none() && !skill.dashes(),
        });
        let (content, me) = (self.content, self.me);
        let bombs = me.sheet.bag.iter().filter(|(_, stack)| is_thrown_item(content, stack.item));
        self.send_first(bombs.map(|(place, _)| Command::Use(place)));
        Some(Movement { intent: Intent { attack: true, ..Intent::default() }, ..self.stand() })
    }

    /// Stands and gets its health back, if it is below half and no monster is at it.
    pub(super) fn rest(&mut self) -> Option<Movement> {
        let is_low = self.unit.condition.health < self.unit.identity.max_health / 2;
        let is_a_threat = |unit: &Unit| {
            let is_roused = unit.condition.action != Action::Idle
                || unit.condition.health < unit.identity.max_health;
            unit.id.monster().is_some() && unit.is_alive() && is_roused
        };
        let rests = is_low
            && self.me.sheet.rules(self.content).regen > 0
            && !self.bot.profile.only_fights()
            && !self.view.units.iter().any(is_a_threat);
        rests.then(|| self.stand())
    }

    /// Below half health it heals as it can. Below a quarter it may run for a healer.
    pub(super) fn heal_if_hurt(&mut self) {
        let (health, most) = (self.unit.condition.health, self.unit.identity.max_health);
        if health > most / 2 {
            return;
        }
        self.cast(|skill| skill.heals() || skill.shield.is_some());
        let healing_items =
            self.me.sheet.bag.iter().filter(|(_, stack)| self.is_healing_item(stack.item));
        if let Some(drink) = self.first_allowed(healing_items.map(|(place, _)| Command::Use(place)))
        {
            self.send(drink);
        } else if health <= most / 4
            && matches!(self.bot.plan, Plan::Hunt(_))
            && !self.bot.profile.only_fights()
            && !self.is_making_way()
            && self.once_in(3)
            && let Some(visit) = self.plan_visit(|kind| kind.healer.is_some())
        {
            self.start_plan(Plan::Visit(visit), 20);
        }
    }
}
