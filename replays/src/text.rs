//! Text that is shown to people.

use std::fmt;

use waystone_core::clean_text;

/// Text from a file or a path, made safe for a terminal.
pub(crate) fn printable(text: impl fmt::Display) -> String {
    clean_text(&text.to_string(), 4096)
}

/// A number and a noun whose plural adds an s, such as `1 blow` or `3 blows`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
