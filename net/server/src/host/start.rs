//! From a [`Config`] to a server that is ready to tick.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use net_ops::control::{self, Listener, Request};
use net_ops::{Consul, FolderLock, Metrics, MetricsListener, Registration};
use net_proto::Token;
use net_store::Store;
use net_udp::Port;
use rayon::prelude::*;
use waystone_core::{Input, Realm, ZoneJob};
use waystone_replay::{Folder, Volume};

use super::folder::{self, Identity};
use super::house;
use super::operator::Desk;
use super::pace::Pace;
use super::tick_loop::Host;
use super::workers::Workers;
use crate::engine::{self, Origin, Settings};
use crate::{Config, Error};

/// How long the running server has to hand over.
const HAND_OVER: Duration = Duration::from_secs(30);
/// With no tick for this long, the health check fails.
const STALL: Duration = Duration::from_secs(2);
const CONSUL_EVERY: Duration = Duration::from_secs(2);

pub(super) fn start(config: Config, stopped: Receiver<()>) -> Result<Host, Error> {
    // The content and the store are tried before a running server is asked to stop.
    let (data, asked) = (config.data.as_path(), config.world.as_deref());
    let content = config.content.as_deref().map(waystone_content::load).transpose()?;
    let shared = config.store.as_ref().map(|url| Store::open(&url.0)).transpose()?;
    let mut entropy = net_udp::system_entropy().map_err(Error::io("get random bytes"))?;
    let mut store = shared;
    if let (Some(identity), true) = (Identity::read(data, asked)?, config.take_over) {
        let store = store.as_mut().map_or_else(
            || local_store(data)?.world(&identity.world),
            |store| store.world(&identity.world),
        );
        store?.ok_or(Error::OtherStore(identity.world))?;
    }
    let (lock, predecessor) = lock(data, config.take_over)?;

    let listen = match (config.listen, predecessor) {
        (Some(listen), Some(old)) if listen.port() == 0 => SocketAddr::new(listen.ip(), old.port()),
        (listen, old) => listen.or(old).unwrap_or(Config::LISTEN),
    };
    let socket = net_udp::bind(listen).and_then(|socket| Ok((socket.local_addr()?, socket)));
    let (address, socket) = socket.map_err(Error::io(format!("listen on {listen}")))?;
    let identity = Identity::open(data, asked, &mut entropy)?;
    let secret = folder::secret_key(data, &mut entropy)?;
    let metrics = Metrics::new(&identity.world, STALL);
    let scrape = |at: SocketAddr| {
        MetricsListener::bind(at, metrics.clone())
            .map_err(Error::io(format!("serve metrics on {at}")))
    };
    let scraped = config.metrics.map(scrape).transpose()?;

    let mut origin = Origin::new(&identity.world, identity.journal_id);
    (origin.seed, origin.content, origin.force) =
        (config.seed, content.map(Arc::new), config.take_over);
    let (mut settings, house_token) = (Settings::new(metrics.clone()), Token(entropy.draw()));
    settings.guests = config.guests || address.ip().is_loopback();
    (settings.house_token, settings.max_players, settings.step) =
        (Some(house_token), config.max_players, step);
    let volume = Folder::in_data(data).map_err(Error::io(format!("make {}", data.display())))?;
    let (journal, clock) = (volume.path().to_owned(), Instant::now());
    let mut store = store.map_or_else(|| local_store(data), Ok)?;
    let ours = net_proto::Entropy::new(entropy.draw());
    let (world, mut scribe, mut clerk) =
        engine::boot(Arc::new(volume), &mut store, &origin, settings, ours, || clock.elapsed())?;
    config.retain_bytes.into_iter().for_each(|bytes| scribe.retain(bytes));
    let key = secret.public();
    clerk.advertise(config.advertise.clone().unwrap_or_else(|| address.to_string()), key);

    let registration = Registration::new(&identity.world, address, CONSUL_EVERY);
    let consul =
        config.consul.as_deref().map(|url| Consul::register(url, registration, metrics.clone()));
    let listener = Listener::open(data).map_err(Error::io("listen for an operator"))?;
    let port = Port::start(socket, secret, entropy, clock);
    let bots = (config.bots > 0)
        .then(|| house::open(address, config.bots, identity.bot_prefix(), house_token));
    let (tick, players) = (world.realm().tick(), world.realm().players().len());
    tracing::info!(world = ?identity.world, %tick, players, %address, "serving");
    Ok(Host {
        world,
        workers: Workers::start(scribe, clerk, store)?,
        port: port.map_err(Error::io("start the network thread"))?,
        desk: Desk::new(listener, config.content.clone()),
        pace: Pace::new(clock.elapsed()),
        metrics,
        traffic: Default::default(),
        consul: consul.transpose()?,
        bots: bots.transpose()?,
        stopped,
        stop_at: config.lifetime.and_then(|lifetime| Instant::now().checked_add(lifetime)),
        data: config.data,
        journal,
        clock,
        address,
        key,
        scraped,
        lock,
    })
}

fn local_store(data: &Path) -> Result<Store, net_store::Error> {
    Store::open_sqlite(data.join("store.sqlite"))
}

/// Locks the folder, and says where the server that handed it over was listening.
fn lock(data: &Path, take_over: bool) -> Result<(FolderLock, Option<SocketAddr>), Error> {
    match FolderLock::acquire(data) {
        Err(net_ops::LockError::Held { .. }) if take_over => {
            let reply =
                control::send(data, &Request::HandOver, HAND_OVER).map_err(Error::HandOver)?;
            let address = reply["address"].as_str().and_then(|address| address.parse().ok());
            Ok((FolderLock::acquire_within(data, HAND_OVER)?, address))
        }
        lock => Ok((lock?, None)),
    }
}

/// With fewer cores or players than these, handing the zones out costs more than it saves.
fn step(realm: &mut Realm, inputs: &[Input]) {
    let parallel = realm.players().len() >= 256 && rayon::current_num_threads() >= 3;
    realm.step_with(inputs, |zones| {
        if parallel {
            zones.par_iter_mut().for_each(ZoneJob::run);
        }
    });
}
