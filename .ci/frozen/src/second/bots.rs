//! `net-bots`.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::net::SocketAddr;
use std::time::Duration;

use net_bots::{BotDriver, CommandCounts, SwarmConfig, SwarmStats};
use net_proto::{Client, Credentials, Notice, Proof, Ticket};
use serde::Serialize;
use waystone_core::Command;
use waystone_core::bot::{Bot, Profile};

use crate::released::Plain;

released! {
    impl BotDriver: Debug, Send, Sync;
    impl BotDriver {
        fn new(bot: Bot, proof: Proof) -> BotDriver;
        fn credentials(&self) -> &Credentials;
        generic fn steer(&mut self, client: &mut Client, now: Duration, watch: impl FnMut(&Notice));
        fn command(&mut self, client: &mut Client, command: Command, now: Duration) -> Ticket;
        fn rest(&mut self);
        fn is_resting(&self) -> bool;
        fn tally(&self) -> CommandCounts;
        fn denial(&self) -> Option<&str>;
        fn has_given_up(&self, client: &Client) -> bool;
    }

    struct CommandCounts { sent: u64, answered: u64, failed: u64, .. }
    impl CommandCounts: Plain, Copy, Default;

    struct SwarmStats {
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
    impl SwarmStats: Clone, Debug, Default, Display, PartialEq, Send, Serialize, Sync;

    struct SwarmConfig {
        server: SocketAddr,
        other_addresses: Vec<SocketAddr>,
        websocket: bool,
        count: u32,
        profile: Profile,
        light: bool,
        prefix: String,
        seed: u64,
        proof: Proof,
        ..
    }
    impl SwarmConfig: Clone, Debug, Send, Sync;
    impl SwarmConfig {
        fn new(server: SocketAddr, count: u32) -> SwarmConfig;
    }
}
