//! Finds a server that answers. The driver would try each host too, but its timeout covers only
//! TCP's handshake, which a frozen server's kernel still completes.

use std::error::Error as _;
use std::hash::{BuildHasher, RandomState};
use std::net::IpAddr;
use std::time::Duration;

use tokio_postgres::Client;
use tokio_postgres::config::{LoadBalanceHosts, SslMode};
use tokio_postgres::error::SqlState;

use super::settings::{Host, Settings};
use crate::Error;

/// Why a host gave no answer that we can use.
pub(super) struct Failure {
    /// Whether it may pass by itself.
    transient: bool,
    text: String,
}

/// Connects to the first host that works, and returns its name for messages. The connection runs
/// on the current runtime.
pub(super) async fn connect(settings: &Settings) -> Result<(Client, String), Error> {
    let mut hosts = Vec::from_iter(&settings.hosts);
    if settings.config.get_load_balance_hosts() == LoadBalanceHosts::Random {
        hosts.sort_by_cached_key(|_| RandomState::new().hash_one(()));
    }
    let (mut transient, mut texts) = (false, Vec::new());
    for host in hosts {
        match connect_host(settings, host).await {
            Ok(client) => return Ok((client, host.to_string())),
            Err(failure) => {
                transient |= failure.transient;
                texts.push(format!("{host}: {}", failure.text));
            }
        }
    }
    let text = texts.join("; ");
    Err(if transient { Error::Unavailable(text) } else { Error::Failed(text) })
}

async fn connect_host(settings: &Settings, host: &Host) -> Result<Client, Failure> {
    let limit = settings.connect_timeout;
    if host.address.is_some() || host.is_socket() {
        return within(limit, connect_address(settings, host, host.address)).await;
    }
    let lookup = async {
        let found = tokio::net::lookup_host((host.name.as_str(), host.port)).await;
        found.map_err(|error| Failure::transient(error.to_string()))
    };
    let mut last = Failure::transient("the name has no address".into());
    for address in within(limit, lookup).await? {
        match within(limit, connect_address(settings, host, Some(address.ip()))).await {
            Err(failure) if failure.transient => last = failure,
            outcome => return outcome,
        }
    }
    Err(last)
}

/// With no address, the host is a Unix socket.
async fn connect_address(
    settings: &Settings,
    host: &Host,
    address: Option<IpAddr>,
) -> Result<Client, Failure> {
    let mut config = settings.config_for(host);
    match address {
        Some(address) => config.hostaddr(address),
        None => config.ssl_mode(SslMode::Disable),
    };
    let (client, connection) = match config.connect(settings.tls.clone()).await {
        Err(error) if config.get_ssl_mode() == SslMode::Prefer && may_work_in_clear(&error) => {
            let in_clear = config.ssl_mode(SslMode::Disable).connect(settings.tls.clone()).await;
            in_clear.map_err(|second| Failure::from(second).after(error.into()))?
        }
        outcome => outcome?,
    };
    check_encoding(connection.parameter("server_encoding"))?;
    tokio::spawn(connection);
    Ok(client)
}

/// Whether TLS itself failed, or `pg_hba.conf` has no line for it.
fn may_work_in_clear(error: &tokio_postgres::Error) -> bool {
    tls_error(error).is_some()
        || error.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION)
}

/// Any other encoding lacks letters that a player may use. `SQL_ASCII` keeps bytes as they come.
fn check_encoding(encoding: Option<&str>) -> Result<(), Failure> {
    match encoding {
        None | Some("UTF8" | "SQL_ASCII") => Ok(()),
        Some(other) => Err(Failure {
            transient: false,
            text: format!(
                "the database's encoding is {other}, which cannot hold every player's name\n\
                 Make one with `createdb --encoding=UTF8 --locale=C --template=template0`. \
                 `pg_dump OLD | psql NEW` moves what this one holds."
            ),
        }),
    }
}

pub(super) async fn within<T, E: Into<Failure>>(
    limit: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, Failure> {
    match tokio::time::timeout(limit, work).await {
        Ok(outcome) => outcome.map_err(E::into),
        Err(_) => Err(Failure::transient(format!("no answer in {limit:?}"))),
    }
}

fn tls_error(error: &tokio_postgres::Error) -> Option<&rustls::Error> {
    error.source()?.downcast_ref::<std::io::Error>()?.get_ref()?.downcast_ref()
}

impl Failure {
    fn transient(text: String) -> Self {
        Self { transient: true, text }
    }

    /// This failure without TLS, which followed `first` with it.
    fn after(self, first: Self) -> Self {
        if self.text == first.text {
            return self;
        }
        Self { text: format!("{}; and without TLS: {}", first.text, self.text), ..self }
    }

    pub(super) fn at(self, place: &str) -> Error {
        let text = format!("{place}: {}", self.text);
        if self.transient { Error::Unavailable(text) } else { Error::Failed(text) }
    }
}

impl From<tokio_postgres::Error> for Failure {
    fn from(error: tokio_postgres::Error) -> Self {
        if let Some(refusal) = error.as_db_error() {
            // Connection, deadlock, resources, shutdown or timeout, I/O, lock, standby, idle too long.
            let classes = ["08", "40", "53", "57", "58", "55P03", "25006", "25P03"];
            let transient = classes.iter().any(|class| refusal.code().code().starts_with(class));
            // Only the message: the detail can quote a row, password hash and all.
            Self { transient, text: refusal.message().into() }
        } else if let Some(cause) = tls_error(&error) {
            Self { transient: false, text: format!("{error}: {}", super::tls::explain(cause)) }
        } else if let Some(cause) = error.source() {
            Self { transient: cause.is::<std::io::Error>(), text: format!("{error}: {cause}") }
        } else {
            Self::transient(error.to_string())
        }
    }
}
