//! The classes of object, and the properties that each may have.

use std::collections::BTreeMap;

use super::Flaw;
use super::object::{Object, Property, Written};
use crate::report::Findings;
use crate::suggest;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Spawn,
    Npc,
    Gate,
    Prop,
    Door,
    Region,
    Path,
    Start,
}

/// The keys of a gate's `needs`. A property may leave out the `needs.`.
pub(super) const NEEDS: [&str; 5] = ["level", "item", "quest", "open", "slain"];

const CLASSES: [(Class, &str, &[&str]); 8] = [
    (Class::Spawn, "spawn", &["monster", "patrol", "label"]),
    (Class::Npc, "npc", &["npc", "facing"]),
    (Class::Gate, "gate", &["twin", "facing"]),
    (Class::Prop, "prop", &["prop", "facing", "label"]),
    (Class::Door, "door", &["prop", "facing", "label"]),
    (Class::Region, "region", &["label"]),
    (Class::Path, "path", &[]),
    (Class::Start, "start", &[]),
];

impl Class {
    pub(super) fn named(Written { text, span }: &Written) -> Result<Self, Flaw> {
        let found = CLASSES.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(text));
        found.map(|&(class, ..)| class).ok_or_else(|| {
            let names = CLASSES.map(|(_, name, _)| name);
            let hint = suggest::hint(suggest::nearest(text, &names), &names).unwrap_or_default();
            Flaw::new(span, format!("unknown class of object `{text}`")).help(hint)
        })
    }

    pub(super) fn name(self) -> &'static str {
        CLASSES[self as usize].1
    }

    /// The properties of `object` by their keys, or `None` after reporting those that it may not have.
    pub(super) fn properties(
        self,
        object: &Object<'_>,
        findings: &mut Findings<'_>,
    ) -> Result<Option<BTreeMap<&'static str, Property>>, Flaw> {
        let needs = if self == Self::Gate { &NEEDS[..] } else { &[] };
        let keys = [CLASSES[self as usize].2, needs].concat();
        let (mut known, mut is_sound) = (BTreeMap::new(), true);
        for property in object.properties()? {
            let Written { text, span } = &property.name;
            let (word, keys) = match text.strip_prefix("needs.") {
                Some(word) if self == Self::Gate => (word, needs),
                _ => (text.as_str(), &keys[..]),
            };
            if let Some(&key) = keys.iter().find(|&&key| key == word) {
                known.insert(key, property);
                continue;
            }
            is_sound = false;
            let why = format_args!("unknown property `{text}` of this {}", self.name());
            findings.add(Some(span.clone()), why, || {
                let hint = suggest::hint(suggest::nearest(word, keys), keys);
                hint.or_else(|| Some(format!("a {} has no properties", self.name())))
            });
        }
        Ok(is_sound.then_some(known))
    }
}
