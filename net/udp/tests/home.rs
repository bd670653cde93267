//! The player's folder: pinned keys and cached content.

use std::fs;

use net_proto::ContentCache;
use net_proto::link::PublicKey;
use net_udp::Home;
use waystone_core::Rules;

#[test]
fn a_key_is_pinned_by_address_and_any_address_stays_in_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    for (byte, server) in [(1, "[::1]:7777"), (2, "../../up:1"), (3, "play.example:7777")] {
        assert_eq!(home.pinned(server).unwrap(), None);
        home.pin(server, PublicKey([byte; 32])).unwrap();
        assert_eq!(home.pinned(server).unwrap(), Some(PublicKey([byte; 32])));
    }
    assert_eq!(fs::read_dir(folder.path().join("servers")).unwrap().count(), 3);
}

#[test]
fn a_damaged_key_file_is_an_error_and_not_a_reason_to_trust_anyone() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    home.pin("a:1", PublicKey([1; 32])).unwrap();
    fs::write(home.key_file("a:1"), "0101").unwrap();
    let message = home.pinned("a:1").unwrap_err().to_string();
    assert!(message.ends_with("a%3A1.key: a key is 64 hex digits"), "{message}");
}

#[test]
fn content_is_cached_across_runs_and_a_damaged_copy_is_a_miss() {
    let folder = tempfile::tempdir().unwrap();
    let content = waystone_content::default_game().without_secrets();
    let hash = content.hash();
    assert!(Home::at(folder.path()).atlas(Rules::LATEST, 1, hash).is_none());
    Home::at(folder.path()).keep(content);
    assert_eq!(Home::at(folder.path()).atlas(Rules::LATEST, 1, hash).unwrap().content_hash(), hash);

    let file = folder.path().join("content").join(hash.to_string());
    let mut bytes = fs::read(&file).unwrap();
    bytes[40] ^= 1;
    fs::write(&file, bytes).unwrap();
    assert!(Home::at(folder.path()).atlas(Rules::LATEST, 1, hash).is_none());
}
