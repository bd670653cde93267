//! Many bots, each with a socket.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use net_proto::{Client, ContentCache, MemoryCache, Notice, Proof, Status};
use net_udp::Remote;
use waystone_core::bot::{Bot, Profile};
use waystone_core::{Name, WordError};

use crate::bot_client::{BotClient, Shared};
use crate::socket::Socket;
use crate::workers::Workers;
use crate::{BotDriver, SwarmStats};

/// How many bots may be joining at once.
const MOST_JOINING: usize = 64;
/// Joining is given up after this long with nobody getting in.
const JOIN_TIMEOUT: Duration = Duration::from_secs(15);
/// How long leaving waits for the answers to the last commands.
const WIND_DOWN: Duration = Duration::from_secs(5);

/// Which bots to run, and where.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SwarmConfig {
    /// The server.
    pub server: SocketAddr,
    /// Its other addresses, to try if that one does not answer.
    pub other_addresses: Vec<SocketAddr>,
    /// Whether [`Self::server`] is a `--web` address, which the bots reach as browsers do.
    pub websocket: bool,
    /// How many bots.
    pub count: u32,
    /// How they behave.
    pub profile: Profile,
    /// Whether each keeps only its own unit of an open land, so that one machine can run more. It
    /// then sees nothing to fight.
    pub light: bool,
    /// Their names are this and a number, from 1.
    pub prefix: String,
    /// Seeds their choices.
    pub seed: u64,
    /// What they log in with.
    pub proof: Proof,
}

impl SwarmConfig {
    /// `count` guests with the `play` profile, named `bot1`, `bot2` and so on.
    pub fn new(server: SocketAddr, count: u32) -> Self {
        let (other_addresses, profile, prefix) = (Vec::new(), Profile::Play, "bot".into());
        let (websocket, light, proof) = (false, false, Proof::Guest);
        Self { server, other_addresses, websocket, count, profile, light, prefix, seed: 1, proof }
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

/// Many bots. Call [`join`](Self::join), [`play`](Self::play), [`leave`](Self::leave).
pub struct Swarm {
    config: SwarmConfig,
    bots: Vec<BotClient>,
    cache: Arc<dyn ContentCache>,
    shared: Mutex<Shared>,
    workers: Workers,
    /// How long a bot's socket may go unread. Each read is a system call.
    poll_every: Duration,
    measuring_since: Instant,
}

impl Swarm {
    /// The bots of `config`. None has a socket yet.
    pub fn new(config: &SwarmConfig) -> Result<Self, Error> {
        // Up to four sockets each, and a few files. If it is refused, opening one will say so.
        _ = rlimit::increase_nofile_limit(4 * u64::from(config.count) + 256);
        let new_bot = |number: u32| {
            let bot = Bot::new(config.profile, config.seed, &config.prefix, number)?;
            Ok(BotClient::new(BotDriver::new(bot, config.proof.clone())))
        };
        Ok(Self {
            config: config.clone(),
            bots: (1..=config.count).map(new_bot).collect::<Result<_, Error>>()?,
            cache: Arc::new(MemoryCache::default()),
            shared: Mutex::new(Shared::new()),
            workers: Workers::for_bots(config.count),
            poll_every: Duration::from_micros(25 * u64::from(config.count).clamp(200, 2000)),
            measuring_since: Instant::now(),
        })
    }

    /// Calls `on_notice` with every notice that a bot gets.
    pub fn watch(&mut self, on_notice: impl FnMut(Name, &Notice) + Send + 'static) {
        self.shared().on_notice = Box::new(on_notice);
    }

    /// Connects the bots, until each has joined or failed, or `stop` returns true. Those that have
    /// joined play meanwhile.
    pub fn join(&mut self, mut stop: impl FnMut() -> bool) -> Result<(), Error> {
        let (mut started, mut progress) = (0, (0, Instant::now()));
        while !stop() && progress.1.elapsed() < JOIN_TIMEOUT {
            let joining = self.bots.iter().filter(|bot| bot.is_joining()).count();
            if joining == 0 && started == self.bots.len() {
                break;
            }
            for bot in self.bots.iter_mut().skip(started).take(MOST_JOINING - joining) {
                started += 1;
                let credentials = Some(bot.driver.credentials().clone());
                let mut client = Client::new(credentials, None, self.cache.clone(), Duration::ZERO);
                client.set_light(self.config.light);
                let remote = Socket::connect(&self.config, client);
                bot.remote = Some(remote.map_err(|error| Error::Socket(started as u32, error))?);
            }
            self.poll_due();
            if self.connected() > progress.0 {
                progress = (self.connected(), Instant::now());
            }
        }
        self.measuring_since = Instant::now();
        self.shared().ages_ms.clear();
        for bot in &mut self.bots {
            bot.before = bot.remote.as_ref().map(Remote::traffic).unwrap_or_default();
        }
        Ok(())
    }

    /// How many have got into the world.
    pub fn connected(&self) -> usize {
        self.bots.iter().filter(|bot| bot.joined).count()
    }

    /// How many are in it now.
    pub fn playing(&self) -> usize {
        self.bots.iter().filter(|bot| bot.is_playing()).count()
    }

    /// How many are in it now through `server`. After a failover, that is the standby's address.
    #[doc(hidden)]
    pub fn playing_at(&self, server: SocketAddr) -> usize {
        let playing = self.bots.iter().filter(|bot| bot.is_playing());
        playing.filter_map(|bot| bot.remote.as_ref()).filter(|at| at.server() == server).count()
    }

    /// Plays until `stop` returns true.
    pub fn play(&mut self, mut stop: impl FnMut(&Self) -> bool) {
        while !stop(self) {
            self.poll_due();
        }
    }

    /// Waits for the last answers, and leaves the game.
    pub fn leave(mut self) -> SwarmStats {
        let mut stats = self.rates();
        self.bots.iter_mut().for_each(|bot| bot.driver.rest());
        let deadline = Instant::now() + WIND_DOWN;
        self.play(|swarm| {
            let mut remotes = swarm.bots.iter().filter_map(|bot| bot.remote.as_ref());
            let settled = |remote: &Remote<Socket>| {
                remote.client.commands_pending() == 0
                    && remote.client.status() != Status::Reconnecting
            };
            Instant::now() >= deadline || remotes.all(settled)
        });
        stats.longest_pause_ms = self.shared().longest_pause.as_secs_f64() * 1e3;
        self.bots.iter_mut().for_each(|bot| bot.leave(&mut stats));
        stats
    }

    fn rates(&mut self) -> SwarmStats {
        let seconds = self.measuring_since.elapsed().as_secs_f64().max(1e-3);
        let mut stats = SwarmStats {
            connected: self.connected() as u32,
            world_age_ms_p50: self.shared().ages_ms.value_at_quantile(0.5) as f64,
            world_age_ms_p99: self.shared().ages_ms.value_at_quantile(0.99) as f64,
            ..SwarmStats::default()
        };
        for bot in self.bots.iter().filter(|bot| bot.joined) {
            let traffic = bot.remote.as_ref().map(Remote::traffic).unwrap_or_default();
            let down = (traffic.received - bot.before.received) as f64 / seconds;
            let up = (traffic.sent - bot.before.sent) as f64 / seconds;
            stats.down_bytes_per_second += down / f64::from(stats.connected);
            stats.up_bytes_per_second += up / f64::from(stats.connected);
            stats.down_bytes_per_second_most = stats.down_bytes_per_second_most.max(down);
            stats.longest_datagram = stats.longest_datagram.max(traffic.longest);
        }
        stats
    }

    /// Polls each bot that is due, and then yields the core for a moment.
    fn poll_due(&mut self) {
        let (began, shared) = (Instant::now(), &self.shared);
        let poll = |bot: &mut BotClient| bot.poll_if_due(began, self.poll_every, shared);
        self.workers.round(&mut self.bots, poll);
        thread::sleep(Duration::from_millis(2).saturating_sub(began.elapsed()));
    }

    fn shared(&mut self) -> &mut Shared {
        self.shared.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use net_server::{Config, Running};
    use waystone_core::Scope;

    use super::*;

    /// The most units that either of two bots has, once both have a view.
    fn units_seen(light: bool) -> usize {
        let folder = tempfile::tempdir().unwrap();
        let mut config = Config::new(folder.path());
        config.listen = Some("127.0.0.1:0".parse().unwrap());
        let server = Running::start(config).unwrap();
        let config = SwarmConfig { light, ..SwarmConfig::new(server.address(), 2) };
        let (mut swarm, began) = (Swarm::new(&config).unwrap(), Instant::now());
        swarm.join(|| false).unwrap();
        loop {
            assert!(began.elapsed() < Duration::from_secs(60), "a bot has no view");
            swarm.poll_due();
            let units = |bot: &mut BotClient| {
                bot.remote.as_mut()?.client.view(Scope::Zone).map(|view| view.units.len())
            };
            if let [Some(one), Some(other)] = Vec::from_iter(swarm.bots.iter_mut().map(units))[..] {
                return one.max(other);
            }
        }
    }

    #[test]
    fn a_light_bot_keeps_only_its_own_unit() {
        assert_eq!(units_seen(true), 1);
        assert!(units_seen(false) > 1);
    }
}
