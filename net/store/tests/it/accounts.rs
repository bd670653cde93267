use std::time::Duration;

use net_store::password::{self, Cost, Password};
use net_store::{Admitted, Credentials, Lease, Refusal, Store, Terms, Token};

use crate::database::{Database, MOST_ATTEMPTS, character_rows, left};

const HOUR: Duration = Duration::from_secs(3600);
const ATTEMPT_WINDOW: Duration = Duration::from_secs(60);
pub(crate) const RIGHT: &str = "correct horse";

pub(crate) fn register(name: &str, salt: u8) -> Credentials {
    let hash = password::hash(&Password::new(RIGHT).unwrap(), [salt; 16], Cost::Cheap);
    Credentials::Register { name: name.into(), hash }
}

pub(crate) fn guest(name: &str) -> Credentials {
    Credentials::Guest(name.into())
}

pub(crate) fn resume(token: u8) -> Credentials {
    Credentials::Resume(Token::new([token; 32]))
}

pub(crate) fn login(store: &mut Store, name: &str, password: &str) -> Result<Credentials, Refusal> {
    store
        .challenge(name)
        .unwrap()?
        .verify(&Password::new(password).unwrap())
        .map(Credentials::Login)
}

pub(crate) fn admit(
    store: &mut Store,
    lease: &Lease,
    who: &Credentials,
    token: u8,
) -> Result<Admitted, Refusal> {
    let mut terms = Terms::new(HOUR);
    terms.guests = true;
    store.admit(lease, who, &Token::new([token; 32]), terms).unwrap()
}

pub(crate) fn an_account_takes_its_character_from_world_to_world(database: &Database) {
    let (mut store, east, west) = database.east_and_west();
    let first = admit(&mut store, &east, &register("Alice", 1), 1).unwrap();
    assert_eq!((first.guest, first.character, first.already_held), (false, None, false));
    assert!(admit(&mut store, &east, &register("Alice", 1), 1).unwrap().already_held);
    assert_eq!(admit(&mut store, &east, &register("alice", 2), 2), Err(Refusal::NameTaken));

    assert_eq!(login(&mut store, "alice", "wrong horse").unwrap_err(), Refusal::WrongPassword);
    let alice = login(&mut store, "alice", RIGHT).unwrap();
    assert_eq!(admit(&mut store, &west, &alice, 2), Err(Refusal::HeldBy("east".into())));
    assert!(admit(&mut store, &east, &resume(1), 3).is_ok(), "a refused login keeps the token");
    store.save(&east, 1, &[left("Alice", 5)]).unwrap();
    let moved = admit(&mut store, &west, &alice, 2).unwrap();
    assert_eq!(
        (&*moved.name, moved.character, moved.already_held),
        ("Alice", Some(vec![5]), false)
    );
}

pub(crate) fn guests_and_accounts_never_take_each_others_names(database: &Database) {
    let (mut store, east, _) = database.east_and_west();
    admit(&mut store, &east, &register("Alice", 1), 1).unwrap();
    assert!(admit(&mut store, &east, &guest("Bob"), 2).unwrap().guest);
    store.save(&east, 1, &[left("Alice", 5), left("Bob", 6)]).unwrap();

    assert_eq!(admit(&mut store, &east, &guest("ALICE"), 3), Err(Refusal::NeedsPassword));
    assert_eq!(admit(&mut store, &east, &register("bob", 1), 3), Err(Refusal::NameTaken));
    assert_eq!(admit(&mut store, &east, &guest(""), 3), Err(Refusal::BadName));
    for name in ["Bob", "nobody"] {
        assert_eq!(login(&mut store, name, RIGHT).unwrap_err(), Refusal::NoSuchAccount);
    }
    for who in [guest("Carol"), resume(2)] {
        let closed = Terms::new(HOUR);
        assert_eq!(
            store.admit(&east, &who, &Token::new([3; 32]), closed),
            Ok(Err(Refusal::NoGuests))
        );
    }
    assert_eq!(character_rows(&mut store), ["Alice [5] r1 offline", "Bob [6] r1 offline"]);
    assert_eq!(admit(&mut store, &east, &guest("bob"), 3).unwrap().character, Some(vec![6]));
    admit(&mut store, &east, &register("Carol", 1), 4).unwrap();
}

pub(crate) fn attempts_run_out_until_time_or_a_login_resets_them(database: &Database) {
    let (mut store, east, _) = database.east_and_west();
    admit(&mut store, &east, &register("alice", 1), 1).unwrap();
    for _ in 0..MOST_ATTEMPTS * 2 {
        let alice = login(&mut store, "alice", RIGHT).unwrap();
        admit(&mut store, &east, &alice, 1).unwrap();
    }
    for _ in 0..MOST_ATTEMPTS {
        assert_eq!(login(&mut store, "alice", "wrong horse").unwrap_err(), Refusal::WrongPassword);
    }
    let locked = Refusal::TooManyAttempts { wait: ATTEMPT_WINDOW };
    assert_eq!(login(&mut store, "alice", RIGHT).unwrap_err(), locked);
    assert!(admit(&mut store, &east, &resume(1), 2).is_ok(), "guessing ends nobody's session");
    store.set_clock(ATTEMPT_WINDOW);
    login(&mut store, "alice", RIGHT).unwrap();
}

pub(crate) fn a_token_lasts_until_it_expires_or_is_replaced(database: &Database) {
    let (mut store, east, west) = database.east_and_west();
    admit(&mut store, &east, &guest("alice"), 1).unwrap();
    admit(&mut store, &west, &guest("bob"), 2).unwrap();
    store.set_clock(HOUR / 2);
    store.extend_tokens(&east, HOUR).unwrap();
    store.set_clock(HOUR);
    assert_eq!(admit(&mut store, &west, &resume(2), 9), Err(Refusal::BadToken));
    let back = admit(&mut store, &east, &resume(1), 9).unwrap();
    assert_eq!((&*back.name, back.token.expose()), ("alice", &[1; 32]));

    admit(&mut store, &east, &guest("alice"), 3).unwrap();
    assert_eq!(admit(&mut store, &east, &resume(1), 9), Err(Refusal::BadToken));
    admit(&mut store, &east, &resume(3), 9).unwrap();
    assert_eq!(store.revoke_token("alice"), Ok(true));
    assert_eq!(admit(&mut store, &east, &resume(3), 9), Err(Refusal::BadToken));
}

pub(crate) fn a_ban_closes_every_way_in(database: &Database) {
    let (mut store, east, west) = database.east_and_west();
    admit(&mut store, &east, &register("Alice", 1), 1).unwrap();
    admit(&mut store, &west, &guest("Bob"), 2).unwrap();
    assert_eq!(store.banned_online(&east), Ok(vec![]));
    let alice = login(&mut store, "alice", RIGHT).unwrap();
    assert_eq!(
        ["alice", "bob", "nobody"].map(|name| store.ban(name).unwrap()),
        [true, true, false]
    );
    assert_eq!(store.banned_online(&east).unwrap(), ["Alice"]);
    for who in [&alice, &resume(1), &guest("bob")] {
        assert_eq!(admit(&mut store, &east, who, 3), Err(Refusal::Banned));
    }
    assert_eq!(store.unban("ALICE"), Ok(true));
    admit(&mut store, &east, &alice, 3).unwrap();
}
