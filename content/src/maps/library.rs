//! Opens Tiled's files. Each tileset and template is read once, however often it is named.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::assets::{Assets, Location, has_extension};
use super::limits::Allowance;
use super::xml::{self, Attribute, Element};
use super::{Flaw, kinds};
use crate::report::{Findings, Span};
use crate::text::Text;

/// The bits of a tile's number that flip or turn its picture.
const FLIPS: u32 = 0xf000_0000;

pub(super) struct Library<'a, 'b> {
    pub(super) findings: &'a mut Findings<'b>,
    pub(super) assets: &'a mut Assets,
    pub(super) nodes: Allowance,
    tilesets: BTreeMap<Location, Result<Rc<Tileset>, Flaw>>,
    templates: BTreeMap<Location, Result<Rc<Template>, Flaw>>,
}

/// All that matters of a tileset: its pictures are never opened.
pub(super) struct Tileset {
    /// Which point of a tile object its place is, as shares of its width and height.
    pub(super) anchor: [f64; 2],
    /// The size of a tile object that gives none.
    pub(super) size: [f64; 2],
    tiles: BTreeMap<u32, Element>,
}

/// The tilesets of a map or a template, by the number of each one's first tile.
pub(super) struct Tilesets(BTreeMap<u32, Rc<Tileset>>);

pub(super) struct Template {
    pub(super) object: Element,
    pub(super) tilesets: Tilesets,
}

impl<'a, 'b> Library<'a, 'b> {
    pub(super) fn new(findings: &'a mut Findings<'b>, assets: &'a mut Assets) -> Self {
        let (tilesets, templates) = Default::default();
        Self { findings, assets, nodes: Allowance::nodes(), tilesets, templates }
    }

    /// The root of a file that is named at `span`, and must be a `kind`.
    pub(super) fn open(&mut self, at: &Location, span: &Span, kind: &str) -> Result<Element, Flaw> {
        let name = at.name();
        let as_xml = format!("in Tiled, use Save As and choose the XML {kind} format");
        if has_extension(&name, &["tmj", "tsj", "tj", "json"]) {
            return Err(Flaw::new(span, format!("a {kind} saved as JSON is not read")).help(as_xml));
        }
        let text = Rc::new(Text::decode(name, self.assets.read(at, span)?));
        let file = self.findings.add_text(Rc::clone(&text));
        let spot = |offset| Span { file, bytes: offset..offset + 1 };
        if let Some(offset) = text.undecodable {
            return Err(Flaw::damage(&spot(offset), "this file is not UTF-8"));
        }
        if text.text.trim_ascii_start().starts_with('{') {
            return Err(Flaw::new(&spot(0), format!("this {kind} is saved as JSON")).help(as_xml));
        }
        let root = xml::parse(&text.text, file, &mut self.nodes)?;
        if *root.name != *kind {
            let why = format!("this must name a Tiled {kind}, but that file is a <{}>", root.name);
            return Err(Flaw::new(span, why));
        }
        Ok(root)
    }

    /// Takes the tilesets out of the root of the file `at`.
    pub(super) fn tilesets(&mut self, root: &mut Element, at: &Location) -> Result<Tilesets, Flaw> {
        let mut tilesets = BTreeMap::new();
        for element in root.children.extract_if(.., |child| *child.name == *"tileset") {
            let first = element.needed("firstgid")?;
            let tileset = match element.get("source") {
                Some(source) => self.tileset(at.follow(&source.value, &source.span)?, source)?,
                None => Tileset::new(element)?,
            };
            tilesets.insert(first, tileset);
        }
        Ok(Tilesets(tilesets))
    }

    fn tileset(&mut self, at: Location, source: &Attribute) -> Result<Rc<Tileset>, Flaw> {
        if !self.tilesets.contains_key(&at) {
            let tileset = self.open(&at, &source.span, "tileset").and_then(Tileset::new);
            self.tilesets.insert(at.clone(), tileset);
        }
        self.tilesets[&at].clone()
    }

    /// The template that the file `from` names.
    pub(super) fn template(
        &mut self,
        from: &Location,
        name: &Attribute,
    ) -> Result<Rc<Template>, Flaw> {
        let at = from.follow(&name.value, &name.span)?;
        if !self.templates.contains_key(&at) {
            let template = self.read_template(&at, &name.span);
            self.templates.insert(at.clone(), template);
        }
        self.templates[&at].clone()
    }

    fn read_template(&mut self, at: &Location, span: &Span) -> Result<Rc<Template>, Flaw> {
        let mut root = self.open(at, span, "template")?;
        let tilesets = self.tilesets(&mut root, at)?;
        let object = root.children.into_iter().find(|child| *child.name == *"object");
        let object =
            object.ok_or_else(|| Flaw::damage(&root.span, "this template has no object"))?;
        if let Some(other) = object.get("template") {
            return Err(Flaw::damage(&other.span, "a template cannot have a template of its own"));
        }
        Ok(Rc::new(Template { object, tilesets }))
    }
}

impl Tileset {
    fn new(root: Element) -> Result<Rc<Self>, Flaw> {
        let anchor = match root.word("objectalignment") {
            "topleft" => [0.0, 0.0],
            "top" => [0.5, 0.0],
            "topright" => [1.0, 0.0],
            "left" => [0.0, 0.5],
            "center" => [0.5, 0.5],
            "right" => [1.0, 0.5],
            "bottom" => [0.5, 1.0],
            "bottomright" => [1.0, 1.0],
            _ => [0.0, 1.0],
        };
        let size =
            [root.real("tilewidth")?, root.real("tileheight")?].map(Option::unwrap_or_default);
        let tiles = root.children.into_iter().filter(|child| *child.name == *"tile");
        let tiles = tiles.map(|tile| Ok((tile.needed("id")?, tile)));
        Ok(Rc::new(Self { anchor, size, tiles: tiles.collect::<Result<_, Flaw>>()? }))
    }
}

impl Tilesets {
    /// A tile's tileset, and what that says of it, if anything.
    pub(super) fn find(&self, gid: u32) -> Option<(&Tileset, Option<&Element>)> {
        let gid = unflipped(gid);
        let (first, tileset) = self.0.range(..=gid).next_back()?;
        Some((tileset, tileset.tiles.get(&(gid - first))))
    }

    /// A tile's class, if it could name a kind.
    pub(super) fn class(&self, gid: u32) -> Option<&Attribute> {
        self.find(gid)?.1?.class().filter(|class| class.value.len() <= kinds::LONGEST_NAME)
    }
}

pub(super) fn unflipped(gid: u32) -> u32 {
    gid & !FLIPS
}
