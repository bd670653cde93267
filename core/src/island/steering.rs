//! Finding a player's way, which must not lead through a gate by accident.

use super::Island;
use crate::{Angle, Length, Point, Terrain};

/// How far outside a gate's reach to stay. It allows for a view that lags.
const GATE_BERTH: Length = Length::metres(1);
/// How far ahead to look for gates.
const AHEAD: Length = Length::metres(3);

impl Island {
    /// The direction for a player to take now, to get from one place to another: as
    /// [`Terrain::steer`](crate::Terrain::steer), and round every gate but one that holds `to`.
    #[doc(hidden)]
    pub fn steer_over(&self, terrain: &Terrain, from: Point, to: Point) -> Angle {
        let (reach, heading) = (self.content.world.gate_reach, terrain.steer(from, to));
        let step = heading.step(from.distance(to).min(AHEAD));
        // It may come as near as its goal is.
        let berth = |gate: Point| (reach + GATE_BERTH).min(gate.distance(to));
        let is_in_the_way = |&gate: &Point| {
            !gate.within(reach, to)
                && (gate - from).dot(step) > 0
                && gate.distance(gate.nearest_on_line(from, from + step)) < berth(gate)
        };
        let gates = self.gates.iter().map(|gate| gate.at).filter(is_in_the_way);
        let Some(gate) = gates.min_by_key(|&gate| from.distance_squared(gate)) else {
            return heading;
        };
        // Along the circle round the gate, and a little outward, on the side nearer the goal.
        let aside = (gate - from).sideways().with_length(Length::metres(2));
        let aside = if aside.dot(to - from) >= 0 { aside } else { Point::MIDDLE - aside };
        let outward = (from + aside - gate).with_length(berth(gate) + Length::millimetres(500));
        let pass = if gate.within(berth(gate) + GATE_BERTH, from) {
            gate + outward
        } else {
            gate + aside.with_length(berth(gate) + GATE_BERTH)
        };
        // In a narrow room there may be no way but past the gate.
        if terrain.solids.parts(from, pass, crate::content::Barrier::FEET) {
            heading
        } else {
            terrain.steer(from, pass)
        }
    }
}
