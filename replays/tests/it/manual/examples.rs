//! The TOML examples of the pages that are not tutorials.

use std::path::Path;

use waystone_content::{DEFAULT_FILES, Source, load_sources};

use super::{Page, TUTORIALS};

/// Loads examples, each as a file, as a whole game or else added to the default game. They may name
/// `vale.tmx` and `heights.png`.
fn load_examples(blocks: &[&str]) -> Result<(), String> {
    const MAP: &str =
        "<map orientation='orthogonal' width='9' height='9' tilewidth='8' tileheight='8'/>";
    const PICTURE: &[u8] = include_bytes!("../../../../content/game/tiles.png");
    let mut own = vec![Source::new("vale.tmx", MAP), Source::new("heights.png", PICTURE)];
    for (index, text) in blocks.iter().enumerate() {
        own.push(Source::new(format!("example {}", index + 1), *text));
    }
    let Err(alone) = load_sources(own.clone()) else { return Ok(()) };
    let default = DEFAULT_FILES.iter().map(|&(name, text)| Source::new(name, text));
    let Err(added) = load_sources(default.chain(own)) else { return Ok(()) };
    Err(format!("As a whole game:\n{alone}\n\nAdded to the default game:\n{added}"))
}

/// A page's examples must load all together, or else each by itself.
fn check_examples(page: &Page) -> Result<(), String> {
    let blocks = Vec::from_iter(page.blocks_of("toml"));
    let Err(faults) = load_examples(&blocks) else { return Ok(()) };
    if blocks.chunks(1).all(|block| load_examples(block).is_ok()) { Ok(()) } else { Err(faults) }
}

#[test]
fn every_pages_toml_examples_load() {
    let mut pages = Page::all();
    pages.retain(|it| !TUTORIALS.contains(&it.name()) && it.blocks_of("toml").next().is_some());
    for page in &pages {
        check_examples(page).unwrap_or_else(|faults| panic!("in {}:\n{faults}", page.name()));
    }
    for name in ["assets.md", "content.md", "maps.md", "places.md"] {
        assert!(pages.iter().any(|page| page.name() == name), "{name} was not checked");
    }
}

#[test]
fn a_fault_in_any_example_of_a_page_is_found() {
    let check = |monster: &str| {
        let land = "```toml\n[[land]]\nid = 'field'\n```\n";
        let camps = format!("- A list:\n  ```toml\n  [[camps]]\n  monster = '{monster}'\n  ```\n");
        check_examples(&Page::parse(Path::new("page.md"), &format!("{land}{camps}")))
    };
    assert_eq!(check("skeleton"), Ok(()));
    assert!(check("dragon").unwrap_err().contains("there is no monster `dragon`"));
}
