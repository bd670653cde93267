//! Reads a `postgres://` URL. No error quotes any part of it that could be a password.

use std::error::Error as _;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::tls::{self, Check};
use crate::Error;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const STATEMENT_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Settings {
    pub(super) config: Config,
    pub(super) tls: MakeRustlsConnect,
    /// For all hosts together, handshakes included.
    pub(super) connect_timeout: Duration,
    pub(super) statement_timeout: Duration,
    /// Hosts and ports, for messages.
    pub(super) place: String,
}

impl Settings {
    pub(super) fn parse(url: &str) -> Result<Self, Error> {
        let rest = url.strip_prefix("postgres://").or_else(|| url.strip_prefix("postgresql://"));
        let rest = rest.ok_or_else(|| unusable("it must start with postgres://"))?;
        // Otherwise a piece of the password would be taken for a host, and shown as one.
        if rest.rsplit_once('@').is_some_and(|(user, _)| user.contains(['@', '/', '?'])) {
            return Err(unusable("write '@', '/' and '?' in a password as %40, %2F and %3F"));
        }

        // The driver does not support `sslrootcert`, `statement_timeout` or the verifying modes, so
        // they are parsed here.
        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        let (mut mode, mut roots, mut timeout, mut others) = (None, None, None, Vec::new());
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            match pair.split_once('=') {
                Some(("sslmode", value)) => mode = Some(value),
                Some(("sslrootcert", value)) => roots = Some(percent_decode_str(value)),
                Some(("statement_timeout", value)) => timeout = Some(value),
                _ => others.push(pair),
            }
        }
        let mut config: Config = format!("{base}?{}", others.join("&")).parse().map_err(
            |error: tokio_postgres::Error| match error
                .source()
                .filter(|_| !query.contains("password"))
            {
                Some(cause) => Error::Url(cause.to_string()),
                None => unusable("an option is unknown or has a wrong value"),
            },
        )?;
        if config.get_hosts().is_empty() {
            return Err(unusable("it names no host"));
        }
        if let (None, Some(password)) = (config.get_password(), std::env::var_os("PGPASSWORD")) {
            config.password(password.as_encoded_bytes());
        }
        if config.get_application_name().is_none() {
            config.application_name("waystone");
        }

        let statement_timeout = match timeout.map(str::parse) {
            None => STATEMENT_TIMEOUT,
            Some(Ok(ms @ 100..=3_600_000)) => Duration::from_millis(ms),
            Some(_) => return Err(unusable("statement_timeout must be 100 to 3600000 (ms)")),
        };
        let per_host = config.get_connect_timeout().copied().unwrap_or(CONNECT_TIMEOUT);
        let roots = roots.map(|path| path.decode_utf8_lossy());
        let (mode, check) = security(mode, roots.as_deref())?;
        config.ssl_mode(mode).connect_timeout(per_host);
        Ok(Self {
            tls: tls::connector(check)?,
            connect_timeout: per_host.saturating_mul(config.get_hosts().len() as u32),
            statement_timeout,
            place: place(&config),
            config,
        })
    }
}

/// What libpq means by each `sslmode`.
fn security(mode: Option<&str>, roots: Option<&str>) -> Result<(SslMode, Check), Error> {
    Ok(match (mode, roots) {
        (Some("disable"), _) => (SslMode::Disable, Check::Nothing),
        (Some("verify-full"), None) | (None | Some("verify-full"), Some("system")) => {
            (SslMode::Require, Check::IssuerAndName(tls::system_roots()?))
        }
        (_, Some("system")) => {
            return Err(unusable("sslrootcert=system needs sslmode=verify-full"));
        }
        (Some("verify-full"), Some(file)) => {
            (SslMode::Require, Check::IssuerAndName(tls::roots_in(file)?))
        }
        (None | Some("require" | "verify-ca"), Some(file)) => {
            (SslMode::Require, Check::Issuer(tls::roots_in(file)?))
        }
        (Some("verify-ca"), None) => return Err(unusable("sslmode=verify-ca needs sslrootcert")),
        (Some("require"), None) => (SslMode::Require, Check::Nothing),
        (None | Some("allow" | "prefer"), _) => (SslMode::Prefer, Check::Nothing),
        _ => {
            return Err(unusable(
                "sslmode must be disable, allow, prefer, require, verify-ca or verify-full",
            ));
        }
    })
}

fn place(config: &Config) -> String {
    let hosts = config.get_hosts().iter().enumerate().map(|(index, host)| match host {
        Host::Tcp(name) => format!("{name}:{}", config.get_ports().get(index).unwrap_or(&5432)),
        #[cfg(unix)]
        Host::Unix(folder) => folder.display().to_string(),
    });
    format!("PostgreSQL at {}", hosts.collect::<Vec<_>>().join(", "))
}

fn unusable(why: &str) -> Error {
    Error::Url(why.into())
}
