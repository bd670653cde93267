//! The fuzz harness: a server and three clients, with forged packets injected between them.
//!
//! The first client's packets are never forged, and it must stay connected throughout.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use waystone_core::bot::{Bot, Profile};
use waystone_core::{Atlas, Character, Realm, Scope};

use crate::link::{
    HandshakeFilter, Link, LinkEnd, LinkEvent, MOST_DATAGRAM_BYTES, SecretKey, Verdict,
};
use crate::{
    Asset, AssetLibrary, Client, ContentCache, Credentials, Entropy, LinkId, Parcel, Presence,
    Proof, Server, ServerEvent, Status, TICK, Token,
};

const KEY: SecretKey = SecretKey([1; 32]);

/// Where a forged packet is injected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// Before decryption.
    Datagram,
    /// Just after decryption.
    Frame,
    /// After the channels.
    Message,
}

/// Takes a real packet, and may return a forged one to deliver before it. It is called until it
/// returns `None`.
pub type Forger<'a> = &'a mut dyn FnMut(Layer, &[u8]) -> Option<Vec<u8>>;

/// A server and three clients, the last of whom is in a dungeon.
#[derive(Debug)]
pub struct Harness {
    realm: Realm,
    server: Server,
    peers: Vec<Peer>,
    cache: Arc<dyn ContentCache>,
    filter: HandshakeFilter,
    entropy: Entropy,
    links: u64,
    /// How many files the first client has downloaded.
    downloaded: u32,
    now: Duration,
}

#[derive(Debug)]
struct Peer {
    bot: Bot,
    client: Client,
    client_link: Option<Link>,
    server_link: Option<(LinkId, Link)>,
}

impl Harness {
    /// A harness in which no client has dialled yet.
    pub fn new(atlas: Arc<Atlas>, cache: Arc<dyn ContentCache>) -> Self {
        let (realm, mut entropy, now) = (Realm::new(atlas), Entropy::new([0; 32]), Duration::ZERO);
        let peer = |(profile, number): (Profile, u32)| {
            let bot = Bot::new(profile, 1, "p", number).expect("the name is plain");
            Peer { client: client(&bot, &cache, now), bot, client_link: None, server_link: None }
        };
        let peers =
            [(Profile::Crowd, 1), (Profile::Play, 2), (Profile::Twitch, 3)].map(peer).into();
        let (mut server, filter) = (Server::new(&realm, now), HandshakeFilter::new(&mut entropy));
        server.set_standbys(vec!["192.0.2.3:7777".into(), "standby.example:7777".into()]);
        Self { realm, server, peers, cache, filter, entropy, links: 0, downloaded: 0, now }
    }

    /// Runs one tick, and checks the invariants that no forged packet may break.
    pub fn tick(&mut self, forger: Forger<'_>) {
        self.now += TICK;
        self.change_files();
        self.send_to_server(0, &mut |_, _| None);
        (1..3).for_each(|index| self.send_to_server(index, forger));
        self.admit();
        let mut inputs = Vec::new();
        self.server.collect_inputs(&self.realm, self.now, &mut inputs);
        self.realm.step(&inputs);
        let mut parcels = self.server.take_parcels();
        self.server.publish(&self.realm, self.realm.tick(), |batch| parcels.extend(batch));
        self.server.publish_assets();
        parcels.extend(self.server.take_parcels());
        self.send_to_client(0, &parcels, &mut |_, _| None);
        (1..3).for_each(|index| self.send_to_client(index, &parcels, forger));

        let honest = &self.peers[0].client;
        assert!(self.realm.tick().0 < 10 || honest.status() == Status::Playing);
        assert_eq!(honest.stats().reconnects, 0);
        assert!(self.server.population() <= 3);
    }

    /// Gives the server new files now and then, and has every client fetch them.
    fn change_files(&mut self) {
        let tick = self.realm.tick().0;
        if tick.is_multiple_of(25) {
            let file = |size: usize| (format!("{size}.glb"), vec![tick as u8; size]);
            let library = AssetLibrary::new(self.realm.atlas().content(), [9, 9000].map(file));
            self.server.set_assets(library.into(), Entropy::new(self.entropy.draw()));
        }
        for (index, peer) in self.peers.iter_mut().enumerate() {
            let downloads = peer.client.downloads();
            downloads.subscribe();
            while let Some((asset, bytes)) = downloads.poll_file() {
                assert!(bytes.as_ref().map_or(index > 0, |bytes| Asset::of(bytes) == asset));
                self.downloaded += u32::from(index == 0);
            }
            if let Some(manifest) = downloads.poll_manifest().cloned() {
                downloads.fetch(manifest.files().values().copied());
            }
        }
        // The first files may wait behind the content until they are replaced.
        assert!(u64::from(self.downloaded) >= (tick / 25).saturating_sub(1) * 2);
    }

    fn send_to_server(&mut self, index: usize, forger: Forger<'_>) {
        let (peer, now) = (&mut self.peers[index], self.now);
        if matches!(peer.client.status(), Status::Ended(_) | Status::Lobby) {
            peer.client = client(&peer.bot, &self.cache, now);
            peer.server_link.take().into_iter().for_each(|(id, _)| {
                self.server.handle(id, LinkEvent::Ended(LinkEnd::Silence), now)
            });
        }
        if let Some(pinned) = peer.client.poll_dial(now) {
            peer.client_link = Some(Link::dial(pinned, self.entropy.draw(), now));
        }
        if let Some(view) = peer.client.view(Scope::Zone) {
            let decision = peer.bot.think(&view);
            peer.client.set_intent(decision.intent);
            decision.command.into_iter().for_each(|command| _ = peer.client.command(command, now));
        }
        while peer.client.poll_notice().is_some() {}
        let (parcel, Some(client_link)) = (peer.client.poll(now), &mut peer.client_link) else {
            return;
        };
        let from = SocketAddr::from(([192, 0, 2, 2], index as u16));
        for datagram in transmit(client_link, Some(&parcel), now, forger) {
            match self.filter.screen(&datagram, from, peer.server_link.is_some(), now) {
                Verdict::Pass => {
                    peer.server_link.iter_mut().for_each(|(_, link)| link.handle(&datagram, now))
                }
                Verdict::Reply(reply) => {
                    assert!(reply.len() <= datagram.len());
                    client_link.handle(&reply, now);
                }
                Verdict::Admit
                    if peer
                        .server_link
                        .as_mut()
                        .is_none_or(|(_, link)| link.yields_to(&datagram, now)) =>
                {
                    self.links += 1;
                    let link = Link::accept(&KEY, self.entropy.draw(), &datagram, now);
                    let old = std::mem::replace(
                        &mut peer.server_link,
                        link.map(|link| (LinkId(self.links), link)),
                    );
                    old.into_iter().for_each(|(id, _)| {
                        self.server.handle(id, LinkEvent::Ended(LinkEnd::Silence), now)
                    });
                }
                Verdict::Admit | Verdict::Ignore => {}
            }
        }
        if let Some((id, server_link)) = &mut peer.server_link
            && deliver(server_link, forger, |event| self.server.handle(*id, event, now))
        {
            peer.server_link = None;
        }
    }

    fn send_to_client(&mut self, index: usize, parcels: &[(LinkId, Parcel)], forger: Forger<'_>) {
        let (Peer { client, client_link: Some(client_link), server_link, .. }, now) =
            (&mut self.peers[index], self.now)
        else {
            return;
        };
        if let Some((id, server_link)) = server_link {
            let ours = parcels.iter().filter(|(link, _)| link == id).map(|(_, parcel)| parcel);
            transmit(server_link, ours, now, forger)
                .iter()
                .for_each(|datagram| client_link.handle(datagram, now));
        }
        deliver(client_link, forger, |event| client.handle(event, now));
    }

    /// Logs each link in as its own bot's character, whatever name it sent.
    fn admit(&mut self) {
        while let Some(event) = self.server.poll_event() {
            let ServerEvent::LogIn(link, _) = event else { continue };
            let is_theirs =
                |peer: &Peer| peer.server_link.as_ref().is_some_and(|(id, _)| *id == link);
            let Some(index) = self.peers.iter().position(is_theirs) else { continue };
            let (name, token) = (self.peers[index].bot.name(), Token(self.entropy.draw()));
            let (atlas, mut character) = (self.realm.atlas(), Character::new(name));
            let gates =
                atlas.island(atlas.content().world.start).map_or(&[][..], |start| start.gates());
            let gate = gates
                .iter()
                .find(|gate| atlas.island(gate.leads_to).is_some_and(|land| land.is_dungeon()));
            if let Some(gate) = gate.filter(|_| index == 2) {
                (character.land, character.position) = (atlas.content().world.start, gate.at);
            }
            match self.server.presence(name) {
                None => self.server.join(link, character, token),
                Some(Presence::Leaving) => {
                    self.server.deny(link, crate::Denial { reason: String::new(), passing: false })
                }
                Some(_) => self.server.attach(link, name, token, false),
            }
        }
    }
}

fn client(bot: &Bot, cache: &Arc<dyn ContentCache>, now: Duration) -> Client {
    Client::new(
        Some(Credentials { name: bot.name(), proof: Proof::Guest }),
        None,
        Arc::clone(cache),
        now,
    )
}

/// The datagrams that `link` sends for `parcels`, with forgeries among them.
fn transmit<'a>(
    link: &mut Link,
    parcels: impl IntoIterator<Item = &'a Parcel>,
    now: Duration,
    forger: Forger<'_>,
) -> Vec<Vec<u8>> {
    let mut datagrams = Vec::new();
    let mut newest: &[u8] = &[];
    for Parcel { reliable, unreliable, close } in parcels {
        reliable.iter().for_each(|message| link.send_reliable(message));
        if let Some(message) = unreliable {
            newest = message;
            // A frame with no acknowledgement, no chunk and no goodbye.
            let frame = [&[0, 0, 0], &message[..]].concat();
            datagrams.extend(std::iter::from_fn(|| link.seal_raw(&forger(Layer::Frame, &frame)?)));
        }
        if *close {
            link.close(now);
        }
    }
    for datagram in link.datagrams(newest, now) {
        assert!(datagram.len() <= MOST_DATAGRAM_BYTES);
        datagrams.extend(std::iter::from_fn(|| forger(Layer::Datagram, &datagram)));
        datagrams.push(datagram);
    }
    datagrams
}

/// Passes on `link`'s events, with forgeries among them, and returns whether the link has ended.
fn deliver(link: &mut Link, forger: Forger<'_>, mut on_event: impl FnMut(LinkEvent)) -> bool {
    let mut ended = false;
    while let Some(event) = link.poll_event() {
        match &event {
            LinkEvent::Reliable(message) => std::iter::from_fn(|| forger(Layer::Message, message))
                .map(LinkEvent::Reliable)
                .for_each(&mut on_event),
            LinkEvent::Unreliable(message) => {
                std::iter::from_fn(|| forger(Layer::Message, message))
                    .map(LinkEvent::Unreliable)
                    .for_each(&mut on_event)
            }
            LinkEvent::Opened(_) => {}
            LinkEvent::Ended(_) => ended = true,
        }
        on_event(event);
    }
    ended
}

/// A changed copy of `packet`. `choose` gives a number below its argument.
pub fn mutate(packet: &[u8], mut choose: impl FnMut(usize) -> usize) -> Vec<u8> {
    let mut bytes = packet.to_vec();
    for _ in 0..=choose(3) {
        let (at, value) = (choose(bytes.len() + 1), choose(256) as u8);
        match (choose(6), bytes.get_mut(at)) {
            (0, Some(byte)) => *byte ^= 1 << (value % 8),
            (1, Some(byte)) => *byte = value,
            (2, Some(_)) => _ = bytes.remove(at),
            (3, _) => bytes.truncate(at),
            // The widest numbers that the codec has.
            (4, _) => {
                _ = bytes.splice(
                    at..bytes.len().min(at + 1),
                    [251 + value % 3].into_iter().chain([255; 8]).take(1 + (2 << (value % 3))),
                )
            }
            _ => bytes.insert(at, value),
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use waystone_core::Rng;
    use waystone_core::codec::decode;

    use super::*;
    use crate::MemoryCache;
    use crate::message::{ToClient, ToServer};

    /// Returns how many forged packets were injected before decryption, just after it, and after
    /// the channels.
    fn forge(total: u32) -> [u32; 3] {
        let atlas = Atlas::new(1, waystone_content::default_game()).unwrap();
        let mut harness = Harness::new(atlas, Arc::new(MemoryCache::default()));
        let (mut rng, mut forged) = (Rng::new(1, 0), [0; 3]);
        let (mut requests, mut pieces) = (0, 0);
        while forged.iter().sum::<u32>() < total {
            harness.tick(&mut |layer, packet| {
                (rng.below(100) < [75, 8, 20][layer as usize]).then(|| {
                    forged[layer as usize] += 1;
                    if layer == Layer::Message {
                        requests += u32::from(matches!(decode(packet), Ok(ToServer::NeedPiece(_))));
                        pieces += u32::from(matches!(decode(packet), Ok(ToClient::Piece { .. })));
                    }
                    mutate(packet, |below| rng.below(below as u32) as usize)
                })
            });
        }
        assert!(requests > 0 && pieces > 0, "no download was forged");
        forged
    }

    #[test]
    fn mutated_packets_panic_neither_end_and_disturb_nobody_else() {
        assert!(forge(30_000).iter().all(|&count| count > 100));
    }

    #[test]
    #[ignore = "takes a minute"]
    fn a_million_mutated_packets_panic_neither_end_and_disturb_nobody_else() {
        assert!(forge(1_000_000).iter().all(|&count| count > 3000));
    }
}
