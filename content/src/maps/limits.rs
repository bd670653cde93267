//! What reading a game's maps may cost. docs/maps.md lists these.

use super::Flaw;
use crate::report::Span;

/// The most bytes in maps, tilesets, templates and pictures.
pub(crate) const ASSET_BYTES: usize = 32 << 20;
/// The most levels of XML elements.
pub(super) const DEPTH: usize = 64;
/// The most properties of one object.
pub(super) const PROPERTIES: usize = 64;

/// How much of something is left for all of a game's maps.
pub(super) struct Allowance {
    most: usize,
    spent: usize,
    what: &'static str,
}

impl Allowance {
    pub(super) fn nodes() -> Self {
        Self { most: 250_000, spent: 0, what: "XML elements and attributes" }
    }

    pub(super) fn objects() -> Self {
        Self { most: 20_000, spent: 0, what: "objects with a class and points of paths" }
    }

    /// A tile takes four bytes in each layer.
    pub(super) fn unpacked() -> Self {
        Self { most: 64 << 20, spent: 0, what: "bytes of unpacked layers and heights" }
    }

    pub(super) fn spend(&mut self, amount: usize, span: &Span) -> Result<(), Flaw> {
        self.spent = self.spent.saturating_add(amount);
        if !self.is_overdrawn() {
            return Ok(());
        }
        let why =
            format!("the maps are too large: they may have {} {} in all", self.most, self.what);
        Err(Flaw::new(span, why).help("make them smaller, or use fewer"))
    }

    pub(super) fn is_overdrawn(&self) -> bool {
        self.spent > self.most
    }
}
