//! Skills, their steps and their shapes.

use waystone_core::content::{self, Anchor, Shape, Side, SkillStep, Targeting};
use waystone_core::{Length, PlayerClassId, Ratio, SkillId, Ticks, Word};

use super::effect::{Effect, compile_effects};
use super::item::landing;
use super::look::ItemLook;
use super::{filled, ids, name_or_id, the_one};
use crate::read::{Either, choices, table};

table! {
    /// A skill, which needs at least one effect.
    Skill {
        /// The skill's unique id, which other rows and saved characters refer to.
        id: Word,
        /// What players call it. If left out, it is made from the id.
        name: Option<String>,
        /// The level that a player needs to learn the skill.
        level: u32 = 1,
        /// Whether players get the skill on reaching its `level`, with no trainer.
        innate: bool = false,
        /// The gold that a trainer charges to teach the skill.
        price: u32 = 0,
        /// How long after a cast starts the skill can be cast again.
        cooldown_ms: Ticks = 0,
        /// How long casting takes.
        cast_ms: Ticks = 600,
        /// How long after the cast starts its effects happen. If left out, half of `cast_ms`.
        lands_ms: Option<Ticks>,
        /// The skill's range, in metres.
        reach: Length = 2,
        /// Whether the skill hits every enemy within `reach` of the caster, instead of one.
        area: bool = false,
        /// The damage dealt to each target, before bonuses and the target's armour.
        damage: Option<u32>,
        /// How far each target is pushed away, in metres.
        knockback: Option<Length>,
        /// The health that the skill restores to its caster.
        heal: Option<u32>,
        /// The shield that the skill gives its caster, which may take them past their maximum.
        shield: Option<u32>,
        /// What the skill hits: the caster (`self`), one target (`unit`), or a shape such as `{ circle = 3 }`. If left out, `unit`.
        shape: Option<Either<Shape, Outline>>,
        /// Where a circle `shape` is centred: on the `caster`, the `target` or a `point` that the caster picks. If left out, `caster`.
        at: Option<Anchor>,
        /// Whom the skill affects: the caster's `enemies` or `allies`. If left out, `enemies`.
        aims_at: Option<Side>,
        /// Whether the `shape` is placed when the skill hits, with no warning on the ground. If not, it is fixed when the cast starts.
        follows: bool = false,
        /// The effects on each player or monster that the skill hits.
        effects: Vec<Effect>,
        /// Extra hits at other moments of the same cast, each with its own effects.
        step: Vec<Step>,
        /// How much of a player's resource, such as mana, a cast spends. Monsters pay nothing.
        cost: u32 = 0,
        /// Sets the cast time to this multiple of the caster's `swing_ms`. Each `lands_ms` is scaled to match.
        weapon_time: Option<Ratio>,
        /// The follow-up skill that a quick second cast of this one turns into.
        combo: Option<Combo>,
        /// What interrupts the cast: the caster moving (`move`), or being hit (`hit`).
        broken_by: Vec<Upset>,
        /// The ids of the only classes that may know the skill. If left out, any class may.
        classes: Vec<Word>,
        /// How the skill is drawn on the hotbar.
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
        /// How long after the cast starts this step's effects happen.
        lands_ms: Ticks,
        /// What the step hits: the caster (`self`), one target (`unit`), or a shape such as `{ circle = 3 }`. If left out, the skill's `shape`.
        shape: Option<Either<Shape, Outline>>,
        /// Where a circle `shape` is centred: on the `caster`, the `target` or a `point` that the caster picks. If left out, `caster`, or the skill's `at` if the step has no `shape`.
        at: Option<Anchor>,
        /// Whom the step affects: the caster's `enemies` or `allies`. If left out, the skill's `aims_at`.
        aims_at: Option<Side>,
        /// Whether the `shape` is placed when the step hits, with no warning on the ground. If not, it is fixed when the cast starts.
        follows: bool = false,
        /// The effects on each player or monster that the step hits.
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
        /// A cone this many degrees wide, as long as the skill's `reach`.
        cone: Option<u32>,
        /// A straight strip this many metres wide, as long as the skill's `reach`.
        line: Option<Length>,
        /// A projectile with this speed, in metres a second. It flies straight, up to the skill's `reach`, and stops at the first target or obstacle.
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
        /// The id of the follow-up skill, which is cast instead if this skill is cast again within `within_ms`.
        next: Word,
        /// How long after this skill's cast ends the follow-up is available.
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
