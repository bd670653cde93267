//! Our laminar `Connection`, which holds a [`Link`], and the manager that holds those.
//!
//! laminar's own connection has no resend timer, handshake or encryption. It also keeps private the
//! trait that a connection's events need, so its `Packet` stands in: the unreliable and the ordered
//! kinds are the two channels, and the unordered kind holds an encoded [`Order`] or [`LinkEvent`].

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

use crate::gate::Gate;
use crate::{Traffic, Transport};

const OUR_OWN: &str = "this module encoded it";

/// What a connection can be told, besides to send.
#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    Dial { pinned: Option<PublicKey>, seed: [u8; 32] },
    Accept { key: SecretKey, seed: [u8; 32], hello: Vec<u8> },
    Close,
}

/// The links of one socket, by address.
#[derive(Debug)]
pub(crate) struct Wires<T: Transport> {
    manager: ConnectionManager<Gate<T>, Wire>,
    /// laminar wants instants. Only their differences matter, so virtual time works too.
    origin: Instant,
}

impl<T: Transport> Wires<T> {
    pub(crate) fn new(transport: T, filter: Option<HandshakeFilter>) -> Self {
        let manager = ConnectionManager::new(Gate::new(transport, filter), Config::default());
        Self { manager, origin: Instant::now() }
    }

    pub(crate) fn gate(&mut self) -> &mut Gate<T> {
        self.manager.socket_mut()
    }

    pub(crate) fn traffic(&self) -> Traffic {
        self.manager.socket().traffic
    }

    pub(crate) fn order(&mut self, to: SocketAddr, order: &Order) {
        self.gate().linked.insert(to);
        self.queue(Packet::reliable_unordered(to, codec::encode(order)));
    }

    pub(crate) fn send(&mut self, to: SocketAddr, parcel: Parcel) {
        for message in parcel.reliable {
            self.queue(Packet::reliable_ordered(to, message, None));
        }
        if let Some(message) = parcel.unreliable {
            self.queue(Packet::unreliable(to, message));
        }
        if parcel.close {
            self.order(to, &Order::Close);
        }
    }

    /// Receives up to `allowance` datagrams, and then sends what is due.
    pub(crate) fn poll(&mut self, now: Duration, allowance: usize) {
        let gate = self.gate();
        (gate.now, gate.allowance) = (now, allowance);
        self.manager.manual_poll(self.origin + now);
    }

    /// The next thing that a link said. Take them all after each poll.
    pub(crate) fn next_event(&mut self) -> Option<(SocketAddr, LinkEvent)> {
        loop {
            match self.manager.event_receiver().try_recv().ok()? {
                SocketEvent::Packet(packet) => return Some((packet.addr(), unpack(&packet))),
                SocketEvent::Disconnect(address) => _ = self.gate().linked.remove(&address),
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
        _ => codec::decode(packet.payload()).expect(OUR_OWN),
    }
}

/// laminar visits every one at each poll, so it is small, and knows when it has nothing to do.
#[derive(Debug)]
struct Wire {
    address: SocketAddr,
    born: Instant,
    idle_until: Instant,
    link: Option<Box<Link>>,
}

impl Wire {
    fn obey(
        &mut self,
        messenger: &mut impl ConnectionMessenger<SocketEvent>,
        order: Order,
        now: Duration,
    ) {
        match (order, &mut self.link) {
            (Order::Dial { pinned, seed }, link) => {
                *link = Some(Link::dial(pinned, seed, now).into())
            }
            (Order::Accept { key, seed, hello }, link) => {
                if link.as_mut().is_none_or(|link| link.yields_to(&hello, now)) {
                    *link = Link::accept(&key, seed, &hello, now).map(Box::new);
                    let ended = pack(self.address, LinkEvent::Ended(LinkEnd::Silence));
                    messenger.send_event(&self.address, ended);
                }
            }
            (Order::Close, Some(link)) => link.close(now),
            (Order::Close, None) => {}
        }
    }

    fn pass_on_events(&mut self, messenger: &mut impl ConnectionMessenger<SocketEvent>) {
        while let Some(event) = self.link.as_deref_mut().and_then(Link::poll_event) {
            if matches!(event, LinkEvent::Ended(_)) {
                self.link = None;
            }
            messenger.send_event(&self.address, pack(self.address, event));
        }
    }
}

impl Connection for Wire {
    type SendEvent = Packet;
    type ReceiveEvent = SocketEvent;

    fn create_connection(
        _: &mut impl ConnectionMessenger<SocketEvent>,
        address: SocketAddr,
        born: Instant,
    ) -> Self {
        Self { address, born, idle_until: born, link: None }
    }

    /// The endpoint limits handshakes. laminar's own count of them can underflow.
    fn is_established(&self) -> bool {
        true
    }

    fn should_drop(
        &mut self,
        messenger: &mut impl ConnectionMessenger<SocketEvent>,
        _: Instant,
    ) -> bool {
        if self.link.is_none() {
            messenger.send_event(&self.address, SocketEvent::Disconnect(self.address));
        }
        self.link.is_none()
    }

    fn process_packet(
        &mut self,
        messenger: &mut impl ConnectionMessenger<SocketEvent>,
        datagram: &[u8],
        time: Instant,
    ) {
        self.idle_until = time;
        if let Some(link) = &mut self.link {
            link.handle(datagram, time - self.born);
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
        match (packet.delivery_guarantee(), packet.order_guarantee(), &mut self.link) {
            (DeliveryGuarantee::Reliable, OrderingGuarantee::None, _) => {
                let order = codec::decode(packet.payload()).expect(OUR_OWN);
                self.obey(messenger, order, time - self.born);
            }
            (DeliveryGuarantee::Reliable, _, Some(link)) => link.send_reliable(packet.payload()),
            (DeliveryGuarantee::Unreliable, _, Some(link)) => {
                link.send_unreliable(packet.payload())
            }
            (_, _, None) => {}
        }
    }

    fn update(&mut self, messenger: &mut impl ConnectionMessenger<SocketEvent>, time: Instant) {
        if time < self.idle_until {
            return;
        }
        let now = time - self.born;
        while let Some(datagram) = self.link.as_mut().and_then(|link| link.poll_datagram(now)) {
            messenger.send_packet(&self.address, &datagram);
        }
        self.idle_until = self.born + self.link.as_ref().map_or(now, |link| link.next_wake());
        self.pass_on_events(messenger);
    }
}
