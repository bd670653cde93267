//! The props of one land, and ways to find them.

use std::collections::{BTreeMap, BTreeSet};

use crate::content::{Barrier, Content, Goal, Trigger};
use crate::{Angle, LandId, PropId, PropKindId, Rect, Word};

/// A prop, as content places it. What has become of it is its [`PropState`](crate::PropState).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prop {
    /// Its id in this land.
    pub id: PropId,
    /// Its kind.
    pub kind: PropKindId,
    /// The ground that it covers.
    pub rect: Rect,
    /// Where it faces.
    pub yaw: Angle,
    /// What it stops while it is shut.
    pub blocks: Barrier,
    /// Whether it stops nothing while it is open.
    pub is_door: bool,
    pub(crate) starts_open: bool,
    /// A name by which rules and scenarios tell it from others of its kind.
    pub label: Option<Word>,
}

#[derive(Debug, Default)]
pub(crate) struct Props {
    pub(crate) all: Vec<Prop>,
    /// Those for which it matters who is inside.
    pub(crate) watched: Vec<Prop>,
    pub(crate) doors: Vec<Prop>,
    /// By kind, and by label.
    named: BTreeMap<Word, Vec<PropId>>,
    /// By a signal that their rules wait for.
    listening: BTreeMap<Word, Vec<PropId>>,
}

impl Props {
    /// A row whose kind is missing is left out, so that a check can call this too.
    pub(crate) fn of(content: &Content, land: LandId) -> Self {
        let (mut props, watched) = (Self::default(), content.watched_props());
        for row in content.prop_spawns.iter().filter(|row| row.land == land) {
            let Some(kind) = content.props.get(&row.prop) else { continue };
            let prop = Prop {
                id: PropId(props.all.len() as u32 + 1),
                kind: row.prop,
                rect: Rect::placed(row.at, row.size.unwrap_or(kind.size), row.yaw),
                yaw: row.yaw,
                blocks: kind.blocks,
                is_door: kind.is_door,
                starts_open: kind.starts_open,
                label: row.label,
            };
            props.all.push(prop);
            props.doors.extend(prop.is_door.then_some(prop));
            props.watched.extend(watched.contains(&prop.kind).then_some(prop));
            for name in BTreeSet::from_iter(row.label.into_iter().chain([row.prop.0])) {
                props.named.entry(name).or_default().push(prop.id);
            }
            let signal =
                |when: Trigger| if let Trigger::Signal(word) = when { Some(word) } else { None };
            for word in BTreeSet::from_iter(kind.rules.iter().filter_map(|rule| signal(rule.when)))
            {
                props.listening.entry(word).or_default().push(prop.id);
            }
        }
        props
    }

    #[inline]
    pub(crate) fn get(&self, id: PropId) -> Option<&Prop> {
        self.all.get(id.0.checked_sub(1)? as usize)
    }

    /// Those of this kind, or with this label.
    pub(crate) fn named(&self, name: Word) -> impl Iterator<Item = &Prop> {
        self.named.get(&name).into_iter().flatten().filter_map(|&id| self.get(id))
    }

    pub(crate) fn listening_for(&self, signal: Word) -> &[PropId] {
        self.listening.get(&signal).map_or(&[], Vec::as_slice)
    }
}

impl Content {
    /// The kinds of prop whose rules, or some quest, ask who is inside.
    pub(crate) fn watched_props(&self) -> BTreeSet<PropKindId> {
        let tasks = self.quests.values().flat_map(|quest| &quest.tasks);
        let goals =
            tasks.filter_map(|task| if let Goal::Reach(id) = task.goal { Some(id) } else { None });
        let reacting = self.props.iter().filter(|(_, kind)| {
            kind.rules.iter().any(|rule| matches!(rule.when, Trigger::Entered | Trigger::Exited))
        });
        reacting.map(|(&id, _)| id).chain(goals).collect()
    }
}
