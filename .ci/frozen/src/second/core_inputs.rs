//! Inputs, events and refusals.

use std::fmt::Display;

use waystone_core::caps::{
    ADDS, AREAS, Cap, EFFECTS, GLANCES, PROJECTILES, SEARCH, SEARCHES, SITES, SPAWNED, STATUSES,
    STRUCTURES, SWITCHES, WAITING_CASTS,
};
use waystone_core::content::{Appearance, Goal, Prize};
use waystone_core::inventory::{Goods, Place, Serial, Stack};
use waystone_core::{
    Adjustment, Aim, Angle, AreaId, Attribution, Cause, Character, Command, CommandKind, Edit,
    Entity, EntityId, EvadeReason, Event, EventKind, GoodsDiff, Input, Intervention, ItemId, Job,
    LandId, Mobility, MonsterId, MonsterKindId, Name, PlayerClassId, PlayerId, Point, PropId,
    PropKindId, QuestId, RecipeId, Refusal, Removal, Request, Roles, Rules, Sheet, SkillId,
    StatusId, StructureId, StructureKindId, Tick, Ticks, UnitId, Word, ZoneId, ZoneInput,
};

use crate::released::{Plain, Serde};

released! {
    const EFFECTS: u32;

    const GLANCES: usize;

    const STATUSES: usize;

    const PROJECTILES: usize;

    const AREAS: usize;

    const ADDS: usize;

    const SPAWNED: u32;

    const WAITING_CASTS: usize;

    const SEARCH: u32;

    const SEARCHES: u32;

    const SITES: u32;

    const SWITCHES: u32;

    const STRUCTURES: u32;

    enum Cap { Effects, Projectiles, Summons, Switches, .. }
    impl Cap: Plain, Copy, Display, Serde;

    enum Cause { Confiscated, Restored, Erased, Gathered, Crafted, Built, Dismantled, .. }

    enum EvadeReason { TargetGone, Leashed, Unreachable, .. }
    impl EvadeReason: Plain, Copy, Serde;

    enum Event {
        Evading { monster: MonsterId, reason: EvadeReason },
        LogoutDelayed { player: PlayerId, wait: Ticks },
        LockedOut { player: PlayerId, monster: MonsterId, wait: Ticks },
        Expelled { player: PlayerId },
        Spawned { monster: MonsterId, kind: MonsterKindId, at: Point },
        Despawned { monster: MonsterId, kind: MonsterKindId },
        Intervened { player: PlayerId, intervention: Box<Intervention>, attribution: Box<Attribution>, diff: Box<GoodsDiff> },
        StatusApplied { unit: UnitId, status: StatusId, source: UnitId, stacks: u32 },
        StatusEnded { unit: UnitId, status: StatusId },
        Immune { unit: UnitId, source: UnitId, status: Option<StatusId> },
        Interrupted { unit: UnitId, skill: Option<SkillId>, source: UnitId },
        Shoved { unit: UnitId, source: UnitId, to: Point },
        Thrown { unit: UnitId, source: UnitId },
        Dashed { unit: UnitId },
        Launched { unit: UnitId, skill: Option<SkillId> },
        AreaMade { source: UnitId, area: AreaId, at: Point },
        HealedBy { unit: UnitId, healer: UnitId, amount: u32 },
        Threatened { monster: MonsterId, player: PlayerId, threat: i64 },
        MonsterSaid { monster: MonsterId, kind: MonsterKindId, text: String },
        MonsterAnnounced { monster: MonsterId, kind: MonsterKindId, text: String },
        PhaseBegan { monster: MonsterId, phase: u32 },
        Fled { monster: MonsterId },
        CalledForHelp { monster: MonsterId },
        Signalled { monster: MonsterId, signal: Word },
        ClassChosen { player: PlayerId, class: PlayerClassId },
        DuelAsked { player: PlayerId, with: PlayerId },
        DuelAgreed { player: PlayerId, with: PlayerId, wait: Ticks },
        DuelEnded { player: PlayerId, with: PlayerId, winner: Option<PlayerId> },
        Capped { cap: Cap },
        WorkBegan { player: PlayerId, job: Job },
        WorkStopped { player: PlayerId, job: Job },
        PropUsed { player: PlayerId, prop: PropId, kind: PropKindId },
        PropSwitched { prop: PropId, kind: PropKindId, is_open: bool },
        PropReset { prop: PropId, kind: PropKindId },
        PropSaid { prop: PropId, kind: PropKindId, to: UnitId, text: String },
        PropAnnounced { prop: PropId, kind: PropKindId, text: String },
        PropSignalled { prop: PropId, kind: PropKindId, signal: Word },
        Entered { player: PlayerId, prop: PropId, kind: PropKindId },
        Exited { player: PlayerId, prop: PropId, kind: PropKindId },
        Nudged { unit: UnitId, to: Point },
        Barred { player: PlayerId, to: LandId, reason: Refusal },
        QuestProgressed { player: PlayerId, quest: QuestId, goal: Goal, done: u32, needed: u32 },
        Crafted { player: PlayerId, recipe: RecipeId },
        Built { player: PlayerId, structure: StructureId, kind: StructureKindId, at: Point },
        StructureHit { instigator: UnitId, structure: StructureId, kind: StructureKindId, damage: u32, health: u32 },
        StructureRemoved { structure: StructureId, kind: StructureKindId, owner: Name, why: Removal },
        StructureStowed { structure: StructureId, kind: StructureKindId, owner: Name, is_stowed: bool },
        Whispered { player: PlayerId, name: Name, to: PlayerId, to_name: Name, text: String },
        ..
    }
    impl Event {
        fn roles(&self) -> Roles;
    }

    enum EventKind {
        Evading, LogoutDelayed, LockedOut, Expelled, Spawned, Despawned, Intervened, StatusApplied,
        StatusEnded, Immune, Interrupted, Shoved, Thrown, Dashed, Launched, AreaMade, HealedBy,
        Threatened, MonsterSaid, MonsterAnnounced, PhaseBegan, Fled, CalledForHelp, Signalled,
        ClassChosen, DuelAsked, DuelAgreed, DuelEnded, Capped, WorkBegan, WorkStopped, PropUsed,
        PropSwitched, PropReset, PropSaid, PropAnnounced, PropSignalled, Entered, Exited, Nudged,
        Barred, QuestProgressed, Crafted, Built, StructureHit, StructureRemoved, StructureStowed,
        Whispered,
        ..
    }

    enum Removal { Dismantled, Destroyed, Demolished, .. }
    impl Removal: Plain, Copy, Serde;

    enum Aim { Unit(UnitId), Point(Point), .. }
    impl Aim: Plain, Copy, Serde;

    enum Command {
        TargetPlayer(PlayerId),
        CastAt(SkillId, Aim),
        UseAt(Place, Aim),
        ChooseClass(PlayerClassId),
        DuelAsk(PlayerId),
        DuelCancel,
        UseProp(PropId),
        Craft(RecipeId),
        Build { kind: StructureKindId, at: Point, facing: Angle },
        Dismantle(StructureId),
        Whisper(Name, String),
        SetAppearance(Appearance),
        ..
    }
    impl Command: From<Job>;
    impl Command {
        fn is_chat(&self) -> bool;
    }

    enum CommandKind {
        TargetPlayer, CastAt, UseAt, ChooseClass, DuelAsk, DuelCancel, UseProp, Craft, Build,
        Dismantle, Whisper, SetAppearance,
        ..
    }

    enum Edit {
        Spawn(MonsterKindId, Point),
        Despawn(MonsterId),
        SetMobility(UnitId, Option<Mobility>),
        Place(Entity),
        Remove(EntityId),
        Demolish(StructureId),
        DemolishAll(Name),
        ..
    }
    impl Edit: Plain, Serde;

    enum Input {
        LogOut(PlayerId),
        Edit(ZoneId, Box<Edit>),
        Intervene(PlayerId, Box<Intervention>, Box<Attribution>),
        Muted(PlayerId),
        JoinAt(PlayerId, Box<Character>, Option<PlayerId>),
        ..
    }
    impl Input {
        fn log_out(player: PlayerId, rules: Rules) -> Input;
    }

    enum Adjustment {
        Give(Vec<Goods>),
        Take(Prize, u64),
        TakeItem(Serial),
        Restore(Box<Sheet>, Vec<Serial>),
        Erase,
        ..
    }
    impl Adjustment: Plain, Serde;

    struct Attribution { by: String, reason: String, .. }
    impl Attribution: Plain, Default, Serde;
    impl Attribution {
        const MOST_BYTES: usize;
        fn new(by: &str, reason: &str) -> Attribution;
    }

    struct GoodsDiff { made: Vec<Goods>, destroyed: Vec<Goods>, .. }
    impl GoodsDiff: Plain, Default, Serde;
    impl GoodsDiff {
        generic fn iter(&self) -> impl Iterator<Item = &Goods>;
    }

    enum Intervention {
        Give(Prize, u64),
        Take(Prize, u64),
        TakeItem(Serial),
        Restore(Tick, Box<Sheet>),
        Erase,
        ..
    }
    impl Intervention: Plain, Serde;

    enum Refusal {
        NoSuchZone, NoSuchUnit, NoSuchEntity,
        UnknownMonster(MonsterKindId),
        NotWalkable, NotSpawned,
        ZoneFull { most: u32 },
        BadSpeed, BadEntity, InAFight, ZeroCount,
        TooFew { prize: Prize, has: u64 },
        NotHeld(Serial),
        Muted, NeedsLaterRules, CannotAct, CannotCast, CannotMove, MustStandStill,
        TooLittleResource { cost: u32 },
        NotAnEnemy, NotAnAlly,
        UnknownClass(PlayerClassId),
        HasAClass,
        WrongClass(SkillId),
        AlreadyDuelling, NotDuelling, Obstructed, Busy,
        Needs { item: ItemId, count: u32 },
        StillShut(PropKindId),
        StillAlive(MonsterKindId),
        NoSuchProp,
        PropNotUsable(PropKindId),
        UsedUp(PropKindId),
        Occupied,
        UnknownRecipe(RecipeId),
        NoStation(Word),
        UnknownStructure(StructureKindId),
        TooManyStructures { most: u32 },
        NoBuildingHere, NoRoomToBuild, MustKeepClear, MonsterLivesThere, WouldCutOff,
        NoSuchStructure,
        OwnedBy(Name),
        ..
    }

    enum Request { Edit, Intervene, .. }

    struct Roles { actor: Option<UnitId>, target: Option<UnitId>, .. }
    impl Roles: Plain, Copy, Default;
    impl Roles {
        generic fn units(self) -> impl Iterator<Item = UnitId>;
    }

    enum ZoneInput {
        LogOut(PlayerId),
        Expel(PlayerId),
        LockOut(PlayerId, Vec<(MonsterId, Ticks)>),
        Edit(Box<Edit>),
        Adjust(PlayerId, Box<Adjustment>, u32),
        TakeClass(PlayerId, PlayerClassId, Vec<(Stack, bool)>),
        Product(PlayerId, RecipeId, Stack),
        ..
    }
}
