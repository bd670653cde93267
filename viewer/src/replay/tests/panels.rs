//! The debugger's panels, worked by keys and clicks.

use std::fs;

use egui_macroquad::egui::{Key, PointerButton, pos2};
use waystone_core::{Event, MonsterId, Tick, UnitId};
use waystone_replay::{Journal, Story};

use super::harness::{DEATH, Harness, recorded, recording_of};
use crate::scene::SceneObject;
use crate::sidecar::Sidecar;
use crate::ui::theme;

const OGRE: Option<SceneObject> = Some(SceneObject::Unit(UnitId::Monster(MonsterId(1))));

/// The ticks of the ogre's blows. The last is the death.
fn blows(journal: &Journal) -> Vec<u64> {
    let story = Story::open(journal, Tick(0), Tick(u64::MAX)).unwrap();
    story
        .only(|event| matches!(event, Event::Hit { .. }))
        .map(|line| line.unwrap().tick.0)
        .collect()
}

#[test]
fn a_death_opens_its_recap_which_leads_to_the_killer_and_to_five_seconds_before() {
    let (_folder, path) = recorded();
    let (mut viewer, death) = (Harness::open(&path, "--tick 0"), blows(&Journal::at(&path))[2]);
    viewer.awaits("Ogre#1 kills ann");
    viewer.press("Ogre#1 kills ann");
    viewer.awaits("Ogre#1: 135 in 3 blows");
    assert!(viewer.shows("-1.00 s  Ogre#1 hits ann for 45 (30 health left)"));
    viewer.press("Go to killer");
    assert_eq!((viewer.screen.selected, viewer.screen.playhead.tick()), (OGRE, Tick(death)));
    viewer.press("Back 5 s");
    assert_eq!(viewer.screen.playhead.tick(), Tick(death - 100));
    assert_eq!(viewer.screen.player().unwrap().to_string(), "ann");
    viewer.key(Key::T);
    assert!(viewer.screen.branch.is_some());
}

#[test]
fn a_mark_on_the_timeline_says_what_it_is_and_opens_it() {
    let (_folder, path) = recorded();
    let (mut viewer, death) = (Harness::open(&path, "--tick 0"), blows(&Journal::at(&path))[2]);
    viewer.press("Entities");
    let mark = pos2(70.0 + 1192.0 * death as f32 / 300.0 + 2.0, viewer.find("Deaths").0.y);
    viewer.hover(mark);
    viewer.awaits("  Ogre#1 kills ann");
    viewer.click(mark, PointerButton::Primary);
    assert_eq!(viewer.screen.playhead.tick(), Tick(death));
    viewer.awaits("135 damage in the last 10 s");
}

#[test]
fn the_inspector_has_names_and_units_marks_what_changed_and_asks_why_or_plots() {
    let (_folder, path) = recorded();
    let blows = blows(&Journal::at(&path));
    let mut viewer = Harness::open(&path, &format!("--tick {} --follow ann", blows[1]));
    assert_eq!((viewer.find("health").1, viewer.find("level").1), (theme::CAST, theme::DIM));
    assert!(viewer.shows("0°") && viewer.shows("(0, 15.9"));
    viewer.click(viewer.find("health").0, PointerButton::Secondary);
    viewer.awaits("health of ann: 30");
    viewer.press("health");
    viewer.awaits("75 to 30");
    assert!(viewer.shows("Ogre#1 swings, 0.5 s before"));
    viewer.press(&format!("0:0{}  100 to 75", blows[0] / 20));
    assert_eq!(viewer.screen.playhead.tick(), Tick(blows[0]));
    viewer.key(Key::ArrowRight);
    assert_eq!(viewer.find("health").1, theme::DIM);

    viewer.press("Entities");
    viewer.press("Ogre#1");
    assert_eq!(viewer.screen.selected, OGRE);
    viewer.press("decision");
    viewer.awaits("Rule 1 fired: { when = \"engaged\", do = { say = \"Mine!\" } }");
    viewer.press("ann");
    assert_eq!(viewer.screen.player().unwrap().to_string(), "ann");
}

#[test]
fn a_clip_keeps_its_marks_saves_on_enter_and_opens_on_whoever_was_followed() {
    let (folder, path) = recorded();
    let (mut viewer, clip) =
        (Harness::open(&path, "--tick 120 --follow ann"), folder.path().join("clip.replay"));
    viewer.key(Key::I);
    viewer.screen.playhead.pause_at(Tick(200));
    viewer.key(Key::O);
    (0..2).for_each(|_| viewer.press("Clip"));
    viewer.screen.clipper.file = clip.display().to_string();
    viewer.key(Key::Enter);
    viewer.awaits("Saved ticks 120 to 200");
    assert_eq!(Harness::open(&clip, "").screen.player().unwrap().to_string(), "ann");
    assert_eq!(Harness::open(&path, "--tick 120").screen.player().unwrap().to_string(), "bob");
}

#[test]
fn bookmarks_last_and_a_players_own_recording_follows_them() {
    let (_folder, path) = recorded();
    Sidecar::edit(&path, |sidecar| sidecar.follow = "ann".parse().ok()).unwrap();
    let mut viewer = Harness::open(&path, "--tick 40");
    viewer.key(Key::B);
    viewer.press("A note");
    viewer.type_text("before the ogre");
    let mut again = Harness::open(&path, "--tick 9");
    again.key(Key::N);
    again.press("Bookmarks");
    assert!(again.screen.playhead.tick() == Tick(40) && again.shows("before the ogre"));
    assert_eq!(again.screen.player().unwrap().to_string(), "ann");

    let sidecar = path.with_added_extension("viewer.json");
    fs::write(&sidecar, "{ not json").unwrap();
    let mut broken = Harness::open(&path, "--tick 9");
    broken.key(Key::B);
    assert!(broken.shows("Mend it, or delete it") && fs::read(sidecar).unwrap() == b"{ not json");
}

#[test]
fn a_replay_that_is_cut_short_says_so() {
    let (_folder, path) = recorded();
    assert!(!Harness::open(&path, "").shows("cut short"));
    let bytes = fs::read(&path).unwrap();
    fs::write(&path, &bytes[..bytes.len() - 5]).unwrap();
    assert!(Harness::open(&path, "").shows("cut short at tick 300"));
}

#[test]
fn content_that_cannot_be_tried_says_why_and_other_content_begins_a_branch() {
    let (folder, path) = recorded();
    let mut viewer = Harness::open(&path, "--tick 40");
    viewer.screen.trial.folder = folder.path().display().to_string();
    viewer.key(Key::C);
    for (game, why) in [
        ("land = [{ idd = 3 }]", "unknown key `idd`"),
        ("land = [{ id = 'moor' }]", "cannot take that game"),
    ] {
        fs::write(folder.path().join("game.toml"), game).unwrap();
        viewer.press("Watch");
        assert!(viewer.shows(why) && viewer.screen.branch.is_none());
    }
    fs::write(folder.path().join("game.toml"), "land = [{ id = 'field' }]").unwrap();
    viewer.press("Watch");
    assert!(viewer.screen.branch.is_some());
}

#[test]
fn a_link_gives_the_flags_that_it_was_opened_with() {
    let (_folder, path) = recorded();
    for flags in [
        "--tick=40 --follow=bob --camera=270,30,9.5 --overlays=sight,paths",
        "--tick=7 --zone=1 --at=-3.5,12.0 --camera=0,-5,200.0",
    ] {
        let link = Harness::open(&path, flags).screen.link();
        let link = Vec::from_iter(link.iter().map(|(name, value)| format!("--{name}={value}")));
        assert_eq!(link.join(" "), flags);
    }
}

#[test]
fn no_panel_covers_the_bar_of_a_boss() {
    let (_folder, path) = recording_of(&format!("{DEATH}boss = true"));
    let mut viewer = Harness::open(&path, "--tick 40 --follow ann");
    viewer.screen.selected = OGRE;
    viewer.awaits("Phase 1");
    for other in ["eye", "minimap", "lists"] {
        assert!(!viewer.panel("boss").intersects(viewer.panel(other)), "{other}");
    }
}
