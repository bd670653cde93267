//! A character, its goods and its quests.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::str::FromStr;

use waystone_core::content::{Goal, Quest, Stats, Weapon, WornSlot};
use waystone_core::inventory::{BAG_SLOTS, Bag, Goods, MOST_GOLD, Place, Serial, Stack};
use waystone_core::{
    Angle, Character, Content, Cooldown, ItemId, LandId, Name, Point, Prowess, QuestBook, QuestId,
    QuestStage, QuestStatus, Refusal, Sheet, SkillId, TaskStatus, Tick, Ticks,
};

use crate::released::{Plain, Serde};

released! {
    struct Character {
        sheet: Sheet,
        land: LandId,
        position: Point,
        yaw: Angle,
        health: u32,
        shield: u32,
        shield_wait: Ticks,
        chat_wait: Ticks,
        ..
    }
    impl Character: Plain, Default, Serde;
    impl Character {
        fn new(name: Name) -> Character;
        fn placed(self, land: LandId, position: Point) -> Character;
    }

    struct Sheet {
        name: Name,
        experience: u64,
        gold: u64,
        bag: Bag,
        learned: BTreeSet<SkillId>,
        bind: Option<(LandId, Point)>,
        cooldowns: BTreeMap<Cooldown, Tick>,
        has_kit: bool,
        quests: QuestBook,
        ..
    }
    impl Sheet: Plain, Default, Serde;
    impl Sheet {
        fn prowess(&self, content: &Content) -> Prowess;
        fn knows(&self, content: &Content, skill: SkillId) -> bool;
        fn wait(&self, cooldown: Cooldown, now: Tick) -> Ticks;
        generic fn goods(&self) -> impl Iterator<Item = Goods> + Send;
        fn quest(&'a self, content: &'a Content, id: QuestId) -> Option<QuestStatus<'a>>;
    }

    enum Cooldown { Skill(SkillId), Item(ItemId), .. }
    impl Cooldown: Plain, Copy, Ord, Serde;

    struct Prowess {
        level: u32,
        max_health: u32,
        max_shield: u32,
        armour: u32,
        damage: i32,
        weapon: Weapon,
        ..
    }
    impl Prowess: Plain, Copy, Default;

    impl Bag: Plain, Default, Serde;
    impl Bag {
        fn revision(&self) -> u64;
        fn get(&self, place: Place) -> Option<&Stack>;
        generic fn iter(&self) -> impl Iterator<Item = (Place, &Stack)> + Send;
        fn count(&self, item: ItemId) -> u64;
        generic fn free_slots(&self) -> impl Iterator<Item = Place> + Send;
        fn add(&mut self, content: &Content, stack: Stack) -> Option<Stack>;
        fn shift(
            &mut self,
            content: &Content,
            from: Place,
            to: Place,
            count: u32,
        ) -> Result<(), Refusal>;
        fn wear(&mut self, content: &Content, stack: Stack) -> Option<Stack>;
        fn take(&mut self, place: Place, count: u32) -> Result<Stack, Refusal>;
    }

    const MOST_GOLD: u64;

    struct Serial { series: u32, number: u64 }
    impl Serial: Plain, Copy, Default, Ord, Serde, Display, FromStr<Err = &'static str>;

    struct Stack { item: ItemId, count: u32, serial: Option<Serial>, rolls: Stats, .. }
    impl Stack: Plain, Default, Serde;
    impl Stack {
        fn new(item: ItemId, count: u32) -> Stack;
    }

    enum Goods { Gold(u64), Items(Stack) }
    impl Goods: Plain, Serde;

    const BAG_SLOTS: usize;

    enum Place { Bag(u8), Worn(WornSlot) }
    impl Place: Plain, Copy, Ord, Serde, Display;
    impl Place {
        generic fn bag_slots() -> impl Iterator<Item = Place> + Send;
    }

    impl QuestBook: Plain, Default, Serde;
    impl QuestBook {
        fn has_finished(&self, quest: QuestId) -> bool;
    }

    enum QuestStage { UnderWay, Offered, RewardWaits, Ready, .. }
    impl QuestStage: Plain, Copy, Ord;

    struct QuestStatus<'a> {
        id: QuestId,
        stage: QuestStage,
        quest: Option<&'a Quest>,
        tasks: Vec<TaskStatus>,
        waiting: &'a [Goods],
        ..
    }
    impl QuestStatus<'a>: Plain;

    struct TaskStatus { goal: Goal, done: u32, needed: u32, .. }
    impl TaskStatus: Plain, Copy;
    impl TaskStatus {
        fn is_done(&self) -> bool;
        fn words(&self, content: &Content) -> String;
    }
}
