//! Commands that await an answer. Each ends in exactly one [`Outcome`].

use std::collections::VecDeque;
use std::time::Duration;

use waystone_core::{Command, CommandKind, Refusal};

use super::Notice;
use crate::COMMAND_WINDOW;
use crate::message::{Answer, Welcome};

/// Longer than a broken link takes to be detected and reconnected.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(15);

/// Names one command, to match it with its outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(pub u64);

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It took effect, once, and that is on the server's disk.
    Done,
    /// The world turned it down.
    Refused(Refusal),
    /// No answer came.
    Failed(Failure),
}

/// Why no answer came. A failed command is never sent again, so it is safe to give a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Failure {
    #[error("it was not sent, because you are not connected")]
    NotConnected,
    #[error("it was not sent, because too many commands are waiting")]
    Throttled,
    #[error("it was not sent, because you have already asked")]
    AlreadyAsked,
    #[error("it was not sent, because it is too large")]
    TooLarge,
    #[error("it reached the world, but the server restarted before it answered")]
    AnswerLost,
    #[error("the server did not answer in time, so it may or may not have happened")]
    TimedOut,
    #[error("the connection ended, so it may or may not have happened")]
    Disconnected,
}

#[derive(Debug)]
struct Pending {
    ticket: Ticket,
    /// Its sequence number in this session.
    number: u64,
    command: Command,
    deadline: Duration,
}

#[derive(Debug, Default)]
pub(super) struct Commands {
    pending: VecDeque<Pending>,
    last_ticket: u64,
    last_number: u64,
}

impl Commands {
    pub(super) fn ticket(&mut self) -> Ticket {
        self.last_ticket += 1;
        Ticket(self.last_ticket)
    }

    /// Records a command as pending before it is sent, or says why it must not be sent.
    pub(super) fn begin(
        &mut self,
        ticket: Ticket,
        command: Command,
        now: Duration,
    ) -> Result<(), Failure> {
        if command == Command::Respawn && self.is_pending(CommandKind::Respawn) {
            return Err(Failure::AlreadyAsked);
        }
        if self.pending.len() >= COMMAND_WINDOW {
            return Err(Failure::Throttled);
        }
        self.last_number = self.last_number.saturating_add(1);
        self.pending.push_back(Pending {
            ticket,
            number: self.last_number,
            command,
            deadline: now + ANSWER_TIMEOUT,
        });
        Ok(())
    }

    pub(super) fn is_pending(&self, kind: CommandKind) -> bool {
        self.pending.iter().any(|pending| pending.command.kind() == kind)
    }

    pub(super) fn len(&self) -> usize {
        self.pending.len()
    }

    /// An answer to a command that has already timed out is ignored.
    pub(super) fn answer(&mut self, answer: Answer) -> Option<Notice> {
        let pending = self.pending.pop_front_if(|pending| pending.number == answer.number)?;
        Some(pending.end(answer.refusal.map_or(Outcome::Done, Outcome::Refused)))
    }

    pub(super) fn expire(&mut self, now: Duration) -> Option<Notice> {
        Some(
            self.pending
                .pop_front_if(|pending| pending.deadline <= now)?
                .end(Outcome::Failed(Failure::TimedOut)),
        )
    }

    pub(super) fn abandon(&mut self) -> impl Iterator<Item = Notice> {
        self.pending.drain(..).map(|pending| pending.end(Outcome::Failed(Failure::Disconnected)))
    }

    /// Settles the commands that the server has applied, and returns the rest, to send again.
    pub(super) fn resume(
        &mut self,
        welcome: &Welcome,
        notices: &mut VecDeque<Notice>,
    ) -> impl Iterator<Item = &Command> {
        while let Some(number) = self
            .pending
            .front()
            .map(|pending| pending.number)
            .filter(|&number| number <= welcome.commands)
        {
            let answer = welcome.answers.iter().find(|answer| answer.number == number);
            let answered = answer.and_then(|&answer| self.answer(answer));
            notices.extend(answered.or_else(|| {
                Some(self.pending.pop_front()?.end(Outcome::Failed(Failure::AnswerLost)))
            }));
        }
        self.last_number = welcome.commands;
        for pending in &mut self.pending {
            self.last_number = self.last_number.saturating_add(1);
            pending.number = self.last_number;
        }
        self.pending.iter().map(|pending| &pending.command)
    }
}

impl Pending {
    fn end(self, outcome: Outcome) -> Notice {
        Notice::Outcome(self.ticket, self.command.kind(), outcome)
    }
}
