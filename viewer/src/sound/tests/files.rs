//! Content's own sounds.

use std::fs;
use std::io::Cursor;

use hound::{Sample, SampleFormat, WavSpec, WavWriter};
use tempfile::TempDir;

use super::{FIELD, OGRE, Stage, peak};
use crate::assets::Assets;
use crate::settings::Percent;
use crate::sound::wav::decode;

const ROOM: usize = 1 << 20;
const MONO: WavSpec = WavSpec {
    channels: 1,
    sample_rate: 8_000,
    bits_per_sample: 16,
    sample_format: SampleFormat::Int,
};
const FLOAT: WavSpec = WavSpec { bits_per_sample: 32, sample_format: SampleFormat::Float, ..MONO };

fn wav<S: Sample + Copy>(spec: WavSpec, samples: &[S]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut bytes, spec).unwrap();
    samples.iter().for_each(|&sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

#[test]
fn each_kind_of_sample_is_scaled_alike() {
    let int = |bits: u16| wav(WavSpec { bits_per_sample: bits, ..MONO }, &[1 << (bits - 2), 0]);
    for bytes in [8, 16, 24, 32].map(int).into_iter().chain([wav(FLOAT, &[0.5, 0.0])]) {
        assert_eq!(*decode(&bytes, ROOM).unwrap().channels[1], [0.5, 0.0]);
    }
    let stereo = decode(&wav(WavSpec { channels: 2, ..FLOAT }, &[0.25, 1e30]), ROOM).unwrap();
    assert_eq!(stereo.channels.map(|it| it[0]), [0.25, 1.0]);
}

#[test]
fn a_file_past_a_limit_is_refused_with_the_cause() {
    assert!(decode(&wav(MONO, &vec![0_i16; 480_000]), ROOM).is_ok());
    for (bytes, room, cause) in [
        (b"OggS and so on".to_vec(), ROOM, "cannot be read as a WAV file"),
        (wav(MONO, &vec![0_i16; 480_001]), ROOM, "it lasts 61 s; cut it to 60 s"),
        (wav(WavSpec { channels: 6, ..MONO }, &[0_i16; 6]), ROOM, "6 channels"),
        (wav(WavSpec { sample_rate: 192_000, ..MONO }, &[0_i16]), ROOM, "192000 Hz"),
        (wav::<i16>(MONO, &[]), ROOM, "no samples"),
        (wav(FLOAT, &[f32::NAN]), ROOM, "not numbers"),
        (wav(MONO, &[0_i16; 9]), 8, "too long in all"),
    ] {
        let why = decode(&bytes, room).err().unwrap();
        assert!(why.contains(cause), "{why}");
    }
}

#[test]
fn no_damage_to_a_header_panics_or_gives_a_clip_that_cannot_be_played() {
    for whole in [wav(MONO, &[9_i16; 8]), wav(WavSpec { channels: 2, ..FLOAT }, &[0.5; 8])] {
        (0..whole.len()).for_each(|end| assert!(decode(&whole[..end], ROOM).is_err()));
        for (at, byte) in (0..whole.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let mut bytes = whole.clone();
            bytes[at] = byte;
            if let Ok(clip) = decode(&bytes, ROOM) {
                assert!(clip.len() > 0 && clip.channels[1].len() == clip.len());
                assert!(clip.channels.iter().flat_map(|it| it.iter()).all(|it| it.abs() <= 1.0));
            }
        }
    }
}

/// Ann is hit twice, in a game that has `bytes` in `own.wav`.
fn play(game: &str, bytes: &[u8], volumes: [u8; 2]) -> Stage {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("own.wav"), bytes).unwrap();
    let mut stage = Stage::new(game, Assets::new(Some(folder.path().into())));
    [stage.volume.effects, stage.volume.ambience] = volumes.map(Percent);
    stage.wait(90);
    stage
}

#[test]
fn a_file_replaces_the_built_in_sound_and_a_bad_one_is_warned_of_once() {
    let plain = format!("{FIELD}\n{OGRE}");
    for (game, volumes) in [
        (format!("player.look.sound = 'own.wav'\n{plain}"), [100, 0]),
        (plain.replace("wander", "look.holds = [{ sound = 'own.wav' }], wander"), [100, 0]),
        (plain.replace("hills", "look.sound = 'own.wav', hills"), [0, 100]),
    ] {
        // No built-in sound is off centre, as this one is.
        let own = play(&game, &wav(FLOAT, &[0.5; 4_000]), volumes);
        let mean =
            own.samples.iter().map(|it| it[0] + it[1]).sum::<f32>() / own.samples.len() as f32;
        assert!(mean > 0.03 && own.warnings.is_empty(), "{game}: {mean}");

        let bad = play(&game, b"RIFF", volumes);
        assert!(bad.samples == play(&plain, b"", volumes).samples && peak(&bad.samples) > 0.01);
        let [warning] = &bad.warnings[..] else { panic!("{:?}", bad.warnings) };
        assert!(warning.contains("own.wav: it cannot be read as a WAV file"), "{warning}");
    }
}
