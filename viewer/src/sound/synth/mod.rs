//! Makes the built-in sounds. Each recipe lays layers on a track, and finishes it at its loudness.

mod ambience;
mod creatures;
mod fights;
mod signals;
mod things;
mod track;

pub(super) use self::track::RATE;
use self::track::Track;
use super::cue::Cue;
use super::mixer::Clip;
use crate::gfx::VisualRng;

/// It is the same on every run.
pub(super) fn clip(cue: Cue, take: u8) -> Clip {
    let track = &mut Track::new(VisualRng::of(&format!("{cue:?} {take}")));
    let samples = match cue {
        Cue::Fight(it) => fights::fight(track, it),
        Cue::Hurt(it) => creatures::hurt(track, it),
        Cue::Death(it) => creatures::death(track, it),
        Cue::Step(it) => creatures::step(track, it),
        Cue::Thing(it) => things::thing(track, it),
        Cue::Signal(it) => signals::signal(track, it),
        Cue::Call(it) => ambience::call(track, it),
        Cue::Bed(it) => return ambience::bed(track, it),
    };
    Clip::mono(samples, RATE)
}
