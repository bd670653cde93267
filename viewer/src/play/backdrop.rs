//! The built-in game's first land, turning slowly behind the lobby.

use egui_macroquad::egui::Context;
use macroquad::math::{Vec2, Vec3};
use waystone_core::{Atlas, Realm, Scope};

use crate::gfx::Orbit;
use crate::land::Ground;
use crate::scene::{Scene, TICK_SECONDS};

pub(super) struct Backdrop {
    realm: Realm,
    fraction: f32,
    orbit: Orbit,
}

impl Backdrop {
    pub(super) fn new() -> Self {
        let atlas =
            Atlas::new(1, waystone_content::default_game()).expect("the default game has no fault");
        Self {
            realm: Realm::new(atlas),
            fraction: 1.0,
            orbit: Orbit { yaw: 2.6, pitch: 0.2, distance: 21.0 },
        }
    }

    pub(super) fn compose(&mut self, ctx: &Context, scene: &mut Scene, passed: f32) {
        self.orbit.yaw += passed * 0.03;
        self.fraction += passed / TICK_SECONDS;
        while self.fraction > 1.0 {
            self.realm.step(&[]);
            self.fraction -= 1.0;
        }
        let start = self.realm.atlas().content().world.start;
        let Some(zone) = self.realm.zones().find(|zone| zone.land() == start) else { return };
        let view = zone.view(None, Scope::Zone);
        scene.advance(&view, view.tick, self.fraction);
        let focus = Ground(&view.island).surface(Vec2::ZERO) + Vec3::Y * 2.5;
        scene.compose(&view, &self.orbit, focus, ctx.screen_rect());
    }
}
