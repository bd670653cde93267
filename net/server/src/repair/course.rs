//! Where the world goes on from.

use std::path::Path;
use std::sync::Arc;

use net_store::{Mirror, WorldRecord};
use waystone_core::{Realm, Tick};
use waystone_replay::{Folder, Segment, Stretch};

use super::trace::{Survey, Trace};
use super::{Aside, Characters, Error, Finding};
use crate::host::folder::{JOURNAL, create};

/// Undoing this many ticks is better than going on past a gap in which somebody left, who may have
/// given away gold or stacks that nothing can trace.
const MOST_UNDONE_TICKS: u64 = 600;

pub(super) enum Course {
    /// The end of this stretch of the journal.
    Resume(usize),
    /// The store's save, in an empty realm of the same game, if the journal still shows which.
    Afresh(Option<Box<Realm>>),
    /// The store's mirror, which the server turns into a journal.
    Mirror,
}

impl Course {
    pub(super) fn choose(
        survey: &Survey,
        row: Option<&WorldRecord>,
        mirror: Option<Mirror>,
        characters: &Characters,
    ) -> Self {
        let stretches = &survey.salvage.stretches;
        let Some(last) = stretches.last() else {
            return if mirror.is_some() { Self::Mirror } else { Self::Afresh(None) };
        };
        let latest = stretches.len() - 1;
        let Some(row) = row else { return Self::Resume(latest) };
        let (saved, through) = (Tick(row.saved_tick), survey.stretch_through(row));
        let is_later = last.first_tick > saved;
        let is_whole = survey.salvage.damage.is_empty();
        if let Some(mirror) = mirror {
            // An undamaged journal that is behind the mirror is the server's to bring up to date.
            let is_enough =
                through == Some(latest) && (is_whole || last.end.tick().0 >= mirror.tick);
            let is_ahead = is_later && last.end.tick().0 > mirror.tick;
            if !is_enough && !is_ahead {
                return Self::Mirror;
            }
        }
        let is_safer_to_undo = || {
            last.end.tick().0 - saved.0 <= MOST_UNDONE_TICKS
                && !characters.stranded(survey, saved).is_empty()
        };
        match through {
            Some(through) if !is_later || is_safer_to_undo() => Self::Resume(through),
            _ if is_later => Self::Resume(latest),
            _ => Self::Afresh(Some(Box::new(Realm::starting_at(
                Arc::clone(last.end.atlas()),
                saved,
            )))),
        }
    }

    pub(super) fn stretch<'a>(&self, survey: &'a Survey) -> Option<&'a Stretch> {
        if let Self::Resume(index) = *self { survey.salvage.stretches.get(index) } else { None }
    }

    /// The realm that the world goes on from.
    pub(super) fn realm<'a>(&'a self, survey: &'a Survey) -> Option<&'a Realm> {
        match self {
            Self::Afresh(realm) => realm.as_deref(),
            _ => self.stretch(survey).map(|stretch| &stretch.end),
        }
    }

    /// The traces of the play that stands.
    pub(super) fn traces<'a>(&self, survey: &'a Survey) -> &'a [Trace] {
        if let Self::Resume(index) = *self { &survey.traces[..=index] } else { &[] }
    }

    /// Whether it gives up nothing that replays.
    pub(super) fn is_latest(&self, survey: &Survey) -> bool {
        self.traces(survey).len() == survey.traces.len()
    }

    pub(super) fn finding(&self, survey: &Survey, row: Option<&WorldRecord>) -> Option<Finding> {
        let mut problems = Vec::from_iter(survey.salvage.damage.iter().map(ToString::to_string));
        let is_outdated = row.filter(|row| survey.stretch_through(row).is_none());
        if let Some(row) = is_outdated.filter(|_| !self.is_latest(survey)) {
            problems
                .push(format!("it does not lead to the store's save of tick {}", row.saved_tick));
        }
        let remedy = match (self, self.realm(survey)) {
            (Self::Resume(index), Some(realm)) => format!(
                "Keep ticks {} to {}, move the rest aside, and go on from there.",
                survey.salvage.stretches[*index].first_tick,
                realm.tick()
            ),
            (Self::Mirror, _) => {
                "Move it aside. Start the server with --mirror, which rebuilds it from the store \
                 with all that was confirmed."
                    .into()
            }
            (_, Some(_)) => {
                "Move it aside, and go on from the store's save, with the same content. \
                 Resuming it would duplicate items."
                    .into()
            }
            (_, None) => "Move it aside, and go on from the store's save. The world's content is \
                          lost with it, so give --content at the next start if it had its own."
                .into(),
        };
        (!problems.is_empty()).then(|| Finding::new("journal", problems.join("; "), remedy))
    }

    /// Leaves only this course's segments in the journal.
    pub(super) fn apply(&self, survey: &Survey, aside: &Aside) -> Result<(), Error> {
        let fresh;
        let kept = match self {
            Self::Afresh(Some(realm)) => {
                fresh = [Segment::of(realm)?];
                &fresh[..]
            }
            _ => self.stretch(survey).map_or(&[][..], |stretch| &stretch.segments),
        };
        Folder::in_data(aside.data).map_err(Error::file(aside.data))?;
        let in_journal = |name: &str| Path::new(JOURNAL).join(name);
        for Segment { name, bytes, .. } in kept {
            if let Some(bytes) = bytes {
                aside.keep(in_journal(name))?;
                create(&aside.data.join(in_journal(name)), bytes)?;
            }
        }
        let is_kept = |name: &&String| kept.iter().any(|segment| segment.name == **name);
        let others = survey.salvage.files.iter().filter(|name| !is_kept(name));
        // From the outside in, so that an interruption makes no new gap.
        let (earlier, later): (Vec<_>, Vec<_>) =
            others.partition(|name| kept.first().is_some_and(|first| **name < first.name));
        later.into_iter().rev().chain(earlier).try_for_each(|name| aside.take(in_journal(name)))
    }
}
