//! The mirror and the standby, against a PostgreSQL on this machine.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use net_proto::{Credentials, MemoryCache, Notice, Proof, Status};
use net_testbed::Cluster;
use net_udp::Remote;
use waystone_core::{Command, Rng};

use crate::process::{Server, verify_and_audit};
use crate::{ANY_PORT, Arguments};

const PROBES: u32 = 4;

/// Each standby is there from before the confirmations that its journal is searched for.
pub(crate) fn failovers(arguments: &Arguments, root: &Path, bots: u32, times: u32) {
    let (cluster, key, mut rng) = (Cluster::start(), root.join("key"), Rng::new(1, 0));
    let (url, data) = (cluster.url(), |number: u32| root.join(format!("host{number}")));
    let flags =
        ["--store", &url, "--mirror", "--lease-seconds", "3", "--key", key.to_str().unwrap()];
    let stand_by = |number: u32| {
        let command = arguments.server_command(&data(number), bots, ANY_PORT, &flags);
        Server::spawn_standby(command, &data(number))
    };
    let mut server = arguments.serve(&data(0), bots, ANY_PORT, &flags);
    let mut standby = stand_by(1);
    let crowd = arguments.gather(&server, bots);
    println!(
        "| Round | Serves after | All bots play after | Confirmations found |\n|--:|--:|--:|--:|"
    );
    for round in 1..=times {
        thread::sleep(Duration::from_millis(rng.between(3000, 6000).into()));
        let killed = Instant::now();
        drop(server);
        fs::remove_dir_all(data(round - 1)).unwrap();
        standby.await_serving();
        let serves = killed.elapsed();
        crowd.await_at(standby.address, bots as usize);
        let all_play = killed.elapsed();

        server = std::mem::replace(&mut standby, stand_by(round + 1));
        let confirmed: BTreeMap<_, _> = std::mem::take(&mut crowd.confirmed.lock().unwrap());
        let (_, found) = verify_and_audit(&data(round), &confirmed.into());
        println!("| {round} | {serves:.2?} | {all_play:.2?} | {found} |");
    }
    println!("{}", crowd.leave());
}

pub(crate) fn cost(arguments: &Arguments, root: &Path, bots: u32, time: Duration) {
    for mirror in [false, true] {
        let cluster = Cluster::start();
        let (url, data) = (cluster.url(), root.join(format!("mirror-{mirror}")));
        let mut flags = vec!["--store", &url];
        flags.extend(mirror.then_some("--mirror"));
        let server = arguments.serve(&data, bots + PROBES, ANY_PORT, &flags);
        let (crowd, mut probes) = (arguments.gather(&server, bots), Probes::new(server.address));
        for tenth in 1..=10 {
            probes.run(time / 10);
            let sizes = cluster.sql(
                "SELECT pg_size_pretty(SUM(COALESCE(length(inputs), 0) + COALESCE(length(keyframe), 0))),
                 pg_size_pretty(pg_total_relation_size('mirror_ticks')) FROM mirror_ticks",
            );
            if mirror {
                println!("after {:?}, its rows | its files: {sizes}", time / 10 * tenth);
            }
        }
        let (stats, summary, waits) = (crowd.leave(), server.interrupt(), &mut probes.waits);
        waits.sort();
        let [p50, p99] = [50, 99].map(|percent| waits[waits.len() * percent / 100]);
        println!(
            "--mirror {mirror}: {} confirmations, p50 {p50:.1?}, p99 {p99:.1?}; tick p50 {} ms, p99 {} ms; {} dropped",
            waits.len(),
            summary["tick_ms_p50"],
            summary["tick_ms_p99"],
            stats.dropped
        );
    }
}

/// Players who time a command, from sending it to its outcome, at random moments of the tick.
struct Probes {
    /// Each with when it sent its command, or is next to.
    players: Vec<(Remote, Instant)>,
    waits: Vec<Duration>,
    rng: Rng,
}

impl Probes {
    fn new(server: SocketAddr) -> Self {
        let connect = |number| {
            let name = format!("probe{number}").parse().unwrap();
            let (guest, cache) =
                (Credentials { name, proof: Proof::Guest }, MemoryCache::default());
            (Remote::connect(server, Some(guest), None, Arc::new(cache)).unwrap(), Instant::now())
        };
        Self { players: (0..PROBES).map(connect).collect(), waits: Vec::new(), rng: Rng::new(1, 0) }
    }

    /// Returns with no command under way, so that the time between calls counts in no wait.
    fn run(&mut self, time: Duration) {
        let end = Instant::now() + time;
        let is_busy = |(remote, _): &(Remote, _)| remote.client.commands_pending() > 0;
        while Instant::now() < end || self.players.iter().any(is_busy) {
            thread::sleep(Duration::from_millis(2));
            for (remote, moment) in &mut self.players {
                let (client, now) = (&remote.client, Instant::now());
                let is_free = client.status() == Status::Playing && client.commands_pending() == 0;
                if is_free && (*moment..end).contains(&now) {
                    remote.client.command(Command::Target(None), remote.now());
                    *moment = now;
                }
                remote.poll();
                while let Some(notice) = remote.client.poll_notice() {
                    if let Notice::Outcome(..) = notice {
                        self.waits.push(moment.elapsed());
                        *moment = now + Duration::from_millis(self.rng.below(100).into());
                    }
                }
            }
        }
    }
}
