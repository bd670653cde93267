//! The `net-bots` program, against a server on a free loopback port.

use std::process::Command;

use net_server::{Config, Running};
use serde_json::Value;

/// Its exit code, its JSON and its errors, against a server that takes three players.
fn run(flags: &[&str]) -> (Option<i32>, Value, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut config = Config::new(folder.path());
    (config.listen, config.max_players) = (Some("127.0.0.1:0".parse().unwrap()), 3);
    let server = Running::start(config).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_net-bots"));
    command.args(["--server", &server.address().to_string(), "--seconds", "0", "--json"]);
    let output = command.args(flags).output().unwrap();
    let json = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (output.status.code(), json, String::from_utf8(output.stderr).unwrap())
}

#[test]
fn bots_that_all_get_in_end_with_every_promised_key() {
    let (code, json, _) = run(&["--count", "3"]);
    assert_eq!((code, &json["connected"], &json["dropped"]), (Some(0), &3.into(), &0.into()));
    let keys = "down_bytes_per_second up_bytes_per_second world_age_ms_p50 world_age_ms_p99 \
                commands_sent commands_answered commands_failed rollbacks desyncs";
    keys.split(' ').for_each(|key| assert!(json[key].is_number(), "{key}"));
}

#[test]
fn light_bots_get_in_too() {
    let (code, json, _) = run(&["--count", "3", "--light"]);
    assert_eq!((code, &json["connected"]), (Some(0), &3.into()));
}

#[test]
fn bots_past_the_cap_are_refused_with_the_reason_and_the_rest_stay() {
    let (code, json, errors) = run(&["--count", "5"]);
    assert_eq!((code, &json["connected"], &json["dropped"]), (Some(1), &3.into(), &0.into()));
    assert!(errors.contains("2 bots") && errors.contains("full: it takes 3 players"), "{errors}");
}

#[test]
fn an_unusable_prefix_is_a_failure_and_an_unknown_profile_is_wrong_usage() {
    let (code, _, errors) = run(&["--count", "1", "--prefix", "a b"]);
    assert!(code == Some(1) && errors.contains("unusable name"), "{errors}");
    let (code, _, errors) = run(&["--count", "1", "--profile", "dance"]);
    assert!(code == Some(2) && errors.contains("roam"), "{errors}");
}
