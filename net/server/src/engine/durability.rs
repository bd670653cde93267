//! Which ticks are safe to confirm: those on disk, and with a mirror, in the mirror too.

use std::time::Duration;

use waystone_core::{Hash, TICKS_PER_SECOND, Tick};

use super::messages::Job;
use super::{BootOptions, ServerWorld, StoreJob};

/// From this many players, a message that was waiting for a sync goes in the next tick's datagram
/// and not at once.
const DEFER_SENDS_FROM: usize = 256;

#[derive(Debug)]
pub(super) struct Durability {
    pub(super) on_disk: Tick,
    mirrored: Option<Tick>,
    lease_ticks: u64,
    is_paused: bool,
}

impl Durability {
    pub(super) fn new(tick: Tick, options: &BootOptions) -> Self {
        Self {
            on_disk: tick,
            mirrored: options.keeps_mirror().then_some(tick),
            lease_ticks: options.lease_ticks(),
            is_paused: false,
        }
    }

    /// The ticks between renewals of the lease: often enough that two may be late.
    pub(super) fn renew_every(&self) -> u64 {
        (self.lease_ticks / 3).clamp(1, 2 * u64::from(TICKS_PER_SECOND))
    }

    pub(super) fn mirror_lag(&self) -> u64 {
        self.mirrored.map_or(0, |mirrored| self.on_disk.0.saturating_sub(mirrored.0))
    }
}

impl ServerWorld {
    /// The last tick that is on disk, and in the mirror if there is one.
    pub fn durable(&self) -> Tick {
        self.durability.mirrored.unwrap_or(self.durability.on_disk)
    }

    /// Handles the journal writer's report that everything up to `tick` is on disk.
    pub fn handle_on_disk(&mut self, tick: Tick) {
        self.durability.on_disk = tick;
        self.release_durable();
    }

    /// Handles the mirror writer's report that everything up to `tick` is in the mirror.
    pub fn handle_mirrored(&mut self, tick: Tick) {
        self.durability.mirrored = Some(tick);
        self.release_durable();
    }

    /// Whether it has stopped ticking until the mirror can be reached.
    pub fn is_paused(&self) -> bool {
        self.durability.is_paused
    }

    /// Once the next tick is durable, tells the store that the server's own folder of content was
    /// read and had this hash.
    pub fn note_content_read(&mut self, hash: Hash) {
        self.content_read = Some((self.realm.tick().next(), hash));
    }

    /// Pauses once the mirror is a whole lease behind, and goes on when it has caught up.
    ///
    /// By then a standby may have the world, and this server cannot find out. So it lets its
    /// players go, to whichever of the two can reach the store.
    pub(super) fn pause_or_resume(&mut self, now: Duration) {
        let lag = self.durability.mirror_lag();
        if self.is_paused() && lag == 0 {
            tracing::info!("the mirror has caught up, and play goes on");
            self.durability.is_paused = false;
            self.server.resume(now);
        } else if !self.is_paused() && lag >= self.durability.lease_ticks {
            tracing::error!(
                "the mirror has been out of reach for a whole lease, so play is paused"
            );
            self.durability.is_paused = true;
            self.server.suspend();
        }
        self.settings.metrics.set_mirror(self.is_paused(), lag);
    }

    fn release_durable(&mut self) {
        let durable = self.durable();
        self.outbox.store.extend(self.saves.release(durable));
        if let Some((_, hash)) = self.content_read.take_if(|(tick, _)| *tick <= durable) {
            self.outbox.store.push_back(StoreJob(Job::ContentRead(hash)));
        }
        if self.server.population() < DEFER_SENDS_FROM {
            self.server.release(durable);
        }
    }
}
