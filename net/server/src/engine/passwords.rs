//! Password hashing. Argon2 takes most of a tick, so it runs on another thread.

use net_store::password::{self, Cost, Password};
use net_store::{Challenge, Credentials};

use super::messages::{Answer, AnswerKind, LoginId};

/// A password to hash or to check.
#[derive(Debug)]
pub struct PasswordJob {
    pub(super) login: LoginId,
    pub(super) password: Password,
    pub(super) purpose: Purpose,
}

#[derive(Debug)]
pub(super) enum Purpose {
    Register { name: String, salt: [u8; 16], cost: Cost },
    LogIn(Challenge),
}

impl PasswordJob {
    /// Hashes or verifies the password.
    pub fn run(self) -> Answer {
        let credentials = match self.purpose {
            Purpose::Register { name, salt, cost } => {
                Ok(Credentials::Register { name, hash: password::hash(&self.password, salt, cost) })
            }
            Purpose::LogIn(challenge) => challenge.verify(&self.password).map(Credentials::Login),
        };
        Answer(AnswerKind::Checked(self.login, credentials))
    }
}
