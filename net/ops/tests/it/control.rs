use std::path::Path;
use std::time::Duration;

use net_ops::control::{Command, Error, Listener, Request, send};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

const MINUTE: Duration = Duration::from_secs(60);

fn open() -> (TempDir, Listener) {
    let folder = tempdir().unwrap();
    let listener = Listener::open(folder.path()).unwrap();
    (folder, listener)
}

fn exchange(
    folder: &Path,
    listener: &Listener,
    request: &Request,
    serve: impl FnOnce(Command),
) -> Result<Value, Error> {
    std::thread::scope(|scope| {
        let operator = scope.spawn(|| send(folder, request, MINUTE));
        serve(listener.next_command(MINUTE).unwrap());
        operator.join().unwrap()
    })
}

#[test]
fn a_request_arrives_as_typed_and_gets_its_answer() {
    let (folder, listener) = open();
    let announce = Request::Announce { text: "two\nlines \"é\"".into() };
    let long = json!("x".repeat(8 << 20));
    let answer = exchange(folder.path(), &listener, &announce, |command| {
        assert_eq!(command.request, announce);
        command.reply.send(Ok(long.clone()));
    });
    assert!(answer.unwrap() == long);

    let reload = Request::Reload { dir: Some("game".into()) };
    let answer = exchange(folder.path(), &listener, &reload, |command| {
        let dir = Some(std::env::current_dir().unwrap().join("game"));
        assert_eq!(command.request, Request::Reload { dir });
        command.reply.send(Err("2 faults".into()));
    });
    assert_eq!(answer.unwrap_err().to_string(), "2 faults");
    assert!(matches!(
        exchange(folder.path(), &listener, &Request::List, drop),
        Err(Error::Unanswered)
    ));
}

#[test]
fn a_handover_is_answered_after_closing_and_spares_the_successor() {
    let (folder, old) = open();
    let successor = std::thread::scope(|scope| {
        let operator = scope.spawn(|| send(folder.path(), &Request::HandOver, MINUTE));
        let command = old.next_command(MINUTE).unwrap();
        let successor = Listener::open(folder.path()).unwrap();
        drop(old);
        command.reply.send(Ok(json!({ "tick": 7 })));
        assert_eq!(operator.join().unwrap().unwrap()["tick"], 7);
        successor
    });
    let answer =
        exchange(folder.path(), &successor, &Request::List, |c| c.reply.send(Ok(json!([]))));
    assert_eq!(answer.unwrap(), json!([]));
}

#[test]
fn a_folder_whose_server_stopped_or_died_says_so() {
    let (folder, listener) = open();
    let file = folder.path().join("control.json");
    let left_by_a_crash = std::fs::read(&file).unwrap();
    drop(listener);
    assert!(!file.exists());
    let message = || send(folder.path(), &Request::List, MINUTE).unwrap_err().to_string();
    let expected = format!("no server is running on the data folder {}", folder.path().display());
    assert_eq!(message(), expected);

    // Point it at another folder's server, as if that had been given the dead one's port.
    let (other_folder, other) = open();
    let read = |bytes: &[u8]| serde_json::from_slice::<Value>(bytes).unwrap();
    let port = &read(&std::fs::read(other_folder.path().join("control.json")).unwrap())["port"];
    for token in [&read(&left_by_a_crash)["token"], &json!("")] {
        std::fs::write(&file, json!({ "port": port, "token": token }).to_string()).unwrap();
        assert_eq!(message(), expected);
    }
    assert!(other.next_command(Duration::ZERO).is_none());
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_token() {
    let (folder, _listener) = open();
    let metadata = folder.path().join("control.json").metadata().unwrap();
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&metadata) & 0o777, 0o600);
}

#[test]
fn size_time_and_the_queue_are_bounded() {
    let (folder, listener) = open();
    let long = Request::Announce { text: "x".repeat(16 * 1024) };
    assert!(matches!(send(folder.path(), &long, MINUTE), Err(Error::TooLong(_))));

    let mut errors = (0..2000)
        .map(|_| send(folder.path(), &Request::List, Duration::from_millis(20)).unwrap_err());
    let refusal = errors.find(|error| !matches!(error, Error::TimedOut(_)));
    assert!(refusal.unwrap().to_string().contains("busy"));
    assert!(std::iter::from_fn(|| listener.next_command(Duration::ZERO)).count() >= 16);
}
