//! Phase: the areas on the ground act on who is in them.

use serde::{Deserialize, Serialize};

use super::effects::{Link, Source};
use crate::zone::Step;
use crate::zone::timers::is_a_beat;
use crate::{AreaId, Event, Footprint, GroundArea, Point, caps};

/// An area, and who made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Patch {
    pub(in crate::zone) seen: GroundArea,
    source: Source,
}

impl Step<'_> {
    pub(super) fn leave_area(&mut self, maker: Source, id: AreaId, at: Point) {
        let Some(area) = self.content.areas.get(&id) else { return };
        if self.state.areas.len() >= caps::AREAS {
            self.state.areas.remove(self.state.areas.keys()[0]);
        }
        let (made, ends) = (self.now, self.now + area.lasts);
        let seen = GroundArea { source: Some(maker.unit), area: id, at, made, ends };
        let source = Source { from: at, link: Link::Indirect, stacks: 1, hit: 0, ..maker };
        let number = self.number_entity();
        self.state.areas.insert(number, Patch { seen, source });
        self.emit(Event::AreaMade { source: maker.unit, area: id, at });
    }

    pub(crate) fn run_areas(&mut self) {
        let (now, content) = (self.now, self.content);
        for index in 0..self.state.areas.len() {
            let Patch { seen, source } = self.state.areas.rows()[index];
            let age = now.since(seen.made);
            let area = content.areas.get(&seen.area);
            if let Some(area) = area.filter(|area| is_a_beat(age, area.every)) {
                let circle = Footprint::Circle { centre: seen.at, radius: area.radius };
                let (units, effects) =
                    (self.units_in(&source, area.aims_at, circle), area.effects.iter());
                self.strike(source, (&units, Some(area.aims_at)), Some(seen.at), effects.copied());
            }
        }
        self.state.areas.extract_if(|patch| patch.seen.ends <= now);
    }
}
