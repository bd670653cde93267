//! A computer-controlled player. It sees only a [`View`], so it plays the same in a simulation and
//! over the network. It hard-codes no content id, so it plays any game.

mod bag;
mod errands;
mod fight;
mod manners;
mod npcs;
mod plans;
mod quests;
mod skills;
mod social;
mod steering;
mod trade;

use strum::{Display, EnumString, VariantArray};

use self::errands::Errands;
use self::plans::Plan;
use self::skills::ALERT;
use self::steering::Movement;
use self::trade::TradeProgress;
use crate::{
    Command, Content, Footprint, Intent, Length, Me, Name, PlayerId, Point, Rect, Rng, Scope,
    TICKS_PER_SECOND, Tick, Ticks, Unit, View, WordError, ZoneId,
};

/// How far a bot goes out of its way for a monster, a pile or a player.
const SIGHT: Length = Length::metres(8);
/// How far a bot that fights can see.
const LOOKOUT: Length = Length::metres(16);
/// How long it allows for a command to show in its view.
const COMMAND_WAIT: Ticks = Ticks(16);
/// As `COMMAND_WAIT`, for a command that would do harm if it were sent twice.
const BAG_COMMAND_WAIT: Ticks = Ticks(100);

/// How a bot behaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Profile {
    /// Travels, fights, dodges, heals, loots, equips, drinks, shops, trades, quests, gathers, crafts,
    /// builds, parties, chats and respawns.
    #[default]
    Play,
    /// Spreads over the first land, taking a new heading about once a second, and avoids gates.
    Roam,
    /// As `Roam`, with a new heading every tick.
    Twitch,
    /// As `Roam`, within 30 m of the middle.
    Crowd,
    /// Forms parties of five, by number, that enter a dungeon and fight. One that has a map they
    /// work through, with its keys and levers, and then leave.
    Dungeon,
    /// Goes from monster to monster, nearest first, and fights each to the end as `Play` does.
    Fight,
    /// As `Fight`, but it never steps out of a warning.
    Still,
    /// As `Play`, in a world where people play: it leaves them the monsters by the start, and is
    /// never the first to invite them or ask them to trade.
    Extra,
}

impl Profile {
    /// Every profile.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// How far it looks for monsters.
    fn sight(self) -> Length {
        match self {
            Self::Play | Self::Extra | Self::Dungeon => LOOKOUT,
            Self::Fight | Self::Still => Length::metres(40),
            Self::Roam | Self::Twitch | Self::Crowd => Length::ZERO,
        }
    }

    fn plays(self) -> bool {
        matches!(self, Self::Play | Self::Extra)
    }

    fn only_fights(self) -> bool {
        matches!(self, Self::Fight | Self::Still)
    }
}

/// What a bot has decided.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// What to hold down from now on.
    pub intent: Intent,
    /// What to do once.
    pub command: Option<Command>,
    /// How long until it wants to think again. At least one tick.
    pub wait: Ticks,
}

/// A computer-controlled player.
#[derive(Clone, Debug)]
pub struct Bot {
    name: Name,
    prefix: String,
    number: u32,
    profile: Profile,
    rng: Rng,
    /// Its own clock. A zone's will not do, because it differs from zone to zone.
    now: Tick,
    /// Who and where it was in its last view, and that view's tick.
    seen: Option<(PlayerId, ZoneId, Tick)>,
    plan: Plan,
    /// When it gives the plan up.
    deadline: Tick,
    /// Where and when it last checked its progress, to detect that it is stuck.
    progress_check: Option<(Point, Tick)>,
    /// Where it is going among walls, and the next turn on its way.
    turn: Option<(Rect, Point)>,
    /// When it may next send a command.
    next_command_at: Tick,
    /// The bag revision that its last command will change, and when to stop waiting for the change.
    stale_bag: Option<(u64, Tick)>,
    trading: Option<TradeProgress>,
    errands: Errands,
    /// How many invitations it has sent as the leader of a party.
    invitations: u32,
}

impl Bot {
    /// The bot named `prefix` then `number`, which counts from 1.
    pub fn new(profile: Profile, seed: u64, prefix: &str, number: u32) -> Result<Self, WordError> {
        Ok(Self {
            name: format!("{prefix}{number}").parse()?,
            prefix: prefix.into(),
            number,
            profile,
            rng: Rng::new(seed, number.into()),
            now: Tick(0),
            seen: None,
            plan: Plan::Wait,
            deadline: Tick(0),
            progress_check: None,
            turn: None,
            next_command_at: Tick(0),
            stale_bag: None,
            trading: None,
            errands: Errands::default(),
            invitations: 0,
        })
    }

    /// Its name.
    pub fn name(&self) -> Name {
        self.name
    }

    /// How much of the world it needs in a view. It may be given more.
    pub fn scope(&self) -> Scope {
        Scope::Within(self.profile.sight())
    }

    /// Decides what to do. The view may be a little old, and may not yet show its last command.
    pub fn think(&mut self, view: &View) -> Decision {
        let (Some(me), Some(unit)) = (&view.me, view.my_unit()) else {
            return Decision { wait: Ticks(4), ..Decision::default() };
        };
        let elapsed = self.advance_clock(me.id, view);
        let (content, here) = (&**view.island.content(), unit.body.position);
        let dangers = if self.profile == Profile::Still { Vec::new() } else { view.dangers() };
        let mut context =
            Context { bot: self, view, content, me, unit, here, elapsed, dangers, command: None };
        let Movement { intent, wait } = context.decide();
        Decision { intent, command: context.command, wait }
    }

    /// Moves its clock on, and returns by how much. In a new place it forgets its plans.
    fn advance_clock(&mut self, me: PlayerId, view: &View) -> Ticks {
        let elapsed = match self.seen.replace((me, view.zone, view.tick)) {
            Some((was, zone, tick)) if (was, zone) == (me, view.zone) => view.tick.since(tick),
            _ => {
                (self.deadline, self.progress_check, self.trading) = (self.now, None, None);
                (self.errands, self.turn) = (Errands::default(), None);
                Ticks(0)
            }
        };
        self.now = self.now + elapsed;
        elapsed
    }
}

/// The state for one call of [`Bot::think`]. Each behaviour has its own file.
struct Context<'a> {
    bot: &'a mut Bot,
    view: &'a View,
    content: &'a Content,
    me: &'a Me,
    unit: &'a Unit,
    here: Point,
    elapsed: Ticks,
    dangers: Vec<Footprint>,
    command: Option<Command>,
}

impl Context<'_> {
    /// Only the first command of a decision is sent, so the urgent behaviours run first.
    fn decide(&mut self) -> Movement {
        if !self.unit.is_alive() {
            self.send_first([Command::Respawn]);
            self.bot.deadline = self.bot.now;
            return self.stand();
        }
        if self.bot.profile.sight() == Length::ZERO {
            return self.follow_plan();
        }
        self.choose_class();
        self.heal_if_hurt();
        if let Some(escape) = self.dodge() {
            return escape;
        }
        self.heal_allies();
        self.equip_upgrades();
        let movement = self
            .trade()
            .or_else(|| self.rest())
            .or_else(|| self.fight())
            .or_else(|| self.pick_up_loot());
        let mut movement = movement.unwrap_or_else(|| self.follow_plan());
        if !self.dangers.is_empty() {
            if self.leads_into_danger(&movement) {
                movement = self.stand();
            }
            movement.wait = movement.wait.min(ALERT);
        }
        if self.bot.profile == Profile::Dungeon {
            self.form_party();
        } else if self.bot.profile.plays() {
            self.socialise();
            self.manage_quests();
            self.tidy_bag();
        }
        movement
    }

    /// Whether its last command has had time to show in the view, so that it may send another.
    fn can_send(&self) -> bool {
        let (now, revision) = (self.bot.now, self.me.sheet.bag.revision());
        self.bot.next_command_at <= now
            && self.bot.stale_bag.is_none_or(|(stale, until)| stale != revision || until <= now)
    }

    /// Sends `command`, unless the last one is pending.
    fn send(&mut self, command: Command) {
        use Command::{Buy, Destroy, Drop, Move, Sell};
        if self.can_send() {
            let changes_bag = matches!(
                command,
                Move { .. } | Drop { .. } | Destroy { .. } | Buy { .. } | Sell { .. }
            );
            let stale = (self.me.sheet.bag.revision(), self.bot.now + BAG_COMMAND_WAIT);
            (self.bot.next_command_at, self.bot.stale_bag) =
                (self.bot.now + COMMAND_WAIT, changes_bag.then_some(stale));
            self.command = Some(command);
        }
    }

    /// The first of `commands` that the rules allow.
    fn first_allowed(&self, commands: impl IntoIterator<Item = Command>) -> Option<Command> {
        commands.into_iter().find(|command| self.view.may(command).is_ok())
    }

    /// Sends the first of `commands` that the rules allow, unless the last one is pending.
    fn send_first(&mut self, commands: impl IntoIterator<Item = Command>) {
        let command = self.can_send().then(|| self.first_allowed(commands)).flatten();
        command.into_iter().for_each(|command| self.send(command));
    }

    /// True about once in so many seconds, however often it thinks.
    fn once_in(&mut self, seconds: u32) -> bool {
        self.bot.rng.below(seconds * TICKS_PER_SECOND) < self.elapsed.0
    }

    /// True one time in `times`.
    fn one_in(&mut self, times: u32) -> bool {
        self.bot.rng.below(times) == 0
    }
}
