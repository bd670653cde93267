//! Our laminar `Connection`, which holds a [`Link`], and the manager that holds those.
//!
//! laminar's own connection has no resend timer, handshake or encryption. It also keeps private the
//! trait that a connection's events need, so its `Packet` stands in: the unreliable and the ordered
//! kinds are the two channels, and the unordered kind holds an encoded [`Control`] or
//! [`LinkEvent`].

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use laminar::{
    Config, Connection, ConnectionManager, ConnectionMessenger, DeliveryGuarantee,
    OrderingGuarantee, Packet, SocketEvent,
};
use net_proto::Parcel;
use net_proto::link::{HandshakeFilter, Link, LinkEnd, LinkEvent, PublicKey, SecretKey};
use serde::{Deserialize, Serialize};
use waystone_core::codec;

use crate::filtered_socket::FilteredSocket;
use crate::{Traffic, Transport};

const ENCODED_HERE: &str = "this module encoded it";

/// A control message: anything that a connection is asked to do other than send data.
#[derive(Serialize, Deserialize)]
pub(crate) enum Control {
    Dial { pinned: Option<PublicKey>, seed: [u8; 32], gently: bool },
    Accept { key: SecretKey, seed: [u8; 32], hello: Vec<u8> },
    Close,
    Abandon,
}

/// The links of one socket, by address.
#[derive(Debug)]
pub(crate) struct Connections<T: Transport> {
    manager: ConnectionManager<FilteredSocket<T>, LinkConnection>,
    /// laminar wants instants. Only their differences matter, so virtual time works too.
    origin: Instant,
}

impl<T: Transport> Connections<T> {
    pub(crate) fn new(transport: T, filter: Option<HandshakeFilter>) -> Self {
        let manager =
            ConnectionManager::new(FilteredSocket::new(transport, filter), Config::default());
        Self { manager, origin: Instant::now() }
    }

    pub(crate) fn socket(&mut self) -> &mut FilteredSocket<T> {
        self.manager.socket_mut()
    }

    pub(crate) fn traffic(&self) -> Traffic {
        self.manager.socket().traffic
    }

    pub(crate) fn control(&mut self, to: SocketAddr, control: &Control) {
        self.socket().linked.entry(to).or_default();
        self.queue(Packet::reliable_unordered(to, codec::encode(control)));
    }

    pub(crate) fn send(&mut self, to: SocketAddr, parcel: Parcel) {
        for message in parcel.reliable {
            self.queue(Packet::reliable_ordered(to, message, None));
        }
        if let Some(message) = parcel.unreliable {
            self.queue(Packet::unreliable(to, message));
        }
        if parcel.close {
            self.control(to, &Control::Close);
        }
    }

    /// Receives up to `receive_limit` datagrams, and then sends what is due.
    pub(crate) fn poll(&mut self, now: Duration, receive_limit: usize) {
        let socket = self.socket();
        (socket.now, socket.receive_limit) = (now, receive_limit);
        self.manager.manual_poll(self.origin + now);
    }

    /// The next event from any link. Take them all after each poll.
    pub(crate) fn next_event(&mut self) -> Option<(SocketAddr, LinkEvent)> {
        loop {
            match self.manager.event_receiver().try_recv().ok()? {
                SocketEvent::Packet(packet) => return Some((packet.addr(), unpack(&packet))),
                SocketEvent::Disconnect(address) => _ = self.socket().linked.remove(&address),
                SocketEvent::Connect(_) | SocketEvent::Timeout(_) => {}
            }
        }
    }

    fn queue(&self, packet: Packet) {
        self.manager.event_sender().send(packet).expect("the manager holds the receiver");
    }
}

fn pack(address: SocketAddr, event: LinkEvent) -> SocketEvent {
    SocketEvent::Packet(match event {
        LinkEvent::Unreliable(message) => Packet::unreliable(address, message),
        LinkEvent::Reliable(message) => Packet::reliable_ordered(address, message, None),
        event => Packet::reliable_unordered(address, codec::encode(&event)),
    })
}

fn unpack(packet: &Packet) -> LinkEvent {
    match (packet.delivery_guarantee(), packet.order_guarantee()) {
        (DeliveryGuarantee::Unreliable, _) => LinkEvent::Unreliable(packet.payload().to_vec()),
        (_, OrderingGuarantee::Ordered(_)) => LinkEvent::Reliable(packet.payload().to_vec()),
        _ => codec::decode(packet.payload()).expect(ENCODED_HERE),
    }
}

/// One peer's link, as a laminar connection. laminar visits every connection at each poll, so this
/// is kept small, and skips its work until `idle_until`.
#[derive(Debug)]
struct LinkConnection {
    idle_until: Instant,
    has_link: bool,
    peer: Box<Peer>,
}

#[derive(Debug)]
struct Peer {
    address: SocketAddr,
    created: Instant,
    link: Option<Link>,
}

impl Peer {
    fn apply(
        &mut self,
        messenger: &mut impl ConnectionMessenger<SocketEvent>,
        control: Control,
        now: Duration,
    ) {
        match (control, &mut self.link) {
            (Control::Dial { pinned, seed, gently }, link) => {
                let dial = if gently { Link::dial_gently } else { Link::dial };
                *link = Some(dial(pinned, seed, now))
            }
            (Control::Accept { key, seed, hello }, link) => {
                if link.as_mut().is_none_or(|link| link.yields_to(&hello, now)) {
                    *link = Link::accept(&key, seed, &hello, now);
                    let ended = pack(self.address, LinkEvent::Ended(LinkEnd::Silence));
                    messenger.send_event(&self.address, ended);
                }
            }
            (Control::Close, Some(link)) => link.close(now),
            (Control::Close, None) => {}
            (Control::Abandon, link) => *link = None,
        }
    }
}

impl LinkConnection {
    /// Sends what is due, with `unreliable` if that is not empty.
    fn transmit(
        &mut self,
        messenger: &mut impl ConnectionMessenger<SocketEvent>,
        unreliable: &[u8],
        time: Instant,
    ) {
        let Peer { address, created, link } = &mut *self.peer;
        if let Some(link) = link {
            for datagram in link.datagrams(unreliable, time - *created) {
                messenger.send_packet(address, &datagram);
            }
            self.idle_until = *created + link.next_wake();
        }
        self.pass_on_events(messenger);
    }

    fn pass_on_events(&mut self, messenger: &mut impl ConnectionMessenger<SocketEvent>) {
        let Peer { address, link, .. } = &mut *self.peer;
        while let Some(event) = link.as_mut().and_then(Link::poll_event) {
            if matches!(event, LinkEvent::Ended(_)) {
                *link = None;
            }
            messenger.send_event(address, pack(*address, event));
        }
        self.has_link = link.is_some();
    }
}

impl Connection for LinkConnection {
    type SendEvent = Packet;
    type ReceiveEvent = SocketEvent;

    fn create_connection(
        _: &mut impl ConnectionMessenger<SocketEvent>,
        address: SocketAddr,
        created: Instant,
    ) -> Self {
        let peer = Box::new(Peer { address, created, link: None });
        Self { idle_until: created, has_link: false, peer }
    }

    /// The endpoint limits handshakes. laminar's own count of them can underflow.
    fn is_established(&self) -> bool {
        true
    }

    #[inline]
    fn should_drop(
        &mut self,
        messenger: &mut impl ConnectionMessenger<SocketEvent>,
        _: Instant,
    ) -> bool {
        if !self.has_link {
            messenger.send_event(&self.peer.address, SocketEvent::Disconnect(self.peer.address));
        }
        !self.has_link
    }

    fn process_packet(
        &mut self,
        messenger: &mut impl ConnectionMessenger<SocketEvent>,
        datagram: &[u8],
        time: Instant,
    ) {
        self.idle_until = time;
        if let Some(link) = &mut self.peer.link {
            link.handle(datagram, time - self.peer.created);
        }
        self.pass_on_events(messenger);
    }

    fn process_event(
        &mut self,
        messenger: &mut impl ConnectionMessenger<SocketEvent>,
        packet: Packet,
        time: Instant,
    ) {
        self.idle_until = time;
        match (packet.delivery_guarantee(), packet.order_guarantee(), &mut self.peer.link) {
            (DeliveryGuarantee::Reliable, OrderingGuarantee::None, _) => {
                let control = codec::decode(packet.payload()).expect(ENCODED_HERE);
                self.peer.apply(messenger, control, time - self.peer.created);
            }
            (DeliveryGuarantee::Reliable, _, Some(link)) => link.send_reliable(packet.payload()),
            (DeliveryGuarantee::Reliable, _, None) => {}
            // It is the last message of its parcel, so it is sealed while the link is in the cache.
            (DeliveryGuarantee::Unreliable, ..) => self.transmit(messenger, packet.payload(), time),
        }
    }

    #[inline]
    fn update(&mut self, messenger: &mut impl ConnectionMessenger<SocketEvent>, time: Instant) {
        if time >= self.idle_until {
            self.transmit(messenger, &[], time);
        }
    }
}
