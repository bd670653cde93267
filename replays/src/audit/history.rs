//! The life of one item.

use waystone_core::Event;
use waystone_core::inventory::Serial;

use super::auditor::{goods_words, owner_words};
use super::books::Owner;
use crate::{Journal, Line, Replay, ReplayWorld, Result};

/// What a journal knows of the item with some serial.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct History {
    /// The serial.
    pub serial: Serial,
    /// Who had it at the first tick, as in `t=600 alice holds Sword #0-1`. One line for each copy.
    pub opening: Vec<String>,
    /// Each time that it was made, passed on, taken offline, brought back or destroyed, and
    /// which operator did any of that.
    pub lines: Vec<Line>,
    begun: bool,
}

impl History {
    /// A history that has yet to [follow](Self::follow) anything.
    pub fn of(serial: Serial) -> Self {
        Self { serial, opening: Vec::new(), lines: Vec::new(), begun: false }
    }

    /// Takes the world at the first tick and then after each step, as a `watch` is given it.
    pub fn follow(&mut self, world: &ReplayWorld) {
        if !std::mem::replace(&mut self.begun, true) {
            let ours = world.holdings().filter(|(.., goods)| goods.serial() == Some(self.serial));
            self.opening.extend(ours.map(|(zone, holder, goods)| {
                let who = owner_words(world, Owner::new(holder, zone));
                let what = goods_words(world, &goods);
                format!("t={} {who} holds {what}", world.tick())
            }));
        }
        let events = world.events().iter();
        let serial = Some(self.serial);
        let ours = events.filter(|happened| match &happened.event {
            Event::Intervened { diff, .. } => diff.iter().any(|goods| goods.serial() == serial),
            event => Line::serial(event) == serial,
        });
        self.lines.extend(ours.map(|happened| Line::new(world, happened)));
    }

    /// Whether the item never appears.
    pub fn is_empty(&self) -> bool {
        self.opening.is_empty() && self.lines.is_empty()
    }
}

/// Replays a whole journal, of a realm or a zone, to follow one item. `watch` is as for
/// [`verify`](crate::verify).
pub fn item_history(
    journal: &Journal,
    serial: Serial,
    mut watch: impl FnMut(&ReplayWorld),
) -> Result<History> {
    let mut history = History::of(serial);
    Replay::open(journal)?.play_through(|world| {
        history.follow(world);
        watch(world);
    })?;
    Ok(history)
}
