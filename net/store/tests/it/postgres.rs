use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use net_store::{Claim, Error, Journal, Listing, Saved, Store};
use net_testbed::{Cluster, PASSWORD, Pooler};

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

/// Runs `openssl` in a folder, once for each line.
fn openssl(folder: &Path, lines: &str) {
    for line in lines.lines() {
        let mut command = Command::new("openssl");
        let output = command.args(line.split_whitespace()).current_dir(folder).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
#[ignore = "starts PostgreSQL"]
fn certificates_made_as_in_the_manual_work_or_say_what_to_change() {
    let (cluster, folder) = (Cluster::start(), tempfile::tempdir().unwrap());
    openssl(
        folder.path(),
        "req -new -x509 -days 365 -nodes -text -out self.crt -keyout self.key -subj /CN=localhost
         req -new -x509 -days 365 -nodes -text -out root.crt -keyout root.key -subj /CN=root
         req -new -nodes -text -out v1.csr -keyout v1.key -subj /CN=localhost
         x509 -req -in v1.csr -text -days 365 -CA root.crt -CAkey root.key -out v1.crt
         x509 -req -in v1.csr -days -1 -key v1.key -out expired.crt
         req -new -key v1.key -out v3.csr -subj /CN=localhost -addext subjectAltName=DNS:localhost
         x509 -req -in v3.csr -days 365 -CA root.crt -CAkey root.key -copy_extensions copy -out v3.crt",
    );
    let serve = |certificate: &str, key: &str| {
        let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
        cluster.reconfigure(&[("server.crt", &read(certificate)), ("server.key", &read(key))]);
    };
    let open = |host: &str, mode: &str, root: &str| {
        let root = if root.is_empty() { root.into() } else { folder.path().join(root) };
        let url = cluster.url().replace("localhost", host);
        match Store::open(&format!("{url}?sslmode={mode}&sslrootcert={}", root.display())) {
            Ok(_) => "connected".into(),
            Err(Error::Failed(why)) => why,
            Err(other) => panic!("{other}"),
        }
    };

    serve("self.crt", "self.key");
    assert_eq!(open("localhost", "verify-full", "self.crt"), "connected");
    assert_eq!(open("127.0.0.1", "verify-ca", "self.crt"), "connected");
    assert!(open("127.0.0.1", "verify-full", "self.crt").contains("Use a host name"));
    assert!(open("localhost", "verify-ca", "root.crt").contains("as sslrootcert"));

    serve("v1.crt", "v1.key");
    assert_eq!(open("localhost", "require", ""), "connected");
    let refusal = open("localhost", "verify-full", "root.crt");
    assert!(refusal.contains("subjectAltName"), "{refusal}");
    // Both remedies that it names work.
    assert_eq!(open("localhost", "verify-full", "v1.crt"), "connected");
    serve("v3.crt", "v1.key");
    assert_eq!(open("localhost", "verify-full", "root.crt"), "connected");

    serve("expired.crt", "v1.key");
    assert!(open("localhost", "verify-ca", "expired.crt").contains("Expired"));
}

#[test]
#[ignore = "starts PostgreSQL"]
fn only_prefer_falls_back_to_the_clear() {
    let cluster = Cluster::start();
    let connects = |mode| Store::open(&format!("{}?sslmode={mode}", cluster.url())).is_ok();
    cluster.reconfigure(&[("pg_hba.conf", "hostnossl all all 127.0.0.1/32 scram-sha-256")]);
    assert_eq!(["prefer", "require"].map(connects), [true, false]);

    // No cipher in common.
    cluster.reconfigure(&[("pg_hba.conf", "host all all 127.0.0.1/32 scram-sha-256")]);
    cluster.sql("ALTER SYSTEM SET ssl_ciphers = 'ECDHE-ECDSA-AES128-SHA'");
    cluster.sql("ALTER SYSTEM SET ssl_max_protocol_version = 'TLSv1.2'");
    cluster.reconfigure(&[]);
    assert_eq!(["prefer", "require"].map(connects), [true, false]);
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_database_holds_any_text_or_is_refused_at_the_start() {
    let cluster = Cluster::start();
    let encoded = |encoding: &str| {
        cluster.sql(&format!("CREATE DATABASE {encoding} ENCODING {encoding} TEMPLATE template0"));
        Store::open(&format!("{}?dbname={encoding}", cluster.url()))
    };
    let Err(Error::Failed(why)) = encoded("latin1") else { panic!("LATIN1 was accepted") };
    assert!(why.contains("LATIN1") && why.contains("--encoding=UTF8"), "{why}");

    for mut store in ["utf8", "sql_ascii"].map(|encoding| encoded(encoding).unwrap()) {
        let east = acquire(&mut store, "east", Journal::New(1)).unwrap();
        // The last has the longest key that a name can have.
        for name in ["Жора", "'; --\\", "\u{10ffff}", &"\u{fdfa}".repeat(21)] {
            assert_eq!(store.claim(&east, name), Ok(Claim::New));
        }
        assert!(matches!(store.claim(&east, "a\0b"), Err(Error::Name(_))));
        let mut listing = Listing::default();
        listing.address = "a\0b".into();
        store.renew(&east, &listing).unwrap();
        assert_eq!(store.worlds().unwrap()[0].listing.address, "a\u{fffd}b");
    }
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_frozen_host_is_passed_over_for_the_next() {
    let (cluster, frozen) = (Cluster::start(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (first, second) = (frozen.local_addr().unwrap().port(), cluster.port());
    let url = format!("postgres://waystone:{PASSWORD}@127.0.0.1,localhost/postgres");
    Store::open(&format!("{url}?port={first},{second}&connect_timeout=1")).unwrap();

    cluster.stop();
    let error = Store::open(&format!("{url}?port={first},{second}&connect_timeout=1")).unwrap_err();
    let names_both =
        [first, second].iter().all(|port| error.to_string().contains(&format!(":{port}")));
    assert!(error.is_unavailable() && names_both, "{error}");
}

#[test]
#[ignore = "starts PostgreSQL"]
fn a_read_only_host_is_passed_over_for_a_unix_socket() {
    let (replica, primary) = (Cluster::start(), Cluster::start());
    replica.sql("ALTER DATABASE postgres SET default_transaction_read_only = on");
    let folder = primary.sql("SHOW data_directory");
    primary.sql(&format!("ALTER SYSTEM SET unix_socket_directories = '{folder}'"));
    primary.reconfigure(&[]);
    let hosts = format!("host=localhost,{folder}&port={},{}", replica.port(), primary.port());
    let url = format!("{}?{hosts}&sslmode=require&target_session_attrs=read-write", replica.url());
    acquire(&mut Store::open(&url).unwrap(), "east", Journal::New(1)).unwrap();
    assert_eq!(primary.sql("SELECT name FROM worlds"), "east");
}

#[test]
#[ignore = "starts PostgreSQL"]
fn the_password_may_come_from_a_private_file() {
    let (cluster, mut file) = (Cluster::start(), tempfile::NamedTempFile::new().unwrap());
    let (url, port) = (cluster.url().replace(&format!(":{PASSWORD}"), ""), cluster.port());
    cluster.sql(r"ALTER ROLE waystone PASSWORD 'a:b\c'");
    let lines = format!(
        "# comment\r\n\r\n*:1:*:*:wrong\r\n*:*:*:other:wrong\r\nlocalhost\r\n\
         localhost:{port}:*:waystone:a\\:b\\\\c\r\n*:*:*:*:wrong\r\n"
    );
    file.write_all(lines.as_bytes()).unwrap();
    let open = || Store::open(&format!("{url}?passfile={}", file.path().display()));
    open().unwrap();
    file.as_file().set_permissions(PermissionsExt::from_mode(0o644)).unwrap();
    assert!(open().unwrap_err().to_string().contains("password missing"));
}

#[test]
#[ignore = "starts PostgreSQL and PgBouncer"]
fn worlds_share_the_connections_of_a_pooler_in_transaction_mode() {
    let cluster = Cluster::start();
    let pooler = Pooler::start(&cluster);
    std::thread::scope(|scope| {
        for (id, world) in (1..).zip(["north", "east", "south", "west"]) {
            let mut store = Store::open(&pooler.url()).unwrap();
            scope.spawn(move || {
                let lease = acquire(&mut store, world, Journal::New(id)).unwrap();
                let mut changes = Vec::new();
                // Both small saves and those large enough to prepare their statement.
                for tick in 1..=40 {
                    let name = format!("{world}{tick}");
                    store.claim(&lease, &name).unwrap();
                    changes.push(online(&name, 1));
                    assert_eq!(store.save(&lease, tick, &changes).unwrap().written, changes.len());
                }
            });
        }
    });
    assert_eq!(cluster.sql("SELECT COUNT(*), MAX(revision) FROM characters"), "160|40");
    assert_eq!(cluster.sql_at(&pooler.url(), "SELECT COUNT(*) FROM pg_prepared_statements"), "0");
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
