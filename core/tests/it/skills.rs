//! Skills and their effects.

use waystone_core::{Command, EventKind, Length, Point, Refusal, Ticks};

use crate::world::{ANN, ATTACK, SECOND, World, count, hits, id, m, mm, monster};

const SKILLS: &str = "skill = [
    { id = 'second_wind', innate = true, level = 2, cooldown_ms = 30_000, heal = 40 },
    { id = 'whirlwind', innate = true, reach = 2.5, area = true, damage = 25 },
    { id = 'ward', innate = true, shield = 30 },
    { id = 'gust', innate = true, knockback = 16 },
]";

fn cast(skill: &str) -> Command {
    Command::Cast(id(skill))
}

/// Ann, at level 1 and taught to kick, among dummies.
fn among(dummies: &[Point], ann: Point) -> World {
    let spawn = |at: &Point| format!("{{ monster = 'dummy', at = [{}, {}] }},", at.x, at.z);
    let mut world = World::new(&format!(
        "{SKILLS}\nspawn = [{}]",
        String::from_iter(dummies.iter().map(spawn))
    ));
    world.join_with("ann", ann, |ann, _| _ = ann.sheet.learned.insert(id("kick")));
    world
}

#[test]
fn thrust_is_known_from_the_start_and_deals_35_within_2_4_m() {
    let mut world = among(&[m(0, 20)], mm(0, 17_601));
    world.tell(ANN, cast("thrust")).unwrap();
    assert_eq!(world.until(EventKind::Hit), 6);
    assert_eq!(world.monster(1).condition.health, 965);

    let mut world = among(&[m(0, 20)], mm(0, 17_599));
    assert_eq!(world.tell(ANN, cast("thrust")), Err(Refusal::NoTarget));
    assert!(world.sheet(ANN).cooldowns.is_empty());
}

#[test]
fn a_skill_can_be_cast_again_on_the_tick_its_cooldown_ends() {
    let mut world = among(&[m(0, 20)], m(0, 19));
    world.tell(ANN, cast("thrust")).unwrap();
    world.wait(8 * SECOND - 2);
    assert_eq!(world.tell(ANN, cast("thrust")), Err(Refusal::TooSoon(Ticks(1))));
    world.tell(ANN, cast("thrust")).unwrap();
}

#[test]
fn a_skill_that_is_not_known_is_refused() {
    let mut world = World::new(SKILLS);
    world.join("ann", m(0, 0));
    for skill in ["kick", "second_wind", "fireball"] {
        assert_eq!(world.tell(ANN, cast(skill)), Err(Refusal::UnknownSkill(id(skill))));
    }
}

#[test]
fn a_cast_cuts_a_swing_short_but_not_another_cast() {
    let mut world = among(&[m(0, 20)], m(0, 19));
    world.hold(ANN, ATTACK);
    world.tell(ANN, cast("thrust")).unwrap();
    assert_eq!(world.tell(ANN, cast("kick")), Err(Refusal::Casting));
    assert_eq!(hits(&world.wait(SECOND)), [(monster(1), 35), (monster(1), 5)]);
}

#[test]
fn kick_deals_10_and_knocks_back_3_m() {
    let mut world = among(&[m(0, 20)], m(-1, 20));
    world.tell(ANN, cast("kick")).unwrap();
    assert_eq!(hits(&world.wait(SECOND)), [(monster(1), 10)]);
    assert_eq!(world.monster(1).body.position, m(3, 20));
}

#[test]
fn a_knockback_stops_short_of_a_tree_or_deep_water() {
    let mut world = among(&[m(-19, 1)], m(-18, 1));
    world.tell(ANN, cast("kick")).unwrap();
    world.until(EventKind::KnockedBack);
    assert!(world.monster(1).body.position.within(Length::millimetres(100), mm(-20_550, 1_000)));

    let shore = (40..70).find(|&z| !world.field().island().terrain().walkable(m(0, z))).unwrap();
    let mut world = among(&[m(0, shore - 3)], m(0, shore - 4));
    world.tell(ANN, cast("gust")).unwrap();
    let events = world.wait(SECOND);
    assert_eq!((hits(&events), count(&events, EventKind::Engaged)), (vec![], 1));
    assert!(world.monster(1).body.position.within(Length::millimetres(100), m(0, shore)));
}

#[test]
fn second_wind_heals_40_up_to_the_most() {
    for (before, after) in [(10, 50), (100, 120)] {
        let mut world = World::new(SKILLS);
        world
            .join_with("ann", m(0, 0), |ann, _| (ann.health, ann.sheet.experience) = (before, 100));
        world.tell(ANN, cast("second_wind")).unwrap();
        world.until(EventKind::Healed);
        assert_eq!(world.vitals(ANN).0, after);
    }
}

#[test]
fn whirlwind_deals_25_once_to_all_within_2_5_m() {
    let dummies = [mm(2_500, 20_000), mm(0, 22_501), mm(-1_000, 19_000)];
    let mut world = among(&dummies, m(0, 20));
    // The second cast finds them awake.
    for _ in 0..2 {
        world.tell(ANN, cast("whirlwind")).unwrap();
        assert_eq!(hits(&world.wait(SECOND)), [(monster(1), 25), (monster(3), 25)]);
    }
}

#[test]
fn a_skill_can_give_more_shield_and_casting_it_twice_does_not_pile_up() {
    let mut world = among(&[], m(0, 0));
    for _ in 0..2 {
        world.tell(ANN, cast("ward")).unwrap();
        world.wait(10 * SECOND);
        assert_eq!(world.vitals(ANN), (100, 50));
    }
}
