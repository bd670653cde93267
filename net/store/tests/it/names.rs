//! Which new names are refused for how they look.

use std::sync::Barrier;

use net_store::{Journal, Refusal};

use crate::accounts::{admit, guest, register};
use crate::database::{Database, acquire};

pub(crate) fn a_new_name_may_not_be_blank_or_pass_for_another(database: &Database) {
    let (mut store, east, _) = database.east_and_west();
    for (token, name) in (1..).zip(["Mara", "Bill", "Ivan", "сосо", "bot1"]) {
        admit(&mut store, &east, &guest(name), token).unwrap();
    }
    for name in
        ["\u{2800}", "\u{2800}Mara", "Ma\u{2800}", "\u{3164}Zed", "\u{301}", " ", "a\u{1d159}"]
    {
        assert_eq!(
            admit(&mut store, &east, &guest(name), 9),
            Err(Refusal::IllegibleName),
            "{name:?}"
        );
    }
    let lookalikes = [
        "M\u{430}ra",
        "m\u{430}ra",
        "\u{41c}ara",
        "\u{41c}ARA",
        "M\u{251}ra",
        "BiII",
        "\u{399}van",
        "\u{456}van",
        "coco",
        "b\u{43e}t1",
    ];
    for name in lookalikes {
        for who in [guest(name), register(name, 1)] {
            assert_eq!(admit(&mut store, &east, &who, 9), Err(Refusal::ConfusableName), "{name}");
        }
    }
    assert_eq!(store.characters().unwrap().len(), 5);
}

pub(crate) fn ordinary_and_numbered_names_are_let_in(database: &Database) {
    let (mut store, east, _) = database.east_and_west();
    let names = "bot1 botl boti bot10 botlO bot11 botll Burn Bum Zoe Zoë Zoe\u{301} ash_blade-2 José Işık Nguyễn
        Жора Дарья Бот1 Бот10 Ελένη محمد שרה प्रिया สมชาย 勇者 さくら サクラー 민준 ᏣᎳᎩ ＡＢＣ Дарья_X";
    for (token, name) in (1..).zip(names.split_whitespace()) {
        assert_eq!(
            admit(&mut store, &east, &guest(name), token).map(|who| who.name),
            Ok(name.into())
        );
    }
}

pub(crate) fn older_accounts_log_in_and_count_as_taken(database: &Database) {
    let (mut store, east, _) = database.east_and_west();
    let old = ["Mara", "M\u{430}ra", "\u{2800}x"].map(String::from);
    let names = (0..1500).map(|number| format!("old{number}")).chain(old.clone());
    let rows = Vec::from_iter(names.map(|name| format!("('{}', '{name}')", name.to_lowercase())));
    database.execute(&format!("INSERT INTO accounts (name_key, name) VALUES {}", rows.join(",")));

    assert_eq!(admit(&mut store, &east, &guest("Mar\u{430}"), 9), Err(Refusal::ConfusableName));
    for (token, name) in (1..).zip(old) {
        assert_eq!(admit(&mut store, &east, &guest(&name), token).unwrap().name, name);
    }
    database.execute("INSERT INTO accounts (name_key, name) VALUES ('cora', 'Cora')");
    assert_eq!(admit(&mut store, &east, &guest("Cor\u{430}"), 9), Err(Refusal::ConfusableName));
}

pub(crate) fn of_racing_lookalikes_one_gets_in(database: &Database) {
    const ROUNDS: u8 = 20;
    let start = Barrier::new(2);
    let race = |world: u8, name: &str| {
        let mut store = database.connect();
        let lease = acquire(&mut store, &format!("w{world}"), Journal::New(world.into())).unwrap();
        let round = |round| {
            start.wait();
            admit(&mut store, &lease, &guest(&format!("{name}{}", 200 + round)), 2 * round + world)
        };
        (0..ROUNDS).map(round).filter(Result::is_ok).count()
    };
    let admitted = std::thread::scope(|scope| {
        let other = scope.spawn(|| race(0, "Mara"));
        race(1, "M\u{430}ra") + other.join().unwrap()
    });
    assert_eq!(admitted, usize::from(ROUNDS));
}
