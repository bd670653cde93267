//! Reads a `postgres://` URL and the environment into libpq's keywords. No error quotes any part
//! of either that could be a password.

use std::collections::BTreeMap;
use std::error::Error as _;
use std::ffi::OsString;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use tokio_postgres::Config;

use crate::Error;

/// The variable that gives each keyword, where the URL does not.
const VARIABLES: &[(&str, &str)] = &[
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("port", "PGPORT"),
    ("dbname", "PGDATABASE"),
    ("user", "PGUSER"),
    ("password", "PGPASSWORD"),
    ("passfile", "PGPASSFILE"),
    ("options", "PGOPTIONS"),
    ("application_name", "PGAPPNAME"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslnegotiation", "PGSSLNEGOTIATION"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("target_session_attrs", "PGTARGETSESSIONATTRS"),
    ("load_balance_hosts", "PGLOADBALANCEHOSTS"),
];

/// As in libpq, the query overrides the rest of the URL, which overrides the environment.
#[derive(Default)]
pub(super) struct Keywords {
    values: BTreeMap<String, Vec<u8>>,
    /// After `password=`, what looks like a keyword may be the rest of the password.
    query_has_password: bool,
}

impl Keywords {
    pub(super) fn parse(
        url: &str,
        environment: impl Fn(&str) -> Option<OsString>,
    ) -> Result<Self, Error> {
        let rest = url.strip_prefix("postgres://").or_else(|| url.strip_prefix("postgresql://"));
        let rest = rest.ok_or_else(|| unusable("it must start with postgres://"))?;
        let (account, rest) = rest.rsplit_once('@').unwrap_or(("", rest));
        // Otherwise a piece of the password would be taken for a host, and shown as one.
        if account.contains(['@', '/', '?']) {
            return Err(unusable("write '@', '/' and '?' in a password as %40, %2F and %3F"));
        }
        let (user, password) = split(account, ':');
        let (rest, query) = split(rest, '?');
        let (servers, database) = split(rest, '/');
        let (hosts, ports): (Vec<_>, Vec<_>) = servers.split(',').map(host_and_port).unzip();

        let mut keywords =
            Self { query_has_password: query.contains("password"), ..Self::default() };
        for (keyword, variable) in VARIABLES {
            keywords.set(keyword, environment(variable).unwrap_or_default().into_encoded_bytes());
        }
        let (hosts, ports) = (hosts.join(","), ports.join(","));
        let parts = [("user", user), ("password", password), ("dbname", database)];
        for (keyword, value) in parts.into_iter().chain([("host", &*hosts), ("port", &*ports)]) {
            keywords.set(keyword, percent_decode_str(value).collect());
        }
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (keyword, value) =
                pair.split_once('=').ok_or_else(|| unusable("an option has no '='"))?;
            keywords.set(keyword, percent_decode_str(value).collect());
        }
        Ok(keywords)
    }

    fn set(&mut self, keyword: &str, value: Vec<u8>) {
        if !value.is_empty() {
            self.values.insert(keyword.into(), value);
        }
    }

    /// Removes a keyword that the driver lacks, or reads otherwise than libpq.
    pub(super) fn take(&mut self, keyword: &str) -> Option<String> {
        self.values.remove(keyword).map(|value| String::from_utf8_lossy(&value).into())
    }

    /// Has the driver read those that are left.
    pub(super) fn into_config(mut self) -> Result<Config, Error> {
        // It need not be UTF-8.
        let password = self.values.remove("password");
        let pairs = self.values.iter().map(|(keyword, value)| {
            format!("{keyword}={}&", percent_encode(value, NON_ALPHANUMERIC))
        });
        let url = format!("postgres://?{}", String::from_iter(pairs));
        let mut config = url.parse::<Config>().map_err(|error| match error.source() {
            Some(cause) if !self.query_has_password => Error::Url(cause.to_string()),
            _ => unusable("an option is unknown or has a wrong value"),
        })?;
        if let Some(password) = password {
            config.password(password);
        }
        Ok(config)
    }
}

/// Splits `host:port` or `[IPv6]:port`. Either part may be empty.
fn host_and_port(server: &str) -> (&str, &str) {
    match server.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((host, port)) => (host, port.strip_prefix(':').unwrap_or(port)),
        None => split(server, ':'),
    }
}

fn split(text: &str, at: char) -> (&str, &str) {
    text.split_once(at).unwrap_or((text, ""))
}

pub(super) fn unusable(why: &str) -> Error {
    Error::Url(why.into())
}
