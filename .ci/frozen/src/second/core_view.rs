//! What a client sees.

use std::fmt::{Debug, Display};
use std::hash;

use waystone_core::content::{
    Appearance, Barrier, Blocks, Item, MonsterKind, Status, StructureKind,
};
use waystone_core::{
    Angle, AreaId, ClassId, Command, Content, Dress, Duel, Entity, EntityClass, EntityId,
    Footprint, GroundArea, Interactions, Job, Length, Mate, Mobility, MonsterId, MonsterKindId,
    Name, Party, PartyId, Pile, PileId, PlayerClassId, PlayerId, Point, Projectile, Prop, PropId,
    PropState, RecipeId, Rect, Refusal, ShownStatus, SkillId, StatusBar, StatusId, Structure,
    StructureId, StructureKindId, Terrain, Tick, Ticks, Trade, Unit, UnitDetails, UnitId, View,
    Warning, Work,
};

use crate::released::{Plain, Serde};

released! {
    struct ClassId(u16);
    impl ClassId: Plain, Copy, Ord, Serde, hash::Hash;
    impl ClassId {
        const PILE: ClassId;
        const WARNING: ClassId;
        const PROJECTILE: ClassId;
        const AREA: ClassId;
        const PROP: ClassId;
        const WORK: ClassId;
        const STRUCTURE: ClassId;
        const FIRST_FREE: ClassId;
    }

    impl Entity: Plain, Serde;
    impl Entity {
        const MOST_BYTES: usize;
        fn id(&self) -> EntityId;
        fn at(&self) -> Point;
        fn bytes(&self) -> &[u8];
    }

    struct EntityId { class: ClassId, number: u32 }
    impl EntityId: Plain, Copy, Display, From<PileId>, Ord, Serde, hash::Hash;

    enum Duel { Asked { with: PlayerId, until: Tick }, Agreed { with: PlayerId, begins: Tick }, .. }
    impl Duel: Plain, Copy, Serde;
    impl Duel {
        fn with(self) -> PlayerId;
        fn is_agreed(self) -> bool;
    }

    struct UnitDetails {
        spawned: Option<(MonsterKindId, Point)>,
        mobility: Option<Mobility>,
        evading: bool,
        statuses: StatusBar,
        blocks: Blocks,
        class: Option<PlayerClassId>,
        duel: Option<Duel>,
        party: Option<PartyId>,
        picked: Option<PlayerId>,
        phase: Option<u32>,
        appearance: Option<Appearance>,
        dress: Dress,
        ..
    }
    impl UnitDetails: Plain, Copy, Default, Serde;

    impl Dress: Plain, Copy, Default, Serde;
    impl Dress {
        fn items(self, content: &'a Content) -> [Option<&'a Item>; 3];
    }

    struct GroundArea {
        source: Option<UnitId>,
        area: AreaId,
        at: Point,
        made: Tick,
        ends: Tick,
        ..
    }
    impl GroundArea: Plain, Copy, Default, EntityClass, Serde;

    struct Projectile {
        source: Option<UnitId>,
        skill: Option<SkillId>,
        from: Point,
        to: Point,
        launched: Tick,
        lasts: Ticks,
        ..
    }
    impl Projectile: Plain, Copy, Default, EntityClass, Serde;
    impl Projectile {
        fn position(&self, tick: Tick) -> Point;
    }

    struct Warning {
        caster: Option<UnitId>,
        skill: SkillId,
        footprint: Footprint,
        shown: Tick,
        lands: Tick,
        ..
    }
    impl Warning: Plain, Copy, Default, EntityClass, Serde;

    enum Job { Use(PropId), Craft(RecipeId), Build(StructureKindId, Point, Angle), .. }
    impl Job: Plain, Copy, Default, Serde;

    struct PropState { is_open: bool, uses: u32, is_unlocked: bool, resets: Option<Tick>, .. }
    impl PropState: Plain, Copy, Default, EntityClass, Serde;

    struct Structure {
        kind: StructureKindId,
        owner: Name,
        rect: Rect,
        yaw: Angle,
        health: u32,
        blocks: Barrier,
        is_stowed: bool,
        ..
    }
    impl Structure: Plain, Copy, Default, EntityClass, Serde;
    impl Structure {
        fn stops(&self) -> Barrier;
        fn kind(&self, content: &'a Content) -> Option<&'a StructureKind>;
    }

    struct Work { job: Job, started: Tick, ends: Tick, at: Point, .. }
    impl Work: Plain, Copy, Default, EntityClass, Serde;

    struct Interactions {
        target: Option<MonsterId>,
        asked_by: Option<PlayerId>,
        trade: Option<Trade>,
        ..
    }
    impl Interactions: Plain, Default, Serde;

    struct Party { party: Vec<Mate>, invited_by: Option<Name>, .. }
    impl Party: Plain, Default, Serde;

    struct ShownStatus<'a> {
        id: StatusId,
        status: &'a Status,
        stacks: u32,
        left: Option<Ticks>,
        ..
    }
    impl ShownStatus<'a>: Clone, Copy, Debug, Send, Sync;

    impl StatusBar: Plain, Copy, Default, Serde;
    impl StatusBar {
        generic fn iter(
            self,
            content: &'a Content,
            now: Tick,
        ) -> impl Iterator<Item = ShownStatus<'a>>;
    }

    struct View { details: Vec<(UnitId, UnitDetails)>, entities: Vec<Entity>, lead: Ticks, .. }
    impl View {
        fn own_tick(&self) -> Tick;
        generic fn warnings(&'a self) -> impl Iterator<Item = Warning>;
        fn terrain(&self) -> &Terrain;
        fn prop_state(&self, prop: &Prop) -> PropState;
        generic fn structures(&'a self) -> impl Iterator<Item = (StructureId, Structure)>;
        fn structure(&self, id: StructureId) -> Option<Structure>;
        fn work(&self, player: PlayerId) -> Option<Work>;
        fn details(&self, id: UnitId) -> UnitDetails;
        fn monster(&'a self, id: MonsterId) -> Option<(Point, &'a MonsterKind)>;
        fn mobility(&self, id: UnitId) -> Mobility;
        fn may(&self, command: &Command) -> Result<(), Refusal>;
        fn may_harm(&self, source: UnitId, target: &Unit) -> bool;
        fn may_help(&self, source: UnitId, target: &Unit) -> bool;
        fn size(&self, id: UnitId) -> Length;
        generic fn statuses(&'a self, id: UnitId) -> impl Iterator<Item = ShownStatus<'a>>;
        fn picked(&self) -> Option<UnitId>;
        generic fn challengers(&'a self) -> impl Iterator<Item = PlayerId>;
    }

    impl Pile: EntityClass;
}
