//! Runs the engine's jobs against the store.

use std::time::Duration;

use net_proto::WorldListing;
use net_proto::link::PublicKey;
use net_store::{Lease, Listing, Save, Store, Terms};

use super::messages::{Answer, AnswerKind, Job, StoreJob};
use crate::Error;

/// How long a token lasts after its player has left.
const TOKEN_LIFE: Duration = Duration::from_secs(15 * 60);

/// Runs [`StoreJob`]s against the store, under the world's lease.
#[derive(Debug)]
pub struct StoreWorker {
    pub(super) lease: Lease,
    pub(super) listing: Listing,
}

impl StoreWorker {
    /// Sets this world's address and key in the list of worlds.
    pub fn advertise(&mut self, address: String, key: PublicKey) {
        (self.listing.address, self.listing.public_key) = (address, key.0.to_vec());
    }

    /// Tries a job once. After an error, such as a lost lease, the server must stop.
    pub fn work(&mut self, store: &mut Store, StoreJob(job): &StoreJob) -> Result<Answer, Error> {
        match self.attempt(store, job) {
            Ok(kind) => Ok(Answer(kind)),
            Err(error) if error.is_unavailable() => Ok(Answer::unavailable(error.to_string())),
            Err(error) => Err(error.into()),
        }
    }

    /// Takes the world off the list, so that another data folder may have it at once.
    pub fn release_lease(self, store: &mut Store) -> Result<(), Error> {
        Ok(store.release(&self.lease)?)
    }

    /// Removes the world's mirror, so that nobody carries the world on from it.
    pub fn remove_mirror(&self, store: &mut Store) -> Result<(), Error> {
        Ok(store.remove_mirror(&self.lease)?)
    }

    fn attempt(&mut self, store: &mut Store, job: &Job) -> Result<AnswerKind, net_store::Error> {
        let lease = &self.lease;
        Ok(match *job {
            Job::Challenge(login, name) => {
                AnswerKind::Challenged(login, store.challenge(&name.to_string())?)
            }
            Job::Admit { login, ref credentials, ref fresh, guests } => {
                let mut terms = Terms::new(TOKEN_LIFE);
                terms.guests = guests;
                AnswerKind::Admitted(login, store.admit(lease, credentials, fresh, terms)?)
            }
            Job::ContentRead(hash) => {
                store.set_content_read(lease, hash.0)?;
                AnswerKind::Noted
            }
            Job::Save { tick, hash, ref changes } => {
                let strays = store.save_whole(lease, &Save::new(tick.0, hash.0, changes))?.not_held;
                if !strays.is_empty() {
                    tracing::error!(?strays, "the store says that this world does not hold these");
                }
                AnswerKind::Saved
            }
            Job::Release(name) => {
                store.release_characters(lease, &[name.to_string()])?;
                AnswerKind::Released(name)
            }
            Job::Heartbeat { players, extend_tokens } => {
                self.listing.players = players;
                store.renew(lease, &self.listing)?;
                if extend_tokens {
                    store.extend_tokens(lease, TOKEN_LIFE)?;
                }
                let listed = |world: net_store::WorldRecord| WorldListing {
                    here: world.name == lease.world(),
                    name: world.name,
                    address: world.listing.address,
                    key: world.listing.public_key.try_into().ok().map(PublicKey),
                    players: world.listing.players,
                };
                let worlds = store.worlds()?.into_iter().map(listed);
                let worlds = worlds.filter(|world| !world.address.is_empty()).collect();
                store.lift_ended()?;
                let sanctions = store.sanctions_online(lease)?;
                let mut standbys = store.standbys(lease.world())?;
                standbys.retain(|address| *address != self.listing.address);
                AnswerKind::Heartbeat { worlds, standbys, sanctions }
            }
            Job::Order(ref order) => order.run(store, lease)?,
        })
    }
}
