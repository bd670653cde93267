//! From a journal and its lease to a world that can tick. A crash at any point here leaves it as
//! recoverable as it was.

use std::sync::Arc;
use std::time::Duration;

use net_proto::{Entropy, Server};
use net_store::{Change, Claim, Lease, Listing, Save, Store};
use waystone_core::{Content, Hash, Input, Tick};

use super::durability::Durability;
use super::recovery::Recovered;
use super::saves::Saves;
use super::{
    BootOptions, JournalWriter, Leased, MirrorWriter, Phase, ServerWorld, Settings, StoreWorker,
    mirror,
};
use crate::Error;

/// The parts of a server, which talk only by messages.
pub struct Booted {
    /// Runs the realm and its players.
    pub world: ServerWorld,
    /// Writes the journal.
    pub journal_writer: JournalWriter,
    /// Writes the mirror, if there is one.
    pub mirror_writer: Option<MirrorWriter>,
    /// Does the rest of the store's work.
    pub store_worker: StoreWorker,
}

impl Leased {
    /// Brings the store up to date from the journal, and readies the world's first tick.
    pub fn boot(
        self,
        store: &mut Store,
        settings: Settings,
        entropy: Entropy,
        now: impl FnOnce() -> Duration,
    ) -> Result<Booted, Error> {
        // The last holder could save until the lease changed hands, so this is read afresh.
        let known = store.world(&self.options.world)?;
        let known = known.ok_or_else(|| Error::OtherStore(self.options.world.clone()))?;
        let saves = self.save(store, Tick(known.saved_tick))?;

        let Self { options, recovered: Recovered { realm, writer, .. }, lease } = self;
        if options.seed.is_some_and(|asked| asked != known.seed) {
            tracing::warn!(
                seed = known.seed,
                "the data folder has a world, which keeps its own seed"
            );
        }
        if !known.listing.public_key.is_empty() && known.listing.public_key != options.key.0 {
            tracing::warn!(
                "this is not the key that the world last had, so players will be warned"
            );
        }
        let mut world = ServerWorld {
            outbox: Default::default(),
            before: realm.clone(),
            server: Server::new(&realm, now()),
            durability: Durability::new(realm.tick(), &options),
            store_heard: realm.tick(),
            operator: Default::default(),
            realm,
            settings,
            entropy,
            phase: Phase::Open,
            pending: Vec::new(),
            keyframes: Default::default(),
            logins: Default::default(),
            saves,
            content_read: None,
            store_is_up: true,
            heartbeat_pending: false,
        };
        let reseed = Input::Reseed { secret: world.secret(), series: lease.series() };
        world.pending.push(reseed);
        if world.realm.atlas().rules() < options.rules {
            tracing::info!(rules = %options.rules, "adopting later rules");
            world.pending.push(Input::Adopt(options.rules));
        }
        if let Err(error) = world.take_own_content(&options, known.content_read.map(Hash)) {
            tracing::error!("--content is not applied, and the world keeps what it had: {error}");
        }
        world.heartbeat();

        let mirror_writer = options.keeps_mirror().then(|| MirrorWriter::new(lease.clone()));
        let mut store_worker = StoreWorker { lease, listing: Listing::default() };
        store_worker.advertise(options.address.unwrap_or_default(), options.key);
        Ok(Booted { world, journal_writer: writer, mirror_writer, store_worker })
    }

    /// Writes what the journal has after the tick that is `saved`, and begins the mirror there.
    fn save(&self, store: &mut Store, saved: Tick) -> Result<Saves, Error> {
        let Recovered { realm, leavers, .. } = &self.recovered;
        // A character whose logout was saved may have played in another world since, so it is not
        // written again.
        let mut saves = Saves::default();
        leavers.iter().filter(|(tick, _)| *tick > saved).for_each(|(_, left)| saves.left(left));
        saves.take(realm);
        saves.redo_erasures(store, &self.lease)?;
        let (tick, changes) = saves.changes(realm.tick()).expect("a recovered tick is on disk");
        reclaim(store, &self.lease, &changes)?;

        let names = realm.players().iter().filter_map(|&player| realm.name(player));
        let online: Vec<String> = names.map(|name| name.to_string()).collect();
        let keyframe = self.options.keeps_mirror().then(|| mirror::encode_keyframe(realm));
        let keyframe = keyframe.transpose()?;
        let mut save = Save::new(tick.0, realm.hash().0, &changes);
        (save.online, save.keyframe) = (Some(&online[..]), keyframe.as_deref());
        store.save_whole(&self.lease, &save)?;
        saves.saved();
        Ok(saves)
    }
}

impl ServerWorld {
    /// Reloads the server's own content if that has changed since it was `last_read`. So a restart
    /// does not undo a reload from another folder.
    fn take_own_content(
        &mut self,
        options: &BootOptions,
        last_read: Option<Hash>,
    ) -> Result<(), Error> {
        let is_new = |content: &Arc<Content>| Some(content.hash()) != last_read;
        let Some(content) = options.content.clone().transpose()?.filter(is_new) else {
            return Ok(());
        };
        let hash = content.hash();
        if hash != self.realm.atlas().content_hash() {
            self.reload(options.atlas(self.realm.atlas().seed(), content)?)?;
        }
        self.note_content_read(hash);
        Ok(())
    }
}

/// Claims the journal's characters that the store does not list as held by this world.
///
/// A store restored from a backup does not know who has joined since. The journal has the later
/// state of each, and skipping any of them could save one side of a trade.
fn reclaim(store: &mut Store, lease: &Lease, changes: &[Change]) -> Result<(), Error> {
    let names: Vec<&str> = changes.iter().map(|change| change.name.as_str()).collect();
    for name in store.not_held(lease, &names)? {
        if let Claim::HeldBy(world) = store.claim(lease, name)? {
            return Err(Error::InTwoWorlds { name: name.into(), world });
        }
        tracing::warn!(name, "the store is older than the journal, which has this character");
    }
    Ok(())
}
