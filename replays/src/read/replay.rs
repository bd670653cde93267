//! Plays a journal forward, checking everything in it.

use std::sync::Arc;

use waystone_core::{Atlas, Hash, MonsterId, Realm, Rules, Tick, ZoneId};

use super::catalog::{Catalog, KeyframeEntry, read_content, read_keyframe};
use crate::error::InFile;
use crate::format::{Header, Kind, Millis, Position, Record, Records, Unpacker};
use crate::text::printable;
use crate::{Journal, Problem, ReplayWorld, Result};

/// Plays a journal forward, holding one record at a time.
pub struct Replay {
    pub(super) catalog: Catalog,
    world: ReplayWorld,
    file: Tick,
    records: Records,
    /// The record of ticks that is being played, and where it starts.
    ticks: Unpacker,
    ticks_at: Position,
    /// The rules and the content's hash in the file's last content record, if that has been read.
    content: Option<(Rules, Hash)>,
    /// The body of the file's last keyframe, which the next may be packed against.
    keyframe: Arc<[u8]>,
    ended: bool,
}

/// A world, and where in the journal it goes on.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub(super) world: ReplayWorld,
    pub(super) bookmark: Bookmark,
}

/// The record of ticks that a world is partway through, and the body of the keyframe before it.
#[derive(Clone)]
pub(super) struct Bookmark {
    file: Tick,
    position: Position,
    pub(super) keyframe: Arc<[u8]>,
}

/// Where and how a journal stops.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// Whether its writer stopped on purpose, and nothing follows that.
    pub complete: bool,
    /// The file that holds its last whole record.
    pub file: String,
    /// The end of that record.
    pub offset: u64,
    /// How many bytes of a torn tail follow.
    pub torn_bytes: u64,
}

impl Replay {
    /// Starts at the first keyframe.
    pub fn open(journal: &Journal) -> Result<Self> {
        Self::near(journal, Tick(0))
    }

    /// Starts at the last keyframe at or before `tick`, or else at the first.
    pub fn near(journal: &Journal, tick: Tick) -> Result<Self> {
        let mut catalog = Catalog::open(journal)?;
        let entry = catalog.find_keyframe(tick)?;
        Self::at_keyframe(catalog, entry)
    }

    /// Starts at exactly `tick`, which the journal must hold.
    pub fn at(journal: &Journal, tick: Tick) -> Result<Self> {
        let mut replay = Self::near(journal, tick)?;
        while replay.world.tick() < tick && replay.step()? {}
        if replay.world.tick() == tick { Ok(replay) } else { Err(replay.no_such_tick(tick)) }
    }

    /// The world, with the inputs and events of the last step.
    pub fn world(&self) -> &ReplayWorld {
        &self.world
    }

    /// The realm, or an error if the journal is of one zone.
    pub fn realm(&self) -> Result<&Realm> {
        let why = "this needs a whole realm, not one zone's replay";
        self.world.realm().ok_or_else(|| self.journal().refusal(why))
    }

    /// Plays one tick, and says whether there was one.
    ///
    /// After an error that [is a divergence](Problem::is_divergence) it can go on: from the tick as
    /// it replayed, or from the keyframe as it was recorded.
    pub fn step(&mut self) -> Result<bool> {
        if !self.read_ahead()? {
            return Ok(false);
        }
        let stepped =
            self.follows(self.ticks.tick()).and_then(|()| self.world.step(&mut self.ticks));
        stepped
            .map(|()| true)
            .or_else(|problem| Err(problem).in_file(self.catalog.journal.path_of(self.file)))
    }

    /// How the journal stops. It means something once [`Self::step`] has found no more.
    pub fn ending(&self) -> Ending {
        let torn_bytes = self.records.left();
        Ending {
            complete: self.ended && torn_bytes == 0 && self.catalog.incomplete.is_none(),
            file: printable(self.catalog.journal.path_of(self.file).display()),
            offset: self.records.position().offset,
            torn_bytes,
        }
    }

    pub(crate) fn journal(&self) -> &Journal {
        &self.catalog.journal
    }

    /// Checks whatever lies before the next tick, such as a keyframe, and says whether there is one.
    pub(crate) fn read_ahead(&mut self) -> Result<bool> {
        self.find_tick().map_err(|error| error.in_file(self.catalog.journal.path_of(self.file)))
    }

    /// Goes to the last keyframe at or before `tick`, or else to the first, and says whether it is
    /// the first.
    pub(crate) fn rewind(&mut self, tick: Tick) -> Result<bool> {
        let entry = self.catalog.find_keyframe(tick)?;
        self.jump(entry)?;
        Ok(entry.tick == self.catalog.find_keyframe(Tick(0))?.tick)
    }

    /// As [`Zone::trace`](waystone_core::Zone::trace).
    pub(crate) fn trace(&mut self, zone: ZoneId, monster: MonsterId) {
        self.world.trace(zone, monster);
    }

    /// The error for a tick that the journal does not hold.
    pub(crate) fn no_such_tick(&mut self, tick: Tick) -> crate::Error {
        match self.catalog.span().map(|span| span.into_inner()) {
            Ok((first, last)) => crate::Error::from(Problem::NoSuchTick { tick, first, last })
                .in_file(self.catalog.journal.path()),
            Err(error) => error,
        }
    }

    /// The segment being read, and its records as far as they have been read.
    pub(crate) fn into_records(self) -> (Tick, Records) {
        (self.file, self.records)
    }

    pub(super) fn at_keyframe(mut catalog: Catalog, entry: KeyframeEntry) -> Result<Self> {
        let (world, keyframe, records) = catalog.load(entry)?;
        let (file, ticks_at, content) =
            (entry.file, records.position(), Some(in_force(world.atlas())));
        let ticks = Unpacker::default();
        Ok(Self { catalog, world, file, records, ticks, ticks_at, content, keyframe, ended: false })
    }

    /// The file being read, and how far.
    pub(super) fn place(&self) -> (Tick, Position) {
        (self.file, self.records.position())
    }

    pub(super) fn header(&self) -> Header {
        self.records.header()
    }

    /// Takes in what has been written to the file being read since it was opened.
    pub(super) fn reopen(&mut self) -> Result<()> {
        self.records = self.records_at(self.file, self.records.position())?;
        Ok(())
    }

    pub(super) fn jump(&mut self, entry: KeyframeEntry) -> Result<()> {
        (self.world, self.keyframe, self.records) = self.catalog.load(entry)?;
        (self.file, self.ticks) = (entry.file, Unpacker::default());
        (self.content, self.ended) = (Some(in_force(self.world.atlas())), false);
        Ok(())
    }

    /// Call this only after a step.
    pub(super) fn bookmark(&self) -> Bookmark {
        Bookmark { file: self.file, position: self.ticks_at, keyframe: Arc::clone(&self.keyframe) }
    }

    pub(super) fn restore(&mut self, Snapshot { world, bookmark }: Snapshot) -> Result<()> {
        self.records = self.records_at(bookmark.file, bookmark.position)?;
        (self.world, self.file, self.content) = (world, bookmark.file, None);
        self.keyframe = bookmark.keyframe;
        self.rejoin().in_file(self.catalog.journal.path_of(self.file))
    }

    /// Reads the record that the world is partway through, up to the world's tick.
    fn rejoin(&mut self) -> Result<(), Problem> {
        let record = self.records.next()?.ok_or(Problem::Unfinished)?;
        self.open_ticks(&record)?;
        while self.ticks.tick() < self.world.tick() && !self.ticks.is_spent() {
            self.world.unpack(&mut self.ticks)?;
        }
        Ok(())
    }

    fn records_at(&self, file: Tick, position: Position) -> Result<Records> {
        let mut records = self.catalog.records(file)?;
        records.seek(position).in_file(self.catalog.journal.path_of(file))?;
        Ok(records)
    }

    fn find_tick(&mut self) -> Result<bool> {
        while self.ticks.is_spent() {
            if let Some(record) = self.records.next()? {
                self.take(&record)?;
            } else if let Some(file) = self.catalog.file_after(self.file) {
                let header = self.header();
                (self.records, self.file, self.content) = (self.catalog.records(file)?, file, None);
                self.keyframe = Arc::default();
                // The world may have adopted other rules since the last segment began.
                if (self.header().subject, self.header().seed) != (header.subject, header.seed) {
                    return Err(Problem::damaged(0, "the segment is of another world").into());
                }
            } else {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn take(&mut self, record: &Record) -> Result<(), Problem> {
        self.ended = record.kind == Kind::END || self.ended && record.kind.is_skippable();
        match record.kind {
            Kind::TICKS => return self.open_ticks(record),
            Kind::CLOCK => {
                self.world.set_next_time(Millis::read(&mut self.records, record));
                return Ok(());
            }
            kind if kind.is_skippable() => return Ok(()),
            _ => self.follows(record.tick)?,
        }
        // What follows may be by a writer that keeps no clock.
        self.world.set_next_time(None);
        match record.kind {
            Kind::CONTENT => {
                let (rules, content) = read_content(&mut self.records, record)?;
                self.content = Some((rules, content.hash()));
            }
            Kind::KEYFRAME | Kind::NEXT_KEYFRAME => self.check_keyframe(record)?,
            Kind::END => {}
            _ => return Err(record.unknown_kind()),
        }
        Ok(())
    }

    fn open_ticks(&mut self, record: &Record) -> Result<(), Problem> {
        self.ticks = Unpacker::new(record, self.records.body(record)?)?;
        self.ticks_at = record.at;
        Ok(())
    }

    fn follows(&self, resumes: Tick) -> Result<(), Problem> {
        let ends = self.world.tick();
        if ends == resumes { Ok(()) } else { Err(Problem::Gap { ends, resumes }) }
    }

    fn check_keyframe(&mut self, record: &Record) -> Result<(), Problem> {
        let atlas = Arc::clone(self.world.atlas());
        if self.content.is_some_and(|content| content != in_force(&atlas)) {
            return Err(record.damaged("the content before a keyframe is not the content in force"));
        }
        let (recorded, body) = read_keyframe(&self.records, record, &self.keyframe, atlas)?;
        self.keyframe = body.into();
        if recorded.hash() == self.world.hash() {
            return Ok(());
        }
        let differences = recorded.diff(&self.world);
        self.world = recorded;
        Err(Problem::BadKeyframe { tick: record.tick, differences })
    }
}

fn in_force(atlas: &Atlas) -> (Rules, Hash) {
    (atlas.rules(), atlas.content_hash())
}
