//! The content of combat: effects, skills, statuses and rules.

use std::fmt::Debug;

use waystone_core::content::{
    AiRule, Amount, Anchor, Area, Blocks, Colour, Combo, Deed, Effect, ItemLook, Op, Pick,
    Requirement, Shape, Side, Skill, SkillStep, Status, Strike, Targeting, Test, Trigger,
};
use waystone_core::{
    AreaId, Length, MonsterKindId, PlayerClassId, Ratio, SkillId, StatusId, Ticks, Word,
};

use crate::released::{Plain, Serde};

released! {
    struct AiRule {
        when: Trigger,
        deeds: Vec<Deed>,
        phases: Vec<u32>,
        chance: Option<Ratio>,
        cooldown: Ticks,
        needs: Requirement,
        once: bool,
        ..
    }
    impl AiRule: Plain, Default, Serde;

    enum Deed {
        Despawn,
        Cast(SkillId, Pick),
        Say(String),
        Announce(String),
        Flee(Ticks),
        KeepRange(Length),
        Phase(u32),
        Summon(MonsterKindId, u32),
        CallForHelp(Length),
        Signal(Word),
        Apply(StatusId),
        Remove(StatusId),
        Open(Word),
        Shut(Word),
        Toggle(Word),
        ..
    }
    impl Deed: Plain, Default, Serde;

    enum Pick { Cause, Target, Itself, Random, Furthest, .. }
    impl Pick: Plain, Copy, Default, Serde;

    enum Trigger {
        Engaged, Spawned, Hit, Death,
        Every(Ticks),
        After(Ticks),
        Resting(Ticks),
        HealthBelow(Ratio),
        Within(Length),
        Beyond(Length),
        AllyBelow(Ratio),
        Missing(StatusId),
        Signal(Word),
        Used, Entered, Exited,
        ..
    }
    impl Trigger: Plain, Copy, Default, Serde;

    enum Amount { Points(u32), Weapon(Ratio), Hit(Ratio), Health(Ratio), .. }
    impl Amount: Plain, Copy, Serde;

    struct Effect { op: Op, chance: Option<Ratio>, only_if: Option<Test>, on_self: bool, .. }
    impl Effect: Plain, Copy, Default, From<Op>, Serde;

    enum Op {
        Interrupt,
        Damage(Amount),
        Heal(Amount),
        Shield(Amount),
        Apply(StatusId),
        Remove(StatusId),
        Push(Length),
        Pull(Length),
        Throw(Length),
        Dash(Length),
        Summon(MonsterKindId, u32),
        Area(AreaId),
        Threat(i32),
        Taunt,
        Cast(SkillId),
        Resource(i32),
        ..
    }
    impl Op: Plain, Copy, Default, Serde;

    enum Test { Has(StatusId), Lacks(StatusId), HealthBelow(Ratio), HealthAbove(Ratio), .. }
    impl Test: Plain, Copy, Serde;

    enum Anchor { Caster, Target, Point, .. }
    impl Anchor: Plain, Copy, Serde;

    struct Combo { next: SkillId, within: Ticks, .. }
    impl Combo: Plain, Copy, Default, Serde;

    enum Shape { Caster, Unit, Circle(Length), Cone(u32), Line(Length), Projectile(Length), .. }
    impl Shape: Plain, Copy, Serde;

    enum Side { Enemies, Allies, .. }
    impl Side: Plain, Copy, Default, Serde;

    struct Skill {
        targeting: Targeting,
        effects: Vec<Effect>,
        steps: Vec<SkillStep>,
        cost: u32,
        weapon_time: Option<Ratio>,
        combo: Option<Combo>,
        broken_by_moving: bool,
        broken_by_hits: bool,
        classes: Vec<PlayerClassId>,
        ..
    }
    impl Skill {
        fn side(&self) -> Side;
        fn needs_target(&self) -> bool;
        generic fn all_steps(&'a self) -> impl Iterator<Item = Strike<'a>>;
        fn range(&self) -> Length;
    }

    struct SkillStep { lands: Ticks, targeting: Targeting, effects: Vec<Effect>, .. }
    impl SkillStep: Plain, Default, Serde;

    struct Strike<'a> {
        lands: Option<Ticks>,
        shape: Shape,
        at: Anchor,
        side: Side,
        follows: bool,
        ..
    }
    impl Strike<'a>: Clone, Copy, Debug, Send, Sync;
    impl Strike<'a> {
        generic fn effects(&'a self) -> impl Iterator<Item = Effect> + Clone;
    }

    struct Targeting {
        shape: Option<Shape>,
        at: Option<Anchor>,
        aims_at: Option<Side>,
        follows: bool,
        ..
    }
    impl Targeting: Plain, Copy, Default, Serde;

    struct Area {
        name: String,
        radius: Length,
        lasts: Ticks,
        every: Ticks,
        aims_at: Side,
        effects: Vec<Effect>,
        tint: Option<Colour>,
        ..
    }
    impl Area: Plain, Default, Serde;

    struct Blocks { moving: bool, acting: bool, skills: bool, pushes: bool, damage: bool, .. }
    impl Blocks: Plain, Copy, Default, Serde;

    struct Status {
        name: String,
        lasts: Option<Ticks>,
        every: Option<Ticks>,
        effects: Vec<Effect>,
        stacks: u32,
        damage: i32,
        armour: i32,
        pace: Option<Ratio>,
        deals: Option<Ratio>,
        takes: Option<Ratio>,
        haste: Option<Ratio>,
        blocks: Blocks,
        immune: Vec<StatusId>,
        on_hit: Vec<Effect>,
        on_hurt: Vec<Effect>,
        on_death: Vec<Effect>,
        on_end: Vec<Effect>,
        look: ItemLook,
        ..
    }
    impl Status: Plain, Default, Serde;
}
