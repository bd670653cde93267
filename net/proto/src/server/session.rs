//! One character's stay in the world, and the connection that plays them for now.

use std::collections::VecDeque;
use std::time::Duration;

use waystone_core::{Command, Hash, Input, Intent, Name, PlayerId, Realm, Refusal, Tick, codec};

use super::following::{Private, Visit};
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
    pub(super) seat: Seat,
    /// How many commands have gone to the realm.
    pub(super) commands: u64,
    /// The answer to the command that this tick applies.
    pub(super) answering: Option<Answer>,
    pub(super) answers: VecDeque<Answer>,
}

#[derive(Debug)]
pub(super) enum Seat {
    Taken(Box<Connection>),
    Empty { until: Duration },
    Leaving,
}

#[derive(Debug)]
pub(super) struct Connection {
    pub(super) link: LinkId,
    pub(super) queue: VecDeque<Command>,
    /// What to hold from each tick on, as the newest input packet has it.
    pub(super) schedule: VecDeque<(Tick, Intent)>,
    pub(super) held: Intent,
    /// The newest input packet's serial, and when it came if the client is yet to be told.
    pub(super) serial: Option<u64>,
    pub(super) arrived: Option<Duration>,
    /// Reliable messages, each waiting for its tick to be on disk.
    pub(super) outbox: VecDeque<(Tick, Vec<u8>)>,
    pub(super) visit: Option<Visit>,
    pub(super) visits: u8,
    pub(super) private: Private,
    pub(super) content_sent: Option<Hash>,
}

impl Connection {
    pub(super) fn new(link: LinkId) -> Self {
        Self {
            link,
            queue: VecDeque::new(),
            schedule: VecDeque::new(),
            held: Intent::default(),
            serial: None,
            arrived: None,
            outbox: VecDeque::new(),
            visit: None,
            visits: 0,
            private: Private::default(),
            content_sent: None,
        }
    }

    /// Sends `message` once `tick` is on disk.
    pub(super) fn post(&mut self, tick: Tick, message: &ToClient) {
        self.outbox.push_back((tick, codec::encode(message)));
    }
}

impl Session {
    pub(super) fn new(name: Name, commands: u64, now: Duration) -> Self {
        Self {
            name,
            token: None,
            seat: Seat::Empty { until: now + LINGER },
            commands,
            answering: None,
            answers: VecDeque::new(),
        }
    }

    pub(super) fn presence(&self) -> Presence {
        match self.seat {
            Seat::Taken(_) => Presence::Connected,
            Seat::Empty { until: Duration::ZERO } | Seat::Leaving => Presence::Leaving,
            Seat::Empty { .. } => Presence::Lingering,
        }
    }

    pub(super) fn connection(&mut self) -> Option<&mut Connection> {
        if let Seat::Taken(connection) = &mut self.seat { Some(connection) } else { None }
    }

    /// Empties the seat until `until`, and returns the link that had it. Commands that were still
    /// queued are forgotten; a client that comes back sends them again.
    pub(super) fn detach(&mut self, until: Duration) -> Option<LinkId> {
        if self.presence() == Presence::Leaving {
            return None;
        }
        let link = self.connection().map(|connection| connection.link);
        self.seat = Seat::Empty { until };
        link
    }

    pub(super) fn collect_inputs(
        &mut self,
        player: PlayerId,
        realm: &Realm,
        now: Duration,
        inputs: &mut Vec<Input>,
    ) {
        let (intent, command) = match &mut self.seat {
            Seat::Taken(connection) => {
                while let Some((_, intent)) =
                    connection.schedule.pop_front_if(|(from, _)| *from <= realm.tick().next())
                {
                    connection.held = intent;
                }
                (connection.held, connection.queue.pop_front())
            }
            Seat::Empty { until } if now < *until => (Intent::default(), None),
            Seat::Empty { .. } | Seat::Leaving => {
                self.seat = Seat::Leaving;
                return inputs.push(Input::Leave(player));
            }
        };
        // The zone forgets an intent at death, so it is the zone's that counts, not the last sent.
        let zone = realm.zone_of(player);
        let differs = zone.and_then(|zone| zone.intent(player)).map(|held| held != intent);
        let travelling = || zone.is_some_and(|zone| zone.sheet_stamp(player).is_none());
        if differs.unwrap_or_else(travelling) {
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
