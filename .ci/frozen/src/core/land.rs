//! The lands that a seed makes, and how a body crosses them.

use std::error;
use std::fmt::Debug;
use std::sync::Arc;

use waystone_core::content::{Fault, Land, MonsterKind, NpcKind, Pace};
use waystone_core::{
    Angle, Atlas, Body, Content, FaultyContent, Gait, Gateway, Hash, Intent, Island, LandId,
    Length, MonsterId, Motion, Npc, NpcId, NpcKindId, Point, Rules, Stroll, Terrain, Tick, Ticks,
};

use crate::released::{Plain, Serde};

released! {
    impl Atlas: Debug, Send, Sync;
    impl Atlas {
        generic fn new(
            seed: u64,
            content: impl Into<Arc<Content>>,
        ) -> Result<Arc<Atlas>, FaultyContent>;
        generic fn under(
            rules: Rules,
            seed: u64,
            content: impl Into<Arc<Content>>,
        ) -> Result<Arc<Atlas>, FaultyContent>;
        fn is_of(&self, rules: Rules, seed: u64, content: &Content) -> bool;
        fn rules(&self) -> Rules;
        fn seed(&self) -> u64;
        fn content(&self) -> &Arc<Content>;
        fn content_hash(&self) -> Hash;
        fn island(&self, land: LandId) -> Option<&Arc<Island>>;
        generic fn islands(&self) -> impl Iterator<Item = &Arc<Island>> + Send;
        generic fn warnings(&self) -> impl Iterator<Item = &str> + Send;
    }

    impl FaultyContent: Plain, error::Error;
    impl FaultyContent {
        fn faults(&self) -> &[Fault];
    }

    impl Island: Debug, Send, Sync;
    impl Island {
        fn id(&self) -> LandId;
        fn land(&self) -> &Land;
        fn is_dungeon(&self) -> bool;
        fn rules(&self) -> Rules;
        fn content(&self) -> &Arc<Content>;
        fn terrain(&self) -> &Terrain;
        fn gates(&self) -> &[Gateway];
        fn npcs(&self) -> &[Npc];
        fn npc(&self, id: NpcId) -> Option<(&Npc, &NpcKind)>;
        fn monster_count(&self) -> u32;
        fn monster(&self, id: MonsterId) -> Option<(Point, &MonsterKind)>;
    }

    struct Gateway { at: Point, leads_to: LandId, twin_at: Point, .. }
    impl Gateway: Plain, Copy;

    struct Npc { id: NpcId, kind: NpcKindId, at: Point, yaw: Angle, .. }
    impl Npc: Plain, Copy;

    impl Terrain: Debug, Eq, Send, Sync;
    impl Terrain {
        const CELLS: i32;
        const CELL: Length;
        fn corner(column: i32, row: i32) -> Point;
        fn clear_line(&self, from: Point, to: Point) -> bool;
        fn steer(&self, from: Point, to: Point) -> Angle;
        fn corner_height(&self, column: i32, row: i32) -> Length;
        fn height(&self, place: Point) -> Length;
        generic fn trees(&self) -> impl Iterator<Item = Point> + Send;
        fn walkable(&self, place: Point) -> bool;
        fn reachable(&self, place: Point) -> bool;
    }

    struct Body { position: Point, yaw: Angle, motion: Motion }
    impl Body: Plain, Copy, Default, Serde;
    impl Body {
        fn follow(&mut self, intent: Intent);
        fn advance(&mut self, now: Tick, pace: Pace, terrain: &Terrain);
        fn advance_by(&mut self, ticks: Ticks, now: Tick, pace: Pace, terrain: &Terrain);
        fn gait(&self, now: Tick) -> Gait;
    }

    enum Motion { Still, Walk, Run, Stroll(Stroll) }
    impl Motion: Plain, Copy, Default, Serde;

    struct Stroll { from: Point, to: Point, departs: Tick, lasts: Ticks }
    impl Stroll: Plain, Copy, Serde;
}
