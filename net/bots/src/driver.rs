//! Lets a bot play through a protocol client.

use std::time::Duration;

use net_proto::{Client, Credentials, Notice, Outcome, Proof, Status, Ticket};
use waystone_core::bot::Bot;
use waystone_core::{Command, Intent, Tick, Ticks};

/// With this many commands unanswered, it gives no more.
const MOST_PENDING: usize = 4;
/// The wait before it tries again after a temporary denial.
const RETRY: Duration = Duration::from_millis(500);

/// What became of a bot's commands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommandCounts {
    /// Commands given.
    pub sent: u64,
    /// Those that the server applied or refused.
    pub answered: u64,
    /// Those that the client reported as failed.
    pub failed: u64,
}

/// Gives a bot a client's views, and gives the client the bot's intents and commands.
#[derive(Debug)]
pub struct BotDriver {
    bot: Bot,
    credentials: Credentials,
    /// When the bot last decided, and how long it then wanted to wait.
    last_decision: (Tick, Ticks),
    resting: bool,
    retry_at: Option<Duration>,
    denial: Option<String>,
    tally: CommandCounts,
}

impl BotDriver {
    /// A driver that logs in under its bot's name with `proof`.
    pub fn new(bot: Bot, proof: Proof) -> Self {
        Self {
            credentials: Credentials { name: bot.name(), proof },
            bot,
            last_decision: Default::default(),
            resting: false,
            retry_at: None,
            denial: None,
            tally: CommandCounts::default(),
        }
    }

    /// What its client should log in with.
    pub fn credentials(&self) -> &Credentials {
        &self.credentials
    }

    /// Reads the client's notices, showing each to `watch`, and plays if it is time to.
    pub fn steer(&mut self, client: &mut Client, now: Duration, mut watch: impl FnMut(&Notice)) {
        while let Some(notice) = client.poll_notice() {
            watch(&notice);
            self.handle_notice(notice, now);
        }
        if self.retry_at.take_if(|at| *at <= now).is_some() {
            client.log_in(self.credentials.clone());
        }
        // A client's tick may go back when its server restarts.
        let due =
            client.tick().0.abs_diff(self.last_decision.0.0) >= u64::from(self.last_decision.1.0);
        if self.resting {
            client.set_intent(Intent::default());
        } else if due
            && client.status() == Status::Playing
            && let Some(view) = client.view(self.bot.scope())
        {
            let decision = self.bot.think(&view);
            self.last_decision = (client.tick(), decision.wait);
            client.set_intent(decision.intent);
            if let Some(command) =
                decision.command.filter(|_| client.commands_pending() < MOST_PENDING)
            {
                self.command(client, command, now);
            }
        }
    }

    /// Gives a command, and counts it.
    pub fn command(&mut self, client: &mut Client, command: Command, now: Duration) -> Ticket {
        self.tally.sent += 1;
        client.command(command, now)
    }

    /// From now on it stands still, and gives no command.
    pub fn rest(&mut self) {
        self.resting = true;
    }

    /// Whether it has been told to [rest](Self::rest).
    pub fn is_resting(&self) -> bool {
        self.resting
    }

    /// What became of its commands.
    pub fn tally(&self) -> CommandCounts {
        self.tally
    }

    /// Why its login was last denied, unless it has got in since.
    pub fn denial(&self) -> Option<&str> {
        self.denial.as_deref()
    }

    /// Whether its login was denied, and it will not try again.
    pub fn has_given_up(&self, client: &Client) -> bool {
        self.denial.is_some() && self.retry_at.is_none() && client.status() == Status::Lobby
    }

    fn handle_notice(&mut self, notice: Notice, now: Duration) {
        match notice {
            Notice::Outcome(_, _, Outcome::Failed(_)) => self.tally.failed += 1,
            Notice::Outcome(..) => self.tally.answered += 1,
            Notice::Entered(_) => self.denial = None,
            Notice::Denied(denial) => {
                (self.retry_at, self.denial) =
                    (denial.passing.then_some(now + RETRY), Some(denial.reason));
            }
            _ => {}
        }
    }
}
