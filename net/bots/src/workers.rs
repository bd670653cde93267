//! The threads that poll a swarm's bots.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Up to this many bots run on the thread that calls.
const MOST_ON_ONE_THREAD: u32 = 1000;
/// The fewest bots that are worth handing to another thread.
const FEWEST_PER_THREAD: usize = 64;
/// A round starves if it takes this long and gets under a third of a core. One that is merely
/// busy, as when a crowd joins, does not.
const STARVING: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(crate) enum Workers {
    CallingThread,
    /// On Linux these threads get only idle CPU time, since a server on the same machine has a
    /// deadline and they have none.
    IdlePriority(ThreadPool),
    /// The fallback once idle priority has starved a round.
    NormalPriority(ThreadPool),
}

impl Workers {
    pub(crate) fn for_bots(count: u32) -> Self {
        let pool = (count > MOST_ON_ONE_THREAD)
            .then(|| threads().start_handler(|_| set_idle_priority()).build());
        pool.and_then(Result::ok).map_or(Self::CallingThread, Self::IdlePriority)
    }

    /// Polls each of `bots` once. If the round starves it is cut short, and later rounds run at
    /// normal priority.
    pub(crate) fn round<T: Send>(&mut self, bots: &mut [T], poll: impl Fn(&mut T) + Sync + Send) {
        match self {
            Self::CallingThread => bots.iter_mut().for_each(poll),
            Self::NormalPriority(pool) => {
                pool.install(|| bots.par_iter_mut().with_min_len(FEWEST_PER_THREAD).for_each(poll))
            }
            Self::IdlePriority(pool) => {
                let (began, used) = (Instant::now(), ProcessTime::now());
                let has_cpu = |took: Duration| took < STARVING || 3 * used.elapsed() > took;
                let poll_unless_starved = |bot| has_cpu(began.elapsed()).then(|| poll(bot));
                if pool
                    .install(|| {
                        bots.par_iter_mut()
                            .with_min_len(FEWEST_PER_THREAD)
                            .try_for_each(poll_unless_starved)
                    })
                    .is_none()
                {
                    // A thread may lower its priority, but not raise it again.
                    *self = threads().build().map_or(Self::CallingThread, Self::NormalPriority);
                }
            }
        }
    }
}

fn threads() -> ThreadPoolBuilder {
    ThreadPoolBuilder::new().thread_name(|_| "bots".into())
}

#[cfg(target_os = "linux")]
fn set_idle_priority() {
    use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};

    let idle = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Idle);
    let thread = thread_priority::thread_native_id();
    _ = thread_priority::set_thread_priority_and_policy(thread, ThreadPriority::Min, idle);
}

#[cfg(not(target_os = "linux"))]
fn set_idle_priority() {}
