//! A journal in one file.

use std::io::Write;
use std::marker::PhantomData;
use std::time::SystemTime;

use waystone_core::{Hash, Input, Realm, Tick, Zone, ZoneInput};

use super::encoder::Encoder;
use crate::{Focus, Problem, Result, keyframe_due};

/// Writes a replay of a realm, or with `I` as [`ZoneInput`], of one zone.
///
/// It writes whole records, so `W` needs no buffer. Without [`finish`](Self::finish) the replay is
/// incomplete, and lacks the ticks since the last keyframe or [`flush`](Self::flush).
pub struct Recorder<W, I = Input> {
    out: W,
    encoder: Encoder,
    poisoned: bool,
    inputs: PhantomData<fn(I)>,
}

impl<W: Write> Recorder<W> {
    /// Starts a replay at `realm`.
    pub fn new(out: W, realm: &Realm) -> Result<Self> {
        Self::start(out, Encoder::of_realm(realm)?)
    }

    /// Records the step that `realm` has just taken with `inputs`, and a keyframe if one is due.
    pub fn record(&mut self, realm: &Realm, inputs: &[Input]) -> Result<()> {
        self.append(realm.tick(), inputs, Some(realm.hash()))?;
        if keyframe_due(realm.tick()) { self.keyframe(realm) } else { Ok(()) }
    }

    /// Records the inputs of the step that leads to `tick`. A step that panicked has no hash.
    pub fn append(&mut self, tick: Tick, inputs: &[Input], hash: Option<Hash>) -> Result<()> {
        self.write(|encoder| encoder.append(tick, inputs, hash))
    }

    /// Records the whole of `realm`, which must be at the last tick recorded.
    pub fn keyframe(&mut self, realm: &Realm) -> Result<()> {
        self.write(|encoder| encoder.realm_keyframe(realm))
    }
}

impl<W: Write> Recorder<W, ZoneInput> {
    /// Starts a replay at `zone`, of the world with this `seed`. It leaves out the content's
    /// secrets, and goes by the zone's own clock.
    pub fn of_zone(out: W, seed: u64, zone: &Zone) -> Result<Self> {
        Self::start(out, Encoder::of_zone(seed, zone)?)
    }

    /// Records the step that `zone` has just taken with `inputs`, and a keyframe if one is due.
    pub fn record(&mut self, zone: &Zone, inputs: &[ZoneInput]) -> Result<()> {
        self.append(zone.tick(), inputs, Some(zone.hash()))?;
        if keyframe_due(zone.tick()) { self.keyframe(zone) } else { Ok(()) }
    }

    /// Records the inputs of the step that leads to `tick`, and the zone's hash if it is known.
    pub fn append(&mut self, tick: Tick, inputs: &[ZoneInput], hash: Option<Hash>) -> Result<()> {
        self.write(|encoder| encoder.append(tick, inputs, hash))
    }

    /// Records the whole of `zone`, which must be at the last tick recorded.
    pub fn keyframe(&mut self, zone: &Zone) -> Result<()> {
        self.write(|encoder| encoder.zone_keyframe(zone))
    }
}

impl<W: Write, I> Recorder<W, I> {
    /// Says when the tick that is recorded next was played, as [`Writer::clock`](crate::Writer::clock) does.
    pub fn clock(&mut self, time: SystemTime) -> Result<()> {
        self.write(|encoder| encoder.clock(time.into()))
    }

    /// Says where a viewer should look. It counts only before the first tick is recorded.
    #[doc(hidden)]
    pub fn focus(&mut self, focus: &Focus) -> Result<()> {
        self.write(|encoder| encoder.focus(focus))
    }

    /// Writes every tick so far, for a reader that follows the file.
    pub fn flush(&mut self) -> Result<()> {
        self.write(Encoder::close_batch)?;
        Ok(self.out.flush()?)
    }

    /// Marks the replay as complete, and gives back what it was written to.
    pub fn finish(mut self) -> Result<W> {
        self.write(Encoder::end)?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn start(out: W, encoder: Encoder) -> Result<Self> {
        let mut recorder = Self { out, encoder, poisoned: false, inputs: PhantomData };
        recorder.write(|_| Ok(()))?;
        Ok(recorder)
    }

    fn write(&mut self, encode: impl FnOnce(&mut Encoder) -> Result<(), Problem>) -> Result<()> {
        // A failed write may have left part of a record, and nothing may follow that.
        if std::mem::replace(&mut self.poisoned, true) {
            return Err(Problem::Poisoned.into());
        }
        encode(&mut self.encoder)?;
        self.out.write_all(&self.encoder.unwritten)?;
        self.encoder.unwritten.clear();
        self.poisoned = false;
        Ok(())
    }
}
