//! Which fields of two states differ. It walks their readable form, so it misses none.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;
use serde_json::Value;

/// One field that differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldDiff {
    /// The names, keys and positions that lead to it, such as `["balls", "3", "at", "x"]`.
    pub path: Vec<String>,
    /// Its value on the first side as JSON, or none if that side lacks it.
    pub left: Option<String>,
    /// Its value on the second side.
    pub right: Option<String>,
}

impl fmt::Display for FieldDiff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [left, right] =
            [&self.left, &self.right].map(|side| side.as_deref().unwrap_or("absent"));
        write!(f, "{} is {left} against {right}", self.path.join("."))
    }
}

/// The state has no readable form.
#[derive(Debug, thiserror::Error)]
#[error("the state cannot be compared: {0}; use numbers or text as keys, and at most 64 bits")]
pub struct DiffError(serde_json::Error);

/// Every field in which two states differ.
pub fn diff<T: Serialize>(left: &T, right: &T) -> Result<Vec<FieldDiff>, DiffError> {
    let readable = |state: &T| serde_json::to_value(state).map_err(DiffError);
    let mut found = Vec::new();
    walk(&mut Vec::new(), Some(&readable(left)?), Some(&readable(right)?), &mut found);
    Ok(found)
}

fn walk(
    path: &mut Vec<String>,
    left: Option<&Value>,
    right: Option<&Value>,
    found: &mut Vec<FieldDiff>,
) {
    let mut descend = |key: String, left, right| {
        path.push(key);
        walk(path, left, right, found);
        path.pop();
    };
    match (left, right) {
        _ if left == right => {}
        (Some(Value::Object(left)), Some(Value::Object(right))) => {
            // Ids come in the order of their numbers, not of their digits.
            let keys = left.keys().chain(right.keys()).map(|key| (key.parse::<u64>().ok(), key));
            for (_, key) in BTreeSet::from_iter(keys) {
                descend(key.clone(), left.get(key), right.get(key));
            }
        }
        (Some(Value::Array(left)), Some(Value::Array(right))) => {
            for index in 0..left.len().max(right.len()) {
                descend(index.to_string(), left.get(index), right.get(index));
            }
        }
        _ => {
            let [left, right] = [left, right].map(|side| side.map(Value::to_string));
            found.push(FieldDiff { path: path.clone(), left, right });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Point, Table};

    #[test]
    fn each_differing_field_is_named_in_the_order_of_its_row() {
        let left = Table::from_iter([(2, Point::metres(1, 1)), (10, Point::metres(0, 0))]);
        let right = Table::from_iter([(2, Point::millimetres(1_000, 1_500))]);
        let lines = Vec::from_iter(diff(&left, &right).unwrap().iter().map(FieldDiff::to_string));
        assert_eq!(lines, ["2.z is 1.0 against 1.5", r#"10 is {"x":0.0,"z":0.0} against absent"#]);
        assert_eq!(diff(&left, &left).unwrap(), []);
    }

    #[test]
    fn a_key_that_json_cannot_hold_is_an_error() {
        let table = Table::from_iter([((1, 2), 3)]);
        assert!(diff(&table, &table).unwrap_err().to_string().contains("as keys"));
    }
}
