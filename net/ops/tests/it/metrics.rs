use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use net_ops::{Count, LandLoad, Metrics, MetricsListener};

pub(crate) const HOUR: Duration = Duration::from_secs(3600);

pub(crate) fn land(land: &str, players: u32, copies: u32) -> LandLoad {
    LandLoad::new(land, players, copies)
}

fn listen(metrics: &Metrics) -> MetricsListener {
    MetricsListener::bind("127.0.0.1:0".parse().unwrap(), metrics.clone()).unwrap()
}

/// The status and the body.
fn ask(listener: &MetricsListener, request: &str) -> String {
    let mut stream = TcpStream::connect(listener.address()).unwrap();
    stream.write_all(format!("{request} HTTP/1.1\r\nHost: test\r\n\r\n").as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    format!("{} {}", &response[9..12], response.split_once("\r\n\r\n").unwrap().1)
}

#[test]
fn a_scrape_shows_what_the_server_recorded() {
    let metrics = Metrics::new("east", HOUR);
    metrics.tick(Duration::from_millis(3));
    metrics.add(Count::BytesOut, 1200);
    metrics.add(Count::Desyncs, 2);
    metrics.login_refused("banned");
    metrics.set_journal_lag(4);
    metrics.set_store(true, 30);
    metrics.set_lands(vec![land("removed", 1, 1)]);
    assert!(metrics.render().contains("removed"));
    metrics.set_lands(vec![land("crypt", 10, 2)]);

    let text = ask(&listen(&metrics), "GET /metrics");
    for line in [
        r#"waystone_tick_seconds_bucket{world="east",le="0.002"} 0"#,
        r#"waystone_tick_seconds_bucket{world="east",le="0.005"} 1"#,
        r#"waystone_ticks_total{world="east"} 1"#,
        r#"waystone_sent_bytes_total{world="east"} 1200"#,
        r#"waystone_desyncs_total{world="east"} 2"#,
        r#"waystone_logins_refused_total{world="east",reason="banned"} 1"#,
        r#"waystone_journal_lag_ticks{world="east"} 4"#,
        r#"waystone_store_lag_ticks{world="east"} 30"#,
        r#"waystone_store_up{world="east"} 1"#,
        r#"waystone_players{world="east",land="crypt"} 10"#,
        r#"waystone_copies{world="east",land="crypt"} 2"#,
    ] {
        assert!(text.lines().any(|found| found == line), "no {line} in\n{text}");
    }
    assert!(!text.contains("removed"));
}

#[test]
fn the_first_releases_counts_keep_their_numbers() {
    use Count::{BytesIn, BytesOut, ChatRefused, ChatSaid, DatagramsDropped, Desyncs};
    let released = [BytesIn, BytesOut, DatagramsDropped, ChatSaid, ChatRefused, Desyncs];
    assert_eq!(released.map(|count| count as usize), [0, 1, 2, 3, 4, 5]);
}

#[test]
fn names_stay_inside_their_labels() {
    let metrics = Metrics::new("a\"} 1\nb", HOUR);
    metrics.set_lands(vec![land("c\\\"\n", 1, 1)]);
    let text = metrics.render();
    assert!(text.contains(r#"waystone_players{world="a\"} 1\nb",land="c\\\"\n"} 1"#), "{text}");
}

#[test]
fn health_needs_recent_ticks_and_no_complaint() {
    let metrics = Metrics::new("east", HOUR);
    let listener = listen(&metrics);
    assert_eq!(ask(&listener, "GET /health"), "503 no tick has run yet\n");
    metrics.tick(Duration::ZERO);
    assert_eq!(ask(&listener, "GET /health?from=probe"), "200 ok\n");
    metrics.set_unhealthy(Some("the disk is full".into()));
    assert_eq!(ask(&listener, "GET /health"), "503 the disk is full\n");
    metrics.set_unhealthy(None);
    assert_eq!(ask(&listener, "HEAD /health"), "200 ");

    let stalled = Metrics::new("east", Duration::ZERO);
    stalled.tick(Duration::ZERO);
    assert!(ask(&listen(&stalled), "GET /health").starts_with("503 no tick for"));
}

#[test]
fn idle_and_wrong_clients_block_nobody_and_the_port_is_freed() {
    let listener = listen(&Metrics::new("east", HOUR));
    let address = listener.address();
    let _idle: Vec<_> = (0..50).map(|_| TcpStream::connect(address).unwrap()).collect();
    let statuses = ["GET /", "POST /metrics", "? ? ?", "GET /metrics"];
    assert_eq!(
        statuses.map(|request| ask(&listener, request)[..3].to_owned()),
        ["404", "405", "400", "200"]
    );

    let taken = MetricsListener::bind(address, Metrics::new("west", HOUR)).unwrap_err();
    assert!(taken.to_string().contains(&address.to_string()), "{taken}");
    drop(listener);
    TcpListener::bind(address).unwrap();
}

#[test]
fn the_dashboard_queries_only_what_is_exported() {
    let metrics = Metrics::new("east", HOUR);
    metrics.set_lands(vec![land("crypt", 1, 1)]);
    metrics.login_refused("banned");
    let text = metrics.render();
    let exported: BTreeSet<_> =
        text.lines().filter_map(|line| Some(line.split_once('{')?.0)).collect();

    let dashboard = include_str!("../../../../deploy/grafana.json");
    serde_json::from_str::<serde_json::Value>(dashboard).unwrap();
    let words = dashboard.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let queried: BTreeSet<_> = words.filter(|word| word.starts_with("waystone_")).collect();
    assert_eq!(&queried - &exported, BTreeSet::new());
    let unused = ["waystone_tick_seconds_count", "waystone_tick_seconds_sum"];
    assert_eq!(&exported - &queried, unused.into());
}
