//! Reads a journal: verifies it, tells its first kills, and seeks back to just before one.
//!
//! Run it with `cargo run -p waystone-replay --example read [PATH]`. With no path it first records
//! a minute of bots.

use waystone_core::bot::Profile;
use waystone_core::{Atlas, Event, Tick};
use waystone_replay::{Journal, Playback, Recorder, Simulation, Story, verify};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let journal = match std::env::args_os().nth(1) {
        Some(path) => Journal::at(path),
        None => Journal::in_memory(record()?),
    };
    let whole = verify(&journal, |_| {})?;
    println!("ticks {} to {} replay to {}", whole.first_tick, whole.last_tick, whole.hash);

    let story = Story::open(&journal, whole.first_tick, whole.last_tick)?;
    let mut playback = Playback::open(&journal)?;
    for line in story.only(|event| matches!(event, Event::Died { .. })).take(5) {
        let line = line?;
        playback.seek(Tick(line.tick.0 - 1))?;
        if let (Some(zone), Event::Died { unit, .. }) = (line.zone, &line.event)
            && let Some(victim) = playback.world().zone(zone).and_then(|zone| zone.unit(*unit))
        {
            println!("{line}, who had {} health a tick before", victim.condition.health);
        }
    }
    Ok(())
}

fn record() -> Result<Vec<u8>> {
    let atlas = Atlas::new(7, waystone_content::default_game())?;
    let mut simulation = Simulation::new(atlas, Profile::Play, 10);
    let mut recorder = Recorder::new(Vec::new(), simulation.realm())?;
    for _ in 0..1_200 {
        simulation.step();
        recorder.record(simulation.realm(), simulation.inputs())?;
    }
    Ok(recorder.finish()?)
}
