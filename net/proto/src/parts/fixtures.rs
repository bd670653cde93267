//! A scene's fixtures: the entities that may shape the ground, which are props and structures.
//!
//! There may be thousands, which never move and seldom change. So they are kept by plot and not in
//! slots, and a tick in which none changes costs nothing for each structure.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use waystone_core::content::Barrier;
use waystone_core::{ClassId, Entity, EntityId, Rect, Terrain, Tick, Zone};

use super::plots::Plot;
use super::record::Record;

/// One fixture's coming, changing or going.
#[derive(Clone, Copy, Debug)]
pub(super) struct News {
    pub(super) plot: Plot,
    pub(super) id: EntityId,
    /// The ground that it changes, if any.
    pub(super) reshapes: Option<Rect>,
}

/// What a fixture was like at the last tick.
#[derive(Clone, Copy, Debug)]
struct Baseline {
    id: EntityId,
    stamp: u64,
    plot: Plot,
    mark: Option<(Rect, Barrier)>,
}

/// News that clients may have once a tick is on disk, and the record of a fixture that is not gone.
#[derive(Debug)]
struct Waiting(Tick, News, Option<Vec<u8>>);

/// Some pieces of ground.
#[derive(Debug, Default)]
pub(super) struct Patches(Vec<Rect>);

impl Patches {
    /// More than this many count as everywhere, which bounds the cost for each unit.
    const MOST: usize = 32;

    #[inline]
    pub(super) fn touches(&self, rect: Rect) -> bool {
        self.0.len() > Self::MOST || self.0.iter().any(|patch| patch.overlaps(&rect))
    }
}

#[derive(Debug, Default)]
pub(super) struct Fixtures {
    /// Each in the order of their ids.
    props: Vec<Baseline>,
    structures: Vec<Baseline>,
    structures_stamp: Option<u64>,
    waiting: VecDeque<Waiting>,
    /// The records that clients may be sent.
    plots: BTreeMap<Plot, BTreeMap<EntityId, Vec<u8>>>,
    /// How those changed in this tick.
    pub(super) news: Vec<News>,
    /// Where the zone's ground changed in this tick.
    pub(super) reshaped: Patches,
    /// Where it has changed, and clients may not yet be told.
    pub(super) unsent: Patches,
    first_ground: Option<Arc<Terrain>>,
}

impl Fixtures {
    pub(super) fn update(&mut self, zone: &Zone, durable: Tick) {
        self.news.clear();
        self.reshaped.0.clear();
        let props =
            || zone.passing_entity_stamps().filter(|&(id, _)| Entity::shapes_the_ground(id));
        if !props().eq(self.props.iter().map(|it| (it.id, it.stamp))) {
            let before = std::mem::take(&mut self.props);
            self.props = self.compare(before, props(), zone);
        }
        if self.structures_stamp.replace(zone.structures_stamp()) != Some(zone.structures_stamp()) {
            let before = std::mem::take(&mut self.structures);
            self.structures = self.compare(before, zone.structure_stamps(), zone);
        }
        while let Some(Waiting(_, news, record)) = self.waiting.pop_front_if(|it| it.0 <= durable) {
            self.release(news, record);
        }
        self.unsent.0.clear();
        let unsent = self.waiting.iter().filter_map(|it| it.1.reshapes);
        self.unsent.0.extend(unsent.take(Patches::MOST + 1));
    }

    pub(super) fn is_holding(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// The ground of a client that has been sent no fixture, once the zone's has differed from it.
    #[inline]
    pub(super) fn first_ground(&self) -> Option<&Terrain> {
        self.first_ground.as_deref()
    }

    pub(super) fn ids_in(&self, plot: Plot) -> impl Iterator<Item = EntityId> {
        self.plots.get(&plot).into_iter().flat_map(|records| records.keys().copied())
    }

    pub(super) fn record(&self, plot: Plot, id: EntityId) -> Option<&[u8]> {
        self.plots.get(&plot)?.get(&id).map(Vec::as_slice)
    }

    /// Reports how `stamps` differ from `before`, and returns the new baselines.
    fn compare(
        &mut self,
        before: Vec<Baseline>,
        stamps: impl Iterator<Item = (EntityId, u64)>,
        zone: &Zone,
    ) -> Vec<Baseline> {
        let (mut after, mut before) = (Vec::with_capacity(before.len()), before.iter().peekable());
        for (id, stamp) in stamps {
            while let Some(gone) = before.next_if(|old| old.id < id) {
                self.report_gone(gone, zone);
            }
            match before.next_if(|old| old.id == id) {
                Some(&old) if old.stamp == stamp => after.push(old),
                old => after.extend(zone.entity(id).map(|it| self.read(it, stamp, old, zone))),
            }
        }
        before.for_each(|gone| self.report_gone(gone, zone));
        after
    }

    fn read(
        &mut self,
        entity: Entity,
        stamp: u64,
        old: Option<&Baseline>,
        zone: &Zone,
    ) -> Baseline {
        let (id, plot, mark) = (entity.id(), Plot::of(entity.at()), zone.island().mark_of(&entity));
        let old_mark = old.and_then(|old| old.mark);
        let reshapes = mark.or(old_mark).filter(|_| mark != old_mark).map(|(rect, _)| rect);
        let mut record = Vec::new();
        Record::Entity(entity).write(&mut record);
        self.report(News { plot, id, reshapes }, Some(record), old.is_none(), zone);
        Baseline { id, stamp, plot, mark }
    }

    fn report_gone(&mut self, &Baseline { id, plot, mark, .. }: &Baseline, zone: &Zone) {
        self.report(News { plot, id, reshapes: mark.map(|(rect, _)| rect) }, None, true, zone);
    }

    /// A structure is goods, so its coming or going waits for the disk. Damage only keeps its turn.
    fn report(&mut self, news: News, record: Option<Vec<u8>>, comes_or_goes: bool, zone: &Zone) {
        if let Some(rect) = news.reshapes {
            self.reshaped.0.push(rect);
            self.first_ground.get_or_insert_with(|| zone.island().terrain_with([]));
        }
        if news.id.class == ClassId::STRUCTURE {
            let tick = if comes_or_goes { zone.tick() } else { Tick(0) };
            self.waiting.push_back(Waiting(tick, news, record));
        } else {
            self.release(news, record);
        }
    }

    fn release(&mut self, news: News, record: Option<Vec<u8>>) {
        let records = self.plots.entry(news.plot).or_default();
        match record {
            Some(record) => records.insert(news.id, record),
            None => records.remove(&news.id),
        };
        self.news.push(news);
    }
}
