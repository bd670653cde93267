//! The `net-sim` command.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use indicatif::ProgressBar;
use net_sim::{Bug, Conditions, Coverage, Trial};
use rayon::prelude::*;
use serde_json::{Value, json};
use waystone_core::Content;
use waystone_core::bot::Profile;

const EXAMPLES: &str = "Examples:
  net-sim --seeds 0..100
  net-sim --seeds 0..100 --content content/examples/arena --short-fights
  net-sim measure --profile roam --count 500 --delay-ms 50 --loss 10";

/// Runs Waystone's server and clients in virtual time, with faults, from one seed.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// The seeds from A up to, but without, B; or one seed
    #[arg(long, value_name = "A..B", required = true, value_parser = seeds)]
    seeds: Option<Range<u64>>,
    /// Let only the network fail, and not servers, disks or the store
    #[arg(long)]
    network_only: bool,
    /// A folder of content [default: the embedded game]
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
    /// Let each seed cut monsters' health and timers, so that runs reach a boss's last phase
    #[arg(long)]
    short_fights: bool,
    /// Plant a bug, to see it caught: saves leave out one side of each trade
    #[arg(long)]
    plant_half_trade: bool,
    /// Plant a bug, to see it caught: a server that has lost its lease goes on confirming
    #[arg(long, conflicts_with = "plant_half_trade")]
    plant_no_fencing: bool,
    /// Where a failing seed leaves its journals
    #[arg(long, value_name = "DIR", default_value = "net-sim-failures")]
    out: PathBuf,
    /// End with the result as one line of JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Measure what bots receive and draw, against what the server had
    Measure(Measure),
}

#[derive(Args)]
struct Measure {
    /// How the bots behave
    #[arg(long, value_name = "NAME", default_value = "roam", value_parser = net_bots::profile_parser())]
    profile: Profile,
    /// How many bots
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    count: u32,
    /// How long they play first
    #[arg(long, value_name = "S", default_value_t = 10)]
    warm_up: u16,
    /// How long they are measured
    #[arg(long, value_name = "S", default_value_t = 30, value_parser = clap::value_parser!(u16).range(5..))]
    seconds: u16,
    /// The delay each way
    #[arg(long, value_name = "MS", default_value_t = 0)]
    delay_ms: u16,
    /// The loss each way
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..100))]
    loss: u32,
    /// The world's and the bots' seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A folder of content [default: the embedded game]
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
    /// Leave only the first land's boss to hunt, with health for this many. Use the profile `dungeon`
    #[arg(long)]
    at_boss: bool,
    /// The bots ask for a snapshot in every tick, as the first released client gets
    #[arg(long)]
    every_tick: bool,
}

fn load(content: Option<&Path>) -> Result<Content, String> {
    waystone_content::load_or_default(content).map_err(|report| report.to_string())
}

fn seeds(text: &str) -> Result<Range<u64>, &'static str> {
    let range = match text.split_once("..") {
        Some((from, to)) => from.parse().ok().zip(to.parse().ok()),
        None => text.parse().ok().and_then(|seed: u64| Some((seed, seed.checked_add(1)?))),
    };
    range
        .filter(|(from, to)| from < to)
        .map(|(from, to)| from..to)
        .ok_or("give a range such as 0..100, or one seed")
}

fn sweep(arguments: &Arguments, seeds: Range<u64>) -> Result<Value, String> {
    let content = load(arguments.content.as_deref())?;
    let runs = seeds.end - seeds.start;
    let bar = ProgressBar::new(runs);
    let run = |seed: u64| {
        let mut trial = Trial::new(seed);
        trial.crashes = !arguments.network_only;
        trial.short_fights = arguments.short_fights;
        trial.bug = (arguments.plant_half_trade.then_some(Bug::HalfTrade))
            .or(arguments.plant_no_fencing.then_some(Bug::NoFencing));
        let outcome = net_sim::run_on(content.clone(), trial);
        bar.inc(1);
        outcome.map_or_else(
            |failure| {
                let folder = arguments.out.join(format!("seed-{seed}"));
                let kept = failure.save(&folder).map_or_else(
                    |error| format!("cannot be saved: {error}"),
                    |()| format!("are in {}", folder.display()),
                );
                bar.suspend(|| {
                    eprintln!("seed {seed} fails: {}\nIts journals {kept}", failure.complaint)
                });
                (Coverage::default(), vec![seed])
            },
            |coverage| (coverage, Vec::new()),
        )
    };
    let (total, failed) =
        seeds.into_par_iter().map(run).reduce(Default::default, |mut all, one| {
            all.0.add(&one.0);
            all.1.extend(one.1);
            all
        });
    bar.finish_and_clear();
    let mut result = json!({
        "runs": runs,
        "failures": failed.len(),
        "failed_seeds": failed,
        "simulated_seconds": total.simulated_seconds,
        "fingerprint": format!("{:016x}", total.fingerprint),
        "counts": total.counts,
    });
    if arguments.content.is_some() {
        (result["parts"], result["parts_missed"]) =
            (json!(total.parts), json!(total.parts_missed()));
    }
    Ok(result)
}

fn measure(arguments: &Measure) -> Result<Value, String> {
    let mut conditions = Conditions::new(arguments.profile, arguments.count);
    conditions.content = load(arguments.content.as_deref())?;
    (conditions.seed, conditions.at_boss) = (arguments.seed, arguments.at_boss);
    (conditions.warm_up_seconds, conditions.seconds) =
        (arguments.warm_up.into(), arguments.seconds.into());
    (conditions.delay_ms, conditions.loss_percent) = (arguments.delay_ms.into(), arguments.loss);
    conditions.every_tick = arguments.every_tick;
    Ok(json!(net_sim::measure(&conditions)?))
}

fn print(result: &Value, out: &mut impl Write) -> io::Result<()> {
    for (key, value) in result.as_object().into_iter().flatten() {
        match value {
            Value::Object(_) => print(value, out)?,
            _ => writeln!(
                out,
                "{:<28}{}",
                key.replace('_', " "),
                value.to_string().trim_matches('"')
            )?,
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match &arguments.command {
        Some(Command::Measure(arguments)) => measure(arguments),
        None => sweep(&arguments, arguments.seeds.clone().unwrap_or_default()),
    };
    let Ok(result) = result.inspect_err(|error| eprintln!("error: {error}")) else {
        return ExitCode::FAILURE;
    };
    let mut out = io::stdout();
    _ = if arguments.json { writeln!(out, "{result}") } else { print(&result, &mut out) };
    ExitCode::from(u8::from(result["failures"].as_u64().is_some_and(|failures| failures > 0)))
}
