//! Whom a skill reaches, and when: shapes, steps, projectiles, shoves and interruption.

use waystone_core::caps::{self, Cap};
use waystone_core::{
    Aim, Angle, Command, Event, EventKind, Gait, Intent, Length, Point, Projectile, Refusal, UnitId,
};

use crate::world::{ANN, BOB, SECOND, World, count, hits, id, m, mm, monster};

/// Ann, at (0, 20) and facing south, knows the skill `it`. A dummy stands at each of `places`.
fn range(skill: &str, places: &[&str]) -> World {
    let spawns =
        String::from_iter(places.iter().map(|at| format!("{{ monster = 'dummy', at = [{at}] }},")));
    let mut world =
        World::new(&format!("spawn = [{spawns}]\n[[skill]]\nid = 'it'\ninnate = true\n{skill}"));
    world.join("ann", m(0, 20));
    world
}

/// The numbers of the dummies that a cast at `aim` hits.
fn struck(mut world: World, aim: Point) -> Vec<u32> {
    world.tell(ANN, Command::CastAt(id("it"), Aim::Point(aim))).unwrap();
    hits(&world.wait(3 * SECOND)).iter().map(|hit| hit.0.monster().unwrap().0).collect()
}

/// An ogre at (0, 22) that casts `it` at ann as soon as she joins.
fn ambush(skill: &str) -> World {
    let mut world = World::new(&format!(
        "spawn = [{{ monster = 'ogre', at = [0, 22] }}]
        monster = [{{ id = 'ogre', wander = 0, leash = 9, skills = ['it'], attack.swing_ms = 99_000 }}]
        [[skill]]\nid = 'it'\ncooldown_ms = 99_000\n{skill}"
    ));
    world.join("ann", m(0, 20));
    world
}

#[test]
fn each_shape_covers_its_own_ground() {
    let places = ["0, 23", "2, 23", "0, 17", "0, 25.5"];
    for (shape, expected) in [
        ("{ circle = 3 }", vec![1, 3]),
        ("{ circle = 2.5 }\nat = 'point'", vec![1, 2, 4]),
        ("{ cone = 90 }", vec![1, 2]),
        ("{ line = 1 }", vec![1]),
        ("{ projectile = 10 }", vec![1]),
    ] {
        let skill = format!("reach = 5\neffects = [{{ damage = 1 }}]\nshape = {shape}");
        assert_eq!(struck(range(&skill, &places), m(0, 24)), expected, "{shape}");
    }
}

#[test]
fn reach_is_measured_between_bodies() {
    let cast = |size: &str| {
        let mut world = World::new(&format!(
            "player.size = 0.5\nmonster = [{{ id = 'giant', sight = 0, wander = 0, size = {size} }}]
            spawn = [{{ monster = 'giant', at = [0, 25] }}]"
        ));
        world.join("ann", m(0, 20));
        world.tell(ANN, Command::Cast(id("thrust"))).map(|_| hits(&world.wait(10)).len())
    };
    assert_eq!([cast("2.11"), cast("2.09")], [Ok(1), Err(Refusal::NoTarget)]);
}

#[test]
fn an_aim_out_of_reach_is_refused_and_the_view_says_where_to_run() {
    let mut world = range("reach = 5\ndamage = 1", &["0, 26"]);
    let cast = Command::CastAt(id("it"), Aim::Unit(monster(1)));
    assert_eq!(world.view(ANN).approach(&cast), Some(m(0, 26)));
    assert_eq!(world.tell(ANN, cast.clone()).err(), Some(Refusal::TooFar));
    world.run_to(ANN, m(0, 22));
    assert_eq!(world.view(ANN).approach(&cast), None);
    world.tell(ANN, cast).unwrap();
}

#[test]
fn a_warning_is_fixed_as_the_cast_begins_and_hits_who_is_in_it_as_it_lands() {
    let is_hit = |skill: &str, ticks_running: u32| {
        let mut world = ambush(&format!(
            "cast_ms = 2000\nlands_ms = 2000\nshape.circle = 1\nat = 'target'\neffects = [{{ damage = 1 }}]\n{skill}"
        ));
        world.until(EventKind::Swung);
        let warnings = world.view(ANN).dangers().len();
        world.wait(2 * SECOND - ticks_running);
        let events =
            [world.hold(ANN, Intent::going(Gait::Run, Angle::EAST)), world.wait(ticks_running - 1)];
        assert_eq!(world.view(ANN).dangers(), []);
        (warnings, !hits(&events.concat()).is_empty())
    };
    // Seven strides of 155 mm leave the circle, and six do not.
    assert_eq!([is_hit("", 6), is_hit("", 7)], [(1, true), (1, false)]);
    assert_eq!(is_hit("follows = true", 20), (0, true));
}

#[test]
fn steps_land_at_their_own_times_and_an_interruption_stops_the_rest() {
    let skill = "cast_ms = 1000\nlands_ms = 200\ndamage = 1\nbroken_by = ['move']
        step = [{ lands_ms = 1000, effects = [{ damage = 2 }] }]";
    let mut world = range(skill, &["0, 21"]);
    world.tell(ANN, Command::Cast(id("it"))).unwrap();
    assert_eq!([(); 2].map(|()| world.until(EventKind::Hit)), [4, 16]);

    world.tell(ANN, Command::Cast(id("it"))).unwrap();
    world.until(EventKind::Hit);
    assert_eq!(
        count(&world.hold(ANN, Intent::going(Gait::Walk, Angle::SOUTH)), EventKind::Interrupted),
        1
    );
    assert_eq!(world.tell(ANN, Command::Cast(id("it"))).err(), Some(Refusal::MustStandStill));
    assert_eq!(hits(&world.wait(SECOND)), []);
}

#[test]
fn a_hit_breaks_off_only_a_cast_that_says_so() {
    for (broken_by, lands) in [("", true), ("'hit'", false)] {
        let mut world = ambush(&format!("cast_ms = 3000\ndamage = 1\nbroken_by = [{broken_by}]"));
        world.cast(ANN, "thrust");
        assert_eq!(hits(&world.wait(3 * SECOND)).len(), usize::from(lands));
    }
}

#[test]
fn a_projectile_can_be_dodged_and_a_tree_stops_it() {
    let skill = "reach = 12\nshape.projectile = 2\neffects = [{ damage = 1 }]";
    for (gait, hit_count) in [(Gait::Still, 1), (Gait::Run, 0)] {
        let mut world = ambush(skill);
        world.until(EventKind::Launched);
        world.hold(ANN, Intent::going(gait, Angle::EAST));
        assert_eq!(hits(&world.wait(2 * SECOND)).len(), hit_count);
    }
    for (start, hit_count) in [(m(-18, 3), 1), (m(-18, 1), 0)] {
        let mut world = range(&skill.replace("= 2", "= 20"), &["-24, 1"]);
        let archer = world.join("bob", start);
        let at_it = world.view(archer).may(&Command::CastAt(id("it"), Aim::Unit(monster(1))));
        assert_eq!(at_it.err(), (hit_count == 0).then_some(Refusal::Obstructed));
        world.tell(archer, Command::CastAt(id("it"), Aim::Point(m(-24, 1)))).unwrap();
        assert_eq!(hits(&world.wait(SECOND)).len(), hit_count);
    }
}

#[test]
fn a_shot_that_may_be_aimed_past_a_tree_gets_past_it() {
    let skill = "reach = 12\nshape.projectile = 20\neffects = [{ damage = 1 }]";
    let mut allowed = 0;
    for aside in (0..1_000).step_by(10) {
        let mut world = range(skill, &["-24, 1"]);
        let archer = world.join("bob", mm(-18_000, 1_000 + aside));
        if world.tell(archer, Command::CastAt(id("it"), Aim::Unit(monster(1)))).is_ok() {
            assert_eq!(hits(&world.wait(SECOND)).len(), 1, "{aside} mm aside");
            allowed += 1;
        }
    }
    assert_eq!(allowed, 39);
}

#[test]
fn a_projectile_never_changes_while_it_flies() {
    let mut world = range("reach = 10\nshape.projectile = 5\neffects = [{ damage = 1 }]", &[]);
    world.cast(ANN, "it");
    let stamps = |world: &World| Vec::from_iter(world.field().entity_stamps());
    let before = stamps(&world);
    let flown = world.view(ANN).entities_of::<Projectile>().next().unwrap().1;
    world.wait(SECOND);
    assert_eq!((stamps(&world), flown.to), (before, m(0, 30)));
    assert_eq!(count(&world.wait(SECOND), EventKind::Missed), 1);
    assert_eq!(stamps(&world), []);
}

#[test]
fn allies_are_the_caster_and_those_whom_they_may_not_strike() {
    let mut world =
        range("aims_at = 'allies'\nshape.circle = 8\neffects = [{ shield = 5 }]", &["0, 21"]);
    world.join("bob", m(7, 20));
    world.join("cy", m(9, 20));
    let shielded = |player| Event::Shielded { unit: UnitId::Player(player), amount: 5 };
    assert_eq!(world.cast(ANN, "it")[1..], [shielded(ANN), shielded(BOB)]);
}

#[test]
fn a_push_a_pull_and_a_throw_move_a_player() {
    for (effect, to) in [("push = 3", m(0, 17)), ("pull = 3", m(0, 21)), ("throw = 3", m(0, 17))] {
        let mut world = ambush(&format!("effects = [{{ {effect} }}]"));
        world.wait(9);
        let is_airborne =
            world.tell(ANN, Command::Cast(id("thrust"))).err() == Some(Refusal::CannotAct);
        world.wait(SECOND);
        assert!(world.unit(ANN).body.position.within(Length::millimetres(5), to), "{effect}");
        assert_eq!(is_airborne, effect.starts_with("throw"));
    }
}

#[test]
fn a_dash_stops_at_a_tree() {
    let mut world = range("shape = 'self'\neffects = [{ dash = 9 }]", &[]);
    let bob = world.join("bob", m(-18, 1));
    world.tell(bob, Command::CastAt(id("it"), Aim::Point(m(-30, 1)))).unwrap();
    world.wait(2 * SECOND);
    assert!(world.unit(bob).body.position.within(Length::millimetres(300), mm(-20_400, 1000)));
}

#[test]
fn a_chance_and_a_condition_are_tried_for_each_effect_as_it_lands() {
    let effects = "{ damage = 1, chance = 0.5 }, { damage = 2, if.health_below = 0.99 }";
    let mut world = range(&format!("cast_ms = 50\neffects = [{effects}]"), &["0, 21"]);
    let damage =
        Vec::from_iter((0..100).flat_map(|_| hits(&world.cast(ANN, "it"))).map(|hit| hit.1));
    assert!((35..65).contains(&damage.iter().filter(|&&dealt| dealt == 1).count()));
    assert_eq!(damage.iter().position(|&dealt| dealt == 2), Some(11));
}

#[test]
fn a_chain_of_casts_stops_at_the_cap_and_says_so() {
    let fan = |next: &str| format!("{{ cast = '{next}' }},").repeat(16);
    let link =
        |n: u32| format!("[[skill]]\nid = 'k{n}'\neffects = [{}]\n", fan(&format!("k{}", n + 1)));
    let links = String::from_iter((0..9).map(link));
    let skill = format!("effects = [{}]\n{links}[[skill]]\nid = 'k9'\ndamage = 1", fan("k0"));
    let mut world = range(&skill, &["0, 21"]);
    let events = world.cast(ANN, "it");
    assert_eq!(count(&events, EventKind::Capped), 1);
    assert!(events.contains(&Event::Capped { cap: Cap::Effects }));
    assert_eq!(hits(&world.cast(ANN, "thrust")), [(monster(1), 35)]);
}

#[test]
fn projectiles_and_areas_stop_at_their_caps() {
    let each = |effect: &str| format!("{{ {effect} }},").repeat(16);
    let skill = format!(
        "cast_ms = 50\nshape = 'self'\neffects = [{}]
        [[skill]]\nid = 'fan'\nshape = 'self'\neffects = [{}]
        [[skill]]\nid = 'dart'\nreach = 30\nshape.projectile = 1\ndamage = 1
        step = [{{ lands_ms = 50, shape = 'self', effects = [{{ area = 'mist' }}] }}]
        [[area]]\nid = 'mist'\neffects = [{{ damage = 1 }}]",
        each("cast = 'fan'"),
        each("cast = 'dart'")
    );
    let mut world = range(&skill, &[]);
    let events = Vec::from_iter((0..9).flat_map(|_| world.cast(ANN, "it")));
    assert!(events.contains(&Event::Capped { cap: Cap::Projectiles }));
    assert_eq!(world.field().entity_stamps().count(), caps::PROJECTILES + caps::AREAS);
}

#[test]
fn a_projectile_that_leaves_an_area_comes_down_at_its_aim_and_is_no_miss() {
    let skill = "reach = 12\nshape.projectile = 20\neffects = [{ damage = 1 }, { area = 'fire' }]
        [[area]]\nid = 'fire'\neffects = [{ damage = 1 }]";
    let mut world = range(skill, &[]);
    world.tell(ANN, Command::CastAt(id("it"), Aim::Point(m(0, 24)))).unwrap();
    let made = Event::AreaMade { source: UnitId::Player(ANN), area: id("fire"), at: m(0, 24) };
    assert_eq!(world.wait(SECOND)[1..], [made]);
}

#[test]
fn a_cone_leaves_its_area_at_its_aim_but_no_further_than_its_reach() {
    let skill = "reach = 10\nshape.cone = 90\neffects = [{ area = 'fire' }]
        [[area]]\nid = 'fire'\neffects = [{ damage = 1 }]";
    for (aim, at) in [(m(0, 24), m(0, 24)), (m(0, 50), m(0, 30))] {
        let mut world = range(skill, &[]);
        world.tell(ANN, Command::CastAt(id("it"), Aim::Point(aim))).unwrap();
        let made = Event::AreaMade { source: UnitId::Player(ANN), area: id("fire"), at };
        assert_eq!(world.wait(SECOND), [made]);
    }
}
