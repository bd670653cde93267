//! Blows that land on structures.

use super::effects::Source;
use crate::content::{Op, Side, Strike};
use crate::zone::Step;
use crate::{Footprint, Length, Point, Rect, StructureId};

impl Step<'_> {
    /// Lands a step that met no unit on the structure that lies across its line, and says whether
    /// one did.
    pub(super) fn batter_line(
        &mut self,
        source: &Source,
        step: &Strike<'_>,
        from: Point,
        to: Point,
    ) -> bool {
        self.structure_across(from, to).is_some_and(|(id, _)| self.batter(source, step, id))
    }

    /// Lands a step on each structure that its footprint touches, unless a wall shields it.
    pub(super) fn batter_ground(
        &mut self,
        source: &Source,
        step: &Strike<'_>,
        footprint: Footprint,
    ) {
        if self.derived.structures.is_none() {
            return;
        }
        let (centre, radius) = footprint.bounds();
        for (id, structure) in self.structures_in(Rect::from(centre).grown(radius)) {
            if footprint.touches(structure.rect.nearest(centre), Length::ZERO)
                && self.terrain().can_touch(centre, structure.rect)
                && self.spend()
            {
                self.batter(source, step, id);
            }
        }
    }

    /// Only a step's sure damage counts, since a structure has no armour and takes no status.
    fn batter(&mut self, source: &Source, step: &Strike<'_>, id: StructureId) -> bool {
        let sure =
            step.effects().filter(|it| !it.on_self && it.chance.is_none() && it.only_if.is_none());
        let amounts =
            sure.filter_map(|it| if let Op::Damage(amount) = it.op { Some(amount) } else { None });
        let damage =
            amounts.map(|amount| source.measure(amount, || 0, true)).fold(0, u32::saturating_add);
        let lands = damage > 0 && step.side == Side::Enemies && self.may_damage(source.unit, id);
        if lands {
            self.damage_structure(source.unit, id, damage);
        }
        lands
    }
}
