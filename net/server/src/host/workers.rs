//! The threads that do what a tick must not wait for.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, TrySendError, bounded};
use net_store::Store;
use waystone_core::{Atlas, Tick};

use super::spawn;
use crate::Error;
use crate::engine::{Answer, Clerk, DiskJob, Outbox, PasswordJob, Scribe, StoreJob};

/// When the disk is this many jobs behind, about ten seconds' worth, the tick waits for it.
const MOST_DISK_JOBS: usize = 400;
const MOST_JOBS: usize = 256;
const RETRY: Duration = Duration::from_millis(250);

/// What a worker tells the tick thread.
pub(super) enum News {
    Durable(Tick),
    Answer(Answer),
    /// Content that an operator asked to reload, with its lands generated.
    Loaded(Result<Arc<Atlas>, Error>),
    Failed(Error),
}

enum Business {
    Job(StoreJob),
    /// Gives up the lease, and ends the thread.
    Resign,
}

pub(super) struct Workers {
    pub(super) news: Receiver<News>,
    pub(super) reporter: Sender<News>,
    disk: Sender<DiskJob>,
    scribe: JoinHandle<Result<(), Error>>,
    store: Sender<Business>,
    /// Disconnects once the store is closed. Unlike joining the thread, waiting on it can time out.
    store_closed: Receiver<()>,
    passwords: Sender<PasswordJob>,
}

impl Workers {
    pub(super) fn start(scribe: Scribe, clerk: Clerk, store: Store) -> Result<Self, Error> {
        let (reporter, news) = bounded(4 * MOST_JOBS);
        let ((disk, writes), report) = (bounded(MOST_DISK_JOBS), reporter.clone());
        let scribe = spawn("disk", move || write(scribe, &writes, &report))?;
        let ((business, jobs), report) = (bounded(MOST_JOBS), reporter.clone());
        let (store_open, store_closed) = bounded::<()>(0);
        spawn("store", move || {
            attend(clerk, store, &jobs, &report);
            drop(store_open);
        })?;
        let ((passwords, checks), report) = (bounded(MOST_JOBS), reporter.clone());
        spawn("passwords", move || {
            checks.iter().try_for_each(|job: PasswordJob| report.send(News::Answer(job.run())).ok())
        })?;
        Ok(Self { news, reporter, disk, scribe, store: business, store_closed, passwords })
    }

    /// Hands over the world's jobs. What the store has no room for stays in the outbox. False if
    /// the journal has failed.
    pub(super) fn dispatch(&self, outbox: &mut Outbox) -> bool {
        while !self.store.is_full()
            && let Some(job) = outbox.store.pop_front()
        {
            _ = self.store.send(Business::Job(job));
        }
        outbox.passwords.drain(..).for_each(|job| _ = self.passwords.send(job));
        outbox.disk.drain(..).all(|job| self.disk.send(job).is_ok())
    }

    /// Closes the journal, and waits until `deadline` for the store to close. SQLite folds its
    /// write-ahead log into the database only then. With `resign`, the lease is given up first.
    pub(super) fn finish(self, resign: bool, deadline: Instant) -> Result<(), Error> {
        let Self { news, disk, scribe, store, store_closed, .. } = self;
        // The store's thread ends at the first answer that nobody hears.
        let _news = (resign && store.try_send(Business::Resign).is_ok()).then_some(news);
        drop((disk, store));
        _ = store_closed.recv_deadline(deadline);
        scribe.join().map_err(|_| Error::Thread("disk"))?
    }
}

/// Its error is its result: the tick thread learns of it when the next job cannot be sent.
fn write(mut scribe: Scribe, jobs: &Receiver<DiskJob>, news: &Sender<News>) -> Result<(), Error> {
    let mut told = None;
    while let Ok(first) = jobs.recv() {
        let durable =
            scribe.work([first].into_iter().chain(jobs.try_iter().take(MOST_DISK_JOBS)))?;
        // It may not wait for the tick thread, which may be waiting for it.
        if told != Some(durable)
            && !matches!(news.try_send(News::Durable(durable)), Err(TrySendError::Full(_)))
        {
            told = Some(durable);
        }
    }
    scribe.finish()
}

fn attend(
    mut clerk: Clerk,
    mut store: Store,
    jobs: &Receiver<Business>,
    news: &Sender<News>,
) -> Option<()> {
    loop {
        let job = match jobs.recv().ok()? {
            Business::Job(job) => job,
            Business::Resign => return clerk.resign(&mut store).ok(),
        };
        loop {
            let answer = clerk.work(&mut store, &job);
            let away = answer.as_ref().is_ok_and(Answer::is_away);
            news.send(answer.map_or_else(News::Failed, News::Answer)).ok()?;
            if !away {
                break;
            }
            thread::sleep(RETRY);
        }
    }
}
