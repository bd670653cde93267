//! A player or a monster, as a condition sees them.

use std::borrow::Cow;

use waystone_core::{
    Character, Content, LandId, MonsterId, Name, Point, Sheet, StatusId, UnitId, Zone,
};

use crate::Narrator;
use crate::scenario::runner::Runner;
use crate::scenario::tally::Score;

/// A player or a monster, wherever they are.
pub(super) struct Subject<'a> {
    pub(super) content: &'a Content,
    /// None for a player who is offline, or between lands.
    unit: Option<(&'a Zone, UnitId)>,
    /// A monster's is blank.
    pub(super) sheet: Cow<'a, Sheet>,
    pub(super) score: Score,
    pub(super) land: LandId,
    pub(super) at: Point,
    pub(super) health: u32,
    pub(super) shield: u32,
    pub(super) is_online: bool,
    remembered: Option<&'a (Character, Score)>,
}

impl<'a> Subject<'a> {
    pub(super) fn of_a_player(runner: &'a Runner, name: Name) -> Option<Self> {
        let (realm, score, id) = (&runner.realm, runner.tally.of(name), runner.online(name).ok());
        let remembered = runner.remembered.get(&name);
        let present =
            id.and_then(|id| Some((id, realm.zone_of(id)?, realm.zone_of(id)?.sheet(id)?)));
        if let Some((id, zone, sheet)) = present {
            return Some(Self {
                sheet: Cow::Borrowed(sheet),
                score,
                remembered,
                ..Self::of(zone, UnitId::Player(id))
            });
        }
        let saved =
            id.map_or_else(|| runner.offline.get(&name).cloned(), |id| realm.character(id))?;
        Some(Self {
            is_online: id.is_some(),
            remembered,
            ..Self::saved(realm.atlas().content(), saved, score)
        })
    }

    pub(super) fn as_remembered(&self) -> Option<Self> {
        self.remembered
            .map(|(character, score)| Self::saved(self.content, character.clone(), *score))
    }

    fn saved(content: &'a Content, saved: Character, score: Score) -> Self {
        Self {
            content,
            unit: None,
            score,
            land: saved.land,
            at: saved.position,
            health: if saved.respawn_wait.is_some() { 0 } else { saved.health },
            shield: saved.shield,
            is_online: false,
            remembered: None,
            sheet: Cow::Owned(saved.sheet),
        }
    }

    pub(super) fn of_a_monster(zone: &'a Zone, id: MonsterId) -> Self {
        Self::of(zone, UnitId::Monster(id))
    }

    /// A monster that has been removed counts as dead.
    fn of(zone: &'a Zone, id: UnitId) -> Self {
        let (at, condition) =
            zone.unit(id).map(|it| (it.body.position, it.condition)).unwrap_or_default();
        Self {
            content: zone.island().content(),
            unit: Some((zone, id)),
            sheet: Cow::default(),
            score: Score::default(),
            land: zone.land(),
            at,
            health: condition.health,
            shield: condition.shield,
            is_online: true,
            remembered: None,
        }
    }

    pub(super) fn player(&self) -> Option<Name> {
        Some(self.sheet.name).filter(|&name| name != Name::default())
    }

    pub(super) fn name(&self) -> String {
        match self.unit {
            Some((zone, id @ UnitId::Monster(_))) => {
                Narrator::of(self.content, Some(zone), &|_| None).unit(id)
            }
            _ => self.sheet.name.to_string(),
        }
    }

    pub(super) fn phase(&self) -> u32 {
        self.unit.and_then(|(zone, id)| zone.details(id).phase).unwrap_or(1)
    }

    pub(super) fn statuses(&self) -> Vec<StatusId> {
        let Some((zone, id)) = self.unit else { return Vec::new() };
        zone.details(id).statuses.iter(self.content, zone.tick()).map(|it| it.id).collect()
    }
}
