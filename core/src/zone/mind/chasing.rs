//! A monster in a fight: it chases, swings, gives up and goes home.

use std::cmp::Reverse;

use crate::body::stride;
use crate::zone::Step;
use crate::zone::state::{Fight, Mind};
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

    /// Whether a monster is after a player, or is fighting on after they hurt it.
    pub(crate) fn is_in_a_fight(&self, player: PlayerId) -> bool {
        let mut minds = self.out.awake.iter().map(|&index| self.state.monsters.rows()[index].mind);
        let mut dealers = self.state.fights.rows().iter().flat_map(|fight| &fight.damage);
        minds.any(|mind| matches!(mind, Mind::Chasing { player: target, .. } if target == player))
            || dealers.any(|dealer| dealer.0 == player)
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
            self.state.fights.get_mut(it.id).into_iter().for_each(|fight| fight.nearest = None);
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

    /// Whether a harmed monster has long got no nearer. It would otherwise die without answering.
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
