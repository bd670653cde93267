//! The server never rewinds, so a duellist aims at where the other was a round trip ago.

use waystone_core::{Action, Angle, Command, Event, Gait, Intent, Length, Point, Rng, View};

use super::stage::{Land, my_place};
use crate::sim::Sim;

/// The reach of a swing, and both bodies.
const REACH: Length = Length::millimetres(2200);

/// Of the swings that were in reach on the attacker's screen as they began and as they landed, how
/// many hit and how many there were. The attacker closes to `gap`, and the other takes a new
/// heading about once a second.
fn hits(gait: Gait, gap: Length) -> (usize, usize) {
    let (mut sim, mut rng) = (Sim::staged(1, ""), Rng::new(1, 0));
    let [alice, bob] = ["alice", "bob"].map(|who| sim.distant_guest(who, Land::Open));
    for (asker, asked) in [(alice, bob), (bob, alice)] {
        let asked = sim.id(asked);
        sim.order(asker, Command::DuelAsk(asked));
    }
    sim.run(3000);
    let (her, him) = (sim.unit_id(alice), sim.unit_id(bob));
    let his_place = |view: &View| view.unit(him).unwrap().body.position;
    let is_in_reach = |view: &View| my_place(view).within(REACH, his_place(view));
    let footage = sim.film(alice, 100_000, |sim, view| {
        let (here, there) = (my_place(view), his_place(view));
        let chase = if here.within(gap, there) { Gait::Still } else { Gait::Run };
        let intent = Intent::going(chase, Angle::toward(here, there));
        sim.client(alice).set_intent(Intent { attack: is_in_reach(view), ..intent });
        if rng.below(20) == 0 {
            let goal = rng.point_near(Point::MIDDLE, Length::metres(15));
            sim.client(bob).set_intent(Intent::going(gait, Angle::toward(there, goal)));
        }
    });
    let mut outcomes = Vec::new();
    for (&tick, (truth, events)) in &footage.truth {
        if let Action::Swing { started, lands, .. } = truth.unit(her).unwrap().condition.action
            && started + lands == tick
            && [started, tick].iter().all(|tick| footage.screen.get(tick).is_some_and(is_in_reach))
        {
            outcomes.push(events.iter().any(|event| matches!(event, Event::Hit { .. })));
        }
    }
    (outcomes.iter().filter(|&&is_hit| is_hit).count(), outcomes.len())
}

#[test]
fn a_duellists_hit_on_screen_is_a_hit_on_the_server_unless_it_barely_reaches_someone_who_moves() {
    for (gait, gap_mm, least_percent) in [
        (Gait::Still, 2000, 100),
        (Gait::Walk, 1000, 100),
        (Gait::Walk, 2000, 40),
        (Gait::Run, 1000, 100),
        (Gait::Run, 2000, 5),
    ] {
        let (hits, swings) = hits(gait, Length::millimetres(gap_mm));
        println!("{gait:?}, closing to {gap_mm} mm: {hits} of {swings}");
        assert!(swings > 50 && hits * 100 >= swings * least_percent);
    }
}
