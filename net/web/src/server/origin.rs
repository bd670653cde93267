//! Which sites' pages may open a WebSocket. Without this, any page that a player visits could reach
//! a server on their own machine.

use std::net::IpAddr;
use std::str::FromStr;

use hyper::Uri;
use hyper::header::{HOST, HeaderMap, ORIGIN};

use super::ListenerConfig;

/// A site, parsed from a scheme and a host such as `https://play.example.com`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    is_secure: bool,
    host: String,
    port: u16,
}

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "give a scheme and a host with no path, as in https://play.example.com";
        let uri: Uri = text.to_ascii_lowercase().parse().map_err(|_| FORM)?;
        let (is_secure, usual_port) = match uri.scheme_str() {
            Some("http") => (false, 80),
            Some("https") => (true, 443),
            _ => return Err(FORM),
        };
        let is_bare = uri.path() == "/" && uri.query().is_none() && !text.contains(['@', '*']);
        let host = uri.host().filter(|_| is_bare).ok_or(FORM)?.into();
        Ok(Self { is_secure, host, port: uri.port_u16().unwrap_or(usual_port) })
    }
}

impl Origin {
    fn is_loopback(&self) -> bool {
        let address = self.host.trim_matches(['[', ']']).parse::<IpAddr>();
        self.host == "localhost" || address.is_ok_and(|address| address.is_loopback())
    }
}

/// A request with no `Origin` is from a program and not a page, and could as well send any.
pub(super) fn is_allowed(headers: &HeaderMap, config: &ListenerConfig) -> bool {
    let Some(origin) = headers.get(ORIGIN) else { return true };
    let Some(origin) = origin.to_str().ok().and_then(|text| text.parse::<Origin>().ok()) else {
        return false;
    };
    let scheme = if origin.is_secure { "https" } else { "http" };
    let host = headers.get(HOST).and_then(|host| host.to_str().ok());
    let is_own =
        host.is_some_and(|host| format!("{scheme}://{host}").parse() == Ok(origin.clone()));
    // Any site can point its own name at loopback.
    let is_rebound = config.address.ip().is_loopback() && !origin.is_loopback();
    config.origins.contains(&origin) || (is_own && !is_rebound)
}
