//! When a player has finished what a line began, so that a `then` line may follow.

use waystone_core::{Action, Intent, Length, Name, Point, Scope, Tick, Ticks, UnitId};

use super::controls::Task;
use super::runner::Runner;

/// What a line sets off, such as loot, takes a tick to arrive.
const SETTLING_TICKS: u32 = 2;
/// A run is given up when it has got nowhere for this long.
const RUN_PATIENCE: Ticks = Ticks::from_millis(10_000);
/// A fight is given up when the player has neither moved nor landed a blow for this long.
const FIGHT_PATIENCE: Ticks = Ticks::from_millis(60_000);
/// Either is given up after this long in all.
const LONGEST: Ticks = Ticks::from_millis(300_000);

pub(super) struct Turn {
    player: Option<Name>,
    began: Tick,
    /// Where and when the player last made headway.
    headway: (Point, Tick),
    idle_ticks: u32,
}

impl Turn {
    /// Of a line that has just been played.
    pub(super) fn new(player: Option<Name>, runner: &Runner) -> Self {
        let began = runner.realm.tick();
        Self { player, began, headway: (Point::MIDDLE, began), idle_ticks: 0 }
    }

    /// Call after each step.
    pub(super) fn is_over(&mut self, runner: &mut Runner) -> bool {
        if self.idle_ticks < SETTLING_TICKS {
            self.idle_ticks =
                if self.is_busy(runner) == Some(true) { 0 } else { self.idle_ticks + 1 };
        }
        self.idle_ticks >= SETTLING_TICKS
    }

    fn is_busy(&mut self, runner: &mut Runner) -> Option<bool> {
        let (realm, name) = (&runner.realm, self.player?);
        let (controls, now) = (runner.online.get_mut(&name)?, realm.tick());
        let zone = realm.zone_of(controls.id)?;
        let Some(unit) = zone.unit(UnitId::Player(controls.id)) else { return Some(true) };
        let patience = match controls.task {
            Task::Go(_) => RUN_PATIENCE,
            Task::Fight(_) => FIGHT_PATIENCE,
            _ if now < controls.waits_until || zone.is_logging_out(controls.id) => {
                return Some(true);
            }
            _ if controls.queued.is_some() => return Some(true),
            Task::Bot(..) => return Some(false),
            Task::None => {
                let is_casting =
                    matches!(unit.condition.action, Action::Swing { skill: Some(_), .. });
                let view = zone.view(Some(controls.id), Scope::Within(Length::metres(1)));
                return Some(is_casting || view.work(controls.id).is_some());
            }
        };
        if !unit.body.position.within(Length::metres(1), self.headway.0) {
            self.headway = (unit.body.position, now);
        }
        let headway = self.headway.1.max(runner.tally.of(name).last_blow);
        if now.since(headway) > patience || now.since(self.began) > LONGEST {
            controls.begin(Task::None, Intent::default());
        }
        Some(true)
    }
}
