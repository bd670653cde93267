//! What can be seen of props, structures and work, and the ground as they leave it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use waystone_kernel::tagged;

use super::View;
use crate::content::{Barrier, Content, StructureKind};
use crate::{
    Angle, ClassId, Command, Entity, EntityClass, EntityId, Island, Name, PlayerId, Point, Prop,
    PropId, RecipeId, Rect, StructureId, StructureKindId, Terrain, Tick,
};

tagged! {
    /// What has become of a prop. It is an entity, with the prop's id for its number, only while it
    /// is not as it began.
    #[derive(Copy)]
    pub struct PropState {
        /// Whether it is open: a door, a chest's lid, a lever that is pulled, a node that is used up.
        1 => pub is_open: bool,
        /// How often it has been used, if it has only so many uses.
        2 => pub uses: u32,
        /// Whether a key has been spent on it, so that it needs no other.
        3 => pub is_unlocked: bool,
        /// When it will be as it began.
        4 => pub resets: Option<Tick>,
    }
}

tagged! {
    /// Something that a player has built. It is an entity, with its id for its number.
    #[derive(Copy)]
    pub struct Structure {
        /// Its kind.
        1 => pub kind: StructureKindId,
        /// Who built it.
        2 => pub owner: Name,
        /// The ground that it covers.
        3 => pub rect: Rect,
        /// Where it faces.
        4 => pub yaw: Angle,
        /// Its health.
        5 => pub health: u32,
        /// What it stops.
        6 => pub blocks: Barrier,
        /// Whether a reload has left it no place. It then stops nothing, until a reload gives its
        /// place back, and its owner may take it down from afar for all that it cost.
        7 => pub is_stowed: bool,
    }
}

tagged! {
    /// Something that a player must stand still to finish. It is an entity, with the player's id
    /// for its number.
    #[derive(Copy)]
    pub struct Work {
        /// What.
        1 => pub job: Job,
        /// When it began.
        2 => pub started: Tick,
        /// When it is done.
        3 => pub ends: Tick,
        /// Where the player stands.
        4 => pub at: Point,
    }
}

/// What a player may work at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Job {
    /// As [`Command::UseProp`].
    Use(PropId),
    /// As [`Command::Craft`].
    Craft(RecipeId),
    /// As [`Command::Build`].
    Build(StructureKindId, Point, Angle),
}

impl Default for Job {
    fn default() -> Self {
        Self::Use(PropId::default())
    }
}

impl From<Job> for Command {
    fn from(job: Job) -> Self {
        match job {
            Job::Use(prop) => Self::UseProp(prop),
            Job::Craft(recipe) => Self::Craft(recipe),
            Job::Build(kind, at, facing) => Self::Build { kind, at, facing },
        }
    }
}

impl EntityClass for PropState {
    const CLASS: ClassId = ClassId::PROP;
}

impl EntityClass for Structure {
    const CLASS: ClassId = ClassId::STRUCTURE;
}

impl EntityClass for Work {
    const CLASS: ClassId = ClassId::WORK;
}

impl Prop {
    /// Its state as it begins.
    pub fn first_state(&self) -> PropState {
        PropState { is_open: self.starts_open, ..PropState::default() }
    }
}

impl Structure {
    /// What it stops just now.
    pub fn stops(&self) -> Barrier {
        if self.is_stowed { Barrier::NONE } else { self.blocks }
    }

    /// Its kind, unless content no longer has it.
    pub fn kind<'a>(&self, content: &'a Content) -> Option<&'a StructureKind> {
        content.structures.get(&self.kind)
    }
}

impl Entity {
    /// Whether its coming, going or changing may change where anyone can walk.
    #[doc(hidden)]
    pub fn shapes_the_ground(id: EntityId) -> bool {
        matches!(id.class, ClassId::PROP | ClassId::STRUCTURE)
    }
}

impl Island {
    /// The ground with the doors and structures among `entities` on it, and any other door as it
    /// begins. A client that is sent entities moves units over this.
    #[doc(hidden)]
    pub fn terrain_with<'a>(&self, entities: impl IntoIterator<Item = &'a Entity>) -> Arc<Terrain> {
        let (mut states, mut structures) = (std::collections::BTreeMap::new(), Vec::new());
        for entity in entities {
            states.extend(entity.payload::<PropState>().map(|it| (PropId(entity.id().number), it)));
            // A server need not be trusted, and a huge one would take long to draw in.
            let is_small = |it: &Structure| {
                it.rect.size().within(StructureKind::LARGEST.scaled(2, 1), Point::MIDDLE)
            };
            structures.extend(entity.payload::<Structure>().filter(is_small));
        }
        let ground = self.ground(|id| states.get(&id).copied(), structures.iter());
        ground.unwrap_or_else(|| Arc::clone(&self.terrain))
    }

    /// Where `entity` makes the ground differ from how it began, and what is stopped there now.
    /// While this stays the same, so does [`Self::terrain_with`].
    #[doc(hidden)]
    pub fn mark_of(&self, entity: &Entity) -> Option<(Rect, Barrier)> {
        let Some(state) = entity.payload::<PropState>() else {
            let mark = entity.payload::<Structure>().map(|it| (it.rect, it.stops()));
            return mark.filter(|&(_, stops)| stops != Barrier::NONE);
        };
        let door = self.props.get(PropId(entity.id().number)).filter(|prop| prop.is_door)?;
        let stops = if state.is_open { Barrier::NONE } else { door.blocks };
        (state.is_open != door.starts_open).then_some((door.rect, stops))
    }

    /// The ground with the shut doors and `structures` on it, or none if there are neither.
    pub(crate) fn ground<'a>(
        &self,
        state: impl Fn(PropId) -> Option<PropState>,
        structures: impl Iterator<Item = &'a Structure>,
    ) -> Option<Arc<Terrain>> {
        let doors = self.props.doors.iter();
        let shut = doors.filter(|door| !state(door.id).unwrap_or(door.first_state()).is_open);
        let solids = shut.map(|door| (door.rect, door.blocks));
        let mut solids = solids.chain(structures.map(|it| (it.rect, it.stops()))).peekable();
        solids.peek()?;
        let mut terrain = Terrain::clone(&self.terrain);
        solids.for_each(|(rect, blocks)| terrain.solids.add(rect, blocks));
        Some(Arc::new(terrain))
    }
}

impl View {
    /// The ground as it is now, with its doors and structures.
    #[inline]
    pub fn terrain(&self) -> &Terrain {
        self.terrain.as_deref().unwrap_or(self.island.terrain())
    }

    /// Sets [`Self::terrain`], to what [`Island::terrain_with`] gave.
    #[doc(hidden)]
    pub fn set_terrain(&mut self, terrain: Arc<Terrain>) {
        self.terrain = Some(terrain);
    }

    /// What has become of a prop. One that is out of view counts as it began.
    pub fn prop_state(&self, prop: &Prop) -> PropState {
        self.payload(prop.id.0).unwrap_or(prop.first_state())
    }

    /// The structures in view, in the order of their ids.
    pub fn structures(&self) -> impl Iterator<Item = (StructureId, Structure)> {
        self.entities_of().map(|(entity, it)| (StructureId(entity.id().number), it))
    }

    /// A structure, if it is in view.
    pub fn structure(&self, id: StructureId) -> Option<Structure> {
        self.payload(id.0)
    }

    /// What a player is working at.
    pub fn work(&self, player: PlayerId) -> Option<Work> {
        self.payload(player.0)
    }

    fn payload<T: EntityClass>(&self, number: u32) -> Option<T> {
        let id = EntityId { class: T::CLASS, number };
        self.entities[self.entities.binary_search_by_key(&id, Entity::id).ok()?].payload()
    }
}
