//! The loader, the command and the default game, as a designer meets them.

mod analysis;
mod combat;
mod command;
mod default_game;
mod export;
mod files;
mod manual;
mod maps;
mod refusals;
mod reports;
mod spelling;

use waystone_content::{DEFAULT_FILES, Report, Source};
use waystone_core::Content;

/// The name and text of each of the default game's TOML files.
fn toml_files() -> impl Iterator<Item = (&'static str, &'static str)> {
    DEFAULT_FILES.iter().copied().filter(|(name, _)| name.ends_with(".toml"))
}

/// The default game, with each file's name and text passed through `change`.
fn load_changed<T: Into<Vec<u8>>>(change: impl Fn(&str, &str) -> T) -> Result<Content, Report> {
    let source = |&(name, text)| Source::new(name, change(name, text));
    waystone_content::load_sources(DEFAULT_FILES.iter().map(source))
}

/// Each fault as `line: message`.
fn brief(report: &Report) -> Vec<String> {
    let line = |fault: &waystone_content::Fault| fault.place.as_ref().map_or(0, |place| place.line);
    report.faults().iter().map(|fault| format!("{}: {}", line(fault), fault.message)).collect()
}
