//! The jobs that the world gives the store worker, and the answers that workers send back.

use net_proto::WorldListing;
use net_store::{Admitted, Challenge, Change, Credentials, Refusal, Sanction, Token};
use waystone_core::{Hash, Name, Tick};

use super::operator::{Found, OrderId, OrderJob};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LoginId(pub(super) u64);

/// A job for the store worker.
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
    Save { tick: Tick, hash: Hash, changes: Vec<Change> },
    ContentRead(Hash),
    Release(Name),
    Heartbeat { players: u32, extend_tokens: bool },
    Order(Box<OrderJob>),
}

/// A worker's answer to a job, for the world's `handle_answer`.
#[derive(Debug)]
pub struct Answer(pub(super) AnswerKind);

impl Answer {
    /// Reports that the store is down or slow. The job has not been answered yet.
    pub fn unavailable(reason: impl Into<String>) -> Self {
        Self(AnswerKind::Unavailable(reason.into()))
    }

    /// Whether the store was unavailable, so that the same job must be tried again.
    pub fn is_unavailable(&self) -> bool {
        matches!(self.0, AnswerKind::Unavailable(_))
    }
}

#[derive(Debug)]
pub(super) enum AnswerKind {
    Unavailable(String),
    Challenged(LoginId, Result<Challenge, Refusal>),
    Checked(LoginId, Result<Credentials, Refusal>),
    Admitted(LoginId, Result<Admitted, Refusal>),
    Saved,
    Noted,
    Released(Name),
    Heartbeat { worlds: Vec<WorldListing>, standbys: Vec<String>, sanctions: Vec<Sanction> },
    Order(OrderId, Found),
}
