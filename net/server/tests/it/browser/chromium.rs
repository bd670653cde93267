//! Drives a headless Chromium through its DevTools protocol, with real key and mouse events.

use std::fs;
use std::net::TcpStream;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::{Message, WebSocket};

use crate::process::until;

const FLAGS: &str = "--headless --remote-debugging-port=0 --no-first-run --mute-audio \
    --enable-unsafe-swiftshader --disable-background-networking --disable-component-update \
    --disable-sync --disable-quic";
pub(super) const CTRL: u8 = 2;
pub(super) const SHIFT: u8 = 8;

/// A browser with one tab of 640 by 360, which is the layout at half its size. Any error or warning
/// of the page fails the test.
pub(super) struct Chromium {
    process: Child,
    socket: WebSocket<TcpStream>,
    session: Value,
    calls: u64,
    folder: TempDir,
}

impl Chromium {
    pub(super) fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = Command::new(std::env::var("CHROMIUM").unwrap_or("chromium".into()));
        command.args(FLAGS.split_whitespace()).stderr(Stdio::null());
        command.arg(format!("--user-data-dir={}", folder.path().display()));
        // Its sandbox refuses root.
        if folder.path().metadata().unwrap().uid() == 0 {
            command.arg("--no-sandbox");
        }
        let process = command.arg("about:blank").spawn().expect("chromium is installed");
        let address = || fs::read_to_string(folder.path().join("DevToolsActivePort"));
        until(|| address().is_ok_and(|address| address.contains("/devtools/")));
        let address = format!("127.0.0.1:{}", address().unwrap().replace('\n', ""));
        let stream = TcpStream::connect(address.split('/').next().unwrap()).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream.set_nodelay(true).unwrap();
        let (socket, _) = tungstenite::client(format!("ws://{address}"), stream).unwrap();
        let mut browser = Self { process, socket, session: Value::Null, calls: 0, folder };
        browser.open_tab();
        browser
    }

    fn open_tab(&mut self) {
        let permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"];
        self.call("Browser.grantPermissions", json!({ "permissions": permissions }));
        let downloads = json!({ "behavior": "allow", "downloadPath": self.download("") });
        self.call("Browser.setDownloadBehavior", downloads);
        let tab = self.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        self.session = self.call("Target.attachToTarget", attach)["sessionId"].take();
        for domain in ["Runtime", "Log", "Page"] {
            self.call(&format!("{domain}.enable"), json!({}));
        }
        let size = json!({ "width": 640, "height": 360, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    pub(super) fn call(&mut self, method: &str, params: Value) -> Value {
        self.try_call(method, params).unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    fn try_call(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        if !self.session.is_null() {
            call["sessionId"] = self.session.clone();
        }
        self.socket.send(Message::text(call.to_string())).unwrap();
        loop {
            let mut message: Value =
                serde_json::from_slice(&self.socket.read().unwrap().into_data()).unwrap();
            assert!(!is_page_error(&message), "{message:#}");
            if message["id"] == self.calls {
                return message.get_mut("result").map(Value::take).ok_or(message);
            }
        }
    }

    /// The value of some JavaScript, or null if the page was left meanwhile.
    pub(super) fn eval(&mut self, script: &str) -> Value {
        let params = json!({ "expression": script, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.try_call("Runtime.evaluate", params).unwrap_or_default();
        assert!(answer["exceptionDetails"].is_null(), "{script}: {answer:#}");
        answer["result"]["value"].take()
    }

    /// Runs `script` before the page's own, from the next load until it is [removed](Self::remove).
    pub(super) fn inject(&mut self, script: &str) -> Value {
        self.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": script }))
    }

    pub(super) fn remove(&mut self, injected: Value) {
        self.call("Page.removeScriptToEvaluateOnNewDocument", injected);
    }

    /// Loads `url`, and waits until its state is `state`.
    #[track_caller]
    pub(super) fn open(&mut self, url: &str, state: &str) {
        self.call("Page.navigate", json!({ "url": url }));
        self.awaits("state", state);
    }

    pub(super) fn reload(&mut self) {
        self.eval("window.isOld = true; location.reload()");
        until(|| self.eval("!window.isOld") == true);
    }

    /// A `data-` attribute of the page's body.
    pub(super) fn fact(&mut self, name: &str) -> String {
        self.eval(&format!("document.body?.dataset.{name}")).as_str().unwrap_or_default().into()
    }

    /// What the page says in the game's place.
    pub(super) fn words(&mut self) -> String {
        self.eval("document.querySelector('#card').innerText").as_str().unwrap().into()
    }

    #[track_caller]
    pub(super) fn awaits(&mut self, name: &str, value: &str) {
        until(|| {
            let facts = self.eval("({ ...document.body?.dataset })");
            assert!(facts[name] == value || facts["state"] != "failed", "{}", self.words());
            facts[name] == value
        });
    }

    /// Waits until the viewer has taken what it was sent, and laid its panels out again.
    pub(super) fn settle(&mut self) {
        (0..3).for_each(|_| _ = self.eval("new Promise(requestAnimationFrame)"));
    }

    /// Clicks a place in the layout of 1280 by 720.
    pub(super) fn click(&mut self, [x, y]: [u32; 2]) {
        for (kind, button) in
            [("mouseMoved", "none"), ("mousePressed", "left"), ("mouseReleased", "left")]
        {
            let event = json!({ "type": kind, "x": x / 2, "y": y / 2, "button": button });
            if kind != "mouseReleased" {
                self.settle();
            }
            self.call("Input.dispatchMouseEvent", event);
        }
        self.settle();
    }

    /// Presses a key down or lets it go. `key` is a character, or a name such as `Enter`.
    pub(super) fn hold(&mut self, key: &str, modifiers: u8, is_down: bool) {
        let (first, is_character) = (key.chars().next().unwrap(), key.chars().count() == 1);
        let upper = first.to_ascii_uppercase();
        let (code, number) = match first {
            _ if !is_character => (key.into(), 0),
            'a'..='z' | 'A'..='Z' => (format!("Key{upper}"), upper as u32),
            '0'..='9' => (format!("Digit{first}"), first as u32),
            ' ' => ("Space".into(), 32),
            _ => ("IntlBackslash".into(), 0),
        };
        let text = if is_character && modifiers & CTRL == 0 { key } else { "" };
        let event = json!({
            "type": if is_down { "keyDown" } else { "keyUp" },
            "key": key, "code": code, "text": text,
            "modifiers": modifiers, "windowsVirtualKeyCode": number,
        });
        self.call("Input.dispatchKeyEvent", event);
    }

    pub(super) fn press(&mut self, key: &str, modifiers: u8) {
        [true, false].into_iter().for_each(|is_down| self.hold(key, modifiers, is_down));
        self.settle();
    }

    /// Types as fast as a password manager does. A tab or a newline is that key.
    pub(super) fn type_text(&mut self, text: &str) {
        for key in text.chars().map(String::from) {
            let key = key.replace('\t', "Tab").replace('\n', "Enter");
            [true, false].into_iter().for_each(|is_down| self.hold(&key, 0, is_down));
        }
        self.settle();
    }

    /// Where a download of this name goes.
    pub(super) fn download(&self, name: &str) -> PathBuf {
        self.folder.path().join("downloads").join(name)
    }

    /// Minimises the window, or brings it back.
    pub(super) fn set_hidden(&mut self, is_hidden: bool) {
        let window = self.call("Browser.getWindowForTarget", json!({}))["windowId"].take();
        let bounds = json!({ "windowState": if is_hidden { "minimized" } else { "normal" } });
        self.call("Browser.setWindowBounds", json!({ "windowId": window, "bounds": bounds }));
        until(|| self.eval("document.hidden") == is_hidden);
    }
}

/// Tests make requests fail on purpose, and a software GPU warns that it is slow.
fn is_page_error(event: &Value) -> bool {
    let (params, entry) = (&event["params"], &event["params"]["entry"]);
    match event["method"].as_str() {
        Some("Runtime.exceptionThrown" | "Page.javascriptDialogOpening") => true,
        Some("Runtime.consoleAPICalled") => params["type"] != "log",
        Some("Log.entryAdded") => {
            entry["level"] == "error" && entry["source"] != "network"
                || entry["text"].as_str().is_some_and(|text| text.contains("INVALID_"))
        }
        _ => false,
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // Its other processes follow it.
        _ = (self.process.kill(), self.process.wait());
    }
}
