//! The content of lands, items and looks.

use std::collections::BTreeMap;
use std::fmt::Display;

use waystone_core::content::{
    Clips, Colour, Equip, Figure, FigureLook, Gate, Item, ItemLook, Land, LandKind, LandLook,
    Model, Relief, Roll, Stat, Stats, TreeShape, Use, Weapon, WornSlot,
};
use waystone_core::{GateId, LandId, Length, Point, Ratio, Ticks};

use crate::released::{Plain, Serde};

released! {
    struct Item {
        name: String,
        stack: u32,
        weapon: Option<Weapon>,
        equip: Option<Equip>,
        rolls: Vec<Roll>,
        on_use: Option<Use>,
        look: ItemLook,
        value: Option<u32>,
        ..
    }
    impl Item: Plain, Default, Serde;

    struct Weapon { damage: u32, reach: Length, swing: Ticks, lands: Ticks, .. }
    impl Weapon: Plain, Copy, Default, Serde;

    struct Equip { slot: WornSlot, modifiers: Stats, .. }
    impl Equip: Plain, Default, Serde;

    enum WornSlot { MainHand, OffHand, Head, Body, Feet, .. }
    impl WornSlot: Plain, Copy, Default, Ord, Serde, Display;
    impl WornSlot {
        const ALL: &[WornSlot];
    }

    enum Stat { Damage, Health, Armour, Shield, .. }
    impl Stat: Plain, Copy, Default, Ord, Serde, Display;

    type Stats = BTreeMap<Stat, i32>;

    struct Roll { stat: Stat, min: i32, max: i32, .. }
    impl Roll: Plain, Copy, Default, Serde;

    struct Use { heal: u32, cooldown: Ticks, .. }
    impl Use: Plain, Default, Serde;

    struct Land { name: String, kind: LandKind, offset: u64, relief: Relief, look: LandLook, .. }
    impl Land: Plain, Default, Serde;

    enum LandKind { Open, Dungeon, .. }
    impl LandKind: Plain, Copy, Default, Serde;

    struct Relief {
        radius: Length,
        hills: Length,
        woods: Ratio,
        wading: Length,
        trees: Vec<Point>,
        ..
    }
    impl Relief: Plain, Default, Serde;

    struct Gate { land: LandId, at: Point, twin: GateId, .. }
    impl Gate: Plain, Default, Serde;

    struct Colour([u8; 3]);
    impl Colour: Plain, Copy, Default, Serde;

    struct LandLook {
        sky: Colour,
        fog_near: Length,
        fog_far: Length,
        sun: Colour,
        ambient: Colour,
        sea: Colour,
        glow: Ratio,
        beach: Colour,
        ground: Colour,
        rock: Colour,
        trunk: Colour,
        leaves: Colour,
        tree: TreeShape,
        ..
    }
    impl LandLook: Plain, Default, Serde;

    enum TreeShape { Leafy, Bare, Pillar, .. }
    impl TreeShape: Plain, Copy, Default, Serde;

    struct FigureLook {
        figure: Figure,
        colour: Colour,
        height: Length,
        radius: Length,
        model: Option<Model>,
        ..
    }
    impl FigureLook: Plain, Default, Serde;

    enum Figure { Person, Skeleton, Ball, .. }
    impl Figure: Plain, Copy, Default, Serde;

    struct Model { file: String, clips: Clips, hide: Vec<String>, .. }
    impl Model: Plain, Default, Serde;

    struct Clips {
        idle: Option<String>,
        walk: Option<String>,
        run: Option<String>,
        attack: Option<String>,
        death: Option<String>,
        ..
    }
    impl Clips: Plain, Default, Serde;

    struct ItemLook { icon: String, tint: Option<Colour>, scale: Ratio, model: Option<Model>, .. }
    impl ItemLook: Plain, Default, Serde;
}
