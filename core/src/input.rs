//! Everything that comes from outside. Variants are stored by position, so add new ones last.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumDiscriminants, VariantArray};

use crate::content::{Appearance, Content, Prize};
use crate::inventory::Place;
use crate::{
    Angle, Attribution, Character, Entity, EntityId, Intervention, ItemId, Mobility, MonsterId,
    MonsterKindId, Name, NpcId, PileId, PlayerClassId, PlayerId, Point, PropId, QuestId, RecipeId,
    Rules, SkillId, StructureId, StructureKindId, UnitId, ZoneId,
};

/// The longest line of chat, in bytes. A longer one is cut.
pub const CHAT_BYTES: usize = 200;

/// Something that happens to a realm. Any input is safe: a bad one is
/// [refused](crate::Event::Refused).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Input {
    /// A player changes what they are holding down. It holds until the next one.
    Intent(PlayerId, Intent),
    /// A player does something once.
    Command(PlayerId, Command),
    /// A player comes online, under an id such as [`Realm::next_player_id`](crate::Realm::next_player_id).
    Join(PlayerId, Box<Character>),
    /// A player goes offline at once, as when the server stops or an operator removes them.
    Leave(PlayerId),
    /// Reseeds the generator of loot, which otherwise follows from the public seed.
    Reseed {
        /// Bytes that no client can guess.
        secret: [u8; 16],
        /// Serials continue in this series, if it is later than the present one. Worlds that share
        /// characters must never be given the same series.
        series: u32,
    },
    /// An operator tells everyone something.
    Announce(String),
    /// An operator makes so many of something for a player.
    Give(PlayerId, Prize, u32),
    /// An operator replaces the content. Lands may be added, but not removed or changed in kind.
    Reload(Arc<Content>),
    /// The world plays by these rules from now on, as if its content were reloaded under them. It
    /// cannot go back to earlier ones.
    Adopt(Rules),
    /// A player asks to go offline. From rules 2, one who is in a fight stays until it ends, or for
    /// as long as content says. An [`Input::Intent`] meanwhile calls it off.
    LogOut(PlayerId),
    /// An operator, or a program that embeds the world, changes one zone.
    Edit(ZoneId, Box<Edit>),
    /// An operator changes a character. It ends in [`Event::Intervened`](crate::Event::Intervened),
    /// or is refused.
    Intervene(PlayerId, Box<Intervention>, Box<Attribution>),
    /// In place of a line of chat from a player whom the server has muted. It counts as a command,
    /// and is refused.
    Muted(PlayerId),
    /// As `Join`, for setting up a test: the character may be in a dungeon, and in the party of a
    /// player who is online.
    JoinAt(PlayerId, Box<Character>, Option<PlayerId>),
}

impl Input {
    /// The input for a player who asks to go offline. Under rules 1 it is [`Self::Leave`], which
    /// does the same there, and which the first release can read.
    pub fn log_out(player: PlayerId, rules: Rules) -> Self {
        if rules.fights_delay_logouts() { Self::LogOut(player) } else { Self::Leave(player) }
    }
}

/// A change to one zone from outside the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Edit {
    /// Adds a monster of this kind, with its home here. Once killed, it does not come back.
    Spawn(MonsterKindId, Point),
    /// Removes a monster that was spawned.
    Despawn(MonsterId),
    /// Sets how a unit moves while it is in this zone. With none, it moves as content says.
    SetMobility(UnitId, Option<Mobility>),
    /// Adds or replaces an entity of the program's own class. Those near see it; no rule reads it.
    Place(Entity),
    /// Removes an entity that was placed.
    Remove(EntityId),
    /// Removes a structure. Nothing is given back.
    Demolish(StructureId),
    /// As `Demolish`, for all that this player has built.
    DemolishAll(Name),
}

/// What a player is holding down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Intent {
    /// How fast to go.
    pub gait: Gait,
    /// Which way. It means nothing while still.
    pub heading: Angle,
    /// Whether to keep swinging.
    pub attack: bool,
}

impl Intent {
    /// Going somewhere, and not attacking.
    pub const fn going(gait: Gait, heading: Angle) -> Self {
        Self { gait, heading, attack: false }
    }
}

/// How fast a unit goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gait {
    /// Standing.
    #[default]
    Still,
    /// Walking.
    Walk,
    /// Running.
    Run,
}

/// Who hears a line of chat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Channel {
    /// Everyone.
    World,
    /// The speaker's party.
    Party,
}

/// Something a player does once. Where a `count` is of a stack, 0 means all of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, EnumDiscriminants)]
#[strum_discriminants(
    name(CommandKind),
    derive(Display, VariantArray, PartialOrd, Ord, Serialize, Deserialize)
)]
#[strum_discriminants(
    doc = "Which [`Command`], without its details.",
    strum(serialize_all = "snake_case"),
    non_exhaustive
)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are explained by their variants")]
pub enum Command {
    /// Picks the monster that swings prefer, or none.
    Target(Option<MonsterId>),
    /// Casts a skill. It cuts a plain swing short.
    Cast(SkillId),
    /// Comes back to life at the bind point.
    Respawn,
    /// Moves, splits, merges, swaps, wears or takes off.
    Move { from: Place, to: Place, count: u32 },
    /// Uses up one of what is at a place.
    Use(Place),
    /// Puts some of a stack on the ground.
    Drop { place: Place, count: u32 },
    /// Destroys some of a stack.
    Destroy { place: Place, count: u32 },
    /// Picks up as much of a pile as fits.
    PickUp(PileId),
    /// Hears a line from an NPC.
    Talk(NpcId),
    /// Buys from a merchant, from one item up to one full stack.
    Buy { npc: NpcId, item: ItemId, count: u32 },
    /// Sells some of a stack to a merchant.
    Sell { npc: NpcId, place: Place, count: u32 },
    /// Is healed by a healer.
    Heal(NpcId),
    /// Has a healer set the bind point to where the player stands.
    Bind(NpcId),
    /// Learns a skill from a trainer.
    Learn { npc: NpcId, skill: SkillId },
    /// Asks a player to trade. The trade opens when they ask back.
    TradeAsk(PlayerId),
    /// Replaces this side's offer with gold, and counts from slots of the bag.
    TradeOffer { items: Vec<(Place, u32)>, gold: u64 },
    /// Accepts the trade as it stood at this [`version`](crate::Trade::version), and no other.
    TradeAccept(u32),
    /// Ends a trade, or turns down being asked.
    TradeCancel,
    /// Invites a player, anywhere in the realm, to the party.
    PartyInvite(Name),
    /// Accepts the last invitation.
    PartyAccept,
    /// Turns down the last invitation.
    PartyDecline,
    /// Leaves the party.
    PartyLeave,
    /// Says a line.
    Say(Channel, String),
    /// Takes a quest from its giver.
    QuestTake { npc: NpcId, quest: QuestId },
    /// Hands in a quest whose tasks are done. What does not fit of its reward waits.
    QuestTurnIn { npc: NpcId, quest: QuestId },
    /// Gives a quest up, anywhere, and forgets its kills.
    QuestAbandon(QuestId),
    /// Takes as much as fits of a reward that is waiting, anywhere.
    QuestCollect(QuestId),
    /// Picks the player that swings and skills prefer, in place of any monster.
    TargetPlayer(PlayerId),
    /// As `Cast`, at a unit or a point of the caster's choosing.
    CastAt(SkillId, Aim),
    /// As `Use`, of an item that casts a skill.
    UseAt(Place, Aim),
    /// Takes a class for good, with its kit.
    ChooseClass(PlayerClassId),
    /// Challenges a player to a duel. It begins soon after they challenge back.
    DuelAsk(PlayerId),
    /// Yields a duel, takes back a challenge, or turns challenges down.
    DuelCancel,
    /// Uses a prop: opens a door, pulls a lever, or gathers from a node.
    UseProp(PropId),
    /// Makes a recipe's product, once.
    Craft(RecipeId),
    /// Builds a structure, on the ground that [`Rect::placed`](crate::Rect::placed) gives.
    Build { kind: StructureKindId, at: Point, facing: Angle },
    /// Takes down a structure of one's own, for some of what it cost.
    Dismantle(StructureId),
    /// Says a line to one player, anywhere in the realm.
    Whisper(Name, String),
    /// Changes how the player looks.
    SetAppearance(Appearance),
}

/// What a skill is cast at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Aim {
    /// A player or a monster.
    Unit(UnitId),
    /// A place on the ground, or the direction of one.
    Point(Point),
}

impl Command {
    /// Which command this is.
    pub fn kind(&self) -> CommandKind {
        self.into()
    }

    /// Whether it is a line of chat, which the dead may say and the muted may not.
    pub fn is_chat(&self) -> bool {
        matches!(self, Self::Say(..) | Self::Whisper(..))
    }
}

impl CommandKind {
    /// Whether a world must have left rules 1 to take it. The first release's clients play such a
    /// world, and could not follow a dungeon in which it was given.
    pub(crate) fn needs_rules_2(self) -> bool {
        use CommandKind::*;
        matches!(
            self,
            TargetPlayer | CastAt | UseAt | DuelAsk | DuelCancel | Whisper | SetAppearance
        )
    }

    /// Every kind.
    pub const ALL: &[Self] = Self::VARIANTS;
}
