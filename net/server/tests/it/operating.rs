use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use net_proto::{Notice, Password, Proof, Status};
use waystone_core::{Channel, Command, Event, codec};
use waystone_replay::{Journal, verify};

use crate::process::{Server, until};
use crate::{ask, folder, log_in, wait_for_notice};

fn get(address: SocketAddr, path: &str) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
    write!(stream, "GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn an_operator_announces_kicks_and_bans() {
    let (_folder, data) = folder();
    assert!(ask(&data, &["list"]).unwrap_err().contains("no server is running"));
    let server = Server::start(&data, &[]);
    let mut alice = log_in(server.address, "Alice", Proof::Guest);
    assert_eq!(ask(&data, &["announce", "Mind\u{1b} the gap"]).unwrap()["text"], "Mind the gap");
    wait_for_notice(
        &mut alice,
        |notice| matches!(notice, Notice::Event(Event::Announced { text }) if text == "Mind the gap"),
    );
    assert!(
        ask(&data, &["announce", &"x".repeat(201)])
            .unwrap_err()
            .contains("1 to 200 bytes, not 201")
    );

    assert!(ask(&data, &["kick", "bob"]).unwrap_err().contains("bob is not online"));
    assert!(ask(&data, &["ban", "bob"]).unwrap_err().contains("nobody has the name bob"));
    assert_eq!(ask(&data, &["ban", "aLICE"]).unwrap()["name"], "Alice");
    until(|| {
        alice.poll();
        matches!(alice.client.status(), Status::Ended(ending) if ending.to_string() == "you are banned")
    });
    ask(&data, &["unban", "alice"]).unwrap();
    log_in(server.address, "Alice", Proof::Guest);
    ask(&data, &["kick", "alice"]).unwrap();
}

#[test]
fn a_reload_is_refused_whole_if_faulty_and_otherwise_journalled() {
    let (folder, data) = folder();
    let game = folder.path().join("game");
    waystone_content::init(&game).unwrap();
    let server = Server::start(&data, &["--content", game.to_str().unwrap()]);
    assert_eq!(ask(&data, &["reload"]).unwrap()["changed"], false);

    let (file, mut hashes) = (game.join("monsters.toml"), Vec::new());
    let tuned = fs::read_to_string(&file).unwrap().replace("health = 50", "health = 51");
    fs::write(&file, tuned.replacen("leash =", "leesh =", 1)).unwrap();
    let error = ask(&data, &["reload"]).unwrap_err();
    assert!(error.contains("monsters.toml:") && error.contains("leesh"), "{error}");
    fs::write(&file, tuned).unwrap();
    let reloaded = ask(&data, &["reload"]).unwrap();
    server.interrupt();
    verify(&Journal::at(&data), |world| {
        let reloads = world.events().iter().filter(|event| event.event == Event::Reloaded);
        hashes.extend(
            reloads.map(|_| serde_json::json!([world.tick(), world.atlas().content_hash()])),
        );
    })
    .unwrap();
    assert_eq!(hashes, [serde_json::json!([reloaded["tick"], reloaded["hash"]])]);
}

#[test]
fn metrics_count_play_and_no_secret_reaches_them_a_log_or_a_file() {
    const PASSWORD: &str = "a-very-findable-password";
    let (_folder, data) = folder();
    let mut server =
        Server::start(&data, &["--metrics", "127.0.0.1:0", "--log", "trace", "--log-json"]);
    let (address, log) = (server.announced("metrics on "), server.log.clone());
    log_in(server.address, "alice", Proof::Register(Password(PASSWORD.into())));
    let mut alice = log_in(server.address, "alice", Proof::Password(Password(PASSWORD.into())));
    for _ in 0..6 {
        alice.client.command(Command::Say(Channel::World, "hello".into()), alice.now());
    }
    let wanted = [
        "chat_said_total{world=\"main\"} 5",
        "chat_refused_total{world=\"main\"} 1",
        "land=\"meadows\"} 1",
    ];
    until(|| {
        alice.poll();
        let metrics = get(address, "/metrics");
        wanted.iter().all(|line| metrics.contains(line))
    });
    assert!(get(address, "/health").starts_with("HTTP/1.1 200"));
    let mut written = get(address, "/metrics").into_bytes();
    server.interrupt();

    let log = fs::read_to_string(log).unwrap();
    assert!(log.lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()));
    assert!(log.contains("\"name\":\"alice\""));
    written.extend(log.bytes().chain(fs::read(data.join("store.sqlite")).unwrap()));
    // The journal is compressed, so it is its inputs that are searched.
    verify(&Journal::at(&data), |world| written.extend(codec::encode(world.inputs()))).unwrap();
    let key = fs::read(data.join("server.key")).unwrap();
    let hex = String::from_iter(key.iter().map(|byte| format!("{byte:02x}")));
    let holds = |bytes: &[u8]| written.windows(bytes.len()).any(|window| window == bytes);
    assert!(holds(b"hello"));
    assert!(
        ![PASSWORD.as_bytes(), &key, hex.as_bytes(), format!("{key:?}").as_bytes()]
            .into_iter()
            .any(holds)
    );
}
