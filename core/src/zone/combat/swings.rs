//! Phase: players swing. Also how they pick a target and a skill.

use super::Order;
use crate::content::{Barrier, Side};
use crate::permission::CastPlan;
use crate::zone::Step;
use crate::zone::units::{PlayerRef, UnitRef};
use crate::{
    Aim, Cooldown, Length, MonsterId, Motion, OpenCombo, PlayerId, Refusal, SkillId, Tick, Ticks,
    UnitId,
};

impl<'a> Step<'a> {
    pub(crate) fn swing_players(&mut self) {
        for index in 0..self.state.players.len() {
            let me = UnitRef::Player(self.state.player_at(index));
            if self.state.body(me).motion != Motion::Still
                && self.skill_being_cast(me).is_some_and(|skill| skill.broken_by_moving)
            {
                self.interrupt(me, me.id());
            }
        }
        self.out.casts_are_landing = true;
        for index in 0..self.state.players.len() {
            let who = self.state.player_at(index);
            let me = UnitRef::Player(who);
            if !self.continue_cast(me)
                && self.state.player(who).intent.attack
                && self.is_alive(who)
                && self.state.sheet(who).wait(Cooldown::Swing, self.now) == Ticks(0)
                && !self.blocks(me).acting
            {
                let weapon = self.derived.stats[index].weapon;
                let target = self.aim(who, weapon.reach, weapon.barrier());
                self.begin_cast(me, Order { target, ..Order::default() });
            }
        }
    }

    pub(crate) fn target(
        &mut self,
        who: PlayerRef,
        monster: Option<MonsterId>,
    ) -> Result<(), Refusal> {
        self.asker(who).may_target(monster)?;
        self.state.player_mut(who).target = monster;
        self.state.picks.remove(who.id);
        Ok(())
    }

    pub(crate) fn target_player(
        &mut self,
        who: PlayerRef,
        player: PlayerId,
    ) -> Result<(), Refusal> {
        self.asker(who).may_target_player(player)?;
        self.state.player_mut(who).target = None;
        self.state.picks.insert(who.id, player);
        Ok(())
    }

    pub(crate) fn cast_skill(
        &mut self,
        who: PlayerRef,
        asked: SkillId,
        aim: Option<Aim>,
    ) -> Result<(), Refusal> {
        let plan = self.asker(who).may_cast(asked, aim)?;
        let (ends, sheet) = (self.begin_skill(who, plan), self.state.sheet_mut(who));
        sheet.cooldowns.insert(Cooldown::Skill(plan.id), self.now + plan.skill.cooldown);
        sheet.combo = OpenCombo::after(asked, plan.skill, ends);
        if plan.skill.cost > 0 {
            sheet.change_resource(self.content, -i64::from(plan.skill.cost), self.now);
        }
        Ok(())
    }

    /// Begins a player's cast in place of their swing, and says when it will end.
    pub(crate) fn begin_skill(&mut self, who: PlayerRef, plan: CastPlan<'a>) -> Tick {
        let CastPlan { id, skill, target, point } = plan;
        self.cut_swing_short(who);
        self.begin_cast(UnitRef::Player(who), Order { skill: Some((id, skill)), target, point })
            .ends()
    }

    /// Call before anything ends a player's swing early. If its blow has landed, the next one still
    /// waits for when it would have ended.
    pub(crate) fn cut_swing_short(&mut self, who: PlayerRef) {
        let Some(swing) = self.state.cast(self.island, UnitRef::Player(who)) else { return };
        if swing.swing_lands().is_some_and(|lands| self.has_landed(lands))
            && self.rules.swings_keep_their_rate()
        {
            self.state.sheet_mut(who).cooldowns.insert(Cooldown::Swing, swing.ends());
        }
    }

    /// The picked unit if the player can strike it, else the nearest that they can.
    pub(crate) fn aim(&self, who: PlayerRef, reach: Length, barrier: Barrier) -> Option<UnitId> {
        let (me, player) = (UnitRef::Player(who), self.state.player(who));
        let can_strike =
            |&unit: &UnitRef| self.can_reach(me, unit, Side::Enemies, (reach, barrier));
        let picked = self.state.picks.get(who.id).copied().map(UnitId::Player);
        let picked =
            player.target.map(UnitId::Monster).or(picked).and_then(|id| self.state.find(id));
        picked.filter(can_strike).map(UnitRef::id).or_else(|| {
            let (from, largest) = (player.body.position, self.island.largest_size);
            let monsters = self.monsters_within(from, reach + largest + largest);
            let rivals = 0..if self.may_have_rivals(who) { self.state.players.len() } else { 0 };
            let players = rivals.map(|index| UnitRef::Player(self.state.player_at(index)));
            let foes =
                monsters.map(|(it, _)| UnitRef::Monster(it)).chain(players).filter(can_strike);
            let by_distance =
                foes.map(|foe| (from.distance_squared(self.state.position(foe)), foe.id()));
            by_distance.min().map(|(_, id)| id)
        })
    }
}
