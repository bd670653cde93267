//! The bar across the top of the screen in a fight with a boss.

use egui_macroquad::egui::{Align2, Context, Label, RichText, Sides, Ui};
use waystone_core::content::{Deed, MonsterKind, Trigger};
use waystone_core::{Length, Point, Ratio, Unit, UnitId, View};

use super::cast_bar::CastBar;
use super::{dim, paint, panel, statuses, theme};
use crate::scene::Moment;

const WIDTH: f32 = 420.0;
/// From how far a boss that is hurt has a bar. One that is whole has it within its own sight.
const NEAR: Length = Length::metres(40);

pub(crate) struct BossBar<'a> {
    view: &'a View,
    pub(crate) unit: &'a Unit,
    kind: &'a MonsterKind,
}

impl<'a> BossBar<'a> {
    /// For the boss that is `selected`, or else the nearest that concerns someone at `here`.
    pub(crate) fn of(view: &'a View, here: Point, selected: Option<UnitId>) -> Option<Self> {
        let bosses = view.units.iter().filter_map(|unit| {
            let (_, kind) = view.monster(unit.id.monster()?)?;
            let is_hurt = unit.condition.health < unit.identity.max_health;
            let is_near = here.within(if is_hurt { NEAR } else { kind.sight }, unit.body.position);
            let matters = unit.is_alive() && (is_near || Some(unit.id) == selected);
            (kind.boss && matters).then_some(Self { view, unit, kind })
        });
        bosses.min_by_key(|Self { unit, .. }| {
            (Some(unit.id) != selected, here.distance_squared(unit.body.position))
        })
    }

    /// Shows it `shift` to the right of the middle. Returns how far down the screen it reaches.
    pub(crate) fn show(&self, ctx: &Context, now: Moment, shift: f32) -> f32 {
        let Self { view, unit, kind } = *self;
        panel(ctx, "boss", Align2::CENTER_TOP, [shift, 10.0], |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 3.0;
            let name = |ui: &mut Ui| {
                ui.set_max_width(WIDTH - 130.0);
                ui.add(
                    Label::new(RichText::new(&kind.name).size(18.0).color(theme::MONSTER))
                        .truncate(),
                )
            };
            Sides::new().show(ui, name, |ui| ui.label(dim(self.note()).size(13.0)));
            let health = paint::vitals(ui, unit);
            for rule in &kind.rules {
                if let Trigger::HealthBelow(share) = rule.when {
                    let x = health.left() + health.width() * paint::share(share.0, Ratio::ONE.0);
                    ui.painter().vline(x, health.y_range().expand(2.0), (2.0, theme::GOLD));
                }
            }
            CastBar::of(view, unit, now).inspect(|cast| cast.show(ui));
            statuses::row(ui, view, unit.id);
            ui.min_rect().bottom() + 10.0
        })
    }

    fn note(&self) -> String {
        let mut deeds = self.kind.rules.iter().flat_map(|rule| &rule.deeds);
        let level = format!("Level {}", self.kind.level);
        if deeds.any(|deed| matches!(deed, Deed::Phase(_))) {
            format!("Phase {} · {level}", self.view.details(self.unit.id).phase.unwrap_or(1))
        } else {
            level
        }
    }
}
