//! The built-in sounds, and which one goes with a thing. That follows from its look or its effects,
//! so new content needs no new sound.

use macroquad::math::{Vec2, Vec3};
use waystone_core::content::{Figure, Land, LandKind, Op, PropShape, Skill, TileShape, TreeShape};
use waystone_core::{Island, Job, Length};

use crate::figure::Stroke;
use crate::gfx::rgb;
use crate::land::{Ground, Tiles};

/// A built-in sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cue {
    Fight(Fight),
    Hurt(Creature),
    Death(Creature),
    Step(Footing),
    Thing(Thing),
    Signal(Signal),
    /// The loop that a land has.
    Bed(Ambience),
    /// What is heard over that now and then, such as a bird.
    Call(Ambience),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(strum::EnumIter))]
pub(crate) enum Fight {
    Slash,
    Thrust,
    Whirl,
    Bow,
    Bolt,
    Fire,
    Frost,
    Arcane,
    Heal,
    Ward,
    Status,
    Warning,
    Blast,
    Flesh,
    Bone,
    Stone,
    Ooze,
    Block,
    Fall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(strum::EnumIter))]
pub(crate) enum Creature {
    Person,
    Skeleton,
    Ball,
    Wolf,
    Boar,
    Spider,
    Bat,
    Slime,
    Golem,
    Wraith,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(strum::EnumIter))]
pub(crate) enum Footing {
    Grass,
    Gravel,
    Stone,
    Wood,
    Water,
    /// A giant's, on any ground.
    Heavy,
}

/// What props, work and goods sound like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(strum::EnumIter))]
pub(crate) enum Thing {
    Open,
    Shut,
    Chains,
    Lever,
    Chop,
    Mine,
    Hammer,
    Rustle,
    Crumble,
    Coins,
    Loot,
    Drink,
    Gate,
}

/// What tells the player something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(strum::EnumIter))]
pub(crate) enum Signal {
    Click,
    Page,
    Refusal,
    Whisper,
    Request,
    QuestTaken,
    Progress,
    QuestDone,
    Level,
    Heartbeat,
    Defeat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(strum::EnumIter))]
pub(crate) enum Ambience {
    Meadow,
    Night,
    Waste,
    Embers,
    Marsh,
    Cave,
}

impl Cue {
    /// How many versions it has, so that what is heard often does not sound like a machine.
    pub(super) fn takes(self) -> u8 {
        match self {
            Self::Signal(_) | Self::Bed(_) => 1,
            Self::Call(_) => 8,
            _ => 3,
        }
    }

    /// Whether it has notes, which must stay in tune with the other cues'.
    pub(super) fn is_tuned(self) -> bool {
        matches!(self, Self::Signal(_) | Self::Fight(Fight::Heal | Fight::Ward | Fight::Warning))
    }
}

impl Fight {
    pub(super) fn of_skill(skill: &Skill, has_bow: bool) -> Self {
        let mut effects = skill.all_steps().flat_map(|step| step.effects());
        let tint = skill.look.tint.map(rgb);
        let is_thrown_spell = tint.is_some() && skill.reach > Length::metres(6) && !has_bow;
        let spell = match tint {
            Some(Vec3 { x: red, y: green, z: blue }) if red > green && green > blue => Self::Fire,
            Some(Vec3 { x: red, y: green, z: blue }) if blue > green && green > red => Self::Frost,
            _ => Self::Arcane,
        };
        match Stroke::of(skill) {
            _ if skill.dashes() => Self::Whirl,
            Stroke::Invoke if skill.heals() => Self::Heal,
            Stroke::Invoke if effects.any(|it| matches!(it.op, Op::Shield(_))) => Self::Ward,
            Stroke::Invoke => spell,
            _ if is_thrown_spell => spell,
            Stroke::Whirl => Self::Whirl,
            Stroke::Slash => Self::Slash,
            _ => Self::Thrust,
        }
    }

    /// A blow that lands on a `creature`.
    pub(super) fn of_hit(creature: Creature) -> Self {
        match creature {
            Creature::Skeleton | Creature::Spider => Self::Bone,
            Creature::Golem => Self::Stone,
            Creature::Slime | Creature::Ball => Self::Ooze,
            _ => Self::Flesh,
        }
    }
}

impl Creature {
    pub(super) fn of(figure: Figure) -> Self {
        match figure {
            Figure::Skeleton => Self::Skeleton,
            Figure::Ball => Self::Ball,
            Figure::Wolf => Self::Wolf,
            Figure::Boar => Self::Boar,
            Figure::Spider => Self::Spider,
            Figure::Bat => Self::Bat,
            Figure::Slime => Self::Slime,
            Figure::Golem => Self::Golem,
            Figure::Wraith => Self::Wraith,
            _ => Self::Person,
        }
    }
}

impl Footing {
    /// None for a creature that does not touch the ground.
    pub(super) fn of(
        creature: Creature,
        ground: Ground<'_>,
        tiles: &Tiles,
        at: Vec2,
    ) -> Option<Self> {
        let floor = tiles.floor(tiles.cell(at));
        let colour = rgb(floor.map_or(ground.look().ground, |floor| floor.colour));
        let is_grey = colour.max_element() - colour.min_element() < 0.12;
        Some(match (creature, floor) {
            (Creature::Bat | Creature::Wraith, _) => return None,
            (Creature::Golem, _) => Self::Heavy,
            (Creature::Slime, _) => Self::Water,
            (_, Some(floor)) if floor.shape == TileShape::Water => Self::Water,
            (_, None) if ground.height(at) < 0.0 => Self::Water,
            (_, Some(_)) if is_grey => Self::Stone,
            (_, Some(_)) if tiles.building(at).is_some() => Self::Wood,
            _ if !is_grey && colour.y == colour.max_element() => Self::Grass,
            _ => Self::Gravel,
        })
    }
}

impl Thing {
    /// A prop that has opened or shut. None if it does so in silence, as a vein that grows back.
    pub(super) fn of_prop(shape: PropShape, is_open: bool) -> Option<Self> {
        use PropShape::{Barrel, Bush, Chest, Crate, Door, Lever, Plate, Portcullis, Rock, Tree};
        Some(match (shape, is_open) {
            (Door | Chest | Crate | Barrel, true) => Self::Open,
            (Door | Chest, false) => Self::Shut,
            (Portcullis, _) => Self::Chains,
            (Lever | Plate, _) => Self::Lever,
            (Rock | Tree, true) => Self::Crumble,
            (Bush, true) => Self::Rustle,
            _ => return None,
        })
    }

    /// One stroke of a job.
    pub(super) fn of_job(island: &Island, job: Job) -> Self {
        let Job::Use(prop) = job else { return Self::Hammer };
        match island.prop(prop).map(|(_, kind)| kind.look.shape) {
            Some(PropShape::Tree) => Self::Chop,
            Some(PropShape::Rock) => Self::Mine,
            _ => Self::Rustle,
        }
    }
}

impl Ambience {
    pub(super) fn of(land: &Land) -> Self {
        let (look, sea) = (&land.look, rgb(land.look.sea));
        let glows = look.glow.0 >= 300;
        match look.tree {
            _ if glows && sea.x == sea.max_element() => Self::Embers,
            _ if land.kind == LandKind::Dungeon => Self::Cave,
            TreeShape::Pillar => Self::Cave,
            _ if glows => Self::Marsh,
            _ if rgb(look.sky).max_element() < 0.3 => Self::Night,
            TreeShape::Leafy => Self::Meadow,
            _ => Self::Waste,
        }
    }

    /// The mean number of seconds between its calls.
    pub(super) fn pause(self) -> f32 {
        match self {
            Self::Night | Self::Embers => 1.6,
            Self::Meadow | Self::Marsh => 2.8,
            Self::Cave => 3.5,
            Self::Waste => 8.0,
        }
    }
}
