//! A decoded source file, which the parser reads and reports quote.

use std::path::PathBuf;

/// A source as text, without its byte order mark.
pub(crate) struct Text {
    pub(crate) name: String,
    pub(crate) text: String,
    /// Where its first byte that is not UTF-8 was.
    pub(crate) undecodable: Option<usize>,
    /// Whether it is a real file with nothing in it, not even a comment.
    pub(crate) is_blank_on_disk: bool,
    /// Where on disk the maps that it names are.
    pub(crate) folder: Option<PathBuf>,
}

impl Text {
    pub(crate) fn decode(name: String, mut bytes: Vec<u8>) -> Self {
        const MARK: &[u8] = "\u{feff}".as_bytes();
        if bytes.starts_with(MARK) {
            bytes.drain(..MARK.len());
        }
        // UTF-16 without a byte order mark is valid UTF-8, in which every other byte is zero.
        let wide = bytes.iter().take(2).any(|&byte| byte == 0).then_some(0);
        let (text, invalid) = match String::from_utf8(bytes) {
            Ok(text) => (text, None),
            Err(error) => {
                let (bytes, valid) = (error.as_bytes(), error.utf8_error().valid_up_to());
                // What is replaced grows threefold, so little is kept past the fault.
                let kept = &bytes[..bytes.len().min(valid + crate::source::MOST_BYTES)];
                (String::from_utf8_lossy(kept).into_owned(), Some(valid))
            }
        };
        Self { name, text, undecodable: wide.or(invalid), is_blank_on_disk: false, folder: None }
    }
}
