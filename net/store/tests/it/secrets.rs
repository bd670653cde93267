use net_store::password::{Password, PasswordError};
use net_store::{Credentials, Error, Journal, Store, Token};

use crate::accounts::{RIGHT, admit, register};
use crate::database::acquire;

#[test]
fn a_password_has_a_least_and_a_most_length() {
    let lengths = [7, 8, 128, 129].map(|length| Password::new(&"a".repeat(length)).err());
    assert_eq!(lengths, [Some(PasswordError::Short), None, None, Some(PasswordError::Long)]);
}

#[test]
fn debug_shows_no_secret() {
    let all = (Password::new(RIGHT), register("a", 1), Credentials::Resume(Token::new([7; 32])));
    let shown = r#"(Ok(Password(..)), Register { name: "a", hash: Hash(..) }, Resume(Token(..)))"#;
    assert_eq!(format!("{all:?}"), shown);
}

#[test]
fn the_file_holds_no_password_or_token() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store");
    let mut store = Store::open_sqlite(&path).unwrap();
    let lease = acquire(&mut store, "east", Journal::New(1)).unwrap();
    admit(&mut store, &lease, &register("alice", 1), b'T').unwrap();
    drop(store);
    let file = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
    assert!(file.contains("$argon2id$") && !file.contains(RIGHT) && !file.contains("TTTTTTTT"));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
}

#[test]
fn a_bad_url_is_explained_without_its_password() {
    for (url, cause) in [
        ("mysql://u:hunter2@localhost/db", "must start with postgres://"),
        ("postgres://u:x@hunter2@localhost/db", "%40"),
        ("postgres://u:x?hunter2@localhost/db", "%3F"),
        ("postgres://u:hunter2/db", "port"),
        ("postgres://u:hunter2@/db", "no host"),
        ("postgres://localhost/db?password=x&hunter2=y", "option is unknown"),
        ("postgres://u:hunter2@localhost/db?colour=red", "colour"),
        ("postgres://u:hunter2@localhost/db?sslmode=always", "sslmode must be"),
        ("postgres://u:hunter2@localhost/db?sslmode=verify-ca", "needs sslrootcert"),
        ("postgres://u:hunter2@localhost/db?sslrootcert=no%20file", "\"no file\""),
        ("postgres://u:hunter2@localhost/db?statement_timeout=0", "statement_timeout"),
    ] {
        let Err(Error::Url(why)) = Store::open(url) else { panic!("{url} was accepted") };
        assert!(why.contains(cause) && !why.contains("hunter2"), "{url}: {why}");
    }
}
