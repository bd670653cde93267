//! Voices and footsteps.

use super::track::{Track, WOOD};
use crate::sound::cue::{Creature, Footing};

/// Throats: the resonances of a vowel, and how rough it is.
const GRUNT: ([f32; 2], f32) = ([560.0, 1_080.0], 0.15);
const YELP: ([f32; 2], f32) = ([850.0, 1_600.0], 0.08);
const HOWL: ([f32; 2], f32) = ([480.0, 900.0], 0.03);
const SNORT: ([f32; 2], f32) = ([380.0, 1_250.0], 0.7);
const SQUEAL: ([f32; 2], f32) = ([1_100.0, 2_100.0], 0.25);
const CHITTER: ([f32; 2], f32) = ([2_100.0, 3_300.0], 0.6);
const GRIND: ([f32; 2], f32) = ([210.0, 520.0], 0.8);

pub(super) fn hurt(track: &mut Track, creature: Creature) -> Vec<f32> {
    // The voice comes just after the blow.
    track.at(0.04);
    match creature {
        Creature::Person => track.cry(&[165.0, 150.0, 115.0], GRUNT, (0.025, 0.24), 1.0),
        Creature::Skeleton => track.clatter(WOOD, (7, 0.2), [650.0, 1_300.0], (0.05, 1.0)),
        Creature::Ball => track.tone(&[190.0, 330.0, 210.0, 260.0], (0.01, 0.3), 1.0),
        Creature::Wolf => track.cry(&[480.0, 720.0, 430.0], YELP, (0.03, 0.24), 1.0),
        Creature::Boar => track.cry(&[95.0, 70.0], SNORT, (0.02, 0.2), 1.0).at(0.16).cry(
            &[120.0, 75.0],
            SNORT,
            (0.02, 0.25),
            0.8,
        ),
        Creature::Spider => track.cry(&[48.0, 34.0], CHITTER, (0.02, 0.35), 1.0).noise(
            &[3_800.0],
            2.0,
            (0.04, 0.3),
            0.12,
        ),
        Creature::Bat => track.scatter((3, 0.2), [2_300.0, 2_900.0], squeak),
        Creature::Slime => track.bubbles((5, 0.2), [170.0, 420.0], 1.0),
        Creature::Golem => track.cry(&[62.0, 48.0], GRIND, (0.05, 0.55), 1.0).crackle(
            (6, 0.3),
            [500.0, 1_400.0],
            0.25,
        ),
        Creature::Wraith => track
            .noise(&[900.0, 1_500.0, 800.0], 9.0, (0.07, 0.4), 1.0)
            .cry(&[330.0, 390.0, 300.0], HOWL, (0.07, 0.4), 0.3)
            .reverb(0.8, 0.5),
    };
    track.finish(if matches!(creature, Creature::Bat | Creature::Spider) { 0.06 } else { 0.09 })
}

pub(super) fn death(track: &mut Track, creature: Creature) -> Vec<f32> {
    track.at(0.05);
    match creature {
        Creature::Person => track.cry(&[175.0, 160.0, 120.0, 85.0], GRUNT, (0.06, 0.95), 1.0),
        Creature::Skeleton => track
            .clatter(WOOD, (8, 0.3), [600.0, 1_300.0], (0.06, 0.7))
            .at(0.42)
            .clatter(WOOD, (14, 0.5), [380.0, 1_100.0], (0.09, 1.0)),
        Creature::Ball => track.tone(&[380.0, 200.0, 90.0], (0.01, 0.6), 1.0).noise(
            &[1_600.0, 500.0],
            2.0,
            (0.02, 0.6),
            0.4,
        ),
        Creature::Wolf => track.cry(&[430.0, 620.0, 540.0, 320.0], HOWL, (0.14, 1.1), 1.0),
        Creature::Boar => track
            .cry(&[420.0, 680.0, 520.0, 260.0], SQUEAL, (0.06, 0.7), 0.6)
            .at(0.4)
            .cry(&[90.0, 55.0], SNORT, (0.04, 0.5), 0.8),
        Creature::Spider => track.cry(&[60.0, 36.0, 14.0], CHITTER, (0.03, 1.0), 1.0).noise(
            &[4_000.0, 1_800.0],
            2.0,
            (0.05, 0.8),
            0.14,
        ),
        Creature::Bat => track.scatter((2, 0.14), [2_500.0, 2_900.0], squeak).at(0.2).tone(
            &[2_700.0, 2_100.0, 1_200.0],
            (0.02, 0.45),
            0.7,
        ),
        Creature::Slime => track.noise(&[1_300.0, 250.0], 3.0, (0.01, 0.5), 0.7).bubbles(
            (13, 0.7),
            [120.0, 460.0],
            1.0,
        ),
        Creature::Golem => track
            .cry(&[66.0, 52.0, 32.0], GRIND, (0.1, 1.3), 1.0)
            .at(0.35)
            .scatter((7, 0.8), [55.0, 120.0], |it, pitch, gain| it.thump(pitch, 0.25, gain))
            .crackle((22, 0.95), [500.0, 2_200.0], 0.3),
        Creature::Wraith => track
            .noise(&[1_000.0, 1_700.0, 900.0, 400.0], 9.0, (0.2, 1.3), 1.0)
            .cry(&[370.0, 440.0, 330.0, 180.0], HOWL, (0.2, 1.3), 0.4)
            .reverb(1.4, 0.6),
    };
    track.finish(if matches!(creature, Creature::Bat | Creature::Spider) { 0.07 } else { 0.12 })
}

fn squeak(track: &mut Track, pitch: f32, gain: f32) -> &mut Track {
    track.tone(&[pitch, pitch * 1.25, pitch * 0.8], (0.01, 0.08), gain)
}

/// A heel, and then the sole.
pub(super) fn step(track: &mut Track, footing: Footing) -> Vec<f32> {
    match footing {
        Footing::Grass => track
            .thump(85.0, 0.07, 0.45)
            .noise(&[1_500.0, 2_600.0], 0.9, (0.025, 0.14), 0.3)
            .crackle((4, 0.08), [2_000.0, 3_800.0], 0.15),
        Footing::Gravel => track.thump(90.0, 0.07, 0.5).crackle((10, 0.11), [900.0, 3_000.0], 0.5),
        Footing::Stone => track
            .thump(120.0, 0.05, 0.7)
            .noise(&[1_500.0], 2.5, (0.001, 0.04), 0.7)
            .at(0.045)
            .noise(&[2_100.0], 1.5, (0.004, 0.05), 0.25),
        Footing::Wood => {
            track.thump(100.0, 0.07, 0.7).clatter(WOOD, (2, 0.07), [160.0, 210.0], (0.12, 0.7))
        }
        Footing::Water => track.noise(&[700.0, 2_000.0], 1.2, (0.03, 0.25), 0.7).at(0.04).bubbles(
            (4, 0.16),
            [450.0, 1_000.0],
            0.35,
        ),
        Footing::Heavy => track.thump(52.0, 0.35, 1.0).crackle((5, 0.15), [500.0, 1_500.0], 0.15),
    };
    track.finish(if footing == Footing::Heavy { 0.16 } else { 0.04 })
}
