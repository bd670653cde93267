//! Many bots over UDP.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use net_proto::{ContentCache, MemoryCache, Notice, Proof, Status};
use net_udp::Remote;
use waystone_core::bot::{Bot, Profile};
use waystone_core::{Name, WordError};

use crate::crew::Crew;
use crate::member::{Member, Observer};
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

/// Many bots over UDP. Call [`join`](Self::join), [`play`](Self::play), [`leave`](Self::leave).
pub struct Swarm {
    server: SocketAddr,
    members: Vec<Member>,
    cache: Arc<dyn ContentCache>,
    observer: Mutex<Observer>,
    crew: Crew,
    /// How long a bot's socket may go unread. Each read is a system call.
    poll_every: Duration,
    measuring_since: Instant,
}

impl Swarm {
    /// The bots of `plan`. None has a socket yet.
    pub fn new(plan: &Plan) -> Result<Self, Error> {
        // A socket each, and a few files besides. If it is refused, opening one will say so.
        _ = rlimit::increase_nofile_limit(u64::from(plan.count) + 256);
        let member = |number: u32| {
            let bot = Bot::new(plan.profile, plan.seed, &plan.prefix, number)?;
            Ok(Member::new(Pilot::new(bot, plan.proof.clone())))
        };
        Ok(Self {
            server: plan.server,
            members: (1..=plan.count).map(member).collect::<Result<_, Error>>()?,
            cache: Arc::new(MemoryCache::default()),
            observer: Mutex::new(Observer::new()),
            crew: Crew::for_bots(plan.count),
            poll_every: Duration::from_micros(25 * u64::from(plan.count).clamp(200, 2000)),
            measuring_since: Instant::now(),
        })
    }

    /// Shows `watcher` every notice that a bot gets.
    pub fn watch(&mut self, watcher: impl FnMut(Name, &Notice) + Send + 'static) {
        self.observer().watcher = Box::new(watcher);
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
        self.measuring_since = Instant::now();
        self.observer().ages_ms.clear();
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
        self.members.iter().filter(|member| member.is_playing()).count()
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
        figures.longest_pause_ms = self.observer().longest_pause.as_secs_f64() * 1e3;
        self.members.iter_mut().for_each(|member| member.leave(&mut figures));
        figures
    }

    fn rates(&mut self) -> Figures {
        let seconds = self.measuring_since.elapsed().as_secs_f64().max(1e-3);
        let mut figures = Figures {
            connected: self.connected() as u32,
            world_age_ms_p50: self.observer().ages_ms.value_at_quantile(0.5) as f64,
            world_age_ms_p99: self.observer().ages_ms.value_at_quantile(0.99) as f64,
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
        let (began, observer) = (Instant::now(), &self.observer);
        let turn = |member: &mut Member| member.take_turn(began, self.poll_every, observer);
        self.crew.round(&mut self.members, turn);
        thread::sleep(Duration::from_millis(2).saturating_sub(began.elapsed()));
    }

    fn observer(&mut self) -> &mut Observer {
        self.observer.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}
