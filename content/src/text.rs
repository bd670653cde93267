//! A decoded source file, which the parser reads and reports quote.

/// A source as text, without its byte order mark.
pub(crate) struct Text {
    pub(crate) name: String,
    pub(crate) text: String,
    /// Where its first byte that is not UTF-8 was.
    pub(crate) undecodable: Option<usize>,
    /// Whether it is a real file with nothing in it, not even a comment.
    pub(crate) is_blank_on_disk: bool,
}
