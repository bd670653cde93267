//! Phase: projectiles fly. A row is written once, since its whole path is known at its launch.

use serde::{Deserialize, Serialize};

use super::effects::Source;
use super::landing::Landing;
use crate::body::stride;
use crate::caps::{self, Cap};
use crate::content::{Barrier, Side, Strike, Weapon};
use crate::footprint::Placement;
use crate::zone::Step;
use crate::zone::units::UnitRef;
use crate::{Event, Length, Point, Projectile, Tick, Ticks};

/// A projectile, and what it carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shot {
    pub(in crate::zone) seen: Projectile,
    source: Source,
    side: Side,
    /// Which step of its skill launched it.
    step: u8,
}

impl Step<'_> {
    pub(super) fn launch(
        &mut self,
        source: Source,
        landing: Landing<'_>,
        placement: Placement,
        speed: Length,
    ) {
        if self.state.projectiles.len() >= caps::PROJECTILES {
            return self.meet_cap(Cap::Projectiles);
        }
        let Placement { from, heading, length, point } = placement;
        let length =
            if landing.step.marks_the_ground() { length.min(from.distance(point)) } else { length };
        let to = self.terrain().line_of_fire(from, from + heading.step(length));
        let stride = stride(speed).bits().max(1) as u32;
        let lasts = Ticks((from.distance(to).bits() as u32).div_ceil(stride).max(1));
        let Landing { skill, index, step } = landing;
        let seen =
            Projectile { source: Some(source.unit), skill, from, to, launched: self.now, lasts };
        let number = self.number_entity();
        self.state
            .projectiles
            .insert(number, Shot { seen, source, side: step.side, step: index as u8 });
        self.emit(Event::Launched { unit: source.unit, skill });
    }

    pub(crate) fn fly_projectiles(&mut self) {
        let (now, mut index) = (self.now, 0);
        while let Some(shot) = self.state.projectiles.rows().get(index) {
            let (seen, side) = (shot.seen, shot.side);
            if seen.launched < now
                && let Some(met) = self.first_met(&seen, side)
                && let Some(shot) =
                    self.state.projectiles.remove(self.state.projectiles.keys()[index])
            {
                self.arrive_at(&shot, Some(met));
            } else {
                index += 1;
            }
        }
        let spent =
            self.state.projectiles.extract_if(|shot| shot.seen.launched + shot.seen.lasts <= now);
        spent.iter().for_each(|(_, shot)| self.arrive_at(shot, None));
    }

    /// The first unit that this tick's stretch of a path touches.
    fn first_met(&mut self, seen: &Projectile, side: Side) -> Option<UnitRef> {
        let source = seen.source?;
        // Most of a monster's shots are far from any player, and this is the quickest way to know.
        let path = seen.to - seen.from;
        let girth = self.island.largest_size + Projectile::RADIUS;
        if source.monster().is_some()
            && side == Side::Enemies
            && !self.is_any_player_within(seen.from, path.x.abs() + path.z.abs() + girth)
        {
            return None;
        }
        let [from, to] = [Tick(self.now.0 - 1), self.now].map(|tick| seen.position(tick));
        let way = to - from;
        let near =
            self.units_on_side(source, side, to, way.x.abs() + way.z.abs() + Projectile::RADIUS);
        let met = near.into_iter().filter(|unit| unit.id() != source).filter_map(|unit| {
            let (place, girth) =
                (self.state.position(unit), self.stats(unit).size + Projectile::RADIUS);
            let nearest: Point = place.nearest_on_line(from, to);
            // It is wide enough to reach round a thin wall, and a door may have shut since it left.
            let is_walled_off = || {
                [seen.from, place]
                    .iter()
                    .any(|&end| self.terrain().solids.parts(nearest, end, Barrier::PROJECTILES))
            };
            (place.within(girth, nearest) && !is_walled_off())
                .then(|| (from.distance_squared(nearest), unit))
        });
        met.min_by_key(|&(distance, _)| distance).map(|(_, unit)| unit)
    }

    fn arrive_at(&mut self, shot: &Shot, met: Option<UnitRef>) {
        let step = match shot.seen.skill {
            Some(id) => {
                self.content.skills.get(&id).and_then(|it| it.all_steps().nth(shot.step.into()))
            }
            None => Some(Strike::of_swing(&Weapon::default())),
        };
        // A reload may have changed its skill.
        if let Some(step) = step.filter(|step| step.side == shot.side) {
            let place = met.map_or(shot.seen.to, |unit| self.state.position(unit));
            let (from, to) = (shot.seen.from, shot.seen.to);
            // It ends just short of what stopped it.
            let beyond = || to + (to - from).with_length(Length::millimetres(50));
            let has_struck = met.is_none()
                && self.derived.structures.is_some()
                && self.batter_line(&shot.source, &step, to, beyond());
            if has_struck && !step.marks_the_ground() {
                return;
            }
            self.strike_all(shot.source, &step, met.as_slice(), Some(place));
        }
    }
}
