//! A land's map as a grid: what is on each tile, and which tiles make a building or a doorway.

use macroquad::math::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2};
use waystone_core::Island;
use waystone_core::content::{TileKind, TileShape};

use super::buildings::{BuildingId, Buildings};
use super::{Ground, SIDE, flat};
use crate::gfx::metres;
use crate::prop;

/// The four ways out of a tile.
pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// A tile's corners, in the order that makes a face look up.
pub(super) const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X];
/// A gap in a building's outer wall is a doorway if it is no wider than this.
const WIDEST_DOORWAY: f32 = 3.0;

/// Each layer holds a position in [`Tiles::kinds`].
#[derive(Clone, Copy, Default)]
struct Tile {
    floor: Option<u8>,
    wall: Option<u8>,
    roof: Option<u8>,
    /// If it is a doorway: the wall above it, and the height of the opening.
    lintel: Option<(u8, f32)>,
}

/// It is empty for a land with no map.
#[derive(Default)]
pub(crate) struct Tiles {
    corner: Vec2,
    /// The side of a tile, in metres.
    pub(crate) side: f32,
    pub(crate) size: IVec2,
    kinds: Vec<TileKind>,
    grid: Vec<Tile>,
    pub(super) buildings: Buildings,
}

/// Every cell from `low` up to `high`, row by row.
pub(crate) fn cells(low: IVec2, high: IVec2) -> impl DoubleEndedIterator<Item = IVec2> {
    (low.y..high.y).flat_map(move |row| (low.x..high.x).map(move |column| ivec2(column, row)))
}

/// Where `cell` is in a grid of `size` that is stored row by row.
pub(super) fn index(size: IVec2, cell: IVec2) -> Option<usize> {
    let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(size).all();
    is_inside.then(|| (cell.y * size.x + cell.x) as usize)
}

impl Tiles {
    pub(crate) fn of(island: &Island) -> Self {
        let Some(map) = &island.land().map else { return Self { side: SIDE, ..Self::default() } };
        let (corner, side) = (flat(map.rect().min), metres(map.tile));
        let size = (flat(map.rect().size()) / side).round().as_ivec2();
        let grid = vec![Tile::default(); size.element_product() as usize];
        let mut tiles = Self { corner, side, size, grid, ..Self::default() };
        for (rect, kind) in map.tiles(island.content()) {
            let Some(at) = index(size, tiles.cell(flat(rect.centre()))) else { continue };
            let known = tiles.kinds.iter().position(|known| known == kind);
            let number = known.unwrap_or(tiles.kinds.len());
            tiles.kinds.extend(known.is_none().then(|| kind.clone()));
            let tile = &mut tiles.grid[at];
            *match kind.shape {
                TileShape::Wall | TileShape::Fence => &mut tile.wall,
                TileShape::Roof => &mut tile.roof,
                _ => &mut tile.floor,
            } = u8::try_from(number).ok();
        }
        tiles.buildings = Buildings::of(&tiles, Ground(island));
        tiles.find_doorways(island);
        tiles
    }

    fn find_doorways(&mut self, island: &Island) {
        for cell in cells(IVec2::ZERO, self.size) {
            if self.buildings.is_outer(cell) {
                self.bridge(cell, IVec2::X, WIDEST_DOORWAY, prop::DOOR_HEIGHT);
                self.bridge(cell, IVec2::Y, WIDEST_DOORWAY, prop::DOOR_HEIGHT);
            }
        }
        for door in island.props().iter().filter(|prop| prop.is_door) {
            let Some((_, kind)) = island.prop(door.id) else { continue };
            let (size, height) = (flat(door.rect.size()), prop::height(&kind.look));
            let low = self.cell(flat(door.rect.min) + 0.01).max(IVec2::ZERO);
            let high = (self.cell(flat(door.rect.max) - 0.01) + 1).min(self.size);
            for (along, length, breadth) in [(IVec2::X, size.x, size.y), (IVec2::Y, size.y, size.x)]
            {
                for cell in cells(low, high).filter(|_| length >= breadth && height > 0.0) {
                    self.bridge(cell, along, length + self.side, height);
                }
            }
        }
    }

    /// Puts a lintel over `cell`, if it is in a gap no wider than `widest` in a wall that runs `along`.
    fn bridge(&mut self, cell: IVec2, along: IVec2, widest: f32, opening: f32) {
        let most = (widest / self.side) as i32;
        let jamb = |way: i32| {
            let mut beyond = (1..=most).map(|far| (far, cell + along * way * far));
            beyond.find_map(|(far, at)| Some((far, self.wall(at)?.height, self.tile(at).wall?)))
        };
        let Some((a, b)) = jamb(1).zip(jamb(-1)) else { return };
        let (_, height, kind) = if a.1 < b.1 { a } else { b };
        let fits = a.0 + b.0 - 1 <= most && metres(height) > opening + 0.2;
        if let Some(at) = index(self.size, cell).filter(|_| fits && self.wall(cell).is_none()) {
            self.grid[at].lintel = Some((kind, opening));
        }
    }

    fn tile(&self, cell: IVec2) -> Tile {
        index(self.size, cell).map_or_else(Tile::default, |at| self.grid[at])
    }

    fn kind(&self, number: Option<u8>) -> Option<&TileKind> {
        self.kinds.get(usize::from(number?))
    }

    /// The tile that `place` is on.
    pub(crate) fn cell(&self, place: Vec2) -> IVec2 {
        ((place - self.corner) / self.side).floor().as_ivec2()
    }

    /// The north-west corner of a tile.
    pub(crate) fn place(&self, cell: IVec2) -> Vec2 {
        self.corner + cell.as_vec2() * self.side
    }

    pub(super) fn centre(&self, cell: IVec2) -> Vec2 {
        self.place(cell) + self.side / 2.0
    }

    /// The tiles that belong to the chunk whose north-west corner is `corner`.
    pub(super) fn in_chunk(&self, corner: Vec2) -> impl Iterator<Item = IVec2> + use<> {
        let first = |corner: Vec2| self.cell(corner + self.side / 2.0);
        cells(first(corner).max(IVec2::ZERO), first(corner + SIDE).min(self.size))
    }

    /// A floor, or water.
    pub(crate) fn floor(&self, cell: IVec2) -> Option<&TileKind> {
        self.kind(self.tile(cell).floor)
    }

    pub(crate) fn wall(&self, cell: IVec2) -> Option<&TileKind> {
        self.kind(self.tile(cell).wall).filter(|kind| kind.shape == TileShape::Wall)
    }

    pub(crate) fn fence(&self, cell: IVec2) -> Option<&TileKind> {
        self.kind(self.tile(cell).wall).filter(|kind| kind.shape == TileShape::Fence)
    }

    pub(crate) fn roof(&self, cell: IVec2) -> Option<&TileKind> {
        self.kind(self.tile(cell).roof)
    }

    /// The wall over a doorway, and the height of the opening.
    pub(super) fn lintel(&self, cell: IVec2) -> Option<(&TileKind, f32)> {
        let (kind, opening) = self.tile(cell).lintel?;
        Some((self.kind(Some(kind))?, opening))
    }

    /// Whether nothing is drawn on the ground at `place`, so that grass may grow there.
    pub(super) fn is_bare(&self, place: Vec2) -> bool {
        let cell = self.cell(place);
        self.floor(cell).or(self.wall(cell)).or(self.roof(cell)).is_none()
    }

    /// The building whose roof is over `place`.
    pub(crate) fn building(&self, place: Vec2) -> Option<BuildingId> {
        self.buildings.at(self.cell(place))
    }

    /// How high the top of a wall is, where the ground is at `floor`. A building's outer wall rises
    /// to meet its roof, which stays level on a slope.
    pub(super) fn wall_top(&self, cell: IVec2, kind: &TileKind, floor: f32) -> f32 {
        let (top, is_full_height) = (floor + metres(kind.height), metres(kind.height) >= 2.0);
        let building = self.buildings.at(cell).filter(|_| self.buildings.is_outer(cell));
        building.filter(|_| is_full_height).map_or(top, |id| top.max(self.buildings.eaves(id)))
    }

    /// Whether a wall or a roof stands between two points.
    pub(crate) fn hides(&self, ground: Ground<'_>, from: Vec3, to: Vec3) -> bool {
        if self.grid.is_empty() {
            return false;
        }
        let steps = (from.distance(to) / 0.25).ceil();
        (1..steps as u32).any(|step| self.is_solid(ground, from.lerp(to, step as f32 / steps)))
    }

    fn is_solid(&self, ground: Ground<'_>, at: Vec3) -> bool {
        let cell = self.cell(at.xz());
        let wall = self.wall(cell).map(|kind| (kind, f32::MIN)).or_else(|| self.lintel(cell));
        let is_wall = wall.is_some_and(|(kind, opening)| {
            let floor = ground.height(at.xz());
            (floor + opening..self.wall_top(cell, kind, floor)).contains(&at.y)
        });
        is_wall || self.buildings.attic(cell).is_some_and(|attic| attic.contains(&at.y))
    }
}
