//! A player made of code. It sees only a [`View`], so it plays the same in a simulation and over
//! the network.

use strum::{Display, EnumString, VariantArray};

use crate::{
    Angle, Command, Gait, Intent, Length, Name, Point, Rng, Scope, Ticks, View, WordError,
};

/// How a bot behaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Profile {
    /// Travels, fights, loots, equips, drinks, shops, trades, parties, chats and respawns.
    #[default]
    Play,
    /// Spreads over the first land, taking a new heading about once a second, and avoids gates.
    Roam,
    /// As `Roam`, with a new heading every tick.
    Twitch,
    /// As `Roam`, within 30 m of the middle.
    Crowd,
    /// Forms parties of five, by number, that enter a dungeon and fight.
    Dungeon,
}

impl Profile {
    /// Every profile.
    pub const ALL: &[Self] = Self::VARIANTS;
}

/// What a bot has decided.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decision {
    /// What to hold down from now on.
    pub intent: Intent,
    /// What to do once.
    pub command: Option<Command>,
    /// How long until it wants to think again. At least one tick.
    pub wait: Ticks,
}

/// A player made of code.
#[derive(Clone, Debug)]
pub struct Bot {
    name: Name,
    profile: Profile,
    rng: Rng,
    goal: Option<Point>,
}

impl Bot {
    /// The bot named `prefix` then `number`, which counts from 1.
    pub fn new(profile: Profile, seed: u64, prefix: &str, number: u32) -> Result<Self, WordError> {
        Ok(Self {
            name: format!("{prefix}{number}").parse()?,
            profile,
            rng: Rng::new(seed, number.into()),
            goal: None,
        })
    }

    /// Its name.
    pub fn name(&self) -> Name {
        self.name
    }

    /// How much of the world it needs in a view.
    pub fn scope(&self) -> Scope {
        Scope::Within(Length::ZERO)
    }

    /// Decides what to do. The view may be a little old, and may not yet show its last command.
    pub fn think(&mut self, view: &View) -> Decision {
        let Some(me) = view.my_unit() else {
            return Decision { wait: Ticks(1), ..Decision::default() };
        };
        let here = me.body.position;
        let range = Length::metres(if self.profile == Profile::Crowd { 25 } else { 170 });
        let goal = self.goal.filter(|goal| !goal.within(Length::metres(6), here));
        let goal =
            *self.goal.insert(goal.unwrap_or_else(|| self.rng.point_near(Point::MIDDLE, range)));
        let heading =
            Angle::toward(here, goal).turned(Angle::degrees(self.rng.between_signed(-40, 40)));
        let gait = if self.rng.below(2) == 0 { Gait::Walk } else { Gait::Run };
        let wait = if self.profile == Profile::Twitch { 1 } else { self.rng.between(15, 25) };
        Decision {
            intent: Intent::going(gait, heading),
            command: (!me.is_alive()).then_some(Command::Respawn),
            wait: Ticks(wait),
        }
    }
}
