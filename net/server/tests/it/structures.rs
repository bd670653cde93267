//! Structures, through the operator's commands.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command as Program;

use net_proto::Proof;
use net_testbed::Cluster;
use serde_json::{Value, json};
use tempfile::TempDir;
use waystone_core::{Angle, Command, Point};

use crate::process::Server;
use crate::support::{act, balanced_books, log_out, words};
use crate::{ask, folder, log_in};

const GAME: &str = r#"
land = [{ id = "yard", map = "yard.tmx" }]
item = [{ id = "plank", stack = 50 }]
player.kit = [{ item = "plank", count = 9 }]
structure = [{ id = "post", takes = [{ item = "plank" }] }]
"#;

/// Writes a game whose map is 20 m square, with a wall on one tile of its eleventh row.
fn draw(game: &Path, wall_column: usize) {
    let tiles = (0..400).map(|tile| if tile == 200 + wall_column { "1" } else { "0" });
    let map = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="20" height="20" tilewidth="8" tileheight="8">
 <tileset firstgid="1" name="tiles" tilewidth="8" tileheight="8" tilecount="1" columns="1">
  <image source="tiles.png" width="8" height="8"/>
 </tileset>
 <layer id="1" name="walls" width="20" height="20"><data encoding="csv">{}</data></layer>
</map>"#,
        Vec::from_iter(tiles).join(",")
    );
    fs::create_dir_all(game).unwrap();
    fs::write(game.join("yard.tmx"), map).unwrap();
    fs::write(game.join("game.toml"), GAME).unwrap();
}

/// A running world in which Alice has built three posts and left. Its game is beside its data.
fn built_on() -> (TempDir, PathBuf, Server) {
    let (root, data) = folder();
    let game = root.path().join("game");
    draw(&game, 0);
    let server = Server::start(&data, &["--content", game.to_str().unwrap()]);
    let mut alice = log_in(server.address, "Alice", Proof::Guest);
    for at in [Point::metres(4, 0), Point::metres(-4, 0), Point::metres(0, 4)] {
        act(&mut alice, Command::Build { kind: "post".parse().unwrap(), at, facing: Angle::SOUTH });
    }
    log_out(&data, alice);
    (root, data, server)
}

fn ids(answer: Result<Value, String>) -> Value {
    answer.unwrap()["structures"].as_array().unwrap().iter().map(|it| it["id"].clone()).collect()
}

fn standing(data: &Path) -> Value {
    ids(ask(data, &["show", "alice"]))
}

fn all_three() -> Value {
    json!(["yard/1", "yard/2", "yard/3"])
}

#[test]
fn an_operator_lists_and_demolishes_structures() {
    let (_root, data, server) = built_on();
    assert!(words(&data, &["show", "alice"]).contains("structures\n  yard/1: post at "));
    for (words, refusal) in [
        (["demolish", "alice", "7"], "give one as `show` lists it"),
        (["demolish", "alice", "yard/7"], "alice has no such structure"),
        (["demolish", "bob", "yard/1"], "bob has no such structure"),
    ] {
        assert!(ask(&data, &words).unwrap_err().contains(refusal), "{words:?}");
    }
    assert_eq!(words(&data, &["demolish", "alice"]), "");
    assert_eq!(ids(ask(&data, &["demolish", "alice", "yard/2"])), json!(["yard/2"]));
    // What was answered is on disk.
    drop(server);

    let server = Server::start(&data, &[]);
    let flags = ["demolish", "ALICE", "--all", "--by", "sam", "--reason", "a maze"];
    assert_eq!(ids(ask(&data, &flags)), json!(["yard/1", "yard/3"]));
    assert_eq!(standing(&data), json!([]));
    let log = server.log.clone();
    server.interrupt();
    assert!(fs::read_to_string(log).unwrap().contains("a maze"));
    balanced_books(&data);
}

#[test]
fn a_reload_of_a_map_says_how_many_structures_it_stows() {
    let (root, data, server) = built_on();
    draw(&root.path().join("game"), 14);
    assert!(words(&data, &["reload"]).contains("no place for 1 of the structures"));
    let shown = ask(&data, &["show", "alice"]).unwrap();
    assert_eq!([0, 1].map(|index| &shown["structures"][index]["stowed"]), [true, false]);
    draw(&root.path().join("game"), 1);
    assert_eq!(ask(&data, &["reload"]).unwrap()["stowed"], 0);
    let log = server.log.clone();
    server.interrupt();
    let log = fs::read_to_string(log).unwrap();
    assert!(log.contains("stowed=1 stood=0") && log.contains("stowed=0 stood=1"), "{log}");
    balanced_books(&data);
}

#[test]
fn a_backup_has_the_structures_and_a_repair_keeps_them_or_names_those_that_it_loses() {
    let (root, data, server) = built_on();
    let backup = root.path().join("backup");
    ask(&data, &["backup", backup.to_str().unwrap()]).unwrap();
    server.interrupt();
    fs::remove_file(data.join("store.sqlite")).unwrap();
    assert_eq!(ask(&data, &["repair", "--yes"]).unwrap()["lost"]["structures"], json!([]));
    let server = Server::start(&data, &[]);
    assert_eq!(standing(&data), all_three());
    server.interrupt();

    // The backup's journal ends before this store's save, so the world must start afresh.
    fs::rename(data.join("journal"), root.path().join("later")).unwrap();
    let outdated = Program::new("cp").arg("-R").arg(backup.join("journal")).arg(&data).status();
    assert!(outdated.unwrap().success());
    assert!(words(&data, &["repair"]).contains("structures: Alice's post, Alice's post, "));
    ask(&data, &["repair", "--yes"]).unwrap();
    let _servers = [&data, &backup].map(|data| Server::start(data, &[]));
    assert_eq!((standing(&data), standing(&backup)), (json!([]), all_three()));
}

#[test]
#[ignore = "starts PostgreSQL"]
fn structures_stay_when_the_store_moves() {
    let (cluster, (_root, data, server)) = (Cluster::start(), built_on());
    server.interrupt();
    ask(&data, &["migrate", "--store", &cluster.url()]).unwrap();
    let _server = Server::start(&data, &["--store", &cluster.url()]);
    assert_eq!(standing(&data), all_three());
}
