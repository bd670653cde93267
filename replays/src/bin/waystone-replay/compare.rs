//! The commands that compare two runs: `diff` and `rerun`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use serde_json::json;
use waystone_replay::{Comparison, Journal, Replay};

use crate::arguments::{Diff, Rerun};
use crate::console::{Console, Outcome};

/// How many differences are spelt out.
const SHOWN: usize = 40;

pub(crate) fn diff(console: &mut Console, arguments: &Diff) -> Outcome {
    let (left, right) = (console.open(&arguments.left), Journal::at(&arguments.right));
    let Comparison { ticks, differences, inputs, divergences, .. } =
        waystone_replay::compare(&left, &right, |world| console.reached(world.tick()))?;
    divergences.iter().for_each(|divergence| console.warn(divergence));
    let ((first, last), same) = (ticks.into_inner(), differences.is_empty());
    if same {
        console.say(format_args!(
            "they are the same in all the ticks they share, {first} to {last}"
        ))?;
    } else {
        console.say(format_args!("they first differ at tick {last}"))?;
    }
    for (inputs, path) in inputs.iter().zip([&arguments.left, &arguments.right]) {
        for input in inputs {
            console.say(format_args!("only {path:?} has the input {input}"))?;
        }
    }
    differences.iter().take(SHOWN).try_for_each(|difference| console.say(difference))?;
    if differences.len() > SHOWN {
        console.say(format_args!("and {} more; --json gives all", differences.len() - SHOWN))?;
    }
    let summary = json!({
        "tick": (!same).then_some(last),
        "first_tick": first,
        "last_tick": last,
        "inputs": inputs,
        "differences": differences,
    });
    console.conclude(same, summary)
}

pub(crate) fn rerun(console: &mut Console, arguments: &Rerun) -> Outcome {
    let replay = Replay::open(&console.open(&arguments.source.path))?;
    let rules = replay.realm()?.atlas().rules();
    let content = waystone_content::load_or_default_under(rules, arguments.content.as_deref())?;
    if arguments.content.is_none() {
        console.warn("with no --content, this reruns it under the built-in game");
    }
    let outcome =
        waystone_replay::rerun_from(replay, content, |world| console.reached(world.tick()))?;
    let (was, now) = (&outcome.recorded, &outcome.rerun);
    let items = |tally: &waystone_replay::Tally| tally.loot.values().sum();
    let mut rows = vec![["", "recorded", "rerun", "change"].map(String::from)];
    rows.push(row("kills", was.kills, now.kills));
    rows.extend(parts(&was.kills_of, &now.kills_of));
    rows.extend([
        row("deaths", was.deaths, now.deaths),
        row("damage dealt", was.damage_dealt, now.damage_dealt),
        row("damage taken", was.damage_taken, now.damage_taken),
        row("experience", was.experience, now.experience),
        row("gold looted", was.loot_gold, now.loot_gold),
        row("items looted", items(was), items(now)),
    ]);
    rows.extend(parts(&was.loot, &now.loot));
    rows.push(row("commands refused", was.refused, now.refused));
    console.table(&rows)?;
    console.say(outcome.parts_at.map_or("\nevery event is the same".into(), |tick| {
        format!("\nthe events first differ at tick {tick}")
    }))?;
    console.conclude(!arguments.check || outcome.parts_at.is_none(), json!(outcome))
}

fn row(label: impl Display, was: u64, now: u64) -> [String; 4] {
    let change = i128::from(now) - i128::from(was);
    let change = if change == 0 { String::new() } else { format!("{change:+}") };
    [label.to_string(), was.to_string(), now.to_string(), change]
}

fn parts<K: Ord + Display>(was: &BTreeMap<K, u64>, now: &BTreeMap<K, u64>) -> Vec<[String; 4]> {
    let count = |side: &BTreeMap<K, u64>, key| side.get(key).copied().unwrap_or(0);
    let keys = BTreeSet::from_iter(was.keys().chain(now.keys())).into_iter();
    keys.map(|key| row(format_args!("  {key}"), count(was, key), count(now, key))).collect()
}
