//! One value over the whole journal, drawn under the timeline.

use egui_macroquad::egui::{Align2, FontId, Painter, Rect, pos2};
use waystone_core::Tick;
use waystone_replay::{Journal, Subject, World};

use super::survey::{Bin, Survey};
use crate::ui::{paint, theme};

pub(super) const HEIGHT: f32 = 56.0;

/// A value that has been picked in the inspector.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Watch {
    pub(super) subject: Subject,
    /// The unit's name.
    pub(super) unit: String,
    pub(super) field: String,
}

impl Watch {
    pub(super) fn title(&self) -> String {
        format!("{} of {}", self.field.replace('_', " "), self.unit)
    }

    /// Its value in `world`, if that is a number.
    pub(super) fn number(&self, world: &World) -> Option<f64> {
        self.subject.dossier(world)?.find(&self.field)?.number()
    }
}

/// The least and the most that it was.
#[derive(Clone, Copy, Default)]
struct Spread(Option<[f64; 2]>);

impl Bin for Spread {
    fn absorb(&mut self, Self(later): Self) {
        self.0 = self.0.into_iter().chain(later).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    }
}

pub(super) struct Plot {
    watch: Watch,
    survey: Survey<Spread>,
}

impl Plot {
    pub(super) fn start(journal: Journal, first: Tick, watch: Watch) -> Self {
        let watched = watch.clone();
        let survey = Survey::start(journal, first, move |world| {
            Spread(watched.number(world).map(|it| [it; 2]))
        });
        Self { watch, survey }
    }

    /// Fills `place`, in which `x` says where a tick is. `world` is the playhead's.
    pub(super) fn paint(
        &self,
        painter: &Painter,
        place: Rect,
        x: impl Fn(Tick) -> f32,
        world: &World,
    ) {
        painter.rect_filled(place, 3.0, theme::WELL);
        // One for each point across, so that a long journal draws no more than a short one.
        let (mut columns, mut all) = (Vec::<(f32, Spread)>::new(), Spread::default());
        for (tick, &spread) in self.survey.bins().iter() {
            let at = x(tick).round();
            if place.x_range().contains(at) {
                all.absorb(spread);
                match columns.last_mut().filter(|last| last.0 == at) {
                    Some((_, column)) => column.absorb(spread),
                    None => columns.push((at, spread)),
                }
            }
        }
        let [least, most] = all.0.unwrap_or_default();
        let share = |value: f64| if most > least { (value - least) / (most - least) } else { 0.5 };
        let y = |value: f64| place.bottom() - 4.0 - share(value) as f32 * (place.height() - 20.0);
        // It is drawn in steps, and breaks where the unit is not in the world.
        let fill = |xs: [f32; 2], [low, high]: [f64; 2]| {
            let step = Rect::from_two_pos(pos2(xs[0], y(low)), pos2(xs[1], y(high)));
            painter.rect_filled(step.expand(0.7), 0.0, theme::EXPERIENCE);
        };
        for pair in columns.windows(2) {
            if let [(from, Spread(Some(ours))), (to, Spread(Some(next)))] = *pair {
                fill([from, to], ours);
                fill([to, to], [ours[1].min(next[1]), ours[0].max(next[0])]);
            }
        }
        let short = |value: f64| ((value * 100.0).round() / 100.0).to_string();
        let words = format!(
            "{}: {}",
            self.watch.title(),
            self.watch.number(world).map_or("none".into(), short)
        );
        paint::text(
            painter,
            place.left_top() + [6.0, 1.0].into(),
            Align2::LEFT_TOP,
            &words,
            12.0,
            theme::TEXT,
        );
        for value in all.0.into_iter().flatten() {
            let at = pos2(place.left() - 4.0, y(value));
            painter.text(
                at,
                Align2::RIGHT_CENTER,
                short(value),
                FontId::proportional(11.0),
                theme::DIM,
            );
        }
    }
}
