//! Phase: players swing weapons and cast skills.

use super::Step;
use super::damage::Hit;
use super::players::ready;
use super::state::{Activity, Seat, Swing};
use crate::content::{Skill, Weapon};
use crate::{Angle, Cooldown, Event, Length, MonsterId, Motion, Point, Refusal, SkillId, UnitId};

impl Step<'_> {
    pub(super) fn swing_players(&mut self) {
        for index in 0..self.state.players.len() {
            let seat = self.state.seat_at(index);
            if let Activity::Swinging(swing) = self.state.player(seat).activity {
                if self.now == swing.started + swing.blow.lands {
                    self.land(seat, swing);
                }
                if self.now >= swing.started + swing.blow.swing {
                    self.state.player_mut(seat).activity = Activity::Idle;
                }
            }
            let player = self.state.player(seat);
            if player.intent.attack && player.activity == Activity::Idle {
                let weapon = self.stats[index].weapon;
                self.begin(seat, weapon, None, self.aim(seat, weapon.reach));
            }
        }
    }

    pub(super) fn pick(&mut self, seat: Seat, monster: Option<MonsterId>) -> Result<(), Refusal> {
        if monster.is_some_and(|id| self.island.monster(id).is_none()) {
            return Err(Refusal::NoSuchMonster);
        }
        self.state.player_mut(seat).target = monster;
        Ok(())
    }

    pub(super) fn cast(&mut self, seat: Seat, id: SkillId) -> Result<(), Refusal> {
        let sheet = self.state.sheet(seat);
        let skill = self.content.skills.get(&id).filter(|_| sheet.knows(self.content, id));
        let skill = skill.ok_or(Refusal::UnknownSkill(id))?;
        ready(sheet.wait(Cooldown::Skill(id), self.now))?;
        if matches!(
            self.state.player(seat).activity,
            Activity::Swinging(Swing { skill: Some(_), .. })
        ) {
            return Err(Refusal::Casting);
        }
        let aimed = skill.strikes() && !skill.area;
        let target =
            if aimed { Some(self.aim(seat, skill.reach).ok_or(Refusal::NoTarget)?) } else { None };
        self.state.sheet_mut(seat).cooldowns.insert(Cooldown::Skill(id), self.now + skill.cooldown);
        let blow = Weapon {
            damage: skill.damage.unwrap_or(0),
            reach: skill.reach,
            swing: skill.cast,
            lands: skill.lands,
        };
        self.begin(seat, blow, Some(id), target);
        Ok(())
    }

    fn begin(
        &mut self,
        seat: Seat,
        blow: Weapon,
        skill: Option<SkillId>,
        target: Option<MonsterId>,
    ) {
        let facing = target.and_then(|id| self.living_monster(id));
        let player = self.state.player_mut(seat);
        player.activity = Activity::Swinging(Swing { started: self.now, blow, skill, target });
        if let Some(place) = facing.filter(|_| player.body.motion == Motion::Still) {
            player.body.yaw = Angle::toward(player.body.position, place);
        }
        self.emit(Event::Swung { unit: UnitId::Player(seat.id), skill });
    }

    fn land(&mut self, seat: Seat, swing: Swing) {
        let content = self.content;
        let skill = swing.skill.and_then(|id| content.skills.get(&id));
        if let Some(skill) = skill {
            self.bless(seat, skill);
            if !skill.strikes() {
                return;
            }
        }
        let player = self.state.player(seat);
        let (from, reach) = (player.body.position, swing.blow.reach);
        let hurts = skill.is_none_or(|skill| skill.damage.is_some());
        let added = self.stats[seat.index].damage;
        let damage = hurts.then(|| swing.blow.damage.saturating_add_signed(added));
        let (instigator, knockback) =
            (UnitId::Player(seat.id), skill.and_then(|skill| skill.knockback));
        let mut struck = Vec::new();
        if skill.is_some_and(|skill| skill.area) {
            struck.extend(self.monsters_within(from, reach).map(|(id, _)| id));
            struck.sort_unstable();
            struck.dedup();
        }
        let before = self.out.hits.len();
        for id in struck.into_iter().chain(swing.target) {
            if let Some(at) = self.living_monster(id).filter(|&at| from.within(reach, at)) {
                self.out.hits.push(Hit {
                    instigator,
                    target: UnitId::Monster(id),
                    from,
                    at,
                    damage,
                    knockback,
                });
            }
        }
        if self.out.hits.len() == before {
            self.emit(Event::Missed { unit: instigator });
        }
    }

    /// A skill's effects on its caster.
    fn bless(&mut self, seat: Seat, skill: &Skill) {
        if let Some(amount) = skill.heal {
            self.heal(seat, amount);
        }
        if let Some(extra) = skill.shield {
            let player = self.state.player_mut(seat);
            // Casting it twice does not pile up.
            let most = self.stats[seat.index].max_shield.saturating_add(extra);
            let amount = extra.min(most.saturating_sub(player.vitals.shield));
            player.vitals.shield += amount;
            self.emit(Event::Shielded { unit: UnitId::Player(seat.id), amount });
        }
    }

    /// The picked monster if it is in reach, else the nearest living one that is.
    fn aim(&self, seat: Seat, reach: Length) -> Option<MonsterId> {
        let player = self.state.player(seat);
        let from = player.body.position;
        let picked = player
            .target
            .filter(|&id| self.living_monster(id).is_some_and(|at| from.within(reach, at)));
        picked.or_else(|| {
            let nearest = self
                .monsters_within(from, reach)
                .min_by_key(|&(id, at)| (from.distance_squared(at), id));
            nearest.map(|(id, _)| id)
        })
    }

    /// Where a monster is, if it lives.
    fn living_monster(&self, id: MonsterId) -> Option<Point> {
        let monster = self.state.monsters.rows().get(id.0.checked_sub(1)? as usize)?;
        (monster.vitals.health > 0).then(|| monster.body.position_at(self.now))
    }

    /// The living monsters within `reach`, some of them twice. One that is not wandering near its
    /// home is awake, so those two lists hold them all.
    fn monsters_within(
        &self,
        from: Point,
        reach: Length,
    ) -> impl Iterator<Item = (MonsterId, Point)> {
        let near = self.island.homes.near(from, reach).chain(self.out.awake.iter().copied());
        let living = near
            .map(|index| self.state.monsters.keys()[index])
            .filter_map(|id| Some((id, self.living_monster(id)?)));
        living.filter(move |&(_, at)| from.within(reach, at))
    }
}
