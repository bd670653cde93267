//! The player's own intents, by tick, and the prediction of their movement.

use std::collections::VecDeque;
use std::sync::Arc;

use waystone_core::{Body, Intent, Mobility, Terrain, Tick, Ticks};

use crate::message::MOST_INTENTS;

/// Prediction stops this many ticks past the last confirmed state.
const MOST_AHEAD: u64 = 40;

/// What was held from each tick on.
#[derive(Debug, Default)]
pub(super) struct Intents(VecDeque<(Tick, Intent)>);

impl Intents {
    /// Holds `intent` from `tick` on. The clock may have gone back.
    pub(super) fn hold(&mut self, tick: Tick, intent: Intent) {
        while self.0.pop_back_if(|(from, _)| *from >= tick).is_some() {}
        if self.0.back().is_none_or(|&(_, held)| held != intent) {
            self.0.push_back((tick, intent));
        }
        if self.0.len() > MOST_INTENTS {
            self.0.pop_front();
        }
    }

    pub(super) fn at(&self, tick: Tick) -> Intent {
        self.0
            .iter()
            .rev()
            .find(|(from, _)| *from <= tick)
            .map(|&(_, intent)| intent)
            .unwrap_or_default()
    }

    /// Whether anything changes after `tick`.
    pub(super) fn change_after(&self, tick: Tick) -> bool {
        self.0.back().is_some_and(|&(from, _)| from > tick)
    }

    /// The intent in force at `tick` and each change since, as ticks after it.
    pub(super) fn since(&self, tick: Tick) -> Vec<(u16, Intent)> {
        let first = self.0.iter().rposition(|&(from, _)| from <= tick).unwrap_or(0);
        self.0
            .range(first..)
            .map(|&(from, intent)| (from.since(tick).0.try_into().unwrap_or(u16::MAX), intent))
            .collect()
    }
}

/// The player's own body: the last confirmed state, then a prediction for each tick since.
#[derive(Debug)]
pub(super) struct Prediction {
    first: Tick,
    bodies: VecDeque<Body>,
    /// None while the player is dead.
    mobility: Option<Mobility>,
    terrain: Arc<Terrain>,
}

impl Prediction {
    pub(super) fn new(terrain: Arc<Terrain>) -> Self {
        Self { first: Tick(0), bodies: VecDeque::new(), mobility: None, terrain }
    }

    /// Takes the server's state, and returns whether that moves the player from where they were
    /// predicted: at `tick`, or by a new mobility or ground, at the newest tick that was shown.
    pub(super) fn reconcile(
        &mut self,
        tick: Tick,
        body: Body,
        mobility: Option<Mobility>,
        intents: &Intents,
        terrain: &Arc<Terrain>,
    ) -> bool {
        self.bodies.drain(..(tick.since(self.first).0 as usize).min(self.bodies.len()));
        let (predicted, shown) = (self.bodies.front().copied(), self.bodies.back().copied());
        let ahead = Ticks(self.bodies.len().saturating_sub(1) as u32);
        let is_alike = mobility == self.mobility && Arc::ptr_eq(terrain, &self.terrain);
        if predicted != Some(body) || !is_alike {
            self.terrain = Arc::clone(terrain);
            self.bodies.clear();
            self.bodies.push_back(body);
        }
        (self.first, self.mobility) = (tick, mobility);
        let anew = self.predict(tick + ahead, intents).map(|(_, body)| body);
        let mut pairs = [predicted.zip(Some(body)), shown.zip(anew)].into_iter().flatten();
        pairs.any(|(was, is)| was.position != is.position)
    }

    /// The tick nearest to `until` that is predicted, and the body then. It is moved by the same
    /// function that the server uses.
    pub(super) fn predict(&mut self, until: Tick, intents: &Intents) -> Option<(Tick, Body)> {
        let ahead = u64::from(until.since(self.first).0).min(MOST_AHEAD) as usize;
        while self.bodies.len() <= ahead {
            let (mut body, tick) =
                (*self.bodies.back()?, Tick(self.first.0.saturating_add(self.bodies.len() as u64)));
            if let Some(mobility) = &self.mobility {
                body.follow(intents.at(tick));
                mobility.advance(&mut body, Ticks(1), tick, &self.terrain);
            }
            self.bodies.push_back(body);
        }
        Some((self.first + Ticks(ahead as u32), self.bodies[ahead]))
    }
}
