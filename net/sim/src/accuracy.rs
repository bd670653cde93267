//! Compares what clients draw with the server's state.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use hdrhistogram::Histogram;
use waystone_core::{Angle, Length, Motion, PlayerId, Realm, Scope, Unit, UnitId, View};

const NEAR: Length = Length::metres(20);
const MIDDLE: Length = Length::metres(44);
/// How far out a unit is taken to be when a client lacks it, and at most.
const MISSING: Length = Length::metres(20);
/// How many ticks of the server's state are kept.
const MEMORY: usize = 64;

/// Another player's new heading or gait, which a client has yet to draw.
struct Decision {
    course: (Angle, Motion),
    made: Duration,
}

/// A client whose views are examined.
struct Watched {
    /// What it last drew.
    view: View,
    unseen: BTreeMap<UnitId, Vec<Decision>>,
}

pub(crate) struct Accuracy {
    /// The newest comes first.
    truth: VecDeque<Realm>,
    watched: BTreeMap<PlayerId, Watched>,
    /// How far out units were drawn: within 20 m, within 44 m, and in the rest of a client's cells.
    pub(crate) errors_mm: [Histogram<u64>; 3],
    /// From the tick of a decision within 20 m to the first view that shows it, or a later one.
    pub(crate) decisions_ms: Histogram<u64>,
    pub(crate) blinks: u64,
}

pub(crate) fn histogram() -> Histogram<u64> {
    Histogram::new(3).expect("the precision is fixed")
}

fn course(unit: &Unit) -> (Angle, Motion) {
    (unit.body.yaw, unit.body.motion)
}

impl Accuracy {
    pub(crate) fn new() -> Self {
        Self {
            truth: VecDeque::new(),
            watched: BTreeMap::new(),
            errors_mm: [(); 3].map(|()| histogram()),
            decisions_ms: histogram(),
            blinks: 0,
        }
    }

    /// The server's newest state, once there is enough of its past to compare views with.
    pub(crate) fn newest(&self) -> Option<&Realm> {
        self.truth.front().filter(|_| self.truth.len() == MEMORY)
    }

    /// Takes the realm that the server has just stepped.
    pub(crate) fn on_tick(&mut self, realm: &Realm, now: Duration) {
        for (&me, watched) in &mut self.watched {
            let near =
                realm.view(me, Scope::Within(NEAR)).filter(|it| it.zone == watched.view.zone);
            let before = self.truth.front().and_then(|before| before.zone(watched.view.zone));
            for unit in near.iter().flat_map(|near| &near.units) {
                let was = before.and_then(|zone| zone.unit(unit.id));
                let is_other = matches!(unit.id, UnitId::Player(id) if id != me);
                if is_other && was.is_some_and(|was| course(&was) != course(unit)) {
                    let decision = Decision { course: course(unit), made: now };
                    watched.unseen.entry(unit.id).or_default().push(decision);
                }
            }
        }
        self.truth.truncate(MEMORY - 1);
        self.truth.push_front(realm.clone());
    }

    /// Takes what a client draws of an open land, at each of its ticks.
    pub(crate) fn on_view(&mut self, view: View, now: Duration) {
        let Some(me) = view.me.as_ref().map(|me| me.id) else { return };
        let last = self.watched.remove(&me).filter(|last| last.view.zone == view.zone);
        let Some(Watched { view: last, mut unseen }) = last else {
            self.watched.insert(me, Watched { view, unseen: BTreeMap::new() });
            return;
        };
        // The server has simulated the last view's tick by now.
        self.compare(me, &last);
        let vanished = last.units.iter().filter(|unit| view.unit(unit.id).is_none());
        let stayed = |unit: &&Unit| self.truth.iter().all(|realm| sees(realm, me, unit.id));
        self.blinks += vanished.filter(stayed).count() as u64;
        unseen.retain(|&id, decisions| {
            let Some(drawn) = view.unit(id).map(course) else { return false };
            let seen = decisions.iter().position(|decision| decision.course == drawn);
            for decision in decisions.drain(..seen.map_or(0, |seen| seen + 1)) {
                _ = self.decisions_ms.record((now - decision.made).as_millis() as u64);
            }
            !decisions.is_empty()
        });
        self.watched.insert(me, Watched { view, unseen });
    }

    fn compare(&mut self, me: PlayerId, drawn: &View) {
        let realm = self.truth.iter().find(|realm| realm.tick() == drawn.tick);
        let truth =
            realm.and_then(|it| it.view(me, Scope::Cells)).filter(|it| it.zone == drawn.zone);
        let Some((truth, eye)) =
            truth.as_ref().and_then(|it| Some((it, it.my_unit()?.body.position)))
        else {
            return;
        };
        for unit in truth.units.iter().filter(|unit| unit.id != UnitId::Player(me)) {
            let place = unit.body.position;
            let error = drawn.unit(unit.id).map_or(MISSING, |it| it.body.position.distance(place));
            let band = [NEAR, MIDDLE].iter().filter(|&&range| !eye.within(range, place)).count();
            _ = self.errors_mm[band].record((error.min(MISSING).to_metres() * 1e3).ceil() as u64);
        }
    }
}

fn sees(realm: &Realm, me: PlayerId, other: UnitId) -> bool {
    let place = |unit| Some(realm.zone_of(me)?.unit(unit)?.body.position);
    place(UnitId::Player(me)).zip(place(other)).is_some_and(|(eye, at)| Scope::Cells.holds(eye, at))
}
