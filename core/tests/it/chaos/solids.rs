//! Nobody is in a wall, or has gone through one. It goes by rectangles, and not by the rules' own grid.

use waystone_core::content::Barrier;
use waystone_core::{Event, Length, Point, Rect, UnitId, Zone};

/// Everything that stops feet.
pub(crate) fn solids(zone: &Zone) -> Vec<Rect> {
    let island = zone.island();
    let tiles = island.land().map.iter().flat_map(|map| map.tiles(island.content()));
    let props =
        island.props().iter().filter(|it| !(it.is_door && zone.prop_state(it.id).unwrap().is_open));
    let all = (tiles.map(|(rect, kind)| (rect, kind.blocks)))
        .chain(props.map(|prop| (prop.rect, prop.blocks)))
        .chain(zone.structures().map(|(_, it)| (it.rect, it.stops())));
    all.filter(|(_, blocks)| blocks.stops(Barrier::FEET)).map(|(rect, _)| rect).collect()
}

pub(super) fn nobody_is_in_a_wall(zone: &Zone) {
    let solids = solids(zone);
    for unit in zone.units() {
        let wall = solids
            .iter()
            .find(|it| it.grown(Length::millimetres(230)).contains(unit.body.position));
        assert_eq!(wall, None, "at tick {}: {unit:?}", zone.tick());
    }
}

/// `events` are those of the one step from `before` to `after`.
pub(super) fn nobody_went_through_a_wall(before: &Zone, after: &Zone, events: &[Event]) {
    let earlier = solids(before);
    let mut lasting = solids(after);
    lasting.retain(|rect| earlier.contains(rect));
    for unit in after.units().filter(|_| !lasting.is_empty()) {
        let Some(from) = before.unit(unit.id).map(|it| it.body.position) else { continue };
        // These end one line and begin another, at a place that no event gives.
        let has_turned = |event: &Event| match *event {
            Event::Respawned { player, .. } | Event::Arrived { player, .. } => {
                unit.id == UnitId::Player(player)
            }
            Event::CameHome { monster }
            | Event::Revived { monster }
            | Event::KnockedBack { monster, .. } => unit.id == UnitId::Monster(monster),
            Event::Shoved { unit: id, .. } | Event::Nudged { unit: id, .. } => unit.id == id,
            _ => false,
        };
        let (way, near) = (unit.body.position - from, Length::metres(2));
        if way == Point::MIDDLE || events.iter().any(has_turned) {
            continue;
        }
        for wall in lasting.iter().filter(|wall| wall.grown(near).contains(from)) {
            let is_crossed = (0..=32).any(|step| wall.contains(from + way.scaled(step, 32)));
            assert!(
                !is_crossed,
                "at tick {}, from {from} through {wall:?}: {unit:?}",
                after.tick()
            );
        }
    }
}
