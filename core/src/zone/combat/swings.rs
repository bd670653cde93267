//! Phase: players swing. Also how they pick a target and a skill.

use crate::content::Weapon;
use crate::zone::Step;
use crate::zone::units::{PlayerRef, UnitRef};
use crate::{Cooldown, Length, MonsterId, Refusal, SkillId, Ticks, UnitId};

impl Step<'_> {
    pub(crate) fn swing_players(&mut self) {
        for index in 0..self.state.players.len() {
            let who = self.state.player_at(index);
            if !self.continue_cast(UnitRef::Player(who))
                && self.state.player(who).intent.attack
                && self.is_alive(who)
                && self.state.sheet(who).wait(Cooldown::Swing, self.now) == Ticks(0)
            {
                let weapon = self.derived.stats[index].weapon;
                let target = self.aim(who, weapon.reach).map(UnitId::Monster);
                self.begin_cast(UnitRef::Player(who), weapon, None, target);
            }
        }
        self.out.players_have_swung = true;
    }

    pub(crate) fn target(
        &mut self,
        who: PlayerRef,
        monster: Option<MonsterId>,
    ) -> Result<(), Refusal> {
        self.asker(who).may_target(monster)?;
        self.state.player_mut(who).target = monster;
        Ok(())
    }

    pub(crate) fn cast_skill(&mut self, who: PlayerRef, id: SkillId) -> Result<(), Refusal> {
        let (skill, target) = self.asker(who).may_cast(id)?;
        self.cut_swing_short(who);
        self.state.sheet_mut(who).cooldowns.insert(Cooldown::Skill(id), self.now + skill.cooldown);
        let blow = Weapon {
            damage: skill.damage.unwrap_or(0),
            reach: skill.reach,
            swing: skill.cast,
            lands: skill.lands,
        };
        self.begin_cast(UnitRef::Player(who), blow, Some(id), target.map(UnitId::Monster));
        Ok(())
    }

    /// Call before anything ends a player's swing early. If its blow has landed, the next one still
    /// waits for when it would have ended.
    pub(crate) fn cut_swing_short(&mut self, who: PlayerRef) {
        let Some(swing) = self.state.player(who).cast().filter(|cast| cast.skill.is_none()) else {
            return;
        };
        let lands = swing.started + swing.blow.lands;
        let has_landed = lands < self.now || lands == self.now && self.out.players_have_swung;
        if has_landed && self.rules.swings_keep_their_rate() {
            let ends = swing.started + swing.blow.swing;
            self.state.sheet_mut(who).cooldowns.insert(Cooldown::Swing, ends);
        }
    }

    /// The picked monster if the player can strike it, else the nearest that they can.
    pub(crate) fn aim(&self, who: PlayerRef, reach: Length) -> Option<MonsterId> {
        let (me, player) = (UnitRef::Player(who), self.state.player(who));
        let picked = player.target.and_then(|id| self.state.find_monster(id));
        let picked = picked.filter(|&it| self.can_strike(me, UnitRef::Monster(it), reach));
        picked.map(|it| it.id).or_else(|| {
            let from = player.body.position;
            let near = self.monsters_within(from, reach);
            let foes = near.filter(|&(it, _)| self.may_harm(me.id(), UnitRef::Monster(it)));
            foes.map(|(it, at)| (from.distance_squared(at), it.id)).min().map(|(_, id)| id)
        })
    }
}
