//! What a player sees of a warning is what the server judges.

use std::collections::BTreeSet;

use waystone_core::{Angle, Event, Gait, Intent, Point, Rng, Tick, View};

use super::stage::{Land, my_place, turret};
use crate::sim::Sim;

/// Centred on the player as it begins. Its edge is 10.2 strides away.
const BLAST: &str = r#"
[[skill]]
id = "trick"
cast_ms = 2_000
lands_ms = 2_000
reach = 30
shape = { circle = 2 }
at = "target"
effects = [{ damage = 30 }]
"#;

/// A way to cross the edge at the last moment, with so many strides taken as it lands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Crossing {
    Out(u32),
    /// After 14 strides out.
    BackIn(u32),
}

impl Crossing {
    /// What to hold with so many ticks left. The player runs on as it lands.
    fn intent(self, left: u32, away: Angle) -> Intent {
        match self {
            Self::Out(strides) if left <= strides => Intent::going(Gait::Run, away),
            Self::BackIn(_) if (11..25).contains(&left) => Intent::going(Gait::Run, away),
            Self::BackIn(strides) if left <= strides => {
                Intent::going(Gait::Run, away.turned(Angle::degrees(180)))
            }
            _ => Intent::default(),
        }
    }
}

#[test]
fn a_warning_hits_exactly_those_who_are_inside_it_on_their_own_screen_as_it_lands() {
    use Crossing::{BackIn, Out};
    let tries = [(Out(10), true), (Out(11), false), (BackIn(3), false), (BackIn(4), true)];
    for (seed, land) in (0..3).flat_map(|seed| [(seed, Land::Open), (seed, Land::Dungeon)]) {
        let mut sim = Sim::staged(seed, &(turret("{ every_ms = 3_000 }") + BLAST));
        let alice = sim.distant_guest("alice", land);
        sim.spawn_by(alice, "turret", Point::metres(-15, 0));
        let (me, mut rng) = (sim.unit_id(alice), Rng::new(seed, 0));
        // A dungeon's gate is just to the north.
        let headings =
            tries.map(|_| Angle::SOUTH.turned(Angle::degrees(rng.between_signed(-80, 80))));
        let mut landings = BTreeSet::new();
        let footage = sim.film(alice, 14_800, |sim, view: &View| {
            let intent = view.warnings().next().map(|warning| {
                landings.insert(warning.lands);
                let (turn, left) = (landings.len() - 1, warning.lands.since(view.own_tick()).0);
                tries[turn].0.intent(left, headings[turn])
            });
            sim.client(alice).set_intent(intent.unwrap_or_default());
        });
        assert_eq!(landings.len(), tries.len());
        for (lands, (crossing, is_meant_inside)) in landings.into_iter().zip(tries) {
            let view = &footage.screen[&lands];
            // A dungeon's warning is gone by the end of the tick in which it lands.
            let ground = footage.screen[&Tick(lands.0 - 1)].dangers()[0];
            let is_inside = ground.touches(my_place(view), view.size(me));
            let is_hit = footage.events().any(|(tick, event)| {
                tick == lands && matches!(*event, Event::Hit { target, .. } if target == me)
            });
            assert_eq!([is_inside, is_hit], [is_meant_inside; 2], "{crossing:?} {land:?} {seed}");
        }
    }
}
