//! What content alone says is solid in a land, whatever the seed.

use super::Props;
use crate::content::{Barrier, Content, Gate};
use crate::terrain::{LINE_CLEARANCE, Solids};
use crate::{Angle, LandId, Length, Point, Rect};

/// A land's walls and props. The check of content and the making of a land both start from it.
pub(crate) struct Layout {
    pub(crate) props: Props,
    /// All but the doors.
    pub(crate) fixed: Solids,
    /// All, with every door shut.
    pub(crate) shut: Solids,
}

impl Layout {
    pub(crate) fn of(content: &Content, land: LandId) -> Self {
        let (props, mut fixed) = (Props::of(content, land), Solids::default());
        if let Some(map) = content.lands.get(&land).and_then(|land| land.map.as_ref()) {
            map.tiles(content).for_each(|(tile, kind)| fixed.add(tile, kind.blocks));
            if !map.is_inset {
                edges(map.rect()).into_iter().for_each(|edge| fixed.add(edge, Barrier::FEET));
            }
        }
        let scenery = props.all.iter().filter(|prop| !prop.is_door);
        scenery.for_each(|prop| fixed.add(prop.rect, prop.blocks));
        let mut shut = fixed.clone();
        props.doors.iter().for_each(|door| shut.add(door.rect, door.blocks));
        Self { props, fixed, shut }
    }

    /// Whether a unit can go straight between two places, whichever doors are shut.
    pub(crate) fn is_clear(&self, from: Point, to: Point) -> bool {
        !self.shut.crosses(from, to, LINE_CLEARANCE, Barrier::FEET)
    }

    /// Whether travellers have room to come out of `gate`, as it faces or else in every direction.
    pub(crate) fn has_room(&self, gate: &Gate, exit: Length) -> bool {
        match gate.facing {
            Some(facing) => self.is_clear(gate.at, gate.at + facing.step(exit)),
            None => {
                !self.shut.touches(Rect::from(gate.at).grown(exit + LINE_CLEARANCE), Barrier::FEET)
            }
        }
    }
}

/// A strip outside each side of `rect`.
fn edges(rect: Rect) -> [Rect; 4] {
    let (Rect { min, max }, outer) = (rect, rect.grown(Rect::GRID));
    [
        Rect { max: Point { z: min.z, ..outer.max }, ..outer },
        Rect { max: Point { x: min.x, ..outer.max }, ..outer },
        Rect { min: Point { z: max.z, ..outer.min }, ..outer },
        Rect { min: Point { x: max.x, ..outer.min }, ..outer },
    ]
}

impl Content {
    /// Turns each gate that has no `facing`, and stands too near a wall to do without one, toward
    /// the most open ground. A loader calls this before it checks the content.
    #[doc(hidden)]
    pub fn face_gates(&mut self) {
        if !self.is_within_limits() {
            return;
        }
        let (exit, sight) = (self.world.gate_exit, Length::metres(16));
        for land in Vec::from_iter(self.lands.keys().copied()) {
            let layout = Layout::of(self, land);
            let ours = self.gates.values_mut().filter(|gate| gate.land == land);
            for gate in ours.filter(|gate| gate.facing.is_none() && !layout.has_room(gate, exit)) {
                let ways = [315, 225, 135, 45, 270, 180, 90, 0].map(Angle::degrees).into_iter();
                let open = ways.filter(|way| layout.is_clear(gate.at, gate.at + way.step(exit)));
                gate.facing = open.max_by_key(|way| {
                    let end = layout.shut.cut(gate.at, gate.at + way.step(sight), Barrier::FEET);
                    // A slanting way wins only if it is much the longer.
                    let weight = if way.to_degrees() % 90 == 0 { 2 } else { 1 };
                    gate.at.distance(end).to_millimetres() / 100 * weight
                });
            }
        }
    }
}
