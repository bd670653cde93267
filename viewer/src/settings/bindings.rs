//! Which key does what in play.

use std::collections::BTreeMap;

use egui_macroquad::egui::Key;
use serde::{Deserialize, Serialize};

use crate::ui::keyboard;

/// Something that a key can be bound to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Forward,
    Left,
    Back,
    Right,
    Attack,
    Interact,
    NextTarget,
    /// It also turns a structure that is being placed.
    Respawn,
    Bag,
    Map,
    Craft,
    Build,
    /// A slot of the hotbar, counted from 0.
    Skill(usize),
    Item(usize),
}

/// Each action, with its name in the file, its name in the window, and its default key.
pub(super) const ACTIONS: [(Action, &str, &str, Key); 24] = [
    (Action::Forward, "forward", "Forward", Key::W),
    (Action::Left, "left", "Left", Key::A),
    (Action::Back, "back", "Back", Key::S),
    (Action::Right, "right", "Right", Key::D),
    (Action::Attack, "attack", "Attack", Key::Space),
    (Action::Interact, "interact", "Talk, take or use", Key::E),
    (Action::NextTarget, "next_target", "Next target", Key::Tab),
    (Action::Respawn, "respawn", "Respawn, or turn", Key::R),
    (Action::Bag, "bag", "Bag", Key::B),
    (Action::Map, "map", "Map", Key::M),
    (Action::Craft, "craft", "Craft", Key::C),
    (Action::Build, "build", "Build", Key::V),
    (Action::Skill(0), "skill_1", "Skill 1", Key::Num1),
    (Action::Skill(1), "skill_2", "Skill 2", Key::Num2),
    (Action::Skill(2), "skill_3", "Skill 3", Key::Num3),
    (Action::Skill(3), "skill_4", "Skill 4", Key::Num4),
    (Action::Skill(4), "skill_5", "Skill 5", Key::Num5),
    (Action::Skill(5), "skill_6", "Skill 6", Key::Num6),
    (Action::Skill(6), "skill_7", "Skill 7", Key::Num7),
    (Action::Skill(7), "skill_8", "Skill 8", Key::Num8),
    (Action::Skill(8), "skill_9", "Skill 9", Key::Num9),
    (Action::Item(0), "item_1", "Item 1", Key::Q),
    (Action::Item(1), "item_2", "Item 2", Key::F),
    (Action::Item(2), "item_3", "Item 3", Key::G),
];

/// A key for each of [`ACTIONS`]. No two are the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub(crate) struct Bindings([Key; ACTIONS.len()]);

type Written = BTreeMap<String, String>;

impl Default for Bindings {
    fn default() -> Self {
        Self(ACTIONS.map(|(.., key)| key))
    }
}

impl Bindings {
    /// None for a slot beyond those that have keys.
    pub(crate) fn key(&self, action: Action) -> Option<Key> {
        Some(self.0[ACTIONS.iter().position(|row| row.0 == action)?])
    }

    /// What to call the key of `action`.
    pub(crate) fn name(&self, action: Action) -> &'static str {
        self.key(action).map_or("", keyboard::label)
    }

    pub(crate) fn action(&self, key: Key) -> Option<Action> {
        self.row(key).map(|row| ACTIONS[row].0)
    }

    fn row(&self, key: Key) -> Option<usize> {
        self.0.iter().position(|&bound| bound == key)
    }

    /// Gives `key` to a row of [`ACTIONS`]. Any other row that had it gets the old key in exchange,
    /// and is returned.
    pub(super) fn bind(&mut self, row: usize, key: Key) -> Option<usize> {
        let other = self.row(key).filter(|&other| other != row);
        other.into_iter().for_each(|other| self.0[other] = self.0[row]);
        self.0[row] = key;
        other
    }
}

impl From<Bindings> for Written {
    fn from(bindings: Bindings) -> Self {
        ACTIONS.iter().zip(bindings.0).map(|(row, key)| (row.1.into(), key.name().into())).collect()
    }
}

impl TryFrom<Written> for Bindings {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let mut bindings = Self::default();
        for (action, name) in written {
            let row = ACTIONS.iter().position(|row| row.1 == action).ok_or_else(|| {
                format!("{action:?} is not one of {}", ACTIONS.map(|row| row.1).join(", "))
            })?;
            let is_named = |key: &Key| key.name().eq_ignore_ascii_case(name.trim());
            let key = Key::from_name(name.trim()).or(Key::ALL.iter().copied().find(is_named));
            let key = key.filter(|&key| keyboard::is_bindable(key));
            bindings.0[row] = key.ok_or_else(|| {
                format!("{name:?} is not a key that {action} can have, such as \"K\" or \"Space\"")
            })?;
        }
        for (row, &key) in bindings.0.iter().enumerate() {
            if let Some(first) = bindings.row(key).filter(|&first| first != row) {
                let (one, other) = (ACTIONS[first].1, ACTIONS[row].1);
                return Err(format!("{} is the key of both {one} and {other}", key.name()));
            }
        }
        Ok(bindings)
    }
}
