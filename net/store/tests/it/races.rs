//! Several connections at once, as from several processes.

use std::collections::BTreeSet;
use std::sync::Barrier;

use net_store::{Claim, Error, Journal, Store};

use crate::accounts::{admit, register};
use crate::database::{Database, MOST_ATTEMPTS, acquire, left, online};

const RACERS: u64 = 4;

fn race<T: Send>(database: &Database, run: impl Fn(&mut Store, u64) -> T + Sync) -> Vec<T> {
    let (start, run) = (&Barrier::new(RACERS as usize), &run);
    std::thread::scope(|scope| {
        let spawn = |racer| {
            scope.spawn(move || {
                start.wait();
                run(&mut database.connect(), racer)
            })
        };
        let threads: Vec<_> = (0..RACERS).map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

pub(crate) fn worlds_starting_together_get_one_schema_and_own_epochs(database: &Database) {
    let outcomes = race(database, |store, racer| {
        let own = acquire(store, &format!("w{racer}"), Journal::New(racer)).unwrap();
        (own.epoch(), acquire(store, "contested", Journal::New(racer)))
    });
    let epochs: BTreeSet<_> = outcomes.iter().map(|(epoch, _)| epoch).collect();
    assert_eq!(epochs.len(), 4);
    let losers = outcomes.iter().filter(|(_, lease)| matches!(lease, Err(Error::LeaseHeld { .. })));
    assert_eq!(losers.count(), 3);
}

pub(crate) fn worlds_fighting_over_a_character_lose_no_update(database: &Database) {
    let earned = race(database, |store, racer| {
        let lease = acquire(store, &format!("w{racer}"), Journal::New(racer)).unwrap();
        let mut earned = 0;
        for tick in 0..40 {
            let gold = match store.claim(&lease, "alice").unwrap() {
                Claim::HeldBy(_) => continue,
                Claim::New => 0,
                Claim::Saved(bytes) => bytes[0],
            };
            store.save(&lease, tick, &[left("alice", gold + 1)]).unwrap();
            earned += 1;
        }
        earned
    });
    assert_eq!(database.connect().characters().unwrap()[0].bytes, Some(vec![earned.iter().sum()]));
}

pub(crate) fn no_save_lands_after_a_takeover_or_is_seen_in_part(database: &Database) {
    let (mut store, old, _) = database.east_and_west();
    store.claim(&old, "alice").unwrap();
    store.claim(&old, "bob").unwrap();
    let mut other = database.connect();
    let (saved, saves) = std::sync::mpsc::channel();
    let trader = std::thread::spawn(move || {
        for tick in 1.. {
            let trade = [online("alice", tick as u8), online("bob", !(tick as u8))];
            match other.save(&old, tick, &trade) {
                Ok(_) => saved.send(()).unwrap(),
                Err(Error::Fenced { .. }) => return tick - 1,
                Err(error) => panic!("{error}"),
            }
            // SQLite's lock is not fair, so a writer that never rests starves the rest.
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        unreachable!()
    });
    for () in saves.iter().take(20) {
        let gold = store.characters().unwrap().into_iter().map(|c| u32::from(c.bytes.unwrap()[0]));
        assert_eq!(gold.sum::<u32>(), 255);
    }
    let new = acquire(&mut store, "east", Journal::Existing(1)).unwrap();
    assert_eq!(new.previous().unwrap().saved_tick, trader.join().unwrap());
}

pub(crate) fn one_registration_wins_and_attempts_add_up_across_worlds(database: &Database) {
    let outcomes = race(database, |store, racer| {
        let lease = acquire(store, &format!("w{racer}"), Journal::New(racer)).unwrap();
        let won = admit(store, &lease, &register("alice", racer as u8), racer as u8).is_ok();
        (won, (0..MOST_ATTEMPTS).filter(|_| store.challenge("alice").unwrap().is_ok()).count())
    });
    assert_eq!(outcomes.iter().filter(|(won, _)| *won).count(), 1);
    assert_eq!(outcomes.iter().map(|(_, tries)| *tries as u32).sum::<u32>(), MOST_ATTEMPTS);
}
