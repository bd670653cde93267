//! What rules 2 ask of the server and its clients.

use net_proto::{Presence, Proof};
use waystone_core::{Angle, Gait, Input, Intent, Rules, Scope, Tick};

use super::{ATLAS, name};
use crate::invariants::converge;
use crate::sim::Sim;

#[test]
fn clients_are_told_when_a_live_world_adopts_later_rules() {
    let mut sim = Sim::new(1, ATLAS.clone()).unwrap();
    sim.add_host(1, Tick(0)).options.rules = Rules::FIRST;
    let players = [sim.guest("alice"), sim.guest_in_dungeon("bob")];
    let rules = |sim: &mut Sim| players.map(|player| sim.client(player).island().unwrap().rules());
    assert_eq!(rules(&mut sim), [Rules::FIRST; 2]);
    sim.world().submit(Input::Adopt(Rules::LATEST));
    sim.within(2000, |sim| rules(sim) == [Rules::LATEST; 2]);
    for player in players {
        sim.client(player).set_intent(Intent::going(Gait::Run, Angle::SOUTH));
    }
    sim.run(5000);
    converge(&mut sim).unwrap();
    assert_eq!(players.map(|player| sim.client(player).stats().desyncs), [0; 2]);
    waystone_replay::verify(&sim.journal(), |_| {}).unwrap();
}

/// Alice has quit in a fight, a second ago.
fn after_quitting() -> Sim {
    let mut sim = Sim::with_one_world();
    let alice = sim.guest_in_a_fight("alice");
    sim.client(alice).leave();
    sim.run(1000);
    assert_eq!(sim.world().server().presence(name("alice")), Some(Presence::Lingering));
    sim
}

#[test]
fn a_player_who_quits_in_a_fight_stays_for_ten_seconds() {
    let mut sim = after_quitting();
    sim.run(8500);
    assert_eq!(sim.realm().players().len(), 1);
    sim.within(1000, |sim| sim.world().server().population() == 0);
}

#[test]
fn one_who_comes_back_meanwhile_plays_on_in_the_same_fight() {
    let mut sim = after_quitting();
    let id = sim.realm().players()[0];
    let alice = sim.log_in(0, "alice", Proof::Guest).unwrap();
    sim.run(11_000);
    assert_eq!(sim.realm().players(), [id]);
    assert_eq!(sim.client(alice).view(Scope::Zone).unwrap().me.unwrap().id, id);
}

#[test]
fn a_clean_stop_saves_everyone_at_once_even_from_a_fight() {
    let mut sim = after_quitting();
    sim.guest_in_a_fight("bob");
    sim.world().drain();
    sim.within(100, |sim| sim.hosts[0].process.is_none() || sim.realm().players().is_empty());
}
