//! The `net-server` program, on free loopback ports. What needs no real socket, file or signal is
//! tested in virtual time, in `net-sim`.

#![cfg(unix)]

mod assets;
mod browser;
mod golden;
mod golden_2;
mod operating;
mod process;
mod reloading;
mod repair;
mod running;
mod shared_store;
mod slips;
mod standby;
mod structures;
mod support;
mod transfer;
mod web;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use net_proto::{Credentials, MemoryCache, Notice, Outcome, Proof, Status};
use net_udp::Remote;
use serde_json::Value;
use tempfile::TempDir;
use waystone_core::inventory::Place;
use waystone_core::{Command, Scope};

use self::process::{command, until};

/// A temporary folder, and a path in it for a data folder.
fn folder() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().join("data");
    (folder, data)
}

/// Runs the program to its end, and gives its JSON or its error.
fn ask(data: &Path, flags: &[&str]) -> Result<Value, String> {
    let output = command(data, flags).output().unwrap();
    let (stdout, stderr) =
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    match output.status.code() {
        Some(0) => Ok(serde_json::from_str(stdout.lines().last().unwrap()).unwrap()),
        Some(1) => Err(stderr),
        code => panic!("exit {code:?}: {stderr}"),
    }
}

/// Runs a server for a moment.
fn run_briefly(data: &Path, flags: &[&str]) -> Result<Value, String> {
    ask(data, &[flags, &["--listen", "127.0.0.1:0", "--seconds", "0"]].concat())
}

fn connect(server: SocketAddr, credentials: Option<Credentials>) -> Remote {
    Remote::connect(server, credentials, None, Arc::new(MemoryCache::default())).unwrap()
}

fn log_in(server: SocketAddr, name: &str, proof: Proof) -> Remote {
    let mut remote = connect(server, Some(Credentials { name: name.parse().unwrap(), proof }));
    until(|| {
        remote.poll();
        assert!(!matches!(remote.client.status(), Status::Lobby | Status::Ended(_)));
        remote.client.view(Scope::Zone).is_some()
    });
    remote
}

/// Polls until a notice that is `wanted` comes.
fn wait_for_notice(remote: &mut Remote, wanted: impl Fn(&Notice) -> bool) {
    until(|| {
        remote.poll();
        std::iter::from_fn(|| remote.client.poll_notice()).any(|notice| wanted(&notice))
    });
}

fn discard_a_potion(remote: &mut Remote) {
    remote.client.command(Command::Destroy { place: Place::Bag(0), count: 1 }, remote.now());
    wait_for_notice(remote, |notice| matches!(notice, Notice::Outcome(_, _, Outcome::Done)));
}

fn potions(remote: &mut Remote) -> u32 {
    remote.client.view(Scope::Zone).unwrap().me.unwrap().sheet.bag.get(Place::Bag(0)).unwrap().count
}
