//! The built-in figures: jointed, low-poly, and posed afresh in each frame.
//!
//! Each is modelled 1.8 units tall, facing +z, with its feet at the origin.

mod beasts;
mod held;
mod outfit;
mod person;
mod pose;
mod skeleton;
mod uncanny;

use macroquad::math::{Affine3A, Vec3, vec3};
use waystone_core::content::{Anchor, Figure, FigureLook, Op, Shape, Skill};

pub(crate) use self::held::held;
pub(crate) use self::outfit::{Outfit, usual_appearance};
use self::pose::Joints;
use crate::gfx::{Mesh, ease, metres, rgb};

/// A unit's animation state, for a built-in figure and a model alike.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AnimationState {
    /// The clock of looping motions.
    pub(crate) seconds: f32,
    /// How much of a walk there is in it, from 0 to 1.
    pub(crate) walk: f32,
    /// How much of a run. What is neither is standing.
    pub(crate) run: f32,
    pub(crate) swing: Option<Swing>,
    /// Seconds since death.
    pub(crate) dead: Option<f32>,
    /// How fresh the last wound is, from 1 down to 0.
    pub(crate) flinch: f32,
}

impl AnimationState {
    /// `colour`, reddened by a fresh wound.
    pub(crate) fn flushed(&self, colour: Vec3) -> Vec3 {
        colour.lerp(vec3(1.6, 0.5, 0.4), self.flinch * 0.6)
    }

    /// How far it has fallen, from 0 to 1.
    fn fallen(&self) -> f32 {
        self.dead.map_or(0.0, |dead| ease(0.0, 0.5, dead))
    }

    fn moving(&self) -> f32 {
        self.walk + self.run
    }

    /// How far it has drawn back for a blow, and how far it is into it, each from 0 to 1.
    fn lunge(&self) -> (f32, f32) {
        self.swing.map_or((0.0, 0.0), |swing| {
            let [wound, struck, recovered] = swing.phases();
            (wound * (1.0 - struck) * swing.weight, struck * (1.0 - recovered) * swing.weight)
        })
    }
}

/// A figure's main colour, and that of its eyes and markings if they are not its own.
#[derive(Clone, Copy)]
struct Coat {
    main: Vec3,
    accent: Option<Vec3>,
}

/// A swing in progress. Times are in seconds from its start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Swing {
    pub(crate) stroke: Stroke,
    pub(crate) elapsed: f32,
    pub(crate) lands: f32,
    pub(crate) lasts: f32,
    /// Falls from 1 to 0 once the swing is cut short.
    pub(crate) weight: f32,
}

impl Swing {
    /// How far the wind-up, the blow and the recovery have each got, from 0 to 1.
    pub(crate) fn phases(&self) -> [f32; 3] {
        let strikes = (self.lands - 0.16).max(self.lands * 0.5);
        let recovered = self.lasts.min(self.lands + 0.8).max(self.lands + 0.05);
        let rests = self.lands + (recovered - self.lands) * 0.25;
        [(0.0, strikes + 0.001), (strikes, self.lands + 0.001), (rests, recovered)]
            .map(|(from, to)| ease(from, to, self.elapsed))
    }
}

/// The shape of a swing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stroke {
    Slash,
    Thrust,
    Kick,
    Whirl,
    Invoke,
    /// Bent over something, and tapping at it.
    Toil,
}

impl Stroke {
    /// It follows from a skill's effects, so a new skill needs no new art.
    pub(crate) fn of(skill: &Skill) -> Self {
        let blow = skill.all_steps().find(|step| step.shape != Shape::Caster);
        let Some(blow) = blow.filter(|_| skill.strikes()) else { return Self::Invoke };
        let shoves = blow.effects().any(|effect| matches!(effect.op, Op::Push(_) | Op::Throw(_)));
        match blow.shape {
            Shape::Circle(_) if blow.at == Anchor::Caster => Self::Whirl,
            Shape::Circle(_) => Self::Invoke,
            Shape::Cone(_) => Self::Slash,
            Shape::Unit if shoves => Self::Kick,
            Shape::Unit if skill.weapon_time.is_some() => Self::Slash,
            _ => Self::Thrust,
        }
    }
}

/// Where the main and the off hand hold things: the grip is the origin, and a blade lies along +y.
pub(crate) type Hands = [Option<Affine3A>; 2];

/// How tall a look stands, when it is drawn as its built-in figure.
pub(crate) fn height(look: &FigureLook) -> f32 {
    if look.figure == Figure::Ball { 2.0 * metres(look.radius) } else { metres(look.height) }
}

/// Adds the built-in figure of `look`. Small parts are left out unless it `is_near`.
pub(crate) fn draw(
    mesh: &mut Mesh,
    at: Affine3A,
    (look, outfit): (&FigureLook, &Outfit),
    animation: &AnimationState,
    is_near: bool,
) -> Hands {
    let colour = animation.flushed(rgb(look.colour));
    let at = at * Affine3A::from_scale(Vec3::splat(height(look) / 1.8));
    let coat = Coat { main: colour, accent: look.accent.map(rgb) };
    let creature = match look.figure {
        Figure::Ball => ball,
        Figure::Wolf => beasts::wolf,
        Figure::Boar => beasts::boar,
        Figure::Spider => beasts::spider,
        Figure::Bat => beasts::bat,
        Figure::Slime => beasts::slime,
        figure => {
            let joints = Joints::new(at, animation);
            match figure {
                Figure::Skeleton => skeleton::draw(mesh, &joints, coat, is_near),
                Figure::Golem => uncanny::golem(mesh, &joints, coat),
                Figure::Wraith => uncanny::wraith(mesh, &joints, coat, animation),
                _ => person::draw(mesh, &joints, colour, outfit, is_near),
            }
            if figure == Figure::Skeleton && look.holds.is_empty() && is_near {
                skeleton::notched_blade(mesh, joints.hands[0]);
            }
            return joints.hands.map(Some);
        }
    };
    creature(mesh, at, coat, animation, is_near);
    [None; 2]
}

fn ball(mesh: &mut Mesh, at: Affine3A, coat: Coat, animation: &AnimationState, is_near: bool) {
    let hop = (animation.seconds * 6.0).sin().abs() * 0.4 * animation.moving();
    let (back, forth) = animation.lunge();
    let at = at
        * Affine3A::from_scale(vec3(1.0, 1.0 - 0.7 * animation.fallen(), 1.0))
        * Affine3A::from_translation(vec3(0.0, 0.9 + hop, 0.7 * forth - 0.3 * back));
    mesh.ball(at, 0.9, if is_near { 16 } else { 8 }, coat.main);
}
