use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

/// In seconds, closest together around the 50 ms that a tick may take.
const TICK_BUCKETS: [f64; 13] =
    [0.0005, 0.001, 0.002, 0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.1, 0.25, 1.0];

macro_rules! counts {
    ($($variant:ident $name:literal $help:literal,)*) => {
        /// A counter in the metrics.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Count {$(
            #[doc = concat!($help, ": `waystone_", $name, "_total`.")]
            $variant,
        )*}

        const COUNTS: &[(&str, &str)] = &[$(($name, $help)),*];
    };
}

// A program may cast a variant to its number, so add to the end.
counts! {
    BytesIn "received_bytes" "UDP payload received",
    BytesOut "sent_bytes" "UDP payload sent",
    DatagramsDropped "datagrams_dropped" "Datagrams thrown away unread or unsent",
    ChatSaid "chat_said" "Chat lines delivered",
    ChatRefused "chat_refused" "Chat lines refused",
    Desyncs "desyncs" "Times a lockstep client's state differed from the server's",
    ChatDropped "chat_dropped" "Lines of world chat that only their speaker saw, because it was too busy",
}

/// How busy one land is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LandLoad {
    /// Its id.
    pub land: String,
    /// Players in all its copies.
    pub players: u32,
    /// Copies running.
    pub copies: u32,
}

impl LandLoad {
    /// The load of the land with this id.
    pub fn new(land: impl Into<String>, players: u32, copies: u32) -> Self {
        Self { land: land.into(), players, copies }
    }
}

/// A server's figures and health. Clones share them, and an update never waits for I/O.
#[derive(Clone, Debug)]
pub struct Metrics(Arc<Shared>);

type ByLabel<Value, Metric> = Family<[(&'static str, Value); 1], Metric>;

#[derive(Debug)]
struct Shared {
    tick_seconds: Histogram,
    ticks: Counter,
    counts: Vec<Counter>,
    logins_refused: ByLabel<&'static str, Counter>,
    journal_lag: Gauge,
    store_lag: Gauge,
    store_up: Gauge,
    mirror_lag: Gauge,
    paused: Gauge,
    standing_by: Gauge,
    standbys: Gauge,
    stall_limit: Duration,
    status: Mutex<Status>,
    scrape: Mutex<Scrape>,
}

#[derive(Debug, Default)]
struct Status {
    last_tick: Option<Instant>,
    unhealthy: Option<String>,
    lands: Vec<LandLoad>,
}

/// State that only a scrape locks. It fills in the per-land gauges itself, so no scrape sees them
/// half updated.
#[derive(Debug)]
struct Scrape {
    registry: Registry,
    players: ByLabel<String, Gauge>,
    copies: ByLabel<String, Gauge>,
    healthy: Gauge,
}

impl Metrics {
    /// Every series is labelled with `world`. It is unhealthy after `stall_limit` with no tick.
    pub fn new(world: &str, stall_limit: Duration) -> Self {
        let label = [("world".into(), world.to_owned().into())];
        let mut registry = Registry::with_prefix_and_labels("waystone", label.into_iter());
        let tick_seconds = Histogram::new(TICK_BUCKETS);
        registry.register("tick_seconds", "Time to step, journal and send", tick_seconds.clone());
        Self(Arc::new(Shared {
            tick_seconds,
            ticks: add(&mut registry, "ticks", "Ticks run"),
            counts: COUNTS.iter().map(|(name, help)| add(&mut registry, name, help)).collect(),
            logins_refused: add(&mut registry, "logins_refused", "Logins refused, by reason"),
            journal_lag: add(&mut registry, "journal_lag_ticks", "Ticks run but not yet on disk"),
            store_lag: add(&mut registry, "store_lag_ticks", "Ticks since the last one saved"),
            store_up: add(&mut registry, "store_up", "Whether the store answers"),
            mirror_lag: add(
                &mut registry,
                "mirror_lag_ticks",
                "Ticks between the disk and the mirror",
            ),
            paused: add(&mut registry, "paused", "Whether the world is waiting for its mirror"),
            standing_by: add(&mut registry, "standing_by", "Whether this is a standby"),
            standbys: add(&mut registry, "standbys", "Standbys that clients are told of"),
            stall_limit,
            status: Mutex::default(),
            scrape: Mutex::new(Scrape {
                players: add(&mut registry, "players", "Players, by land"),
                copies: add(&mut registry, "copies", "Running copies, by land"),
                healthy: add(&mut registry, "healthy", "Whether the health route says ok"),
                registry,
            }),
        }))
    }

    /// Records a tick that took this long.
    pub fn tick(&self, took: Duration) {
        self.0.tick_seconds.observe(took.as_secs_f64());
        self.0.ticks.inc();
        lock(&self.0.status).last_tick = Some(Instant::now());
    }

    /// Adds to a count.
    pub fn add(&self, count: Count, amount: u64) {
        self.0.counts[count as usize].inc_by(amount);
    }

    /// Counts a refused login. The reason is static so that no client can make new series.
    pub fn login_refused(&self, reason: &'static str) {
        self.0.logins_refused.get_or_create(&[("reason", reason)]).inc();
    }

    /// Replaces the list of lands. Their players add up to the count that Consul is told.
    pub fn set_lands(&self, lands: Vec<LandLoad>) {
        lock(&self.0.status).lands = lands;
    }

    /// How many ticks have run that are not yet on disk.
    pub fn set_journal_lag(&self, ticks: u64) {
        self.0.journal_lag.set(ticks.try_into().unwrap_or(i64::MAX));
    }

    /// Whether the store answers, and how many ticks behind it is. Neither affects health.
    pub fn set_store(&self, up: bool, lag_ticks: u64) {
        self.0.store_up.set(up.into());
        self.0.store_lag.set(lag_ticks.try_into().unwrap_or(i64::MAX));
    }

    /// Whether the world is paused until its mirror catches up, and how many ticks apart the disk
    /// and the mirror are.
    #[doc(hidden)]
    pub fn set_mirror(&self, paused: bool, lag_ticks: u64) {
        self.0.paused.set(paused.into());
        self.0.mirror_lag.set(lag_ticks.try_into().unwrap_or(i64::MAX));
    }

    /// Whether this process is a standby, which is healthy although it runs no tick.
    #[doc(hidden)]
    pub fn set_standing_by(&self, standing_by: bool) {
        self.0.standing_by.set(standing_by.into());
    }

    /// How many standbys the world has.
    #[doc(hidden)]
    pub fn set_standbys(&self, count: usize) {
        self.0.standbys.set(count.try_into().unwrap_or(i64::MAX));
    }

    /// Fails the health check with this reason, until it is set to `None`.
    pub fn set_unhealthy(&self, why: Option<String>) {
        lock(&self.0.status).unhealthy = why;
    }

    /// Another name for [`Self::set_unhealthy`].
    pub fn set_unwell(&self, why: Option<String>) {
        self.set_unhealthy(why);
    }

    /// Whether it is serving or standing by as it should, or why not.
    pub fn health(&self) -> Result<(), String> {
        let status = lock(&self.0.status);
        match (&status.unhealthy, status.last_tick.map(|tick| tick.elapsed())) {
            (Some(why), _) => Err(why.clone()),
            _ if self.0.standing_by.get() == 1 => Ok(()),
            _ if self.0.paused.get() == 1 => Err("paused: the mirror is out of reach".into()),
            (None, None) => Err("no tick has run yet".into()),
            (None, Some(age)) if age >= self.0.stall_limit => Err(format!("no tick for {age:.1?}")),
            (None, Some(_)) => Ok(()),
        }
    }

    /// Everything, in the OpenMetrics text format.
    pub fn render(&self) -> String {
        let lands = lock(&self.0.status).lands.clone();
        let scrape = lock(&self.0.scrape);
        scrape.healthy.set(self.health().is_ok().into());
        scrape.players.clear();
        scrape.copies.clear();
        for LandLoad { land, players, copies } in lands {
            let label = [("land", land)];
            scrape.players.get_or_create(&label).inc_by(players.into());
            scrape.copies.get_or_create(&label).inc_by(copies.into());
        }
        let mut text = String::new();
        encode(&mut text, &scrape.registry).expect("writing to a string cannot fail");
        text
    }

    pub(crate) fn players(&self) -> u64 {
        lock(&self.0.status).lands.iter().map(|land| u64::from(land.players)).sum()
    }
}

fn add<M>(registry: &mut Registry, name: &str, help: &str) -> M
where
    M: prometheus_client::registry::Metric + Clone + Default,
{
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

/// Health must still be reported after a panic elsewhere.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
