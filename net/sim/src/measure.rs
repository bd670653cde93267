//! Measures what clients draw against the server's state.

use std::collections::BTreeMap;

use net_proto::{Proof, TICK};
use serde::Serialize;
use waystone_core::bot::{Bot, Profile};
use waystone_core::{Atlas, Content, EventKind, Realm, Scope, Tick};

use crate::accuracy::{Accuracy, histogram};
use crate::network::LinkConditions;
use crate::player::Player;
use crate::sim::{STEP, Sim};
use crate::staging::gather_at_boss;
use crate::{Checked, ms};

/// How many clients have their views examined. The rest are only counted.
const WATCHED: usize = 25;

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
    /// Whether they ask for a snapshot in every tick, as the first released client gets.
    pub every_tick: bool,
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
            every_tick: false,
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
    /// Datagrams sent to the mean bot.
    pub down_datagrams_per_second: f64,
    /// Datagrams sent by it.
    pub up_datagrams_per_second: f64,
    /// The longest datagram.
    pub longest_datagram: usize,
    /// How many drawn units, within 20 m, were compared with the server's at the same tick.
    pub units_compared: u64,
    /// How far out they were: the 99th percentile. One that is missing is out by 20 m.
    pub error_cm_p99: u64,
    /// The mean of that.
    pub error_mm_mean: u64,
    /// The same, of units from 20 to 44 m away.
    pub middle_error_mm_mean: u64,
    /// The same, of the rest of the units in a client's cells.
    pub far_error_mm_mean: u64,
    /// The mean time from another player's turn, within 20 m, until a client draws it.
    pub decision_ms_mean: u64,
    /// Its 99th percentile.
    pub decision_ms_p99: u64,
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
        sim.players[number as usize - 1].client().want_every_tick(conditions.every_tick);
        sim.step(|_, _| {})?;
    }
    if !sim.run_until(ms(30_000), |sim| sim.players.iter().all(Player::is_playing))? {
        return Err("not every bot got in".into());
    }
    sim.run_until(ms(1000) * warm_up_seconds, |_| false)?;

    let totals = |player: &Player| (player.remote.traffic(), player.remote.client.stats());
    let before: Vec<_> = sim.players.iter().map(totals).collect();
    let datagrams_before = sim.env.network.datagrams();
    let mut measured = watch(&mut sim, seconds)?;
    [measured.up_datagrams_per_second, measured.down_datagrams_per_second] = [0, 1].map(|way| {
        let datagrams = sim.env.network.datagrams()[way] - datagrams_before[way];
        (datagrams * 10 / u64::from(seconds * count).max(1)) as f64 / 10.0
    });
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
    let (mut accuracy, mut ages_ms) = (Accuracy::new(), histogram());
    let mut ticks: BTreeMap<usize, Tick> = BTreeMap::new();
    let (mut ticked_at, stride) = (sim.env.now, sim.players.len().div_ceil(WATCHED).max(1));
    let received = |player: &Player| player.remote.traffic().received;
    let (mut had, mut peak, mut hits) = (Vec::from_iter(sim.players.iter().map(received)), 0, 0);
    let steps_a_second = (ms(1000).as_millis() / STEP.as_millis()) as u32;
    for step in 1..=seconds * steps_a_second {
        let now = sim.env.now + STEP;
        sim.step(|_, world| {
            accuracy.on_tick(world.realm(), now);
            ticked_at = now;
            let events = world.realm().events().iter();
            hits += events.filter(|it| it.event.kind() == EventKind::Hit).count() as u64;
        })?;
        if step.is_multiple_of(steps_a_second) {
            for (had, has) in had.iter_mut().zip(sim.players.iter().map(received)) {
                peak = peak.max(has - std::mem::replace(had, has));
            }
        }
        let Some(newest) = accuracy.newest().map(Realm::tick) else { continue };
        for (index, player) in sim.players.iter_mut().enumerate().step_by(stride) {
            let Some(confirmed) = player.client().confirmed_tick() else { continue };
            let age = now - ticked_at + TICK * newest.since(confirmed).0;
            _ = ages_ms.record(age.as_millis() as u64);
            let tick = player.client().tick();
            let ticked = ticks.insert(index, tick) != Some(tick);
            let view = ticked.then(|| player.client().view(Scope::Cells)).flatten();
            if let Some(view) = view.filter(|view| !view.island.is_dungeon()) {
                accuracy.on_view(view, now);
            }
        }
    }
    let Accuracy { errors_mm, decisions_ms, blinks, .. } = accuracy;
    let [error_mm_mean, middle_error_mm_mean, far_error_mm_mean] =
        errors_mm.each_ref().map(|errors| errors.mean().round() as u64);
    Ok(Measured {
        units_compared: errors_mm[0].len(),
        error_cm_p99: errors_mm[0].value_at_quantile(0.99).div_ceil(10),
        error_mm_mean,
        middle_error_mm_mean,
        far_error_mm_mean,
        decision_ms_mean: decisions_ms.mean().round() as u64,
        decision_ms_p99: decisions_ms.value_at_quantile(0.99),
        world_age_ms_p50: ages_ms.value_at_quantile(0.5),
        world_age_ms_p99: ages_ms.value_at_quantile(0.99),
        blinks,
        hits,
        down_bytes_per_second_peak: peak,
        ..Measured::default()
    })
}
