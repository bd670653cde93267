//! One bot of a swarm, with its socket.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use hdrhistogram::Histogram;
use net_proto::{Notice, Status};
use net_udp::{Remote, Traffic};
use waystone_core::{Name, Tick};

use crate::socket::Socket;
use crate::{BotDriver, SwarmStats};

/// A bot that is joining is polled this often, so that its clock starts right.
const JOINING_POLL: Duration = Duration::from_millis(5);
/// A silence this long before a reconnect counts as part of the pause.
const SILENCE: Duration = Duration::from_secs(1);

type NoticeCallback = Box<dyn FnMut(Name, &Notice) + Send>;

/// The notice callback and the measurements that all of a swarm's bots share.
pub(crate) struct Shared {
    pub(crate) on_notice: NoticeCallback,
    pub(crate) ages_ms: Histogram<u64>,
    pub(crate) longest_pause: Duration,
}

impl Shared {
    pub(crate) fn new() -> Self {
        Self {
            on_notice: Box::new(|_, _| {}),
            ages_ms: Histogram::new_with_max(600_000, 3).expect("the bounds are fixed"),
            longest_pause: Duration::ZERO,
        }
    }
}

#[derive(Debug)]
pub(crate) struct BotClient {
    pub(crate) driver: BotDriver,
    pub(crate) remote: Option<Remote<Socket>>,
    pub(crate) joined: bool,
    /// Its traffic when measuring began.
    pub(crate) before: Traffic,
    due: Instant,
    tick: Tick,
    out_since: Option<Duration>,
    /// When the server took the newest tick that it has.
    world_time: Duration,
    reconnects: u64,
}

impl BotClient {
    pub(crate) fn new(driver: BotDriver) -> Self {
        Self {
            driver,
            remote: None,
            joined: false,
            before: Traffic::default(),
            due: Instant::now(),
            tick: Tick(0),
            out_since: None,
            world_time: Duration::ZERO,
            reconnects: 0,
        }
    }

    pub(crate) fn is_joining(&self) -> bool {
        !self.joined && self.remote.is_some() && self.trouble().is_none()
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.joined && self.out_since.is_none()
    }

    /// Plays and polls, if it is due to by `at`.
    pub(crate) fn poll_if_due(&mut self, at: Instant, every: Duration, shared: &Mutex<Shared>) {
        let Some(remote) = self.remote.as_mut().filter(|_| self.due <= at) else { return };
        let shared = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let (now, name) = (remote.now(), self.driver.credentials().name);
        self.driver.steer(&mut remote.client, now, |notice| {
            self.joined |= matches!(notice, Notice::Entered(_));
            (shared().on_notice)(name, notice);
        });
        remote.poll_at(now);
        let client = &remote.client;
        let playing = client.status() == Status::Playing;
        let age = client.world_age(now).filter(|_| playing);
        // A bot may move to a standby between two polls, without ever seeming to be out.
        let reconnects = client.stats().reconnects;
        let has_moved = std::mem::replace(&mut self.reconnects, reconnects) != reconnects;
        if self.joined && (has_moved || !playing) {
            let was_silent = now > self.world_time + SILENCE;
            self.out_since.get_or_insert(if was_silent { self.world_time } else { now });
        }
        self.world_time = age.map_or(self.world_time, |age| now.saturating_sub(age));
        match (age, self.out_since) {
            (Some(_), Some(since)) => {
                let longest = &mut shared().longest_pause;
                (*longest, self.out_since) = ((now - since).max(*longest), None);
            }
            (Some(age), None) if self.tick != client.tick() => {
                shared().ages_ms.saturating_record(age.as_millis() as u64);
            }
            _ => {}
        }
        self.tick = client.tick();
        let most = if age.is_some() { every } else { JOINING_POLL };
        self.due = Instant::now() + client.next_wake(now).saturating_sub(now).min(most);
    }

    /// Leaves the game, and adds its counts to `stats`.
    pub(crate) fn leave(&mut self, stats: &mut SwarmStats) {
        let playing = |remote: &Remote<Socket>| remote.client.status() == Status::Playing;
        if !self.remote.as_ref().is_some_and(playing) {
            let trouble = self.trouble().or(self.driver.denial().map(Into::into));
            let trouble = trouble.unwrap_or_else(|| "not in the world at the end".into());
            *stats.troubles.entry(trouble).or_default() += 1;
            stats.dropped += u32::from(self.joined);
        }
        let Some(remote) = &mut self.remote else { return };
        remote.leave();
        let now = remote.now();
        self.driver.steer(&mut remote.client, now, |_| {});
        let (tally, client_stats) = (self.driver.tally(), remote.client.stats());
        stats.commands_sent += tally.sent;
        stats.commands_answered += tally.answered;
        stats.commands_failed += tally.failed;
        stats.corrections += client_stats.corrections;
        stats.rollbacks += client_stats.rollbacks;
        stats.desyncs += client_stats.desyncs;
        stats.reconnects += client_stats.reconnects;
    }

    /// Why it has failed for good, if it has.
    fn trouble(&self) -> Option<String> {
        let client = &self.remote.as_ref()?.client;
        match client.status() {
            Status::Ended(ending) => Some(ending.to_string()),
            _ => self.driver.denial().filter(|_| self.driver.has_given_up(client)).map(Into::into),
        }
    }
}
