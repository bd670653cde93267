//! The `net-server` program, run as an operator would. The benchmarks use this too.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use net_bots::{Swarm, SwarmConfig, SwarmStats};
use net_proto::Notice;
use serde_json::Value;
use waystone_core::{Event, Name, codec};
use waystone_replay::{Journal, audit};

/// A running server, which is killed if it is dropped.
pub(crate) struct Server {
    pub(crate) child: Child,
    pub(crate) output: BufReader<ChildStdout>,
    pub(crate) address: SocketAddr,
    pub(crate) log: PathBuf,
}

pub(crate) fn command(data: &Path, flags: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_net-server"));
    command.args(flags).arg("--json").arg("--data").arg(data);
    command
}

pub(crate) fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

impl Server {
    /// Starts one on a free port, unless `flags` name one, and waits until it is ready.
    pub(crate) fn start(data: &Path, flags: &[&str]) -> Self {
        let mut command = command(data, flags);
        if !flags.contains(&"--listen") {
            command.args(["--listen", "127.0.0.1:0"]);
        }
        Self::spawn(command, data)
    }

    /// Starts a standby on a free port, and waits until it has a warm copy.
    pub(crate) fn stand_by(data: &Path, flags: &[&str]) -> Self {
        let flags = [flags, &["--listen", "127.0.0.1:0"]].concat();
        Self::spawn_standby(command(data, &flags), data)
    }

    pub(crate) fn spawn_standby(mut command: Command, data: &Path) -> Self {
        command.arg("--standby");
        let mut standby = Self::launch(command, data);
        standby.line_after("standing by");
        standby
    }

    pub(crate) fn spawn(command: Command, data: &Path) -> Self {
        let mut server = Self::launch(command, data);
        server.await_serving();
        server
    }

    pub(crate) fn await_serving(&mut self) {
        self.address = self.announced("listening on ");
    }

    fn launch(mut command: Command, data: &Path) -> Self {
        let log = data.with_extension("log");
        let errors = File::options().create(true).append(true).open(&log).unwrap();
        let mut child = command.stdout(Stdio::piped()).stderr(errors).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self { child, output, address: ([0; 4], 0).into(), log }
    }

    /// The address on its next line of output.
    pub(crate) fn announced(&mut self, prefix: &str) -> SocketAddr {
        self.line_after(prefix).parse().unwrap()
    }

    fn line_after(&mut self, prefix: &str) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        let rest = line.strip_prefix(prefix).map(|rest| rest.trim().into());
        rest.unwrap_or_else(|| panic!("{line}{}", fs::read_to_string(&self.log).unwrap()))
    }

    /// Presses Ctrl-C, and gives its summary.
    pub(crate) fn interrupt(self) -> Value {
        signal(&self.child, "INT");
        let (code, summary) = self.wait();
        assert_eq!(code, Some(0), "{summary}");
        summary
    }

    /// Its exit code and its last line.
    pub(crate) fn wait(mut self) -> (Option<i32>, Value) {
        let last = (&mut self.output).lines().last().unwrap().unwrap();
        (self.child.wait().unwrap().code(), serde_json::from_str(&last).unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Waits for something that another thread or process brings about.
#[track_caller]
pub(crate) fn until(mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !done() {
        assert!(Instant::now() < deadline, "it never came about");
        thread::park_timeout(Duration::from_millis(5));
    }
}

/// How often each bot was told of each event that moves goods.
type Confirmed = BTreeMap<(Name, Vec<u8>), u64>;

/// Bots that play on a thread until they are told to leave.
pub(crate) struct Crowd {
    pub(crate) playing: Arc<AtomicUsize>,
    /// The server whose players are counted in `playing`.
    server: Arc<Mutex<SocketAddr>>,
    pub(crate) confirmed: Arc<Mutex<Confirmed>>,
    stop: Arc<AtomicBool>,
    thread: JoinHandle<SwarmStats>,
}

impl Crowd {
    /// Returns once they have joined.
    pub(crate) fn gather(plan: &SwarmConfig) -> Self {
        let (playing, stop) = (Arc::<AtomicUsize>::default(), Arc::<AtomicBool>::default());
        let (confirmed, mut swarm) =
            (Arc::<Mutex<Confirmed>>::default(), Swarm::new(plan).unwrap());
        let (told, count, stopped) = (confirmed.clone(), playing.clone(), stop.clone());
        swarm.watch(move |name, notice| {
            if let Notice::Event(
                event @ (Event::Made { .. }
                | Event::Destroyed { .. }
                | Event::Passed { .. }
                | Event::Traded { .. }),
            ) = notice
            {
                *told.lock().unwrap().entry((name, codec::encode(event))).or_default() += 1;
            }
        });
        swarm.join(|| false).unwrap();
        let server = Arc::new(Mutex::new(plan.server));
        let counted = server.clone();
        let thread = thread::spawn(move || {
            swarm.play(|swarm| {
                let server = counted.lock().unwrap();
                count.store(swarm.playing_at(*server), Relaxed);
                stopped.load(Relaxed)
            });
            swarm.leave()
        });
        Self { playing, server, confirmed, stop, thread }
    }

    /// Waits until `count` of them are playing at another server.
    pub(crate) fn await_at(&self, server: SocketAddr, count: usize) {
        let mut counted = self.server.lock().unwrap();
        *counted = server;
        self.playing.store(0, Relaxed);
        drop(counted);
        until(|| self.playing.load(Relaxed) == count);
    }

    pub(crate) fn leave(self) -> SwarmStats {
        self.stop.store(true, Relaxed);
        self.thread.join().unwrap()
    }
}

/// Verifies and audits a data folder, and checks that it has all that was `confirmed`. Returns its
/// last hash, and how many confirmations there were.
pub(crate) fn verify_and_audit(data: &Path, confirmed: &Mutex<Confirmed>) -> (String, u64) {
    let (confirmed, mut journalled) = (confirmed.lock().unwrap().clone(), BTreeMap::new());
    confirmed.keys().for_each(|(_, event)| _ = journalled.insert(event.clone(), 0));
    let mut count =
        |event: &Event| journalled.get_mut(&codec::encode(event)).map(|times| *times += 1);
    let audit = audit(&Journal::at(data), |world| {
        world.events().iter().for_each(|event| _ = count(&event.event))
    });
    let audit = audit.unwrap();
    assert_eq!(audit.findings, []);
    for ((name, event), times) in &confirmed {
        assert!(
            journalled[event] >= *times,
            "{name} was told of {:?}",
            codec::decode::<Event>(event)
        );
    }
    (audit.extent.hash.to_string(), confirmed.values().sum())
}
