//! The default device of Windows or macOS.

use std::sync::{Weak, mpsc};
use std::time::Duration;

use ::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::Output;

/// Plays on the default device until that or `output` is gone.
pub(super) fn play(output: &Weak<Output>) {
    let Some(device) = ::cpal::default_host().default_output_device() else { return };
    let Ok(config) = device.default_output_config().map(|it| it.config()) else { return };
    let (channels, rate) = (usize::from(config.channels).max(1), config.sample_rate);
    let (source, mut frames) = (output.clone(), Vec::new());
    let (beat, beats) = mpsc::sync_channel(1);
    // Both systems mix in floats, so their default format is that.
    let fill = move |samples: &mut [f32], _: &::cpal::OutputCallbackInfo| {
        samples.fill(0.0);
        let Some(output) = source.upgrade() else { return };
        frames.resize(samples.len() / channels, [0.0; 2]);
        output.render(&mut frames, rate);
        for (slots, &[left, right]) in samples.chunks_mut(channels).zip(&frames) {
            match slots {
                [first, second, ..] => (*first, *second) = (left, right),
                only => only.fill((left + right) / 2.0),
            }
        }
        _ = beat.try_send(());
    };
    let Ok(stream) = device.build_output_stream(config, fill, |_| {}, None) else { return };
    // A stream outlives some errors and not others, so it counts as gone when it stops asking.
    if stream.play().is_ok() {
        while beats.recv_timeout(Duration::from_secs(3)).is_ok() {}
    }
}
