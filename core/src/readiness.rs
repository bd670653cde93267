//! What a caster carries from one cast to the next, beside cooldowns: a resource, and a combo.

use serde::{Deserialize, Serialize};

use crate::content::{Content, Resource, Skill};
use crate::{Sheet, SkillId, TICKS_PER_SECOND, Tick, Ticks};

/// A player's resource at one tick. What it is at any other follows, so nothing steps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pool {
    /// In twentieths, so that each tick's regeneration is a whole number.
    parts: u64,
    at: Tick,
}

const PARTS: i128 = TICKS_PER_SECOND as i128;

/// A combo that is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct OpenCombo {
    /// The skill that began it, and is cast again to go on.
    opener: SkillId,
    /// The skill that this would cast.
    next: SkillId,
    /// The last tick at which it may.
    until: Tick,
}

impl OpenCombo {
    /// What is open after `skill` is cast in the combo of `opener`, with the cast ending at `ends`.
    pub(crate) fn after(opener: SkillId, skill: &Skill, ends: Tick) -> Option<Self> {
        skill.combo.map(|combo| Self { opener, next: combo.next, until: ends + combo.within })
    }

    /// The skill that casting `asked` gives at `now`.
    pub(crate) fn resolve(open: Option<Self>, asked: SkillId, now: Tick) -> SkillId {
        open.filter(|it| it.opener == asked && now <= it.until).map_or(asked, |it| it.next)
    }
}

impl Sheet {
    /// Their resource, how much of it they have at `now`, and the most that they can have.
    pub fn resource<'a>(
        &self,
        content: &'a Content,
        now: Tick,
    ) -> Option<(&'a Resource, u32, u32)> {
        let (resource, parts, most) = self.parts(content, now)?;
        Some((resource, (parts / PARTS) as u32, (most / PARTS) as u32))
    }

    /// The skill that [`Command::Cast`](crate::Command::Cast) of `asked` would cast at `now`: the
    /// next of its combo, if that is open.
    pub fn skill_for(&self, asked: SkillId, now: Tick) -> SkillId {
        OpenCombo::resolve(self.combo, asked, now)
    }

    /// Adds to their resource, or takes from it, within its bounds.
    pub(crate) fn change_resource(&mut self, content: &Content, change: i64, now: Tick) {
        self.pool = self.parts(content, now).map(|(_, parts, most)| Pool {
            parts: (parts + i128::from(change) * PARTS).clamp(0, most) as u64,
            at: now,
        });
    }

    /// Converts the resource from a clock that shows `from` to one that shows `to`. A combo ends.
    pub(crate) fn change_readiness_clock(&mut self, content: &Content, from: Tick, to: Tick) {
        let parts = self.pool.and(self.parts(content, from));
        self.pool = parts.map(|(_, parts, _)| Pool { parts: parts as u64, at: to });
        self.combo = None;
    }

    fn parts<'a>(&self, content: &'a Content, now: Tick) -> Option<(&'a Resource, i128, i128)> {
        let resource = self.rules(content).resource.as_ref()?;
        let levels = i128::from(self.level(content) - 1);
        let most = i128::from(resource.most) + i128::from(resource.per_level) * levels;
        let most = most.min(u32::MAX.into()) * PARTS;
        let parts = match self.pool {
            Some(Pool { parts, at }) => {
                let Ticks(waited) = now.since(at);
                i128::from(parts) + i128::from(resource.regen) * i128::from(waited)
            }
            None if resource.regen < 0 => 0,
            None => most,
        };
        Some((resource, parts.clamp(0, most), most))
    }
}
