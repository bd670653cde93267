//! The verbs that give one input just as it is written, as a branch needs.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use waystone_core::{Gait, Input, Intent, ZoneInput, codec};

use super::PlayerAction;
use crate::scenario::roster::Roster;
use crate::scenario::runner::Action;
use crate::scenario::words::{Parsed, Words};

pub(super) fn hold(words: &mut Words<'_>, _: &Roster<'_>) -> Parsed<PlayerAction> {
    let gaits = [("still", Gait::Still), ("walk", Gait::Walk), ("run", Gait::Run)];
    let gait = words.choose("a way of going", &gaits)?;
    let has_heading = gait != Gait::Still || words.is_at_number();
    let heading = has_heading.then(|| words.heading()).transpose()?.unwrap_or_default();
    let intent = Intent { gait, heading, attack: words.eat("attack") };
    Ok(Box::new(move |actor| actor.press(intent)))
}

/// What follows the time, for an input that no verb gives.
pub(in crate::scenario) fn input_line(gist: &str, input: &impl Serialize) -> String {
    format!(
        "input \"{}\" {}",
        gist.replace(['"', '“', '”'], "'"),
        BASE64_STANDARD.encode(codec::encode(input))
    )
}

/// Reads the rest of an `input` line. Whoever joins by it may be named below.
pub(super) fn input(words: &mut Words<'_>, roster: &mut Roster<'_>) -> Parsed<Action> {
    words.quoted()?;
    let bytes = words.base64()?;
    let damaged = |error| {
        words.error(format!("this input cannot be read; restore it, or delete its line: {error}"))
    };
    if roster.is_lone {
        let input: ZoneInput = codec::decode(&bytes).map_err(damaged)?;
        if let ZoneInput::Arrive(_, character, ..) = &input {
            roster.names.insert(character.sheet.name, ());
        }
        return Ok(Box::new(move |runner| runner.send_to_zone(input.clone())));
    }
    let input: Input = codec::decode(&bytes).map_err(damaged)?;
    if let Input::Join(_, character) | Input::JoinAt(_, character, _) = &input {
        roster.names.insert(character.sheet.name, ());
    }
    Ok(Box::new(move |runner| runner.send_recorded(input.clone())))
}
