//! Each scenario that rules 2 changed, under both rules.

use std::path::Path;

use waystone_core::{Rules, UnitId};
use waystone_replay::{Narrator, Scenario};

/// A scenario's events in words, and the most players that were in one dungeon copy.
struct Played {
    lines: Vec<String>,
    fullest_copy: usize,
    scenario: Scenario,
}

fn under_each_rules(name: &str) -> [Played; 2] {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("scenarios/{name}.scenario"));
    [Rules::FIRST, Rules::LATEST].map(|rules| {
        let mut scenario = Scenario::load_under(
            rules,
            &path,
            crate::runs::first_game_for(&std::fs::read_to_string(&path).unwrap()),
        )
        .unwrap();
        let (mut lines, mut fullest_copy) = (Vec::new(), 0);
        while scenario.step().unwrap() {
            let realm = scenario.realm();
            let (mut narrator, name) =
                (Narrator::new(realm.atlas().content()), |id| realm.name(id));
            narrator.name = &name;
            lines.extend(realm.events().iter().map(|happened| narrator.tell(&happened.event)));
            let copies = realm.zones().filter(|zone| zone.island().is_dungeon());
            fullest_copy = copies.fold(fullest_copy, |most, zone| most.max(zone.players().len()));
        }
        Played { lines, fullest_copy, scenario }
    })
}

/// How many events have `words`, under rules 1 and under the latest.
fn count(played: &[Played; 2], words: &str) -> [usize; 2] {
    played.each_ref().map(|one| one.lines.iter().filter(|line| line.contains(words)).count())
}

#[test]
fn whatever_can_be_hurt_can_answer() {
    let played = under_each_rules("monster_answers_past_its_leash");
    assert_eq!(count(&played, "kills monster#1"), [1, 1]);
    assert_eq!(count(&played, "monster#1 hits"), [0, 1]);
    let played = under_each_rules("monster_comes_for_an_archer");
    assert_eq!(count(&played, "is home and healed"), [6, 0]);
    assert_eq!(count(&played, "a kills"), [0, 1]);
}

#[test]
fn logging_out_dodges_neither_a_blow_nor_the_wait_to_respawn() {
    assert_eq!(count(&under_each_rules("logout_in_a_fight"), "kills pell"), [0, 1]);
    let is_alive = under_each_rules("respawn_wait_survives_a_relog").map(|played| {
        let realm = played.scenario.realm();
        let pell = realm.players()[0];
        realm.zone_of(pell).unwrap().unit(UnitId::Player(pell)).unwrap().is_alive()
    });
    assert_eq!(is_alive, [true, false]);
}

#[test]
fn a_last_blow_does_not_take_everything() {
    let played = under_each_rules("combat_credit_follows_damage");
    assert_eq!(count(&played, "snik gains 50 experience"), [1, 0]);
    assert_eq!(count(&played, "snik gains 5 experience"), [0, 1]);
    assert_eq!(count(&played, "hana gains 45 experience"), [0, 1]);
    assert_eq!(count(&played, "hana has slain"), [0, 1]);
    let looted = |who: &str| {
        let is_theirs = |line: &String| line.starts_with(who) && line.ends_with("(loot)");
        played.each_ref().map(|one| one.lines.iter().any(is_theirs))
    };
    assert_eq!([looted("snik"), looted("hana")], [[true, false], [false, true]]);
}

#[test]
fn changing_party_neither_pays_a_boss_again_nor_overfills_a_copy() {
    let played = under_each_rules("dungeon_boss_pays_once");
    assert_eq!(count(&played, "rook kills"), [3, 3]);
    assert_eq!(count(&played, "gets 1000 gold"), [3, 1]);
    let played = under_each_rules("dungeon_expels_who_leaves_the_party");
    assert_eq!(played.map(|played| played.fullest_copy), [8, 2]);
}

#[test]
fn a_cast_does_not_hurry_a_swing() {
    let played = under_each_rules("skill_does_not_hurry_a_swing");
    assert_eq!([count(&played, "fen hits"), count(&played, "gil hits")], [[5, 3], [3, 3]]);
}

#[test]
fn an_arrival_is_not_sent_back() {
    for name in ["gate_is_not_in_the_way", "gate_does_not_bounce"] {
        assert_eq!(count(&under_each_rules(name), "takes the gate"), [2, 1], "{name}");
    }
}

#[test]
fn a_monster_goes_by_threat_and_not_by_the_last_blow() {
    assert_eq!(count(&under_each_rules("fight_taunt"), "hits bob"), [1, 2]);
}

#[test]
fn monsters_spread_round_their_target() {
    let gaps = under_each_rules("fight_monsters_spread_out").map(|played| {
        let zone = played.scenario.realm().zones().next().unwrap();
        let places = Vec::from_iter(zone.units().skip(1).map(|unit| unit.body.position));
        (0..3)
            .map(|one| places[one].distance(places[(one + 1) % 3]).to_millimetres())
            .min()
            .unwrap()
    });
    assert!(gaps[0] < 200 && gaps[1] > 800, "{gaps:?}");
}

#[test]
fn no_blow_passes_through_a_tree_either_way() {
    let played = under_each_rules("tree_stops_blows");
    assert_eq!([count(&played, "ivo hits"), count(&played, "hits ivo")], [[3, 0], [3, 0]]);
}

#[test]
fn a_wanderer_that_a_tree_boxes_in_walks_on() {
    let has_moved = under_each_rules("monster_sidesteps").map(|played| {
        let zone = played.scenario.realm().zones().next().unwrap();
        zone.units()
            .filter(|unit| {
                unit.body.position != zone.monster(unit.id.monster().unwrap()).unwrap().0
            })
            .count()
    });
    assert!(has_moved[0] < 3 && has_moved[1] == 3, "{has_moved:?}");
}
