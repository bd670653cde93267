//! One land as generated for one seed: its ground, and who and what stands on it.

mod camps;
mod homes;
mod layout;
mod props;
mod steering;

use std::sync::Arc;

pub(crate) use homes::{HomeIndex, Homes};

pub(crate) use layout::Layout;
pub use props::Prop;
use props::Props;

use crate::content::{
    Barrier, Content, Land, LandKind, MonsterKind, NpcKind, Path, PropKind, Quest, Requirement,
};
use crate::terrain::Plan;
use crate::{
    Angle, ItemId, LandId, Length, MonsterId, NpcId, NpcKindId, Point, PropId, QuestId, Rect,
    Refusal, Rules, Terrain,
};

/// One land as generated. Every copy of the land shares it.
#[derive(Debug)]
pub struct Island {
    id: LandId,
    rules: Rules,
    seed: u64,
    content: Arc<Content>,
    pub(crate) terrain: Arc<Terrain>,
    /// The same with every door shut. Whatever lasts, such as a camp, is placed by this.
    pub(crate) shut: Terrain,
    pub(crate) props: Props,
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
    /// Which way travellers come out of its twin, if not the way that they were going.
    pub twin_facing: Option<Angle>,
    /// What those who go in need.
    pub needs: Requirement,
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
            Gateway {
                at: gate.at,
                leads_to: twin.land,
                twin_at: twin.at,
                twin_facing: twin.facing,
                needs: gate.needs,
            }
        };
        let gates: Vec<Gateway> = content.gates_in(id).map(gateway).collect();
        let places: Vec<Point> = gates.iter().map(|gate| gate.at).collect();
        let Layout { props, fixed, shut } = Layout::of(content, id);
        let clearings = clearings(content, id, &props);
        let terrain = Terrain::generate(
            seed,
            Plan { content, land, gates: &places, clearings, solids: fixed },
        );
        let shut = terrain.with_solids(shut);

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
            .map(|row| (row.monster, row.at, row.patrol))
            .collect();
        let camps = camps::pitch(seed, content, id, (&shut, &props), &mut warnings);
        homes.extend(camps.into_iter().map(|(kind, at)| (kind, at, None)));
        let homes = Homes::new(content, &homes);
        let players = content.classes.values().map(|class| &class.rules).chain([&content.player]);
        let sizes = content.monsters.values().map(|kind| kind.size);
        let largest_size = sizes.chain(players.map(|rules| rules.size)).max().unwrap_or_default();
        let mut island = Self {
            is_pvp: land.pvp,
            largest_size,
            id,
            rules,
            seed,
            content: Arc::clone(content),
            terrain: Arc::new(terrain),
            shut,
            props,
            gates,
            npcs,
            homes,
            warnings,
        };
        if content.is_laid_out(id) {
            island.warnings.extend(island.out_of_reach());
        }
        island
    }

    /// A line for each NPC, monster or usable prop that no player could get to.
    fn out_of_reach(&self) -> Vec<String> {
        let (terrain, reach) = (self.terrain(), self.content.world.npc_reach);
        let is_served = |rect: Rect| {
            let rings = (1..=reach.bits() / Rect::GRID.bits())
                .map(|steps| rect.grown(Rect::GRID.scaled(steps, 1)));
            let ways = |ring: Rect| {
                (0..8).map(move |eighth| {
                    ring.nearest(
                        rect.centre() + Angle::degrees(eighth * 45).step(Length::metres(512)),
                    )
                })
            };
            rings
                .flat_map(ways)
                .any(|place| terrain.reachable(place) && terrain.can_touch(place, rect))
        };
        let npcs = self.npcs.iter().filter(|npc| !is_served(npc.at.into()));
        let npcs = npcs.map(|npc| (self.content.npc_name(&npc.kind), npc.at));
        let usable =
            self.props().iter().filter(|prop| self.content.props[&prop.kind].on_use.is_some());
        let props = usable.filter(|prop| !is_served(prop.rect));
        let props = props.map(|prop| (self.content.prop_name(&prop.kind), prop.rect.centre()));
        let homes = (0..self.homes.len()).map(|index| self.homes.get(index));
        let monsters = homes
            .filter(|(home, _)| !terrain.reachable(*home))
            .map(|(home, kind)| (&*kind.name, home));
        let line = |(name, at): (&str, Point)| {
            format!("nobody can get to {name} at {at} in {}", self.land().name)
        };
        npcs.chain(props).chain(monsters).map(line).collect()
    }

    /// Whether something on `terrain` that stops `what` stands between two places. It is the same
    /// from either end.
    #[inline]
    pub(crate) fn is_screened(
        &self,
        terrain: &Terrain,
        from: Point,
        to: Point,
        what: Barrier,
    ) -> bool {
        terrain.solids.parts(from, to, what)
            || self.rules.trees_give_cover() && terrain.is_shaded(from, to)
    }

    /// The props, in the order of their ids.
    pub fn props(&self) -> &[Prop] {
        &self.props.all
    }

    /// One prop, and its kind.
    pub fn prop(&self, id: PropId) -> Option<(&Prop, &PropKind)> {
        let prop = self.props.get(id)?;
        Some((prop, &self.content.props[&prop.kind]))
    }

    /// The places that one of content's monsters walks round, if it patrols.
    #[doc(hidden)]
    pub fn patrol(&self, id: MonsterId) -> &[Point] {
        self.homes.patrol(id.0.wrapping_sub(1) as usize)
    }

    /// Whether players who are not in one party may harm each other here.
    #[inline]
    pub(crate) fn is_pvp(&self) -> bool {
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

    /// The ground, with its walls and props, and with no door or structure. A
    /// [`View`](crate::View::terrain) and a [`Zone`](crate::Zone::terrain) have those too.
    #[inline]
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

    /// The home and kind of a monster that content puts here.
    /// [`Zone::monster`](crate::Zone::monster) and [`View::monster`](crate::View::monster) know
    /// spawned monsters too.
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
        self.homes.same_as(&other.homes)
            && self.terrain == other.terrain
            && self.has_same_props(other)
    }

    /// Whether what has become of the props of `self` holds for those of `other`.
    pub(crate) fn has_same_props(&self, other: &Self) -> bool {
        self.props.all == other.props.all
    }

    /// Whether a structure that has a place in `self` is sure to have one in `other`.
    pub(crate) fn has_same_sites(&self, other: &Self) -> bool {
        fn rules(island: &Island) -> impl PartialEq {
            let (content, land) = (&island.content, island.land());
            let props = Vec::from_iter(
                content.props.values().map(|it| (it.no_building, it.on_use.is_some())),
            );
            (
                &content.structures,
                props,
                content.world.gate_exit,
                land.start,
                land.no_building,
                &island.gates,
                &island.npcs,
            )
        }
        self.has_same_monsters(other) && rules(self) == rules(other)
    }

    /// The world's seed plus the land's offset.
    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }
}

/// The ground of a land's solid or usable props, its clearings and its patrols.
fn clearings(content: &Content, land: LandId, props: &Props) -> Vec<Rect> {
    let is_a_thing = |prop: &&Prop| {
        let kind = &content.props[&prop.kind];
        prop.blocks != Barrier::NONE || kind.on_use.is_some() || kind.is_clearing
    };
    let mut clearings = Vec::from_iter(props.all.iter().filter(is_a_thing).map(|prop| prop.rect));
    for row in content.spawns.iter().filter(|row| row.land == land) {
        let Some(path) = row.patrol.map(|id| &content.paths[&id]) else { continue };
        let lap =
            Vec::from_iter([row.at].into_iter().chain(Path::round(path)).chain([path.points[0]]));
        for leg in lap.windows(2) {
            let pieces = leg[0].distance(leg[1]).to_millimetres() / 4_000 + 1;
            let cut = |piece: i32| leg[0] + (leg[1] - leg[0]).scaled(piece, pieces);
            clearings.extend((0..pieces).map(|piece| Rect::between(cut(piece), cut(piece + 1))));
        }
    }
    clearings
}
