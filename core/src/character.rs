//! A player as they are saved, and as they travel between zones.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize, Serializer};

use crate::content::{
    Appearance, Content, MonsterKind, Pace, PlayerRules, Skill, Stat, Weapon, WornSlot,
};
use crate::inventory::{Bag, Goods, MOST_GOLD, Place, Serial, Stack};
use crate::modifiers::Modifiers;
use crate::{
    Angle, Dress, ItemId, LandId, Length, Name, OpenCombo, PlayerClassId, Point, Pool, QuestBook,
    Ratio, SkillId, StatusId, Tick, Ticks,
};
use waystone_kernel::tagged;

tagged! {
    /// A player outside any zone. Their clock stands at tick 0, so each cooldown is the time left.
    ///
    /// Whatever no longer fits the world is corrected on joining: an unknown land or unwalkable
    /// place becomes a land's start, and no health becomes full health.
    pub struct Character {
        /// Their private state.
        1 => pub sheet: Sheet,
        /// The land they are in.
        2 => pub land: LandId,
        /// Where in it.
        3 => pub position: Point,
        /// Where they face.
        4 => pub yaw: Angle,
        /// Their health.
        5 => pub health: u32,
        /// Their shield.
        6 => pub shield: u32,
        /// How long until their shield refills.
        7 => pub shield_wait: Ticks,
        /// How long until their chat rate limit has fully recovered.
        8 => pub chat_wait: Ticks,
        /// If they are dead, how long until they may respawn. They then arrive dead, whatever
        /// their health. Rules 1 neither set nor read it.
        9 => pub respawn_wait: Option<Ticks>,
        /// The statuses that they were given, which wait while they are away.
        10 => pub statuses: Vec<SavedStatus>,
    }
}

tagged! {
    /// A status that a character takes through a gate, or offline. Whoever applied it stays behind,
    /// so it goes on as the character's own doing, at the strength that it had.
    #[derive(Copy)]
    pub struct SavedStatus {
        /// Which.
        1 => pub status: StatusId,
        /// How many times it has piled up.
        2 => pub stacks: u32,
        /// How long it has left, if it ends.
        3 => pub left: Option<Ticks>,
        /// How long until its next period.
        4 => pub next: Ticks,
        /// The strength of whoever applied it.
        5 => pub power: Power,
    }
}

tagged! {
    /// A unit's strength at one moment. A projectile, a status or an area keeps that of its source
    /// from when it was made.
    #[derive(Copy)]
    pub struct Power {
        /// The damage of its weapon.
        1 => pub weapon: u32,
        /// What its levels and modifiers add to a blow.
        2 => pub bonus: i32,
        /// The share of damage that it deals, if not all.
        3 => pub deals: Option<Ratio>,
    }
}

impl Character {
    /// Someone who has never played. They get the kit when they join.
    pub fn new(name: Name) -> Self {
        Self { sheet: Sheet { name, ..Sheet::default() }, ..Self::default() }
    }

    /// Of a character who has [left](crate::Event::Left): whether an operator erased them, so that
    /// their save is to be deleted. Anyone else has had the kit.
    pub fn is_erased(&self) -> bool {
        !self.sheet.has_kit
    }

    /// The same, standing at `position` in `land`.
    pub fn placed(self, land: LandId, position: Point) -> Self {
        Self { land, position, ..self }
    }
}

tagged! {
    /// What a player owns and has learnt. It changes far less often than their place or health.
    pub struct Sheet {
        /// Their name.
        1 => pub name: Name,
        /// All the experience they have gained. Their level follows from it.
        2 => pub experience: u64,
        /// Their gold.
        3 => pub gold: u64,
        /// What they carry and wear.
        4 => pub bag: Bag,
        /// The skills they were taught.
        5 => pub learned: BTreeSet<SkillId>,
        /// Where they respawn, once a healer has set it.
        6 => pub bind: Option<(LandId, Point)>,
        /// When each skill or item can next be used.
        7 => pub cooldowns: BTreeMap<Cooldown, Tick>,
        /// Whether they have been given the starting kit.
        8 => pub has_kit: bool,
        /// Their quests.
        9 => pub quests: QuestBook,
        /// Their class, once they have picked one.
        10 => pub class: Option<PlayerClassId>,
        /// Their resource, if they have used any. See [`Self::resource`].
        11 => pub(crate) pool: Option<Pool>,
        /// The combo that they are in. See [`Self::skill_for`].
        12 => pub(crate) combo: Option<OpenCombo>,
        /// How they have chosen to look.
        13 => pub appearance: Option<Appearance>,
    }
}

/// Something that must be waited for between uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[non_exhaustive]
pub enum Cooldown {
    /// A skill.
    Skill(SkillId),
    /// Every item with this id.
    Item(ItemId),
    /// The next plain swing, after one was cut short.
    Swing,
    /// Every gate.
    Gate,
}

/// Text formats get a string, so that it can be the key of a JSON object.
impl Serialize for Cooldown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (index, kind, id) = match self {
            Self::Skill(skill) => (0, "skill", Some(skill.0)),
            Self::Item(item) => (1, "item", Some(item.0)),
            Self::Swing => (2, "swing", None),
            Self::Gate => (3, "gate", None),
        };
        match (serializer.is_human_readable(), id) {
            (true, Some(id)) => serializer.collect_str(&format_args!("{kind} {id}")),
            (false, Some(id)) => serializer.serialize_newtype_variant("Cooldown", index, kind, &id),
            (_, None) => serializer.serialize_unit_variant("Cooldown", index, kind),
        }
    }
}

/// A unit's numbers: what a player's level and worn items add up to, or those of a monster's kind.
/// It is never stored, so it can gain a stat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnitStats {
    /// Their level.
    pub level: u32,
    /// Their maximum health.
    pub max_health: u32,
    /// Their maximum shield.
    pub max_shield: u32,
    /// Taken off each blow they receive.
    pub armour: u32,
    /// Added to each blow they strike.
    pub damage: i32,
    /// How they strike.
    pub weapon: Weapon,
    /// What is in their main hand and in the other, which every view of them shows.
    pub(crate) hands: [Option<ItemId>; 2],
    /// What else they are seen to wear.
    pub(crate) dress: Dress,
    /// The radius of their body.
    pub size: Length,
    /// A player's speeds, before statuses.
    pub(crate) pace: Pace,
    /// What the statuses that a player always has add up to.
    pub(crate) innate: Modifiers,
    pub(crate) has_innate: bool,
}

impl UnitStats {
    pub(crate) fn of_monster(kind: &MonsterKind) -> Self {
        Self {
            level: kind.level,
            max_health: kind.health,
            max_shield: kind.shield,
            armour: kind.armour,
            weapon: kind.attack,
            size: kind.size,
            ..Self::default()
        }
    }
}

impl Sheet {
    /// What their level and worn items add up to.
    pub fn stats(&self, content: &Content) -> UnitStats {
        let (rules, level) = (self.rules(content), self.level(content));
        let worn = WornSlot::EACH.map(|slot| {
            let stack = self.bag.worn(content, slot)?;
            Some((stack, content.items.get(&stack.item)?))
        });
        let total = |stat: Stat, base: u32, per_level: u32| {
            let changes = worn.iter().flatten().flat_map(|(stack, item)| {
                [
                    stack.rolls.get(&stat),
                    item.equip.as_ref().and_then(|equip| equip.modifiers.get(&stat)),
                ]
            });
            let from_items: i128 = changes.flatten().map(|&change| i128::from(change)).sum();
            let sum = i128::from(base) + i128::from(per_level) * i128::from(level - 1) + from_items;
            sum.clamp(i32::MIN.into(), i32::MAX.into()) as i32
        };
        UnitStats {
            level,
            max_health: total(Stat::Health, rules.health, rules.health_per_level).max(1) as u32,
            max_shield: total(Stat::Shield, rules.shield, 0).max(0) as u32,
            armour: total(Stat::Armour, 0, 0).max(0) as u32,
            damage: total(Stat::Damage, 0, rules.damage_per_level),
            weapon: self.weapon(content),
            hands: [WornSlot::MainHand, WornSlot::OffHand]
                .map(|slot| Some(self.bag.get(Place::Worn(slot))?.item)),
            dress: Dress::new(content, &self.bag),
            size: rules.size,
            pace: rules.pace,
            innate: Modifiers::innate(content, self.innate_statuses(content)),
            has_innate: self.innate_statuses(content).next().is_some(),
        }
    }

    /// What they strike with.
    pub(crate) fn weapon(&self, content: &Content) -> Weapon {
        let held = self.bag.worn(content, WornSlot::MainHand);
        let weapon = held.and_then(|stack| content.items.get(&stack.item)?.weapon);
        weapon.unwrap_or_else(|| self.rules(content).unarmed)
    }

    /// The numbers of their class, or everyone's if they have none.
    #[inline]
    pub fn rules<'a>(&self, content: &'a Content) -> &'a PlayerRules {
        content.player_rules(self.class)
    }

    /// Their level.
    pub fn level(&self, content: &Content) -> u32 {
        content.player.level(self.experience)
    }

    /// The statuses that they always have, from their class and from what they wear.
    pub(crate) fn innate_statuses<'a>(
        &'a self,
        content: &'a Content,
    ) -> impl Iterator<Item = StatusId> {
        let worn = content.worn_slots().filter_map(|(slot, _)| self.bag.worn(content, slot));
        let parts = worn.filter_map(|stack| content.items.get(&stack.item)?.equip.as_ref());
        self.rules(content).statuses.iter().chain(parts.flat_map(|equip| &equip.statuses)).copied()
    }

    /// Whether a skill is for their class, or for any.
    #[doc(hidden)]
    pub fn suits(&self, skill: &Skill) -> bool {
        skill.suits(self.class)
    }

    /// Whether they can cast `skill`, cooldown aside.
    pub fn knows(&self, content: &Content, skill: SkillId) -> bool {
        content.skills.get(&skill).is_some_and(|row| {
            let class = self.class.and_then(|id| content.classes.get(&id));
            let is_given = row.innate || class.is_some_and(|class| class.skills.contains(&skill));
            self.suits(row)
                && (self.learned.contains(&skill) || is_given && row.level <= self.level(content))
        })
    }

    /// How long after `now` they must wait for `cooldown`.
    pub fn wait(&self, cooldown: Cooldown, now: Tick) -> Ticks {
        self.cooldowns.get(&cooldown).map_or(Ticks(0), |ready| ready.since(now))
    }

    /// Their gold, if any, every stack, and any reward that is waiting for room.
    pub fn goods(&self) -> impl Iterator<Item = Goods> {
        let gold = (self.gold > 0).then_some(Goods::Gold(self.gold));
        let stacks = self.bag.iter().map(|(_, stack)| Goods::Items(stack.clone()));
        gold.into_iter().chain(stacks).chain(self.quests.held().cloned())
    }

    /// Whether a run could reach its gold and quests. A bag checks itself as it is decoded.
    pub(crate) fn is_possible(&self) -> bool {
        self.gold <= MOST_GOLD && self.quests.is_possible()
    }

    /// Takes the item with this serial out of a saved character, wherever they keep it.
    #[doc(hidden)]
    pub fn remove_serial(&mut self, serial: Serial) {
        let is_it = |stack: &Stack| stack.serial == Some(serial);
        let places = self.bag.iter().filter(|(_, stack)| is_it(stack)).map(|(place, _)| place);
        for place in Vec::from_iter(places) {
            _ = self.bag.take(place, 1);
        }
        self.quests.held.retain(|_, reward| {
            reward.retain(|goods| !matches!(goods, Goods::Items(stack) if is_it(stack)));
            !reward.is_empty()
        });
    }

    pub(crate) fn room_for_gold(&self) -> u64 {
        MOST_GOLD.saturating_sub(self.gold)
    }

    /// Converts what waits from a clock that shows `from` to one that shows `to`.
    pub(crate) fn change_clock(&mut self, content: &Content, from: Tick, to: Tick) {
        self.change_readiness_clock(content, from, to);
        self.cooldowns.retain(|_, ready| *ready > from);
        self.cooldowns.values_mut().for_each(|ready| *ready = to + ready.since(from));
    }
}
