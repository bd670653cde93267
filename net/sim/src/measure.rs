//! Measures what clients draw against the server's state.

use std::collections::{BTreeMap, VecDeque};

use hdrhistogram::Histogram;
use net_proto::{Proof, TICK};
use serde::Serialize;
use waystone_core::bot::{Bot, Profile};
use waystone_core::{Atlas, Content, EventKind, Length, Realm, Scope, Tick, UnitId, View};

use crate::network::LinkConditions;
use crate::player::Player;
use crate::sim::{STEP, Sim};
use crate::staging::gather_at_boss;
use crate::{Checked, ms};

/// How many clients have their views examined. The rest are only counted.
const WATCHED: usize = 25;
const NEAR: Length = Length::metres(20);
/// How many ticks of the server's state are kept.
const MEMORY: usize = 64;

/// The setup of a measurement.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conditions {
    /// The world's and the bots' seed.
    pub seed: u64,
    /// The game.
    pub content: Content,
    /// Whether the game is cut down to its first land's boss, with health for this many bots.
    pub at_boss: bool,
    /// How the bots behave.
    pub profile: Profile,
    /// How many there are.
    pub count: u32,
    /// How long they play before anything is measured.
    pub warm_up_seconds: u32,
    /// How long they are measured.
    pub seconds: u32,
    /// The delay each way.
    pub delay_ms: u32,
    /// The loss each way.
    pub loss_percent: u32,
}

impl Conditions {
    /// `count` bots in the default game, for half a minute, on a perfect network.
    pub fn new(profile: Profile, count: u32) -> Self {
        let content = waystone_content::default_game();
        Self {
            seed: 1,
            content,
            at_boss: false,
            profile,
            count,
            warm_up_seconds: 10,
            seconds: 30,
            delay_ms: 0,
            loss_percent: 0,
        }
    }
}

/// What clients got, and drew.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measured {
    /// UDP payload received, by the mean bot.
    pub down_bytes_per_second: u64,
    /// The same, by the bot that got most.
    pub down_bytes_per_second_most: u64,
    /// The most that any bot got in one whole second.
    pub down_bytes_per_second_peak: u64,
    /// UDP payload sent, by the mean bot.
    pub up_bytes_per_second: u64,
    /// The longest datagram.
    pub longest_datagram: usize,
    /// How many drawn units, within 20 m, were compared with the server's at the same tick.
    pub units_compared: u64,
    /// How far out they were: the 99th percentile. One that is missing is out by 20 m.
    pub error_cm_p99: u64,
    /// The time since the server took the newest tick that a client has: the median.
    pub world_age_ms_p50: u64,
    /// Its 99th percentile.
    pub world_age_ms_p99: u64,
    /// Times that a unit vanished from a client while the server had it in that client's cells.
    pub blinks: u64,
    /// The blows that landed in the whole world, to show how much of a fight it was.
    pub hits: u64,
    /// Times that a bot was not where it had predicted, in an open land.
    pub corrections: u64,
    /// Times that a dungeon was rolled back.
    pub rollbacks: u64,
    /// Times that a dungeon differed from the server's.
    pub desyncs: u64,
}

/// Runs bots against one server in virtual time, and measures them.
pub fn measure(conditions: &Conditions) -> Result<Measured, String> {
    let &Conditions { seed, profile, count, warm_up_seconds, seconds, .. } = conditions;
    let mut content = conditions.content.clone();
    if conditions.at_boss {
        gather_at_boss(&mut content, count)?;
    }
    let atlas = Atlas::new(seed, content).map_err(|error| error.to_string())?;
    let mut sim = Sim::new(seed, atlas)?;
    sim.add_host(1, Tick(0)).settings.max_players = count as usize;
    for number in 1..=count {
        let bot = Bot::new(profile, seed, "bot", number).map_err(|error| error.to_string())?;
        sim.add_bot(
            0,
            bot,
            Proof::Guest,
            LinkConditions::steady(conditions.delay_ms, conditions.loss_percent),
        );
        sim.step(|_, _| {})?;
    }
    if !sim.run_until(ms(30_000), |sim| sim.players.iter().all(Player::is_playing))? {
        return Err("not every bot got in".into());
    }
    sim.run_until(ms(1000) * warm_up_seconds, |_| false)?;

    let totals = |player: &Player| (player.remote.traffic(), player.remote.client.stats());
    let before: Vec<_> = sim.players.iter().map(totals).collect();
    let mut measured = watch(&mut sim, seconds)?;
    let per_second = |bytes: u64| bytes / u64::from(seconds.max(1));
    for ((traffic, stats), (traffic_before, stats_before)) in
        sim.players.iter().map(totals).zip(before)
    {
        let down = per_second(traffic.received - traffic_before.received);
        measured.down_bytes_per_second += down;
        measured.down_bytes_per_second_most = measured.down_bytes_per_second_most.max(down);
        measured.up_bytes_per_second += per_second(traffic.sent - traffic_before.sent);
        measured.corrections += stats.corrections - stats_before.corrections;
        measured.rollbacks += stats.rollbacks - stats_before.rollbacks;
        measured.desyncs += stats.desyncs;
    }
    measured.down_bytes_per_second /= u64::from(count.max(1));
    measured.up_bytes_per_second /= u64::from(count.max(1));
    Ok(Measured { longest_datagram: sim.env.network.longest(), ..measured })
}

fn watch(sim: &mut Sim, seconds: u32) -> Checked<Measured> {
    let histogram = || Histogram::<u64>::new(3).expect("the precision is fixed");
    let (mut errors_cm, mut ages_ms, mut blinks) = (histogram(), histogram(), 0);
    let mut truth: VecDeque<Realm> = VecDeque::new();
    let mut ticks: BTreeMap<usize, Tick> = BTreeMap::new();
    let mut drawn: BTreeMap<usize, View> = BTreeMap::new();
    let (mut ticked_at, stride) = (sim.env.now, sim.players.len().div_ceil(WATCHED).max(1));
    let received = |player: &Player| player.remote.traffic().received;
    let (mut had, mut peak, mut hits) = (Vec::from_iter(sim.players.iter().map(received)), 0, 0);
    let steps_a_second = (ms(1000).as_millis() / STEP.as_millis()) as u32;
    for step in 1..=seconds * steps_a_second {
        let now = sim.env.now + STEP;
        sim.step(|_, world| {
            truth.truncate(MEMORY - 1);
            truth.push_front(world.realm().clone());
            ticked_at = now;
            let events = world.realm().events().iter();
            hits += events.filter(|it| it.event.kind() == EventKind::Hit).count() as u64;
        })?;
        if step.is_multiple_of(steps_a_second) {
            for (had, has) in had.iter_mut().zip(sim.players.iter().map(received)) {
                peak = peak.max(has - std::mem::replace(had, has));
            }
        }
        let Some(newest) = truth.front().filter(|_| truth.len() == MEMORY) else { continue };
        for (index, player) in sim.players.iter_mut().enumerate().step_by(stride) {
            let Some(confirmed) = player.client().confirmed_tick() else { continue };
            let age = now - ticked_at + TICK * newest.tick().since(confirmed).0;
            _ = ages_ms.record(age.as_millis() as u64);
            // Compare the previous tick's view, since the server has simulated that tick by now.
            let tick = player.client().tick();
            let ticked = ticks.insert(index, tick) != Some(tick);
            let view = ticked.then(|| player.client().view(Scope::Cells)).flatten();
            let Some(view) = view.filter(|view| !view.island.is_dungeon()) else { continue };
            let Some(last) =
                drawn.insert(index, view.clone()).filter(|last| last.zone == view.zone)
            else {
                continue;
            };
            let Some(me) = last.me.as_ref().map(|me| me.id) else { continue };
            let realm = truth.iter().find(|realm| realm.tick() == last.tick);
            let near = realm
                .and_then(|realm| realm.view(me, Scope::Within(NEAR)))
                .filter(|near| near.zone == last.zone);
            for unit in near
                .iter()
                .flat_map(|near| &near.units)
                .filter(|unit| unit.id != UnitId::Player(me))
            {
                let error = last
                    .unit(unit.id)
                    .map_or(NEAR, |ours| ours.body.position.distance(unit.body.position));
                _ = errors_cm.record((error.to_metres() * 100.0).ceil() as u64);
            }
            let vanished = last.units.iter().filter(|unit| view.unit(unit.id).is_none());
            blinks += vanished
                .filter(|unit| truth.iter().all(|realm| sees(realm, me, unit.id)))
                .count() as u64;
        }
    }
    Ok(Measured {
        units_compared: errors_cm.len(),
        error_cm_p99: errors_cm.value_at_quantile(0.99),
        world_age_ms_p50: ages_ms.value_at_quantile(0.5),
        world_age_ms_p99: ages_ms.value_at_quantile(0.99),
        blinks,
        hits,
        down_bytes_per_second_peak: peak,
        ..Measured::default()
    })
}

fn sees(realm: &Realm, me: waystone_core::PlayerId, other: UnitId) -> bool {
    let place = |unit| Some(realm.zone_of(me)?.unit(unit)?.body.position);
    place(UnitId::Player(me)).zip(place(other)).is_some_and(|(eye, at)| Scope::Cells.holds(eye, at))
}
