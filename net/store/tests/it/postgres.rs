use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use net_store::{Error, Journal, Saved, Store};
use net_testbed::{Cluster, PASSWORD};

use crate::database::{Database, acquire, character_rows, online};

#[test]
#[ignore = "starts PostgreSQL"]
fn tls_checks_what_sslmode_asks_for() {
    let (cluster, stranger) = (Cluster::start(), Cluster::start());
    let (by_name, by_number) = (cluster.url(), cluster.url().replace("localhost", "127.0.0.1"));
    let ours = format!("&sslrootcert={}", cluster.certificate().display());
    let theirs = format!("&sslrootcert={}", stranger.certificate().display());
    let cases = [
        (&by_name, "disable", "", Some("f")),
        (&by_name, "prefer", "", Some("t")),
        (&by_name, "require", "", Some("t")),
        (&by_name, "require", &theirs, None),
        (&by_number, "verify-ca", &ours, Some("t")),
        (&by_name, "verify-ca", &theirs, None),
        (&by_name, "verify-full", &ours, Some("t")),
        (&by_number, "verify-full", &ours, None),
        (&by_name, "verify-full", &theirs, None),
        (&by_name, "verify-full", "", None),
    ];
    for (case, (url, mode, roots, encrypted)) in cases.into_iter().enumerate() {
        let store = Store::open(&format!("{url}?application_name=c{case}&sslmode={mode}{roots}"));
        let seen = format!(
            "SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
             WHERE application_name = 'c{case}'"
        );
        match (store, encrypted) {
            (Ok(_open), Some(encrypted)) => assert_eq!(cluster.sql(&seen), encrypted, "{case}"),
            (Err(Error::Failed(why)), None) => assert!(why.contains("certificate"), "{why}"),
            (outcome, _) => panic!("case {case}: {outcome:?}"),
        }
    }
}

#[test]
#[ignore = "starts PostgreSQL"]
fn an_outage_passes_but_a_wrong_password_or_schema_does_not() {
    let cluster = Cluster::start();
    let (mut store, east, _) = Database::Postgres(cluster.url()).east_and_west();
    let mut idle = Store::open(&cluster.url()).unwrap();
    store.claim(&east, "alice").unwrap();

    cluster.stop();
    let error = store.save(&east, 1, &[online("alice", 1)]).unwrap_err();
    assert!(error.is_unavailable() && !format!("{error:?}").contains(PASSWORD), "{error}");
    assert!(Store::open(&cluster.url()).unwrap_err().is_unavailable());
    cluster.restart();
    store.save(&east, 1, &[online("alice", 1)]).unwrap();
    assert_eq!(character_rows(&mut idle), ["alice [1] r1 east"]);

    let wrong = Store::open(&cluster.url().replace(PASSWORD, "hunter2"));
    let Err(Error::Failed(why)) = wrong else { panic!("{wrong:?}") };
    assert!(why.contains("password authentication failed") && !why.contains("hunter2"), "{why}");
    cluster.sql("INSERT INTO migrations VALUES (99)");
    assert!(matches!(Store::open(&cluster.url()), Err(Error::NewerSchema { found: 99, .. })));
}

#[test]
fn a_server_that_never_greets_times_out() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://u@{}/db?connect_timeout=1", silent.local_addr().unwrap());
    assert!(Store::open(&url).unwrap_err().is_unavailable());
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_save_that_is_cut_off_times_out_and_counts_once() {
    let cluster = Cluster::start();
    // Cut off mid-way, it keeps the world's row locked until the server ends its transaction.
    assert!(!cut_off_and_retry(&cluster, "midway", b"UPDATE 1\0").repeated);
    assert!(cut_off_and_retry(&cluster, "committed", b"COMMIT\0").repeated);
}

fn cut_off_and_retry(cluster: &Cluster, database: &str, answer: &'static [u8]) -> Saved {
    let armed = Arc::new(AtomicBool::new(false));
    let port = relay(cluster.port(), answer, armed.clone());
    let url =
        cluster.create_database(database).replace(&cluster.port().to_string(), &port.to_string());
    let mut store = Store::open(&format!("{url}?sslmode=disable&statement_timeout=2000")).unwrap();
    let east = acquire(&mut store, "east", Journal::New(1)).unwrap();
    store.claim(&east, "alice").unwrap();

    armed.store(true, Ordering::SeqCst);
    assert!(store.save(&east, 1, &[online("alice", 1)]).unwrap_err().is_unavailable());
    let retry = store.save(&east, 1, &[online("alice", 1)]).unwrap();
    assert_eq!(character_rows(&mut store), ["alice [1] r1 east"]);
    retry
}

/// Forwards two connections to `port`. Once armed, it swallows the next `answer`. It never tells
/// the server that a client has hung up.
fn relay(port: u16, answer: &'static [u8], armed: Arc<AtomicBool>) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let own_port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten().take(2) {
            let mut server = TcpStream::connect(("127.0.0.1", port)).unwrap();
            let (mut from, mut to) = (client.try_clone().unwrap(), server.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            let armed = armed.clone();
            std::thread::spawn(move || {
                let mut buffer = [0; 4096];
                while let Ok(length @ 1..) = server.read(&mut buffer) {
                    let found = buffer[..length].windows(answer.len()).any(|bytes| bytes == answer);
                    if !(found && armed.swap(false, Ordering::SeqCst)) {
                        let _ = client.write_all(&buffer[..length]);
                    }
                }
            });
        }
    });
    own_port
}
