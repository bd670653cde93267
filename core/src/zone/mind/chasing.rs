//! A monster in a fight: it chases, swings, gives up and goes home.

use super::routes::Progress;
use crate::body::stride;
use crate::zone::Step;
use crate::zone::combat::Order;
use crate::zone::state::{Fight, Mind, State};
use crate::zone::timers::Timers;
use crate::zone::units::{MonsterRef, PlayerRef, UnitRef};
use crate::{EvadeReason, Event, Gait, Length, Motion, PlayerId, Point, Ratio, Tick};

impl Step<'_> {
    /// Turns a monster on a player who has harmed it `from` a place.
    pub(crate) fn answer(&mut self, it: MonsterRef, player: PlayerId, from: Point) {
        if self.rules.monsters_answer_from_afar() {
            // From where the blow came from, it can still strike someone who has stepped back.
            let (home, kind) = self.state.home(self.island, it);
            let fight = self.fight_mut(it);
            fight.range = fight.range.max(home.distance(from) + kind.attack.reach);
            if self.owes_a_blow(it, from) || !self.would_turn_to(it, player) {
                return;
            }
        }
        self.engage(it, player, true);
    }

    /// A monster overlooks players beyond its leash until one takes aim at it. If it waited for the
    /// blow, a few who strike together would kill it unanswered.
    pub(crate) fn notice_attack(&mut self, it: MonsterRef, player: PlayerId, from: Point) {
        let (home, kind) = self.state.home(self.island, it);
        if self.rules.monsters_answer_from_afar()
            && self.state.is_wandering(UnitRef::Monster(it))
            && !home.within(kind.leash, from)
        {
            self.answer(it, player, from);
        }
    }

    /// A monster's fight, which begins now if it had none.
    pub(crate) fn fight_mut(&mut self, it: MonsterRef) -> &mut Fight {
        self.state.fights.get_or_default(it.id)
    }

    /// Phase: the monsters of a dungeon that has just emptied give up. Its clock is about to stop,
    /// and they would keep their wounds while their attacker rested outside.
    pub(crate) fn end_abandoned_fights(&mut self) {
        if self.state.players.is_empty() && self.rules.monsters_evade() && self.island.is_dungeon()
        {
            for index in Vec::from_iter(self.derived.timers.ringing(self.now.next())) {
                let it = self.state.monster_at(index);
                if matches!(self.state.mind(it), Mind::Chasing { .. }) {
                    self.give_up(it, EvadeReason::TargetGone);
                }
            }
        }
    }

    /// Whether a monster has yet to land its answer to an attacker, and so does not turn to another
    /// who strikes `from` a place. Two archers could otherwise keep it running between them.
    fn owes_a_blow(&self, it: MonsterRef, from: Point) -> bool {
        let Mind::Chasing { player, provoked: true, .. } = self.state.mind(it) else {
            return false;
        };
        let (at, attack) =
            (self.state.position(UnitRef::Monster(it)), self.state.home(self.island, it).1.attack);
        let swing = self.state.cast(self.island, UnitRef::Monster(it));
        let has_landed =
            swing.and_then(|it| it.swing_lands()).is_some_and(|lands| lands <= self.now);
        let target = self.state.players.get(player).map(|target| target.body.position);
        let is_easier = at.within(attack.reach, from)
            && !target.is_some_and(|target| at.within(attack.reach, target));
        !has_landed && !is_easier
    }

    /// Whether a monster prefers `rival` to whoever it is answering already.
    fn would_turn_to(&self, it: MonsterRef, rival: PlayerId) -> bool {
        let Mind::Chasing { player, provoked: true, .. } = self.state.mind(it) else { return true };
        !self.rules.monsters_follow_threat()
            || self.state.fights.get(it.id).is_some_and(|fight| fight.outranks(rival, player))
    }

    /// Sets a monster on a player, unless it is dead or on its way home.
    pub(super) fn engage(&mut self, it: MonsterRef, player: PlayerId, provoked: bool) {
        let (was_after, swing_started) = match self.state.mind(it) {
            Mind::Chasing { player, swing_started, .. } => (Some(player), swing_started),
            Mind::Wandering { .. } => {
                self.state.body_mut(UnitRef::Monster(it)).halt(self.now);
                (None, None)
            }
            Mind::Returning { .. } | Mind::Dead { .. } => return,
        };
        self.set_mind(it, Mind::Chasing { player, provoked, swing_started });
        if was_after != Some(player) {
            self.start_closing_in(it);
            self.emit(Event::Engaged { monster: it.id, player });
        }
    }

    pub(super) fn chase(&mut self, it: MonsterRef, player: PlayerId) {
        let mut foe = match self.keep_target(it, player) {
            Ok(who) => UnitRef::Player(who),
            Err(reason) => return self.give_up(it, reason),
        };
        let (me, kind) = (UnitRef::Monster(it), self.state.home(self.island, it).1);
        if !kind.rules.is_empty() {
            self.think(it, foe);
        }
        let is_flying = self.is_flying(me);
        if is_flying {
            self.stand(me);
            self.advance(me);
        }
        let was_casting = self.state.cast(self.island, me).is_some();
        if was_casting && self.continue_cast(me) {
            if !is_flying && self.rules.monsters_spread_out() {
                self.make_room(it, self.state.position(foe));
            }
            return;
        }
        if let Some(rival) = was_casting.then(|| self.top_rival(it)).flatten() {
            self.engage(it, rival.id, true);
            foe = UnitRef::Player(rival);
        }
        let has_wits = !kind.rules.is_empty() || !kind.skills.is_empty();
        let is_busy = is_flying
            || has_wits
                && (self.cast_waiting(it)
                    || self.retreat(it, foe, was_casting)
                    || self.cast_first_ready(it, foe));
        if !is_busy {
            self.close_in(it, foe);
        }
    }

    /// Runs at its target, and swings when it is there.
    fn close_in(&mut self, it: MonsterRef, foe: UnitRef) {
        let me = UnitRef::Monster(it);
        let [from, at] = [me, foe].map(|unit| self.state.position(unit));
        let weapon = self.stats(me).weapon;
        let breach = self.derived.structures.is_some().then(|| self.breach(it, at)).flatten();
        let is_in_reach = self.has_line(me, foe, weapon.reach, weapon.barrier())
            || breach.is_some_and(|spot| from.within(weapon.reach + self.stats(me).size, spot));
        if is_in_reach || self.modifiers(me).speed() == Ratio(0) {
            self.stand(me);
            self.start_closing_in(it);
            if is_in_reach && !self.blocks(me).acting {
                self.begin_cast(me, Order { target: Some(foe.id()), ..Order::default() });
            }
        } else if self.is_getting_nowhere(it, from, at) {
            self.give_up(it, EvadeReason::Unreachable);
        } else if let Some(spot) = breach {
            self.run_straight(me, spot);
        } else {
            match self.run_toward(it, at) {
                // The way round may lead away from its target for a long while.
                Progress::Sure => self.start_closing_in(it),
                // Only one that has a fight counts how long it has got no nearer.
                Progress::Lost if self.state.fights.get(it.id).is_none() => _ = self.fight_mut(it),
                Progress::Lost | Progress::Unknown => {}
            }
        }
    }

    pub(super) fn go_home(&mut self, it: MonsterRef, by: Tick) {
        let (me, (home, _)) = (UnitRef::Monster(it), self.state.home(self.island, it));
        let (body, speed) = (*self.state.body(me), self.mobility(me).speed(Gait::Run));
        if self.now >= by || body.position.within(stride(speed), home) {
            self.put_home(it, body.yaw);
            self.emit(Event::CameHome { monster: it.id });
        } else if self.run_toward(it, home) == Progress::Sure {
            self.set_mind(it, Mind::Returning { by: by.next() });
        }
    }

    /// Whom to chase: `player`, or else whoever in range has the most threat.
    fn keep_target(&mut self, it: MonsterRef, player: PlayerId) -> Result<PlayerRef, EvadeReason> {
        self.locate(it, player).or_else(|reason| {
            let next = self.foremost(it).ok_or(reason)?;
            self.engage(it, next.id, true);
            Ok(next)
        })
    }

    /// Whoever has risen far enough above its target in the threat table.
    fn top_rival(&self, it: MonsterRef) -> Option<PlayerRef> {
        let fight = self.state.fights.get(it.id).filter(|_| self.rules.monsters_follow_threat())?;
        let target = self.state.quarry(it)?;
        self.foremost(it).filter(|rival| fight.outranks(rival.id, target))
    }

    fn foremost(&self, it: MonsterRef) -> Option<PlayerRef> {
        self.state.fights.get(it.id)?.foremost(|id| self.locate(it, id).ok())
    }

    /// A player, if a monster may chase them.
    #[inline]
    fn locate(&self, it: MonsterRef, player: PlayerId) -> Result<PlayerRef, EvadeReason> {
        let who = self.state.find_player(player).filter(|&who| self.is_alive(who));
        let (who, (home, kind)) =
            (who.ok_or(EvadeReason::TargetGone)?, self.state.home(self.island, it));
        let range =
            kind.leash.max(self.state.fights.get(it.id).map_or(Length::ZERO, |fight| fight.range));
        let is_in_range = home.within(range, self.state.player(who).body.position);
        if is_in_range { Ok(who) } else { Err(EvadeReason::Leashed) }
    }

    pub(super) fn start_closing_in(&mut self, it: MonsterRef) {
        self.state.fights.get_mut(it.id).into_iter().for_each(|fight| fight.nearest = None);
    }

    /// Whether an attacked monster has long got no nearer. It would otherwise die without answering.
    fn is_getting_nowhere(&mut self, it: MonsterRef, from: Point, target: Point) -> bool {
        let Some(fight) = self.state.fights.get(it.id) else { return false };
        let gap = from.distance(target);
        match fight.nearest {
            Some((nearest, since)) if nearest <= gap => {
                self.now >= since + self.content.world.return_limit
            }
            _ => {
                self.fight_mut(it).nearest = Some((gap, self.now));
                false
            }
        }
    }

    fn give_up(&mut self, it: MonsterRef, reason: EvadeReason) {
        self.state.fights.remove(it.id);
        let me = UnitRef::Monster(it);
        self.cleanse(me);
        self.clear_memory(it);
        self.forget_route(it);
        self.dismiss_adds(me.id());
        self.state.body_mut(me).motion = Motion::Still;
        self.set_mind(it, Mind::Returning { by: self.now + self.content.world.return_limit });
        self.emit(Event::GaveUp { monster: it.id });
        if self.rules.monsters_evade() {
            self.emit(Event::Evading { monster: it.id, reason });
        }
    }
}

impl State {
    /// Whether a monster is after a player, or is fighting on after they hurt it.
    pub(in crate::zone) fn is_in_a_fight(&self, timers: &Timers, player: PlayerId) -> bool {
        // A chaser acts every tick, so its timer is for this one until it has, and then the next.
        let now = self.header.tick;
        let due = timers.ringing(now).chain(timers.ringing(now.next()));
        let mut minds = due.map(|index| self.monsters.rows()[index].mind);
        let mut fighters = self.fights.rows().iter().flat_map(Fight::players);
        minds.any(|mind| matches!(mind, Mind::Chasing { player: target, .. } if target == player))
            || fighters.any(|fighter| fighter == player)
    }
}
