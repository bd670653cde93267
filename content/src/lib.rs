//! Reads a game from TOML files and Tiled maps into checked [`Content`], and holds the default game.
//!
//! Any table may be in any file and nearly every key has a default, so a game can be a few lines:
//!
//! ```
//! let game = waystone_content::parse(r#"
//!     land = [{ id = "field" }]
//!     monster = [{ id = "rat", health = 10 }]
//!     spawn = [{ monster = "rat", at = [0, 20] }]
//! "#)?;
//! assert_eq!(game.spawns.len(), 1);
//! # Ok::<(), waystone_content::Report>(())
//! ```
//!
//! This crate knows keys, types and units. It may not hold a rule of the game: those are in
//! [`Content::check`], which also guards content that comes from a journal or the network.

#[doc(hidden)]
pub mod analysis;
mod asset_files;
mod compile;
mod export;
mod init;
mod locate;
mod maps;
mod read;
mod report;
mod source;
mod source_file;
mod suggest;
mod tables;
mod text;
mod write;

use std::path::{Path, PathBuf};

pub use analysis::warnings;
pub use export::export;
pub use init::{init, schema};
pub use report::{Fault, Place, Report};
pub use source::{Source, missing_models};
pub use source_file::{Diagnostic, SourceFile};
use waystone_core::{Content, Rules};

// For Waystone's own commands and server.
#[doc(hidden)]
pub use self::{
    asset_files::{AssetFiles, read_assets},
    export::rule_text,
    init::write_game,
    source::{holds_a_game, missing_assets},
};

/// Another name for [`SourceFile`].
pub use self::SourceFile as Manuscript;

/// Another name for [`Diagnostic`].
pub type Slip = Diagnostic;

/// The name and text of each of the default game's files: its TOML, then its maps and their tileset.
pub const DEFAULT_FILES: &[(&str, &str)] = &[
    ("items.toml", include_str!("../game/items.toml")),
    ("lands.toml", include_str!("../game/lands.toml")),
    ("monsters.toml", include_str!("../game/monsters.toml")),
    ("npcs.toml", include_str!("../game/npcs.toml")),
    ("quests.toml", include_str!("../game/quests.toml")),
    ("skills.toml", include_str!("../game/skills.toml")),
    ("world.toml", include_str!("../game/world.toml")),
    ("classes.toml", include_str!("../game/classes.toml")),
    ("crafts.toml", include_str!("../game/crafts.toml")),
    ("places.toml", include_str!("../game/places.toml")),
    ("statuses.toml", include_str!("../game/statuses.toml")),
    ("tomb.toml", include_str!("../game/tomb.toml")),
    ("wilds.toml", include_str!("../game/wilds.toml")),
    ("tiles.tsx", include_str!("../game/tiles.tsx")),
    ("tomb.tmx", include_str!("../game/tomb.tmx")),
    ("town.tmx", include_str!("../game/town.tmx")),
];

/// The game that is built in.
pub fn default_game() -> Content {
    load_sources(DEFAULT_FILES.iter().map(|&(name, text)| Source::new(name, text)))
        .expect("the default game has no fault")
}

/// The game that is built in for a world under `rules`. Under rules 1 it is the first release's,
/// since that release's clients could play no other.
pub fn default_game_under(rules: Rules) -> Content {
    match rules {
        Rules::FIRST => {
            parse(include_str!("../examples/first/game.toml")).expect("the first game has no fault")
        }
        _ => default_game(),
    }
}

/// The game in the `*.toml` files of `dir`, and in the maps that they name.
pub fn load(dir: &Path) -> Result<Content, Report> {
    load_listing(dir).map(|(game, _)| game)
}

/// As [`load`], with the real path of each map, tileset, template and picture that it read.
#[doc(hidden)]
pub fn load_listing(dir: &Path) -> Result<(Content, Vec<PathBuf>), Report> {
    let (texts, mut assets) = source::partition(source::read_folder(dir)?)?;
    Ok((compile::compile(&texts, &mut assets)?, assets.opened))
}

/// The game in `dir`, or the default game if there is no `dir`.
pub fn load_or_default(dir: Option<&Path>) -> Result<Content, Report> {
    load_or_default_under(Rules::LATEST, dir)
}

/// As [`load_or_default`], for a world under `rules`.
#[doc(hidden)]
pub fn load_or_default_under(rules: Rules, dir: Option<&Path>) -> Result<Content, Report> {
    dir.map_or_else(|| Ok(default_game_under(rules)), load)
}

/// The game in one text, which faults call `game.toml`.
pub fn parse(text: &str) -> Result<Content, Report> {
    load_sources([Source::new("game.toml", text)])
}

/// The game in files that are in memory. Rows without ids keep the order of `sources`.
pub fn load_sources(sources: impl IntoIterator<Item = Source>) -> Result<Content, Report> {
    let (texts, mut assets) = source::partition(sources)?;
    compile::compile(&texts, &mut assets)
}
