//! A unit or an entity, as the records that say what it is like.

use waystone_core::{Body, Entity, Point, Tick, Unit, UnitDetails, UnitId};

use super::record::{Key, Record, TimedBody};

/// Every client's part reads some of these each tick, so each is small, with its records together.
#[derive(Debug)]
pub(super) struct Encoded {
    pub(super) key: Key,
    pub(super) position: Point,
    /// When its body last did something that could not be foreseen.
    pub(super) changed: Tick,
    /// Whether that was no more than a turn.
    pub(super) turned: bool,
    /// When its details last changed, if they have.
    pub(super) altered: Option<Tick>,
    /// Where the turn, the body and the condition end. The whole is the rest.
    ends: [u16; 3],
    bytes: Vec<u8>,
}

impl Encoded {
    pub(super) fn new(key: Key, changed: Tick) -> Self {
        Self {
            key,
            position: Point::MIDDLE,
            changed,
            turned: false,
            altered: None,
            ends: [0; 3],
            bytes: Vec::new(),
        }
    }

    /// `body` is the unit's as of [`Self::changed`].
    pub(super) fn encode_unit(
        &mut self,
        unit: &Unit,
        details: Option<Box<UnitDetails>>,
        body: Body,
    ) {
        let (id, timed) = (unit.id, TimedBody { body, tick: self.changed });
        let turn = self.turned.then_some(Record::Turn(id, timed.tick, body.yaw, body.motion));
        let changes =
            [turn, Some(Record::Body(id, timed)), Some(Record::Condition(id, unit.condition))];
        self.position = unit.body.position;
        self.bytes.clear();
        self.ends = changes.map(|record| {
            record.into_iter().for_each(|record| record.write(&mut self.bytes));
            self.bytes.len() as u16
        });
        let identity = matches!(id, UnitId::Player(_)).then_some(unit.identity);
        Record::Unit(id, timed, unit.condition, identity, details).write(&mut self.bytes);
    }

    pub(super) fn encode_entity(&mut self, entity: Entity) {
        self.position = entity.at();
        self.bytes.clear();
        Record::Entity(entity).write(&mut self.bytes);
    }

    pub(super) fn turn(&self) -> &[u8] {
        &self.bytes[..self.ends[0].into()]
    }

    pub(super) fn body(&self) -> &[u8] {
        &self.bytes[self.ends[0].into()..self.ends[1].into()]
    }

    pub(super) fn condition(&self) -> &[u8] {
        &self.bytes[self.ends[1].into()..self.ends[2].into()]
    }

    pub(super) fn whole(&self) -> &[u8] {
        &self.bytes[self.ends[2].into()..]
    }
}
