//! Bots play a game under many seeds, and what happens is added up. `docs/balancing.md` says how to
//! read it.

mod comparison;
mod fight;
mod page;
mod run;
mod stats;
mod summary;

use std::sync::Arc;

use serde::Serialize;
use waystone_core::{Content, Rules, TICKS_PER_SECOND, Tick};

pub use self::comparison::{Comparison, Difference};
pub use self::fight::{Bout, Fight, FightSummary};
pub use self::page::page;
pub use self::run::Run;
pub use self::stats::Estimate;
pub use self::summary::Summary;

/// A game, and how it is played under each seed.
#[derive(Clone)]
pub struct Playtest {
    /// What the page calls it.
    pub name: String,
    /// The game.
    pub game: Arc<Content>,
    /// The rules.
    pub rules: Rules,
    /// How many bots play in each world.
    pub bots: u32,
    /// For how long.
    pub minutes: u32,
    /// The flags, quoted for a shell, that give `simulate` this game and these rules.
    pub flags: String,
}

/// Where to look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Moment {
    /// The world's seed.
    pub seed: u64,
    /// The tick.
    pub tick: Tick,
    /// The bot's number.
    pub bot: u32,
}

impl Playtest {
    fn ticks(&self) -> u64 {
        u64::from(self.minutes) * 60 * u64::from(TICKS_PER_SECOND)
    }

    /// Of one seed.
    fn bot_hours(&self) -> f64 {
        f64::from(self.bots) * f64::from(self.minutes) / 60.0
    }

    /// The commands that play a moment again and open it.
    pub fn commands(&self, Moment { seed, tick, bot }: Moment) -> String {
        let (Self { bots, flags, .. }, ticks) = (self, tick.0 + 200);
        format!(
            "waystone-replay simulate{flags} --seed {seed} --bots {bots} --ticks {ticks} --out seed{seed}.replay && \
             waystone-viewer seed{seed}.replay --tick {tick} --follow bot{bot}"
        )
    }
}

fn seconds(tick: Tick) -> f64 {
    tick.0 as f64 / f64::from(TICKS_PER_SECOND)
}

/// A number to about three figures, and a whole one with all of them.
pub fn figure(value: f64) -> String {
    let decimals = match value.abs() {
        size if size >= 100.0 || size.fract() == 0.0 => 0,
        size if size >= 10.0 => 1,
        size if size >= 0.1 => 2,
        _ => 3,
    };
    format!("{:.decimals$}", value + 0.0)
}

/// A share, which is shown as 0% or 100% only if it is.
pub fn percent(share: f64) -> String {
    // An empty sum is a negative zero.
    match share * 100.0 + 0.0 {
        small if small > 0.0 && small < 0.1 => "<0.1%".into(),
        large if large > 99.9 && large < 100.0 => ">99.9%".into(),
        usual if usual.fract() == 0.0 || (10.0..=99.0).contains(&usual) => format!("{usual:.0}%"),
        near_an_end => format!("{near_an_end:.1}%"),
    }
}

/// Seconds as minutes and seconds, or a dash for never.
pub fn clock(seconds: Option<f64>) -> String {
    seconds.map_or("-".into(), |seconds| {
        format!("{}:{:02}", seconds.round() as u64 / 60, seconds.round() as u64 % 60)
    })
}

/// Such as `loot 120, quest 8`.
pub fn causes(flows: &[summary::Flow]) -> String {
    let each =
        Vec::from_iter(flows.iter().map(|it| format!("{} {}", it.cause, figure(it.per_hour))));
    if each.is_empty() { "none".into() } else { each.join(", ") }
}
