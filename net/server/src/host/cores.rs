//! Decides when a tick's work runs on several cores.

use rayon::prelude::*;
use waystone_core::{Input, Realm, ZoneJob};

/// With fewer players or cores than these, handing the work out costs more than it saves.
const PLAYERS: usize = 256;
const THREADS: usize = 3;

pub(super) fn are_worth_using(realm: &Realm) -> bool {
    realm.players().len() >= PLAYERS && rayon::current_num_threads() >= THREADS
}

pub(super) fn step(realm: &mut Realm, inputs: &[Input]) {
    let parallel = are_worth_using(realm);
    realm.step_with(inputs, |zones| {
        if parallel {
            zones.par_iter_mut().for_each(ZoneJob::run);
        }
    });
}
