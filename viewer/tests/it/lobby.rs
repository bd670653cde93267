//! Playing on someone else's server: accounts, the list of worlds, and keys.

use std::fs;
use std::path::Path;

use net_server::{Config, Running, Secret};
use net_testbed::Cluster;
use net_udp::Home;
use waystone_core::Event;

use crate::harness::{JournalTail, ViewerWindow, viewer, wait};
use crate::play::LOG_OUT;

/// With one world listed, and with two.
const REGISTER: [u32; 2] = [272, 260];
const GUEST_OF_TWO: [u32; 2] = [380, 293];
const SECOND_WORLD: [u32; 2] = [272, 252];

/// A server of the small game, in a folder named for its world.
fn config(folder: &Path, world: &str) -> Config {
    fs::write(folder.join("game.toml"), include_str!("game.toml")).unwrap();
    let mut config = Config::new(folder.join(world));
    (config.listen, config.content) = ("127.0.0.1:0".parse().ok(), Some(folder.into()));
    config.world = Some(world.into());
    config
}

fn ann_joins(event: &Event) -> bool {
    matches!(event, Event::Joined { name, .. } if name.to_string() == "ann")
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_player_registers_in_the_lobby_and_is_back_by_themselves_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let mut config = config(folder.path(), "main");
    let server = Running::start(config.clone()).unwrap();
    config.listen = Some(server.address());
    let window = ViewerWindow::open(
        viewer(folder.path()).args(["--connect", &server.address().to_string()]),
    );
    let mut journal = JournalTail::of(&config.data);
    let register = || {
        window.at(REGISTER, "click 1");
        // As fast as a password manager types.
        for (text, next) in
            [("ann", "Tab"), ("a-good-password", "Tab"), ("a-good-password", "Return")]
        {
            window.send("key ctrl+a");
            window.send(&format!("type --delay 0 {text}"));
            window.send(&format!("key {next}"));
        }
    };
    journal.sees("ann joins", register, ann_joins);

    server.stop().unwrap();
    let _server = Running::start(config).unwrap();
    journal.sees("ann is back", wait, ann_joins);
    assert_eq!(folder.path().join("servers").read_dir().unwrap().count(), 1, "the key is pinned");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_guest_logs_out_to_the_lobby_stays_out_and_comes_back_as_another() {
    let folder = tempfile::tempdir().unwrap();
    let config = config(folder.path(), "main");
    let server = Running::start(config.clone()).unwrap();
    let arguments = ["--connect", &server.address().to_string(), "--name", "bob", "--guest"];
    let window = ViewerWindow::open(viewer(folder.path()).args(arguments));
    let mut journal = JournalTail::of(&config.data);
    journal.sees("bob arrives", wait, |event| matches!(event, Event::Arrived { .. }));
    let log_out = || {
        window.send("key Escape");
        window.at(LOG_OUT, "click 1");
    };
    journal.sees("bob leaves", log_out, |event| matches!(event, Event::Left { .. }));

    window.settle(folder.path());
    window.send("key ctrl+a type ann");
    window.send("key Return");
    journal.sees("the next to join is ann", wait, |event| {
        assert!(ann_joins(event) || !matches!(event, Event::Joined { .. }));
        ann_joins(event)
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and PostgreSQL"]
fn a_click_on_another_world_goes_there_and_pins_its_key() {
    let (folder, cluster) = (tempfile::tempdir().unwrap(), Cluster::start());
    let [west, east] = ["west", "east"].map(|world| {
        let mut config = config(folder.path(), world);
        config.store = Some(Secret(cluster.url()));
        Running::start(config).unwrap()
    });
    let arguments = ["--name", "ann", "--connect", &east.address().to_string()];
    let window = ViewerWindow::open(viewer(folder.path()).args(arguments));
    let key = Home::at(folder.path()).key_file(&west.address().to_string());
    let enter = || match key.exists() {
        false => window.at(SECOND_WORLD, "click 1"),
        true => window.at(GUEST_OF_TWO, "click 1 sleep 0.3 key Return"),
    };
    JournalTail::of(&folder.path().join("west")).sees("ann joins the west", enter, ann_joins);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_changed_key_is_refused_until_the_file_that_the_message_names_is_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let first = Running::start(config(folder.path(), "first")).unwrap();
    let (address, mut other) = (first.address().to_string(), config(folder.path(), "other"));
    let visit = || {
        let arguments =
            ["--connect", &address, "--name", "ann", "--guest", "--screenshot", "a.png"];
        ViewerWindow::open(viewer(folder.path()).args(arguments)).outcome(|_| {})
    };
    visit().unwrap();
    other.listen = Some(first.address());
    first.stop().unwrap();
    let _other = Running::start(other).unwrap();

    let said = visit().unwrap_err();
    let (_, file) = said.split_once("If its operator did change the key, delete ").expect(&said);
    fs::remove_file(file.trim_end()).unwrap();
    visit().unwrap();
}
