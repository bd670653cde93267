//! Bakes maps drawn in Tiled: tiles into a [`Map`], and objects into rows of the usual tables.

mod assets;
mod canvas;
mod classes;
mod data;
mod frame;
mod heights;
mod kinds;
mod layers;
mod library;
mod limits;
mod object;
mod rows;
pub(crate) mod tiled;
mod values;
mod xml;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

pub(crate) use assets::{Assets, too_large};
pub(crate) use limits::ASSET_BYTES;
use waystone_core::content::{Map, TileKind};
use waystone_core::{Length, Point, TileId};

use self::assets::Location;
use self::canvas::Canvas;
use self::classes::Class;
use self::frame::Frame;
use self::kinds::Kinds;
use self::layers::{Layer, Painter};
use self::library::{Library, Tilesets};
use self::limits::Allowance;
use self::object::Object;
use self::rows::{Rows, Thing};
use self::xml::Element;
use crate::read::{Reader, Row, Value};
use crate::report::{Findings, Span};
use crate::tables::Land;

/// A fault that stops the reading of a map, or of one object.
#[derive(Clone)]
struct Flaw {
    span: Span,
    message: String,
    help: Option<String>,
}

impl Flaw {
    fn new(span: &Span, message: impl Display) -> Self {
        Self { span: span.clone(), message: message.to_string(), help: None }
    }

    /// Something that Tiled would not have written.
    fn damage(span: &Span, message: impl Display) -> Self {
        Self::new(span, message).help("restore the file, or open it in Tiled and save it again")
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// One land's map.
pub(crate) struct Baked {
    pub(crate) map: Map,
    /// The number of its file.
    pub(crate) file: usize,
    /// Its objects, as the root of a TOML file.
    pub(crate) tables: Value<'static>,
    /// Whether no object was left out for a fault.
    pub(crate) is_whole: bool,
    /// Its `start` objects.
    pub(crate) starts: Vec<(Point, Span)>,
}

/// Bakes the maps of one game.
pub(crate) struct Baker<'a, 'b> {
    library: Library<'a, 'b>,
    tiles: &'a mut BTreeMap<TileId, TileKind>,
    kinds: Kinds,
    props: BTreeSet<String>,
    objects: Allowance,
    unpacked: Allowance,
    /// Where flaws were reported, since many objects may share one template's.
    reported: BTreeSet<(usize, usize)>,
}

/// A map's file, opened.
struct Drawing {
    at: Location,
    root: Element,
    tilesets: Tilesets,
}

impl<'a, 'b> Baker<'a, 'b> {
    /// `props` is the ids of the kinds of prop. The built-in kinds that maps use join `tiles`.
    pub(crate) fn new(
        findings: &'a mut Findings<'b>,
        assets: &'a mut Assets,
        tiles: &'a mut BTreeMap<TileId, TileKind>,
        props: BTreeSet<String>,
    ) -> Self {
        let (library, kinds) = (Library::new(findings, assets), Kinds::new(tiles));
        let (objects, unpacked) = (Allowance::objects(), Allowance::unpacked());
        Self { library, tiles, kinds, props, objects, unpacked, reported: BTreeSet::new() }
    }

    /// The map that `land` calls `name`, or `None` if a fault has been reported.
    pub(crate) fn bake(&mut self, land: &Land, name: &Row<String>) -> Option<Baked> {
        if self.is_overdrawn() {
            return None;
        }
        let at = self.locate(name)?;
        at.and_then(|at| self.read(land, at, &name.span)).map_err(|flaw| self.report(flaw)).ok()
    }

    fn is_overdrawn(&self) -> bool {
        [&self.objects, &self.unpacked, &self.library.nodes].iter().any(|it| it.is_overdrawn())
    }

    fn locate(&self, Row { value, span, .. }: &Row<String>) -> Option<Result<Location, Flaw>> {
        Some(Location::of(self.library.findings.text(span.file)).follow(value.as_ref()?, span))
    }

    fn report(&mut self, Flaw { span, message, help }: Flaw) {
        if self.reported.insert((span.file, span.bytes.start)) {
            self.library.findings.add(Some(span), message, || help);
        }
    }

    fn read(&mut self, land: &Land, at: Location, span: &Span) -> Result<Baked, Flaw> {
        let mut root = self.library.open(&at, span, "map")?;
        if let Some(other) = root.get("orientation").filter(|it| *it.value != *"orthogonal") {
            let why = format!("this map is {}, and only orthogonal ones are read", other.value);
            let help = "in Tiled's Map Properties, set Orientation to Orthogonal";
            return Err(Flaw::new(&other.span, why).help(help));
        }
        let side = |name| root.needed::<std::num::NonZeroU32>(name).map(|it| f64::from(it.get()));
        let pixels = [side("tilewidth")?, side("tileheight")?];
        let size = (root.word("infinite") != "1").then(|| layers::size(&root)).transpose()?;
        let tilesets = self.library.tilesets(&mut root, &at)?;

        let (canvas, kinds) = (Canvas::new(size), &mut self.kinds);
        let mut painter = Painter { canvas, kinds, tilesets: &tilesets, pixels };
        painter.paint_all(&root, &mut self.unpacked)?;
        let (mut map, first_tile) = painter.canvas.finish().ok_or_else(|| {
            Flaw::new(&root.span, "this map is infinite and has no tiles, so it has no size")
                .help("paint its floor, or turn off Infinite in Tiled's Map Properties")
        })?;
        kinds::add_built_in(&map.palette, self.tiles);
        map.at = land.map_at.unwrap_or_default();
        map.tile = land.tile.unwrap_or(Length::metres(1));
        map.is_inset = land.radius.is_some();
        if let Some((name, at)) = land.heights.as_ref().and_then(|it| Some((it, self.locate(it)?)))
        {
            let bytes = at.and_then(|at| self.library.assets.read(&at, &name.span));
            let read = bytes.and_then(|it| heights::read(&it, &name.span, &mut self.unpacked));
            map.heights = read.map_err(|flaw| self.report(flaw)).ok();
        }
        let frame = Frame::new(&map, first_tile, pixels);
        self.place_objects(land, &Drawing { at, root, tilesets }, map, frame)
    }

    fn place_objects(
        &mut self,
        land: &Land,
        drawing: &Drawing,
        map: Map,
        frame: Frame,
    ) -> Result<Baked, Flaw> {
        let Self { library, props, objects, .. } = self;
        let (paths, tables, starts) = Default::default();
        let mut rows = Rows { land: land.id, props, objects, paths, tables, starts };
        let (mut classed, mut flaws) = (Vec::new(), Vec::new());
        // Paths are found first, since a spawn may refer to a later one.
        layers::visit(&Layer::root(&drawing.root), &mut |layer| {
            for element in layer.element.all("object") {
                let template = element.get("template").map(|it| library.template(&drawing.at, it));
                let template = template.transpose()?;
                let object = Object::new(element, template.as_deref(), &drawing.tilesets)?;
                let Some(class) = object.class() else { continue };
                rows.objects.spend(1, &element.span)?;
                match Class::named(&class) {
                    Ok(class) => {
                        if class == Class::Path {
                            let id = rows::path_id(land.id, &object).text;
                            rows.paths.insert(element.word("id").into(), id);
                        }
                        classed.push((class, element, template, frame.moved(layer.offset)));
                    }
                    Err(flaw) => flaws.push(flaw),
                }
            }
            Ok(())
        })?;
        let mut is_whole = flaws.is_empty();
        for (class, element, template, frame) in classed {
            let object = Object::new(element, template.as_deref(), &drawing.tilesets)?;
            let added = class.properties(&object, library.findings).and_then(|properties| {
                let Some(properties) = properties else { return Ok(false) };
                let mut reader = Reader::of_a_map(library.findings, element.span.file);
                rows.add(&Thing { class, object, properties, frame }, &mut reader)
            });
            is_whole &= added.map_err(|flaw| flaws.push(flaw)) == Ok(true);
            if rows.objects.is_overdrawn() {
                break;
            }
        }
        let (Rows { tables, starts, .. }, span) = (rows, &drawing.root.span);
        let tables = tables.into_iter().map(|(name, rows)| (name, values::list(rows, span)));
        flaws.into_iter().for_each(|flaw| self.report(flaw));
        Ok(Baked { map, file: span.file, tables: values::table(tables, span), is_whole, starts })
    }
}
