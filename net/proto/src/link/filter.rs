//! The handshake filter, which sees each datagram before any link does. It keeps no state per
//! client, and never replies with more bytes than it was sent.

use std::net::SocketAddr;
use std::time::Duration;

use super::datagram::{Cookie, Datagram, PROTOCOL, echo_of};
use crate::Entropy;
use crate::entropy::keyed_hash;

/// A cookie is good for the period it was made in, and the next.
const COOKIE_PERIOD_SECONDS: u64 = 5;

/// Screens what arrives at a server's port.
pub struct HandshakeFilter {
    secret: [u8; 32],
}

/// What to do with a datagram.
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Give it to the link at that address.
    Pass,
    /// It is a hello from an address that is proven: give it to [`Link::accept`](super::Link::accept).
    Admit,
    /// Send this reply, and drop the datagram.
    Reply(Vec<u8>),
    /// Drop the datagram.
    Ignore,
}

impl HandshakeFilter {
    /// A filter with a new secret for its cookies.
    pub fn new(entropy: &mut Entropy) -> Self {
        Self { secret: entropy.draw() }
    }

    /// Decides what to do with `datagram`. `linked` says whether there is a link at `from`.
    pub fn screen(
        &self,
        datagram: &[u8],
        from: SocketAddr,
        linked: bool,
        now: Duration,
    ) -> Verdict {
        let (echo, period) = (echo_of(datagram), now.as_secs() / COOKIE_PERIOD_SECONDS);
        let reply = match Datagram::read(datagram) {
            Some(Datagram::Data { .. }) if linked => return Verdict::Pass,
            Some(Datagram::Data { .. }) => Datagram::Unknown { echo },
            Some(Datagram::Hello { version: PROTOCOL, cookie, noise }) => {
                let fresh = self.cookie(from, &noise, period);
                if cookie == fresh || cookie == self.cookie(from, &noise, period.wrapping_sub(1)) {
                    return Verdict::Admit;
                }
                Datagram::Challenge { echo, cookie: fresh }
            }
            Some(Datagram::Hello { .. }) => Datagram::OtherVersion { echo, version: PROTOCOL },
            _ => return Verdict::Ignore,
        };
        Verdict::Reply(reply.to_bytes())
    }

    fn cookie(&self, from: SocketAddr, noise: &[u8; 32], period: u64) -> Cookie {
        let hash = keyed_hash(
            &self.secret,
            &[&period.to_le_bytes()[..], noise, from.to_string().as_bytes()].concat(),
        );
        std::array::from_fn(|index| hash[index])
    }
}

impl std::fmt::Debug for HandshakeFilter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("HandshakeFilter(..)")
    }
}
