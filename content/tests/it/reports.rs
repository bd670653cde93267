//! What a report holds, and how it reads.

use std::collections::BTreeSet;

use waystone_content::{Source, load_sources, parse};

use crate::{brief, load_changed};

#[test]
fn every_kind_of_fault_in_every_file_comes_in_one_pass() {
    let monsters = r#"[[monster]]
id = "rat"
helth = 5
sight = 99
attack = { swing = 3000, lands_ms = 2500, reach = "2m" }
loot = [{ item = "bon" }]

[[spawn]]
monster = "rat"
"#;
    let items = "[[item]]\nid = \"bone\"\n\n[[item]]\nid = \"bone\"\n\n[[land]]\nid = \"field\"\n";
    let sources = [("monsters.toml", monsters), ("items.toml", items), ("npcs.toml", "[[npc]\n")];
    let report = load_sources(sources.map(|(name, text)| Source::new(name, text))).unwrap_err();
    insta::assert_snapshot!(report);
}

#[test]
fn a_file_that_is_not_toml_leaves_no_reference_to_it_dangling() {
    let report = load_changed(|name, text| match name {
        "items.toml" | "lands.toml" => format!("{text}\noops"),
        _ => text.replace(r#""whirlwind"]"#, r#""whirlwnd"]"#),
    });
    let faults = brief(&report.unwrap_err());
    assert_eq!(faults.len(), 3, "{faults:#?}");
    assert!(faults[2].ends_with("there is no skill `whirlwnd`"), "{faults:#?}");
}

/// Puts a value of the wrong type under each top-level key of each file's tables in turn.
#[test]
fn an_unreadable_value_is_one_fault_whatever_depends_on_it() {
    let mut tried = 0;
    for (file, text) in crate::toml_files() {
        let (lines, mut table, mut seen) = (Vec::from_iter(text.lines()), "", BTreeSet::new());
        for (index, line) in lines.iter().enumerate() {
            table = if line.starts_with('[') { line } else { table };
            let one_line = !line.starts_with([' ', '#']) && !line.ends_with('[');
            let Some((key, _)) =
                line.split_once(" = ").filter(|it| one_line && seen.insert((table, it.0)))
            else {
                continue;
            };
            let (mut lines, wrong) = (lines.clone(), format!("{key} = 1999-12-31"));
            lines[index] = &wrong;
            let change =
                |name: &str, text: &str| if name == file { lines.join("\n") } else { text.into() };
            let faults = brief(&load_changed(change).unwrap_err());
            let here = format!("{}: ", index + 1);
            assert!(
                matches!(&faults[..], [only] if only.starts_with(&here)),
                "{wrong}: {faults:#?}"
            );
            tried += 1;
        }
    }
    assert!(tried > 250, "{tried}");
}

#[test]
fn a_default_that_breaks_a_rule_is_reported_at_its_row() {
    let report =
        parse("[[land]]\nid = 'a'\n[[monster]]\nid = 'rat'\nrest_min_ms = 7000").unwrap_err();
    let expected = "3: `rest_max_ms` of monster `rat`: is less than its rest_min_ms of 7000";
    assert_eq!(brief(&report), [expected]);
}

#[test]
fn a_second_world_table_points_at_the_first() {
    let first = Source::new("a.toml", "land = [{ id = 'a' }]\n[world]");
    let report = load_sources([first, Source::new("b.toml", "[world]")]).unwrap_err();
    assert_eq!(brief(&report), ["1: [world] is repeated"]);
    assert_eq!(report.faults()[0].help.as_deref(), Some("it is also at a.toml:2:1"));
}

#[test]
fn columns_count_characters_however_long_the_line() {
    let padding = " ".repeat(5_000);
    let report = parse(&format!("land = [{{ id = '草原',{padding} hils = 1 }}]")).unwrap_err();
    assert_eq!(report.faults()[0].place.as_ref().unwrap().to_string(), "game.toml:1:5022");
    assert!(report.to_string().len() < 500, "{report}");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let texts = [
        "\"\\u001b[2J\" = 1",
        "x = 1 # \x1b[2J\r\u{9b}",
        "land = [{ id = 'a', kind = \"\\u0007\\n\" }] # \u{202e}",
    ];
    for text in texts {
        let shown = load_sources([Source::new("\x1b[2J\n.toml", text)]).unwrap_err().to_string();
        assert!(shown.contains("\u{fffd}[2J\u{fffd}.toml:1:"), "{shown}");
        assert!(
            !shown.contains(|c: char| c == '\u{202e}' || c.is_control() && c != '\n'),
            "{shown:?}"
        );
    }
}

#[test]
fn a_flood_of_faults_is_counted_and_cut_short() {
    let spawns = "{ monster = 'rat', at = [9, 9] },".repeat(5_000);
    let report = parse(&format!("land = [{{ id = 'a' }}]\nspawn = [{spawns}]")).unwrap_err();
    assert_eq!((report.total(), report.faults().len()), (5_000, 200));
    assert!(report.to_string().ends_with("5000 faults, of which 200 are shown"));
}

#[test]
fn choices_are_all_listed_unless_a_game_has_too_many_and_then_the_rest_are_counted() {
    let help = |text: &str| {
        let report = parse(&format!("land = [{{ id = 'a' }}]\n{text}")).unwrap_err();
        report.faults()[0].help.clone().unwrap()
    };
    assert!(help("item = [{ id = 'x', look.icon = 'spaceship' }]").ends_with("`skull`, `dash`"));
    let items = String::from_iter((100..300).map(|number| format!("{{ id = 'x{number}' }},")));
    let help = help(&format!("item = [{items}]\nplayer.kit = [{{ item = 'spaceship' }}]"));
    assert!(help.ends_with("`x199`, and 100 more in the game's files"), "{help}");
}
