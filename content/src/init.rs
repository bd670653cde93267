//! Writes the default game for a designer to change.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::read::Read;
use crate::report::printable;
use crate::tables::File;
use crate::{DEFAULT_FILES, source};

/// The `#:schema` line at the top of each default file names this.
const SCHEMA_FILE: &str = "waystone.schema.json";
const TEST: (&str, &str) =
    ("tests/first_kill.scenario", include_str!("../game/tests/first_kill.scenario"));

/// The JSON Schema of a content file.
pub fn schema() -> String {
    let mut schema = File::schema();
    schema.insert("$schema".into(), schemars::consts::meta_schemas::DRAFT07.into());
    schema.insert("title".into(), "Waystone content".into());
    format!("{:#}\n", schema.as_value())
}

/// Writes the default game, its schema and a test into `dir`, and returns the paths written.
///
/// It makes `dir` if need be, refuses one that holds a `.toml` file, and overwrites nothing.
pub fn init(dir: &Path) -> io::Result<Vec<PathBuf>> {
    let naming = |path: &Path, error: io::Error| {
        io::Error::new(error.kind(), printable(&format!("{}: {error}", path.display())))
    };
    let present = fs::create_dir_all(dir).and_then(|()| source::game_files(dir));
    let mut in_the_way = present.map_err(|error| naming(dir, error))?;
    in_the_way
        .extend([SCHEMA_FILE, TEST.0].map(|it| dir.join(it)).into_iter().filter(|it| it.exists()));
    if let Some(path) = in_the_way.first() {
        let why = "is in the way; choose a folder with no game in it";
        return Err(naming(path, io::Error::new(io::ErrorKind::AlreadyExists, why)));
    }
    let schema = schema();
    let write = |(name, text): (&str, &str)| {
        let path = dir.join(name);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| OpenOptions::new().write(true).create_new(true).open(&path))
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .map_err(|error| naming(&path, error))?;
        Ok(path)
    };
    DEFAULT_FILES.iter().copied().chain([(SCHEMA_FILE, schema.as_str()), TEST]).map(write).collect()
}
