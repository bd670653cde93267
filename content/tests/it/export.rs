//! Games with maps, turned back into files.

use std::path::Path;

use waystone_content::{Source, export, load, load_sources, write_game};
use waystone_core::{Content, Rng};

#[track_caller]
fn comes_back(game: &Content) {
    let folder = tempfile::tempdir().unwrap();
    write_game(folder.path(), export(game)).unwrap();
    assert_eq!(&load(folder.path()).unwrap(), game);
}

#[test]
fn the_default_game_and_each_example_come_back_unchanged() {
    comes_back(&waystone_content::default_game());
    for example in ["arena", "keep"] {
        comes_back(
            &load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(example)).unwrap(),
        );
    }
}

#[test]
fn random_maps_come_back_unchanged_even_with_kinds_that_are_painted_over() {
    let mut covered = 0;
    for seed in 0..40 {
        let mut rng = Rng::new(seed, 0);
        let (columns, rows) = (8 + rng.below(5), 8 + rng.below(5));
        let layers = String::from_iter((0..rng.below(7)).map(|_| {
            let name = ["floor", "moss", "water", "Low", "walls", "fence", "roof"][rng.below(7) as usize];
            let is_full = ["floor", "moss", "roof"].contains(&name) && rng.below(2) == 0;
            // The first row alone, so that the middle stays clear.
            let tiles = (0..columns * rows).map(|at| u32::from(is_full || at < columns && rng.below(2) == 0).to_string());
            let data = Vec::from_iter(tiles).join(",");
            format!("<layer name='{name}' width='{columns}' height='{rows}'><data encoding='csv'>{data}</data></layer>")
        }));
        let map = format!(
            "<map width='{columns}' height='{rows}' tilewidth='8' tileheight='8'>{layers}</map>"
        );
        let keys = ["", "tile = 2", "radius = 60\nmap_at = [1, -0.5]", "heights = 'h.png'"]
            [rng.below(4) as usize];
        let text = format!(
            "tile = [{{ id = 'moss' }}, {{ id = 'Low', shape = 'fence' }}]\n[[land]]\nid = 'двор'\nname = '\"a\\\"'\nmap = 'a.tmx'\n{keys}"
        );
        let mut heights = Vec::new();
        let greys = [(); 6].map(|()| rng.bits() as u8);
        png::Encoder::new(&mut heights, 3, 2)
            .write_header()
            .unwrap()
            .write_image_data(&greys)
            .unwrap();
        let files = [
            Source::new("game.toml", text),
            Source::new("a.tmx", map),
            Source::new("h.png", heights),
        ];
        let game = load_sources(files).unwrap();
        comes_back(&game);
        covered += export(&game)
            .iter()
            .filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains("Unused"))
            .count();
    }
    assert!(covered > 0);
}
