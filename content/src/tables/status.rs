//! Statuses, and areas on the ground.

use waystone_core::content::{self, Blocks, Colour, Side};
use waystone_core::{Length, Ratio, StatusId, Ticks, Word};

use super::effect::{Effect, compile_effects};
use super::look::ItemLook;
use super::{filled, ids, name_or_id};
use crate::read::{choices, table};

table! {
    /// Something that a unit has for a while, or always.
    Status {
        /// What other rows, and saved characters, call it.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// How long it lasts. If left out, until it is removed or its holder dies.
        lasts_ms: Option<Ticks>,
        /// How often its `effects` happen. The first time is this long after it is applied.
        every_ms: Option<Ticks>,
        /// What whoever applied it does to its holder, each period.
        effects: Vec<Effect>,
        /// How many times it piles up. Its amounts and modifiers count once for each.
        stacks: u32 = 1,
        /// Added to each blow that its holder strikes. It may be negative.
        damage: i32 = 0,
        /// Added to its holder's armour. It may be negative.
        armour: i32 = 0,
        /// The holder's share of their speed.
        pace: Option<Ratio>,
        /// The holder's share of the damage that they deal.
        deals: Option<Ratio>,
        /// The holder's share of the damage that gets past their armour.
        takes: Option<Ratio>,
        /// How many times as fast the holder swings and casts.
        haste: Option<Ratio>,
        /// What it stops: `move`, `act`, `skills`, being pushed about (`push`), and taking `damage`.
        blocks: Vec<Block>,
        /// The statuses that it removes, and keeps off.
        immune: Vec<Word>,
        /// What its holder does to whomever they hit.
        on_hit: Vec<Effect>,
        /// What its holder does to whoever hits them.
        on_hurt: Vec<Effect>,
        /// What whoever applied it does where its holder dies.
        on_death: Vec<Effect>,
        /// What whoever applied it does to its holder when its time runs out.
        on_end: Vec<Effect>,
        /// How its icon is drawn.
        look: ItemLook = {},
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Block {
    Move,
    Act,
    Skills,
    Push,
    Damage,
}

choices! {
    Block { "move" => Move, "act" => Act, "skills" => Skills, "push" => Push, "damage" => Damage }
}

impl From<Status> for content::Status {
    fn from(status: Status) -> Self {
        let blocks = |what: Block| status.blocks.contains(&what);
        filled!(Self {
            name: name_or_id(status.name, status.id),
            lasts: status.lasts_ms,
            every: status.every_ms,
            effects: compile_effects(status.effects),
            stacks: status.stacks,
            damage: status.damage,
            armour: status.armour,
            pace: status.pace,
            deals: status.deals,
            takes: status.takes,
            haste: status.haste,
            blocks: filled!(Blocks {
                moving: blocks(Block::Move),
                acting: blocks(Block::Act),
                skills: blocks(Block::Skills),
                pushes: blocks(Block::Push),
                damage: blocks(Block::Damage),
            }),
            immune: ids(status.immune, StatusId),
            on_hit: compile_effects(status.on_hit),
            on_hurt: compile_effects(status.on_hurt),
            on_death: compile_effects(status.on_death),
            on_end: compile_effects(status.on_end),
            look: status.look.into(),
        })
    }
}

table! {
    /// A circle that stays on the ground, and acts on who is in it.
    Area {
        /// What other rows call it.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// Its radius, in metres.
        radius: Length = 2,
        /// How long it lasts.
        lasts_ms: Ticks = 5_000,
        /// How often it acts. The first time is this long after it is made.
        every_ms: Ticks = 1_000,
        /// Whom it acts on: its maker's `enemies` or `allies`.
        aims_at: Side = "enemies",
        /// What its maker does to each of them.
        effects: Vec<Effect>,
        /// Its colour.
        tint: Option<Colour>,
    }
}

impl From<Area> for content::Area {
    fn from(Area { id, name, radius, lasts_ms, every_ms, aims_at, effects, tint }: Area) -> Self {
        let (name, effects) = (name_or_id(name, id), compile_effects(effects));
        filled!(Self { name, radius, lasts: lasts_ms, every: every_ms, aims_at, effects, tint })
    }
}
