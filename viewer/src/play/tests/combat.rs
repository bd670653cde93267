//! Classes, aimed casts, statuses, bosses and duels.

use egui_macroquad::egui::{Key, PointerButton};
use net_proto::Outcome;
use waystone_core::content::WornSlot;
use waystone_core::inventory::Place;
use waystone_core::{Command, Event, Gait, Length, MonsterId, Point, Refusal, Rules, UnitId};

use super::harness::{BOB, Harness, ZOE};

const DUMMY: UnitId = UnitId::Monster(MonsterId(1));
const GAME: &str = r#"
    world.slots = ["left_ring"]
    land = [{ id = "field", woods = 0, hills = 0 }]
    player = { size = 0.3, shield = 0, kit = [{ item = "ring" }, { item = "bomb", count = 2 }] }
    item = [{ id = "ring", equip = { slot = "left_ring" } }, { id = "bomb", stack = 5, use = { skill = "blast" } }]
    class = [
        { id = "mage", resource = { name = "Mana", most = 50, regen = 0 }, skills = ["jab", "blast", "hex", "mend"] },
        { id = "thug", skills = ["jab"] },
    ]
    status = [{ id = "hexed", lasts_ms = 9000, stacks = 3, armour = -1 }]
    area = [{ id = "embers", radius = 2, lasts_ms = 1000, effects = [{ damage = 1 }] }]
    skill = [
        { id = "jab", cast_ms = 600, effects = [{ damage = 1 }], combo.next = "cross" },
        { id = "cross", effects = [{ damage = 250 }] },
        { id = "blast", cost = 30, cast_ms = 1000, reach = 8, shape = { circle = 2 }, at = "point", broken_by = ["move"], effects = [{ area = "embers" }] },
        { id = "hex", cast_ms = 100, reach = 8, effects = [{ apply = "hexed" }] },
        { id = "mend", reach = 10, aims_at = "allies", effects = [{ shield = 7 }] },
        { id = "roar", cast_ms = 3000, shape = "self", effects = [{ shield = 1 }] },
    ]
    spawn = [{ monster = "dummy", at = [0, -20] }]

    [[monster]]
    id = "dummy"
    health = 400
    size = 2
    sight = 0
    wander = 0
    leash = 14
    boss = true
    attack = { damage = 1, reach = 14 }
    rule = [{ when = { health_below = 0.5 }, do = [{ say = "Enough!" }, { phase = 2 }, { cast = "roar" }] }]
"#;

fn mage() -> Harness {
    let mut harness = Harness::playing(GAME, Rules::LATEST);
    harness.press("Play as Mage");
    harness
}

fn casts(harness: &Harness) -> Vec<String> {
    let cast = |event: &Event| match *event {
        Event::Swung { unit: UnitId::Player(ZOE), skill } => Some(skill?.to_string()),
        _ => None,
    };
    harness.events.iter().filter_map(cast).collect()
}

fn areas(harness: &Harness) -> Vec<Point> {
    let made =
        |event: &Event| if let Event::AreaMade { at, .. } = *event { Some(at) } else { None };
    harness.events.iter().filter_map(made).collect()
}

#[test]
fn looks_are_chosen_beside_the_class_and_changed_from_the_menu() {
    use waystone_core::content::Hairstyle;
    let style = |harness: &Harness| harness.me().sheet.appearance.map(|it| it.hairstyle);
    let mut harness = Harness::playing(GAME, Rules::LATEST);
    harness.press("Bald");
    harness.press("Long");
    harness.press("Play as Mage");
    assert!(style(&harness) == Some(Hairstyle::Long) && !harness.shows("Skin"));
    harness.type_keys(&[Key::Escape]);
    harness.press("Your looks");
    harness.press("Topknot");
    harness.press("Done");
    assert!(style(&harness) == Some(Hairstyle::Topknot) && !harness.shows("Skin"));
    let old = Harness::playing(GAME, Rules::FIRST);
    assert!(old.shows("Play as Mage") && !old.shows("Skin"));
}

#[test]
fn a_fight_begun_with_a_skill_goes_on_and_shows_its_loot_its_level_and_low_health() {
    let game = r#"
        land = [{ id = "field", woods = 0, hills = 0 }]
        player = { shield = 0, unarmed.damage = 10 }
        item = [{ id = "tusk" }]
        skill = [
            { id = "jab", innate = true, damage = 5, reach = 8 },
            { id = "roar", innate = true, level = 2, heal = 1 },
        ]
        spawn = [{ monster = "hog", at = [0, 6] }]
        [[monster]]
        id = "hog"
        health = 45
        wander = 0
        experience = 100
        attack = { damage = 80, swing_ms = 60000, lands_ms = 100 }
        loot = [{ item = "tusk" }]"#;
    let mut harness = Harness::playing(game, Rules::LATEST);
    assert!(harness.shows("Health 100 / 100") && !harness.shows("Low health"));
    harness.type_keys(&[Key::Num1]);
    harness.wait(80);
    assert!(harness.shows("Low health") && !harness.shows("Tusk"));
    harness.wait(70);
    for words in ["Tusk", "Level 2", "New skill: Roar"] {
        assert!(harness.shows(words), "{words}");
    }
}

#[test]
fn a_class_can_be_put_off_and_then_brings_its_own_skills_and_resource() {
    let mut harness = Harness::playing(GAME, Rules::LATEST);
    harness.type_keys(&[Key::Escape]);
    assert!(!harness.shows("Play as"));
    assert_eq!(harness.slots("hotbar").len(), 1, "only the bomb");
    harness.press("Choose a class");
    harness.press("Play as Mage");
    assert!(harness.shows("Mana 50 / 50") && !harness.shows("Choose a class"));
    let slots = harness.slots("hotbar");
    assert_eq!(slots.len(), 5, "neither a monster's skill nor the rest of a combo has a slot");
    harness.hover(slots[2]);
    assert!(harness.shows("An enemy within 8 m: gives Hexed"));
    assert!(harness.shows("Hexed: -1 armour, stacks 3 times, lasts 9 s"));
}

#[test]
fn a_cast_runs_into_reach_and_a_combo_waits_its_turn_and_the_boss_bar_follows() {
    let mut harness = mage();
    assert!(!harness.shows("Phase"));
    harness.type_keys(&[Key::Tab, Key::Num1]);
    assert!(harness.intent.gait == Gait::Run && harness.shows("Phase 1"));
    harness.until(|harness| !casts(harness).is_empty());
    let apart = harness.here().distance(harness.view().unit(DUMMY).unwrap().body.position);
    assert!(apart > Length::metres(3), "it stops at the edge of a large body");
    harness.hover(harness.slots("hotbar")[0]);
    assert!(harness.shows("250 damage"), "the slot holds the next of the combo");
    harness.type_keys(&[Key::Num1]);
    harness.until(|harness| harness.shows("Roar"));
    assert_eq!(casts(&harness), ["jab", "cross"]);
    assert!(harness.shows("Phase 2") && harness.shows("Dummy: Enough!"));
    assert!(!harness.was_refused());
}

#[test]
fn walking_calls_off_a_run_into_reach() {
    let mut harness = mage();
    harness.type_keys(&[Key::Tab, Key::Num1]);
    harness.type_keys(&[Key::S]);
    harness.wait(120);
    assert!(casts(&harness).is_empty() && harness.intent.gait == Gait::Still);
}

#[test]
fn a_shape_lands_under_the_pointer_once_the_player_has_stopped_in_reach() {
    let (mut harness, spot) = (mage(), Point::metres(14, 0));
    harness.pointed = Some(spot);
    harness.type_keys(&[Key::Num2]);
    harness.until(|harness| harness.shows("Blast"));
    harness.wait(25);
    assert!(harness.shows("Mana 20 / 50") && !harness.shows("Blast"));

    harness.ctrl = true;
    harness.type_keys(&[Key::Tab, Key::Q]);
    harness.wait(25);
    harness.ctrl = false;
    assert_eq!(areas(&harness), [spot; 2], "Ctrl passes the target over, for an item too");
    harness.type_keys(&[Key::Q]);
    harness.until(|harness| areas(harness).len() == 3);
    assert_eq!(areas(&harness)[2], Point::metres(0, -20));
    assert!(!harness.was_refused());
}

#[test]
fn a_cast_that_overtakes_the_stop_is_sent_again_but_one_made_on_the_move_is_refused() {
    let mut harness = mage();
    harness.failure = Some(Outcome::Refused(Refusal::MustStandStill));
    harness.type_keys(&[Key::Num2]);
    harness.until(|harness| casts(harness) == ["blast"]);
    assert!(!harness.shows("You must stand still"));
    harness.wait(25);
    harness.hold(Key::S);
    harness.type_keys(&[Key::Q]);
    assert!(harness.shows("You must stand still") && casts(&harness).len() == 1);
}

#[test]
fn a_status_shows_its_stacks_and_its_time_left() {
    let mut harness = mage();
    harness.type_keys(&[Key::Tab, Key::Num3]);
    harness.until(|harness| harness.shows("9 s"));
    let twos = harness.count("2");
    harness.type_keys(&[Key::Num3]);
    assert!(harness.shows("9 s") && harness.count("2") > twos);
    harness.wait(60);
    assert!(harness.shows("6 s") && !harness.shows("9 s"));
}

#[test]
fn help_goes_to_the_caster_until_a_friend_is_picked_in_the_party_frame() {
    let mut harness = mage();
    let shields = |harness: &Harness| {
        [ZOE, BOB].map(|id| harness.view().unit(UnitId::Player(id)).unwrap().condition.shield)
    };
    harness.type_keys(&[Key::Tab, Key::Num4]);
    harness.wait(20);
    assert_eq!(shields(&harness), [7, 0]);
    harness.type_line("/invite Боб");
    harness.bob(Command::PartyAccept);
    harness.press("Боб");
    harness.type_keys(&[Key::Num4]);
    harness.wait(20);
    assert_eq!((harness.view().picked(), shields(&harness)[1]), (Some(UnitId::Player(BOB)), 7));
}

#[test]
fn a_duel_is_declined_accepted_counted_down_yielded_asked_for_and_won() {
    let mut harness = mage();
    harness.bob(Command::DuelAsk(ZOE));
    assert!(harness.shows("Боб challenges you to a duel."));
    harness.press("Decline");
    assert!(harness.shows("The duel with Боб is off.") && !harness.shows("challenges you"));
    harness.bob(Command::DuelAsk(ZOE));
    harness.press("Accept");
    assert!(harness.shows("Duel in 3"));
    harness.until(|harness| harness.shows("Fight!"));
    harness.press("Yield");
    assert!(harness.shows("Боб wins the duel"));

    harness.press("Duel");
    assert!(harness.shows("Withdraw"));
    harness.bob(Command::DuelAsk(ZOE));
    harness.until(|harness| harness.shows("Fight!"));
    harness.type_keys(&[Key::E]);
    harness.until(|harness| harness.shows("You win the duel with Боб"));
    assert!(!harness.intent.attack, "the swings end with the duel");
}

#[test]
fn the_bag_has_the_slots_that_content_names() {
    let (mut harness, ring) = (mage(), Place::Worn(WornSlot::EXTRA[0]));
    harness.type_keys(&[Key::B]);
    harness.hover(harness.slot(ring));
    assert!(harness.shows("Nothing in the left ring slot"));
    harness.click(harness.slot(Place::Bag(0)), PointerButton::Secondary);
    assert_eq!(harness.held(ring), Some(("ring".into(), 1)));
}

#[test]
fn under_the_first_rules_nothing_is_aimed_and_there_are_no_duels() {
    let mut harness = Harness::playing(
        r#"land = [{ id = "field", woods = 0 }]
        skill = [{ id = "jab", innate = true, damage = 1 }]
        monster = [{ id = "rat", sight = 0, wander = 0 }]
        spawn = [{ monster = "rat", at = [0, -20] }]"#,
        Rules::FIRST,
    );
    harness.type_line("/invite Боб");
    harness.bob(Command::PartyAccept);
    harness.press("Боб");
    assert!(harness.shows("Trade") && !harness.shows("Duel") && !harness.was_refused());
    harness.type_keys(&[Key::Tab, Key::Num1]);
    assert!(harness.shows("Nothing is in reach.") && harness.here() == Point::MIDDLE);
}
