use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::general_security_profile::IdentifierType;
use unicode_security::{GeneralSecurityProfile, skeleton};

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

/// Whether a new name may be spelled so: with no character that UTS 39 keeps out of every
/// identifier, as it does the blank ones. Rare and historic scripts pass.
pub(crate) fn is_legible(name: &str) -> bool {
    use IdentifierType::{Default_Ignorable, Deprecated, Not_Character, Not_XID};
    let shows = |character: char| {
        character.is_ascii()
            || !matches!(
                character.identifier_type(),
                None | Some(Not_Character | Deprecated | Default_Ignorable | Not_XID)
            )
    };
    name.nfkc().all(shows)
        && name.nfkc().next().is_some_and(|first| first != ' ' && !is_combining_mark(first))
}

/// The UTS 39 skeletons of a name as it is spelled, and of its key. Both are needed because case
/// changes what a letter looks like: a Cyrillic `М` passes for a Latin one, and its `м` does not.
pub(crate) fn skeletons(name: &str, key: &str) -> [String; 2] {
    [name, key].map(|text| {
        let caseless =
            String::from_iter(skeleton(&String::from_iter(text.nfkc())).default_case_fold());
        skeleton(&caseless).collect()
    })
}

/// Whether two names that share a skeleton are too alike for both to be used.
///
/// A skeleton also takes `1` for `l`, `0` for `O` and `m` for `rn`, which would refuse `botl`
/// beside `bot1`, or `Burn` beside `Bum`. So of two ASCII names, only `I` and `l` are confused.
pub(crate) fn are_confusable(name: &str, other: &str) -> bool {
    !(name.is_ascii() && other.is_ascii()) || name.replace('I', "l") == other.replace('I', "l")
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
