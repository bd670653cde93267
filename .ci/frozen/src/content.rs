//! `waystone-content`.

use std::collections::BTreeSet;
use std::fmt::{Debug, Display};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{error, io};

use waystone_content::{
    DEFAULT_FILES, Fault, Manuscript, Place, Report, Slip, Source, default_game, init, load,
    load_or_default, load_sources, missing_models, parse, schema,
};
use waystone_core::Content;

use crate::released::Plain;

released! {
    fn schema() -> String;
    fn init(dir: &Path) -> io::Result<Vec<PathBuf>>;

    const DEFAULT_FILES: &[(&str, &str)];

    fn default_game() -> Content;
    fn load(dir: &Path) -> Result<Content, Report>;
    fn load_or_default(dir: Option<&Path>) -> Result<Content, Report>;
    fn parse(text: &str) -> Result<Content, Report>;
    generic fn load_sources(sources: impl IntoIterator<Item = Source>) -> Result<Content, Report>;

    impl Manuscript: Send, Sync;
    impl Manuscript {
        fn read(path: &Path) -> Result<Manuscript, Report>;
        fn new(source: Source) -> Result<Manuscript, Report>;
        fn text(&self) -> &str;
        fn source_from(&self, start: usize) -> Source;
        generic fn check(&self, slips: impl IntoIterator<Item = Slip>) -> Result<(), Report>;
    }

    impl Slip: Clone, Debug, Send, Sync;
    impl Slip {
        generic fn new(bytes: Range<usize>, message: impl Into<String>) -> Slip;
        fn among(self, word: &str, choices: &[&str]) -> Slip;
    }

    impl Report: Plain, error::Error;
    impl Report {
        fn faults(&self) -> &[Fault];
        fn total(&self) -> usize;
    }

    struct Fault { place: Option<Place>, message: String, help: Option<String>, .. }
    impl Fault: Plain, Display;

    struct Place { file: String, line: usize, column: usize, .. }
    impl Place: Plain, Display;

    impl Source: Clone, Debug, Send, Sync;
    impl Source {
        generic fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Source;
    }

    fn missing_models(game: &'a Content, dir: &Path) -> BTreeSet<&'a str>;
}
