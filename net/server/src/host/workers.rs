//! The disk, mirror, store and password threads, which do the work that a tick must not wait for.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use crossbeam_channel::{Receiver, Sender, TryRecvError, TrySendError, bounded, unbounded};
use net_proto::AssetLibrary;
use net_store::Store;
use waystone_core::Tick;

use super::operator::{Loaded, SearchResult};
use super::spawn;
use crate::engine::{
    Answer, DiskJob, JournalWriter, MirrorJob, MirrorWriter, Outbox, PasswordJob, StoreJob,
    StoreWorker,
};
use crate::{Config, Error};

/// When the disk is this many jobs behind, about ten seconds' worth, the tick waits for it.
const MOST_DISK_JOBS: usize = 400;
const MOST_JOBS: usize = 256;
const RETRY: Duration = Duration::from_millis(250);

/// What a worker tells the tick thread.
pub(super) enum WorkerEvent {
    OnDisk(Tick),
    Mirrored(Tick),
    Answer(Answer),
    /// What a `reload` read.
    Loaded(Loaded),
    /// The files that were found at the start.
    Assets(Arc<AssetLibrary>),
    /// What a `restore` found in the journal.
    Searched(SearchResult),
    Failed(Error),
}

enum StoreRequest {
    Job(StoreJob),
    Last(LastRequest),
}

/// What the store's thread does before it ends.
pub(super) enum LastRequest {
    ReleaseLease,
    RemoveMirror,
}

pub(super) struct Workers {
    pub(super) events: Receiver<WorkerEvent>,
    pub(super) reporter: Sender<WorkerEvent>,
    disk: Sender<DiskJob>,
    journal_writer: JoinHandle<Result<(), Error>>,
    store: Sender<StoreRequest>,
    /// Disconnects once the store is closed. Unlike joining the thread, waiting on it can time out.
    store_closed: Receiver<()>,
    passwords: Sender<PasswordJob>,
}

impl Workers {
    pub(super) fn start(
        journal_writer: JournalWriter,
        mirror: Option<(MirrorWriter, Config)>,
        store_worker: StoreWorker,
        store: Store,
    ) -> Result<Self, Error> {
        let (reporter, events) = bounded(4 * MOST_JOBS);
        // The world pauses when the mirror falls behind, which bounds this queue.
        let (to_mirror, unmirrored) = unbounded();
        if let Some((writer, config)) = mirror {
            let report = reporter.clone();
            spawn("mirror", move || {
                if let Err(error) = run_mirror_jobs(writer, &config, &unmirrored, &report) {
                    _ = report.send(WorkerEvent::Failed(error));
                }
            })?;
        }
        let ((disk, writes), report) = (bounded(MOST_DISK_JOBS), reporter.clone());
        let journal_writer =
            spawn("disk", move || run_disk_jobs(journal_writer, &writes, &to_mirror, &report))?;
        let ((requests, jobs), report) = (bounded(MOST_JOBS), reporter.clone());
        let (store_open, store_closed) = bounded::<()>(0);
        spawn("store", move || {
            run_store_jobs(store_worker, store, &jobs, &report);
            drop(store_open);
        })?;
        let ((passwords, checks), report) = (bounded(MOST_JOBS), reporter.clone());
        spawn("passwords", move || {
            checks
                .iter()
                .try_for_each(|job: PasswordJob| report.send(WorkerEvent::Answer(job.run())).ok())
        })?;
        Ok(Self {
            events,
            reporter,
            disk,
            journal_writer,
            store: requests,
            store_closed,
            passwords,
        })
    }

    /// Sends the world's jobs to the workers. Store jobs that do not fit the queue stay in the
    /// outbox. Returns false if the journal has failed.
    pub(super) fn dispatch(&self, outbox: &mut Outbox) -> bool {
        while !self.store.is_full()
            && let Some(job) = outbox.store.pop_front()
        {
            _ = self.store.send(StoreRequest::Job(job));
        }
        outbox.passwords.drain(..).for_each(|job| _ = self.passwords.send(job));
        outbox.disk.drain(..).all(|job| self.disk.send(job.played_at(SystemTime::now())).is_ok())
    }

    /// Closes the journal, and waits until `deadline` for the store to close. SQLite folds its
    /// write-ahead log into the database only then.
    pub(super) fn finish(self, last: Option<LastRequest>, deadline: Instant) -> Result<(), Error> {
        let Self { events, disk, journal_writer, store, store_closed, .. } = self;
        // The store thread ends as soon as it cannot send an answer, so keep the receiver alive.
        let _events =
            last.and_then(|last| store.try_send(StoreRequest::Last(last)).ok()).map(|()| events);
        drop((disk, store));
        _ = store_closed.recv_deadline(deadline);
        journal_writer.join().map_err(|_| Error::Thread("disk"))?
    }
}

/// The disk thread. It ends on an error, which the tick thread notices when it cannot send the next
/// job.
fn run_disk_jobs(
    mut journal_writer: JournalWriter,
    jobs: &Receiver<DiskJob>,
    mirror: &Sender<MirrorJob>,
    events: &Sender<WorkerEvent>,
) -> Result<(), Error> {
    let mut told = None;
    while let Ok(first) = jobs.recv() {
        let durable =
            journal_writer.work([first].into_iter().chain(jobs.try_iter().take(MOST_DISK_JOBS)))?;
        journal_writer.take_mirror_job().into_iter().for_each(|job| _ = mirror.send(job));
        // Never block here: the tick thread may be blocked on this thread's queue.
        if told != Some(durable)
            && !matches!(events.try_send(WorkerEvent::OnDisk(durable)), Err(TrySendError::Full(_)))
        {
            told = Some(durable);
        }
    }
    journal_writer.finish()
}

/// The mirror's thread. It has a connection of its own, so that no confirmation waits for a save or
/// a login. It ends with the disk thread, whatever it has yet to send.
fn run_mirror_jobs(
    mut writer: MirrorWriter,
    config: &Config,
    jobs: &Receiver<MirrorJob>,
    events: &Sender<WorkerEvent>,
) -> Result<(), Error> {
    let mut connection = None;
    loop {
        let mut next = if writer.next_tick().is_none() {
            jobs.recv().or(Err(TryRecvError::Disconnected))
        } else {
            jobs.try_recv()
        };
        while let Ok(job) = next {
            writer.push(job)?;
            next = jobs.try_recv();
        }
        if next.is_err_and(|error| error.is_disconnected()) {
            return Ok(());
        }
        let Some(tick) = writer.next_tick() else { continue };
        let store = connection.take().map_or_else(|| config.open_store(), Ok);
        match store.and_then(|store| Ok(writer.send(connection.insert(store))?)) {
            Ok(()) => {
                writer.sent();
                _ = events.send(WorkerEvent::Mirrored(tick));
            }
            Err(error) if error.is_unavailable() => thread::sleep(RETRY),
            Err(error) => return Err(error),
        }
    }
}

fn run_store_jobs(
    mut store_worker: StoreWorker,
    mut store: Store,
    jobs: &Receiver<StoreRequest>,
    events: &Sender<WorkerEvent>,
) -> Option<()> {
    loop {
        let job = match jobs.recv().ok()? {
            StoreRequest::Job(job) => job,
            StoreRequest::Last(LastRequest::ReleaseLease) => {
                return store_worker.release_lease(&mut store).ok();
            }
            StoreRequest::Last(LastRequest::RemoveMirror) => {
                return store_worker.remove_mirror(&mut store).ok();
            }
        };
        loop {
            let answer = store_worker.work(&mut store, &job);
            let unavailable = answer.as_ref().is_ok_and(Answer::is_unavailable);
            events.send(answer.map_or_else(WorkerEvent::Failed, WorkerEvent::Answer)).ok()?;
            if !unavailable {
                break;
            }
            thread::sleep(RETRY);
        }
    }
}
