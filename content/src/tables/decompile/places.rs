//! Lands, gates, tiles, paths, props and structures.

use waystone_core::content::{self, Barrier, PropShape, Requirement};
use waystone_core::{LandId, Length, Point, Word};

use super::combat::rule;
use super::goods::{items, loot};
use super::{each, name, unless};
use crate::maps::tiled;
use crate::tables::craft::Structure;
use crate::tables::creature::Path;
use crate::tables::land::{Gate, Land};
use crate::tables::look::LandLook;
use crate::tables::prop::{Needs, Prop, PropLook, PropSpawn, Use};
use crate::tables::tile::{Blocked, Tile};

pub(super) fn land(id: LandId, row: &content::Land) -> Land {
    let (map, relief) = (row.map.as_ref(), &row.relief);
    Land {
        id: id.0,
        name: name(id.0, &row.name),
        kind: row.kind,
        offset: row.offset,
        map: map.map(|_| tiled::map_name(id).into()),
        tile: map.and_then(|map| unless(map.tile, Length::metres(1))),
        map_at: map.and_then(|map| unless(map.at, Point::MIDDLE)),
        heights: map.and_then(|map| map.heights.as_ref()).map(|_| tiled::heights_name(id).into()),
        radius: map.is_none_or(|map| map.is_inset).then_some(relief.radius),
        hills: Some(relief.hills),
        woods: Some(relief.woods),
        wading: relief.wading,
        trees: relief.trees.clone(),
        pvp: row.pvp,
        start: unless(row.start, Point::MIDDLE),
        building: !row.no_building,
        look: land_look(&row.look),
    }
}

fn land_look(look: &content::LandLook) -> LandLook {
    LandLook {
        sky: look.sky,
        fog_near: look.fog_near,
        fog_far: look.fog_far,
        sun: look.sun,
        ambient: look.ambient,
        sea: look.sea,
        glow: look.glow,
        beach: look.beach,
        ground: look.ground,
        rock: look.rock,
        trunk: look.trunk,
        leaves: look.leaves,
        tree: look.tree,
        sound: look.sound.clone(),
    }
}

pub(super) fn gate(id: Word, row: &content::Gate) -> Gate {
    let (land, twin, needs) = (row.land.0, row.twin.0, needs(&row.needs));
    Gate { id, land, at: row.at, twin, facing: row.facing, needs }
}

pub(super) fn needs(row: &Requirement) -> Needs {
    Needs {
        level: unless(row.level, 0),
        item: row.item.map(|id| id.0),
        quest: row.quest.map(|id| id.0),
        open: row.open,
        slain: row.slain.map(|id| id.0),
    }
}

pub(super) fn tile(id: Word, row: &content::TileKind) -> Tile {
    Tile {
        id,
        shape: Some(row.shape),
        blocks: Some(Blocked::by(row.blocks)),
        colour: Some(row.colour),
        height: Some(row.height),
    }
}

pub(super) fn path(id: Word, row: &content::Path) -> Path {
    Path { id, points: row.points.clone(), loops: row.loops }
}

pub(super) fn prop(id: Word, row: &content::PropKind) -> Prop {
    Prop {
        id,
        name: name(id, &row.name),
        size: row.size,
        blocks: Some(Blocked::by(row.blocks)),
        door: row.is_door,
        open: row.starts_open,
        r#use: row.on_use.as_ref().map(|it| Use {
            time_ms: it.time,
            needs: needs(&it.needs),
            spends: it.spends,
            loot: loot(&it.loot),
            experience: it.experience,
            uses: it.uses,
            respawn_ms: it.respawn,
            toggles: unless(it.toggles, row.is_door),
        }),
        rule: each(&row.rules, rule),
        building: !row.no_building,
        clearing: row.is_clearing,
        look: prop_look(&row.look, None),
    }
}

pub(super) fn prop_spawn(row: &content::PropSpawn) -> PropSpawn {
    let (prop, land) = (row.prop.0, Some(row.land.0));
    PropSpawn { prop, land, at: row.at, facing: row.yaw, size: row.size, label: row.label }
}

pub(super) fn structure(id: Word, row: &content::StructureKind) -> Structure {
    Structure {
        id,
        name: name(id, &row.name),
        takes: each(&row.takes, items),
        size: row.size,
        health: row.health,
        blocks: unless(row.blocks, Barrier::ALL).map(Blocked::by),
        build_ms: row.time,
        level: row.level,
        limit: row.limit,
        regions: each(&row.regions, |id| id.0),
        refund: row.refund,
        raidable: row.raidable,
        look: prop_look(&row.look, Some(PropShape::Palisade)),
    }
}

fn prop_look(look: &content::PropLook, usual: Option<PropShape>) -> PropLook {
    let shape = unless(Some(look.shape), usual).flatten();
    PropLook { shape, colour: look.colour, height: look.height, landmark: look.landmark }
}
