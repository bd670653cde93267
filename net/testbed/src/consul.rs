//! A throwaway Consul agent.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

const TIMEOUT: Duration = Duration::from_secs(30);

/// `consul agent -dev` on free loopback ports, found by `$CONSUL` or on the `PATH`. Dropping it
/// kills it.
#[derive(Debug)]
pub struct Agent {
    process: Child,
    command: Command,
    port: u16,
    https_port: u16,
    folder: TempDir,
}

impl Agent {
    /// Starts an agent, and waits until it answers.
    pub fn start() -> Self {
        let free = [(); 4].map(|()| TcpListener::bind("127.0.0.1:0").expect("a free port"));
        let [port, https_port, server, gossip] =
            free.map(|free| free.local_addr().expect("its address").port());
        let settings = format!(
            "disable_update_check = true\nconnect {{ enabled = false }}\nports {{ http = {port}, \
             https = {https_port}, server = {server}, serf_lan = {gossip}, serf_wan = -1, \
             dns = -1, grpc = -1 }}"
        );
        // Otherwise a check's new output reaches the catalogue minutes late.
        let prompt = "check_update_interval = \"0s\"";
        let folder = tempfile::tempdir().expect("a temporary folder");
        for make in ["tls ca create", "tls cert create -server"] {
            let mut command = consul(&folder);
            let status = spawn(command.args(make.split(' '))).wait();
            assert!(status.is_ok_and(|status| status.success()), "consul {make} failed");
        }
        // Newer agents prefer these in a `tls` block, which older ones refuse.
        let tls = "cert_file = \"dc1-server-consul-0.pem\"\n\
                   key_file = \"dc1-server-consul-0-key.pem\"";
        let mut command = consul(&folder);
        command.args([
            "agent",
            "-dev",
            "-node",
            "test",
            "-bind",
            "127.0.0.1",
            "-client",
            "127.0.0.1",
        ]);
        command.args(["-hcl", &settings, "-hcl", prompt, "-hcl", tls]);
        let agent = Self { process: spawn(&mut command), command, port, https_port, folder };
        agent.wait_for(|_| true);
        agent
    }

    /// Its HTTP address.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Its HTTPS address.
    pub fn https_url(&self) -> String {
        format!("https://127.0.0.1:{}", self.https_port)
    }

    /// The certificate of the private CA that signed its own, as `consul tls` made it.
    pub fn ca_file(&self) -> PathBuf {
        self.folder.path().join("consul-agent-ca.pem")
    }

    /// Kills it and starts it again on the same ports, having forgotten everything.
    pub fn restart(&mut self) {
        self.kill();
        self.process = spawn(&mut self.command);
    }

    /// Polls `/v1/health/service/waystone` until its entries are as wanted, and returns them.
    pub fn wait_for(&self, wanted: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let config = ureq::Agent::config_builder().proxy(None).timeout_global(Some(TIMEOUT));
        let http = ureq::Agent::from(config.build());
        let start = Instant::now();
        loop {
            let response = http.get(format!("{}/v1/health/service/waystone", self.url())).call();
            let text = response.and_then(|mut response| response.body_mut().read_to_string());
            let entries =
                text.as_ref().ok().and_then(|text| serde_json::from_str::<Vec<_>>(text).ok());
            if let Some(entries) = entries.filter(|entries| wanted(entries)) {
                return entries;
            }
            assert!(start.elapsed() < TIMEOUT, "Consul still says {text:?}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn kill(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        self.kill();
    }
}

fn consul(folder: &TempDir) -> Command {
    let mut command = Command::new(std::env::var_os("CONSUL").unwrap_or("consul".into()));
    command.current_dir(folder.path()).env("CHECKPOINT_DISABLE", "1").stdout(Stdio::null());
    command
}

fn spawn(command: &mut Command) -> Child {
    command.spawn().expect("cannot run consul: put it on the PATH, or set CONSUL")
}
