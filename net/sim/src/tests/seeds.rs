use super::{arena, example};
use crate::{Bug, Coverage, Trial, run, run_on};

#[test]
fn a_few_seeds_pass_and_reach_what_is_checked() {
    let mut total = Coverage::default();
    for seed in 0..6 {
        total.add(
            &run(Trial::new(seed))
                .unwrap_or_else(|failure| panic!("seed {seed}: {}", failure.complaint)),
        );
    }
    let wanted = [
        "rollbacks",
        "reconnects",
        "confirmations_checked",
        "commands_traced",
        "kills",
        "power_failures",
        "handovers",
        "store_outages",
        "died",
        "trades",
    ];
    for what in wanted {
        assert!(total.counts.get(what) > Some(&0), "no {what} in {:?}", total.counts);
    }
}

/// The parts that the arena has no use for, and the keep has.
const OF_PROPS: [&str; 6] = [
    "trigger `used`",
    "trigger `entered`",
    "trigger `exited`",
    "deed `open`",
    "deed `shut`",
    "deed `toggle`",
];

#[test]
fn a_few_seeds_of_the_keep_pass_with_structures_and_every_part_of_props() {
    let mut total = Coverage::default();
    let is_enough = |total: &Coverage| {
        OF_PROPS.iter().all(|part| total.parts.contains_key(*part))
            && total.counts.get("structure_changes_checked") > Some(&0)
    };
    let enough = (0..40).find(|&seed| {
        let outcome = run_on(example("keep"), Trial { short_fights: true, ..Trial::new(seed) });
        total.add(&outcome.unwrap_or_else(|failure| panic!("seed {seed}: {}", failure.complaint)));
        is_enough(&total)
    });
    assert!(enough.is_some(), "{total:?}");
}

#[test]
fn a_few_seeds_of_the_arena_pass_and_use_every_part_of_combat() {
    let mut total = Coverage::default();
    // About one seed in ten fights the boss to its end.
    for seed in 6..60 {
        let outcome = run_on(arena(), Trial { short_fights: true, ..Trial::new(seed) });
        total.add(&outcome.unwrap_or_else(|failure| panic!("seed {seed}: {}", failure.complaint)));
        if total.parts_missed() == OF_PROPS {
            break;
        }
    }
    assert!(total.counts["events_shown"] > 100 && total.counts["rollbacks"] > 0, "{total:?}");
    assert_eq!(total.parts_missed(), OF_PROPS);
}

#[test]
fn the_same_seed_gives_the_same_run_and_another_does_not() {
    let [first, again, other] = [7, 7, 8].map(|seed| run(Trial::new(seed)).unwrap());
    assert_eq!(first, again);
    assert_ne!(first.fingerprint, other.fingerprint);
}

#[test]
fn saving_one_side_of_a_trade_is_caught_and_leaves_a_journal() {
    let planted = |seed| run(Trial { bug: Some(Bug::HalfTrade), ..Trial::new(seed) }).err();
    let failure = (0..20).find_map(planted).unwrap();
    assert!(failure.complaint.contains("the store "), "{}", failure.complaint);
    let folder = tempfile::tempdir().unwrap();
    failure.save(folder.path()).unwrap();
    let journal = waystone_replay::Journal::at(folder.path().join("host0"));
    waystone_replay::verify(&journal, |_| {}).unwrap();
}

#[test]
fn a_server_that_confirms_without_its_lease_is_caught() {
    let planted = |seed| run(Trial { bug: Some(Bug::NoFencing), ..Trial::new(seed) }).err();
    assert!((0..40).find_map(planted).is_some());
}
