use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

use crate::Error;

/// The longest name of a player or a world, in bytes of UTF-8.
const MOST_NAME_BYTES: usize = 64;

/// What makes a name unique: two names with one key are one player.
///
/// This is Unicode's compatibility caseless form, less the characters that draw as nothing. A name
/// takes 1 to 64 bytes and holds no control character. Keys are stored, so none may ever change.
pub fn name_key(name: &str) -> Result<String, Error> {
    if name.len() > MOST_NAME_BYTES {
        return Err(Error::Name("it is too long"));
    }
    if name.chars().any(char::is_control) {
        return Err(Error::Name("it holds a control character"));
    }
    let visible = name.chars().filter(|&character| !is_ignorable(character));
    let key: String = visible.nfd().default_case_fold().nfkd().default_case_fold().nfkc().collect();
    if key.is_empty() { Err(Error::Name("it is empty")) } else { Ok(key) }
}

/// Unicode's `Default_Ignorable_Code_Point`.
fn is_ignorable(character: char) -> bool {
    matches!(character,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
        | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}'
        | '\u{fff0}'..='\u{fff8}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
        | '\u{e0000}'..='\u{e0fff}')
}
