use std::sync::{Arc, Mutex};

use net_proto::{ContentCache, Notice};
use waystone_core::bot::Profile;
use waystone_core::{Angle, Atlas, Content, Gait, Hash, Intent, Length, Rules};
use waystone_replay::{Journal, Problem, verify};

use super::ATLAS;
use crate::invariants::converge;
use crate::sim::Sim;
use crate::{Conditions, measure};

/// Serves content in which players walk faster, a set number of times, to cause a desync.
#[derive(Debug)]
struct WrongContentCache(Mutex<u32>);

impl ContentCache for WrongContentCache {
    fn atlas(&self, rules: Rules, seed: u64, _: Hash) -> Option<Arc<Atlas>> {
        let (mut content, mut left) = (ATLAS.content().without_secrets(), self.0.lock().unwrap());
        if let Some(fewer) = left.checked_sub(1) {
            (*left, content.player.pace.walk) = (fewer, Length::metres(2));
        }
        Atlas::under(rules, seed, content).ok()
    }

    fn keep(&self, _: Content) {}
}

#[test]
fn a_desync_is_reported_with_its_field_and_repaired_within_two_seconds() {
    let mut sim = Sim::with_one_world();
    let (bob, crooked) =
        (sim.guest_in_dungeon("bob"), Arc::new(WrongContentCache(Mutex::new(u32::MAX))));
    sim.cache = crooked.clone();
    let alice = sim.guest_in_dungeon("alice");
    *crooked.0.lock().unwrap() = 0;
    sim.client(alice).set_intent(Intent::going(Gait::Walk, Angle::default()));
    sim.within(2000, |sim| {
        matches!(sim.players[alice].notices.last(), Some(Notice::Entered(_)))
            && sim.players[alice].notices.iter().any(|notice| matches!(notice, Notice::Desync(_)))
    });
    converge(&mut sim).unwrap();
    assert_eq!((sim.client(alice).stats().desyncs, sim.client(bob).stats().desyncs), (1, 0));
    assert!(
        sim.hosts[0]
            .settings
            .metrics
            .render()
            .contains("waystone_desyncs_total{world=\"world1\"} 1\n")
    );

    let mut notices = sim.players[alice].notices.iter();
    let desync = notices
        .find_map(|notice| if let Notice::Desync(desync) = notice { Some(desync) } else { None })
        .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = net_udp::save_desync(folder.path(), desync).unwrap();
    let (report, tick) = (std::fs::read_to_string(&path).unwrap(), desync.ours.tick());
    assert!(report.contains(&format!("at its tick {tick}.")), "{report}");
    let field =
        report.lines().find(|line| line.contains("(alice)") && line.contains("position.z is "));
    assert!(field.is_some_and(|line| line.contains(" against ")), "{report}");
    let error = verify(&Journal::at(path.with_extension("replay")), |_| {}).unwrap_err();
    assert!(matches!(error.problem, Problem::Diverged { tick: at } if at == tick), "{error}");
}

#[test]
fn a_party_costs_under_two_kilobytes_a_second_each_whatever_the_monsters() {
    let mut conditions = Conditions::new(Profile::Dungeon, 5);
    (conditions.delay_ms, conditions.warm_up_seconds, conditions.seconds) = (50, 25, 15);
    let usual = measure(&conditions).unwrap();
    conditions.content.camps.iter_mut().for_each(|camps| camps.count *= 5);
    for measured in [usual, measure(&conditions).unwrap()] {
        assert!(measured.rollbacks > 0 && measured.desyncs == 0, "{measured:?}");
        assert!(measured.down_bytes_per_second_most < 2000, "{measured:?}");
    }
}
