//! `net-store`.

use std::error;
use std::fmt::Debug;
use std::path::Path;
use std::time::Duration;

use net_store::password::{Cost, Hash, Password, PasswordError, hash};
use net_store::{
    Acquire, Admitted, Challenge, Change, Character, Claim, Credentials, Error, Journal, Lease,
    Listing, Presence, Previous, Refusal, Saved, Store, Terms, Token, Verified, World, name_key,
};

use crate::released::Plain;

released! {
    impl Challenge: Debug, Send, Sync;
    impl Challenge {
        fn verify(self, password: &Password) -> Result<Verified, Refusal>;
    }

    impl Verified: Clone, Debug, Send, Sync;

    enum Credentials {
        Guest(String),
        Register { name: String, hash: Hash },
        Login(Verified),
        Resume(Token),
        ..
    }
    impl Credentials: Clone, Debug, Send, Sync;

    struct Terms { guests: bool, token_ttl: Duration, .. }
    impl Terms: Clone, Copy, Debug, Send, Sync;
    impl Terms {
        fn new(token_ttl: Duration) -> Terms;
    }

    struct Admitted {
        name: String,
        guest: bool,
        character: Option<Vec<u8>>,
        already_held: bool,
        token: Token,
        ..
    }
    impl Admitted: Plain;

    enum Refusal {
        BadName,
        NameTaken,
        NeedsPassword,
        NoGuests,
        NoSuchAccount,
        WrongPassword,
        TooManyAttempts { wait: Duration },
        BadToken,
        Banned,
        HeldBy(String),
        ..
    }
    impl Refusal: Plain, error::Error;

    enum Claim { New, Saved(Vec<u8>), HeldBy(String) }
    impl Claim: Plain;

    struct Character {
        name: String,
        held_by: Option<String>,
        bytes: Option<Vec<u8>>,
        revision: u64,
        saved_epoch: u32,
        saved_tick: u64,
        ..
    }
    impl Character: Plain;

    enum Error {
        Unavailable(String),
        Fenced { world: String, epoch: u32 },
        LeaseHeld { world: String, remaining: Duration },
        Superseded { world: String, owner: u64 },
        StaleTick { tick: u64, saved_tick: u64 },
        NewerSchema { found: i64, known: i64 },
        Name(&'static str),
        Url(String),
        Failed(String),
        ..
    }
    impl Error: Plain, error::Error;
    impl Error {
        fn is_unavailable(&self) -> bool;
    }

    enum Journal { New(u64), Existing(u64) }
    impl Journal: Plain, Copy;

    struct Acquire<'a> {
        world: &'a str,
        journal: Journal,
        seed: u64,
        force: bool,
        ttl: Duration,
        ..
    }
    impl Acquire<'a>: Clone, Copy, Debug, Send, Sync;
    impl Acquire<'a> {
        fn new(world: &'a str, journal: Journal, seed: u64, ttl: Duration) -> Acquire<'a>;
    }

    impl Lease: Plain;
    impl Lease {
        fn world(&self) -> &str;
        fn epoch(&self) -> u32;
        fn previous(&self) -> Option<Previous>;
    }

    struct Previous { journal_id: u64, saved_tick: u64, .. }
    impl Previous: Plain, Copy;

    struct Listing { address: String, public_key: Vec<u8>, players: u32, .. }
    impl Listing: Plain, Default;

    struct World {
        name: String,
        seed: u64,
        journal_id: u64,
        epoch: u32,
        saved_tick: u64,
        remaining: Option<Duration>,
        listing: Listing,
        ..
    }
    impl World: Plain;

    fn name_key(name: &str) -> Result<String, Error>;

    impl Password: Clone, Debug, Send, Sync;
    impl Password {
        fn new(text: &str) -> Result<Password, PasswordError>;
    }

    enum PasswordError { Short, Long, .. }
    impl PasswordError: Plain, Copy, error::Error;

    enum Cost { Standard, Cheap, .. }
    impl Cost: Plain, Copy, Default;

    impl Hash: Plain;

    fn hash(password: &Password, salt: [u8; 16], cost: Cost) -> Hash;

    struct Change { name: String, bytes: Vec<u8>, presence: Presence, .. }
    impl Change: Plain;
    impl Change {
        generic fn new(name: impl Into<String>, bytes: Vec<u8>, presence: Presence) -> Change;
    }

    enum Presence { Online, Released }
    impl Presence: Plain, Copy;

    struct Saved { written: usize, not_held: Vec<String>, repeated: bool, .. }
    impl Saved: Plain, Default;

    impl Store: Debug, Send;
    impl Store {
        fn open(url: &str) -> Result<Store, Error>;
        generic fn open_sqlite(path: impl AsRef<Path>) -> Result<Store, Error>;
        fn in_memory() -> Result<Store, Error>;
        fn challenge(&mut self, name: &str) -> Result<Result<Challenge, Refusal>, Error>;
        fn ban(&mut self, name: &str) -> Result<bool, Error>;
        fn unban(&mut self, name: &str) -> Result<bool, Error>;
        fn revoke_token(&mut self, name: &str) -> Result<bool, Error>;
        fn extend_tokens(&mut self, lease: &Lease, ttl: Duration) -> Result<(), Error>;
        fn banned_online(&mut self, lease: &Lease) -> Result<Vec<String>, Error>;
        fn admit(
            &mut self,
            lease: &Lease,
            credentials: &Credentials,
            fresh: &Token,
            terms: Terms,
        ) -> Result<Result<Admitted, Refusal>, Error>;
        fn claim(&mut self, lease: &Lease, name: &str) -> Result<Claim, Error>;
        generic fn release_characters(
            &mut self,
            lease: &Lease,
            names: &[impl AsRef<str>],
        ) -> Result<(), Error>;
        fn not_held(&mut self, lease: &Lease, names: &[&'a str]) -> Result<Vec<&'a str>, Error>;
        fn characters(&mut self) -> Result<Vec<Character>, Error>;
        fn acquire(&mut self, request: &Acquire<'_>) -> Result<Lease, Error>;
        fn renew(&mut self, lease: &Lease, listing: &Listing) -> Result<(), Error>;
        fn release(&mut self, lease: &Lease) -> Result<(), Error>;
        fn world(&mut self, name: &str) -> Result<Option<World>, Error>;
        fn worlds(&mut self) -> Result<Vec<World>, Error>;
        fn save(&mut self, lease: &Lease, tick: u64, changes: &[Change]) -> Result<Saved, Error>;
        generic fn save_recovered(
            &mut self,
            lease: &Lease,
            tick: u64,
            changes: &[Change],
            online: &[impl AsRef<str>],
        ) -> Result<Saved, Error>;
        fn set_clock(&mut self, now: Duration);
    }

    impl Token: Plain;
    impl Token {
        fn new(bytes: [u8; 32]) -> Token;
        fn expose(&self) -> &[u8; 32];
    }
}
