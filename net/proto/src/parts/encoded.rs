//! A unit or an entity, as the records that say what it is like.

use waystone_core::{Body, Entity, Point, Tick, Unit, UnitDetails, UnitId};

use super::knowledge::Records;
use super::record::{Key, Record, TimedBody};

#[derive(Debug)]
pub(super) struct Encoded {
    /// The turn, the condition, the body and the whole. In that order, whatever a client is due is
    /// one run of them.
    bytes: Vec<u8>,
    /// Where each of those ends.
    ends: [u16; 4],
    pub(super) key: Key,
    pub(super) position: Point,
    /// When its details last changed, or else tick 0.
    pub(super) altered: Tick,
    pub(super) has_gone: bool,
}

/// A copy of a turn or a body. Most records that are sent are these, and a crowd's all fit the
/// cache, which its [`Encoded`]s do not.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Brief {
    bytes: [u8; 15],
    /// Zero if the record is too long, as a stroll is.
    length: u8,
}

impl Encoded {
    pub(super) fn new(key: Key) -> Self {
        let (bytes, position) = (Vec::new(), Point::MIDDLE);
        Self { bytes, ends: [0; 4], key, position, altered: Tick(0), has_gone: false }
    }

    /// `timed` is the unit's body when it last changed, and `turned` says that was only a turn.
    pub(super) fn encode_unit(
        &mut self,
        unit: &Unit,
        details: Option<Box<UnitDetails>>,
        timed: TimedBody,
        turned: bool,
    ) {
        let (id, Body { yaw, motion, .. }) = (unit.id, timed.body);
        let identity = matches!(id, UnitId::Player(_)).then_some(unit.identity);
        self.encode([
            turned.then_some(Record::Turn(id, timed.tick, yaw, motion)),
            Some(Record::Condition(id, unit.condition)),
            Some(Record::Body(id, timed)),
            Some(Record::Unit(id, timed, unit.condition, identity, details)),
        ]);
    }

    pub(super) fn encode_entity(&mut self, entity: Entity) {
        self.position = entity.at();
        self.encode([None, None, None, Some(Record::Entity(entity))]);
    }

    /// The bytes of `records`, with a turn for the body if `as_turn`.
    pub(super) fn run(&self, records: Records, as_turn: bool) -> &[u8] {
        let [turn, condition, body, whole] = self.ends.map(usize::from);
        &self.bytes[match records {
            Records { whole: true, .. } => body..whole,
            Records { body: false, .. } => turn..condition,
            Records { condition: true, .. } if as_turn => 0..condition,
            Records { condition: true, .. } => turn..body,
            _ if as_turn => 0..turn,
            _ => condition..body,
        }]
    }

    /// A unit's body, and its turn.
    pub(super) fn briefs(&self) -> [Brief; 2] {
        [false, true].map(|as_turn| {
            let (record, mut brief) = (self.run(Records::BODY, as_turn), Brief::default());
            if let Some(bytes) = brief.bytes.get_mut(..record.len()) {
                bytes.copy_from_slice(record);
                brief.length = record.len() as u8;
            }
            brief
        })
    }

    fn encode(&mut self, records: [Option<Record>; 4]) {
        self.bytes.clear();
        self.ends = records.map(|record| {
            record.into_iter().for_each(|record| record.write(&mut self.bytes));
            self.bytes.len() as u16
        });
    }
}

impl Brief {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.length.into()
    }

    #[inline]
    pub(super) fn append_to(&self, bytes: &mut Vec<u8>) {
        // Copying a fixed length takes no call.
        let end = bytes.len() + self.len();
        bytes.extend_from_slice(&self.bytes);
        bytes.truncate(end);
    }
}
