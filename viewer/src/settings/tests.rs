use std::fs;

use clap::Parser;
use egui_macroquad::egui::Key;
use tempfile::TempDir;

use super::{Action, Percent, Settings, Store};
use crate::Options;
use crate::gfx::Quality;

fn open(home: &TempDir) -> Store {
    Store::in_folder(Some(home.path().into()))
}

fn change(store: &mut Store, change: impl FnOnce(&mut Settings)) {
    let mut settings = store.known.clone();
    change(&mut settings);
    store.save(&settings);
}

#[test]
fn settings_are_kept_and_two_viewers_keep_each_others_changes() {
    let home = TempDir::new().unwrap();
    let (mut one, mut other) = (open(&home), open(&home));
    change(&mut one, |_| {});
    assert_eq!(home.path().read_dir().unwrap().count(), 0, "the defaults need no file");
    change(&mut one, |it| {
        (it.volume.ambience, it.quality) = (Percent(5), Some(Quality::Low));
        it.ignored.insert("Боб".parse().unwrap());
    });
    change(&mut other, |it| {
        it.keys.bind(0, Key::ArrowUp);
        it.ignored.insert("eve".parse().unwrap());
    });
    let kept = open(&home).known;
    assert_eq!((kept.volume.ambience, kept.quality), (Percent(5), Some(Quality::Low)));
    assert_eq!((kept.keys.key(Action::Forward), kept.ignored.len()), (Some(Key::ArrowUp), 2));
    change(&mut one, |it| it.ignored.clear());
    assert_eq!(Vec::from_iter(open(&home).known.ignored), ["eve".parse().unwrap()]);
}

#[test]
fn a_file_that_a_person_wrote_needs_only_what_differs() {
    let home = TempDir::new().unwrap();
    let text = "\u{feff}{\"keys\": {\"bag\": \"k\"},\r\n\"volume\": {\"master\": 0}}";
    fs::write(home.path().join("settings.json"), text).unwrap();
    let Store { known, trouble, .. } = open(&home);
    assert_eq!((trouble, known.volume.master), (None, Percent(0)));
    assert_eq!([Action::Bag, Action::Map].map(|it| known.keys.name(it)), ["K", "M"]);
}

#[test]
fn a_damaged_file_is_explained_and_set_aside_before_it_is_replaced() {
    let (home, huge) = (TempDir::new().unwrap(), " ".repeat(2 << 20));
    let cases = [
        ("{\n\"volume\": {", "at line 2"),
        (r#"{"volum": {}}"#, "unknown field `volum`, expected one of `volume`"),
        (r#"{"volume": {"master": 300}}"#, "from 0 to 100, and not 300"),
        (r#"{"quality": "ultra"}"#, "expected `low` or `high`"),
        (r#"{"keys": {"bag": "M"}}"#, "M is the key of both bag and map"),
        (r#"{"keys": {"bag": "Escape"}}"#, "\"Escape\" is not a key that bag can have"),
        (r#"{"keys": {"jump": "J"}}"#, "\"jump\" is not one of forward, left"),
        (r#"{"ignored": ["two words"]}"#, "only letters"),
        (r#"{"\u001b[2J": 1}"#, "unknown field `[2J`"),
        (&huge, "larger than 1 MiB"),
    ];
    for (text, cause) in cases {
        let file = home.path().join("settings.json");
        fs::write(&file, text).unwrap();
        let mut store = open(&home);
        let said = store.trouble.clone().unwrap();
        assert!(said.contains(cause) && said.contains("settings.json"), "{said}");
        assert_eq!(store.known, Settings::default());

        change(&mut store, |it| it.volume.master = Percent(1));
        let said = store.trouble.unwrap();
        let (_, aside) = said.split_once("are now in ").unwrap();
        assert!(fs::read_to_string(aside.trim_end_matches('.')).unwrap() == text);
        assert_eq!(open(&home).known.volume.master, Percent(1));
    }
    assert_eq!(home.path().read_dir().unwrap().count(), cases.len() + 1);
}

#[test]
fn a_home_that_cannot_be_written_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut store = Store::in_folder(Some(file.path().into()));
    change(&mut store, |it| it.volume.master = Percent(1));
    assert!(store.trouble.unwrap().contains("cannot be saved in"));
}

#[test]
fn the_flag_overrides_the_quality_that_is_kept() {
    let samples =
        |line: &str, kept| Options::parse_from(line.split(' ')).quality(Some(kept)).samples;
    assert_eq!([Quality::Low, Quality::High].map(|kept| samples("viewer", kept)), [1, 4]);
    assert_eq!(samples("viewer --quality low", Quality::High), 1);
}

#[test]
fn a_key_may_be_named_in_any_case() {
    let read = |name: &str| {
        serde_json::from_str::<Settings>(&format!(r#"{{"keys": {{"bag": "{name}"}}}}"#)).unwrap()
    };
    assert_ne!(read("PageUp"), Settings::default());
    for name in ["pageup", "PAGEUP", " PageUp "] {
        assert_eq!(read(name), read("PageUp"));
    }
}
