//! Finds a map's layers, and paints those of tiles.

use std::collections::btree_map::{BTreeMap, Entry};

use waystone_core::content::{Map, TileShape};

use super::canvas::{Brush, Canvas};
use super::kinds::{Kind, Kinds, LONGEST_NAME};
use super::library::{Tilesets, unflipped};
use super::limits::Allowance;
use super::xml::{Attribute, Element};
use super::{Flaw, data};

/// A layer of tiles or of objects.
pub(super) struct Layer<'a, 'n> {
    pub(super) element: &'a Element,
    /// In pixels, with its groups'.
    pub(super) offset: [f64; 2],
    /// Its class and its name, and then those of each group round it.
    names: &'n [&'a Attribute],
}

/// Visits the layers in `group`, lowest first. Hidden ones count, since people hide collision.
pub(super) fn visit<'a>(
    group: &Layer<'a, '_>,
    each: &mut dyn FnMut(&Layer<'a, '_>) -> Result<(), Flaw>,
) -> Result<(), Flaw> {
    let is_layer = |it: &&Element| matches!(&*it.name, "layer" | "objectgroup" | "group");
    for element in group.element.children.iter().filter(is_layer) {
        let own = [element.class(), element.get("name")].into_iter().flatten();
        let own = own.filter(|name| name.value.len() <= LONGEST_NAME);
        let names = Vec::from_iter(own.chain(group.names.iter().copied()));
        let [x, y] =
            [element.real("offsetx")?, element.real("offsety")?].map(|it| it.unwrap_or(0.0));
        let layer =
            Layer { element, offset: [group.offset[0] + x, group.offset[1] + y], names: &names };
        if *element.name == *"group" { visit(&layer, each)? } else { each(&layer)? }
    }
    Ok(())
}

impl<'a> Layer<'a, '_> {
    /// The group of all a map's layers.
    pub(super) fn root(element: &'a Element) -> Self {
        Self { element, offset: [0.0; 2], names: &[] }
    }
}

/// The width and height of a map, a layer or a chunk.
pub(super) fn size(element: &Element) -> Result<[u32; 2], Flaw> {
    let [columns, rows]: [u64; 2] = [element.needed("width")?, element.needed("height")?];
    let most = Map::MOST_TILES;
    if [columns, rows].iter().all(|side| (1..=most.into()).contains(side)) {
        return Ok([columns as u32, rows as u32]);
    }
    let why = format!(
        "this {} is {columns} by {rows} tiles, and each side must be from 1 to {most}",
        element.name
    );
    Err(Flaw::new(&element.span, why).help("in Tiled, use Map > Resize Map"))
}

/// A layer's data or one of its chunks, with its first column and row, and its size.
type Block<'a> = (&'a Element, [i64; 2], [u32; 2]);

pub(super) struct Painter<'a> {
    pub(super) canvas: Canvas,
    pub(super) kinds: &'a mut Kinds,
    pub(super) tilesets: &'a Tilesets,
    /// The size of a tile.
    pub(super) pixels: [f64; 2],
}

impl Painter<'_> {
    /// Paints the layers of `map`, if there is room to unpack them all.
    pub(super) fn paint_all(&mut self, map: &Element, room: &mut Allowance) -> Result<(), Flaw> {
        visit(&Layer::root(map), &mut |layer| {
            let mut blocks = self.blocks(layer)?.into_iter();
            blocks.try_for_each(|(block, _, [x, y])| room.spend((x * y * 4) as usize, &block.span))
        })?;
        visit(&Layer::root(map), &mut |layer| self.paint(layer))
    }

    fn blocks<'a>(&self, layer: &Layer<'a, '_>) -> Result<Vec<Block<'a>>, Flaw> {
        let Some(data) = layer.element.all("data").next() else { return Ok(Vec::new()) };
        let mut blocks = Vec::new();
        for chunk in data.all("chunk") {
            let corner = [chunk.needed::<i32>("x")?, chunk.needed("y")?].map(i64::from);
            blocks.push((chunk, corner, size(chunk)?));
        }
        if blocks.is_empty() && !self.canvas.is_infinite() {
            blocks.push((data, [0, 0], size(layer.element)?));
        }
        Ok(blocks)
    }

    fn paint(&mut self, layer: &Layer<'_, '_>) -> Result<(), Flaw> {
        let Some(data) = layer.element.all("data").next() else { return Ok(()) };
        // A nudge of half a tile or less is for looks, and moves nothing.
        let shift = [0, 1].map(|axis| {
            let tiles = layer.offset[axis] / self.pixels[axis];
            (tiles.abs() - 0.5).ceil().max(0.0).copysign(tiles) as i64
        });
        let meant = layer.names.iter().find_map(|name| self.kind_in(layer, name));
        // A row called `wall` may have another shape, and `walls` still means that row.
        let meant = meant.or_else(|| self.kinds.get(layer.element.word("name")));
        // Keyed by class, since a layer may hold millions of different numbers.
        let mut brushes = BTreeMap::new();
        for (block, corner, [columns, rows]) in self.blocks(layer)? {
            let count = (columns * rows) as usize;
            let mut last = None;
            for (gid, index) in data::gids(data, block, count)?.into_iter().zip(0..) {
                let brush = match last {
                    _ if unflipped(gid) == 0 => continue,
                    Some((same, brush)) if same == gid => brush,
                    _ => {
                        let class = self.tilesets.class(gid);
                        match brushes.entry(class.map(std::ptr::from_ref)) {
                            Entry::Occupied(known) => *known.get(),
                            Entry::Vacant(new) => *new.insert(self.brush(layer, meant, class)?),
                        }
                    }
                };
                last = Some((gid, brush));
                let x = corner[0] + shift[0] + i64::from(index % columns);
                let y = corner[1] + shift[1] + i64::from(index / columns);
                self.canvas.paint([x, y], brush, &block.span)?;
            }
        }
        Ok(())
    }

    /// What paints a tile of `class`, in a layer whose names mean `meant`.
    fn brush(
        &mut self,
        layer: &Layer<'_, '_>,
        meant: Option<Kind>,
        class: Option<&Attribute>,
    ) -> Result<Brush, Flaw> {
        let kind = class.and_then(|class| self.kind_in(layer, class)).or(meant);
        if kind.is_none() {
            let mut names = class.into_iter().chain(layer.names.iter().copied());
            names.try_for_each(|name| self.kinds.refuse_typo(name))?;
        }
        self.canvas.brush(kind.unwrap_or(self.kinds.floor()), &layer.element.span)
    }

    /// The kind that `name` means, if `layer` may hold it.
    fn kind_in(&self, layer: &Layer<'_, '_>, name: &Attribute) -> Option<Kind> {
        let own = layer.element.word("name");
        let is_walls = ["walls", "collision"].iter().any(|it| own.eq_ignore_ascii_case(it));
        self.kinds.get(&name.value).filter(|kind| !is_walls || kind.shape == TileShape::Wall)
    }
}
