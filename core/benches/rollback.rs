//! What a frame of rollback costs: 1 restore, 8 steps, and 7 saves with a hash.
//!
//! The zone is the default game's Meadows, filled with its Skeletons. Five players run about in it
//! and fight. Every peer steps that same zone, and must end where a run with no rollback does.

#![expect(clippy::disallowed_types, clippy::disallowed_macros, reason = "it times and prints")]

mod meter;

use std::hint::black_box;

use ggrs::{GgrsRequest, SessionBuilder, SyncTestSession};
use waystone_core::content::Spawn;
use waystone_core::{
    Angle, Atlas, Character, Content, Gait, Hash, Input, Intent, Length, PlayerId, Point, Realm,
    Rng, Scope, TICKS_PER_SECOND, UnitId, Zone, ZoneInput,
};
use xxhash_rust::xxh3::xxh3_64;

const SEED: u64 = 1;
const PLAYERS: u32 = 5;
/// How many ticks each frame goes back.
const DEPTH: usize = 7;
const SLOTS: usize = DEPTH + 1;
/// How many monsters have a status and shoot, in the zone for `waystone_combat`.
const CASTERS: usize = 1_000;
/// They are of so many kinds, whose timers differ so that every tick has its share of the work.
const CASTER_KINDS: usize = 40;

fn main() {
    for monsters in [1_000, 10_000, 100_000] {
        let zone = meadows(monsters, false);
        let (_, bytes) = meter::weigh(|| zone.clone());
        let (walking, chasing) = census(&zone);
        println!(
            "zone n={monsters} players={PLAYERS} walking={walking} chasing={chasing} bytes={bytes}"
        );
        report("waystone", &zone, Ring::new(&zone, 0));
        report("waystone_rewritten", &zone, Ring::new(&zone, SLOTS / 2));
        report("waystone_drawn", &zone, Drawn(Ring::new(&zone, 0)));
        report("ggrs_zone", &zone, Ggrs::new(&zone));
        if monsters > CASTERS {
            let zone = meadows(monsters, true);
            let view = zone.view(None, Scope::Zone);
            let statuses: usize =
                view.details.iter().map(|&(id, _)| view.statuses(id).count()).sum();
            let mut later = zone.clone();
            let in_flight = (0..1_000).map(|_| {
                advance(&mut later);
                later.entity_stamps().count()
            });
            let projectiles = in_flight.sum::<usize>() / 1_000;
            println!("zone n={monsters} statuses={statuses} mean_projectiles={projectiles}");
            report("waystone_combat", &zone, Ring::new(&zone, 0));
        }
    }
}

fn report(name: &str, start: &Zone, mut peer: impl Peer) {
    (0..2 * SLOTS).for_each(|_| peer.frame());
    let us = meter::median(|| peer.frame());
    let mut straight = start.clone();
    while straight.tick() < peer.zone().tick() {
        advance(&mut straight);
    }
    assert!(straight.save() == peer.zone().save(), "{name} differs from a run with no rollback");
    println!("peer={name} n={} us_per_frame={us:.1}", start.island().monster_count());
}

/// A zone that has run long enough for its monsters' rests and walks to be out of phase.
fn meadows(monsters: usize, has_casters: bool) -> Zone {
    let mut content = waystone_content::default_game_under(waystone_core::Rules::FIRST);
    let (land, monster) = (content.world.start, "skeleton".parse().unwrap());
    let bare = Atlas::new(SEED, content.clone()).unwrap();
    let terrain = bare.island(land).unwrap().terrain();
    let mut rng = Rng::new(SEED, 0);
    // No leash may cover the middle or a gate.
    let mut places = std::iter::repeat_with(|| rng.point_near(Point::MIDDLE, Length::metres(240)))
        .filter(|&at| terrain.reachable(at) && terrain.clear_line(at, at))
        .filter(|&at| !at.within(Length::metres(25), Point::MIDDLE));
    let spawn = |at| {
        let mut spawn = Spawn::default();
        (spawn.monster, spawn.land, spawn.at) = (monster, land, at);
        spawn
    };
    content.spawns = (&mut places).take(monsters).map(spawn).collect();
    content.camps.clear();
    if has_casters {
        add_casters(&mut content);
    }
    // The dead would leave the monsters nobody to notice.
    content.player.health = 1_000_000_000;

    let inland = places.filter(|at| {
        at.within(Length::metres(120), Point::MIDDLE)
            && !at.within(Length::metres(60), Point::MIDDLE)
    });
    let join = |(id, position)| {
        let new = Character::new(format!("player{id}").parse().unwrap());
        Input::Join(PlayerId(id), Box::new(new.placed(land, position)))
    };
    let mut realm = Realm::new(Atlas::new(SEED, content).unwrap());
    realm.step(&Vec::from_iter((1..=PLAYERS).zip(inland).map(join)));
    let mut zone = realm.zone_of(PlayerId(1)).unwrap().clone();
    assert_eq!(zone.island().monster_count() as usize, monsters, "some had no room");
    (0..400).for_each(|_| advance(&mut zone));
    zone
}

/// Makes some of the skeletons casters. Each keeps a status that hastens it and heals it about once
/// a second, and shoots into the distance as it wanders.
fn add_casters(content: &mut Content) {
    let kind = |n: usize| {
        format!(
            "[[status]]\nid = 's{n}'\nevery_ms = {}\npace = 1.1\neffects = [{{ heal = 1 }}]
            [[monster]]\nid = 'm{n}'
            rule = [{{ when = 'spawned', do.apply = 's{n}' }}, {{ when.resting_ms = {}, do.cast = 'dart' }}]\n",
            800 + n % 9 * 50,
            4_600 + n * 175,
        )
    };
    let rest =
        "[[land]]\nid = 'a'\n[[skill]]\nid = 'dart'\nreach = 12\nshape.projectile = 3\ndamage = 1";
    let extra =
        waystone_content::parse(&(String::from_iter((0..CASTER_KINDS).map(kind)) + rest)).unwrap();
    let kinds = extra.monsters.keys().cycle();
    content
        .spawns
        .iter_mut()
        .zip(kinds)
        .take(CASTERS)
        .for_each(|(spawn, &kind)| spawn.monster = kind);
    content.monsters.extend(extra.monsters);
    content.statuses.extend(extra.statuses);
    content.skills.extend(extra.skills);
}

/// One step. Each player turns once a second, and so runs laps of about 20 m across, swinging.
fn advance(zone: &mut Zone) {
    let tick = zone.tick().0 as u32;
    let (second, turn) = (tick / TICKS_PER_SECOND, tick % TICKS_PER_SECOND);
    let heading = Angle::degrees(second as i32 * 18);
    let input =
        ZoneInput::Intent(PlayerId(turn), Intent { gait: Gait::Run, heading, attack: true });
    zone.step((1..=PLAYERS).contains(&turn).then_some(input).as_slice());
}

/// How many monsters are walking, and how many are after a player.
fn census(zone: &Zone) -> (usize, usize) {
    let walking = zone.units().filter(|unit| unit.body.gait(zone.tick()) == Gait::Walk);
    let chasing = zone
        .units()
        .filter(|unit| matches!(unit.id, UnitId::Monster(id) if zone.quarry(id).is_some()));
    (walking.count(), chasing.count())
}

/// Rolls back [`DEPTH`] ticks every frame, and panics if a tick comes out differently.
trait Peer {
    fn frame(&mut self);
    fn zone(&self) -> &Zone;
}

/// Waystone's own way: a ring of zones, `clone_from` and `hash`.
struct Ring {
    live: Zone,
    saves: [Zone; SLOTS],
    hashes: [Hash; SLOTS],
    frames: usize,
    /// A sync test saves each tick over an equal copy of itself, which costs next to nothing here.
    /// Turning the ring by this much each frame makes every save overwrite another tick.
    turn: usize,
    turned: usize,
}

impl Ring {
    fn new(zone: &Zone, turn: usize) -> Self {
        let saves = std::array::from_fn(|_| zone.clone());
        Self { live: zone.clone(), saves, hashes: Default::default(), frames: 0, turn, turned: 0 }
    }

    fn save(&mut self, frame: usize) -> Hash {
        self.saves[(frame + self.turned) % SLOTS].clone_from(&self.live);
        self.live.hash()
    }
}

impl Peer for Ring {
    /// In the order of a ggrs sync test, which does not save again the tick that it restored.
    fn frame(&mut self) {
        if self.frames > DEPTH {
            let oldest = self.frames - DEPTH;
            self.live.clone_from(&self.saves[(oldest + self.turned) % SLOTS]);
            self.turned += self.turn;
            advance(&mut self.live);
            for frame in oldest + 1..self.frames {
                assert_eq!(self.save(frame), self.hashes[frame % SLOTS], "desync");
                advance(&mut self.live);
            }
        }
        self.hashes[self.frames % SLOTS] = self.save(self.frames);
        advance(&mut self.live);
        self.frames += 1;
    }

    fn zone(&self) -> &Zone {
        &self.live
    }
}

/// As [`Ring`], and each frame also works out every unit's place, as drawing them all would.
struct Drawn(Ring);

impl Peer for Drawn {
    fn frame(&mut self) {
        self.0.frame();
        self.zone().units().for_each(|unit| _ = black_box(unit.body));
    }

    fn zone(&self) -> &Zone {
        self.0.zone()
    }
}

/// A ggrs sync test as it is usually written: a clone, and a checksum of the serialised state.
struct Ggrs {
    session: SyncTestSession<Self>,
    live: Zone,
}

impl ggrs::Config for Ggrs {
    type Input = u8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Zone;
    type Address = ();
}

impl Ggrs {
    fn new(zone: &Zone) -> Self {
        let builder = SessionBuilder::new().with_num_players(1).unwrap().with_check_distance(DEPTH);
        Self { session: builder.start_synctest_session().unwrap(), live: zone.clone() }
    }
}

impl Peer for Ggrs {
    fn frame(&mut self) {
        self.session.add_local_input(0, 0).unwrap();
        for request in self.session.advance_frame().expect("desync") {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = xxh3_64(&self.live.save());
                    cell.save(frame, Some(self.live.clone()), Some(checksum.into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => self.live = cell.load().unwrap(),
                GgrsRequest::AdvanceFrame { .. } => advance(&mut self.live),
            }
        }
    }

    fn zone(&self) -> &Zone {
        &self.live
    }
}
