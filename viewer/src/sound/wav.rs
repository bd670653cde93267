//! Decodes the sound files that content names. Their bytes may be a stranger's.

use std::ops::RangeInclusive;
use std::sync::Arc;

use hound::{SampleFormat, WavReader, WavSpec};

use super::mixer::Clip;

const RATES: RangeInclusive<u32> = 8_000..=96_000;
const MOST_SECONDS: u32 = 60;
const REMEDY: &str = "save it as uncompressed PCM";

/// Refuses a file of more than `room` samples before it decodes any.
pub(super) fn decode(bytes: &[u8], room: usize) -> Result<Clip, String> {
    let unreadable = |error| format!("it cannot be read as a WAV file ({error}); {REMEDY}");
    let reader = WavReader::new(bytes).map_err(unreadable)?;
    let WavSpec { channels, sample_rate: rate, bits_per_sample: bits, sample_format } =
        reader.spec();
    if !(1..=2).contains(&channels) {
        return Err(format!("it has {channels} channels; save it as mono or stereo"));
    } else if !RATES.contains(&rate) {
        return Err(format!("its rate is {rate} Hz; use {} to {}", RATES.start(), RATES.end()));
    } else if ![8, 16, 24, 32].contains(&bits) {
        return Err(format!("its samples have {bits} bits; use 8, 16, 24 or 32"));
    } else if reader.duration() > rate * MOST_SECONDS {
        let seconds = reader.duration().div_ceil(rate);
        return Err(format!("it lasts {seconds} s; cut it to {MOST_SECONDS} s"));
    } else if reader.duration() == 0 {
        return Err("it has no samples".into());
    } else if reader.len() as usize > room {
        return Err("the game's sounds are too long in all; shorten some, or use mono".into());
    }
    let full_scale = (1u32 << (bits - 1)) as f32;
    let samples: Result<Vec<f32>, _> = match sample_format {
        SampleFormat::Float => reader.into_samples().collect(),
        SampleFormat::Int => {
            reader.into_samples().map(|it| it.map(|it: i32| it as f32 / full_scale)).collect()
        }
    };
    let mut samples = samples.map_err(unreadable)?;
    if samples.iter().any(|sample| !sample.is_finite()) {
        return Err(format!("some of its samples are not numbers; {REMEDY}"));
    }
    samples.iter_mut().for_each(|sample| *sample = sample.clamp(-1.0, 1.0));
    if channels == 1 {
        return Ok(Clip::mono(samples, rate));
    }
    let channel = |side: usize| Arc::from_iter(samples.chunks_exact(2).map(|frame| frame[side]));
    Ok(Clip { channels: [0, 1].map(channel), rate })
}
