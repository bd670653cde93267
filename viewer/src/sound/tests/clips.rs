//! The built-in sounds, and the mixer alone.

use strum::IntoEnumIterator;

use super::{RATE, peak, rms};
use crate::settings::Volume;
use crate::sound::cue::{Ambience, Creature, Cue, Fight, Footing, Signal, Thing};
use crate::sound::mixer::{Bus, CEILING, Clip, MOST_VOICES, Mixer};
use crate::sound::synth;

fn one_shots() -> impl Iterator<Item = Cue> {
    (Fight::iter().map(Cue::Fight))
        .chain(Creature::iter().flat_map(|it| [Cue::Hurt(it), Cue::Death(it)]))
        .chain(Footing::iter().map(Cue::Step))
        .chain(Thing::iter().map(Cue::Thing))
        .chain(Signal::iter().map(Cue::Signal))
        .chain(Ambience::iter().map(Cue::Call))
}

#[test]
fn every_sound_is_audible_has_headroom_and_begins_and_ends_in_silence() {
    for (cue, take) in one_shots().flat_map(|cue| (0..cue.takes()).map(move |take| (cue, take))) {
        let [samples, _] = synth::clip(cue, take).channels;
        let peak = samples.iter().fold(0.0_f32, |peak, it| peak.max(it.abs()));
        assert!(
            samples.iter().all(|it| it.is_finite()) && (0.01..0.81).contains(&peak),
            "{cue:?}: {peak}"
        );
        let mut ends = samples[..2].iter().chain(&samples[samples.len() - 40..]);
        assert!(ends.all(|it| it.abs() < peak * 0.01), "{cue:?} clicks");
        let offset = samples.iter().sum::<f32>() / samples.len() as f32;
        assert!(offset.abs() < 0.005, "{cue:?} is off centre by {offset}");
    }
}

#[test]
fn every_bed_loops_with_no_jump_and_no_dip() {
    for ambience in Ambience::iter() {
        for samples in synth::clip(Cue::Bed(ambience), 0).channels {
            let usual = rms(samples.windows(2).map(|pair| pair[1] - pair[0]));
            let jump = (samples[0] - samples[samples.len() - 1]).abs();
            assert!(jump < 3.5 * usual, "{ambience:?}: {jump} against {usual}");
            let levels =
                Vec::from_iter(samples.chunks_exact(22_050).map(|it| rms(it.iter().copied())));
            let change = levels[0] / levels[levels.len() - 1];
            assert!((0.5..2.0).contains(&change), "{ambience:?}: {change}");
        }
    }
}

#[test]
fn abrupt_clips_that_pile_up_and_replace_each_other_neither_click_nor_pass_the_ceiling() {
    let (mut mixer, mut heard) = (Mixer::default(), Vec::new());
    mixer.set_volume(Volume::default());
    for step in 0..200 {
        let gain = if step < 100 { 0.01 } else { 0.2 };
        mixer.play(Clip::mono(vec![1.0; 20_000], RATE), Bus::Effects, [gain; 2], 1.0);
        assert!(mixer.voices() <= MOST_VOICES);
        let mut frames = [[0.0; 2]; 200];
        mixer.render(&mut frames, RATE);
        heard.extend(frames);
    }
    assert_eq!((mixer.voices(), peak(&heard)), (MOST_VOICES, CEILING));
    assert!(heard.windows(2).all(|pair| (pair[1][0] - pair[0][0]).abs() < 0.005));
}
