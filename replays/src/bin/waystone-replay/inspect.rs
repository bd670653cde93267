//! The commands that read one journal.

use std::process::ExitCode;

use serde::Serialize;
use serde_json::{Value, json};
use waystone_core::{Hash, TICKS_PER_SECOND, Tick};
use waystone_replay::{Ending, Error, Line, Playback, Problem, ReplayWorld, Story, Verified};

use crate::arguments::{Events, Range, Source, State};
use crate::console::{Console, Outcome};

pub(crate) fn verify(console: &mut Console, source: &Source) -> Outcome {
    let journal = console.open(&source.path);
    let verified = waystone_replay::verify(&journal, |world| console.reached(world.tick()))?;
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
    let info = waystone_replay::info(&journal, |world| console.reached(world.tick()))?;
    info.divergence.iter().for_each(|divergence| console.warn(divergence));
    let Verified { first_tick, last_tick, hash, ending, .. } = &info.extent;
    let seconds = (last_tick.0 - first_tick.0) / u64::from(TICKS_PER_SECOND);
    let length = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    let names = Vec::from_iter(info.players.iter().map(|name| name.0.as_str()));
    let more = if names.len() > 12 { ", ..." } else { "" };
    let rows = [
        ("format", info.format.to_string()),
        ("rules", info.rules.to_string()),
        ("holds", info.zone.map_or("a whole realm".into(), |zone| format!("zone {zone} alone"))),
        ("seed", info.seed.to_string()),
        ("content", info.content.to_string()),
        ("ticks", format!("{first_tick} to {last_tick} ({length})")),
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
        ("zone", json!(info.zone)),
        ("seed", json!(info.seed)),
        ("content", json!(info.content)),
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
        hash: Hash,
        #[serde(flatten)]
        world: &'a ReplayWorld,
    }
    let path = &arguments.source.path;
    let mut playback = Playback::open(&waystone_replay::Journal::at(path))?;
    let (first, last) = (playback.first_tick(), playback.last_tick());
    let tick = arguments.tick.map_or(last, Tick);
    playback.seek(tick)?;
    playback.fault().iter().for_each(|fault| console.warn(fault));
    if playback.tick() != tick {
        let error = Error::from(Problem::NoSuchTick { tick, first, last });
        return Err(error.in_file(path).into());
    }
    let shown = Shown { tick, hash: playback.world().hash(), world: playback.world() };
    let text = if console.json { serde_json::to_string } else { serde_json::to_string_pretty };
    console.print(text(&shown)?)?;
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn events(console: &mut Console, arguments: &Events) -> Outcome {
    let journal = console.open(&arguments.source.path);
    let Range { from, to } = arguments.range;
    let mut story = Story::open(&journal, Tick(from.unwrap_or(0)), Tick(to.unwrap_or(u64::MAX)))?;
    let mut count = 0_u64;
    while let Some(line) = story.next().transpose()? {
        console.reached(story.tick());
        if arguments.player.is_none_or(|player| line.players.contains(&player)) {
            count += 1;
            if console.json { console.print(line_json(&line)) } else { console.print(line) }?;
        }
    }
    if let Some(from) = from.map(Tick).filter(|&from| from > story.tick()) {
        let (first, last) = journal.span()?.into_inner();
        let error = Error::from(Problem::NoSuchTick { tick: from, first, last });
        return Err(error.in_file(journal.path()).into());
    }
    if let Some(player) = arguments.player.filter(|_| count == 0) {
        console.warn(format_args!("no event in these ticks names {player}"));
    }
    console.conclude(true, json!({ "events": count }))
}

pub(crate) fn line_json(Line { tick, zone, event, text, .. }: &Line) -> Value {
    let kind = event.kind().to_string();
    json!({ "tick": tick, "zone": zone, "kind": kind, "text": text, "event": event })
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
