//! Checks of maps, and that nothing is put inside a wall.

use std::collections::BTreeMap;

use super::{At, Table, creatures, lands, limits};
use crate::content::{Barrier, Heightmap, Map, Path, Spawn};
use crate::island::Layout;
use crate::{LandId, Length, Point, Rect};

const IN_A_WALL: &str =
    "is in a wall, in water or in a solid prop, or too near one; move it to open ground";

pub(super) fn check(root: &mut At<'_>) {
    for (id, kind) in &root.content.tiles {
        let mut table = root.table(Table::Tile);
        let mut at = table.key(id);
        blocks(&mut at, kind.blocks);
        at.key("height").millimetres(kind.height, 0..=20_000);
    }
    for (id, path) in &root.content.paths {
        let mut table = root.table(Table::Path);
        let mut at = table.key(id);
        at.key("points").require(path.points.len() >= 2, "a path needs two points or more");
        at.each("points", &path.points, limits::LIST, |at, &point| lands::place(at, point));
    }
}

pub(super) fn blocks(at: &mut At<'_>, blocks: Barrier) {
    let is_sound = blocks == Barrier::NONE
        || blocks.stops(Barrier::FEET) && (blocks | Barrier::ALL) == Barrier::ALL;
    at.key("blocks").require(is_sound, "whatever blocks anything must block \"feet\" too");
}

/// A length that must be on the grid of solid things.
pub(super) fn on_the_grid(at: &mut At<'_>, length: Length, most: Length) -> bool {
    at.range(length, Rect::GRID..=most)
        && at.require(
            length.bits() % Rect::GRID.bits() == 0,
            format_args!("must be a multiple of {} m, not {length}", Rect::GRID),
        )
}

pub(super) fn map(land: &mut At<'_>, map: &Map) {
    let content = land.content;
    if on_the_grid(&mut land.key("tile"), map.tile, Length::metres(16)) {
        let (rect, world) = (map.rect(), Rect::from(Point::MIDDLE).grown(Length::metres(256)));
        let (size, key) = (rect.size(), if map.at == Point::MIDDLE { "map" } else { "map_at" });
        let rule = format_args!(
            "is {} by {} m, and must stay within 256 m of the land's middle; make it or its `tile` smaller",
            size.x, size.z
        );
        land.key(key).require(world.encloses(&rect), rule);
    }
    let mut at = land.key("map");
    for id in &map.palette {
        at.refers(Table::Tile, id.0, content.tiles.get(id));
    }
    let is_sound = |layer: &Vec<u8>| {
        (layer.is_empty() || layer.len() == map.columns as usize * map.rows as usize)
            && layer.iter().all(|&number| usize::from(number) <= map.palette.len())
    };
    at.require(
        [&map.floors, &map.walls, &map.roofs].into_iter().all(is_sound),
        "has a malformed layer",
    );
    if let Some(Heightmap { columns, greys }) = &map.heights {
        let sides = 1..=Heightmap::MOST_PIXELS as usize;
        let (columns, pixels) = (*columns as usize, greys.len());
        let is_sound = sides.contains(&columns)
            && pixels % columns == 0
            && sides.contains(&(pixels / columns));
        land.key("heights").require(is_sound, "is malformed");
    }
}

/// What stands in each land. It is asked only of content that has no other fault.
pub(super) fn placings(root: &mut At<'_>) {
    let content = root.content;
    let layouts =
        BTreeMap::from_iter(content.lands.keys().map(|&id| (id, Layout::of(content, id))));
    let stands = |at: &mut At<'_>, land: LandId, place: Point| {
        let map = content.lands[&land].map.as_ref().filter(|map| !map.is_inset);
        at.require(map.is_none_or(|map| map.rect().contains(place)), "is off the land's map")
            && at.require(layouts[&land].is_clear(place, place), IN_A_WALL)
    };
    for (id, land) in &content.lands {
        let mut table = root.table(Table::Land);
        let mut at = table.key(id);
        let rule = format_args!(
            "players appear at {}, which is not open ground; give the map a `start` object, or set `start`",
            land.start
        );
        let is_mapped = land.map.as_ref().map_or(land.start == Point::MIDDLE, |map| {
            map.rect().contains(land.start) || map.is_inset && land.start == Point::MIDDLE
        });
        at.key("start").require(is_mapped && layouts[id].is_clear(land.start, land.start), rule);
        let (count, most) = (layouts[id].props.watched.len(), limits::FEW_ROWS);
        at.require(
            count <= most,
            format_args!("has {count} props that ask who is inside, and the most is {most}"),
        );
    }
    for (id, gate) in &content.gates {
        let mut table = root.table(Table::Gate);
        let (mut at, exit) = (table.key(id), content.world.gate_exit);
        let rule = format_args!("travellers come out {exit} m from it, and a wall is in the way");
        _ = stands(&mut at.key("at"), gate.land, gate.at)
            && at
                .key(if gate.facing.is_some() { "facing" } else { "at" })
                .require(layouts[&gate.land].has_room(gate, exit), rule);
    }
    for (index, row) in content.npc_spawns.iter().enumerate() {
        stands(&mut root.table(Table::NpcSpawn).key(index).key("at"), row.land, row.at);
    }
    for (index, row) in content
        .spawns
        .iter()
        .enumerate()
        .filter(|(_, row)| content.is_laid_out(row.land) || row.patrol.is_some())
    {
        let mut table = root.table(Table::Spawn);
        let mut at = table.key(index);
        if stands(&mut at.key("at"), row.land, row.at) {
            spawn(&mut at, row, &layouts[&row.land]);
        }
    }
}

fn spawn(at: &mut At<'_>, row: &Spawn, layout: &Layout) {
    let (content, path) = (at.content, row.patrol.map(|id| &at.content.paths[&id]));
    let leash = content.monsters[&row.monster].leash;
    let round = Vec::from_iter([row.at].into_iter().chain(path.into_iter().flat_map(Path::round)));
    let lap = Vec::from_iter(round.iter().chain(round.get(1)).copied());
    let rule = format_args!("its path must stay within {} m of its home", Path::FURTHEST);
    at.key("patrol").require(round.iter().all(|&point| row.at.within(Path::FURTHEST, point)), rule);
    for leg in lap.windows(2) {
        let is_open =
            !layout.fixed.crosses(leg[0], leg[1], crate::terrain::LINE_CLEARANCE, Barrier::FEET);
        if !at
            .key("patrol")
            .require(is_open, format_args!("a wall is in the way from {} to {}", leg[0], leg[1]))
        {
            break;
        }
    }
    let sees = |eye: Point, place: Point| !layout.shut.parts(eye, place, Barrier::SIGHT);
    let is_exposed = |(place, spread): (Point, Length)| {
        let nearest = lap.windows(2).map(|leg| place.nearest_on_line(leg[0], leg[1]));
        nearest.chain([row.at]).any(|eye| eye.within(leash + spread, place) && sees(eye, place))
    };
    if let Some(danger) = creatures::danger(content, row, is_exposed) {
        let rule =
            format_args!("its {leash} m leash covers a safe place, with no wall between: {danger}");
        at.key("at").require(false, rule);
    }
}
