//! Why an input changed nothing.

use serde::{Deserialize, Serialize};

use crate::content::{Content, Pace, Prize, WornSlot};
use crate::inventory::{Place, Serial};
use crate::{
    ClassId, CommandKind, Entity, ItemId, LandId, MonsterKindId, Name, PlayerClassId, PropKindId,
    QuestId, RecipeId, SkillId, StructureKindId, Ticks, Word,
};

/// Which kind of input was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the `Input` with that name, and `Leave` is `LogOut` too")]
pub enum Request {
    Intent,
    Command(CommandKind),
    Join,
    Leave,
    Announce,
    Give,
    Reload,
    Adopt,
    Edit,
    Intervene,
}

/// Why an input changed nothing. [`Refusal::words`] says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`words` explains each")]
pub enum Refusal {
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
    NoSuchZone,
    NoSuchUnit,
    NoSuchEntity,
    UnknownMonster(MonsterKindId),
    NotWalkable,
    NotSpawned,
    ZoneFull { most: u32 },
    BadSpeed,
    BadEntity,
    InAFight,
    ZeroCount,
    TooFew { prize: Prize, has: u64 },
    NotHeld(Serial),
    Muted,
    NeedsLaterRules,
    CannotAct,
    CannotCast,
    CannotMove,
    MustStandStill,
    TooLittleResource { cost: u32 },
    NotAnEnemy,
    NotAnAlly,
    UnknownClass(PlayerClassId),
    HasAClass,
    WrongClass(SkillId),
    AlreadyDuelling,
    NotDuelling,
    Obstructed,
    Busy,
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
    NoBuildingHere,
    NoRoomToBuild,
    MustKeepClear,
    MonsterLivesThere,
    WouldCutOff,
    NoSuchStructure,
    OwnedBy(Name),
}

impl Refusal {
    /// A sentence for the player, or for the operator.
    pub fn words(&self, content: &Content) -> String {
        let name = |item: &ItemId| content.item_name(item).to_owned();
        let quest = |id: &QuestId| content.quest_name(id).to_owned();
        let fixed = match self {
            Self::NotOnline => "That player is not online.",
            Self::AlreadyOnline(who) => return format!("{who} is already online."),
            Self::BadPlayerId => "That player id is zero or in use.",
            Self::BadCharacter => "That character has no name, or holds what nobody can.",
            Self::Dead => "You are dead.",
            Self::NotDead => "You are not dead.",
            Self::TooSoon(wait) => {
                return format!("Not yet: wait {} s.", wait.to_seconds_ceil());
            }
            Self::TooFar => "You are too far away.",
            Self::NoSuchMonster => "There is no such monster.",
            Self::NoTarget => "Nothing is in reach.",
            Self::UnknownSkill(skill) => {
                return format!("You do not know {}.", content.skill_name(skill));
            }
            Self::Casting => "You are already casting.",
            Self::NoSuchPlace(place) => return format!("There is no {place}."),
            Self::EmptyPlace(place) => return format!("Your {} is empty.", place.words(content)),
            Self::StackFull { item, place } => {
                return format!("The stack of {} in {place} is full.", name(item));
            }
            Self::PartialSwap { item, place } => {
                let place = place.words(content);
                return format!(
                    "Part of a stack of {} cannot swap with what is in your {place}.",
                    name(item)
                );
            }
            Self::WrongSlot { item, slot } => {
                let slot = content.slot_name(*slot);
                return format!("{} does not go in the {slot} slot.", name(item));
            }
            Self::UnknownItem(item) => return format!("{item} is not an item in this game."),
            Self::BagFull(item) => return format!("Your bag has no room for {}.", name(item)),
            Self::NotUsable { item, place } => {
                let place = place.words(content);
                return format!("The {} in your {place} cannot be used.", name(item));
            }
            Self::Unhurt => "You are at full health.",
            Self::BadCount { most } => return format!("The count must be from 1 to {most}."),
            Self::NoSuchPile => "That is no longer there.",
            Self::NotYours => "That belongs to someone else, for now.",
            Self::TooManyPiles => "You have too much lying on the ground already.",
            Self::NoSuchNpc => "There is nobody there.",
            Self::NotOffered => "They do not offer that.",
            Self::NotForSale(item) => return format!("They do not sell {}.", name(item)),
            Self::Worthless { item, place } => {
                let place = place.words(content);
                return format!("Nobody buys the {} in your {place}.", name(item));
            }
            Self::TooPoor { price } => return format!("You need {price} gold."),
            Self::TooRich => "You cannot carry any more gold.",
            Self::NotInDungeon => "You cannot do that in a dungeon.",
            Self::AlreadyKnown(skill) => {
                return format!("You already know {}.", content.skill_name(skill));
            }
            Self::LevelTooLow { needed } => return format!("You must be level {needed}."),
            Self::NoSuchPlayer => "That player is not here.",
            Self::Yourself => "You cannot do that with yourself.",
            Self::AlreadyTrading => "One of you is already trading.",
            Self::NotTrading => "You are not trading.",
            Self::BadOffer => {
                "You can offer each slot of your bag once, and nothing that you wear."
            }
            Self::OfferChanged => "The trade has changed. Look again before you accept.",
            Self::NoRoomForTrade => "One of you has no room for what they would get.",
            Self::AlreadyInParty(who) => return format!("{who} is already in a party."),
            Self::NotInParty => "You are not in a party.",
            Self::NotInvited => "Nobody has invited you.",
            Self::PartyFull => "The party is full.",
            Self::NothingToSay => "There is nothing to say.",
            Self::ChatTooFast => "You are talking too fast.",
            Self::FaultyContent => "The new content does not pass its check.",
            Self::EarlierRules => "A world cannot go back to earlier rules.",
            Self::AlreadyOnQuest(id) => return format!("You have already taken {}.", quest(id)),
            Self::AlreadyFinished(id) => return format!("You have already done {}.", quest(id)),
            Self::FinishFirst(id) => return format!("You must finish {} first.", quest(id)),
            Self::NotOnQuest(id) => return format!("You have not taken {}.", quest(id)),
            Self::TasksLeft(id) => return format!("There is more to do for {}.", quest(id)),
            Self::RewardWaits(id) => return format!("Collect the reward for {} first.", quest(id)),
            Self::NoRewardWaits(id) => return format!("No reward waits for {}.", quest(id)),
            Self::InAFight => "You cannot do that until your fight is over.",
            Self::ZeroCount => "The count must be at least 1.",
            Self::TooFew { prize: Prize::Item(item), has } => {
                return format!("They have only {has} {}.", name(item));
            }
            Self::TooFew { has, .. } => return format!("They have only {has} gold."),
            Self::NotHeld(serial) => return format!("They do not carry or wear item #{serial}."),
            Self::Muted => "An operator has muted you.",
            Self::NeedsLaterRules => "This world plays by the first rules, which do not have that.",
            Self::CannotAct => "You cannot act just now.",
            Self::CannotCast => "You cannot use skills just now.",
            Self::CannotMove => "You cannot move just now.",
            Self::MustStandStill => "You must stand still to do that.",
            Self::TooLittleResource { cost } => {
                return format!("That costs {cost}, and you have too little.");
            }
            Self::NotAnEnemy => "You cannot harm them.",
            Self::NotAnAlly => "You cannot help them.",
            Self::UnknownClass(class) => return format!("{class} is not a class in this game."),
            Self::HasAClass => "You have already chosen a class.",
            Self::WrongClass(skill) => {
                return format!("{} is for another class.", content.skill_name(skill));
            }
            Self::AlreadyDuelling => "One of you is already in a duel.",
            Self::NotDuelling => "You are not in a duel, and nobody has challenged you.",
            Self::Obstructed => "Something is in the way.",
            Self::Busy => "You are busy.",
            Self::Needs { item, count: 1 } => return format!("You need {}.", name(item)),
            Self::Needs { item, count } => return format!("You need {count} {}.", name(item)),
            Self::StillShut(kind) => {
                return format!("{} must be opened first.", content.prop_name(kind));
            }
            Self::StillAlive(kind) => {
                return format!("{} must be slain first.", content.monster_name(kind));
            }
            Self::NoSuchProp => "There is no such thing here.",
            Self::PropNotUsable(kind) => {
                return format!("{} cannot be used by hand.", content.prop_name(kind));
            }
            Self::UsedUp(kind) => return format!("{} has been used up.", content.prop_name(kind)),
            Self::Occupied => "Someone is standing there.",
            Self::UnknownRecipe(id) => return format!("{id} is not a recipe in this game."),
            Self::NoStation(station) => {
                return format!("You must be near {}.", content.station_name(station));
            }
            Self::UnknownStructure(id) => return format!("{id} is not a structure in this game."),
            Self::TooManyStructures { most } => {
                return format!(
                    "You may have only {most} of those in a land. Take one down first."
                );
            }
            Self::NoBuildingHere => "That may not be built here.",
            Self::NoRoomToBuild => "A wall, a tree, water or a structure is in the way.",
            Self::MustKeepClear => {
                "That is too near a gate, an NPC, something that is used, or where players arrive."
            }
            Self::MonsterLivesThere => "A monster lives there.",
            Self::WouldCutOff => "That would close off a way. Leave a gap of a metre.",
            Self::NoSuchStructure => "There is no such structure.",
            Self::OwnedBy(owner) => return format!("That belongs to {owner}."),
            Self::NoSuchZone => "There is no such zone.",
            Self::NoSuchUnit => "There is no such player or monster in that zone.",
            Self::NoSuchEntity => "No such entity was placed in that zone.",
            Self::UnknownMonster(kind) => return format!("{kind} is not a monster in this game."),
            Self::NotWalkable => "Nobody can stand there, or walk there from the land's middle.",
            Self::NotSpawned => "Only a monster that was spawned can be removed.",
            Self::ZoneFull { most } => {
                return format!("A zone holds at most {most} of those. Remove one first.");
            }
            Self::BadSpeed => return format!("A speed must be from 0 to {} m/s.", Pace::MOST),
            Self::BadEntity => {
                let (first, most) = (ClassId::FIRST_FREE.0, Entity::MOST_BYTES);
                return format!(
                    "An entity needs a class from {first} on, and at most {most} bytes."
                );
            }
            Self::LandChanged(land) => {
                return format!(
                    "The land {land} cannot be removed, or change its kind, in a running world."
                );
            }
        };
        fixed.to_owned()
    }
}
