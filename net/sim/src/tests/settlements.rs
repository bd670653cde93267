//! Many structures: who is sent them, and what they may hold up.

use waystone_core::{Angle, Input, Length, Point, Scope, Warning};

use super::stage::turret;
use super::yard::{build, yard};
use crate::invariants::converge;
use crate::network::LinkConditions;
use crate::sim::Sim;

/// How many posts one builder puts up, 1.5 m apart.
const POSTS: usize = 36;

impl Sim {
    /// Has a builder put posts on the 9 m square round each place, and leave.
    fn settle(&mut self, places: impl IntoIterator<Item = Point>) {
        for place in places {
            let mason = self.builder(&format!("mason{}", self.players.len()), place);
            let before = self.owners().len();
            let (id, along) = (self.id(mason), |step| Length::millimetres(1_500 * step - 3_750));
            for row in 0..6 {
                for at in (0..6).map(|column| place + Point { x: along(column), z: along(row) }) {
                    self.world().submit(Input::Command(id, build("post", at)));
                }
                self.run(50);
            }
            assert_eq!(self.owners().len(), before + POSTS);
            self.client(mason).leave();
        }
        self.run(500);
        self.players.clear();
    }

    fn received(&self, player: usize) -> u64 {
        self.players[player].remote.traffic().received
    }
}

/// A town of 900 posts, which fill the 45 m square round this. The nearest were built last.
const TOWN: Point = Point::metres(40, 10);

fn town(rows: &str) -> Sim {
    let mut sim = Sim::staged(1, &(yard(&[]) + rows));
    let squares = (0..25).map(|n| TOWN + Point::metres(9 * (n % 5 - 2), 9 * (n / 5 - 2)));
    let mut squares = Vec::from_iter(squares);
    squares.sort_by_key(|&place| std::cmp::Reverse(place.distance(TOWN)));
    sim.settle(squares);
    sim
}

#[test]
fn structures_reach_a_client_only_when_near_and_once_and_are_forgotten_when_far() {
    let mut sim = Sim::staged(1, &yard(&[]));
    sim.settle([Point::metres(70, 10)]);
    sim.place("alice", Point::metres(-40, 0));
    let alice = sim.guest("alice");
    let bytes_in = |sim: &mut Sim, heading, duration_ms| {
        let before = sim.received(alice);
        sim.run_toward(alice, heading);
        sim.run(duration_ms);
        sim.received(alice) - before
    };
    let idle = bytes_in(&mut sim, Angle::EAST, 1500);
    assert_eq!(sim.structures_seen(alice), []);

    // Her cell's edge is 32 m west of the middle.
    assert!(bytes_in(&mut sim, Angle::EAST, 1500) > idle + 30 * POSTS as u64);
    assert_eq!(sim.structures_seen(alice).len(), POSTS);
    for heading in [Angle::WEST, Angle::EAST, Angle::WEST] {
        assert!(bytes_in(&mut sim, heading, 1500) < idle + 200);
        assert_eq!(sim.structures_seen(alice).len(), POSTS);
    }
    bytes_in(&mut sim, Angle::WEST, 8000);
    assert_eq!(sim.structures_seen(alice), []);
}

#[test]
fn the_nearest_structures_come_first_and_hold_up_no_unit_and_no_warning() {
    let trick = r#"
[[skill]]
id = "trick"
cast_ms = 500
lands_ms = 500
reach = 30
shape = { circle = 2 }
at = "target"
effects = [{ damage = 1 }]
"#;
    let mut sim = town(&(turret("{ every_ms = 700 }") + trick));
    sim.place("bob", TOWN + Point::metres(0, 36));
    sim.place("alice", TOWN);
    let bob = sim.guest("bob");
    sim.spawn_by(bob, "turret", Point::metres(0, 10));
    sim.run(1000);
    let (alice, mut rng) = (sim.guest("alice"), waystone_core::Rng::new(1, 0));
    let near = |view: &waystone_core::View| {
        view.structures().filter(|(_, it)| it.rect.centre().within(Length::metres(5), TOWN)).count()
    };
    let mut views = Vec::new();
    let footage = sim.film(alice, 12_000, |sim, _| {
        views.push(sim.client(alice).confirmed_view(Scope::Zone).unwrap().1);
        sim.run_toward(bob, [Angle::EAST, Angle::WEST][rng.below(2) as usize]);
    });
    let (mut warnings, mut loading) = (0, 0);
    for (age, view) in views.iter().enumerate() {
        let Some((truth, _)) = footage.truth.get(&view.tick) else { continue };
        assert!(age < 12 || near(view) == near(truth), "{} after {age} ticks", near(view));
        if view.structures().count() < 25 * POSTS {
            let warned = |view: &waystone_core::View| view.entities_of::<Warning>().count();
            assert_eq!((&view.units, warned(view)), (&truth.units, warned(truth)));
            (warnings, loading) = (warnings + warned(view), loading + 1);
        }
    }
    assert!(warnings > 20 && (60..160).contains(&loading), "{warnings} in {loading} ticks");
}

#[test]
fn a_crowd_that_fills_every_part_does_not_starve_structures_near_or_far() {
    let mut sim = Sim::staged(1, &yard(&[]));
    sim.settle([Point::metres(10, 10), Point::metres(60, 10)]);
    let crowd = Vec::from_iter(0..150);
    for number in &crowd {
        let credentials = net_proto::Credentials {
            name: super::name(&format!("p{number}")),
            proof: net_proto::Proof::Guest,
        };
        sim.add_player(0, credentials, LinkConditions::steady(10, 0));
    }
    sim.run(1000);
    let (alice, mut rng) = (sim.guest("alice"), waystone_core::Rng::new(1, 0));
    let (before, mut counts) = (sim.received(alice), Vec::new());
    for _ in 0..100 {
        crowd.iter().for_each(|&it| sim.run_toward(it, Angle(rng.bits() as u16)));
        sim.run(50);
        counts.push(sim.structures_seen(alice).len());
    }
    assert!(sim.received(alice) - before > 100 * 680);
    assert!(counts[20] >= POSTS && counts[99] == 2 * POSTS, "{counts:?}");
}

#[test]
fn a_client_that_crosses_a_town_on_a_bad_link_ends_with_exactly_what_is_in_view() {
    let mut sim = town("");
    sim.place("alice", Point::metres(-80, 40));
    let alice = sim.guest("alice");
    sim.players[alice]
        .set_link(LinkConditions { jitter_ms: 80, ..LinkConditions::steady(100, 25) });
    for (heading, duration_ms) in
        [(Angle::EAST, 14_000), (Angle::WEST, 13_000), (Angle::EAST, 19_000)]
    {
        sim.run_toward(alice, heading);
        sim.run(duration_ms);
    }
    sim.client(alice).set_intent(Default::default());
    converge(&mut sim).unwrap();
    assert!(sim.client(alice).view(Scope::Cells).unwrap().structures().count() > 800);
}
