//! How a player who is at work stands and moves.

use waystone_core::content::PropShape;
use waystone_core::{Job, Tick, Unit, View};

use super::Moment;
use crate::figure::{Stroke, Swing};
use crate::land::flat;

#[derive(Clone, Copy)]
pub(super) struct Labour {
    /// The way to what they work on, if it has a place.
    pub(super) yaw: Option<f32>,
    stroke: Stroke,
    started: Tick,
}

impl Labour {
    pub(super) fn of(view: &View, unit: &Unit) -> Option<Self> {
        let work = view.work(unit.id.player()?)?;
        let (site, stroke) = match work.job {
            Job::Use(id) => {
                let (prop, kind) = view.island.prop(id)?;
                let is_hewn = matches!(kind.look.shape, PropShape::Tree | PropShape::Rock);
                (Some(prop.rect.centre()), if is_hewn { Stroke::Slash } else { Stroke::Toil })
            }
            Job::Build(_, at, _) => (Some(at), Stroke::Toil),
            _ => (None, Stroke::Toil),
        };
        let yaw = site.map(|site| flat(site - work.at)).map(|way| way.x.atan2(way.y));
        Some(Self { yaw, stroke, started: work.started })
    }

    /// Work is one swing over and over, so a model needs no clip for it.
    pub(super) fn swing(self, now: Moment) -> Swing {
        let lasts = if self.stroke == Stroke::Toil { 0.6 } else { 0.9 };
        let elapsed = now.since(self.started).max(0.0) % lasts;
        Swing { stroke: self.stroke, elapsed, lands: lasts * 0.6, lasts, weight: 1.0 }
    }
}
