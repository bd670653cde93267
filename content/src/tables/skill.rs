//! Skills, their steps and their shapes.

use waystone_core::content::{self, Anchor, Shape, Side, SkillStep, Targeting};
use waystone_core::{Length, PlayerClassId, Ratio, SkillId, Ticks, Word};

use super::effect::{Effect, compile_effects};
use super::item::landing;
use super::look::ItemLook;
use super::{filled, ids, name_or_id, the_one};
use crate::read::{Either, choices, table};

table! {
    /// A skill is the effects it has. It needs at least one.
    Skill {
        /// What other rows, and saved characters, call it.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// The level needed to learn it.
        level: u32 = 1,
        /// Whether everyone of that level knows it without a trainer.
        innate: bool = false,
        /// The gold that a trainer asks.
        price: u32 = 0,
        /// The wait from one cast to the next.
        cooldown_ms: Ticks = 0,
        /// How long casting takes.
        cast_ms: Ticks = 600,
        /// How far into the cast its effects happen. If left out, half way.
        lands_ms: Option<Ticks>,
        /// How far away a target may be, in metres.
        reach: Length = 2,
        /// Whether it strikes every monster in reach.
        area: bool = false,
        /// Effect: a blow of this much, before levels, modifiers and armour.
        damage: Option<u32>,
        /// Effect: pushes each target this many metres away.
        knockback: Option<Length>,
        /// Effect: restores this much of the caster's health.
        heal: Option<u32>,
        /// Effect: gives the caster this much shield, on top of their most.
        shield: Option<u32>,
        /// What it covers: `self`, one `unit`, or a table. If left out, one unit.
        shape: Option<Either<Shape, Outline>>,
        /// Where a circle is centred: on the `caster`, the `target` or a `point`. If left out, the caster.
        at: Option<Anchor>,
        /// Whom it reaches: `enemies` or `allies`. If left out, enemies.
        aims_at: Option<Side>,
        /// Whether its shape is placed as it lands, with no warning, and not as the cast begins.
        follows: bool = false,
        /// What it does to each unit that it reaches, in order.
        effects: Vec<Effect>,
        /// What it does at other moments of the cast.
        step: Vec<Step>,
        /// How much of a player's resource it takes. Monsters pay nothing.
        cost: u32 = 0,
        /// Makes the cast take this share of the caster's plain swing. Its moments keep their places in it.
        weapon_time: Option<Ratio>,
        /// Makes it lead on to another skill.
        combo: Option<Combo>,
        /// What breaks the cast off: a `move`, or a `hit` on the caster.
        broken_by: Vec<Upset>,
        /// The only classes that may know it. If left out, any.
        classes: Vec<Word>,
        /// How it is drawn on the hotbar.
        look: ItemLook = {},
    }
}

impl From<Skill> for content::Skill {
    fn from(skill: Skill) -> Self {
        filled!(Self {
            name: name_or_id(skill.name, skill.id),
            level: skill.level,
            innate: skill.innate,
            price: skill.price,
            cooldown: skill.cooldown_ms,
            cast: skill.cast_ms,
            lands: landing(skill.lands_ms, skill.cast_ms),
            reach: skill.reach,
            area: skill.area,
            damage: skill.damage,
            knockback: skill.knockback,
            heal: skill.heal,
            shield: skill.shield,
            look: skill.look.into(),
            targeting: filled!(Targeting {
                shape: skill.shape.and_then(compile_shape),
                at: skill.at,
                aims_at: skill.aims_at,
                follows: skill.follows,
            }),
            effects: compile_effects(skill.effects),
            steps: skill.step.into_iter().map(Into::into).collect(),
            cost: skill.cost,
            weapon_time: skill.weapon_time,
            combo: skill
                .combo
                .map(|it| filled!(content::Combo { next: SkillId(it.next), within: it.within_ms })),
            broken_by_moving: skill.broken_by.contains(&Upset::Move),
            broken_by_hits: skill.broken_by.contains(&Upset::Hit),
            classes: ids(skill.classes, PlayerClassId),
        })
    }
}

table! {
    /// One more moment of a cast. What it leaves out, it takes from its skill.
    Step {
        /// How far into the cast it lands.
        lands_ms: Ticks,
        /// What it covers: `self`, one `unit`, or a table.
        shape: Option<Either<Shape, Outline>>,
        /// Where a circle is centred: on the `caster`, the `target` or a `point`.
        at: Option<Anchor>,
        /// Whom it reaches: `enemies` or `allies`.
        aims_at: Option<Side>,
        /// Whether its shape is placed as it lands, with no warning, and not as the cast begins.
        follows: bool = false,
        /// What it does to each unit that it reaches, in order.
        effects: Vec<Effect>,
    }
}

impl From<Step> for SkillStep {
    fn from(Step { lands_ms, shape, at, aims_at, follows, effects }: Step) -> Self {
        let targeting =
            filled!(Targeting { shape: shape.and_then(compile_shape), at, aims_at, follows });
        filled!(Self { lands: lands_ms, targeting, effects: compile_effects(effects) })
    }
}

table! {
    /// A shape that needs a number.
    Outline {
        /// A circle with this radius, in metres.
        circle: Option<Length>,
        /// A cone of this many degrees, as long as the reach.
        cone: Option<u32>,
        /// A strip this many metres wide, as long as the reach.
        line: Option<Length>,
        /// Something that flies this many metres a second, straight, to the first unit or tree within reach.
        projectile: Option<Length>,
    }
    unless Outline::unclear
}

impl Outline {
    fn compile(&self) -> Option<Shape> {
        the_one([
            self.circle.map(Shape::Circle),
            self.cone.map(Shape::Cone),
            self.line.map(Shape::Line),
            self.projectile.map(Shape::Projectile),
        ])
    }

    fn unclear(&self) -> Option<&'static str> {
        self.compile()
            .is_none()
            .then_some("needs exactly one of `circle`, `cone`, `line` and `projectile`")
    }
}

fn compile_shape(shape: Either<Shape, Outline>) -> Option<Shape> {
    match shape {
        Either::Short(shape) => Some(shape),
        Either::Table(outline) => outline.compile(),
    }
}

table! {
    /// The next skill of a combo.
    Combo {
        /// The skill that is cast in place of this one, if it is cast again soon.
        next: Word,
        /// How long after this cast ends that may be.
        within_ms: Ticks = 1_000,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Upset {
    Move,
    Hit,
}

choices! {
    Shape { "unit" => Unit, "self" => Caster }
    Anchor { "caster" => Caster, "target" => Target, "point" => Point }
    Side { "enemies" => Enemies, "allies" => Allies }
    Upset { "move" => Move, "hit" => Hit }
}
