//! What the journals say happened.
//!
//! A mirrored world has a journal on each of its machines. They overlap, and one that lost its lease
//! ends in ticks that the world never had. Only the ticks that lead to the world's last save count.

use std::collections::{BTreeMap, BTreeSet};

use waystone_core::{Cause, Event, EventKind, Hash, codec};
use waystone_replay::{FindingKind, Journal, Problem, Replay, ReplayWorld, audit};

use crate::invariants::is_confirmation;
use crate::sightings::Change;
use crate::sim::Sim;
use crate::{Checked, Coverage};

/// How often each confirmation happened and each line was said, and what became of structures.
#[derive(Default)]
pub(crate) struct History {
    pub(crate) goods: BTreeMap<Vec<u8>, u64>,
    pub(crate) lines: BTreeMap<String, u64>,
    pub(crate) structures: BTreeSet<Change>,
}

/// The hash before each tick, and its events, by the hash after it.
type Ticks = BTreeMap<Hash, (Hash, Vec<Event>)>;

impl History {
    /// Verifies and audits every journal, once every world has stopped.
    pub(crate) fn read(sim: &mut Sim, coverage: &mut Coverage) -> Checked<Self> {
        let (mut history, mut mirrored) = (Self::default(), BTreeMap::<&str, Ticks>::new());
        // With one line of journals, nobody can have played elsewhere.
        let is_alone = sim.hosts.iter().all(|host| host.options.mirror)
            || sim.hosts.len() == 1 && sim.hosts[0].old_disks.is_empty();
        for host in &sim.hosts {
            for disk in host.old_disks.iter().chain([&host.disk]) {
                let ticks = read_journal(&Journal::on(disk.clone()), is_alone, coverage)?;
                if host.options.mirror {
                    mirrored.entry(&host.options.world).or_default().extend(ticks);
                } else {
                    ticks.values().for_each(|(_, events)| history.count(events, coverage));
                }
            }
        }
        for (world, ticks) in mirrored {
            let row = sim.env.store.world(world).map_err(|error| error.to_string())?;
            let mut hash = row.and_then(|row| row.saved_hash).map(Hash);
            while let Some((before, events)) = hash.and_then(|hash| ticks.get(&hash)) {
                history.count(events, coverage);
                hash = Some(*before);
            }
        }
        Ok(history)
    }

    fn count(&mut self, events: &[Event], coverage: &mut Coverage) {
        for event in events {
            self.structures.extend(Change::of(event));
            match event {
                Event::Made { cause: Cause::Gathered, .. } => coverage.count("gathered", 1),
                Event::Crafted { .. }
                | Event::Built { .. }
                | Event::StructureRemoved { .. }
                | Event::Died { .. }
                | Event::CopyMade { .. } => coverage.count(&event.kind().to_string(), 1),
                _ => {}
            }
            match event {
                Event::Said { text, .. } => *self.lines.entry(text.clone()).or_default() += 1,
                event if is_confirmation(event) => {
                    *self.goods.entry(codec::encode(event)).or_default() += 1;
                    coverage.count("trades", u64::from(event.kind() == EventKind::Traded));
                }
                _ => {}
            }
        }
    }
}

fn read_journal(journal: &Journal, is_alone: bool, coverage: &mut Coverage) -> Checked<Ticks> {
    let mut before = match Replay::open(journal) {
        Err(error) if matches!(error.problem, Problem::NoSegments) => return Ok(Ticks::new()),
        opened => {
            opened.map_err(|error| format!("a journal does not open: {error}"))?.world().hash()
        }
    };
    let mut ticks = Ticks::new();
    let watch = |world: &ReplayWorld| {
        let events = world.events().iter().map(|event| event.event.clone()).collect();
        if world.hash() != before {
            ticks.insert(world.hash(), (std::mem::replace(&mut before, world.hash()), events));
        }
    };
    let audit =
        audit(journal, watch).map_err(|error| format!("a journal does not verify: {error}"))?;
    let mut findings = audit.findings.iter();
    if let Some(finding) =
        findings.find(|finding| is_alone || finding.kind != FindingKind::ChangedOffline)
    {
        return Err(format!("the audit finds: {finding}"));
    }
    coverage.fingerprint = coverage.fingerprint.wrapping_mul(31).wrapping_add(audit.extent.hash.0);
    Ok(ticks)
}
