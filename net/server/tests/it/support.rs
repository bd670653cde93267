//! The operator's commands about one player, as `docs/support.md` gives them.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use net_proto::{Credentials, Notice, Outcome, Password, Proof, Status};
use net_udp::Remote;
use serde_json::{Value, json};
use waystone_core::content::WornSlot;
use waystone_core::inventory::Place;
use waystone_core::{Command, Tick};
use waystone_replay::{Audit, Journal, Playback, When, audit, item_history};

use crate::process::{Server, command, until};
use crate::{ask, connect, folder, log_in, wait_for_notice};

const HAND: Place = Place::Worn(WornSlot::MainHand);

pub(crate) fn act(player: &mut Remote, command: Command) {
    player.client.command(command, player.now());
    wait_for_notice(player, |notice| matches!(notice, Notice::Outcome(_, _, Outcome::Done)));
}

pub(crate) fn log_out(data: &Path, mut player: Remote) {
    player.client.leave();
    until(|| {
        player.poll();
        ask(data, &["list"]).unwrap()["players"] == json!([])
    });
}

fn serial_of(data: &Path, who: &str, item: &str) -> Option<String> {
    let items = ask(data, &["show", who]).unwrap()["character"]["items"].take();
    let found = items.as_array().unwrap().iter().find(|held| held["item"] == item)?;
    Some(found["serial"].as_str().unwrap().into())
}

/// What a command prints without `--json`.
pub(crate) fn words(data: &Path, flags: &[&str]) -> String {
    let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_net-server"));
    String::from_utf8(program.args(flags).arg("--data").arg(data).output().unwrap().stdout).unwrap()
}

pub(crate) fn balanced_books(data: &Path) -> Audit {
    let audit = audit(&Journal::at(data), |_| {}).unwrap();
    assert_eq!(audit.findings, []);
    audit
}

fn history(data: &Path, serial: &str) -> Vec<String> {
    let history = item_history(&Journal::at(data), serial.parse().unwrap(), |_| {}).unwrap();
    history.lines.into_iter().map(|line| line.text).collect()
}

#[test]
fn a_lost_sword_is_found_and_replaced_and_the_books_say_by_whom() {
    let (_folder, data) = folder();
    let server = Server::start(&data, &[]);
    let mut alice = log_in(server.address, "Alice", Proof::Guest);
    let lost = serial_of(&data, "alice", "sword").unwrap();
    act(&mut alice, Command::Destroy { place: HAND, count: 1 });
    log_out(&data, alice);

    assert_eq!(serial_of(&data, "alice", "sword"), None);
    assert_eq!(history(&data, &lost)[1], format!("Alice loses Sword #{lost} (discarded)"));
    let given =
        ask(&data, &["give", "alice", "sword", "--by", "sam", "--reason", "ticket 42"]).unwrap();
    let new = given["made"][0]["serial"].as_str().unwrap();
    // What was answered is on disk.
    drop(server);

    let told = format!("operator sam gives Alice Sword #{new}: ticket 42");
    let books = balanced_books(&data);
    let lines = Vec::from_iter(books.interventions.iter().map(ToString::to_string));
    assert_eq!(lines, [format!("t={} {told}", given["tick"])]);
    assert!(history(&data, new).contains(&told));
    let _server = Server::start(&data, &[]);
    assert_eq!(serial_of(&data, "alice", "sword").as_deref(), Some(new));
}

#[test]
fn giving_and_taking_report_their_true_outcome() {
    let (_folder, data) = folder();
    let server = Server::start(&data, &[]);
    let _alice = log_in(server.address, "Alice", Proof::Guest);
    let sword = serial_of(&data, "alice", "sword").unwrap();
    for (words, refusal) in [
        (&["give", "alice", "sword", "24"][..], "bag is too full"),
        (&["give", "alice", "spoon"], "spoon is not an item in this game"),
        (&["take", "alice", "spoon"], "spoon is not an item in this game"),
        (&["take", "alice", "Health Potion", "4"], "only 3 Health Potion"),
        (&["give", "alice", "gold", "0"], "at least 1"),
        (&["give", "alice", "gold", "--by", "\u{1b}"], "--by takes 1 to 200 bytes"),
        (&["give", "bob", "gold"], "nobody has the name bob"),
    ] {
        let error = ask(&data, words).unwrap_err();
        assert!(error.contains(refusal), "{words:?}: {error}");
    }
    ask(&data, &["give", "alice", "gold", "50"]).unwrap();
    assert_eq!(ask(&data, &["take", "alice", "gold", "20"]).unwrap()["destroyed"][0]["count"], 20);
    assert_eq!(ask(&data, &["take", "alice", &sword]).unwrap()["destroyed"][0]["serial"], sword);
    let shown = ask(&data, &["show", "ALICE"]).unwrap();
    assert_eq!((&shown["online"], &shown["character"]["gold"]), (&json!(true), &json!(30)));
    assert_eq!(balanced_books(&data).interventions.len(), 3);
}

#[test]
fn a_restore_is_shown_first_and_never_repeats_a_serial_or_outlives_an_erasure() {
    let (_folder, data) = folder();
    let server = Server::start(&data, &[]);
    let mut alice = log_in(server.address, "Alice", Proof::Guest);
    let dropped = serial_of(&data, "alice", "sword").unwrap();
    let then = ask(&data, &["list"]).unwrap()["tick"].to_string();
    act(&mut alice, Command::Drop { place: HAND, count: 1 });
    log_out(&data, alice);
    // A restart puts a keyframe between her leaving and what follows.
    server.interrupt();
    let server = Server::start(&data, &[]);
    let away = ask(&data, &["list"]).unwrap()["tick"].to_string();
    ask(&data, &["give", "alice", "gold", "7"]).unwrap();

    let texts = |answer: Value| ["made", "destroyed"].map(|key| answer[key][0]["text"].clone());
    let restore = |flags: &[&str]| ask(&data, &[&["restore", "alice", "--tick"], flags].concat());
    assert_eq!(texts(restore(&[&away]).unwrap()), [json!(null), json!("7 gold")]);
    assert_eq!(texts(restore(&[&then]).unwrap()), ["1 Sword", "7 gold"]);
    let mut past = Playback::open(&Journal::at(&data)).unwrap();
    past.seek(Tick(then.parse().unwrap())).unwrap();
    let date = When::Time(past.world().time().unwrap()).to_string();
    assert_eq!(texts(restore(&[&date]).unwrap()), ["1 Sword", "7 gold"]);
    assert_eq!(serial_of(&data, "alice", "sword"), None);
    assert_eq!(restore(&[&then, "--yes"]).unwrap()["done"], true);
    assert_ne!(serial_of(&data, "alice", "sword").unwrap(), dropped);
    assert!(restore(&["0"]).unwrap_err().contains("was not in this world"));
    assert!(restore(&["1:00:00"]).unwrap_err().contains("tick 72000 is to come"));

    ask(&data, &["erase", "alice"]).unwrap();
    drop(server);
    let server = Server::start(&data, &[]);
    assert!(ask(&data, &["show", "alice"]).unwrap_err().contains("nobody has the name"));
    let _heir = log_in(server.address, "Alice", Proof::Guest);
    assert!(restore(&[&then, "--yes"]).unwrap_err().contains("has been erased"));
    assert_eq!(balanced_books(&data).interventions.len(), 3);
}

#[test]
fn bans_and_mutes_are_listed_after_a_restart() {
    let (_folder, data) = folder();
    let server = Server::start(&data, &[]);
    let _players = ["Ann", "Bob"].map(|name| log_in(server.address, name, Proof::Guest));
    ask(&data, &["ban", "ann", "--for", "7d", "--by", "sam"]).unwrap();
    ask(&data, &["mute", "bob", "--by", "kim", "--reason", "spam"]).unwrap();
    assert!(ask(&data, &["mute", "bob", "--for", "0s"]).unwrap_err().contains("a second or more"));
    drop(server);

    let _server = Server::start(&data, &[]);
    let listed = ask(&data, &["bans"]).unwrap();
    assert_eq!(listed["bans"][0]["seconds_left"].as_u64().unwrap().div_ceil(86_400), 7);
    assert_eq!(
        listed["mutes"],
        json!([{ "name": "Bob", "seconds_left": null, "by": "kim", "reason": "spam" }])
    );
    ask(&data, &["unmute", "bob"]).unwrap();
    ask(&data, &["unban", "ann"]).unwrap();
    assert_eq!(ask(&data, &["bans"]).unwrap(), json!({ "bans": [], "mutes": [] }));
}

#[test]
fn a_new_password_ends_the_session_and_is_never_logged() {
    let (_folder, data) = folder();
    let server = Server::start(&data, &["--log", "trace"]);
    let password = |text: &str| Password(text.into());
    let mut alice = log_in(server.address, "Alice", Proof::Register(password("the old one")));
    let set = |input: &str| {
        let mut command = command(&data, &["password", "alice"]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait().unwrap().success()
    };
    assert!(!set("short\n") && set("\u{feff}a findable one\r\n"));
    until(|| {
        alice.poll();
        matches!(alice.client.status(), Status::Ended(_))
    });
    let old = Credentials {
        name: "Alice".parse().unwrap(),
        proof: Proof::Password(password("the old one")),
    };
    wait_for_notice(&mut connect(server.address, Some(old)), |notice| {
        matches!(notice, Notice::Denied(_))
    });
    log_in(server.address, "Alice", Proof::Password(password("a findable one")));
    let log = fs::read_to_string(&server.log).unwrap();
    assert!(log.contains("Password(..)") && !log.contains("findable"));
}

#[test]
fn a_store_from_before_an_erasure_does_not_bring_the_account_back() {
    let (folder, data) = folder();
    let (store, backup) = (data.join("store.sqlite"), folder.path().join("backup"));
    let server = Server::start(&data, &[]);
    for name in ["Ann", "Bob"] {
        log_in(server.address, name, Proof::Register(Password("the old one".into())));
    }
    server.interrupt();
    fs::copy(&store, &backup).unwrap();

    let server = Server::start(&data, &[]);
    for name in ["ann", "bob"] {
        ask(&data, &["erase", name]).unwrap();
    }
    let _heir = log_in(server.address, "ANN", Proof::Guest);
    ask(&data, &["give", "ann", "gold", "3"]).unwrap();
    server.interrupt();
    fs::copy(&backup, &store).unwrap();

    let _server = Server::start(&data, &[]);
    assert!(ask(&data, &["show", "bob"]).unwrap_err().contains("nobody has the name"));
    let heir = ask(&data, &["show", "ann"]).unwrap();
    assert_eq!(
        json!([heir["name"], heir["guest"], heir["character"]["gold"]]),
        json!(["ANN", true, 3])
    );
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_ban_while_the_store_is_away_says_that_it_failed() {
    let ((_folder, data), cluster) = (folder(), net_testbed::Cluster::start());
    let flags = ["--store", &cluster.url()];
    let server = Server::start(&data, &flags);
    let _players = ["Ann", "Bob"].map(|name| log_in(server.address, name, Proof::Guest));
    cluster.stop();
    for words in [["ban", "ann"], ["mute", "bob"], ["erase", "bob"]] {
        assert!(ask(&data, &words).unwrap_err().contains("the command failed"), "{words:?}");
    }
    ask(&data, &["give", "bob", "gold", "3"]).unwrap();
    drop(server);

    cluster.restart();
    let _server = Server::start(&data, &flags);
    assert_eq!(ask(&data, &["bans"]).unwrap(), json!({ "bans": [], "mutes": [] }));
    assert_eq!(ask(&data, &["show", "bob"]).unwrap()["character"]["gold"], 3);
    ask(&data, &["erase", "ann"]).unwrap();
    assert!(ask(&data, &["show", "ann"]).unwrap_err().contains("nobody has the name"));
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_gift_that_the_mirror_lacks_is_not_confirmed() {
    let ((_folder, data), cluster) = (folder(), net_testbed::Cluster::start());
    let server =
        Server::start(&data, &["--store", &cluster.url(), "--mirror", "--lease-seconds", "3"]);
    let _bob = log_in(server.address, "Bob", Proof::Guest);
    cluster.stop();
    let give = || ask(&data, &["give", "bob", "gold", "3"]).unwrap_err();
    let is_made = give().contains("lost if a standby takes over");
    assert!(give().contains("the command failed"));

    cluster.restart();
    until(|| ask(&data, &["announce", "Back"]).is_ok() && ask(&data, &["bans"]).is_ok());
    let gold = &ask(&data, &["show", "bob"]).unwrap()["character"]["gold"];
    assert_eq!(gold, if is_made { 3 } else { 0 });
}
