//! The clips, each synthesised or decoded when it is first needed.

use std::collections::HashMap;
use std::sync::Arc;

use waystone_core::clean_text;

use super::cue::Cue;
use super::mixer::Clip;
use super::{synth, wav};
use crate::assets::Assets;

/// How many samples a game's files may have in all. Decoded, that is 128 MiB.
const MOST_SAMPLES: usize = 1 << 25;

pub(super) struct Bank {
    assets: Assets,
    built_in: HashMap<(Cue, u8), Clip>,
    /// None for a file that is bad, so that it is warned of once.
    files: HashMap<String, Option<Clip>>,
    generation: u64,
    /// Those that the user has yet to be given.
    pub(super) warnings: Vec<String>,
}

impl Bank {
    pub(super) fn new(assets: Assets) -> Self {
        let (built_in, files, warnings) = Default::default();
        Self { generation: assets.generation(), assets, built_in, files, warnings }
    }

    /// Each `take` of a cue has other noise in it.
    pub(super) fn built_in(&mut self, cue: Cue, take: u8) -> Clip {
        self.built_in.entry((cue, take)).or_insert_with(|| synth::clip(cue, take)).clone()
    }

    /// None if it is bad, or still on its way.
    pub(super) fn file(&mut self, file: &str) -> Option<Clip> {
        let generation = self.assets.generation();
        if std::mem::replace(&mut self.generation, generation) != generation {
            self.files.clear();
        }
        if let Some(known) = self.files.get(file) {
            return known.clone();
        }
        let bytes = self.assets.read(file)?;
        let clip = bytes.and_then(|bytes| wav::decode(&bytes, MOST_SAMPLES - self.samples()));
        if let Err(why) = &clip {
            let words = format!("the built-in sound plays in place of {file}: {why}");
            self.warnings.push(clean_text(&words, 600));
        }
        self.files.entry(file.into()).or_insert(clip.ok()).clone()
    }

    fn samples(&self) -> usize {
        let samples = |Clip { channels: [left, right], .. }: &Clip| {
            left.len() + if Arc::ptr_eq(left, right) { 0 } else { right.len() }
        };
        self.files.values().flatten().map(samples).sum()
    }
}
