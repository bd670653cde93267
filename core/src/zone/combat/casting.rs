//! A cast, from its beginning to its effects. A plain swing is a cast with no skill.

use crate::content::{MonsterKind, Weapon, effects_on_target};
use crate::zone::Step;
use crate::zone::state::{Activity, Mind, Monster, Player, Swing};
use crate::zone::units::UnitRef;
use crate::{Action, Angle, Event, Motion, SkillId, Tick, UnitId};

/// A cast that is under way, whoever's it is.
#[derive(Clone, Copy)]
pub(in crate::zone) struct Cast {
    pub(super) started: Tick,
    pub(super) blow: Weapon,
    pub(super) skill: Option<SkillId>,
    target: Option<UnitId>,
}

impl From<Cast> for Action {
    #[inline]
    fn from(Cast { started, blow, skill, .. }: Cast) -> Self {
        Self::Swing { started, lands: blow.lands, lasts: blow.swing, skill }
    }
}

impl Player {
    #[inline]
    pub(in crate::zone) fn cast(&self) -> Option<Cast> {
        let Activity::Swinging(Swing { started, blow, skill, target }) = self.activity else {
            return None;
        };
        Some(Cast { started, blow, skill, target: target.map(UnitId::Monster) })
    }
}

impl Monster {
    /// It stores only when the swing began: the blow is its kind's, at whomever it is chasing.
    #[inline]
    pub(in crate::zone) fn cast(&self, kind: &MonsterKind) -> Option<Cast> {
        let Mind::Chasing { player, swing_started: Some(started), .. } = self.mind else {
            return None;
        };
        Some(Cast { started, blow: kind.attack, skill: None, target: Some(UnitId::Player(player)) })
    }
}

impl Step<'_> {
    /// Begins a cast, in place of any other. A caster who stands still turns to the target.
    pub(crate) fn begin_cast(
        &mut self,
        caster: UnitRef,
        blow: Weapon,
        skill: Option<SkillId>,
        target: Option<UnitId>,
    ) {
        self.set_cast(caster, Some(Cast { started: self.now, blow, skill, target }));
        let target = target.and_then(|id| self.state.find(id));
        let facing = target.map(|target| self.state.position(target));
        let body = self.state.body_mut(caster);
        if let Some(place) = facing.filter(|_| body.motion == Motion::Still) {
            body.yaw = Angle::toward(body.position, place);
        }
        let from = body.position;
        self.emit(Event::Swung { unit: caster.id(), skill });
        if let (UnitRef::Player(who), Some(UnitRef::Monster(it))) = (caster, target) {
            self.notice_attack(it, who.id, from);
        }
    }

    /// Lands or ends a unit's cast if it is time to, and says whether they are still casting.
    #[inline(always)]
    pub(crate) fn continue_cast(&mut self, caster: UnitRef) -> bool {
        let cast = match caster {
            UnitRef::Player(who) => self.state.player(who).cast(),
            UnitRef::Monster(it) => {
                self.state.monsters.rows()[it.index].cast(self.state.home(self.island, it).1)
            }
        };
        let Some(cast) = cast else { return false };
        if self.now == cast.started + cast.blow.lands {
            self.land(caster, cast);
        }
        let goes_on = self.now < cast.started + cast.blow.swing;
        if !goes_on {
            self.set_cast(caster, None);
        }
        goes_on
    }

    fn set_cast(&mut self, caster: UnitRef, cast: Option<Cast>) {
        match caster {
            UnitRef::Player(who) => {
                let swing = |Cast { started, blow, skill, target }| {
                    let target = target.and_then(UnitId::monster);
                    Activity::Swinging(Swing { started, blow, skill, target })
                };
                self.state.player_mut(who).activity = cast.map_or(Activity::Idle, swing);
            }
            UnitRef::Monster(it) => {
                let mind = &mut self.state.monsters.row_mut(it.index).mind;
                if let Mind::Chasing { swing_started, .. } = mind {
                    *swing_started = cast.map(|cast| cast.started);
                }
            }
        }
    }

    fn land(&mut self, caster: UnitRef, Cast { blow, skill, target, .. }: Cast) {
        let skill = skill.and_then(|id| self.content.skills.get(&id));
        if let Some(skill) = skill {
            skill.effects_on_caster().for_each(|effect| self.apply(caster, caster, effect));
            if !skill.strikes() {
                return;
            }
        }
        let from = self.state.position(caster);
        let is_area = skill.is_some_and(|skill| skill.area);
        let in_area = if is_area { self.units_within(from, blow.reach) } else { Vec::new() };
        let damage = blow.damage.saturating_add_signed(self.stats(caster).damage);
        let mut has_struck = false;
        for target in in_area.into_iter().chain(target.and_then(|id| self.state.find(id))) {
            if self.can_strike(caster, target, blow.reach) {
                effects_on_target(skill, damage)
                    .for_each(|effect| self.apply(caster, target, effect));
                has_struck = true;
            }
        }
        if !has_struck {
            self.emit(Event::Missed { unit: caster.id() });
        }
    }
}
