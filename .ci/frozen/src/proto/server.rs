//! The server, and what it shares with the client.

use std::fmt::Debug;
use std::time::Duration;
use std::{error, hash};

use net_proto::link::{LinkEvent, PublicKey};
use net_proto::{
    COMMAND_WINDOW, Credentials, Denial, Entropy, Farewell, LinkId, Parcel, Password, Presence,
    Proof, Server, ServerEvent, TICK, Token, WorldListing,
};
use waystone_core::{Character, Input, Name, PlayerId, Realm, Tick};

use crate::released::{Plain, Serde};

released! {
    struct LinkId(u64);
    impl LinkId: Plain, Copy, Ord, hash::Hash;

    enum ServerEvent { LogIn(LinkId, Credentials), Desync(Name, Tick), .. }
    impl ServerEvent: Plain;

    enum Presence { Connected, Lingering, Leaving }
    impl Presence: Plain, Copy;

    impl Server: Debug, Send, Sync;
    impl Server {
        fn new(realm: &Realm, now: Duration) -> Server;
        fn join(&mut self, link: LinkId, character: Character, token: Token);
        fn attach(&mut self, link: LinkId, name: Name, token: Token, resumed: bool);
        fn deny(&mut self, link: LinkId, denial: Denial);
        fn is_waiting(&self, link: LinkId) -> bool;
        generic fn publish(
            &mut self,
            realm: &Realm,
            durable: Tick,
            send: impl FnMut(Vec<(LinkId, Parcel)>),
        );
        fn release(&mut self, durable: Tick);
        fn is_holding(&mut self) -> bool;
        fn handle(&mut self, link: LinkId, event: LinkEvent, now: Duration);
        fn collect_inputs(&mut self, realm: &Realm, now: Duration, inputs: &mut Vec<Input>);
        fn take_parcels(&mut self) -> Vec<(LinkId, Parcel)>;
        fn poll_event(&mut self) -> Option<ServerEvent>;
        fn set_worlds(&mut self, worlds: Vec<WorldListing>);
        fn set_thrift(&mut self, thrift: u32);
        fn set_parallel(&mut self, parallel: bool);
        fn population(&self) -> usize;
        generic fn roll_call(&self) -> impl Iterator<Item = (Name, PlayerId, Presence)> + Send;
        fn presence(&self, name: Name) -> Option<Presence>;
        fn expel(&mut self, name: Name, why: Farewell);
        fn forget(&mut self, player: PlayerId);
        fn close_all(&mut self, empty: bool);
    }

    const COMMAND_WINDOW: usize;

    struct Password(String);
    impl Password: Plain, Serde;

    struct Token([u8; 32]);
    impl Token: Plain, Copy, Serde;

    struct Credentials { name: Name, proof: Proof }
    impl Credentials: Plain, Serde;

    enum Proof { Guest, Register(Password), Password(Password), Resume(Token), .. }
    impl Proof: Plain, Serde;

    struct Denial { reason: String, passing: bool }
    impl Denial: Plain, Serde;

    struct WorldListing {
        name: String,
        address: String,
        key: Option<PublicKey>,
        players: u32,
        here: bool,
    }
    impl WorldListing: Plain, Serde;

    enum Farewell { Restarting, Replaced, Kicked, Banned, Idle, Violation, Fault, .. }
    impl Farewell: Plain, Serde, error::Error;

    struct Parcel { reliable: Vec<Vec<u8>>, unreliable: Option<Vec<u8>>, close: bool, .. }
    impl Parcel: Plain, Default;
    impl Parcel {
        fn is_empty(&self) -> bool;
    }

    impl Entropy: Debug, Send, Sync;
    impl Entropy {
        fn new(seed: [u8; 32]) -> Entropy;
        fn draw(&mut self) -> [u8; 32];
    }

    const TICK: Duration;
}
