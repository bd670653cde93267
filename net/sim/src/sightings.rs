//! The structures that a client has seen come and go. They are in its parts and not its events, and
//! seeing one is a confirmation too.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use net_proto::{Client, Notice};
use waystone_core::{Event, Name, Scope, Structure, StructureId, StructureKindId, Tick};

use crate::Checked;

/// A structure's coming or going, by all that both its entity and its event tell of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    Came(StructureId, StructureKindId, [i32; 2]),
    Went(StructureId, StructureKindId, Name),
}

impl Change {
    pub(crate) fn of(event: &Event) -> Option<Self> {
        match *event {
            Event::Built { structure, kind, at, .. } => {
                Some(Self::Came(structure, kind, [at.x.bits(), at.z.bits()]))
            }
            Event::StructureRemoved { structure, kind, owner, .. } => {
                Some(Self::Went(structure, kind, owner))
            }
            _ => None,
        }
    }

    pub(crate) fn coming(id: StructureId, structure: &Structure) -> Self {
        let at = structure.rect.centre();
        Self::Came(id, structure.kind, [at.x.bits(), at.z.bits()])
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Came(id, kind, _) => write!(f, "{kind} {} built", id.0),
            Self::Went(id, kind, owner) => write!(f, "{owner}'s {kind} {} removed", id.0),
        }
    }
}

#[derive(Default)]
pub(crate) struct Sightings {
    pub(crate) changes: BTreeSet<Change>,
    /// What was in view at the last look.
    standing: BTreeMap<StructureId, Structure>,
    tick: Option<Tick>,
    notices_read: usize,
}

impl Sightings {
    /// Notes what a client's newest part has changed, which must be `durable`.
    pub(crate) fn look(
        &mut self,
        client: &mut Client,
        notices: &[Notice],
        durable: &BTreeSet<Change>,
    ) -> Checked {
        let unread = notices.get(self.notices_read..).unwrap_or(notices);
        self.notices_read = notices.len();
        if unread.iter().any(|notice| matches!(notice, Notice::Entered(_))) {
            // A visit begins with nothing in view.
            self.standing.clear();
        }
        let is_new = std::mem::replace(&mut self.tick, client.confirmed_tick()) != self.tick;
        let may_build = client.island().is_some_and(|it| !it.content().structures.is_empty());
        let view = (is_new && may_build).then(|| client.confirmed_view(Scope::Cells)).flatten();
        let Some((_, view)) = view else { return Ok(()) };
        let Some(eye) = view.my_unit().map(|me| me.body.position) else { return Ok(()) };
        let before = std::mem::replace(&mut self.standing, view.structures().collect());
        let came = self.standing.iter().filter(|(id, _)| !before.contains_key(id));
        let went = before.iter().filter(|(id, it)| {
            !self.standing.contains_key(id) && Scope::Cells.holds(eye, it.rect.centre())
        });
        let came = came.map(|(&id, it)| Change::coming(id, it));
        for change in came.chain(went.map(|(&id, it)| Change::Went(id, it.kind, it.owner))) {
            if !durable.contains(&change) {
                return Err(format!("was shown {change}, before that was durable"));
            }
            self.changes.insert(change);
        }
        Ok(())
    }
}
