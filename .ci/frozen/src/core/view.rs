//! What a player sees.

use std::fmt::Debug;
use std::sync::Arc;

use waystone_core::content::MonsterKind;
use waystone_core::inventory::{Goods, Place, Stack};
use waystone_core::{
    Action, Body, Cell, Company, Condition, Dealings, Identity, Island, ItemId, LandId, Length,
    Mate, Me, MonsterId, Name, NpcId, Offer, Pile, PileId, PlayerId, Point, QuestStatus, Scope,
    Sheet, SkillId, Tick, Ticks, Trade, Unit, UnitId, View, ZoneId,
};

use crate::released::{Plain, Serde};

released! {
    struct View {
        tick: Tick,
        zone: ZoneId,
        island: Arc<Island>,
        units: Vec<Unit>,
        piles: Vec<(PileId, Pile)>,
        me: Option<Me>,
        ..
    }
    impl View: Clone, Debug, Send, Sync;
    impl View {
        fn empty(tick: Tick, zone: ZoneId, island: Arc<Island>) -> View;
        fn quests_at(&self, npc: NpcId) -> Vec<QuestStatus<'_>>;
        fn quest_log(&self) -> Vec<QuestStatus<'_>>;
        fn unit(&self, id: UnitId) -> Option<&Unit>;
        fn my_unit(&self) -> Option<&Unit>;
        fn name(&'a self, unit: &'a Unit) -> &'a str;
    }

    enum Scope { Zone, Cells, Within(Length), .. }
    impl Scope: Plain, Copy;
    impl Scope {
        fn holds(self, eye: Point, place: Point) -> bool;
    }

    struct Cell { column: i32, row: i32 }
    impl Cell: Plain, Copy, Default, Ord;
    impl Cell {
        const SIDE: Length;
        const SIGHT: u32;
        fn of(place: Point) -> Cell;
        fn sees(self, other: Cell) -> bool;
    }

    struct Unit { id: UnitId, body: Body, identity: Identity, condition: Condition }
    impl Unit: Plain, Copy;
    impl Unit {
        fn is_alive(&self) -> bool;
    }

    struct Identity {
        name: Name,
        level: u32,
        max_health: u32,
        max_shield: u32,
        main_hand: Option<ItemId>,
        off_hand: Option<ItemId>,
        ..
    }
    impl Identity: Plain, Copy, Default, Serde;
    impl Identity {
        fn of_monster(kind: &MonsterKind) -> Identity;
    }

    struct Condition { health: u32, shield: u32, action: Action, .. }
    impl Condition: Plain, Copy, Default, Serde;

    enum Action {
        Idle,
        Swing { started: Tick, lands: Ticks, lasts: Ticks, skill: Option<SkillId> },
        Dead { since: Tick },
        ..
    }
    impl Action: Plain, Copy, Default, Serde;

    struct Pile { at: Point, goods: Goods, owner: PlayerId, shared: Tick, expires: Tick, .. }
    impl Pile: Plain, Serde;
    impl Pile {
        fn is_open_to(&self, player: PlayerId, now: Tick) -> bool;
    }

    struct Me { id: PlayerId, sheet: Sheet, dealings: Dealings, company: Company, .. }
    impl Me: Plain, Default, Serde;

    struct Dealings {
        target: Option<MonsterId>,
        asked_by: Option<PlayerId>,
        trade: Option<Trade>,
        ..
    }
    impl Dealings: Plain, Default, Serde;

    struct Trade { with: PlayerId, version: u32, mine: Offer, theirs: Offer, .. }
    impl Trade: Plain, Serde;

    struct Offer { items: Vec<(Place, Stack)>, gold: u64, accepted: bool, .. }
    impl Offer: Plain, Default, Serde;

    struct Company { party: Vec<Mate>, invited_by: Option<Name>, .. }
    impl Company: Plain, Default, Serde;

    struct Mate { id: PlayerId, name: Name, land: LandId, .. }
    impl Mate: Plain, Copy, Serde;
}
