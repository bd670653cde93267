//! Live play, beside a native client.

use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use net_proto::{ClientStats, Proof};
use serde_json::{Value, json};
use tempfile::TempDir;
use waystone_core::{Command, Gait, Intent, Scope, UnitId, View};
use waystone_replay::{Journal, Line, Playback, verify};

use super::chromium::{CTRL, Chromium};
use super::page;
use crate::process::{Server, until};
use crate::{folder, log_in, web};

const SOUND_BYTES: u32 = 96_000;
const CACHED_BYTES: &str = "new Promise((resolve) => {
    indexedDB.open('waystone:/').onsuccess = ({ target }) => {
        target.result.transaction('cache').objectStore('cache').getAll().onsuccess = ({ target }) =>
            resolve(target.result.reduce((sum, bytes) => sum + bytes.length, 0));
    };
})";
const LOG_OUT: [u32; 2] = [640, 407];
const REGISTER: [u32; 2] = [272, 260];
const GUEST: [u32; 2] = [380, 260];
const ACCEPT_QUEST: [u32; 2] = [292, 258];
const TRUST_NEW_KEY: [u32; 2] = [630, 400];

/// A server of the small game, and what its journal has told so far.
struct World {
    server: Server,
    web: SocketAddr,
    data: PathBuf,
    journal: Playback,
    told: Vec<String>,
    folder: TempDir,
}

impl World {
    fn start(web: &str) -> Self {
        let (folder, data) = folder();
        fs::write(folder.path().join("wind.wav"), silence()).unwrap();
        fs::write(folder.path().join("game.toml"), include_str!("game.toml")).unwrap();
        let (server, web) = Self::serve(&data, "127.0.0.1:0", web);
        let open = || Playback::open(&Journal::at(&data));
        until(|| open().is_ok());
        let journal = open().unwrap();
        Self { server, web, data, journal, told: Vec::new(), folder }
    }

    fn serve(data: &Path, listen: &str, web: &str) -> (Server, SocketAddr) {
        let (game, page) = (data.parent().unwrap().to_str().unwrap(), page());
        let flags = ["--listen", listen, "--web", web, "--web-dir", page.to_str().unwrap()];
        web::serve(data, &[&flags[..], &["--content", game]].concat())
    }

    fn url(&self) -> String {
        format!("http://{}/", self.web)
    }

    /// A test that fails shows these lines.
    fn read_on(&mut self) {
        self.journal.refresh().unwrap();
        while self.journal.step().unwrap() {
            let world = self.journal.world();
            let lines = world.events().iter().map(|it| Line::new(world, it).text);
            self.told.extend(lines.inspect(|line| println!("{line}")));
        }
    }

    /// Does `act` over and over, until the journal has a line that begins with `words`.
    #[track_caller]
    fn tells(&mut self, words: &str, mut act: impl FnMut()) {
        until(|| {
            self.read_on();
            let is_told = self.count(words) > 0;
            if !is_told {
                act();
            }
            is_told
        });
    }

    fn says(&mut self, browser: &mut Chromium, line: &str) {
        browser.type_text(&format!("\n{line}\n"));
        self.tells(&format!("Ann says: {line}"), || {});
    }

    fn count(&self, words: &str) -> usize {
        self.told.iter().filter(|line| line.starts_with(words)).count()
    }
}

/// A mono WAV file, of 16 bits at 48 kHz.
fn silence() -> Vec<u8> {
    let [whole, format, mono, rate, byte_rate, sizes, samples] =
        [SOUND_BYTES + 36, 16, 0x1_0001, 48_000, 96_000, 0x10_0002, SOUND_BYTES]
            .map(u32::to_le_bytes);
    let head = [
        *b"RIFF", whole, *b"WAVE", *b"fmt ", format, mono, rate, byte_rate, sizes, *b"data",
        samples,
    ];
    [head.as_flattened(), &[0; SOUND_BYTES as usize]].concat()
}

fn enter_as_guest(browser: &mut Chromium, world: &World) {
    browser.open(&format!("{}?name=Ann", world.url()), "lobby");
    until(|| {
        browser.click(GUEST);
        browser.press("Enter", 0);
        browser.fact("state") != "lobby"
    });
    browser.awaits("state", "playing");
}

/// Joins any party, goes through the gate, and fights what is there.
fn follow_and_fight(view: &View) -> (Intent, Option<Command>) {
    let (place, terrain) = (view.my_unit().unwrap().body.position, view.island.terrain());
    let party = &view.me.as_ref().unwrap().company;
    let towards = |goal| Intent::going(Gait::Walk, terrain.steer(place, goal));
    match view.units.iter().find(|unit| unit.id.monster().is_some()) {
        Some(foe) if view.island.is_dungeon() => {
            let target = view.picked().is_none().then(|| Command::Target(foe.id.monster()));
            (Intent { attack: true, ..towards(foe.body.position) }, target)
        }
        _ if party.party.is_empty() => {
            (Intent::default(), party.invited_by.map(|_| Command::PartyAccept))
        }
        _ => (towards(view.island.gates()[0].at), None),
    }
}

/// Plays Bob over UDP until the sender is dropped.
fn play_bob(server: SocketAddr) -> (mpsc::Sender<()>, thread::JoinHandle<ClientStats>) {
    let (mut bob, (stop, stopped)) = (log_in(server, "Bob", Proof::Guest), mpsc::channel());
    let playing = thread::spawn(move || {
        while stopped.recv_timeout(Duration::from_millis(25)) == Err(RecvTimeoutError::Timeout) {
            bob.poll();
            let Some(view) = bob.client.view(Scope::Zone) else { continue };
            let (intent, command) = follow_and_fight(&view);
            bob.client.set_intent(intent);
            if let Some(command) = command.filter(|_| bob.client.commands_pending() == 0) {
                bob.client.command(command, bob.now());
            }
        }
        bob.client.stats()
    });
    (stop, playing)
}

#[test]
#[ignore = "needs Chromium and the built page"]
fn a_player_registers_quests_and_fights_beside_a_native_client_and_outlasts_a_reload_and_a_crash() {
    let (mut world, mut browser) = (World::start("127.0.0.1:0"), Chromium::start());
    browser.open(&world.url(), "lobby");
    until(|| {
        browser.click(REGISTER);
        for text in ["Ann\t", "a-good-password\t", "a-good-password\n"] {
            browser.press("a", CTRL);
            browser.type_text(text);
        }
        // The form moves when the list of worlds comes, so a try may miss.
        until(|| browser.fact("state") != "connecting");
        browser.fact("state") == "playing"
    });
    browser.press("e", 0);
    world.tells("Ann takes the quest Bones", || browser.click(ACCEPT_QUEST));
    world.tells("Ann kills Skeleton", || browser.type_text("\te"));

    let (stop, bob) = play_bob(world.server.address);
    browser.type_text("/invite Bob\n");
    world.tells("Bob takes the gate", || {});
    browser.hold("d", 0, true);
    browser.awaits("land", "crypt");
    browser.hold("d", 0, false);
    world.tells("Ann hits Ogre", || browser.type_text("\te"));
    // A desync is a warning of the page, which any call to the browser finds.
    until(|| {
        world.read_on();
        browser.settle();
        world.count("Ann hits Ogre") >= 5 && world.count("Bob hits Ogre") >= 5
    });
    assert_eq!(world.journal.world().zones().filter(|zone| zone.players().len() == 2).count(), 1);

    let kept = "JSON.stringify({ ...localStorage, ...sessionStorage })";
    assert!(!browser.eval(kept).as_str().unwrap().contains("a-good-password"));
    browser.reload();
    browser.awaits("land", "crypt");
    world.says(&mut browser, "back from a reload");

    world.server.child.kill().unwrap();
    world.server.child.wait().unwrap();
    browser.awaits("state", "connecting");
    let (listen, web) = (world.server.address.to_string(), world.web.to_string());
    world.server = World::serve(&world.data, &listen, &web).0;
    browser.awaits("land", "crypt");
    world.says(&mut browser, "back from a crash");

    drop(stop);
    assert_eq!(bob.join().unwrap().desyncs, 0);
    let summary = world.server.interrupt();
    assert_eq!(
        verify(&Journal::at(&world.data), |_| {}).unwrap().hash.to_string(),
        summary["hash"]
    );
    drop(world.folder);
}

#[test]
#[ignore = "needs Chromium and the built page"]
fn chat_takes_typing_pasting_and_an_input_method_and_a_hidden_tab_stays_in_the_world() {
    let (mut world, mut browser) = (World::start("127.0.0.1:0"), Chromium::start());
    enter_as_guest(&mut browser, &world);
    world.says(&mut browser, "wasd <img src=x onerror=alert(1)> é");
    assert_eq!(browser.eval("document.images.length"), 0);

    browser.eval("navigator.clipboard.writeText('pasted\\r\\ntext\\n')");
    browser.type_text("\nreplaced");
    browser.press("a", CTRL);
    browser.press("v", CTRL);
    let composing = json!({ "text": "´", "selectionStart": 1, "selectionEnd": 1 });
    browser.call("Input.imeSetComposition", composing);
    browser.call("Input.insertText", json!({ "text": "á" }));
    browser.type_text("\n");
    world.tells("Ann says: pasted textá", || {});

    // Each key's `defaultPrevented` says whose it was.
    browser
        .eval("window.taken = []; onkeydown = (it) => it.defaultPrevented && taken.push(it.key)");
    for (key, modifiers) in [("F9", 0), ("F12", 0), ("l", CTRL), ("Tab", 0), (" ", 0), ("F1", 0)] {
        browser.press(key, modifiers);
    }
    assert_eq!(browser.eval("taken"), json!(["Tab", " ", "F1"]));
    browser.press("Escape", 0);

    // For twice as long as a silent link lasts, with a key down that is never let go.
    browser.hold("s", 0, true);
    browser.set_hidden(true);
    let tick = |browser: &mut Chromium| browser.fact("tick").parse::<u64>().unwrap();
    let hidden_at = tick(&mut browser);
    let places = [100, 200].map(|ticks| {
        until(|| tick(&mut browser) > hidden_at + ticks);
        world.read_on();
        let realm = world.journal.world();
        let ann = UnitId::Player(realm.players()[0]);
        realm.zones().find_map(|zone| zone.unit(ann)).unwrap().body.position
    });
    assert_eq!(places[0], places[1]);
    browser.set_hidden(false);
    world.says(&mut browser, "still here");
}

#[test]
#[ignore = "needs Chromium and the built page"]
fn a_reload_keeps_the_settings_and_the_games_files_and_after_logging_out_no_session() {
    let (mut world, mut browser) = (World::start("127.0.0.1:0"), Chromium::start());
    browser.inject(
        "window.received = 0;
         WebSocket = class extends WebSocket {
             constructor(url) { super(url).addEventListener('message', (it) => (received += it.data.byteLength)) }
         }",
    );
    let received = |browser: &mut Chromium| browser.eval("received").as_u64().unwrap();
    enter_as_guest(&mut browser, &world);
    until(|| browser.eval(CACHED_BYTES).as_u64() > Some(SOUND_BYTES.into()));
    assert!(received(&mut browser) > u64::from(SOUND_BYTES));
    browser.type_text("/ignore Bob\n");

    browser.reload();
    browser.awaits("state", "playing");
    browser.type_text("/ignore Cat\n");
    world.says(&mut browser, "back");
    assert!(received(&mut browser) < u64::from(SOUND_BYTES / 2));
    let settings = browser.eval("JSON.parse(localStorage['waystone:/settings.json'])");
    assert_eq!(settings["ignored"], json!(["Bob", "Cat"]));

    browser.press("Escape", 0);
    browser.click(LOG_OUT);
    world.tells("Ann leaves", || {});
    assert_eq!(browser.eval("sessionStorage['waystone:/']"), "null");
}

/// The public half of the key with which a new session begins its handshake.
fn handshake_key(browser: &mut Chromium, world: &World) -> Value {
    browser.eval("window.hello = undefined");
    browser.open(&world.url(), "lobby");
    browser.eval("hello")
}

#[test]
#[ignore = "needs Chromium and the built page"]
fn handshake_keys_come_from_the_secure_generator_and_the_servers_key_stays_pinned() {
    let (world, mut browser) = (World::start("127.0.0.1:0"), Chromium::start());
    browser.inject(
        "const { send } = WebSocket.prototype;
         WebSocket.prototype.send = function (bytes) { window.hello ??= [...bytes]; send.call(this, bytes) }",
    );
    assert_ne!(handshake_key(&mut browser, &world), handshake_key(&mut browser, &world));
    let rigged = browser.inject("crypto.getRandomValues = (bytes) => bytes.fill(7)");
    let hello = handshake_key(&mut browser, &world);
    assert!(hello.is_array());
    assert_eq!(hello, handshake_key(&mut browser, &world));
    browser.remove(rigged);

    let web = world.web.to_string();
    drop(world);
    let other = World::start(&web);
    browser.open(&other.url(), "disconnected");
    browser.click(TRUST_NEW_KEY);
    browser.awaits("state", "lobby");
}
