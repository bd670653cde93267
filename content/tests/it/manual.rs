//! Keeps `docs/content.md` true.

use serde_json::Value;

const MANUAL: &str = include_str!("../../../docs/content.md");

/// The manual's line for each key of `schema`, and of the tables inside it.
fn key_lines(schema: &Value, lines: &mut Vec<String>) {
    for form in schema["anyOf"].as_array().into_iter().flatten() {
        key_lines(form, lines);
    }
    let table = schema.get("items").unwrap_or(schema);
    for (key, value) in table["properties"].as_object().into_iter().flatten() {
        let default = match value.get("default") {
            Some(default) if !default.is_object() => format!("`{default}`"),
            _ if table["required"].as_array().unwrap().contains(&key.as_str().into()) => {
                "required".into()
            }
            _ => String::new(),
        };
        lines.push(format!("| `{key}` | {default} | {}", value["description"].as_str().unwrap()));
        key_lines(value, lines);
    }
}

#[test]
fn the_manual_gives_every_key_with_its_default() {
    let mut lines = Vec::new();
    key_lines(&serde_json::from_str(&waystone_content::schema()).unwrap(), &mut lines);
    assert!(lines.len() > 150);
    lines.retain(|line| !MANUAL.contains(line));
    assert!(lines.is_empty(), "docs/content.md lacks:\n{}", lines.join("\n"));
}

#[test]
fn a_key_that_refuses_zero_has_its_minimum_in_the_manual() {
    let has_a_minimum = |key: &str| {
        let rows = MANUAL.lines().filter(|line| line.starts_with(&format!("| `{key}` |")));
        let mut allowed =
            rows.map(|row| row.rsplit('|').nth(1).unwrap().trim().trim_start_matches("from "));
        allowed
            .any(|it| it.starts_with(|first| ('1'..='9').contains(&first)) || it.starts_with("0."))
    };
    let mut refused = std::collections::BTreeSet::new();
    for (file, text) in crate::toml_files() {
        let mut tried = std::collections::BTreeSet::new();
        for (at, _) in
            text.match_indices(" = ").filter(|it| text[it.0 + 3..].starts_with(char::is_numeric))
        {
            let key = text[..at].rsplit([' ', '\n', '.']).next().unwrap();
            if !tried.insert(key) {
                continue;
            }
            let rest =
                text[at + 3..].trim_start_matches(|it: char| it.is_numeric() || "._".contains(it));
            let zeroed = format!("{} = 0{rest}", &text[..at]);
            let report =
                crate::load_changed(
                    |name, text| if name == file { zeroed.clone() } else { text.into() },
                )
                .err();
            refused
                .extend(report.filter(|it| it.to_string().contains("must be from")).map(|_| key));
        }
    }
    assert!(refused.len() > 15, "{refused:?}");
    assert_eq!(Vec::from_iter(refused.into_iter().filter(|key| !has_a_minimum(key))), [""; 0]);
}
