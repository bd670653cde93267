//! Inputs, their refusals, and the bots that make them.

use std::fmt::{Debug, Display};
use std::str::FromStr;
use std::sync::Arc;

use strum::{IntoDiscriminant, ParseError, VariantArray};
use waystone_core::bot::{Bot, Decision, Profile};
use waystone_core::content::{Prize, WornSlot};
use waystone_core::inventory::Place;
use waystone_core::{
    Angle, CHAT_BYTES, Channel, Character, Command, CommandKind, Content, Gait, Input, Intent,
    ItemId, LandId, MonsterId, Name, NpcId, PileId, PlayerId, QuestId, Refusal, Request, Rules,
    Scope, SkillId, Ticks, View, WordError,
};

use crate::released::{Plain, Serde};

released! {
    const CHAT_BYTES: usize;

    enum Input {
        Intent(PlayerId, Intent),
        Command(PlayerId, Command),
        Join(PlayerId, Box<Character>),
        Leave(PlayerId),
        Reseed { secret: [u8; 16], series: u32 },
        Announce(String),
        Give(PlayerId, Prize, u32),
        Reload(Arc<Content>),
        Adopt(Rules),
        ..
    }
    impl Input: Plain, Serde;

    struct Intent { gait: Gait, heading: Angle, attack: bool }
    impl Intent: Plain, Copy, Default, Serde;
    impl Intent {
        const fn going(gait: Gait, heading: Angle) -> Intent;
    }

    enum Gait { Still, Walk, Run }
    impl Gait: Plain, Copy, Default, Serde;

    enum Channel { World, Party, .. }
    impl Channel: Plain, Copy, Serde;

    enum CommandKind {
        Target, Cast, Respawn, Move, Use, Drop, Destroy, PickUp, Talk, Buy, Sell, Heal, Bind, Learn,
        TradeAsk, TradeOffer, TradeAccept, TradeCancel, PartyInvite, PartyAccept, PartyDecline,
        PartyLeave, Say, QuestTake, QuestTurnIn, QuestAbandon, QuestCollect, ..
    }
    impl CommandKind: Plain, Copy, Ord, Serde, Display, VariantArray, From<Command>;
    impl CommandKind: From<&'a Command>;
    impl CommandKind {
        const ALL: &[CommandKind];
    }

    enum Command {
        Target(Option<MonsterId>),
        Cast(SkillId),
        Respawn,
        Move { from: Place, to: Place, count: u32 },
        Use(Place),
        Drop { place: Place, count: u32 },
        Destroy { place: Place, count: u32 },
        PickUp(PileId),
        Talk(NpcId),
        Buy { npc: NpcId, item: ItemId, count: u32 },
        Sell { npc: NpcId, place: Place, count: u32 },
        Heal(NpcId),
        Bind(NpcId),
        Learn { npc: NpcId, skill: SkillId },
        TradeAsk(PlayerId),
        TradeOffer { items: Vec<(Place, u32)>, gold: u64 },
        TradeAccept(u32),
        TradeCancel,
        PartyInvite(Name),
        PartyAccept,
        PartyDecline,
        PartyLeave,
        Say(Channel, String),
        QuestTake { npc: NpcId, quest: QuestId },
        QuestTurnIn { npc: NpcId, quest: QuestId },
        QuestAbandon(QuestId),
        QuestCollect(QuestId),
        ..
    }
    impl Command: Plain, Serde, IntoDiscriminant<Discriminant = CommandKind>;
    impl Command {
        fn kind(&self) -> CommandKind;
    }

    enum Request { Intent, Command(CommandKind), Join, Leave, Announce, Give, Reload, Adopt, .. }
    impl Request: Plain, Copy, Serde;

    enum Refusal {
        NotOnline,
        AlreadyOnline(Name),
        BadPlayerId,
        BadCharacter,
        Dead,
        NotDead,
        TooSoon(Ticks),
        TooFar,
        NoSuchMonster,
        NoTarget,
        UnknownSkill(SkillId),
        Casting,
        NoSuchPlace(Place),
        EmptyPlace(Place),
        StackFull { item: ItemId, place: Place },
        PartialSwap { item: ItemId, place: Place },
        WrongSlot { item: ItemId, slot: WornSlot },
        UnknownItem(ItemId),
        BagFull(ItemId),
        NotUsable { item: ItemId, place: Place },
        Unhurt,
        BadCount { most: u32 },
        NoSuchPile,
        NotYours,
        TooManyPiles,
        NoSuchNpc,
        NotOffered,
        NotForSale(ItemId),
        Worthless { item: ItemId, place: Place },
        TooPoor { price: u64 },
        TooRich,
        NotInDungeon,
        AlreadyKnown(SkillId),
        LevelTooLow { needed: u32 },
        NoSuchPlayer,
        Yourself,
        AlreadyTrading,
        NotTrading,
        BadOffer,
        OfferChanged,
        NoRoomForTrade,
        AlreadyInParty(Name),
        NotInParty,
        NotInvited,
        PartyFull,
        NothingToSay,
        ChatTooFast,
        FaultyContent,
        LandChanged(LandId),
        EarlierRules,
        AlreadyOnQuest(QuestId),
        AlreadyFinished(QuestId),
        FinishFirst(QuestId),
        NotOnQuest(QuestId),
        TasksLeft(QuestId),
        RewardWaits(QuestId),
        NoRewardWaits(QuestId),
        ..
    }
    impl Refusal: Plain, Copy, Serde;
    impl Refusal {
        fn words(&self, content: &Content) -> String;
    }

    enum Profile { Play, Roam, Twitch, Crowd, Dungeon, .. }
    impl Profile: Plain, Copy, Default, Display, FromStr<Err = ParseError>;
    impl Profile: TryFrom<&'a str, Error = ParseError>, VariantArray;
    impl Profile {
        const ALL: &[Profile];
    }

    struct Decision { intent: Intent, command: Option<Command>, wait: Ticks, .. }
    impl Decision: Plain, Default;

    impl Bot: Clone, Debug, Send, Sync;
    impl Bot {
        fn new(profile: Profile, seed: u64, prefix: &str, number: u32) -> Result<Bot, WordError>;
        fn name(&self) -> Name;
        fn scope(&self) -> Scope;
        fn think(&mut self, view: &View) -> Decision;
    }
}
