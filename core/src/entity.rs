//! Entities: whatever can be seen in a zone and is not a unit. One record replicates them all, so
//! a new class needs no network code.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Pile, PileId, Point, codec};

/// Which kind of thing an entity is, and so what its payload holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClassId(pub u16);

impl ClassId {
    /// A [`Pile`].
    pub const PILE: Self = Self(0);
    /// A [`Warning`](crate::Warning).
    pub const WARNING: Self = Self(1);
    /// A [`Projectile`](crate::Projectile).
    pub const PROJECTILE: Self = Self(2);
    /// A [`GroundArea`](crate::GroundArea).
    pub const AREA: Self = Self(3);
    /// A [`PropState`](crate::PropState).
    pub const PROP: Self = Self(4);
    /// Some [`Work`](crate::Work).
    pub const WORK: Self = Self(5);
    /// A [`Structure`](crate::Structure).
    pub const STRUCTURE: Self = Self(6);
    /// The first class that a program may use for entities of its own. Those before are Waystone's.
    pub const FIRST_FREE: Self = Self(128);
}

/// The payload of one class of entity. Declare it with `waystone_kernel::tagged!`, so that it can
/// gain fields.
///
/// A program adds entities of its own with [`Edit::Place`](crate::Edit::Place), and its clients
/// read them with [`View::entities_of`](crate::View::entities_of).
///
/// ```
/// use waystone_core::{ClassId, Entity, EntityClass, Point};
///
/// waystone_kernel::tagged! { struct Flag { 1 => team: u8, } }
///
/// impl EntityClass for Flag {
///     const CLASS: ClassId = ClassId::FIRST_FREE;
/// }
///
/// let entity = Entity::new(1, Point::metres(3, 4), &Flag { team: 2 });
/// assert_eq!(entity.payload::<Flag>(), Some(Flag { team: 2 }));
/// ```
pub trait EntityClass: Serialize + DeserializeOwned {
    /// Its class.
    const CLASS: ClassId;
}

impl EntityClass for Pile {
    const CLASS: ClassId = ClassId::PILE;
}

/// An entity, within its zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub struct EntityId {
    /// Its class.
    pub class: ClassId,
    /// Which one of that class.
    pub number: u32,
}

impl From<PileId> for EntityId {
    fn from(pile: PileId) -> Self {
        Self { class: ClassId::PILE, number: pile.0 }
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.class.0, self.number)
    }
}

/// Text formats get a string, which can be the key of a JSON object.
impl Serialize for EntityId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            (self.class, self.number).serialize(serializer)
        }
    }
}

/// Something that can be seen and is not a unit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entity {
    id: EntityId,
    at: Point,
    payload: Vec<u8>,
}

impl Entity {
    /// The most bytes that a payload may encode to, so that a part has room for several.
    pub const MOST_BYTES: usize = 200;

    /// The entity with this number in the class of `payload`. Those who see `at` are sent it. If it
    /// moves, its payload should hold its whole path, so that it is sent only once.
    pub fn new<T: EntityClass>(number: u32, at: Point, payload: &T) -> Self {
        Self { id: EntityId { class: T::CLASS, number }, at, payload: codec::encode(payload) }
    }

    /// Which entity.
    pub fn id(&self) -> EntityId {
        self.id
    }

    /// Where it is.
    pub fn at(&self) -> Point {
        self.at
    }

    /// Its payload, if it is of this class and decodes.
    pub fn payload<T: EntityClass>(&self) -> Option<T> {
        (self.id.class == T::CLASS).then(|| codec::decode(&self.payload).ok())?
    }

    /// Its payload, encoded.
    pub fn bytes(&self) -> &[u8] {
        &self.payload
    }

    /// Whether a program may place it.
    pub(crate) fn is_custom(&self) -> bool {
        self.id.class >= ClassId::FIRST_FREE && self.payload.len() <= Self::MOST_BYTES
    }
}
