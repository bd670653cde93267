//! Two games side by side, played under the same seeds.

use std::collections::BTreeSet;

use serde::Serialize;
use waystone_core::content::Table;
use waystone_core::{Cause, Tick, Word};

use super::run::{Career, Record, Run, SPANS};
use super::stats::{RISK, Rate};
use super::summary::rate_of;
use super::{Estimate, Playtest, seconds};

/// Every figure that both games have.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Comparison(pub Vec<Difference>);

/// One figure in both games.
#[derive(Serialize)]
pub struct Difference {
    /// What the figure is of, such as `monster skeleton`.
    pub subject: String,
    /// What it counts.
    pub measure: String,
    /// In the game that is tested.
    pub this: Estimate,
    /// In the game that it is set against.
    pub against: Estimate,
    /// The first less the second. All the intervals of a comparison hold together, 19 times in 20.
    pub difference: Estimate,
    /// Whether chance could explain it.
    pub noise: bool,
}

/// A subject and a measure, and its rate in each game.
type Row = (String, String, [Rate; 2]);

impl Comparison {
    /// Both lists of runs have the same seeds, in the same order.
    pub fn of(sides: [(&Playtest, &[Run]); 2]) -> Self {
        Self::of_rates(rows(sides))
    }

    pub(super) fn of_rates(mut rows: Vec<Row>) -> Self {
        rows.retain(|row| row.2.iter().all(|rate| rate.estimate().is_some()));
        // Among a hundred figures, five would otherwise seem to differ by chance. This is Bonferroni's rule.
        let risk = RISK / rows.len() as f64;
        let differences = rows.into_iter().filter_map(|(subject, measure, [this, against])| {
            let difference = this.minus(&against, risk)?;
            let (this, against, noise) =
                (this.estimate()?, against.estimate()?, !difference.is_clear_of_zero());
            Some(Difference { subject, measure, this, against, difference, noise })
        });
        let mut all = Vec::from_iter(differences);
        all.sort_by(|a, b| a.noise.cmp(&b.noise).then(b.size().total_cmp(&a.size())));
        Self(all)
    }

    /// Those that chance does not explain, the largest first.
    pub fn real(&self) -> impl Iterator<Item = &Difference> {
        self.0.iter().filter(|it| !it.noise)
    }

    /// Whether even a large difference would be called noise.
    pub fn has_too_few_seeds(&self) -> bool {
        self.0.iter().all(|it| it.difference.interval.is_none())
    }

    /// One sentence.
    pub fn verdict(&self) -> String {
        let (real, all) = (self.real().count(), self.0.len());
        match real {
            _ if self.0.iter().all(|it| it.difference.value == 0.0) => {
                format!("No difference: all {all} figures are the same.")
            }
            _ if self.has_too_few_seeds() => {
                "Too few seeds to tell a difference from noise.".into()
            }
            0 => format!("No difference beyond noise, in any of {all} figures."),
            _ => format!("{real} of {all} figures differ by more than noise."),
        }
    }
}

impl Difference {
    /// How many of its margins it is from zero.
    fn size(&self) -> f64 {
        let margin =
            self.difference.interval.map_or(f64::INFINITY, |[low, high]| (high - low) / 2.0);
        self.difference.value.abs() / margin.max(1e-9)
    }
}

fn rows(sides: [(&Playtest, &[Run]); 2]) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut add = |subject: String, measure: &str, of: &dyn Fn(&Playtest, &Run) -> (f64, f64)| {
        rows.push((
            subject,
            measure.into(),
            sides.map(|(test, runs)| Rate(runs.iter().map(|run| of(test, run)).collect())),
        ));
    };
    let runs = || sides.iter().flat_map(|side| side.1);
    let of_bots = |run: &Run, of: &dyn Fn(&Career) -> f64| {
        (run.bots.iter().map(of).sum(), run.bots.len() as f64)
    };
    let highest =
        runs().flat_map(|run| &run.bots).map(|bot| bot.levels.len() + 1).max().unwrap_or(1);
    for level in (2..=highest).filter(|level| *level <= 5 || level % 5 == 0) {
        add(format!("level {level}"), "minutes to reach, or the whole run", &|test, run| {
            of_bots(run, &|bot| {
                seconds(*bot.levels.get(level - 2).unwrap_or(&Tick(test.ticks()))) / 60.0
            })
        });
    }
    let deaths = |it: Record| (100.0 * it.deaths as f64, (it.kills + it.deaths) as f64);
    for kind in BTreeSet::from_iter(runs().flat_map(|run| run.records.keys().map(|key| key.0))) {
        let (subject, of) = (format!("monster {kind}"), |run: &Run| run.total(Some(kind), None));
        add(subject.clone(), "damage taken for each kill", &|_, run| {
            (of(run).damage as f64, of(run).kills as f64)
        });
        add(subject.clone(), "deaths in 100 fights", &|_, run| deaths(of(run)));
        add(subject, "kills an hour", &|test, run| (of(run).kills as f64, test.bot_hours()));
    }
    for &class in sides[0].0.game.classes.keys() {
        add(format!("class {class}"), "deaths in 100 fights", &|_, run| {
            deaths(run.total(None, Some(class)))
        });
    }
    add("all bots".into(), "deaths an hour", &|test, run| {
        (run.deaths.len() as f64, test.bot_hours())
    });
    let met = BTreeSet::from_iter(runs().flat_map(|run| run.met.iter().copied()));
    let ids = |table: Table| met.iter().filter(move |row| row.0 == table).map(|row| row.1);
    for id in ids(Table::Quest) {
        let has_finished =
            |bot: &Career| bot.quests.iter().any(|(quest, when)| quest.0 == id && when.is_some());
        add(format!("quest {id}"), "finished by, of 100", &|_, run| {
            of_bots(run, &|bot| 100.0 * f64::from(has_finished(bot)))
        });
    }
    let of_gold = runs().flat_map(|run| run.flows.keys()).filter(|key| key.0.is_none());
    let causes = BTreeSet::from_iter(of_gold.map(|key| (key.1, key.2)));
    let mut add_flow =
        |subject: String, measure: String, counts: &dyn Fn(Option<Word>, bool, Cause) -> bool| {
            let rate = |(test, runs)| {
                rate_of(test, runs, 0..SPANS, |item, is_made, cause| {
                    counts(item.map(|it| it.0), is_made, cause).into()
                })
            };
            rows.push((subject, measure, sides.map(rate)));
        };
    for flow @ (is_made, cause) in causes {
        let measure = format!("{} an hour ({cause})", if is_made { "made" } else { "destroyed" });
        add_flow("gold".into(), measure, &|item, is_made, cause| {
            item.is_none() && (is_made, cause) == flow
        });
    }
    for id in ids(Table::Item) {
        add_flow(format!("item {id}"), "made an hour".into(), &|item, is_made, _| {
            item == Some(id) && is_made
        });
    }
    rows
}
