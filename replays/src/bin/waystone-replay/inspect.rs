//! The commands that read one journal.

use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::thread;
use std::time::SystemTime;

use serde::Serialize;
use serde_json::{Value, json};
use waystone_core::{Hash, TICKS_PER_SECOND, Tick};
use waystone_replay::{
    Ending, Error, Line, Playback, Problem, ReplayWorld, Story, Verified, When, verify_in_parallel,
};

use crate::arguments::{Events, Source, State};
use crate::console::{Console, Outcome};

/// Each holds a world, which may be large.
const MOST_THREADS: NonZeroUsize = NonZeroUsize::new(8).unwrap();

pub(crate) fn verify(console: &mut Console, source: &Source) -> Outcome {
    let journal = console.open(&source.path);
    let (cores, bar) =
        (thread::available_parallelism().unwrap_or(NonZeroUsize::MIN), console.bar());
    let verified = verify_in_parallel(&journal, cores.min(MOST_THREADS), |ticks| bar.inc(ticks))?;
    let Verified { first_tick, last_tick, hash, ending, .. } = &verified;
    console
        .say(format_args!("ticks {first_tick} to {last_tick} verify; the last hash is {hash}"))?;
    if !ending.complete {
        console.say(format_args!("the journal is {}", completeness(ending)))?;
    }
    console.conclude(true, extent(&verified))
}

pub(crate) fn info(console: &mut Console, source: &Source) -> Outcome {
    let journal = console.open(&source.path);
    let mut last_rules = None;
    let info = waystone_replay::info(&journal, |world| {
        last_rules = Some(world.atlas().rules());
        console.reached(world.tick());
    })?;
    let last_rules = last_rules.unwrap_or(info.rules);
    let adopted = if last_rules == info.rules {
        String::new()
    } else {
        format!(", and {last_rules} at its end")
    };
    info.divergence.iter().for_each(|divergence| console.warn(divergence));
    let Verified { first_tick, last_tick, hash, ending, .. } = &info.extent;
    let seconds = (last_tick.0 - first_tick.0) / u64::from(TICKS_PER_SECOND);
    let length = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    let names = Vec::from_iter(info.players.iter().map(|name| name.0.as_str()));
    let more = if names.len() > 12 { ", ..." } else { "" };
    let rows = [
        ("format", info.format.to_string()),
        ("rules", format!("{}{adopted}", info.rules)),
        ("holds", info.zone.map_or("a whole realm".into(), |zone| format!("zone {zone} alone"))),
        ("seed", info.seed.to_string()),
        ("content", info.content.to_string()),
        ("ticks", format!("{first_tick} to {last_tick} ({length})")),
        (
            "clock",
            info.times
                .map_or("none".into(), |(a, b)| format!("{} to {}", When::Time(a), When::Time(b))),
        ),
        ("hash", hash.to_string()),
        ("ending", completeness(ending)),
        ("players", format!("{}, at most {} at once", names.len(), info.players_peak)),
        ("names", names[..names.len().min(12)].join(", ") + more),
    ];
    rows.iter().try_for_each(|(label, value)| console.say(format_args!("{label:8} {value}")))?;
    let mut summary = extent(&info.extent);
    for (key, value) in [
        ("format", json!(info.format)),
        ("rules", json!(info.rules)),
        ("last_rules", json!(last_rules)),
        ("zone", json!(info.zone)),
        ("seed", json!(info.seed)),
        ("content", json!(info.content)),
        ("first_time", time_json(info.times.map(|it| it.0))),
        ("last_time", time_json(info.times.map(|it| it.1))),
        ("players", json!(names)),
        ("players_peak", json!(info.players_peak)),
    ] {
        summary[key] = value;
    }
    console.conclude(true, summary)
}

pub(crate) fn state(console: &mut Console, arguments: &State) -> Outcome {
    #[derive(Serialize)]
    struct Shown<'a> {
        tick: Tick,
        #[serde(skip_serializing_if = "Value::is_null")]
        time: Value,
        hash: Hash,
        #[serde(flatten)]
        world: &'a ReplayWorld,
    }
    let path = &arguments.source.path;
    let journal = waystone_replay::Journal::at(path);
    let mut playback = Playback::open(&journal)?;
    let (first, last) = (playback.first_tick(), playback.last_tick());
    let tick = arguments.tick.map_or(Ok(last), |when| when.tick(&journal))?;
    playback.seek(tick)?;
    playback.fault().iter().for_each(|fault| console.warn(fault));
    if playback.tick() != tick {
        let error = Error::from(Problem::NoSuchTick { tick, first, last });
        return Err(error.in_file(path).into());
    }
    let world = playback.world();
    let shown = Shown { tick, time: time_json(world.time()), hash: world.hash(), world };
    let text = if console.json { serde_json::to_string } else { serde_json::to_string_pretty };
    console.print(text(&shown)?)?;
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn events(console: &mut Console, arguments: &Events) -> Outcome {
    let journal = console.open(&arguments.source.path);
    let (from, to) = arguments.range.ends(&journal)?;
    let mut story = Story::open(&journal, from.unwrap_or_default(), to.unwrap_or(Tick(u64::MAX)))?;
    if let Some(player) = arguments.player {
        story = story.about(player, arguments.foes)?;
    }
    let mut count = 0_u64;
    while let Some(line) = story.next().transpose()? {
        console.reached(story.tick());
        count += 1;
        if console.json {
            console.print(line_json(&line))
        } else {
            console.print(timed(&line, line.time))
        }?;
    }
    if let Some(from) = from.filter(|&from| from > story.tick()) {
        let (first, last) = journal.span()?.into_inner();
        let error = Error::from(Problem::NoSuchTick { tick: from, first, last });
        return Err(error.in_file(journal.path()).into());
    }
    if let Some(player) = arguments.player.filter(|_| count == 0) {
        console.warn(format_args!("no event in these ticks names {player}"));
    }
    console.conclude(true, json!({ "events": count }))
}

pub(crate) fn line_json(Line { tick, zone, event, text, time, .. }: &Line) -> Value {
    let (kind, time) = (event.kind().to_string(), time_json(*time));
    json!({ "tick": tick, "time": time, "zone": zone, "kind": kind, "text": text, "event": event })
}

pub(crate) fn time_json(time: Option<SystemTime>) -> Value {
    json!(time.map(|time| When::Time(time).to_string()))
}

/// `text`, and then the time if there is one.
pub(crate) fn timed(text: impl std::fmt::Display, time: Option<SystemTime>) -> String {
    time.map_or_else(|| text.to_string(), |time| format!("{text}  {}", When::Time(time)))
}

pub(crate) fn extent(verified: &Verified) -> Value {
    json!({
        "first_tick": verified.first_tick,
        "last_tick": verified.last_tick,
        "hash": verified.hash,
        "complete": verified.ending.complete,
        "end_offset": verified.ending.offset,
        "torn_bytes": verified.ending.torn_bytes,
    })
}

fn completeness(ending: &Ending) -> String {
    let Ending { file, offset, torn_bytes, .. } = ending;
    match (ending.complete, torn_bytes) {
        (true, _) => "complete".into(),
        (_, 0) => format!(
            "not complete: it ends at byte {offset} of {file}, and its writer had not finished"
        ),
        _ => format!(
            "not complete: it ends at byte {offset} of {file}, before a torn tail of {torn_bytes} bytes"
        ),
    }
}
