//! Characters, lands, zones and the realm.

use std::fmt::Display;
use std::str::FromStr;
use std::{error, hash};

use waystone_core::bot::Profile;
use waystone_core::content::{
    Appearance, Barrier, MonsterKind, Pace, PlayerRules, PropKind, Requirement, Resource, Weapon,
};
use waystone_core::inventory::{Goods, Place, Serial};
use waystone_core::{
    Angle, AreaId, Body, Character, Content, Cooldown, Entity, EntityId, Flight, Footprint, Gait,
    Gateway, Interactions, Island, Length, Mobility, MonsterId, MonsterKindId, Party, PathId,
    PlayerClassId, PlayerId, Point, Power, Prop, PropId, PropKindId, PropState, QuestBook, QuestId,
    Ratio, Realm, RecipeId, Rect, Rules, SavedStatus, Sheet, SkillId, StatusId, Structure,
    StructureId, StructureKindId, Terrain, Tick, Ticks, TileId, UnitDetails, UnitId, UnitStats,
    UnknownRules, Word, Zone,
};

use crate::released::{Plain, Serde};

released! {
    enum Profile { Fight, Still, Extra, .. }

    impl Goods {
        fn serial(&self) -> Option<Serial>;
    }

    impl Place {
        fn words(self, content: &Content) -> String;
    }

    struct Character { respawn_wait: Option<Ticks>, statuses: Vec<SavedStatus>, .. }
    impl Character {
        fn is_erased(&self) -> bool;
    }

    enum Cooldown { Swing, Gate, .. }

    struct Power { weapon: u32, bonus: i32, deals: Option<Ratio>, .. }
    impl Power: Plain, Copy, Default, Serde;

    struct SavedStatus {
        status: StatusId,
        stacks: u32,
        left: Option<Ticks>,
        next: Ticks,
        power: Power,
        ..
    }
    impl SavedStatus: Plain, Copy, Default, Serde;

    struct Sheet { class: Option<PlayerClassId>, appearance: Option<Appearance>, .. }
    impl Sheet {
        fn stats(&self, content: &Content) -> UnitStats;
        fn rules(&self, content: &'a Content) -> &'a PlayerRules;
        fn level(&self, content: &Content) -> u32;
        fn resource(&self, content: &'a Content, now: Tick) -> Option<(&'a Resource, u32, u32)>;
        fn skill_for(&self, asked: SkillId, now: Tick) -> SkillId;
    }

    struct UnitStats {
        level: u32,
        max_health: u32,
        max_shield: u32,
        armour: u32,
        damage: i32,
        weapon: Weapon,
        size: Length,
        ..
    }
    impl UnitStats: Plain, Copy, Default;

    enum Footprint {
        Circle { centre: Point, radius: Length },
        Cone { from: Point, heading: Angle, length: Length, degrees: u32 },
        Line { from: Point, heading: Angle, length: Length, width: Length },
        ..
    }
    impl Footprint: Plain, Copy, Default, Serde;
    impl Footprint {
        fn touches(&self, place: Point, size: Length) -> bool;
    }

    struct Gateway { twin_facing: Option<Angle>, needs: Requirement, .. }

    impl Island {
        fn props(&self) -> &[Prop];
        fn prop(&'a self, id: PropId) -> Option<(&'a Prop, &'a PropKind)>;
    }

    struct Prop {
        id: PropId,
        kind: PropKindId,
        rect: Rect,
        yaw: Angle,
        blocks: Barrier,
        is_door: bool,
        label: Option<Word>,
        ..
    }
    impl Prop: Plain, Copy;
    impl Prop {
        fn first_state(&self) -> PropState;
    }

    struct Flight {
        departs: Tick,
        lasts: Ticks,
        heading: Angle,
        stride: Length,
        is_thrown: bool,
        ..
    }
    impl Flight: Plain, Copy, Default, Serde;
    impl Flight {
        fn covers(&self, tick: Tick) -> bool;
    }

    struct Mobility { pace: Pace, change: Option<(Tick, Pace)>, flight: Option<Flight>, .. }
    impl Mobility: Plain, Copy, Default, Serde;
    impl Mobility {
        fn at(pace: Pace) -> Mobility;
        fn speed(&self, gait: Gait) -> Length;
        fn advance(&self, body: &mut Body, ticks: Ticks, now: Tick, terrain: &Terrain);
    }

    impl QuestBook {
        generic fn taken(&'a self) -> impl Iterator<Item = QuestId>;
    }

    impl Realm {
        fn party(&self, player: PlayerId) -> Party;
    }

    struct Rect { min: Point, max: Point }
    impl Rect: Plain, Copy, Default, From<Point>, Serde;
    impl Rect {
        const GRID: Length;
        fn placed(centre: Point, size: Point, facing: Angle) -> Rect;
        fn centre(&self) -> Point;
        fn size(&self) -> Point;
        fn grown(&self, margin: Length) -> Rect;
        fn contains(&self, place: Point) -> bool;
        fn overlaps(&self, other: &Rect) -> bool;
        fn nearest(&self, place: Point) -> Point;
    }

    impl Rules: FromStr;

    impl UnknownRules: Plain, Copy, Display, error::Error;

    impl Terrain: Clone;
    impl Terrain {
        fn barrier(&self, place: Point) -> Barrier;
    }

    impl Zone {
        generic fn entity_stamps(&'a self) -> impl Iterator<Item = (EntityId, u64)>;
        generic fn structures(&self) -> impl Iterator<Item = (StructureId, &Structure)>;
        fn entity(&self, id: EntityId) -> Option<Entity>;
        fn terrain(&self) -> &Terrain;
        fn prop_state(&self, id: PropId) -> Option<PropState>;
        fn details(&self, id: UnitId) -> UnitDetails;
        fn monster(&'a self, id: MonsterId) -> Option<(Point, &'a MonsterKind)>;
        fn monster_kind(&self, id: MonsterId) -> Option<MonsterKindId>;
        fn is_logging_out(&self, player: PlayerId) -> bool;
        fn interactions(&self, player: PlayerId) -> Option<Interactions>;
    }

    struct PropId(u32);
    impl PropId: Plain, Copy, Default, Display, Ord, Serde, hash::Hash;

    struct StructureId(u32);
    impl StructureId: Plain, Copy, Default, Display, Ord, Serde, hash::Hash;

    struct StatusId(Word);
    impl StatusId: Plain, Copy, Default, Display, FromStr, Ord, Serde, hash::Hash;

    struct AreaId(Word);
    impl AreaId: Plain, Copy, Default, Display, FromStr, Ord, Serde, hash::Hash;

    struct PlayerClassId(Word);
    impl PlayerClassId: Plain, Copy, Default, Display, FromStr, Ord, Serde, hash::Hash;

    struct TileId(Word);
    impl TileId: Plain, Copy, Default, Display, FromStr, Ord, Serde, hash::Hash;

    struct PathId(Word);
    impl PathId: Plain, Copy, Default, Display, FromStr, Ord, Serde, hash::Hash;

    struct PropKindId(Word);
    impl PropKindId: Plain, Copy, Default, Display, FromStr, Ord, Serde, hash::Hash;

    struct RecipeId(Word);
    impl RecipeId: Plain, Copy, Default, Display, FromStr, Ord, Serde, hash::Hash;

    struct StructureKindId(Word);
    impl StructureKindId: Plain, Copy, Default, Display, FromStr, Ord, Serde, hash::Hash;

    impl UnitId {
        fn player(self) -> Option<PlayerId>;
        fn monster(self) -> Option<MonsterId>;
    }
}
