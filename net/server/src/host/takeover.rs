//! Taking a world over from the process that has it.

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use net_ops::FolderLock;
use net_ops::control::{self, Request};
use net_store::Store;
use serde_json::Value;
use waystone_core::{Atlas, Content, Tick};
use waystone_replay::{Journal, Replay};

use super::folder::Identity;
use crate::{Config, Error, engine};

/// How long the running server has to answer, and to release the folder lock.
const TIMEOUT: Duration = Duration::from_secs(30);

/// Checks everything that could fail, while the old server is still serving. Returns the generated
/// lands of any new content, so that players need not wait for those either.
pub(super) fn preflight(
    config: &Config,
    store: &mut Store,
    content: Option<&Arc<Content>>,
) -> Result<Option<Arc<Atlas>>, Error> {
    let running = control::send(&config.data, &Request::List, TIMEOUT).map_err(Error::HandOver)?;
    if let Some(Identity { world, journal_id }) =
        Identity::read(&config.data, config.world.as_deref())?
    {
        let known = store.world(&world)?.filter(|known| known.journal_id == journal_id);
        known.ok_or(Error::OtherStore(world))?;
    }
    if let Some(at) = config.listen {
        net_udp::bind(probe_address(at, &running["address"])).map_err(Error::listening(at))?;
    }
    if let Some(at) = config.metrics {
        TcpListener::bind(probe_address(at, &running["metrics"]))
            .map_err(Error::serving_metrics(at))?;
    }
    let mut replay = Replay::near(&Journal::at(&config.data), Tick(u64::MAX))?;
    while replay.step()? {}
    let mut realm = replay.realm()?.clone();
    engine::check_rules(&realm, config.rules)?;
    let prepare = |content: &Arc<Content>| {
        let atlas = Atlas::under(config.rules, realm.atlas().seed(), Arc::clone(content))?;
        engine::prepare_reload(&mut realm, Arc::clone(&atlas)).map(|()| atlas)
    };
    content.map(prepare).transpose()
}

/// Tells the running server to stop, and locks the folder. Also returns the address that server
/// listened on.
pub(super) fn take_over(data: &Path) -> Result<(FolderLock, Option<SocketAddr>), Error> {
    let reply = control::send(data, &Request::HandOver, TIMEOUT).map_err(Error::HandOver)?;
    Ok((FolderLock::acquire_within(data, TIMEOUT)?, address(&reply["address"])))
}

/// The address to test-bind: `wanted`, but with any free port if the running server holds its port.
fn probe_address(wanted: SocketAddr, held: &Value) -> SocketAddr {
    let is_held = address(held).is_some_and(|held| held.port() == wanted.port());
    SocketAddr::new(wanted.ip(), if is_held { 0 } else { wanted.port() })
}

fn address(value: &Value) -> Option<SocketAddr> {
    value.as_str()?.parse().ok()
}
