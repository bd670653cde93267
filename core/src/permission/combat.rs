//! Whether a player may pick a target, cast, use an item, take a class or duel.

use super::{Asker, Surroundings, ready, require};
use crate::content::{Anchor, Content, Side, Skill, Use};
use crate::inventory::Place;
use crate::{
    Action, Aim, Cooldown, Duel, Length, MonsterId, Motion, PlayerClassId, PlayerId, Point,
    Refusal, Sheet, SkillId, UnitDetails, UnitId,
};

/// How near each other two players must be to agree to a duel.
const DUEL_REACH: Length = Length::metres(20);

/// A cast that may begin.
#[derive(Clone, Copy)]
pub(crate) struct CastPlan<'a> {
    pub(crate) id: SkillId,
    pub(crate) skill: &'a Skill,
    pub(crate) target: Option<UnitId>,
    pub(crate) point: Option<Point>,
}

/// A class that content no longer has is as good as none.
pub(crate) fn may_choose(
    content: &Content,
    sheet: &Sheet,
    id: PlayerClassId,
) -> Result<(), Refusal> {
    require(content.classes.contains_key(&id), Refusal::UnknownClass(id))?;
    require(sheet.class.is_none_or(|own| !content.classes.contains_key(&own)), Refusal::HasAClass)
}

impl<'a, S: Surroundings> Asker<'a, '_, S> {
    pub(crate) fn may_target(&self, monster: Option<MonsterId>) -> Result<(), Refusal> {
        let exists = |id: MonsterId| {
            self.island.monster(id).is_some() || self.around.unit(UnitId::Monster(id)).is_some()
        };
        require(monster.is_none_or(exists), Refusal::NoSuchMonster)
    }

    pub(crate) fn may_target_player(&self, player: PlayerId) -> Result<(), Refusal> {
        require(self.around.unit(UnitId::Player(player)).is_some(), Refusal::NoSuchPlayer)
    }

    /// In a combo, the plan is for the skill that comes next.
    pub(crate) fn may_cast(
        &self,
        asked: SkillId,
        aim: Option<Aim>,
    ) -> Result<CastPlan<'a>, Refusal> {
        let (content, id) = (self.content(), self.sheet.skill_for(asked, self.now));
        let skill = content.skills.get(&id).filter(|_| self.sheet.knows(content, asked));
        let skill = skill.ok_or(Refusal::UnknownSkill(asked))?;
        ready(self.sheet.wait(Cooldown::Skill(id), self.now))?;
        if skill.cost > 0 {
            let has = self.sheet.resource(content, self.now).map_or(0, |(_, has, _)| has);
            require(has >= skill.cost, Refusal::TooLittleResource { cost: skill.cost })?;
        }
        self.may_begin(id, skill, aim)
    }

    /// The cooldown that using it starts, what it does, and the cast that it begins.
    pub(crate) fn may_use(
        &self,
        place: Place,
        aim: Option<Aim>,
    ) -> Result<(Cooldown, &'a Use, Option<CastPlan<'a>>), Refusal> {
        let (content, item) = (self.content(), self.sheet.bag.peek(place, 1)?.item);
        let on_use = content.items.get(&item).and_then(|item| item.on_use.as_ref());
        let on_use = on_use.ok_or(Refusal::NotUsable { item, place })?;
        ready(self.sheet.wait(Cooldown::Item(item), self.now))?;
        require(!self.own_details().blocks.acting, Refusal::CannotAct)?;
        if on_use.only_heals() {
            self.is_hurt()?;
        }
        let cast = on_use.skill.map(|id| self.may_begin(id, &content.skills[&id], aim));
        Ok((Cooldown::Item(item), on_use, cast.transpose()?))
    }

    pub(crate) fn may_duel(&self, with: PlayerId) -> Result<(), Refusal> {
        require(with != self.id, Refusal::Yourself)?;
        let other = self.around.unit(UnitId::Player(with)).filter(|unit| unit.is_alive());
        let other = other.ok_or(Refusal::NoSuchPlayer)?;
        let duels = [self.own_details(), self.around.details(other.id)].map(|it| it.duel);
        require(!duels.into_iter().flatten().any(Duel::is_agreed), Refusal::AlreadyDuelling)?;
        self.reaches(other.body.position, DUEL_REACH)
    }

    /// The checks of any cast, whether of a skill that they know or of an item's.
    fn may_begin(
        &self,
        id: SkillId,
        skill: &'a Skill,
        aim: Option<Aim>,
    ) -> Result<CastPlan<'a>, Refusal> {
        let is_casting = matches!(self.unit.condition.action, Action::Swing { skill: Some(_), .. });
        require(!is_casting, Refusal::Casting)?;
        let own = self.own_details();
        own.blocks.refuse(skill).map_or(Ok(()), Err)?;

        let plan = CastPlan { id, skill, target: None, point: None };
        let plan = match aim {
            Some(Aim::Unit(unit)) => {
                CastPlan { target: Some(self.may_aim_at(skill, unit)?), ..plan }
            }
            Some(Aim::Point(point)) if !skill.needs_target() => {
                if skill.all_steps().any(|step| step.at == Anchor::Point) {
                    self.reaches(point, skill.reach + own.size(self.island, self.unit.id))?;
                    let solids = &self.around.terrain().solids;
                    require(
                        !solids.parts(self.unit.body.position, point, skill.barrier()),
                        Refusal::Obstructed,
                    )?;
                }
                CastPlan { point: Some(point), ..plan }
            }
            _ => CastPlan { target: self.usual_target(skill, own)?, ..plan },
        };
        // Last, so that a client which is running into reach learns first that it is there.
        let is_moving = self.unit.body.motion != Motion::Still;
        require(!(skill.broken_by_moving && is_moving), Refusal::MustStandStill).map(|()| plan)
    }

    fn may_aim_at(&self, skill: &Skill, id: UnitId) -> Result<UnitId, Refusal> {
        let unit = self.around.unit(id).ok_or(Refusal::NoSuchUnit)?;
        let (own, theirs) = (self.own_details(), self.around.details(id));
        let (me, them) = (own.standing(&self.unit, self.now), theirs.standing(&unit, self.now));
        match skill.side() {
            Side::Enemies => require(me.may_harm(&them, self.island), Refusal::NotAnEnemy)?,
            // A skill that needs no ally, such as a dash, may be pointed at anyone.
            Side::Allies if !skill.needs_target() => {}
            Side::Allies => require(me.may_help(&them, self.island), Refusal::NotAnAlly)?,
        }
        let sizes = own.size(self.island, self.unit.id) + theirs.size(self.island, id);
        let (here, there) = (self.unit.body.position, unit.body.position_at(self.now));
        self.reaches(there, skill.reach + sizes)?;
        let is_screened =
            self.island.is_screened(self.around.terrain(), here, there, skill.barrier());
        require(!is_screened, Refusal::Obstructed).map(|()| id)
    }

    /// For enemies, the one picked or the nearest. For allies, the one picked or the caster.
    fn usual_target(&self, skill: &Skill, own: UnitDetails) -> Result<Option<UnitId>, Refusal> {
        let enemy = || self.around.target_within(self.id, skill.reach, skill.barrier());
        let picked = own.picked.map(UnitId::Player);
        match (skill.side(), skill.needs_target()) {
            (Side::Enemies, true) => enemy().ok_or(Refusal::NoTarget).map(Some),
            (Side::Enemies, false) if !skill.is_plain() => Ok(enemy()),
            (Side::Allies, true) => match picked.map(|id| self.may_aim_at(skill, id)) {
                Some(Ok(ally)) => Ok(Some(ally)),
                Some(Err(why @ (Refusal::TooFar | Refusal::Obstructed))) => Err(why),
                _ => Ok(Some(self.unit.id)),
            },
            _ => Ok(None),
        }
    }

    pub(super) fn own_details(&self) -> UnitDetails {
        self.around.details(self.unit.id)
    }
}
