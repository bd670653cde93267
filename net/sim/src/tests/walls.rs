//! What walls, doors and structures cost a player's own prediction, at 150 ms round trips.

use waystone_core::{Angle, Command, Length, Point, PropId, Rng, StructureId};

use super::stage::{Footage, Land, my_place};
use super::yard::{USE_FIRST_PROP, build, yard};
use crate::sim::Sim;

/// Where a player who has come through the dungeon's gate is brought, and one in the open begins.
const START: Point = Point::metres(0, -50);

/// A lever beside the start, and a wall that runs east 4 m south of it, with a doorway in the middle
/// and a spur to the north at its east end.
fn hall(seed: u64, door: &str) -> Sim {
    let props = [
        ("lever", [-2.0, -50.0], [1.0, 1.0]),
        (door, [0.0, -45.5], [3.0, 1.0]),
        ("wall", [-6.5, -45.5], [10.0, 1.0]),
        ("wall", [6.5, -45.5], [10.0, 1.0]),
        ("wall", [11.0, -48.0], [1.0, 4.0]),
    ];
    Sim::staged(seed, &yard(&props))
}

impl Sim {
    fn at_the_start(&mut self, who: &str, land: Land) -> usize {
        if land == Land::Open {
            self.place(who, START);
        }
        let player = self.distant_guest(who, land);
        self.tour(player, &[START], 0);
        player
    }

    /// Runs at each place in turn, up to `wobble` degrees off the straight line, and stops.
    fn tour(&mut self, player: usize, places: &[Point], wobble: i32) -> Footage {
        let (mut places, mut rng) = (places.iter().copied().peekable(), Rng::new(1, 0));
        let duration_ms = 1000 + 3500 * places.len() as u32;
        let footage = self.film(player, duration_ms, |sim, view| {
            let here = my_place(view);
            places.next_if(|&place| here.within(Length::millimetres(400), place));
            let off = Angle::degrees(rng.between_signed(-wobble, wobble));
            match places.peek().map(|&place| Angle::toward(here, place)) {
                Some(heading) => sim.run_toward(player, heading.turned(off)),
                None => sim.client(player).set_intent(Default::default()),
            }
        });
        assert_eq!(places.next(), None, "it got as far as {}", self.unit(player).body.position);
        footage
    }
}

/// In how many ticks something took a runner off their course.
fn scrapes(footage: &Footage) -> usize {
    let bodies = Vec::from_iter(footage.truth.values().map(|it| it.0.my_unit().unwrap().body));
    let is_short = |pair: &&[waystone_core::Body]| {
        let stride = pair[0].position.distance(pair[1].position);
        stride > Length::ZERO && stride < Length::millimetres(220)
    };
    bodies.windows(2).filter(is_short).count()
}

#[test]
fn sliding_along_walls_round_corners_and_through_an_open_door_needs_no_correction() {
    // Each of these is behind a wall from the one before, so the runner must slide to reach it.
    let tour = [(1, -43), (-14, -47), (-9, -47), (1, -44), (13, -47), (9, -52), (0, -50)];
    let tour = tour.map(|(x, z)| Point::metres(x, z));
    for (land, door) in [Land::Open, Land::Dungeon].map(|it| [(it, "door"), (it, "gate")]).concat()
    {
        let mut sim = hall(1, door);
        let alice = sim.at_the_start("alice", land);
        if door == "door" {
            sim.act(alice, USE_FIRST_PROP);
        }
        let before = sim.client(alice).stats().corrections;
        let footage = sim.tour(alice, &tour, 25);
        assert!(scrapes(&footage) > 80, "{}", scrapes(&footage));
        let counted = sim.client(alice).stats().corrections - before;
        assert_eq!((footage.corrections(), counted), (0, 0), "{door} {land:?}");
    }
}

#[test]
fn running_into_a_shut_door_or_along_a_structure_needs_no_correction() {
    for land in [Land::Open, Land::Dungeon] {
        let mut sim = hall(1, "door");
        let alice = sim.at_the_start("alice", land);
        sim.run_toward(alice, Angle::SOUTH);
        assert_eq!(sim.film(alice, 2000, |_, _| {}).corrections(), 0);
        assert!(sim.unit(alice).body.position.z < Length::metres(-46));
    }
    let mut sim = hall(1, "door");
    let bob = sim.builder("bob", Point::metres(20, -55));
    sim.act(bob, build("palisade", Point::metres(20, -52)));
    sim.place("alice", Point::metres(17, -54));
    let alice = sim.distant_guest("alice", Land::Open);
    let footage = sim.tour(alice, &[Point::metres(26, -50), Point::metres(14, -54)], 25);
    assert!(scrapes(&footage) > 30, "{}", scrapes(&footage));
    assert_eq!((footage.corrections(), sim.client(alice).stats().corrections), (0, 0));
}

/// The corrections that it costs to run south from the start while a second player gives `command`,
/// and the furthest that the runner was drawn from their true place, for each moment that it comes.
fn surprises(land: Land, set_up: impl Fn() -> (Sim, usize, Command)) -> Vec<(usize, i32)> {
    let costs = (0..12).map(|wait| {
        let (mut sim, bob, command) = set_up();
        let alice = match land {
            Land::Open => sim.at_the_start("alice", land),
            Land::Dungeon => sim.follow_into_dungeon(bob),
        };
        sim.run_toward(alice, Angle::SOUTH);
        let (mut ticks, mut command) = (0.., Some(command));
        let footage = sim.film(alice, 2500, |sim, _| {
            if ticks.next() == Some(10 + wait) {
                sim.send(bob, command.take().unwrap());
            }
        });
        let errors = footage.screen.iter().filter_map(|(tick, view)| {
            Some(my_place(view).distance(my_place(&footage.truth.get(tick)?.0)))
        });
        (footage.corrections(), errors.max().unwrap().to_millimetres())
    });
    costs.collect()
}

impl Sim {
    /// Brings Alice from beside the gate to the start of the same dungeon as `leader`.
    fn follow_into_dungeon(&mut self, leader: usize) -> usize {
        self.place("alice", Point::metres(0, -65));
        let alice = self.distant_guest("alice", Land::Open);
        self.act(leader, Command::PartyInvite(super::name("alice")));
        self.act(alice, Command::PartyAccept);
        self.run_toward(alice, Angle::SOUTH);
        self.within(3000, |sim| sim.client(alice).island().unwrap().is_dungeon());
        self.client(alice).set_intent(Default::default());
        self.run(1000);
        self.tour(alice, &[START], 0);
        alice
    }
}

fn assert_costs(what: &str, costs: &[(usize, i32)], most_mm: i32) {
    println!("{what}: corrections and millimetres {costs:?}");
    assert_eq!(costs.iter().map(|cost| cost.0).max(), Some(1), "{what}: {costs:?}");
    assert!(costs.iter().all(|cost| cost.1 <= most_mm), "{what}: {costs:?}");
}

#[test]
fn a_door_that_shuts_or_opens_before_a_runner_costs_at_most_one_correction() {
    for (land, door) in [Land::Open, Land::Dungeon].map(|it| [(it, "gate"), (it, "door")]).concat()
    {
        let costs = surprises(land, || {
            let mut sim = hall(1, door);
            let bob = sim.at_the_start("bob", land);
            (sim, bob, Command::UseProp(PropId(1)))
        });
        assert_costs(&format!("{door} {land:?}"), &costs, 1_700);
    }
}

#[test]
fn a_structure_that_comes_or_goes_before_a_runner_costs_at_most_one_correction() {
    for is_standing in [false, true] {
        let costs = surprises(Land::Open, || {
            let mut sim = Sim::staged(1, &yard(&[]));
            let bob = sim.builder("bob", Point::metres(3, -42));
            let mut command = build("palisade", Point::metres(0, -45));
            if is_standing {
                sim.act(bob, std::mem::replace(&mut command, Command::Dismantle(StructureId(1))));
            }
            (sim, bob, command)
        });
        assert_costs(if is_standing { "dismantled" } else { "built" }, &costs, 1_200);
    }
}
