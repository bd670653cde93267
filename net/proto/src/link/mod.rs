//! One encrypted connection, with an unreliable channel and a reliable ordered one.
//!
//! Datagrams and the time go in; datagrams and [`LinkEvent`]s come out.

mod channels;
mod cipher;
mod datagram;
mod filter;
mod keys;
mod reliable;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use self::channels::Channels;
use self::cipher::Cipher;
use self::datagram::{Cookie, Datagram, Echo, echo_of};
pub use self::datagram::{MOST_DATAGRAM_BYTES, PROTOCOL};
pub use self::filter::{HandshakeFilter, Verdict};
pub use self::keys::{PublicKey, SecretKey};

/// Another name for [`HandshakeFilter`].
pub type Doorman = HandshakeFilter;

/// The largest reliable message to a client, and the most that may wait to be sent.
pub const MOST_MESSAGE_BYTES: usize = 32 << 20;
/// The largest reliable message to a server.
pub const MOST_REQUEST_BYTES: usize = 2048;
/// The largest unreliable message.
pub const MOST_UNRELIABLE_BYTES: usize = 1100;

const HELLO_EVERY: Duration = Duration::from_millis(100);
const GENTLE_HELLO_EVERY: Duration = Duration::from_secs(1);
/// How long a handshake may take.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(3);
/// A link that was heard this recently is not replaced by a hello, which may be an old one.
const REPLACE_AFTER: Duration = Duration::from_secs(1);
/// How many of its last datagrams a client can recognise in a reply.
const ECHOES: usize = 32;

/// What a link tells its owner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkEvent {
    /// The handshake is done, with the server that has this key.
    Opened(PublicKey),
    /// The next reliable message.
    Reliable(Vec<u8>),
    /// An unreliable message. It arrives at most once, in any order.
    Unreliable(Vec<u8>),
    /// The link has ended. Nothing follows.
    Ended(LinkEnd),
}

/// Why a link ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum LinkEnd {
    #[error("this end closed the connection")]
    Closed,
    #[error("the other end closed the connection")]
    Goodbye,
    #[error("the other end does not answer")]
    Silence,
    #[error("the server no longer knows this connection")]
    Forgotten,
    #[error(
        "the server speaks version {0} of the protocol and this program speaks version {PROTOCOL}; upgrade the older one"
    )]
    OtherVersion(u16),
    #[error(
        "the server's key is now {0}, which is not the key it had before; someone may be posing as it"
    )]
    OtherKey(PublicKey),
    #[error("the other end broke the protocol")]
    Violation,
    #[error("the other end cannot keep up")]
    Backlog,
}

/// One end of a connection.
#[derive(Debug)]
pub struct Link {
    phase: Phase,
    events: VecDeque<LinkEvent>,
    /// No datagram is due before this, unless something is sent or received.
    wake: Duration,
    /// The echoes of a client's last datagrams. A server keeps none, so it ignores every
    /// unencrypted reply.
    echoes: Option<VecDeque<Echo>>,
}

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "a box would cost a cache miss for each datagram")]
enum Phase {
    Dialling(Box<Dial>),
    /// The server has answered, and waits for the first sealed datagram.
    Accepting {
        channels: Box<Channels>,
        key: PublicKey,
        hello: [u8; 32],
        welcome: Vec<u8>,
        welcome_due: bool,
    },
    Open(Channels),
    Ended,
}

#[derive(Debug)]
struct Dial {
    handshake: snow::HandshakeState,
    noise: [u8; 32],
    cookie: Cookie,
    pinned: Option<PublicKey>,
    hello_every: Duration,
    next_hello: Duration,
    deadline: Duration,
}

impl Link {
    /// A client's end. It refuses a server whose key is not `pinned`, before it sends anything.
    /// `seed` must be secret, and never used again.
    pub fn dial(pinned: Option<PublicKey>, seed: [u8; 32], now: Duration) -> Self {
        Self::dial_every(HELLO_EVERY, pinned, seed, now)
    }

    /// As [`Self::dial`], but with one hello a second, for an address that may long be silent.
    #[doc(hidden)]
    pub fn dial_gently(pinned: Option<PublicKey>, seed: [u8; 32], now: Duration) -> Self {
        Self::dial_every(GENTLE_HELLO_EVERY, pinned, seed, now)
    }

    fn dial_every(
        hello_every: Duration,
        pinned: Option<PublicKey>,
        seed: [u8; 32],
        now: Duration,
    ) -> Self {
        let (mut handshake, mut first) = (keys::handshake(None, seed), [0; 48]);
        handshake.write_message(&[], &mut first).expect("the first message is one key");
        let noise = std::array::from_fn(|index| first[index]);
        let dial = Dial {
            handshake,
            noise,
            cookie: Cookie::default(),
            pinned,
            hello_every,
            next_hello: now,
            deadline: now + HANDSHAKE_TIMEOUT,
        };
        Self {
            phase: Phase::Dialling(Box::new(dial)),
            events: VecDeque::new(),
            wake: now,
            echoes: Some(VecDeque::new()),
        }
    }

    /// A server's end, for a hello that the [`HandshakeFilter`] admitted.
    pub fn accept(key: &SecretKey, seed: [u8; 32], hello: &[u8], now: Duration) -> Option<Self> {
        let Datagram::Hello { noise: hello, .. } = Datagram::read(hello)? else { return None };
        let (mut handshake, mut reply) = (keys::handshake(Some(key), seed), [0; 96]);
        handshake.read_message(&hello, &mut []).ok()?;
        let length = handshake.write_message(&[], &mut reply).ok()?;
        let channels = Channels::new(
            Cipher::new(handshake.into_stateless_transport_mode().ok()?),
            MOST_REQUEST_BYTES,
            now,
        );
        let welcome = Datagram::Welcome { noise: &reply[..length] }.to_bytes();
        let phase = Phase::Accepting {
            channels: Box::new(channels),
            key: key.public(),
            hello,
            welcome,
            welcome_due: true,
        };
        Some(Self { phase, events: VecDeque::new(), wake: now, echoes: None })
    }

    /// Handles another admitted hello from the same address, and returns whether a new link should
    /// replace this one.
    pub fn yields_to(&mut self, again: &[u8], now: Duration) -> bool {
        match (&mut self.phase, Datagram::read(again)) {
            (Phase::Accepting { hello, welcome_due, .. }, Some(Datagram::Hello { noise, .. }))
                if *hello == noise =>
            {
                (*welcome_due, self.wake) = (true, now);
                false
            }
            (Phase::Open(channels), _) => now >= channels.last_received + REPLACE_AFTER,
            _ => true,
        }
    }

    /// Handles a datagram from the other end's address. Untrusted input is safe.
    pub fn handle(&mut self, datagram: &[u8], now: Duration) {
        self.wake = Duration::ZERO;
        if let Some(Err(end)) = Datagram::read(datagram).map(|datagram| self.receive(datagram, now))
        {
            self.end(end);
        }
    }

    /// Queues a message that arrives once and in order, or else the link ends.
    pub fn send_reliable(&mut self, message: &[u8]) {
        if let Some(Err(end)) = self.open().map(|channels| channels.send_reliable(message)) {
            self.end(end);
        }
    }

    /// Queues a message that may be lost, in place of any that is still queued.
    ///
    /// # Panics
    /// If it is longer than [`MOST_UNRELIABLE_BYTES`].
    pub fn send_unreliable(&mut self, message: &[u8]) {
        if let Some(channels) = self.open() {
            channels.send_unreliable(message);
        }
    }

    /// Delivers what is queued, for up to a second, and then says goodbye.
    pub fn close(&mut self, now: Duration) {
        match self.open() {
            Some(channels) => channels.close(now),
            None => self.end(LinkEnd::Closed),
        }
    }

    /// The next datagram to send. Call it until there is none, after anything else, and often.
    #[inline]
    pub fn poll_datagram(&mut self, now: Duration) -> Option<Vec<u8>> {
        if now < self.wake {
            return None;
        }
        self.next_datagram(&[], now)
    }

    /// Every datagram that is due, the first with `unreliable` unless that is empty. It is
    /// [`Self::send_unreliable`] and then [`Self::poll_datagram`], without a copy of the message.
    #[doc(hidden)]
    #[inline]
    pub fn datagrams(&mut self, unreliable: &[u8], now: Duration) -> impl Iterator<Item = Vec<u8>> {
        let first = self.next_datagram(unreliable, now);
        std::iter::successors(first, move |_| self.poll_datagram(now))
    }

    /// No datagram is due before this, unless something is first queued or received.
    pub fn next_wake(&self) -> Duration {
        self.wake
    }

    /// The next event.
    #[inline]
    pub fn poll_event(&mut self) -> Option<LinkEvent> {
        self.events.pop_front()
    }

    /// A datagram that holds any bytes as its frame, so that tests can reach the frame decoder.
    #[cfg(any(test, fuzzing))]
    pub fn seal_raw(&mut self, plain: &[u8]) -> Option<Vec<u8>> {
        Some(self.open()?.seal_raw(plain))
    }

    fn open(&mut self) -> Option<&mut Channels> {
        self.wake = Duration::ZERO;
        if let Phase::Open(channels) = &mut self.phase { Some(channels) } else { None }
    }

    fn end(&mut self, end: LinkEnd) {
        if !matches!(std::mem::replace(&mut self.phase, Phase::Ended), Phase::Ended) {
            self.events.push_back(LinkEvent::Ended(end));
        }
    }

    fn receive(&mut self, datagram: Datagram<'_>, now: Duration) -> Result<(), LinkEnd> {
        let ours = |echo: Echo| self.echoes.as_ref().is_some_and(|echoes| echoes.contains(&echo));
        match (&mut self.phase, datagram) {
            (Phase::Open(channels), Datagram::Data { nonce, sealed }) => {
                _ = channels.receive(nonce, sealed, now, &mut self.events)?
            }
            (Phase::Open(_), Datagram::Unknown { echo }) if ours(echo) => {
                return Err(LinkEnd::Forgotten);
            }
            (Phase::Accepting { channels, key, .. }, Datagram::Data { nonce, sealed }) => {
                let opened = LinkEvent::Opened(*key);
                let received = channels.receive(nonce, sealed, now, &mut self.events);
                if received != Ok(false)
                    && let Phase::Accepting { channels, .. } =
                        std::mem::replace(&mut self.phase, Phase::Ended)
                {
                    self.events.push_front(opened);
                    self.phase = Phase::Open(*channels);
                }
                received?;
            }
            (Phase::Dialling(_), Datagram::OtherVersion { echo, version }) if ours(echo) => {
                return Err(LinkEnd::OtherVersion(version));
            }
            (Phase::Dialling(dial), Datagram::Challenge { echo, cookie })
                if ours(echo) && cookie != dial.cookie =>
            {
                (dial.cookie, dial.next_hello) = (cookie, now);
            }
            (Phase::Dialling(dial), Datagram::Welcome { noise }) => {
                // A bad message leaves the handshake as it was, so the real one can still arrive.
                let Ok(_) = dial.handshake.read_message(noise, &mut []) else { return Ok(()) };
                self.finish_dialling(now)
                    .inspect_err(|&end| self.events.push_back(LinkEvent::Ended(end)))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Leaves the link ended if it fails.
    fn finish_dialling(&mut self, now: Duration) -> Result<(), LinkEnd> {
        let Phase::Dialling(dial) = std::mem::replace(&mut self.phase, Phase::Ended) else {
            return Ok(());
        };
        let key = dial
            .handshake
            .get_remote_static()
            .and_then(|key| key.try_into().ok())
            .map(PublicKey)
            .ok_or(LinkEnd::Violation)?;
        if dial.pinned.is_some_and(|pinned| pinned != key) {
            return Err(LinkEnd::OtherKey(key));
        }
        let keys =
            dial.handshake.into_stateless_transport_mode().map_err(|_| LinkEnd::Violation)?;
        self.phase = Phase::Open(Channels::new(Cipher::new(keys), MOST_MESSAGE_BYTES, now));
        self.events.push_back(LinkEvent::Opened(key));
        Ok(())
    }

    fn next_datagram(&mut self, unreliable: &[u8], now: Duration) -> Option<Vec<u8>> {
        let datagram = self.transmit(unreliable, now).map_err(|end| self.end(end)).ok()??;
        if let Some(echoes) = &mut self.echoes {
            echoes.truncate(ECHOES - 1);
            echoes.push_front(echo_of(&datagram));
        }
        Some(datagram)
    }

    fn transmit(&mut self, unreliable: &[u8], now: Duration) -> Result<Option<Vec<u8>>, LinkEnd> {
        match &mut self.phase {
            Phase::Dialling(dial) if now >= dial.deadline => Err(LinkEnd::Silence),
            Phase::Dialling(dial) if now >= dial.next_hello => {
                dial.next_hello = now + dial.hello_every;
                Ok(Some(
                    Datagram::Hello { version: PROTOCOL, cookie: dial.cookie, noise: dial.noise }
                        .to_bytes(),
                ))
            }
            Phase::Accepting { channels, .. }
                if now >= channels.last_received + HANDSHAKE_TIMEOUT =>
            {
                Err(LinkEnd::Silence)
            }
            Phase::Accepting { welcome, welcome_due, .. } => {
                Ok(std::mem::take(welcome_due).then(|| welcome.clone()))
            }
            Phase::Open(channels) => {
                let datagram = channels.transmit(unreliable, now)?;
                self.wake = channels.next_wake();
                Ok(datagram)
            }
            Phase::Dialling(_) | Phase::Ended => Ok(None),
        }
    }
}
