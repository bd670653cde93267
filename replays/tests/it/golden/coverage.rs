//! The golden replays guard only what happens in them. `schema.rs` covers what they store.

use std::collections::BTreeSet;
use std::fmt::Debug;

use serde::de::DeserializeOwned;
use waystone_core::caps::Cap;
use waystone_core::codec::{self, CodecError};
use waystone_core::content::Part;
use waystone_core::{Cause, CommandKind, EvadeReason, EventKind, Refusal, Removal, Rules};

use super::PLAYED;
use super::witness::label;

/// The label of every variant of `T`. Each decodes from its position and then zeros, so this finds
/// a new variant with no list to keep.
fn variants<T: DeserializeOwned + Debug>(group: &str) -> Vec<String> {
    let variant = |position: u8| {
        let mut bytes = [0; 16];
        bytes[0] = position;
        match codec::decode_front::<T>(&mut bytes.as_slice()) {
            Ok(value) => Some(label(group, &value)),
            Err(CodecError::Newer(_)) => None,
            Err(error) => panic!("{group} {position}: {error}"),
        }
    };
    let labels = Vec::from_iter((0..=250).map_while(variant));
    assert!(labels.len() > 1, "{group}");
    labels
}

fn unmet(wanted: impl Iterator<Item = String>) -> Vec<String> {
    let met = BTreeSet::from_iter(PLAYED.iter().flat_map(|played| &played.witness.met));
    wanted.filter(|kind| !met.contains(kind)).collect()
}

#[test]
fn every_command_event_and_rules_number_of_this_build_is_in_some_golden_replay() {
    let commands = CommandKind::ALL.iter().map(|kind| format!("command {kind:?}"));
    let events = EventKind::ALL.iter().map(|kind| format!("event {kind:?}"));
    let rules = (1..=Rules::LATEST.number()).map(|number| format!("rules {number}"));
    assert_eq!(unmet(commands.chain(events).chain(rules)), [""; 0]);
}

#[test]
fn every_reason_that_an_event_can_give_is_in_some_golden_replay() {
    let reasons = [
        variants::<Refusal>("refusal"),
        variants::<Cause>("cause"),
        variants::<EvadeReason>("evasion"),
        variants::<Removal>("removal"),
        variants::<Cap>("cap"),
    ];
    assert_eq!(unmet(reasons.into_iter().flatten()), [""; 0]);
}

#[test]
fn every_effect_trigger_and_deed_happens_in_some_golden_replay() {
    let is_met = |part: &Part| PLAYED.iter().any(|played| played.witness.parts.contains(part));
    let unmet = Vec::from_iter(Part::all().filter(|part| !is_met(part)));
    assert!(unmet.is_empty(), "{unmet:?}");
}
