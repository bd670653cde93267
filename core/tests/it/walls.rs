//! What walls stop, and how monsters get round them.

use std::collections::BTreeSet;

use waystone_core::content::{Barrier, Heightmap, Pace};
use waystone_core::{
    Aim, Angle, Atlas, Command, Content, Edit, EvadeReason, Event, EventKind, Gait, Input, Intent,
    Length, Mobility, MonsterId, NpcId, PileId, Point, PropId, Refusal, Rng, Rules, UnitId,
};

use crate::chaos::draw;
use crate::world::{ANN, SECOND, World, count, game, hits, id, m, mm, monster};

const BASE: &str = "land = [{ id = 'field', hills = 0, woods = 0 }]";

/// A game whose one land is `picture`, at a metre a character.
pub(crate) fn drawn(picture: &str, more: &str) -> Content {
    let mut content = game(
        BASE,
        &format!(
            "{more}\n[[prop]]\nid = 'nowhere'\nlook.shape = 'none'\n[[prop_spawn]]\nprop = 'nowhere'\nat = [0, 0]"
        ),
    );
    draw(&mut content, "field", Length::metres(1), false, picture);
    content
}

/// A wall of `mark` from (-5, 2) to (3, 3), with a way round at the east.
fn screen(mark: char) -> String {
    let open = "..........\n";
    format!("{}{}..\n{}", open.repeat(7), mark.to_string().repeat(8), open.repeat(2))
}

fn faults(content: &Content) -> Vec<String> {
    content.check().iter().map(ToString::to_string).collect()
}

#[test]
fn a_runner_slides_along_a_wall_and_stops_at_the_maps_edge() {
    let mut world = World::of(1, drawn(&screen('#'), ""));
    world.join("ann", m(0, 1));
    world.hold(ANN, Intent::going(Gait::Run, Angle::degrees(-45)));
    world.wait(5 * SECOND);
    let at = world.unit(ANN).body.position;
    assert!(at.within(Length::millimetres(200), mm(-4_700, 1_700)), "{at}");
}

#[test]
fn each_kind_of_wall_stops_what_it_says_both_ways() {
    let more = "player.unarmed.reach = 3
        monster = [{ id = 'm', health = 900, sight = 4, leash = 3.4, wander = 0, attack.reach = 3, statuses = ['fixed'] }]
        status = [{ id = 'fixed', blocks = ['move'] }]
        spawn = [{ monster = 'm', at = [-1, 3.5] }]
        skill = [{ id = 'dart', innate = true, reach = 8, shape.projectile = 20, effects = [{ damage = 1 }] },
            { id = 'nova', innate = true, shape.circle = 5, effects = [{ damage = 1 }] }]";
    // Whether it sees her, its blow lands, and her swing, dart and nova do.
    for (mark, expected) in [('#', [0; 5]), ('=', [1, 0, 0, 1, 0]), ('~', [1; 5])] {
        let mut world = World::of(1, drawn(&screen(mark), more));
        world.join("ann", m(-1, 1));
        let waited = world.wait(3 * SECOND);
        let sees = world.field().quarry(MonsterId(1)).is_some();
        let lands = |events: &[Event], on: UnitId| hits(events).iter().any(|hit| hit.0 == on);
        let swing = world.swing(ANN);
        let mut dart = world.tell(ANN, Command::CastAt(id("dart"), Aim::Point(m(-1, 5)))).unwrap();
        dart.extend(world.wait(2 * SECOND));
        let [swing, dart, nova] =
            [swing, dart, world.cast(ANN, "nova")].map(|events| lands(&events, monster(1)));
        assert_eq!(
            [sees, lands(&waited, UnitId::Player(ANN)), swing, dart, nova].map(u8::from),
            expected,
            "{mark}"
        );
        let aimed = world.view(ANN).may(&Command::CastAt(id("dart"), Aim::Unit(monster(1))));
        assert_eq!(aimed, if mark == '#' { Err(Refusal::Obstructed) } else { Ok(()) });
    }
}

#[test]
fn nobody_reaches_an_npc_or_a_pile_through_a_wall_but_they_do_over_water() {
    let more = "npc = [{ id = 'n', talk = ['Hm.'] }]\nnpc_spawn = [{ npc = 'n', at = [0, 3.5] }]
        world = { pile_owned_ms = 50, pickup_reach = 3 }\nitem = [{ id = 'bone' }]";
    for (mark, outcome) in [('#', Err(Refusal::Obstructed)), ('~', Ok(()))] {
        let mut world = World::of(1, drawn(&screen(mark), more));
        world.join("ann", m(0, 1));
        let bob = world.join("bob", mm(0, 3_500));
        world.give(bob, "bone", 1);
        world.tell(bob, Command::Drop { place: world.find(bob, "bone"), count: 0 }).unwrap();
        for command in [Command::Talk(NpcId(1)), Command::PickUp(PileId(1))] {
            assert_eq!(world.tell(ANN, command).map(drop), outcome);
        }
    }
}

#[test]
fn a_tree_gives_cover_from_rules_2_and_the_same_from_either_side() {
    let more = "player.unarmed.reach = 5
        monster = [{ id = 'm', health = 900, sight = 8, leash = 8, wander = 0, attack.reach = 5, statuses = ['fixed'] }]
        status = [{ id = 'fixed', blocks = ['move'] }]
        spawn = [{ monster = 'm', at = [-21, 3] }]";
    for (rules, x, lands) in [
        (Rules::FIRST, -21_000, true),
        (Rules::LATEST, -21_000, false),
        (Rules::LATEST, -20_000, true),
    ] {
        let mut world = World::under(rules, 1, game(crate::world::BASE, more));
        world.join("ann", mm(x, -1_000));
        let targets = BTreeSet::from_iter(hits(&world.swing(ANN)).into_iter().map(|hit| hit.0));
        assert_eq!(targets.len(), if lands { 2 } else { 0 }, "{rules} {x}");
    }
}

const ROOMS: &str = "
    ###############
    #.....#.......#
    #.###.#.#####.#
    #.#...#.#...#.#
    #.#.###.#.#.#.#
    #.#.....#.#...#
    #.#######.#####
    #.............#
    #######=#######
    #.............#
    #.............#
    #.............#
    #.............#
    #.............#
    ###############";

/// A game in `picture`, with one monster that has these keys.
fn den(picture: &str, keys: &str, home: Point) -> Content {
    let more = format!(
        "player.unarmed.reach = 2\nmonster = [{{ id = 'm', health = 900, {keys} }}]\nspawn = [{{ monster = 'm', at = [99, 0] }}]"
    );
    let mut content = drawn(picture, &more);
    content.spawns[0].at = home;
    content.lands.get_mut(&id("field")).unwrap().start = m(-6, -6);
    content
}

#[test]
fn a_monster_finds_its_way_through_a_maze_and_home_again_at_any_speed() {
    for run in ["0.8", "3.1", "7.3", "10"] {
        let picture = ROOMS.replacen("#.#...#.#...#.#", "#.#...#.~...#.#", 1);
        let mut world = World::of(
            1,
            den(&picture, &format!("sight = 0, leash = 16, wander = 0, run = {run}"), m(0, -4)),
        );
        world.join("ann", mm(1_800, -4_000));
        world.hold(ANN, crate::world::ATTACK);
        world.until(EventKind::Engaged);
        // She steps back from the water, out of its reach.
        world.run_to(ANN, m(4, -4));
        let mut events = Vec::new();
        while hits(&events).iter().all(|hit| hit.0 != UnitId::Player(ANN))
            || world.monster(1).body.position.x < Length::metres(2)
        {
            events.extend(world.step([]));
            assert!(
                count(&events, EventKind::GaveUp) == 0 && world.realm.tick().0 < 1_500,
                "{run}: {:?}",
                world.monster(1)
            );
        }
        world.leave(ANN);
        let mut last = world.monster(1).body.position;
        while count(&world.step([]), EventKind::CameHome) == 0 {
            last = world.monster(1).body.position;
        }
        assert!(
            last.within(Length::millimetres(500), m(0, -4)),
            "{run}: it was put home from {last}"
        );
    }
}

#[test]
fn a_monster_that_sees_someone_whom_it_cannot_get_to_gives_up() {
    let mut world = World::of(1, den(ROOMS, "sight = 8, leash = 6, wander = 0", m(0, 4)));
    assert_eq!(
        Vec::from_iter(world.realm.atlas().warnings()),
        ["nobody can get to M at (0, 4) in Field"]
    );
    world.join("ann", m(0, 0));
    let events = world.wait(13 * SECOND);
    assert!(
        events
            .contains(&Event::Evading { monster: MonsterId(1), reason: EvadeReason::Unreachable })
    );
    assert_eq!(hits(&events), []);
}

#[test]
fn a_patrol_walks_its_path_there_and_back_and_fights_anywhere_along_it() {
    let more =
        "monster = [{ id = 'm', sight = 2, leash = 2, rest_min_ms = 100, rest_max_ms = 100 }]
        path = [{ id = 'beat', points = [[10, 20], [30, 20], [30, 30]] }]
        spawn = [{ monster = 'm', at = [10, 20], patrol = 'beat' }]";
    let mut world = World::new(more);
    let mut stops = Vec::new();
    for _ in 0..50 * SECOND {
        world.step([]);
        stops.extend(
            Some(world.monster(1).body.position)
                .filter(|at| [m(10, 20), m(30, 20), m(30, 30)].contains(at)),
        );
    }
    stops.dedup();
    assert_eq!(stops, [m(10, 20), m(30, 20), m(30, 30), m(30, 20), m(10, 20), m(30, 20)]);
    world.join("ann", m(31, 31));
    assert!(world.until(EventKind::Hit) < 10 * SECOND);
}

#[test]
fn a_wanderer_in_a_narrow_passage_keeps_wandering_from_rules_2() {
    let stillest = [Rules::FIRST, Rules::LATEST].map(|rules| {
        let mut world = World::under(rules, 1, den(ROOMS, "wander = 8, leash = 8", m(6, -4)));
        let (mut last, mut stood, mut most) = (Point::MIDDLE, 0, 0);
        for _ in 0..1_200 {
            (0..SECOND).for_each(|_| _ = world.realm.step(&[]));
            let at = world.monster(1).body.position;
            stood = if std::mem::replace(&mut last, at) == at { stood + 1 } else { 0 };
            most = most.max(stood);
        }
        most
    });
    assert!(stillest[0] > 60 && stillest[1] <= 6, "{stillest:?} seconds");
}

#[test]
fn nothing_may_be_put_in_a_wall_or_off_the_map() {
    let more = "npc = [{ id = 'n' }]\nnpc_spawn = [{ npc = 'n', at = [0, 2.5] }]
        monster = [{ id = 'm', leash = 1 }, { id = 'far', leash = 9 }]
        path = [{ id = 'p', points = [[-3, 4], [-3, -3]] }]
        spawn = [{ monster = 'm', at = [9, 0] }, { monster = 'm', at = [-3, 4], patrol = 'p' },
            { monster = 'far', at = [0, 4] }, { monster = 'far', at = [4, -4] }]";
    // With no wall yet, the last two would not load.
    let mut content = drawn(&screen('#'), &more.replace("leash = 9", "leash = 1"));
    content.monsters.get_mut(&id("far")).unwrap().leash = Length::metres(9);
    assert_eq!(
        faults(&content),
        [
            "npc_spawn.0.at: is in a wall, in water or in a solid prop, or too near one; move it to open ground",
            "spawn.0.at: is off the land's map",
            "spawn.1.patrol: a wall is in the way from (-3, 4) to (-3, -3)",
            "spawn.3.at: its 9 m leash covers a safe place, with no wall between: `far` is too near the middle of `field`, which is its start by default, where players appear and respawn; move the spawn, give the map a `start` object elsewhere, or shorten the monster's `leash`",
        ]
    );
    assert_eq!(
        faults(&drawn("###\n###\n###", "")),
        [
            "land.field.start: players appear at (0, 0), which is not open ground; give the map a `start` object, or set `start`"
        ]
    );
}

#[test]
fn a_map_is_flat_and_bare_unless_it_has_heights_and_one_that_is_inset_is_part_of_its_island() {
    let island =
        |content: Content| Atlas::new(3, content).unwrap().island(id("field")).unwrap().clone();
    let mut content = game("land = [{ id = 'field', radius = 100, hills = 20, woods = 1 }]", "");
    draw(&mut content, "field", Length::metres(8), true, &screen('#'));
    let (town, ground) =
        (island(content.clone()), content.lands[&id("field")].map.as_ref().unwrap().rect());
    assert!(
        town.terrain().trees().count() > 100
            && !town.terrain().trees().any(|tree| ground.contains(tree))
    );
    assert_eq!(town.terrain().height(m(39, -39)), town.terrain().height(m(0, 0)));
    assert!(town.terrain().reachable(m(50, 0)) && town.terrain().barrier(m(0, 20)) == Barrier::ALL);

    let map = content.lands.get_mut(&id("field")).unwrap().map.as_mut().unwrap();
    let mut heights = Heightmap::default();
    (heights.columns, heights.greys) = (2, vec![0, 255, 0, 255]);
    (map.is_inset, map.heights) = (false, Some(heights));
    let slope = island(content);
    let rise = [-40, 0, 40].map(|x| {
        (slope.terrain().height(m(x, 0)) - slope.terrain().height(m(-40, 0))).to_millimetres()
    });
    assert_eq!(rise, [0, 10_000, 20_000]);
    assert!(slope.terrain().reachable(m(38, 38)) && !slope.terrain().walkable(m(50, 0)));
}

/// Four rooms, a quarter each, that touch at a corner in the middle. `seed` scatters pillars in them.
fn sealed_rooms(seed: u64) -> String {
    let mut rng = Rng::new(seed, 0);
    let mut mark = |column: i32, row: i32| {
        let is_kept_clear = (2..6).contains(&(column % 9)) && (2..6).contains(&(row % 9));
        let is_a_wall = (column == 8) != (row == 8);
        if is_a_wall || !is_kept_clear && (column, row) != (8, 8) && rng.below(5) == 0 {
            ['#', '=', '~'][rng.below(3) as usize]
        } else {
            '.'
        }
    };
    (0..17)
        .flat_map(|row| (0..18).map(move |column| (column, row)))
        .map(|(column, row)| if column == 17 { '\n' } else { mark(column, row) })
        .collect()
}

/// The inspector of every tick also holds each unit out of each wall.
#[test]
fn no_walk_push_dash_door_structure_or_reload_puts_anyone_in_a_wall_or_through_one() {
    let more = "world.npc_reach = 12
        player = { run = 10, walk = 7.7, health = 1_000_000, kit = [{ item = 'wood', count = 900 }] }
        item = [{ id = 'wood', stack = 900 }]
        structure = [{ id = 'stake', takes = [{ item = 'wood' }], size = [1.5, 0.5], limit = 50 }]
        monster = [{ id = 'm', health = 1_000_000, sight = 9, leash = 16, run = 10, skills = ['leap', 'gust'] }]
        skill = [
            { id = 'gust', innate = true, cast_ms = 50, cooldown_ms = 200, shape.circle = 9, effects = [{ push = 32 }] },
            { id = 'hook', innate = true, cast_ms = 50, shape.circle = 9, effects = [{ pull = 32 }] },
            { id = 'toss', innate = true, cast_ms = 50, shape.circle = 9, effects = [{ throw = 32 }] },
            { id = 'leap', innate = true, cast_ms = 50, cooldown_ms = 900, reach = 20, shape = 'self', aims_at = 'enemies', effects = [{ dash = 32 }] },
        ]
        prop_spawn = [{ prop = 'door', at = [-5.5, -5.5] }, { prop = 'door', at = [5.5, 5.5] }, { prop = 'lever', at = [-3, -3] }]
        [[prop]]
        id = 'door'
        door = true
        size = [2, 1]
        [[prop]]
        id = 'lever'
        blocks = []
        use = {}
        rule = [{ when = 'used', do.toggle = 'door' }]";
    let content = |seed: u64| {
        let mut content = game(BASE, more);
        draw(&mut content, "field", Length::metres(1), false, &sealed_rooms(seed));
        content.lands.get_mut(&id("field")).unwrap().start = m(-4, -4);
        content
    };
    let is_in_the_first_room = |at: Point| at.x < Length::ZERO && at.z < Length::ZERO;
    let mut seen = BTreeSet::new();
    for seed in 0..24 {
        let (mut world, mut rng) = (World::of(1, content(seed)), Rng::new(seed, 1));
        let players = ["ann", "bob", "cy"].map(|name| world.join(name, m(-4, -4)));
        for _ in 0..1_000 {
            let (who, heading) = (*rng.pick(&players).unwrap(), rng.angle());
            let heading = if rng.below(2) == 0 { Angle(heading.0 & 0xe000) } else { heading };
            let near = rng.point_near(world.unit(who).body.position, Length::metres(3));
            let mut speeds = Pace::default();
            [speeds.walk, speeds.run] =
                [(); 2].map(|()| Length::millimetres(rng.between_signed(100, 10_000)));
            let input = match rng.below(64) {
                0 => Input::Reload(content(rng.bits()).into()),
                1 => Input::Edit(world.field().id(), Box::new(Edit::Spawn(id("m"), m(-3, -4)))),
                2..4 => Input::Edit(
                    world.field().id(),
                    Box::new(Edit::SetMobility(UnitId::Player(who), Some(Mobility::at(speeds)))),
                ),
                4..10 => Input::Command(who, Command::UseProp(PropId(3))),
                10..14 => Input::Command(
                    who,
                    Command::Build { kind: id("stake"), at: near, facing: heading },
                ),
                14..26 => Input::Command(
                    who,
                    Command::Cast(id(rng.pick(&["gust", "hook", "toss", "leap"]).unwrap())),
                ),
                _ => Input::Intent(
                    who,
                    Intent::going(*rng.pick(&[Gait::Run, Gait::Walk]).unwrap(), heading),
                ),
            };
            seen.extend(world.step([input]).iter().map(Event::kind));
            for unit in world.field().units() {
                assert!(is_in_the_first_room(unit.body.position), "seed {seed}: {unit:?}");
            }
        }
    }
    use EventKind::*;
    for kind in [Shoved, KnockedBack, Thrown, Dashed, Nudged, Built, Reloaded, StructureStowed] {
        assert!(seen.contains(&kind), "{kind}");
    }
}
