//! The `playtest` command.

use std::error::Error;
use std::io;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::{Value, json};
use waystone_core::Rules;
use waystone_replay::Recording;
use waystone_replay::playtest::{
    Bout, Comparison, Fight, FightSummary, Playtest, Run, Summary, causes, clock, figure, page,
    percent,
};

use crate::arguments;
use crate::console::{Console, Outcome};
use crate::files::{self, quoted, shown};

pub(crate) fn playtest(console: &mut Console, arguments: &arguments::Playtest) -> Outcome {
    let folders = Vec::from_iter(
        [arguments.content.as_deref()].into_iter().chain(arguments.against.as_deref().map(Some)),
    );
    let tests =
        folders.into_iter().map(|dir| set_up(dir, arguments)).collect::<Result<Vec<_>, _>>()?;
    console.count(tests.len() * arguments.seeds.clone().count(), "seeds");
    if let Some(monster) = &arguments.fight {
        return fight(console, arguments, monster, &tests);
    }
    let runs =
        tests.iter().map(|test| each_seed(console, arguments, |seed| Ok(Run::play(test, seed)?)));
    let runs = runs.collect::<Result<Vec<_>, _>>()?;
    let summaries =
        Vec::from_iter(tests.iter().zip(&runs).map(|(test, runs)| Summary::of(test, runs)));
    let comparison = (tests.len() == 2)
        .then(|| Comparison::of([0, 1].map(|side| (&tests[side], &runs[side][..]))));
    if let Some(path) = &arguments.out {
        let side = |side: usize| (&tests[side], &runs[side][..], &summaries[side]);
        files::save(path, page(side(0), comparison.as_ref().map(|it| (side(1), it))).as_bytes())?;
    }
    tell(console, &tests[0], &summaries[0])?;
    let result =
        compare(console, json!(summaries[0]), comparison.map(|it| (it, json!(summaries[1]))))?;
    console.say(
        arguments.out.as_deref().map_or("\n--out FILE.html adds plots and maps".into(), |path| {
            format!("\nwrote {}", shown(path))
        }),
    )?;
    console.conclude(true, result)
}

fn set_up(dir: Option<&Path>, arguments: &arguments::Playtest) -> Result<Playtest, Box<dyn Error>> {
    let content = dir.map(|dir| format!(" --content {}", quoted(dir)));
    let rules = (arguments.rules != Rules::LATEST).then(|| format!(" --rules {}", arguments.rules));
    Ok(Playtest {
        name: dir.map_or("the built-in game".into(), shown),
        game: Arc::new(waystone_content::load_or_default_under(arguments.rules, dir)?),
        rules: arguments.rules,
        bots: arguments.bots,
        minutes: arguments.minutes,
        flags: content.into_iter().chain(rules).collect(),
    })
}

/// The results are in the order of the seeds, so nothing that follows depends on the threads.
fn each_seed<T: Send>(
    console: &Console,
    arguments: &arguments::Playtest,
    play: impl Fn(u64) -> Result<T, Box<dyn Error + Send + Sync>> + Sync,
) -> Result<Vec<T>, Box<dyn Error>> {
    let (pool, bar) = (
        rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.count()).build()?,
        console.bar(),
    );
    let seeds = Vec::from_iter(arguments.seeds.clone()).into_par_iter().with_max_len(1);
    let results: Result<_, _> = pool.install(|| seeds.map(&play).inspect(|_| bar.inc(1)).collect());
    results.map_err(|error| error as _)
}

fn tell(console: &mut Console, test: &Playtest, summary: &Summary) -> io::Result<()> {
    let Summary { seeds, bots, minutes, gold, .. } = summary;
    console.say(format_args!(
        "bots played {}; bots in a world: {bots}, minutes: {minutes}, seeds: {seeds}\n",
        test.name
    ))?;
    let levels = summary.levels.iter().filter(|(level, _)| **level <= 10 || *level % 5 == 0).map(
        |(level, it)| {
            [
                level.to_string(),
                percent(it.share),
                clock(it.p10_seconds),
                clock(it.median_seconds),
                clock(it.p90_seconds),
            ]
        },
    );
    console.section(["level", "reached by", "fastest tenth", "median", "slowest tenth"], levels)?;
    let monsters = summary.monsters.iter().map(|(id, it)| (id.0, &it.outcomes));
    let fights =
        monsters.chain(summary.classes.iter().map(|(id, it)| (id.0, it))).map(|(id, it)| {
            let [won, damage] = [it.win_rate.map(percent), it.damage_per_kill.map(figure)]
                .map(|it| it.unwrap_or("-".into()));
            [id.to_string(), it.kills.to_string(), it.deaths.to_string(), won, damage]
        });
    let first = if summary.classes.is_empty() { "monster" } else { "monster or class" };
    console.section([first, "kills", "deaths", "won", "damage for each kill"], fights)?;
    let places = summary.hotspots.iter().take(5).map(|it| {
        let killer = it.killer.map_or("no monster".into(), |id| id.to_string());
        [
            format!("{} near {}, {}", it.land, it.x, it.z),
            it.deaths.to_string(),
            killer,
            it.example.seed.to_string(),
            it.example.tick.to_string(),
        ]
    });
    console.section(
        ["where they die", &format!("of {}", summary.deaths), "mostly to", "seed", "tick"],
        places,
    )?;
    let quests = summary.quests.iter().map(|(id, it)| {
        [
            id.to_string(),
            percent(it.taken),
            percent(it.finished.share),
            clock(it.finished.median_seconds),
            Vec::from_iter(
                it.classes.iter().map(|(id, it)| format!("{id} {}", clock(it.median_seconds))),
            )
            .join(", "),
        ]
    });
    let by_class = if summary.classes.is_empty() { "" } else { "by class" };
    console.section(["quest", "taken by", "finished by", "median", by_class], quests)?;
    let outliers = summary.outliers.iter().map(|it| {
        [
            it.what.clone(),
            it.moment.seed.to_string(),
            it.moment.tick.to_string(),
            format!("bot{}", it.moment.bot),
        ]
    });
    console.section(["outlier", "seed", "tick", "who"], outliers)?;
    console.say(gold.verdict())?;
    console.say(format_args!(
        "  made an hour: {}\n  destroyed an hour: {}\n",
        causes(&gold.made),
        causes(&gold.destroyed)
    ))?;
    for (possible, heading) in
        [(false, "no player can meet, get or finish"), (true, "no bot met, got or finished")]
    {
        let rows = summary.unmet.iter().filter(|it| it.possible == possible);
        let rows = Vec::from_iter(rows.map(|it| format!("{} {}", it.table, it.id)));
        if !rows.is_empty() {
            console.say(format_args!("{heading}: {}", rows.join(", ")))?;
        }
    }
    console.say(if summary.unmet.is_empty() { "bots met, got or finished everything" } else { "" })
}

/// Tells the comparison with the other game if there is one, and adds both to `result`.
fn compare(
    console: &mut Console,
    mut result: Value,
    other: Option<(Comparison, Value)>,
) -> io::Result<Value> {
    let Some((comparison, against)) = other else { return Ok(result) };
    console.say(format_args!("\n{}", comparison.verdict()))?;
    let rows = comparison.real().map(|it| {
        [
            format!("{}: {}", it.subject, it.measure),
            figure(it.this.value),
            figure(it.against.value),
            it.difference.to_string(),
        ]
    });
    console.section(["", "this", "against", "difference"], rows)?;
    (result["differences"], result["against"]) =
        (json!(Vec::from_iter(comparison.real())), against);
    result["comparison"] = json!(comparison);
    result["too_few_seeds"] = json!(comparison.has_too_few_seeds());
    Ok(result)
}

fn fight(
    console: &mut Console,
    arguments: &arguments::Playtest,
    monster: &str,
    tests: &[Playtest],
) -> Outcome {
    let (ids, who) = ((monster, arguments.class.as_deref()), (arguments.level, arguments.party));
    let set_up = |test: &Playtest| {
        Fight::new((*test.game).clone(), test.rules, ids, who, &arguments.with)
            .map(|fight| if arguments.still { fight.standing_still() } else { fight })
            .map_err(|error| format!("in {}, {error}", test.name))
    };
    let fights = tests.iter().map(set_up).collect::<Result<Vec<_>, _>>()?;
    let bouts = fights.iter().map(|fight| each_seed(console, arguments, |seed| fight.play(seed)));
    let bouts = bouts.collect::<Result<Vec<Vec<Bout>>, _>>()?;
    let summary = FightSummary::of(&bouts[0]);
    let FightSummary { wins, fights: count, interval: [low, high], .. } = summary;
    let who = if arguments.party == 1 {
        "bots alone".into()
    } else {
        format!("parties of {} bots", arguments.party)
    };
    console.say(format_args!(
        "at level {}, {who} won {wins} of {count} fights: {} ({} to {})\nthe median fight took {} s",
        arguments.level, percent(summary.win_rate), percent(low), percent(high), figure(summary.seconds)
    ))?;
    let mut more = Vec::from_iter(
        summary
            .health_left
            .map(|left| format!("the median winner had {} of their health left", percent(left))),
    );
    let against = bouts.get(1).map(|other| FightSummary::of(other));
    more.extend(summary.classes.iter().map(|(class, &share)| {
        let theirs = against.as_ref().and_then(|it| it.classes.get(class));
        let theirs = theirs.map(|&share| format!(", against {}", percent(share)));
        format!("{class} won {}{}", percent(share), theirs.unwrap_or_default())
    }));
    more.extend(
        against.as_ref().map(|it| format!("in the other game, they won {} of {count}", it.wins)),
    );
    more.extend(
        (summary.undecided > 0)
            .then(|| format!("{} were undecided after ten minutes", summary.undecided)),
    );
    if let Some(path) = &arguments.replay {
        let bout = bouts[0].iter().find(|bout| !bout.is_won).unwrap_or(&bouts[0][0]);
        files::save(path, &record(&fights[0], bout)?)?;
        more.push(format!(
            "wrote seed {}, {}, to {}",
            bout.seed,
            if bout.is_won { "which was won" } else { "which was not won" },
            shown(path)
        ));
    }
    more.iter().try_for_each(|line| console.say(line))?;
    let other = against.map(|it| (Comparison::of_fights([&bouts[0], &bouts[1]]), json!(it)));
    let result = compare(console, json!(summary), other)?;
    console.conclude(true, result)
}

fn record(fight: &Fight, bout: &Bout) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut scenario = fight.scenario(bout.seed).map_err(|error| error as Box<dyn Error>)?;
    let mut recording = Recording::of(&scenario)?;
    while scenario.realm().tick().0 < bout.end.0 + 40 && scenario.step()? {
        recording.add(&scenario)?;
    }
    Ok(recording.finish()?)
}
