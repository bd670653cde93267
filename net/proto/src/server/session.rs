//! One character's stay in the world, and the connection that plays them for now.

use std::collections::VecDeque;
use std::time::Duration;

use waystone_core::{Input, Intent, Name, PlayerId, Realm, Refusal, Tick};

use super::connection::Connection;
use super::{LinkId, Presence};
use crate::message::{Answer, ToClient};
use crate::{COMMAND_WINDOW, Token};

/// How long a character stays in the world after their link breaks.
pub(super) const LINGER: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub(super) struct Session {
    pub(super) name: Name,
    /// None after a restart, until the store has vouched for one.
    pub(super) token: Option<Token>,
    pub(super) control: Control,
    /// How many commands have gone to the realm.
    pub(super) commands: u64,
    /// The answer to the command that this tick applies.
    pub(super) answering: Option<Answer>,
    pub(super) answers: VecDeque<Answer>,
}

#[derive(Debug)]
pub(super) enum Control {
    Connected(Box<Connection>),
    /// The character stands still, and logs out at this time.
    Detached {
        until: Duration,
    },
    /// They have logged out, and the world is keeping them until their fight ends.
    LoggedOut,
    /// They go on the next tick, even from a fight.
    Evicted,
}

impl Session {
    pub(super) fn new(name: Name, commands: u64, now: Duration) -> Self {
        Self {
            name,
            token: None,
            control: Control::Detached { until: now + LINGER },
            commands,
            answering: None,
            answers: VecDeque::new(),
        }
    }

    pub(super) fn presence(&self) -> Presence {
        match self.control {
            Control::Connected(_) => Presence::Connected,
            Control::Detached { until: Duration::ZERO } | Control::Evicted => Presence::Leaving,
            Control::Detached { .. } | Control::LoggedOut => Presence::Lingering,
        }
    }

    pub(super) fn connection(&mut self) -> Option<&mut Connection> {
        if let Control::Connected(connection) = &mut self.control { Some(connection) } else { None }
    }

    /// Leaves the character with no link until `until`, and returns the link that they had.
    /// Commands that were still queued are forgotten; a client that comes back sends them again.
    pub(super) fn detach(&mut self, until: Duration) -> Option<LinkId> {
        if self.presence() == Presence::Leaving {
            return None;
        }
        let link = self.connection().map(|connection| connection.link);
        self.control = Control::Detached { until };
        link
    }

    pub(super) fn collect_inputs(
        &mut self,
        player: PlayerId,
        realm: &Realm,
        now: Duration,
        inputs: &mut Vec<Input>,
    ) {
        let zone = realm.zone_of(player);
        let is_logging_out = zone.is_some_and(|zone| zone.is_logging_out(player));
        let (intent, command) = match &mut self.control {
            Control::Connected(connection) => {
                while let Some((_, intent)) =
                    connection.schedule.pop_front_if(|(from, _)| *from <= realm.tick().next())
                {
                    connection.held = intent;
                }
                (connection.held, connection.queue.pop_front())
            }
            Control::Detached { until } if now < *until => (Intent::default(), None),
            Control::Detached { .. } | Control::LoggedOut => {
                self.control = Control::LoggedOut;
                return inputs.extend(
                    (!is_logging_out).then(|| Input::log_out(player, realm.atlas().rules())),
                );
            }
            Control::Evicted => return inputs.push(Input::Leave(player)),
        };
        // The zone forgets an intent at death, so it is the zone's that counts, not the last sent.
        let differs = zone.and_then(|zone| zone.intent(player)).map(|held| held != intent);
        let travelling = || zone.is_some_and(|zone| zone.sheet_stamp(player).is_none());
        // An intent calls off the logout of a character whose player is back.
        let is_back = is_logging_out && self.presence() == Presence::Connected;
        if is_back || differs.unwrap_or_else(travelling) {
            inputs.push(Input::Intent(player, intent));
        }
        if let Some(command) = command {
            self.commands += 1;
            self.answering = Some(Answer { number: self.commands, refusal: None });
            inputs.push(Input::Command(player, command));
        }
    }

    pub(super) fn refuse(&mut self, reason: Refusal) {
        if let Some(answer) = &mut self.answering {
            answer.refusal = Some(reason);
        }
    }

    /// Sends the answer to this tick's command, if there was one.
    pub(super) fn answer(&mut self, tick: Tick) {
        let Some(answer) = self.answering.take() else { return };
        if self.answers.len() == COMMAND_WINDOW {
            self.answers.pop_front();
        }
        self.answers.push_back(answer);
        if let Some(connection) = self.connection() {
            connection.post(tick, &ToClient::Answer(answer));
        }
    }
}
