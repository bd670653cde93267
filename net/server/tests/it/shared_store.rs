use net_bots::SwarmConfig;
use net_proto::{Notice, Password, Proof, Status};
use net_store::Store;
use net_testbed::{Agent, Cluster};
use net_udp::Remote;

use crate::process::{Crowd, Server, until};
use crate::{ask, connect, discard_a_potion, folder, log_in, potions, run_briefly};

/// Waits for a save of a tick after the one that `remote` has.
fn await_save(url: &str, world: &str, remote: &mut Remote) {
    let (mut store, tick) = (Store::open(url).unwrap(), remote.client.confirmed_tick().unwrap());
    until(|| {
        remote.poll();
        store.world(world).unwrap().unwrap().saved_tick > tick.0 + 5
    });
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_lost_folder_starts_from_the_last_save_and_the_old_process_is_stopped() {
    let (cluster, (_lost, lost), (_fresh, fresh)) = (Cluster::start(), folder(), folder());
    let (url, password) = (cluster.url(), Password("open sesame".into()));
    let old = Server::start(&lost, &["--store", &url, "--seed", "9"]);
    let mut alice = log_in(old.address, "alice", Proof::Register(password.clone()));
    discard_a_potion(&mut alice);
    await_save(&url, "main", &mut alice);

    assert!(
        run_briefly(&fresh, &["--store", &url])
            .unwrap_err()
            .contains("is running from another data folder")
    );
    // A server whose own store has another world of that name is not replaced with this one's.
    let (_other, other) = folder();
    let _serving = Server::start(&other, &[]);
    let error = run_briefly(&other, &["--store", &url, "--take-over"]).unwrap_err();
    assert!(error.contains("has never seen world"), "{error}");
    ask(&other, &["list"]).unwrap();

    let new = Server::start(&fresh, &["--store", &url, "--take-over"]);
    let (code, last) = old.wait();
    assert!(
        code == Some(1) && last["error"].as_str().unwrap().contains("no longer holds world"),
        "{last}"
    );
    assert_eq!(potions(&mut log_in(new.address, "alice", Proof::Password(password))), 2);
    assert_eq!(Store::open(&url).unwrap().world("main").unwrap().unwrap().seed, 9);
    assert!(run_briefly(&lost, &["--store", &url]).unwrap_err().contains("would duplicate items"));
}

#[test]
#[ignore = "starts PostgreSQL"]
fn worlds_list_each_other_and_play_on_while_the_store_is_down() {
    let (cluster, (_east, east), (_west, west)) = (Cluster::start(), folder(), folder());
    let url = cluster.url();
    let east = Server::start(&east, &["--store", &url, "--world", "east"]);
    let west = Server::start(&west, &["--store", &url, "--world", "west"]);
    let (mut alice, mut lobby) =
        (log_in(east.address, "alice", Proof::Guest), connect(west.address, None));
    let mut listed = Vec::new();
    until(|| {
        [&mut alice, &mut lobby].into_iter().for_each(|remote| remote.poll());
        if alice.client.tick().0.is_multiple_of(40) {
            lobby.client.list_worlds();
        }
        if let Some(Notice::Worlds(worlds)) = lobby.client.poll_notice() {
            listed = Vec::from_iter(worlds.into_iter().map(|world| (world.address, world.players)));
        }
        listed == [(east.address.to_string(), 1), (west.address.to_string(), 0)]
    });

    cluster.stop();
    discard_a_potion(&mut alice);
    until(|| {
        alice.poll();
        std::fs::read_to_string(&east.log).unwrap().contains("saves and new logins wait")
    });
    cluster.restart();
    await_save(&url, "east", &mut alice);
    assert_eq!(alice.client.status(), Status::Playing);
    east.interrupt();
    assert_eq!(potions(&mut log_in(west.address, "alice", Proof::Guest)), 2);
}

#[test]
#[ignore = "starts Consul"]
fn a_world_is_in_consul_with_its_players_until_it_stops() {
    let (agent, (_folder, data)) = (Agent::start(), folder());
    let server = Server::start(&data, &["--consul", &agent.url(), "--world", "east"]);
    let crowd = Crowd::gather(&SwarmConfig::new(server.address, 3));
    let entries = agent.wait_for(|entries| {
        entries.iter().any(|entry| {
            let passing = entry["Checks"]
                .as_array()
                .unwrap()
                .iter()
                .all(|check| check["Status"] == "passing");
            passing && entry["Service"]["Meta"]["players"] == "3"
        })
    });
    assert_eq!(entries[0]["Service"]["Port"], server.address.port());
    crowd.leave();
    server.interrupt();
    agent.wait_for(<[_]>::is_empty);
}
