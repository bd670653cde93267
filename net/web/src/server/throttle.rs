//! Limits the bytes that are read from a peer. Counting messages is not enough, since one message
//! may be any number of empty frames.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, ReadBuf};
use tokio::time::{Instant, Sleep, sleep};

/// A client sends under a kilobyte a second in play, and some 10 kB while it downloads.
pub(super) const MOST_BYTES_A_SECOND: usize = 64 << 10;
const SECOND: Duration = Duration::from_secs(1);

pub(super) struct Throttle<R> {
    reader: R,
    /// What has been read since `rest` was set.
    bytes: usize,
    rest: Pin<Box<Sleep>>,
}

impl<R> Throttle<R> {
    pub(super) fn new(reader: R) -> Self {
        Self { reader, bytes: 0, rest: Box::pin(sleep(SECOND)) }
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for Throttle<R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.bytes >= MOST_BYTES_A_SECOND {
            ready!(self.rest.as_mut().poll(context));
            self.rest.as_mut().reset(Instant::now() + SECOND);
            self.bytes = 0;
        }
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.reader).poll_read(context, buffer))?;
        self.bytes += buffer.filled().len() - before;
        Poll::Ready(Ok(()))
    }
}
