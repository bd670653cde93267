//! One tick: step, append, publish. Then the housekeeping that players need not wait for.

use std::time::Duration;

use net_ops::Count;
use net_proto::{LinkId, Parcel, ServerEvent, TICK};
use waystone_core::{CommandKind, Event, Input, Request, TICKS_PER_SECOND};

use super::journal_writer::Task;
use super::messages::Job;
use super::{DiskJob, Panic, Phase, ServerWorld, StoreJob};

const SECOND: u64 = TICKS_PER_SECOND as u64;
/// The most ticks between syncs. It bounds the movement that a crash can undo.
const SYNC_EVERY: u64 = SECOND / 2;
const EXTEND_TOKENS_EVERY: u64 = 60 * SECOND;

/// The deadline of the next tick, given when this one was `due` and that it began at `now`.
///
/// Deadlines are a fixed step apart, so they do not drift, but a delay of over a second is not
/// caught up.
pub fn next_tick(due: Duration, now: Duration) -> Duration {
    TICK + if now > due + Duration::from_secs(1) { now } else { due }
}

impl ServerWorld {
    /// Runs one tick, unless it has halted or is paused. `send` is given its parcels, in batches.
    ///
    /// A tick that panics is run again without the inputs that cause it. If it panics even so, the
    /// world halts at the tick before, and the panic is returned.
    pub fn tick(
        &mut self,
        now: Duration,
        send: impl FnMut(Vec<(LinkId, Parcel)>),
    ) -> Result<(), Box<Panic>> {
        self.pause_or_resume(now);
        match self.phase {
            Phase::Open if self.is_paused() => return Ok(()),
            Phase::Open => {}
            Phase::Draining => self.server.close_all(true),
            Phase::Halted => return Ok(()),
        }
        let mut inputs = std::mem::take(&mut self.pending);
        self.server.collect_inputs(&self.realm, now, &mut inputs);
        self.operator_inputs(&mut inputs);
        self.step(&mut inputs).inspect_err(|_| self.halt())?;
        self.keyframes.on_step(&self.realm, &inputs);
        self.handle_events(&inputs);
        self.operator_events();

        let (tick, hash) = (self.realm.tick(), self.realm.hash());
        self.outbox.disk.push_back(DiskJob(Task::Append { tick, time: None, inputs, hash }));
        let durable = self.durable();
        self.server.publish(&self.realm, durable, send);
        if tick.0.is_multiple_of(SYNC_EVERY) || self.server.is_holding() {
            self.outbox.disk.push_back(DiskJob(Task::Sync));
        }
        Ok(())
    }

    /// Does what is due after a tick. Call it once that tick's parcels are on their way.
    pub fn housekeep(&mut self) {
        let tick = self.realm.tick();
        if self.phase == Phase::Halted
            || self.phase == Phase::Draining && self.server.population() == 0
        {
            return self.halt();
        }
        if self.is_paused() {
            return self.update_gauges();
        }
        self.server.publish_assets();
        self.before.clone_from(&self.realm);
        if self.keyframes.take_due() {
            self.keyframe();
        }
        self.housekeep_saves();
        if tick.0.is_multiple_of(self.durability.renew_every()) {
            self.heartbeat();
        }
        if tick.0.is_multiple_of(SECOND / 4) {
            self.update_gauges();
        }
    }

    pub(super) fn heartbeat(&mut self) {
        if !std::mem::replace(&mut self.heartbeat_pending, true) {
            let players = self.realm.players().len() as u32;
            let extend_tokens =
                self.realm.tick().0 % EXTEND_TOKENS_EVERY < self.durability.renew_every();
            self.outbox.store.push_back(StoreJob(Job::Heartbeat { players, extend_tokens }));
        }
    }

    pub(super) fn keyframe(&mut self) {
        let (realm, needed) = (Box::new(self.realm.clone()), self.saves.saved_tick());
        self.outbox.disk.push_back(DiskJob(Task::Keyframe { realm, needed }));
    }

    pub(super) fn housekeep_saves(&mut self) {
        if self.saves.take_if_due(&self.realm, self.phase == Phase::Halted) {
            self.outbox.disk.push_back(DiskJob(Task::Sync));
            self.outbox.store.extend(self.saves.release(self.durable()));
        }
    }

    pub(super) fn poll_server(&mut self) {
        while let Some(event) = self.server.poll_event() {
            match event {
                ServerEvent::LogIn(link, credentials) => self.log_in(link, credentials),
                ServerEvent::Desync(name, tick) => {
                    tracing::warn!(%name, %tick, "a client's dungeon differed, and is sent again");
                    self.settings.metrics.add(Count::Desyncs, 1);
                }
                ServerEvent::ChatDropped => self.settings.metrics.add(Count::ChatDropped, 1),
                _ => {}
            }
        }
    }

    fn handle_events(&mut self, inputs: &[Input]) {
        let metrics = &self.settings.metrics;
        let (mut stowed, mut stood) = (0, 0);
        for event in self.realm.events() {
            match event.event {
                Event::StructureStowed { is_stowed: true, .. } => stowed += 1,
                Event::StructureStowed { is_stowed: false, .. } => stood += 1,
                Event::Joined { name, .. } => tracing::debug!(%name, "joined"),
                Event::Left { ref character, .. } => {
                    tracing::debug!(name = %character.sheet.name, "left");
                    self.saves.left(character);
                }
                Event::Said { .. } | Event::Whispered { .. } => metrics.add(Count::ChatSaid, 1),
                Event::Refused { request: Request::Command(CommandKind::Say), .. } => {
                    metrics.add(Count::ChatRefused, 1)
                }
                Event::Refused { player: Some(refused), request: Request::Join, reason } => {
                    let name = inputs.iter().find_map(|input| match input {
                        Input::Join(id, character) if *id == refused => Some(character.sheet.name),
                        _ => None,
                    });
                    tracing::error!(?name, ?reason, "the realm refused a saved character");
                    self.outbox.store.extend(name.map(|name| self.saves.unclaim(name)));
                }
                _ => {}
            }
        }
        if stowed + stood > 0 {
            tracing::warn!(
                stowed,
                stood,
                "new content has stowed structures, or stood them up again"
            );
        }
    }
}
