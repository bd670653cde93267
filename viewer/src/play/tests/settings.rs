//! Rebinding keys in the settings' window.

use egui_macroquad::egui::Key;
use waystone_core::{Event, Gait, Point};

use super::harness::Harness;

const GAME: &str = r#"
    npc = [{ id = "smith", name = "Smith" }]
    npc_spawn = [{ npc = "smith", at = [1, 1] }]
    skill = [{ id = "mend", innate = true, heal = 5 }]"#;

fn in_settings() -> Harness {
    let mut harness = Harness::new(GAME);
    harness.type_keys(&[Key::Escape]);
    harness.press("Settings");
    harness
}

fn rebind(harness: &mut Harness, old: &str, new: Key) {
    harness.press_last(old);
    harness.type_keys(&[new]);
}

#[test]
fn a_new_key_does_what_the_old_one_did_and_every_hint_shows_it() {
    let mut harness = in_settings();
    for (old, new) in [("W", Key::ArrowUp), ("E", Key::U), ("1", Key::Z), ("B", Key::H)] {
        rebind(&mut harness, old, new);
    }
    let has_cast = |it: &Harness| it.events.iter().any(|it| matches!(it, Event::Swung { .. }));
    assert!(
        harness.here() == Point::MIDDLE && !has_cast(&harness),
        "binding a key does not use it"
    );
    harness.type_keys(&[Key::Escape]);
    assert!(harness.shows("U: talk to the Smith"));
    assert_eq!(["Z", "1", "H", "B"].map(|key| harness.count(key) > 0), [true, false, true, false]);

    harness.type_keys(&[Key::Num1, Key::W, Key::B]);
    assert!(harness.here() == Point::MIDDLE && !has_cast(&harness));
    assert!(harness.slots("bag").is_empty());
    harness.type_keys(&[Key::Z, Key::H]);
    assert!(has_cast(&harness) && !harness.slots("bag").is_empty());
    harness.type_keys(&[Key::F1]);
    assert!(harness.shows("Up A S D") && harness.shows("Z 2 3") && harness.shows("U, click"));
    harness.hold(Key::ArrowUp);
    assert_eq!(harness.intent.gait, Gait::Walk);
}

#[test]
fn a_key_that_is_taken_is_exchanged_and_a_fixed_one_is_refused() {
    let mut harness = in_settings();
    rebind(&mut harness, "E", Key::M);
    assert!(harness.shows("M was the key of \"Map\", which now has E."));
    rebind(&mut harness, "W", Key::Enter);
    assert!(harness.shows("Enter has a fixed use."));
    harness.type_keys(&[Key::Escape]);
    assert!(harness.shows("M: talk") && harness.count("W") == 1, "Esc ends only the waiting");
    harness.press("Default keys");
    assert!(harness.shows("E: talk"));
}
