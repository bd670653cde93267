//! Builds the meshes of the units, NPCs and piles that are in sight.

mod flourishes;

use macroquad::math::{Affine3A, Quat, Vec2, Vec3, vec3};
use waystone_core::content::{Content, FigureLook, ItemLook};
use waystone_core::inventory::Goods;
use waystone_core::{Pile, UnitId, View};

use super::{OnScreen, Scene, SceneObject, radians};
use crate::figure::{self, AnimationState, Outfit};
use crate::gfx::{Camera, Mesh, ease, hex, metres, rgb};
use crate::land::{Ground, flat};

/// Within this distance a figure has all its parts, as far as the budget goes.
const NEAR: f32 = 30.0;

/// Beyond this distance a figure would be a few pixels.
const FURTHEST: f32 = 150.0;

/// A unit or an NPC to draw.
struct FigureInstance<'a> {
    entity: SceneObject,
    foot: Vec3,
    yaw: f32,
    lift: f32,
    look: &'a FigureLook,
    outfit: Outfit,
    animation: AnimationState,
    held: [Option<&'a ItemLook>; 2],
}

pub(crate) fn look_of(view: &View, unit: UnitId) -> Option<&FigureLook> {
    Some(match unit {
        UnitId::Player(_) => &view.island.content().player_rules(view.details(unit).class).look,
        UnitId::Monster(id) => &view.monster(id)?.1.look,
    })
}

fn holds(look: &FigureLook) -> [Option<&ItemLook>; 2] {
    [look.holds.first(), look.holds.get(1)]
}

impl Scene {
    pub(super) fn add_figures(&mut self, view: &View, camera: &Camera, reach: f32) {
        let (ground, content) = (Ground(&view.island), view.island.content());
        let (reach, seconds) =
            (reach.min(FURTHEST + camera.fog_offset()), self.interpolator.now.seconds());
        let in_sight = |place: Vec2, height: f32| {
            let foot = ground.at(place);
            let centre = foot + Vec3::Y * height / 2.0;
            (foot.distance(camera.eye) < reach && camera.sees(centre, height)).then_some(foot)
        };
        let units = view.units.iter().filter_map(|unit| {
            let actor = self.interpolator.get(unit.id)?;
            let look = look_of(view, unit.id)?;
            Some(FigureInstance {
                entity: SceneObject::Unit(unit.id),
                foot: in_sight(actor.place, figure::height(look))?,
                yaw: actor.yaw,
                lift: actor.lift,
                look,
                outfit: Outfit::of(view, unit, look),
                animation: actor.animation,
                held: match unit.id {
                    UnitId::Player(_) => [unit.identity.main_hand, unit.identity.off_hand]
                        .map(|item| Some(&content.items.get(&item?)?.look)),
                    UnitId::Monster(_) => holds(look),
                },
            })
        });
        let npcs = view.island.npcs().iter().filter_map(|npc| {
            let kind = view.island.npc(npc.id)?.1;
            Some(FigureInstance {
                entity: SceneObject::Npc(npc.id),
                foot: in_sight(flat(npc.at), figure::height(&kind.look))?,
                yaw: radians(npc.yaw),
                lift: 0.0,
                look: &kind.look,
                outfit: Outfit::of_npc(kind),
                animation: AnimationState {
                    seconds: seconds + npc.id.0 as f32,
                    ..AnimationState::default()
                },
                held: holds(&kind.look),
            })
        });
        let mut instances: Vec<_> = units.chain(npcs).collect();
        let away = |instance: &FigureInstance<'_>| instance.foot.distance(camera.eye);
        // Those at the focus come first, so the player is always drawn in full detail.
        let order = |instance: &FigureInstance<'_>| {
            away(instance) + instance.foot.distance(camera.focus) * 1.5
        };
        instances.sort_by(|a, b| order(a).total_cmp(&order(b)));
        for (rank, instance) in instances.iter().enumerate() {
            let is_near = rank < self.settings.fine_figures
                && away(instance) < NEAR * figure::height(instance.look).max(1.8) / 1.8;
            self.add_figure(instance, ground, is_near);
            if let Some(unit) =
                instance.entity.unit().and_then(|id| view.unit(id)).filter(|_| is_near)
            {
                let at = Affine3A::from_rotation_translation(
                    Quat::from_rotation_y(instance.yaw),
                    instance.foot,
                );
                flourishes::add(
                    &mut self.meshes.translucent,
                    at,
                    (content, unit),
                    self.interpolator.now,
                );
            }
        }
        for (id, pile) in &view.piles {
            if let Some(foot) = in_sight(flat(pile.at), 1.0) {
                self.add_pile(pile, content, foot, seconds + id.0 as f32);
                self.shown.push(OnScreen::at(SceneObject::Pile(*id), foot, 0.5));
            }
        }
    }

    fn add_figure(&mut self, instance: &FigureInstance<'_>, ground: Ground<'_>, is_near: bool) {
        let FigureInstance { entity, foot, lift, look, ref animation, .. } = *instance;
        let place = Vec2::new(foot.x, foot.z);
        let (slope, meshes) = (ground.slope(place), &mut self.meshes);
        // The dead lie along the slope.
        let fallen = animation.dead.map_or(0.0, |dead| ease(0.0, 0.6, dead));
        let tilt = Quat::from_rotation_arc(
            Vec3::Y,
            vec3(-slope.x * fallen, 1.0, -slope.y * fallen).normalize(),
        );
        // The thrown tip backward.
        let turn = Quat::from_rotation_y(instance.yaw) * Quat::from_rotation_x(-0.45 * lift);
        let feet = foot + Vec3::Y * lift;
        let at = Affine3A::from_rotation_translation(tilt * turn, feet);
        let mut cast_shadow = |mesh: &Mesh, mark| {
            if is_near {
                meshes.shadows.shadow(mesh, mark, foot, slope);
            }
        };
        let mark = meshes.solid.mark();
        let (hands, height) = match self.models.get(look.model.as_ref()) {
            Some(loaded) => {
                let height = metres(look.height);
                (loaded.add(at * loaded.model.fit(height), animation, &mut cast_shadow), height)
            }
            None => {
                let hands = figure::draw(
                    &mut meshes.solid,
                    at,
                    (look, &instance.outfit),
                    animation,
                    is_near,
                );
                (hands, figure::height(look))
            }
        };
        for (hand, item) in hands.into_iter().zip(instance.held) {
            let Some((hand, item)) = hand.zip(item) else { continue };
            let hand = hand * Affine3A::from_scale(Vec3::splat(item.scale.0 as f32 / 1000.0));
            match self.models.get(item.model.as_ref()) {
                Some(loaded) => _ = loaded.add(hand, &AnimationState::default(), &mut cast_shadow),
                None => figure::held(&mut meshes.solid, hand, item),
            }
        }
        cast_shadow(&meshes.solid, mark);
        if !is_near {
            let spread = |x, z| ground.at(place + Vec2::new(x, z) * height * 0.4);
            meshes.decals.spot(Vec3::ZERO, 0.55, spread);
        }
        self.shown.push(OnScreen::at(entity, feet, height * (1.0 - 0.7 * fallen)));
    }

    fn add_pile(&mut self, pile: &Pile, content: &Content, foot: Vec3, seconds: f32) {
        const GOLD: Vec3 = hex(0xffd24a);
        let (mesh, at) = (&mut self.meshes.solid, Affine3A::from_translation(foot));
        match &pile.goods {
            Goods::Gold(_) => {
                for (east, south, height) in
                    [(0.0, 0.0, 0.2), (0.17, 0.06, 0.11), (-0.06, 0.17, 0.06)]
                {
                    let at = at * Affine3A::from_translation(vec3(east, 0.0, south));
                    mesh.lathe(at, 7, &[(0.09, 0.0), (0.09, height)], GOLD);
                }
            }
            Goods::Items(stack) => {
                let tint = content.items.get(&stack.item).and_then(|item| item.look.tint);
                let sack = [(0.15, 0.0), (0.23, 0.12), (0.17, 0.27), (0.06, 0.34), (0.12, 0.43)];
                mesh.lathe(at, 7, &sack, hex(0xb08a52));
                mesh.lathe(at, 7, &[(0.1, 0.31), (0.085, 0.36)], tint.map_or(GOLD, rgb));
            }
        }
        let glow = 0.3 + 0.1 * (seconds * 3.0).sin();
        for across in [Vec3::X * 0.1, Vec3::Z * 0.1] {
            self.meshes.translucent.blend(&[
                (foot - across, GOLD, glow),
                (foot + across, GOLD, glow),
                (foot + Vec3::Y * 1.8, GOLD, 0.0),
            ]);
        }
    }
}
