//! Whatever bit is flipped, or file lost, the server starts or names a remedy that works.
//!
//! `WAYSTONE_BITS=200` flips that many bits of each file, and `--nocapture` shows the counts.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use net_proto::{Credentials, Proof, Status};
use net_server::repair::{Options, repair};
use net_server::{Config, Running};
use waystone_core::{Rng, Scope};

use super::history::{files, flip, nothing_is_held_twice, put_back};
use super::{played, with_password};
use crate::process::{Server, until};
use crate::{connect, discard_a_potion, log_in};

/// Starts a server, lets a new player in, and stops it. Only the start may fail.
fn serve(data: &Path, take_over: bool) -> Result<(), String> {
    let mut config = Config::new(data);
    (config.listen, config.take_over) = (Some(([127, 0, 0, 1], 0).into()), take_over);
    let server = Running::start(config).map_err(|error| error.to_string())?;
    // The others are there to make it read their rows. They may be refused.
    let old = ["Alice", "Bob", "Carol"].map(|name| (name, with_password()));
    let players =
        [&old[..], &[("Dave", Proof::Guest)]].concat().into_iter().map(|(name, proof)| {
            connect(server.address(), Some(Credentials { name: name.parse().unwrap(), proof }))
        });
    let mut players = Vec::from_iter(players);
    until(|| {
        players.iter_mut().for_each(net_udp::Remote::poll);
        let is_answered = |player: &mut net_udp::Remote| {
            matches!(player.client.status(), Status::Lobby | Status::Ended(_))
                || player.client.view(Scope::Zone).is_some()
        };
        server.has_stopped() || players.iter_mut().all(is_answered)
    });
    let has_played = players[3].client.view(Scope::Zone).is_some();
    server.stop().expect("it started, and so must serve");
    assert!(has_played);
    Ok(())
}

/// What it takes to serve from a spoilt folder.
fn outcome(data: &Path) -> &'static str {
    let Err(error) = serve(data, false) else { return "starts" };
    if error.contains("--take-over") && !error.contains("net-server repair") {
        serve(data, true).unwrap();
        return "starts with --take-over";
    }
    assert!(error.contains("net-server repair"), "no remedy: {error}");
    let mut options = Options::default();
    (options.data, options.mend) = (data.into(), true);
    let report = repair(&options).unwrap();
    assert!(report.mended, "repair finds nothing, and the server says: {error}");
    serve(data, false).unwrap();
    assert!(nothing_is_held_twice(data, None));
    match report.lost {
        lost if !lost.passwords.is_empty() => "is repaired, and loses passwords",
        lost if lost.ticks > 0 || !lost.ground.is_empty() => "is repaired, and loses play",
        _ => "is repaired",
    }
}

fn sweep(is_killed: bool) {
    let bits = std::env::var("WAYSTONE_BITS").map_or(2, |bits| bits.parse().unwrap());
    let (_keep, data) = played(380);
    let server = Server::start(&data, &[]);
    discard_a_potion(&mut log_in(server.address, "Alice", with_password()));
    if is_killed {
        drop(server)
    } else {
        drop(server.interrupt())
    }

    let (whole, mut rng, mut counts) = (files(&data), Rng::new(13, 0), BTreeMap::new());
    for (name, bytes) in &whole {
        // Most of a small store is empty, so every other bit is in a byte that is in use.
        let in_use = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at] != 0));
        let flips = (0..if in_use.is_empty() { 0 } else { bits }).map(|turn: u32| {
            let byte = match turn % 2 {
                0 => in_use[rng.below(in_use.len() as u32) as usize],
                _ => rng.below(bytes.len() as u32) as usize,
            };
            Some(8 * byte + rng.below(8) as usize)
        });
        for bit in [None].into_iter().chain(flips) {
            put_back(&data, &whole);
            let path = data.join(name);
            bit.map_or_else(|| fs::remove_file(&path).unwrap(), |bit| flip(&path, bit));
            let outcome = std::panic::catch_unwind(|| outcome(&data)).unwrap_or_else(|_| {
                eprintln!("that was {name:?}, bit {bit:?}");
                "FAILS"
            });
            let part = name.iter().next().unwrap().to_str().unwrap();
            *counts.entry((outcome, part)).or_insert(0) += 1;
        }
    }
    counts.iter().for_each(|((outcome, part), count)| println!("{count:5} {part}: {outcome}"));
    assert!(counts.keys().all(|&(outcome, _)| outcome != "FAILS"));
    assert!(counts.contains_key(&("is repaired", "world.json")));
}

#[test]
fn a_cleanly_stopped_folder_outlives_any_flipped_bit_or_lost_file() {
    sweep(false);
}

#[test]
fn a_killed_folder_outlives_any_flipped_bit_or_lost_file() {
    sweep(true);
}
