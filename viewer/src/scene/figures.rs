//! Models the units, NPCs and piles that are in sight.

use macroquad::math::{Affine3A, Quat, Vec2, Vec3, vec3};
use waystone_core::content::{Content, FigureLook};
use waystone_core::inventory::Goods;
use waystone_core::{ItemId, Pile, UnitId, View};

use super::{Scene, Shown, Thing, radians};
use crate::figure::{self, Dress, Stance};
use crate::gfx::{Camera, Mesh, ease, hex, metres, rgb};
use crate::land::{Ground, flat};

/// Within this distance a figure has all its parts, as far as the budget goes.
const NEAR: f32 = 30.0;

/// Beyond this distance a figure would be a few pixels.
const FURTHEST: f32 = 150.0;

/// Someone to draw.
struct Extra<'a> {
    thing: Thing,
    foot: Vec3,
    yaw: f32,
    look: &'a FigureLook,
    dress: Dress,
    stance: Stance,
    held: [Option<ItemId>; 2],
}

impl Scene {
    pub(super) fn add_figures(&mut self, view: &View, camera: &Camera, reach: f32) {
        let (ground, content) = (Ground(&view.island), view.island.content());
        let (reach, seconds) = (reach.min(FURTHEST + camera.clearing()), self.cast.now.seconds());
        let in_sight = |place: Vec2, height: f32| {
            let foot = ground.at(place);
            let centre = foot + Vec3::Y * height / 2.0;
            (foot.distance(camera.eye) < reach && camera.sees(centre, height)).then_some(foot)
        };
        let units = view.units.iter().filter_map(|unit| {
            let actor = self.cast.get(unit.id)?;
            let look = match unit.id {
                UnitId::Player(_) => &content.player.look,
                UnitId::Monster(id) => &view.island.monster(id)?.1.look,
            };
            Some(Extra {
                thing: Thing::Unit(unit.id),
                foot: in_sight(actor.place, figure::height(look))?,
                yaw: actor.yaw,
                look,
                dress: Dress::of(view.name(unit)),
                stance: actor.stance,
                held: [unit.identity.main_hand, unit.identity.off_hand],
            })
        });
        let npcs = view.island.npcs().iter().filter_map(|npc| {
            let kind = view.island.npc(npc.id)?.1;
            Some(Extra {
                thing: Thing::Npc(npc.id),
                foot: in_sight(flat(npc.at), figure::height(&kind.look))?,
                yaw: radians(npc.yaw),
                look: &kind.look,
                dress: Dress::of_npc(kind),
                stance: Stance { seconds: seconds + npc.id.0 as f32, ..Stance::default() },
                held: [None; 2],
            })
        });
        let mut extras: Vec<_> = units.chain(npcs).collect();
        let away = |extra: &Extra<'_>| extra.foot.distance(camera.eye);
        // Those at the focus come first, so the player is never one of the coarse.
        let order = |extra: &Extra<'_>| away(extra) + extra.foot.distance(camera.focus) * 1.5;
        extras.sort_by(|a, b| order(a).total_cmp(&order(b)));
        for (rank, extra) in extras.iter().enumerate() {
            let is_near = rank < self.budget.fine_figures
                && away(extra) < NEAR * figure::height(extra.look).max(1.8) / 1.8;
            self.add_figure(extra, content, ground, is_near);
        }
        for (id, pile) in &view.piles {
            if let Some(foot) = in_sight(flat(pile.at), 1.0) {
                self.add_pile(pile, content, foot, seconds + id.0 as f32);
                self.shown.push(Shown { thing: Thing::Pile(*id), foot, height: 0.5 });
            }
        }
    }

    fn add_figure(
        &mut self,
        extra: &Extra<'_>,
        content: &Content,
        ground: Ground<'_>,
        is_near: bool,
    ) {
        let Extra { thing, foot, look, ref stance, .. } = *extra;
        let place = Vec2::new(foot.x, foot.z);
        let (slope, sketch) = (ground.slope(place), &mut self.sketch);
        // The dead lie along the slope.
        let fallen = stance.dead.map_or(0.0, |dead| ease(0.0, 0.6, dead));
        let tilt = Quat::from_rotation_arc(
            Vec3::Y,
            vec3(-slope.x * fallen, 1.0, -slope.y * fallen).normalize(),
        );
        let at = Affine3A::from_rotation_translation(tilt * Quat::from_rotation_y(extra.yaw), foot);
        let mut cast_shadow = |mesh: &Mesh, mark| {
            if is_near {
                sketch.shadows.shadow(mesh, mark, foot, slope);
            }
        };
        let mark = sketch.solid.mark();
        let (hands, height) = match self.models.get(look.model.as_ref()) {
            Some(loaded) => {
                let height = metres(look.height);
                (loaded.add(at * loaded.model.fit(height), stance, &mut cast_shadow), height)
            }
            None => {
                let hands =
                    figure::draw(&mut sketch.solid, at, (look, &extra.dress), stance, is_near);
                (hands, figure::height(look))
            }
        };
        for (hand, item) in hands.into_iter().zip(extra.held) {
            let Some((hand, item)) = hand.zip(item.and_then(|item| content.items.get(&item)))
            else {
                continue;
            };
            let hand = hand * Affine3A::from_scale(Vec3::splat(item.look.scale.0 as f32 / 1000.0));
            match self.models.get(item.look.model.as_ref()) {
                Some(loaded) => _ = loaded.add(hand, &Stance::default(), &mut cast_shadow),
                None => figure::held(&mut sketch.solid, hand, &item.look),
            }
        }
        cast_shadow(&sketch.solid, mark);
        if !is_near {
            let spread = |x, z| ground.at(place + Vec2::new(x, z) * height * 0.4);
            sketch.decals.spot(Vec3::ZERO, 0.55, spread);
        }
        self.shown.push(Shown { thing, foot, height: height * (1.0 - 0.7 * fallen) });
    }

    fn add_pile(&mut self, pile: &Pile, content: &Content, foot: Vec3, seconds: f32) {
        const GOLD: Vec3 = hex(0xffd24a);
        let (mesh, at) = (&mut self.sketch.solid, Affine3A::from_translation(foot));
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
            self.sketch.veil.blend(&[
                (foot - across, GOLD, glow),
                (foot + across, GOLD, glow),
                (foot + Vec3::Y * 1.8, GOLD, 0.0),
            ]);
        }
    }
}
