//! `net-bots`.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::net::SocketAddr;
use std::time::Duration;
use std::{error, io};

use net_bots::{Error, Figures, Pilot, Plan, Swarm, Tally};
use net_proto::{Client, Credentials, Notice, Proof, Ticket};
use serde::Serialize;
use waystone_core::bot::{Bot, Profile};
use waystone_core::{Command, Name, WordError};

use crate::released::Plain;

released! {
    struct Figures {
        connected: u32,
        dropped: u32,
        troubles: BTreeMap<String, u32>,
        down_bytes_per_second: f64,
        up_bytes_per_second: f64,
        down_bytes_per_second_most: f64,
        longest_datagram: usize,
        world_age_ms_p50: f64,
        world_age_ms_p99: f64,
        longest_pause_ms: f64,
        commands_sent: u64,
        commands_answered: u64,
        commands_failed: u64,
        corrections: u64,
        rollbacks: u64,
        desyncs: u64,
        reconnects: u64,
        ..
    }
    impl Figures: Clone, Debug, Default, PartialEq, Send, Sync, Serialize, Display;

    struct Tally { sent: u64, answered: u64, failed: u64, .. }
    impl Tally: Plain, Copy, Default;

    impl Pilot: Debug, Send, Sync;
    impl Pilot {
        fn new(bot: Bot, proof: Proof) -> Pilot;
        fn credentials(&self) -> &Credentials;
        generic fn steer(&mut self, client: &mut Client, now: Duration, watch: impl FnMut(&Notice));
        fn command(&mut self, client: &mut Client, command: Command, now: Duration) -> Ticket;
        fn rest(&mut self);
        fn is_resting(&self) -> bool;
        fn tally(&self) -> Tally;
        fn denial(&self) -> Option<&str>;
        fn has_given_up(&self, client: &Client) -> bool;
    }

    struct Plan {
        server: SocketAddr,
        count: u32,
        profile: Profile,
        prefix: String,
        seed: u64,
        proof: Proof,
        ..
    }
    impl Plan: Clone, Debug, Send, Sync;
    impl Plan {
        fn new(server: SocketAddr, count: u32) -> Plan;
    }

    enum Error { Name(WordError), Socket(u32, io::Error), .. }
    impl Error: Send, Sync, error::Error, From<WordError>;

    impl Swarm: Send, Sync;
    impl Swarm {
        fn new(plan: &Plan) -> Result<Swarm, Error>;
        generic fn watch(&mut self, watcher: impl FnMut(Name, &Notice) + Send + 'static);
        generic fn join(&mut self, stop: impl FnMut() -> bool) -> Result<(), Error>;
        fn connected(&self) -> usize;
        fn playing(&self) -> usize;
        generic fn play(&mut self, stop: impl FnMut(&Swarm) -> bool);
        fn leave(self) -> Figures;
    }
}
