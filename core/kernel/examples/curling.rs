//! Curling for two, on the kernel alone. A ggrs sync test rolls it back seven ticks every frame.
//!
//! ```sh
//! cargo run -p waystone-kernel --example curling
//! cargo run -p waystone-kernel --example curling -- --plant-desync
//! ```

#![expect(clippy::disallowed_macros, reason = "it prints")]

use std::process::ExitCode;

use ggrs::{GgrsRequest, SessionBuilder};
use serde::{Deserialize, Serialize};
use waystone_kernel::{
    Angle, FieldDiff, Hash, Hashed, Length, Point, Rng, Snapshots, Table, Tick, diff, state,
};

const PLAYERS: usize = 2;
const FRAMES: u32 = 2_000;
const ROLLBACK: usize = 7;
/// The middle of the target, from where stones are thrown.
const BUTTON: Point = Point::metres(0, 28);
const STONE_WIDTH: Length = Length::millimetres(290);
/// What the ice takes off a stone's speed each tick.
const FRICTION: Length = Length::millimetres(4);

state! {
    struct Rink {
        1 => ice: Rng,
        2 => stones: Table<u32, Stone>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Stone {
    player: usize,
    at: Point,
    /// The step that it takes each tick.
    velocity: Point,
}

/// How hard a player throws this tick, in millimetres a tick, if they do.
type Throw = Option<u16>;

impl Rink {
    fn step(&mut self, throws: impl Iterator<Item = Throw>, friction: Length) {
        for (player, speed) in throws.enumerate().filter_map(|(at, throw)| Some((at, throw?))) {
            let aim = Angle(self.ice.between_signed(-150, 150) as u16);
            let velocity = aim.step(Length::millimetres(speed.into()));
            let id = self.stones.len() as u32 + 1;
            self.stones.insert(id, Stone { player, at: Point::MIDDLE, velocity });
        }
        // A stone at rest is never written, so it costs nothing to hash, save or restore.
        for index in 0..self.stones.len() {
            if self.stones.rows()[index].velocity != Point::MIDDLE {
                self.slide(index, friction);
            }
        }
    }

    fn slide(&mut self, index: usize, friction: Length) {
        let Stone { at, velocity, .. } = self.stones.rows()[index];
        let speed = (Point::MIDDLE.distance(velocity) - friction).max(Length::ZERO);
        let (at, mut velocity) = (at + velocity, velocity.with_length(speed));
        let is_struck =
            |other: &Stone| other.at.within(STONE_WIDTH, at) && (other.at - at).dot(velocity) > 0;
        let mut others = self.stones.rows().iter().enumerate().filter(|other| other.0 != index);
        if let Some((struck, _)) = others.find(|other| is_struck(other.1)) {
            std::mem::swap(&mut self.stones.row_mut(struck).velocity, &mut velocity);
        }
        let stone = self.stones.row_mut(index);
        (stone.at, stone.velocity) = (at, velocity);
    }
}

struct Curling;

impl ggrs::Config for Curling {
    type Input = Throw;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// The states are in [`Snapshots`], so ggrs keeps only their hashes.
    type State = ();
    type Address = ();
}

/// The first tick that came out differently when it was played again, and how.
#[derive(Debug)]
struct Desync(Tick, Vec<FieldDiff>);

/// With `plant_desync`, the ice wears by a count that is kept outside the state, which a rollback
/// therefore does not undo.
fn play(plant_desync: bool) -> Result<Rink, Desync> {
    let builder = SessionBuilder::<Curling>::new().with_check_distance(ROLLBACK);
    let session =
        builder.with_num_players(PLAYERS).and_then(SessionBuilder::start_synctest_session);
    let mut session = session.expect("ggrs allows these settings");
    let mut rink = Rink { ice: Rng::new(1, 0), ..Rink::default() };
    let (mut snapshots, mut hands) = (Snapshots::<Rink>::new(ROLLBACK + 1), Rng::new(1, 1));
    let mut steps = 0;
    for frame in 0..FRAMES {
        for player in 0..PLAYERS {
            let is_their_turn = frame % 240 == 120 * player as u32 && frame < 1_900;
            let throw = is_their_turn.then(|| hands.between(460, 490) as u16);
            session.add_local_input(player, throw).expect("each player is local");
        }
        for request in session.advance_frame().expect("a desync is caught as it is saved") {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let (tick, hash) = (Tick(frame as u64), rink.rehash());
                    if let Some(first) = snapshots.get(tick).filter(|&first| *first != rink) {
                        return Err(Desync(tick, diff(first, &rink).expect("keys are numbers")));
                    }
                    snapshots.save(tick, &rink);
                    cell.save(frame, None, Some(hash.into()));
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    rink.clone_from(snapshots.get(Tick(frame as u64)).expect("it is recent"));
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    steps += 1;
                    let wear = Length::millimetres(i32::from(plant_desync && steps > 5_000));
                    rink.step(inputs.into_iter().map(|(throw, _)| throw), FRICTION + wear);
                }
            }
        }
    }
    Ok(rink)
}

fn main() -> ExitCode {
    match play(std::env::args().any(|argument| argument == "--plant-desync")) {
        Ok(mut rink) => {
            let hash = Hash(rink.rehash());
            let stones = rink.stones.rows().iter();
            if let Some(best) = stones.min_by_key(|stone| stone.at.distance_squared(BUTTON)) {
                let (player, off) = (best.player + 1, best.at.distance(BUTTON));
                println!("Player {player} wins, {off} m from the button.");
            }
            println!("{FRAMES} frames, each rolled back {ROLLBACK} ticks, ended at hash {hash}.");
            ExitCode::SUCCESS
        }
        Err(Desync(tick, fields)) => {
            println!("Tick {tick} came out differently when it was played again:");
            fields.iter().for_each(|field| println!("  {field}"));
            ExitCode::FAILURE
        }
    }
}

#[test]
fn a_fair_game_never_desyncs_and_a_planted_desync_is_named_by_field() {
    assert_eq!(play(false).unwrap().stones.len(), 16);
    let Desync(_, fields) = play(true).unwrap_err();
    let paths = Vec::from_iter(fields.iter().map(|field| field.path.join(".")));
    assert!(paths.contains(&"stones.6.velocity.z".to_owned()), "{paths:?}");
    assert!(paths.iter().all(|path| path.contains(".velocity.")), "{paths:?}");
}
