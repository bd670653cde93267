//! The client.

use std::error;
use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use net_proto::link::{LinkEnd, LinkEvent, PublicKey};
use net_proto::{
    Client, ClientStats, ContentCache, Credentials, Denial, Desync, Ending, Failure, Farewell,
    MemoryCache, Notice, Outcome, Parcel, Status, Ticket, WorldListing,
};
use waystone_core::{
    Atlas, Command, CommandKind, Content, Event, Hash, Intent, Island, LandId, Refusal, Rules,
    Scope, Tick, View, Zone, ZoneInput,
};

use crate::released::Plain;

released! {
    impl MemoryCache: Debug, Default, Send, Sync, ContentCache;

    struct Ticket(u64);
    impl Ticket: Plain, Copy, Ord;

    enum Outcome { Done, Refused(Refusal), Failed(Failure) }
    impl Outcome: Plain, Copy;

    enum Failure {
        NotConnected, Throttled, AlreadyAsked, TooLarge, AnswerLost, TimedOut, Disconnected, ..
    }
    impl Failure: Plain, Copy, error::Error;

    enum Status { Connecting, Lobby, LoggingIn, Playing, Reconnecting, Ended(Ending), .. }
    impl Status: Plain;

    enum Ending { Left, Unreachable, Link(LinkEnd), Farewell(Farewell), Garbled, Outdated, .. }
    impl Ending: Plain, error::Error;

    enum Notice {
        Pinned(PublicKey),
        Worlds(Vec<WorldListing>),
        Denied(Denial),
        Entered(LandId),
        Event(Event),
        Outcome(Ticket, CommandKind, Outcome),
        Desync(Box<Desync>),
        ..
    }
    impl Notice: Clone, Debug, Send, Sync;

    struct ClientStats { corrections: u64, rollbacks: u64, desyncs: u64, reconnects: u64, .. }
    impl ClientStats: Plain, Copy, Default;

    impl Client: Debug, Send, Sync;
    impl Client {
        fn new(
            credentials: Option<Credentials>,
            pinned: Option<PublicKey>,
            cache: Arc<dyn ContentCache>,
            now: Duration,
        ) -> Client;
        fn status(&self) -> Status;
        fn poll_dial(&mut self, now: Duration) -> Option<Option<PublicKey>>;
        fn log_in(&mut self, credentials: Credentials);
        fn list_worlds(&mut self);
        fn leave(&mut self);
        fn handle(&mut self, event: LinkEvent, now: Duration);
        fn set_intent(&mut self, intent: Intent);
        fn command(&mut self, command: Command, now: Duration) -> Ticket;
        fn poll(&mut self, now: Duration) -> Parcel;
        fn next_wake(&self, now: Duration) -> Duration;
        fn poll_notice(&mut self) -> Option<Notice>;
        fn view(&mut self, scope: Scope) -> Option<View>;
        fn confirmed_view(&mut self, scope: Scope) -> Option<(Tick, View)>;
        fn confirmed_tick(&self) -> Option<Tick>;
        fn island(&self) -> Option<&Arc<Island>>;
        fn tick(&self) -> Tick;
        fn into_tick(&self, now: Duration) -> Duration;
        fn round_trip(&self) -> Option<Duration>;
        fn world_age(&self, now: Duration) -> Option<Duration>;
        fn commands_pending(&self) -> usize;
        fn stats(&self) -> ClientStats;
    }

    struct Desync {
        seed: u64,
        agreed: Zone,
        steps: Vec<Vec<ZoneInput>>,
        ours: Zone,
        expected: Hash,
        theirs: Option<Zone>,
        ..
    }
    impl Desync: Clone, Debug, Send, Sync;
}

/// A user's cache.
#[derive(Debug)]
struct Forgetful;

impl ContentCache for Forgetful {
    fn atlas(&self, _: Rules, _: u64, _: Hash) -> Option<Arc<Atlas>> {
        None
    }

    fn keep(&self, _: Content) {}
}

released! {
    impl Forgetful: ContentCache;
    impl dyn ContentCache: ContentCache, Debug, Send, Sync;
}
