use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;

use net_bots::SwarmConfig;
use net_proto::Proof;
use waystone_core::Rng;
use waystone_replay::{Journal, verify};

use crate::process::{Crowd, Server, command, until, verify_and_audit};
use crate::{ask, discard_a_potion, folder, log_in, potions, run_briefly};

fn connected(data: &std::path::Path) -> usize {
    let list = ask(data, &["list"]).unwrap();
    list["players"].as_array().unwrap().iter().filter(|player| player["connected"] == true).count()
}

#[test]
fn bots_play_and_after_ctrl_c_the_journal_verifies_to_the_hash_printed() {
    let (_folder, data) = folder();
    let server = Server::start(&data, &["--bots", "2"]);
    let crowd = Crowd::gather(&SwarmConfig::new(server.address, 10));
    until(|| connected(&data) == 12);
    let (confirmed, figures) = (crowd.confirmed.clone(), crowd.leave());
    assert_eq!((figures.connected, figures.dropped), (10, 0));
    let summary = server.interrupt();
    let (hash, confirmations) = verify_and_audit(&data, &confirmed);
    assert_eq!((&summary["hash"], &summary["players_peak"]), (&hash.into(), &12.into()));
    assert!(confirmations > 0);
    assert!(run_briefly(&data, &[]).unwrap()["tick"].as_u64() > summary["tick"].as_u64());
}

#[test]
fn players_come_back_by_themselves_after_a_kill_and_after_a_handover() {
    let (_folder, data) = folder();
    let first = Server::start(&data, &[]);
    let (address, crowd) = (first.address, Crowd::gather(&SwarmConfig::new(first.address, 10)));
    let ids = |list: serde_json::Value| {
        Vec::from_iter(
            list["players"].as_array().unwrap().iter().map(|player| player["id"].clone()),
        )
    };
    let before = ids(ask(&data, &["list"]).unwrap());
    drop(first);
    let second = Server::start(&data, &["--listen", &address.to_string()]);
    until(|| connected(&data) == 10);

    assert!(run_briefly(&data, &[]).unwrap_err().contains("is in use by another server"));
    let third = Server::start(&data, &["--take-over"]);
    let (code, summary) = second.wait();
    assert_eq!((code, &summary["handed_over"], third.address), (Some(0), &true.into(), address));
    until(|| connected(&data) == 10 && crowd.playing.load(Relaxed) == 10);
    assert_eq!(ids(ask(&data, &["list"]).unwrap()), before);
    let (confirmed, figures) = (crowd.confirmed.clone(), crowd.leave());
    assert_eq!(figures.dropped, 0);
    assert_eq!(third.interrupt()["hash"], verify_and_audit(&data, &confirmed).0);
}

#[test]
fn a_take_over_that_would_fail_is_refused_while_the_old_server_serves_on() {
    let (folder, data) = folder();
    let (game, wider) = (folder.path().join("game"), folder.path().join("wider"));
    [&game, &wider].into_iter().for_each(|dir| _ = waystone_content::init(dir).unwrap());
    fs::write(wider.join("isle.toml"), "[[land]]\nid = \"isle\"\n").unwrap();
    let flags = ["--content", wider.to_str().unwrap(), "--metrics", "127.0.0.1:0"];
    let mut old = Server::start(&data, &flags);
    let metrics = old.announced("metrics on ").to_string();
    let (udp, tcp) = (UdpSocket::bind("127.0.0.1:0"), TcpListener::bind("127.0.0.1:0"));
    let taken = [udp.as_ref().unwrap().local_addr(), tcp.as_ref().unwrap().local_addr()];
    let taken = taken.map(|address| address.unwrap().to_string());
    for (flag, value, cause) in [
        ("--listen", &*taken[0], "cannot listen on"),
        ("--metrics", &taken[1], "cannot serve metrics on"),
        ("--consul", "nonsense", "the Consul URL"),
        ("--content", game.to_str().unwrap(), "cannot take that content"),
        ("--world", "west", "and not \"west\""),
    ] {
        let error = ask(&data, &["--take-over", "--seconds", "0", flag, value]).unwrap_err();
        assert!(error.contains(cause), "{error}");
        assert_eq!(ask(&data, &["list"]).unwrap()["address"], old.address.to_string());
    }
    let listen = old.address.to_string();
    let same = ["--take-over", "--listen", &listen, "--metrics", &metrics, flags[0], flags[1]];
    let new = Server::start(&data, &same);
    assert_eq!(new.address, old.address);
    assert_eq!(old.wait().1["handed_over"], true);
}

#[test]
fn a_crowd_that_is_stepped_and_published_on_three_threads_verifies_on_one() {
    let (_folder, data) = folder();
    let mut command = command(&data, &["--listen", "127.0.0.1:0"]);
    command.env("RAYON_NUM_THREADS", "3");
    let server = Server::spawn(command, &data);
    let crowd = Crowd::gather(&SwarmConfig::new(server.address, 260));
    let tick = || ask(&data, &["list"]).unwrap()["tick"].as_u64().unwrap();
    let crowded = tick();
    until(|| tick() > crowded + 20);
    let (confirmed, figures) = (crowd.confirmed.clone(), crowd.leave());
    assert_eq!((figures.connected, figures.dropped, figures.desyncs), (260, 0, 0));
    assert_eq!(server.interrupt()["hash"], verify_and_audit(&data, &confirmed).0);
}

#[test]
fn junk_on_the_port_disturbs_no_player() {
    let (_folder, data) = folder();
    let server = Server::start(&data, &[]);
    let (crowd, mut rng) = (Crowd::gather(&SwarmConfig::new(server.address, 3)), Rng::new(1, 0));
    for _ in 0..200 {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        for kind in 0..8 {
            let mut junk = Vec::from_iter((0..rng.below(1500)).map(|_| rng.bits() as u8));
            junk.splice(..0, [kind, b'W', b'A', b'Y', b'S', 1, 0]);
            socket.send_to(&junk, server.address).unwrap();
        }
    }
    assert_eq!(connected(&data), 3);
    let figures = crowd.leave();
    assert_eq!((figures.dropped, figures.reconnects, figures.commands_failed), (0, 0, 0));
}

#[test]
fn a_folder_is_not_resumed_as_another_world_or_with_a_store_that_disagrees() {
    let (_folder, data) = folder();
    run_briefly(&data, &["--world", "east"]).unwrap();
    let error = run_briefly(&data, &["--world", "west"]).unwrap_err();
    assert!(error.contains("holds world \"east\", and not \"west\""), "{error}");

    let segment = fs::read_dir(data.join("journal")).unwrap().next().unwrap().unwrap().path();
    let outdated = fs::read(&segment).unwrap();
    run_briefly(&data, &[]).unwrap();
    fs::write(&segment, outdated).unwrap();
    assert!(
        run_briefly(&data, &[]).unwrap_err().contains("outdated journal would duplicate items")
    );
    fs::rename(data.join("journal"), data.join("old")).unwrap();
    run_briefly(&data, &[]).unwrap();

    fs::remove_file(data.join("store.sqlite")).unwrap();
    assert!(run_briefly(&data, &[]).unwrap_err().contains("has never seen world \"east\""));
}

#[test]
fn a_clean_stop_leaves_the_whole_store_in_one_file() {
    let (_folder, data) = folder();
    for _ in 0..5 {
        let mut config = net_server::Config::new(&data);
        config.listen = Some("127.0.0.1:0".parse().unwrap());
        net_server::Running::start(config).unwrap().stop().unwrap();
        assert!(data.join("store.sqlite").exists() && !data.join("store.sqlite-wal").exists());
    }
}

#[test]
fn a_store_from_a_backup_is_brought_up_to_date_from_the_journal() {
    let (folder, data) = folder();
    let (store, backup) = (data.join("store.sqlite"), folder.path().join("backup"));
    run_briefly(&data, &[]).unwrap();
    fs::copy(&store, &backup).unwrap();
    let server = Server::start(&data, &[]);
    discard_a_potion(&mut log_in(server.address, "alice", Proof::Guest));
    server.interrupt();
    fs::copy(&backup, &store).unwrap();
    let server = Server::start(&data, &[]);
    assert_eq!(potions(&mut log_in(server.address, "alice", Proof::Guest)), 2);
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_disk_that_takes_no_more_stops_the_server_with_a_journal_that_verifies() {
    let ((_folder, data), cluster) = (folder(), net_testbed::Cluster::start());
    // No file may pass 16 KB, and passing it is an error and not a signal.
    let mut command = Command::new("sh");
    command.args([
        "-c",
        "trap '' XFSZ; ulimit -f 32; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_net-server"),
    ]);
    command
        .args([
            "--listen",
            "127.0.0.1:0",
            "--bots",
            "50",
            "--json",
            "--store",
            &cluster.url(),
            "--data",
        ])
        .arg(&data);
    let (code, last) = Server::spawn(command, &data).wait();
    let error = last["error"].as_str().unwrap();
    assert!(
        code == Some(1) && error.starts_with("stopped, because the journal cannot be written: "),
        "{error}"
    );
    let end = verify(&Journal::at(&data), |_| {}).unwrap().last_tick;
    assert!(
        run_briefly(&data, &["--store", &cluster.url()]).unwrap()["tick"].as_u64() > Some(end.0)
    );
}
