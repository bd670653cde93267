//! One small world as the second release left it: killed, backed up, and mirrored. If this fails,
//! fix the code: users have such folders.

use std::fs;
use std::path::{Path, PathBuf};

use net_proto::{Password, Proof};
use net_testbed::Cluster;
use net_udp::Remote;
use serde_json::json;
use waystone_replay::{Journal, audit};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::assets::next_model;
use crate::process::Server;
use crate::{ask, folder, log_in};

/// Copies a folder, and gives a digest of the names and bytes in it.
fn copy(from: &Path, to: &Path) -> u64 {
    fs::create_dir_all(to).unwrap();
    let mut names = Vec::from_iter(fs::read_dir(from).unwrap().map(|it| it.unwrap().file_name()));
    names.sort();
    names.iter().fold(0, |digest, name| {
        let (from, to) = (from.join(name), to.join(name));
        let inside = if from.is_dir() {
            copy(&from, &to)
        } else {
            let bytes = fs::read(from).unwrap();
            fs::write(to, &bytes).unwrap();
            xxh3_64_with_seed(&bytes, 0)
        };
        xxh3_64_with_seed(name.as_encoded_bytes(), digest ^ inside)
    })
}

fn copy_of(name: &str, digest: u64) -> (tempfile::TempDir, PathBuf) {
    let (golden, (keep, data)) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("golden/2"), folder());
    assert_eq!(copy(&golden.join(name), &data), digest, "{name} has changed");
    (keep, data)
}

/// The gift came last, and so is in the journal or the mirror alone.
fn check_the_world(data: &Path, server: Server, check: impl FnOnce(&mut Remote)) {
    assert_eq!(ask(data, &["show", "bot1"]).unwrap()["character"]["gold"], 4_242);
    let mutes = json!([{ "name": "bot2", "seconds_left": null, "by": "kim", "reason": "spam" }]);
    assert_eq!(ask(data, &["bans"]).unwrap(), json!({ "bans": [], "mutes": mutes }));
    assert!(ask(data, &["show", "bot3"]).unwrap_err().contains("nobody has the name"));
    check(&mut log_in(server.address, "bot1", Proof::Password(Password("open sesame".into()))));
    let summary = server.interrupt();
    let books = audit(&Journal::at(data), |_| {}).unwrap();
    assert_eq!(books.findings, []);
    assert_eq!(summary["hash"], books.extent.hash.to_string());
}

#[test]
fn a_killed_second_release_is_resumed_with_its_files_and_what_its_operator_did() {
    let (_folder, data) = copy_of("crashed", 0x82c16beeee607de7);
    check_the_world(&data, Server::start(&data, &[]), |player| {
        assert_eq!(next_model(player), "glTF of an elf")
    });
}

#[test]
fn its_backup_is_served() {
    let (_folder, data) = copy_of("backup", 0xac49ce976563a238);
    check_the_world(&data, Server::start(&data, &[]), |player| assert_eq!(next_model(player), ""));
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_standby_with_no_folder_takes_over_from_its_mirror() {
    let (cluster, (_kept, left), (_folder, data)) =
        (Cluster::start(), copy_of("mirror", 0xf751bd73f8e8571b), folder());
    cluster.sql(&fs::read_to_string(left.join("postgres.sql")).unwrap());
    // Its lease has ended, whatever this machine's clock says.
    cluster.sql("UPDATE worlds SET expires_ms = 0; UPDATE mirrors SET expires_ms = 0");
    let (url, key) = (cluster.url(), left.join("server.key"));
    let flags = ["--store", &url, "--key", key.to_str().unwrap(), "--lease-seconds", "5"];
    let mut standby = Server::stand_by(&data, &flags);
    standby.await_serving();
    check_the_world(&data, standby, |_| {});
}
