//! The tables of a game, and their faults.

use std::collections::{BTreeMap, BTreeSet};
use std::error;
use std::fmt::Display;

use waystone_core::content::{
    Camps, Content, Fault, FigureLook, Gate, Goal, Healer, Item, ItemLook, KitItem, Land, Loot,
    MonsterKind, NpcKind, NpcSpawn, Pace, PlayerRules, Prize, Problem, Quest, Reward, Skill, Spawn,
    Table, Task, Ware, Weapon, WorldRules,
};
use waystone_core::{
    Angle, GateId, Hash, ItemId, LandId, Length, MonsterKindId, NpcKindId, Point, QuestId, Ratio,
    SkillId, Ticks, Word,
};

use crate::released::{Plain, Serde};

released! {
    struct Content {
        world: WorldRules,
        player: PlayerRules,
        lands: BTreeMap<LandId, Land>,
        gates: BTreeMap<GateId, Gate>,
        monsters: BTreeMap<MonsterKindId, MonsterKind>,
        spawns: Vec<Spawn>,
        camps: Vec<Camps>,
        npcs: BTreeMap<NpcKindId, NpcKind>,
        npc_spawns: Vec<NpcSpawn>,
        items: BTreeMap<ItemId, Item>,
        retired: BTreeSet<ItemId>,
        skills: BTreeMap<SkillId, Skill>,
        quests: BTreeMap<QuestId, Quest>,
        ..
    }
    impl Content: Plain, Default, Serde;
    impl Content {
        fn check(&self) -> Vec<Fault>;
        fn hash(&self) -> Hash;
        fn without_secrets(&self) -> Content;
        fn item_name(&'a self, item: &'a ItemId) -> &'a str;
        fn skill_name(&'a self, skill: &'a SkillId) -> &'a str;
        fn quest_name(&'a self, quest: &'a QuestId) -> &'a str;
        fn monster_name(&'a self, kind: &'a MonsterKindId) -> &'a str;
        fn stack_limit(&self, item: ItemId) -> u32;
    }

    struct Fault { table: Table, path: String, problem: Problem, .. }
    impl Fault: Plain, Display;

    enum Table {
        World, Player, Land, Gate, Monster, Spawn, Camps, Npc, NpcSpawn, Item, Skill, Quest, ..
    }
    impl Table: Plain, Copy, Ord, Display;

    enum Problem { Dangling(Table, Word), OutOfRange(String), Broken(String), .. }
    impl Problem: Plain, error::Error;

    struct WorldRules {
        start: LandId,
        gate_reach: Length,
        gate_exit: Length,
        copy_kept: Ticks,
        npc_reach: Length,
        trade_reach: Length,
        pickup_reach: Length,
        pile_owned: Ticks,
        pile_kept: Ticks,
        party_size: u32,
        party_reach: Length,
        chat_burst: u32,
        chat_interval: Ticks,
        shield_refill: Ticks,
        return_limit: Ticks,
        ..
    }
    impl WorldRules: Plain, Default, Serde;

    struct PlayerRules {
        health: u32,
        health_per_level: u32,
        damage_per_level: u32,
        shield: u32,
        experience_per_level: u32,
        pace: Pace,
        respawn_wait: Ticks,
        unarmed: Weapon,
        kit: Vec<KitItem>,
        gold: u32,
        look: FigureLook,
        ..
    }
    impl PlayerRules: Plain, Default, Serde;
    impl PlayerRules {
        fn level(&self, experience: u64) -> u32;
        fn experience_at(&self, level: u32) -> u64;
    }

    struct Pace { walk: Length, run: Length, .. }
    impl Pace: Plain, Copy, Default, Serde;

    struct KitItem { item: ItemId, count: u32, worn: bool, .. }
    impl KitItem: Plain, Copy, Default, Serde;

    struct Skill {
        name: String,
        level: u32,
        innate: bool,
        price: u32,
        cooldown: Ticks,
        cast: Ticks,
        lands: Ticks,
        reach: Length,
        area: bool,
        damage: Option<u32>,
        knockback: Option<Length>,
        heal: Option<u32>,
        shield: Option<u32>,
        look: ItemLook,
        ..
    }
    impl Skill: Plain, Default, Serde;
    impl Skill {
        fn strikes(&self) -> bool;
    }

    struct Quest {
        name: String,
        text: String,
        giver: NpcKindId,
        level: u32,
        after: Vec<QuestId>,
        repeatable: bool,
        tasks: Vec<Task>,
        experience: u32,
        gold: u32,
        items: Vec<Reward>,
        ..
    }
    impl Quest: Plain, Default, Serde;

    struct Task { goal: Goal, count: u32, .. }
    impl Task: Plain, Copy, Default, Serde;

    enum Goal { Kill(MonsterKindId), Bring(ItemId), .. }
    impl Goal: Plain, Copy, Default, Serde;

    struct Reward { item: ItemId, count: u32, .. }
    impl Reward: Plain, Copy, Default, Serde;

    struct MonsterKind {
        name: String,
        level: u32,
        health: u32,
        shield: u32,
        armour: u32,
        experience: u32,
        attack: Weapon,
        sight: Length,
        leash: Length,
        wander: Length,
        rest_min: Ticks,
        rest_max: Ticks,
        pace: Pace,
        respawn: Ticks,
        loot: Vec<Loot>,
        look: FigureLook,
        ..
    }
    impl MonsterKind: Plain, Default, Serde;

    struct Loot { prize: Prize, chance: Ratio, min: u32, max: u32, .. }
    impl Loot: Plain, Copy, Default, Serde;

    enum Prize { Gold, Item(ItemId), .. }
    impl Prize: Plain, Copy, Default, Serde;

    struct Spawn { monster: MonsterKindId, land: LandId, at: Point, .. }
    impl Spawn: Plain, Copy, Default, Serde;

    struct Camps {
        monster: MonsterKindId,
        land: LandId,
        count: u32,
        size: u32,
        within: Length,
        apart: Length,
        ..
    }
    impl Camps: Plain, Default, Serde;

    struct NpcKind {
        name: String,
        look: FigureLook,
        talk: Vec<String>,
        merchant: Option<Vec<Ware>>,
        healer: Option<Healer>,
        trainer: Vec<SkillId>,
        ..
    }
    impl NpcKind: Plain, Default, Serde;

    struct Ware { item: ItemId, price: u32, .. }
    impl Ware: Plain, Copy, Default, Serde;

    struct Healer { price: u32, .. }
    impl Healer: Plain, Default, Serde;

    struct NpcSpawn { npc: NpcKindId, land: LandId, at: Point, yaw: Angle, .. }
    impl NpcSpawn: Plain, Copy, Default, Serde;

    type waystone_core::Content = Content;
}
