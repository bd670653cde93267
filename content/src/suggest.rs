//! Guesses what a misspelt word was meant to be.

/// How many bytes of choices a hint lists. Only a game's own ids come to more.
const LISTED_BYTES: usize = 800;

/// The choice that `word` is a likely typo for.
pub(crate) fn nearest<'a>(word: &str, choices: &[&'a str]) -> Option<&'a str> {
    // No key or id is half this long, and the distance takes quadratic time.
    if word.len() > 64 {
        return None;
    }
    let word = word.to_lowercase();
    let edits = |choice: &str| {
        let choice = choice.to_lowercase();
        // A missing `_ms` suffix counts as one edit.
        let stem = choice.strip_suffix("_ms").unwrap_or(&choice);
        let edits = strsim::osa_distance(&word, &choice).min(strsim::osa_distance(&word, stem) + 1);
        (edits <= (word.chars().count().max(choice.chars().count()) / 3).max(1)).then_some(edits)
    };
    let scored = choices.iter().filter_map(|&choice| Some((edits(choice)?, choice)));
    // Of two that are as near, a dropped or doubled letter is likelier than a wrong one.
    let strangers = |choice: &str| word.chars().filter(|&letter| !choice.contains(letter)).count();
    scored.min_by_key(|&(edits, choice)| (edits, strangers(choice))).map(|(_, choice)| choice)
}

/// The help text for a word that is none of `choices`.
pub(crate) fn hint(nearest: Option<&str>, choices: &[&str]) -> Option<String> {
    if let Some(choice) = nearest {
        return Some(format!("did you mean `{choice}`?"));
    }
    let mut bytes = 0;
    let quoted = choices.iter().map(|choice| format!("`{choice}`"));
    let listed = Vec::from_iter(quoted.take_while(|choice| {
        bytes += choice.len() + ", ".len();
        bytes <= LISTED_BYTES
    }));
    let more = match choices.len() - listed.len() {
        0 => String::new(),
        rest => format!(", and {rest} more in the game's files"),
    };
    (!listed.is_empty()).then(|| format!("the choices are {}{more}", listed.join(", ")))
}
