//! Faults, and how they are shown.

use std::fmt::{self, Display};
use std::ops::Range;
use std::rc::Rc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use waystone_core::clean_text;

use crate::text::Text;

/// How many faults a report spells out. The rest are counted.
const MOST_FAULTS: usize = 200;
/// How many characters of a line are shown before a fault, and from its start on.
const CONTEXT: usize = 60;
/// The most bytes of a message or a file's name.
const MOST_TEXT: usize = 1_000;
const CONTENT: &str = "the content";

/// Everything that is wrong with a game's files. It prints as a compiler's errors do.
///
/// No text in it holds a control character from the files or their names.
#[derive(Clone, PartialEq, Eq)]
pub struct Report {
    faults: Vec<Fault>,
    total: usize,
    /// What the last line names, as in "the content has 2 faults".
    subject: &'static str,
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// Where it is, unless it is about a whole file or the whole game.
    pub place: Option<Place>,
    /// What is wrong.
    pub message: String,
    /// How it might be put right.
    pub help: Option<String>,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file's name.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    excerpt: String,
    marked: Range<usize>,
}

/// Some bytes of one of the files being read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Span {
    pub(crate) file: usize,
    pub(crate) bytes: Range<usize>,
}

/// Collects faults into a [`Report`].
pub(crate) struct Findings<'a> {
    texts: &'a [Text],
    /// The files that those led to, which are numbered on from them.
    added: Vec<Rc<Text>>,
    report: Report,
}

impl<'a> Findings<'a> {
    pub(crate) fn new(texts: &'a [Text]) -> Self {
        let report = Report { faults: Vec::new(), total: 0, subject: CONTENT };
        Self { texts, added: Vec::new(), report }
    }

    /// Adds a file that faults may be in, and returns its number.
    pub(crate) fn add_text(&mut self, text: Rc<Text>) -> usize {
        self.added.push(text);
        self.texts.len() + self.added.len() - 1
    }

    pub(crate) fn text(&self, file: usize) -> &Text {
        self.texts.get(file).unwrap_or_else(|| &self.added[file - self.texts.len()])
    }

    /// `help` may be slow, so it is not called for a fault that is only counted.
    pub(crate) fn add(
        &mut self,
        span: Option<Span>,
        message: impl Display,
        help: impl FnOnce() -> Option<String>,
    ) {
        self.report.total += 1;
        if self.report.faults.len() < MOST_FAULTS {
            self.report.faults.push(Fault {
                place: span.map(|span| Place::new(self.text(span.file), span.bytes)),
                message: printable(&message.to_string()),
                help: help().as_deref().map(printable),
            });
        }
    }

    /// Says whether a file is UTF-8, and reports it if not.
    pub(crate) fn is_utf8(&mut self, file: usize) -> bool {
        let Some(offset) = self.texts[file].undecodable else { return true };
        let span = Span { file, bytes: offset..offset + 1 };
        self.add(Some(span), "this file is not UTF-8", || Some("save it as UTF-8".into()));
        false
    }

    /// Reports that `what` is at `span` and also at `first`.
    pub(crate) fn repeated(&mut self, what: impl Display, span: Span, first: Span) {
        let is_shown = self.report.faults.len() < MOST_FAULTS;
        let first = is_shown.then(|| Place::new(self.text(first.file), first.bytes));
        self.add(Some(span), format_args!("{what} is repeated"), || {
            first.map(|first| format!("it is also at {first}"))
        });
    }

    pub(crate) fn finish(mut self) -> Result<(), Report> {
        self.report.faults.sort_by_cached_key(|fault| {
            fault.place.as_ref().map(|place| (place.file.clone(), place.line, place.column))
        });
        if self.report.total == 0 { Ok(()) } else { Err(self.report) }
    }
}

impl Report {
    /// One fault in a whole file or folder.
    pub(crate) fn about(name: &str, why: impl Display) -> Self {
        let message = format!("{} {why}", printable(name));
        Self {
            faults: vec![Fault { place: None, message, help: None }],
            total: 1,
            subject: CONTENT,
        }
    }

    pub(crate) fn of_a_file(self) -> Self {
        Self { subject: "the file", ..self }
    }

    /// The first 200 faults found, by file and line. There is at least one.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// How many faults were found.
    pub fn total(&self) -> usize {
        self.total
    }
}

impl Place {
    fn new(Text { name, text, .. }: &Text, bytes: Range<usize>) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(bytes.start));
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = after.lines().next().unwrap_or_default();
        let column = lead.chars().count() + 1;

        let mut excerpt: String =
            lead.chars().skip(column.saturating_sub(CONTEXT)).map(shown).collect();
        let mut marked = excerpt.len()..excerpt.len();
        for (offset, character) in rest.char_indices().take(CONTEXT) {
            excerpt.push(shown(character));
            if offset < bytes.len() {
                marked.end = excerpt.len();
            }
        }
        let line = before.matches('\n').count() + 1;
        Self { file: printable(name), line, column, excerpt, marked }
    }
}

/// `character`, or a visible replacement if it is a control character.
fn shown(character: char) -> char {
    match character {
        ' ' | '\t' => ' ',
        _ if clean_text(character.encode_utf8(&mut [0; 4]), 4).is_empty() => '\u{fffd}',
        _ => character,
    }
}

pub(crate) fn printable(text: &str) -> String {
    text[..text.floor_char_boundary(MOST_TEXT)].chars().map(shown).collect()
}

/// `file:line:column`.
impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.message));
        if let Some(Place { file, line, column, excerpt, marked }) = &self.place {
            let mark = AnnotationKind::Primary.span(marked.clone());
            group = group
                .element(Origin::path(file).line(*line).char_column(*column))
                .element(Snippet::source(excerpt).line_start(*line).annotation(mark));
        }
        let group = group.elements(self.help.iter().map(|help| Level::HELP.message(help)));
        // The excerpt is already cut to size.
        let text = Renderer::plain().term_width(MOST_TEXT).render(&[group]);
        // The renderer gives the excerpt a heading of its own, which is empty.
        f.write_str(&Vec::from_iter(text.lines().filter(|line| line.trim() != ":::")).join("\n"))
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for fault in &self.faults {
            write!(f, "{fault}\n\n")?;
        }
        let subject = self.subject;
        match (self.total, self.faults.len()) {
            (1, _) => write!(f, "{subject} has 1 fault"),
            (total, shown) if total == shown => write!(f, "{subject} has {total} faults"),
            (total, shown) => {
                write!(f, "{subject} has {total} faults, of which {shown} are shown")
            }
        }
    }
}

/// As `Display`, so that `unwrap` in a test shows the faults readably.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Report {}
