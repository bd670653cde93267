//! What an operator does to an account.

use std::time::Duration;

use net_store::password::{self, Cost, Password};
use net_store::{Refusal, Sanction, SanctionKind};

use crate::accounts::{RIGHT, admit, guest, login, register, resume};
use crate::database::{Database, character_rows, left};

const MINUTE: Duration = Duration::from_secs(60);

impl Database {
    /// Runs a statement, as an earlier release would.
    pub(crate) fn execute(&self, sql: &str) {
        match self {
            Self::Sqlite(path) => {
                rusqlite::Connection::open(path).unwrap().execute_batch(sql).unwrap()
            }
            #[cfg(unix)]
            Self::Postgres(url) => {
                let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
                runtime.unwrap().block_on(async {
                    let address = url.split('?').next().unwrap();
                    let (client, connection) =
                        tokio_postgres::connect(address, tokio_postgres::NoTls).await.unwrap();
                    tokio::spawn(connection);
                    client.batch_execute(sql).await.unwrap();
                })
            }
        }
    }
}

fn for_a_minute(name: &str, kind: SanctionKind) -> Sanction {
    let mut sanction = Sanction::new(name, kind);
    (sanction.remaining, sanction.by, sanction.reason) =
        (Some(MINUTE), "sam".into(), "'spam'; --".into());
    sanction
}

pub(crate) fn a_timed_ban_ends_by_itself_unless_it_is_made_lasting(database: &Database) {
    let (mut store, east, _) = database.east_and_west();
    let bans = ["Ann", "Bob"].map(|name| for_a_minute(name, SanctionKind::Ban));
    assert_eq!(store.impose(&bans[0]), Ok(false));
    for (token, ban) in (1..).zip(&bans) {
        admit(&mut store, &east, &guest(&ban.name), token).unwrap();
        assert_eq!(store.impose(ban), Ok(true));
    }
    assert_eq!(store.sanctions().unwrap(), bans);
    assert_eq!(admit(&mut store, &east, &resume(1), 3), Err(Refusal::BannedFor { wait: MINUTE }));
    store.ban("bob").unwrap();

    store.set_clock(MINUTE);
    admit(&mut store, &east, &guest("ann"), 3).unwrap();
    store.lift_ended().unwrap();
    assert_eq!(admit(&mut store, &east, &guest("bob"), 4), Err(Refusal::Banned));
    assert_eq!(store.sanctions().unwrap(), [Sanction::new("Bob", SanctionKind::Ban)]);
    // The first release goes by this column alone.
    database.execute("UPDATE accounts SET banned = 1 WHERE banned <> 0");
    assert_eq!(store.banned_online(&east).unwrap(), ["Bob"]);
}

pub(crate) fn a_mute_follows_its_player_to_every_world(database: &Database) {
    let (mut store, east, west) = database.east_and_west();
    admit(&mut store, &east, &guest("Ann"), 1).unwrap();
    let mute = for_a_minute("Ann", SanctionKind::Mute);
    store.impose(&mute).unwrap();
    assert_eq!(store.sanctions_online(&east).unwrap(), std::slice::from_ref(&mute));
    assert_eq!(store.sanctions_online(&west).unwrap(), []);
    store.save(&east, 1, &[left("Ann", 5)]).unwrap();
    assert_eq!(admit(&mut store, &west, &guest("ann"), 2).unwrap().mute, Some(mute));
    assert_eq!(store.lift("ANN", SanctionKind::Mute), Ok(true));
    assert_eq!(admit(&mut store, &west, &guest("ann"), 2).unwrap().mute, None);
}

pub(crate) fn a_new_password_ends_the_old_one_and_its_token(database: &Database) {
    let (mut store, east, west) = database.east_and_west();
    admit(&mut store, &east, &register("Ann", 1), 1).unwrap();
    let hash = password::hash(&Password::new("battery staple").unwrap(), [2; 16], Cost::Cheap);
    let refused = store.set_password(&west, "ann", &hash).unwrap().unwrap();
    assert_eq!(refused.held_elsewhere.as_deref(), Some("east"));
    let checked_before = login(&mut store, "ann", RIGHT).unwrap();

    store.set_password(&east, "ann", &hash).unwrap().unwrap();
    assert_eq!(admit(&mut store, &east, &resume(1), 2), Err(Refusal::BadToken));
    assert_eq!(admit(&mut store, &east, &checked_before, 2), Err(Refusal::WrongPassword));
    login(&mut store, "ann", "battery staple").unwrap();
    assert_eq!(store.set_password(&east, "nobody", &hash), Ok(None));
}

pub(crate) fn an_erased_name_is_free_and_remembers_no_owner(database: &Database) {
    let (mut store, east, west) = database.east_and_west();
    admit(&mut store, &east, &register("Ann", 1), 1).unwrap();
    store.impose(&for_a_minute("Ann", SanctionKind::Mute)).unwrap();
    let mut erasure = [left("Ann", 0)];
    erasure[0].erased = true;
    assert_eq!(store.save(&west, 7, &erasure).unwrap().not_held, ["Ann"]);
    assert_eq!(character_rows(&mut store), ["Ann [] r0 east"]);

    store.save(&east, 40, &erasure).unwrap();
    assert_eq!(store.claim_known(&east, "ann"), Ok(None));
    let heir = admit(&mut store, &west, &guest("ANN"), 2).unwrap();
    assert_eq!((&*heir.name, heir.character, heir.mute), ("ANN", None, None));
    let erased_at =
        [&east, &west].map(|world| store.profile(world, "ann").unwrap().unwrap().erased_at);
    assert_eq!(erased_at, [Some(40), Some(7)]);
}
