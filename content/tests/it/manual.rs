//! Keeps `docs/content.md` true, and the TOML examples of every page in `docs/`.

use std::fs;

use serde_json::Value;
use waystone_content::{DEFAULT_FILES, Source, load_sources};

const MANUAL: &str = include_str!("../../../docs/content.md");
const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs");
/// The tutorials whose own tests follow them from start to finish.
const TUTORIALS: [&str; 2] = ["boss.md", "first-map.md"];

/// The text of each of a page's `toml` blocks, even one that is indented.
fn toml_blocks(page: &str) -> Vec<String> {
    let (mut lines, mut blocks) = (page.lines().map(str::trim_start), Vec::new());
    while lines.any(|line| line.starts_with("```toml")) {
        let block = lines.by_ref().take_while(|line| !line.starts_with("```"));
        blocks.push(Vec::from_iter(block).join("\n"));
    }
    blocks
}

/// Loads examples, each as a file, as a whole game or else added to the default game. They may name
/// `vale.tmx` and `heights.png`.
fn load_examples(blocks: &[String]) -> Result<(), String> {
    const MAP: &str =
        "<map orientation='orthogonal' width='9' height='9' tilewidth='8' tileheight='8'/>";
    const PICTURE: &[u8] = include_bytes!("../../game/tiles.png");
    let mut own = vec![Source::new("vale.tmx", MAP), Source::new("heights.png", PICTURE)];
    for (index, text) in blocks.iter().enumerate() {
        own.push(Source::new(format!("example {}", index + 1), text.as_str()));
    }
    let Err(alone) = load_sources(own.clone()) else { return Ok(()) };
    let default = DEFAULT_FILES.iter().map(|&(name, text)| Source::new(name, text));
    let Err(added) = load_sources(default.chain(own)) else { return Ok(()) };
    Err(format!("As a whole game:\n{alone}\n\nAdded to the default game:\n{added}"))
}

/// A page's examples must load all together, or else each by itself.
fn check_examples(blocks: &[String]) -> Result<(), String> {
    let Err(faults) = load_examples(blocks) else { return Ok(()) };
    if blocks.chunks(1).all(|block| load_examples(block).is_ok()) { Ok(()) } else { Err(faults) }
}

/// The manual's line for each key of `schema`, and of the tables inside it.
fn key_lines(schema: &Value, lines: &mut Vec<String>) {
    for form in schema["anyOf"].as_array().into_iter().flatten() {
        key_lines(form, lines);
    }
    let table = schema.get("items").unwrap_or(schema);
    for (key, value) in table["properties"].as_object().into_iter().flatten() {
        let default = match value.get("default") {
            Some(default) if !default.is_object() => format!("`{default}`"),
            _ if table["required"].as_array().unwrap().contains(&key.as_str().into()) => {
                "required".into()
            }
            _ => String::new(),
        };
        lines.push(format!("| `{key}` | {default} | {}", value["description"].as_str().unwrap()));
        key_lines(value, lines);
    }
}

#[test]
fn the_manual_gives_every_key_with_its_default() {
    let mut lines = Vec::new();
    key_lines(&serde_json::from_str(&waystone_content::schema()).unwrap(), &mut lines);
    assert!(lines.len() > 150);
    lines.retain(|line| !MANUAL.contains(line));
    assert!(lines.is_empty(), "docs/content.md lacks:\n{}", lines.join("\n"));
}

#[test]
fn every_pages_toml_examples_load() {
    let mut checked = Vec::new();
    for entry in fs::read_dir(DOCS).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if !name.ends_with(".md") || TUTORIALS.contains(&name.as_str()) {
            continue;
        }
        let blocks = toml_blocks(&fs::read_to_string(entry.path()).unwrap());
        if !blocks.is_empty() {
            check_examples(&blocks).unwrap_or_else(|faults| panic!("in docs/{name}:\n{faults}"));
            checked.push(name);
        }
    }
    for page in ["assets.md", "content.md", "maps.md", "places.md"] {
        assert!(checked.iter().any(|name| name == page), "{page} is not among {checked:?}");
    }
}

#[test]
fn a_fault_in_any_example_of_a_page_is_found() {
    let check = |monster: &str| {
        let land = "```toml\n[[land]]\nid = 'field'\n```\n";
        let camps = format!("- A list:\n  ```toml\n  [[camps]]\n  monster = '{monster}'\n  ```\n");
        check_examples(&toml_blocks(&format!("{land}{camps}")))
    };
    assert_eq!(check("skeleton"), Ok(()));
    assert!(check("dragon").unwrap_err().contains("there is no monster `dragon`"));
}

#[test]
fn a_key_that_refuses_zero_has_its_minimum_in_the_manual() {
    let has_a_minimum = |key: &str| {
        let rows = MANUAL.lines().filter(|line| line.starts_with(&format!("| `{key}` |")));
        let mut allowed =
            rows.map(|row| row.rsplit('|').nth(1).unwrap().trim().trim_start_matches("from "));
        allowed
            .any(|it| it.starts_with(|first| ('1'..='9').contains(&first)) || it.starts_with("0."))
    };
    let mut refused = std::collections::BTreeSet::new();
    for (file, text) in crate::toml_files() {
        let mut tried = std::collections::BTreeSet::new();
        for (at, _) in
            text.match_indices(" = ").filter(|it| text[it.0 + 3..].starts_with(char::is_numeric))
        {
            let key = text[..at].rsplit([' ', '\n', '.']).next().unwrap();
            if !tried.insert(key) {
                continue;
            }
            let rest =
                text[at + 3..].trim_start_matches(|it: char| it.is_numeric() || "._".contains(it));
            let zeroed = format!("{} = 0{rest}", &text[..at]);
            let report =
                crate::load_changed(
                    |name, text| if name == file { zeroed.clone() } else { text.into() },
                )
                .err();
            refused
                .extend(report.filter(|it| it.to_string().contains("must be from")).map(|_| key));
        }
    }
    assert!(refused.len() > 15, "{refused:?}");
    assert_eq!(Vec::from_iter(refused.into_iter().filter(|key| !has_a_minimum(key))), [""; 0]);
}
