use net_proto::{Failure, Outcome};
use waystone_core::{Command, Input, Realm, Tick};
use waystone_replay::{Journal, verify};

use super::say;
use crate::ms;
use crate::sim::Sim;

fn triggers_panic(input: &Input) -> bool {
    matches!(input, Input::Command(_, Command::Say(_, text)) if text == "boom")
}

#[test]
fn an_input_that_panics_is_kept_as_a_replay_and_left_out_and_play_goes_on() {
    let mut sim = Sim::with_one_world();
    sim.hosts[0].settings.step = |realm: &mut Realm, inputs: &[Input]| {
        realm.step(inputs);
        assert!(!inputs.iter().any(triggers_panic), "cursed");
    };
    let (alice, bob) = (sim.guest("alice"), sim.guest("bob"));
    let (cursed, blessed) = (sim.send(alice, say("boom")), sim.send(bob, say("hello")));
    assert!(sim.ending(alice).contains("ran into a fault"));
    sim.run(1000);
    assert_eq!(sim.outcome(alice, cursed), Some(Outcome::Failed(Failure::Disconnected)));
    assert_eq!(sim.outcome(bob, blessed), Some(Outcome::Done));

    let panics = Vec::from(std::mem::take(&mut sim.world().outbox.panics));
    let [panic] = &panics[..] else { panic!("{} panics", panics.len()) };
    assert_eq!((&*panic.message, panic.inputs.len()), ("cursed", 2));
    let cursed_ticks = |journal: &Journal| {
        let mut ticks = Vec::new();
        verify(journal, |world| {
            ticks.extend(world.inputs().iter().any(triggers_panic).then(|| world.tick()))
        })
        .unwrap();
        ticks
    };
    assert_eq!(
        cursed_ticks(&Journal::in_memory(panic.record(Vec::new()).unwrap())),
        [panic.tick()]
    );
    assert_eq!(cursed_ticks(&sim.journal()), []);
    sim.guest("alice");
    assert_eq!(sim.hosts[0].starts, 1);
}

#[test]
fn a_tick_that_panics_whatever_its_inputs_halts_the_world_with_everyone_saved() {
    let mut sim = Sim::with_one_world();
    sim.hosts[0].settings.step = |realm: &mut Realm, inputs: &[Input]| {
        realm.step(inputs);
        assert!(realm.tick() != Tick(40), "doomed");
    };
    sim.guest("alice");
    assert_eq!(sim.run_until(ms(3000), |_| false).unwrap_err(), "tick 40 panics: doomed");
    sim.within(100, |sim| sim.hosts[0].process.is_none());
    assert_eq!(verify(&sim.journal(), |_| {}).unwrap().last_tick, Tick(39));
    assert_eq!(sim.env.store.world("world1").unwrap().unwrap().saved_tick, 39);

    // With its journal set aside, the same folder starts afresh, and its characters are free.
    sim.hosts[0].disk = Default::default();
    sim.hosts[0].settings.step = |realm, inputs| _ = realm.step(inputs);
    sim.run(2000);
    assert_eq!(sim.order(0, say("back")), Outcome::Done);
}
