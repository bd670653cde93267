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
        /// The status's unique id, which other rows and saved characters refer to.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// How long the status lasts. If left out, until it is removed or its holder dies.
        lasts_ms: Option<Ticks>,
        /// The interval at which the status's `effects` happen. The first time is one interval after it is applied.
        every_ms: Option<Ticks>,
        /// The effects on the status's holder every `every_ms`. They count as coming from whoever applied it.
        effects: Vec<Effect>,
        /// How many times the status can stack on one holder. Its amounts and modifiers count once for each stack.
        stacks: u32 = 1,
        /// Added to the damage of the holder's hits. It may be negative.
        damage: i32 = 0,
        /// Added to the holder's armour, which is subtracted from each hit that they take. It may be negative.
        armour: i32 = 0,
        /// Multiplies the holder's movement speed: 0.5 is half speed.
        pace: Option<Ratio>,
        /// Multiplies the damage that the holder deals.
        deals: Option<Ratio>,
        /// Multiplies the damage that the holder takes, after armour.
        takes: Option<Ratio>,
        /// Multiplies the holder's attack and casting speed: 2 is twice as fast.
        haste: Option<Ratio>,
        /// What the status prevents: moving (`move`), attacking, casting and using items (`act`), casting (`skills`), being pushed, pulled or thrown (`push`), or taking `damage`.
        blocks: Vec<Block>,
        /// The ids of the statuses that this one removes, and makes its holder immune to.
        immune: Vec<Word>,
        /// The effects on anyone whom the holder hits with an attack or a skill.
        on_hit: Vec<Effect>,
        /// The effects on anyone who hits the holder with an attack or a skill.
        on_hurt: Vec<Effect>,
        /// The effects where the holder dies, such as a `summon` or a `cast`. They count as coming from whoever applied the status.
        on_death: Vec<Effect>,
        /// The effects on the holder when `lasts_ms` runs out. They count as coming from whoever applied the status.
        on_end: Vec<Effect>,
        /// How the status's icon is drawn.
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
        /// The area's unique id, which an `area` effect refers to.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// The area's radius, in metres.
        radius: Length = 2,
        /// How long the area stays on the ground.
        lasts_ms: Ticks = 5_000,
        /// The interval at which the area's `effects` happen. The first time is one interval after it appears.
        every_ms: Ticks = 1_000,
        /// Whom the area affects: the `enemies` or the `allies` of whoever made it.
        aims_at: Side = "enemies",
        /// The effects on each affected player or monster inside the area, every `every_ms`.
        effects: Vec<Effect>,
        /// The area's colour.
        tint: Option<Colour>,
    }
}

impl From<Area> for content::Area {
    fn from(Area { id, name, radius, lasts_ms, every_ms, aims_at, effects, tint }: Area) -> Self {
        let (name, effects) = (name_or_id(name, id), compile_effects(effects));
        filled!(Self { name, radius, lasts: lasts_ms, every: every_ms, aims_at, effects, tint })
    }
}
