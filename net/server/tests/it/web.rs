//! `--web`, without a browser.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use net_bots::SwarmConfig;
use net_proto::{Client, Credentials, MemoryCache, Proof, Status};
use net_udp::{Remote, system_entropy};
use net_web::WebSocket;

use crate::process::{Crowd, Server, until, verify_and_audit};
use crate::{folder, run_briefly};

pub(crate) fn serve(data: &std::path::Path, flags: &[&str]) -> (Server, SocketAddr) {
    let free = if flags.contains(&"--web") { &[][..] } else { &["--web", "127.0.0.1:0"] };
    let mut server = Server::start(data, &[flags, free].concat());
    let web = server.announced("page on http://");
    (server, web)
}

fn admits_a_guest(web: SocketAddr) -> bool {
    let guest = Credentials { name: "Ann".parse().unwrap(), proof: Proof::Guest };
    let client = Client::new(Some(guest), None, Arc::new(MemoryCache::default()), Duration::ZERO);
    let mut remote = Remote::new(WebSocket::new(web), web, client, system_entropy().unwrap());
    until(|| {
        remote.poll();
        matches!(remote.client.status(), Status::Lobby | Status::Playing)
    });
    remote.client.status() == Status::Playing
}

#[test]
fn websocket_and_udp_share_a_world_and_a_takeover_keeps_both() {
    let (_folder, data) = folder();
    let (old, web) = serve(&data, &[]);
    let mut browsers = SwarmConfig::new(web, 4);
    (browsers.websocket, browsers.prefix) = (true, "web".into());
    let [browsers, desktops] =
        [browsers, SwarmConfig::new(old.address, 3)].map(|it| Crowd::gather(&it));
    let (new, _) = serve(&data, &["--take-over", "--web", &web.to_string()]);
    assert_eq!(old.wait().1["players_peak"], 7);
    browsers.await_at(web, 4);
    desktops.await_at(new.address, 3);
    let confirmed = browsers.confirmed.clone();
    for stats in [browsers.leave(), desktops.leave()] {
        assert_eq!((stats.dropped, stats.desyncs), (0, 0));
        assert!(stats.reconnects >= u64::from(stats.connected));
    }
    assert_eq!(new.interrupt()["hash"], verify_and_audit(&data, &confirmed).0);
}

#[test]
fn guests_need_a_flag_once_others_can_reach_the_page() {
    for (flags, is_admitted) in [
        (&[][..], true),
        (&["--web-origin", "https://play.example.com"], false),
        (&["--web-proxy", "192.0.2.1"], false),
        (&["--web-proxy", "192.0.2.1", "--guests"], true),
    ] {
        let (_folder, data) = folder();
        let (_server, web) = serve(&data, flags);
        assert_eq!(admits_a_guest(web), is_admitted, "{flags:?}");
    }
}

#[test]
fn a_page_folder_that_would_give_the_key_away_is_refused() {
    let (folder, data) = folder();
    let unbuilt = folder.path().join("site");
    for (page, data) in [(folder.path(), data), (&unbuilt, unbuilt.join("data"))] {
        let flags = ["--web", "127.0.0.1:0", "--web-dir", page.to_str().unwrap()];
        assert!(run_briefly(&data, &flags).unwrap_err().contains("move it out of --web-dir"));
        assert!(!data.exists());
    }
}

#[test]
fn a_takeover_that_cannot_have_its_web_port_leaves_the_server_serving() {
    let (_folder, data) = folder();
    let (server, web) = serve(&data, &[]);
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let flags = ["--take-over", "--web", &taken.local_addr().unwrap().to_string()];
    assert!(run_briefly(&data, &flags).unwrap_err().contains("cannot serve the page on"));
    assert!(admits_a_guest(web));
    assert_eq!(server.interrupt()["players_peak"], 1);
}
