//! What libpq's keywords mean for a connection.

use std::fmt;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use tokio_postgres::Config;
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use super::passfile;
use super::tls::{self, Check, Roots};
use super::url::{Keywords, unusable};
use crate::Error;

const PORT: u16 = 5432;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const STATEMENT_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Settings {
    pub(super) hosts: Vec<Host>,
    /// Everything but the host.
    pub(super) config: Config,
    pub(super) passfile: Option<PathBuf>,
    pub(super) tls: MakeRustlsConnect,
    /// For each address of each host, handshakes included.
    pub(super) connect_timeout: Duration,
    pub(super) statement_timeout: Duration,
}

pub(super) struct Host {
    /// A name, an address, or the folder of a Unix socket.
    pub(super) name: String,
    /// Where to connect, in place of looking the name up.
    pub(super) address: Option<IpAddr>,
    pub(super) port: u16,
}

impl Settings {
    pub(super) fn new(mut keywords: Keywords) -> Result<Self, Error> {
        let hosts = hosts(&mut keywords)?;
        let statement_timeout = match keywords.take("statement_timeout").map(|ms| ms.parse()) {
            None => STATEMENT_TIMEOUT,
            Some(Ok(ms @ 100..=3_600_000)) => Duration::from_millis(ms),
            Some(_) => return Err(unusable("statement_timeout must be 100 to 3600000 (ms)")),
        };
        let (mode, roots) = (keywords.take("sslmode"), keywords.take("sslrootcert"));
        let (mode, check) = security(mode.as_deref(), roots.as_deref())?;
        let in_home = || Some(std::env::home_dir()?.join(".pgpass"));
        let passfile = keywords.take("passfile").map(PathBuf::from).or_else(in_home);
        let mut config = keywords.into_config()?;
        config.ssl_mode(mode);
        if config.get_application_name().is_none() {
            config.application_name("waystone");
        }
        let connect_timeout = config.get_connect_timeout().copied().unwrap_or(CONNECT_TIMEOUT);
        let tls = tls::connector(check)?;
        Ok(Self { hosts, config, passfile, tls, connect_timeout, statement_timeout })
    }

    /// For one host. The password file is read each time, so it may change under a running world.
    pub(super) fn config_for(&self, host: &Host) -> Config {
        let mut config = self.config.clone();
        config.host(&host.name).port(host.port);
        if let (None, Some(path)) = (config.get_password(), &self.passfile) {
            let name = if host.is_socket() { "localhost" } else { &host.name };
            let user = self.config.get_user().unwrap_or_default();
            let wanted =
                [name, &host.port.to_string(), self.config.get_dbname().unwrap_or(user), user];
            if let Some(password) = passfile::find(&passfile::read(path), wanted) {
                config.password(password);
            }
        }
        config
    }
}

impl Host {
    pub(super) fn is_socket(&self) -> bool {
        self.address.is_none() && self.name.starts_with('/')
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PostgreSQL at {}:{}", self.name, self.port)
    }
}

/// Pairs the lists `host`, `hostaddr` and `port`. A single port is for every host.
fn hosts(keywords: &mut Keywords) -> Result<Vec<Host>, Error> {
    let mut list = |keyword| {
        keywords.take(keyword).map(|list| Vec::from_iter(list.split(',').map(String::from)))
    };
    let (addresses, ports) = (list("hostaddr"), list("port").unwrap_or_default());
    let names = list("host").or(addresses.clone()).filter(|names| !names.contains(&String::new()));
    let names = names.ok_or_else(|| unusable("it names no host"))?;
    if ports.len() > 1 && ports.len() != names.len() {
        return Err(unusable("give one port, or one for each host"));
    }
    if addresses.as_ref().is_some_and(|addresses| addresses.len() != names.len()) {
        return Err(unusable("give one hostaddr for each host"));
    }
    let host = |(index, name): (usize, String)| {
        let port = ports.get(index).or(ports.first()).filter(|port| !port.is_empty());
        let port = port.map_or(Ok(PORT), |port| port.parse());
        let address = addresses.as_ref().map(|addresses| addresses[index].parse()).transpose();
        Ok(Host {
            name,
            address: address.map_err(|_| unusable("hostaddr must be an IP address"))?,
            port: port.map_err(|_| unusable("a port must be a number up to 65535"))?,
        })
    };
    names.into_iter().enumerate().map(host).collect()
}

/// What libpq means by each `sslmode`.
fn security(mode: Option<&str>, roots: Option<&str>) -> Result<(SslMode, Check), Error> {
    Ok(match (mode, roots) {
        (Some("disable"), _) => (SslMode::Disable, Check::Nothing),
        (Some("verify-full"), None) | (None | Some("verify-full"), Some("system")) => {
            (SslMode::Require, Check::IssuerAndName(Roots::of_system()?))
        }
        (_, Some("system")) => {
            return Err(unusable("sslrootcert=system needs sslmode=verify-full"));
        }
        (Some("verify-full"), Some(file)) => {
            (SslMode::Require, Check::IssuerAndName(Roots::in_file(file)?))
        }
        (None | Some("require" | "verify-ca"), Some(file)) => {
            (SslMode::Require, Check::Issuer(Roots::in_file(file)?))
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Each host as `name:port`, and then the user, password, database and TLS mode.
    fn read(url: &str, variables: &[(&str, &str)]) -> String {
        let environment =
            |name: &str| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.into());
        let Settings { hosts, config, .. } =
            Settings::new(Keywords::parse(url, environment).unwrap()).unwrap();
        let hosts = hosts.iter().map(|host| format!("{}:{} ", host.name, host.port));
        let password = config.get_password().map(|bytes| str::from_utf8(bytes).unwrap());
        let rest =
            [config.get_user(), password, config.get_dbname()].map(|part| part.unwrap_or("-"));
        format!("{}{} {:?}", String::from_iter(hosts), rest.join(" "), config.get_ssl_mode())
    }

    #[test]
    fn hosts_and_ports_pair_up_as_in_libpq() {
        for (url, meaning) in [
            ("postgres://a/db?port=5544", "a:5544 - - db Prefer"),
            ("postgres://a:1,b,[::1]:3", "a:1 b:5432 ::1:3 - - - Prefer"),
            ("postgres://a,b?port=7", "a:7 b:7 - - - Prefer"),
            ("postgres://u:p%40%26@a:1?host=b,c&port=2,3", "b:2 c:3 u p@& - Prefer"),
            ("postgres:///a%20b?host=%2Frun%2Fpostgresql", "/run/postgresql:5432 - - a b Prefer"),
        ] {
            assert_eq!(read(url, &[]), meaning);
        }
    }

    #[test]
    fn the_environment_gives_only_what_the_url_leaves_out() {
        let variables = [
            ("PGHOST", "h"),
            ("PGPORT", "1"),
            ("PGUSER", "u"),
            ("PGPASSWORD", "100%41"),
            ("PGDATABASE", "d"),
            ("PGSSLMODE", "require"),
            ("PGSSLROOTCERT", ""),
        ];
        assert_eq!(read("postgres://", &variables), "h:1 u 100%41 d Require");
        assert_eq!(read("postgres://v@a", &variables), "a:1 v 100%41 d Require");
        assert_eq!(read("postgres://v:p@a:2/e?sslmode=disable", &variables), "a:2 v p e Disable");
    }
}
