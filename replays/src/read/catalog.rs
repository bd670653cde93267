//! Finds a journal's keyframes. A file is read only once a tick in it is asked for.

use std::collections::BTreeMap;
use std::ops::{Bound, RangeInclusive};
use std::sync::Arc;

use waystone_core::{Atlas, Content, Hash, LoadError, Rules, Tick, codec};

use crate::error::InFile;
use crate::format::{Kind, Position, Record, Records};
use crate::{Error, Journal, Problem, ReplayWorld, Result};

/// Where a keyframe is, and the content that it was saved under.
#[derive(Clone, Copy, Debug)]
pub(super) struct KeyframeEntry {
    pub(super) file: Tick,
    pub(super) tick: Tick,
    content: Position,
    keyframe: Position,
    /// The offset of the last keyframe up to this one that stands alone.
    anchor: u64,
}

/// What has been read of one file.
#[derive(Clone, Default)]
struct Index {
    keyframes: Vec<KeyframeEntry>,
    content: Option<Position>,
    /// Where to read on from, and the tick that the world is at there.
    end: Option<(Position, Tick)>,
    /// Whether the writer stopped on purpose there, and no byte follows.
    is_complete: bool,
}

pub(super) struct Catalog {
    pub(super) journal: Journal,
    files: BTreeMap<Tick, Index>,
    /// A last segment with no whole keyframe, left by a crash or still being written.
    pub(super) incomplete: Option<Tick>,
    /// Cached, because generating lands takes longer than the rest of a seek.
    atlas: Option<Arc<Atlas>>,
}

impl Journal {
    /// Its first tick, and the last before its end or any damage in its last file.
    pub fn span(&self) -> Result<RangeInclusive<Tick>> {
        Catalog::open(self)?.span()
    }
}

impl Catalog {
    pub(super) fn open(journal: &Journal) -> Result<Self> {
        let mut catalog = Self {
            journal: journal.clone(),
            files: BTreeMap::new(),
            incomplete: None,
            atlas: None,
        };
        catalog.refresh()?;
        Ok(catalog)
    }

    /// A copy of what it has read so far, for another thread, which generates its own lands.
    pub(super) fn fork(&self) -> Self {
        let (journal, files) = (self.journal.clone(), self.files.clone());
        Self { journal, files, incomplete: self.incomplete, atlas: None }
    }

    /// Lists the files again.
    pub(super) fn refresh(&mut self) -> Result<()> {
        let listed = self.journal.files().in_file(self.journal.path())?;
        let mut known = std::mem::take(&mut self.files);
        let index = |file| (file, known.remove(&file).unwrap_or_default());
        (self.files, self.incomplete) = (listed.into_iter().map(index).collect(), None);
        if self.journal.has_segments()
            && let Some(&last) = self.files.keys().next_back()
            && let Err(error) = self.scan(last, Tick(0))
            && matches!(error.problem, Problem::Empty | Problem::Unfinished)
        {
            self.files.remove(&last);
            self.incomplete = Some(last);
        }
        self.file_for(Tick(0)).map(drop)
    }

    pub(super) fn records(&self, file: Tick) -> Result<Records> {
        let sealed = self.incomplete.is_some() || self.file_after(file).is_some();
        let stream = self.journal.open(file);
        stream.and_then(|stream| Records::open(stream, sealed)).in_file(self.journal.path_of(file))
    }

    pub(super) fn file_after(&self, file: Tick) -> Option<Tick> {
        Some(*self.files.range((Bound::Excluded(file), Bound::Unbounded)).next()?.0)
    }

    pub(super) fn span(&mut self) -> Result<RangeInclusive<Tick>> {
        Ok(self.find_keyframe(Tick(0))?.tick..=self.last_tick()?.0)
    }

    /// The last tick that can be read, and the damage that follows it, if any.
    pub(super) fn last_tick(&mut self) -> Result<(Tick, Option<Error>)> {
        let file = self.file_for(Tick(u64::MAX))?;
        let damage = self.scan(file, Tick(u64::MAX)).err();
        let index = &self.files[&file];
        match (index.end, damage) {
            (_, Some(damage)) if index.keyframes.is_empty() => Err(damage),
            (end, damage) => Ok((end.map_or(file, |(_, tick)| tick), damage)),
        }
    }

    /// As [`Ending::complete`](crate::Ending::complete), once the [last tick](Self::last_tick) is found.
    pub(super) fn is_complete(&self) -> bool {
        self.incomplete.is_none()
            && self.files.values().next_back().is_some_and(|it| it.is_complete)
    }

    pub(super) fn files(&self) -> Vec<Tick> {
        self.files.keys().copied().collect()
    }

    /// The ticks of the keyframes, in the journal's order, but for those that damage hides.
    pub(super) fn keyframe_ticks(&mut self) -> Vec<Tick> {
        self.files().into_iter().for_each(|file| _ = self.scan(file, Tick(u64::MAX)));
        self.files.values().flat_map(|index| &index.keyframes).map(|entry| entry.tick).collect()
    }

    /// The last keyframe at or before `tick`, or else the first. Damage hides those after it, and
    /// is met again by whoever replays that far.
    pub(super) fn find_keyframe(&mut self, tick: Tick) -> Result<KeyframeEntry> {
        let file = self.file_for(tick)?;
        let scanned = self.scan(file, tick);
        let keyframes = &self.files[&file].keyframes;
        match keyframes.get(keyframes.partition_point(|entry| entry.tick <= tick).saturating_sub(1))
        {
            Some(&entry) => Ok(entry),
            None => scanned.and(Err(Problem::Unfinished.into())),
        }
    }

    /// The world at a keyframe, that keyframe's body, and the records that follow it.
    pub(super) fn load(
        &mut self,
        entry: KeyframeEntry,
    ) -> Result<(ReplayWorld, Arc<[u8]>, Records)> {
        let mut records = self.records(entry.file)?;
        let read = self.read_world(&mut records, entry);
        let (world, body) = read.in_file(self.journal.path_of(entry.file))?;
        Ok((world, body.into(), records))
    }

    fn read_world(
        &mut self,
        records: &mut Records,
        entry: KeyframeEntry,
    ) -> Result<(ReplayWorld, Vec<u8>), Problem> {
        let mut record_at = |position| {
            records.seek(position)?;
            records.next()?.ok_or(Problem::Unfinished)
        };
        let keyframes = self.files[&entry.file].keyframes.iter().map(|earlier| earlier.keyframe);
        let mut chain =
            keyframes.filter(|at| (entry.anchor..entry.keyframe.offset).contains(&at.offset));
        let before =
            chain.try_fold(Vec::new(), |before, at| record_at(at)?.keyframe_body(&before))?;
        let (record, keyframe) = (record_at(entry.content)?, record_at(entry.keyframe)?);
        let (seed, (rules, content)) = (records.header().seed, read_content(records, &record)?);
        let atlas = match self.atlas.take() {
            Some(atlas) if atlas.is_of(rules, seed, &content) => atlas,
            _ => Atlas::under(rules, seed, content).map_err(|faults| record.damaged(faults))?,
        };
        read_keyframe(records, &keyframe, &before, Arc::clone(self.atlas.insert(atlas)))
    }

    fn file_for(&self, tick: Tick) -> Result<Tick> {
        let file = self.files.range(..=tick).next_back().or(self.files.first_key_value());
        file.map(|(&file, _)| file).ok_or(Problem::NoSegments).in_file(self.journal.path())
    }

    /// Indexes a file up to its first keyframe, and on until it is past `until`.
    fn scan(&mut self, file: Tick, until: Tick) -> Result<()> {
        if self.files[&file].reaches(until) {
            return Ok(());
        }
        let mut records = self.records(file)?;
        let index = self.files.entry(file).or_default();
        index.extend(file, &mut records, until).in_file(self.journal.path_of(file))
    }
}

impl Index {
    fn reaches(&self, until: Tick) -> bool {
        !self.keyframes.is_empty() && self.end.is_some_and(|(_, tick)| tick > until)
    }

    fn extend(&mut self, file: Tick, records: &mut Records, until: Tick) -> Result<(), Problem> {
        if let Some((position, _)) = self.end {
            records.seek(position)?;
        }
        while !self.reaches(until)
            && let Some(record) = records.next()?
        {
            let (tick, keyframe) = (record.tick, record.at);
            let entry = |content, anchor| KeyframeEntry { file, tick, content, keyframe, anchor };
            match (record.kind, self.content) {
                (Kind::CONTENT, _) => self.content = Some(record.at),
                (Kind::KEYFRAME, Some(content)) => {
                    self.keyframes.push(entry(content, record.at.offset));
                }
                (Kind::NEXT_KEYFRAME, Some(content)) if !self.keyframes.is_empty() => {
                    self.keyframes
                        .push(entry(content, self.keyframes[self.keyframes.len() - 1].anchor));
                }
                (kind, _) if kind.is_skippable() || !self.keyframes.is_empty() => {}
                _ => return Err(record.damaged("a file must start with content and a keyframe")),
            }
            self.end = Some((records.position(), record.tick));
            self.is_complete =
                record.kind == Kind::END || self.is_complete && record.kind.is_skippable();
        }
        self.is_complete &= records.left() == 0;
        if self.keyframes.is_empty() { Err(Problem::Unfinished) } else { Ok(()) }
    }
}

pub(super) fn read_content(
    records: &mut Records,
    record: &Record,
) -> Result<(Rules, Content), Problem> {
    codec::decode(&records.body(record)?)
        .map_err(|error| Problem::undecodable(record.at.offset, "the content", error))
}

/// The world in a keyframe and its body, given the body of the keyframe `before` it.
pub(super) fn read_keyframe(
    records: &Records,
    record: &Record,
    before: &[u8],
    atlas: Arc<Atlas>,
) -> Result<(ReplayWorld, Vec<u8>), Problem> {
    let body = record.keyframe_body(before)?;
    let mut state = &body[..];
    let hash: Hash = codec::decode_front(&mut state).map_err(|error| record.damaged(error))?;
    let world = ReplayWorld::load(records.header().subject, atlas, state);
    let world = world.map_err(|error| match error {
        LoadError::Codec(error) => Problem::undecodable(record.at.offset, "a keyframe", error),
        error => record.damaged(error),
    })?;
    if (world.tick(), world.hash()) != (record.tick, hash) {
        return Err(record.damaged("a keyframe does not load to its own tick and hash"));
    }
    Ok((world, body))
}
