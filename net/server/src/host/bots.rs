//! The built-in bots. They are ordinary clients, on a thread of this process.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use crossbeam_channel::{Sender, TryRecvError, bounded};
use net_bots::{Swarm, SwarmConfig};
use net_proto::{Proof, Token};
use waystone_core::bot::Profile;

use super::spawn;
use crate::Error;

/// Starts the bots. They play until the returned sender is dropped.
pub(super) fn start(
    mut server: SocketAddr,
    count: u32,
    prefix: String,
    token: Token,
) -> Result<Sender<()>, Error> {
    match server {
        _ if !server.ip().is_unspecified() => {}
        SocketAddr::V4(_) => server.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => server.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    let mut plan = SwarmConfig::new(server, count);
    (plan.prefix, plan.proof, plan.profile) = (prefix, Proof::Resume(token), Profile::Extra);
    let (mut swarm, (open, closed)) = (Swarm::new(&plan)?, bounded(0));
    spawn("bots", move || {
        let is_closed = || closed.try_recv() == Err(TryRecvError::Disconnected);
        if let Err(error) = swarm.join(is_closed) {
            tracing::warn!(%error, "not all of the server's own bots could start");
        }
        swarm.play(|_| is_closed());
    })?;
    Ok(open)
}
