//! Bots that are real clients, to load a Waystone server with.
//!
//! A [`Pilot`] lets one bot play one client, on any network. A [`Swarm`] runs many over UDP, and
//! measures what they get.
//!
//! This crate may not reach into a server: a bot knows only what a player's client knows.

mod crew;
mod figures;
mod member;
mod pilot;
mod swarm;

pub use figures::Figures;
pub use pilot::{Pilot, Tally};
pub use swarm::{Error, Plan, Swarm};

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
