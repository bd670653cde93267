//! The part that talks to the store.

use std::time::Duration;

use net_proto::WorldListing;
use net_proto::link::PublicKey;
use net_store::{
    Admitted, Challenge, Change, Credentials, Lease, Listing, Refusal, Store, Terms, Token,
};
use waystone_core::{Name, Tick};

use super::logins::LoginId;
use crate::Error;

/// How long a token lasts after its player has left.
const TOKEN_LIFE: Duration = Duration::from_secs(15 * 60);

/// Something for the [`Clerk`] to do.
#[derive(Debug)]
pub struct StoreJob(pub(super) Job);

impl StoreJob {
    /// The characters that it writes, if it is a save. A simulator plants its bugs here.
    pub fn changes(&mut self) -> Option<&mut Vec<Change>> {
        if let Job::Save { changes, .. } = &mut self.0 { Some(changes) } else { None }
    }
}

#[derive(Debug)]
pub(super) enum Job {
    Challenge(LoginId, Name),
    Admit { login: LoginId, credentials: Credentials, fresh: Token, guests: bool },
    Save { tick: Tick, changes: Vec<Change> },
    Release(Name),
    Beat { players: u32, extend_tokens: bool },
    Errand(Errand, Name),
}

/// What an operator can do to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Errand {
    /// Disconnect them, so that they must log in again.
    Kick,
    /// Disconnect them, and keep them out of every world.
    Ban,
    /// Lift a ban.
    Unban,
}

/// Something for [`World::hear`](super::World::hear).
#[derive(Debug)]
pub struct Answer(pub(super) Said);

impl Answer {
    /// Says that the store is away or slow, for this reason. The job is still owed its answer.
    pub fn away(reason: impl Into<String>) -> Self {
        Self(Said::Away(reason.into()))
    }

    /// Whether it says only that, so that the same job must be tried again.
    pub fn is_away(&self) -> bool {
        matches!(self.0, Said::Away(_))
    }
}

#[derive(Debug)]
pub(super) enum Said {
    Away(String),
    Challenged(LoginId, Result<Challenge, Refusal>),
    Checked(LoginId, Result<Credentials, Refusal>),
    Admitted(LoginId, Result<Admitted, Refusal>),
    Saved,
    Released(Name),
    Beat { worlds: Vec<WorldListing>, banned: Vec<Name> },
    Errand(bool),
}

/// Does a world's business with the store, under its lease.
#[derive(Debug)]
pub struct Clerk {
    pub(super) lease: Lease,
    pub(super) listing: Listing,
}

impl Clerk {
    /// Sets what the list of worlds says of this one.
    pub fn advertise(&mut self, address: String, key: PublicKey) {
        (self.listing.address, self.listing.public_key) = (address, key.0.to_vec());
    }

    /// Tries a job once. After an error, such as a lost lease, the server must stop.
    pub fn work(&mut self, store: &mut Store, StoreJob(job): &StoreJob) -> Result<Answer, Error> {
        match self.attempt(store, job) {
            Ok(said) => Ok(Answer(said)),
            Err(error) if error.is_unavailable() => Ok(Answer::away(error.to_string())),
            Err(error) => Err(error.into()),
        }
    }

    /// Takes the world off the list, so that another data folder may have it at once.
    pub fn resign(self, store: &mut Store) -> Result<(), Error> {
        Ok(store.release(&self.lease)?)
    }

    fn attempt(&mut self, store: &mut Store, job: &Job) -> Result<Said, net_store::Error> {
        let lease = &self.lease;
        Ok(match *job {
            Job::Challenge(login, name) => {
                Said::Challenged(login, store.challenge(&name.to_string())?)
            }
            Job::Admit { login, ref credentials, ref fresh, guests } => {
                let mut terms = Terms::new(TOKEN_LIFE);
                terms.guests = guests;
                Said::Admitted(login, store.admit(lease, credentials, fresh, terms)?)
            }
            Job::Save { tick, ref changes } => {
                let strays = store.save(lease, tick.0, changes)?.not_held;
                if !strays.is_empty() {
                    tracing::error!(?strays, "the store says that this world does not hold these");
                }
                Said::Saved
            }
            Job::Release(name) => {
                store.release_characters(lease, &[name.to_string()])?;
                Said::Released(name)
            }
            Job::Beat { players, extend_tokens } => {
                self.listing.players = players;
                store.renew(lease, &self.listing)?;
                if extend_tokens {
                    store.extend_tokens(lease, TOKEN_LIFE)?;
                }
                let listed = |world: net_store::World| WorldListing {
                    here: world.name == lease.world(),
                    name: world.name,
                    address: world.listing.address,
                    key: world.listing.public_key.try_into().ok().map(PublicKey),
                    players: world.listing.players,
                };
                let worlds = store.worlds()?.into_iter().map(listed);
                let worlds = worlds.filter(|world| !world.address.is_empty()).collect();
                let banned = store.banned_online(lease)?;
                Said::Beat { worlds, banned: banned.iter().flat_map(|name| name.parse()).collect() }
            }
            Job::Errand(errand, name) => Said::Errand(match errand {
                Errand::Kick => store.revoke_token(&name.to_string())?,
                Errand::Ban => store.ban(&name.to_string())?,
                Errand::Unban => store.unban(&name.to_string())?,
            }),
        })
    }
}
