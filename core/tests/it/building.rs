//! Structures: where they may stand, what ends them, and that none closes a way.

use std::collections::BTreeSet;
use std::sync::Arc;

use waystone_core::{
    Angle, Attribution, Command, Content, Edit, Event, EventKind, Input, Intervention, Length,
    PlayerId, Point, Realm, Rect, Refusal, Removal, Rng, Scope, StructureId, Terrain, UnitId, caps,
};

use crate::walls::drawn;
use crate::world::{ANN, BASE, BOB, SECOND, World, count, game, hits, id, m, mm, refusals};

const WALL: &str = "[[structure]]\nid = 'wall'\ntakes = [{ item = 'bone', count = 4 }]\nsize = [4, 1]\nhealth = 40\n";

fn builder(more: &str) -> World {
    with_bones(World::new(&format!("{WALL}{more}")), m(0, 20))
}

fn with_bones(mut world: World, at: Point) -> World {
    world.join("ann", at);
    world.give(ANN, "bone", 400);
    world
}

fn order(at: Point, facing: Angle) -> Command {
    Command::Build { kind: id("wall"), at, facing }
}

fn build(world: &mut World, at: Point) -> Result<(), Refusal> {
    world.tell(ANN, order(at, Angle::SOUTH)).map(drop)
}

/// Logs out, and in again at another place.
fn move_to(world: &mut World, who: PlayerId, at: Point) -> PlayerId {
    let saved = world.leave(who);
    world.rejoin(saved.placed(id("field"), at))
}

#[test]
fn a_structure_is_paid_for_solid_and_owned_by_name_through_a_relog_and_a_save() {
    let mut world = builder("");
    world.tell(ANN, order(mm(2_600, 20_100), Angle::EAST)).unwrap();
    let (_, built) = world.field().structures().next().unwrap();
    assert_eq!(
        (built.rect, built.owner, world.has(ANN, "bone")),
        (Rect { min: m(2, 18), max: m(3, 22) }, id("ann"), 396)
    );
    let loaded = Realm::load(Arc::clone(world.realm.atlas()), &world.realm.save()).unwrap();
    assert!(!loaded.zones().next().unwrap().terrain().walkable(mm(2_500, 20_000)));

    world.join("bob", m(0, 21));
    let down = Command::Dismantle(StructureId(1));
    assert_eq!(world.tell(BOB, down.clone()), Err(Refusal::OwnedBy(id("ann"))));
    let ann = move_to(&mut world, ANN, m(20, 20));
    assert_eq!(world.tell(ann, down.clone()), Err(Refusal::TooFar));
    let ann = move_to(&mut world, ann, mm(2_400, 20_000));
    assert_eq!(world.place(ann), "field (1.734, 20)");
    world.tell(ann, down.clone()).unwrap();
    assert_eq!(world.tell(ann, down), Err(Refusal::NoSuchStructure));
    assert!(world.has(ann, "bone") == 398 && world.field().terrain().walkable(mm(2_500, 20_000)));
}

#[test]
fn each_place_that_is_refused_says_why() {
    let more = "limit = 2
        [[npc]]\nid = 'n'\n[[npc_spawn]]\nnpc = 'n'\nat = [20, 20]
        [[spawn]]\nmonster = 'mouse'\nat = [-20, 20]
        [[prop]]\nid = 'park'\nsize = [4, 4]\nbuilding = false\nlook.shape = 'none'
        [[prop_spawn]]\nprop = 'park'\nat = [0, 30]";
    let (mut world, mut ann) = (builder(more), ANN);
    for (from, at, outcome) in [
        (m(0, 20), m(0, 27), Err(Refusal::TooFar)),
        (m(0, 20), m(0, 20), Err(Refusal::Occupied)),
        (m(0, 4), m(0, 1), Err(Refusal::MustKeepClear)),
        (m(0, -5), m(0, -7), Err(Refusal::MustKeepClear)),
        (m(20, 16), m(20, 19), Err(Refusal::MustKeepClear)),
        (m(-20, 16), m(-20, 20), Err(Refusal::MonsterLivesThere)),
        (m(-21, 5), m(-21, 2), Err(Refusal::NoRoomToBuild)),
        (m(0, 25), m(0, 28), Err(Refusal::NoBuildingHere)),
        (m(0, 25), m(0, 27), Ok(())),
        (m(0, 25), m(3, 27), Err(Refusal::NoRoomToBuild)),
        (m(0, 25), m(4, 27), Ok(())),
        (m(0, 25), m(-4, 27), Err(Refusal::TooManyStructures { most: 2 })),
    ] {
        ann = move_to(&mut world, ann, from);
        assert_eq!(world.tell(ann, order(at, Angle::SOUTH)).map(drop), outcome, "{at}");
    }
    assert_eq!(world.has(ann, "bone"), 392);

    let plot = "regions = ['plot']\n[[prop]]\nid = 'plot'\nsize = [6, 2]\nlook.shape = 'none'\n[[prop_spawn]]\nprop = 'plot'\nat = [0, 23]";
    let mut world = builder(plot);
    assert_eq!(
        [m(2, 23), m(1, 23)].map(|at| build(&mut world, at)),
        [Err(Refusal::NoBuildingHere), Ok(())]
    );
    world.run_to(ANN, m(12, 0));
    assert_eq!(
        world.tell(ANN, order(m(0, -16), Angle::SOUTH)).map(drop),
        Err(Refusal::NotInDungeon)
    );
    let barred = game(&BASE.replace("wading = 0.6", "building = false"), WALL);
    assert_eq!(
        build(&mut with_bones(World::of(1, barred), m(0, 20)), m(0, 23)),
        Err(Refusal::NoBuildingHere)
    );
}

#[test]
fn the_last_side_of_a_pen_is_refused_unless_it_leaves_a_metre() {
    let mut world = builder("");
    for (at, facing) in [
        (mm(0, 17_500), Angle::SOUTH),
        (mm(-2_500, 20_000), Angle::EAST),
        (mm(2_500, 20_000), Angle::EAST),
    ] {
        world.tell(ANN, order(at, facing)).unwrap();
    }
    let outcomes = [0, 500, 1_000].map(|x| build(&mut world, mm(x, 22_500)));
    assert_eq!(outcomes, [Err(Refusal::WouldCutOff), Err(Refusal::WouldCutOff), Ok(())]);
}

#[test]
fn a_way_round_that_needs_a_door_does_not_count() {
    let picture = "............\n".repeat(8) + "#.###....###\n" + &"............\n".repeat(3);
    let more = |door: bool| {
        format!(
            "item = [{{ id = 'bone', stack = 400 }}]\n{WALL}[[prop]]\nid = 'door'\nopen = true\ndoor = {door}\nblocks = {}\n[[prop_spawn]]\nprop = 'door'\nat = [-4.5, 2.5]",
            if door { "['feet']" } else { "[]" }
        )
    };
    let outcomes = [true, false].map(|door| {
        build(
            &mut with_bones(World::of(1, drawn(&picture, &more(door))), m(1, 1)),
            mm(1_000, 2_500),
        )
    });
    assert_eq!(outcomes, [Err(Refusal::WouldCutOff), Ok(())]);
}

/// The quarter-metre places where someone can stand, and how many parts they fall into.
fn parts(terrain: &Terrain) -> usize {
    let all = (-32..32).flat_map(|x| (-32..32).map(move |z| (x, z)));
    let mut left =
        BTreeSet::from_iter(all.filter(|&(x, z)| terrain.walkable(mm(x * 250, z * 250))));
    let mut parts = 0;
    while let Some(first) = left.pop_first() {
        let mut open = vec![first];
        while let Some((x, z)) = open.pop() {
            open.extend(
                [(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)]
                    .into_iter()
                    .filter(|next| left.remove(next)),
            );
        }
        parts += 1;
    }
    parts
}

#[test]
fn however_much_is_built_no_ground_is_ever_cut_off() {
    let more = "item = [{ id = 'bone', stack = 400 }]\nstructure = [
        { id = 'wall', takes = [{ item = 'bone' }], size = [3, 0.5], limit = 999 },
        { id = 'post', takes = [{ item = 'bone' }], size = [0.5, 0.5], limit = 999 }]";
    let (mut built, mut cut_off) = (0, 0);
    for seed in 0..6 {
        let mut rng = Rng::new(seed, 0);
        let mark = |index: u32| match (index % 17, index / 17) {
            (16, _) => '\n',
            (column, row) if column % 4 == 2 && row % 3 == 0 => '#',
            _ => '.',
        };
        let (mut world, mut ann) = (
            with_bones(
                World::of(1, drawn(&String::from_iter((0..16 * 17).map(mark)), more)),
                m(0, 0),
            ),
            ANN,
        );
        for _ in 0..600 {
            let at = rng.point_near(Point::MIDDLE, Length::metres(10));
            ann = move_to(&mut world, ann, rng.point_near(at, Length::metres(2)));
            let kind = id(rng.pick(&["wall", "wall", "post"]).unwrap());
            match world.tell(ann, Command::Build { kind, at, facing: rng.angle() }) {
                Ok(_) => {
                    built += 1;
                    assert_eq!(parts(world.field().terrain()), 1, "seed {seed}, at {at}");
                }
                Err(why) => cut_off += u32::from(why == Refusal::WouldCutOff),
            }
        }
    }
    assert!(
        built > 150 && cut_off > 150,
        "{built} were built, and {cut_off} would have cut some off"
    );
}

#[test]
fn whoever_logs_in_to_a_pocket_that_taking_down_has_left_is_put_at_the_start() {
    let mut world = builder("[[structure]]\nid = 'post'\ntakes = [{ item = 'bone' }]");
    let bob = world.join("bob", mm(500, 23_500));
    let bob = world.leave(bob);
    let post =
        |x: i32, z: i32| Command::Build { kind: id("post"), at: mm(x, z), facing: Angle::SOUTH };
    world.run_to(ANN, m(-2, 21));
    for (x, z) in [(500, 23_500), (500, 24_500), (1_500, 23_500), (500, 22_500), (-500, 23_500)] {
        world.tell(ANN, post(x, z)).unwrap();
    }
    world.tell(ANN, Command::Dismantle(StructureId(1))).unwrap();
    let bob = world.rejoin(bob);
    assert_eq!(world.place(bob), "field (0, 0)");
}

#[test]
fn others_damage_it_only_where_that_is_allowed_and_its_owner_never_does() {
    for (more, lands) in [("", 0), ("raidable = true", 1)] {
        let mut world = builder(more);
        build(&mut world, mm(0, 21_500)).unwrap();
        world.join_armed("bob", m(1, 20));
        assert_eq!(
            [ANN, BOB].map(|who| count(&world.swing(who), EventKind::StructureHit)),
            [0, lands]
        );
    }
    let mut world = builder("raidable = true\nrefund = 1
        [[skill]]\nid = 'dart'\ninnate = true\nreach = 9\nshape.projectile = 20\neffects = [{ damage = 10 }]
        [[skill]]\nid = 'nova'\ninnate = true\nshape.circle = 3\neffects = [{ damage = 10 }]");
    [21_500, 18_500].into_iter().for_each(|z| build(&mut world, mm(0, z)).unwrap());
    world.join("bob", m(1, 20));
    let health =
        |world: &World| Vec::from_iter(world.field().structures().map(|(_, it)| it.health));
    for (skill, left) in
        [("dart", vec![30, 40]), ("nova", vec![20, 30]), ("nova", vec![10, 20]), ("dart", vec![20])]
    {
        world.cast(BOB, skill);
        world.wait(SECOND);
        assert_eq!(health(&world), left);
    }
    world.tell(ANN, Command::Dismantle(StructureId(2))).unwrap();
    world.step([]);
    assert_eq!(world.has(ANN, "bone"), 400 - 8 + 2);
}

#[test]
fn a_monster_goes_round_a_short_wall_and_through_a_long_one() {
    for (pieces, breaks) in [(0, false), (4, true)] {
        let more = "blocks = ['feet', 'blows']\n[[monster]]\nid = 'm'\nsight = 9\nleash = 20\nwander = 0\nattack.damage = 20";
        let (mut world, mut ann) = (builder(more), ANN);
        for piece in -pieces..=pieces {
            ann = move_to(&mut world, ann, m(4 * piece, 20));
            world.tell(ann, order(mm(4_000 * i32::from(piece), 22_500), Angle::SOUTH)).unwrap();
        }
        ann = move_to(&mut world, ann, m(0, 20));
        world.edit(Edit::Spawn(id("m"), m(0, 26))).unwrap();
        let events = world.wait(7 * SECOND);
        let is_destroyed = |event: &Event| {
            matches!(event, Event::StructureRemoved { why: Removal::Destroyed, .. })
        };
        assert_eq!(
            (events.iter().any(is_destroyed), hits(&events).first().map(|hit| hit.0)),
            (breaks, Some(UnitId::Player(ann)))
        );
    }
}

#[test]
fn building_that_takes_time_costs_nothing_if_the_site_is_taken_meanwhile() {
    let mut world = builder("build_ms = 1000");
    build(&mut world, m(0, 23)).unwrap();
    world.join("bob", m(0, 23));
    assert_eq!(
        (refusals(&world.wait(SECOND)), world.has(ANN, "bone")),
        (vec![Refusal::Occupied], 400)
    );
    build(&mut world, m(0, 17)).unwrap();
    assert_eq!((world.until(EventKind::Built), world.has(ANN, "bone")), (SECOND, 396));
}

#[test]
fn a_tick_checks_only_so_many_sites() {
    let mut world = builder("");
    let orders = vec![Input::Command(ANN, order(m(0, 20), Angle::SOUTH)); caps::SITES as usize + 1];
    assert!(matches!(
        refusals(&world.step(orders))[..],
        [.., Refusal::Occupied, Refusal::TooSoon(_)]
    ));
}

#[test]
fn a_reload_stows_a_structure_that_has_lost_its_place_and_nothing_is_lost() {
    let mut world = builder("");
    [23, 17].into_iter().for_each(|z| build(&mut world, m(0, z)).unwrap());
    let first = Arc::clone(world.realm.atlas().content());
    let crowded =
        game(BASE, &format!("{WALL}[[npc]]\nid = 'n'\n[[npc_spawn]]\nnpc = 'n'\nat = [0, 23]"));
    let stowed_after = |world: &mut World, content: Arc<Content>| {
        let changes = count(&world.step([Input::Reload(content)]), EventKind::StructureStowed);
        let solid = [23, 17].map(|z| !world.field().terrain().walkable(m(0, z)));
        assert!(world.field().structures().map(|(_, it)| !it.is_stowed).eq(solid));
        (changes, solid)
    };
    assert_eq!(stowed_after(&mut world, crowded.into()), (1, [false, true]));
    assert_eq!(stowed_after(&mut world, first), (1, [true, true]));
    assert_eq!(stowed_after(&mut world, game(BASE, "").into()), (2, [false, false]));
    let ann = move_to(&mut world, ANN, m(40, 0));
    world.tell(ann, Command::Dismantle(StructureId(1))).unwrap();
    world.step([]);
    assert_eq!(world.has(ann, "bone"), 396);
}

#[test]
fn erasing_a_character_demolishes_what_they_built_and_only_those_near_see_a_structure() {
    let mut world = builder("");
    build(&mut world, m(0, 23)).unwrap();
    world.join("bob", m(0, 5));
    let seen = |world: &World, range: i16| {
        world.realm.view(BOB, Scope::Within(Length::metres(range))).unwrap().structures().count()
    };
    assert_eq!([seen(&world, 17), seen(&world, 19)], [0, 1]);
    world.step([Input::Intervene(
        ANN,
        Box::new(Intervention::Erase),
        Box::new(Attribution::new("sam", "")),
    )]);
    assert_eq!((count(&world.step([]), EventKind::StructureRemoved), seen(&world, 19)), (1, 0));
}

#[test]
fn taking_down_the_last_structure_leaves_the_ground_as_a_load_makes_it() {
    let mut world = builder("");
    build(&mut world, m(0, 23)).unwrap();
    world.tell(ANN, Command::Dismantle(StructureId(1))).unwrap();
    let loaded = Realm::load(Arc::clone(world.realm.atlas()), &world.realm.save()).unwrap();
    assert_eq!(loaded.zones().next().unwrap().terrain(), world.field().terrain());
}
