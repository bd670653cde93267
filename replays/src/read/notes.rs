//! Finds what a journal keeps beside the simulation. No tick is replayed for it.

use waystone_core::{TICK_MS, Tick, codec};

use super::catalog::Catalog;
use crate::error::InFile;
use crate::format::{Kind, Millis, Record, Records};
use crate::{Focus, Journal, Problem, Result};

/// The last tick that was played by some time, and the first after it, each with its own time.
#[derive(Default)]
pub(crate) struct Around {
    pub(crate) before: Option<(Tick, Millis)>,
    pub(crate) after: Option<(Tick, Millis)>,
}

impl Journal {
    /// Where a viewer should look, if the journal says.
    #[doc(hidden)]
    pub fn focus(&self) -> Result<Option<Focus>> {
        let catalog = Catalog::open(self)?;
        let file = catalog.files()[0];
        let mut records = catalog.records(file)?;
        // It is only a hint. Whoever replays the ticks meets any damage.
        let record = opening_note(&mut records, Kind::FOCUS).ok().flatten();
        Ok(record.and_then(|record| codec::decode(&records.body(&record).ok()?).ok()))
    }

    pub(crate) fn around(&self, time: Millis) -> Result<Around> {
        let (catalog, mut around) = (Catalog::open(self)?, Around::default());
        let mut files = catalog.files();
        for index in (1..files.len()).rev() {
            let start = first_time(&mut catalog.records(files[index])?);
            if start.in_file(self.path_of(files[index]))?.is_some_and(|start| start <= time) {
                files.drain(..index);
                break;
            }
        }
        for file in files {
            around.search(&mut catalog.records(file)?, time).in_file(self.path_of(file))?;
            if around.after.is_some() {
                break;
            }
        }
        Ok(around)
    }
}

/// The record of this kind that comes before a file's first ticks.
fn opening_note(records: &mut Records, kind: Kind) -> Result<Option<Record>, Problem> {
    while let Some(record) = records.next()?.filter(|record| record.kind != Kind::TICKS) {
        if record.kind == kind {
            return Ok(Some(record));
        }
    }
    Ok(None)
}

fn first_time(records: &mut Records) -> Result<Option<Millis>, Problem> {
    Ok(opening_note(records, Kind::CLOCK)?.and_then(|record| Millis::read(records, &record)))
}

impl Around {
    fn search(&mut self, records: &mut Records, wanted: Millis) -> Result<(), Problem> {
        let mut clock = None;
        while self.after.is_none()
            && let Some(record) = records.next()?
        {
            match (record.kind, clock) {
                (Kind::CLOCK, _) => {
                    clock = Some(record.tick.next()).zip(Millis::read(records, &record))
                }
                (Kind::TICKS, Some((first, time))) => {
                    let nth = |count: u64| (Tick(first.0.saturating_add(count)), time.after(count));
                    let held = record.tick.next().0.saturating_sub(first.0);
                    let played =
                        wanted.0.checked_sub(time.0).map_or(0, |it| it / u64::from(TICK_MS) + 1);
                    self.before = played.min(held).checked_sub(1).map(nth).or(self.before);
                    self.after = (played < held).then(|| nth(played));
                }
                (kind, _) if kind.is_skippable() => {}
                _ => clock = None,
            }
        }
        Ok(())
    }
}
