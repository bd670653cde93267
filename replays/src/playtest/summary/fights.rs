//! Who beats whom, and where players die.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use waystone_core::{LandId, MonsterKindId, PlayerClassId};

use crate::playtest::run::{Death, Record, Run};
use crate::playtest::stats::{Rate, wilson};
use crate::playtest::{Moment, Playtest};

/// The side of the squares that deaths are counted in, in metres.
const SQUARE: i32 = 16;
const MOST_HOTSPOTS: usize = 10;

#[derive(Serialize)]
pub struct Monster {
    pub name: String,
    #[serde(flatten)]
    pub outcomes: Outcomes,
    pub classes: BTreeMap<PlayerClassId, Outcomes>,
}

/// Of fights that ended in a death, on either side.
#[derive(Serialize)]
pub struct Outcomes {
    pub kills: u64,
    pub deaths: u64,
    pub win_rate: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub damage_per_kill: Option<f64>,
}

/// A square in which many die.
#[derive(Serialize)]
pub struct Hotspot {
    pub land: LandId,
    /// The mean place of its deaths, in metres.
    pub x: f64,
    pub z: f64,
    pub deaths: usize,
    /// The kind that killed most there.
    pub killer: Option<MonsterKindId>,
    pub example: Moment,
}

impl Outcomes {
    pub(super) fn of(
        runs: &[Run],
        kind: Option<MonsterKindId>,
        class: Option<PlayerClassId>,
    ) -> Self {
        let (records, mut all) =
            (Vec::from_iter(runs.iter().map(|run| run.total(kind, class))), Record::default());
        records.iter().for_each(|&record| all += record);
        let wins = Rate(
            records.iter().map(|it| (it.kills as f64, (it.kills + it.deaths) as f64)).collect(),
        )
        .estimate();
        Self {
            kills: all.kills,
            deaths: all.deaths,
            win_rate: wins.map(|it| it.value),
            interval: wins
                .and_then(|it| it.interval)
                // Seeds that all agree show no spread, so there the fights are taken as independent.
                .map(|ends| {
                    if ends[0] < ends[1] {
                        ends
                    } else {
                        wilson(all.kills as usize, (all.kills + all.deaths) as usize)
                    }
                })
                .map(|ends| ends.map(|end| end.clamp(0.0, 1.0))),
            damage_per_kill: (all.kills > 0).then(|| all.damage as f64 / all.kills as f64),
        }
    }
}

pub(super) fn monsters(test: &Playtest, runs: &[Run]) -> BTreeMap<MonsterKindId, Monster> {
    let fought = test.game.monsters.iter().filter(|&(id, _)| {
        runs.iter()
            .any(|run| run.records.range((*id, None)..).next().is_some_and(|it| it.0.0 == *id))
    });
    let monster = |id, name: &String| Monster {
        name: name.clone(),
        outcomes: Outcomes::of(runs, Some(id), None),
        classes: test
            .game
            .classes
            .keys()
            .map(|&class| (class, Outcomes::of(runs, Some(id), Some(class))))
            .collect(),
    };
    fought.map(|(&id, kind)| (id, monster(id, &kind.name))).collect()
}

pub(super) fn hotspots(runs: &[Run]) -> Vec<Hotspot> {
    let mut squares: BTreeMap<_, Vec<&Death>> = BTreeMap::new();
    for death in runs.iter().flat_map(|run| &run.deaths) {
        // The middle of a land, where much happens, is the middle of a square.
        let square = [death.at.x, death.at.z]
            .map(|it| (it.to_millimetres() / 1_000 + SQUARE / 2).div_euclid(SQUARE));
        squares.entry((death.land, square)).or_default().push(death);
    }
    let mut spots = Vec::from_iter(squares.into_values().map(|deaths| {
        let mut killers = BTreeMap::new();
        deaths.iter().for_each(|death| *killers.entry(death.killer).or_insert(0) += 1);
        let killer = killers.into_iter().max_by_key(|it| it.1).and_then(|it| it.0);
        let mean = |of: fn(&&Death) -> f64| {
            (deaths.iter().map(of).sum::<f64>() / deaths.len() as f64).round() + 0.0
        };
        let (x, z) = (mean(|it| it.at.x.to_metres()), mean(|it| it.at.z.to_metres()));
        let example = deaths.iter().find(|it| it.killer == killer).unwrap_or(&deaths[0]);
        Hotspot { land: example.land, x, z, deaths: deaths.len(), killer, example: example.moment }
    }));
    spots.sort_by_key(|spot| Reverse(spot.deaths));
    spots.truncate(MOST_HOTSPOTS);
    spots
}
