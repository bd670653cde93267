//! Loads a game from text, shows how a fault is reported, and makes a world of the mended game.
//!
//! Run it with `cargo run -p waystone-content --example check`.

use waystone_core::Atlas;

const GAME: &str = r#"
[[land]]
id = "field"

[[monster]]
id = "rat"
helth = 10

[[camps]]
monster = "rats"
count = 5
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let report = waystone_content::parse(GAME).expect_err("two words are misspelt");
    println!("{report}\n");

    let game = waystone_content::parse(&GAME.replace("helth", "health").replace("rats", "rat"))?;
    println!("mended, its hash is {}", game.hash());
    for island in Atlas::new(7, game)?.islands() {
        println!("{} has {} monsters under seed 7", island.land().name, island.monster_count());
    }
    Ok(())
}
