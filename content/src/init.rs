//! Writes a game into a folder, for a designer to change.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::read::Read;
use crate::report::printable;
use crate::{DEFAULT_FILES, source, tables};

/// The `#:schema` line at the top of each default file names this.
pub(crate) const SCHEMA_FILE: &str = "waystone.schema.json";
const TEST: (&str, &str) =
    ("tests/first_kill.scenario", include_str!("../game/tests/first_kill.scenario"));
/// Only Tiled opens this.
const TILES: (&str, &[u8]) = ("tiles.png", include_bytes!("../game/tiles.png"));

/// The JSON Schema of a content file.
pub fn schema() -> String {
    let mut schema = tables::File::schema();
    schema.insert("$schema".into(), schemars::consts::meta_schemas::DRAFT07.into());
    schema.insert("title".into(), "Waystone content".into());
    format!("{:#}\n", schema.as_value())
}

/// Writes the default game, its schema and a test into `dir`, and returns the paths written.
///
/// It makes `dir` if need be, refuses one that holds a `.toml` file, and overwrites nothing.
pub fn init(dir: &Path) -> io::Result<Vec<PathBuf>> {
    let texts = DEFAULT_FILES.iter().chain([&TEST]).map(|(name, text)| (*name, text.as_bytes()));
    write_game(dir, texts.chain([TILES]))
}

/// As [`init`], for any game's files, such as those of [`export`](crate::export()). If one cannot be
/// written, it leaves none.
pub fn write_game(
    dir: &Path,
    files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Vec<u8>>)>,
) -> io::Result<Vec<PathBuf>> {
    let naming = |path: &Path, error: io::Error| {
        io::Error::new(error.kind(), printable(&format!("{}: {error}", path.display())))
    };
    let files = files.into_iter().map(|(name, bytes)| (dir.join(name), bytes.into()));
    let files = Vec::from_iter(files.chain([(dir.join(SCHEMA_FILE), schema().into())]));
    let present = fs::create_dir_all(dir).and_then(|()| source::game_files(dir));
    let present = present.map_err(|error| naming(dir, error))?;
    if let Some(path) = present.iter().chain(files.iter().map(|it| &it.0)).find(|it| it.exists()) {
        let why = "is in the way; choose a folder with no game in it";
        return Err(naming(path, io::Error::new(io::ErrorKind::AlreadyExists, why)));
    }
    let mut written = Vec::new();
    for (path, bytes) in files {
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        let file = made.and_then(|()| File::create_new(&path));
        written.extend(file.is_ok().then(|| path.clone()));
        if let Err(error) = file.and_then(|mut file| file.write_all(&bytes)) {
            written.iter().for_each(|path| _ = fs::remove_file(path));
            return Err(naming(&path, error));
        }
    }
    Ok(written)
}
