//! Text that is shown to people.

use std::fmt;

use waystone_core::clean_text;

/// Text from a file or a path, made safe for a terminal.
pub(crate) fn printable(text: impl fmt::Display) -> String {
    clean_text(&text.to_string(), 4096)
}
