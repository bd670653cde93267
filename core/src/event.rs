//! What a step reports. Events are not state: they follow from it and from the inputs.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumDiscriminants, VariantArray};

use crate::caps::Cap;
use crate::content::Goal;
use crate::inventory::Goods;
use crate::{
    AreaId, Attribution, Channel, Character, GoodsDiff, Intervention, ItemId, Job, LandId,
    MonsterId, MonsterKindId, Name, NpcId, PartyId, PileId, PlayerClassId, PlayerId, Point, PropId,
    PropKindId, QuestId, RecipeId, Refusal, Request, SkillId, StatusId, StructureId,
    StructureKindId, Ticks, UnitId, Word, ZoneId,
};

/// An event, and where it happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RealmEvent {
    /// The zone that its monsters, NPCs and piles belong to. None for the realm's own business.
    pub zone: Option<ZoneId>,
    /// What happened.
    pub event: Event,
}

/// Something that happened in a tick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, EnumDiscriminants)]
#[strum_discriminants(name(EventKind), derive(Display, VariantArray, PartialOrd, Ord))]
#[strum_discriminants(
    doc = "Which [`Event`], without its details.",
    strum(serialize_all = "snake_case"),
    non_exhaustive
)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are explained by their variants")]
pub enum Event {
    /// An input changed nothing. `player` is whom it was for, if anyone.
    Refused { player: Option<PlayerId>, request: Request, reason: Refusal },
    /// A player came online.
    Joined { player: PlayerId, name: Name },
    /// A player went offline, and this is what to save.
    Left { player: PlayerId, character: Box<Character> },
    /// A player appeared in a zone.
    Arrived { player: PlayerId, land: LandId, at: Point },
    /// A player went through a gate. They arrive on the next tick.
    Travelled { player: PlayerId, from: LandId, to: LandId },
    /// A copy of a dungeon was made.
    CopyMade { land: LandId },
    /// A copy of a dungeon was dropped.
    CopyDropped { land: LandId },
    /// A monster set off after a player.
    Engaged { monster: MonsterId, player: PlayerId },
    /// A monster turned for home.
    GaveUp { monster: MonsterId },
    /// A monster reached home, and healed.
    CameHome { monster: MonsterId },
    /// A dead monster is back at home.
    Revived { monster: MonsterId },
    /// A swing, or the cast of a skill, began.
    Swung { unit: UnitId, skill: Option<SkillId> },
    /// It landed on nothing.
    Missed { unit: UnitId },
    /// A blow of `damage`, after armour, landed `at` a point. The shield took `absorbed` of it, and
    /// the target has `health` left.
    Hit { instigator: UnitId, target: UnitId, at: Point, damage: u32, absorbed: u32, health: u32 },
    /// A monster was pushed.
    KnockedBack { monster: MonsterId, to: Point },
    /// A unit died.
    Died { unit: UnitId, killer: UnitId },
    /// A player regained health.
    Healed { player: PlayerId, amount: u32 },
    /// A shield refilled, or a skill added to it.
    Shielded { unit: UnitId, amount: u32 },
    /// A player gained experience.
    Gained { player: PlayerId, experience: u32 },
    /// A player reached a level.
    Levelled { player: PlayerId, level: u32 },
    /// A player came back to life.
    Respawned { player: PlayerId, land: LandId, at: Point },
    /// Goods came into the world. Nothing else adds to what it holds.
    Made { holder: Holder, goods: Goods, cause: Cause },
    /// Goods left the world. Nothing else takes from what it holds.
    Destroyed { holder: Holder, goods: Goods, cause: Cause },
    /// Goods changed hands: dropped, picked up or traded.
    Passed { from: Holder, to: Holder, goods: Goods },
    /// A player put on an item, or took one off.
    Equipped { player: PlayerId, item: ItemId, worn: bool },
    /// An NPC said this line of its `talk`, counted from 0.
    Talked { player: PlayerId, npc: NpcId, line: u32 },
    /// A player's bind point was set.
    Bound { player: PlayerId, land: LandId, at: Point },
    /// A player learned a skill.
    Learned { player: PlayerId, skill: SkillId },
    /// A player asked another to trade.
    TradeAsked { player: PlayerId, with: PlayerId },
    /// A player asked back, so a trade is open.
    TradeOpened { player: PlayerId, with: PlayerId },
    /// Both accepted, and the goods have passed.
    Traded { player: PlayerId, with: PlayerId },
    /// A trade, or the asking, ended with nothing passed.
    TradeEnded { player: PlayerId, with: PlayerId },
    /// A player was invited to a party.
    PartyInvited { player: PlayerId, by: PlayerId },
    /// A player joined a party.
    PartyJoined { player: PlayerId, party: PartyId },
    /// A player left a party, or was the last in it.
    PartyLeft { player: PlayerId, party: PartyId },
    /// A player said a line, which has been cleaned.
    Said { player: PlayerId, name: Name, channel: Channel, text: String },
    /// An operator said a line, which has been cleaned.
    Announced { text: String },
    /// The content, or the rules, were replaced.
    Reloaded,
    /// A player took a quest.
    QuestTaken { player: PlayerId, quest: QuestId },
    /// A kill counted toward a quest.
    QuestAdvanced {
        player: PlayerId,
        quest: QuestId,
        monster: MonsterKindId,
        done: u32,
        needed: u32,
    },
    /// A player turned a quest in.
    QuestFinished { player: PlayerId, quest: QuestId },
    /// A player gave a quest up.
    QuestAbandoned { player: PlayerId, quest: QuestId },
    /// Goods that were just made for a player had no room, and wait for it. They are theirs.
    RewardHeld { player: PlayerId, quest: QuestId, goods: Goods },
    /// Goods that were waiting went into a player's bag or purse.
    RewardCollected { player: PlayerId, quest: QuestId, goods: Goods },
    /// Why a monster has just given up. Nothing can hurt it until it is home.
    Evading { monster: MonsterId, reason: EvadeReason },
    /// A player who asked to log out is in a fight, and stays for at most `wait`.
    LogoutDelayed { player: PlayerId, wait: Ticks },
    /// A kill paid a player nothing, because this monster has paid them in another copy. It can pay
    /// them again after `wait`.
    LockedOut { player: PlayerId, monster: MonsterId, wait: Ticks },
    /// A player is put out of a dungeon copy, having left the party that it belongs to.
    Expelled { player: PlayerId },
    /// A monster was added to a zone.
    Spawned { monster: MonsterId, kind: MonsterKindId, at: Point },
    /// A spawned monster was removed.
    Despawned { monster: MonsterId, kind: MonsterKindId },
    /// An operator has changed a character. What `diff` lists has its own events, before this one.
    Intervened {
        player: PlayerId,
        intervention: Box<Intervention>,
        attribution: Box<Attribution>,
        diff: Box<GoodsDiff>,
    },
    /// A unit was given a status, or had it renewed, and now has so many stacks.
    StatusApplied { unit: UnitId, status: StatusId, source: UnitId, stacks: u32 },
    /// A status ran out, or was removed. Those that end with a life or a fight have no event.
    StatusEnded { unit: UnitId, status: StatusId },
    /// A unit was proof against a status, or with none, against damage or being moved.
    Immune { unit: UnitId, source: UnitId, status: Option<StatusId> },
    /// A swing or a cast was broken off before all of it had landed.
    Interrupted { unit: UnitId, skill: Option<SkillId>, source: UnitId },
    /// A player was pushed, or any unit was pulled.
    Shoved { unit: UnitId, source: UnitId, to: Point },
    /// A unit was thrown.
    Thrown { unit: UnitId, source: UnitId },
    /// A unit's dash began.
    Dashed { unit: UnitId },
    /// A unit launched a projectile, of a skill or of its weapon.
    Launched { unit: UnitId, skill: Option<SkillId> },
    /// A unit left an area on the ground.
    AreaMade { source: UnitId, area: AreaId, at: Point },
    /// A unit was healed. A player who heals themselves gives [`Healed`](Self::Healed) instead.
    HealedBy { unit: UnitId, healer: UnitId, amount: u32 },
    /// An effect changed a player's threat with a monster, to this.
    Threatened { monster: MonsterId, player: PlayerId, threat: i64 },
    /// A monster said a line to those near.
    MonsterSaid { monster: MonsterId, kind: MonsterKindId, text: String },
    /// A monster said a line to the whole world.
    MonsterAnnounced { monster: MonsterId, kind: MonsterKindId, text: String },
    /// A monster entered a phase.
    PhaseBegan { monster: MonsterId, phase: u32 },
    /// A monster turned to run.
    Fled { monster: MonsterId },
    /// A monster called those near into its fight.
    CalledForHelp { monster: MonsterId },
    /// A monster gave a signal.
    Signalled { monster: MonsterId, signal: Word },
    /// A player took a class.
    ClassChosen { player: PlayerId, class: PlayerClassId },
    /// A player challenged another to a duel.
    DuelAsked { player: PlayerId, with: PlayerId },
    /// A player challenged back. The duel begins after `wait`.
    DuelAgreed { player: PlayerId, with: PlayerId, wait: Ticks },
    /// A duel, or a challenge, is over.
    DuelEnded { player: PlayerId, with: PlayerId, winner: Option<PlayerId> },
    /// A zone met one of its [caps](crate::caps) in this tick, and dropped something.
    Capped { cap: Cap },
    /// A player began something that takes time.
    WorkBegan { player: PlayerId, job: Job },
    /// It was broken off, and cost them nothing.
    WorkStopped { player: PlayerId, job: Job },
    /// A player used a prop.
    PropUsed { player: PlayerId, prop: PropId, kind: PropKindId },
    /// A prop opened, or shut.
    PropSwitched { prop: PropId, kind: PropKindId, is_open: bool },
    /// A prop is as it began.
    PropReset { prop: PropId, kind: PropKindId },
    /// A prop's rule said a line to those near whoever set it off.
    PropSaid { prop: PropId, kind: PropKindId, to: UnitId, text: String },
    /// A prop's rule said a line to the whole world.
    PropAnnounced { prop: PropId, kind: PropKindId, text: String },
    /// A prop gave a signal.
    PropSignalled { prop: PropId, kind: PropKindId, signal: Word },
    /// A player came onto the ground of a prop that a rule or a quest watches.
    Entered { player: PlayerId, prop: PropId, kind: PropKindId },
    /// A player left it, or died on it.
    Exited { player: PlayerId, prop: PropId, kind: PropKindId },
    /// A unit was moved out of the way of a door.
    Nudged { unit: UnitId, to: Point },
    /// A gate would not take a player.
    Barred { player: PlayerId, to: LandId, reason: Refusal },
    /// Something other than a kill counted toward a quest.
    QuestProgressed { player: PlayerId, quest: QuestId, goal: Goal, done: u32, needed: u32 },
    /// A player made a recipe's product.
    Crafted { player: PlayerId, recipe: RecipeId },
    /// A player built a structure.
    Built { player: PlayerId, structure: StructureId, kind: StructureKindId, at: Point },
    /// A blow landed on a structure, which has `health` left.
    StructureHit {
        instigator: UnitId,
        structure: StructureId,
        kind: StructureKindId,
        damage: u32,
        health: u32,
    },
    /// A structure is gone.
    StructureRemoved { structure: StructureId, kind: StructureKindId, owner: Name, why: Removal },
    /// New content has left a structure [no place](crate::Structure::is_stowed), or given it back.
    StructureStowed { structure: StructureId, kind: StructureKindId, owner: Name, is_stowed: bool },
    /// A player said a line to one other.
    Whispered { player: PlayerId, name: Name, to: PlayerId, to_name: Name, text: String },
}

/// Why a structure is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Removal {
    /// Its owner took it down.
    Dismantled,
    /// It lost all its health.
    Destroyed,
    /// An operator removed it, or erased its owner.
    Demolished,
}

/// Why a monster gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EvadeReason {
    /// Its target died, or left the zone.
    TargetGone,
    /// Its target went further from its home than it follows.
    Leashed,
    /// It could get no nearer to its target.
    Unreachable,
}

/// Who has some goods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Holder {
    /// A player.
    Player(PlayerId),
    /// The ground.
    Pile(PileId),
}

/// Why goods were made or destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// A saved character brought them online.
    Login,
    /// A character took them offline.
    Logout,
    /// A new character was given them.
    Kit,
    /// A monster dropped them.
    Loot,
    /// An operator gave them.
    Gift,
    /// A merchant sold them, or was paid.
    Purchase,
    /// A merchant bought them, or paid.
    Sale,
    /// A healer or a trainer was paid.
    Fee,
    /// They were used up.
    Used,
    /// Their owner destroyed them.
    Discarded,
    /// They lay on the ground too long, or in a copy that was dropped.
    Expired,
    /// A quest paid them, or they were handed in for one.
    Quest,
    /// An operator took them.
    Confiscated,
    /// An operator put a character back to an earlier state.
    Restored,
    /// An operator erased their owner.
    Erased,
    /// A prop gave them.
    Gathered,
    /// A recipe made them, or took them.
    Crafted,
    /// They went into a structure.
    Built,
    /// They came back out of one.
    Dismantled,
}

impl Event {
    /// Which event this is.
    pub fn kind(&self) -> EventKind {
        self.into()
    }
}

impl EventKind {
    /// Every kind.
    pub const ALL: &[Self] = Self::VARIANTS;
}
