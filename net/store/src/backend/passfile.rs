//! libpq's password file, whose lines are `host:port:database:user:password`.

use std::fs;
use std::path::Path;

/// The file's text. As in libpq, one that is missing or that others can read counts as empty.
pub(super) fn read(path: &Path) -> String {
    #[cfg(unix)]
    if fs::metadata(path).is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o77 != 0)
    {
        return String::new();
    }
    fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into()).unwrap_or_default()
}

/// The password on the first line whose other fields are each `*` or what is `wanted`.
pub(super) fn find(text: &str, wanted: [&str; 4]) -> Option<String> {
    text.lines().filter(|line| !line.starts_with('#')).map(fields).find_map(|mut fields| {
        let matches =
            fields.iter().zip(wanted).all(|(field, wanted)| field == "*" || field == wanted);
        (matches && fields.len() > 4).then(|| fields.swap_remove(4))
    })
}

/// Splits at each colon. A backslash takes the next character as it is.
fn fields(line: &str) -> Vec<String> {
    let (mut fields, mut field, mut characters) = (Vec::new(), String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.push(characters.next().unwrap_or('\\')),
            _ => field.push(character),
        }
    }
    fields.push(field);
    fields
}
