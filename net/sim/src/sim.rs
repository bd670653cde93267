//! Hosts and players, on one virtual clock.

use std::sync::Arc;
use std::time::Duration;

use net_bots::BotDriver;
use net_proto::{ContentCache, Credentials, MemoryCache, Proof};
use net_server::engine::{BootOptions, ServerWorld};
use net_store::Store;
use waystone_core::bot::Bot;
use waystone_core::{Atlas, Rng, Tick};

use crate::host::{Environment, SimHost};
use crate::network::LinkConditions;
use crate::player::Player;
use crate::{Checked, ms};

/// How often every machine gets a turn.
pub(crate) const STEP: Duration = ms(5);

pub(crate) struct Sim {
    pub(crate) env: Environment,
    pub(crate) hosts: Vec<SimHost>,
    pub(crate) players: Vec<Player>,
    pub(crate) cache: Arc<dyn ContentCache>,
    atlas: Arc<Atlas>,
}

impl Sim {
    /// A simulation with no host yet.
    pub(crate) fn new(seed: u64, atlas: Arc<Atlas>) -> Checked<Self> {
        let env = Environment {
            now: Duration::ZERO,
            rng: Rng::new(seed, 0),
            network: Default::default(),
            store: Store::in_memory().map_err(|error| error.to_string())?,
            store_down_until: Duration::ZERO,
            slowest_ms: 0,
            conservation: Default::default(),
            bug: None,
        };
        Ok(Self {
            env,
            hosts: Vec::new(),
            players: Vec::new(),
            cache: Arc::new(MemoryCache::default()),
            atlas,
        })
    }

    /// A machine with an empty disk, which starts the world on `port`, by force if need be.
    pub(crate) fn add_host(&mut self, port: u16, first_tick: Tick) -> &mut SimHost {
        let mut options = BootOptions::new(format!("world{port}"), self.hosts.len() as u64);
        (options.seed, options.first_tick, options.force) =
            (Some(self.atlas.seed()), first_tick, true);
        (options.content, options.atlas) =
            (Some(self.atlas.content().clone()), Some(self.atlas.clone()));
        self.hosts.push(SimHost::new(options, port));
        self.hosts.last_mut().expect("it was just added")
    }

    pub(crate) fn add_player(
        &mut self,
        host: usize,
        credentials: Credentials,
        link: LinkConditions,
    ) -> &mut Player {
        let (server, cache) = (self.hosts[host].address, self.cache.clone());
        self.players.push(Player::new(&mut self.env, server, credentials, cache, link));
        self.players.last_mut().expect("it was just added")
    }

    pub(crate) fn add_bot(
        &mut self,
        host: usize,
        bot: Bot,
        proof: Proof,
        link: LinkConditions,
    ) -> &mut Player {
        let pilot = BotDriver::new(bot, proof);
        let player = self.add_player(host, pilot.credentials().clone(), link);
        player.pilot = Some(pilot);
        player
    }

    /// Gives every machine a turn. `ticked` is shown each host whose world has taken a tick.
    pub(crate) fn step(&mut self, mut ticked: impl FnMut(&SimHost, &ServerWorld)) -> Checked {
        let env = &mut self.env;
        env.now += STEP;
        env.network.set_time(env.now);
        env.store.set_clock(env.now);
        for host in &mut self.hosts {
            if let (true, Some(process)) = (host.step(env)?, &host.process) {
                ticked(host, &process.world);
            }
        }
        self.players.iter_mut().for_each(|player| player.step(env.now, STEP));
        Ok(())
    }

    /// Steps until `done`, and says whether that was within `limit`.
    pub(crate) fn run_until(
        &mut self,
        limit: Duration,
        mut done: impl FnMut(&mut Self) -> bool,
    ) -> Checked<bool> {
        let deadline = self.env.now + limit;
        while self.env.now < deadline {
            self.step(|_, _| {})?;
            if done(self) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
