//! Checks of lands and of the gates between them.

use super::{At, Table, limits, looks, maps, props};
use crate::content::{Gate, Land, LandKind};
use crate::{GateId, LandId, Point, Ratio};

pub(super) fn check(root: &mut At<'_>) {
    for (&id, row) in &root.content.lands {
        land(&mut root.table(Table::Land).key(id), id, row);
    }
    for (&id, row) in &root.content.gates {
        gate(&mut root.table(Table::Gate).key(id), id, row);
    }
}

/// A place must be well inside the terrain's grid.
pub(super) fn place(at: &mut At<'_>, place: Point) {
    // A map may run to the grid's very edge.
    let most =
        if at.content.lands.values().any(|land| land.map.is_some()) { 255_500 } else { 230_000 };
    _ = at.millimetres(place.x, -most..=most) && at.millimetres(place.z, -most..=most);
}

fn land(at: &mut At<'_>, id: LandId, land: &Land) {
    at.name(&land.name);
    let relief = &land.relief;
    at.key("radius").millimetres(relief.radius, 30_000..=240_000);
    at.key("hills").millimetres(relief.hills, 0..=60_000);
    at.key("woods").range(relief.woods, Ratio(0)..=Ratio::ONE);
    at.key("wading").millimetres(relief.wading, 0..=2_000);
    at.each("trees", &relief.trees, limits::TREES, |at, &tree| place(at, tree));
    land.map.iter().for_each(|map| maps::map(at, map));
    looks::land(&mut at.key("look"), &land.look);
    if land.kind == LandKind::Dungeon {
        let has_exit = at.content.way_out(id).is_some();
        at.key("kind").require(has_exit, "a dungeon needs a gate out, to an open land");
    }
}

fn gate(at: &mut At<'_>, id: GateId, gate: &Gate) {
    let content = at.content;
    at.key("land").land(gate.land);
    place(&mut at.key("at"), gate.at);
    if let Some(twin) =
        at.key("twin").refers(Table::Gate, gate.twin.0, content.gates.get(&gate.twin))
    {
        let (name, back) = (gate.twin, twin.twin);
        // A twin whose own twin is misspelt has a fault of its own.
        let leads_back = back == id || !content.gates.contains_key(&back);
        at.key("twin").require(
            leads_back,
            format_args!("`{name}` must lead back here, but its twin is `{back}`"),
        );
        at.key("twin").require(twin.land != gate.land, "a gate's twin must be in another land");
    }
    let world = &content.world;
    props::requirement(at, &gate.needs);
    let start = content.start_of(gate.land);
    let what = if start == Point::MIDDLE { "middle" } else { "start" };
    let rule = format_args!("covers the land's {what}, where players appear");
    at.key("at").require(!gate.at.within(world.gate_reach, start), rule);
    // Far enough apart that nobody who comes out of one is in the other.
    let apart = world.gate_exit + world.gate_reach;
    for (name, other) in content.gates.range(..id).filter(|(_, other)| other.land == gate.land) {
        let rule = format_args!("overlaps gate `{name}`: gates must be more than {apart} m apart");
        at.key("at").require(!gate.at.within(apart, other.at), rule);
    }
}
