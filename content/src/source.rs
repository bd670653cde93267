//! Finds a game's files and turns their bytes into text.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use toml::de::DeTable;
use waystone_core::Content;
use waystone_core::content::AssetKind;

use crate::Report;
use crate::maps::{self, ASSET_BYTES, Assets};
use crate::text::Text;

/// The most bytes in all of a game's files together.
pub(crate) const MOST_BYTES: usize = 4 << 20;
/// The most files in a game.
const MOST_FILES: usize = 1_024;

/// One file of a game, in memory.
///
/// One whose name ends in `.tmx`, `.tsx`, `.tx` or `.png` is not read as TOML. It is found when a
/// file names it: `map = "maps/town.tmx"` in `game/lands.toml` finds `game/maps/town.tmx`.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    bytes: Vec<u8>,
    is_on_disk: bool,
    folder: Option<PathBuf>,
}

impl Source {
    /// A file that faults will call `name`.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into(), is_on_disk: false, folder: None }
    }

    /// Looks in `dir` for the maps that this file names and that are not among the sources. Nothing
    /// outside `dir` is read.
    #[must_use]
    pub fn in_folder(self, dir: impl Into<PathBuf>) -> Self {
        Self { folder: Some(dir.into()), ..self }
    }
}

/// Parts a game's TOML files from its maps and pictures. It stops at the first that is past a limit.
pub(crate) fn partition(
    sources: impl IntoIterator<Item = Source>,
) -> Result<(Vec<Text>, Assets), Report> {
    let (mut texts, mut room) = (Vec::new(), MOST_BYTES);
    let (mut assets, mut asset_count, mut asset_bytes) = (Assets::default(), 0, 0);
    for source in sources {
        let size = source.bytes.len();
        if Assets::takes(&source.name) {
            (asset_count, asset_bytes) = (asset_count + 1, asset_bytes + size);
            if asset_bytes > ASSET_BYTES {
                return Err(Report::about(&source.name, maps::too_large()));
            }
            if asset_count > MOST_FILES {
                return Err(one_too_many(&source.name));
            }
            assets.insert(&source.name, source.bytes);
        } else {
            let text = decode(source, room)?;
            if texts.len() == MOST_FILES {
                return Err(one_too_many(&text.name));
            }
            room -= size;
            texts.push(text);
        }
    }
    Ok((texts, assets))
}

fn one_too_many(name: &str) -> Report {
    Report::about(name, format!("is one file too many: a game may have {MOST_FILES}"))
}

/// The text of `source`, unless it has more bytes than there is `room` for.
pub(crate) fn decode(source: Source, room: usize) -> Result<Text, Report> {
    let Source { name, bytes, is_on_disk, folder } = source;
    if bytes.len() > room {
        let most = MOST_BYTES >> 20;
        let why =
            format!("is too large: the files that are read together may take {most} MiB in all");
        return Err(Report::about(&name, why));
    }
    let text = Text::decode(name, bytes);
    let is_blank_on_disk = is_on_disk && text.text.trim_ascii().is_empty();
    Ok(Text { is_blank_on_disk, folder, ..text })
}

/// The game's files in `dir`, in the order of their names. Reading stops just past a limit.
pub(crate) fn read_folder(dir: &Path) -> Result<Vec<Source>, Report> {
    let paths = game_files(dir).map_err(|error| unreadable(dir, error))?;
    if paths.is_empty() {
        let why = "holds no .toml file; `waystone-content init` writes a game to start from";
        return Err(Report::about(&dir.display().to_string(), why));
    }
    let mut room = MOST_BYTES + 1;
    let mut sources = Vec::new();
    for path in paths {
        let source = read_file(&path, room)?;
        room -= source.bytes.len();
        sources.push(source);
    }
    Ok(sources)
}

/// At most the first `most` bytes of a file.
pub(crate) fn read_file(path: &Path, most: usize) -> Result<Source, Report> {
    let bytes = read_up_to(path, most).map_err(|error| unreadable(path, error))?;
    let folder = path.parent().map(PathBuf::from);
    Ok(Source { name: path.display().to_string(), bytes, is_on_disk: true, folder })
}

fn unreadable(path: &Path, error: io::Error) -> Report {
    Report::about(&path.display().to_string(), format!("cannot be read: {error}"))
}

/// The model files that `game` names and that are not in `dir`.
pub fn missing_models<'a>(game: &'a Content, dir: &Path) -> BTreeSet<&'a str> {
    let models = missing_assets(game, dir).filter(|&(_, kind)| kind == AssetKind::Model);
    models.map(|(file, _)| file).collect()
}

/// As [`missing_models`], for images and sounds too.
pub fn missing_assets<'a>(
    game: &'a Content,
    dir: &Path,
) -> impl Iterator<Item = (&'a str, AssetKind)> {
    game.assets().into_iter().filter(|(file, _)| !dir.join(file).is_file())
}

/// Whether `dir` seems to hold a game, and not only other programs' TOML.
pub fn holds_a_game(dir: &Path) -> bool {
    // A file that does not parse counts, so that its fault is reported.
    let has_a_land = |path: PathBuf| {
        let bytes = read_up_to(&path, MOST_BYTES).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        DeTable::parse(&text).map_or(true, |table| table.get_ref().get("land").is_some())
    };
    game_files(dir).unwrap_or_default().into_iter().any(has_a_land)
}

pub(crate) fn game_files(dir: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(dir)? {
        let entry = entry?;
        let path = entry.path();
        // Editors and archivers leave hidden copies beside a file.
        let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !hidden && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")) {
            paths.push(path);
        }
        if paths.len() > MOST_FILES {
            break;
        }
    }
    paths.sort();
    Ok(paths)
}

pub(crate) fn read_up_to(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
