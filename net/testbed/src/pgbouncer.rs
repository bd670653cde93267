//! A throwaway PgBouncer.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::postgres::free_port;
use crate::{Cluster, PASSWORD};

/// A pooler in transaction mode, whose clients share two connections to a cluster. Dropping it
/// stops it.
#[derive(Debug)]
pub struct Pooler {
    process: Child,
    port: u16,
}

impl Pooler {
    /// Starts one, and waits until it takes connections.
    pub fn start(cluster: &Cluster) -> Self {
        let (port, target) = (free_port(), cluster.port());
        cluster.write("users", &format!("\"waystone\" \"{PASSWORD}\"\n"));
        let settings = format!(
            "[databases]\n* = host=127.0.0.1 port={target}\n\
             [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
             auth_type = scram-sha-256\nauth_file = users\n\
             pool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
        );
        cluster.write("pgbouncer.ini", &settings);
        let mut command = cluster.as_owner(Command::new("pgbouncer"));
        // Debian keeps it off an ordinary user's path.
        command.env("PATH", std::env::var("PATH").unwrap_or_default() + ":/usr/sbin");
        let process = command.arg("pgbouncer.ini").stderr(Stdio::piped()).spawn();
        let mut pooler = Self { process: process.expect("running pgbouncer; install it"), port };

        let mut log = BufReader::new(pooler.process.stderr.take().expect("a pipe"));
        let mut said = String::new();
        while !said.contains("process up") {
            assert!(log.read_line(&mut said).expect("its log") > 0, "pgbouncer: {said}");
        }
        std::thread::spawn(move || io::copy(&mut log, &mut io::sink()));
        pooler
    }

    /// The URL of the cluster's first database, through the pooler.
    pub fn url(&self) -> String {
        format!("postgres://waystone:{PASSWORD}@127.0.0.1:{}/postgres", self.port)
    }
}

impl Drop for Pooler {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
