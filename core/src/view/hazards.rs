//! What combat puts in a zone beside units. Each is sent once, and holds all of its future.

use waystone_kernel::tagged;

use super::View;
use crate::content::Side;
use crate::{AreaId, ClassId, EntityClass, Footprint, Length, Point, SkillId, Tick, Ticks, UnitId};

tagged! {
    /// Ground that a cast is about to strike. Only casts that might harm a player show one.
    #[derive(Copy)]
    pub struct Warning {
        /// Whose cast.
        1 => pub caster: Option<UnitId>,
        /// Of which skill.
        2 => pub skill: SkillId,
        /// Where.
        3 => pub footprint: Footprint,
        /// When the cast began.
        4 => pub shown: Tick,
        /// When it strikes whoever is there, after they have moved.
        5 => pub lands: Tick,
    }
}

tagged! {
    /// Something that flies straight, until it meets a unit or comes to its end.
    #[derive(Copy)]
    pub struct Projectile {
        /// Who launched it.
        1 => pub source: Option<UnitId>,
        /// Its skill, unless it is a weapon's.
        2 => pub skill: Option<SkillId>,
        /// Where it began.
        3 => pub from: Point,
        /// Where its reach, or an obstacle, ends it.
        4 => pub to: Point,
        /// The last tick at which it is at `from`.
        5 => pub launched: Tick,
        /// How long it takes to get to `to`.
        6 => pub lasts: Ticks,
    }
}

tagged! {
    /// An [`Area`](crate::content::Area) that lies on the ground.
    #[derive(Copy)]
    pub struct GroundArea {
        /// Who made it.
        1 => pub source: Option<UnitId>,
        /// Its kind.
        2 => pub area: AreaId,
        /// Its centre.
        3 => pub at: Point,
        /// When it was made.
        4 => pub made: Tick,
        /// When it goes.
        5 => pub ends: Tick,
    }
}

impl EntityClass for Warning {
    const CLASS: ClassId = ClassId::WARNING;
}

impl EntityClass for Projectile {
    const CLASS: ClassId = ClassId::PROJECTILE;
}

impl EntityClass for GroundArea {
    const CLASS: ClassId = ClassId::AREA;
}

impl Projectile {
    /// The radius of every projectile.
    pub(crate) const RADIUS: Length = Length::millimetres(400);

    /// Where it is at `tick`.
    #[inline]
    pub fn position(&self, tick: Tick) -> Point {
        let flown = tick.since(self.launched).min(self.lasts);
        self.from + (self.to - self.from).scaled(flown.0 as i32, self.lasts.0 as i32)
    }
}

impl View {
    /// The tick at which the player's own unit is shown. A client predicts it, so it may be later
    /// than [`Self::tick`]. What the player must dodge is to be timed by this.
    pub fn own_tick(&self) -> Tick {
        self.tick + self.lead
    }

    /// The warnings that have not landed before [`Self::own_tick`].
    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        let all = self.entities_of::<Warning>().map(|(_, warning)| warning);
        all.filter(|warning| self.own_tick() <= warning.lands)
    }

    /// The ground on which the one who is looking would be harmed, now or soon.
    #[doc(hidden)]
    pub fn dangers(&self) -> Vec<Footprint> {
        let Some(me) = self.my_unit().filter(|_| !self.entities.is_empty()) else {
            return Vec::new();
        };
        let is_hostile = |source: Option<UnitId>| source.is_some_and(|id| self.may_harm(id, me));
        let warned = self.warnings().filter(|warning| is_hostile(warning.caster));
        let lasting = self.entities_of::<GroundArea>().filter_map(|(_, ground)| {
            let area = self.island.content().areas.get(&ground.area)?;
            let circle = Footprint::Circle { centre: ground.at, radius: area.radius };
            (area.aims_at == Side::Enemies && is_hostile(ground.source)).then_some(circle)
        });
        warned.map(|warning| warning.footprint).chain(lasting).collect()
    }
}
