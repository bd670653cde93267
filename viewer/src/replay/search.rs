//! Finds a page of events, in the background.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, OnceLock};

use waystone_core::inventory::Serial;
use waystone_core::{Event, Tick};
use waystone_replay::{History, Journal, Line, Replay, Story};

use super::marks::Mark;
use crate::platform::{self, Job};

/// A page ends with the tick that brings it to this many lines.
const PAGE: usize = 1000;

/// Which events are listed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kinds {
    Notable,
    Only(Mark),
    All,
}

/// What is being looked for.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Query {
    /// Whole words and "quoted phrases" that a line must all have, or `#` and the serial of an item.
    pub(super) text: String,
    pub(super) kinds: Kinds,
}

impl Query {
    pub(super) fn serial(&self) -> Option<Serial> {
        self.text.trim().strip_prefix('#')?.parse().ok()
    }

    fn wants(&self) -> impl Fn(&Event) -> bool + use<> {
        let (serial, kinds, is_search) = (self.serial(), self.kinds, !self.text.trim().is_empty());
        move |event| match kinds {
            _ if serial.is_some() => Line::serial(event) == serial,
            Kinds::Only(mark) => Mark::of(event) == Some(mark),
            Kinds::Notable if !is_search => is_notable(event),
            _ => true,
        }
    }

    fn matches(&self, line: &Line) -> bool {
        let mut parts = self.text.split(['"', '“', '”']).zip([false, true].into_iter().cycle());
        self.serial().is_some()
            || parts.all(|(part, is_quoted)| {
                if is_quoted {
                    line.has(part)
                } else {
                    part.split_whitespace().all(|word| line.has(word))
                }
            })
    }
}

fn is_notable(event: &Event) -> bool {
    use Event::{
        Announced, Joined, Learned, Left, Levelled, PartyJoined, Reloaded, Respawned, Said,
    };
    Mark::of(event).is_some()
        || matches!(event, Announced { .. } | Learned { .. } | Levelled { .. } | PartyJoined { .. })
        || matches!(event, Joined { .. } | Left { .. } | Reloaded | Respawned { .. } | Said { .. })
        || matches!(event, Event::QuestTaken { .. } | Event::QuestFinished { .. })
}

/// The lines that match a query, from one tick on.
pub(super) struct Page {
    pub(super) query: Query,
    pub(super) from: Tick,
    pub(super) lines: Vec<Line>,
    /// For an item, who has it when the journal begins.
    pub(super) opening: Arc<OnceLock<Vec<String>>>,
    /// What stopped it short, if anything did.
    pub(super) fault: Option<String>,
    /// The next tick to read. The job stops once nobody else holds this.
    next: Arc<AtomicU64>,
    coming: Option<Receiver<waystone_replay::Result<Line>>>,
}

impl Page {
    pub(super) fn new(query: Query, from: Tick) -> Self {
        Self {
            query,
            from,
            lines: Vec::new(),
            opening: Arc::default(),
            fault: None,
            next: Arc::new(AtomicU64::new(from.0)),
            coming: None,
        }
    }

    /// The first tick that has not been read.
    pub(super) fn next(&self) -> Tick {
        Tick(self.next.load(Ordering::Relaxed))
    }

    pub(super) fn is_full(&self) -> bool {
        self.lines.len() >= PAGE
    }

    pub(super) fn is_busy(&self) -> bool {
        self.coming.is_some()
    }

    /// Takes in what has been found.
    pub(super) fn poll(&mut self) {
        while let Some(coming) = &self.coming {
            match coming.try_recv() {
                Ok(Ok(line)) => self.lines.push(line),
                Ok(Err(error)) => self.fault = Some(error.to_string()),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.coming = None,
            }
        }
    }

    /// Reads on to `last`, if there is room and it is not reading already.
    pub(super) fn read_to(&mut self, journal: &Journal, last: Tick) {
        if self.is_busy() || self.is_full() || self.fault.is_some() || self.next() > last {
            return;
        }
        let (journal, query, next, from) =
            (journal.clone(), self.query.clone(), Arc::clone(&self.next), self.next());
        let ((found, coming), mut count) = (channel(), self.lines.len());
        self.coming = Some(coming);
        let opening = Arc::clone(&self.opening);
        Job::start(async move || {
            if let Some(serial) = query.serial() {
                opening.get_or_init(|| first_holders(&journal, serial));
            }
            let mut story = match Story::open(&journal, from, last) {
                Ok(story) => story.only(query.wants()),
                Err(error) => return drop(found.send(Err(error))),
            };
            while count < PAGE && Arc::strong_count(&next) > 1 {
                let Some(lines) = story.next_tick() else {
                    return next.store(last.next().0, Ordering::Relaxed);
                };
                for line in
                    lines.filter(|line| line.as_ref().ok().is_none_or(|line| query.matches(line)))
                {
                    count += usize::from(found.send(line).is_ok());
                }
                next.fetch_max(story.tick().next().0, Ordering::Relaxed);
                platform::pause().await;
            }
        });
    }
}

fn first_holders(journal: &Journal, serial: Serial) -> Vec<String> {
    let mut history = History::of(serial);
    // The search itself meets any fault, and reports it.
    Replay::open(journal).iter().for_each(|replay| history.follow(replay.world()));
    history.opening
}
