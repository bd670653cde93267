//! Many bots over UDP, on one thread.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

use hdrhistogram::Histogram;
use net_proto::{ContentCache, MemoryCache, Notice, Proof, Status};
use net_udp::{Remote, Traffic};
use waystone_core::bot::{Bot, Profile};
use waystone_core::{Name, Tick, WordError};

use crate::{Figures, Pilot};

/// How many may be on their way in at once.
const MOST_JOINING: usize = 64;
/// Joining is given up after this long with nobody getting in.
const PATIENCE: Duration = Duration::from_secs(15);
/// How long the last commands have for their answers.
const WIND_DOWN: Duration = Duration::from_secs(5);

/// Which bots to run, and where.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The server.
    pub server: SocketAddr,
    /// How many bots.
    pub count: u32,
    /// How they behave.
    pub profile: Profile,
    /// Their names are this and a number, from 1.
    pub prefix: String,
    /// Seeds their choices.
    pub seed: u64,
    /// What they log in with.
    pub proof: Proof,
}

impl Plan {
    /// So many guests named `bot1` and on, who play.
    pub fn new(server: SocketAddr, count: u32) -> Self {
        let (profile, prefix) = (Profile::Play, "bot".into());
        Self { server, count, profile, prefix, seed: 1, proof: Proof::Guest }
    }
}

/// Why a swarm could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The prefix and a number do not make a name.
    #[error("the prefix makes an unusable name: {0}")]
    Name(#[from] WordError),
    /// The system has no more sockets, most likely.
    #[error("cannot open a socket for bot {0}: {1}")]
    Socket(u32, io::Error),
}

#[derive(Debug)]
struct Member {
    pilot: Pilot,
    remote: Option<Remote>,
    due: Duration,
    tick: Tick,
    joined: bool,
    out_since: Option<Duration>,
    /// Its traffic when measuring began.
    before: Traffic,
}

impl Member {
    fn is_joining(&self) -> bool {
        !self.joined && self.remote.is_some() && self.trouble().is_none()
    }

    /// Why it is out for good.
    fn trouble(&self) -> Option<String> {
        let client = &self.remote.as_ref()?.client;
        match client.status() {
            Status::Ended(ending) => Some(ending.to_string()),
            _ => self.pilot.denial().filter(|_| self.pilot.has_given_up(client)).map(Into::into),
        }
    }
}

type Watcher = Box<dyn FnMut(Name, &Notice) + Send>;

/// Many bots over UDP. Call [`join`](Self::join), [`play`](Self::play), [`leave`](Self::leave).
pub struct Swarm {
    server: SocketAddr,
    members: Vec<Member>,
    cache: Arc<dyn ContentCache>,
    watcher: Watcher,
    origin: Instant,
    /// How long a bot's socket may go unread. Each read is a system call.
    poll_every: Duration,
    measuring_since: Duration,
    ages_ms: Histogram<u64>,
    longest_pause: Duration,
}

impl Swarm {
    /// The bots of `plan`. None has a socket yet.
    pub fn new(plan: &Plan) -> Result<Self, Error> {
        // A socket each, and a few files besides. If it is refused, opening one will say so.
        _ = rlimit::increase_nofile_limit(u64::from(plan.count) + 256);
        let member = |number: u32| {
            let bot = Bot::new(plan.profile, plan.seed, &plan.prefix, number)?;
            Ok(Member {
                pilot: Pilot::new(bot, plan.proof.clone()),
                remote: None,
                due: Duration::ZERO,
                tick: Tick(0),
                joined: false,
                out_since: None,
                before: Traffic::default(),
            })
        };
        Ok(Self {
            server: plan.server,
            members: (1..=plan.count).map(member).collect::<Result<_, Error>>()?,
            cache: Arc::new(MemoryCache::default()),
            watcher: Box::new(|_, _| {}),
            origin: Instant::now(),
            poll_every: Duration::from_micros(25 * u64::from(plan.count).clamp(200, 2000)),
            measuring_since: Duration::ZERO,
            ages_ms: Histogram::new_with_max(600_000, 3).expect("the bounds are fixed"),
            longest_pause: Duration::ZERO,
        })
    }

    /// Shows `watcher` every notice that a bot gets.
    pub fn watch(&mut self, watcher: impl FnMut(Name, &Notice) + Send + 'static) {
        self.watcher = Box::new(watcher);
    }

    /// Brings the bots in, until each is in or has failed, or `stop` says so. Those in play.
    pub fn join(&mut self, mut stop: impl FnMut() -> bool) -> Result<(), Error> {
        let (mut started, mut progress) = (0, (0, Instant::now()));
        while !stop() && progress.1.elapsed() < PATIENCE {
            let joining = self.members.iter().filter(|member| member.is_joining()).count();
            if joining == 0 && started == self.members.len() {
                break;
            }
            for member in self.members.iter_mut().skip(started).take(MOST_JOINING - joining) {
                started += 1;
                let credentials = Some(member.pilot.credentials().clone());
                let remote = Remote::connect(self.server, credentials, None, self.cache.clone());
                member.remote = Some(remote.map_err(|error| Error::Socket(started as u32, error))?);
            }
            self.sweep();
            if self.connected() > progress.0 {
                progress = (self.connected(), Instant::now());
            }
        }
        self.measuring_since = self.origin.elapsed();
        self.ages_ms.clear();
        for member in &mut self.members {
            member.before = member.remote.as_ref().map(Remote::traffic).unwrap_or_default();
        }
        Ok(())
    }

    /// How many have got into the world.
    pub fn connected(&self) -> usize {
        self.members.iter().filter(|member| member.joined).count()
    }

    /// How many are in it now.
    pub fn playing(&self) -> usize {
        self.members.iter().filter(|member| member.joined && member.out_since.is_none()).count()
    }

    /// Plays until `stop` says so.
    pub fn play(&mut self, mut stop: impl FnMut(&Self) -> bool) {
        while !stop(self) {
            self.sweep();
        }
    }

    /// Waits for the last answers, and leaves the game.
    pub fn leave(mut self) -> Figures {
        let mut figures = self.rates();
        self.members.iter_mut().for_each(|member| member.pilot.rest());
        let deadline = Instant::now() + WIND_DOWN;
        self.play(|swarm| {
            let mut remotes = swarm.members.iter().filter_map(|member| member.remote.as_ref());
            let settled = |remote: &Remote| {
                remote.client.commands_pending() == 0
                    && remote.client.status() != Status::Reconnecting
            };
            Instant::now() >= deadline || remotes.all(settled)
        });
        figures.longest_pause_ms = self.longest_pause.as_secs_f64() * 1e3;
        self.members.iter_mut().for_each(|member| member.leave(&mut figures));
        figures
    }

    fn rates(&self) -> Figures {
        let seconds = (self.origin.elapsed() - self.measuring_since).as_secs_f64().max(1e-3);
        let mut figures = Figures {
            connected: self.connected() as u32,
            world_age_ms_p50: self.ages_ms.value_at_quantile(0.5) as f64,
            world_age_ms_p99: self.ages_ms.value_at_quantile(0.99) as f64,
            ..Figures::default()
        };
        for member in self.members.iter().filter(|member| member.joined) {
            let traffic = member.remote.as_ref().map(Remote::traffic).unwrap_or_default();
            let down = (traffic.received - member.before.received) as f64 / seconds;
            let up = (traffic.sent - member.before.sent) as f64 / seconds;
            figures.down_bytes_per_second += down / f64::from(figures.connected);
            figures.up_bytes_per_second += up / f64::from(figures.connected);
            figures.down_bytes_per_second_most = figures.down_bytes_per_second_most.max(down);
            figures.longest_datagram = figures.longest_datagram.max(traffic.longest);
        }
        figures
    }

    /// Gives a turn to each bot that is due one, and then yields the core for a moment.
    fn sweep(&mut self) {
        let began = self.origin.elapsed();
        for member in self.members.iter_mut().filter(|member| member.due <= began) {
            let Some(remote) = &mut member.remote else { continue };
            let (now, name) = (remote.now(), member.pilot.credentials().name);
            member.pilot.steer(&mut remote.client, now, |notice| {
                member.joined |= matches!(notice, Notice::Entered(_));
                (self.watcher)(name, notice);
            });
            remote.poll_at(now);
            let client = &remote.client;
            let playing = client.status() == Status::Playing;
            let age = client.world_age(now).filter(|_| playing);
            match (age, member.out_since) {
                (None, None) if member.joined && !playing => member.out_since = Some(now),
                (Some(_), Some(since)) => {
                    (self.longest_pause, member.out_since) =
                        (self.longest_pause.max(now - since), None);
                }
                (Some(age), None) if member.tick != client.tick() => {
                    self.ages_ms.saturating_record(age.as_millis() as u64);
                }
                _ => {}
            }
            member.tick = client.tick();
            // One on its way in is polled often, so that its clock starts right.
            let most = if age.is_some() { self.poll_every } else { Duration::from_millis(5) };
            member.due =
                self.origin.elapsed() + client.next_wake(now).saturating_sub(now).min(most);
        }
        thread::sleep(Duration::from_millis(2).saturating_sub(self.origin.elapsed() - began));
    }
}

impl Member {
    fn leave(&mut self, figures: &mut Figures) {
        let playing = |remote: &Remote| remote.client.status() == Status::Playing;
        if !self.remote.as_ref().is_some_and(playing) {
            let trouble = self.trouble().or(self.pilot.denial().map(Into::into));
            let trouble = trouble.unwrap_or_else(|| "not in the world at the end".into());
            *figures.troubles.entry(trouble).or_default() += 1;
            figures.dropped += u32::from(self.joined);
        }
        let Some(remote) = &mut self.remote else { return };
        remote.leave();
        let now = remote.now();
        self.pilot.steer(&mut remote.client, now, |_| {});
        let (tally, stats) = (self.pilot.tally(), remote.client.stats());
        figures.commands_sent += tally.sent;
        figures.commands_answered += tally.answered;
        figures.commands_failed += tally.failed;
        figures.corrections += stats.corrections;
        figures.rollbacks += stats.rollbacks;
        figures.desyncs += stats.desyncs;
        figures.reconnects += stats.reconnects;
    }
}
