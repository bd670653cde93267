//! Turns objects into the rows that a TOML file would have, so that one reader checks both.

use std::collections::{BTreeMap, BTreeSet};

use waystone_core::{Point, Word};

use super::Flaw;
use super::classes::{Class, NEEDS};
use super::frame::{Frame, turned};
use super::limits::Allowance;
use super::object::{Object, Property, Shape, Written};
use super::values::{self, Made};
use super::xml::Attribute;
use crate::read::Reader;
use crate::report::Span;

type Entry = (&'static str, Made);

/// An object whose class and properties are known.
pub(super) struct Thing<'a> {
    pub(super) class: Class,
    pub(super) object: Object<'a>,
    pub(super) properties: BTreeMap<&'static str, Property>,
    /// With its layer's offset.
    pub(super) frame: Frame,
}

impl Thing<'_> {
    fn span(&self) -> &Span {
        &self.object.own.span
    }

    fn flaw(&self, why: &str) -> Flaw {
        Flaw::new(self.span(), format!("this {} {why}", self.class.name()))
    }

    fn given(&self, key: &'static str) -> Option<Entry> {
        self.properties.get(key).map(|property| (key, values::word(&property.value)))
    }

    fn needed(&self, key: &'static str) -> Result<Entry, Flaw> {
        self.given(key).ok_or_else(|| {
            let help = format!("add a custom property `{key}` that holds an id");
            self.flaw(&format!("needs the property `{key}`")).help(help)
        })
    }

    /// Its `label`, or else its Name if that is an id. A region's Name is its kind.
    fn label(&self) -> Option<Entry> {
        let name = self.object.name().filter(|name| name.text.parse::<Word>().is_ok());
        let name = name.filter(|_| self.class != Class::Region);
        self.given("label").or(name.map(|name| ("label", values::word(&name))))
    }

    fn id(&self) -> Result<Written, Flaw> {
        self.object.name().ok_or_else(|| self.flaw("needs a Name, which is its id"))
    }

    fn shape(&self) -> Result<Shape<'_>, Flaw> {
        let wanted = match (self.class, self.object.shape()?) {
            (Class::Path, shape @ Shape::Line { .. }) => return Ok(shape),
            (Class::Path, _) => "a polyline or a polygon",
            (Class::Region, Shape::Rectangle) => return Ok(Shape::Rectangle),
            (Class::Region, _) => "a rectangle",
            (_, Shape::Line { .. }) => "a point, a rectangle or a tile",
            (_, shape) => return Ok(shape),
        };
        Err(self.flaw(&format!("must be {wanted}")))
    }
}

/// The rows of one map.
pub(super) struct Rows<'a> {
    pub(super) land: Word,
    /// The kinds of prop that have a row, here or elsewhere.
    pub(super) props: &'a mut BTreeSet<String>,
    pub(super) objects: &'a mut Allowance,
    /// The id of each path, by the number that Tiled gave its object.
    pub(super) paths: BTreeMap<String, String>,
    pub(super) tables: BTreeMap<&'static str, Vec<Made>>,
    pub(super) starts: Vec<(Point, Span)>,
}

impl Rows<'_> {
    /// Adds the row of `thing`. Returns false if `reader` has reported a fault in its place.
    pub(super) fn add(
        &mut self,
        thing: &Thing<'_>,
        reader: &mut Reader<'_, '_>,
    ) -> Result<bool, Flaw> {
        let (Thing { class, object, frame, .. }, span) = (thing, thing.span());
        let shape = thing.shape()?;
        if let Shape::Line { points, is_closed } = shape {
            return self.path(thing, points, is_closed).map(|()| true);
        }
        let at = values::pair(frame.place(object.centre()?), span);
        let written = thing.given("facing").map(|(key, it)| reader.read_key::<i32>(key, &it));
        if written == Some(None) {
            return Ok(false);
        }
        // Tiled turns clockwise, and a facing the other way.
        let turn = (-object.rotation()?).round() as i32;
        let facing = written.flatten().or((turn != 0).then_some(turn));
        let angle =
            |key, degrees: Option<i32>| degrees.map(|it| (key, values::number(it.into(), span)));
        let (table, mut row, last) = match class {
            Class::Start => {
                let start = reader.read_key("start", &at);
                self.starts.extend(start.map(|start| (start, span.clone())));
                return Ok(start.is_some());
            }
            Class::Spawn => {
                let row = [thing.needed("monster")?].into_iter().chain(thing.label());
                ("spawn", row.collect(), self.patrol(thing)?)
            }
            Class::Npc => ("npc_spawn", vec![thing.needed("npc")?], angle("yaw", facing)),
            Class::Gate => {
                let needs = values::table(NEEDS.into_iter().filter_map(|it| thing.given(it)), span);
                let id = values::word(&thing.id()?);
                let row = vec![("id", id), thing.needed("twin")?, ("needs", needs)];
                ("gate", row, angle("facing", facing))
            }
            _ if matches!(shape, Shape::Spot) => {
                ("prop_spawn", self.prop(thing)?, angle("facing", facing))
            }
            _ => {
                let ground = frame.size(turned(object.size()?, turn));
                let [across, through] = turned(ground, turn);
                let is_sideways = *class == Class::Door && across < through;
                let facing = written.flatten().unwrap_or(turn + if is_sideways { 90 } else { 0 });
                // The core turns a size by the facing, and the ground must stay as it was drawn.
                let mut row = self.prop(thing)?;
                row.push(("size", values::pair(turned(ground, facing), span)));
                ("prop_spawn", row, angle("facing", Some(facing)))
            }
        };
        row.extend(
            last.into_iter().chain([("at", at), ("land", values::text(self.land.as_str(), span))]),
        );
        self.push(table, row, span);
        Ok(true)
    }

    fn push(&mut self, table: &'static str, row: Vec<Entry>, span: &Span) {
        self.tables.entry(table).or_default().push(values::table(row, span));
    }

    fn path(&mut self, thing: &Thing<'_>, points: &Attribute, loops: bool) -> Result<(), Flaw> {
        let (span, text) = (thing.span(), &points.value);
        // Length counts too, since a template's points are read again for each object.
        self.objects.spend(text.matches(',').count().max(text.len() / 100), span)?;
        let points = thing.object.points(points)?.into_iter();
        let points = values::list(points.map(|it| values::pair(thing.frame.place(it), span)), span);
        let id = values::word(&path_id(self.land, &thing.object));
        let row = vec![("id", id), ("points", points), ("loops", values::truth(loops, span))];
        self.push("path", row, span);
        Ok(())
    }

    fn patrol(&self, thing: &Thing<'_>) -> Result<Option<Entry>, Flaw> {
        let Some(Property { value, is_reference: true, .. }) = thing.properties.get("patrol")
        else {
            return Ok(thing.given("patrol"));
        };
        let id = self.paths.get(&value.text).ok_or_else(|| {
            let why = format!("`patrol` names object {}, which is no path", value.text);
            Flaw::new(&value.span, why).help("choose a polyline or a polygon whose class is `path`")
        })?;
        Ok(Some(("patrol", values::text(id, &value.span))))
    }

    /// The kind and label of a prop, a door or a region.
    fn prop(&mut self, thing: &Thing<'_>) -> Result<Vec<Entry>, Flaw> {
        let span = thing.span();
        let kind = match (thing.class, thing.given("prop")) {
            (Class::Region, _) => {
                let look = values::table([("shape", values::text("none", span))], span);
                self.kind(&thing.id()?, vec![("look", look)])
            }
            (Class::Door, None) => {
                let row =
                    vec![("door", values::truth(true, span)), ("use", values::table([], span))];
                self.kind(&Written { text: "door".into(), span: span.clone() }, row)
            }
            _ => thing.needed("prop")?,
        };
        Ok([kind].into_iter().chain(thing.label()).collect())
    }

    /// Names a kind of prop, and gives it `row` if it has none.
    fn kind(&mut self, id: &Written, mut row: Vec<Entry>) -> Entry {
        if id.text.parse::<Word>().is_ok() && self.props.insert(id.text.clone()) {
            row.push(("id", values::word(id)));
            self.push("prop", row, &id.span);
        }
        ("prop", values::word(id))
    }
}

/// A path's Name. One with none is known only to its own map, by reference.
pub(super) fn path_id(land: Word, object: &Object<'_>) -> Written {
    object.name().unwrap_or_else(|| {
        let (land, number) = (land.as_str(), object.own.word("id"));
        let room = Word::MOST_BYTES.saturating_sub(number.len() + 1);
        let text = format!("{}-{number}", &land[..land.floor_char_boundary(room)]);
        Written { text, span: object.own.span.clone() }
    })
}
