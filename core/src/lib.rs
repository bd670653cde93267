//! Waystone's world: a seed plus a log of inputs gives the same bits on every machine.
//!
//! Make an [`Atlas`] from a seed and [`Content`], make a [`Realm`] from that, and
//! [`step`](Realm::step) it with [`Input`]s. Each step returns [`Event`]s, and a [`View`] shows
//! what a player sees. Cloning a realm saves it, and assigning it back rolls it back.
//!
//! A struct or enum that may grow is `non_exhaustive`: start from its `Default` or a constructor,
//! and set its fields. No field is ever added to any other, or to a variant. Items that rustdoc
//! hides are for Waystone's other crates, and may change.
//!
//! The crate is pure: it does no I/O, reads no clock, has no global state, and no rule uses a
//! float or a hash map. `clippy.toml` enforces that.

mod aliases;
mod atlas;
mod audience;
mod body;
pub mod bot;
pub mod caps;
mod character;
pub mod content;
mod entity;
mod event;
mod footprint;
mod grid;
mod id;
mod input;
mod intervention;
pub mod inventory;
mod island;
mod ledger;
mod mobility;
mod modifiers;
mod permission;
mod quest;
mod readiness;
mod realm;
mod rect;
mod refusal;
mod roles;
mod rules;
mod sides;
mod terrain;
mod text;
mod view;
mod zone;

pub use aliases::*;
pub use atlas::{Atlas, FaultyContent};
pub use audience::Audience;
pub use body::{Body, Motion, Stroll};
pub use character::{Character, Cooldown, Power, SavedStatus, Sheet, UnitStats};
pub use content::Content;
pub use entity::{ClassId, Entity, EntityClass, EntityId};
pub use event::{Cause, EvadeReason, Event, EventKind, Holder, RealmEvent, Removal};
pub use footprint::Footprint;
pub use id::*;
pub use input::{Aim, CHAT_BYTES, Channel, Command, CommandKind, Edit, Gait, Input, Intent};
pub use intervention::{Adjustment, Attribution, GoodsDiff, Intervention};
pub use island::{Gateway, Island, Npc, Prop};
pub use mobility::{Flight, Mobility};
pub use quest::{QuestBook, QuestStage, QuestStatus, TaskStatus};
pub(crate) use readiness::{OpenCombo, Pool};
pub use realm::{Realm, ZoneJob};
pub use rect::Rect;
pub use refusal::{Refusal, Request};
pub use roles::Roles;
pub use rules::{Rules, UnknownRules};
pub use terrain::Terrain;
pub use text::{Word, WordError, clean_text};
pub use view::*;
pub use waystone_kernel::{
    Angle, Hash, Length, Point, Ratio, Rng, TICK_MS, TICKS_PER_SECOND, Tick, Ticks, codec,
};
#[doc(hidden)]
pub use zone::Verdict;
pub use zone::{LoadError, Zone, ZoneInput};
