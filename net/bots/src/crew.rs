//! The threads that a swarm's bots take their turns on.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Up to this many bots run on the thread that calls.
const ONE_THREAD: u32 = 1000;
/// The fewest bots that are worth handing to another thread.
const SHARE: usize = 64;
/// A round starves if it takes this long and gets under a third of a core. One that is merely
/// busy, as when a crowd joins, does not.
const STARVING: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(crate) enum Crew {
    Caller,
    /// On Linux these take only the time that nothing else wants, since a server on the same
    /// machine has a deadline and they have none.
    Yielding(ThreadPool),
    /// Yielding starved them, so now they take their share.
    Insisting(ThreadPool),
}

impl Crew {
    pub(crate) fn for_bots(count: u32) -> Self {
        let pool = (count > ONE_THREAD).then(|| threads().start_handler(|_| give_way()).build());
        pool.and_then(Result::ok).map_or(Self::Caller, Self::Yielding)
    }

    /// Gives each of `bots` a turn. A round that starves is cut short, and none after it does.
    pub(crate) fn round<T: Send>(&mut self, bots: &mut [T], turn: impl Fn(&mut T) + Sync + Send) {
        match self {
            Self::Caller => bots.iter_mut().for_each(turn),
            Self::Insisting(pool) => {
                pool.install(|| bots.par_iter_mut().with_min_len(SHARE).for_each(turn))
            }
            Self::Yielding(pool) => {
                let (began, used) = (Instant::now(), ProcessTime::now());
                let is_fed = |took: Duration| took < STARVING || 3 * used.elapsed() > took;
                let fed = |bot| is_fed(began.elapsed()).then(|| turn(bot));
                if pool
                    .install(|| bots.par_iter_mut().with_min_len(SHARE).try_for_each(fed))
                    .is_none()
                {
                    // A thread may lower its priority, but not raise it again.
                    *self = threads().build().map_or(Self::Caller, Self::Insisting);
                }
            }
        }
    }
}

fn threads() -> ThreadPoolBuilder {
    ThreadPoolBuilder::new().thread_name(|_| "bots".into())
}

#[cfg(target_os = "linux")]
fn give_way() {
    use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};

    let idle = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Idle);
    let thread = thread_priority::thread_native_id();
    _ = thread_priority::set_thread_priority_and_policy(thread, ThreadPriority::Min, idle);
}

#[cfg(not(target_os = "linux"))]
fn give_way() {}
