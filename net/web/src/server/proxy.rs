//! Who is behind a reverse proxy.

use std::net::{IpAddr, SocketAddr};

use hyper::HeaderMap;

const FORWARDED_FOR: &str = "x-forwarded-for";

/// Whether a request says that it came through a proxy.
pub(super) fn is_forwarded(headers: &HeaderMap) -> bool {
    [FORWARDED_FOR, "forwarded", "x-real-ip"].iter().any(|name| headers.contains_key(*name))
}

/// The last address is the one that the proxy saw. The client may have made up any before it.
pub(super) fn client(headers: &HeaderMap) -> Option<IpAddr> {
    let list = headers.get_all(FORWARDED_FOR).iter().next_back()?.as_bytes();
    let last = str::from_utf8(list.rsplit(|&byte| byte == b',').next()?).ok()?.trim();
    let with_port = || last.parse().ok().map(|address: SocketAddr| address.ip());
    Some(last.parse().ok().or_else(with_port)?.to_canonical())
}
