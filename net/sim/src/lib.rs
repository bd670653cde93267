//! The real server and clients, with a network, a disk and a store that fail, in virtual time.
//!
//! One seed decides everything, so a failure can be run again. [`run`] plays a seed's faults, heals
//! them, and checks what must then hold. [`measure()`] gives figures that need the server's truth
//! beside a client's view.
//!
//! This crate may not stand in for any code that ships: it replaces only threads, sockets, files
//! and clocks.

mod accuracy;
mod conservation;
mod faults;
mod history;
mod host;
mod invariants;
mod measure;
mod network;
mod play;
mod player;
mod process;
mod sightings;
mod sim;
mod slips;
mod staging;
#[cfg(test)]
mod tests;
mod trial;
mod witness;

pub use measure::{Conditions, Measured, measure};
pub use trial::{Bug, Coverage, Failure, Trial, run, run_on};

use std::time::Duration;

const fn ms(ms: u32) -> Duration {
    Duration::from_millis(ms as u64)
}

/// The result of a check. The error says what failed.
type Checked<T = ()> = Result<T, String>;

fn entropy(rng: &mut waystone_core::Rng) -> net_proto::Entropy {
    net_proto::Entropy::new(std::array::from_fn(|_| rng.bits() as u8))
}
