//! A client and a server with fixed keys, each of which can be given the other's recorded datagrams.

use std::sync::Arc;
use std::time::Duration;

use waystone_core::{Atlas, Character, Command, Content, Input, Realm, Rules};

use crate::link::{Link, SecretKey};
use crate::{
    Client, Credentials, LinkId, MemoryCache, Notice, Parcel, Proof, Server, ServerEvent, TICK,
    Token,
};

pub(super) const KEY: SecretKey = SecretKey([1; 32]);
const CLIENT_SEED: [u8; 32] = [2; 32];
const SERVER_SEED: [u8; 32] = [3; 32];

/// The content, the inputs that join the other players, the character who logs in, and each tick's
/// datagrams to and from the server.
pub(super) type Session = (Content, Vec<Input>, Character, Vec<[Vec<Vec<u8>>; 2]>);

pub(super) struct ClientEnd {
    pub(super) client: Client,
    link: Link,
    pub(super) notices: Vec<Notice>,
}

impl ClientEnd {
    pub(super) fn new(character: &Character) -> Self {
        let credentials = Credentials { name: character.sheet.name, proof: Proof::Guest };
        let cache = Arc::new(MemoryCache::default());
        let mut client = Client::new(Some(credentials), None, cache, Duration::ZERO);
        let pinned = client.poll_dial(Duration::ZERO).unwrap();
        Self { client, link: Link::dial(pinned, CLIENT_SEED, Duration::ZERO), notices: Vec::new() }
    }

    pub(super) fn send(&mut self, tick: u32, command: Option<Command>) -> Vec<Vec<u8>> {
        command.into_iter().for_each(|command| _ = self.client.command(command, TICK * tick));
        transmit(&mut self.link, [self.client.poll(TICK * tick)], tick)
    }

    pub(super) fn receive(&mut self, tick: u32, datagrams: &[Vec<u8>]) {
        datagrams.iter().for_each(|datagram| self.link.handle(datagram, TICK * tick));
        while let Some(event) = self.link.poll_event() {
            self.client.handle(event, TICK * tick);
        }
        self.notices.extend(std::iter::from_fn(|| self.client.poll_notice()));
    }
}

pub(super) struct ServerEnd {
    pub(super) realm: Realm,
    pub(super) server: Server,
    link: Option<Link>,
    character: Character,
}

impl ServerEnd {
    pub(super) fn new(
        rules: Rules,
        content: Content,
        others: &[Input],
        character: Character,
    ) -> Self {
        let mut realm = Realm::new(Atlas::under(rules, 1, content).unwrap());
        realm.step(others);
        Self { server: Server::new(&realm, Duration::ZERO), realm, link: None, character }
    }

    pub(super) fn tick(&mut self, tick: u32, datagrams: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let now = TICK * tick;
        for datagram in datagrams {
            match &mut self.link {
                Some(link) => link.handle(datagram, now),
                None => self.link = Link::accept(&KEY, SERVER_SEED, datagram, now),
            }
        }
        let Some(link) = &mut self.link else { return Vec::new() };
        while let Some(event) = link.poll_event() {
            self.server.handle(LinkId(1), event, now);
        }
        if let Some(ServerEvent::LogIn(link, credentials)) = self.server.poll_event() {
            assert_eq!(credentials.name, self.character.sheet.name);
            self.server.join(link, self.character.clone(), Token([4; 32]));
        }
        let (mut inputs, mut parcels) = (Vec::new(), self.server.take_parcels());
        self.server.collect_inputs(&self.realm, now, &mut inputs);
        self.realm.step(&inputs);
        self.server.publish(&self.realm, self.realm.tick(), |batch| parcels.extend(batch));
        self.server.publish_assets();
        parcels.extend(self.server.take_parcels());
        transmit(link, parcels.into_iter().map(|(_, parcel)| parcel), tick)
    }
}

fn transmit(link: &mut Link, parcels: impl IntoIterator<Item = Parcel>, tick: u32) -> Vec<Vec<u8>> {
    let mut newest = Vec::new();
    for parcel in parcels {
        parcel.reliable.iter().for_each(|message| link.send_reliable(message));
        newest = parcel.unreliable.unwrap_or(newest);
    }
    link.datagrams(&newest, TICK * tick).collect()
}
