//! The figures of many runs. Its fields are the keys of the command's JSON.

mod economy;
mod fights;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use waystone_content::analysis::Reach;
use waystone_core::content::{Deed, Op, Table, Trigger};
use waystone_core::{Content, ItemId, MonsterKindId, PlayerClassId, QuestId, Tick, Word};

pub(super) use self::economy::{Flow, Ledger, rate_of};
pub(super) use self::fights::Outcomes;
use self::fights::{Hotspot, Monster};
use super::run::{Career, Run};
use super::stats::quantile;
use super::{Moment, Playtest, clock, seconds};

/// What bots made of a game.
#[derive(Serialize)]
#[expect(missing_docs, reason = "docs/balancing.md explains each key")]
pub struct Summary {
    pub seeds: usize,
    pub bots: u32,
    pub minutes: u32,
    pub levels: BTreeMap<u32, Arrival>,
    pub monsters: BTreeMap<MonsterKindId, Monster>,
    pub classes: BTreeMap<PlayerClassId, Outcomes>,
    pub deaths: usize,
    pub hotspots: Vec<Hotspot>,
    pub gold: Ledger,
    pub all_items: Ledger,
    pub items: BTreeMap<ItemId, Ledger>,
    pub quests: BTreeMap<QuestId, Quest>,
    pub never: Vec<Word>,
    pub unmet: Vec<Unmet>,
    pub outliers: Vec<Outlier>,
}

/// How long bots took to get somewhere. A time is none if too few did.
#[derive(Serialize)]
pub struct Arrival {
    pub share: f64,
    pub p10_seconds: Option<f64>,
    pub median_seconds: Option<f64>,
    pub p90_seconds: Option<f64>,
}

#[derive(Serialize)]
pub struct Quest {
    pub taken: f64,
    pub finished: Arrival,
    pub classes: BTreeMap<PlayerClassId, Arrival>,
}

/// A row that no bot met.
#[derive(Serialize)]
pub struct Unmet {
    pub table: String,
    pub id: Word,
    /// False if no player could.
    pub possible: bool,
}

#[derive(Serialize)]
pub struct Outlier {
    pub what: String,
    #[serde(flatten)]
    pub moment: Moment,
    pub command: String,
}

impl Summary {
    /// `runs` is in the order of their seeds.
    pub fn of(test: &Playtest, runs: &[Run]) -> Self {
        let (game, careers) = (&*test.game, || runs.iter().flat_map(|run| &run.bots));
        let highest = careers().map(|bot| bot.levels.len()).max().unwrap_or(0);
        let levels = (0..highest).map(|at| {
            (at as u32 + 2, Arrival::of(careers().map(|bot| bot.levels.get(at).copied())))
        });
        let levels = BTreeMap::from_iter(levels);
        let quest = |id: &QuestId| Quest {
            taken: careers().filter(|bot| bot.quests.contains_key(id)).count() as f64
                / careers().count() as f64,
            finished: Arrival::of(careers().map(|bot| *bot.quests.get(id)?)),
            classes: BTreeMap::from_iter(game.classes.keys().map(|&class| {
                let bots = careers().filter(|bot| bot.class == Some(class));
                (class, Arrival::of(bots.map(|bot| *bot.quests.get(id)?)))
            })),
        };
        let (unmet, typical) =
            (unmet(game, runs), levels.iter().rfind(|(_, it)| it.share >= 0.9).map(|it| *it.0));
        let items =
            game.items.keys().map(|&id| (id, Ledger::of(test, runs, |item| item == Some(id))));
        Self {
            seeds: runs.len(),
            bots: test.bots,
            minutes: test.minutes,
            levels,
            monsters: fights::monsters(test, runs),
            classes: game
                .classes
                .keys()
                .map(|&id| (id, Outcomes::of(runs, None, Some(id))))
                .collect(),
            deaths: runs.iter().map(|run| run.deaths.len()).sum(),
            hotspots: fights::hotspots(runs),
            gold: Ledger::of(test, runs, |item| item.is_none()),
            all_items: Ledger::of(test, runs, |item| item.is_some()),
            items: items.filter(|(_, ledger)| !ledger.made.is_empty()).collect(),
            quests: game.quests.keys().map(|id| (*id, quest(id))).collect(),
            never: unmet.iter().map(|it| it.id).collect(),
            unmet,
            outliers: outliers(test, runs, typical),
        }
    }
}

impl Arrival {
    /// With `None` for each bot that never got there.
    fn of(ticks: impl Iterator<Item = Option<Tick>>) -> Self {
        let ticks = Vec::from_iter(ticks);
        let mut times = Vec::from_iter(ticks.iter().flatten().map(|&tick| seconds(tick)));
        times.sort_by(f64::total_cmp);
        let [p10_seconds, median_seconds, p90_seconds] =
            [0.1, 0.5, 0.9].map(|share| quantile(&times, ticks.len(), share));
        Self {
            share: times.len() as f64 / ticks.len().max(1) as f64,
            p10_seconds,
            median_seconds,
            p90_seconds,
        }
    }
}

fn unmet(game: &Content, runs: &[Run]) -> Vec<Unmet> {
    // A skill that only an effect or a death casts has no event of its own.
    let effects =
        game.skills.values().flat_map(|skill| skill.all_steps().flat_map(|step| step.effects()));
    let lists =
        game.statuses.values().flat_map(|status| status.effect_lists()).flat_map(|(_, list)| list);
    let lists = lists.chain(game.areas.values().flat_map(|area| &area.effects)).copied();
    let set_off = Vec::from_iter(effects.chain(lists).map(|effect| effect.op));
    let rules = game.monsters.values().flat_map(|kind| &kind.rules);
    let last_deeds = rules.filter(|rule| rule.when == Trigger::Death).flat_map(|rule| &rule.deeds);
    let is_last_deed =
        |id| last_deeds.clone().any(|deed| matches!(*deed, Deed::Cast(it, _) if it == id));
    let skills =
        game.skills.keys().filter(|&&id| !set_off.contains(&Op::Cast(id)) && !is_last_deed(id));
    let props = game.props.iter().filter(|(_, kind)| kind.on_use.is_some());
    let rows = (game.lands.keys().map(|id| (Table::Land, id.0)))
        .chain(game.monsters.keys().map(|id| (Table::Monster, id.0)))
        .chain(game.items.keys().map(|id| (Table::Item, id.0)))
        .chain(skills.map(|id| (Table::Skill, id.0)))
        .chain(game.quests.keys().map(|id| (Table::Quest, id.0)))
        .chain(props.map(|(id, _)| (Table::Prop, id.0)))
        .chain(game.recipes.keys().map(|id| (Table::Recipe, id.0)))
        .chain(game.structures.keys().map(|id| (Table::Structure, id.0)));
    let reach = Reach::of(game);
    let unmet = rows.filter(|row| runs.iter().all(|run| !run.met.contains(row)));
    unmet
        .map(|(table, id)| Unmet { table: table.to_string(), id, possible: reach.has(table, id) })
        .collect()
}

/// A score for one bot of a run, and the tick that shows it.
type Measure<'a> = &'a dyn Fn(&Run, u32, &Career) -> Option<(u64, Tick)>;

/// `level` is one that nearly every bot reaches.
fn outliers(test: &Playtest, runs: &[Run], level: Option<u32>) -> Vec<Outlier> {
    let mut all = Vec::new();
    let mut most = |measure: Measure<'_>, what: &dyn Fn(u64, Tick) -> String| {
        let bots = runs
            .iter()
            .flat_map(|run| run.bots.iter().zip(1..).map(move |(career, bot)| (run, bot, career)));
        let scored = bots.filter_map(|(run, bot, career)| {
            measure(run, bot, career)
                .map(|(score, tick)| (score, Moment { seed: run.seed, tick, bot }))
        });
        all.extend(
            scored
                .filter(|it| it.0 > 0)
                .max_by_key(|&(score, moment)| (score, Reverse(moment)))
                .map(|(score, moment)| Outlier {
                    what: what(score, moment.tick),
                    moment,
                    command: test.commands(moment),
                }),
        );
    };
    let time = |tick: Tick| clock(Some(seconds(tick)));
    if let Some(level) = level {
        let at = |bot: &Career| bot.levels.get(level as usize - 2).copied();
        most(&|_, _, bot| at(bot).map(|tick| (u64::MAX - tick.0, tick)), &|_, tick| {
            format!("Fastest to level {level}: {}", time(tick))
        });
        most(&|_, _, bot| at(bot).map(|tick| (tick.0, tick)), &|_, tick| {
            format!("Slowest to level {level}: {}", time(tick))
        });
    }
    let deaths = |run: &Run, bot| {
        Vec::from_iter(run.deaths.iter().map(|it| it.moment).filter(|it| it.bot == bot))
    };
    most(
        &|run, bot, _| deaths(run, bot).first().map(|it| (u64::MAX - it.tick.0, it.tick)),
        &|_, tick| format!("Earliest death: {}", time(tick)),
    );
    most(
        &|run, bot, _| {
            deaths(run, bot).last().map(|last| (deaths(run, bot).len() as u64, last.tick))
        },
        &|count, _| format!("Most deaths of one bot: {count}"),
    );
    most(&|_, _, bot| Some(bot.worst_blow), &|damage, _| format!("Hardest blow taken: {damage}"));
    most(&|_, _, bot| Some(bot.richest), &|gold, _| format!("Richest: {gold} gold"));
    most(&|_, _, bot| Some(bot.longest_drought), &|ticks, _| {
        format!("Longest without experience: {}", time(Tick(ticks)))
    });
    all
}
