//! Swings, spells and blows.

use super::track::{BELL, METAL, STRING, Track, WOOD};
use crate::sound::cue::Fight;

pub(super) fn fight(track: &mut Track, sound: Fight) -> Vec<f32> {
    match sound {
        Fight::Slash => track
            .noise(&[450.0, 1_700.0, 700.0], 2.2, (0.1, 0.22), 1.0)
            .noise(&[200.0, 420.0, 220.0], 1.5, (0.1, 0.2), 0.5)
            .finish(0.09),
        Fight::Thrust => track.noise(&[600.0, 2_200.0], 2.5, (0.07, 0.14), 1.0).finish(0.08),
        Fight::Whirl => {
            for (turn, pitch) in [(0.0, 1_000.0), (0.17, 1_400.0), (0.34, 1_100.0)] {
                track.at(turn).noise(&[350.0, pitch, 450.0], 2.2, (0.11, 0.28), 1.0);
            }
            track.finish(0.11)
        }
        Fight::Bow => track
            .ring(STRING, 147.0, 0.22, 1.0)
            .ring(WOOD, 520.0, 0.05, 0.6)
            .noise(&[3_000.0, 1_400.0], 3.0, (0.03, 0.25), 0.45)
            .finish(0.12),
        Fight::Bolt => track
            .noise(&[1_800.0, 900.0, 450.0], 5.0, (0.03, 0.5), 1.0)
            .tone(&[420.0, 190.0], (0.01, 0.3), 0.3)
            .finish(0.09),
        Fight::Fire => track
            .noise(&[160.0, 600.0, 260.0], 0.9, (0.11, 0.8), 1.0)
            .at(0.06)
            .crackle((16, 0.55), [1_400.0, 4_200.0], 0.5)
            .finish(0.14),
        Fight::Frost => track
            .noise(&[2_200.0, 4_800.0], 3.0, (0.1, 0.5), 0.35)
            .clatter(BELL, (9, 0.3), [1_500.0, 3_400.0], (0.35, 0.4))
            .reverb(0.7, 0.35)
            .finish(0.08),
        Fight::Arcane => {
            for pitch in [220.0, 223.0, 330.0, 443.0] {
                track.tone(&[pitch, pitch * 1.5, pitch * 1.5], (0.12, 0.6), 0.25);
            }
            track.noise(&[500.0, 2_400.0], 6.0, (0.15, 0.5), 0.6).reverb(0.8, 0.4).finish(0.11)
        }
        Fight::Heal => track
            .tune(BELL, &[12, 16, 19, 24], (0.07, 0.9), 0.4)
            .tone(&[261.6], (0.18, 0.9), 0.3)
            .noise(&[2_000.0, 4_000.0], 4.0, (0.2, 0.6), 0.08)
            .reverb(1.0, 0.4)
            .finish(0.09),
        Fight::Ward => {
            for pitch in [196.0, 198.0, 293.7, 392.0, 395.0] {
                track.tone(&[pitch], (0.1, 0.9), 0.25);
            }
            track.noise(&[400.0, 1_600.0], 4.0, (0.1, 0.3), 0.4);
            track.at(0.09).ring(METAL, 784.0, 0.7, 0.2).reverb(0.8, 0.3).finish(0.1)
        }
        Fight::Status => {
            track.noise(&[700.0, 1_500.0], 7.0, (0.06, 0.3), 1.0).reverb(0.4, 0.3).finish(0.04)
        }
        // Two horns a tritone apart, which nothing else sounds like.
        Fight::Warning => track
            .cry(&[141.0, 147.0, 147.0], ([420.0, 900.0], 0.04), (0.16, 0.8), 1.0)
            .cry(&[200.0, 208.0, 208.0], ([480.0, 1_000.0], 0.04), (0.2, 0.8), 0.8)
            .reverb(0.7, 0.3)
            .finish(0.13),
        Fight::Blast => track
            .thump(58.0, 0.6, 1.0)
            .noise(&[1_100.0, 260.0, 120.0], 0.8, (0.005, 0.8), 0.9)
            .at(0.06)
            .crackle((12, 0.45), [600.0, 2_400.0], 0.25)
            .finish(0.24),
        Fight::Flesh => track
            .thump(115.0, 0.17, 1.0)
            .noise(&[2_200.0, 700.0], 1.0, (0.001, 0.12), 0.9)
            .noise(&[800.0, 350.0], 1.5, (0.004, 0.22), 0.7)
            .finish(0.2),
        Fight::Bone => track
            .thump(130.0, 0.1, 0.6)
            .noise(&[2_600.0], 1.2, (0.001, 0.04), 0.7)
            .clatter(WOOD, (3, 0.07), [520.0, 900.0], (0.09, 0.7))
            .finish(0.17),
        Fight::Stone => track
            .thump(85.0, 0.2, 1.0)
            .ring(METAL, 1_150.0, 0.09, 0.3)
            .crackle((7, 0.16), [1_200.0, 3_200.0], 0.6)
            .finish(0.19),
        Fight::Ooze => track
            .thump(100.0, 0.12, 0.7)
            .noise(&[1_500.0, 400.0], 3.0, (0.004, 0.16), 0.8)
            .bubbles((3, 0.1), [240.0, 480.0], 0.6)
            .finish(0.17),
        Fight::Block => track
            .thump(150.0, 0.08, 0.7)
            .noise(&[3_200.0], 1.0, (0.001, 0.03), 0.7)
            .ring(METAL, 610.0, 0.45, 0.5)
            .finish(0.15),
        Fight::Fall => track
            .at(0.42)
            .thump(72.0, 0.25, 1.0)
            .crackle((6, 0.15), [700.0, 1_800.0], 0.2)
            .at(0.56)
            .thump(85.0, 0.15, 0.4)
            .finish(0.14),
    }
}
