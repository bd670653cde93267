//! What is made and destroyed, by cause and over time.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;
use waystone_core::{Cause, ItemId};

use crate::playtest::run::{Run, SPANS};
use crate::playtest::stats::Rate;
use crate::playtest::{Estimate, Playtest, figure, percent};

/// The last third of a run, by when kits and first purchases are past.
const LATE: Range<usize> = SPANS * 2 / 3..SPANS;

/// Of gold, of an item, or of all items. A rate is for each hour that one bot plays.
#[derive(Serialize)]
pub struct Ledger {
    /// The largest first.
    pub made: Vec<Flow>,
    pub destroyed: Vec<Flow>,
    /// What is made less what is destroyed, in the last third of the runs.
    pub late_net_per_hour: Estimate,
    pub inflating: bool,
    /// What there is for each bot, at the end of each thirtieth of the runs.
    pub held: Vec<f64>,
}

#[derive(Serialize)]
pub struct Flow {
    pub cause: String,
    pub per_hour: f64,
    /// In each thirtieth of the runs.
    pub over_time: Vec<f64>,
}

/// For each seed, the sum over `spans` of each flow times what `weight` gives it, for each bot-hour.
pub(in crate::playtest) fn rate_of(
    test: &Playtest,
    runs: &[Run],
    spans: Range<usize>,
    weight: impl Fn(Option<ItemId>, bool, Cause) -> f64,
) -> Rate {
    let hours = test.bot_hours() * spans.len() as f64 / SPANS as f64;
    let of_a_run = |run: &Run| {
        let each = run
            .flows
            .iter()
            .map(|(&(item, is_made, cause), flow)| (weight(item, is_made, cause), flow));
        let each = each.filter(|it| it.0 != 0.0);
        each.map(|(weight, flow)| {
            weight * flow[spans.clone()].iter().map(|&it| it as f64).sum::<f64>()
        })
        .sum()
    };
    Rate(runs.iter().map(|run| (of_a_run(run), hours)).collect())
}

impl Ledger {
    pub(super) fn of(
        test: &Playtest,
        runs: &[Run],
        counts: impl Fn(Option<ItemId>) -> bool,
    ) -> Self {
        let flows =
            Vec::from_iter(runs.iter().flat_map(|run| &run.flows).filter(|(key, _)| counts(key.0)));
        let hours = test.bot_hours() * runs.len() as f64 / SPANS as f64;
        let [made, destroyed] = [true, false].map(|is_made| {
            let causes =
                BTreeSet::from_iter(flows.iter().filter(|it| it.0.1 == is_made).map(|it| it.0.2));
            let mut all = Vec::from_iter(causes.into_iter().map(|cause| {
                let alike = || flows.iter().filter(|it| (it.0.1, it.0.2) == (is_made, cause));
                let over_time = Vec::from_iter(
                    (0..SPANS).map(|span| alike().map(|it| it.1[span] as f64).sum::<f64>() / hours),
                );
                Flow {
                    cause: cause.to_string(),
                    per_hour: over_time.iter().sum::<f64>() / SPANS as f64,
                    over_time,
                }
            }));
            all.sort_by(|a, b| b.per_hour.total_cmp(&a.per_hour));
            all
        });
        let sum = |flows: &[Flow], span: usize| {
            flows.iter().map(|flow| flow.over_time[span]).sum::<f64>()
        };
        let held = (0..SPANS).scan(0.0, |held, span| {
            *held += (sum(&made, span) - sum(&destroyed, span)) * f64::from(test.minutes)
                / 60.0
                / SPANS as f64;
            Some(*held)
        });
        let net = |item, is_made, _| f64::from(counts(item)) * if is_made { 1.0 } else { -1.0 };
        let late = rate_of(test, runs, LATE, net).estimate().unwrap_or_default();
        let inflating = late.value > 0.0 && late.is_clear_of_zero();
        Self { held: held.collect(), made, destroyed, late_net_per_hour: late, inflating }
    }

    /// Whether gold piles up, and from what, in a sentence or two.
    pub fn verdict(&self) -> String {
        let late = |flow: &Flow| flow.over_time[LATE].iter().sum::<f64>() / LATE.len() as f64;
        let [made, destroyed] =
            [&self.made, &self.destroyed].map(|flows| flows.iter().map(late).sum::<f64>());
        let Some(source) =
            self.made.iter().max_by(|a, b| late(a).total_cmp(&late(b))).filter(|_| made > 0.0)
        else {
            return "Gold is not inflating: none is made in the last third of the runs.".into();
        };
        format!(
            "Gold is {}: in the last third of the runs, each bot adds {} an hour. \
             Of what is made then, {} comes from {}, and {} is destroyed again.",
            match self.late_net_per_hour.interval {
                None => "in doubt, with so few seeds",
                Some(_) if self.inflating => "inflating",
                Some(_) => "not clearly inflating",
            },
            self.late_net_per_hour,
            percent(late(source) / made),
            source.cause,
            if destroyed > made {
                format!("{} times as much", figure(destroyed / made))
            } else {
                percent(destroyed / made)
            },
        )
    }
}
