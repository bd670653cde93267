//! The things in the world that can be pointed at.

use macroquad::math::{Vec3, Vec3Swizzles};
use waystone_core::{NpcId, PileId, Point, PropId, Rect, StructureId, UnitId, View, Word};

use crate::gfx::{Bounds, Camera};
use crate::land::{Ground, Tiles};

/// Something in the world that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SceneObject {
    Unit(UnitId),
    Npc(NpcId),
    Pile(PileId),
    Prop(PropId),
    Structure(StructureId),
}

impl SceneObject {
    pub(crate) fn unit(self) -> Option<UnitId> {
        if let Self::Unit(unit) = self { Some(unit) } else { None }
    }

    /// Where it is, if it is in view.
    pub(crate) fn place(self, view: &View) -> Option<Point> {
        match self {
            Self::Unit(unit) => view.unit(unit).map(|unit| unit.body.position),
            Self::Npc(npc) => view.island.npc(npc).map(|(npc, _)| npc.at),
            Self::Pile(id) => view.piles.iter().find(|pile| pile.0 == id).map(|pile| pile.1.at),
            Self::Prop(_) | Self::Structure(_) => self.fixture(view).map(|it| it.rect.centre()),
        }
    }

    /// What it is, if it is a prop or a structure that is in view.
    pub(crate) fn fixture(self, view: &View) -> Option<Fixture<'_>> {
        match self {
            Self::Prop(id) => {
                let (prop, kind) = view.island.prop(id)?;
                Some(Fixture { kind: prop.kind.0, name: &kind.name, rect: prop.rect })
            }
            Self::Structure(id) => {
                let it = view.structure(id)?;
                let name = it.kind(view.island.content()).map_or("Structure", |kind| &kind.name);
                Some(Fixture { kind: it.kind.0, name, rect: it.rect })
            }
            _ => None,
        }
    }
}

/// What props and structures have in common.
#[derive(Clone, Copy)]
pub(crate) struct Fixture<'a> {
    pub(crate) kind: Word,
    pub(crate) name: &'a str,
    pub(crate) rect: Rect,
}

/// An entity that is on the screen in this frame.
#[derive(Clone, Copy)]
pub(super) struct OnScreen {
    pub(super) entity: SceneObject,
    pub(super) foot: Vec3,
    pub(super) height: f32,
    /// The room that it takes, if it is a prop or a structure.
    pub(super) bounds: Option<Bounds>,
}

impl OnScreen {
    pub(super) fn at(entity: SceneObject, foot: Vec3, height: f32) -> Self {
        Self { entity, foot, height, bounds: None }
    }

    pub(super) fn filling(entity: SceneObject, bounds: Bounds) -> Self {
        let centre = bounds.min.midpoint(bounds.max).xz();
        let (foot, height) =
            (Vec3::new(centre.x, bounds.min.y, centre.y), bounds.max.y - bounds.min.y);
        // The name of a tree goes on its trunk, where it stays on the screen.
        Self { entity, foot, height: height.min(2.4), bounds: Some(bounds) }
    }

    /// Whether walls or roofs hide it both from the camera and from whoever is at the focus.
    pub(super) fn is_walled_off(&self, tiles: &Tiles, view: &View, camera: &Camera) -> bool {
        let middle = self.foot + Vec3::Y * self.height * 0.75;
        [camera.focus, camera.eye].iter().all(|&eye| tiles.hides(Ground(&view.island), middle, eye))
    }
}
