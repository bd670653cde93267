use net_store::{Change, CharacterStatus, Claim, Error, Journal};

use crate::database::{Database, TTL, acquire, character_rows, left, online};

pub(crate) fn a_character_is_in_one_world_even_when_that_is_down(database: &Database) {
    let (mut store, east, west) = database.east_and_west();
    assert_eq!(store.claim(&east, "alice"), Ok(Claim::New));
    assert_eq!(store.claim(&east, "alice"), Ok(Claim::New));
    store.set_clock(TTL * 100);
    assert_eq!(store.claim(&west, "alice"), Ok(Claim::HeldBy("east".into())));

    assert_eq!(store.save(&west, 5, &[left("alice", 9)]).unwrap().not_held, ["alice"]);
    store.release_characters(&west, &["alice"]).unwrap();
    assert_eq!(character_rows(&mut store), ["alice [] r0 east"]);

    store.save(&east, 7, &[online("alice", 2), left("ALICE", 3)]).unwrap();
    assert_eq!(store.claim(&west, "alice"), Ok(Claim::Saved(vec![3])));
    store.release_characters(&west, &["alice"]).unwrap();
    assert_eq!(character_rows(&mut store), ["alice [3] r1 offline"]);
    let alice = &store.characters().unwrap()[0];
    assert_eq!((alice.saved_epoch, alice.saved_tick), (east.epoch(), 7));
}

pub(crate) fn a_repeated_save_does_nothing_and_an_older_is_refused(database: &Database) {
    let (mut store, east, _) = database.east_and_west();
    store.claim(&east, "alice").unwrap();
    assert_eq!(store.save(&east, 7, &[left("alice", 3)]).unwrap().written, 1);
    store.claim(&east, "alice").unwrap();
    assert!(store.save(&east, 7, &[left("alice", 3)]).unwrap().repeated);
    assert_eq!(store.save(&east, 6, &[]), Err(Error::StaleTick { tick: 6, saved_tick: 7 }));
    assert_eq!(character_rows(&mut store), ["alice [3] r1 east"]);

    store.save(&east, 7, &[left("alice", 4)]).unwrap();
    assert_eq!(character_rows(&mut store), ["alice [4] r2 offline"]);
}

pub(crate) fn recovery_frees_strays_and_spares_those_who_moved_on(database: &Database) {
    let (mut store, east, west) = database.east_and_west();
    for name in ["alice", "bob", "carol", "dave"] {
        store.claim(&east, name).unwrap();
    }
    store.save(&east, 7, &[left("bob", 5)]).unwrap();
    store.claim(&west, "bob").unwrap();
    store.save(&west, 1, &[left("bob", 0)]).unwrap();

    let east = acquire(&mut store, "east", Journal::Existing(1)).unwrap();
    let replayed = [left("bob", 5), left("dave", 4)];
    assert_eq!(store.save_recovered(&east, 9, &replayed, &["Alice"]).unwrap().not_held, ["bob"]);
    assert_eq!(
        character_rows(&mut store),
        ["alice [] r0 east", "bob [0] r2 offline", "carol [] r0 offline", "dave [4] r1 offline"]
    );
}

pub(crate) fn names_match_loosely_and_keep_their_first_spelling(database: &Database) {
    let (mut store, east, west) = database.east_and_west();
    let twins = [
        ("'); DROP TABLE worlds; --$1", "'); drop table worlds; --$1"),
        ("Bob", "\u{ff22}o\u{fe0f}b"),
        ("Straße", "STRASSE"),
        ("Zoë", "ZOE\u{308}"),
        ("Аня", "аНЯ"),
    ];
    for (first, twin) in twins {
        assert_eq!(store.claim(&east, first), Ok(Claim::New));
        assert_eq!(store.claim(&west, twin), Ok(Claim::HeldBy("east".into())), "{twin}");
    }
    assert_eq!(character_rows(&mut store), twins.map(|(first, _)| format!("{first} [] r0 east")));
    assert_eq!(store.claim(&west, "Zoe"), Ok(Claim::New));
    assert_eq!(store.claim(&west, &"a".repeat(64)), Ok(Claim::New));
    for bad in ["", "\u{3164}", "a\0", &"a".repeat(65)] {
        assert!(matches!(store.claim(&east, bad), Err(Error::Name(_))), "{bad:?}");
    }
}

pub(crate) fn a_large_save_keeps_every_byte(database: &Database) {
    let (mut store, east, _) = database.east_and_west();
    let change =
        |n: usize| Change::new(format!("{n:03}"), vec![n as u8; n], CharacterStatus::Online);
    let changes: Vec<_> = (0..200).map(change).collect();
    for change in &changes {
        store.claim(&east, &change.name).unwrap();
    }
    assert_eq!(store.save(&east, 1, &changes).unwrap().written, 200);
    let stored = database.connect().characters().unwrap();
    assert!(stored.iter().map(|c| c.bytes.as_ref()).eq(changes.iter().map(|c| Some(&c.bytes))));
}
