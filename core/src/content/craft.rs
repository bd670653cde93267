//! What players make from items: other items, and structures.

use waystone_kernel::tagged;

use super::{Barrier, PropLook};
use crate::{ItemId, Length, Point, PropKindId, Ratio, Ticks, Word};

tagged! {
    /// So many of one item.
    #[derive(Copy)]
    pub struct ItemCount {
        /// Which item.
        1 => pub item: ItemId,
        /// How many.
        2 => pub count: u32,
    }
}

tagged! {
    /// A way to turn items into another.
    pub struct Recipe {
        /// What players call it.
        1 => pub name: String,
        /// The materials, which must be in the bag.
        2 => pub takes: Vec<ItemCount>,
        /// The product, up to what a slot holds.
        3 => pub makes: ItemCount,
        /// How long the crafter must stand still.
        4 => pub time: Ticks,
        /// The level that it needs.
        5 => pub level: u32,
        /// The kind of prop or structure that must be in reach, if any must.
        6 => pub station: Option<Word>,
        /// The experience for making it.
        7 => pub experience: u32,
    }
}

tagged! {
    /// Something that players may build in open lands.
    pub struct StructureKind {
        /// What players call one.
        1 => pub name: String,
        /// The materials, which must be in the bag.
        2 => pub takes: Vec<ItemCount>,
        /// How far one runs east and south, before it is turned.
        3 => pub size: Point,
        /// How much damage destroys one.
        4 => pub health: u32,
        /// What it stops.
        5 => pub blocks: Barrier,
        /// How long the builder must stand still.
        6 => pub time: Ticks,
        /// The level that it needs.
        7 => pub level: u32,
        /// How many of them one player may have in one land.
        8 => pub limit: u32,
        /// The kinds of prop, one of which must cover its ground. With none, anywhere.
        9 => pub regions: Vec<PropKindId>,
        /// The share of its materials that taking down a whole one gives back.
        10 => pub refund: Ratio,
        /// Whether other players may damage it in any land, and not only where they may fight.
        11 => pub raidable: bool,
        /// How it is drawn.
        12 => pub look: PropLook,
    }
}

impl StructureKind {
    /// The longest side of any.
    pub(crate) const LARGEST: Length = Length::metres(16);
}
