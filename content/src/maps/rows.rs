//! Turns objects into the rows that a TOML file would have, so that one reader checks both.

use std::collections::{BTreeMap, BTreeSet};

use waystone_core::content::Map;
use waystone_core::{Angle, Length, Point, Word};

use super::Flaw;
use super::classes::{Class, NEEDS};
use super::limits::Allowance;
use super::object::{Object, Property, Shape, Written};
use super::values::{self, Made};
use crate::read::Reader;
use crate::report::{Findings, Span};

type Entries = Vec<(&'static str, Made)>;

/// How a map's pixels lie on its land.
pub(super) struct Frame {
    /// The pixel that is at the map's north-west corner.
    origin: [f64; 2],
    corner: [f64; 2],
    /// Of one pixel.
    metres: [f64; 2],
}

impl Frame {
    pub(super) fn new(map: &Map, first_tile: [i64; 2], pixels: [f64; 2]) -> Self {
        let metres = |it: Length| f64::from(it.bits()) / f64::from(Length::metres(1).bits());
        let corner = map.rect().min;
        Self {
            origin: [0, 1].map(|axis| first_tile[axis] as f64 * pixels[axis]),
            corner: [corner.x, corner.z].map(metres),
            metres: pixels.map(|pixels| metres(map.tile) / pixels),
        }
    }

    fn place(&self, pixel: [f64; 2], offset: [f64; 2]) -> [f64; 2] {
        let Self { origin, corner, metres } = self;
        [0, 1].map(|axis| corner[axis] + (pixel[axis] + offset[axis] - origin[axis]) * metres[axis])
    }
}

/// The rows of one map.
pub(super) struct Rows<'a> {
    pub(super) land: Word,
    pub(super) frame: Frame,
    /// The kinds of prop that have a row, here or elsewhere.
    pub(super) props: &'a mut BTreeSet<String>,
    pub(super) objects: &'a mut Allowance,
    /// The id of each path, by the number that Tiled gave its object.
    pub(super) paths: BTreeMap<String, String>,
    pub(super) tables: BTreeMap<&'static str, Vec<Made>>,
    pub(super) starts: Vec<(Point, Span)>,
}

impl Rows<'_> {
    /// Adds the row of an object in a layer with `offset`. Says whether it could.
    pub(super) fn add(
        &mut self,
        class: Class,
        object: &Object<'_>,
        offset: [f64; 2],
        findings: &mut Findings<'_>,
    ) -> Result<bool, Flaw> {
        let span = &object.own.span;
        let Some(properties) = class.properties(object, findings)? else { return Ok(false) };
        let given = |key| properties.get(key).map(|it: &Property| (key, values::word(&it.value)));
        let lacks = |what: String| Flaw::new(span, format!("this {} needs {what}", class.name()));
        let needed = |key| {
            let help = format!("add a custom property `{key}` that holds an id");
            given(key).ok_or_else(|| lacks(format!("the property `{key}`")).help(help))
        };
        let name = || object.name().ok_or_else(|| lacks("a Name, which is its id".into()));
        let shape = object.shape()?;
        refuse_shape(class, &shape, span)?;
        if let Shape::Line { points, is_closed } = shape {
            self.objects.spend(
                points.value.len().div_ceil(64).max(points.value.matches(',').count()),
                span,
            )?;
            let points = object.points(points)?.into_iter();
            let points = points.map(|it| values::pair(self.frame.place(it, offset), span));
            let id = object.name().unwrap_or_else(|| Written {
                text: path_id(self.land, object),
                span: span.clone(),
            });
            let (points, loops) = (values::list(points, span), values::truth(is_closed, span));
            self.push(
                "path",
                vec![("id", values::word(&id)), ("points", points), ("loops", loops)],
                span,
            );
            return Ok(true);
        }

        let at = values::pair(self.frame.place(object.centre()?, offset), span);
        let mut reader = Reader::of_a_map(findings, span.file);
        let facing = given("facing").map(|(key, it)| reader.read_key::<i32>(key, &it));
        if facing == Some(None) {
            return Ok(false);
        }
        // Tiled turns clockwise, and a facing the other way.
        let turn = (-object.rotation()?).round() as i32;
        let mut facing = facing.flatten().or((turn != 0).then_some(turn));
        let mut row = vec![("land", values::text(self.land.as_str(), span)), ("at", at)];
        let table = match class {
            Class::Start => {
                let start = reader.read_key("start", &row[1].1);
                self.starts.extend(start.map(|start| (start, span.clone())));
                return Ok(start.is_some());
            }
            Class::Spawn => {
                row.push(needed("monster")?);
                row.extend(properties.get("patrol").map(|it| self.patrol(it)).transpose()?);
                facing = None;
                "spawn"
            }
            Class::Npc => {
                row.push(needed("npc")?);
                row.extend(facing.take().map(|it| ("yaw", values::number(it.into(), span))));
                "npc_spawn"
            }
            Class::Gate => {
                let needs = values::table(NEEDS.into_iter().filter_map(given), span);
                row.extend([("id", values::word(&name()?)), needed("twin")?, ("needs", needs)]);
                "gate"
            }
            _ => {
                let kind = match (class, given("prop")) {
                    (Class::Region, _) => self.region(&name()?),
                    (Class::Door, None) => self.door(span),
                    _ => needed("prop")?.1,
                };
                let name = object.name().filter(|it| it.text.parse::<Word>().is_ok());
                let name = name.filter(|_| class != Class::Region);
                row.push(("prop", kind));
                row.extend(given("label").or(name.map(|name| ("label", values::word(&name)))));
                if !matches!(shape, Shape::Spot) {
                    let size = object.size()?;
                    let ground = turned(size, turn);
                    let ground = [0, 1].map(|axis| ground[axis] * self.frame.metres[axis]);
                    let [across, through] = turned(ground, turn);
                    if class == Class::Door && across < through && given("facing").is_none() {
                        facing = Some(turn + 90);
                    }
                    row.push(("size", values::pair(turned(ground, facing.unwrap_or(0)), span)));
                }
                "prop_spawn"
            }
        };
        row.extend(facing.map(|it| ("facing", values::number(it.into(), span))));
        self.push(table, row, span);
        Ok(true)
    }

    fn push(&mut self, table: &'static str, row: Entries, span: &Span) {
        self.tables.entry(table).or_default().push(values::table(row, span));
    }

    fn patrol(
        &self,
        Property { value, is_reference, .. }: &Property,
    ) -> Result<(&'static str, Made), Flaw> {
        let id = if *is_reference { self.paths.get(&value.text) } else { Some(&value.text) };
        let id = id.ok_or_else(|| {
            Flaw::new(
                &value.span,
                format!("`patrol` names object {}, which is no path", value.text),
            )
            .help("choose a polyline or a polygon whose class is `path`")
        })?;
        Ok(("patrol", values::text(id, &value.span)))
    }

    fn door(&mut self, span: &Span) -> Made {
        let id = Written { text: "door".into(), span: span.clone() };
        self.kind(&id, vec![("door", values::truth(true, span)), ("use", values::table([], span))])
    }

    fn region(&mut self, id: &Written) -> Made {
        let look = values::table([("shape", values::text("none", &id.span))], &id.span);
        self.kind(id, vec![("look", look)])
    }

    /// Names a kind of prop, and gives it `row` if it has none.
    fn kind(&mut self, id: &Written, mut row: Entries) -> Made {
        if id.text.parse::<Word>().is_ok() && self.props.insert(id.text.clone()) {
            row.push(("id", values::word(id)));
            self.push("prop", row, &id.span);
        }
        values::word(id)
    }
}

/// A path's Name. One with none is known only to its own map, by reference.
pub(super) fn path_id(land: Word, object: &Object<'_>) -> String {
    let (land, number) = (land.as_str(), object.own.word("id"));
    let room = Word::MOST_BYTES.saturating_sub(number.len() + 1);
    let made = || format!("{}-{number}", &land[..land.floor_char_boundary(room)]);
    object.name().map_or_else(made, |name| name.text)
}

/// The sides of a rectangle that is turned by the quarter nearest to `degrees`.
fn turned([x, y]: [f64; 2], degrees: i32) -> [f64; 2] {
    let step = Angle::degrees(degrees).0.wrapping_add(Angle::degrees(45).0);
    if step & Angle::degrees(90).0 == 0 { [x, y] } else { [y, x] }
}

fn refuse_shape(class: Class, shape: &Shape<'_>, span: &Span) -> Result<(), Flaw> {
    let wanted = match (class, shape) {
        (Class::Path, Shape::Line { .. }) | (Class::Region, Shape::Rectangle) => return Ok(()),
        (Class::Path, _) => "a polyline or a polygon",
        (Class::Region, _) => "a rectangle",
        (_, Shape::Line { .. }) => "a point, a rectangle or a tile",
        _ => return Ok(()),
    };
    Err(Flaw::new(span, format!("this {} must be {wanted}", class.name())))
}
