//! Skills, and the shapes that say whom they reach.

use serde::{Deserialize, Serialize};
use waystone_kernel::tagged;

use super::{Amount, Effect, ItemLook, Op, Weapon};
use crate::{Length, PlayerClassId, Ratio, SkillId, Ticks};

tagged! {
    /// A skill, defined by which effects it has.
    pub struct Skill {
        /// What players call it.
        1 => pub name: String,
        /// The level needed to learn it.
        2 => pub level: u32,
        /// Whether everyone of that level knows it without a trainer.
        3 => pub innate: bool,
        /// The gold a trainer asks.
        4 => pub price: u32,
        /// The wait from one cast to the next.
        5 => pub cooldown: Ticks,
        /// How long casting takes.
        6 => pub cast: Ticks,
        /// How far into the cast its effects happen.
        7 => pub lands: Ticks,
        /// How far away a target may be.
        8 => pub reach: Length,
        /// Whether it strikes every monster in reach, not one.
        9 => pub area: bool,
        /// Effect: a blow of this much, before levels, modifiers and armour.
        10 => pub damage: Option<u32>,
        /// Effect: pushes each target this far away.
        11 => pub knockback: Option<Length>,
        /// Effect: restores this much of the caster's health.
        12 => pub heal: Option<u32>,
        /// Effect: gives the caster this much shield, on top of their maximum.
        13 => pub shield: Option<u32>,
        /// How it is drawn on the hotbar.
        14 => pub look: ItemLook,
        /// Whom it reaches. Further steps take from this what they leave unsaid.
        15 => pub targeting: Targeting,
        /// What it does as it lands, after `damage` and `knockback`.
        16 => pub effects: Vec<Effect>,
        /// What it does at other moments of the cast.
        17 => pub steps: Vec<SkillStep>,
        /// How much of a player's resource it takes. Monsters pay nothing.
        18 => pub cost: u32,
        /// If set, the cast takes this share of the caster's plain swing, and its steps keep pace.
        19 => pub weapon_time: Option<Ratio>,
        /// The skill that comes next if this one is cast again soon.
        20 => pub combo: Option<Combo>,
        /// Whether moving breaks the cast off.
        21 => pub broken_by_moving: bool,
        /// Whether being hit does.
        22 => pub broken_by_hits: bool,
        /// The only classes that may know it. With none, any may.
        23 => pub classes: Vec<PlayerClassId>,
    }
}

tagged! {
    /// One more moment of a cast.
    pub struct SkillStep {
        /// How far into the cast it lands.
        1 => pub lands: Ticks,
        /// Whom it reaches.
        2 => pub targeting: Targeting,
        /// What it does.
        3 => pub effects: Vec<Effect>,
    }
}

tagged! {
    /// Whom a step reaches, as it was written.
    #[derive(Copy)]
    pub struct Targeting {
        /// Its shape. With none, it is one unit.
        1 => pub shape: Option<Shape>,
        /// Where a circle is centred. With none, on the caster.
        2 => pub at: Option<Anchor>,
        /// Whose side it reaches. With none, enemies.
        3 => pub aims_at: Option<Side>,
        /// Whether its shape is placed as it lands, with no warning, and not as the cast begins.
        4 => pub follows: bool,
    }
}

tagged! {
    /// The next skill of a combo.
    #[derive(Copy)]
    pub struct Combo {
        /// Which.
        1 => pub next: SkillId,
        /// How long after the cast ends it may begin.
        2 => pub within: Ticks,
    }
}

/// What a step covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// The caster.
    Caster,
    /// One unit within reach.
    Unit,
    /// A circle of this radius.
    Circle(Length),
    /// A cone of so many degrees, as long as the reach.
    Cone(u32),
    /// A strip of this width, as long as the reach.
    Line(Length),
    /// The first unit in the way of something that flies this far in a second.
    Projectile(Length),
}

/// Where a circle is centred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Anchor {
    /// On the caster.
    Caster,
    /// On the target, which the cast then needs.
    Target,
    /// On a point that the caster picks. With none picked, on the target or straight ahead.
    Point,
}

/// Whom a shape reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Side {
    /// Those whom the caster may harm.
    #[default]
    Enemies,
    /// The caster, and those whom the caster may help.
    Allies,
}

/// One step of a cast with its defaults filled in, and the first release's keys lowered to effects.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Strike<'a> {
    /// How far into the skill's own cast time it lands. The main step has none, and lands with the
    /// blow.
    pub lands: Option<Ticks>,
    /// What it covers.
    pub shape: Shape,
    /// Where, if that is a circle.
    pub at: Anchor,
    /// Whom it reaches.
    pub side: Side,
    /// Whether it is placed as it lands.
    pub follows: bool,
    lowered: [Option<Op>; 2],
    written: &'a [Effect],
}

impl<'a> Strike<'a> {
    /// A plain swing with `weapon`.
    pub(crate) fn of_swing(weapon: &Weapon) -> Self {
        let shape = weapon.is_ranged().then_some(Shape::Projectile(weapon.projectile));
        let lowered = [Some(Op::Damage(Amount::Weapon(Ratio::ONE))), None];
        Self { lowered, ..Self::new(None, Targeting { shape, ..Targeting::default() }, &[]) }
    }

    /// What it does, in order.
    pub fn effects(&self) -> impl Iterator<Item = Effect> + Clone + use<'a> {
        self.lowered.into_iter().flatten().map(Effect::from).chain(self.written.iter().copied())
    }

    /// Whether the cast cannot begin without a unit to aim it at.
    pub(crate) fn needs_target(&self) -> bool {
        self.shape == Shape::Unit || self.at == Anchor::Target
    }

    /// Whether it leaves something where it lands, and so needs to hit nobody.
    pub(crate) fn marks_the_ground(&self) -> bool {
        self.effects().any(|effect| matches!(effect.op, Op::Summon(..) | Op::Area(_)))
    }

    fn new(lands: Option<Ticks>, targeting: Targeting, written: &'a [Effect]) -> Self {
        Self {
            lands,
            shape: targeting.shape.unwrap_or(Shape::Unit),
            at: targeting.at.unwrap_or(Anchor::Caster),
            side: targeting.aims_at.unwrap_or_default(),
            follows: targeting.follows,
            lowered: [None; 2],
            written,
        }
    }
}

impl Skill {
    /// Whether it acts on enemies, and not only on its caster or allies.
    pub fn strikes(&self) -> bool {
        let is_hostile =
            |step: Strike<'_>| step.side == Side::Enemies && step.shape != Shape::Caster;
        self.all_steps().any(is_hostile)
    }

    /// Whether it restores anyone's health.
    #[doc(hidden)]
    pub fn heals(&self) -> bool {
        let heals = |effect: Effect| matches!(effect.op, Op::Heal(_)) && !effect.on_self;
        self.all_steps().flat_map(|step| step.effects()).any(heals)
    }

    /// The side that it is aimed at: that of the steps which need a target, if any do.
    pub fn side(&self) -> Side {
        let aimed = self.all_steps().find(Strike::needs_target);
        aimed.map_or(if self.strikes() { Side::Enemies } else { Side::Allies }, |step| step.side)
    }

    /// Whether it cannot begin without a unit to aim it at.
    pub fn needs_target(&self) -> bool {
        self.all_steps().any(|step| step.needs_target())
    }

    /// Everything that it does: to the caster by `heal` and `shield`, then its main step, then the
    /// others.
    pub fn all_steps(&self) -> impl Iterator<Item = Strike<'_>> {
        self.steps_with(self.damage.unwrap_or(0), self.reach)
    }

    /// As [`Self::all_steps`], for a cast that began with these numbers.
    pub(crate) fn steps_with(
        &self,
        damage: u32,
        reach: Length,
    ) -> impl Iterator<Item = Strike<'_>> {
        let [heal, shield] = [self.heal, self.shield].map(|points| points.map(Amount::Points));
        let on_caster = Strike {
            shape: Shape::Caster,
            lowered: [heal.map(Op::Heal), shield.map(Op::Shield)],
            ..Strike::new(None, Targeting::default(), &[])
        };
        let mut usual = self.targeting;
        if self.area {
            (usual.shape, usual.follows) = (Some(Shape::Circle(reach)), true);
        }
        let blow = self.damage.map(|_| Op::Damage(Amount::Points(damage)));
        let lowered = [blow, self.knockback.map(Op::Push)];
        let main = Strike { lowered, ..Strike::new(None, usual, &self.effects) };
        let others = self.steps.iter().map(move |step| {
            Strike::new(Some(step.lands), step.targeting.or(usual), &step.effects)
        });
        [on_caster, main].into_iter().chain(others).filter(|step| step.effects().next().is_some())
    }

    /// Whether a player of `class` may know it.
    pub(crate) fn suits(&self, class: Option<PlayerClassId>) -> bool {
        self.classes.is_empty() || class.is_some_and(|class| self.classes.contains(&class))
    }

    /// What stands in the way of aiming it.
    pub(crate) fn barrier(&self) -> super::Barrier {
        super::Barrier::to_attack(
            self.all_steps().any(|step| matches!(step.shape, Shape::Projectile(_))),
        )
    }

    /// Whether it carries its caster somewhere.
    #[doc(hidden)]
    pub fn dashes(&self) -> bool {
        self.all_steps().flat_map(|step| step.effects()).any(|it| matches!(it.op, Op::Dash(_)))
    }

    /// Whether it is best aimed at an ally. A dash that harms nobody is still aimed at an enemy.
    pub(crate) fn is_for_allies(&self) -> bool {
        self.side() == Side::Allies && (self.needs_target() || !self.dashes())
    }

    /// Whether it can act on anyone but its caster.
    pub(crate) fn reaches_others(&self) -> bool {
        self.all_steps().any(|step| step.shape != Shape::Caster)
    }

    /// How far from its caster it acts: its reach, or the radius of a wider circle round them.
    pub fn range(&self) -> Length {
        let radius = |step: Strike<'_>| match (step.shape, step.at) {
            (Shape::Circle(radius), Anchor::Caster) => radius,
            _ => self.reach,
        };
        self.all_steps().map(radius).fold(self.reach, Length::max)
    }

    /// Whether where its target stands makes any difference to where it lands.
    #[doc(hidden)]
    pub fn is_aimed(&self) -> bool {
        self.all_steps().any(|step| match step.shape {
            Shape::Caster => false,
            Shape::Circle(_) => step.at != Anchor::Caster,
            _ => true,
        })
    }

    /// Whether it uses only what the first release had.
    pub(crate) fn is_plain(&self) -> bool {
        self.effects.is_empty()
            && self.steps.is_empty()
            && self.targeting == Targeting::default()
            && self.weapon_time.is_none()
    }
}

impl Targeting {
    /// A step's own, with what it leaves unsaid taken from its skill's.
    pub(crate) fn or(self, usual: Self) -> Self {
        let aims_at = self.aims_at.or(usual.aims_at);
        match self.shape {
            Some(_) => Self { aims_at, ..self },
            None => Self {
                shape: usual.shape,
                at: self.at.or(usual.at),
                aims_at,
                follows: self.follows || usual.follows,
            },
        }
    }
}
