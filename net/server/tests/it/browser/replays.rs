//! Replays from static files.

use std::fs;
use std::path::Path;

use net_web::{Listener, ListenerConfig};
use serde_json::json;
use tempfile::TempDir;
use waystone_core::Tick;
use waystone_replay::{Journal, Replay, Scenario, verify};

use super::chromium::{Chromium, SHIFT};
use super::{in_checkout, page};
use crate::process::until;

const RELEASED: &str = "replays/golden/dungeon.replay";
const COPY_LINK: [u32; 2] = [1126, 619];
const TIMELINE: [u32; 2] = [900, 650];
const SAVE_BRANCH: [u32; 2] = [1116, 366];

/// The page, with a released replay beside it as `a.replay`.
struct Site {
    listener: Listener,
    folder: TempDir,
}

impl Site {
    fn serve() -> Self {
        let folder = TempDir::new().unwrap();
        for file in page().read_dir().unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        fs::copy(in_checkout(RELEASED), folder.path().join("a.replay")).unwrap();
        let mut config = ListenerConfig::new("127.0.0.1:0".parse().unwrap());
        config.dir = folder.path().into();
        Self { listener: Listener::bind(config).unwrap(), folder }
    }

    fn url(&self, query: &str) -> String {
        format!("http://{}/index.html?{query}", self.listener.address())
    }
}

fn native_hash(tick: u64) -> String {
    Replay::at(&Journal::at(in_checkout(RELEASED)), Tick(tick)).unwrap().world().hash().to_string()
}

#[track_caller]
fn shows(browser: &mut Chromium, tick: u64) {
    browser.awaits("tick", &tick.to_string());
    assert_eq!(browser.fact("hash"), native_hash(tick));
}

fn copy_link(browser: &mut Chromium) -> String {
    browser.eval("navigator.clipboard.writeText('')");
    browser.click(COPY_LINK);
    until(|| browser.eval("navigator.clipboard.readText()") != "");
    browser.eval("navigator.clipboard.readText()").as_str().unwrap().into()
}

fn drop_file(browser: &mut Chromium, file: &Path) {
    let data = json!({ "items": [], "files": [file], "dragOperationsMask": 1 });
    for kind in ["dragEnter", "dragOver", "drop"] {
        browser
            .call("Input.dispatchDragEvent", json!({ "type": kind, "x": 9, "y": 9, "data": data }));
    }
}

#[test]
#[ignore = "needs Chromium and the built page"]
fn a_link_opens_a_released_replay_at_the_native_hash_and_a_copied_link_opens_the_same_moment() {
    let (site, mut browser) = (Site::serve(), Chromium::start());
    browser.open(&site.url("replay=a.replay&tick=1250&follow=bot2"), "replay");
    shows(&mut browser, 1250);
    browser.press("ArrowLeft", 0);
    shows(&mut browser, 1249);
    browser.press("End", 0);
    shows(&mut browser, 2400);
    browser.hold("ShiftLeft", SHIFT, true);
    browser.press("ArrowLeft", SHIFT);
    browser.hold("ShiftLeft", 0, false);
    shows(&mut browser, 2300);
    browser.click(TIMELINE);
    let tick = browser.fact("tick").parse().unwrap();
    assert!((1600..1750).contains(&tick), "{tick}");
    shows(&mut browser, tick);

    browser.press("2", 0);
    let link = copy_link(&mut browser);
    let view = format!("tick={tick}&follow=bot2&camera=180,23,14.0&overlays=leash");
    assert_eq!(link, site.url(&format!("replay=a.replay&{view}")));
    browser.open(&link, "replay");
    shows(&mut browser, tick);
    assert_eq!(copy_link(&mut browser), link);
}

#[test]
#[ignore = "needs Chromium and the built page"]
fn a_clip_and_a_branch_download_and_the_clip_opens_when_it_is_dropped() {
    let (site, mut browser) = (Site::serve(), Chromium::start());
    browser.open(&site.url("replay=a.replay&tick=1000&follow=bot3"), "replay");
    browser.press("i", 0);
    browser.press("Enter", 0);
    let clip = browser.download("clip.replay");
    until(|| clip.exists());
    assert_eq!(verify(&Journal::at(&clip), |_| {}).unwrap().hash.to_string(), native_hash(1200));

    browser.press("t", 0);
    browser.awaits("state", "branch");
    browser.hold("w", 0, true);
    let branch = browser.download("branch.scenario");
    until(|| {
        browser.click(SAVE_BRANCH);
        branch.exists()
    });
    let mut scenario = Scenario::load(&branch, None).unwrap();
    while scenario.step().unwrap() {}
    assert_eq!(scenario.unmet(), []);
    assert!(fs::read_to_string(branch).unwrap().contains(" bot3 hold walk "));

    drop_file(&mut browser, &clip);
    browser.awaits("state", "replay");
    browser.press("End", 0);
    shows(&mut browser, 1200);
}

#[test]
#[ignore = "needs Chromium and the built page"]
fn each_failure_is_told_in_plain_words_and_what_a_link_holds_stays_text() {
    const MARKUP: &str = "<img src=x onerror=alert(1)>";
    let (site, mut browser) = (Site::serve(), Chromium::start());
    fs::write(site.folder.path().join("notes.txt"), "This is some other file.").unwrap();
    let fails = |browser: &mut Chromium, query: &str, words: &str| {
        browser.open(&site.url(query), "failed");
        assert!(browser.words().contains(words), "{query}: {}", browser.words());
        assert_eq!(browser.eval("document.images.length"), 0);
    };
    for (query, words) in [
        ("replay=notes.txt", "notes.txt: this is not a Waystone"),
        (
            &format!("replay={MARKUP}"),
            &format!("“{MARKUP}” cannot be fetched: its server answers 404")[..],
        ),
        ("replay=javascript:alert(1)", "is not the web address of a replay"),
        ("replay=a.replay&tick=9999", "a.replay has ticks 0 to 2400, and not 9999"),
        (
            &format!("replay=a.replay&follow={MARKUP}"),
            &format!("invalid value '{MARKUP}' for 'follow"),
        ),
        ("replay=a.replay&tick=--help", "invalid value '--help' for 'tick"),
        ("file=7", "a file that is not in this browser"),
    ] {
        fails(&mut browser, query, words);
    }

    let no_webgl = browser.inject("HTMLCanvasElement.prototype.getContext = () => null");
    fails(&mut browser, "replay=a.replay", "no WebGL 2");
    browser.remove(no_webgl);

    // This makes a seek panic, and keeps the trap that follows from failing the test.
    browser.inject(
        "performance.measure = () => { throw Error('planted') };
         addEventListener('unhandledrejection', (event) => event.preventDefault())",
    );
    fails(&mut browser, "replay=a.replay&tick=900", "measure failed: planted");
}

#[test]
#[ignore = "needs Chromium and the built page"]
fn the_page_and_its_sample_take_at_most_three_megabytes() {
    let (site, mut browser) = (Site::serve(), Chromium::start());
    browser.open(&site.url("replay=sample.replay"), "replay");
    let sum = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)";
    let bytes = browser.eval(sum).as_u64().unwrap();
    assert!((1_000_000..=3_000_000).contains(&bytes), "{bytes}");
}
