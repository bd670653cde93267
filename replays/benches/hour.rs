//! Records an hour of 200 bots, and measures the file, `verify`, `audit` and seeking.
//!
//! `cargo bench -p waystone-replay --bench hour -- [MINUTES [BOTS [SEED]]]` exits 1 if the books
//! do not balance, a seek misses the hash of straight play, someone is stuck, or, from an hour up,
//! some kind of command or event never occurs.

#[path = "../tests/it/census.rs"]
mod census;

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;
use std::process::ExitCode;
use std::thread;
use std::time::Instant;

use census::Census;
use cpu_time::ThreadTime;
use waystone_core::bot::Profile;
use waystone_core::{Atlas, Hash, Rng, Tick};
use waystone_replay::{Journal, Playback, Recorder, Simulation, audit, verify, verify_in_parallel};

/// As in `waystone-replay`.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SEEKS: usize = 200;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<ExitCode> {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse::<u32>().ok());
    let [minutes, bots, seed] = [60, 200, 1].map(|usual| numbers.next().unwrap_or(usual).max(1));
    let (folder, mut census) = (tempfile::tempdir()?, Census::default());
    let path = folder.path().join("hour.replay");
    let (hashes, seconds) = timed(|| record(&path, minutes * 1_200, bots, seed, &mut census))?;
    println!("simulate minutes={minutes} bots={bots} seconds={seconds:.2}");
    let (bot, monster) = (census.stillest_bot.0 / 20, census.stillest_monster.0 / 20);
    println!(
        "census missing={:?} stillest_bot_s={bot} stillest_monster_s={monster}",
        census.missing()
    );
    let bytes = fs::metadata(&path)?.len();
    let rate = bytes as f64 / 1e3 / f64::from(bots) / (f64::from(minutes) / 60.0);
    println!("size bytes={bytes} kb_per_player_hour={rate:.1}");

    let journal = Journal::at(&path);
    let report = |threads: usize, seconds: f64| {
        let times = f64::from(minutes) * 60.0 / seconds;
        println!("verify threads={threads} seconds={seconds:.2} times_real_time={times:.0}");
    };
    report(1, timed(|| Ok(verify(&journal, |_| {})?))?.1);
    let (threads, began) = (thread::available_parallelism()?, Instant::now());
    verify_in_parallel(&journal, threads, |_| {})?;
    report(threads.get(), began.elapsed().as_secs_f64());
    let (books, seconds) = timed(|| Ok(audit(&journal, |_| {})?))?;
    println!(
        "audit seconds={seconds:.2} balanced={} made={}",
        books.balanced(),
        books.all_items().made
    );
    let mut wrong = seek("seek", &journal, &hashes)?;
    // The viewer plays a replay through in the background, for its timeline.
    let journal = journal.with_waypoints();
    let mut survey = Playback::open(&journal)?.without_snapshots();
    let (_, seconds) = timed(|| {
        while survey.step()? {}
        Ok(())
    })?;
    println!("survey seconds={seconds:.2}");
    wrong += seek("seek_with_waypoints", &journal, &hashes)?;
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("memory peak={}", peak.replace([' ', '\t'], ""));
    }
    let incomplete = minutes >= 60 && !census.missing().is_empty();
    let failed = incomplete || census.anyone_was_stuck() || !books.balanced() || wrong > 0;
    Ok(ExitCode::from(u8::from(failed)))
}

/// Returns the hash at each tick.
fn record(path: &Path, ticks: u32, bots: u32, seed: u32, census: &mut Census) -> Result<Vec<Hash>> {
    let atlas = Atlas::new(seed.into(), census::game())?;
    let mut simulation = Simulation::new(atlas, Profile::Play, bots);
    let mut recorder = Recorder::new(File::create(path)?, simulation.realm())?;
    let mut hashes = vec![simulation.realm().hash()];
    for _ in 0..ticks {
        simulation.step();
        recorder.record(simulation.realm(), simulation.inputs())?;
        census.take(simulation.realm(), simulation.inputs());
        hashes.push(simulation.realm().hash());
    }
    recorder.finish()?;
    Ok(hashes)
}

/// Returns how many seeks missed their hash. Every other one is to a keyframe's tick, which is the
/// longest way from the keyframe or waypoint before.
fn seek(name: &str, journal: &Journal, hashes: &[Hash]) -> Result<usize> {
    let (mut playback, opening) = timed(|| Ok(Playback::open(journal)?))?;
    let (mut rng, mut times, mut wrong) = (Rng::new(1, 1), Vec::new(), 0);
    for turn in 0..SEEKS {
        let tick = rng.below(hashes.len() as u32) as usize;
        let tick = if turn % 2 == 0 { tick } else { tick / 600 * 600 };
        times.push(timed(|| Ok(playback.seek(Tick(tick as u64))?))?.1 * 1e3);
        wrong += usize::from(playback.world().hash() != hashes[tick]);
    }
    times.sort_by(f64::total_cmp);
    let (open, median, worst) = (opening * 1e3, times[SEEKS / 2], times[SEEKS - 1]);
    println!(
        "{name} open_ms={open:.0} median_ms={median:.0} worst_ms={worst:.0} wrong_hashes={wrong}"
    );
    Ok(wrong)
}

/// The result, and the CPU seconds that it took.
fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = ThreadTime::now();
    Ok((work()?, start.elapsed().as_secs_f64()))
}
