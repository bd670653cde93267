//! What walls and structures cost: monsters that chase through a maze, and a land that is built up.

#![expect(clippy::disallowed_types, clippy::disallowed_macros, reason = "it times and prints")]

mod meter;

use waystone_core::content::{Barrier, Map, Prize, Spawn, TileKind};
use waystone_core::{
    Angle, Atlas, Character, Command, Content, Event, Gait, Input, Intent, Length, MonsterId,
    PlayerId, Point, Realm, Rng, UnitId, Zone,
};

const SIDE: i32 = 256;
const PLAYERS: u32 = 20;
const CHASERS: u32 = 200;
const TICKS: u32 = 2_400;

fn main() {
    for (tile, loops) in [(1, 0), (1, 8), (2, 0), (2, 8)] {
        chase(tile, loops);
    }
    built_up();
}

/// A maze of one-tile passages. It has one way between any two places, until one in `loops` of its
/// inner walls is knocked through.
fn maze(loops: u32, rng: &mut Rng) -> Vec<u8> {
    let (mut walls, mut path) = (vec![1; (SIDE * SIDE) as usize], vec![(1, 1)]);
    let at = |(column, row): (i32, i32)| (row * SIDE + column) as usize;
    walls[at((1, 1))] = 0;
    while let Some(&(column, row)) = path.last() {
        let ways =
            [(2, 0), (-2, 0), (0, 2), (0, -2)].map(|(east, south)| (column + east, row + south));
        let inside =
            Vec::from_iter(ways.into_iter().filter(|&(x, z)| x.min(z) > 0 && x.max(z) < SIDE - 1));
        let new = Vec::from_iter(inside.iter().copied().filter(|&next| walls[at(next)] == 1));
        let is_a_loop = new.is_empty() && loops > 0 && rng.below(loops) == 0;
        if let Some(&next) = rng.pick(if is_a_loop { &inside } else { &new }) {
            (walls[at(next)], walls[at(((column + next.0) / 2, (row + next.1) / 2))]) = (0, 0);
        }
        match new.into_iter().find(|&next| walls[at(next)] == 0) {
            Some(next) => path.push(next),
            None => _ = path.pop(),
        }
    }
    walls
}

/// The monsters see over the walls, which stop all else, so that they chase whoever is in their
/// leash. The players run from place to place, so that no route lasts.
fn chase(tile: i16, loops: u32) {
    let mut rng = Rng::new(1, 0);
    let mut game = parse(
        "player.health = 1_000_000_000\nland = [{ id = 'maze', hills = 0, woods = 0 }]
        monster = [{ id = 'hound', sight = 32, leash = 32, wander = 0, attack.damage = 1 }]
        world.return_limit_ms = 600_000",
    );
    let room = |column: i32, row: i32| {
        let along = |index: i32| Length::metres(tile).scaled(2 * (index | 1) + 1 - SIDE, 2);
        Point { x: along(column), z: along(row) }
    };
    let (mut map, mut wall) = (Map::default(), TileKind::default());
    wall.blocks = Barrier::FEET | Barrier::BLOWS | Barrier::PROJECTILES;
    game.tiles.insert("wall".parse().unwrap(), wall);
    (map.tile, map.columns, map.rows) = (Length::metres(tile), SIDE as u32, SIDE as u32);
    (map.palette, map.walls) = (game.tiles.keys().copied().collect(), maze(loops, &mut rng));
    let land = game.world.start;
    game.lands.entry(land).and_modify(|land| (land.map, land.start) = (Some(map), room(1, 1)));
    let spread = 10 / i32::from(tile);
    let near = |player: u32, rng: &mut Rng| {
        let [column, row] = [player % 5, player / 5]
            .map(|it| 50 + 44 * it as i32 + rng.between_signed(-spread, spread));
        room(column, row)
    };
    for index in 0..CHASERS {
        let mut spawn = Spawn::default();
        (spawn.monster, spawn.land, spawn.at) =
            ("hound".parse().unwrap(), land, near(index % PLAYERS, &mut rng));
        game.spawns.push(spawn);
    }
    let mut realm = Realm::new(Atlas::new(1, game).unwrap());
    let homes = Vec::from_iter((0..PLAYERS).map(|player| near(player, &mut rng)));
    let mut inputs = Vec::from_iter(homes.iter().zip(1..).map(|(&at, id)| join(&realm, id, at)));
    let (mut goals, mut steps, mut chasing, mut blows) = (homes.clone(), Vec::new(), 0, 0);
    for _ in 0..TICKS {
        steps.push(meter::once(|| _ = realm.step(&inputs)));
        blows += realm.events().iter().filter(|it| matches!(it.event, Event::Hit { .. })).count();
        let zone = field(&realm);
        chasing += (1..=CHASERS).filter(|&id| zone.quarry(MonsterId(id)).is_some()).count();
        inputs.clear();
        for ((goal, home), id) in goals.iter_mut().zip(&homes).zip(1..) {
            let here = zone.unit(UnitId::Player(PlayerId(id))).unwrap().body.position;
            if here.within(Length::metres(1), *goal) || !here.within(Length::metres(14), *home) {
                *goal = if here.within(Length::metres(13), *home) {
                    near(id - 1, &mut rng)
                } else {
                    *home
                };
            }
            inputs.push(Input::Intent(
                PlayerId(id),
                Intent::going(Gait::Run, zone.terrain().steer(here, *goal)),
            ));
        }
    }
    steps.sort_by(f64::total_cmp);
    println!(
        "maze={SIDE}x{SIDE} tile_m={tile} loops={} chasing={} blows={blows} us_per_step={:.0} \
         us_per_step_p99={:.0} us_per_step_most={:.0}",
        loops > 0,
        chasing / TICKS as usize,
        steps.iter().sum::<f64>() / f64::from(TICKS),
        steps[steps.len() * 99 / 100],
        steps[steps.len() - 1],
    );
}

fn built_up() {
    let mut game = parse(
        "land = [{ id = 'plain', hills = 0, woods = 0 }]\nitem = [{ id = 'wood', stack = 20_000 }]
        structure = [{ id = 'hut', takes = [{ item = 'wood' }], size = [1.5, 1], limit = 16_384 }]",
    );
    let mut realm = Realm::new(Atlas::new(1, game.clone()).unwrap());
    realm.step(&[
        join(&realm, 1, Point::MIDDLE),
        Input::Give(PlayerId(1), Prize::Item("wood".parse().unwrap()), 20_000),
    ]);
    let report = |realm: &mut Realm| {
        let (mut save, bytes) = meter::weigh(|| realm.clone());
        let step = meter::median(|| _ = realm.step(&[]));
        let saving = meter::median(|| save.clone_from(realm));
        let count = field(realm).structures().count();
        println!(
            "structures={count} us_per_idle_step={step:.2} us_per_save={saving:.2} bytes={bytes}"
        );
    };
    report(&mut realm);
    let (mut builder, mut building) = (PlayerId(1), 0.0);
    let sites = (0..).map(|index: i16| Point::metres(index % 100 * 3 - 150, index / 100 * 2 - 110));
    for at in sites.filter(|at| !at.within(Length::metres(4), Point::MIDDLE)).take(10_000) {
        let character =
            realm.character(builder).unwrap().placed(game.world.start, at + Point::metres(0, 2));
        realm.step(&[Input::Leave(builder)]);
        builder = realm.next_player_id();
        realm.step(&[Input::Join(builder, Box::new(character))]);
        let build = Command::Build { kind: "hut".parse().unwrap(), at, facing: Angle::SOUTH };
        building = meter::once(|| _ = realm.step(&[Input::Command(builder, build)]));
    }
    report(&mut realm);
    game.structures.values_mut().for_each(|kind| kind.health += 1);
    let atlas = Atlas::new(1, game).unwrap();
    realm.prepare_reload(atlas.clone()).unwrap();
    let reload = meter::once(|| _ = realm.step(&[Input::Reload(atlas.content().clone())]));
    println!(
        "us_for_the_last_build={building:.0} ms_for_a_reload_that_checks_each={:.0}",
        reload / 1e3
    );
}

fn parse(text: &str) -> Content {
    waystone_content::parse(text).unwrap()
}

fn join(realm: &Realm, id: u32, at: Point) -> Input {
    let character = Character::new(format!("p{id}").parse().unwrap());
    Input::Join(PlayerId(id), Box::new(character.placed(realm.atlas().content().world.start, at)))
}

fn field(realm: &Realm) -> &Zone {
    realm.zones().next().unwrap()
}
