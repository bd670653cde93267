//! An operator's changes to the world and its accounts.
//!
//! An order is *due* until it can go to the store or into a tick, and is answered once what it did
//! is committed or durable. One that needs the store fails as soon as that is away.

mod interventions;
mod order;
mod sanctions;
mod store;
mod structures;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use net_proto::Farewell;
use net_store::{SanctionKind, name_key};
use waystone_core::{Input, Intervention, Name, PlayerId, Tick};

pub use self::order::{Action, Moderation, Order, OrderError, OrderId, Past, Report};
use self::sanctions::Mute;
pub(super) use self::store::{Found, OrderJob};
pub use self::structures::{Site, SiteId};
use super::{Phase, ServerWorld};

/// The most orders that may be under way.
const MOST_ORDERS: usize = 64;

/// The operator's commands that are under way, and the mutes that are in force here.
#[derive(Debug, Default)]
pub(super) struct Operator {
    begun: u64,
    cases: BTreeMap<OrderId, Case>,
    outcomes: VecDeque<(OrderId, Result<Report, OrderError>)>,
    mutes: BTreeMap<Name, Mute>,
}

/// An order, and how far it has got.
#[derive(Debug)]
struct Case {
    order: Order,
    stage: Stage,
    /// How many ticks it has been an input of.
    tries: u32,
}

#[derive(Debug)]
enum Stage {
    /// It is looked at again on the next tick.
    Due,
    /// The store has its job. Dropping this withdraws the job, unless that has begun.
    Asked {
        _wanted: Arc<()>,
    },
    /// It is an input of this tick.
    Stepping(PlayerId),
    /// This tick has inputs that remove these.
    Demolishing(Vec<Site>),
    /// It waits for this tick to be durable.
    Journalled(Tick, Report),
    Done(Report),
}

impl ServerWorld {
    /// Begins an order. Its outcome comes from [`Self::poll_order`].
    pub fn order(&mut self, mut order: Order) -> OrderId {
        self.operator.begun += 1;
        let id = OrderId(self.operator.begun);
        let mut online = self.server.roll_call().map(|(name, ..)| name);
        let key = name_key(order.name.0.as_str()).ok();
        order.name =
            online.find(|name| name_key(name.0.as_str()).ok() == key).unwrap_or(order.name);
        drop(online);
        let next = self.begin(&order).and_then(|()| self.route(id, &order));
        self.advance(id, Case { order, stage: Stage::Due, tries: 0 }, next);
        id
    }

    /// The next order that has ended.
    pub fn poll_order(&mut self) -> Option<(OrderId, Result<Report, OrderError>)> {
        self.each_case(|world, _, case| {
            let Stage::Journalled(tick, report) = &case.stage else {
                let is_stuck = world.is_paused() && matches!(case.stage, Stage::Due);
                return is_stuck.then_some(Err(OrderError::StoreAway));
            };
            let is_unsaved = case.is_erasure() && world.saves.saved_tick() < *tick;
            match () {
                () if world.durable() < *tick && world.is_paused() => {
                    Some(Err(OrderError::Unmirrored(*tick)))
                }
                () if world.durable() < *tick || is_unsaved && world.store_is_up => None,
                () if is_unsaved => Some(Err(OrderError::AccountRemains(case.order.name))),
                () => Some(Ok(Stage::Done(report.clone()))),
            }
        });
        self.operator.outcomes.pop_front()
    }

    /// Gives the realm an operator's input on the next tick.
    pub fn submit(&mut self, input: Input) {
        self.pending.push(input);
    }

    /// Called with a tick's inputs, just before it is stepped.
    pub(super) fn operator_inputs(&mut self, inputs: &mut Vec<Input>) {
        self.silence_the_muted(inputs);
        self.each_case(|world, id, case| {
            let Stage::Due = case.stage else { return None };
            if let Action::Demolish(which) = case.order.action {
                return Some(Ok(world.add_demolition(case.order.name, which, inputs)));
            }
            world.add_intervention(case, inputs).or_else(|| Some(world.route(id, &case.order)))
        });
    }

    /// Called just after a tick has been stepped.
    pub(super) fn operator_events(&mut self) {
        self.each_case(|world, _, case| match case.stage {
            Stage::Stepping(player) => Some(world.intervention_outcome(case, player)),
            Stage::Demolishing(ref sites) => Some(world.demolition_outcome(case.order.name, sites)),
            _ => None,
        });
    }

    /// Fails the orders that are waiting for the store, so that none is carried out unannounced.
    pub(super) fn fail_waiting_orders(&mut self) {
        self.each_case(|_, _, case| match (&case.stage, &case.order.action) {
            (Stage::Asked { .. }, Action::Moderate(_)) => Some(Err(OrderError::Unconfirmed)),
            (Stage::Asked { .. }, _) => Some(Err(OrderError::StoreAway)),
            _ => None,
        });
    }

    fn begin(&mut self, &Order { name, ref action, .. }: &Order) -> Result<(), OrderError> {
        if self.phase != Phase::Open || self.operator.cases.len() >= MOST_ORDERS {
            return Err(OrderError::Busy);
        }
        // A kick or a ban disconnects at once, whatever the store then says.
        match action {
            Action::Moderate(Moderation::Kick) => {
                self.server.presence(name).ok_or(OrderError::NotOnline(name))?;
                self.server.expel(name, Farewell::Kicked);
            }
            Action::Moderate(Moderation::Impose(SanctionKind::Ban, _)) => {
                self.server.expel(name, Farewell::Banned)
            }
            Action::Intervene(Intervention::Erase) if !self.store_is_up => {
                return Err(OrderError::StoreAway);
            }
            _ => {}
        }
        Ok(())
    }

    /// Sends an order to the store, unless it is for the next tick or must wait for a save.
    fn route(&mut self, id: OrderId, order: &Order) -> Result<Stage, OrderError> {
        match order.action {
            Action::Intervene(_) if self.server.presence(order.name).is_some() => Ok(Stage::Due),
            Action::Demolish(_) => Ok(Stage::Due),
            _ if !self.store_is_up => Err(OrderError::StoreAway),
            Action::Moderate(_) => Ok(self.ask_store(id, order)),
            _ if self.is_departing(order.name) => Ok(Stage::Due),
            _ => Ok(self.ask_store(id, order)),
        }
    }

    /// Moves each case to the stage that `next` gives for it, if it gives one.
    fn each_case(
        &mut self,
        mut next: impl FnMut(&mut Self, OrderId, &mut Case) -> Option<Result<Stage, OrderError>>,
    ) {
        for (id, mut case) in std::mem::take(&mut self.operator.cases) {
            match next(self, id, &mut case) {
                Some(next) => self.advance(id, case, next),
                None => drop(self.operator.cases.insert(id, case)),
            }
        }
    }

    fn advance(&mut self, id: OrderId, case: Case, next: Result<Stage, OrderError>) {
        match next {
            Ok(Stage::Done(report)) => self.operator.outcomes.push_back((id, Ok(report))),
            Ok(stage) => drop(self.operator.cases.insert(id, Case { stage, ..case })),
            Err(error) => self.operator.outcomes.push_back((id, Err(error))),
        }
    }
}

impl Case {
    fn is_erasure(&self) -> bool {
        matches!(self.order.action, Action::Intervene(Intervention::Erase))
    }
}
