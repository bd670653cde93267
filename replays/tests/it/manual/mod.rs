//! Keeps the README and the pages of `docs/` true: their links, scenarios, files and queries.

mod examples;
mod page;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::types::Value as Cell;
use waystone_core::Content;
use waystone_replay::Scenario;

use self::page::{Block, Page};
use crate::export::{SAMPLE, TABLES, query, total};
use crate::scenarios::story;
use crate::workdir::Workdir;

/// The pages whose reader builds a game, file by file.
const TUTORIALS: [&str; 4] = ["tutorial.md", "boss.md", "first-map.md", "balancing.md"];

fn load(dir: &Path) -> Content {
    waystone_content::load(dir).unwrap_or_else(|report| panic!("{report}"))
}

fn exported_sample() -> Workdir {
    let dir = Workdir::empty();
    dir.write("a.replay", fs::read(SAMPLE).unwrap());
    dir.json("export a.replay --sqlite a.db");
    dir
}

/// If a tutorial's block starts a game or adds to one, does that in `dir`, and returns the game's folder.
fn build(dir: &Workdir, block: &Block) -> Option<PathBuf> {
    if let Some(name) = block.text.strip_prefix("waystone-content init ") {
        let folder = dir.path(name.split_whitespace().next().unwrap());
        waystone_content::init(&folder).unwrap();
        return Some(folder);
    }
    if !["toml", "xml"].contains(&block.kind.as_str()) {
        return None;
    }
    let file = block.file.as_deref().expect("the block's lead-in ends in its file's name");
    dir.write(file, fs::read_to_string(dir.path(file)).unwrap_or_default() + &block.text);
    dir.path(file).parent().map(PathBuf::from)
}

#[test]
fn every_link_leads_somewhere_and_the_readme_links_every_page() {
    let (pages, mut broken) = (Page::all(), Vec::new());
    for page in &pages {
        for link in page.links() {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = page.path.with_file_name(if file.is_empty() { page.name() } else { file });
            let is_whole = path.exists()
                && (anchor.is_empty() || Page::read(&path).anchors().contains(anchor));
            if !is_whole {
                broken.push(format!("{} links to {link}", page.name()));
            }
        }
    }
    let (readme, docs) = pages.split_first().unwrap();
    let linked = readme.links().filter_map(|link| link.strip_prefix("docs/")?.split('#').next());
    let linked = BTreeSet::from_iter(linked);
    let unlinked = docs.iter().map(Page::name).filter(|name| !linked.contains(name));
    broken.extend(unlinked.map(|name| format!("the README does not link to {name}")));
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_tutorial_makes_a_game_and_every_scenario_tells_its_pages_story() {
    let mut played = 0;
    for page in Page::all() {
        // The output of a test that fails names the page.
        println!("{}", page.name());
        let (dir, is_tutorial) = (Workdir::empty(), TUTORIALS.contains(&page.name()));
        let (mut built, mut told) = (Vec::<PathBuf>::new(), None::<String>);
        for block in &page.blocks {
            if is_tutorial {
                built.extend(build(&dir, block));
            }
            if block.kind == "scenario" {
                let has_its_own = block.text.lines().any(|line| line == "game");
                let folder = built.last().cloned().or_else(|| page.example_game());
                let game = folder.filter(|_| !has_its_own).as_deref().map(load);
                let scenario = Scenario::parse(page.name(), block.text.as_str(), game);
                let result = scenario.map_err(|report| report.to_string()).and_then(story);
                told = Some(result.unwrap_or_else(|why| panic!("{why}")));
                played += 1;
            } else if let Some(told) = &told
                && block.text.starts_with("t=")
            {
                for line in block.text.lines() {
                    assert!(told.lines().any(|it| it == line), "no `{line}` in:\n{told}");
                }
            }
        }
        assert_eq!(built.is_empty(), !is_tutorial);
        for folder in BTreeSet::from_iter(built) {
            load(&folder);
        }
    }
    assert!(played >= 5);
}

#[test]
#[cfg(unix)]
fn the_balancing_commands_work_as_written() {
    let (dir, page) = (Workdir::empty(), Page::named("balancing.md"));
    let steps = page.blocks.iter().filter_map(|Block { kind, file, text }| match file {
        Some(file) => Some(format!("cat >> {file} <<'END'\n{text}END\n")),
        None => (kind == "sh").then(|| text.clone()),
    });
    // This build is not optimised, so its playtests are cut short. The other program is not this crate's.
    let script = String::from_iter(steps)
        .replace("--minutes 10", "--minutes 1 --bots 3")
        .replace("--level 3", "--level 3 --seeds 0..5")
        .replace("# exits 1", "&& exit 1")
        .replace("waystone-content", ":")
        .replace("waystone-replay", env!("CARGO_BIN_EXE_waystone-replay"));
    waystone_content::init(&dir.path("mygame")).unwrap();
    let output = std::process::Command::new("sh")
        .args(["-ec", &script])
        .current_dir(&dir.0)
        .output()
        .unwrap();
    let out = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{out}{}", String::from_utf8_lossy(&output.stderr));
    assert!(
        out.contains("2 passed, 0 failed")
            && out.contains("then hunter quest finish tonic_round at healer"),
        "{out}"
    );
    let game = waystone_core::Atlas::new(1, load(&dir.path("mygame"))).unwrap();
    let warning = format!("warning: {}\n", waystone_content::warnings(&game).concat());
    assert!(page.blocks_of("text").any(|text| text == warning), "{warning}");
}

#[test]
fn every_query_gives_rows() {
    let dir = exported_sample();
    for page in Page::all() {
        for sql in page.blocks_of("sql") {
            println!("{}: {sql}", page.name());
            assert!(!query(&dir, "a.db", sql).is_empty());
        }
    }
}

#[test]
fn the_debugging_queries_agree_with_the_events_and_the_audit() {
    let (dir, page) = (exported_sample(), Page::named("debugging.md"));
    let blocks = page.blocks_of("sql");
    let answers =
        Vec::from_iter(blocks.map(|sql| query(&dir, "a.db", &sql.replace("LIMIT 10", ""))));
    let [killers, gold, deaths, sessions, trades] = &answers[..] else {
        panic!("there are five queries")
    };

    let (events, audit) = (dir.run("events a.replay").1, dir.json("audit a.replay"));
    let count = |is_it: &dyn Fn(&str) -> bool| {
        events.lines().filter(|line| is_it(line.split_once(' ').unwrap().1)).count() as i64
    };
    assert_eq!(
        total(killers, 1),
        count(&|text| text.starts_with("bot") && text.contains(" kills "))
    );
    assert_eq!(total(deaths, 3), count(&|text| text.contains(" kills bot")));
    assert_eq!(total(sessions, 1), count(&|text| text.ends_with(" joins")));
    assert_eq!(total(trades, 3) > 0, count(&|text| text.contains(" hands ")) > 0);
    let sum = |account: &serde_json::Value, keys: [&str; 2]| {
        keys.iter().map(|key| account[key].as_i64().unwrap()).sum::<i64>()
    };
    assert_eq!(total(gold, 1), sum(&audit["gold"], ["made", "brought"]));
    assert_eq!(total(gold, 2), sum(&audit["gold"], ["destroyed", "taken"]));
    let held = "SELECT item, sum(CASE change WHEN 'made' THEN count WHEN 'destroyed' THEN -count ELSE 0 END) FROM goods WHERE item != 'gold' GROUP BY item";
    let held = BTreeMap::from_iter(
        query(&dir, "a.db", held).into_iter().map(|row| (format!("{:?}", row[0]), row[1].clone())),
    );
    for (item, account) in audit["items"].as_object().unwrap() {
        assert_eq!(
            held[&format!("Text({item:?})")],
            Cell::Integer(account["held"].as_i64().unwrap()),
            "{item}"
        );
    }
}

#[test]
fn every_exported_column_is_named() {
    let (dir, page) = (Workdir::empty(), Page::named("debugging.md"));
    dir.json("simulate --bots 1 --ticks 1 --out a.replay");
    dir.json("export a.replay --sqlite a.db");
    for table in TABLES {
        let row =
            page.prose.iter().find(|line| line.starts_with(&format!("| `{table}` |"))).unwrap();
        let shared = ["tick", "time", "zone", "land"];
        for column in query(&dir, "a.db", &format!("SELECT name FROM pragma_table_info('{table}')"))
        {
            let Cell::Text(name) = &column[0] else { unreachable!() };
            assert!(
                shared.contains(&&**name) || row.contains(&format!("`{name}`")),
                "{table}.{name}"
            );
        }
    }
}
