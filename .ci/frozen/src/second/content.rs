//! `waystone-content`.

use std::fmt::Debug;
use std::ops::Range;
use std::path::PathBuf;

use waystone_content::{Diagnostic, Manuscript, Source, SourceFile, default_game_under, export};
use waystone_core::{Content, Rules};

released! {
    fn export(game: &Content) -> Vec<(String, Vec<u8>)>;

    impl Source {
        generic fn in_folder(self, dir: impl Into<PathBuf>) -> Source;
    }

    impl Diagnostic: Clone, Debug, Send, Sync;
    impl Diagnostic {
        generic fn new(bytes: Range<usize>, message: impl Into<String>) -> Diagnostic;
        fn among(self, word: &str, choices: &[&str]) -> Diagnostic;
    }

    type SourceFile = Manuscript;

    fn default_game_under(rules: Rules) -> Content;
}
