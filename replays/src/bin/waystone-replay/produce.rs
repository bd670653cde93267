//! The commands that write a replay.

use std::fs::File;
use std::path::Path;

use rayon::prelude::*;
use serde_json::json;
use waystone_core::{Atlas, Hash, Tick, ZoneJob};
use waystone_replay::{Error, Recorder, Simulation};

use crate::arguments::Simulate;
use crate::console::{Console, Outcome};

pub(crate) fn simulate(console: &mut Console, arguments: &Simulate) -> Outcome {
    let content = waystone_content::load_or_default(arguments.content.as_deref())?;
    let atlas = Atlas::new(arguments.seed, content)?;
    atlas.warnings().for_each(|warning| console.warn(warning));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.into()).build()?;
    let mut simulation = Simulation::new(atlas, arguments.profile, arguments.bots);
    console.expect(Tick(0)..=Tick(arguments.ticks));
    write_to(&arguments.out, |file| {
        let mut recorder = Recorder::new(file, simulation.realm())?;
        for _ in 0..arguments.ticks {
            simulation.step_with(|zones| {
                if arguments.threads > 1 {
                    pool.install(|| zones.par_iter_mut().for_each(ZoneJob::run));
                }
            });
            recorder.record(simulation.realm(), simulation.inputs())?;
            console.reached(simulation.realm().tick());
        }
        recorder.finish()
    })?;
    wrote(console, &arguments.out, simulation.realm().tick(), simulation.realm().hash())
}

fn write_to<T>(path: &Path, write: impl FnOnce(File) -> Result<T, Error>) -> Result<T, Error> {
    File::create(path).map_err(Error::from).and_then(write).map_err(|error| error.in_file(path))
}

fn wrote(console: &mut Console, path: &Path, last_tick: Tick, hash: Hash) -> Outcome {
    console.say(format_args!("wrote {path:?}, which ends at tick {last_tick} with hash {hash}"))?;
    console.conclude(true, json!({ "last_tick": last_tick, "hash": hash }))
}
