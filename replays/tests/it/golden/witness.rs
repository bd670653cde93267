//! Notes what a replay holds, as it is played.

use std::collections::BTreeSet;
use std::fmt::Debug;

use serde::Serialize;
use waystone_core::content::Part;
use waystone_core::{
    Angle, Event, Hash, Input, Island, Length, MonsterId, Point, Rules, Terrain, codec,
};
use waystone_replay::ReplayWorld;
use xxhash_rust::xxh3::xxh3_64_with_seed;

#[derive(Default)]
pub(super) struct Witness {
    /// Each kind of thing met, such as `event Hit` or `refusal TooFar`.
    pub(super) met: BTreeSet<String>,
    /// The effects, triggers and deeds that have happened.
    pub(super) parts: BTreeSet<Part>,
    games: BTreeSet<(Rules, Hash)>,
    events: Hash,
    lands: Hash,
}

impl Witness {
    pub(super) fn watch(&mut self, world: &ReplayWorld) {
        let atlas = world.atlas();
        if self.games.insert((atlas.rules(), atlas.content_hash())) {
            self.met.insert(format!("rules {}", atlas.rules()));
            atlas.islands().for_each(|island| self.survey(island));
        }
        fold(&mut self.events, &world.events());
        for input in world.inputs() {
            if let Input::Command(_, command) = input {
                self.meet("command", &command.kind());
            }
        }
        // Asking is slow, and the long replays of the first rules have nothing to add.
        if atlas.rules() > Rules::FIRST {
            world.zones().for_each(|zone| self.parts.extend(zone.parts_used()));
        }
        for happened in world.events() {
            self.meet("event", &happened.event.kind());
            match &happened.event {
                Event::Refused { reason, .. } => self.meet("refusal", reason),
                Event::Made { cause, .. } | Event::Destroyed { cause, .. } => {
                    self.meet("cause", cause);
                }
                Event::Evading { reason, .. } => self.meet("evasion", reason),
                Event::StructureRemoved { why, .. } => self.meet("removal", why),
                Event::Capped { cap } => self.meet("cap", cap),
                _ => {}
            }
        }
    }

    /// As in `digests.txt`.
    pub(super) fn digests(&self) -> String {
        format!("{} {}", self.events, self.lands)
    }

    fn meet(&mut self, group: &str, value: &impl Debug) {
        self.met.insert(label(group, value));
    }

    fn survey(&mut self, island: &Island) {
        let ground = island.terrain();
        for row in 0..=Terrain::CELLS {
            let corners = (0..=Terrain::CELLS).map(|column| {
                let inside = Terrain::corner(column, row) + Point::millimetres(100, 100);
                (ground.corner_height(column, row), ground.reachable(inside))
            });
            fold(&mut self.lands, &Vec::from_iter(corners));
        }
        let monsters = (1..=island.monster_count()).filter_map(|id| island.monster(MonsterId(id)));
        let places = ground.trees().chain(monsters.map(|(home, _)| home));
        let places = places.chain(island.npcs().iter().map(|npc| npc.at));
        fold(&mut self.lands, &Vec::from_iter(places));
        // Heading out to sea makes longer searches than any monster happened to need.
        let coast = |degrees: i32| {
            let ray = (0..256).map(|metres| Angle::degrees(degrees).step(Length::metres(metres)));
            ray.rev().find(|&place| ground.reachable(place)).unwrap_or_default()
        };
        let ways = (0..360).step_by(5).map(coast).map(|at| ground.steer(at, at + at));
        fold(&mut self.lands, &Vec::from_iter(ways));
    }
}

/// The group, and the name of the value's variant.
pub(super) fn label(group: &str, value: &impl Debug) -> String {
    let text = format!("{value:?}");
    format!("{group} {}", text.split(['(', ' ']).next().unwrap())
}

fn fold(digest: &mut Hash, value: &impl Serialize) {
    digest.0 = xxh3_64_with_seed(&codec::encode(value), digest.0);
}
