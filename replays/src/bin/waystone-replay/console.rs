//! Results on standard output; errors and a progress bar on standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::ops::RangeInclusive;
use std::path::Path;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use waystone_core::Tick;
use waystone_replay::{Error, Journal, Problem};

/// How a command ends, if it runs to its end.
pub(crate) type Outcome = Result<ExitCode, Box<dyn std::error::Error>>;

pub(crate) struct Console {
    pub(crate) json: bool,
    out: BufWriter<StdoutLock<'static>>,
    bar: ProgressBar,
    first: Tick,
}

impl Console {
    pub(crate) fn new(json: bool) -> Self {
        let out = BufWriter::new(io::stdout().lock());
        Self { json, out, bar: ProgressBar::hidden(), first: Tick(0) }
    }

    /// The journal at `path`. Shows a progress bar over its ticks if standard error is a terminal.
    pub(crate) fn open(&mut self, path: &Path) -> Journal {
        let journal = Journal::at(path);
        if io::stderr().is_terminal()
            && let Ok(span) = journal.span()
        {
            self.expect(span);
        }
        journal
    }

    pub(crate) fn expect(&mut self, ticks: RangeInclusive<Tick>) {
        self.first = *ticks.start();
        self.count(ticks.end().0.saturating_sub(self.first.0) as usize, "ticks");
    }

    /// Shows a progress bar over so many of something.
    pub(crate) fn count(&mut self, total: usize, noun: &'static str) {
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left");
        self.bar = ProgressBar::new(total as u64)
            .with_style(style.expect("the template is sound"))
            .with_message(noun);
    }

    /// A handle on the bar, for any thread.
    pub(crate) fn bar(&self) -> ProgressBar {
        self.bar.clone()
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub(crate) fn reached(&self, tick: Tick) {
        if tick.0.is_multiple_of(64) {
            self.bar.set_position(tick.0.saturating_sub(self.first.0));
        }
    }

    /// Prints part of the result, unless JSON was asked for. The bar gives way to it on a terminal.
    pub(crate) fn say(&mut self, text: impl Display) -> io::Result<()> {
        if self.json { Ok(()) } else { self.print(text) }
    }

    pub(crate) fn print(&mut self, text: impl Display) -> io::Result<()> {
        if !self.bar.is_hidden() && io::stdout().is_terminal() {
            std::mem::replace(&mut self.bar, ProgressBar::hidden()).finish_and_clear();
        }
        writeln!(self.out, "{text}")
    }

    /// Prints columns as part of the result: the first flush left, and the rest flush right.
    pub(crate) fn table<const N: usize>(&mut self, rows: &[[String; N]]) -> io::Result<()> {
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let widths: [_; N] = std::array::from_fn(|column| width(column).unwrap_or(0));
        rows.iter().try_for_each(|row| {
            let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| {
                if column == 0 { format!("{cell:width$}") } else { format!("  {cell:>width$}") }
            });
            self.say(String::from_iter(cells).trim_end())
        })
    }

    /// A [table](Self::table) with headings and a blank line after it, unless it has no rows.
    pub(crate) fn section<const N: usize>(
        &mut self,
        headings: [&str; N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> io::Result<()> {
        let rows = Vec::from_iter([headings.map(String::from)].into_iter().chain(rows));
        if rows.len() > 1 { self.table(&rows).and_then(|()| self.say("")) } else { Ok(()) }
    }

    pub(crate) fn warn(&self, text: impl Display) {
        self.bar.suspend(|| _ = writeln!(io::stderr(), "warning: {text}"));
    }

    /// Ends a command whose check `passed`, or did not.
    pub(crate) fn conclude(&mut self, passed: bool, summary: Value) -> Outcome {
        if self.json {
            self.print(summary)?;
        }
        Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    pub(crate) fn exit(mut self, outcome: Outcome) -> ExitCode {
        self.bar.finish_and_clear();
        let flushed = self.out.flush();
        let error = match outcome.and_then(|code| Ok(flushed.map(|()| code)?)) {
            Ok(code) => return code,
            Err(error) => error,
        };
        // A reader such as `head` closed the pipe, which is not an error.
        if error.downcast_ref().is_some_and(|io: &io::Error| io.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        let text = error.to_string();
        _ = writeln!(io::stderr(), "error: {}", text.trim_start_matches("error: "));
        if self.json {
            let mut summary = json!({ "error": text });
            match error.downcast_ref().map(|error: &Error| &error.problem) {
                Some(Problem::Damaged { offset, .. }) => summary["offset"] = json!(offset),
                Some(problem) if problem.tick().is_some() => {
                    summary["bad_tick"] = json!(problem.tick())
                }
                _ => {}
            }
            _ = self.print(summary).and_then(|()| self.out.flush());
        }
        ExitCode::FAILURE
    }
}
