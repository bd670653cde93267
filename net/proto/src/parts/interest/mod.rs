//! What one client knows of a scene, and whether any of what it lacks is news.
//!
//! Most records are sent once. Only if a part is lost are its things sent again, as they are by then.

mod write;

use std::collections::VecDeque;

use waystone_core::{Length, PlayerId, Point, Tick, UnitId};

use super::in_flight::{InFlight, Other, Sent};
use super::knowledge::Knowledge;
use super::map::Area;
use super::record::Key;
use super::scene::Scene;
use super::slots::{BLOCK, Slots};
use super::survey::Survey;
use crate::prefetch::prefetch;

/// What is this near is sent in the tick that it changes.
const NEAR_METRES: usize = 20;
/// Events are sent from this far, and what is within it gets most of the allowance.
const MIDDLE_METRES: usize = 44;

#[derive(Debug)]
pub(crate) struct Interest {
    me: PlayerId,
    /// The player's slot and place, unless they are not in the scene.
    own: Option<(usize, Point)>,
    knowledge: Vec<Knowledge>,
    /// What has left the view, and the slot that it had.
    gone: VecDeque<(Key, u32)>,
    in_flight: InFlight,
    /// The newest acknowledgement, until the next tick takes it in.
    acknowledged: Option<(Tick, u32)>,
    /// The newest part that is known to have arrived.
    heard: Tick,
    /// The first tick whose events have not been offered.
    unwritten: Tick,
    rations: write::Rations,
    survey: Survey,
}

impl Interest {
    /// For a visit that begins at `now`.
    pub(crate) fn new(me: PlayerId, now: Tick) -> Self {
        Self {
            me,
            own: None,
            knowledge: Vec::new(),
            gone: VecDeque::new(),
            in_flight: InFlight::default(),
            acknowledged: None,
            heard: Tick(0),
            unwritten: now,
            rations: write::Rations::new(),
            survey: Survey::default(),
        }
    }

    /// Hears which parts the client applied. It is taken in at the next tick, which reads the same
    /// memory anyway.
    pub(crate) fn acknowledge(&mut self, applied: Tick, missed: u32) {
        self.acknowledged = Some((applied, missed));
    }

    /// Prefetches the heap data that a tick will read.
    pub(crate) fn prefetch(&self) {
        prefetch(&self.knowledge[..]);
        self.in_flight.prefetch();
    }

    /// Notes what changed in the scene. It must be called at every tick.
    pub(crate) fn observe(&mut self, scene: &Scene) {
        self.settle(scene);
        let had = self.own.map_or(0, |(slot, _)| slot);
        let slot = scene.find(Key::Unit(UnitId::Player(self.me)), had);
        self.own = slot.map(|slot| (slot, scene.things[slot].position));
        let Some((_, eye)) = self.own else { return };
        self.survey.observe(&scene.fixtures, eye);
        self.knowledge.resize(scene.blocks(), Knowledge::default());
        let cells = scene.map.cells(eye);
        for (block, (known, changes)) in self.knowledge.iter_mut().zip(&scene.changes).enumerate() {
            let left = known.observe(cells.slots(block), changes);
            if !left.is_empty() {
                self.gone
                    .extend(left.iter(block).map(|slot| (scene.things[slot].key, slot as u32)));
            }
        }
    }

    /// Whether the player would be the worse for a tick with no part. What is far can wait, and so
    /// can the middle distance while it is rationed, since it then waits its turn anyway.
    pub(crate) fn has_news(&self, scene: &Scene) -> bool {
        let Some((_, eye)) = self.own else { return false };
        let is_near = |place: Point| eye.within(Length::metres(NEAR_METRES as i16), place);
        let is_any_near = |(block, due): (usize, Slots)| {
            !due.is_empty() && due.iter(block).any(|slot| is_near(scene.things[slot].position))
        };
        if self.due_in(&scene.map.around(eye, NEAR_METRES)).any(is_any_near) {
            return true;
        }
        let (middle, may_wait) = (scene.map.around(eye, MIDDLE_METRES), self.rations.is_short);
        let cannot_wait = |block: usize| if may_wait { scene.pressing[block] } else { Slots::ALL };
        let mut events = scene.events.since(scene.tick).filter(|it| it.is_for(self.me, &middle));
        events.any(|event| !may_wait || event.is_urgent || is_near(event.at))
            || scene.vanished.iter().any(|&place| middle.holds(place))
            || self.survey.has_due()
            || (!may_wait || scene.has_pressing)
                && self.due_in(&middle).any(|(block, due)| !(due & cannot_wait(block)).is_empty())
    }

    /// What is due in `area`, by block.
    #[inline]
    fn due_in(&self, area: &Area<'_>) -> impl Iterator<Item = (usize, Slots)> {
        let blocks = self.knowledge.iter().enumerate();
        blocks.map(|(block, known)| (block, known.due() & area.slots(block)))
    }

    /// The client drops any part that is overtaken, so a gap is a loss.
    fn settle(&mut self, scene: &Scene) {
        let Some((applied, missed)) = self.acknowledged.take() else { return };
        while let Some(age) = self.in_flight.oldest().and_then(|sent| applied.0.checked_sub(sent.0))
        {
            self.settle_oldest(scene, age < 32 && missed >> age & 1 == 0);
        }
    }

    fn settle_oldest(&mut self, scene: &Scene, arrived: bool) {
        let Some((tick, things, others)) = self.in_flight.pop() else { return };
        if arrived {
            self.heard = tick;
        }
        things.for_each(|Sent { slot, records }| {
            let slot = slot as usize;
            let known = &mut self.knowledge[slot / BLOCK];
            if arrived {
                known.arrived(slot, records, scene.moved_at[slot] <= tick);
            } else {
                known.lost(slot, records, matches!(scene.things[slot].key, Key::Unit(_)));
            }
        });
        others.for_each(|other| match other {
            Other::Fixture(plot, id) => self.survey.settle(plot, id, tick, arrived),
            Other::Gone(key, slot) => self.gone.extend((!arrived).then_some((key, slot))),
        });
    }
}

#[cfg(test)]
mod tests {
    use waystone_core::{
        Angle, Atlas, Character, ClassId, Edit, Entity, EntityClass, Gait, Input, Intent, Realm,
        ZoneId,
    };

    use super::*;

    const ME: PlayerId = PlayerId(1);
    const OTHER: PlayerId = PlayerId(2);

    #[derive(serde::Serialize, serde::Deserialize)]
    struct Banner;

    impl EntityClass for Banner {
        const CLASS: ClassId = ClassId::FIRST_FREE;
    }

    /// Whether an input is news with allowance to spare, and with none. It is given the zone, and the
    /// place of another player who is so many metres away.
    fn is_news(metres: i16, input: impl Fn(ZoneId, Point) -> Input) -> [bool; 2] {
        let game = "land = [{ id = \"yard\", radius = 100, hills = 0, woods = 0 }]";
        let mut realm = Realm::new(Atlas::new(1, waystone_content::parse(game).unwrap()).unwrap());
        let (land, there) = (realm.atlas().content().world.start, Point::metres(metres - 30, 0));
        let join = |player: PlayerId, name: &str, place: Point| {
            let character = Character::new(name.parse().unwrap()).placed(land, place);
            Input::Join(player, Box::new(character))
        };
        realm.step(&[join(ME, "me", Point::metres(-30, 0)), join(OTHER, "other", there)]);
        let (mut scene, mut interest) = (Scene::default(), Interest::new(ME, realm.tick()));
        for _ in 0..5 {
            realm.step(&[]);
            scene.update(realm.zone_of(ME).unwrap(), realm.tick());
            interest.observe(&scene);
            interest.write(&scene, 1, &mut Vec::new());
        }
        let input = input(realm.zone_of(ME).unwrap().id(), there);
        realm.step(&[input]);
        scene.update(realm.zone_of(ME).unwrap(), realm.tick());
        interest.observe(&scene);
        [false, true].map(|is_short| {
            interest.rations.is_short = is_short;
            interest.has_news(&scene)
        })
    }

    #[test]
    fn a_turn_in_the_middle_distance_is_no_news_while_the_allowance_is_short() {
        let turn =
            |_: ZoneId, _: Point| Input::Intent(OTHER, Intent::going(Gait::Walk, Angle::SOUTH));
        assert_eq!(is_news(10, turn), [true, true]);
        assert_eq!(is_news(30, turn), [true, false]);
        assert_eq!(is_news(60, turn), [false, false]);
    }

    #[test]
    fn a_pressing_entity_or_a_vanishing_there_is_news_even_so() {
        let banner = |zone: ZoneId, place: Point| {
            Input::Edit(zone, Box::new(Edit::Place(Entity::new(1, place, &Banner))))
        };
        assert_eq!(is_news(30, banner), [true, true]);
        assert_eq!(is_news(30, |_, _| Input::Leave(OTHER)), [true, true]);
    }
}
