//! Intervals. Bots in one world affect each other, so the independent sample is a seed and not a bot.

use std::f64::consts::{FRAC_PI_2, PI};

use serde::Serialize;

use super::figure;

/// A figure, and the range that its true value is likely to be in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    /// Over all seeds.
    pub value: f64,
    /// None with too few seeds.
    pub interval: Option<[f64; 2]>,
}

/// With fewer seeds than this, no interval is given.
const FEWEST_SEEDS: usize = 5;
/// The chance that an interval misses.
pub(super) const RISK: f64 = 0.05;

/// So much for each of so many, under each seed: gold for each hour, or deaths for each fight.
#[derive(Clone, Default)]
pub(super) struct Rate(pub(super) Vec<(f64, f64)>);

impl Rate {
    /// The rate over all seeds, and how far each seed pulls on it, by the delta method.
    fn pulls(&self) -> Option<(f64, Vec<f64>)> {
        let (amount, base) = self.0.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let (rate, mean_base) = (amount / base, base / self.0.len() as f64);
        (base > 0.0)
            .then(|| (rate, self.0.iter().map(|it| (it.0 - rate * it.1) / mean_base).collect()))
    }

    /// None if there was nothing to divide by.
    pub(super) fn estimate(&self) -> Option<Estimate> {
        self.pulls().map(|(rate, pulls)| Estimate::around(rate, &pulls, RISK))
    }

    /// This less `other`, pairing the seeds, so that what the two share cancels out.
    pub(super) fn minus(&self, other: &Self, risk: f64) -> Option<Estimate> {
        let ((ours, pulls), (theirs, others)) = self.pulls().zip(other.pulls())?;
        let mut difference = Estimate::around(
            ours - theirs,
            &Vec::from_iter(pulls.iter().zip(others).map(|(a, b)| a - b)),
            risk,
        );
        // A rate that rests on a few seeds seems steadier than it is.
        let seeds = |rate: &Self| rate.0.iter().filter(|it| it.1 > 0.0).count();
        difference.interval.take_if(|_| seeds(self).min(seeds(other)) < FEWEST_SEEDS);
        Some(difference)
    }
}

impl Estimate {
    fn around(value: f64, pulls: &[f64], risk: f64) -> Self {
        let interval = (pulls.len() >= FEWEST_SEEDS).then(|| {
            let count = pulls.len() as f64;
            let error =
                (pulls.iter().map(|it| it * it).sum::<f64>() / (count - 1.0) / count).sqrt();
            let margin = error * student(pulls.len() - 1, risk);
            [value - margin, value + margin]
        });
        Self { value, interval }
    }

    /// Whether its interval leaves out zero.
    pub fn is_clear_of_zero(&self) -> bool {
        self.interval.is_some_and(|[low, high]| low > 1e-9 || high < -1e-9)
    }
}

impl std::fmt::Display for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let interval =
            self.interval.map(|[low, high]| format!(" ({} to {})", figure(low), figure(high)));
        write!(f, "{}{}", figure(self.value), interval.unwrap_or_default())
    }
}

/// The Wilson score interval of a share, at 95%.
pub(super) fn wilson(successes: usize, trials: usize) -> [f64; 2] {
    const Z: f64 = 1.959_964;
    let (wins, count) = (successes as f64, trials as f64);
    let margin = Z * (wins * (count - wins) / count + Z * Z / 4.0).sqrt();
    let [low, high] = [-margin, margin].map(|by| (wins + Z * Z / 2.0 + by) / (count + Z * Z));
    [if successes == 0 { 0.0 } else { low }, if successes == trials { 1.0 } else { high }]
}

/// The value that Student's t passes, either way, with a chance of `risk`.
fn student(freedom: usize, risk: f64) -> f64 {
    // Past this it is within a fiftieth of its limit, and the sum is long.
    let freedom = freedom.min(300);
    // For a whole number of degrees of freedom, the chance of being inside is a finite sum in an angle.
    let inside = |angle: f64| {
        let (sin, cos) = angle.sin_cos();
        let (mut term, mut sum) = (if freedom % 2 == 1 { cos } else { 1.0 }, 0.0);
        for power in (freedom % 2..freedom - 1).step_by(2) {
            sum += term;
            term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
        }
        if freedom % 2 == 1 { (angle + sin * sum) * 2.0 / PI } else { sin * sum }
    };
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        *(if inside(middle) < 1.0 - risk { &mut low } else { &mut high }) = middle;
    }
    low.tan() * (freedom as f64).sqrt()
}

/// The value that `share` of `total` samples are at or below, if that many are in `sorted`. The rest never came.
pub(super) fn quantile(sorted: &[f64], total: usize, share: f64) -> Option<f64> {
    sorted.get(((total as f64 * share).ceil() as usize).saturating_sub(1)).copied()
}

#[cfg(test)]
mod tests {
    use waystone_core::Rng;

    use super::*;

    #[test]
    fn critical_values_are_those_of_the_tables() {
        for (freedom, risk, value) in [
            (1, 0.05, 12.706),
            (4, 0.05, 2.776),
            (9, 0.01, 3.250),
            (99, 0.05, 1.984),
            (30, 0.001, 3.646),
        ] {
            assert!(
                (student(freedom, risk) - value).abs() < 1e-3,
                "{freedom}: {}",
                student(freedom, risk)
            );
        }
        assert_eq!(wilson(8, 10).map(|it| (it * 1e3).round()), [490.0, 943.0]);
        assert_eq!((wilson(0, 9)[0], wilson(9, 9)[1]), (0.0, 1.0));
    }

    #[test]
    fn an_interval_of_a_difference_misses_about_as_often_as_it_says() {
        let mut rng = Rng::new(1, 0);
        let mut rate = || {
            Rate(Vec::from_iter((0..20).map(|_| {
                let fights = rng.between(50, 150);
                ((0..fights).filter(|_| rng.below(5) == 0).count() as f64, fights.into())
            })))
        };
        let alarms =
            (0..1_000).filter(|_| rate().minus(&rate(), RISK).unwrap().is_clear_of_zero()).count();
        assert!((30..75).contains(&alarms), "{alarms}");
    }

    #[test]
    fn a_quantile_that_too_few_reach_is_none() {
        assert_eq!(
            [0.25, 0.5, 0.75].map(|share| quantile(&[1.0, 2.0], 4, share)),
            [Some(1.0), Some(2.0), None]
        );
    }
}
