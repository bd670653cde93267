//! A monster in a fight: it chases, swings, gives up and goes home.

use std::cmp::Reverse;

use crate::body::stride;
use crate::zone::Step;
use crate::zone::state::{Fight, Mind, State};
use crate::zone::timers::Timers;
use crate::zone::units::{MonsterRef, UnitRef};
use crate::{EvadeReason, Event, Gait, Length, Motion, PlayerId, Point, Tick, UnitId};

impl Step<'_> {
    /// Turns a monster on a player who has harmed it `from` a place.
    pub(crate) fn answer(&mut self, it: MonsterRef, player: PlayerId, from: Point) {
        if self.rules.monsters_answer_from_afar() {
            // From where the blow came from, it can still strike someone who has stepped back.
            let (home, kind) = self.state.home(self.island, it);
            let fight = self.fight_mut(it);
            fight.range = fight.range.max(home.distance(from) + kind.attack.reach);
            if self.owes_a_blow(it, from) {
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
            && matches!(self.state.mind(it), Mind::Wandering { .. })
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
        let Mind::Chasing { player, provoked: true, swing_started } = self.state.mind(it) else {
            return false;
        };
        let (at, attack) =
            (self.state.position(UnitRef::Monster(it)), self.state.home(self.island, it).1.attack);
        let has_landed = swing_started.is_some_and(|started| started + attack.lands <= self.now);
        let target = self.state.players.get(player).map(|target| target.body.position);
        let is_easier = at.within(attack.reach, from)
            && !target.is_some_and(|target| at.within(attack.reach, target));
        !has_landed && !is_easier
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
        let (player, at) = match self.keep_target(it, player) {
            Ok(target) => target,
            Err(reason) => return self.give_up(it, reason),
        };
        let (me, attack) = (UnitRef::Monster(it), self.state.home(self.island, it).1.attack);
        if self.continue_cast(me) {
            return;
        }
        let from = self.state.position(me);
        if from.within(attack.reach, at) {
            self.state.body_mut(me).motion = Motion::Still;
            self.start_closing_in(it);
            self.begin_cast(me, attack, None, Some(UnitId::Player(player)));
        } else if self.is_getting_nowhere(it, from, at) {
            self.give_up(it, EvadeReason::Unreachable);
        } else {
            self.run_toward(me, at);
        }
    }

    pub(super) fn go_home(&mut self, it: MonsterRef, by: Tick) {
        let (me, (home, _)) = (UnitRef::Monster(it), self.state.home(self.island, it));
        let (body, speed) = (*self.state.body(me), self.mobility(me).speed(Gait::Run));
        if self.now >= by || body.position.within(stride(speed), home) {
            self.put_home(it, body.yaw);
            self.emit(Event::CameHome { monster: it.id });
        } else {
            self.run_toward(me, home);
        }
    }

    /// Whom to chase, and where they are: `player`, or else whoever in range has hurt it most.
    fn keep_target(
        &mut self,
        it: MonsterRef,
        player: PlayerId,
    ) -> Result<(PlayerId, Point), EvadeReason> {
        let ((home, kind), fight) =
            (self.state.home(self.island, it), self.state.fights.get(it.id));
        let range = kind.leash.max(fight.map_or(Length::ZERO, |fight| fight.range));
        let locate = |id: PlayerId| {
            let target = self.state.players.get(id).filter(|target| target.vitals.is_alive());
            let at = target.ok_or(EvadeReason::TargetGone)?.body.position;
            if home.within(range, at) { Ok((id, at)) } else { Err(EvadeReason::Leashed) }
        };
        let reason = match locate(player) {
            Ok(target) => return Ok(target),
            Err(reason) => reason,
        };
        let dealers = fight.iter().flat_map(|fight| &fight.damage);
        let in_range = dealers.filter_map(|&(id, dealt)| Some((locate(id).ok()?, dealt)));
        let (next, _) = in_range.min_by_key(|&(_, dealt)| Reverse(dealt)).ok_or(reason)?;
        self.engage(it, next.0, true);
        Ok(next)
    }

    fn start_closing_in(&mut self, it: MonsterRef) {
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
        self.state.body_mut(UnitRef::Monster(it)).motion = Motion::Still;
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
        let mut dealers = self.fights.rows().iter().flat_map(|fight| &fight.damage);
        minds.any(|mind| matches!(mind, Mind::Chasing { player: target, .. } if target == player))
            || dealers.any(|dealer| dealer.0 == player)
    }
}
