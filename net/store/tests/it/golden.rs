//! Databases that released formats wrote. They are copied and read, and never written again.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use net_store::password::Password;
use net_store::{Acquire, Credentials, Error, Journal, Refusal, SanctionKind, Store, Terms, Token};
use sha2::{Digest, Sha256};
use waystone_core::{Character, codec};

use self::Who::{Guest, Login, Resume};
use crate::accounts::{admit, guest};
use crate::database::{TTL, acquire, character_rows};

/// When the golden databases were left: 2026-01-01.
const THEN: Duration = Duration::from_secs(1_767_225_600);
const EAST: u64 = 0xfeed_face_cafe_f00d;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// A copy of the SQLite file of format 1, and the temporary folder that holds it.
pub(crate) fn copy() -> (tempfile::TempDir, PathBuf) {
    copy_of("golden/1/store.sqlite")
}

fn copy_of(name: &str) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.sqlite");
    fs::write(&path, fs::read(file(name)).unwrap()).unwrap();
    (folder, path)
}

#[test]
fn what_was_released_never_changes() {
    for (name, released) in [
        ("migrations/1.sql", "52e7f87b355eaa45512c4db3f32aa237c2a1f7225fdb266f238024b2205aa174"),
        (
            "golden/1/store.sqlite",
            "f28906072c4b163fdbdf156d0250a7abe9f6c677e8e92bbb9912b5d8440b5cbb",
        ),
        (
            "golden/1/postgres.sql",
            "bba9289b92254eb5d5123088210160d3c7242c68e07dd9fd786ee72af910314e",
        ),
        (
            "golden/1/contents.txt",
            "b5932d704ea1fd854e3d55a0869d99166079e58fe8e79ae8dff389373ccd110c",
        ),
        ("migrations/2.sql", "bc44e5f38eb251fad978412f2e5105d0592d909b02f9ebd9d553b3adc7658975"),
        (
            "golden/2/store.sqlite",
            "4c1233e00309521db8652de00410c09988d57d895d4fc14677167fa6dbc4860d",
        ),
        (
            "golden/2/postgres.sql",
            "be8ad5d659537f16b32f207c8f7cd02b5528143c3f34c23c5e8b9e502187c48d",
        ),
    ] {
        let digest = Sha256::digest(fs::read(file(name)).unwrap());
        let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(digest, released, "{name} is frozen: add a migration, as docs/store.md says");
    }
}

#[test]
fn format_1_opens_whole_in_sqlite() {
    let (_folder, path) = copy();
    check_format_1(Store::open_sqlite(path).unwrap());
}

#[cfg(unix)]
#[test]
#[ignore = "starts PostgreSQL"]
fn format_1_opens_whole_in_postgres() {
    let cluster = net_testbed::Cluster::start();
    cluster.sql(&fs::read_to_string(file("golden/1/postgres.sql")).unwrap());
    check_format_1(Store::open(&cluster.url()).unwrap());
}

#[derive(Clone, Copy, Debug)]
enum Who {
    Guest(&'static str),
    Login(&'static str, &'static str),
    Resume(u8),
}

fn check_format_1(mut store: Store) {
    store.set_clock(THEN);
    let expected = fs::read_to_string(file("golden/1/contents.txt")).unwrap();
    assert_eq!(contents(&mut store), Vec::from_iter(expected.lines()));

    let held = Error::LeaseHeld { world: "east".into(), remaining: TTL };
    assert_eq!(acquire(&mut store, "east", Journal::New(3)), Err(held));
    let east = acquire(&mut store, "east", Journal::Existing(EAST)).unwrap();
    assert_eq!(east.epoch(), 4, "no series of items is given out twice");

    let mut terms = Terms::new(TTL);
    terms.guests = true;
    let mut enter = |who| {
        let who = match who {
            Guest(name) => Credentials::Guest(name.into()),
            Resume(token) => Credentials::Resume(Token::new([token; 32])),
            Login(name, password) => {
                let challenge = store.challenge(name).unwrap()?;
                Credentials::Login(challenge.verify(&Password::new(password).unwrap())?)
            }
        };
        let admitted = store.admit(&east, &who, &Token::new([9; 32]), terms).unwrap()?;
        // No two names may have one token.
        store.revoke_token(&admitted.name).unwrap();
        Ok((admitted.name, admitted.already_held))
    };
    let wait = Duration::from_secs(60);
    for (who, outcome) in [
        (Resume(1), Ok(("Zoë", true))),
        (Login("ZOE\u{308}", "cafe\u{301} au lait"), Ok(("Zoë", true))),
        (Login("Zoë", "cafe au lait"), Err(Refusal::WrongPassword)),
        (Login("STRASSE", "correct horse"), Ok(("Straße", false))),
        (Login("Mallory", "correct horse"), Err(Refusal::Banned)),
        (Login("Guessed", "correct horse"), Err(Refusal::TooManyAttempts { wait })),
        (Guest("аня"), Err(Refusal::HeldBy("west".into()))),
        (Guest("Unsaved"), Ok(("Unsaved", true))),
        (Guest("zoë"), Err(Refusal::NeedsPassword)),
    ] {
        assert_eq!(enter(who), outcome.map(|(name, held)| (name.to_owned(), held)), "{who:?}");
    }
}

/// Every world and character, in words that do not change when a type gains a field.
fn contents(store: &mut Store) -> Vec<String> {
    let mut lines = Vec::new();
    for name in ["east", "west"] {
        let world = store.world(name).unwrap().unwrap();
        let (lease, listing) = (world.remaining.map(|left| left.as_secs()), world.listing);
        lines.push(format!(
            "world {name}: seed {}, journal {:x}, epoch {}, saved at {}, lease {lease:?}",
            world.seed, world.journal_id, world.epoch, world.saved_tick
        ));
        lines.push(format!(
            "  {} playing at {}, key {}",
            listing.players,
            listing.address,
            listing.public_key.escape_ascii()
        ));
    }
    for row in store.characters().unwrap() {
        lines.push(format!(
            "character {}: held by {:?}, revision {}, saved at {} in epoch {}",
            row.name, row.held_by, row.revision, row.saved_tick, row.saved_epoch
        ));
        let saved = row.bytes.map(|bytes| codec::decode::<Character>(&bytes).unwrap());
        lines.extend(saved.iter().flat_map(describe).map(|line| format!("  {line}")));
    }
    lines
}

fn describe(character: &Character) -> Vec<String> {
    let Character { sheet, land, position, yaw, health, shield, .. } = character;
    let mut lines = vec![
        format!("{} in {land} at {}, {} facing {}", sheet.name, position.x, position.z, yaw.0),
        format!("{health} health, {shield} shield, {} xp, {} gold", sheet.experience, sheet.gold),
        format!("waits {} for shield, {} for chat", character.shield_wait.0, character.chat_wait.0),
    ];
    lines.extend(sheet.has_kit.then(|| "has had the kit".into()));
    lines.extend(sheet.learned.iter().map(|skill| format!("knows {skill}")));
    lines.extend(sheet.bind.map(|(land, at)| format!("bound to {land} at {}, {}", at.x, at.z)));
    lines.extend(sheet.cooldowns.values().map(|ready| format!("a cooldown ends in {ready}")));
    for (place, stack) in sheet.bag.iter() {
        let serial = stack.serial.map(|serial| format!(" #{serial}")).unwrap_or_default();
        let rolls: String =
            stack.rolls.iter().map(|(stat, by)| format!(" {by:+} {stat}")).collect();
        lines.push(format!("{place:?}: {} {}{serial}{rolls}", stack.count, stack.item));
    }
    lines
}

#[test]
fn format_2_opens_whole_in_sqlite() {
    let (_folder, path) = copy_of("golden/2/store.sqlite");
    check_format_2(Store::open_sqlite(path).unwrap());
}

#[cfg(unix)]
#[test]
#[ignore = "starts PostgreSQL"]
fn format_2_opens_whole_in_postgres() {
    let cluster = net_testbed::Cluster::start();
    cluster.sql(&fs::read_to_string(file("golden/2/postgres.sql")).unwrap());
    check_format_2(Store::open(&cluster.url()).unwrap());
}

/// Reads each table and column that format 2 added.
fn check_format_2(mut store: Store) {
    store.set_clock(THEN);
    let east = store.world("east").unwrap().unwrap();
    assert_eq!((east.folder, east.content_read), (Some(u64::MAX - 7), Some(0xc0de)));
    assert_eq!((east.saved().tick, east.saved().hash), (40, Some(u64::MAX - 40)));
    assert_eq!(store.standbys("east").unwrap(), ["standby.example:7777"]);

    let mirror = store.mirror("east").unwrap().unwrap();
    assert_eq!((mirror.tick, mirror.hash, mirror.is_released), (42, u64::MAX - 42, false));
    let rows = store.mirror_ticks("east", 0, 9).unwrap().into_iter();
    assert_eq!(
        Vec::from_iter(rows.map(|row| (row.tick, row.inputs))),
        [(40, None), (41, Some(vec![41])), (42, Some(vec![42]))]
    );
    assert_eq!(store.mirror_keyframe("east").unwrap(), Some(vec![0, 255]));

    let sanctions = store.sanctions().unwrap().into_iter();
    let sanctions = sanctions.map(|it| (it.name, it.kind, it.remaining, it.by, it.reason));
    assert_eq!(
        Vec::from_iter(sanctions),
        [
            ("Mallory".into(), SanctionKind::Ban, Some(TTL), "sam".into(), "'gold'".into()),
            ("Zoë".into(), SanctionKind::Mute, None, "kim".into(), "spam".into()),
        ]
    );

    let mut request = Acquire::new("east", Journal::Existing(EAST), 1, TTL);
    request.folder = east.folder;
    let east = store.acquire(&request).unwrap();
    assert_eq!(
        u64::from(east.series()),
        THEN.as_secs() + 3,
        "no series of items is given out twice"
    );
    assert_eq!(
        admit(&mut store, &east, &guest("mallory"), 8),
        Err(Refusal::BannedFor { wait: TTL })
    );
    assert_eq!(admit(&mut store, &east, &guest("M\u{430}llory"), 8), Err(Refusal::ConfusableName));
    admit(&mut store, &east, &guest("Gone"), 9).unwrap();
    assert_eq!(store.profile(&east, "gone").unwrap().unwrap().erased_at, Some(40));

    // West's first journal was replaced by mistake, and returns with its character.
    let mut request = Acquire::new("west", Journal::Existing(2), 1, TTL);
    (request.reinstate, request.force, request.last_tick) = (true, true, Some(7));
    store.acquire(&request).unwrap();
    assert_eq!(store.world("west").unwrap().unwrap().saved().hash, Some(77));
    assert!(character_rows(&mut store).contains(&"Ann [5] r1 west".to_owned()));
}
