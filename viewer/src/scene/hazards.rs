//! What combat puts in a zone beside units: warnings, lasting areas and projectiles.

use std::f32::consts::TAU;

use macroquad::math::{Affine3A, Vec2, Vec3};
use waystone_core::content::Side;
use waystone_core::{Footprint, GroundArea, Projectile, UnitId, View, Warning};

use super::interpolation::{Interpolator, Moment};
use super::{FrameMeshes, Marks};
use crate::gfx::{Camera, VisualRng, ease, hex, metres, rgb};
use crate::land::{Ground, flat};

const DANGER: Vec3 = hex(0xff3018);
/// For what cannot harm the one who is looking.
const HARMLESS: Vec3 = hex(0x80c8ff);
/// How many seconds the ground stays lit where a warning has landed.
const FLASH: f32 = 0.25;
/// How far above the ground projectiles fly.
const CHEST: f32 = 1.15;

/// The warnings in view, and those that have just landed, which a view no longer holds.
#[derive(Default)]
pub(super) struct Hazards(Vec<Warning>);

impl Hazards {
    /// `own` is the moment at which the player's own unit is shown.
    pub(super) fn advance(&mut self, view: &View, own: Moment) {
        let landed = |warning: &Warning| warning.lands <= own.tick;
        self.0.retain(|warning| landed(warning) && own.since(warning.lands) < FLASH);
        let fresh = Vec::from_iter(view.warnings().filter(|warning| !self.0.contains(warning)));
        self.0.extend(fresh);
    }

    pub(super) fn add_meshes(
        &self,
        meshes: &mut FrameMeshes,
        view: &View,
        camera: &Camera,
        clock: &Interpolator,
    ) {
        for (entity, area) in view.entities_of::<GroundArea>() {
            add_area(meshes, view, camera, clock.now, (entity.id().number, area));
        }
        let ground = Ground(&view.island);
        let mut marks = Marks::new(&mut meshes.decals, ground, camera.eye);
        for warning in self.0.iter().filter(|it| is_seen(camera, ground, it.footprint)) {
            let colour = if threatens(view, warning.caster) { DANGER } else { HARMLESS };
            let (footprint, late) = (warning.footprint, clock.own.since(warning.lands));
            if late > 0.0 {
                let lit = colour.lerp(Vec3::ONE, 0.5);
                marks.fill(footprint, 0.0..1.0, lit, 0.7 * (1.0 - late / FLASH));
            } else {
                let filled = clock.own.between(warning.shown, warning.lands);
                marks.fill(footprint, 0.0..filled, colour, 0.58);
                marks.fill(footprint, filled..1.0, colour, 0.2);
                marks.outline(footprint, colour, 0.95);
            }
        }
        for (_, projectile) in view.entities_of::<Projectile>() {
            add_projectile(meshes, view, camera, clock.now, projectile);
        }
    }
}

/// To an onlooker, everything is a danger to someone.
fn threatens(view: &View, source: Option<UnitId>) -> bool {
    match (source, view.my_unit()) {
        (Some(rival @ UnitId::Player(_)), Some(me)) => view.may_harm(rival, me),
        _ => true,
    }
}

fn is_seen(camera: &Camera, ground: Ground<'_>, footprint: Footprint) -> bool {
    let (centre, radius) = footprint.bounds();
    camera.sees(ground.surface(flat(centre)), metres(radius) + 2.0)
}

fn add_area(
    meshes: &mut FrameMeshes,
    view: &View,
    camera: &Camera,
    now: Moment,
    (number, lying): (u32, GroundArea),
) {
    let Some(area) = view.island.content().areas.get(&lying.area) else { return };
    let (ground, circle) =
        (Ground(&view.island), Footprint::Circle { centre: lying.at, radius: area.radius });
    if !is_seen(camera, ground, circle) {
        return;
    }
    let is_danger = area.aims_at == Side::Enemies && threatens(view, lying.source);
    let edge = if is_danger { DANGER } else { HARMLESS };
    let tint = area.tint.map_or(edge, rgb);
    let strength = 0.3 + 0.7 * ease(0.0, -0.5, now.since(lying.ends));
    let mut marks = Marks::new(&mut meshes.decals, ground, camera.eye);
    marks.fill(circle, 0.0..1.0, tint, strength * (0.55 + 0.06 * (now.seconds() * 5.0).sin()));
    marks.outline(circle, edge, strength * 0.9);

    // Sparks rise from it, which a warning's ground never has.
    let (radius, mut rng) = (metres(area.radius), VisualRng::new(number as i32, 1));
    for _ in 0..(radius * radius * 5.0).clamp(6.0, 80.0) as u32 {
        let out = Vec2::from_angle(rng.roll() * TAU) * radius * rng.roll().sqrt();
        let risen = (now.seconds() * 0.8 + rng.roll()).rem_euclid(1.0);
        let at = ground.surface(flat(lying.at) + out) + Vec3::Y * risen * 1.1;
        meshes.translucent.spot(tint.lerp(Vec3::ONE, 0.35), strength, |x, y| {
            at + (camera.right * x + camera.up * y * 1.6) * 0.2 * (1.0 - risen)
        });
    }
}

/// The ground that a projectile is over.
fn flown(projectile: &Projectile, now: Moment) -> Vec2 {
    let arrives = projectile.launched + projectile.lasts;
    flat(projectile.from).lerp(flat(projectile.to), now.between(projectile.launched, arrives))
}

/// A weapon's is a dart, and a skill's a ball in the skill's tint.
fn add_projectile(
    meshes: &mut FrameMeshes,
    view: &View,
    camera: &Camera,
    now: Moment,
    projectile: Projectile,
) {
    let (ground, place) = (Ground(&view.island), flown(&projectile, now));
    let behind = |metres: f32| {
        let back = (flat(projectile.from) - place).clamp_length_max(metres);
        ground.surface(place + back) + Vec3::Y * CHEST
    };
    let head = behind(0.0);
    if !camera.sees(head, 3.0) {
        return;
    }
    let skill = projectile.skill.and_then(|id| view.island.content().skills.get(&id));
    let colour = skill.map_or(hex(0xfff4d8), |skill| skill.look.tint.map_or(hex(0xffb040), rgb));
    let width = if skill.is_some() { 0.17 } else { 0.07 };
    meshes.solid.glowing(|mesh| match skill {
        Some(_) => mesh.ball(Affine3A::from_translation(head), width, 8, colour),
        None => {
            mesh.rod((behind(0.8), 0.025), (behind(0.2), 0.025), 4, hex(0x8a5a30));
            mesh.rod((behind(0.2), width), (head, 0.0), 4, colour);
        }
    });
    let (tail, halo) = (behind(2.2), width * 2.6);
    let across = (head - tail).cross(head - camera.eye).normalize_or_zero() * width;
    let trail = [(head - across, colour, 0.7), (head + across, colour, 0.7), (tail, colour, 0.0)];
    meshes.translucent.blend(&trail);
    meshes.translucent.spot(colour, 0.8, |x, y| head + (camera.right * x + camera.up * y) * halo);
    // Its shadow shows which ground it is over.
    meshes.decals.spot(Vec3::ZERO, 0.5, |x, z| ground.surface(place + Vec2::new(x, z) * 0.3));
}

#[cfg(test)]
mod tests {
    use waystone_core::{Atlas, Entity, Point, Realm, Scope, Tick, Ticks};

    use super::*;

    #[test]
    fn a_warning_is_full_at_the_players_own_tick_and_flashes_only_if_it_landed() {
        let game = waystone_content::parse(r#"land = [{ id = "field" }]"#).unwrap();
        let realm = Realm::new(Atlas::new(1, game).unwrap());
        let mut view = realm.zones().next().unwrap().view(None, Scope::Zone);
        let mut warning = Warning::default();
        (warning.shown, warning.lands, view.lead) = (Tick(10), Tick(30), Ticks(4));
        let (mut hazards, mut clock) = (Hazards::default(), Interpolator::default());
        let mut filled = |tick, is_in_view: bool| {
            view.tick = Tick(tick);
            view.entities =
                Vec::from_iter(is_in_view.then(|| Entity::new(1, Point::MIDDLE, &warning)));
            clock.advance(&view, view.own_tick(), 1.0);
            hazards.advance(&view, clock.own);
            Vec::from_iter(hazards.0.iter().map(|it| clock.own.between(it.shown, it.lands)))
        };
        assert_eq!(filled(16, true), [0.5]);
        assert!(filled(17, false).is_empty(), "the cast was broken off");
        assert_eq!(filled(26, true), [1.0]);
        assert_eq!(filled(27, true), [1.0], "it flashes");
        assert!(filled(40, false).is_empty());
    }

    #[test]
    fn a_projectile_is_where_the_rules_have_it_and_moves_between_ticks() {
        let mut shot = Projectile::default();
        (shot.to, shot.launched, shot.lasts) = (Point::metres(8, 0), Tick(10), Ticks(8));
        let at = |tick, fraction| flown(&shot, Moment { tick: Tick(tick), fraction });
        for tick in [10, 12, 18, 25] {
            assert_eq!(at(tick, 1.0), flat(shot.position(Tick(tick))));
        }
        assert_eq!(at(13, 0.5).x, 2.5);
    }
}
