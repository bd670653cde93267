//! Running to a place on the ground.

use waystone_core::{Length, Point, Tick, Ticks};

use super::PlayFrame;

/// The run ends this near.
const CLOSE: Length = Length::millimetres(350);
/// A place this far outside a gate's reach is among its stones, and stands for the gate.
const GATE_RIM: Length = Length::metres(1);
/// A run that has not gone this far, or has been this near, for `PATIENCE` can get no nearer.
const STRIDE: Length = Length::millimetres(1_200);
const PATIENCE: Ticks = Ticks(25);

pub(in crate::play) struct Goal {
    pub(in crate::play) at: Point,
    /// Where the player was in the last frame.
    last: Point,
    /// Where the run last made headway, and when.
    headway: (Point, Tick),
}

impl Goal {
    pub(super) fn new(frame: &PlayFrame<'_>, at: Point) -> Self {
        let reach = frame.content.world.gate_reach + GATE_RIM;
        let mut gates = frame.view.island.gates().iter().map(|gate| gate.at);
        let (at, here) = (gates.find(|gate| gate.within(reach, at)).unwrap_or(at), frame.here());
        Self { at, last: here, headway: (here, frame.view.own_tick()) }
    }

    /// Whether the player is there, or as near as they can get.
    pub(super) fn is_reached(&mut self, frame: &PlayFrame<'_>) -> bool {
        let (here, now) = (frame.here(), frame.view.own_tick());
        // A slow frame may carry the player past it.
        let passed = self.at.nearest_on_line(std::mem::replace(&mut self.last, here), here);
        if !here.within(STRIDE, self.headway.0) && !here.within(STRIDE, self.at) {
            self.headway = (here, now);
        }
        passed.within(CLOSE, self.at) || now > self.headway.1 + PATIENCE || !frame.unit.is_alive()
    }
}
