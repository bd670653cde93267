use std::net::SocketAddr;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use serde_json::{Value, json};
use ureq::http::Uri;
use ureq::tls::TlsConfig;

use crate::Metrics;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);
/// How long a drop waits to deregister. If that fails, the health check expires anyway.
const DEREGISTER_TIMEOUT: Duration = Duration::from_secs(1);

/// A world, as Consul should list it under the service `waystone`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Registration {
    /// The world's name: its tag, and `world` in its metadata beside `players`.
    pub world: String,
    /// Where players connect. An unspecified IP stands for the agent's own.
    pub address: SocketAddr,
    /// How often to report. The check fails after three reports' silence, plus a second.
    pub interval: Duration,
}

impl Registration {
    /// A world at `address`, reported to Consul every `interval`.
    pub fn new(world: impl Into<String>, address: SocketAddr, interval: Duration) -> Self {
        Self { world: world.into(), address, interval }
    }
}

/// Why registering could not start. An agent that is down is no error: it is tried again.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConsulError {
    /// The URL is not HTTP.
    #[error("the Consul URL must look like http://127.0.0.1:8500")]
    Url,
    /// The thread could not start.
    #[error("cannot start the Consul thread: {0}")]
    Thread(#[from] std::io::Error),
}

/// Keeps a world registered with a Consul agent. Dropping it deregisters the world, waiting at
/// most a second for the agent.
#[derive(Debug)]
pub struct Consul {
    ending: Sender<Ending>,
    finished: Receiver<()>,
    handed_over: bool,
}

#[derive(Debug)]
enum Ending {
    Deregister,
    HandOver,
}

impl Consul {
    /// Whether [`Self::register`] would take this URL. It asks no agent.
    pub fn check_url(url: &str) -> Result<(), ConsulError> {
        let uri: Uri = url.parse().map_err(|_| ConsulError::Url)?;
        let usable = matches!(uri.scheme_str(), Some("http" | "https")) && uri.query().is_none();
        usable.then_some(()).ok_or(ConsulError::Url)
    }

    /// Returns at once, and from then on reports the health and player count in `metrics`.
    /// An ACL token is read from `CONSUL_HTTP_TOKEN`.
    pub fn register(
        url: &str,
        registration: Registration,
        metrics: Metrics,
    ) -> Result<Self, ConsulError> {
        Self::check_url(url)?;
        #[allow(deprecated, reason = "ring is not post-quantum, but builds far faster")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        let config = ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ring).build())
            .timeout_global(Some(REQUEST_TIMEOUT))
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None);
        let reporter = Reporter {
            http: config.build().into(),
            base: format!("{}/v1/agent", url.trim_end_matches('/')),
            token: std::env::var("CONSUL_HTTP_TOKEN").ok(),
            id: service_id(&registration.world),
            listed_players: None,
            registration,
            metrics,
        };
        let ((ending, end), (running, finished)) = (bounded(1), bounded(0));
        thread::Builder::new().name("consul".into()).spawn(move || {
            reporter.run(&end);
            drop::<Sender<()>>(running);
        })?;
        Ok(Self { ending, finished, handed_over: false })
    }

    /// Stops reporting, and leaves the entry to a successor that registers the same world.
    pub fn hand_over(mut self) {
        self.handed_over = true;
    }
}

impl Drop for Consul {
    fn drop(&mut self) {
        if self.handed_over {
            let _ = self.ending.send(Ending::HandOver);
        } else if self.ending.send(Ending::Deregister).is_ok() {
            let _ = self.finished.recv_timeout(DEREGISTER_TIMEOUT);
        }
    }
}

struct Reporter {
    http: ureq::Agent,
    base: String,
    token: Option<String>,
    id: String,
    /// The player count that the agent is known to list.
    listed_players: Option<u64>,
    registration: Registration,
    metrics: Metrics,
}

impl Reporter {
    fn run(mut self, end: &Receiver<Ending>) {
        let mut failing = false;
        loop {
            let outcome = self.report();
            match (&outcome, failing) {
                (Err(error), false) => {
                    tracing::warn!(?error, "cannot report to Consul; still trying")
                }
                (Ok(()), true) => tracing::info!("reporting to Consul again"),
                _ => {}
            }
            failing = outcome.is_err();
            match end.recv_timeout(self.registration.interval) {
                Err(RecvTimeoutError::Timeout) => {}
                Ok(Ending::HandOver) => return,
                Ok(Ending::Deregister) | Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        if let Err(error) = self.put(&format!("service/deregister/{}", self.id), &json!({})) {
            tracing::warn!(?error, "cannot deregister from Consul");
        }
    }

    /// After any failure the next report registers afresh, since the agent may have restarted.
    fn report(&mut self) -> Result<(), String> {
        let (status, output) = match self.metrics.health() {
            Ok(()) => ("passing", "ok".into()),
            Err(why) => ("critical", why),
        };
        let players = self.metrics.players();
        if self.listed_players.take() != Some(players) {
            let Registration { world, address, interval } = &self.registration;
            let ip = Some(address.ip()).filter(|ip| !ip.is_unspecified());
            let service = json!({
                "ID": self.id,
                "Name": "waystone",
                "Tags": [world],
                "Address": ip.map(|ip| ip.to_string()).unwrap_or_default(),
                "Port": address.port(),
                "Meta": { "world": world, "players": players.to_string() },
                "Check": {
                    "TTL": format!("{}ms", interval.as_millis() * 3 + 1000),
                    "Status": status,
                    "DeregisterCriticalServiceAfter": "10m",
                },
            });
            self.put("service/register", &service)?;
        }
        let check = json!({ "Status": status, "Output": output });
        self.put(&format!("check/update/service:{}", self.id), &check)?;
        self.listed_players = Some(players);
        Ok(())
    }

    fn put(&self, path: &str, body: &Value) -> Result<(), String> {
        let mut request = self.http.put(format!("{}/{path}", self.base));
        if let Some(token) = &self.token {
            request = request.header("X-Consul-Token", token);
        }
        let mut response = request.send(body.to_string()).map_err(|error| error.to_string())?;
        let text = response.body_mut().with_config().limit(4096).read_to_string();
        match response.status() {
            status if status.is_success() => Ok(()),
            status => Err(format!("{status}: {}", text.unwrap_or_default())),
        }
    }
}

/// Safe in a URL's path, and different for each name.
fn service_id(world: &str) -> String {
    let escaped = world.bytes().map(|byte| match byte {
        b'-' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).into(),
        _ => format!("_{byte:02x}"),
    });
    format!("waystone-{}", escaped.collect::<String>())
}
