//! The interface, and good and bad news. All the tunes are in C, so any two may sound together.

use super::track::{BELL, STRING, Track, WOOD};
use crate::sound::cue::Signal;

pub(super) fn signal(track: &mut Track, sound: Signal) -> Vec<f32> {
    match sound {
        Signal::Click => track
            .ring(WOOD, 780.0, 0.045, 1.0)
            .noise(&[2_400.0], 1.5, (0.001, 0.015), 0.4)
            .finish(0.035),
        Signal::Page => track
            .noise(&[900.0, 2_600.0], 1.0, (0.05, 0.12), 1.0)
            .at(0.08)
            .thump(160.0, 0.05, 0.5)
            .finish(0.035),
        Signal::Refusal => track.tune(WOOD, &[-3, -8], (0.09, 0.16), 1.0).finish(0.07),
        Signal::Whisper => {
            track.tune(BELL, &[28, 24], (0.11, 0.6), 1.0).reverb(0.7, 0.3).finish(0.06)
        }
        Signal::Request => {
            track.tune(BELL, &[14, 19, 14], (0.12, 0.6), 1.0).reverb(0.7, 0.3).finish(0.08)
        }
        Signal::QuestTaken => {
            track.tune(STRING, &[-5, 2, 7], (0.1, 1.1), 1.0).reverb(0.9, 0.3).finish(0.1)
        }
        Signal::Progress => {
            track.tune(STRING, &[12, 19], (0.06, 0.5), 1.0).reverb(0.6, 0.25).finish(0.06)
        }
        Signal::QuestDone => track
            .tune(STRING, &[-5, -1, 2, 7], (0.09, 0.6), 0.8)
            .at(0.45)
            .tune(STRING, &[-12, 0, 4, 7, 12], (0.025, 1.8), 0.8)
            .tune(BELL, &[24], (0.0, 1.5), 0.35)
            .reverb(1.2, 0.35)
            .finish(0.13),
        Signal::Level => {
            track.tune(STRING, &[0, 4, 7, 12, 16, 19], (0.07, 1.2), 0.6);
            track.noise(&[800.0, 4_200.0], 3.0, (0.45, 0.9), 0.12);
            for pitch in [130.8, 196.0, 261.6, 263.0, 329.6] {
                track.tone(&[pitch], (0.45, 2.0), 0.22);
            }
            track.at(0.48).tune(BELL, &[24, 28, 31, 36], (0.08, 1.6), 0.4);
            track.reverb(1.5, 0.4).finish(0.15)
        }
        Signal::Heartbeat => track
            .tone(&[90.0, 55.0], (0.012, 0.2), 1.0)
            .tone(&[180.0, 110.0], (0.012, 0.13), 0.45)
            .at(0.22)
            .tone(&[100.0, 62.0], (0.01, 0.16), 0.7)
            .tone(&[200.0, 124.0], (0.01, 0.1), 0.3)
            .finish(0.2),
        Signal::Defeat => track
            .at(0.4)
            .tune(STRING, &[4, 0, -3], (0.32, 1.6), 0.7)
            .at(1.04)
            .tune(BELL, &[-15, -8], (0.0, 2.6), 0.7)
            .reverb(1.6, 0.4)
            .finish(0.11),
    }
}
