//! Reads on past damage, to find every stretch of a server's journal that still replays.

use std::sync::Arc;

use waystone_core::{Atlas, Input, Realm, Tick};

use super::catalog::{read_content, read_keyframe};
use crate::error::InFile;
use crate::format::{Kind, Millis, Record, Records, Unpacker, segment_name};
use crate::write::Encoder;
use crate::{Error, Journal, Problem, ReplayWorld, Result, keyframe_due};

/// What is left of a journal.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Salvage {
    /// In the order of its files.
    pub stretches: Vec<Stretch>,
    /// Everything that is wrong with it. A torn tail is not.
    pub damage: Vec<Error>,
    /// The names of all its segments, oldest first.
    pub files: Vec<String>,
    /// The latest tick that any record claims, whether it replays or not.
    pub last_tick: Option<Tick>,
}

/// Ticks that replay from a keyframe without a break.
#[derive(Debug)]
#[non_exhaustive]
pub struct Stretch {
    /// The tick of that keyframe.
    pub first_tick: Tick,
    /// The realm at its last tick.
    pub end: Realm,
    /// The files that make it a sound journal by itself.
    pub segments: Vec<Segment>,
    /// Commands that were given after it and can be read, but that have no state to apply to.
    pub unplayed: Vec<Input>,
}

/// One file of a [`Stretch`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Segment {
    /// Its name.
    pub name: String,
    /// What it must be made to hold, unless it is sound as it is.
    pub bytes: Option<Vec<u8>>,
}

impl Segment {
    /// A segment that starts and ends at `realm`.
    pub fn of(realm: &Realm) -> Result<Self> {
        let bytes = Some(Encoder::of_realm(realm)?.unwritten);
        Ok(Self { name: segment_name(realm.tick()), bytes })
    }
}

/// Replays all that can be replayed of a server's journal, and changes nothing. `watch` is shown
/// each stretch's index, with its first keyframe and then each of its ticks.
///
/// It fails only if a file cannot be read, or needs a newer Waystone.
pub fn salvage(journal: &Journal, watch: impl FnMut(usize, &ReplayWorld)) -> Result<Salvage> {
    let mut files = journal.files().in_file(journal.path())?;
    files.sort_unstable();
    let mut reader = Reader { found: Salvage::default(), world: None, atlas: None, watch };
    for &start in &files {
        let mut file = File { start, ..File::default() };
        reader.read(journal, &mut file, Some(&start) == files.last())?;
        reader.close(&mut file)?;
        let named = |problem| Error::from(problem).in_file(journal.path_of(start));
        reader.found.damage.extend(file.problems.into_iter().map(named));
        reader.found.files.push(segment_name(start));
    }
    Ok(reader.found)
}

struct Reader<W> {
    found: Salvage,
    /// Where the last stretch ends.
    world: Option<ReplayWorld>,
    /// What the next keyframe was most likely saved under.
    atlas: Option<Arc<Atlas>>,
    watch: W,
}

/// The file that is being read.
#[derive(Default)]
struct File {
    start: Tick,
    problems: Vec<Problem>,
    is_damaged: bool,
    /// The body of its last keyframe.
    keyframe: Vec<u8>,
    /// Its share of the last stretch, encoded again in case the file proves damaged.
    copy: Option<(Tick, Encoder)>,
}

impl<W: FnMut(usize, &ReplayWorld)> Reader<W> {
    fn read(&mut self, journal: &Journal, file: &mut File, is_last: bool) -> Result<()> {
        let mut read = || {
            let mut records = match Records::open(journal.open(file.start)?, !is_last) {
                Err(Problem::Empty | Problem::Unfinished) if is_last => return Ok(()),
                Err(problem) => return file.note(problem),
                Ok(records) => records,
            };
            loop {
                match records.next() {
                    Ok(None) => return Ok(()),
                    Ok(Some(record)) => {
                        self.found.last_tick = self.found.last_tick.max(Some(record.tick));
                        self.take(file, &mut records, &record).or_else(|bad| file.note(bad))?;
                    }
                    Err(problem) => {
                        file.note(problem)?;
                        self.found.last_tick = self.found.last_tick.max(records.next_tick()?);
                        if !records.skip_damage()? {
                            return Ok(());
                        }
                    }
                }
            }
        };
        let read: Result<(), Problem> = read();
        read.in_file(journal.path_of(file.start))?;
        if file.copy.is_none() && !is_last && !file.is_damaged {
            file.note(Problem::Unfinished)?;
        }
        Ok(())
    }

    fn take(
        &mut self,
        file: &mut File,
        records: &mut Records,
        record: &Record,
    ) -> Result<(), Problem> {
        match record.kind {
            Kind::CONTENT => {
                let (seed, (rules, content)) =
                    (records.header().seed, read_content(records, record)?);
                if !self.atlas.as_ref().is_some_and(|atlas| atlas.is_of(rules, seed, &content)) {
                    let atlas = Atlas::under(rules, seed, content);
                    self.atlas = Some(atlas.map_err(|faults| record.damaged(faults))?);
                }
                Ok(())
            }
            Kind::KEYFRAME | Kind::NEXT_KEYFRAME => {
                let before = std::mem::take(&mut file.keyframe);
                let atlas =
                    self.atlas.clone().ok_or_else(|| record.damaged("it has no content"))?;
                let (world, body) = read_keyframe(records, record, &before, atlas)?;
                file.keyframe = body;
                self.keyframe(file, world)
            }
            Kind::TICKS => self.ticks(file, Unpacker::new(record, records.body(record)?)?),
            Kind::CLOCK => {
                let last = self.world.as_ref().filter(|last| last.tick() == record.tick);
                let timed = last.zip(Millis::read(records, record));
                timed.map_or(Ok(()), |(last, time)| file.copy_from(last)?.clock(time))
            }
            kind if kind == Kind::END || kind.is_skippable() => Ok(()),
            _ => Err(record.unknown_kind()),
        }
    }

    /// Begins a new stretch at `world`, unless the last one leads there.
    fn keyframe(&mut self, file: &mut File, world: ReplayWorld) -> Result<(), Problem> {
        if self.world.as_ref().is_none_or(|last| last.hash() != world.hash()) {
            file.is_damaged |= file.copy.is_some();
            self.close(file)?;
            let (ends, resumes) = (self.world.as_ref().map(ReplayWorld::tick), world.tick());
            file.problems.extend(ends.map(|ends| Problem::Gap { ends, resumes }));
            let (end, segments, unplayed) = (realm_of(&world)?.clone(), Vec::new(), Vec::new());
            (self.watch)(self.found.stretches.len(), &world);
            self.found.stretches.push(Stretch { first_tick: resumes, end, segments, unplayed });
        }
        file.copy_from(self.world.insert(world)).map(drop)
    }

    fn ticks(&mut self, file: &mut File, mut ticks: Unpacker) -> Result<(), Problem> {
        let index = self.found.stretches.len().saturating_sub(1);
        let (Some(last), Some(stretch)) = (&mut self.world, self.found.stretches.last_mut()) else {
            return Err(Problem::Unfinished);
        };
        if last.tick() != ticks.tick() {
            let (ends, resumes, mut inputs) = (last.tick(), ticks.tick(), Vec::new());
            while !ticks.is_spent() {
                ticks.next(&mut inputs)?;
                let commands = inputs.drain(..).filter(|input| matches!(input, Input::Command(..)));
                stretch.unplayed.extend(commands);
            }
            return Err(Problem::Gap { ends, resumes });
        }
        while !ticks.is_spent() {
            // A tick that does not replay must leave no trace.
            let mut next = last.clone();
            next.step(&mut ticks)?;
            let copy = file.copy_from(last)?;
            copy.append(next.tick(), next.inputs(), Some(next.hash()))?;
            if keyframe_due(next.tick()) {
                copy.realm_keyframe(realm_of(&next)?)?;
            }
            (self.watch)(index, &next);
            self.atlas = Some(Arc::clone(next.atlas()));
            *last = next;
        }
        Ok(())
    }

    /// Adds the file's share to the last stretch.
    fn close(&mut self, file: &mut File) -> Result<(), Problem> {
        let last = self.found.stretches.last_mut().zip(self.world.as_ref());
        let Some(((first, mut copy), (stretch, world))) = file.copy.take().zip(last) else {
            return Ok(());
        };
        copy.close_batch()?;
        let (name, is_sound) = (segment_name(first), !file.is_damaged && first == file.start);
        // A segment that ends where it starts has the name of the next.
        stretch.segments.retain(|earlier| earlier.name != name);
        stretch.segments.push(Segment { name, bytes: (!is_sound).then_some(copy.unwritten) });
        stretch.end.clone_from(realm_of(world)?);
        Ok(())
    }
}

impl File {
    /// Notes a problem, unless salvage must stop at it. Only the first is kept, since damage makes
    /// what follows it look wrong in other ways.
    fn note(&mut self, problem: Problem) -> Result<(), Problem> {
        match problem {
            Problem::Io(_) | Problem::Pruned | Problem::Refused(_) => return Err(problem),
            _ if self.is_damaged => return Ok(()),
            Problem::NewerFormat(_) | Problem::NewerRules(_) | Problem::NewerRecord { .. } => {
                return Err(problem);
            }
            _ => self.problems.push(problem),
        }
        self.is_damaged = true;
        Ok(())
    }

    /// The copy, which starts at `world` if there is none yet.
    fn copy_from(&mut self, world: &ReplayWorld) -> Result<&mut Encoder, Problem> {
        let copy = match self.copy.take() {
            Some(copy) => copy,
            None => (world.tick(), Encoder::of_realm(realm_of(world)?)?),
        };
        Ok(&mut self.copy.insert(copy).1)
    }
}

fn realm_of(world: &ReplayWorld) -> Result<&Realm, Problem> {
    world.realm().ok_or_else(|| Problem::Refused("a segment must be of a whole realm".into()))
}
