//! The lands. Each has a bed that loops, and calls that come at random, so the loop goes unnoticed.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use super::track::{Noise, RATE, Track, samples};
use crate::sound::cue::Ambience;
use crate::sound::mixer::Clip;

const SECONDS: f32 = 14.0;
/// For this long, a bed's start is blended with what would follow its end.
const OVERLAP: f32 = 0.5;

/// A band of noise: its pitch, sharpness and RMS, and how far gusts move it, from 0 to 1.
type Band = (f32, f32, f32, f32);

fn bands(ambience: Ambience) -> &'static [Band] {
    match ambience {
        Ambience::Meadow => &[(330.0, 0.9, 0.014, 0.6), (2_400.0, 0.8, 0.003, 0.9)],
        Ambience::Night => &[(240.0, 0.9, 0.011, 0.4), (1_900.0, 0.8, 0.0012, 0.9)],
        Ambience::Waste => &[(260.0, 0.9, 0.018, 0.7), (620.0, 10.0, 0.008, 0.8)],
        Ambience::Embers => &[(75.0, 1.2, 0.024, 0.4), (420.0, 1.5, 0.011, 0.7)],
        Ambience::Marsh => &[(170.0, 1.0, 0.015, 0.4), (900.0, 2.0, 0.003, 0.6)],
        Ambience::Cave => {
            &[(65.0, 12.0, 0.018, 0.03), (196.0, 40.0, 0.007, 0.02), (380.0, 2.5, 0.005, 0.7)]
        }
    }
}

pub(super) fn bed(track: &mut Track, ambience: Ambience) -> Clip {
    let (length, overlap) = (samples(SECONDS), samples(OVERLAP));
    let mut all = vec![0.0; length + overlap];
    for &(pitch, sharpness, level, gusts) in bands(ambience) {
        let mut noise = Noise::new(pitch, sharpness, track.fork());
        let shifts = [(); 3].map(|()| track.rng.roll());
        for (block, part) in all.chunks_mut(64).enumerate() {
            // Whole numbers of swells fit the loop.
            let along = (block * 64) as f32 / length as f32;
            let swell = |(turns, shift): (f32, f32)| ((turns * along + shift) * TAU).sin() / 3.0;
            let gust = gusts * [1.0, 3.0, 5.0].into_iter().zip(shifts).map(swell).sum::<f32>();
            noise.tune(pitch * (1.0 + 0.45 * gust));
            part.iter_mut().for_each(|it| *it += noise.sample() * 1.8 * level * (1.0 + gust));
        }
    }
    for (index, after) in all.split_off(length).into_iter().enumerate() {
        let (rising, falling) = (index as f32 / overlap as f32 * FRAC_PI_2).sin_cos();
        all[index] = all[index] * rising + after * falling;
    }
    // One ear hears it a second after the other, which makes it wide.
    let left = Arc::from(all.as_slice());
    all.rotate_right(samples(1.1));
    Clip { channels: [left, all.into()], rate: RATE }
}

pub(super) fn call(track: &mut Track, ambience: Ambience) -> Vec<f32> {
    let (pitch, count) = (track.rng.between(0.8, 1.25), track.rng.pick(&[2, 3, 4, 6]));
    match ambience {
        Ambience::Meadow => {
            let songs = [[1.0, 1.35, 1.2], [1.3, 1.0, 0.9], [1.0, 1.25, 0.85], [0.9, 0.95, 1.3]];
            let (song, gap) = (track.rng.pick(&songs), 0.06 + 0.4 / count as f32);
            for note in 0..count {
                let pitch = 2_700.0 * pitch * track.rng.pick(&[1.0, 1.0, 1.12, 0.89]);
                let (envelope, gain) = ((gap * 0.25, gap * 0.8), track.rng.between(0.6, 1.0));
                track.at(note as f32 * gap).tone(&song.map(|it| it * pitch), envelope, gain);
            }
            track.reverb(0.7, 0.3).finish(0.03)
        }
        Ambience::Night => {
            for pulse in 0..count * 3 {
                let time = (pulse / 3) as f32 * 0.3 + (pulse % 3) as f32 * 0.035;
                track.at(time).tone(&[3_900.0 + 400.0 * pitch], (0.008, 0.04), 1.0);
            }
            track.reverb(0.4, 0.2).finish(0.012)
        }
        Ambience::Waste => track
            .noise(&[450.0, 820.0, 520.0].map(|it| it * pitch), 12.0, (1.2, 3.0), 1.0)
            .finish(0.025),
        Ambience::Embers => track
            .crackle((count * 3, 0.9), [900.0, 3_600.0], 1.0)
            .bubbles((count / 2, 0.7), [70.0, 130.0], 0.7)
            .finish(0.025),
        Ambience::Marsh if count > 3 => {
            track.bubbles((count, 0.6), [180.0, 520.0], 1.0).reverb(0.5, 0.2).finish(0.03)
        }
        Ambience::Marsh => {
            for croak in 0..count {
                let throat = ([520.0 * pitch, 1_300.0 * pitch], 0.1);
                track.at(croak as f32 * 0.3).cry(&[32.0, 44.0], throat, (0.08, 0.2), 1.0);
            }
            track.reverb(0.5, 0.2).finish(0.025)
        }
        Ambience::Cave => track
            .bubbles((count / 2, 0.9), [800.0 * pitch, 1_200.0 * pitch], 1.0)
            .reverb(1.8, 0.8)
            .finish(0.025),
    }
}
