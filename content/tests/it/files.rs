//! Files as people really save them.

use std::fs;

use waystone_content::{Source, default_game, holds_a_game, load, load_sources, parse};
use waystone_core::{Length, Ticks};

use crate::{brief, load_changed};

const MOST_BYTES: usize = 4 << 20;
const MOST_FILES: usize = 1_024;
const LAND: &str = "land = [{ id = 'a' }]\n";

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let saved = load_changed(|_, text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(saved.unwrap(), default_game());
    let place = |text: &str| parse(text).unwrap_err().faults()[0].place.clone();
    assert_eq!(place("\u{feff}lnad = [{ id = 'a' }]\r\n"), place("lnad = [{ id = 'a' }]\n"));
}

#[test]
fn a_whole_number_may_be_written_with_a_point_or_without() {
    let game = |three: &str| {
        let monster = "{ id = 'm', health = N, sight = N, respawn_ms = N, loot = [{ gold = N }] }";
        parse(&format!("{LAND}monster = [{}]", monster.replace('N', three))).unwrap()
    };
    for three in ["3.0", "+3", "0.3e1", "0x3"] {
        assert_eq!(game(three), game("3"));
    }
}

#[test]
fn lengths_round_to_a_millimetre_and_times_up_to_a_tick() {
    let player =
        parse(&format!("{LAND}[player]\nwalk = 1.2346\nrespawn_wait_ms = 1001")).unwrap().player;
    assert_eq!((player.pace.walk, player.respawn_wait), (Length::millimetres(1_235), Ticks(21)));
}

#[test]
fn names_and_ids_may_be_in_any_script() {
    let game = "land = [{ id = '草原', name = 'Prés fleuris' }]\nmonster = [{ id = 'крыса' }]\n\
        spawn = [{ monster = 'крыса', land = '草原', at = [9, 9] }]";
    let loaded = parse(game).unwrap();
    assert_eq!(loaded.lands[&loaded.spawns[0].land].name, "Prés fleuris");
    assert_eq!(loaded.monsters[&loaded.spawns[0].monster].name, "крыса");
    let report = parse(&game.replacen("monster = 'крыса'", "monster = 'крса'", 1)).unwrap_err();
    assert_eq!(report.faults()[0].help.as_deref(), Some("did you mean `крыса`?"));
}

#[test]
fn a_file_that_is_not_utf8_is_told_so_and_nothing_else() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let items = waystone_content::DEFAULT_FILES[0].1;
    let latin1 = [b"\n# \xe9p\xe9e\n", items.as_bytes()].concat();
    for (bytes, line) in [(latin1, 2), (utf16(&format!("\u{feff}{items}")), 1), (utf16(items), 1)] {
        let report =
            load_changed(|_, text| if text == items { bytes.clone() } else { text.into() });
        assert_eq!(brief(&report.unwrap_err()), [format!("{line}: this file is not UTF-8")]);
    }
}

#[test]
fn what_a_word_processor_put_in_is_named() {
    for (text, cause) in
        [("a\u{a0}= 1", "no-break"), ("a = “b”", "curly"), ("# a\rb = 1", "CR alone")]
    {
        assert!(parse(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn files_past_the_limit_of_size_are_refused_unread() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("a.toml"), LAND).unwrap();
    let big = dir.path().join("big.toml");
    fs::write(&big, "#".repeat(MOST_BYTES - LAND.len())).unwrap();
    load(dir.path()).unwrap();
    fs::File::options().write(true).open(&big).unwrap().set_len(1 << 26).unwrap();
    let report = load(dir.path()).unwrap_err().to_string();
    assert!(
        report.contains("big.toml is too large: the files that are read together may take 4 MiB"),
        "{report}"
    );
}

#[test]
fn files_past_the_limit_of_count_are_refused() {
    let files =
        |count| (0..count).map(|index| Source::new("f", if index == 0 { LAND } else { "" }));
    load_sources(files(MOST_FILES)).unwrap();
    assert!(load_sources(files(MOST_FILES + 1)).unwrap_err().to_string().contains("may have 1024"));
}

#[test]
fn deep_nesting_is_refused_without_overflowing_the_stack() {
    for text in [format!("a = {}", "[".repeat(100_000)), format!("{}a = 1", "a.".repeat(100_000))] {
        assert!(brief(&parse(&text).unwrap_err())[0].contains("not TOML"));
    }
}

#[test]
fn a_folder_gives_its_visible_toml_files_in_the_order_of_their_names() {
    let dir = tempfile::tempdir().unwrap();
    let files = [("b.toml", "land = [{ id = 'a' }]"), ("A.TOML", "land = [{ id = 'z' }]")];
    for (name, text) in files.into_iter().chain([("._b.toml", "?"), ("b.toml~", "?")]) {
        fs::write(dir.path().join(name), text).unwrap();
    }
    let game = load(dir.path()).unwrap();
    assert_eq!((game.lands.len(), game.world.start.0.as_str()), (2, "z"));
}

#[test]
fn a_missing_or_empty_folder_is_named() {
    let dir = tempfile::tempdir().unwrap();
    assert!(load(dir.path()).unwrap_err().to_string().contains("holds no .toml file"));
    assert!(
        load(&dir.path().join("gone")).unwrap_err().to_string().contains("gone cannot be read")
    );
}

#[test]
fn an_npc_is_a_white_ball_of_half_a_metre_unless_its_look_says_otherwise() {
    let game = parse(&format!("{LAND}npc = [{{ id = 'n' }}]")).unwrap();
    let look = &game.npcs.values().next().unwrap().look;
    assert_eq!(look.figure, waystone_core::content::Figure::Ball);
    assert_eq!((look.colour.0, look.radius), ([255; 3], Length::millimetres(500)));
}

#[test]
fn a_file_with_nothing_in_it_is_a_fault_and_one_with_only_a_comment_is_not() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("lands.toml"), LAND).unwrap();
    let with_monsters = |text: &str| {
        fs::write(dir.path().join("monsters.toml"), text).unwrap();
        load(dir.path())
    };
    assert!(with_monsters("# none yet\n").unwrap().monsters.is_empty());
    for blank in ["", "\u{feff} \r\n"] {
        assert_eq!(brief(&with_monsters(blank).unwrap_err()), ["1: this file is empty"]);
    }
}

#[test]
fn a_file_in_a_later_format_is_told_so_and_nothing_else() {
    let file = |format| parse(&format!("format = {format}\n{LAND}"));
    assert_eq!(file("1").unwrap(), parse(LAND).unwrap());
    for (format, fault) in [
        ("2\nmount = []", "1: this file is in format 2, which needs a newer Waystone"),
        ("0", "1: there is no format 0"),
        ("'one'", "1: `format` must be a whole number, not text"),
    ] {
        assert_eq!(brief(&file(format).unwrap_err()), [fault]);
    }
}

#[test]
fn a_folder_holds_a_game_though_its_lands_were_not_saved_as_utf_8() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("Cargo.toml"), "[package]\n").unwrap();
    assert!(!holds_a_game(dir.path()));
    fs::write(dir.path().join("lands.toml"), b"land = [{ id = 'a', name = 'Pr\xe9s' }]").unwrap();
    assert!(holds_a_game(dir.path()));
}
