//! The verbs of places: props, crafting and building.

use waystone_core::{Angle, Command, Edit, StructureId};

use super::{PlayerAction, always, command, numbered, player};
use crate::scenario::names::PropName;
use crate::scenario::roster::Roster;
use crate::scenario::runner::Action;
use crate::scenario::words::{Parsed, Words};

/// Takes the rest of `use prop ...`, unless the game has an item of that name and nothing follows it.
pub(super) fn use_prop(words: &mut Words<'_>, roster: &Roster<'_>) -> Option<Parsed<PlayerAction>> {
    let mut rest = words.clone();
    let is_meant =
        rest.eat("prop") && rest.peek().is_some_and(|word| !word.eq_ignore_ascii_case("at"));
    is_meant.then(|| {
        *words = rest;
        let prop = PropName::read(words, roster)?;
        command(move |actor| Ok(Command::UseProp(actor.prop(prop)?)))
    })
}

pub(super) fn craft(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<PlayerAction> {
    always(Command::Craft(words.id("a recipe", &roster.content.recipes)?))
}

pub(super) fn build(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<PlayerAction> {
    let kind = words.id("a structure", &roster.content.structures)?;
    words.expect("at")?;
    let at = words.exact_point()?;
    let facing = if words.eat("facing") { words.heading()? } else { Angle::SOUTH };
    always(Command::Build { kind, at, facing })
}

pub(super) fn dismantle(words: &mut Words<'_>, _: &Roster<'_>) -> Parsed<PlayerAction> {
    let number = numbered(words, "structure")?.map(StructureId);
    command(move |actor| {
        let nearest = || {
            actor.nearest("structure", |zone, owner| {
                let own = zone.structures().filter(|(_, it)| it.owner == owner);
                own.map(|(id, it)| (id, it.rect.centre())).collect()
            })
        };
        number.map_or_else(nearest, Ok).map(Command::Dismantle)
    })
}

/// The operator's `demolish structure N` or `demolish player NAME`.
pub(super) fn demolish(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<Action> {
    let edit = match words.eat("player") {
        true => Edit::DemolishAll(player(words, roster)?),
        false => {
            words.expect("structure")?;
            Edit::Demolish(StructureId(words.number(1..=u32::MAX)?))
        }
    };
    super::edit_land(words, roster, edit)
}
