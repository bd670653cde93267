//! Guesses what a misspelt word was meant to be.

/// How many choices a hint lists.
const LISTED: usize = 20;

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
    let listed: Vec<_> = choices.iter().take(LISTED).map(|choice| format!("`{choice}`")).collect();
    let more = if choices.len() > LISTED { ", and more" } else { "" };
    (!listed.is_empty()).then(|| format!("the choices are {}{more}", listed.join(", ")))
}
