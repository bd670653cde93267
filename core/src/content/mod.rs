//! The game as data. These are the compiled types; `waystone-content` reads them from TOML.
//!
//! Nothing here is trusted until [`Content::check`] finds no fault, which
//! [`Atlas::new`](crate::Atlas::new) requires.

mod ai;
mod assets;
mod check;
mod craft;
mod creature;
mod effect;
mod item;
mod land;
mod look;
mod map;
mod part;
mod player;
mod prop;
mod quest;
mod skill;
mod status;

use std::collections::{BTreeMap, BTreeSet};

pub use ai::{AiRule, Deed, Pick, Trigger};
#[doc(hidden)]
pub use ai::{DeedKind, TriggerKind};
pub use assets::AssetKind;
pub use check::{Fault, Problem, Table};
pub use craft::{ItemCount, Recipe, StructureKind};
pub use creature::{Camps, Healer, Loot, MonsterKind, NpcKind, NpcSpawn, Path, Prize, Spawn, Ware};
#[doc(hidden)]
pub use effect::OpKind;
pub use effect::{Amount, Effect, Op, Test};
pub(crate) use effect::{compare_share, share_of};
pub use item::{Equip, Item, Roll, Stat, Stats, Use, Weapon, WornSlot};
pub use land::{Gate, Land, LandKind, Relief};
pub use look::{
    Appearance, Clips, Colour, Figure, FigureLook, Hairstyle, ItemLook, LandLook, Model, TreeShape,
};
pub use map::{Barrier, Heightmap, Map, TileKind, TileShape};
#[doc(hidden)]
pub use part::Part;
pub use player::{KitItem, Pace, PlayerClass, PlayerRules, Resource, WorldRules};
pub use prop::{PropKind, PropLook, PropShape, PropSpawn, PropUse, Requirement};
pub use quest::{Goal, Quest, Reward, Task};
pub use skill::{Anchor, Combo, Shape, Side, Skill, SkillStep, Strike, Targeting};
pub use status::{Area, Blocks, Status};

use crate::{
    AreaId, GateId, Hash, ItemId, LandId, MonsterKindId, NpcKindId, PathId, PlayerClassId,
    PropKindId, QuestId, RecipeId, Refusal, SkillId, StatusId, StructureKindId, TileId,
};
use waystone_kernel::tagged;

tagged! {
    /// A whole game.
    pub struct Content {
        /// Settings for the whole world.
        1 => pub world: WorldRules,
        /// Settings for every player.
        2 => pub player: PlayerRules,
        /// The islands.
        3 => pub lands: BTreeMap<LandId, Land>,
        /// The gates between lands.
        4 => pub gates: BTreeMap<GateId, Gate>,
        /// The kinds of monster.
        5 => pub monsters: BTreeMap<MonsterKindId, MonsterKind>,
        /// Monsters with a fixed home.
        6 => pub spawns: Vec<Spawn>,
        /// Monsters whose homes the seed picks.
        7 => pub camps: Vec<Camps>,
        /// The kinds of NPC.
        8 => pub npcs: BTreeMap<NpcKindId, NpcKind>,
        /// Where NPCs stand.
        9 => pub npc_spawns: Vec<NpcSpawn>,
        /// The items.
        10 => pub items: BTreeMap<ItemId, Item>,
        /// Item ids that may never be used again, because old bags may hold them.
        11 => pub retired: BTreeSet<ItemId>,
        /// The skills.
        12 => pub skills: BTreeMap<SkillId, Skill>,
        /// The quests.
        13 => pub quests: BTreeMap<QuestId, Quest>,
        /// The statuses.
        14 => pub statuses: BTreeMap<StatusId, Status>,
        /// The areas that last on the ground.
        15 => pub areas: BTreeMap<AreaId, Area>,
        /// The classes of player.
        16 => pub classes: BTreeMap<PlayerClassId, PlayerClass>,
        /// The kinds of tile that maps are drawn with.
        17 => pub tiles: BTreeMap<TileId, TileKind>,
        /// The paths that monsters patrol.
        18 => pub paths: BTreeMap<PathId, Path>,
        /// The kinds of prop.
        19 => pub props: BTreeMap<PropKindId, PropKind>,
        /// Where props stand.
        20 => pub prop_spawns: Vec<PropSpawn>,
        /// The recipes.
        21 => pub recipes: BTreeMap<RecipeId, Recipe>,
        /// The kinds of structure.
        22 => pub structures: BTreeMap<StructureKindId, StructureKind>,
    }
}

impl Content {
    /// A fingerprint of every value.
    pub fn hash(&self) -> Hash {
        Hash(crate::codec::digest(self))
    }

    /// What a client may know: everything but the loot tables. Zones run the same under it.
    pub fn without_secrets(&self) -> Self {
        let mut public = self.clone();
        public.monsters.values_mut().for_each(|kind| kind.loot.clear());
        public.props.values_mut().flat_map(|kind| &mut kind.on_use).for_each(|it| it.loot.clear());
        public
    }

    /// What players call `item`: its name, or its id if content no longer has it.
    pub fn item_name<'a>(&'a self, item: &'a ItemId) -> &'a str {
        self.items.get(item).map_or(item.0.as_str(), |item| &item.name)
    }

    /// What players call `skill`: its name, or its id if content no longer has it.
    pub fn skill_name<'a>(&'a self, skill: &'a SkillId) -> &'a str {
        self.skills.get(skill).map_or(skill.0.as_str(), |skill| &skill.name)
    }

    /// What players call `quest`: its name, or its id if content no longer has it.
    pub fn quest_name<'a>(&'a self, quest: &'a QuestId) -> &'a str {
        self.quests.get(quest).map_or(quest.0.as_str(), |quest| &quest.name)
    }

    /// What players call a monster of `kind`: its name, or its id if content no longer has it.
    pub fn monster_name<'a>(&'a self, kind: &'a MonsterKindId) -> &'a str {
        self.monsters.get(kind).map_or(kind.0.as_str(), |kind| &kind.name)
    }

    /// What players call `status`: its name, or its id if content no longer has it.
    pub fn status_name<'a>(&'a self, status: &'a StatusId) -> &'a str {
        self.statuses.get(status).map_or(status.0.as_str(), |status| &status.name)
    }

    /// What players call `area`: its name, or its id if content no longer has it.
    pub fn area_name<'a>(&'a self, area: &'a AreaId) -> &'a str {
        self.areas.get(area).map_or(area.0.as_str(), |area| &area.name)
    }

    /// What players call `class`: its name, or its id if content no longer has it.
    pub fn class_name<'a>(&'a self, class: &'a PlayerClassId) -> &'a str {
        self.classes.get(class).map_or(class.0.as_str(), |class| &class.name)
    }

    /// What players call an NPC of `kind`: its name, or its id if content no longer has it.
    pub fn npc_name<'a>(&'a self, kind: &'a NpcKindId) -> &'a str {
        self.npcs.get(kind).map_or(kind.0.as_str(), |kind| &kind.name)
    }

    /// What players call a prop of `kind`: its name, or its id if content no longer has it.
    pub fn prop_name<'a>(&'a self, kind: &'a PropKindId) -> &'a str {
        self.props.get(kind).map_or(kind.0.as_str(), |kind| &kind.name)
    }

    /// What players call `recipe`: its name, or its id if content no longer has it.
    pub fn recipe_name<'a>(&'a self, recipe: &'a RecipeId) -> &'a str {
        self.recipes.get(recipe).map_or(recipe.0.as_str(), |recipe| &recipe.name)
    }

    /// What players call a structure of `kind`: its name, or its id if content no longer has it.
    pub fn structure_name<'a>(&'a self, kind: &'a StructureKindId) -> &'a str {
        self.structures.get(kind).map_or(kind.0.as_str(), |kind| &kind.name)
    }

    /// What players call a recipe's station.
    pub fn station_name<'a>(&'a self, station: &'a crate::Word) -> &'a str {
        let prop = self.props.get(&PropKindId(*station)).map(|kind| &kind.name);
        let built = || self.structures.get(&StructureKindId(*station)).map(|kind| &kind.name);
        prop.or_else(built).map_or(station.as_str(), String::as_str)
    }

    /// The numbers of a player of `class`, or everyone's if there is no such class.
    #[inline]
    pub fn player_rules(&self, class: Option<PlayerClassId>) -> &PlayerRules {
        class.and_then(|id| self.classes.get(&id)).map_or(&self.player, |class| &class.rules)
    }

    /// Refuses an unknown item, or more of it than so many slots hold.
    pub(crate) fn check_count(&self, item: ItemId, count: u32, slots: u32) -> Result<(), Refusal> {
        let most = self.items.get(&item).ok_or(Refusal::UnknownItem(item))?.stack * slots;
        if (1..=most).contains(&count) { Ok(()) } else { Err(Refusal::BadCount { most }) }
    }

    /// How many of `item` fit one slot. One that content no longer has does not stack.
    pub fn stack_limit(&self, item: ItemId) -> u32 {
        self.items.get(&item).map_or(1, |item| item.stack)
    }
}
