//! What a player has chosen, which is kept from one run to the next.
//!
//! The settings live in egui's context, where any panel can read or change them. Only the window
//! has a [`Store`], so a context that a test makes has the defaults, and touches no file.

mod bindings;
mod store;
#[cfg(test)]
mod tests;
mod window;

use std::collections::BTreeSet;
use std::sync::Arc;

use egui_macroquad::egui::{Context, Id};
use serde::{Deserialize, Serialize};
use waystone_core::Name;

pub(crate) use self::bindings::{Action, Bindings};
pub(crate) use self::store::Store;
pub(crate) use self::window::SettingsWindow;
use crate::gfx::Quality;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object of settings")]
pub(crate) struct Settings {
    pub(crate) volume: Volume,
    /// None leaves it to [`Quality::guess`].
    pub(crate) quality: Option<Quality>,
    pub(crate) keys: Bindings,
    pub(crate) ignored: BTreeSet<Name>,
}

impl Settings {
    pub(crate) fn of(ctx: &Context) -> Arc<Self> {
        ctx.data_mut(|data| Arc::clone(data.get_temp_mut_or_default(Id::NULL)))
    }

    pub(crate) fn edit<T>(ctx: &Context, change: impl FnOnce(&mut Self) -> T) -> T {
        let mut settings = Self::of(ctx);
        let result = change(Arc::make_mut(&mut settings));
        ctx.data_mut(|data| data.insert_temp(Id::NULL, settings));
        result
    }

    /// The entry of the ignore list that is `name`, in any case.
    pub(crate) fn ignored_as(&self, name: Name) -> Option<Name> {
        let folded = |name: &Name| name.0.as_str().to_lowercase();
        self.ignored.iter().copied().find(|it| folded(it) == folded(&name))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object of master, effects and ambience")]
pub(crate) struct Volume {
    pub(crate) master: Percent,
    pub(crate) effects: Percent,
    pub(crate) ambience: Percent,
}

impl Default for Volume {
    fn default() -> Self {
        Self { master: Percent(90), effects: Percent(100), ambience: Percent(90) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Percent(pub(crate) u8);

impl Percent {
    /// Squared, so that a slider's steps sound about even.
    pub(crate) fn gain(self) -> f32 {
        (f32::from(self.0) / 100.0).powi(2)
    }
}

impl TryFrom<f64> for Percent {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let percent = (0.0..=100.0).contains(&number).then_some(Self(number.round() as u8));
        percent.ok_or_else(|| format!("a volume is from 0 to 100, and not {number}"))
    }
}

/// What stands between the settings and their effect, for panels to tell the player.
#[derive(Clone, Default)]
pub(crate) struct Caveats {
    /// What went wrong with the file.
    pub(crate) file: Option<String>,
    pub(crate) has_quality_flag: bool,
    pub(crate) lacks_device: bool,
}

impl Caveats {
    pub(crate) fn of(ctx: &Context) -> Self {
        ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
    }

    pub(crate) fn publish(self, ctx: &Context) {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, self));
    }
}
