//! Hosts and players, on one virtual clock.

use std::sync::Arc;
use std::time::Duration;

use net_bots::BotDriver;
use net_proto::{ContentCache, Credentials, MemoryCache, Proof};
use net_server::engine::{BootOptions, ServerWorld};
use net_store::Store;
use waystone_core::bot::Bot;
use waystone_core::{Atlas, Rng, Tick};

use crate::host::{Environment, SimHost, key_of};
use crate::network::LinkConditions;
use crate::player::Player;
use crate::{Checked, ms};

/// How often every machine gets a turn.
pub(crate) const STEP: Duration = ms(5);
pub(crate) const LEASE: Duration = ms(3000);

pub(crate) struct Sim {
    pub(crate) env: Environment,
    pub(crate) hosts: Vec<SimHost>,
    pub(crate) players: Vec<Player>,
    pub(crate) cache: Arc<dyn ContentCache>,
    pub(crate) atlas: Arc<Atlas>,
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
            answers_lost_until: Duration::MAX,
            slowest_ms: 0,
            conservation: Default::default(),
            witness: Default::default(),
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
        let world = format!("world{port}");
        let mut options =
            BootOptions::new(&world, self.hosts.len() as u64, key_of(&world).public());
        (options.seed, options.first_tick, options.force) =
            (Some(self.atlas.seed()), first_tick, true);
        (options.content, options.atlas) =
            (Some(Ok(self.atlas.content().clone())), Some(self.atlas.clone()));
        // Each keyframe starts a segment, and none is ever removed.
        (options.segment_bytes, options.lease) = (Some(1), LEASE);
        self.push_host(options, port)
    }

    /// Another machine with an empty disk, for the same world as host `like`. It uses no force.
    pub(crate) fn add_host_like(&mut self, like: usize) -> &mut SimHost {
        let (mut options, number) = (self.hosts[like].options.clone(), self.hosts.len() as u16);
        (options.journal_id, options.force) = (number.into(), false);
        self.push_host(options, 100 + number)
    }

    /// A world on machines that each serve it if it is free, and otherwise stand by.
    pub(crate) fn add_mirrored_world(&mut self, port: u16, first_tick: Tick, standbys: u32) {
        let first = self.hosts.len();
        let options = &mut self.add_host(port, first_tick).options;
        (options.mirror, options.standby, options.force) = (true, true, false);
        (0..standbys).for_each(|_| _ = self.add_host_like(first));
    }

    fn push_host(&mut self, mut options: BootOptions, port: u16) -> &mut SimHost {
        options.folder = Some(self.hosts.len() as u64);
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
        for player in &mut self.players {
            player.step(env.now, STEP);
            let (client, name) = (&mut player.remote.client, player.credentials.name);
            let looked = player.sightings.look(client, &player.notices, &env.witness.durable);
            looked.map_err(|why| format!("{name} {why}"))?;
        }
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
