//! Long jobs are written once, as futures, so that a browser can run them between frames.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

/// Runs a job that waits for nothing outside itself.
pub fn at_once<T>(job: impl Future<Output = T>) -> T {
    let (mut job, mut context) = (pin!(job), Context::from_waker(Waker::noop()));
    loop {
        if let Poll::Ready(result) = job.as_mut().poll(&mut context) {
            return result;
        }
    }
}
