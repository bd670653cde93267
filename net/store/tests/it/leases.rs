use std::time::Duration;

use net_store::{Error, Journal, Listing};

use crate::database::{Database, TTL, acquire, character_rows, force, online};

pub(crate) fn a_restart_takes_the_lease_at_once_and_fences_the_old(database: &Database) {
    let (mut store, old, west) = database.east_and_west();
    store.claim(&old, "alice").unwrap();
    store.save(&old, 40, &[online("alice", 1)]).unwrap();

    let new = acquire(&mut store, "east", Journal::Existing(1)).unwrap();
    assert_eq!([old.epoch(), west.epoch(), new.epoch()], [1, 2, 3]);
    assert_eq!(old.previous(), None);
    assert_eq!(new.previous().map(|was| (was.journal_id, was.saved_tick)), Some((1, 40)));

    let fenced = Error::Fenced { world: "east".into(), epoch: 1 };
    assert_eq!(store.save(&old, 41, &[online("alice", 9)]).unwrap_err(), fenced);
    assert_eq!(store.claim(&old, "bob").unwrap_err(), fenced);
    assert_eq!(store.renew(&old, &Listing::default()).unwrap_err(), fenced);
    assert_eq!(store.release_characters(&old, &["alice"]).unwrap_err(), fenced);
    store.release(&old).unwrap();
    store.save(&new, 41, &[online("alice", 2)]).unwrap();
    assert_eq!(character_rows(&mut store), ["alice [2] r2 east"]);
}

pub(crate) fn a_new_journal_needs_expiry_release_or_force(database: &Database) {
    let (mut store, ..) = database.east_and_west();
    let remaining = Duration::from_millis(1);
    store.set_clock(TTL - remaining);
    let held = Error::LeaseHeld { world: "east".into(), remaining };
    assert_eq!(acquire(&mut store, "east", Journal::New(3)), Err(held));

    store.set_clock(TTL);
    let lease = acquire(&mut store, "east", Journal::New(3)).unwrap();
    store.release(&lease).unwrap();
    assert!(matches!(store.save(&lease, 1, &[]), Err(Error::Fenced { .. })));
    acquire(&mut store, "east", Journal::New(4)).unwrap();
    force(&mut store, "east", Journal::New(5)).unwrap();
}

pub(crate) fn a_lost_folder_frees_its_characters_and_cannot_return(database: &Database) {
    let (mut store, east, west) = database.east_and_west();
    store.claim(&east, "alice").unwrap();
    store.claim(&west, "bob").unwrap();
    store.save(&east, 40, &[online("alice", 1)]).unwrap();

    store.set_clock(TTL);
    let new = acquire(&mut store, "east", Journal::New(u64::MAX)).unwrap();
    assert_eq!(new.previous().map(|was| (was.journal_id, was.saved_tick)), Some((1, 40)));
    assert_eq!(character_rows(&mut store), ["alice [1] r1 offline", "bob [] r0 west"]);
    let world = store.world("east").unwrap().unwrap();
    assert_eq!((world.seed, world.saved_tick), (u64::MAX, 0));

    store.release(&new).unwrap();
    let superseded = Error::Superseded { world: "east".into(), owner: u64::MAX };
    assert_eq!(force(&mut store, "east", Journal::Existing(1)), Err(superseded));
}

pub(crate) fn an_expired_lease_is_unlisted_but_works_until_taken(database: &Database) {
    let (mut store, east, _) = database.east_and_west();
    assert_eq!(store.worlds().unwrap().len(), 2);
    store.set_clock(TTL);
    assert_eq!(store.worlds().unwrap(), []);

    store.save(&east, 1, &[]).unwrap();
    let mut listing = Listing::default();
    (listing.address, listing.public_key, listing.players) = ("east:7777".into(), vec![7; 32], 12);
    store.renew(&east, &listing).unwrap();
    let [world] = &store.worlds().unwrap()[..] else { panic!("only east is live") };
    assert_eq!((&*world.name, &world.listing, world.remaining), ("east", &listing, Some(TTL)));
}

pub(crate) fn leases_run_on_the_databases_clock(database: &Database) {
    let mut store = database.connect();
    acquire(&mut store, "east", Journal::New(1)).unwrap();
    assert!(store.worlds().unwrap()[0].remaining.unwrap() <= TTL);
    let now = std::time::UNIX_EPOCH.elapsed().unwrap();
    store.set_clock(now);
    assert_eq!(store.worlds().unwrap().len(), 1);
    store.set_clock(now + TTL * 2);
    assert_eq!(store.worlds().unwrap(), []);
}
