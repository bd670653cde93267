//! Doors, tools and goods.

use super::track::{BELL, METAL, Track, WOOD};
use crate::sound::cue::Thing;

/// A hinge sticks and slips, as a rough throat does.
const HINGE: ([f32; 2], f32) = ([620.0, 1_350.0], 0.3);

pub(super) fn thing(track: &mut Track, sound: Thing) -> Vec<f32> {
    match sound {
        Thing::Open => track
            .ring(METAL, 900.0, 0.06, 0.3)
            .ring(WOOD, 190.0, 0.12, 0.6)
            .at(0.07)
            .cry(&[38.0, 85.0, 120.0, 70.0], HINGE, (0.22, 0.5), 0.7)
            .finish(0.08),
        Thing::Shut => track
            .noise(&[250.0, 500.0], 1.0, (0.12, 0.1), 0.15)
            .at(0.13)
            .thump(80.0, 0.2, 1.0)
            .ring(WOOD, 140.0, 0.25, 0.8)
            .at(0.18)
            .ring(METAL, 1_000.0, 0.06, 0.2)
            .finish(0.15),
        Thing::Chains => track
            .noise(&[140.0, 190.0], 2.0, (0.2, 1.0), 0.5)
            .clatter(METAL, (18, 0.7), [650.0, 1_300.0], (0.12, 0.4))
            .at(0.72)
            .thump(70.0, 0.3, 0.8)
            .ring(METAL, 230.0, 0.5, 0.35)
            .finish(0.13),
        Thing::Lever => track
            .clatter(METAL, (4, 0.16), [800.0, 950.0], (0.04, 0.4))
            .at(0.2)
            .thump(110.0, 0.12, 0.8)
            .ring(METAL, 340.0, 0.18, 0.5)
            .finish(0.12),
        Thing::Chop => track
            .ring(WOOD, 240.0, 0.16, 1.0)
            .thump(110.0, 0.09, 0.6)
            .crackle((4, 0.06), [1_400.0, 3_000.0], 0.8)
            .finish(0.14),
        Thing::Mine => track
            .ring(METAL, 1_450.0, 0.28, 0.5)
            .thump(130.0, 0.07, 0.6)
            .crackle((7, 0.22), [1_300.0, 3_400.0], 0.5)
            .finish(0.11),
        Thing::Hammer => track
            .ring(WOOD, 310.0, 0.1, 1.0)
            .ring(METAL, 1_080.0, 0.25, 0.25)
            .noise(&[2_200.0], 1.0, (0.001, 0.025), 0.6)
            .finish(0.11),
        Thing::Rustle => track
            .noise(&[1_100.0, 2_200.0], 0.9, (0.05, 0.25), 0.5)
            .crackle((12, 0.22), [1_500.0, 3_800.0], 0.4)
            .finish(0.045),
        Thing::Crumble => track
            .scatter((4, 0.35), [65.0, 120.0], |it, pitch, gain| it.thump(pitch, 0.22, gain))
            .crackle((24, 0.6), [600.0, 2_800.0], 0.5)
            .finish(0.14),
        Thing::Coins => {
            track.clatter(METAL, (6, 0.24), [2_000.0, 3_000.0], (0.26, 1.0)).finish(0.06)
        }
        Thing::Loot => track
            .noise(&[700.0, 1_700.0], 1.2, (0.03, 0.14), 0.6)
            .thump(150.0, 0.08, 0.5)
            .at(0.06)
            .tune(BELL, &[19, 24], (0.07, 0.4), 0.3)
            .finish(0.08),
        Thing::Drink => {
            for (gulp, pitch) in [(0.0, 190.0), (0.17, 220.0), (0.34, 260.0)] {
                track.at(gulp).bubbles((2, 0.05), [pitch, pitch * 1.5], 1.0);
                track.noise(&[500.0, 900.0], 3.0, (0.02, 0.1), 0.25);
            }
            track.finish(0.1)
        }
        Thing::Gate => track
            .noise(&[250.0, 1_600.0, 500.0], 3.0, (0.25, 1.0), 1.0)
            .tone(&[98.0, 196.0, 196.0], (0.2, 1.0), 0.4)
            .at(0.2)
            .tune(BELL, &[7, 14, 19], (0.09, 1.0), 0.16)
            .reverb(1.2, 0.4)
            .finish(0.1),
    }
}
