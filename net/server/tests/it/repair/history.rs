//! A data folder with a known history, and ways to spoil and to judge one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use net_store::password::{self, Cost, Password};
use net_store::{Acquire, Change, CharacterStatus, Credentials, Save, Store, Terms, Token};
use waystone_core::inventory::Place;
use waystone_core::{Atlas, Character, Command, Event, Holder, Input, PlayerId, Realm, codec};
use waystone_replay::{Folder, Journal, Writer, audit};

pub(super) const PASSWORD: &str = "open sesame";
pub(super) const LAST: u64 = 395;

const GAME: &str = r#"
    world = { pile_owned_ms = 50 }
    land = [{ id = "field", radius = 40 }]
    item = [{ id = "sword", name = "Sword" }, { id = "potion", name = "Potion", stack = 9 }]
    player = { kit = [{ item = "potion", count = 3 }, { item = "sword" }] }
"#;

/// Alice gives Bob her sword and leaves, between ticks 150 and 170. Carol has left long before.
fn inputs(realm: &Realm) -> Vec<Input> {
    let [alice, bob, carol] = [1, 2, 3].map(PlayerId);
    let join = |id, name: &str| Input::Join(id, Box::new(Character::new(name.parse().unwrap())));
    let (potion, sword) = (Place::Bag(0), Place::Bag(1));
    match realm.tick().0 + 1 {
        1 => vec![Input::Reseed { secret: [7; 16], series: 1 }],
        2 => vec![join(alice, "Alice"), join(bob, "Bob"), join(carol, "Carol")],
        20 => vec![Input::Leave(carol)],
        155 => vec![Input::Command(alice, Command::Drop { place: sword, count: 1 })],
        160 => Vec::from_iter(realm.holdings().filter_map(|(_, holder, _)| match holder {
            Holder::Pile(pile) => Some(Input::Command(bob, Command::PickUp(pile))),
            _ => None,
        })),
        170 => vec![Input::Leave(alice)],
        360 | 393 => vec![Input::Command(bob, Command::Drop { place: potion, count: 1 })],
        _ => Vec::new(),
    }
}

/// Plays that history as a server would that is then killed, with a segment each 100 ticks, a
/// keyframe each 50 and a sync each 10. The store is last saved at tick `saved`.
pub(super) fn play(data: &Path, url: Option<&str>, saved: u64) {
    let mut realm = Realm::new(Atlas::new(7, waystone_content::parse(GAME).unwrap()).unwrap());
    let mut writer = Writer::create(Arc::new(Folder::in_data(data).unwrap()), &realm).unwrap();
    fs::write(data.join("world.json"), r#"{"journal_id":1234567,"world":"north"}"#).unwrap();
    fs::write(data.join("server.key"), [9; 32]).unwrap();
    let mut store = open(data, url);
    let request = Acquire::new("north", net_store::Journal::New(1234567), 7, Duration::ZERO);
    let lease = store.acquire(&request).unwrap();
    let hash = password::hash(&Password::new(PASSWORD).unwrap(), [1; 16], Cost::Cheap);
    for (name, token) in [("Alice", 1), ("Bob", 2), ("Carol", 3)] {
        let account = Credentials::Register { name: name.into(), hash: hash.clone() };
        let terms = Terms::new(Duration::ZERO);
        store.admit(&lease, &account, &Token::new([token; 32]), terms).unwrap().unwrap();
    }
    let change =
        |who: &Character, is| Change::new(who.sheet.name.to_string(), codec::encode(who), is);
    let mut changes = Vec::new();
    for tick in 1..=LAST {
        let inputs = inputs(&realm);
        for happened in realm.step(&inputs) {
            assert!(!matches!(happened.event, Event::Refused { .. }), "{happened:?}");
            if let Event::Left { character, .. } = &happened.event {
                changes.push(change(character, CharacterStatus::Released));
            }
        }
        writer.append(realm.tick(), &inputs, realm.hash()).unwrap();
        writer.rotate_at(if tick % 100 == 0 { 0 } else { u64::MAX });
        match tick % 50 {
            0 => writer.keyframe(&realm).unwrap(),
            rest if rest % 10 == 0 || tick == LAST => _ = writer.sync().unwrap(),
            _ => {}
        }
        if tick == saved {
            let online = realm.players().iter().map(|&id| realm.character(id).unwrap());
            changes.extend(online.map(|who| change(&who, CharacterStatus::Online)));
            store.save_whole(&lease, &Save::new(tick, realm.hash().0, &changes)).unwrap();
        }
    }
}

pub(super) fn open(data: &Path, url: Option<&str>) -> Store {
    url.map_or_else(|| Store::open_sqlite(data.join("store.sqlite")), Store::open).unwrap()
}

pub(super) fn segment(data: &Path, first_tick: u64) -> PathBuf {
    data.join(format!("journal/{first_tick:020}.replay"))
}

pub(super) fn flip(path: &Path, bit: usize) {
    let mut bytes = fs::read(path).unwrap();
    bytes[bit / 8] ^= 1 << (bit % 8);
    fs::write(path, bytes).unwrap();
}

/// Flips a bit in the body of the record of ticks that ends at `tick`.
pub(super) fn spoil_ticks(data: &Path, tick: u64) {
    let path = segment(data, (tick - 1) / 100 * 100);
    let is_it = |head: &[u8]| head[..2] == [0xa5, 3] && head[11..] == tick.to_le_bytes();
    flip(&path, 8 * (fs::read(&path).unwrap().windows(19).position(is_it).unwrap() + 25));
}

pub(super) type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Every file under `folder`, by its path from there.
pub(super) fn files(folder: &Path) -> Files {
    let mut found = Files::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            found.extend(
                files(&entry.path()).into_iter().map(|(path, bytes)| (name.join(path), bytes)),
            );
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}

/// Makes `folder` hold exactly these files.
pub(super) fn put_back(folder: &Path, wanted: &Files) {
    let extra = files(folder).into_keys().filter(|path| !wanted.contains_key(path));
    extra.for_each(|path| fs::remove_file(folder.join(path)).unwrap());
    wanted.iter().for_each(|(path, bytes)| fs::write(folder.join(path), bytes).unwrap());
}

/// Of a cleanly stopped world: whether its books balance, and no serial is held twice.
pub(super) fn nothing_is_held_twice(data: &Path, url: Option<&str>) -> bool {
    let mut goods = Vec::new();
    let books = audit(&Journal::at(data), |world| {
        goods = Vec::from_iter(world.realm().unwrap().holdings().map(|(.., goods)| goods));
    });
    for saved in open(data, url).characters().unwrap() {
        let character = codec::decode::<Character>(&saved.bytes.unwrap_or_default());
        goods.extend(character.iter().flat_map(|character| character.sheet.goods()));
    }
    let serials = Vec::from_iter(goods.iter().filter_map(|goods| goods.serial()));
    assert!(!serials.is_empty());
    books.unwrap().findings.is_empty() && BTreeSet::from_iter(&serials).len() == serials.len()
}
