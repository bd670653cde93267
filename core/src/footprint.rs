//! The ground that a shape covers. The rules hit, and the viewer draws, the same [`Footprint`].

use serde::{Deserialize, Serialize};

use crate::content::{Anchor, Shape, Strike};
use crate::{Angle, Length, Point};

/// A patch of ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are explained by their variants")]
pub enum Footprint {
    /// A circle.
    Circle { centre: Point, radius: Length },
    /// A cone from its tip, of so many degrees in all.
    Cone { from: Point, heading: Angle, length: Length, degrees: u32 },
    /// A strip from the middle of one end.
    Line { from: Point, heading: Angle, length: Length, width: Length },
}

impl Default for Footprint {
    fn default() -> Self {
        Self::Circle { centre: Point::MIDDLE, radius: Length::ZERO }
    }
}

impl Footprint {
    /// Whether it touches a body of radius `size` that stands at `place`.
    pub fn touches(&self, place: Point, size: Length) -> bool {
        match *self {
            Self::Circle { centre, radius } => centre.within(radius + size, place),
            Self::Cone { from, heading, length, degrees } => {
                let half = (degrees.min(360) << 15) / 360;
                let off = Angle::toward(from, place).0.wrapping_sub(heading.0) as i16;
                let on_edge = |turn: u16| {
                    let end = from + heading.turned(Angle(turn)).step(length);
                    place.within(size, place.nearest_on_line(from, end))
                };
                from.within(length + size, place)
                    && (u32::from(off.unsigned_abs()) <= half
                        || on_edge(half as u16)
                        || on_edge((half as u16).wrapping_neg()))
            }
            Self::Line { from, heading, length, width } => {
                let (unit, way) = (heading.step(Length::metres(1)), place - from);
                let [along, across] =
                    [unit, unit.sideways()].map(|axis| Length::saturate(axis.dot(way) >> 16));
                (-size..=length + size).contains(&along)
                    && across.abs() <= width.scaled(1, 2) + size
            }
        }
    }

    /// A circle that holds all of it.
    #[doc(hidden)]
    pub fn bounds(&self) -> (Point, Length) {
        match *self {
            Self::Circle { centre, radius } => (centre, radius),
            Self::Cone { from, length, .. } => (from, length),
            Self::Line { from, length, width, .. } => (from, length + width),
        }
    }
}

/// Where a cast is made from, and what it is aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Placement {
    pub(crate) from: Point,
    pub(crate) heading: Angle,
    /// The point or the target that it is aimed at, or else the end of its reach.
    pub(crate) point: Point,
    /// Its reach from the caster's centre.
    pub(crate) length: Length,
}

impl Placement {
    pub(crate) fn new(from: Point, yaw: Angle, aim: Option<Point>, length: Length) -> Self {
        let heading = aim.filter(|&aim| aim != from).map_or(yaw, |aim| Angle::toward(from, aim));
        Self { from, heading, point: aim.unwrap_or(from + yaw.step(length)), length }
    }

    /// The ground that a step covers, if its shape covers any.
    pub(crate) fn footprint(&self, step: &Strike<'_>) -> Option<Footprint> {
        let Self { from, heading, point, length } = *self;
        match step.shape {
            Shape::Circle(radius) => {
                let centre = if step.at == Anchor::Caster { from } else { point };
                Some(Footprint::Circle { centre, radius })
            }
            Shape::Cone(degrees) => Some(Footprint::Cone { from, heading, length, degrees }),
            Shape::Line(width) => Some(Footprint::Line { from, heading, length, width }),
            Shape::Caster | Shape::Unit | Shape::Projectile(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FROM: Point = Point::metres(10, 10);

    fn touches(footprint: Footprint, x: i32, z: i32, size: i32) -> bool {
        footprint.touches(FROM + Point::millimetres(x, z), Length::millimetres(size))
    }

    #[test]
    fn a_cone_touches_what_is_within_its_angle_or_overlaps_an_edge() {
        let cone = |degrees| Footprint::Cone {
            from: FROM,
            heading: Angle::SOUTH,
            length: Length::metres(4),
            degrees,
        };
        for side in [-1, 1] {
            assert!(touches(cone(90), side * 1900, 2000, 0));
            assert!(!touches(cone(90), side * 2100, 2000, 0));
            assert!(touches(cone(90), side * 2100, 2000, 100));
        }
        assert!(touches(cone(90), 0, 3990, 0) && !touches(cone(90), 0, 4010, 0));
        assert!(touches(cone(90), 0, 0, 0) && !touches(cone(90), 0, -100, 0));
        assert!(touches(cone(360), 0, -3000, 0));
    }

    #[test]
    fn a_line_has_square_ends() {
        let (length, width) = (Length::metres(6), Length::metres(2));
        let line = Footprint::Line { from: FROM, heading: Angle::EAST, length, width };
        assert!(touches(line, 5990, 990, 0) && touches(line, 10, -990, 0));
        assert!(!touches(line, 6010, 0, 0) && !touches(line, -10, 0, 0));
        assert!(!touches(line, 3000, 1010, 0) && touches(line, 3000, 1400, 500));
    }
}
