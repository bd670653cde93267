//! The rest of the compiled content.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::BitOr;

use waystone_core::content::{
    AiRule, Appearance, Area, AssetKind, Barrier, Colour, Effect, Equip, Figure, FigureLook, Gate,
    Goal, Hairstyle, Heightmap, ItemCount, ItemLook, Land, LandLook, Loot, Map, Model, MonsterKind,
    Path, PlayerClass, PlayerRules, PropKind, PropLook, PropShape, PropSpawn, PropUse, Recipe,
    Requirement, Resource, Spawn, Status, StructureKind, Table, TileKind, TileShape, Use, Weapon,
    WorldRules, WornSlot,
};
use waystone_core::{
    Angle, AreaId, Content, ItemId, LandId, Length, MonsterKindId, NpcKindId, PathId,
    PlayerClassId, Point, PropKindId, QuestId, Ratio, RecipeId, Rect, SkillId, StatusId,
    StructureKindId, Ticks, TileId, Word,
};

use crate::released::{Plain, Serde};

released! {
    enum AssetKind { Model, Image, Sound, .. }
    impl AssetKind: Plain, Copy, Display;

    enum Table { Status, Area, Class, Tile, Path, Prop, PropSpawn, Recipe, Structure, .. }

    struct ItemCount { item: ItemId, count: u32, .. }
    impl ItemCount: Plain, Copy, Default, Serde;

    struct Recipe {
        name: String,
        takes: Vec<ItemCount>,
        makes: ItemCount,
        time: Ticks,
        level: u32,
        station: Option<Word>,
        experience: u32,
        ..
    }
    impl Recipe: Plain, Default, Serde;

    struct StructureKind {
        name: String,
        takes: Vec<ItemCount>,
        size: Point,
        health: u32,
        blocks: Barrier,
        time: Ticks,
        level: u32,
        limit: u32,
        regions: Vec<PropKindId>,
        refund: Ratio,
        raidable: bool,
        look: PropLook,
        ..
    }
    impl StructureKind: Plain, Default, Serde;

    struct MonsterKind {
        size: Length,
        skills: Vec<SkillId>,
        rules: Vec<AiRule>,
        statuses: Vec<StatusId>,
        immune: Vec<StatusId>,
        credit: Option<Ratio>,
        boss: bool,
        stays_dead: bool,
        ..
    }

    struct Path { points: Vec<Point>, loops: bool, .. }
    impl Path: Plain, Default, Serde;

    struct Spawn { patrol: Option<PathId>, label: Option<Word>, .. }

    struct Equip { statuses: Vec<StatusId>, .. }

    struct Use { effects: Vec<Effect>, skill: Option<SkillId>, .. }
    impl Use {
        generic fn all_effects(&'a self) -> impl Iterator<Item = Effect>;
    }

    struct Weapon { projectile: Length, .. }
    impl Weapon {
        fn is_ranged(&self) -> bool;
    }

    enum WornSlot { Extra1, Extra2, Extra3, Extra4, Extra5, Extra6, Extra7, Extra8, .. }
    impl WornSlot {
        const EXTRA: &[WornSlot];
    }

    struct Gate { facing: Option<Angle>, needs: Requirement, .. }

    struct Land { pvp: bool, map: Option<Map>, start: Point, no_building: bool, .. }

    struct Appearance { skin: Colour, hair: Colour, hairstyle: Hairstyle, cape: Option<Colour>, .. }
    impl Appearance: Plain, Copy, Default, Serde;

    impl Colour: Display;
    impl Colour {
        fn parse(text: &str) -> Option<Colour>;
    }

    enum Figure { Wolf, Boar, Spider, Bat, Slime, Golem, Wraith, .. }

    struct FigureLook { sound: Option<String>, accent: Option<Colour>, holds: Vec<ItemLook>, .. }

    enum Hairstyle { Short, Long, Topknot, Bearded, Bald, .. }
    impl Hairstyle: Plain, Copy, Default, Serde;

    struct ItemLook { image: Option<String>, sound: Option<String>, .. }

    struct LandLook { sound: Option<String>, .. }

    struct Model { turn: Angle, .. }

    impl Barrier: Plain, BitOr, Copy, Default, Serde;
    impl Barrier {
        const NONE: Barrier;
        const FEET: Barrier;
        const SIGHT: Barrier;
        const BLOWS: Barrier;
        const PROJECTILES: Barrier;
        const ALL: Barrier;
        fn stops(self, other: Barrier) -> bool;
    }

    struct Heightmap { columns: u32, greys: Vec<u8>, .. }
    impl Heightmap: Plain, Default, Serde;

    struct Map {
        at: Point,
        tile: Length,
        columns: u32,
        rows: u32,
        palette: Vec<TileId>,
        floors: Vec<u8>,
        walls: Vec<u8>,
        roofs: Vec<u8>,
        heights: Option<Heightmap>,
        is_inset: bool,
        ..
    }
    impl Map: Plain, Default, Serde;
    impl Map {
        fn rect(&self) -> Rect;
        generic fn tiles(
            &'a self,
            content: &'a Content,
        ) -> impl Iterator<Item = (Rect, &'a TileKind)>;
    }

    struct TileKind { blocks: Barrier, shape: TileShape, colour: Colour, height: Length, .. }
    impl TileKind: Plain, Default, Serde;

    enum TileShape { Floor, Water, Wall, Fence, Roof, .. }
    impl TileShape: Plain, Copy, Default, Serde;

    struct PlayerClass { name: String, rules: PlayerRules, skills: Vec<SkillId>, about: String, .. }
    impl PlayerClass: Plain, Default, Serde;

    struct PlayerRules {
        size: Length,
        regen: u32,
        resource: Option<Resource>,
        statuses: Vec<StatusId>,
        ..
    }

    struct Resource {
        name: String,
        most: u32,
        per_level: u32,
        regen: i32,
        tint: Option<Colour>,
        ..
    }
    impl Resource: Plain, Default, Serde;

    struct WorldRules { logout_wait: Option<Ticks>, gate_wait: Option<Ticks>, slots: Vec<Word>, .. }
    impl WorldRules {
        fn logout_wait(&self) -> Ticks;
        fn gate_wait(&self) -> Ticks;
    }

    struct PropKind {
        name: String,
        size: Point,
        blocks: Barrier,
        is_door: bool,
        starts_open: bool,
        on_use: Option<PropUse>,
        rules: Vec<AiRule>,
        no_building: bool,
        look: PropLook,
        is_clearing: bool,
        ..
    }
    impl PropKind: Plain, Default, Serde;

    struct PropLook {
        shape: PropShape,
        colour: Option<Colour>,
        height: Option<Length>,
        landmark: bool,
        ..
    }
    impl PropLook: Plain, Copy, Default, Serde;

    enum PropShape {
        Crate, None, Door, Portcullis, Lever, Chest, Plate, Barrel, Table, Anvil, Fire, Well, Sign,
        Lamp, Pillar, Rock, Bush, Tree, Palisade, Wall, Tent, Grave, Stall, Cauldron, Brazier,
        ..
    }
    impl PropShape: Plain, Copy, Default, Serde;

    struct PropSpawn {
        prop: PropKindId,
        land: LandId,
        at: Point,
        yaw: Angle,
        size: Option<Point>,
        label: Option<Word>,
        ..
    }
    impl PropSpawn: Plain, Copy, Default, Serde;

    struct PropUse {
        time: Ticks,
        needs: Requirement,
        spends: bool,
        loot: Vec<Loot>,
        experience: u32,
        uses: Option<u32>,
        respawn: Option<Ticks>,
        toggles: bool,
        ..
    }
    impl PropUse: Plain, Default, Serde;

    struct Requirement {
        level: u32,
        item: Option<ItemId>,
        quest: Option<QuestId>,
        open: Option<Word>,
        slain: Option<MonsterKindId>,
        ..
    }
    impl Requirement: Plain, Copy, Default, Serde;

    enum Goal { Reach(PropKindId), Use(PropKindId), Talk(NpcKindId), .. }

    struct Content {
        statuses: BTreeMap<StatusId, Status>,
        areas: BTreeMap<AreaId, Area>,
        classes: BTreeMap<PlayerClassId, PlayerClass>,
        tiles: BTreeMap<TileId, TileKind>,
        paths: BTreeMap<PathId, Path>,
        props: BTreeMap<PropKindId, PropKind>,
        prop_spawns: Vec<PropSpawn>,
        recipes: BTreeMap<RecipeId, Recipe>,
        structures: BTreeMap<StructureKindId, StructureKind>,
        ..
    }
    impl Content {
        fn assets(&self) -> BTreeMap<&str, AssetKind>;
        fn warnings(&self) -> Vec<String>;
        generic fn worn_slots(&self) -> impl Iterator<Item = (WornSlot, &str)>;
        fn slot_name(&self, slot: WornSlot) -> String;
        fn status_name(&'a self, status: &'a StatusId) -> &'a str;
        fn area_name(&'a self, area: &'a AreaId) -> &'a str;
        fn class_name(&'a self, class: &'a PlayerClassId) -> &'a str;
        fn npc_name(&'a self, kind: &'a NpcKindId) -> &'a str;
        fn prop_name(&'a self, kind: &'a PropKindId) -> &'a str;
        fn recipe_name(&'a self, recipe: &'a RecipeId) -> &'a str;
        fn structure_name(&'a self, kind: &'a StructureKindId) -> &'a str;
        fn station_name(&'a self, station: &'a Word) -> &'a str;
        fn player_rules(&'a self, class: Option<PlayerClassId>) -> &'a PlayerRules;
    }
}
