//! Runs the viewer under Xvfb, sends it input with xdotool, and follows its server's journal.

use std::io::{BufRead, BufReader, read_to_string};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;
use waystone_core::{Event, Point, UnitId};
use waystone_replay::{Journal, Playback};

/// Generous, because a loaded machine may draw only a frame or two each second.
const TIMEOUT: Duration = Duration::from_secs(90);
/// Long enough for a frame to see one move of the mouse before the next.
const MOUSE_PAUSE: Duration = Duration::from_millis(250);

/// The viewer, working and keeping its files in `folder`, with no display. On Linux it has only the
/// sound devices of any `asound.conf` there.
pub(crate) fn viewer(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_waystone-viewer"));
    command.current_dir(folder).env("WAYSTONE_HOME", folder).env_remove("DISPLAY");
    command.env("ALSA_CONFIG_PATH", folder.join("asound.conf"));
    command
}

/// A process that does not outlive its test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

pub(crate) struct ViewerWindow {
    viewer: Process,
    /// What it wrote to standard error, once it has exited.
    pub(crate) errors: String,
    display: String,
    _server: Process,
}

impl ViewerWindow {
    /// Starts `viewer` in a window of 640 by 360, which is the layout at half its size.
    pub(crate) fn open(viewer: &mut Command) -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -screen 0 640x360x24 -nolisten tcp -noreset".split(' '));
        // It complains of each display that is taken, on its way to a free one.
        let mut server = Process(
            server.stderr(Stdio::null()).stdout(Stdio::piped()).spawn().expect("Xvfb is installed"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb starts").unwrap());
        viewer
            .args(["--size", "640x360", "--json"])
            .env("DISPLAY", &display)
            .env("LIBGL_ALWAYS_SOFTWARE", "1");
        let viewer = Process(viewer.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        Self { viewer, errors: String::new(), display, _server: server }
    }

    /// Runs xdotool.
    pub(crate) fn send(&self, words: &str) {
        let mut xdotool = Command::new("xdotool");
        let status = xdotool.args(words.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool is installed").success(), "xdotool {words}");
    }

    /// Puts the mouse at a place in the layout of 1280 by 720, and sends `words` there.
    pub(crate) fn at(&self, [x, y]: [u32; 2], words: &str) {
        self.send(&format!("mousemove {} {}", x / 2, y / 2));
        sleep(MOUSE_PAUSE);
        self.send(words);
        sleep(MOUSE_PAUSE);
    }

    /// Waits until the viewer has drawn what it was sent so far, by asking it for a screenshot.
    pub(crate) fn settle(&self, folder: &Path) {
        let files = || folder.read_dir().unwrap().count();
        for _ in 0..3 {
            let before = files();
            eventually("a screenshot is saved", || {
                self.send("key F12");
                sleep(MOUSE_PAUSE);
                files() > before
            });
        }
    }

    /// Does `act` over and over until the viewer exits, and returns its report or its error.
    pub(crate) fn outcome(&mut self, act: impl Fn(&Self)) -> Result<Value, String> {
        eventually("the viewer exits", || {
            act(self);
            self.viewer.0.try_wait().unwrap().is_some()
        });
        let viewer = &mut self.viewer.0;
        self.errors = read_to_string(viewer.stderr.take().unwrap()).unwrap();
        match viewer.wait().unwrap().code() {
            Some(0) => Ok(serde_json::from_reader(viewer.stdout.take().unwrap()).unwrap()),
            Some(1) => Err(self.errors.clone()),
            code => panic!("exit {code:?}: {}", self.errors),
        }
    }
}

/// An `act` that does nothing.
pub(crate) fn wait() {}

pub(crate) fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < TIMEOUT, "gave up waiting until {what}");
        sleep(Duration::from_millis(50));
    }
}

/// Follows the journal of a running server that has one player.
pub(crate) struct JournalTail(Playback);

impl JournalTail {
    pub(crate) fn of(data: &Path) -> Self {
        let mut playback = None;
        eventually("there is a journal", || {
            playback = Playback::open(&Journal::at(data)).ok();
            playback.is_some()
        });
        Self(playback.unwrap())
    }

    pub(crate) fn place(&self) -> Point {
        let world = self.0.world();
        let player = UnitId::Player(world.players()[0]);
        world.zones().find_map(|zone| zone.unit(player)).unwrap().body.position
    }

    /// Does `act` over and over, until the journal comes to a tick at which something is so.
    pub(crate) fn until(&mut self, what: &str, act: impl Fn(), is_so: impl Fn(&Self) -> bool) {
        let mut read_on = || {
            self.0.refresh().unwrap();
            std::iter::from_fn(|| self.0.step().unwrap().then(|| is_so(self))).any(|is_so| is_so)
        };
        eventually(what, || {
            let is_done = read_on();
            if !is_done {
                act();
            }
            is_done
        });
    }

    /// As [`Self::until`], for an event.
    pub(crate) fn sees(&mut self, what: &str, act: impl Fn(), is_it: impl Fn(&Event) -> bool) {
        self.until(what, act, |journal| {
            journal.0.world().events().iter().any(|happened| is_it(&happened.event))
        });
    }
}
