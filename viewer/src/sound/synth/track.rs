//! What the sounds are made of: tones, struck bodies, filtered noise and cries, laid on one track.
//!
//! Times are in seconds and pitches in hertz. An envelope is `(attack, decay)`: the time to rise,
//! and then the time to fall by 60 dB. A band's sharpness is its filter's Q.

use std::f32::consts::{PI, TAU};

use crate::gfx::{VisualRng, ease};

pub(in crate::sound) const RATE: u32 = 44_100;
const SAMPLE_SECONDS: f32 = 1.0 / RATE as f32;
/// The natural logarithm of 1,000, which as a ratio of amplitudes is 60 dB.
const SILENT: f32 = 6.9;

/// The partials of something that rings: each one's ratio to the pitch, gain and share of the decay.
pub(super) type Body = &'static [(f32, f32, f32)];

pub(super) const WOOD: Body = &[(1.0, 1.0, 1.0), (2.3, 0.6, 0.6), (3.9, 0.4, 0.4), (6.1, 0.2, 0.3)];
pub(super) const METAL: Body =
    &[(1.0, 1.0, 1.0), (1.59, 0.7, 0.8), (2.31, 0.55, 0.6), (3.17, 0.3, 0.45), (4.4, 0.15, 0.3)];
pub(super) const BELL: Body =
    &[(1.0, 1.0, 1.0), (1.003, 0.3, 0.9), (2.0, 0.3, 0.6), (3.01, 0.12, 0.35), (4.2, 0.06, 0.2)];
pub(super) const STRING: Body = &[
    (1.0, 1.0, 1.0),
    (2.0, 0.55, 0.7),
    (3.0, 0.3, 0.5),
    (4.01, 0.14, 0.35),
    (5.02, 0.08, 0.25),
    (6.03, 0.04, 0.2),
];

/// A state-variable band-pass filter, which stays stable while it is swept.
#[derive(Default)]
struct BandPass {
    state: [f32; 2],
    slope: f32,
    damping: f32,
}

impl BandPass {
    fn at(pitch: f32, sharpness: f32) -> Self {
        let mut filter = Self { damping: 1.0 / sharpness, ..Self::default() };
        filter.tune(pitch);
        filter
    }

    fn tune(&mut self, pitch: f32) {
        self.slope = (PI * pitch * SAMPLE_SECONDS).tan();
    }

    /// Returns the band, with a gain of 1 at its middle, and what is below it.
    fn split(&mut self, sample: f32) -> (f32, f32) {
        let (slope, [first, second]) = (self.slope, self.state);
        let band = (first + slope * (sample - second)) / (1.0 + slope * (slope + self.damping));
        let low = second + slope * band;
        self.state = [2.0 * band - first, 2.0 * low - second];
        (band * self.damping, low)
    }

    fn pass(&mut self, sample: f32) -> f32 {
        self.split(sample).0
    }
}

/// A band of noise that is about as loud at any pitch and sharpness.
pub(super) struct Noise {
    filters: [BandPass; 2],
    gain: f32,
    rng: VisualRng,
}

impl Noise {
    pub(super) fn new(pitch: f32, sharpness: f32, rng: VisualRng) -> Self {
        let filters = [BandPass::at(pitch, sharpness), BandPass::at(pitch, 0.7)];
        let mut noise = Self { filters, gain: 0.0, rng };
        noise.tune(pitch);
        noise
    }

    pub(super) fn tune(&mut self, pitch: f32) {
        // One filter's skirt falls too slowly, and would leave a hiss over every sound.
        self.filters[0].tune(pitch);
        self.filters[1].tune((pitch * 2.0).min(12_000.0));
        self.gain = (8_000.0 / (pitch * self.filters[0].damping)).sqrt();
    }

    pub(super) fn sample(&mut self) -> f32 {
        let band = self.filters[0].pass(self.rng.between(-1.0, 1.0));
        self.filters[1].split(band).1 * self.gain
    }
}

pub(super) fn samples(seconds: f32) -> usize {
    (seconds * RATE as f32) as usize
}

/// The pitch that is `along` the way through `pitches`, from 0 to 1.
fn glide(pitches: &[f32], along: f32) -> f32 {
    let place = along.min(0.9999) * (pitches.len() - 1) as f32;
    let from = pitches[place as usize];
    pitches.get(place as usize + 1).map_or(from, |to| from + (to - from) * place.fract())
}

pub(super) struct Track {
    samples: Vec<f32>,
    pub(super) rng: VisualRng,
    /// Where the next layer begins.
    cursor: f32,
}

impl Track {
    pub(super) fn new(rng: VisualRng) -> Self {
        Self { samples: Vec::new(), rng, cursor: 0.0 }
    }

    /// Makes the layers that follow begin at this time.
    pub(super) fn at(&mut self, seconds: f32) -> &mut Self {
        self.cursor = seconds;
        self
    }

    /// Adds `wave`, which is given the sample's number and how far it is through the audible part.
    /// It stays at its loudest for `hold`.
    fn layer(
        &mut self,
        ((attack, decay), hold): ((f32, f32), f32),
        gain: f32,
        mut wave: impl FnMut(usize, f32) -> f32,
    ) -> &mut Self {
        let (first, count) = (samples(self.cursor), samples(attack + hold + decay));
        self.samples.resize(self.samples.len().max(first + count), 0.0);
        let (fall, mut level) = ((-SILENT * SAMPLE_SECONDS / decay).exp(), gain);
        for (index, sample) in self.samples[first..first + count].iter_mut().enumerate() {
            let time = index as f32 * SAMPLE_SECONDS;
            level *= if time > attack + hold { fall } else { 1.0 };
            let rise = if time < attack { ease(0.0, attack, time) } else { 1.0 };
            *sample += wave(index, time / (attack + hold + decay / 2.0)) * level * rise;
        }
        self
    }

    /// A sine that glides through `pitches`.
    pub(super) fn tone(&mut self, pitches: &[f32], envelope: (f32, f32), gain: f32) -> &mut Self {
        let mut phase = 0.0_f32;
        self.layer((envelope, 0.0), gain, |_, along| {
            phase = (phase + glide(pitches, along) * SAMPLE_SECONDS).fract();
            (phase * TAU).sin()
        })
    }

    /// Strikes or plucks a `body`.
    pub(super) fn ring(&mut self, body: Body, pitch: f32, decay: f32, gain: f32) -> &mut Self {
        for &(ratio, share, lasts) in body.iter().filter(|it| it.0 * pitch < 12_000.0) {
            let (sin, cos) = (TAU * pitch * ratio * SAMPLE_SECONDS).sin_cos();
            let (mut x, mut y) = (1.0, 0.0);
            self.layer(((0.002, decay * lasts), 0.0), gain * share, |_, _| {
                (x, y) = (x * cos - y * sin, x * sin + y * cos);
                y
            });
        }
        self
    }

    /// Rings `body` at each of `notes` in turn, `gap` apart. A note is in semitones from middle C.
    pub(super) fn tune(
        &mut self,
        body: Body,
        notes: &[i8],
        (gap, decay): (f32, f32),
        gain: f32,
    ) -> &mut Self {
        let start = self.cursor;
        for (index, &note) in notes.iter().enumerate() {
            let pitch = 261.63 * (f32::from(note) / 12.0).exp2();
            self.at(start + index as f32 * gap).ring(body, pitch, decay, gain);
        }
        self.at(start)
    }

    /// A band of noise that glides through `pitches`.
    pub(super) fn noise(
        &mut self,
        pitches: &[f32],
        sharpness: f32,
        envelope: (f32, f32),
        gain: f32,
    ) -> &mut Self {
        let mut noise = Noise::new(pitches[0], sharpness, self.fork());
        self.layer((envelope, 0.0), gain, |index, along| {
            if index % 32 == 0 {
                noise.tune(glide(pitches, along));
            }
            noise.sample()
        })
    }

    /// A throat: a buzz that glides through `pitches`, shaped by the two resonances of a `vowel`.
    /// Each of its cycles varies by up to `roughness`, which makes a growl or a creak.
    pub(super) fn cry(
        &mut self,
        pitches: &[f32],
        (vowel, roughness): ([f32; 2], f32),
        envelope: (f32, f32),
        gain: f32,
    ) -> &mut Self {
        let (mut rng, mut mouth) = (self.fork(), vowel.map(|pitch| BandPass::at(pitch, 4.0)));
        let mut lips = BandPass::at(vowel[1] * 1.5, 0.7);
        let (mut phase, mut speed, mut force) = (0.0_f32, 1.0, 1.0);
        // A breath lasts, where a blow dies at once.
        self.layer((envelope, envelope.1 * 0.25), gain * 4.0, |_, along| {
            let step = glide(pitches, along) * speed * SAMPLE_SECONDS;
            phase += step;
            if phase >= 1.0 {
                phase -= 1.0;
                (speed, force) =
                    (1.0 + rng.between(-0.3, 0.3) * roughness, 1.0 - rng.roll() * roughness);
            }
            // A sawtooth's jump is rounded off, or it would alias.
            let [after, before] = [phase, 1.0 - phase].map(|it| (1.0 - it / step).max(0.0).powi(2));
            let buzz = (2.0 * phase - 1.0 + after - before) * force + rng.between(-0.25, 0.25);
            lips.split(mouth[0].pass(buzz) + 0.6 * mouth[1].pass(buzz)).1
        })
    }

    /// Adds `count` grains within `seconds`, each given a pitch in a range, and a gain that falls.
    pub(super) fn scatter(
        &mut self,
        (count, seconds): (u32, f32),
        [low, high]: [f32; 2],
        grain: impl Fn(&mut Self, f32, f32) -> &mut Self,
    ) -> &mut Self {
        let start = self.cursor;
        for index in 0..count {
            let along =
                (index as f32 + self.rng.roll() * 0.9 * f32::from(index > 0)) / count as f32;
            let (pitch, gain) = (self.rng.between(low, high), self.rng.between(0.5, 1.0));
            grain(self.at(start + along * seconds), pitch, gain * (1.0 - 0.75 * along));
        }
        self.at(start)
    }

    /// Tiny bursts of noise: grit, leaves or sparks.
    pub(super) fn crackle(
        &mut self,
        spread: (u32, f32),
        pitches: [f32; 2],
        gain: f32,
    ) -> &mut Self {
        self.scatter(spread, pitches, |it, pitch, share| {
            it.noise(&[pitch], 2.0, (0.001, 0.035), gain * share)
        })
    }

    /// A bubble's pitch rises as it nears the surface.
    pub(super) fn bubbles(
        &mut self,
        spread: (u32, f32),
        pitches: [f32; 2],
        gain: f32,
    ) -> &mut Self {
        self.scatter(spread, pitches, |it, pitch, share| {
            it.tone(&[pitch, pitch * 1.7], (0.004, 0.11), gain * share)
        })
    }

    /// Small things of one `body` that knock together.
    pub(super) fn clatter(
        &mut self,
        body: Body,
        spread: (u32, f32),
        pitches: [f32; 2],
        (decay, gain): (f32, f32),
    ) -> &mut Self {
        self.scatter(spread, pitches, |it, pitch, share| it.ring(body, pitch, decay, gain * share))
    }

    /// The low knock of something heavy. Its second partial is for speakers that have no bass.
    pub(super) fn thump(&mut self, pitch: f32, decay: f32, gain: f32) -> &mut Self {
        self.tone(&[pitch * 1.6, pitch, pitch * 0.7], (0.003, decay), gain);
        self.noise(&[pitch * 4.0, pitch * 2.0], 1.0, (0.002, decay * 0.6), gain * 0.6)
    }

    /// Puts all that there is so far in a room, by feeding it through damped delays.
    pub(super) fn reverb(&mut self, decay: f32, gain: f32) -> &mut Self {
        self.samples.resize(self.samples.len() + samples(decay * 0.7), 0.0);
        let mut wet = vec![0.0; self.samples.len()];
        for delay in [1_187, 1_409, 1_613, 1_831, 2_053, 2_311] {
            let feedback = (-SILENT * delay as f32 * SAMPLE_SECONDS / decay).exp();
            let (mut line, mut dull) = (vec![0.0; delay], 0.0);
            for (index, (dry, wet)) in self.samples.iter().zip(&mut wet).enumerate() {
                let slot = &mut line[index % delay];
                dull += (*slot - dull) * 0.6;
                (*wet, *slot) = (*wet + dull / 3.0, dry + dull * feedback);
            }
        }
        // All-pass filters smear the echoes, which would otherwise flutter.
        for delay in [241, 557] {
            let mut line = vec![0.0; delay];
            for (index, wet) in wet.iter_mut().enumerate() {
                let slot = &mut line[index % delay];
                let fed = *wet + *slot * 0.6;
                (*wet, *slot) = (*slot - fed * 0.6, fed);
            }
        }
        self.samples.iter_mut().zip(wet).for_each(|(dry, wet)| *dry += wet * gain);
        self
    }

    pub(super) fn fork(&mut self) -> VisualRng {
        VisualRng::new((self.rng.roll() * 16_000_000.0) as i32, 1)
    }

    /// The samples, scaled so that their loudest 50 ms has an RMS of `level`, or as near as their
    /// peak allows. They begin and end at zero.
    pub(super) fn finish(&mut self, level: f32) -> Vec<f32> {
        let (mut all, window) = (std::mem::take(&mut self.samples), samples(0.05));
        let power = |part: &[f32]| part.iter().map(|it| it * it).sum::<f32>() / window as f32;
        let loudest = all.chunks(window).map(power).fold(0.0, f32::max).sqrt();
        let peak = all.iter().fold(0.0_f32, |peak, it| peak.max(it.abs()));
        all.truncate(all.iter().rposition(|it| it.abs() > peak * 0.002).map_or(0, |it| it + 1));
        let (gain, last) = ((level / loudest).min(0.8 / peak), all.len() as f32 - 1.0);
        for (index, sample) in all.iter_mut().enumerate() {
            *sample *= gain * ease(0.0, 400.0, last - index as f32);
        }
        all
    }
}
