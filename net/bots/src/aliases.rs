//! The names that earlier releases gave to things, which programs may still use.

use crate::{BotDriver, CommandCounts, SwarmConfig, SwarmStats};

/// Another name for [`BotDriver`].
pub type Pilot = BotDriver;
/// Another name for [`CommandCounts`].
pub type Tally = CommandCounts;
/// Another name for [`SwarmConfig`].
pub type Plan = SwarmConfig;
/// Another name for [`SwarmStats`].
pub type Figures = SwarmStats;
