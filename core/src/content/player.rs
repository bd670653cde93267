use super::{Colour, FigureLook, Weapon};
use crate::{ItemId, LandId, Length, SkillId, StatusId, Ticks, Word};
use waystone_kernel::tagged;

tagged! {
    /// Settings for the whole world.
    pub struct WorldRules {
        /// The open land where new characters begin, at its [start](super::Land::start).
        1 => pub start: LandId,
        /// How near a gate a player must be to travel.
        2 => pub gate_reach: Length,
        /// How far past the twin a traveller comes out.
        3 => pub gate_exit: Length,
        /// How long an empty dungeon copy is kept.
        4 => pub copy_kept: Ticks,
        /// How near an NPC a player must be to deal with it.
        5 => pub npc_reach: Length,
        /// How near each other two traders must be.
        6 => pub trade_reach: Length,
        /// How near a pile a player must be to pick it up.
        7 => pub pickup_reach: Length,
        /// How long a pile is its owner's alone.
        8 => pub pile_owned: Ticks,
        /// How long a pile lasts.
        9 => pub pile_kept: Ticks,
        /// The most players in a party.
        10 => pub party_size: u32,
        /// How near a kill a party member must be to share its experience.
        11 => pub party_reach: Length,
        /// How many chat lines a player may say at once.
        12 => pub chat_burst: u32,
        /// How often they may say another after that.
        13 => pub chat_interval: Ticks,
        /// How long a unit must go unhurt for its shield to refill.
        14 => pub shield_refill: Ticks,
        /// How long a monster may take to walk home before it is put there.
        15 => pub return_limit: Ticks,
        /// The longest that a player who logs out in a fight stays. See [`Self::logout_wait`].
        16 => pub logout_wait: Option<Ticks>,
        /// How long after one gate a player can take no other. See [`Self::gate_wait`].
        17 => pub gate_wait: Option<Ticks>,
        /// The names of the worn slots that the game adds, in the order of [`WornSlot::EXTRA`].
        ///
        /// [`WornSlot::EXTRA`]: super::WornSlot::EXTRA
        18 => pub slots: Vec<Word>,
    }
}

impl WorldRules {
    /// The longest that a player who logs out in a fight stays: 10 s, unless it is set.
    pub fn logout_wait(&self) -> Ticks {
        self.logout_wait.unwrap_or(Ticks::from_millis(10_000))
    }

    /// How long after one gate a player can take no other: 2 s, unless it is set.
    pub fn gate_wait(&self) -> Ticks {
        self.gate_wait.unwrap_or(Ticks::from_millis(2_000))
    }
}

tagged! {
    /// Settings for every player.
    pub struct PlayerRules {
        /// Maximum health at level 1.
        1 => pub health: u32,
        /// Added to maximum health for each level after the first.
        2 => pub health_per_level: u32,
        /// Added to each blow for each level after the first.
        3 => pub damage_per_level: u32,
        /// Maximum shield.
        4 => pub shield: u32,
        /// Going from level n to the next takes n times this much experience.
        5 => pub experience_per_level: u32,
        /// How fast they move.
        6 => pub pace: Pace,
        /// How long the dead must wait to respawn.
        7 => pub respawn_wait: Ticks,
        /// How they strike with no weapon.
        8 => pub unarmed: Weapon,
        /// What a new character is given.
        9 => pub kit: Vec<KitItem>,
        /// The gold that a new character is given.
        10 => pub gold: u32,
        /// How they are drawn.
        11 => pub look: FigureLook,
        /// The radius of their body.
        12 => pub size: Length,
        /// The health that they regain each second, once they have gone unhurt for a while.
        13 => pub regen: u32,
        /// What their skills cost.
        14 => pub resource: Option<Resource>,
        /// The statuses that they always have.
        15 => pub statuses: Vec<StatusId>,
    }
}

tagged! {
    /// A kind of character, which a player picks once.
    pub struct PlayerClass {
        /// What players call it.
        1 => pub name: String,
        /// Its numbers, in place of everyone's. Its kit and gold come on top of everyone's.
        2 => pub rules: PlayerRules,
        /// The skills that it knows from their levels on, with no trainer.
        3 => pub skills: Vec<SkillId>,
        /// What a player who is choosing is told of it.
        4 => pub about: String,
    }
}

tagged! {
    /// What skills cost, such as mana.
    pub struct Resource {
        /// What players call it.
        1 => pub name: String,
        /// The most at level 1.
        2 => pub most: u32,
        /// Added to the most for each level after the first.
        3 => pub per_level: u32,
        /// The change each second. A resource that drains away starts empty, and any other full.
        4 => pub regen: i32,
        /// The colour of its bar.
        5 => pub tint: Option<Colour>,
    }
}

impl PlayerRules {
    /// The level that a total of `experience` makes.
    pub fn level(&self, experience: u64) -> u32 {
        // Level n is reached at `step * n(n-1)/2`; this solves for n.
        let steps = u128::from(experience) / u128::from(self.experience_per_level.max(1));
        (8 * steps + 1).isqrt().div_ceil(2).try_into().unwrap_or(u32::MAX)
    }

    /// The total experience at which `level` is reached.
    pub fn experience_at(&self, level: u32) -> u64 {
        let steps = u64::from(level) * u64::from(level.saturating_sub(1)) / 2;
        steps.saturating_mul(self.experience_per_level.into())
    }
}

tagged! {
    /// Speeds, as the distance covered in a second.
    #[derive(Copy)]
    pub struct Pace {
        /// Walking.
        1 => pub walk: Length,
        /// Running.
        2 => pub run: Length,
    }
}

impl Pace {
    /// At this speed one tick's step is still shorter than a tree is wide.
    pub(crate) const MOST: Length = Length::metres(10);
}

tagged! {
    /// One stack of the kit.
    #[derive(Copy)]
    pub struct KitItem {
        /// Which item.
        1 => pub item: ItemId,
        /// How many.
        2 => pub count: u32,
        /// Whether it starts worn.
        3 => pub worn: bool,
    }
}
