//! The invariants that must hold once the faults have ended.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::SocketAddr;

use net_proto::link::MOST_DATAGRAM_BYTES;
use net_proto::{Ending, Farewell, Notice, Outcome, Status};
use waystone_core::{Event, EventKind, Name, Realm, Scope, View, codec};

use crate::history::History;
use crate::player::Player;
use crate::sightings::Change;
use crate::sim::{STEP, Sim};
use crate::witness::Witness;
use crate::{Checked, Coverage, ms};

/// What clients were told, to compare with the journals.
#[derive(Default)]
pub(crate) struct ClientLog {
    probes: u64,
    /// Lines that were sent once, and how their commands ended.
    lines: Vec<(String, Outcome)>,
    /// How often each character was told of each event that is a confirmation.
    confirmed: BTreeMap<(Name, Vec<u8>), (Event, u64)>,
    /// The structures that anyone saw come or go.
    seen: BTreeSet<Change>,
}

/// Whether it moves goods, or says that work is done.
pub(crate) fn is_confirmation(event: &Event) -> bool {
    matches!(
        event.kind(),
        EventKind::Made
            | EventKind::Destroyed
            | EventKind::Passed
            | EventKind::Traded
            | EventKind::PropUsed
            | EventKind::Crafted
            | EventKind::Built
    )
}

impl ClientLog {
    /// A unique line of chat.
    pub(crate) fn probe(&mut self) -> String {
        self.probes += 1;
        format!("probe {}", self.probes)
    }

    /// Ends a client, runs the checks that need only that client, and records what it was told.
    pub(crate) fn collect(
        &mut self,
        mut player: Player,
        witness: &Witness,
        coverage: &mut Coverage,
    ) -> Checked {
        let name = player.credentials.name;
        if let Status::Ended(ending) = player.client().status()
            && !matches!(
                ending,
                Ending::Left | Ending::Unreachable | Ending::Farewell(Farewell::Replaced)
            )
        {
            return Err(format!("{name}'s client ended: {ending}"));
        }
        player.client().leave();
        player.remote.poll_at(player.now);
        player.listen();
        let (stats, traffic) = (player.client().stats(), player.remote.traffic());
        let tally = player.pilot.as_ref().map(|pilot| pilot.tally()).unwrap_or_default();
        if stats.desyncs > 0 || tally.sent != tally.answered + tally.failed {
            return Err(format!("{name} has {} desyncs, and commands {tally:?}", stats.desyncs));
        }
        let shown = witness.check_shown(player.events()).map_err(|why| format!("{name} {why}"))?;
        coverage.count("events_shown", shown);
        coverage.fingerprint = coverage
            .fingerprint
            .wrapping_mul(31)
            .wrapping_add(traffic.received << 32 | traffic.sent);
        coverage.count("commands_answered", tally.answered);
        coverage.count("commands_failed", tally.failed);
        coverage.count("reconnects", stats.reconnects);
        coverage.count("rollbacks", stats.rollbacks);
        self.seen.append(&mut player.sightings.changes);
        for notice in player.notices {
            match notice {
                Notice::Outcome(ticket, _, outcome) => {
                    let probe = player.probes.iter().find(|probe| probe.0 == ticket);
                    self.lines.extend(probe.map(|probe| (probe.1.clone(), outcome)));
                }
                Notice::Event(event) if is_confirmation(&event) => {
                    self.confirmed.entry((name, codec::encode(&event))).or_insert((event, 0)).1 +=
                        1;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Stops the bots, and waits for each client's view to equal the server's at the same tick.
pub(crate) fn converge(sim: &mut Sim) -> Checked {
    sim.players.iter_mut().flat_map(|player| &mut player.pilot).for_each(|pilot| pilot.rest());
    let mut recent: BTreeMap<SocketAddr, VecDeque<Realm>> = BTreeMap::new();
    let mut complaints: Vec<Checked> = vec![Err("has no view".into()); sim.players.len()];
    for _ in 0..ms(20_000).as_millis() / STEP.as_millis() {
        let mut ticked = false;
        sim.step(|host, world| {
            let realms = recent.entry(host.address).or_default();
            realms.truncate(15);
            realms.push_front(world.realm().clone());
            ticked = true;
        })?;
        let waiting = sim
            .players
            .iter_mut()
            .zip(&mut complaints)
            .filter(|(_, complaint)| ticked && complaint.is_err());
        for (player, complaint) in waiting {
            *complaint = agrees(player, recent.get(&player.remote.server()).into_iter().flatten());
        }
        if complaints.iter().all(Result::is_ok) {
            return Ok(());
        }
    }
    let mut named = sim.players.iter().zip(complaints);
    named.try_for_each(|(player, complaint)| {
        let (name, status) = (player.credentials.name, player.remote.client.status());
        complaint.map_err(|why| format!("{name} {why}, and is {status:?}"))
    })
}

fn agrees<'a>(player: &mut Player, mut realms: impl Iterator<Item = &'a Realm>) -> Checked {
    let name = player.credentials.name;
    let (tick, ours) = player.client().confirmed_view(Scope::Cells).ok_or("has no view")?;
    let realm = realms.find(|realm| realm.tick() == tick).ok_or(format!("is at tick {tick}"))?;
    let theirs = realm.player_named(name).and_then(|id| realm.view(id, Scope::Cells));
    let View { zone, units, piles, me, details, entities, .. } =
        theirs.ok_or("is not in the world")?;
    let unit = units.iter().find(|&unit| ours.unit(unit.id) != Some(unit));
    match unit {
        _ if player.client().commands_pending() > 0 => Err("has commands pending".into()),
        Some(unit) => Err(format!("has {:?}, and the server {unit:?}", ours.unit(unit.id))),
        _ if (ours.zone, ours.units.len()) != (zone, units.len()) => {
            Err("has units that are gone".into())
        }
        _ if ours.piles != piles => Err(format!("has {:?}, and the server {piles:?}", ours.piles)),
        _ if (&ours.details, &ours.entities) != (&details, &entities) => Err(format!(
            "has {:?}, and the server {:?}",
            (ours.details, ours.entities),
            (details, entities)
        )),
        _ if ours.me != me => Err(format!("has {:?}, and the server {me:?}", ours.me)),
        _ => Ok(()),
    }
}

/// Stops every world cleanly, and checks the journals against the store and against `client_log`.
pub(crate) fn check_final_state(
    sim: &mut Sim,
    client_log: &ClientLog,
    coverage: &mut Coverage,
) -> Checked {
    for host in &mut sim.hosts {
        host.start_at = None;
        host.process.iter_mut().for_each(|process| process.world.drain());
    }
    if !sim.run_until(ms(10_000), |sim| sim.hosts.iter().all(|host| host.process.is_none()))? {
        return Err("a server does not stop".into());
    }
    let characters = sim.env.store.characters().map_err(|error| error.to_string())?;
    if let Some(held) = characters.iter().find(|character| character.held_by.is_some()) {
        return Err(format!("{} is still held after every world has stopped", held.name));
    }
    if sim.env.network.longest() > MOST_DATAGRAM_BYTES {
        return Err(format!("a datagram took {} bytes", sim.env.network.longest()));
    }
    coverage.simulated_seconds = sim.env.now.as_secs();

    let History { goods, lines, structures } = History::read(sim, coverage)?;
    for ((name, key), (event, times)) in &client_log.confirmed {
        if goods.get(key).is_none_or(|journalled| journalled < times) {
            return Err(format!("{name} was told of {event:?}, which the surviving journals lack"));
        }
        coverage.count("confirmations_checked", *times);
    }
    if let Some(lost) = client_log.seen.difference(&structures).next() {
        return Err(format!("a client saw {lost}, which the surviving journals lack"));
    }
    if !structures.is_empty() {
        coverage.count("structure_changes_checked", client_log.seen.len() as u64);
    }
    for (line, outcome) in &client_log.lines {
        match (outcome, lines.get(line).copied().unwrap_or(0)) {
            (Outcome::Done, 1) | (Outcome::Refused(_), 0) | (Outcome::Failed(_), 0..=1) => {}
            (_, times) => {
                return Err(format!("{line:?} ended as {outcome:?}, and was said {times} times"));
            }
        }
        coverage.count("commands_traced", 1);
    }
    Ok(())
}
