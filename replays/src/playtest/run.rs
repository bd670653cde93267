//! What happens under one seed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use waystone_core::bot::Profile;
use waystone_core::content::Table;
use waystone_core::inventory::Goods;
use waystone_core::{
    Atlas, Cause, Event, FaultyContent, Holder, ItemId, LandId, MonsterKindId, PlayerClassId,
    PlayerId, Point, QuestId, Realm, RealmEvent, Tick, UnitId, Word,
};

use super::{Moment, Playtest};
use crate::Simulation;

/// A run's time is cut into this many spans, for its plots.
pub(super) const SPANS: usize = 30;

/// What one world's bots did.
#[derive(Default)]
pub struct Run {
    pub(super) seed: u64,
    pub(super) bots: Vec<Career>,
    pub(super) records: BTreeMap<(MonsterKindId, Option<PlayerClassId>), Record>,
    pub(super) deaths: Vec<Death>,
    /// By item, with `None` for gold, and by whether it was made.
    pub(super) flows: BTreeMap<(Option<ItemId>, bool, Cause), [u64; SPANS]>,
    /// What anybody met, got or finished.
    pub(super) met: BTreeSet<(Table, Word)>,
    /// The bot behind each player, from 0.
    players: BTreeMap<PlayerId, usize>,
}

/// One bot's.
#[derive(Clone, Default)]
pub(super) struct Career {
    pub(super) class: Option<PlayerClassId>,
    /// When it reached level 2, and each after it.
    pub(super) levels: Vec<Tick>,
    /// When it first finished each quest that it took.
    pub(super) quests: BTreeMap<QuestId, Option<Tick>>,
    /// Its most gold, and when it had that.
    pub(super) richest: (u64, Tick),
    /// The hardest blow that it took, and when.
    pub(super) worst_blow: (u64, Tick),
    /// The most ticks that it went without experience, and when those began.
    pub(super) longest_drought: (u64, Tick),
    last_gain: Tick,
    /// Where it was last hit. One who dies while logging out is gone by the end of the tick.
    hit_at: Point,
}

/// Of players against one kind of monster.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub(super) kills: u64,
    pub(super) deaths: u64,
    /// What it dealt them.
    pub(super) damage: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Death {
    pub(super) moment: Moment,
    pub(super) land: LandId,
    pub(super) at: Point,
    /// None for a trap or another player.
    pub(super) killer: Option<MonsterKindId>,
}

impl std::ops::AddAssign for Record {
    fn add_assign(&mut self, other: Self) {
        *self = Self {
            kills: self.kills + other.kills,
            deaths: self.deaths + other.deaths,
            damage: self.damage + other.damage,
        };
    }
}

impl Run {
    /// Plays just what `simulate` does under this seed.
    pub fn play(test: &Playtest, seed: u64) -> Result<Self, FaultyContent> {
        let atlas = Atlas::under(test.rules, seed, Arc::clone(&test.game))?;
        let mut simulation = Simulation::new(atlas, Profile::Play, test.bots);
        let mut run =
            Self { seed, bots: vec![Career::default(); test.bots as usize], ..Self::default() };
        for tick in 0..test.ticks() {
            simulation.step();
            let (realm, span) = (simulation.realm(), (tick * SPANS as u64 / test.ticks()) as usize);
            for happened in realm.events() {
                run.met.extend(met(realm, happened));
                run.note(realm, happened, span);
            }
        }
        run.bots.iter_mut().for_each(|bot| bot.end_drought(Tick(test.ticks())));
        Ok(run)
    }

    fn note(&mut self, realm: &Realm, happened: &RealmEvent, span: usize) -> Option<()> {
        use UnitId::{Monster, Player};
        let (zone, now) = (|| realm.zone(happened.zone?), realm.tick());
        match happened.event {
            Event::Joined { player, name } => {
                self.players.insert(
                    player,
                    name.0.as_str().strip_prefix("bot")?.parse::<usize>().ok()? - 1,
                );
            }
            Event::ClassChosen { player, class } => self.bot(player)?.class = Some(class),
            Event::Levelled { player, level } => {
                let levels = &mut self.bot(player)?.levels;
                levels.resize(levels.len().max(level.min(1_000) as usize - 1), now);
            }
            Event::Gained { player, .. } => self.bot(player)?.end_drought(now),
            Event::QuestTaken { player, quest } => {
                _ = self.bot(player)?.quests.entry(quest).or_default()
            }
            Event::QuestFinished { player, quest } => {
                _ = self.bot(player)?.quests.entry(quest).or_default().get_or_insert(now)
            }
            Event::Hit { instigator, target: Player(player), damage, at, .. } => {
                self.bot(player)?.hit_at = at;
                let worst = &mut self.bot(player)?.worst_blow;
                *worst = if u64::from(damage) > worst.0 { (damage.into(), now) } else { *worst };
                self.record(zone()?.monster_kind(instigator.monster()?)?, player)?.damage +=
                    u64::from(damage);
            }
            Event::Died { unit: Monster(monster), killer: Player(player) } => {
                self.record(zone()?.monster_kind(monster)?, player)?.kills += 1;
            }
            Event::Died { unit: Player(player), killer } => {
                let (zone, bot) = (zone()?, *self.players.get(&player)? as u32 + 1);
                let (killer, at) = (
                    killer.monster().and_then(|id| zone.monster_kind(id)),
                    self.bot(player)?.hit_at,
                );
                self.deaths.push(Death {
                    moment: Moment { seed: self.seed, tick: now, bot },
                    land: zone.land(),
                    at,
                    killer,
                });
                self.record(killer?, player)?.deaths += 1;
            }
            Event::Made { cause: Cause::Login, .. }
            | Event::Destroyed { cause: Cause::Logout, .. } => {}
            Event::Destroyed { ref goods, cause, .. } => self.flow(goods, false, cause, span),
            Event::Made { holder, ref goods, cause } => {
                self.flow(goods, true, cause, span);
                let (Holder::Player(player), Goods::Gold(_)) = (holder, goods) else { return None };
                let (gold, richest) =
                    (realm.zone_of(player)?.sheet(player)?.gold, &mut self.bot(player)?.richest);
                *richest = (*richest).max((gold, now));
            }
            _ => {}
        }
        None
    }

    fn flow(&mut self, goods: &Goods, is_made: bool, cause: Cause, span: usize) {
        let (item, count) = match goods {
            Goods::Gold(gold) => (None, *gold),
            Goods::Items(stack) => (Some(stack.item), stack.count.into()),
        };
        let total = &mut self.flows.entry((item, is_made, cause)).or_default()[span];
        *total = total.saturating_add(count);
    }

    fn bot(&mut self, player: PlayerId) -> Option<&mut Career> {
        self.bots.get_mut(*self.players.get(&player)?)
    }

    fn record(&mut self, kind: MonsterKindId, player: PlayerId) -> Option<&mut Record> {
        let class = self.bot(player)?.class;
        Some(self.records.entry((kind, class)).or_default())
    }

    /// Of one kind of monster, or all, and one class, or all.
    pub(super) fn total(
        &self,
        kind: Option<MonsterKindId>,
        class: Option<PlayerClassId>,
    ) -> Record {
        let mut total = Record::default();
        let is_meant = |key: &(_, _)| {
            kind.is_none_or(|it| it == key.0) && class.is_none_or(|it| Some(it) == key.1)
        };
        self.records
            .iter()
            .filter(|(key, _)| is_meant(key))
            .for_each(|(_, &record)| total += record);
        total
    }
}

impl Career {
    fn end_drought(&mut self, now: Tick) {
        let began = std::mem::replace(&mut self.last_gain, now);
        self.longest_drought = self.longest_drought.max((now.0 - began.0, began));
    }
}

/// The row that an event shows a player to have met.
fn met(realm: &Realm, happened: &RealmEvent) -> Option<(Table, Word)> {
    Some(match happened.event {
        Event::Arrived { land, .. } => (Table::Land, land.0),
        Event::Engaged { monster, .. } | Event::Hit { target: UnitId::Monster(monster), .. } => {
            (Table::Monster, realm.zone(happened.zone?)?.monster_kind(monster)?.0)
        }
        Event::Made { goods: Goods::Items(ref stack), .. } => (Table::Item, stack.item.0),
        Event::Swung { skill, .. } => (Table::Skill, skill?.0),
        Event::QuestFinished { quest, .. } => (Table::Quest, quest.0),
        Event::Crafted { recipe, .. } => (Table::Recipe, recipe.0),
        Event::Built { kind, .. } => (Table::Structure, kind.0),
        Event::PropUsed { kind, .. } => (Table::Prop, kind.0),
        _ => return None,
    })
}
