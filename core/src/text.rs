//! Which text the world accepts. The character ranges are spelt out because the standard
//! library's Unicode tables change between compilers.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Whether `character` could move a cursor, break a line or reverse the text around it.
pub(crate) fn is_unprintable(character: char) -> bool {
    matches!(character,
        '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{61c}' | '\u{200e}' | '\u{200f}'
        | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// `text` without control and direction characters or outer spaces, cut between characters to at
/// most `most_bytes`. The result is safe to show on a screen or a terminal.
pub fn clean_text(text: &str, most_bytes: usize) -> String {
    let mut clean = String::new();
    for character in text.chars().filter(|&c| !is_unprintable(c)).skip_while(|&c| c == ' ') {
        if clean.len() + character.len_utf8() > most_bytes {
            break;
        }
        clean.push(character);
    }
    clean.truncate(clean.trim_end_matches(' ').len());
    clean
}

/// A player's name or an id in content: up to 31 bytes of letters, digits, `_` and `-`, in any
/// script. It is stored inline, so it is `Copy`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Word {
    bytes: [u8; Self::MOST_BYTES],
    length: u8,
}

/// Why some text is not a [`Word`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WordError {
    /// There is no text.
    #[error("it is empty")]
    Empty,
    /// It has this many bytes.
    #[error("it takes {0} bytes, and the most is {most}", most = Word::MOST_BYTES)]
    Long(usize),
    /// It holds this character.
    #[error("it holds {0:?}, and only letters, digits, '_' and '-' are allowed")]
    Character(char),
}

impl Word {
    /// The longest word, in bytes of UTF-8.
    pub const MOST_BYTES: usize = 31;

    /// As text.
    pub fn as_str(&self) -> &str {
        str::from_utf8(self.as_bytes()).expect("a word is made from a `str`")
    }

    fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }
}

impl Ord for Word {
    /// By bytes. Every look-up in content compares ids, and the first eight nearly always decide.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let part = |word: &Self, at: usize| {
            word.bytes[at..].first_chunk().map(|&bytes| u64::from_be_bytes(bytes))
        };
        let order = |at: usize| part(self, at).cmp(&part(other, at));
        order(0).then_with(|| order(8)).then_with(|| order(16)).then_with(|| order(23))
    }
}

impl PartialOrd for Word {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for Word {
    type Err = WordError;

    fn from_str(text: &str) -> Result<Self, WordError> {
        let allowed = |c: char| match c {
            '\0'..='\x7f' => c.is_ascii_alphanumeric() || c == '_' || c == '-',
            '\u{a0}' | '\u{ad}' | '\u{1680}' | '\u{2000}'..='\u{206f}' | '\u{3000}' => false,
            _ => !is_unprintable(c),
        };
        if text.is_empty() {
            return Err(WordError::Empty);
        }
        let mut bytes = [0; Self::MOST_BYTES];
        let room = bytes.get_mut(..text.len()).ok_or(WordError::Long(text.len()))?;
        room.copy_from_slice(text.as_bytes());
        match text.chars().find(|&c| !allowed(c)) {
            Some(character) => Err(WordError::Character(character)),
            None => Ok(Self { bytes, length: text.len() as u8 }),
        }
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Word {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_str(self.as_str())
        } else {
            serializer.serialize_bytes(self.as_bytes())
        }
    }
}

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match String::deserialize(deserializer)?.parse() {
            // The default word is empty, and must read back.
            Err(WordError::Empty) => Ok(Self::default()),
            parsed => parsed.map_err(|why| serde::de::Error::custom(format!("bad name: {why}"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_short_and_printable_in_any_script() {
        for good in ["alice", "ash_blade-2", "Zoë", "Дарья", "勇者", &"a".repeat(31)] {
            assert_eq!(good.parse::<Word>().unwrap().as_str(), good);
        }
        assert_eq!("".parse::<Word>(), Err(WordError::Empty));
        assert_eq!("a".repeat(32).parse::<Word>(), Err(WordError::Long(32)));
        for bad in [' ', '/', '\x1b', '\u{202e}', '\u{200b}'] {
            assert_eq!(format!("a{bad}").parse::<Word>(), Err(WordError::Character(bad)));
        }
    }

    #[test]
    fn words_sort_as_their_text_does_wherever_they_differ() {
        let stems = (0..Word::MOST_BYTES).map(|length| "m".repeat(length));
        let texts = stems.flat_map(|stem| ["a", "m", "é", "az"].map(|end| format!("{stem}{end}")));
        let words = Vec::from_iter(texts.filter_map(|text| text.parse::<Word>().ok()));
        for (a, b) in words.iter().flat_map(|a| words.iter().map(move |b| (a, b))) {
            assert_eq!(a.cmp(b), a.as_str().cmp(b.as_str()), "{a} {b}");
        }
    }

    #[test]
    fn cleaning_cuts_between_characters_and_drops_controls() {
        assert_eq!(clean_text(" a\x1b[2J\u{202e}b\n ", 200), "a[2Jb");
        assert_eq!(clean_text("ééé", 5), "éé");
    }
}
