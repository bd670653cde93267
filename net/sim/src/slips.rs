//! An operator's slips and bad days: copied and mistyped folders, old backups and flipped bits.

use std::sync::Arc;

use net_server::Error;
use net_server::engine::Startup;
use net_store::Store;
use waystone_core::Tick;
use waystone_replay::{FragileDisk, Volume, recover};

use crate::conservation::Saved;
use crate::host::SimHost;
use crate::play::{CHARACTERS, Run};
use crate::sim::{LEASE, Sim};
use crate::{Checked, ms};

/// Copies that were made earlier in the run.
#[derive(Default)]
pub(crate) struct Backups {
    /// A host's folder, and its journal's id.
    folder: Option<(usize, u64, FragileDisk)>,
    /// The store, what it had saved, and how many hosts there were.
    store: Option<(Store, Saved, usize)>,
}

impl Run {
    /// It is called four times a second.
    pub(crate) fn inject_slip(&mut self) -> Checked {
        let (index, roll) = (self.host(), self.rng.below(400));
        let host = &self.sim.hosts[index];
        let slip = match roll {
            _ if !host.is_live() || host.process.is_none() => None,
            0..8 => {
                self.backups.folder = Some((index, host.options.journal_id, host.disk.copy()));
                None
            }
            8..14 => self.start_a_copy()?,
            14..17 => self.mistype_the_folder(index),
            17..19 => Some(self.flip_a_bit(index)?),
            19..27 => self.back_up_the_store().map(|()| None)?,
            27..32 => self.restore_the_store(index),
            _ => None,
        };
        slip.into_iter().for_each(|slip| self.coverage.count(slip, 1));
        Ok(())
    }

    /// Starts an old copy of a folder, on the same store.
    fn start_a_copy(&mut self) -> Checked<Option<&'static str>> {
        let Some((index, journal_id, disk)) = self.backups.folder.take() else { return Ok(None) };
        let mut options = self.sim.hosts[index].options.clone();
        if options.mirror {
            let copy = self.sim.add_host_like(index);
            (copy.options.journal_id, copy.disk) = (journal_id, Arc::new(disk));
            return Ok(Some("copies_that_stand_by"));
        }
        let env = &mut self.sim.env;
        let known = env.store.world(&options.world).map_err(|error| error.to_string())?;
        // Once the lease has ended, a copy that has the last save may rightly take the world.
        if known.is_none_or(|known| known.remaining.is_none() || known.journal_id != journal_id) {
            return Ok(None);
        }
        (options.journal_id, options.folder, options.force) = (journal_id, Some(u64::MAX), false);
        match Startup::new(Arc::new(disk), options).poll(&mut env.store, env.now) {
            Err(Error::LeaseHeld(_)) => Ok(Some("copies_refused")),
            _ => Err("a copy of a live world's folder was not refused as one".into()),
        }
    }

    /// Only once every account is made, since a restore loses the passwords of later ones.
    fn back_up_the_store(&mut self) -> Checked {
        let env = &mut self.sim.env;
        let characters = env.store.characters().map_err(|error| error.to_string())?;
        if characters.len() == CHARACTERS as usize && self.backups.store.is_none() {
            let copy = env.store.copy_in_memory().map_err(|error| error.to_string())?;
            self.backups.store = Some((copy, env.conservation.saved.clone(), self.sim.hosts.len()));
        }
        Ok(())
    }

    /// Kills every process, restores the store, and starts the folder that was serving first.
    fn restore_the_store(&mut self, index: usize) -> Option<&'static str> {
        let (mut store, saved, hosts_then) = self.backups.store.take()?;
        let Sim { env, hosts, .. } = &mut self.sim;
        // Other worlds, and journals begun since the backup, are restored only with their folders.
        let is_whole = |host: &SimHost| host.old_disks.len() <= usize::from(host.options.mirror);
        let serving = hosts.iter().filter(|host| host.process.is_some()).count();
        let is_one_world = hosts.iter().all(|host| host.options.world == hosts[0].options.world);
        if !(is_one_world
            && serving == 1
            && hosts.len() == hosts_then
            && hosts.iter().all(is_whole))
            || hosts.iter().any(|host| env.now < host.cut_off_until.max(host.frozen_until))
        {
            return None;
        }
        let world = &hosts[index].options.world;
        let (then, now) = (store.world(world).ok()??, env.store.world(world).ok()??);
        if (then.journal_id, then.folder) != (now.journal_id, now.folder) {
            return None;
        }
        // A folder that has stood by since may have lost the backup's tick, and is rightly refused.
        let save = store.last_save(world, then.journal_id).ok()?;
        let first = hosts[index].disk.list().ok()?.into_iter().map(|(name, _)| name).min()?;
        let begins: u64 = first.split('.').next()?.parse().ok()?;
        if save.is_some_and(|save| save.tick < begins) {
            return None;
        }
        (env.store, env.conservation.saved, env.store_down_until) = (store, saved, env.now);
        hosts.iter_mut().for_each(|host| host.kill(env, ms(500)));
        hosts[index].start_at = Some(env.now);
        Some("stores_restored")
    }

    /// Kills a server, starts an empty folder for a while, and then the real one again.
    fn mistype_the_folder(&mut self, index: usize) -> Option<&'static str> {
        let is_alone = self.sim.hosts.iter().filter(|host| host.is_live()).count() == 1;
        let (env, host) = (&mut self.sim.env, &mut self.sim.hosts[index]);
        // The real folder comes back only if nobody plays its characters meanwhile, anywhere.
        if host.options.mirror || !is_alone {
            return None;
        }
        let until = env.now + LEASE + ms(1500);
        host.kill(env, LEASE + ms(2000));
        let mistake = self.sim.add_host_like(index);
        (mistake.mistaken_until, mistake.is_reachable) = (Some(until), false);
        Some("mistyped_folders")
    }

    /// Kills a server and flips a bit of its journal. It must then recover the same world, or refuse
    /// and name the remedy. The disk that is not damaged stays, for the checks at the end.
    fn flip_a_bit(&mut self, index: usize) -> Checked<&'static str> {
        let (env, host) = (&mut self.sim.env, &mut self.sim.hosts[index]);
        host.kill(env, ms(500));
        let damaged = host.disk.copy();
        damaged.flip_bit(&mut self.rng);
        let save = env.store.last_save(&host.options.world, host.options.journal_id);
        let saved = Tick(save.map_err(|error| error.to_string())?.map_or(0, |save| save.tick));
        let end =
            |disk| recover(Arc::new(disk), saved, |_| {}).map(|end| end.map(|end| end.0.hash()));
        match end(damaged) {
            Ok(hash) if end(host.disk.copy()).is_ok_and(|whole| whole == hash) => Ok("bits_unread"),
            Ok(_) => Err("a flipped bit changed the world that was recovered".into()),
            Err(error) => {
                let refusal = Error::Journal(error).to_string();
                host.move_journal_aside();
                let names_remedy = refusal.contains("net-server repair");
                if names_remedy { Ok("bits_refused") } else { Err(refusal) }
            }
        }
    }
}
