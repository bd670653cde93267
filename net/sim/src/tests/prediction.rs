//! Slows, roots, pushes, throws and dashes, as the player and an onlooker see them.

use waystone_core::{Angle, Command, Event, Gait, Intent, Length, Point, Rng, Scope};

use super::stage::{Footage, Land, my_place, turret};
use crate::ms;
use crate::network::LinkConditions;
use crate::sim::Sim;

const SLOW: &str = r#"{ apply = "slowed" }"#;
const THROW: &str = "{ throw = 4 }";
const HINDRANCES: [&str; 5] =
    [SLOW, r#"{ apply = "rooted" }"#, "{ push = 3 }", "{ pull = 3 }", THROW];

/// A world whose turret gives an effect once, with no warning, a second into its fight.
fn hindering(seed: u64, effect: &str) -> Sim {
    let rows = format!(
        r#"
[[skill]]
id = "trick"
cast_ms = 50
reach = 30
effects = [{effect}]

[[status]]
id = "slowed"
lasts_ms = 1_500
pace = 0.5

[[status]]
id = "rooted"
lasts_ms = 1_500
blocks = ["move"]
"#
    );
    Sim::staged(seed, &(turret("{ after_ms = 1_000 }") + &rows))
}

/// Runs east, on a new heading.
fn weave(sim: &mut Sim, player: usize, rng: &mut Rng) {
    let heading = Angle::EAST.turned(Angle::degrees(rng.between_signed(-60, 60)));
    sim.client(player).set_intent(Intent::going(Gait::Run, heading));
}

/// Films a player until the turret's effect is over, and gives the corrections that their client
/// counted too.
fn suffer(sim: &mut Sim, player: usize, mut steer: impl FnMut(&mut Sim)) -> (Footage, u64) {
    sim.spawn_by(player, "turret", Point::metres(0, 14));
    let before = sim.client(player).stats().corrections;
    let footage = sim.film(player, 4000, |sim, _| steer(sim));
    let is_effect = |(_, event): &(_, &Event)| {
        matches!(event, Event::StatusApplied { .. } | Event::Shoved { .. } | Event::Thrown { .. })
    };
    assert_eq!(footage.events().filter(is_effect).count(), 1);
    (footage, sim.client(player).stats().corrections - before)
}

#[test]
fn being_slowed_rooted_pushed_pulled_or_thrown_costs_one_correction_and_in_a_dungeon_none() {
    for (seed, effect) in (0..).zip(HINDRANCES) {
        for (land, cost) in [(Land::Open, 1), (Land::Dungeon, 0)] {
            let (mut sim, mut rng) = (hindering(seed, effect), Rng::new(seed, 0));
            let alice = sim.distant_guest("alice", land);
            let (footage, counted) = suffer(&mut sim, alice, |sim| weave(sim, alice, &mut rng));
            assert_eq!((footage.corrections(), counted), (cost, cost as u64), "{effect} {land:?}");
        }
    }
}

#[test]
fn a_slow_costs_one_correction_even_if_its_first_part_is_lost() {
    let (mut sim, mut rng) = (hindering(1, SLOW), Rng::new(1, 0));
    let alice = sim.distant_guest("alice", Land::Open);
    sim.spawn_by(alice, "turret", Point::metres(0, 14));
    sim.within(3000, |sim| {
        weave(sim, alice, &mut rng);
        let mut events = sim.realm().events().iter();
        events.any(|it| matches!(it.event, Event::Swung { skill: Some(_), .. }))
    });
    // The cast lands in the next tick, and only what is sent at that moment is lost.
    sim.run(45);
    let (link, cut_until) = (sim.players[alice].link, sim.env.now + ms(10));
    sim.players[alice].set_link(LinkConditions { cut_until, ..link });
    sim.run(5);
    assert!(sim.realm().events().iter().any(|it| matches!(it.event, Event::StatusApplied { .. })));
    sim.film(alice, 3000, |sim, _| weave(sim, alice, &mut rng));
    assert_eq!(sim.client(alice).stats().corrections, 1);
}

#[test]
fn an_onlooker_has_the_exact_place_of_someone_hindered_whether_they_run_or_stand() {
    let running = HINDRANCES.map(|effect| (effect, Gait::Run));
    for (effect, gait) in running.into_iter().chain([(THROW, Gait::Still)]) {
        let mut sim = hindering(1, effect);
        sim.place("bob", Point::metres(8, -18));
        let (bob, alice) = (sim.guest("bob"), sim.distant_guest("alice", Land::Open));
        let (her, mut seen) = (sim.unit_id(alice), Vec::new());
        sim.client(alice).set_intent(Intent::going(gait, Angle::EAST));
        let (footage, _) = suffer(&mut sim, alice, |sim| {
            let (tick, view) = sim.client(bob).confirmed_view(Scope::Zone).unwrap();
            let at = view.unit(her).unwrap().body.position;
            seen.push((tick, at));
        });
        let compared = seen.iter().filter_map(|(tick, at)| Some((footage.truth.get(tick)?, at)));
        let errors = compared.map(|((truth, _), at)| my_place(truth).distance(*at));
        let errors = Vec::from_iter(errors);
        assert!(errors.len() > 70 && errors.iter().all(|&it| it == Length::ZERO), "{effect}");
    }
}

/// The most corrections that a dash with this wind-up costs, wherever in a tick it is asked for.
fn cost_of_dash(land: Land, wind_up_ms: u32) -> usize {
    let dash = format!(
        r#"
[[skill]]
id = "dash"
innate = true
cast_ms = {wind_up_ms}
lands_ms = {wind_up_ms}
shape = "self"
effects = [{{ dash = 6 }}]
"#
    );
    let mut sim = Sim::staged(1, &dash);
    let alice = sim.distant_guest("alice", land);
    let costs = (0..10).map(|turn| {
        let heading = [Angle::EAST, Angle::WEST][turn / 2 % 2];
        sim.client(alice).set_intent(Intent::going([Gait::Run, Gait::Still][turn % 2], heading));
        // Each turn takes a whole number of ticks and 5 ms.
        sim.run(305);
        let before = sim.client(alice).stats().corrections;
        sim.send(alice, Command::Cast("dash".parse().unwrap()));
        let footage = sim.film(alice, 1200, |_, _| {});
        assert!(footage.events().any(|(_, event)| matches!(event, Event::Dashed { .. })));
        let counted = sim.client(alice).stats().corrections - before;
        assert!(land == Land::Dungeon || counted == footage.corrections() as u64);
        footage.corrections()
    });
    costs.max().unwrap()
}

#[test]
fn ones_own_dash_costs_no_correction_unless_it_winds_up_in_less_than_a_round_trip() {
    for land in [Land::Open, Land::Dungeon] {
        let costs = [100, 150, 200, 300].map(|wind_up_ms| cost_of_dash(land, wind_up_ms));
        assert_eq!(costs, [1, 0, 0, 0], "{land:?}");
    }
}
