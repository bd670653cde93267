//! Keeps a world listed in Consul.

mod http;

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use serde_json::{Value, json};

use crate::Metrics;

/// How long a drop waits to deregister. If that fails, the health check expires anyway.
const DEREGISTER_TIMEOUT: Duration = Duration::from_secs(1);

/// A world, as Consul should list it under the service `waystone`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Registration {
    /// The world's name: its tag, and `world` in its metadata beside `players`.
    pub world: String,
    /// Where it listens. An unspecified IP stands for the agent's own.
    pub address: SocketAddr,
    /// The `HOST:PORT` that players dial, if that is not `address`.
    pub advertise: Option<String>,
    /// How often to report. The check fails after three reports' silence, plus a second.
    pub interval: Duration,
}

impl Registration {
    /// A world at `address`, reported to Consul every `interval`.
    pub fn new(world: impl Into<String>, address: SocketAddr, interval: Duration) -> Self {
        Self { world: world.into(), address, advertise: None, interval }
    }

    /// What Consul lists. It takes an empty host for the agent's own.
    fn host_and_port(&self) -> (String, u16) {
        let listening = self.address.to_string();
        let text = self.advertise.as_deref().unwrap_or(&listening).trim();
        let split = text.rsplit_once(':').filter(|_| text.parse::<IpAddr>().is_err());
        let split = split.and_then(|(host, port)| Some((host, port.parse().ok()?)));
        let (host, port) = split.unwrap_or((text, self.address.port()));
        let host = host.trim_matches(['[', ']']);
        let is_unspecified = host.parse().is_ok_and(|ip: IpAddr| ip.is_unspecified());
        (if is_unspecified { String::new() } else { host.into() }, port)
    }
}

/// Why registering could not start. An agent that is down is no error: it is tried again.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConsulError {
    /// The URL is not HTTP.
    #[error("the Consul URL must look like http://127.0.0.1:8500")]
    Url,
    /// The file that `CONSUL_CACERT` names is unusable.
    #[error("CONSUL_CACERT must name a PEM file with the agent's CA, but {0:?} {1}")]
    Certificate(PathBuf, String),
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
    /// Whether [`Self::register`] would take this URL, and `CONSUL_CACERT`. It asks no agent.
    pub fn check_url(url: &str) -> Result<(), ConsulError> {
        http::agent(url).map(drop)
    }

    /// Returns at once, and from then on reports the health and player count in `metrics`.
    /// An ACL token is read from `CONSUL_HTTP_TOKEN`, and a private CA from `CONSUL_CACERT`.
    pub fn register(
        url: &str,
        registration: Registration,
        metrics: Metrics,
    ) -> Result<Self, ConsulError> {
        let reporter = Reporter {
            http: http::agent(url)?,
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
            let Registration { world, interval, .. } = &self.registration;
            let (host, port) = self.registration.host_and_port();
            let service = json!({
                "ID": self.id,
                "Name": "waystone",
                "Tags": [world],
                "Address": host,
                "Port": port,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_advertised_host_and_port_are_listed_in_place_of_the_bound_ones() {
        for (listen, advertise, host, port) in [
            ("192.0.2.1:7", None, "192.0.2.1", 7),
            ("[2001:db8::1]:7", None, "2001:db8::1", 7),
            ("0.0.0.0:7", None, "", 7),
            ("[::]:7", None, "", 7),
            ("0.0.0.0:7", Some("play.example:9"), "play.example", 9),
            ("0.0.0.0:7", Some("[2001:db8::1]:9"), "2001:db8::1", 9),
            ("0.0.0.0:7", Some("2001:db8::1"), "2001:db8::1", 7),
            ("0.0.0.0:7", Some("play.example"), "play.example", 7),
            ("192.0.2.1:7", Some("0.0.0.0:9"), "", 9),
        ] {
            let mut registration = Registration::new("w", listen.parse().unwrap(), Duration::ZERO);
            registration.advertise = advertise.map(String::from);
            assert_eq!(registration.host_and_port(), (host.into(), port));
        }
    }
}
