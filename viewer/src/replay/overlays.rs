//! Debug overlays on the ground: sight, leashes, targets, paths and cells.

use macroquad::math::{Vec2, Vec3, vec2};
use waystone_core::{Cell, Motion, Point, Ticks, Unit, UnitId, View, Zone};

use crate::gfx::{hex, metres};
use crate::land::{flat, point};
use crate::options::Overlay;
use crate::scene::{Marks, Scene};

/// Overlays are drawn for units this near the camera's focus, beyond the camera's own distance.
const REACH: f32 = 40.0;
/// A player keeps a target after leaving it. One that is this far away is drawn faintly.
const STALE: f32 = 15.0;
/// How far ahead the path of someone who holds a direction is drawn.
const LOOK_AHEAD: u32 = 40;

impl Overlay {
    /// Its name, what it shows, and its colour.
    pub(super) fn legend(self) -> (&'static str, &'static str, Vec3) {
        match self {
            Self::Sight => ("Sight", "How far each monster notices a player", hex(0xffe066)),
            Self::Leash => ("Leash", "How far from home each monster follows one", hex(0xff9448)),
            Self::Target => {
                ("Target", "Whom each monster chases, and each player has picked", hex(0xff5c5c))
            }
            Self::Paths => ("Paths", "Where everyone is going", hex(0x70e8ff)),
            Self::Cells => {
                ("Cells", "The cells of interest that a client here is sent", hex(0xd0a8ff))
            }
        }
    }

    pub(super) fn draw(
        self,
        scene: &mut Scene,
        view: &View,
        zone: &Zone,
        (focus, distance): (Vec2, f32),
    ) {
        let colour = self.legend().2;
        if self == Self::Cells {
            return cells(&mut scene.marks(view), focus, colour);
        }
        for unit in view.units.iter().filter(|unit| unit.is_alive()) {
            let place = |unit| scene.place(unit).map(|(place, _)| place);
            let Some(here) = place(unit.id).filter(|here| here.distance(focus) < REACH + distance)
            else {
                continue;
            };
            let (monster, target) = match unit.id {
                UnitId::Monster(id) => (view.monster(id), zone.quarry(id).map(UnitId::Player)),
                UnitId::Player(id) => (
                    None,
                    zone.interactions(id).and_then(|dealings| dealings.target).map(UnitId::Monster),
                ),
            };
            let target = target.and_then(place);
            let marks = &mut scene.marks(view);
            match (self, monster) {
                (Self::Sight, Some((_, kind))) => {
                    marks.circle(here, metres(kind.sight), colour, 0.75)
                }
                (Self::Leash, Some((home, kind))) => {
                    marks.circle(flat(home), metres(kind.leash), colour, 0.8);
                    marks.circle(flat(home), 0.12, colour, 0.8);
                    marks.line(flat(home), here, colour, 0.4);
                }
                (Self::Target, _) => match target {
                    Some(target) if target.distance(here) < STALE => {
                        marks.arrow(here, target, colour)
                    }
                    Some(target) => marks.line(here, target, colour, 0.2),
                    None => {}
                },
                (Self::Paths, _) => {
                    let mut points = vec![here];
                    points.extend(path(unit, view).into_iter().map(flat));
                    if let [before @ .., from, to] = &points[..] {
                        points[..=before.len()]
                            .windows(2)
                            .for_each(|leg| marks.line(leg[0], leg[1], colour, 0.9));
                        marks.arrow(*from, *to, colour);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Where a unit will be if it decides nothing new, by the world's own movement function.
fn path(unit: &Unit, view: &View) -> Vec<Point> {
    let (mut body, mobility) = (unit.body, view.mobility(unit.id));
    match body.motion {
        Motion::Stroll(stroll) if stroll.to != body.position => vec![stroll.to],
        Motion::Walk | Motion::Run => (1..=LOOK_AHEAD)
            .filter_map(|ahead| {
                mobility.advance(&mut body, Ticks(1), view.tick + Ticks(ahead), view.terrain());
                (ahead % 4 == 0).then_some(body.position)
            })
            .collect(),
        _ => Vec::new(),
    }
}

fn cells(marks: &mut Marks<'_>, focus: Vec2, colour: Vec3) {
    let (cell, side, sight) = (Cell::of(point(focus)), metres(Cell::SIDE), Cell::SIGHT as f32);
    let corner = (vec2(cell.column as f32, cell.row as f32) - sight) * side;
    let count = 2 * Cell::SIGHT + 1;
    for line in 0..=count {
        let alpha = if line % count == 0 { 1.0 } else { 0.6 };
        for (along, across) in [(Vec2::X, Vec2::Y), (Vec2::Y, Vec2::X)] {
            let from = corner + across * line as f32 * side;
            marks.line(from, from + along * count as f32 * side, colour, alpha);
        }
    }
}
