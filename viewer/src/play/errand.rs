//! Holds a job until the player has run to it and stopped, and repeats it if they asked for several.

use net_proto::Outcome;
use waystone_core::{Command, CommandKind, Event, Job, Length, Point, Refusal, Tick, Ticks};

use super::casting::{Need, has_settled};
use super::frame::PlayFrame;

/// A prop can be used from further off, but work is done at arm's length.
const ARMS_LENGTH: Length = Length::millimetres(1_200);
/// A run ends when it has gone nowhere for this long, and so do the last steps within reach.
const PATIENCE: Ticks = Ticks(20);
/// How often a job is sent again because the server had the player still on their way.
const RETRIES: u32 = 3;

/// A job that the player has asked for.
pub(super) struct Errand {
    pub(super) job: Job,
    /// How many times it is still to be done.
    pub(super) left: u32,
    pub(super) is_sent: bool,
    retries: u32,
    /// Where to run, and the tick on which that was found. Finding it may take a search.
    goal: Option<(Tick, Option<Point>)>,
    /// Where the run last made headway while out of reach, and when.
    headway: (Point, Tick),
    /// Whether the player is to go right up to a prop, even if it is in reach.
    closes_in: bool,
}

impl Errand {
    pub(super) fn new(frame: &PlayFrame<'_>, job: Job, times: u32) -> Self {
        let prop = if let Job::Use(id) = job { frame.view.island.prop(id) } else { None };
        let on_use = prop.and_then(|(_, kind)| kind.on_use.as_ref());
        Self {
            job,
            left: times,
            is_sent: false,
            retries: 0,
            goal: None,
            headway: (frame.here(), frame.view.own_tick()),
            closes_in: on_use.is_some_and(|it| it.time > Ticks(0)) && frame.may_work(job).is_ok(),
        }
    }

    /// Whether it was asked for in this frame.
    pub(super) fn is_new(&self) -> bool {
        self.goal.is_none()
    }

    /// `stopped` is the player's own tick when they came to stand, if they are standing.
    pub(super) fn need(&mut self, frame: &PlayFrame<'_>, stopped: Option<Tick>) -> Need {
        let now = frame.view.own_tick();
        if self.goal.is_none_or(|(found, _)| found != now) {
            self.goal = Some((now, self.find_goal(frame)));
        }
        match self.goal {
            Some((_, Some(goal))) => Need::RunTo(goal),
            _ if !has_settled(frame, stopped) => Need::StandStill,
            _ if frame.view.may(&self.job.into()) == Err(Refusal::Busy) => Need::Patience,
            _ => Need::Nothing,
        }
    }

    /// None once the player has arrived, or cannot. The rules then say what is in the way.
    fn find_goal(&mut self, frame: &PlayFrame<'_>) -> Option<Point> {
        let Job::Use(id) = self.job else { return None };
        let (here, now) = (frame.here(), frame.view.own_tick());
        let edge = frame.view.island.prop(id)?.0.rect.nearest(here);
        let way = frame.view.approach(&self.job.into());
        if way.is_some() && !here.within(Length::millimetres(500), self.headway.0) {
            (self.headway, self.closes_in) = ((here, now), true);
        }
        self.closes_in &= way.is_some() || !frame.reaches(ARMS_LENGTH, edge);
        way.or(self.closes_in.then_some(edge)).filter(|_| now < self.headway.1 + PATIENCE)
    }

    pub(super) fn send(&mut self, frame: &mut PlayFrame<'_>) {
        frame.queue(self.job.into());
        self.is_sent = true;
    }

    /// Takes the outcome of a command, and returns whether the job will be sent again.
    pub(super) fn retries(&mut self, kind: CommandKind, outcome: Outcome) -> bool {
        use Refusal::{Busy, MustStandStill, TooSoon};
        if !self.is_sent || kind != Command::from(self.job).kind() || outcome == Outcome::Done {
            return false;
        }
        let was_early = matches!(outcome, Outcome::Refused(Busy | MustStandStill | TooSoon(_)));
        self.retries += 1;
        self.is_sent = false;
        if !was_early || self.retries > RETRIES {
            self.left = 0;
        }
        self.left > 0
    }

    /// Counts the job as done once, or gives it up, if `event` says so.
    pub(super) fn on_event(&mut self, frame: &PlayFrame<'_>, event: &Event) {
        match *event {
            _ if !self.is_sent => {}
            Event::WorkStopped { player, .. } if player == frame.me.id => self.left = 0,
            Event::PropUsed { player, .. }
            | Event::Crafted { player, .. }
            | Event::Built { player, .. }
                if player == frame.me.id =>
            {
                (self.left, self.is_sent, self.retries) = (self.left.saturating_sub(1), false, 0);
            }
            _ => {}
        }
    }
}
