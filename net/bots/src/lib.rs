//! Bots that are real clients, to load a Waystone server with.
//!
//! A [`BotDriver`] lets one bot play one client, on any network. A [`Swarm`] runs many over UDP or
//! WebSocket, and measures what they get.
//!
//! This crate may not reach into a server: a bot knows only what a player's client knows.

mod aliases;
mod bot_client;
mod driver;
mod socket;
mod stats;
mod swarm;
mod workers;

pub use aliases::{Figures, Pilot, Plan, Tally};
pub use driver::{BotDriver, CommandCounts};
pub use stats::SwarmStats;
pub use swarm::{Error, Swarm, SwarmConfig};

/// Reads a `--profile` flag, and lists the choices in the help. It is for Waystone's own
/// programs, and no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub fn profile_parser() -> impl clap::builder::TypedValueParser<Value = waystone_core::bot::Profile>
{
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    use waystone_core::bot::Profile;

    PossibleValuesParser::new(Profile::ALL.iter().map(Profile::to_string))
        .try_map(|name| name.parse::<Profile>())
}
