//! Which kind of tile a name in a map means.

use std::collections::{BTreeMap, BTreeSet};

use waystone_core::content::{TileKind, TileShape};
use waystone_core::{TileId, Word};

use super::Flaw;
use super::xml::Attribute;
use crate::suggest;
use crate::tables::{BUILT_IN_TILES, Tile};

/// A longer name is neither a kind nor a typo for one.
pub(super) const LONGEST_NAME: usize = 64;
/// Looking for typos is slow, so it stops after this many different names, or kinds.
const MOST_COMPARED: usize = 1_024;

#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub(super) id: TileId,
    pub(super) shape: TileShape,
}

pub(super) struct Kinds {
    /// By each name that means it, in lower case.
    named: BTreeMap<String, Kind>,
    /// Names that are known to be no typo.
    cleared: BTreeSet<Box<str>>,
}

impl Kinds {
    pub(super) fn new(rows: &BTreeMap<TileId, TileKind>) -> Self {
        let mut named =
            BTreeMap::from_iter(rows.iter().map(|(&id, row)| {
                (id.0.as_str().to_ascii_lowercase(), Kind { id, shape: row.shape })
            }));
        for (names, shape) in BUILT_IN_TILES {
            let id = TileId(names[0].parse::<Word>().expect("a built-in name is an id"));
            let row = names.iter().find_map(|&name| named.get(name).copied());
            for &name in names {
                named.entry(name.into()).or_insert(row.unwrap_or(Kind { id, shape }));
            }
        }
        Self { named, cleared: BTreeSet::new() }
    }

    pub(super) fn get(&self, name: &str) -> Option<Kind> {
        self.named.get(&name.trim().to_ascii_lowercase()).copied()
    }

    pub(super) fn floor(&self) -> Kind {
        self.named["floor"]
    }

    /// Refuses a name that means no kind, but looks as if it should.
    pub(super) fn refuse_typo(&mut self, name: &Attribute) -> Result<(), Flaw> {
        if self.cleared.len() >= MOST_COMPARED || self.cleared.contains(&name.value) {
            return Ok(());
        }
        let floor = self.floor().id;
        let others = || self.named.iter().filter(|(_, kind)| kind.id != floor).take(MOST_COMPARED);
        let words = Vec::from_iter(name.value.split(|it: char| !it.is_alphabetic()));
        let is_a_word = |kind: &str| words.iter().any(|word| word.eq_ignore_ascii_case(kind));
        let solid = others().filter(|(_, kind)| kind.shape != TileShape::Floor);
        let within = solid.map(|(name, _)| name.as_str()).find(|name| is_a_word(name));
        let choices = Vec::from_iter(others().map(|(name, _)| name.as_str()));
        let Some(meant) = suggest::nearest(&name.value, &choices).or(within) else {
            self.cleared.insert(name.value.clone());
            return Ok(());
        };
        let why = format!("`{}` is no kind of tile, so it would be plain floor", name.value);
        Err(Flaw::new(&name.span, why).help(format!(
            "did you mean `{meant}`? Set the layer's Class to that, or to `floor` if floor is meant"
        )))
    }
}

/// Adds the built-in kinds in `palette` that no row replaces.
pub(super) fn add_built_in(palette: &[TileId], rows: &mut BTreeMap<TileId, TileKind>) {
    for &TileId(id) in palette {
        let plain = Tile { id, shape: None, blocks: None, colour: None, height: None };
        rows.entry(TileId(id)).or_insert_with(|| plain.into());
    }
}
