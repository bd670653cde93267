use std::net::SocketAddr;

use waystone_core::{Ratio, Rng};

use super::*;
use crate::Entropy;

const KEY: SecretKey = SecretKey([7; 32]);
const STEP: Duration = Duration::from_millis(10);

fn address() -> SocketAddr {
    "127.0.0.1:4000".parse().unwrap()
}

/// A client and a server, joined by a wire that loses what `lose` says.
struct Pair {
    client: Link,
    server: Option<Link>,
    filter: HandshakeFilter,
    now: Duration,
    sent_up: Vec<Vec<u8>>,
    sent_down: Vec<Vec<u8>>,
}

impl Pair {
    fn dial(pinned: Option<PublicKey>) -> Self {
        let (client, filter) = (
            Link::dial(pinned, [1; 32], Duration::ZERO),
            HandshakeFilter::new(&mut Entropy::new([2; 32])),
        );
        Self {
            client,
            server: None,
            filter,
            now: Duration::ZERO,
            sent_up: vec![],
            sent_down: vec![],
        }
    }

    fn open() -> Self {
        let mut pair = Self::dial(Some(KEY.public()));
        pair.run(5, || false);
        assert_eq!(events(&mut pair.client), [LinkEvent::Opened(KEY.public())]);
        assert_eq!(events(pair.server()), [LinkEvent::Opened(KEY.public())]);
        pair
    }

    fn server(&mut self) -> &mut Link {
        self.server.as_mut().unwrap()
    }

    fn run(&mut self, steps: u32, mut lose: impl FnMut() -> bool) {
        for _ in 0..steps {
            self.now += STEP;
            let mut down = Vec::new();
            while let Some(datagram) = self.client.poll_datagram(self.now) {
                if !lose() {
                    down.extend(self.deliver_up(&datagram));
                }
                self.sent_up.push(datagram);
            }
            down.extend(std::iter::from_fn(|| self.server.as_mut()?.poll_datagram(self.now)));
            for datagram in down {
                if !lose() {
                    self.client.handle(&datagram, self.now);
                }
                self.sent_down.push(datagram);
            }
        }
    }

    fn deliver_up(&mut self, datagram: &[u8]) -> Option<Vec<u8>> {
        let now = self.now;
        match self.filter.screen(datagram, address(), self.server.is_some(), now) {
            Verdict::Pass => self.server().handle(datagram, now),
            Verdict::Admit
                if self.server.as_mut().is_none_or(|link| link.yields_to(datagram, now)) =>
            {
                self.server = Link::accept(&KEY, [3; 32], datagram, now);
            }
            Verdict::Reply(reply) => return Some(reply),
            Verdict::Admit | Verdict::Ignore => {}
        }
        None
    }
}

fn events(link: &mut Link) -> Vec<LinkEvent> {
    std::iter::from_fn(|| link.poll_event()).collect()
}

#[test]
fn a_server_with_another_key_is_refused_before_anything_is_sealed_for_it() {
    let mut pair = Pair::dial(Some(SecretKey([8; 32]).public()));
    pair.run(50, || false);
    assert_eq!(events(&mut pair.client), [LinkEvent::Ended(LinkEnd::OtherKey(KEY.public()))]);
    assert!(
        pair.sent_up
            .iter()
            .all(|datagram| matches!(Datagram::read(datagram), Some(Datagram::Hello { .. })))
    );
}

#[test]
fn another_version_is_explained_to_the_client() {
    let mut pair = Pair::dial(None);
    let mut hello = pair.client.poll_datagram(pair.now).unwrap();
    hello[5] += 1;
    let mut reply = pair.deliver_up(&hello).unwrap();
    assert_eq!(
        Datagram::read(&reply),
        Some(Datagram::OtherVersion { echo: echo_of(&hello), version: PROTOCOL })
    );
    reply[9] = 9;
    pair.client.handle(&reply, pair.now);
    let [LinkEvent::Ended(end)] = events(&mut pair.client)[..] else { panic!("it did not end") };
    assert!(end.to_string().starts_with(
        "the server speaks version 9 of the protocol and this program speaks version 1"
    ));
}

#[test]
fn an_address_must_be_proven_and_no_reply_is_larger_than_its_request() {
    let pair = Pair::open();
    let (first, proven) = (&pair.sent_up[0], &pair.sent_up[1]);
    let screen = |datagram: &[u8], from: &str, now: u64| {
        pair.filter.screen(datagram, from.parse().unwrap(), false, Duration::from_secs(now))
    };
    assert_eq!(screen(proven, "127.0.0.1:4000", 0), Verdict::Admit);
    for (datagram, from, now) in [
        (first, "127.0.0.1:4000", 0),
        (proven, "127.0.0.1:4001", 0),
        (proven, "127.0.0.1:4000", 10),
        (&pair.sent_up[2], "127.0.0.1:4000", 0),
    ] {
        let Verdict::Reply(reply) = screen(datagram, from, now) else {
            panic!("{from} got in at {now} s")
        };
        assert!(reply.len() <= datagram.len());
    }
    assert!(pair.sent_down[1].len() <= proven.len(), "the welcome");
    assert_eq!(screen(&first[..100], "127.0.0.1:4000", 0), Verdict::Ignore);
}

#[test]
fn messages_of_any_size_arrive_once_and_in_order_through_heavy_loss() {
    let (mut pair, mut rng) = (Pair::open(), Rng::new(1, 0));
    let sent: Vec<Vec<u8>> = (0..200)
        .map(|index| vec![index; if index == 50 { 300_000 } else { rng.below(3000) as usize }])
        .collect();
    sent.iter().for_each(|message| pair.server().send_reliable(message));
    pair.run(3000, || rng.chance(Ratio(300)));
    assert!(events(&mut pair.client).into_iter().eq(sent.into_iter().map(LinkEvent::Reliable)));
    assert!(pair.sent_down.iter().all(|datagram| datagram.len() <= MOST_DATAGRAM_BYTES));
}

#[test]
fn a_large_message_is_paced() {
    let mut pair = Pair::open();
    pair.server().send_reliable(&[0; 1 << 20]);
    pair.sent_down.clear();
    pair.run(50, || false);
    assert!(
        (200..=270).contains(&pair.sent_down.len()),
        "{} datagrams in half a second",
        pair.sent_down.len()
    );
}

#[test]
fn both_channels_share_a_datagram_and_nothing_can_be_read_in_it() {
    let mut pair = Pair::open();
    pair.client.send_reliable(b"hunter2");
    pair.client.send_unreliable(b"north");
    pair.sent_up.clear();
    pair.run(1, || false);
    assert_eq!(
        events(pair.server()),
        [LinkEvent::Reliable(b"hunter2".to_vec()), LinkEvent::Unreliable(b"north".to_vec())]
    );
    assert_eq!(pair.sent_up.len(), 1);
    assert!(!pair.sent_up[0].windows(7).any(|bytes| bytes == b"hunter2"));
}

#[test]
fn an_unreliable_message_makes_the_same_datagrams_whether_or_not_it_is_queued() {
    let [mut queued, mut direct] = [(); 2].map(|()| {
        let mut client = Pair::open().client;
        client.send_reliable(&[7; 2000]);
        client
    });
    let now = STEP * 6;
    queued.send_unreliable(b"north");
    let sent = Vec::from_iter(std::iter::from_fn(|| queued.poll_datagram(now)));
    assert_eq!(sent.len(), 2);
    assert_eq!(Vec::from_iter(direct.datagrams(b"north", now)), sent);
}

#[test]
fn replayed_and_altered_datagrams_are_ignored() {
    let mut pair = Pair::open();
    for _ in 0..300 {
        pair.client.send_unreliable(b"north");
        pair.run(1, || false);
    }
    assert_eq!(events(pair.server()).len(), 300);
    pair.client.send_unreliable(b"south");
    let fresh = pair.client.poll_datagram(pair.now).unwrap();
    let altered = (0..fresh.len())
        .map(|index| [&fresh[..index], &[fresh[index] ^ 1], &fresh[index + 1..]].concat());
    for datagram in pair.sent_up.clone().into_iter().chain(altered) {
        pair.deliver_up(&datagram);
    }
    assert_eq!(events(pair.server()), []);
    pair.deliver_up(&fresh);
    assert_eq!(events(pair.server()), [LinkEvent::Unreliable(b"south".to_vec())]);
}

#[test]
fn an_idle_link_stays_up_and_a_silent_one_ends() {
    let mut pair = Pair::open();
    pair.run(6000, || false);
    assert_eq!(events(&mut pair.client), []);
    pair.run(530, || true);
    assert_eq!(events(&mut pair.client), [LinkEvent::Ended(LinkEnd::Silence)]);
    assert_eq!(events(pair.server()), [LinkEvent::Ended(LinkEnd::Silence)]);
}

#[test]
fn closing_delivers_the_last_message_first() {
    let mut pair = Pair::open();
    pair.server().send_reliable(b"farewell");
    let now = pair.now;
    pair.server().close(now);
    pair.run(5, || true);
    pair.run(80, || false);
    assert_eq!(
        events(&mut pair.client),
        [LinkEvent::Reliable(b"farewell".to_vec()), LinkEvent::Ended(LinkEnd::Goodbye)]
    );
    assert_eq!(events(pair.server()), [LinkEvent::Ended(LinkEnd::Closed)]);
}

#[test]
fn a_client_learns_at_once_that_the_server_restarted_but_not_from_a_stranger() {
    let mut pair = Pair::open();
    pair.client.handle(&Datagram::Unknown { echo: [0; 8] }.to_bytes(), pair.now);
    assert_eq!(events(&mut pair.client), []);
    pair.server = None;
    pair.run(26, || false);
    assert_eq!(events(&mut pair.client), [LinkEvent::Ended(LinkEnd::Forgotten)]);
}

#[test]
fn a_request_past_the_limit_or_a_bad_frame_ends_the_link() {
    let mut pair = Pair::open();
    pair.client.send_reliable(&[0; MOST_REQUEST_BYTES]);
    pair.client.send_reliable(&[0; MOST_REQUEST_BYTES + 1]);
    pair.run(5, || false);
    assert_eq!(
        events(pair.server()),
        [LinkEvent::Reliable(vec![0; MOST_REQUEST_BYTES]), LinkEvent::Ended(LinkEnd::Violation)]
    );

    let mut pair = Pair::open();
    let junk = pair.client.seal_raw(&[9; 40]).unwrap();
    pair.deliver_up(&junk);
    assert_eq!(events(pair.server()), [LinkEvent::Ended(LinkEnd::Violation)]);
}
