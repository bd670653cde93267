//! What has happened so far, as far as conditions can ask.

use std::collections::BTreeMap;
use std::sync::Arc;

use waystone_core::content::Shape;
use waystone_core::{
    Action, Event, Length, MonsterId, MonsterKindId, Name, PlayerId, Point, Ratio, Realm,
    RealmEvent, TICKS_PER_SECOND, Tick, Ticks, Unit, UnitId, Zone, ZoneId,
};

use super::invariants::Invariants;
use super::pattern::{Matches, Pattern};
use crate::story::tell;

/// A monster that has had this long beside a player, and hit nobody, could not fight back.
const TIME_TO_ANSWER: Ticks = Ticks::from_millis(5_000);
/// The most that it is allowed in all, if it had far to come or was held off. Longer is a stun-lock.
const TIME_WHEN_HINDERED: Ticks = Ticks::from_millis(15_000);
/// One who keeps within this of a place is standing still, and not outrunning the monster.
const STANDING: Length = Length::metres(2);
/// For this long, a setback is offered as the cause of a line that is not met.
const SHORTLY: Ticks = Ticks::from_millis(30_000);

#[derive(Clone, Default)]
pub(super) struct Tally {
    patterns: Arc<[Pattern]>,
    /// For each pattern.
    pub(super) matches: Vec<Matches>,
    pub(super) invariants: Invariants,
    /// Anyone's, the operator's included.
    last_refusal: Option<(Tick, String)>,
    /// When each player last died, was refused or broke off work, and that in words.
    setbacks: BTreeMap<Name, (Tick, String)>,
    players: BTreeMap<Name, Score>,
    bouts: BTreeMap<(ZoneId, MonsterId), Bout>,
    /// When a player was last hit.
    last_hurt: Option<Tick>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Score {
    pub(super) kills: u32,
    pub(super) deaths: u32,
    pub(super) unanswered_kills: u32,
    /// The first of those, and why the monster did not answer.
    pub(super) first_unanswered: Option<(MonsterKindId, &'static str)>,
    pub(super) last_blow: Tick,
}

/// A monster's fight, since it was last at home.
#[derive(Clone, Copy, Default)]
struct Bout {
    is_chasing: bool,
    has_attacked: bool,
    /// When it was first hit, and from where.
    first_blow: Option<(Tick, Point)>,
    /// How long it would then have taken to run there.
    approach: Ticks,
    /// Whether it has been rooted, slowed, stunned or pushed, or has fled.
    was_hindered: bool,
}

impl Tally {
    pub(super) fn new(patterns: Vec<Pattern>) -> Self {
        Self {
            matches: vec![Matches::default(); patterns.len()],
            patterns: patterns.into(),
            ..Self::default()
        }
    }

    pub(super) fn of(&self, name: Name) -> Score {
        self.players.get(&name).copied().unwrap_or_default()
    }

    /// Call after each step.
    pub(super) fn watch(&mut self, realm: &Realm) {
        for happened in realm.events() {
            self.invariants.post(&happened.event);
            self.note_setback(realm, happened);
            if !self.patterns.is_empty() {
                let (text, gist) = (tell(realm, happened), as_a_death(realm, happened));
                for (matches, pattern) in self.matches.iter_mut().zip(&*self.patterns) {
                    matches.add(pattern, realm.tick(), &text, gist.as_deref());
                }
            }
            self.follow_fights(realm, happened);
        }
    }

    /// The usual reasons why a line about `player`, or about nobody, is not met, as clauses to add.
    pub(super) fn causes(&self, player: Option<Name>, now: Tick) -> String {
        let theirs = self.setbacks.iter().filter(|it| player.is_none_or(|name| name == *it.0));
        let (last, refusal) = (theirs.map(|it| it.1).max(), self.last_refusal.as_ref());
        let setback = last.filter(|&it| now.since(it.0) <= SHORTLY && Some(it) != refusal);
        let setback = setback.map(|(tick, text)| format!("; shortly before, t={tick} {text}"));
        let refusal = refusal.map(|(tick, text)| format!("; the last refusal was t={tick} {text}"));
        setback.into_iter().chain(refusal).collect()
    }

    fn note_setback(&mut self, realm: &Realm, happened: &RealmEvent) {
        let (player, is_refusal) = match happened.event {
            Event::Refused { player, .. } => (player, true),
            Event::Barred { player, .. } => (Some(player), true),
            Event::Died { unit: UnitId::Player(player), .. }
            | Event::WorkStopped { player, .. } => (Some(player), false),
            _ => return,
        };
        let setback = (realm.tick(), tell(realm, happened));
        if is_refusal {
            self.last_refusal = Some(setback.clone());
        }
        self.setbacks.extend(player.and_then(|id| realm.name(id)).map(|name| (name, setback)));
    }

    fn follow_fights(&mut self, realm: &Realm, happened: &RealmEvent) -> Option<()> {
        use UnitId::{Monster, Player};
        let (zone, now) = (realm.zone(happened.zone?)?, realm.tick());
        match happened.event {
            Event::Engaged { monster, .. } => self.bout(zone, monster).is_chasing = true,
            Event::GaveUp { monster } => self.bout(zone, monster).is_chasing = false,
            Event::Swung { unit: Monster(monster), .. } => {
                self.bout(zone, monster).has_attacked = true
            }
            Event::CameHome { monster }
            | Event::Revived { monster }
            | Event::Despawned { monster, .. } => {
                self.bouts.remove(&(zone.id(), monster));
            }
            Event::StatusApplied { unit: Monster(monster), status, .. } => {
                let status = zone.island().content().statuses.get(&status)?;
                let is_slowing = status.pace.is_some_and(|pace| pace < Ratio::ONE);
                self.bout(zone, monster).was_hindered |=
                    is_slowing || status.blocks.moving || status.blocks.acting;
            }
            Event::KnockedBack { monster, .. }
            | Event::Fled { monster }
            | Event::Shoved { unit: Monster(monster), .. }
            | Event::Thrown { unit: Monster(monster), .. } => {
                self.bout(zone, monster).was_hindered = true
            }
            Event::Hit { target: Player(_), .. } => self.last_hurt = Some(now),
            Event::Hit { instigator: by @ Player(player), target: Monster(monster), .. } => {
                let from = zone.unit(by)?.body.position;
                let (bout, it) = (self.bout(zone, monster), zone.unit(Monster(monster))?);
                if bout.first_blow.is_none() {
                    let gap = it.body.position.distance(from).to_millimetres();
                    let run = zone.monster(monster)?.1.pace.run.to_millimetres();
                    bout.approach = Ticks((gap / (run / TICKS_PER_SECOND as i32).max(1)) as u32);
                    bout.first_blow = Some((now, from));
                }
                self.score(realm, player)?.last_blow = now;
            }
            Event::Died { unit: Player(player), .. } => self.score(realm, player)?.deaths += 1,
            Event::Died { unit: Monster(monster), killer: Player(player) } => {
                let unanswered =
                    zone.monster_kind(monster).zip(self.why_unanswered(zone, monster, player, now));
                let score = self.score(realm, player)?;
                score.kills += 1;
                score.unanswered_kills += u32::from(unanswered.is_some());
                score.first_unanswered = score.first_unanswered.or(unanswered);
            }
            _ => {}
        }
        None
    }

    /// Why a monster that pays could not have fought back, if it could not. One that was only outmatched,
    /// or caught in a blast that was not aimed at it, could.
    fn why_unanswered(
        &self,
        zone: &Zone,
        monster: MonsterId,
        killer: PlayerId,
        now: Tick,
    ) -> Option<&'static str> {
        let (bout, (home, kind)) =
            self.bouts.get(&(zone.id(), monster)).zip(zone.monster(monster))?;
        let (began, stood) = bout.first_blow?;
        if self.last_hurt >= Some(began) || kind.experience == 0 && kind.loot.is_empty() {
            return None;
        }
        let (killer, there) = (
            zone.unit(UnitId::Player(killer))?,
            zone.unit(UnitId::Monster(monster))?.body.position,
        );
        let here = killer.body.position;
        let was_warned = began < now || is_striking_one(zone, &killer) == Some(true);
        if !bout.has_attacked && !bout.is_chasing && was_warned && !home.within(kind.leash, here) {
            Some("it does not turn on someone outside its leash")
        } else if !bout.has_attacked && !zone.terrain().waypoint(there, here).1 {
            Some("it has no way to them")
        } else {
            let allowed = match bout.was_hindered {
                true => TIME_WHEN_HINDERED,
                false => TIME_WHEN_HINDERED.min(Ticks(TIME_TO_ANSWER.0 + bout.approach.0)),
            };
            let had_time = now.since(began) >= allowed && here.within(STANDING, stood);
            had_time.then_some("they stand still, and it has time to reach them but lands no blow")
        }
    }

    fn bout(&mut self, zone: &Zone, monster: MonsterId) -> &mut Bout {
        self.bouts.entry((zone.id(), monster)).or_default()
    }

    fn score(&mut self, realm: &Realm, player: PlayerId) -> Option<&mut Score> {
        Some(self.players.entry(realm.name(player)?).or_default())
    }
}

/// A kill, told as that its victim dies.
fn as_a_death(realm: &Realm, happened: &RealmEvent) -> Option<String> {
    let Event::Died { unit, .. } = happened.event else { return None };
    let event = Event::Died { unit, killer: unit };
    Some(tell(realm, &RealmEvent { zone: happened.zone, event }))
}

/// Whether a player's blow at a single unit lands in this tick.
fn is_striking_one(zone: &Zone, player: &Unit) -> Option<bool> {
    let Action::Swing { started, lands, skill, .. } = player.condition.action else { return None };
    let content = zone.island().content();
    let is_at_one = match skill {
        Some(id) => content.skills[&id]
            .all_steps()
            .all(|it| matches!(it.shape, Shape::Unit | Shape::Caster)),
        None => !zone.sheet(player.id.player()?)?.stats(content).weapon.is_ranged(),
    };
    Some(is_at_one && started + lands == zone.tick())
}
