//! Keeps walls and roofs from hiding the camera's focus, and the foes near it.
//!
//! The camera itself never moves for a wall, so it cannot jitter. Walls sink and roofs fade, quickly
//! when they hide someone, and they come back only after a while in which they hide nobody.

use std::collections::{BTreeMap, BTreeSet};

use macroquad::math::{Vec3, Vec3Swizzles};
use waystone_core::{UnitId, View};

use super::interpolation::Interpolator;
use crate::gfx::{Bounds, Camera, Cut, ease};
use crate::land::{BuildingId, Ground, Tiles, point};

/// Monsters this near the focus, with no wall between, are kept in sight.
const MELEE: f32 = 7.0;
/// The target is kept in sight within this distance of the focus.
const RANGED: f32 = 25.0;
/// In seconds: how long a wall takes to sink, how long it stays down, and how long it takes to rise.
const SINKS: f32 = 0.12;
const LINGERS: f32 = 0.6;
const RISES: f32 = 0.4;

/// How far something has got out of the way.
#[derive(Clone, Copy, Default)]
struct Fade {
    share: f32,
    /// Seconds since it was last in the way.
    clear_for: f32,
}

impl Fade {
    /// Returns whether any of it is still out of the way.
    fn step(&mut self, is_in_the_way: bool, passed: f32) -> bool {
        self.clear_for = if is_in_the_way { 0.0 } else { self.clear_for + passed };
        let change = if self.clear_for < LINGERS { passed / SINKS } else { -passed / RISES };
        self.share = (self.share + change).clamp(0.0, 1.0);
        self.share > 0.0
    }
}

/// Someone to keep in sight, and where they stand. None is the focus, which may be bare ground.
pub(super) type Subject = (Option<UnitId>, Vec3);

#[derive(Default)]
pub(super) struct Cutaway {
    cuts: BTreeMap<Option<UnitId>, (Vec3, Fade)>,
    roofs: BTreeMap<BuildingId, Fade>,
    has_begun: bool,
}

/// The focus, the target, and then the nearest monsters.
pub(super) fn subjects(view: &View, actors: &Interpolator, camera: &Camera) -> Vec<Subject> {
    let (ground, focus, target) = (Ground(&view.island), camera.focus.xz(), view.picked());
    let foes = view.units.iter().filter(|unit| unit.is_alive()).filter_map(|unit| {
        let place = actors.get(unit.id)?.place;
        let (away, is_target) = (place.distance(focus), Some(unit.id) == target);
        let is_near = || {
            unit.id.monster().is_some()
                && away < MELEE
                && !view.is_screened(point(focus), unit.body.position, false)
        };
        let rank = if is_target { 0.0 } else { away };
        (is_target && away < RANGED || is_near()).then(|| (rank, (Some(unit.id), ground.at(place))))
    });
    let mut foes = Vec::from_iter(foes);
    foes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let foes = foes.into_iter().map(|(_, subject)| subject);
    [(None, ground.surface(focus))].into_iter().chain(foes).take(Cut::MOST - 2).collect()
}

impl Cutaway {
    /// Moves on by `passed` seconds. `screens` are the props and structures that are like walls.
    pub(super) fn update(
        &mut self,
        (tiles, ground): (&Tiles, Ground<'_>),
        screens: &[Bounds],
        (camera, subjects): (&Camera, &[Subject]),
        passed: f32,
    ) {
        // A first frame may be the only one, in a screenshot.
        let passed = if std::mem::replace(&mut self.has_begun, true) { passed } else { SINKS };
        let is_hidden = |foot: Vec3| {
            let is_blocked = |side: f32| {
                let eye = camera.eye + camera.right * side * 0.7;
                let knee = foot + Vec3::Y * (Cut::STUB + 0.1) + camera.right * side * 0.15;
                let chest = knee + Vec3::Y;
                [knee, chest].into_iter().any(|at| {
                    tiles.hides(ground, at, eye) || screens.iter().any(|it| it.is_between(at, eye))
                })
            };
            tiles.building(foot.xz()).is_some() || [-1.0, 0.0, 1.0].into_iter().any(is_blocked)
        };
        let mut hidden = BTreeSet::new();
        for &(id, foot) in subjects {
            if is_hidden(foot) {
                hidden.insert(id);
                self.cuts.entry(id).or_default();
            }
            self.cuts.entry(id).and_modify(|cut| cut.0 = foot);
        }
        self.cuts.retain(|id, (_, fade)| fade.step(hidden.contains(id), passed));

        // A roof goes with the walls that hold it up.
        let places = self.cuts().flat_map(|cut| Vec::from_iter(cut.places(camera.eye)));
        let feet = subjects.iter().map(|subject| subject.1.xz());
        let lifted = BTreeSet::from_iter(places.chain(feet).filter_map(|at| tiles.building(at)));
        lifted.iter().for_each(|&id| _ = self.roofs.entry(id).or_default());
        self.roofs.retain(|id, fade| fade.step(lifted.contains(id), passed));
    }

    /// The deepest come first.
    pub(super) fn cuts(&self) -> impl Iterator<Item = Cut> + use<> {
        let cut = |&(foot, fade): &(Vec3, Fade)| Cut { foot, depth: ease(0.0, 1.0, fade.share) };
        let mut cuts = Vec::from_iter(self.cuts.values().map(cut));
        cuts.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        cuts.into_iter().take(Cut::MOST)
    }

    /// From 0, for a roof that is gone, to 1.
    pub(super) fn opacity(&self, roof: BuildingId) -> f32 {
        1.0 - self.roofs.get(&roof).map_or(0.0, |fade| fade.share)
    }
}

#[cfg(test)]
mod tests {
    use macroquad::math::vec2;

    use super::*;
    use crate::gfx::Orbit;
    use crate::land::tests::{HOUSE, mapped};

    #[test]
    fn a_roof_goes_for_someone_in_or_behind_its_house_and_does_not_flicker_at_the_corner() {
        let island = mapped(HOUSE, 0);
        let (tiles, ground) = (Tiles::of(&island), Ground(&island));
        let (house, mut cutaway) = (tiles.building(vec2(0.0, 0.0)).unwrap(), Cutaway::default());
        // The camera is to the south. Returns the roof's opacity, and how many cuts there are.
        let mut stand = |east: f32, south: f32, frames: u32| {
            let foot = ground.at(vec2(east, south));
            let camera = Orbit::default().camera(foot + Vec3::Y * 1.6, 1.7, |_| 0.0);
            for _ in 0..frames {
                cutaway.update((&tiles, ground), &[], (&camera, &[(None, foot)]), 0.05);
            }
            (cutaway.opacity(house), cutaway.cuts().count())
        };
        assert_eq!(stand(0.0, 6.0, 1), (1.0, 0), "in front");
        assert_eq!(stand(5.0, 0.0, 9), (1.0, 0), "beside");
        assert_eq!(stand(0.0, 0.0, 3), (0.0, 1), "inside");
        assert_eq!(stand(0.0, 6.0, 60), (1.0, 0), "out again");
        assert_eq!(stand(0.0, -5.0, 3), (0.0, 1), "behind");
        for east in [5.0, 2.0, 5.0, 2.0] {
            assert_eq!(stand(east, -5.0, 4), (0.0, 1), "stepping in and out of its cover");
        }
    }
}
