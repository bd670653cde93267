use crate::{Bug, Coverage, Trial, run};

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
