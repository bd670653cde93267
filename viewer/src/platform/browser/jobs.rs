//! Long jobs, in slices between frames.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use super::page;

/// Short enough to leave a frame its time at 60 a second.
const SLICE_MS: f64 = 6.0;

thread_local! {
    static JOBS: RefCell<VecDeque<Pin<Box<dyn Future<Output = ()>>>>> = RefCell::default();
    static SLICE_ENDS: Cell<f64> = const { Cell::new(0.0) };
}

/// Work that would hold up a frame. It goes on if this is dropped.
pub(crate) struct Job;

impl Job {
    /// `work` may wait only for [`pause`].
    pub(crate) fn start(work: impl AsyncFnOnce() + Send + 'static) -> Self {
        JOBS.with_borrow_mut(|jobs| jobs.push_front(Box::pin(async move { work().await })));
        Self
    }

    /// A page cannot wait. Its jobs end with it.
    pub(crate) fn finish(self) {}
}

/// A job calls this every tick or so. It returns at once until the slice is used up.
pub(crate) async fn pause() {
    let has_time = || page::now() < SLICE_ENDS.get();
    std::future::poll_fn(|_| if has_time() { Poll::Ready(()) } else { Poll::Pending }).await;
}

/// Gives the next job a slice, and returns whether any is left.
pub(super) fn work() -> bool {
    let Some(mut job) = JOBS.with_borrow_mut(VecDeque::pop_front) else { return false };
    SLICE_ENDS.set(page::now() + SLICE_MS);
    if job.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
        JOBS.with_borrow_mut(|jobs| jobs.push_back(job));
    }
    JOBS.with_borrow(|jobs| !jobs.is_empty())
}
