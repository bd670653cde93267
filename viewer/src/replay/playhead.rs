//! Moves through a journal: play, pause, reverse, step and seek.

use std::time::Duration;

use waystone_core::{RealmEvent, Tick};
use waystone_replay::{Journal, Playback, World};

use crate::platform::{self, Instant};
use crate::scene::TICK_SECONDS;

pub(super) const SPEEDS: [f32; 9] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];
/// Events of this many ticks ago may still be on the screen.
const LINGERING: u64 = 28;
/// A frame replays for no longer than this, so too high a speed does not slow the frame rate.
const BUDGET: Duration = Duration::from_millis(40);
/// How often the journal is looked at for more, in seconds.
const REFRESH: f32 = 0.25;
/// A journal that has not grown for this many seconds is taken to have no writer.
const STILL: f32 = 3.0;
/// Live play keeps this many ticks behind the end, which moves in jumps.
const LIVE_LAG: u64 = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PlaybackMode {
    Paused,
    Forward,
    Reverse,
    /// Forward, at the growing end.
    Live,
}

pub(super) struct Playhead {
    pub(super) journal: Journal,
    playback: Playback,
    pub(super) mode: PlaybackMode,
    /// An index of [`SPEEDS`].
    pub(super) speed: usize,
    /// How far the frame is from the previous tick to this one, from 0 to 1.
    pub(super) fraction: f32,
    /// Events that have not been shown yet.
    pub(super) new_events: Vec<(Tick, RealmEvent)>,
    /// Whether it has jumped since the scene was last composed.
    pub(super) has_jumped: bool,
    /// Whether it has been moved by hand since it was last asked if it is audible.
    has_sought: bool,
    since_refresh: f32,
    /// Seconds since the journal last grew.
    since_growth: f32,
    failure: Option<String>,
}

impl Playhead {
    pub(super) fn open(journal: &Journal) -> waystone_replay::Result<Self> {
        Ok(Self {
            journal: journal.clone(),
            playback: Playback::open(journal)?,
            mode: PlaybackMode::Forward,
            speed: 2,
            fraction: 1.0,
            new_events: Vec::new(),
            has_jumped: false,
            has_sought: false,
            since_refresh: 0.0,
            since_growth: if journal.has_segments() { 0.0 } else { STILL },
            failure: None,
        })
    }

    pub(super) fn world(&self) -> &World {
        self.playback.world()
    }

    pub(super) fn tick(&self) -> Tick {
        self.playback.tick()
    }

    /// The first tick and the last.
    pub(super) fn span(&self) -> (Tick, Tick) {
        (self.playback.first_tick(), self.playback.last_tick())
    }

    /// What is wrong with the journal, if anything.
    pub(super) fn fault(&self) -> Option<String> {
        self.failure.clone().or_else(|| self.playback.fault().map(ToString::to_string))
    }

    /// Says so if the journal stops short of its writer's end, and is not growing.
    pub(super) fn cut_short(&self) -> Option<String> {
        let is_cut = !self.playback.is_complete() && self.since_growth >= STILL;
        is_cut.then(|| {
            format!(
                "This replay is cut short at tick {}: its writer did not finish it.",
                self.span().1
            )
        })
    }

    /// Reads the world of the tick before, if there is one.
    pub(super) fn look_back<T>(&mut self, read: impl FnOnce(&World) -> T) -> Option<T> {
        let now = Some(self.tick()).filter(|&now| now > self.span().0)?;
        let seen = self.playback.seek(Tick(now.0 - 1)).map(|()| read(self.world()));
        let back = self.playback.seek(now);
        self.check(back.and(seen))
    }

    pub(super) fn pause_at(&mut self, tick: Tick) {
        self.mode = PlaybackMode::Paused;
        self.seek(tick);
    }

    /// Changes the mode. Playing from the very end starts again at the other end.
    pub(super) fn set(&mut self, mode: PlaybackMode) {
        let (first, last) = self.span();
        match mode {
            PlaybackMode::Forward if self.tick() == last => self.seek(first),
            PlaybackMode::Reverse if self.tick() == first => self.seek(last),
            PlaybackMode::Live => self.seek(Tick(last.0.saturating_sub(LIVE_LAG))),
            _ => {}
        }
        self.mode = mode;
    }

    /// Pauses, so many ticks on or back.
    pub(super) fn step(&mut self, ticks: i64) {
        self.pause_at(Tick(self.tick().0.saturating_add_signed(ticks)));
    }

    /// Goes to `tick`, by way of the ticks whose events still show there.
    pub(super) fn seek(&mut self, tick: Tick) {
        let tick = tick.min(self.span().1);
        if self.mode == PlaybackMode::Live {
            self.mode = PlaybackMode::Forward;
        }
        if !(self.tick().0..self.tick().0.saturating_add(LINGERING)).contains(&tick.0) {
            self.jump(Tick(tick.0.saturating_sub(LINGERING)));
        }
        while self.tick() < tick && self.forward() {}
        (self.fraction, self.has_sought) = (1.0, true);
    }

    /// Whether time has passed as it does in play, since this was last asked.
    pub(super) fn is_audible(&mut self) -> bool {
        let is_usual = self.mode == PlaybackMode::Forward && SPEEDS[self.speed] == 1.0;
        !std::mem::take(&mut self.has_sought) && (is_usual || self.mode == PlaybackMode::Live)
    }

    /// Lets `seconds` pass.
    pub(super) fn advance(&mut self, seconds: f32) {
        self.since_refresh += seconds;
        self.since_growth += seconds;
        if self.since_refresh > REFRESH {
            self.since_refresh = 0.0;
            let refreshed = self.playback.refresh();
            if self.check(refreshed) == Some(true) {
                self.since_growth = 0.0;
            }
        }
        let (first, last) = self.span();
        let behind = last.since(self.tick()).0 as f32 / LIVE_LAG as f32;
        let speed = match self.mode {
            PlaybackMode::Paused => return self.fraction = 1.0,
            PlaybackMode::Forward => SPEEDS[self.speed],
            PlaybackMode::Reverse => -SPEEDS[self.speed],
            PlaybackMode::Live => 0.8 + 0.2 * behind,
        };
        self.fraction += seconds * speed / TICK_SECONDS;
        if self.fraction < 0.0 {
            let back = -self.fraction.floor();
            self.jump(Tick(self.tick().0.saturating_sub(back as u64)));
            self.fraction += back;
            if self.tick() == first {
                self.mode = PlaybackMode::Paused;
            }
        }
        let began = Instant::now();
        while self.fraction > 1.0 && began.elapsed() < BUDGET && self.forward() {
            self.fraction -= 1.0;
        }
        if self.fraction > 1.0 && self.tick() == last && self.mode == PlaybackMode::Forward {
            self.mode = PlaybackMode::Paused;
        }
        self.fraction = self.fraction.min(1.0);
    }

    fn jump(&mut self, tick: Tick) {
        let sought = platform::measure("seek", || self.playback.seek(tick));
        self.check(sought);
        self.new_events.clear();
        self.has_jumped = true;
    }

    fn forward(&mut self) -> bool {
        let stepped = self.playback.step();
        let (moved, now) = (self.check(stepped) == Some(true), self.tick());
        if moved {
            let stale = self
                .new_events
                .partition_point(|(tick, _)| u64::from(now.since(*tick).0) > LINGERING);
            self.new_events.drain(..stale);
            self.new_events
                .extend(self.playback.world().events().iter().map(|event| (now, event.clone())));
        }
        moved
    }

    fn check<T>(&mut self, result: waystone_replay::Result<T>) -> Option<T> {
        result
            .map_err(|error| {
                (self.failure, self.mode) = (Some(error.to_string()), PlaybackMode::Paused)
            })
            .ok()
    }
}
