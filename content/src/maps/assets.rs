//! Finds the files that maps name, and never one outside the game's folder.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::Flaw;
use super::limits::ASSET_BYTES;
use crate::report::Span;
use crate::source;
use crate::text::Text;

/// No system opens a longer path.
const LONGEST_PATH: usize = 1_024;

/// A file or a folder, inside the folder of the TOML file that led to it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Location {
    /// What the names of that folder's sources start with.
    prefix: String,
    /// That folder, if it is on disk.
    folder: Option<PathBuf>,
    /// The way from there, with `/` between its parts.
    path: String,
}

impl Location {
    /// A TOML file's own.
    pub(super) fn of(text: &Text) -> Self {
        let name = with_slashes(&text.name);
        let prefix = name[..name.rfind('/').map_or(0, |slash| slash + 1)].into();
        Self { prefix, folder: text.folder.clone(), path: String::new() }
    }

    /// The file that this one calls `name`, at `span`.
    pub(super) fn follow(&self, name: &str, span: &Span) -> Result<Self, Flaw> {
        if name.len() > LONGEST_PATH {
            return Err(Flaw::new(span, format!("a path may have {LONGEST_PATH} bytes")));
        }
        let way = with_slashes(name);
        if way.starts_with('/') || way.contains(':') {
            return Err(outside(name, span));
        }
        let mut parts = Vec::from_iter(self.path.split('/'));
        parts.pop();
        for part in way.split('/') {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop().ok_or_else(|| outside(name, span))?,
                _ => parts.push(part),
            }
        }
        Ok(Self { path: parts.join("/"), ..self.clone() })
    }

    /// What faults call it.
    pub(super) fn name(&self) -> String {
        match &self.folder {
            Some(folder) => folder.join(&self.path).display().to_string(),
            None => self.source_name(),
        }
    }

    fn source_name(&self) -> String {
        format!("{}{}", self.prefix, self.path)
    }
}

fn with_slashes(name: &str) -> String {
    name.replace('\\', "/")
}

fn outside(name: &str, span: &Span) -> Flaw {
    Flaw::new(span, format!("`{name}` is outside the game's folder"))
        .help("copy it into that folder, and name it by a relative path")
}

/// A game's maps, tilesets, templates and pictures.
#[derive(Default)]
pub(crate) struct Assets {
    in_memory: BTreeMap<String, Vec<u8>>,
    bytes_read: usize,
    /// The files that were opened on disk.
    pub(crate) opened: Vec<PathBuf>,
}

impl Assets {
    /// Whether a source of this name is an asset, and not TOML.
    pub(crate) fn takes(name: &str) -> bool {
        has_extension(name, &["tmx", "tsx", "tx", "png"])
    }

    pub(crate) fn insert(&mut self, name: &str, bytes: Vec<u8>) {
        self.in_memory.insert(with_slashes(name), bytes);
    }

    /// The file that is named at `span`.
    pub(super) fn read(&mut self, location: &Location, span: &Span) -> Result<Vec<u8>, Flaw> {
        let room = ASSET_BYTES - self.bytes_read;
        let Location { folder, path, .. } = location;
        let unreadable = |error: io::Error| {
            Flaw::new(span, format!("`{}` cannot be read: {error}", location.name()))
                .help("a path starts from the folder of the file that it is written in")
        };
        let too_large = || Flaw::new(span, format!("`{path}` {}", too_large()));
        let bytes = match (self.in_memory.get(&location.source_name()), folder) {
            (Some(bytes), _) => bytes.clone(),
            (None, Some(folder)) => {
                let real = |path: &Path| Path::new(".").join(path).canonicalize();
                let file = real(&folder.join(path)).map_err(unreadable)?;
                if !file.starts_with(real(folder).map_err(unreadable)?) {
                    return Err(outside(path, span));
                }
                if file.metadata().map_err(unreadable)?.len() > room as u64 {
                    return Err(too_large());
                }
                let bytes = source::read_up_to(&file, room + 1).map_err(unreadable)?;
                self.opened.push(file);
                bytes
            }
            (None, None) => {
                let why = format!("`{}` is not among the game's files", location.name());
                return Err(Flaw::new(span, why).help("load the game from its folder"));
            }
        };
        if bytes.len() > room {
            return Err(too_large());
        }
        self.bytes_read += bytes.len();
        Ok(bytes)
    }
}

pub(crate) fn too_large() -> String {
    let most = ASSET_BYTES >> 20;
    format!("is too large: maps, tilesets, templates and heights may take {most} MiB in all")
}

pub(super) fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let end = name.rsplit_once('.').map_or("", |(_, end)| end);
    extensions.iter().any(|extension| end.eq_ignore_ascii_case(extension))
}
