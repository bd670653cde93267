//! From a [`Config`] to a server that is ready to tick.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use net_ops::control::Listener;
use net_ops::{Consul, FolderLock, LockError, Metrics, MetricsListener, Registration};
use net_proto::Token;
use net_store::Store;
use net_udp::Port;
use waystone_replay::{Folder, Volume};

use super::folder::{self, Identity};
use super::operator::OperatorCommands;
use super::tick_loop::TickLoop;
use super::timing::TickTimer;
use super::workers::Workers;
use super::{bots, cores, takeover};
use crate::engine::{self, BootOptions, Settings};
use crate::{Config, Error};

/// With no tick for this long, the health check fails.
const STALL: Duration = Duration::from_secs(2);
const CONSUL_EVERY: Duration = Duration::from_secs(2);

pub(super) fn start(config: Config, stopped: Receiver<()>) -> Result<TickLoop, Error> {
    let data = config.data.as_path();
    let content = config.content.as_deref().map(waystone_content::load).transpose()?.map(Arc::new);
    config.consul.as_deref().map(Consul::check_url).transpose()?;
    let mut store = config.store.as_ref().map(|url| Store::open(&url.0)).transpose()?;
    let mut entropy = net_udp::system_entropy().map_err(Error::io("get random bytes"))?;
    let ((lock, predecessor), atlas) = match FolderLock::acquire(data) {
        Err(LockError::Held { .. }) if config.take_over => {
            let opened = or_local(store.take(), data)?;
            let atlas = takeover::preflight(&config, store.insert(opened), content.as_ref())?;
            (takeover::take_over(data)?, atlas)
        }
        lock => ((lock?, None), None),
    };

    let listen = match (config.listen, predecessor) {
        (Some(listen), Some(old)) if listen.port() == 0 => SocketAddr::new(listen.ip(), old.port()),
        (listen, old) => listen.or(old).unwrap_or(Config::LISTEN),
    };
    let socket = net_udp::bind(listen).and_then(|socket| Ok((socket.local_addr()?, socket)));
    let (address, socket) = socket.map_err(Error::listening(listen))?;
    let identity = Identity::open(data, config.world.as_deref(), &mut entropy)?;
    let secret = folder::secret_key(data, &mut entropy)?;
    let metrics = Metrics::new(&identity.world, STALL);
    let scrape =
        |at| MetricsListener::bind(at, metrics.clone()).map_err(Error::serving_metrics(at));
    let metrics_listener = config.metrics.map(scrape).transpose()?;

    let mut options = BootOptions::new(&identity.world, identity.journal_id);
    (options.seed, options.force) = (config.seed, config.take_over);
    (options.content, options.atlas, options.rules) = (content, atlas, config.rules);
    let (mut settings, bot_token) = (Settings::new(metrics.clone()), Token(entropy.draw()));
    settings.guests = config.guests || address.ip().is_loopback();
    (settings.bot_token, settings.max_players, settings.step) =
        (Some(bot_token), config.max_players, cores::step);
    let volume = Folder::in_data(data).map_err(Error::io(format!("make {}", data.display())))?;
    let (journal, clock) = (volume.path().to_owned(), Instant::now());
    let mut store = or_local(store, data)?;
    let ours = net_proto::Entropy::new(entropy.draw());
    let (world, mut journal_writer, mut store_worker) =
        engine::boot(Arc::new(volume), &mut store, &options, settings, ours, || clock.elapsed())?;
    config.retain_bytes.into_iter().for_each(|bytes| journal_writer.retain(bytes));
    let key = secret.public();
    store_worker.advertise(config.advertise.clone().unwrap_or_else(|| address.to_string()), key);

    let registration = Registration::new(&identity.world, address, CONSUL_EVERY);
    let consul =
        config.consul.as_deref().map(|url| Consul::register(url, registration, metrics.clone()));
    let metrics_address = metrics_listener.as_ref().map(MetricsListener::address);
    let listener = Listener::open(data).map_err(Error::io("listen for an operator"))?;
    let port = Port::start(socket, secret, entropy, clock);
    let bots = (config.bots > 0)
        .then(|| bots::start(address, config.bots, identity.bot_prefix(), bot_token));
    let (tick, players) = (world.realm().tick(), world.realm().players().len());
    tracing::info!(world = ?identity.world, %tick, players, %address, "serving");
    Ok(TickLoop {
        world,
        workers: Workers::start(journal_writer, store_worker, store)?,
        port: port.map_err(Error::io("start the network thread"))?,
        commands: OperatorCommands::new(
            listener,
            config.content.clone(),
            address,
            metrics_address,
            config.data.clone(),
        ),
        timer: TickTimer::new(clock.elapsed()),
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
        metrics_listener,
        lock,
    })
}

fn or_local(store: Option<Store>, data: &Path) -> Result<Store, net_store::Error> {
    store.map_or_else(|| Store::open_sqlite(data.join("store.sqlite")), Ok)
}
