//! Adds up the sounds that are playing. It has no device, thread or clock: time passes only as it
//! is asked for samples.

use std::sync::Arc;

use crate::settings::Volume;

/// How many sounds play at once. A further one replaces the faintest, or is dropped.
pub(super) const MOST_VOICES: usize = 24;
/// The limiter lets no sample past this.
pub(super) const CEILING: f32 = 0.9;
/// Seconds in which a sound fades in or out, so that a file's abrupt ends do not click.
const EDGE: f32 = 0.002;
/// Seconds in which one ambience gives way to the next.
const CROSSFADE: f32 = 1.2;
/// Seconds in which the limiter lets go, and a change of volume takes hold.
const RELEASE: f32 = 0.12;

/// Samples from -1 to 1, for the left and the right. In mono the two are one allocation.
#[derive(Clone)]
pub(super) struct Clip {
    pub(super) channels: [Arc<[f32]>; 2],
    pub(super) rate: u32,
}

impl Clip {
    pub(super) fn mono(samples: Vec<f32>, rate: u32) -> Self {
        let samples = Arc::from(samples);
        Self { channels: [Arc::clone(&samples), samples], rate }
    }

    pub(super) fn len(&self) -> usize {
        self.channels[0].len()
    }

    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.channels[0], &other.channels[0])
    }

    /// Interpolates, and after the last sample comes the first.
    fn at(&self, position: f64) -> [f32; 2] {
        let (index, share) = (position as usize, position.fract() as f32);
        let next = if index + 1 < self.len() { index + 1 } else { 0 };
        let [left, right] = &self.channels;
        [left, right].map(|it| it[index] + (it[next] - it[index]) * share)
    }
}

/// Which volume a sound follows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bus {
    Effects,
    Ambience,
}

/// A sound that plays once.
struct Voice {
    clip: Clip,
    bus: Bus,
    gains: [f32; 2],
    pitch: f32,
    position: f64,
    /// The position at which it is over, which is early if it was replaced.
    end: f64,
}

impl Voice {
    /// Most sounds die away, so an old one is missed less than a new one.
    fn prominence(&self) -> f32 {
        (self.gains[0] + self.gains[1]) * (1.0 - self.position / self.end) as f32
    }

    fn is_cut(&self) -> bool {
        self.end < self.clip.len() as f64
    }
}

struct Loop {
    clip: Clip,
    position: f64,
    level: f32,
    is_wanted: bool,
}

#[derive(Default)]
pub(super) struct Mixer {
    voices: Vec<Voice>,
    loops: Vec<Loop>,
    /// The gain that each [`Bus`] is to have, and the one that it has reached.
    wanted: [f32; 2],
    gains: [f32; 2],
    /// The share that the limiter is taking off.
    reduction: f32,
}

impl Mixer {
    pub(super) fn set_volume(&mut self, volume: Volume) {
        self.wanted = [volume.effects, volume.ambience].map(|it| it.gain() * volume.master.gain());
        if self.voices.is_empty() && self.loops.is_empty() {
            self.gains = self.wanted;
        }
    }

    /// Starts `clip` with the next sample, at a gain for each ear. A `pitch` of 2 is an octave up.
    pub(super) fn play(&mut self, clip: Clip, bus: Bus, gains: [f32; 2], pitch: f32) {
        let voice = Voice { end: clip.len() as f64, clip, bus, gains, pitch, position: 0.0 };
        // Those that were replaced still take a moment to fade.
        if self.voices.len() >= 2 * MOST_VOICES {
            return;
        }
        if self.voices() >= MOST_VOICES {
            let whole = self.voices.iter_mut().filter(|it| !it.is_cut());
            let faintest = whole.min_by(|a, b| a.prominence().total_cmp(&b.prominence()));
            let Some(old) = faintest.filter(|old| old.prominence() < voice.prominence()) else {
                return;
            };
            let fade = f64::from(EDGE * old.clip.rate as f32);
            old.end = (old.position + fade).min(old.end - 0.5);
        }
        self.voices.push(voice);
    }

    /// How many sounds are playing, beside the ambience.
    pub(super) fn voices(&self) -> usize {
        self.voices.iter().filter(|voice| !voice.is_cut()).count()
    }

    /// Fades to `clip`, and repeats it.
    pub(super) fn set_ambience(&mut self, clip: Option<Clip>) {
        for playing in &mut self.loops {
            playing.is_wanted = clip.as_ref().is_some_and(|clip| clip.is(&playing.clip));
        }
        if let Some(clip) = clip.filter(|_| !self.loops.iter().any(|it| it.is_wanted)) {
            self.loops.drain(..self.loops.len().saturating_sub(2));
            self.loops.push(Loop { clip, position: 0.0, level: 0.0, is_wanted: true });
        }
    }

    /// Fills `frames` with what comes next, at `rate` frames a second.
    pub(super) fn render(&mut self, frames: &mut [[f32; 2]], rate: u32) {
        let seconds = 1.0 / rate as f32;
        for frame in frames {
            for (gain, wanted) in self.gains.iter_mut().zip(self.wanted) {
                *gain += (wanted - *gain).clamp(-seconds / RELEASE, seconds / RELEASE);
            }
            let (once, looped) = (self.next_of_voices(seconds), self.next_of_loops(seconds));
            let (left, right) = (once[0] + looped[0], once[1] + looped[1]);
            let needed = 1.0 - CEILING / left.abs().max(right.abs()).max(CEILING);
            self.reduction = (self.reduction - seconds / RELEASE).max(needed);
            *frame = [left, right].map(|it| (it * (1.0 - self.reduction)).clamp(-CEILING, CEILING));
        }
        self.voices.retain(|voice| voice.position < voice.end);
        self.loops.retain(|playing| playing.is_wanted || playing.level > 0.0);
    }

    fn next_of_voices(&mut self, seconds: f32) -> [f32; 2] {
        let mut sum = [0.0; 2];
        for voice in self.voices.iter_mut().filter(|voice| voice.position < voice.end) {
            let rate = voice.clip.rate as f32;
            let edge = voice.position.min(voice.end - voice.position) as f32 / (EDGE * rate);
            let [left, right] = voice.clip.at(voice.position);
            let sample = (left + right) / 2.0 * edge.min(1.0) * self.gains[voice.bus as usize];
            sum = [sum[0] + sample * voice.gains[0], sum[1] + sample * voice.gains[1]];
            voice.position += f64::from(voice.pitch * rate * seconds);
        }
        sum
    }

    fn next_of_loops(&mut self, seconds: f32) -> [f32; 2] {
        let mut sum = [0.0; 2];
        for playing in &mut self.loops {
            let change = if playing.is_wanted { seconds } else { -seconds } / CROSSFADE;
            playing.level = (playing.level + change).clamp(0.0, 1.0);
            let gain = playing.level * self.gains[Bus::Ambience as usize];
            let [left, right] = playing.clip.at(playing.position);
            sum = [sum[0] + left * gain, sum[1] + right * gain];
            playing.position += f64::from(playing.clip.rate as f32 * seconds);
            playing.position %= playing.clip.len() as f64;
        }
        sum
    }
}
