//! Finds the file position of each fault that the core reports, and suppresses those that may only
//! follow from a fault already reported.

use std::collections::{BTreeMap, BTreeSet};

use toml::de::DeValue;
use waystone_core::Word;
use waystone_core::content::{Fault, Problem, Table};

use crate::read::{Repairs, Value};
use crate::report::{Findings, Span};
use crate::suggest;

/// One file, as it was read.
pub(crate) struct Document<'a> {
    /// `None` if it is not TOML.
    pub(crate) root: Option<Value<'a>>,
    pub(crate) repairs: Repairs,
}

/// Where a row was written.
pub(crate) struct Origin {
    pub(crate) span: Span,
    /// Among its table's rows in that file, if the table is a list.
    pub(crate) position: Option<usize>,
    /// Whether it holds a placeholder for a value that could not be read.
    pub(crate) guessed: bool,
}

/// Where every row was written.
#[derive(Default)]
pub(crate) struct Origins<'a> {
    documents: BTreeMap<usize, Document<'a>>,
    /// The numbers of the files that are maps.
    maps: BTreeSet<usize>,
    /// The `start` object of each land that has one.
    pub(crate) starts: BTreeMap<String, Span>,
    /// The words in the parts of files that could not be read. Any may be the id of a row.
    unread_words: BTreeSet<String>,
    /// Tables that lack a row because its id could not be read.
    pub(crate) short_of_rows: BTreeSet<Table>,
    /// Tables with a placeholder in some row.
    guessed: BTreeSet<Table>,
    /// By the name that the core's faults give the row.
    rows: BTreeMap<Table, BTreeMap<String, Origin>>,
}

/// How much of a fault's path is in the files.
struct Found {
    /// The innermost value on the path that was written.
    span: Span,
    /// Whether that is the faulty value itself, and not a table that left it to a default.
    written: bool,
    /// Whether a value on the path has been refused already.
    refused: bool,
}

/// The tables that the rules for a row of `table` also look at.
fn consulted_by(table: Table) -> &'static [Table] {
    match table {
        Table::World => &[Table::Land],
        Table::Npc | Table::Recipe | Table::Structure => &[Table::Item],
        Table::Quest => &[Table::Item, Table::Prop, Table::Npc],
        Table::Prop => &[Table::Item, Table::Prop, Table::Monster],
        Table::PropSpawn => &[Table::Prop, Table::Land],
        Table::NpcSpawn => &[Table::Land],
        Table::Player => &[Table::Item, Table::Status],
        Table::Class => &[Table::Item, Table::Status, Table::Skill, Table::Player],
        Table::Monster => &[Table::Item, Table::Status, Table::Skill, Table::Monster, Table::Prop],
        Table::Skill => &[Table::Skill, Table::Player, Table::Class],
        Table::Item => &[Table::Status, Table::World],
        Table::Land => &[Table::Gate],
        Table::Gate => &[Table::Gate, Table::World, Table::Land],
        Table::Spawn => &[Table::Monster, Table::Gate, Table::World, Table::Land],
        _ => &[],
    }
}

impl<'a> Origins<'a> {
    /// Adds a TOML file, whose text is `text`.
    pub(crate) fn add(&mut self, file: usize, text: &str, document: Document<'a>) {
        let Some(DeValue::Table(tables)) = document.root.as_ref().map(Value::get_ref) else {
            // Removing the zero bytes exposes the ASCII words of a UTF-16 file.
            let text = text.replace('\0', "");
            self.unread_words.extend(text.split(['"', '\'', '\n', ' ', '=']).map(String::from));
            self.documents.insert(file, document);
            return;
        };
        let refused = |value: &&Value<'_>| document.repairs.values.contains(&value.span().start);
        for value in tables.values().filter(refused) {
            let rows = value.get_ref().as_array().map_or(std::slice::from_ref(value), |rows| rows);
            let ids = rows.iter().map(|row| row.get_ref().get("id")?.get_ref().as_str());
            self.unread_words.extend(ids.map(|id| id.unwrap_or_default().to_owned()));
        }
        self.documents.insert(file, document);
    }

    /// Adds the rows that a map's objects became.
    pub(crate) fn add_map(&mut self, file: usize, document: Document<'a>) {
        self.maps.insert(file);
        self.documents.insert(file, document);
    }

    /// Where a row's `key` is.
    pub(crate) fn span_of(&self, table: Table, name: &str, key: &str) -> Option<Span> {
        Some(self.find(table, self.row(table, name)?, key).span)
    }

    /// Notes where a row is. If another has its name, reports that and returns false.
    pub(crate) fn claim(
        &mut self,
        table: Table,
        name: String,
        origin: Origin,
        findings: &mut Findings<'_>,
    ) -> bool {
        if let Some(first) = self.row(table, &name) {
            let what =
                if name.is_empty() { format!("[{table}]") } else { format!("{table} `{name}`") };
            let [span, first] = [&origin, first].map(|row| self.find(table, row, "id").span);
            findings.repeated(what, span, first);
            return false;
        }
        self.guessed.extend(origin.guessed.then_some(table));
        self.rows.entry(table).or_default().insert(name, origin);
        true
    }

    /// Reports `fault`, one of `all`, unless it may only follow from another fault.
    pub(crate) fn report(&self, fault: &Fault, all: &[Fault], findings: &mut Findings<'_>) {
        let table = fault.table;
        let (name, keys) = match table {
            Table::World | Table::Player => ("", fault.path.as_str()),
            _ => fault.path.split_once('.').unwrap_or((&fault.path, "")),
        };
        let row = self.row(table, name);
        let found = row.map(|row| self.find(table, row, keys));
        if found.as_ref().is_some_and(|found| found.refused) {
            return;
        }
        let is_object = row.is_some_and(|row| self.maps.contains(&row.span.file));
        if is_object && is_misplaced_by_its_map(keys, all) {
            return;
        }
        let start = self.starts.get(name).filter(|_| (table, keys) == (Table::Land, "start"));
        let written = start.is_some() || found.as_ref().is_some_and(|found| found.written);
        let span = start.cloned().or(found.map(|found| found.span));
        match &fault.problem {
            Problem::Dangling(target, id) if self.may_be_unread(*target, *id) => {}
            Problem::Dangling(target, id) if written => {
                findings.add(span, &fault.problem, || self.hint(*target, *id));
            }
            Problem::Dangling(..) if table == Table::World && !self.doubtful(Table::Land) => {
                let help = || Some("add a [[land]] with an id".into());
                findings.add(span, "the game has no open land to start in", help);
            }
            // A default land or a missing key, whose cause has a fault of its own.
            Problem::Dangling(..) => {}
            problem => {
                // How large a prop may be depends on its kind.
                let is_bound_by_kind = table == Table::PropSpawn && keys == "size";
                let alone =
                    written && matches!(problem, Problem::OutOfRange(_)) && !is_bound_by_kind;
                let in_doubt = row.is_some_and(|row| row.guessed)
                    || consulted_by(table).iter().any(|&other| self.doubtful(other))
                    || follows_from_another(fault, keys, written, all);
                if alone || !in_doubt {
                    let subject = subject(table, row.and(Some(name)), keys, is_object);
                    let help = || (!written && !keys.is_empty()).then(|| format!("set `{keys}`"));
                    findings.add(span, format_args!("{subject}: {problem}"), help);
                }
            }
        }
    }

    fn row(&self, table: Table, name: &str) -> Option<&Origin> {
        self.rows.get(&table)?.get(name)
    }

    fn find(&self, table: Table, row: &Origin, keys: &str) -> Found {
        let Document { root, repairs, .. } = &self.documents[&row.span.file];
        let (table, position) = (table.to_string(), row.position.map(|at| at.to_string()));
        let path = [table.as_str()].into_iter().chain(position.as_deref());
        let mut found = Found { span: row.span.clone(), written: true, refused: false };
        let mut value = root.as_ref();
        for key in path.chain(keys.split('.').filter(|key| !key.is_empty())) {
            value = value.and_then(|value| child(value, key, repairs));
            let Some(value) = value else { return Found { written: false, ..found } };
            found.span.bytes = value.span();
            // A list of `[[rows]]` starts where its first row does.
            let rows = value.get_ref().as_array().and_then(|list| list.first());
            found.refused |= repairs.values.contains(&value.span().start)
                && rows.is_none_or(|first| first.span().start != value.span().start);
        }
        found
    }

    /// Whether `table` may be incomplete or hold placeholders, because of earlier faults.
    fn doubtful(&self, table: Table) -> bool {
        self.guessed.contains(&table)
            || self.short_of_rows.contains(&table)
            || !self.unread_words.is_empty()
    }

    /// Whether the row `id` may be in some part of the files that could not be read.
    fn may_be_unread(&self, table: Table, id: Word) -> bool {
        self.short_of_rows.contains(&table) || self.unread_words.contains(id.as_str())
    }

    fn hint(&self, table: Table, id: Word) -> Option<String> {
        let Some(rows) = self.rows.get(&table) else {
            return Some(format!("add a [[{table}]] with id = \"{id}\""));
        };
        let ids = Vec::from_iter(rows.keys().map(String::as_str));
        suggest::hint(suggest::nearest(id.as_str(), &ids), &ids)
    }
}

fn child<'a, 'b>(value: &'a Value<'b>, key: &str, repairs: &Repairs) -> Option<&'a Value<'b>> {
    match value.get_ref() {
        DeValue::Array(list) => list.get(key.parse::<usize>().ok()?),
        // A list of one may be written without its brackets.
        _ if key == "0" => Some(value),
        DeValue::Table(table) => table.get(key).or_else(|| {
            let misspelt = repairs.keys.get(&(value.span().start, value.span().end, key.into()))?;
            table.get(misspelt.as_str())
        }),
        _ => None,
    }
}

/// Whether fixing another of `all` may fix `fault` too.
fn follows_from_another(fault: &Fault, keys: &str, written: bool, all: &[Fault]) -> bool {
    match (fault.table, keys) {
        (Table::Land, "kind") => all.iter().any(|other| other.table == Table::Gate),
        (Table::Class, _) if !written => all.iter().any(|other| other.table == Table::Player),
        // These defaults are worked out from another value, which must be out of range.
        (_, "within") => !written,
        _ => keys.ends_with("lands_ms") && !written,
    }
}

/// Whether an object's `keys` may be at fault only because a map has the wrong scale or place.
fn is_misplaced_by_its_map(keys: &str, all: &[Fault]) -> bool {
    // The core checks lands before what stands in them, so the search is short.
    let placed = [Table::Gate, Table::Spawn, Table::NpcSpawn, Table::PropSpawn, Table::Path];
    let mut lands = all.iter().take_while(|it| !placed.contains(&it.table)).map(|it| &it.path);
    matches!(keys.split('.').next(), Some("at" | "points" | "size"))
        && lands.any(|path| [".map", ".map_at", ".tile"].iter().any(|key| path.ends_with(key)))
}

/// Such as "`attack.reach` of monster `rat`".
fn subject(table: Table, name: Option<&str>, keys: &str, is_object: bool) -> String {
    let keys = if is_object && keys == "at" { "" } else { keys };
    let row = match (table, name) {
        (Table::Spawn, _) if is_object => "this spawn".into(),
        (Table::NpcSpawn, _) if is_object => "this npc".into(),
        (Table::PropSpawn, _) if is_object => "this object".into(),
        (Table::World | Table::Player, _) => format!("[{table}]"),
        (Table::Spawn | Table::Camps | Table::NpcSpawn | Table::PropSpawn, _) | (_, None) => {
            format!("[[{table}]]")
        }
        (_, Some(id)) => format!("{table} `{id}`"),
    };
    // The place shows which entry of a list is meant.
    let keys =
        Vec::from_iter(keys.split('.').filter(|key| key.parse::<usize>().is_err())).join(".");
    if keys.is_empty() { row } else { format!("`{keys}` of {row}") }
}
