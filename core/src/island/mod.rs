//! One land as generated for one seed: its ground, and who and what stands on it.

mod camps;
mod homes;
mod steering;

use std::sync::Arc;

pub(crate) use homes::{HomeIndex, Homes};

use crate::content::{Content, Land, LandKind, MonsterKind, NpcKind, Quest};
use crate::{
    Angle, ItemId, LandId, Length, MonsterId, NpcId, NpcKindId, Point, QuestId, Refusal, Rules,
    Terrain,
};

/// One land as generated. Every copy of the land shares it.
#[derive(Debug)]
pub struct Island {
    id: LandId,
    rules: Rules,
    seed: u64,
    content: Arc<Content>,
    terrain: Terrain,
    gates: Vec<Gateway>,
    npcs: Vec<Npc>,
    is_pvp: bool,
    pub(crate) homes: Homes,
    /// No unit's size is larger.
    pub(crate) largest_size: Length,
    pub(crate) warnings: Vec<String>,
}

/// A gate, with its twin looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gateway {
    /// Where it stands.
    pub at: Point,
    /// The land it leads to.
    pub leads_to: LandId,
    /// Where its twin stands in that land.
    pub twin_at: Point,
}

/// An NPC. They never move, fight or change, so they are no part of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Npc {
    /// Its id in this land.
    pub id: NpcId,
    /// Its kind.
    pub kind: NpcKindId,
    /// Where it stands.
    pub at: Point,
    /// Where it faces.
    pub yaw: Angle,
}

impl Island {
    /// `content` must have passed its check, and hold `id`.
    pub(crate) fn generate(
        rules: Rules,
        world_seed: u64,
        content: &Arc<Content>,
        id: LandId,
    ) -> Self {
        let land = &content.lands[&id];
        let seed = world_seed.wrapping_add(land.offset);
        let gateway = |gate: &crate::content::Gate| {
            let twin = &content.gates[&gate.twin];
            Gateway { at: gate.at, leads_to: twin.land, twin_at: twin.at }
        };
        let gates: Vec<Gateway> = content.gates_in(id).map(gateway).collect();
        let places: Vec<Point> = gates.iter().map(|gate| gate.at).collect();
        let terrain = Terrain::generate(seed, &land.relief, &places, content.world.gate_exit);

        let mut warnings = Vec::new();
        let mut stands = |name: &str, at: Point| {
            // No line is clear from a place that touches a tree, so a monster could never leave it.
            let walkable = terrain.clear_line(at, at);
            if !walkable {
                let land = &land.name;
                warnings.push(format!("{name} at {at} in {land} is left out: that place is not walkable under seed {world_seed}"));
            }
            walkable
        };
        let npcs = (content.npc_spawns.iter())
            .filter(|row| row.land == id && stands(&content.npcs[&row.npc].name, row.at))
            .zip(1..)
            .map(|(row, id)| Npc { id: NpcId(id), kind: row.npc, at: row.at, yaw: row.yaw })
            .collect();
        let mut homes: Vec<_> = (content.spawns.iter())
            .filter(|row| row.land == id && stands(&content.monsters[&row.monster].name, row.at))
            .map(|row| (row.monster, row.at))
            .collect();
        homes.extend(camps::pitch(seed, content, id, &terrain, &mut warnings));
        let homes = Homes::new(content, &homes);
        let players = content.classes.values().map(|class| &class.rules).chain([&content.player]);
        let sizes = content.monsters.values().map(|kind| kind.size);
        let largest_size = sizes.chain(players.map(|rules| rules.size)).max().unwrap_or_default();
        Self {
            is_pvp: land.pvp,
            largest_size,
            id,
            rules,
            seed,
            content: Arc::clone(content),
            terrain,
            gates,
            npcs,
            homes,
            warnings,
        }
    }

    /// Whether players who are not in one party may harm each other here.
    #[inline]
    pub fn is_pvp(&self) -> bool {
        self.is_pvp
    }

    /// The land's id.
    pub fn id(&self) -> LandId {
        self.id
    }

    /// The land's row in the content.
    pub fn land(&self) -> &Land {
        &self.content.lands[&self.id]
    }

    /// Whether each player or party gets a copy of their own.
    pub fn is_dungeon(&self) -> bool {
        self.land().kind == LandKind::Dungeon
    }

    /// The rules that it was generated under, and is played by.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The whole game.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// The ground.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The gates.
    pub fn gates(&self) -> &[Gateway] {
        &self.gates
    }

    /// The NPCs, in the order of their ids.
    pub fn npcs(&self) -> &[Npc] {
        &self.npcs
    }

    /// One NPC, and its kind.
    pub fn npc(&self, id: NpcId) -> Option<(&Npc, &NpcKind)> {
        let npc = self.npcs.get(id.0.checked_sub(1)? as usize)?;
        Some((npc, &self.content.npcs[&npc.kind]))
    }

    /// How many monsters content puts in each copy. Their ids run from 1 to this, and those of
    /// spawned monsters follow.
    pub fn monster_count(&self) -> u32 {
        self.homes.len() as u32
    }

    /// The home and kind of one of those. [`Zone::monster`](crate::Zone::monster) and
    /// [`View::monster`](crate::View::monster) know spawned monsters too.
    pub fn monster(&self, id: MonsterId) -> Option<(Point, &MonsterKind)> {
        let index = id.0.checked_sub(1)? as usize;
        (index < self.homes.len()).then(|| self.homes.get(index))
    }

    /// What an NPC asks for one of `item`.
    pub(crate) fn price(&self, npc: NpcId, item: ItemId) -> Result<u32, Refusal> {
        let (_, kind) = self.npc(npc).ok_or(Refusal::NoSuchNpc)?;
        let mut wares = kind.merchant.as_ref().ok_or(Refusal::NotOffered)?.iter();
        Ok(wares.find(|ware| ware.item == item).ok_or(Refusal::NotForSale(item))?.price)
    }

    /// A quest, if this NPC is its giver.
    pub(crate) fn quest(&self, npc: NpcId, id: QuestId) -> Result<&Quest, Refusal> {
        let (npc, _) = self.npc(npc).ok_or(Refusal::NoSuchNpc)?;
        let quest = self.content.quests.get(&id);
        quest.filter(|quest| quest.giver == npc.kind).ok_or(Refusal::NotOffered)
    }

    /// Whether the monsters of a zone of `self` can carry on in `other`.
    pub(crate) fn has_same_monsters(&self, other: &Self) -> bool {
        self.homes.same_as(&other.homes) && self.terrain == other.terrain
    }

    /// The world's seed plus the land's offset.
    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }
}
