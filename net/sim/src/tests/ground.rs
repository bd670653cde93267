//! An onlooker has others' exact places, however late it hears of the doors and structures round them.

use std::collections::BTreeMap;

use waystone_core::{Angle, Command, Intent, Length, Point, Rng, Scope, StructureId, Tick};

use super::yard::{USE_FIRST_PROP, build, yard};
use crate::network::LinkConditions;
use crate::sim::Sim;

impl Sim {
    /// How far from the truth `onlooker` has `runner`, in each part that comes in a while. `direct`
    /// is called at each of the server's ticks, with how many it has taken.
    fn errors(
        &mut self,
        [onlooker, runner]: [usize; 2],
        ticks: usize,
        mut direct: impl FnMut(&mut Self, usize),
    ) -> Vec<Length> {
        let (id, mut truth, mut seen) = (self.unit_id(runner), BTreeMap::new(), BTreeMap::new());
        while truth.len() < ticks {
            self.step(|_, _| {}).unwrap();
            if truth.insert(self.realm().tick(), self.unit(runner).body.position).is_none() {
                direct(self, truth.len());
            }
            if let Some((tick, view)) = self.client(onlooker).confirmed_view(Scope::Zone) {
                seen.extend(view.unit(id).map(|unit| (tick, unit.body.position)));
            }
        }
        let error = |(tick, at): (&Tick, &Point)| Some(truth.get(tick)?.distance(*at));
        seen.iter().filter_map(error).collect()
    }
}

#[track_caller]
fn assert_exact(errors: &[Length], at_least: usize) {
    let is_exact = errors.iter().all(|&error| error == Length::ZERO);
    assert!(errors.len() >= at_least && is_exact, "{errors:?}");
}

/// Bob is at a lever, and Alice is 4 m north of a wide door that it works.
fn doorway(door: &str) -> (Sim, usize, usize) {
    let props = [("lever", [22.0, 0.0], [1.0, 1.0]), (door, [10.0, 4.5], [8.0, 1.0])];
    let mut sim = Sim::staged(1, &yard(&props));
    let (alice, bob) =
        (sim.builder("alice", Point::metres(10, 0)), sim.builder("bob", Point::metres(20, 0)));
    (sim, alice, bob)
}

#[test]
fn a_newcomer_has_the_exact_place_of_a_runner_for_whom_a_door_has_opened_or_shut() {
    for door in ["door", "gate"] {
        let (mut sim, alice, bob) = doorway(door);
        sim.run_toward(alice, Angle::SOUTH);
        sim.run(2000);
        sim.act(bob, USE_FIRST_PROP);
        sim.run(1000);
        let carol = sim.guest("carol");
        assert_exact(&sim.errors([carol, alice], 40, |_, _| {}), 35);
        assert!(sim.unit(alice).body.position.z > Length::metres(15));
    }
}

#[test]
fn an_onlooker_who_loses_nothing_is_exact_through_every_change_of_ground() {
    let (mut sim, alice, bob) = doorway("door");
    sim.client(bob).want_every_tick(true);
    sim.run_toward(alice, Angle::SOUTH);
    let errors = sim.errors([bob, alice], 120, |sim, tick| match tick {
        30 | 50 => _ = sim.send(bob, USE_FIRST_PROP),
        60 => sim.run_toward(alice, Angle::NORTH.turned(Angle::degrees(5))),
        _ => {}
    });
    assert_exact(&errors, 115);
    assert!(sim.unit(alice).body.position.z < Length::metres(6));
}

#[test]
fn a_turn_does_not_keep_the_error_of_an_onlooker_who_missed_a_change_of_ground() {
    // The lever is pulled twice, and only the part with the second is lost.
    for (door, turn_after) in
        ["door", "gate"].map(|it| [1, 2, 3, 4, 5, 6].map(|n| (it, n))).concat()
    {
        let (mut sim, alice, bob) = doorway(door);
        let carol = sim.guest("carol");
        sim.players[carol].set_link(LinkConditions::steady(250, 0));
        sim.act(bob, USE_FIRST_PROP);
        sim.run(2000);
        sim.run_toward(alice, Angle::SOUTH);
        let errors = sim.errors([carol, alice], 60, |sim, tick| {
            if tick == 14 {
                let id = sim.id(bob);
                sim.world().submit(waystone_core::Input::Command(id, USE_FIRST_PROP));
                sim.cut_off(carol, 60);
            } else if tick == 17 + turn_after {
                sim.client(alice).set_intent(Intent::default());
            }
        });
        assert_exact(&errors[errors.len() - 15..], 15);
    }
}

#[test]
fn a_runner_in_view_is_stopped_by_a_structure_whose_centre_is_not() {
    let mut sim = Sim::staged(1, &yard(&[]));
    // Carol's cells end 64 m west of the middle.
    let alice = sim.builder("alice", Point::metres(-62, 0));
    sim.act(alice, build("palisade", Point::metres(-65, 3)));
    let carol = sim.guest("carol");
    sim.run(500);
    assert_eq!(sim.client(carol).view(Scope::Cells).unwrap().structures().count(), 0);
    sim.run_toward(alice, Angle::SOUTH);
    assert_exact(&sim.errors([carol, alice], 60, |_, _| {}), 55);
    assert!(sim.unit(alice).body.position.z < Length::metres(3));
}

#[test]
fn a_runner_who_comes_into_view_is_exact_though_a_structure_far_behind_diverted_them() {
    let mut sim = Sim::staged(1, &yard(&[]));
    let alice = sim.builder("alice", Point::metres(-88, 2));
    sim.act(alice, build("palisade", Point::metres(-87, 3)));
    let carol = sim.guest("carol");
    sim.client(carol).want_every_tick(true);
    sim.run_toward(alice, Angle::EAST.turned(Angle::degrees(-20)));
    assert_exact(&sim.errors([carol, alice], 170, |_, _| {}), 30);
    assert_eq!(sim.structures_seen(carol), []);
}

#[test]
fn under_heavy_loss_an_onlooker_is_exact_within_a_second_of_the_last_lost_part() {
    let mut wrong = 0;
    for seed in 0..12 {
        let ((mut sim, alice, bob), mut rng) = (doorway("gate"), Rng::new(seed, 0));
        let (carol, mut built) = (sim.guest("carol"), 0);
        sim.players[carol]
            .set_link(LinkConditions { jitter_ms: 60, ..LinkConditions::steady(75, 30) });
        let errors = sim.errors([carol, alice], 240, |sim, tick| {
            let here = sim.unit(alice).body.position;
            let goal = rng.point_near(Point::metres(13, 2), Length::metres(5));
            let standing = sim.owners().len() as u32;
            match rng.below(16) {
                _ if tick == 200 => sim.players[carol].set_link(LinkConditions::steady(75, 0)),
                _ if tick > 200 => {}
                0..3 => sim.run_toward(alice, Angle::toward(here, goal)),
                3 => _ = sim.send(bob, USE_FIRST_PROP),
                4 | 5 if standing == 0 => {
                    _ = sim.send(bob, build("palisade", Point::metres(14, 1)))
                }
                4 => {
                    let mut all = sim.realm().zones().flat_map(|zone| zone.structures());
                    built = all.next().unwrap().0.0;
                    drop(all);
                    sim.send(bob, Command::Dismantle(StructureId(built)));
                }
                _ => {}
            }
        });
        assert_exact(&errors[errors.len() - 18..], 18);
        assert!(built > 0, "seed {seed}");
        wrong += errors.iter().filter(|&&error| error > Length::ZERO).count();
    }
    assert!(wrong > 50);
}
