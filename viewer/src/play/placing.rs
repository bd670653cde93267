//! Choosing where a structure goes.

use waystone_core::{Angle, Job, Rect, StructureKindId, Tick, Ticks};

use super::frame::PlayFrame;
use crate::prop::Piece;

/// How long a verdict on one place is kept. Asking for one takes a search.
const FRESH: Ticks = Ticks(5);

/// A structure that follows the pointer.
pub(super) struct Placement {
    pub(super) kind: StructureKindId,
    facing: Angle,
    /// None while the pointer is not on the ground.
    pub(super) site: Option<Site>,
}

/// A place for it, and what the rules make of that.
pub(super) struct Site {
    pub(super) piece: Piece,
    pub(super) verdict: Result<(), String>,
    asked: Tick,
}

impl Placement {
    pub(super) fn new(kind: StructureKindId) -> Self {
        Self { kind, facing: Angle::default(), site: None }
    }

    pub(super) fn turn(&mut self) {
        self.facing = Angle(self.facing.0.wrapping_add(1 << 14));
    }

    /// Moves it to the ground under the pointer.
    pub(super) fn follow(&mut self, frame: &PlayFrame<'_>) {
        let (kind, now) = (frame.content.structures.get(&self.kind), frame.view.own_tick());
        let piece = kind.zip(frame.pointed).map(|(kind, at)| Piece::planned(kind, at, self.facing));
        let known = self.site.take().filter(|it| Some(it.piece) == piece && now < it.asked + FRESH);
        self.site = known.or_else(|| {
            let verdict = frame.may_work(self.job(piece?.rect));
            Some(Site { piece: piece?, verdict, asked: now })
        });
    }

    /// The job of building it just where it is shown, if it may go there.
    pub(super) fn accepted(&self) -> Option<Job> {
        self.site.as_ref().filter(|site| site.verdict.is_ok()).map(|site| self.job(site.piece.rect))
    }

    fn job(&self, rect: Rect) -> Job {
        Job::Build(self.kind, rect.centre(), self.facing)
    }
}
