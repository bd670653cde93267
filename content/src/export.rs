//! Turns a compiled game back into files.

use waystone_core::Content;
use waystone_core::content::AiRule;

use crate::init::SCHEMA_FILE;
use crate::maps::tiled;
use crate::tables;
use crate::write::{Node, Write};

/// The name and bytes of each file of `game`, which must pass its check: a TOML file for each of its
/// tables, and its maps.
///
/// They load to the same hash if the game came from files. One that a program built may hold what no
/// file can, such as a length finer than a millimetre.
pub fn export(game: &Content) -> Vec<(String, Vec<u8>)> {
    let Some(Node::Table(keys)) = tables::decompile(game).write(&game.world.slots) else {
        unreachable!("a file is a table")
    };
    let file = |(name, value): (&str, Node)| {
        let text = format!("#:schema {SCHEMA_FILE}\n{}", value.sections(name));
        (format!("{name}.toml"), text.into_bytes())
    };
    let maps = game.lands.iter().filter_map(|(&id, land)| Some((id, land.map.as_ref()?)));
    keys.into_iter()
        .map(file)
        .chain(maps.flat_map(|(id, map)| tiled::files(id, map, game)))
        .collect()
}

/// A rule as a designer would write it, on one line.
pub fn rule_text(rule: &AiRule) -> String {
    tables::rule(rule).write(&[]).map(|node| node.to_string()).unwrap_or_default()
}
