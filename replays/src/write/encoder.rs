//! Turns ticks and keyframes into the bytes of one file. It does no I/O.

use waystone_core::{Content, Hash, Realm, Rules, Tick, Zone, codec};
use zstd::bulk::Compressor;

use crate::Problem;
use crate::format::{
    Batch, Focus, Header, Kind, Millis, Position, Stored, Subject, put_large_record, put_record,
};

const ZSTD_LEVEL: i32 = 3;
/// One keyframe in so many stands alone, which bounds how many a seek must unpack.
const CHAIN_KEYFRAMES: u32 = 16;
/// The time is written again once counting ticks would be out by more than this.
const MOST_DRIFT_MS: u64 = 100;

pub(crate) struct Encoder {
    /// Bytes not yet written to the file. Whoever writes them clears this.
    pub(crate) unwritten: Vec<u8>,
    position: Position,
    zstd: Compressor<'static>,
    tick: Tick,
    batch: Batch,
    /// The rules and the content's hash in the last content record, if they are known.
    content: Option<(Rules, Hash)>,
    /// How many keyframes it has written.
    keyframes: u32,
    /// The body of the last of them.
    last_keyframe: Vec<u8>,
    /// The tick and the time of the clock record that is in force.
    clock: Option<(Tick, Millis)>,
}

impl Encoder {
    /// A new file, which starts at `realm`.
    pub(crate) fn of_realm(realm: &Realm) -> Result<Self, Problem> {
        let header = Header::new(Subject::Realm, realm.atlas().rules(), realm.atlas().seed());
        let mut encoder = Self::start(header, realm.tick())?;
        encoder.realm_keyframe(realm)?;
        Ok(encoder)
    }

    /// A new file, which starts at `zone`.
    pub(super) fn of_zone(seed: u64, zone: &Zone) -> Result<Self, Problem> {
        let header = Header::new(Subject::Zone, zone.island().rules(), seed);
        let mut encoder = Self::start(header, zone.tick())?;
        encoder.zone_keyframe(zone)?;
        Ok(encoder)
    }

    /// Carries on a file that is whole up to `position`, where its world is at `tick`.
    pub(super) fn resume(position: Position, tick: Tick) -> Result<Self, Problem> {
        Ok(Self {
            unwritten: Vec::new(),
            position,
            zstd: Compressor::new(ZSTD_LEVEL)?,
            tick,
            batch: Batch::default(),
            content: None,
            keyframes: 0,
            last_keyframe: Vec::new(),
            clock: None,
        })
    }

    pub(super) fn tick(&self) -> Tick {
        self.tick
    }

    /// The length that the file will have once `unwritten` is written.
    pub(super) fn length(&self) -> u64 {
        self.position.offset
    }

    pub(crate) fn append(
        &mut self,
        tick: Tick,
        inputs: &[impl Stored],
        hash: Option<Hash>,
    ) -> Result<(), Problem> {
        in_order(tick, self.tick.next())?;
        if self.batch.is_closed_to(hash) {
            self.close_batch()?;
        }
        self.batch.push(inputs, hash);
        self.tick = tick;
        Ok(())
    }

    /// Notes when the next tick was played, unless a reader can work that out.
    pub(crate) fn clock(&mut self, time: Millis) -> Result<(), Problem> {
        let counted = self.clock.map(|(tick, then)| then.after(self.tick.0 - tick.0));
        if counted.is_some_and(|counted| counted.0.abs_diff(time.0) <= MOST_DRIFT_MS) {
            return Ok(());
        }
        self.close_batch()?;
        self.clock = Some((self.tick, time));
        self.put(Kind::CLOCK, &codec::encode(&time))
    }

    pub(super) fn focus(&mut self, focus: &Focus) -> Result<(), Problem> {
        self.close_batch()?;
        self.put(Kind::FOCUS, &codec::encode(focus))
    }

    pub(crate) fn realm_keyframe(&mut self, realm: &Realm) -> Result<(), Problem> {
        let atlas = realm.atlas();
        self.keyframe(realm.tick(), atlas.rules(), atlas.content(), realm.hash(), realm.save())
    }

    pub(super) fn zone_keyframe(&mut self, zone: &Zone) -> Result<(), Problem> {
        let content = zone.island().content().without_secrets();
        self.keyframe(zone.tick(), zone.island().rules(), &content, zone.hash(), zone.save())
    }

    /// Puts the ticks so far in a record.
    pub(crate) fn close_batch(&mut self) -> Result<(), Problem> {
        let put = if self.batch.is_large { put_large_record } else { put_record };
        let Some(body) = self.batch.take() else { return Ok(()) };
        let record = (Kind::TICKS, self.tick, &body[..]);
        put(&mut self.unwritten, &mut self.position, &mut self.zstd, record)
    }

    /// Marks that the writer stopped on purpose.
    pub(super) fn end(&mut self) -> Result<(), Problem> {
        self.close_batch()?;
        self.put(Kind::END, &[])
    }

    fn start(header: Header, tick: Tick) -> Result<Self, Problem> {
        Ok(Self { unwritten: header.to_bytes(), ..Self::resume(header.start(), tick)? })
    }

    fn keyframe(
        &mut self,
        tick: Tick,
        rules: Rules,
        content: &Content,
        hash: Hash,
        state: Vec<u8>,
    ) -> Result<(), Problem> {
        in_order(tick, self.tick)?;
        self.close_batch()?;
        self.clock = None;
        let in_force = Some((rules, content.hash()));
        if self.content != in_force {
            self.put(Kind::CONTENT, &codec::encode(&(rules, content)))?;
            self.content = in_force;
        }
        let body = [codec::encode(&hash), state].concat();
        if self.keyframes.is_multiple_of(CHAIN_KEYFRAMES) {
            self.put(Kind::KEYFRAME, &body)?;
        } else {
            let mut zstd = Compressor::with_dictionary(ZSTD_LEVEL, &self.last_keyframe)?;
            let record = (Kind::NEXT_KEYFRAME, tick, &body[..]);
            put_record(&mut self.unwritten, &mut self.position, &mut zstd, record)?;
        }
        (self.keyframes, self.last_keyframe) = (self.keyframes.wrapping_add(1), body);
        Ok(())
    }

    fn put(&mut self, kind: Kind, body: &[u8]) -> Result<(), Problem> {
        put_record(&mut self.unwritten, &mut self.position, &mut self.zstd, (kind, self.tick, body))
    }
}

pub(super) fn in_order(given: Tick, expected: Tick) -> Result<(), Problem> {
    if given == expected { Ok(()) } else { Err(Problem::OutOfOrder { given, expected }) }
}
