use std::fs;

use net_bots::SwarmConfig;
use net_ops::FolderLock;
use net_proto::{Password, Proof};
use net_testbed::Cluster;
use waystone_replay::{Journal, verify};

use crate::process::{Crowd, Server, signal, until, verify_and_audit};
use crate::{ask, discard_a_potion, folder, log_in, potions, run_briefly};

#[test]
#[ignore = "starts PostgreSQL"]
fn a_standby_serves_a_lost_hosts_players_and_has_all_that_they_saw_confirmed() {
    let (cluster, (keep, first), (_second, second)) = (Cluster::start(), folder(), folder());
    let (url, key) = (cluster.url(), keep.path().join("key"));
    let flags = ["--store", &url, "--mirror", "--key", key.to_str().unwrap()];
    let server = Server::start(&first, &[&flags[..], &["--lease-seconds", "5"]].concat());
    let error = run_briefly(&second, &["--store", &url, "--standby"]).unwrap_err();
    assert!(error.contains("this is not the key of world"), "{error}");
    let watched = ["--lease-seconds", "5", "--metrics", "127.0.0.1:0"];
    let mut standby = Server::stand_by(&second, &[&flags[..], &watched].concat());
    let metrics = standby.announced("metrics on ").to_string();
    assert_eq!(ask(&second, &["health", "--metrics", &metrics]).unwrap()["healthy"], true);
    assert!(ask(&second, &["list"]).unwrap_err().contains("is starting or standing by"));

    let mut alice =
        log_in(server.address, "alice", Proof::Register(Password("open sesame".into())));
    until(|| {
        alice.poll();
        !alice.client.standbys().is_empty()
    });
    let crowd = Crowd::gather(&SwarmConfig::new(server.address, 10));
    discard_a_potion(&mut alice);
    drop(server);
    fs::remove_dir_all(first).unwrap();

    standby.await_serving();
    until(|| {
        alice.poll();
        alice.server() == standby.address && alice.client.status() == net_proto::Status::Playing
    });
    discard_a_potion(&mut alice);
    until(|| {
        alice.poll();
        potions(&mut alice) == 1
    });
    crowd.await_at(standby.address, 10);
    let (confirmed, figures) = (crowd.confirmed.clone(), crowd.leave());
    assert_eq!(figures.dropped, 0);
    assert_eq!(standby.interrupt()["hash"], verify_and_audit(&second, &confirmed).0);
    let mut untimed = 0;
    verify(&Journal::at(&second), |world| untimed += u32::from(world.time().is_none())).unwrap();
    assert_eq!(untimed, 1, "all but its first keyframe have a clock, whoever played them");
    assert!(ask(&second, &["health", "--metrics", &metrics]).unwrap_err().contains("cannot ask"));
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_frozen_server_that_wakes_after_a_failover_stops_and_its_standby_serves_on() {
    let (cluster, (keep, first), (_second, second)) = (Cluster::start(), folder(), folder());
    let (url, key) = (cluster.url(), keep.path().join("key"));
    let flags = ["--store", &url, "--key", key.to_str().unwrap(), "--lease-seconds", "5"];
    let server = Server::start(&first, &[&flags[..], &["--mirror"]].concat());
    assert_eq!(Server::stand_by(&second, &flags).interrupt()["served"], false);
    let mut standby = Server::stand_by(&second, &flags);
    signal(&server.child, "STOP");
    standby.await_serving();
    signal(&server.child, "CONT");
    let (code, last) = server.wait();
    assert!(
        code == Some(1) && last["error"].as_str().unwrap().contains("no longer holds"),
        "{last}"
    );
    let error = run_briefly(&first, &[&flags[..], &["--mirror"]].concat()).unwrap_err();
    assert!(error.contains("is running from another data folder"), "{error}");
    discard_a_potion(&mut log_in(standby.address, "alice", Proof::Guest));
}

#[test]
fn a_standby_that_nobody_could_dial_is_refused() {
    let (_folder, data) = folder();
    let flags = ["--standby", "--store", "postgres://localhost/none", "--listen", "0.0.0.0:0"];
    assert!(ask(&data, &flags).unwrap_err().contains("give --advertise"));
}

#[test]
fn a_command_tells_a_server_that_does_not_serve_yet_from_one_that_was_killed() {
    let (_folder, data) = folder();
    drop(Server::start(&data, &[]));
    let lock = FolderLock::acquire(&data).unwrap();
    for answer in [ask(&data, &["list"]), run_briefly(&data, &["--take-over"])] {
        let error = answer.unwrap_err();
        assert!(error.contains("is starting or standing by, and takes no commands"), "{error}");
    }
    drop(lock);
    assert!(ask(&data, &["list"]).unwrap_err().contains("no server is running"));
}
