//! The `why`, `branch` and `content` commands.

use std::io::{self, Write};

use serde_json::{Value, json};
use waystone_content::Source;
use waystone_core::Tick;
use waystone_replay::{Answer, Change, Journal, Question, Replay, counted};

use crate::arguments::{Branch, Content, Why};
use crate::console::{Console, Outcome};
use crate::files::{replace, shown};
use crate::inspect::{line_json, time_json, timed};
use crate::write::SECRETS;

pub(crate) fn why(console: &mut Console, arguments: &Why) -> Outcome {
    let journal = Journal::at(&arguments.source.path);
    let tick = match arguments.tick {
        Some(when) => when.tick(&journal)?,
        None => *journal.span()?.end(),
    };
    let mut question = Question::new(&arguments.unit, &arguments.field, tick);
    question.from = arguments.from.map(|when| when.tick_from(&journal)).transpose()?;
    (question.zone, question.limit) = (arguments.zone, arguments.limit as usize);
    if let Some(from) = question.from.filter(|&from| from > tick) {
        return Err(format!("--from is tick {from}, which is after --tick {tick}").into());
    }
    let answer = waystone_replay::why(&journal, &question, |_| true)?;
    answer.divergence.iter().for_each(|divergence| console.warn(divergence));
    let Answer { unit, words, value, changes, from, has_earlier, .. } = &answer;
    let field = waystone_core::clean_text(&arguments.field, usize::MAX);
    console.say(format_args!("at tick {tick}, the {field} of {unit} is {words}"))?;
    changes.iter().try_for_each(|change| tell(console, change))?;
    let more = if *has_earlier {
        "; --from and --limit look further"
    } else {
        ", where the journal begins"
    };
    console.say(format_args!("\n{} since tick {from}{more}", counted(changes.len(), "change")))?;
    let changes = Value::from_iter(changes.iter().map(change_json));
    console.conclude(
        true,
        json!({ "unit": unit, "field": field, "tick": tick, "value": value, "first_tick": from, "changes": changes }),
    )
}

fn tell(console: &mut Console, change: &Change) -> io::Result<()> {
    console.say(timed(format_args!("\nt={} {}", change.tick, change.text), change.time))?;
    change
        .events
        .iter()
        .try_for_each(|line| console.say(format_args!("  event  {}", line.text)))?;
    change.earlier.iter().try_for_each(|line| console.say(format_args!("  after  {line}")))?;
    for input in &change.inputs {
        let held = if input.held { " (from before)" } else { "" };
        console.say(format_args!("  input  t={} {}{held}", input.tick, input.text))?;
    }
    let mut rules = change.rules.iter();
    rules.try_for_each(|it| {
        console.say(format_args!("  rule {} {}: {}", it.rule, it.verdict, it.text))
    })
}

fn change_json(change: &Change) -> Value {
    let Change { tick, time, from, to, text, events, earlier, inputs, rules, .. } = change;
    let [events, earlier] =
        [events, earlier].map(|lines| Value::from_iter(lines.iter().map(line_json)));
    json!({
        "tick": tick, "time": time_json(*time), "from": from, "to": to, "text": text,
        "events": events, "earlier": earlier, "inputs": inputs, "rules": rules,
    })
}

pub(crate) fn branch(console: &mut Console, arguments: &Branch) -> Outcome {
    let (journal, out) = (Journal::at(&arguments.source.path), &arguments.out);
    let (ticks, mut is_live) = (arguments.range.within(&journal)?, journal.has_segments());
    console.expect(ticks.clone());
    let branch = waystone_replay::branch(&journal, ticks, |world| {
        is_live |= world.time().is_some();
        console.reached(world.tick());
    })?;
    replace(out, journal.path(), |mut file| Ok(file.write_all(branch.scenario(&[]).as_bytes())?))?;
    if is_live && branch.holds_secrets() {
        console.warn(format_args!(
            "this branch {SECRETS}; a branch of a clip made with --zone holds none"
        ));
    }
    let (first, last, hash) = (branch.first_tick(), branch.realm().tick(), branch.realm().hash());
    console.say(format_args!(
        "wrote {out:?}, which plays from tick {first} to {last}, and ends with hash {hash}"
    ))?;
    console.conclude(
        true,
        json!({ "first_tick": first, "last_tick": last, "hash": hash, "secrets": branch.holds_secrets() }),
    )
}

pub(crate) fn content(console: &mut Console, arguments: &Content) -> Outcome {
    let (journal, out) = (Journal::at(&arguments.source.path), &arguments.out);
    let replay = match arguments.tick {
        Some(when) => Replay::at(&journal, when.tick(&journal)?)?,
        None => Replay::open(&journal)?,
    };
    let (world, tick) = (replay.world(), replay.world().tick());
    let (game, hash) = (world.atlas().content(), world.atlas().content_hash());
    let files = waystone_content::export(game);
    let loaded = waystone_content::load_sources(
        files.iter().map(|(name, bytes)| Source::new(name, &**bytes)),
    );
    let written = waystone_content::write_game(out, files)?;
    console
        .say(format_args!("wrote the game of tick {tick} in {}; its hash is {hash}", shown(out)))?;

    let is_exact = loaded.is_ok_and(|loaded| loaded.hash() == hash);
    if !is_exact {
        console.warn(
            "these files do not load to that hash, as the game holds something that no file can",
        );
    }
    if world.realm().is_none() {
        console.warn("a replay of one zone has no loot tables, so neither has this game");
    }
    for (file, kind) in waystone_content::missing_assets(game, out) {
        console
            .warn(format_args!("a journal holds no {kind}s, so copy in {}", shown(file.as_ref())));
    }
    if arguments.tick.is_none()
        && let Ok(late) = Replay::near(&journal, Tick(u64::MAX))
        && late.world().atlas().content_hash() != hash
    {
        console.warn(format_args!(
            "the game is another by tick {}; --tick picks which",
            late.world().tick()
        ));
    }
    console.conclude(is_exact, json!({ "hash": hash, "tick": tick, "files": written.len() }))
}
