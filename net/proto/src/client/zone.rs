//! The zone that the client follows. Parts and lockstep both give the same kind of `View`.

use std::sync::Arc;

use waystone_core::{
    Atlas, Event, Island, PlayerId, Scope, Tick, Ticks, UnitId, View, Zone, codec,
};

use super::ClientStats;
use super::prediction::{Intents, Prediction};
use crate::lockstep::Follower;
use crate::message::{Entry, Stamp};
use crate::parts::Replica;

/// When no parts arrive, other units are extrapolated for this long, and then stop.
const MOST_EXTRAPOLATION: Ticks = Ticks(10);
/// One late part leaves other units drawn a tick ahead of the newest part. After this many ticks
/// ahead, they pause for a tick so that the parts catch up.
const SETTLE_TICKS: u32 = 10;

#[derive(Debug)]
pub(super) struct FollowedZone {
    pub(super) atlas: Arc<Atlas>,
    pub(super) mode: Mode,
    me: PlayerId,
}

#[derive(Debug)]
pub(super) enum Mode {
    Parts {
        replica: Box<Replica>,
        prediction: Prediction,
        /// The tick at which others are drawn. It takes one step for each of the client's ticks,
        /// so that they move evenly however the parts arrive.
        shown: Tick,
        /// Whether a part has come since `shown` last advanced.
        fresh: bool,
        /// For how many ticks in a row `shown` has been past the newest part.
        ahead: u32,
    },
    Lockstep(Box<Follower>),
}

impl FollowedZone {
    /// None if the entry is invalid.
    pub(super) fn begin(
        entry: &Entry,
        atlas: Arc<Atlas>,
        me: PlayerId,
        is_light: bool,
    ) -> Option<Self> {
        let mode = match &entry.snapshot {
            Some(bytes) => {
                Mode::Lockstep(Box::new(Follower::new(Zone::load(&atlas, bytes).ok()?, entry.tick)))
            }
            None => {
                let island = Arc::clone(atlas.island(entry.land)?);
                let only = is_light.then_some(UnitId::Player(me));
                let replica = Replica::new(entry.zone, island, entry.tick, only);
                Mode::Parts {
                    prediction: Prediction::new(Arc::clone(replica.terrain())),
                    replica: Box::new(replica),
                    shown: entry.tick,
                    fresh: false,
                    ahead: 0,
                }
            }
        };
        Some(Self { atlas, mode, me })
    }

    pub(super) fn island(&self) -> &Arc<Island> {
        match &self.mode {
            Mode::Parts { replica, .. } => replica.island(),
            Mode::Lockstep(follower) => follower.confirmed().island(),
        }
    }

    /// The newest realm tick that the server has confirmed.
    pub(super) fn confirmed_tick(&self) -> Tick {
        match &self.mode {
            Mode::Parts { replica, .. } => replica.tick(),
            Mode::Lockstep(follower) => follower.tick(),
        }
    }

    /// The newest tick to acknowledge, and the ones before it that were missed.
    pub(super) fn acknowledgement(&self) -> (Tick, u32) {
        match &self.mode {
            Mode::Parts { replica, .. } => (replica.tick(), replica.missed()),
            Mode::Lockstep(follower) => (follower.heard(), 0),
        }
    }

    /// Applies the part or run after a snapshot header. None if it is malformed.
    pub(super) fn on_message(
        &mut self,
        stamp @ Stamp { tick, .. }: Stamp,
        bytes: &[u8],
        intents: &Intents,
        stats: &mut ClientStats,
        show: impl FnMut(Event),
    ) -> Option<()> {
        match &mut self.mode {
            Mode::Parts { replica, .. } if tick <= replica.tick() => {}
            Mode::Parts { replica, prediction, fresh, .. } => {
                replica.apply(stamp, bytes, show)?;
                *fresh = true;
                if let Some((me, mobility)) = replica.unit(UnitId::Player(self.me), tick) {
                    let mobility = me.is_alive().then_some(mobility);
                    let moved =
                        prediction.reconcile(tick, me.body, mobility, intents, replica.terrain());
                    stats.corrections += u64::from(moved);
                }
            }
            Mode::Lockstep(follower) => {
                follower.on_run(tick, codec::decode(bytes).ok()?);
                stats.rollbacks += follower.confirm(show);
            }
        }
        Some(())
    }

    /// Moves on to the client's tick `now`.
    pub(super) fn advance(&mut self, now: Tick, intents: &Intents) {
        match &mut self.mode {
            Mode::Parts { replica, prediction, shown, fresh, ahead } => {
                let lead = match std::mem::take(fresh) {
                    true => Ticks((*ahead < SETTLE_TICKS).into()),
                    false => MOST_EXTRAPOLATION,
                };
                *shown = shown.next().min(replica.tick() + lead).max(*shown).max(replica.tick());
                *ahead = if *shown > replica.tick() { ahead.saturating_add(1) } else { 0 };
                prediction.predict(now, intents);
            }
            Mode::Lockstep(follower) => _ = follower.predict(now, self.me, |tick| intents.at(tick)),
        }
    }

    /// The zone to draw, with the player where they will be at the client's tick `now`.
    pub(super) fn view(&mut self, now: Tick, intents: &Intents, scope: Scope) -> Option<View> {
        match &mut self.mode {
            Mode::Parts { replica, prediction, shown, .. } => {
                let (own_tick, body) = prediction.predict(now, intents)?;
                let tick = replica.tick().max(own_tick.min(*shown));
                let mut view = replica.view(tick, body.position, scope, UnitId::Player(self.me));
                view.units.iter_mut().find(|unit| unit.id == UnitId::Player(self.me))?.body = body;
                view.lead = own_tick.since(tick);
                Some(view)
            }
            // The whole zone is run ahead, so the player has no lead on the rest.
            Mode::Lockstep(follower) => Some(
                follower.predict(now, self.me, |tick| intents.at(tick)).view(Some(self.me), scope),
            ),
        }
    }

    /// The zone as the server last gave it, with nothing predicted.
    pub(super) fn confirmed_view(&mut self, scope: Scope) -> Option<View> {
        match &mut self.mode {
            Mode::Parts { replica, .. } => {
                let (me, tick) = (UnitId::Player(self.me), replica.tick());
                let eye = replica.unit(me, tick)?.0.body.position;
                Some(replica.view(tick, eye, scope, me))
            }
            Mode::Lockstep(follower) => Some(follower.confirmed().view(Some(self.me), scope)),
        }
    }
}
