//! Handing a world from one process to the next, so that one of the two always ends up serving.

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use net_ops::FolderLock;
use net_ops::control::{self, Request};
use serde_json::Value;
use waystone_core::{Atlas, Content, Tick};
use waystone_replay::{Journal, Replay};

use super::folder::Identity;
use super::start::Prepared;
use super::tick_loop::TickLoop;
use super::{StopSignal, Summary};
use crate::{Config, Error, engine};

/// How long the running server has to answer, and to release the folder lock.
const TIMEOUT: Duration = Duration::from_secs(30);
/// Nobody serves while a successor waits for the store, so one that is slower is not relied on.
const SLOWEST_STORE: Duration = Duration::from_secs(2);
/// How long the folder's lock is left for a successor, who asks for it each millisecond.
const HEAD_START: Duration = Duration::from_secs(1);
const WATCH_EVERY: Duration = Duration::from_millis(50);

/// Serves until it is stopped or a successor serves. It starts again if a successor fails first.
pub(super) fn serve_until_succeeded(mut tick_loop: TickLoop) -> Result<Summary, Error> {
    loop {
        let (config, mut stop) = (tick_loop.config.clone(), tick_loop.stop.clone());
        let summary = tick_loop.run()?;
        if !summary.handed_over || !successor_fails(&config.data, summary.tick, &mut stop) {
            return Ok(summary);
        }
        tracing::error!("the successor has gone without serving, so this server starts again");
        let mut prepared = Prepared::new(Config { take_over: false, ..config })?;
        prepared.is_patient = true;
        let Some(again) = prepared.wait_for_world(stop, || {})? else { return Ok(summary) };
        tick_loop = again;
    }
}

/// Waits until a successor answers commands, or has let the folder go without adding to `last`.
fn successor_fails(data: &Path, last: Tick, stop: &mut StopSignal) -> bool {
    let began = Instant::now();
    while !stop.wait(WATCH_EVERY) && control::send(data, &Request::List, TIMEOUT).is_err() {
        if began.elapsed() >= HEAD_START && FolderLock::acquire(data).is_ok() {
            return Journal::at(data).span().is_ok_and(|span| *span.end() == last);
        }
    }
    false
}

/// Checks everything that could fail, while the old server is still serving. Returns the generated
/// lands of any new content, so that players need not wait for those either.
pub(super) fn preflight(
    config: &Config,
    mut content: Option<Arc<Content>>,
) -> Result<Option<Arc<Atlas>>, Error> {
    let mut store = config.open_store()?;
    let running = control::send(&config.data, &Request::List, TIMEOUT)
        .map_err(|error| Error::HandOver(error.explained()))?;
    if let Some(Identity { world, journal_id }) =
        Identity::read(&config.data, config.world.as_deref())?
    {
        let known = store.world(&world)?.filter(|known| known.journal_id == journal_id);
        let known = known.ok_or_else(|| Error::OtherStore(world.clone()))?;
        content.take_if(|content| Some(content.hash().0) == known.content_read);
        let began = Instant::now();
        store.touch_lease(&world)?;
        if began.elapsed() > SLOWEST_STORE {
            return Err(Error::SlowStore(began.elapsed()));
        }
    }
    if let Some(at) = config.listen {
        net_udp::bind(probe_address(at, &running["address"])).map_err(Error::listening(at))?;
    }
    if let Some(at) = config.metrics {
        TcpListener::bind(probe_address(at, &running["metrics"]))
            .map_err(Error::serving_metrics(at))?;
    }
    if let Some(at) = config.web.as_ref().map(|web| web.address) {
        TcpListener::bind(probe_address(at, &running["web"])).map_err(Error::serving_web(at))?;
    }
    let mut replay = Replay::near(&Journal::at(&config.data), Tick(u64::MAX))?;
    while replay.step()? {}
    let mut realm = replay.realm()?.clone();
    engine::check_rules(&realm, config.rules)?;
    let prepare = |content: Arc<Content>| {
        let atlas = Atlas::under(config.rules, realm.atlas().seed(), content)?;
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
