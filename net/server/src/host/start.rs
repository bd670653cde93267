//! From a [`Config`] to a server that is ready to tick.

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

use net_ops::control::Listener;
use net_ops::{Consul, FolderLock, LockError, Metrics, MetricsListener, Registration};
use net_proto::link::SecretKey;
use net_proto::{Entropy, Token};
use net_store::Store;
use net_udp::Port;

use super::folder::{self, Identity};
use super::operator::OperatorCommands;
use super::tick_loop::TickLoop;
use super::timing::TickTimer;
use super::workers::Workers;
use super::{StopSignal, assets, bots, cores, takeover};
use crate::engine::{BootOptions, Booted, Settings};
use crate::{Config, Error, WebConfig};

/// With no tick for this long, the health check fails.
const STALL: Duration = Duration::from_secs(2);
const CONSUL_EVERY: Duration = Duration::from_secs(2);

/// A server that has its folder, its key and its ports, but not yet its world.
pub(super) struct Prepared {
    pub(super) config: Config,
    pub(super) options: BootOptions,
    pub(super) settings: Settings,
    pub(super) store: Option<Store>,
    /// Whether it waits for a store that is away, since nobody else may be left to serve.
    pub(super) is_patient: bool,
    pub(super) entropy: Entropy,
    pub(super) clock: Instant,
    pub(super) metrics_listener: Option<MetricsListener>,
    pub(super) web: Option<net_web::Listener>,
    /// A standby leaves it unread, so that clients pass it by.
    socket: UdpSocket,
    address: SocketAddr,
    secret: SecretKey,
    lock: FolderLock,
}

impl Prepared {
    pub(super) fn new(mut config: Config) -> Result<Self, Error> {
        let data = &config.data.clone();
        config.check()?;
        let content =
            config.content.as_deref().map(|dir| waystone_content::load(dir).map(Arc::new));
        // A world that exists can do without it.
        if let Some(Err(report)) = content.as_ref().filter(|_| !data.exists() && !config.standby) {
            return Err(report.clone().into());
        }
        config.consul.as_deref().map(Consul::check_url).transpose()?;
        let mut entropy = net_udp::system_entropy().map_err(Error::io("get random bytes"))?;
        let ((lock, predecessor), atlas) = match FolderLock::acquire(data) {
            Err(LockError::Held { .. }) if config.take_over => {
                let atlas = takeover::preflight(&config, content.clone().transpose()?)?;
                (takeover::take_over(data)?, atlas)
            }
            lock => ((lock?, None), None),
        };

        let listen = match (config.listen, predecessor) {
            (Some(at), Some(old)) if at.port() == 0 => SocketAddr::new(at.ip(), old.port()),
            (listen, old) => listen.or(old).unwrap_or(Config::LISTEN),
        };
        let socket = net_udp::bind(listen).and_then(|socket| Ok((socket.local_addr()?, socket)));
        let (address, socket) = socket.map_err(Error::listening(listen))?;
        let identity = Identity::open(data, config.world.as_deref(), &mut entropy)?;
        let secret = folder::secret_key(&config.key_file(), &mut entropy)?;
        let metrics = Metrics::new(&identity.world, STALL);
        let scrape =
            |at| MetricsListener::bind(at, metrics.clone()).map_err(Error::serving_metrics(at));
        let metrics_listener = config.metrics.map(scrape).transpose()?;
        let web = config.web.as_mut().map(listen_for_browsers).transpose()?;

        let mut options = BootOptions::new(identity.world, identity.journal_id, secret.public());
        // A SQLite store is copied with its folder, so a copy of that is a world of its own.
        let fingerprint = config.store.is_some().then(|| lock.fingerprint()).transpose();
        options.folder = fingerprint.map_err(Error::io("read the folder's lock"))?;
        options.address = config.dialable(address);
        if options.address.is_none() && config.store.is_some() {
            tracing::warn!("nobody can dial {address}, so it is not listed: give --advertise");
        }
        (options.seed, options.force) = (config.seed, config.take_over);
        (options.content, options.atlas, options.rules) = (content, atlas, config.rules);
        (options.lease, options.retain_bytes) = (config.lease, config.retain_bytes);
        (options.mirror, options.standby) = (config.mirror, config.standby);
        let mut settings = Settings::new(metrics);
        settings.guests = config.allows_guests(address);
        (settings.bot_token, settings.max_players, settings.step) =
            (Some(Token(entropy.draw())), config.max_players, cores::step);
        Ok(Self {
            is_patient: config.standby || predecessor.is_some(),
            config,
            options,
            settings,
            store: None,
            entropy,
            clock: Instant::now(),
            metrics_listener,
            web,
            socket,
            address,
            secret,
            lock,
        })
    }

    /// Gives a booted world its threads.
    pub(super) fn into_tick_loop(
        self,
        Booted { world, journal_writer, mirror_writer, store_worker }: Booted,
        store: Store,
        stop: StopSignal,
    ) -> Result<TickLoop, Error> {
        let Self { config, options, settings, address, clock, metrics_listener, .. } = self;
        let (data, metrics) = (config.data.clone(), settings.metrics);
        let mut registration = Registration::new(&options.world, address, CONSUL_EVERY);
        registration.advertise = config.advertise.clone();
        let consul = config.consul.as_deref();
        let consul = consul.map(|url| Consul::register(url, registration, metrics.clone()));
        let metrics_address = metrics_listener.as_ref().map(MetricsListener::address);
        let listener = Listener::open(&data).map_err(Error::io("listen for an operator"))?;
        let tunnel = self.web.inspect(net_web::Listener::open).map(|web| Box::new(web) as _);
        let port = Port::with_tunnel(self.socket, tunnel, self.secret, self.entropy, clock);
        let prefix = folder::bot_prefix(&options.world, options.journal_id);
        let bots = settings.bot_token.filter(|_| config.bots > 0);
        let bots = bots.map(|token| bots::start(address, config.bots, prefix, token));
        let (tick, players) = (world.realm().tick(), world.realm().players().len());
        tracing::info!(world = ?options.world, %tick, players, %address, "serving");
        let mirror = mirror_writer.map(|writer| (writer, config.clone()));
        let workers = Workers::start(journal_writer, mirror, store_worker, store)?;
        assets::find_at_start(&world, (&config, &options), workers.reporter.clone())?;
        Ok(TickLoop {
            world,
            workers,
            port: port.map_err(Error::io("start the network thread"))?,
            commands: OperatorCommands::new(listener, &config, address, metrics_address),
            timer: TickTimer::new(clock.elapsed()),
            metrics,
            traffic: Default::default(),
            consul: consul.transpose()?,
            bots: bots.transpose()?,
            stop,
            config: Config { listen: Some(address), metrics: metrics_address, ..config },
            clock,
            address,
            key: options.key,
            metrics_listener,
            lock: self.lock,
        })
    }
}

/// Leaves the port that it was given in `config`.
fn listen_for_browsers(config: &mut WebConfig) -> Result<net_web::Listener, Error> {
    let web =
        net_web::Listener::bind(config.clone()).map_err(Error::serving_web(config.address))?;
    config.address = web.address();
    Ok(web)
}
