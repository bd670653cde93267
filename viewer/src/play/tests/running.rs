//! Right clicks on the ground.

use egui_macroquad::egui::Key;
use waystone_core::{Event, Gait, Length, Point, Rules};

use super::harness::Harness;
use crate::land::tests::drawn;

/// Zoë is at the middle. To her north is a wall that is open at its east end, and a sealed room.
const YARD: &str = "..###........ ..#.#........ ..###........ ............. ###########.. .............
    ............. ............. ............. ............. ............. ............. .............";
const GAME: &str = r#"
    world.start = "field"
    land = [{ id = "field", woods = 0, hills = 0 }, { id = "moor", woods = 0, hills = 0 }]
    gate = [
        { id = "in", land = "field", at = [0, 14], twin = "out" },
        { id = "out", land = "moor", at = [0, 14], twin = "in" },
    ]"#;

/// Right-clicks, and waits until the run is over.
fn run_to(at: Point) -> Harness {
    let mut harness = Harness::of(drawn(GAME, YARD), Rules::LATEST);
    harness.right_click_ground(at);
    assert_eq!(harness.intent.gait, Gait::Run);
    harness.until(|it| it.intent.gait == Gait::Still);
    harness
}

fn has_travelled(harness: &Harness) -> bool {
    harness.events.iter().any(|event| matches!(event, Event::Travelled { .. }))
}

#[test]
fn a_right_click_on_the_ground_runs_there_round_walls_and_gates() {
    for goal in [Point::metres(0, -4), Point::metres(0, 24)] {
        let harness = run_to(goal);
        assert!(harness.here().within(Length::millimetres(500), goal), "{:?}", harness.here());
        assert!(!has_travelled(&harness));
    }
}

#[test]
fn a_run_to_where_nobody_can_stand_ends() {
    for goal in [Point::metres(-3, -5), Point::metres(1, -2)] {
        assert!(!run_to(goal).here().within(Length::millimetres(400), goal));
    }
}

#[test]
fn a_right_click_among_the_stones_of_a_gate_runs_through_it_and_stops() {
    let mut harness = Harness::of(drawn(GAME, YARD), Rules::LATEST);
    let aside = harness.view().island.content().world.gate_reach + Length::millimetres(800);
    harness.right_click_ground(Point { x: aside, z: Length::metres(14) });
    harness.until(has_travelled);
    harness.wait(5);
    assert_eq!(harness.intent.gait, Gait::Still);
}

#[test]
fn a_step_or_esc_calls_a_run_off() {
    for key in [Key::A, Key::Escape] {
        let mut harness = Harness::of(drawn(GAME, YARD), Rules::LATEST);
        harness.right_click_ground(Point::metres(20, 5));
        harness.type_keys(&[key]);
        assert_eq!(harness.intent.gait, Gait::Still);
        assert!(!harness.shows("Back to the game"));
    }
}
