//! How far a unit has got with a skill, or a player with their work.

use egui_macroquad::egui::{Color32, Painter, Rect, Ui};
use waystone_core::{Action, Job, Unit, View};

use super::paint;
use crate::scene::Moment;

pub(crate) struct CastBar<'a> {
    name: &'a str,
    share: f32,
}

impl<'a> CastBar<'a> {
    /// None unless the unit is at work, or is casting a skill that has yet to land.
    pub(crate) fn of(view: &'a View, unit: &Unit, now: Moment) -> Option<Self> {
        Self::of_work(view, unit, now).or_else(|| Self::of_cast(view, unit, now))
    }

    fn of_work(view: &'a View, unit: &Unit, now: Moment) -> Option<Self> {
        let (work, content) = (view.work(unit.id.player()?)?, view.island.content());
        let name = match work.job {
            Job::Use(prop) => &view.island.prop(prop)?.1.name,
            Job::Craft(recipe) => &content.recipes.get(&recipe)?.name,
            Job::Build(kind, ..) => &content.structures.get(&kind)?.name,
            _ => "Working",
        };
        // Work is not predicted, so it goes by the zone's clock.
        let now = Moment { tick: view.tick, ..now };
        Some(Self { name, share: now.between(work.started, work.ends) })
    }

    fn of_cast(view: &'a View, unit: &Unit, now: Moment) -> Option<Self> {
        let Action::Swing { started, lands, lasts, skill: Some(id) } = unit.condition.action else {
            return None;
        };
        let skill = view.island.content().skills.get(&id)?;
        let goes_on = skill.steps.iter().any(|step| step.lands > skill.lands);
        let full = started + if goes_on { lasts } else { lands };
        (view.tick <= full).then(|| Self { name: &skill.name, share: now.between(started, full) })
    }

    pub(crate) fn paint(&self, painter: &Painter, place: Rect) {
        paint::bar_at(painter, place, self.share, Color32::from_rgb(168, 92, 12), self.name);
    }

    pub(crate) fn show(&self, ui: &mut Ui) {
        let place = paint::row(ui, 15.0);
        self.paint(ui.painter(), place);
    }
}
