//! The commands that write a replay.

use std::io::Write;
use std::path::Path;

use rayon::prelude::*;
use serde_json::json;
use waystone_content::Report;
use waystone_core::content::Land;
use waystone_core::{Atlas, Hash, LandId, Tick, Word, Zone, ZoneId, ZoneJob};
use waystone_replay::{Error, Journal, Problem, Recorder, Recording, Replay, Scenario, Simulation};

use crate::arguments::{Clip, Record, Simulate};
use crate::console::{Console, Outcome};
use crate::files::{quoted, replace, write_to};
use crate::test::game_of;

/// What is said of a whole realm that is taken from a server.
pub(crate) const SECRETS: &str =
    "holds secrets: chat, loot tables, and the state that predicts the server's loot";

pub(crate) fn simulate(console: &mut Console, arguments: &Simulate) -> Outcome {
    let content =
        waystone_content::load_or_default_under(arguments.rules, arguments.content.as_deref())?;
    let atlas = Atlas::under(arguments.rules, arguments.seed, content)?;
    atlas.warnings().for_each(|warning| console.warn(warning));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.into()).build()?;
    let mut simulation = Simulation::new(atlas, arguments.profile, arguments.bots);
    console.expect(Tick(0)..=Tick(arguments.ticks));
    // It is written in place, so that a viewer can follow it.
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

pub(crate) fn record(console: &mut Console, arguments: &Record) -> Outcome {
    let game = arguments.content.as_deref().map(waystone_content::load).transpose()?;
    let with_hint = |report: Report| match other_game(arguments) {
        Some(hint) => format!("{report}\nhelp: {hint}"),
        None => report.to_string(),
    };
    let loaded = match arguments.rules {
        Some(rules) => Scenario::load_under(rules, &arguments.scenario, game),
        None => Scenario::load(&arguments.scenario, game),
    };
    let mut scenario = loaded.map_err(with_hint)?;
    scenario.realm().atlas().warnings().for_each(|warning| console.warn(warning));
    console.expect(scenario.realm().tick()..=scenario.last_tick());
    let mut recording = Recording::of(&scenario)?;
    while scenario.step().map_err(with_hint)? {
        recording.add(&scenario)?;
        console.reached(scenario.realm().tick());
    }
    if scenario.may_mean_other_monsters() {
        console.warn(
            "monsters' numbers in the default game differ from the first release's; \
             if this was written for that, add --rules 1, or else name monsters by kind",
        );
    }
    for unmet in scenario.unmet() {
        console.warn(format_args!(
            "line {} is not met: at tick {}, {}",
            unmet.line, unmet.tick, unmet.found
        ));
    }
    if !scenario.unmet().is_empty()
        && let Some(hint) = other_game(arguments)
    {
        console.warn(hint);
    }
    let bytes = recording.finish()?;
    replace(&arguments.out, &arguments.scenario, |mut file| Ok(file.write_all(&bytes)?))?;
    wrote(console, &arguments.out, scenario.realm().tick(), scenario.realm().hash())
}

/// What to add, if `record` takes the built-in game where `test` would find another.
fn other_game(Record { scenario, content, .. }: &Record) -> Option<String> {
    let is_built_in = content.is_none() && Scenario::needs_a_game(scenario);
    let dir = quoted(&is_built_in.then(|| game_of(scenario))??);
    Some(format!("this used the built-in game; for the one that `test` uses, add --content {dir}"))
}

pub(crate) fn clip(console: &mut Console, arguments: &Clip) -> Outcome {
    let journal = Journal::at(&arguments.source.path);
    let (from, to) = arguments.range.within(&journal)?.into_inner();
    let zone = arguments.zone.map(|zone| find_zone(&journal, zone, from, to)).transpose()?;
    console.expect(from..=to);
    let (mut focus, mut is_live) = (journal.focus()?.unwrap_or_default(), false);
    focus.player = arguments.follow.or(focus.player);
    let clipped = replace(&arguments.out, journal.path(), |file| {
        waystone_replay::clip_on(focus, &journal, from..=to, zone, file, |world| {
            is_live |= world.realm().is_some() && world.time().is_some();
            console.reached(world.tick())
        })
    })?;
    if zone.is_none() && (is_live || journal.has_segments()) {
        console.warn(format_args!("this clip {SECRETS}; --zone leaves them out"));
    }
    wrote(console, &arguments.out, clipped.last_tick, clipped.hash)
}

/// The zone with this number, or the first copy of this land that the range has.
fn find_zone(journal: &Journal, zone: Word, from: Tick, to: Tick) -> Result<ZoneId, Error> {
    if let Ok(number) = zone.as_str().parse() {
        return Ok(ZoneId(number));
    }
    let mut replay = Replay::at(journal, from)?;
    let lands = &replay.world().atlas().content().lands;
    let named = |&(id, land): &(&LandId, &Land)| id.0 == zone || land.name == zone.as_str();
    let land = lands.iter().find(named).map(|(&id, _)| id);
    let lands = Vec::from_iter(lands.keys().map(LandId::to_string)).join(", ");
    let why = loop {
        let copies = replay.world().zones().filter(|copy| Some(copy.land()) == land);
        match Vec::from_iter(copies.map(Zone::id))[..] {
            [] if land.is_none() => break format!("there is no land {zone}; there are {lands}"),
            [] if replay.world().tick() < to && replay.step()? => {}
            [] => break format!("there is no copy of {zone} in these ticks"),
            [only] => return Ok(only),
            ref many => {
                let many = Vec::from_iter(many.iter().take(20).map(ZoneId::to_string)).join(", ");
                break format!("{zone} has several copies; give one of their numbers: {many}");
            }
        }
    };
    Err(Error::from(Problem::Refused(why)).in_file(journal.path()))
}

fn wrote(console: &mut Console, path: &Path, last_tick: Tick, hash: Hash) -> Outcome {
    console.say(format_args!("wrote {path:?}, which ends at tick {last_tick} with hash {hash}"))?;
    console.conclude(true, json!({ "last_tick": last_tick, "hash": hash }))
}
