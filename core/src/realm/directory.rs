//! Finds a player by name, and a dungeon copy by owner, without reading every row.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::state::{Owner, State};
use crate::{Name, PlayerId, ZoneId};

/// It follows from the state, and is shared with each save until it next changes.
#[derive(Clone, Debug)]
pub(super) struct Directory {
    players: Arc<BTreeMap<Name, PlayerId>>,
    copies: Arc<BTreeSet<(Owner, ZoneId)>>,
}

impl Directory {
    pub(super) fn of(state: &State) -> Self {
        Self {
            players: Arc::new(state.roster.iter().map(|(id, member)| (member.name, id)).collect()),
            copies: Arc::new(state.copies.iter().map(|(id, copy)| (copy.owner, id)).collect()),
        }
    }

    pub(super) fn player(&self, name: Name) -> Option<PlayerId> {
        self.players.get(&name).copied()
    }

    pub(super) fn add_player(&mut self, name: Name, id: PlayerId) {
        Arc::make_mut(&mut self.players).insert(name, id);
    }

    pub(super) fn remove_player(&mut self, name: Name) {
        Arc::make_mut(&mut self.players).remove(&name);
    }

    pub(super) fn copies(&self, owner: Owner) -> impl Iterator<Item = ZoneId> {
        self.copies.range((owner, ZoneId(0))..=(owner, ZoneId(u32::MAX))).map(|&(_, zone)| zone)
    }

    /// Notes that a copy has passed from one owner, or from none, to another, or to none.
    pub(super) fn pass_copy(&mut self, zone: ZoneId, from: Option<Owner>, to: Option<Owner>) {
        if from != to {
            let copies = Arc::make_mut(&mut self.copies);
            from.into_iter().for_each(|owner| _ = copies.remove(&(owner, zone)));
            copies.extend(to.map(|owner| (owner, zone)));
        }
    }
}
