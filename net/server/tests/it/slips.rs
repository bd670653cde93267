use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use net_ops::control::{self, Request};
use net_proto::Proof;
use net_store::Store;
use net_testbed::Cluster;
use waystone_replay::{Journal, Replay};

use crate::process::{Server, command, signal, until};
use crate::{ask, discard_a_potion, folder, log_in, run_briefly};

/// Whether the world in a stopped folder ends with this content.
fn runs(data: &Path, game: &Path) -> bool {
    let mut replay = Replay::open(&Journal::at(data)).unwrap();
    while replay.step().unwrap() {}
    **replay.world().atlas().content() == waystone_content::load(game).unwrap()
}

fn set_health(game: &Path, from: u32, to: &str) {
    let file = game.join("monsters.toml");
    let text = fs::read_to_string(&file).unwrap();
    fs::write(file, text.replace(&format!("health = {from}"), &format!("health = {to}"))).unwrap();
}

#[test]
fn a_restart_keeps_the_journals_content_until_its_own_has_changed_and_is_sound() {
    let (folder, data) = folder();
    let (own, other) = (folder.path().join("own"), folder.path().join("other"));
    [&own, &other].into_iter().for_each(|dir| _ = waystone_content::init(dir).unwrap());
    let flags = ["--content", own.to_str().unwrap()];
    let server = Server::start(&data, &flags);
    set_health(&own, 50, "51");
    set_health(&other, 50, "52");
    ask(&data, &["reload"]).unwrap();
    ask(&data, &["reload", other.to_str().unwrap()]).unwrap();
    // The store's jobs are done in order, so it now knows what was read.
    log_in(server.address, "alice", Proof::Guest);
    drop(server);
    run_briefly(&data, &flags).unwrap();
    assert!(runs(&data, &other));

    set_health(&own, 51, "53 oops");
    let server = Server::start(&data, &flags);
    let log = server.log.clone();
    server.interrupt();
    assert!(fs::read_to_string(log).unwrap().contains("monsters.toml:") && runs(&data, &other));
    let empty = tempfile::tempdir().unwrap();
    assert!(run_briefly(empty.path(), &flags).unwrap_err().contains("monsters.toml:"));

    set_health(&own, 53, "53 #");
    run_briefly(&data, &flags).unwrap();
    assert!(runs(&data, &own));
}

#[test]
fn a_server_whose_successor_never_comes_serves_again() {
    let (_folder, data) = folder();
    let server = Server::start(&data, &[]);
    let mut alice = log_in(server.address, "alice", Proof::Guest);
    control::send(&data, &Request::HandOver, Duration::from_secs(60)).unwrap();
    until(|| {
        alice.poll();
        alice.client.stats().reconnects == 1 && alice.client.status() == net_proto::Status::Playing
    });
    discard_a_potion(&mut alice);
    assert_eq!(server.interrupt()["handed_over"], false);
}

#[test]
fn a_hang_up_stops_no_server_that_has_no_terminal() {
    let (_folder, data) = folder();
    let server = Server::start(&data, &[]);
    signal(&server.child, "HUP");
    discard_a_potion(&mut log_in(server.address, "alice", Proof::Guest));
    server.interrupt();
}

#[test]
fn a_log_that_is_closed_or_full_stops_no_server() {
    for closed in [true, false] {
        let (_folder, data) = folder();
        let mut server = command(&data, &["--listen", "127.0.0.1:0"]);
        let mut child = server.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let _unread = child.stderr.take().filter(|_| !closed);
        let send = |request| control::send(&data, &request, Duration::from_secs(60));
        until(|| send(Request::List).is_ok());
        // Each is logged, and together they are more than a pipe holds.
        let refused = (0..8).map(|_| send(Request::Announce { text: "x".repeat(15_000) }));
        let refused = refused.filter(|answer| matches!(answer, Err(control::Error::Refused(_))));
        let outcome = (refused.count(), send(Request::Announce { text: "hello".into() }).is_ok());
        signal(&child, "TERM");
        assert_eq!((outcome, child.wait().unwrap().code()), ((8, true), Some(0)));
    }
}

#[test]
#[ignore = "starts PostgreSQL"]
fn neither_a_copy_nor_a_mistyped_folder_disowns_the_real_one() {
    let (cluster, (keep, data)) = (Cluster::start(), folder());
    let (url, copy, typo) = (cluster.url(), keep.path().join("copy"), keep.path().join("dtaa"));
    let flags = ["--store", &url, "--lease-seconds", "600"];
    let server = Server::start(&data, &flags);
    assert!(Command::new("cp").arg("-a").args([&data, &copy]).status().unwrap().success());
    let error = run_briefly(&copy, &flags).unwrap_err();
    assert!(error.contains("is running from another data folder"), "{error}");
    discard_a_potion(&mut log_in(server.address, "alice", Proof::Guest));
    drop(server);
    let last = Server::start(&data, &flags).interrupt()["tick"].as_u64();

    let mistake = Server::start(&typo, &flags);
    let log = mistake.log.clone();
    mistake.interrupt();
    assert!(fs::read_to_string(log).unwrap().contains("If --data is mistyped"));
    assert!(run_briefly(&data, &flags).unwrap()["tick"].as_u64() > last);
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_take_over_is_refused_while_the_store_is_slow() {
    let (cluster, (_folder, data)) = (Cluster::start(), folder());
    let url = cluster.url();
    let server = Server::start(&data, &["--store", &url]);
    cluster.sql(
        "CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS
             'BEGIN PERFORM pg_sleep(2.5); RETURN NULL; END';
         CREATE TRIGGER slow AFTER UPDATE ON epochs EXECUTE FUNCTION slow()",
    );
    let error = run_briefly(&data, &["--store", &url, "--take-over"]).unwrap_err();
    assert!(error.contains("the running server was left serving"), "{error}");
    discard_a_potion(&mut log_in(server.address, "alice", Proof::Guest));
}

#[test]
fn an_address_that_nobody_can_dial_is_not_listed() {
    for (flags, listed) in [(&[][..], ""), (&["--advertise", "example.com:1"], "example.com:1")] {
        let (_folder, data) = folder();
        ask(&data, &[flags, &["--listen", "0.0.0.0:0", "--seconds", "0"]].concat()).unwrap();
        let world = Store::open_sqlite(data.join("store.sqlite")).unwrap().world("main").unwrap();
        assert_eq!(world.unwrap().listing.address, listed);
    }
}
