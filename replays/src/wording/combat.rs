//! The events of statuses, shapes, monsters' rules, classes and duels, in words.

use waystone_core::{Event, MonsterId, SkillId, UnitId};

use super::Narrator;

impl Narrator<'_> {
    pub(super) fn combat_clause(&self, event: &Event) -> (String, String) {
        let content = self.content;
        let by = |unit: UnitId, predicate: &str| (self.unit(unit), predicate.to_owned());
        let by_monster = |id: MonsterId, predicate: &str| by(UnitId::Monster(id), predicate);
        let skill_or = |skill: Option<SkillId>, otherwise: &str| {
            skill.map_or(otherwise.into(), |id| content.skill_name(&id).to_owned())
        };
        match *event {
            Event::StatusApplied { unit, status, source, stacks } => {
                let stacks = if stacks > 1 { format!(" ({stacks} stacks)") } else { String::new() };
                let from = if source == unit {
                    String::new()
                } else {
                    format!(" from {}", self.unit(source))
                };
                by(unit, &format!("gets {}{from}{stacks}", content.status_name(&status)))
            }
            Event::StatusEnded { unit, status } => {
                by(unit, &format!("loses {}", content.status_name(&status)))
            }
            Event::Immune { unit, source, status } => {
                let what = status.as_ref().map_or("attack", |id| content.status_name(id));
                by(unit, &format!("is immune to {}'s {what}", self.unit(source)))
            }
            Event::Interrupted { unit, skill, source } if source == unit => {
                by(unit, &format!("breaks off their {}", skill_or(skill, "swing")))
            }
            Event::Interrupted { unit, skill, source } => by(
                source,
                &format!("interrupts {}'s {}", self.unit(unit), skill_or(skill, "swing")),
            ),
            Event::Shoved { unit, source, to } => {
                by(source, &format!("moves {} to {to}", self.unit(unit)))
            }
            Event::Thrown { unit, source } => by(source, &format!("throws {}", self.unit(unit))),
            Event::Dashed { unit } => by(unit, "dashes"),
            Event::Launched { unit, skill } => {
                by(unit, &format!("launches {}", skill_or(skill, "a shot")))
            }
            Event::AreaMade { source, area, at } => {
                by(source, &format!("leaves {} at {at}", content.area_name(&area)))
            }
            Event::HealedBy { unit, healer, amount } if healer == unit => {
                by(unit, &format!("heals {amount}"))
            }
            Event::HealedBy { unit, healer, amount } => {
                by(healer, &format!("heals {} for {amount}", self.unit(unit)))
            }
            Event::Threatened { monster, player, threat } => (
                self.player(player),
                format!("now has {threat} threat with {}", self.monster(monster)),
            ),
            Event::MonsterSaid { monster, kind, ref text } => {
                (self.monster_of(monster, kind), format!("says: {text}"))
            }
            Event::MonsterAnnounced { monster, kind, ref text } => {
                (self.monster_of(monster, kind), format!("announces: {text}"))
            }
            Event::PhaseBegan { monster, phase } => {
                by_monster(monster, &format!("enters phase {phase}"))
            }
            Event::Fled { monster } => by_monster(monster, "flees"),
            Event::CalledForHelp { monster } => by_monster(monster, "calls for help"),
            Event::Signalled { monster, signal } => {
                by_monster(monster, &format!("signals {signal}"))
            }
            Event::ClassChosen { player, class } => {
                (self.player(player), format!("takes the class {}", content.class_name(&class)))
            }
            Event::DuelAsked { player, with } => {
                (self.player(player), format!("challenges {} to a duel", self.player(with)))
            }
            Event::DuelAgreed { player, with, wait } => (
                self.player(player),
                format!("will duel {} in {} s", self.player(with), wait.to_seconds_ceil()),
            ),
            Event::DuelEnded { player, with, winner: Some(winner) } => {
                let loser = if winner == player { with } else { player };
                (self.player(winner), format!("wins the duel with {}", self.player(loser)))
            }
            Event::DuelEnded { player, with, winner: None } => (
                "the duel of".into(),
                format!("{} and {} is off", self.player(player), self.player(with)),
            ),
            Event::Capped { cap } => {
                ("the zone".into(), format!("is at its cap of {cap}, and drops some"))
            }
            _ => self.place_clause(event),
        }
    }
}
