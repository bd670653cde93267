//! The listener's guards, on free loopback ports. Those that go by time are in `relay.rs`.

use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use net_udp::Transport;
use net_web::{Listener, ListenerConfig, Origin};
use tempfile::TempDir;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Error, HandshakeError, Message, WebSocket};

const PATIENCE: Duration = Duration::from_secs(60);

/// An open listener on a folder that has `page/index.html`, and `secret` beside `page`.
fn listen(change: impl FnOnce(&mut ListenerConfig)) -> (Listener, TempDir) {
    let folder = TempDir::new().unwrap();
    let mut config = ListenerConfig::new("127.0.0.1:0".parse().unwrap());
    config.dir = folder.path().join("page");
    fs::create_dir(&config.dir).unwrap();
    fs::write(config.dir.join("index.html"), "the page").unwrap();
    fs::write(folder.path().join("secret"), "the key").unwrap();
    change(&mut config);
    let listener = Listener::bind(config).unwrap();
    listener.open();
    (listener, folder)
}

fn connect(listener: &Listener) -> TcpStream {
    let stream = TcpStream::connect(listener.address()).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
}

/// The whole answer, which is empty if it was turned away.
fn get(listener: &Listener, path: &str, header: &str) -> String {
    let (mut stream, mut answer) = (connect(listener), String::new());
    _ = write!(stream, "GET {path} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n{header}\r\n");
    _ = stream.read_to_string(&mut answer);
    answer
}

/// A WebSocket, or the status that refused it.
fn socket(
    listener: &Listener,
    headers: &[(&'static str, &str)],
) -> Result<WebSocket<TcpStream>, u16> {
    let mut request = format!("ws://{}/socket", listener.address()).into_client_request().unwrap();
    for (name, value) in headers {
        request.headers_mut().insert(*name, value.parse().unwrap());
    }
    match tungstenite::client(request, connect(listener)) {
        Ok((socket, _)) => Ok(socket),
        Err(HandshakeError::Failure(Error::Http(answer))) => Err(answer.status().as_u16()),
        Err(error) => panic!("{error}"),
    }
}

#[track_caller]
fn until<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    let attempts = std::iter::repeat_with(|| {
        assert!(Instant::now() < deadline, "it never came about");
        std::thread::yield_now();
    });
    attempts.into_iter().find_map(|()| found()).unwrap()
}

fn receive(transport: &mut impl Transport) -> (Vec<u8>, SocketAddr) {
    let mut buffer = [0; 1500];
    let (length, from) = until(|| transport.receive(&mut buffer));
    (buffer[..length].to_vec(), from)
}

#[test]
fn each_connection_has_an_address_of_its_own_and_gets_only_its_datagrams() {
    let (mut listener, _folder) = listen(|_| {});
    let server = listener.address();
    let mut clients = [1, 2].map(|number| {
        let mut client = net_web::WebSocket::new(server);
        client.send(server, &[number; 1200]);
        client
    });
    for _ in 0..2 {
        let (datagram, from) = receive(&mut listener);
        assert_eq!((datagram.len(), from.ip().to_canonical()), (1200, server.ip()));
        listener.send(from, &[10 * datagram[0]]);
    }
    assert_eq!(clients.each_mut().map(receive), [(vec![10], server), (vec![20], server)]);
}

#[test]
fn a_message_that_is_no_datagram_closes_its_connection() {
    let (mut listener, _folder) = listen(|_| {});
    for message in [Message::binary(vec![0; 1201]), Message::text("hello")] {
        let mut socket = socket(&listener, &[]).unwrap();
        socket.send(message).unwrap();
        _ = socket.send(Message::binary(vec![1]));
        assert!(socket.read().is_err());
    }
    assert_eq!(listener.receive(&mut [0; 1500]), None);
}

#[test]
fn only_its_own_pages_and_listed_ones_may_connect() {
    let (listener, _folder) =
        listen(|config| config.origins = vec!["HTTPS://Play.Example.com:443/".parse().unwrap()]);
    let own = format!("http://{}", listener.address());
    for (origin, host, refusal) in [
        (&own[..], &own[7..], None),
        ("http://localhost:8080", "localhost:8080", None),
        ("https://play.example.com", &own[7..], None),
        ("http://play.example.com", &own[7..], Some(403)),
        ("https://play.example.com.evil.test", &own[7..], Some(403)),
        ("http://localhost:9999", "localhost:8080", Some(403)),
        ("http://rebound.test:8080", "rebound.test:8080", Some(403)),
        ("null", &own[7..], Some(403)),
    ] {
        let refused = socket(&listener, &[("origin", origin), ("host", host)]).err();
        assert_eq!(refused, refusal, "{origin}");
    }
    for slip in ["example.com", "https://example.com/play", "https://*.example.com", "ws://a"] {
        assert!(slip.parse::<Origin>().unwrap_err().contains("https://play.example.com"));
    }
}

#[test]
fn no_path_leads_out_of_the_folder() {
    let (listener, folder) = listen(|_| {});
    assert!(get(&listener, "/", "").ends_with("the page"));
    let secret = folder.path().join("secret");
    #[cfg(unix)]
    for name in ["link", "a.gz", "b.br", "up"] {
        let target = if name == "up" { folder.path() } else { &secret };
        std::os::unix::fs::symlink(target, folder.path().join("page").join(name)).unwrap();
    }
    let absolute = format!("/{}", secret.display());
    for path in [
        "/../secret",
        "/%2e%2e/secret",
        "/..%2fsecret",
        "/..%5csecret",
        "/link",
        "/%6cink",
        "/a",
        "/b",
        "/up/secret",
        "/index.html%00",
        &absolute,
    ] {
        let answer = get(&listener, path, "Accept-Encoding: gzip, br\r\n");
        assert!(answer.starts_with("HTTP/1.1 404"), "{path}: {answer}");
    }
}

#[test]
fn it_says_when_the_page_is_not_built_and_serves_it_once_it_is() {
    let (listener, folder) = listen(|config| config.dir.push("later"));
    let answer = get(&listener, "/", "");
    assert!(answer.starts_with("HTTP/1.1 503") && answer.contains("viewer/web/build"), "{answer}");
    fs::create_dir(folder.path().join("page/later")).unwrap();
    fs::write(folder.path().join("page/later/index.html"), "built").unwrap();
    assert!(get(&listener, "/", "").ends_with("built"));
}

#[test]
fn a_standby_takes_no_websocket() {
    let listener = Listener::bind(ListenerConfig::new("127.0.0.1:0".parse().unwrap())).unwrap();
    assert_eq!(socket(&listener, &[]).err(), Some(503));
    listener.open();
    assert!(socket(&listener, &[]).is_ok());
}

#[test]
fn connections_past_the_limit_are_turned_away_until_one_ends() {
    let (listener, _folder) = listen(|config| config.max_connections = 2);
    let [first, _second] = [(); 2].map(|()| socket(&listener, &[]).unwrap());
    assert_eq!(get(&listener, "/", ""), "");
    drop(first);
    until(|| get(&listener, "/", "").ends_with("the page").then_some(()));
}

#[test]
fn a_long_head_is_refused() {
    let (listener, _folder) = listen(|_| {});
    let cookie = |bytes| format!("Cookie: {}\r\n", "a".repeat(bytes));
    assert!(get(&listener, "/", &cookie(8_000)).ends_with("the page"));
    assert!(!get(&listener, "/", &cookie(80_000)).contains("the page"));
}

#[test]
fn only_a_named_proxy_is_believed_and_each_of_its_clients_has_a_limit() {
    let forwarded = [("x-forwarded-for", "198.51.100.1, 203.0.113.7")];
    assert_eq!(socket(&listen(|_| {}).0, &forwarded).err(), Some(403));

    let (mut listener, _folder) = listen(|config| config.proxies = vec![config.address.ip()]);
    assert_eq!(socket(&listener, &[]).err(), Some(403));
    let mut first = socket(&listener, &[("x-forwarded-for", "203.0.113.7:5000")]).unwrap();
    first.send(Message::binary(vec![1])).unwrap();
    assert_eq!(receive(&mut listener).1.ip().to_canonical().to_string(), "203.0.113.7");
    let _rest = Vec::from_iter((1..256).map(|_| socket(&listener, &forwarded).unwrap()));
    assert_eq!(socket(&listener, &forwarded).err(), Some(429));
    assert!(socket(&listener, &[("x-forwarded-for", "203.0.113.8")]).is_ok());
    drop(first);
    until(|| socket(&listener, &forwarded).ok());
}

#[test]
fn only_a_listener_on_loopback_is_local() {
    let is_local = |address: &str| ListenerConfig::new(address.parse().unwrap()).is_local();
    assert_eq!(["127.0.0.1:80", "[::1]:80", "0.0.0.0:80"].map(is_local), [true, true, false]);
}
