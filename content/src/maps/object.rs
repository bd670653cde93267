//! One object, with what it inherits from its template and its tile.
//!
//! Geometry here uses only the floating-point operations that IEEE 754 defines exactly, and the
//! core's own sines, so that a map bakes to the same bits everywhere.

use std::collections::BTreeMap;

use waystone_core::{Angle, Length};

use super::Flaw;
use super::library::{Template, Tileset, Tilesets};
use super::limits::PROPERTIES;
use super::xml::{self, Attribute, Element};
use crate::report::Span;

/// Longer text is cut to this, since a template's is copied for each object. No id is as long.
const LONGEST_TEXT: usize = 100;

pub(super) struct Object<'a> {
    pub(super) own: &'a Element,
    template: Option<&'a Element>,
    tile: Option<&'a Element>,
    /// Only a tile object has one.
    tileset: Option<&'a Tileset>,
}

/// Some text of an object's. What is inherited has the span of the object that inherits it.
#[derive(Clone)]
pub(super) struct Written {
    pub(super) text: String,
    pub(super) span: Span,
}

pub(super) struct Property {
    pub(super) name: Written,
    pub(super) value: Written,
    /// Whether its value is the id of another object.
    pub(super) is_reference: bool,
}

pub(super) enum Shape<'a> {
    /// A point, a tile, or a rectangle of no size.
    Spot,
    Rectangle,
    Round,
    Line {
        points: &'a Attribute,
        is_closed: bool,
    },
}

impl<'a> Object<'a> {
    pub(super) fn new(
        own: &'a Element,
        template: Option<&'a Template>,
        tilesets: &'a Tilesets,
    ) -> Result<Self, Flaw> {
        let found = match (own.whole("gid")?, template) {
            (Some(gid), _) => tilesets.find(gid),
            (None, Some(it)) => it.object.whole("gid")?.and_then(|gid| it.tilesets.find(gid)),
            (None, None) => None,
        };
        Ok(Self {
            own,
            template: template.map(|template| &template.object),
            tile: found.and_then(|(_, tile)| tile),
            tileset: found.map(|(tileset, _)| tileset),
        })
    }

    fn elements(&self) -> impl Iterator<Item = &'a Element> {
        [Some(self.own), self.template].into_iter().flatten()
    }

    fn written(&self, attribute: &Attribute) -> Written {
        let (text, own) = (&attribute.value, &self.own.span);
        let is_own =
            attribute.span.file == own.file && attribute.span.bytes.start > own.bytes.start;
        Written {
            text: text[..text.floor_char_boundary(LONGEST_TEXT)].trim().into(),
            span: if is_own { &attribute.span } else { own }.clone(),
        }
    }

    pub(super) fn class(&self) -> Option<Written> {
        self.elements().chain(self.tile).find_map(Element::class).map(|it| self.written(it))
    }

    pub(super) fn name(&self) -> Option<Written> {
        self.elements().find_map(|it| it.get("name")).map(|it| self.written(it))
    }

    /// Its properties that have a value. A member of a custom class is called `outer.inner`.
    pub(super) fn properties(&self) -> Result<Vec<Property>, Flaw> {
        // A tile's properties may be for another game, unless the tile has a class too.
        let tile = self.tile.filter(|tile| tile.class().is_some());
        let (mut all, mut room) = (BTreeMap::new(), PROPERTIES);
        for owner in [tile, self.template, Some(self.own)].into_iter().flatten() {
            self.gather(owner, "", &mut all, &mut room)?;
        }
        Ok(all.into_values().flatten().collect())
    }

    fn gather(
        &self,
        owner: &Element,
        prefix: &str,
        all: &mut BTreeMap<String, Option<Property>>,
        room: &mut usize,
    ) -> Result<(), Flaw> {
        // Tiled writes them first, and the search must not grow with a template's size.
        let list = owner.children.iter().take(PROPERTIES).find(|it| *it.name == *"properties");
        for property in list.into_iter().flat_map(|list| &list.children) {
            let too_many = format_args!("an object may have {PROPERTIES} properties");
            *room = room.checked_sub(1).ok_or_else(|| Flaw::new(&self.own.span, too_many))?;
            let Some(mut name) = property.get("name").map(|it| self.written(it)) else { continue };
            name.text = format!("{prefix}{}", name.text.to_ascii_lowercase());
            let is_reference = property.word("type") == "object";
            if property.word("type") == "class" {
                self.gather(property, &format!("{}.", name.text), all, room)?;
                continue;
            }
            let value = property.get("value").map(|it| self.written(it));
            let value = value.filter(|value| !(is_reference && value.text == "0"));
            all.insert(
                name.text.clone(),
                value.map(|value| Property { name, value, is_reference }),
            );
        }
        Ok(())
    }

    pub(super) fn shape(&self) -> Result<Shape<'a>, Flaw> {
        let children = self.elements().flat_map(|element| element.children.iter().take(PROPERTIES));
        for child in children {
            match (&*child.name, child.get("points")) {
                ("point", _) => return Ok(Shape::Spot),
                ("ellipse" | "capsule", _) if self.size()? != [0.0; 2] => return Ok(Shape::Round),
                (name @ ("polygon" | "polyline"), Some(points)) => {
                    return Ok(Shape::Line { points, is_closed: name == "polygon" });
                }
                _ => {}
            }
        }
        let is_spot = self.tileset.is_some() || self.size()? == [0.0; 2];
        Ok(if is_spot { Shape::Spot } else { Shape::Rectangle })
    }

    fn number(&self, name: &str) -> Result<f64, Flaw> {
        let element = self.elements().find(|element| element.get(name).is_some());
        Ok(element.map(|element| element.real(name)).transpose()?.flatten().unwrap_or(0.0))
    }

    /// In pixels, before it is turned.
    pub(super) fn size(&self) -> Result<[f64; 2], Flaw> {
        let size = [self.number("width")?, self.number("height")?];
        Ok(self.tileset.filter(|_| size == [0.0; 2]).map_or(size, |tileset| tileset.size))
    }

    /// In degrees, clockwise.
    pub(super) fn rotation(&self) -> Result<f64, Flaw> {
        self.number("rotation")
    }

    /// Its middle, in its layer's pixels.
    pub(super) fn centre(&self) -> Result<[f64; 2], Flaw> {
        let (size, anchor) = (self.size()?, self.tileset.map_or([0.0; 2], |it| it.anchor));
        self.place([0, 1].map(|axis| size[axis] * (0.5 - anchor[axis])))
    }

    /// The points of a line, in its layer's pixels.
    pub(super) fn points(&self, points: &Attribute) -> Result<Vec<[f64; 2]>, Flaw> {
        let point = |pair: &str| {
            let pair = pair.split_once(',').and_then(|(x, y)| xml::real(x).zip(xml::real(y)));
            self.place(pair.ok_or_else(|| points.not("pairs of numbers"))?.into())
        };
        points.value.split_ascii_whitespace().map(point).collect()
    }

    /// Where a point of it is, once it is turned and moved.
    fn place(&self, [x, y]: [f64; 2]) -> Result<[f64; 2], Flaw> {
        let unit = Length::metres(16_384);
        let step = Angle((self.rotation()? / 360.0 * 65_536.0).round() as i64 as u16).step(unit);
        let [sin, cos] = [step.x, step.z].map(|it| f64::from(it.bits()) / f64::from(unit.bits()));
        Ok([self.number("x")? + x * cos - y * sin, self.number("y")? + x * sin + y * cos])
    }
}
