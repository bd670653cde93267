//! The login flow: checks a client's credentials, claims its character and joins the world.

use std::collections::BTreeMap;

use net_proto::{Credentials, Denial, LinkId, Presence, Proof, Token};
use net_store::password::Password;
use net_store::{Admitted, Challenge, Refusal};
use waystone_core::{Character, Name, codec};

use super::messages::{Job, LoginId};
use super::passwords::Purpose;
use super::{PasswordJob, Phase, ServerWorld, StoreJob};

/// Limits on the logins in progress, and on those of them that are waiting for Argon2.
const MOST_LOGINS: usize = 8192;
const MOST_PASSWORDS: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Logins {
    underway: BTreeMap<LoginId, Login>,
    begun: u64,
    passwords: usize,
    /// Logins admitted while the same character was logging out. Each is retried once the logout is
    /// saved.
    parked: Vec<(LoginId, Name, net_store::Token)>,
}

#[derive(Debug)]
struct Login {
    /// `None` once the client has been told to try later. The store may still be claiming its
    /// character.
    link: Option<LinkId>,
    password: Option<Password>,
    resuming: bool,
    guests: bool,
}

/// Why a login failed.
#[derive(Debug, thiserror::Error)]
enum LoginError {
    #[error(transparent)]
    Store(#[from] Refusal),
    #[error(transparent)]
    Password(#[from] net_store::password::PasswordError),
    #[error("this world is full: it takes {0} players")]
    Full(usize),
    #[error("someone is playing under that name")]
    InUse,
    #[error("the server is busy: try again in a moment")]
    Busy,
    #[error("accounts cannot be reached just now: try again in a moment")]
    StoreUnavailable,
    #[error("this server cannot read that character's save")]
    Unreadable,
}

impl LoginError {
    /// Its label in the metrics, and whether a retry may succeed.
    fn kind(&self) -> (&'static str, bool) {
        match self {
            Self::Store(Refusal::Banned | Refusal::BannedFor { .. }) => ("banned", false),
            Self::Store(Refusal::TooManyAttempts { .. }) => ("attempts", false),
            Self::Store(Refusal::HeldBy(_)) | Self::InUse => ("in_use", true),
            Self::Store(_) | Self::Password(_) => ("credentials", false),
            Self::Full(_) => ("full", false),
            Self::Busy | Self::StoreUnavailable => ("busy", true),
            Self::Unreadable => ("unreadable", false),
        }
    }
}

/// The save of `name`, unless it is damaged or of a later release.
pub(crate) fn read_character(name: Name, bytes: &[u8]) -> Option<Character> {
    codec::decode(bytes).ok().filter(|character: &Character| character.sheet.name == name)
}

impl ServerWorld {
    pub(super) fn log_in(&mut self, link: LinkId, credentials: Credentials) {
        if let Err(failure) = self.begin_login(link, credentials) {
            self.deny_login(link, &failure);
        }
    }

    pub(super) fn challenged(&mut self, id: LoginId, challenge: Result<Challenge, Refusal>) {
        let password = self.logins.underway.get_mut(&id).and_then(|login| login.password.take());
        match (challenge, password) {
            (Ok(challenge), Some(password)) => {
                let job = PasswordJob { login: id, password, purpose: Purpose::LogIn(challenge) };
                self.outbox.passwords.push_back(job);
            }
            (challenge, _) => {
                self.checked(id, Err(challenge.err().unwrap_or(Refusal::WrongPassword)))
            }
        }
    }

    pub(super) fn checked(&mut self, id: LoginId, proof: Result<net_store::Credentials, Refusal>) {
        self.logins.passwords -= 1;
        match proof {
            Ok(credentials) => self.admit(id, credentials),
            Err(refusal) => self.end_login(id, Err(refusal.into())),
        }
    }

    /// The store worker answers in order, so `admitted` reflects every save answered so far.
    pub(super) fn admitted(&mut self, id: LoginId, admitted: Result<Admitted, Refusal>) {
        let named = admitted.and_then(|who| Ok((who.name.parse().or(Err(Refusal::BadName))?, who)));
        let (name, admitted) = match named {
            Ok(named) => named,
            Err(refusal) => return self.end_login(id, Err(refusal.into())),
        };
        if self.is_departing(name) {
            return self.logins.parked.push((id, name, admitted.token));
        }
        self.enforce(name, admitted.mute.as_slice());
        let outcome = self.enter_world(id, name, &admitted);
        if self.server.presence(name).is_none() {
            self.outbox.store.push_back(self.saves.unclaim(name));
        }
        self.end_login(id, outcome);
    }

    pub(super) fn unpark(&mut self) {
        for (id, name, token) in std::mem::take(&mut self.logins.parked) {
            if self.is_departing(name) {
                self.logins.parked.push((id, name, token));
            } else {
                self.admit(id, net_store::Credentials::Resume(token));
            }
        }
    }

    pub(super) fn deny_waiting_logins(&mut self) {
        let links = self.logins.underway.values_mut().filter_map(|login| login.link.take());
        links
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|link| self.deny_login(link, &LoginError::StoreUnavailable));
    }

    fn begin_login(&mut self, link: LinkId, credentials: Credentials) -> Result<(), LoginError> {
        let Credentials { name, proof } = credentials;
        let is_builtin_bot =
            self.settings.bot_token.is_some_and(|token| proof == Proof::Resume(token));
        let proof = if is_builtin_bot { Proof::Guest } else { proof };
        let password = match &proof {
            Proof::Register(text) | Proof::Password(text) => Some(Password::new(&text.0)?),
            _ => None,
        };
        self.check_room(name, &proof, password.is_some())?;

        self.logins.begun += 1;
        self.logins.passwords += usize::from(password.is_some());
        let (id, guests) = (LoginId(self.logins.begun), self.settings.guests || is_builtin_bot);
        let resuming = matches!(proof, Proof::Resume(_));
        let login = Login { link: Some(link), password: password.clone(), resuming, guests };
        self.logins.underway.insert(id, login);
        match (proof, password) {
            (Proof::Register(_), Some(password)) => {
                let (name, salt, cost) = (name.to_string(), self.secret(), self.settings.cost);
                let purpose = Purpose::Register { name, salt, cost };
                self.outbox.passwords.push_back(PasswordJob { login: id, password, purpose });
            }
            (_, Some(_)) => self.outbox.store.push_back(StoreJob(Job::Challenge(id, name))),
            (Proof::Resume(token), _) => {
                self.admit(id, net_store::Credentials::Resume(net_store::Token::new(token.0)))
            }
            _ => self.admit(id, net_store::Credentials::Guest(name.to_string())),
        }
        Ok(())
    }

    /// Refuses early what would be refused later, to spare the store.
    fn check_room(&self, name: Name, proof: &Proof, hashes: bool) -> Result<(), LoginError> {
        let Logins { underway, passwords, .. } = &self.logins;
        match self.server.presence(name) {
            _ if !self.store_is_up => Err(LoginError::StoreUnavailable),
            _ if underway.len() >= MOST_LOGINS || hashes && *passwords >= MOST_PASSWORDS => {
                Err(LoginError::Busy)
            }
            Some(Presence::Connected) if *proof == Proof::Guest => Err(LoginError::InUse),
            Some(_) => Ok(()),
            None => self.check_cap(),
        }
    }

    fn check_cap(&self) -> Result<(), LoginError> {
        let most = self.settings.max_players;
        if self.server.population() < most { Ok(()) } else { Err(LoginError::Full(most)) }
    }

    fn admit(&mut self, id: LoginId, credentials: net_store::Credentials) {
        if self.waiting_link(id).is_none() {
            return self.end_login(id, Ok(()));
        }
        let (fresh, guests) =
            (net_store::Token::new(self.entropy.draw()), self.logins.underway[&id].guests);
        self.outbox.store.push_back(StoreJob(Job::Admit { login: id, credentials, fresh, guests }));
    }

    fn enter_world(
        &mut self,
        id: LoginId,
        name: Name,
        admitted: &Admitted,
    ) -> Result<(), LoginError> {
        let Some(link) = self.waiting_link(id) else { return Ok(()) };
        let (token, resuming) =
            (Token(*admitted.token.expose()), self.logins.underway[&id].resuming);
        match self.server.presence(name) {
            _ if self.phase != Phase::Open => return Err(LoginError::Busy),
            // Anyone may use a guest's name, but not while its player is connected.
            Some(Presence::Connected) if admitted.guest && !resuming => {
                return Err(LoginError::InUse);
            }
            Some(_) => self.server.attach(link, name, token, resuming),
            None => {
                self.check_cap()?;
                let saved = admitted.character.as_deref().map(|bytes| read_character(name, bytes));
                let character = saved.unwrap_or_else(|| Some(Character::new(name)));
                self.server.join(link, character.ok_or(LoginError::Unreadable)?, token);
            }
        }
        Ok(())
    }

    pub(super) fn is_departing(&self, name: Name) -> bool {
        self.saves.is_departing(name) || self.server.presence(name) == Some(Presence::Leaving)
    }

    fn waiting_link(&self, id: LoginId) -> Option<LinkId> {
        self.logins.underway.get(&id)?.link.filter(|&link| self.server.is_waiting(link))
    }

    fn end_login(&mut self, id: LoginId, outcome: Result<(), LoginError>) {
        let link = self.logins.underway.remove(&id).and_then(|login| login.link);
        if let (Some(link), Err(failure)) = (link, outcome) {
            self.deny_login(link, &failure);
        }
    }

    fn deny_login(&mut self, link: LinkId, failure: &LoginError) {
        let (label, passing) = failure.kind();
        self.settings.metrics.login_refused(label);
        self.server.deny(link, Denial { reason: failure.to_string(), passing });
    }

    pub(super) fn secret(&mut self) -> [u8; 16] {
        let secret = self.entropy.draw();
        std::array::from_fn(|index| secret[index])
    }
}
