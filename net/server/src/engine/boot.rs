//! Starting a world, or recovering one. A crash at any point here leaves it as recoverable as it was.

use std::sync::Arc;
use std::time::Duration;

use net_proto::{Entropy, Server};
use net_store::{Acquire, Change, Claim, Journal, Lease, Listing, Store};
use waystone_core::{Atlas, Content, Event, Input, Realm, Rules, Tick};
use waystone_replay::{Volume, Writer, recover};

use super::saves::Saves;
use super::{JournalWriter, Phase, ServerWorld, Settings, StoreWorker};
use crate::Error;

/// How long a world stays listed, and closed to other data folders, after its lease is renewed.
const LEASE: Duration = Duration::from_secs(15);
const DEFAULT_SEED: u64 = 1;

/// Which world to boot, and with what.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BootOptions {
    /// Its name in the store.
    pub world: String,
    /// A random number that stays with the data folder.
    pub journal_id: u64,
    /// The seed, if the world is new. Otherwise it keeps its own.
    pub seed: Option<u64>,
    /// The content to run. Without any, a new world is the embedded game.
    pub content: Option<Arc<Content>>,
    /// Lands that are already generated. They are reused if the rules, seed and content match.
    pub atlas: Option<Arc<Atlas>>,
    /// The first tick of a world that the store has never seen.
    pub first_tick: Tick,
    /// Lets a new journal take the world from a folder whose lease has not ended.
    pub force: bool,
    /// The rules to play by from the first new tick on.
    pub rules: Rules,
}

impl BootOptions {
    /// The defaults for this world name and journal id.
    pub fn new(world: impl Into<String>, journal_id: u64) -> Self {
        Self {
            world: world.into(),
            journal_id,
            seed: None,
            content: None,
            atlas: None,
            first_tick: Tick(0),
            force: false,
            rules: Rules::LATEST,
        }
    }

    fn atlas(&self, seed: u64, content: Arc<Content>) -> Result<Arc<Atlas>, Error> {
        let fits = |atlas: &Arc<Atlas>| atlas.is_of(self.rules, seed, &content);
        Ok(self
            .atlas
            .clone()
            .filter(fits)
            .map_or_else(|| Atlas::under(self.rules, seed, content), Ok)?)
    }
}

/// Recovers the world whose journal is on `volume`, or starts it, and brings the store up to date.
pub fn boot(
    volume: Arc<dyn Volume>,
    store: &mut Store,
    options: &BootOptions,
    settings: Settings,
    entropy: Entropy,
    now: impl FnOnce() -> Duration,
) -> Result<(ServerWorld, JournalWriter, StoreWorker), Error> {
    let known = store.world(&options.world)?;
    let ours = known.as_ref().filter(|world| world.journal_id == options.journal_id);
    let saved = ours.map_or(options.first_tick, |world| Tick(world.saved_tick));
    let mut leavers = Vec::new();
    let recovered = recover(Arc::clone(&volume), saved, |realm| {
        for event in realm.events() {
            if let Event::Left { character, .. } = &event.event {
                leavers.push((realm.tick(), character.clone()));
            }
        }
    })?;
    recovered.iter().try_for_each(|(realm, _)| check_rules(realm, options.rules))?;
    let (journal, seed) = match (&recovered, &known) {
        (Some(_), None) => return Err(Error::OtherStore(options.world.clone())),
        (Some((realm, _)), _) if ours.is_some() && realm.tick() < saved => {
            return Err(Error::Outdated { ends: realm.tick(), saved });
        }
        (Some((realm, _)), _) => (Journal::Existing(options.journal_id), realm.atlas().seed()),
        (None, _) => {
            let seed = options.seed.or(known.as_ref().map(|world| world.seed));
            (Journal::New(options.journal_id), seed.unwrap_or(DEFAULT_SEED))
        }
    };
    if options.seed.is_some_and(|asked| asked != seed) {
        tracing::warn!(seed, "the data folder has a world, which keeps its own seed");
    }
    let mut request = Acquire::new(&options.world, journal, seed, LEASE);
    request.force = options.force;
    let lease = store.acquire(&request)?;

    // The previous process's last save may have been committed since `store.world` was read. Now
    // that we hold the lease, no other can be.
    let previous = lease.previous().filter(|previous| previous.journal_id == options.journal_id);
    let landed = previous.map_or(saved, |previous| saved.max(Tick(previous.saved_tick)));
    let (realm, writer) = match recovered {
        Some(recovered) => recovered,
        None => {
            let embedded = || Arc::new(waystone_content::default_game());
            let atlas = options.atlas(seed, options.content.clone().unwrap_or_else(embedded))?;
            atlas.warnings().for_each(|warning| tracing::warn!(warning));
            let realm = Realm::starting_at(atlas, landed.max(options.first_tick));
            let writer = Writer::create(volume, &realm)?;
            (realm, writer)
        }
    };

    // A character whose logout was saved may have played in another world since, so it is not
    // written again.
    let mut saves = Saves::default();
    leavers.iter().filter(|(tick, _)| *tick > landed).for_each(|(_, left)| saves.left(left));
    saves.take(&realm);
    let (tick, changes) = saves.changes(realm.tick()).expect("a recovered tick is on disk");
    let names = realm.players().iter().filter_map(|&player| realm.name(player));
    let online: Vec<String> = names.map(|name| name.to_string()).collect();
    reclaim(store, &lease, &changes)?;
    store.save_recovered(&lease, tick.0, &changes, &online)?;
    saves.saved();

    let mut world = ServerWorld {
        outbox: Default::default(),
        before: realm.clone(),
        server: Server::new(&realm, now()),
        durable: realm.tick(),
        store_heard: realm.tick(),
        operator: Default::default(),
        realm,
        settings,
        entropy,
        phase: Phase::Open,
        pending: Vec::new(),
        logins: Default::default(),
        saves,
        store_is_up: true,
        heartbeat_pending: false,
    };
    // Each lease has a unique epoch, so no two worlds make the same item serial.
    let reseed = Input::Reseed { secret: world.secret(), series: lease.epoch() };
    world.pending.push(reseed);
    if world.realm.atlas().rules() < options.rules {
        tracing::info!(rules = %options.rules, "adopting later rules");
        world.pending.push(Input::Adopt(options.rules));
    }
    let differs = |content: &Arc<Content>| content != world.realm.atlas().content();
    if let Some(content) = options.content.clone().filter(differs) {
        world.reload(options.atlas(seed, content)?)?;
    }
    world.heartbeat();
    let store_worker = StoreWorker { lease, listing: Listing::default() };
    Ok((world, JournalWriter { writer, retain_bytes: None }, store_worker))
}

/// Refuses to take a world back to earlier rules.
pub(crate) fn check_rules(realm: &Realm, asked: Rules) -> Result<(), Error> {
    let world = realm.atlas().rules();
    if asked < world { Err(Error::EarlierRules { asked, world }) } else { Ok(()) }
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
