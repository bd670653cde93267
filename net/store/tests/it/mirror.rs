use std::time::Duration;

use net_store::{Acquire, Error, Journal, Lease, MirrorTick, Save, Store};

use crate::database::{Database, TTL, character_rows, force, online};

fn from_folder(store: &mut Store, folder: u64) -> Result<Lease, Error> {
    let mut request = Acquire::new("east", Journal::Existing(1), 1, TTL);
    (request.folder, request.keep_mirror) = (Some(folder), true);
    store.acquire(&request)
}

fn begin(store: &mut Store, lease: &Lease) {
    let mut save = Save::new(0, 0, &[]);
    save.keyframe = Some(&[0]);
    store.save_whole(lease, &save).unwrap();
}

fn append(store: &mut Store, lease: &Lease, tick: u8, keyframe: bool) -> Result<(), Error> {
    let mut row = MirrorTick::new(tick.into(), u64::MAX - u64::from(tick));
    (row.inputs, row.keyframe) = (Some(vec![tick]), keyframe.then(|| vec![tick]));
    store.append_to_mirror(lease, &[row])
}

fn ticks(store: &mut Store) -> Vec<u64> {
    store.mirror_ticks("east", 0, 100).unwrap().iter().map(|row| row.tick).collect()
}

pub(crate) fn a_mirror_reaches_back_to_the_keyframe_before_the_last_save(database: &Database) {
    let (mut store, east, _) = database.east_and_west();
    begin(&mut store, &east);
    (1..=4).for_each(|tick| append(&mut store, &east, tick, tick % 2 == 0).unwrap());
    append(&mut store, &east, 4, false).unwrap();
    assert_eq!(ticks(&mut store), [0, 1, 2, 3, 4]);
    store.save(&east, 3, &[]).unwrap();
    append(&mut store, &east, 5, true).unwrap();
    assert_eq!(ticks(&mut store), [2, 3, 4, 5]);
    assert_eq!(store.mirror_keyframe("east").unwrap(), Some(vec![2]));
    store.save(&east, 4, &[]).unwrap();
    assert_eq!(store.mirror_keyframe("east").unwrap(), Some(vec![4]));
    let mirror = store.mirror("east").unwrap().unwrap();
    assert_eq!((mirror.tick, mirror.hash), (5, u64::MAX - 5));
    assert!(matches!(append(&mut store, &east, 7, false), Err(Error::Fenced { .. })));
}

pub(crate) fn appends_keep_another_folder_out_until_it_fences_them(database: &Database) {
    let (mut store, ..) = database.east_and_west();
    from_folder(&mut store, 7).unwrap();
    let old = from_folder(&mut store, 7).unwrap();
    begin(&mut store, &old);
    store.set_clock(TTL - Duration::from_secs(1));
    append(&mut store, &old, 1, false).unwrap();
    store.set_clock(TTL);
    assert!(matches!(from_folder(&mut store, 8), Err(Error::LeaseHeld { .. })));

    store.set_clock(2 * TTL);
    let new = from_folder(&mut store, 8).unwrap();
    assert!(matches!(append(&mut store, &old, 2, false), Err(Error::Fenced { .. })));
    append(&mut store, &new, 2, false).unwrap();
    store.release(&new).unwrap();
    from_folder(&mut store, 7).unwrap();
    assert_eq!(ticks(&mut store), [0, 1, 2]);

    force(&mut store, "east", Journal::Existing(1)).unwrap();
    assert_eq!((store.mirror("east").unwrap(), ticks(&mut store)), (None, vec![]));
}

pub(crate) fn a_standby_is_listed_until_it_falls_silent(database: &Database) {
    let (mut store, ..) = database.east_and_west();
    store.stand_by("east", "b:1", TTL).unwrap();
    store.stand_by("east", "a:1", TTL).unwrap();
    store.stand_by("west", "c:1", TTL).unwrap();
    assert_eq!(store.standbys("east").unwrap(), ["a:1", "b:1"]);
    store.set_clock(TTL);
    store.stand_by("east", "b:1", TTL).unwrap();
    assert_eq!(store.standbys("east").unwrap(), ["b:1"]);
}

pub(crate) fn a_replaced_journal_returns_while_its_characters_are_untouched(database: &Database) {
    let (mut store, east, west) = database.east_and_west();
    store.claim(&east, "alice").unwrap();
    store.save_whole(&east, &Save::new(40, 9, &[online("alice", 1)])).unwrap();
    let mut request = Acquire::new("east", Journal::Existing(1), 1, TTL);
    (request.reinstate, request.force, request.last_tick) = (true, true, Some(39));

    let mistake = force(&mut store, "east", Journal::New(3)).unwrap();
    store.claim(&mistake, "bob").unwrap();
    assert_eq!(store.acquire(&request), Err(Error::StaleTick { tick: 39, saved_tick: 40 }));
    request.last_tick = Some(40);
    store.acquire(&request).unwrap();
    assert_eq!(character_rows(&mut store), ["alice [1] r1 east", "bob [] r0 offline"]);
    let saved = store.world("east").unwrap().unwrap().saved();
    assert_eq!((saved.tick, saved.hash), (40, Some(9)));

    force(&mut store, "east", Journal::New(4)).unwrap();
    store.claim(&west, "alice").unwrap();
    assert!(matches!(store.acquire(&request), Err(Error::Superseded { owner: 4, .. })));
}
