//! One player's keys, and the task that works them from tick to tick.

use waystone_core::bot::Bot;
use waystone_core::content::Barrier;
use waystone_core::{
    Angle, Command, Cooldown, Gait, Input, Intent, ItemId, LandId, Length, MonsterId, Name,
    NpcKindId, PlayerId, Point, Realm, Rect, Refusal, Rules, Scope, SkillId, Tick, Ticks, UnitId,
    View, Zone, ZoneId,
};

use super::names::{PropName, nearest_npc, position};

/// How close a player gets to a unit, and to a point, before stopping.
const NEAR_UNIT: Length = Length::metres(1);
const NEAR_POINT: Length = Length::millimetres(100);
/// A turn of the way among walls is kept for this long, since finding it takes a search.
const TURN_KEPT: Ticks = Ticks(40);
/// No reach is longer, so a view of this much has all that a command needs.
const LONGEST_REACH: Length = Length::metres(32);

#[derive(Clone, Default)]
pub(super) struct Controls {
    pub(super) id: PlayerId,
    pub(super) held: Intent,
    sent: Intent,
    pub(super) task: Task,
    /// When a `wait` is over.
    pub(super) waits_until: Tick,
    /// A command to send once they are no longer busy.
    pub(super) queued: Option<Command>,
    /// The next turn among walls, whether the way goes on from it, and when it was found.
    turn: Option<(Point, bool, Tick)>,
}

#[derive(Clone, Default)]
pub(super) enum Task {
    #[default]
    None,
    Go(Goal),
    Fight(Fight),
    /// With when it next thinks.
    Bot(Box<Bot>, Tick),
}

/// Where a player is steering. They stop on getting there.
#[derive(Clone, Copy)]
pub(super) enum Goal {
    Point(Point),
    Monster(MonsterId),
    Player(Name),
    Npc(NpcKindId),
    /// Through the gate that leads there.
    Land(LandId),
    Prop(PropName),
}

#[derive(Clone)]
pub(super) struct Fight {
    pub(super) foe: (ZoneId, MonsterId),
    pub(super) stands: bool,
    pub(super) aids: Vec<Aid>,
}

/// What a fighter uses whenever it may.
#[derive(Clone, Copy)]
pub(super) enum Aid {
    Skill(SkillId),
    Item(ItemId),
}

impl Controls {
    pub(super) fn new(id: PlayerId) -> Self {
        Self { id, ..Self::default() }
    }

    /// For a player whose world already has them holding `held`.
    pub(super) fn holding(id: PlayerId, held: Intent) -> Self {
        Self { held, sent: held, ..Self::new(id) }
    }

    pub(super) fn begin(&mut self, task: Task, held: Intent) {
        (self.task, self.held, self.turn) = (task, held, None);
    }

    /// Lets go of every key, as the world has done for them. A bot plays on.
    pub(super) fn release(&mut self) {
        let (task, queued) = (std::mem::take(&mut self.task), self.queued.take());
        *self = Self { waits_until: self.waits_until, queued, ..Self::new(self.id) };
        if matches!(task, Task::Bot(..)) {
            self.task = task;
        }
    }

    /// Adds this tick's inputs.
    pub(super) fn play(&mut self, realm: &Realm, inputs: &mut Vec<Input>) {
        let command = match std::mem::take(&mut self.task) {
            Task::None => None,
            Task::Go(goal) => {
                match self.steer(realm, goal) {
                    true => self.task = Task::Go(goal),
                    false => self.held.gait = Gait::Still,
                }
                None
            }
            Task::Fight(fight) => self.fight(realm, fight),
            Task::Bot(mut bot, mut wakes) => {
                let view =
                    (wakes <= realm.tick()).then(|| realm.view(self.id, bot.scope())).flatten();
                let command = view.and_then(|view| {
                    let decision = bot.think(&view);
                    (self.held, wakes) = (decision.intent, realm.tick() + decision.wait);
                    decision.command
                });
                self.task = Task::Bot(bot, wakes);
                command
            }
        };
        let intent = self.intent(realm);
        if std::mem::replace(&mut self.sent, intent) != intent {
            inputs.push(Input::Intent(self.id, intent));
        }
        let is_free = self.queued.as_ref().is_some_and(|it| !self.must_wait(realm, it));
        let commands = command.into_iter().chain(self.queued.take_if(|_| is_free));
        inputs.extend(commands.map(|command| Input::Command(self.id, command)));
    }

    /// Whether `command` would be refused as they are busy, with something that ends by itself.
    pub(super) fn must_wait(&self, realm: &Realm, command: &Command) -> bool {
        let is_busy = |view: View| view.may(command) == Err(Refusal::Busy);
        matches!(self.task, Task::None)
            && !self.held.attack
            && realm.view(self.id, Scope::Within(LONGEST_REACH)).is_some_and(is_busy)
    }

    /// What is held, except that a player stands and waits in a gate that is not ready for them.
    fn intent(&self, realm: &Realm) -> Intent {
        let is_in_gate = || {
            let Task::Go(goal @ Goal::Land(_)) = self.task else { return None };
            let ((gate, _), zone) = goal.find(realm, self.id).zip(realm.zone_of(self.id))?;
            zone.sheet(self.id)
                .filter(|sheet| sheet.wait(Cooldown::Gate, zone.tick()) > Ticks(0))?;
            let here = position(zone, UnitId::Player(self.id))?;
            Some(here.within(zone.island().content().world.gate_reach, gate.min))
        };
        if is_in_gate() == Some(true) {
            Intent { gait: Gait::Still, ..self.held }
        } else {
            self.held
        }
    }

    /// Returns false once the player has arrived, or the goal has gone.
    fn steer(&mut self, realm: &Realm, goal: Goal) -> bool {
        let Some(zone) = realm.zone_of(self.id) else { return true };
        let Some((rect, near)) = goal.find(realm, self.id) else { return false };
        let Some(here) = position(zone, UnitId::Player(self.id)) else { return true };
        let turn = self.next_turn(zone, here, rect);
        // Nobody can stand on a solid prop, so the end of the way to it counts.
        let is_solid = rect.min != rect.max && turn.within(NEAR_UNIT, rect.nearest(turn));
        if here.within(near, if is_solid { turn } else { rect.centre() }) {
            return false;
        }
        self.held.heading = heading(zone, here, turn, matches!(goal, Goal::Point(_)));
        true
    }

    fn next_turn(&mut self, zone: &Zone, here: Point, goal: Rect) -> Point {
        let (island, now) = (zone.island(), zone.tick());
        if island.land().map.is_none() && island.props().is_empty() {
            return goal.centre();
        }
        self.turn.take_if(|&mut (turn, goes_on, found)| {
            let is_last = turn.within(NEAR_UNIT, goal.nearest(turn));
            now.since(found) > TURN_KEPT || goes_on && (is_last || here.within(Rect::GRID, turn))
        });
        let found = || {
            let (turn, goes_on) = zone.terrain().waypoint(here, goal);
            (turn, goes_on, now)
        };
        self.turn.get_or_insert_with(found).0
    }

    fn fight(&mut self, realm: &Realm, fight: Fight) -> Option<Command> {
        self.held = Intent { heading: self.held.heading, ..Intent::default() };
        let (me, (zone, monster)) = (UnitId::Player(self.id), fight.foe);
        let zone = realm.zone_of(self.id).filter(|it| it.id() == zone)?;
        let foe = zone.unit(UnitId::Monster(monster)).filter(|unit| unit.is_alive())?;
        let (here, there) = (position(zone, me)?, foe.body.position);
        let view = realm.view(self.id, Scope::Within(here.distance(there) + NEAR_UNIT))?;
        let (mine, gap) =
            (view.me.as_ref()?, here.distance(there) - view.size(me) - view.size(foe.id));
        let weapon = mine.sheet.stats(zone.island().content()).weapon;
        if gap <= weapon.reach && !view.is_screened(here, there, weapon.is_ranged()) {
            self.held.attack = true;
        } else if !fight.stands {
            let turn = self.next_turn(zone, here, there.into());
            self.held = Intent::going(Gait::Run, heading(zone, here, turn, false));
        }
        let pick =
            (mine.dealings.target != Some(monster)).then_some(Command::Target(Some(monster)));
        let aids = fight.aids.iter().filter_map(|aid| aid.command(&view, gap));
        let command = pick.into_iter().chain(aids).find(|command| view.may(command).is_ok());
        self.task = Task::Fight(fight);
        command
    }
}

impl Aid {
    /// None if it would fall short of a foe who is `gap` away.
    fn command(self, view: &View, gap: Length) -> Option<Command> {
        let (content, bag) = (view.island.content(), &view.me.as_ref()?.sheet.bag);
        let (command, skill) = match self {
            Self::Skill(skill) => (Command::Cast(skill), Some(skill)),
            Self::Item(item) => {
                let (place, _) = bag.iter().find(|(_, stack)| stack.item == item)?;
                (Command::Use(place), content.items[&item].on_use.as_ref()?.skill)
            }
        };
        let skill = skill.map(|id| &content.skills[&id]);
        skill.is_none_or(|skill| !skill.strikes() || gap <= skill.range()).then_some(command)
    }
}

/// A script may name a place beyond a gate to go through it. Under rules 1 it gives the inputs that it
/// always gave.
fn heading(zone: &Zone, here: Point, to: Point, takes_gates: bool) -> Angle {
    match takes_gates || zone.island().rules() == Rules::FIRST {
        true => zone.terrain().steer(here, to),
        false => zone.island().steer_over(zone.terrain(), here, to),
    }
}

impl Goal {
    /// Its ground and the distance that counts as arriving, if it is in the zone of `player`.
    pub(super) fn find(self, realm: &Realm, player: PlayerId) -> Option<(Rect, Length)> {
        let zone = realm.zone_of(player)?;
        let here = || position(zone, UnitId::Player(player)).unwrap_or_default();
        let (place, near) = match self {
            Self::Point(place) => (place, NEAR_POINT),
            Self::Monster(id) => (position(zone, UnitId::Monster(id))?, NEAR_UNIT),
            Self::Player(name) => {
                (position(zone, UnitId::Player(realm.player_named(name)?))?, NEAR_UNIT)
            }
            Self::Npc(kind) => (nearest_npc(zone, here(), kind)?.at, NEAR_UNIT),
            Self::Land(land) => {
                (zone.island().gates().iter().find(|gate| gate.leads_to == land)?.at, Length::ZERO)
            }
            Self::Prop(name) => match name.find(zone, here())? {
                prop if prop.blocks == Barrier::NONE => (prop.rect.centre(), NEAR_POINT),
                prop => return Some((prop.rect, Rect::GRID)),
            },
        };
        Some((place.into(), near))
    }
}
