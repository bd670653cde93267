//! Getting about: through gates and doors, and to props.

use std::collections::{BTreeMap, VecDeque};
use std::fmt::Display;

use waystone_core::content::Barrier;
use waystone_core::{Content, LandId, Length, Point, Prop, PropKindId, Rect};

use super::{MOST_LINES, Mover};

/// How many doors are tried on the way to one place.
const MOST_DOORS: usize = 4;
/// How many props, or monsters, are tried for a way out.
pub(super) const MOST_TRIED: usize = 48;

/// A place as a scenario writes it.
pub(in crate::hunt) fn place(at: Point) -> String {
    let [x, z] = [at.x, at.z].map(|it| f64::from(it.to_millimetres() / 10) / 100.0);
    format!("{x}, {z}")
}

/// The lands on the shortest way, after the first, whatever their gates need.
pub(in crate::hunt) fn route(game: &Content, from: LandId, to: LandId) -> Vec<LandId> {
    let (mut ways, mut open) = (BTreeMap::from([(from, Vec::new())]), VecDeque::from([from]));
    while let Some(land) = open.pop_front() {
        for gate in game.gates.values().filter(|gate| gate.land == land) {
            let next = game.gates[&gate.twin].land;
            if !ways.contains_key(&next) {
                ways.insert(next, [&ways[&land][..], &[next]].concat());
                open.push_back(next);
            }
        }
    }
    ways.remove(&to).unwrap_or_default()
}

impl Mover<'_> {
    pub(super) fn travel(&mut self, to: LandId) -> Option<()> {
        for land in route(&self.game, self.zone()?.land(), to) {
            let gate = *self.zone()?.island().gates().iter().find(|gate| gate.leads_to == land)?;
            self.go(gate.at.into(), format_args!("land {land}"))?;
            (self.zone()?.land() == land).then_some(())?;
        }
        (self.zone()?.land() == to).then_some(())
    }

    /// Goes to the land that it is in if that is among `lands`, and else to any of them.
    pub(super) fn travel_to_any(&mut self, lands: Vec<LandId>) -> Option<()> {
        let here = self.zone()?.land();
        let land = if lands.contains(&here) { here } else { self.choose(lands)? };
        self.travel(land)
    }

    /// Runs to `goal`, which a line calls `words`, by way of any doors.
    pub(super) fn go(&mut self, goal: Rect, words: impl Display) -> Option<()> {
        let mut tried = Vec::new();
        while !self.has_a_way(goal)? {
            let zone = self.zone()?;
            let is_shut = |door: &&Prop| {
                door.is_door && zone.prop_state(door.id).is_some_and(|it| !it.is_open)
            };
            let is_usable = |door: &&Prop| self.game.props[&door.kind].on_use.is_some();
            let doors = zone.island().props().iter().filter(is_shut).filter(is_usable);
            let mut doors = Vec::from_iter(doors.filter(|door| !tried.contains(&door.id)).copied());
            doors.sort_by_key(|door| door.rect.centre().distance_squared(goal.centre()));
            let door =
                *doors.iter().take(12).find(|door| self.has_a_way(door.rect) == Some(true))?;
            tried.push(door.id);
            (tried.len() <= MOST_DOORS).then_some(())?;
            self.play(format_args!("run to prop {}", self.called(&door)?))?;
            self.play(format_args!("use prop {}", self.called(&door)?))?;
        }
        self.play(format_args!("run to {words}"))
    }

    pub(super) fn has_a_way(&self, goal: Rect) -> Option<bool> {
        Some(self.zone()?.terrain().waypoint(self.here()?, goal).1)
    }

    /// A prop's kind if that would mean it, since numbers change as a game does.
    fn called(&self, prop: &Prop) -> Option<String> {
        let (props, here) = (self.zone()?.island().props().iter(), self.here()?);
        let nearest = props
            .filter(|it| it.kind == prop.kind)
            .min_by_key(|it| it.rect.nearest(here).distance_squared(here));
        Some(if nearest?.id == prop.id { prop.kind.to_string() } else { prop.id.to_string() })
    }

    /// Goes to a prop of this kind, and returns what a line calls it.
    pub(super) fn go_to_prop(&mut self, kind: PropKindId) -> Option<String> {
        let rows = self.game.prop_spawns.iter().filter(|row| row.prop == kind);
        self.travel_to_any(rows.map(|row| row.land).collect())?;
        let props = self.zone()?.island().props().iter().filter(|prop| prop.kind == kind);
        let prop = self.choose(props.copied().collect())?;
        self.approach(&prop)
    }

    fn approach(&mut self, prop: &Prop) -> Option<String> {
        // Doors on the way may bring another of its kind nearer.
        let is_alone =
            self.zone()?.island().props().iter().filter(|it| it.kind == prop.kind).count() == 1;
        let name = if is_alone || self.has_a_way(prop.rect)? {
            self.called(prop)?
        } else {
            prop.id.to_string()
        };
        let goal = if prop.blocks == Barrier::NONE { prop.rect.centre().into() } else { prop.rect };
        self.go(goal, format_args!("prop {name}"))?;
        self.called(prop)
    }

    pub(super) fn use_any_prop(&mut self) -> Option<()> {
        let kinds = self.game.props.iter().filter(|(_, kind)| kind.on_use.is_some());
        let kind = self.choose(kinds.map(|(&id, _)| id).collect())?;
        self.use_prop(kind, 1, 0)
    }

    pub(super) fn tread_on_a_prop(&mut self) -> Option<()> {
        let kinds =
            self.game.props.iter().filter(|(_, kind)| !kind.rules.is_empty() || kind.is_door);
        let kind = self.choose(kinds.map(|(&id, _)| id).collect())?;
        self.go_to_prop(kind).map(drop)
    }

    pub(super) fn take_a_gate(&mut self) -> Option<()> {
        let gate = self.choose(self.zone()?.island().gates().to_vec())?;
        gate.needs.item.filter(|_| !self.one_in(3)).and_then(|item| self.obtain(item, 1, 1));
        self.travel(gate.leads_to)
    }

    /// Runs somewhere near, or anywhere in the land.
    pub(super) fn wander(&mut self) -> Option<()> {
        let (here, island) = (self.here()?, self.zone()?.island().clone());
        let (centre, radius) = match (self.rng.below(8), &island.land().map) {
            (0, _) => (island.land().start, island.land().relief.radius),
            (1..4, Some(map)) => {
                (map.rect().centre(), map.rect().size().x.max(map.rect().size().z).scaled(2, 3))
            }
            _ => (here, Length::metres(14)),
        };
        let mut places = std::iter::repeat_with(|| self.rng.point_near(centre, radius)).take(8);
        let to = places.find(|&to| island.terrain().reachable(to))?;
        self.go(to.into(), place(to))
    }

    /// Whether they get to the world's start.
    pub(in crate::hunt) fn go_home(&mut self) -> bool {
        let (land, start) = (self.game.world.start, self.game.start_of(self.game.world.start));
        self.lines_left = MOST_LINES;
        let mut arrives = || {
            self.get_up()?;
            self.travel(land)?;
            self.go(start.into(), place(start))?;
            (self.zone()?.land() == land && self.here()?.within(Length::metres(3), start))
                .then_some(())
        };
        arrives().is_some()
    }

    /// Uses or treads on each prop that does anything and is in reach, until `works`.
    pub(in crate::hunt) fn try_each_prop(&mut self, works: fn(&mut Self) -> bool) -> bool {
        let Some((zone, here)) = self.zone().zip(self.here()) else { return false };
        let does_anything = |prop: &&Prop| {
            let kind = &self.game.props[&prop.kind];
            kind.on_use.is_some() || !kind.rules.is_empty()
        };
        let mut props = Vec::from_iter(zone.island().props().iter().filter(does_anything).copied());
        props.sort_by_key(|prop| prop.rect.centre().distance_squared(here));
        props.iter().take(MOST_TRIED).any(|prop| {
            let act = |it: &mut Self| {
                // A lever may be in reach over a fence.
                let name = it.approach(prop).or_else(|| {
                    it.play(format_args!("run to prop {}", prop.id)).map(|()| prop.id.to_string())
                })?;
                it.play(format_args!("use prop {name}"))
            };
            self.attempt(act, works)
        })
    }

    /// Waits for the longest that any door or status of the game takes to undo itself, up to an hour.
    pub(in crate::hunt) fn try_waiting(&mut self, works: fn(&mut Self) -> bool) -> bool {
        let doors = self.game.props.values().filter_map(|kind| kind.on_use.as_ref()?.respawn);
        let longest = doors.chain(self.game.statuses.values().filter_map(|it| it.lasts)).max();
        let seconds = longest.map_or(0, |it| it.to_millis() / 1_000).clamp(60, 3_600) + 1;
        self.attempt(|it| it.play(format_args!("wait {seconds}s")), works)
    }
}
