//! The `audit` command.

use serde_json::json;
use waystone_replay::{Account, Audit, FindingKind, History};

use crate::arguments;
use crate::console::{Console, Outcome};
use crate::inspect::{extent, line_json, timed};

pub(crate) fn audit(console: &mut Console, arguments: &arguments::Audit) -> Outcome {
    let journal = console.open(&arguments.source.path);
    let mut history = arguments.item.map(History::of);
    let mut audit = waystone_replay::audit(&journal, |world| {
        history.iter_mut().for_each(|history| history.follow(world));
        console.reached(world.tick());
    })?;
    if arguments.other_worlds {
        audit.findings.retain(|finding| finding.kind != FindingKind::ChangedOffline);
    }
    let (mut summary, items) = (extent(&audit.extent), audit.all_items());
    match history {
        Some(history) if history.is_empty() => {
            let (path, serial) = (&arguments.source.path, history.serial);
            return Err(format!("no item in {path:?} has the serial {serial}").into());
        }
        Some(History { opening, lines, .. }) => {
            opening.iter().try_for_each(|line| console.say(line))?;
            lines.iter().try_for_each(|line| console.say(timed(line, line.time)))?;
            summary["history"] = lines.iter().map(line_json).collect();
            summary["opening_holders"] = json!(opening);
        }
        None => {
            console.table(&accounts(&audit))?;
            if !audit.interventions.is_empty() {
                console.say("")?;
            }
            audit.interventions.iter().try_for_each(|line| console.say(timed(line, line.time)))?;
        }
    }
    console.say("")?;
    audit.findings.iter().try_for_each(|finding| console.say(finding))?;
    let (first, last) = (audit.extent.first_tick, audit.extent.last_tick);
    let verdict = if audit.balanced() { "balance" } else { "do NOT balance" };
    console.say(format_args!("the books of ticks {first} to {last} {verdict}"))?;
    for (key, value) in [
        ("balanced", json!(audit.balanced())),
        ("made", json!(items.made + items.brought)),
        ("destroyed", json!(items.destroyed + items.taken)),
        ("opening", json!(items.opening)),
        ("held", json!(items.held)),
        ("gold", serde_json::to_value(audit.gold)?),
        ("items", serde_json::to_value(&audit.items)?),
        ("findings", json!(audit.findings)),
        ("interventions", audit.interventions.iter().map(line_json).collect()),
    ] {
        summary[key] = value;
    }
    console.conclude(audit.balanced(), summary)
}

fn accounts(audit: &Audit) -> Vec<[String; 7]> {
    let row = |name: &str, account: &Account| {
        let Account { opening, made, brought, destroyed, taken, held, .. } = account;
        let sums = [opening, made, brought, destroyed, taken, held];
        std::array::from_fn(
            |column| if column == 0 { name.into() } else { sums[column - 1].to_string() },
        )
    };
    let head = ["", "opening", "+ made", "+ brought", "- destroyed", "- taken", "= held"];
    let items = audit.items.iter().map(|(item, account)| row(item.0.as_str(), account));
    [head.map(String::from), row("gold", &audit.gold)].into_iter().chain(items).collect()
}
