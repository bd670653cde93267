//! Time, space and gates.

use waystone_core::{
    Angle, Atlas, Cell, EventKind, Gait, Input, Intent, Length, Point, Rng, Scope, Ticks, UnitId,
};

use crate::world::{ANN, BASE, SECOND, World, count, game, id, m, mm, monster};

#[test]
fn a_wait_of_1000_ms_ends_on_its_20th_tick() {
    assert_eq!([1, 50, 51, 1_000].map(Ticks::from_millis), [1, 1, 2, 20].map(Ticks));
}

#[test]
fn yaw_0_faces_south_and_the_facing_is_sin_and_cos() {
    let facing = [0, 90, 180, 270].map(|yaw| Angle::degrees(yaw).step(Length::metres(2)));
    assert_eq!(facing, [m(0, 2), m(2, 0), m(0, -2), m(-2, 0)]);
    assert_eq!(Angle::degrees(30).step(Length::metres(2)).to_string(), "(1, 1.732)");
}

#[test]
fn walking_is_1_8_and_running_3_1_metres_a_second_in_any_direction() {
    let mut world = World::new("");
    world.join("ann", m(-10, 15));
    for (gait, speed) in [(Gait::Walk, 1_800), (Gait::Run, 3_100)] {
        for yaw in (0..360).step_by(15) {
            let from = world.unit(ANN).body.position;
            world.hold(ANN, Intent::going(gait, Angle::degrees(yaw + 7)));
            world.wait(SECOND - 1);
            let to = world.unit(ANN).body.position;
            assert!(from.distance(to).to_millimetres().abs_diff(speed) <= 1, "{from} to {to}");
            assert_eq!(Angle::toward(from, to).to_degrees(), yaw as u32 + 7);
        }
    }
}

#[test]
fn a_tree_blocks_and_a_mover_slides_round_it() {
    let mut world = World::new("");
    let tree = world.field().island().terrain().trees().next().unwrap();
    assert_eq!(tree, m(-21, 1));
    world.join("ann", mm(-21_100, -1_000));
    world.hold(ANN, Intent::going(Gait::Run, Angle::SOUTH));
    world.wait(2 * SECOND);
    let at = world.unit(ANN).body.position;
    assert!(at.z > Length::metres(3) && at.x < Length::millimetres(-21_440), "{at}");
}

#[test]
fn water_past_the_wading_depth_blocks_and_a_mover_slides_along_it() {
    let wade = |land: &str| {
        let mut world = World::new("");
        world.join_with("ann", m(0, 40), |ann, _| ann.land = id(land));
        world.hold(ANN, Intent::going(Gait::Run, Angle::SOUTH));
        world.wait(15 * SECOND);
        let shore = world.unit(ANN).body.position;
        world.wait(SECOND);
        assert_eq!(world.unit(ANN).body.position, shore);
        world.hold(ANN, Intent::going(Gait::Run, Angle::degrees(30)));
        assert!(world.unit(ANN).body.position.x > shore.x);
        (shore.z, world.zone(ANN).island().terrain().height(shore))
    };
    // The two lands have the same ground.
    let ((wet, depth), (dry, height)) = (wade("field"), wade("waste"));
    assert!(wet >= dry && depth >= Length::millimetres(-600) && height >= Length::ZERO);
}

#[test]
fn a_land_is_generated_from_the_worlds_seed_plus_its_offset() {
    let atlas = |seed, offset: u32| {
        Atlas::new(seed, game(&format!("land = [{{ id = 'a', offset = {offset} }}]"), "")).unwrap()
    };
    let atlases = [atlas(1, 1_000), atlas(1_001, 0), atlas(1, 0)];
    let [summed, same, other] =
        atlases.each_ref().map(|atlas| atlas.island(id("a")).unwrap().terrain());
    assert!(summed == same && summed != other);
    assert!(summed.trees().count() > 500 && !summed.walkable(m(250, 0)));
}

#[test]
fn any_gate_anywhere_is_joined_to_the_middle_and_clear_all_round() {
    for seed in 0..20 {
        let gate = Rng::new(seed, 0).point_near(m(120, -120), Length::metres(110));
        let gates = format!(
            "gate = [{{ id = 'p', land = 'a', at = [{}, {}], twin = 'q' }},
                     {{ id = 'q', land = 'b', at = [-230, 230], twin = 'p' }}]",
            gate.x, gate.z
        );
        let lands =
            "land = [{ id = 'a', woods = 1, wading = 0 }, { id = 'b', radius = 30, wading = 0 }]";
        for island in Atlas::new(seed, game(lands, &gates)).unwrap().islands() {
            let ring = (0..360).map(|yaw| Angle::degrees(yaw).step(Length::metres(3)));
            let mut places = ring.chain([Point::MIDDLE]).map(|step| island.gates()[0].at + step);
            assert!(places.all(|place| island.terrain().reachable(place)), "seed {seed}");
        }
    }
}

#[test]
fn within_1_m_of_a_gate_a_player_travels() {
    let mut world = World::new("");
    let (near, far) = (world.join("ann", mm(0, -9_001)), world.join("bob", mm(0, -8_999)));
    world.wait(1);
    assert_eq!([near, far].map(|player| world.zone(player).land()), ["waste", "field"].map(id));
}

#[test]
fn a_traveller_comes_out_3_m_past_the_twin_along_their_facing_and_stays() {
    for (yaw, place) in [(0, "(5, -7)"), (90, "(8, -10)"), (180, "(5, -13)"), (270, "(2, -10)")] {
        let mut world = World::new("");
        world.join_with("ann", m(0, -10), |ann, _| ann.yaw = Angle::degrees(yaw));
        let events = world.wait(SECOND);
        assert_eq!(world.place(ANN), format!("waste {place}"));
        assert_eq!(
            (count(&events, EventKind::Arrived), count(&events, EventKind::Travelled)),
            (1, 0)
        );
    }
}

#[test]
fn a_traveller_keeps_their_wounds_goods_and_held_keys() {
    let mut world = World::new("");
    world.join_with("ann", m(0, -5), |ann, _| ann.health = 60);
    world.give(ANN, "bone", 7);
    let intent = Intent::going(Gait::Run, Angle::NORTH);
    world.hold(ANN, intent);
    world.until(EventKind::Arrived);
    assert_eq!((world.vitals(ANN).0, world.has(ANN, "bone")), (60, 7));
    assert_eq!((world.zone(ANN).land(), world.zone(ANN).intent(ANN)), (id("waste"), Some(intent)));
}

#[test]
fn a_player_can_leave_between_two_lands() {
    let mut world = World::new("");
    world.join("ann", m(0, -10));
    assert!(world.realm.view(ANN, Scope::Zone).is_none());
    assert_eq!(world.realm.character(ANN).unwrap().position, m(5, -7));
    let saved = world.leave(ANN);
    assert_eq!((saved.land, saved.position), (id("waste"), m(5, -7)));
    assert_eq!(count(&world.step([Input::Leave(ANN)]), EventKind::Refused), 1);
}

#[test]
fn a_view_holds_the_players_cell_and_two_each_way_in_their_own_copy() {
    let spawns =
        "spawn = [{ monster = 'dummy', at = [95.99, 0] }, { monster = 'dummy', at = [96, 0] },
        { monster = 'dummy', at = [0, -64] }, { monster = 'dummy', at = [0, -64.01] }]";
    let mut world = World::of(1, game(&BASE.replace("radius = 60", "radius = 200"), spawns));
    world.join("ann", m(31, 0));
    world.join_with("bob", m(31, 0), |bob, _| bob.land = id("waste"));
    let seen = world.realm.view(ANN, Scope::Cells).unwrap().units.into_iter().map(|unit| unit.id);
    assert_eq!(Vec::from_iter(seen), [UnitId::Player(ANN), monster(1), monster(3)]);
    assert_eq!(Cell::of(mm(-1, 32_000)), Cell { column: -1, row: 1 });
}

#[test]
fn steering_goes_round_every_gate_but_the_one_that_it_is_sent_to() {
    let (world, mut rng) = (World::new(""), Rng::new(1, 0));
    let (island, gate, reach) = (world.field().island(), m(0, -10), Length::metres(1));
    let mut crossings = 0;
    for _ in 0..500 {
        let [mut at, goal] = [(); 2].map(|()| rng.point_near(gate, Length::metres(6)));
        if at.within(reach, gate) {
            continue;
        }
        crossings += u32::from(at.within(at.distance(goal), gate));
        let arrives = (0..200).any(|_| {
            at = at + island.steer_over(island.terrain(), at, goal).step(Length::millimetres(155));
            assert!(
                goal.within(reach + Length::millimetres(200), gate) || !at.within(reach, gate),
                "{goal}"
            );
            at.within(Length::millimetres(160), goal)
        });
        assert!(arrives, "{at} is short of {goal}");
    }
    assert!(crossings > 100);
}
