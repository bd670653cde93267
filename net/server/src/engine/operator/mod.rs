//! An operator's changes to the world and its accounts.

use std::collections::VecDeque;

use net_proto::Farewell;
use waystone_core::{Input, Name};

use super::messages::Job;
use super::{Moderation, ServerWorld, StoreJob};

/// The operator's commands that are under way.
#[derive(Debug, Default)]
pub struct Operator {
    pub(super) moderations: VecDeque<bool>,
}

impl ServerWorld {
    /// Kicks, bans or unbans a player, online or not.
    pub fn moderate(&mut self, moderation: Moderation, name: Name) {
        match moderation {
            Moderation::Kick => self.server.expel(name, Farewell::Kicked),
            Moderation::Ban => self.server.expel(name, Farewell::Banned),
            Moderation::Unban => {}
        }
        self.outbox.store.push_back(StoreJob(Job::Moderation(moderation, name)));
    }

    /// Gives the realm an operator's input on the next tick.
    pub fn submit(&mut self, input: Input) {
        self.pending.push(input);
    }

    /// For each [moderation](Self::moderate), in order: whether the store knows the name.
    pub fn poll_moderation(&mut self) -> Option<bool> {
        self.operator.moderations.pop_front()
    }

    /// Called with a tick's inputs, just before it is stepped.
    pub(super) fn operator_inputs(&mut self, _inputs: &mut Vec<Input>) {}

    /// Called with a tick's inputs, just after it has been stepped.
    pub(super) fn operator_events(&mut self, _inputs: &[Input]) {}
}
