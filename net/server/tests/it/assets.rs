//! Which models a server sends, across reloads and restarts.

use std::fs;
use std::path::Path;

use net_proto::Proof;
use net_udp::Remote;

use crate::process::{Server, until};
use crate::support::words;
use crate::{folder, log_in};

/// Writes a game whose player has the model `elf.glb`, and returns its folder.
fn game(dir: &Path, health: u32, model: &str) -> String {
    let text = format!(
        "land = [{{ id = \"yard\" }}]\nplayer = {{ health = {health}, look.model.file = \"elf.glb\" }}"
    );
    fs::create_dir_all(dir).unwrap();
    fs::write(dir.join("game.toml"), text).unwrap();
    fs::write(dir.join("elf.glb"), model).unwrap();
    dir.to_str().unwrap().into()
}

/// The model in the next manifest, or nothing if it lists none.
pub(crate) fn next_model(player: &mut Remote) -> String {
    let mut model = None;
    until(|| {
        player.poll();
        let downloads = player.client.downloads();
        downloads.subscribe();
        match downloads.poll_manifest().map(|manifest| manifest.files().get("elf.glb").copied()) {
            Some(Some(asset)) => downloads.fetch([asset]),
            Some(None) => model = Some(Vec::new()),
            None => model = downloads.poll_file().map(|(_, bytes)| bytes.unwrap()),
        }
        model.is_some()
    });
    String::from_utf8(model.unwrap()).unwrap()
}

fn model_after_start(data: &Path, flags: &[&str]) -> String {
    let server = Server::start(data, flags);
    let model = next_model(&mut log_in(server.address, "Bob", Proof::Guest));
    server.interrupt();
    model
}

#[test]
fn a_reload_sends_a_changed_file_and_a_restart_keeps_it() {
    let (root, data) = folder();
    let own = game(&root.path().join("own"), 10, "glTF first");
    let server = Server::start(&data, &["--content", &own]);
    let mut alice = log_in(server.address, "Alice", Proof::Guest);
    assert_eq!(next_model(&mut alice), "glTF first");

    game(own.as_ref(), 10, "glTF second");
    for command in [&["reload", "--dry-run"][..], &["reload"]] {
        let said = words(&data, command);
        assert_eq!(said, "the content is the same\nnew or changed files: elf.glb\n");
    }
    assert_eq!(next_model(&mut alice), "glTF second");
    assert_eq!(words(&data, &["reload"]), "the content is the same\n");

    let other = game(&root.path().join("other"), 20, "glTF third");
    words(&data, &["reload", &other]);
    assert_eq!(next_model(&mut alice), "glTF third");
    server.interrupt();
    fs::remove_dir_all(other).unwrap();
    assert_eq!(model_after_start(&data, &[]), "glTF third");
    assert_eq!(model_after_start(&data, &["--content", &own]), "glTF third");

    // A standby has only its own folder.
    fs::remove_dir_all(data.join("assets")).unwrap();
    assert_eq!(model_after_start(&data, &[]), "");
    assert_eq!(model_after_start(&data, &["--content", &own]), "glTF second");
    game(own.as_ref(), 30, "glTF fourth");
    assert_eq!(model_after_start(&data, &["--content", &own]), "glTF fourth");
}

#[test]
fn a_game_with_a_file_that_cannot_be_sent_starts_and_says_why() {
    let (root, data) = folder();
    let own = game(&root.path().join("own"), 10, "glTF");
    let model = fs::File::options().write(true).open(Path::new(&own).join("elf.glb"));
    model.unwrap().set_len(65 << 20).unwrap();
    let server = Server::start(&data, &["--content", &own]);
    assert_eq!(next_model(&mut log_in(server.address, "Alice", Proof::Guest)), "");
    let why = "the model `elf.glb` is not sent to players: a file may take 64 MiB";
    until(|| fs::read_to_string(&server.log).unwrap().contains(why));
    assert_eq!(words(&data, &["reload"]), format!("the content is the same\nwarning: {why}\n"));
}
