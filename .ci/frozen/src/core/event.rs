//! Events.

use std::fmt::Display;

use strum::{IntoDiscriminant, VariantArray};
use waystone_core::inventory::Goods;
use waystone_core::{
    Audience, Cause, Channel, Character, Event, EventKind, Holder, ItemId, LandId, MonsterId,
    MonsterKindId, Name, NpcId, PartyId, PileId, PlayerId, Point, QuestId, RealmEvent, Refusal,
    Request, SkillId, UnitId, ZoneId,
};

use crate::released::{Plain, Serde};

released! {
    struct RealmEvent { zone: Option<ZoneId>, event: Event }
    impl RealmEvent: Plain, Serde;

    enum EventKind {
        Refused, Joined, Left, Arrived, Travelled, CopyMade, CopyDropped, Engaged, GaveUp, CameHome,
        Revived, Swung, Missed, Hit, KnockedBack, Died, Healed, Shielded, Gained, Levelled,
        Respawned, Made, Destroyed, Passed, Equipped, Talked, Bound, Learned, TradeAsked,
        TradeOpened, Traded, TradeEnded, PartyInvited, PartyJoined, PartyLeft, Said, Announced,
        Reloaded, QuestTaken, QuestAdvanced, QuestFinished, QuestAbandoned, RewardHeld,
        RewardCollected, ..
    }
    impl EventKind: Plain, Copy, Ord, Display, VariantArray, From<Event>, From<&'a Event>;
    impl EventKind {
        const ALL: &[EventKind];
    }

    enum Event {
        Refused { player: Option<PlayerId>, request: Request, reason: Refusal },
        Joined { player: PlayerId, name: Name },
        Left { player: PlayerId, character: Box<Character> },
        Arrived { player: PlayerId, land: LandId, at: Point },
        Travelled { player: PlayerId, from: LandId, to: LandId },
        CopyMade { land: LandId },
        CopyDropped { land: LandId },
        Engaged { monster: MonsterId, player: PlayerId },
        GaveUp { monster: MonsterId },
        CameHome { monster: MonsterId },
        Revived { monster: MonsterId },
        Swung { unit: UnitId, skill: Option<SkillId> },
        Missed { unit: UnitId },
        Hit {
            instigator: UnitId,
            target: UnitId,
            at: Point,
            damage: u32,
            absorbed: u32,
            health: u32,
        },
        KnockedBack { monster: MonsterId, to: Point },
        Died { unit: UnitId, killer: UnitId },
        Healed { player: PlayerId, amount: u32 },
        Shielded { unit: UnitId, amount: u32 },
        Gained { player: PlayerId, experience: u32 },
        Levelled { player: PlayerId, level: u32 },
        Respawned { player: PlayerId, land: LandId, at: Point },
        Made { holder: Holder, goods: Goods, cause: Cause },
        Destroyed { holder: Holder, goods: Goods, cause: Cause },
        Passed { from: Holder, to: Holder, goods: Goods },
        Equipped { player: PlayerId, item: ItemId, worn: bool },
        Talked { player: PlayerId, npc: NpcId, line: u32 },
        Bound { player: PlayerId, land: LandId, at: Point },
        Learned { player: PlayerId, skill: SkillId },
        TradeAsked { player: PlayerId, with: PlayerId },
        TradeOpened { player: PlayerId, with: PlayerId },
        Traded { player: PlayerId, with: PlayerId },
        TradeEnded { player: PlayerId, with: PlayerId },
        PartyInvited { player: PlayerId, by: PlayerId },
        PartyJoined { player: PlayerId, party: PartyId },
        PartyLeft { player: PlayerId, party: PartyId },
        Said { player: PlayerId, name: Name, channel: Channel, text: String },
        Announced { text: String },
        Reloaded,
        QuestTaken { player: PlayerId, quest: QuestId },
        QuestAdvanced {
            player: PlayerId,
            quest: QuestId,
            monster: MonsterKindId,
            done: u32,
            needed: u32,
        },
        QuestFinished { player: PlayerId, quest: QuestId },
        QuestAbandoned { player: PlayerId, quest: QuestId },
        RewardHeld { player: PlayerId, quest: QuestId, goods: Goods },
        RewardCollected { player: PlayerId, quest: QuestId, goods: Goods },
        ..
    }
    impl Event: Plain, Serde, IntoDiscriminant<Discriminant = EventKind>;
    impl Event {
        fn kind(&self) -> EventKind;
        fn audience(&self) -> Audience;
    }

    enum Holder { Player(PlayerId), Pile(PileId), .. }
    impl Holder: Plain, Copy, Ord, Serde;

    enum Cause {
        Login, Logout, Kit, Loot, Gift, Purchase, Sale, Fee, Used, Discarded, Expired, Quest, ..
    }
    impl Cause: Plain, Copy, Ord, Serde, Display;

    enum Audience {
        Nobody,
        Player(PlayerId),
        Pair(PlayerId, PlayerId),
        PartyOf(PlayerId),
        Near(UnitId),
        Everyone,
        ..
    }
    impl Audience: Plain, Copy;
}
