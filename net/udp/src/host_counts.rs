//! The limit on one host's connections, whatever carries them.

use std::net::{IpAddr, Ipv6Addr};

use foldhash::HashMap;

const MOST_A_HOST: usize = 256;

/// How many connections each host has. A host is an IPv4 address, however it is written, or an IPv6
/// /64, all of which one machine may use.
#[derive(Debug, Default)]
pub struct HostCounts(HashMap<IpAddr, usize>);

impl HostCounts {
    /// Whether the host of `address` may have one more. Loopback has no limit.
    pub fn has_room(&self, address: IpAddr) -> bool {
        address.to_canonical().is_loopback()
            || self.0.get(&host_of(address)).is_none_or(|&count| count < MOST_A_HOST)
    }

    /// Counts a connection from `address`.
    pub fn add(&mut self, address: IpAddr) {
        *self.0.entry(host_of(address)).or_default() += 1;
    }

    /// Takes back one that was added.
    pub fn remove(&mut self, address: IpAddr) {
        let host = host_of(address);
        if let Some(count @ 2..) = self.0.remove(&host) {
            self.0.insert(host, count - 1);
        }
    }
}

fn host_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}
