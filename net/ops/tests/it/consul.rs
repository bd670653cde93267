use std::io::Read;
use std::net::TcpListener;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use net_ops::{Consul, ConsulError, Metrics, Registration};
use net_testbed::Agent;
use serde_json::Value;

use crate::metrics::{HOUR, land};

const WORLD: &str = "Île/de ?#";

fn register(url: &str, metrics: &Metrics) -> Result<Consul, ConsulError> {
    let (address, interval) = ("127.0.0.1:7001".parse().unwrap(), Duration::from_millis(50));
    Consul::register(url, Registration::new(WORLD, address, interval), metrics.clone())
}

/// Whether the world is listed once, with this count, and its check has this status and output.
fn listed(players: &str, status: &str, output: &str) -> impl Fn(&[Value]) -> bool {
    move |entries| {
        let [entry] = entries else { return false };
        let mut checks =
            entry["Checks"].as_array().unwrap().iter().filter(|c| c["ServiceID"] != "");
        entry["Service"]["Meta"]["players"] == players
            && checks.any(|check| {
                check["Status"] == status && check["Output"].as_str().unwrap().starts_with(output)
            })
    }
}

#[test]
fn a_url_that_is_not_http_is_refused() {
    for url in ["", "127.0.0.1:1", "consul://127.0.0.1:1", "http://"] {
        assert!(
            matches!(register(url, &Metrics::new(WORLD, HOUR)), Err(ConsulError::Url)),
            "{url}"
        );
    }
}

#[test]
fn an_https_url_opens_with_a_tls_handshake() {
    let agent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", agent.local_addr().unwrap());
    let consul = register(&url, &Metrics::new(WORLD, HOUR)).unwrap();
    let mut record = [0; 2];
    agent.accept().unwrap().0.read_exact(&mut record).unwrap();
    assert_eq!(record, [22, 3]);
    consul.hand_over();
}

#[test]
#[ignore = "starts Consul"]
fn consul_follows_a_world_from_start_to_stop() {
    let mut agent = Agent::start();
    let metrics = Metrics::new(WORLD, HOUR);
    metrics.tick(Duration::ZERO);
    let first = register(&agent.url(), &metrics).unwrap();
    let service = &agent.wait_for(listed("0", "passing", "ok"))[0]["Service"];
    assert_eq!(service["Meta"]["world"], WORLD);
    assert_eq!(
        format!("{}:{}", service["Address"].as_str().unwrap(), service["Port"]),
        "127.0.0.1:7001"
    );

    metrics.set_lands(vec![land("meadows", 7, 1), land("crypt", 5, 1)]);
    metrics.set_unhealthy(Some("the disk is full".into()));
    agent.wait_for(listed("12", "critical", "the disk is full"));
    metrics.set_unhealthy(None);
    agent.wait_for(listed("12", "passing", "ok"));
    agent.restart();
    agent.wait_for(listed("12", "passing", "ok"));

    first.hand_over();
    agent.wait_for(listed("12", "critical", "TTL expired"));
    let successor = register(&agent.url(), &metrics).unwrap();
    agent.wait_for(listed("12", "passing", "ok"));
    drop(successor);
    agent.wait_for(<[Value]>::is_empty);
}

/// The file that `CONSUL_CACERT` names. A test cannot set that for itself, so at first this runs
/// the calling test again in a process that has it, and gives none.
fn ca_file() -> Option<String> {
    if env::var_os("WAYSTONE_TEST_CHILD").is_some() {
        return env::var("CONSUL_CACERT").ok();
    }
    let folder = tempfile::tempdir().unwrap();
    let mut again = Command::new(env::current_exe().unwrap());
    again.args(["--include-ignored", "--exact", std::thread::current().name().unwrap()]);
    again.env("WAYSTONE_TEST_CHILD", "1").env("CONSUL_CACERT", folder.path().join("ca.pem"));
    let report = String::from_utf8(again.output().unwrap().stdout).unwrap();
    assert!(report.contains("ok. 1 passed"), "{report}");
    None
}

#[test]
fn an_unusable_ca_file_is_refused_with_the_cause_unless_the_url_is_plain() {
    let Some(file) = ca_file() else { return };
    let error = || Consul::check_url("https://127.0.0.1:1").unwrap_err().to_string();
    assert!(error().contains("CONSUL_CACERT") && error().contains("ca.pem\" cannot be read"));
    fs::write(&file, "").unwrap();
    assert!(error().ends_with("holds no certificate"), "{}", error());
    fs::write(&file, "-----BEGIN CERTIFICATE-----\nAAAA").unwrap();
    assert!(error().contains("is damaged"), "{}", error());
    Consul::check_url("http://127.0.0.1:1").unwrap();
}

#[test]
#[ignore = "starts Consul"]
fn a_world_registers_its_advertised_address_over_https_with_a_private_ca() {
    let Some(file) = ca_file() else { return };
    let agent = Agent::start();
    let as_on_windows = fs::read_to_string(agent.ca_file()).unwrap().replace('\n', "\r\n");
    fs::write(file, format!("\u{feff}{as_on_windows}")).unwrap();
    let mut registration = Registration::new(WORLD, "0.0.0.0:7001".parse().unwrap(), HOUR);
    registration.advertise = Some("play.example:9001".into());
    let consul = Consul::register(&agent.https_url(), registration, Metrics::new(WORLD, HOUR));
    let service = &agent.wait_for(|entries| entries.len() == 1)[0]["Service"];
    assert_eq!((&service["Address"], &service["Port"]), (&"play.example".into(), &9001.into()));
    drop(consul);
    agent.wait_for(<[Value]>::is_empty);
}
