//! The one renderer: it draws a [`View`], and cannot tell play from replay.

mod cutaway;
mod effects;
mod figures;
mod gates;
mod ghosts;
mod hazards;
mod interpolation;
mod labour;
mod marks;
mod object;
mod picking;
mod plates;
mod props;

use std::sync::Arc;

use egui_macroquad::egui::{self, Pos2, Rect};
use macroquad::math::{Vec2, Vec3, Vec3Swizzles};
use waystone_core::{Event, Tick, UnitId, View, ZoneId};

use self::cutaway::Cutaway;
use self::effects::Effects;
pub(crate) use self::figures::look_of;
use self::hazards::Hazards;
pub(crate) use self::interpolation::{Interpolator, Moment, TICK_SECONDS, radians};
pub(crate) use self::marks::Marks;
use self::object::OnScreen;
pub(crate) use self::object::{Fixture, SceneObject};
use self::plates::Nameplates;
use self::props::Props;
use crate::assets::Assets;
use crate::gfx::{Buffer, Camera, Cut, Gpu, Layer, Light, Mesh, Orbit, QualitySettings, metres};
use crate::land::{self, Ground, Land, flat};
use crate::model::ModelCache;
use crate::prop::Piece;
use crate::sound::Sound;

/// The meshes that are made afresh in each frame.
#[derive(Default)]
struct FrameMeshes {
    solid: Mesh,
    shadows: Mesh,
    decals: Mesh,
    translucent: Mesh,
}

/// A camera, and the part of the window that it fills.
#[derive(Clone, Copy)]
struct Viewport {
    camera: Camera,
    screen: Rect,
}

impl Viewport {
    fn project(&self, point: Vec3) -> Option<Pos2> {
        self.camera.project(point).map(|at| self.screen.lerp_inside(egui::vec2(at.x, at.y)))
    }
}

/// Draws a zone. In each frame: [`advance`](Self::advance), [`compose`](Self::compose),
/// [`annotate`](Self::annotate), then [`draw`](Self::draw).
pub(crate) struct Scene {
    gpu: Gpu,
    settings: QualitySettings,
    /// The land in view is last. A few others are kept, since travellers tend to come back.
    lands: Vec<Land>,
    zone: Option<ZoneId>,
    interpolator: Interpolator,
    /// The same, for the units of another run.
    ghosts: Interpolator,
    effects: Effects,
    hazards: Hazards,
    props: Props,
    cutaway: Cutaway,
    plates: Nameplates,
    models: ModelCache,
    pub(crate) assets: Assets,
    pub(crate) sound: Sound,
    meshes: FrameMeshes,
    buffers: [Buffer; 4],
    shown: Vec<OnScreen>,
    viewport: Option<Viewport>,
}

impl Scene {
    pub(crate) fn new(gpu: Gpu, settings: QualitySettings, assets: Assets) -> Self {
        Self {
            gpu,
            settings,
            lands: Vec::new(),
            zone: None,
            interpolator: Interpolator::default(),
            ghosts: Interpolator::default(),
            effects: Effects::default(),
            hazards: Hazards::default(),
            props: Props::default(),
            cutaway: Cutaway::default(),
            plates: Nameplates::default(),
            models: ModelCache::new(&assets),
            sound: Sound::new(assets.clone()),
            assets,
            meshes: FrameMeshes::default(),
            buffers: Default::default(),
            shown: Vec::new(),
            viewport: None,
        }
    }

    /// Call it before [`Self::advance`], which builds the land again.
    pub(crate) fn set_quality(&mut self, settings: QualitySettings) {
        self.settings = settings;
        self.lands.clear();
    }

    /// Moves to `view`. `local_tick` is the client's or the playhead's tick, and the frame is shown
    /// `fraction` of the way from the tick before it.
    pub(crate) fn advance(&mut self, view: &View, local_tick: Tick, fraction: f32) {
        if self.zone.replace(view.zone) != Some(view.zone) {
            (self.interpolator, self.effects, self.hazards) = Default::default();
        }
        let is_new_land = self.lands.last().is_none_or(|it| !Arc::ptr_eq(&it.island, &view.island));
        if is_new_land {
            (self.props, self.cutaway) = Default::default();
            self.assets.recall(view.island.content());
        }
        let known = self.lands.iter().position(|land| Arc::ptr_eq(&land.island, &view.island));
        let land = known.map_or_else(
            || Land::new(&view.island, self.settings),
            |index| self.lands.remove(index),
        );
        self.lands.drain(..self.lands.len().saturating_sub(3));
        self.lands.push(land);
        self.interpolator.advance(view, local_tick, fraction);
        self.effects.expire(self.interpolator.now);
        self.hazards.advance(view, self.interpolator.own);
    }

    /// The moment that the frame shows, as the player's own unit has it.
    pub(crate) fn own_moment(&self) -> Moment {
        self.interpolator.own
    }

    /// Shows and sounds an event of the zone in view, which happened `ago` ticks before the view.
    pub(crate) fn show(&mut self, event: &Event, view: &View, ago: u64) {
        // Health that comes back by itself would sparkle and chime every second.
        let regen = |player| {
            view.island.content().player_rules(view.details(UnitId::Player(player)).class).regen
        };
        if matches!(*event, Event::Healed { player, amount } if amount <= regen(player)) {
            return;
        }
        self.effects.add(event, view, ago);
        self.sound.on_event(event, view, &self.interpolator);
    }

    /// Forgets the events being shown.
    pub(crate) fn clear_events(&mut self) {
        self.effects = Effects::default();
    }

    /// Where a unit is drawn, and the way it faces.
    pub(crate) fn place(&self, unit: UnitId) -> Option<(Vec2, f32)> {
        self.interpolator.get(unit).map(|actor| (actor.place, actor.yaw))
    }

    /// Aims the camera at `focus`, and builds the meshes of everything that it sees.
    pub(crate) fn compose(&mut self, view: &View, orbit: &Orbit, focus: Vec3, screen: Rect) {
        let (ground, seconds) = (Ground(&view.island), self.interpolator.now.seconds());
        let camera = orbit.camera(focus, screen.aspect_ratio(), |place| ground.surface(place).y);
        self.viewport = Some(Viewport { camera, screen });
        let Some(land) = self.lands.last_mut() else { return };
        let reach = land.fog(&camera, seconds).range.y;
        land.prepare(&camera, reach);
        self.sound.observe(view, &self.interpolator, &land.tiles, &camera);

        let light = Light::of(ground.look());
        let FrameMeshes { solid, shadows, decals, translucent } = &mut self.meshes;
        [solid, shadows, decals, translucent].into_iter().for_each(|mesh| mesh.reset(light));
        self.models.reset(light);
        self.shown.clear();
        self.add_figures(view, &camera, reach);
        self.add_props(view, &camera, reach);
        self.hazards.add_meshes(&mut self.meshes, view, &camera, &self.interpolator);
        self.effects.add_meshes(&mut self.meshes.translucent, &camera, &self.interpolator, ground);
        land::gate_light(&mut self.meshes.translucent, &view.island, &camera, seconds);
        land::motes(&mut self.meshes.translucent, ground.look(), &camera, seconds);
    }

    /// Finds the props and structures in sight, and what must be cut away.
    fn add_props(&mut self, view: &View, camera: &Camera, reach: f32) {
        // The camera moves while a replay is paused, so these go by the wall clock.
        let passed = macroquad::time::get_frame_time().min(0.25);
        self.props.prepare(&mut self.meshes.translucent, view, (camera, reach), passed);
        let Some(land) = self.lands.last() else { return };
        let (land, screens) =
            ((&land.tiles, Ground(&view.island)), self.props.screens(camera.focus));
        let subjects = cutaway::subjects(view, &self.interpolator, camera);
        self.cutaway.update(land, &screens, (camera, &subjects), passed);
        let cuts = Vec::from_iter(self.cutaway.cuts());
        for &(entity, piece, mut bounds) in &self.props.shown {
            let centre = bounds.min.midpoint(bounds.max).xz();
            if piece.is_screen() && cuts.iter().any(|cut| cut.covers(camera.eye, centre)) {
                bounds.max.y = bounds.min.y + Cut::STUB;
            }
            self.shown.push(OnScreen::filling(entity, bounds));
        }
    }

    /// Shows a structure that is not there yet, once the frame is composed.
    pub(crate) fn preview(&mut self, view: &View, piece: &Piece, colour: Vec3) {
        props::ghost(&mut self.meshes.translucent, Ground(&view.island), piece, colour);
        self.marks(view).rectangle(piece.rect, colour, 0.95);
    }

    /// For drawing on the ground, once the frame is composed.
    pub(crate) fn marks<'a>(&'a mut self, view: &'a View) -> Marks<'a> {
        let eye = self.viewport.map_or(Vec3::ZERO, |viewport| viewport.camera.eye);
        Marks::new(&mut self.meshes.decals, Ground(&view.island), eye)
    }

    /// Draws a ring on the ground around an entity.
    pub(crate) fn highlight(&mut self, view: &View, entity: SceneObject, colour: Vec3) {
        if let Some(fixture) = entity.fixture(view) {
            return self.marks(view).rectangle(fixture.rect, colour, 0.9);
        }
        let place = match entity {
            SceneObject::Unit(unit) => self.place(unit).map(|(place, _)| place),
            _ => entity.place(view).map(flat),
        };
        let size = if let SceneObject::Unit(unit) = entity { metres(view.size(unit)) } else { 0.0 };
        if let Some(place) = place {
            self.marks(view).circle(place, (size + 0.25).max(0.65), colour, 0.9);
        }
    }

    /// Writes names, bars and floating numbers. `selected` always gets its plate.
    pub(crate) fn annotate(
        &mut self,
        ctx: &egui::Context,
        view: &View,
        selected: Option<SceneObject>,
    ) {
        let (Some(viewport), Some(land)) = (self.viewport, self.lands.last()) else { return };
        let painter = ctx.layer_painter(egui::LayerId::background());
        let Interpolator { now, own, .. } = self.interpolator;
        let plates = self.plates.paint(
            &painter,
            &viewport,
            (view, own),
            (&self.shown, &land.tiles),
            selected,
        );
        self.effects.paint(&painter, &viewport, (&self.shown, &plates), now);
    }

    /// Draws the frame that was composed, if there is one.
    pub(crate) fn draw(&mut self) {
        let (Some(viewport), Some(land)) = (self.viewport, self.lands.last()) else { return };
        let (gpu, meshes) = (&mut self.gpu, &self.meshes);
        for (buffer, mesh) in self.buffers.iter_mut().zip([
            &meshes.solid,
            &meshes.shadows,
            &meshes.decals,
            &meshes.translucent,
        ]) {
            buffer.fill(mesh);
        }
        let [solid, shadows, decals, translucent] = &self.buffers;
        let fog = land.fog(&viewport.camera, self.interpolator.now.seconds());
        let opacity = |roof| self.cutaway.opacity(roof);
        gpu.begin(&viewport.camera, &fog, self.cutaway.cuts());
        land.draw_ground(gpu, opacity);
        self.props.draw_shadows(gpu);
        gpu.draw(Layer::Shadow, [shadows]);
        gpu.draw(Layer::Decal, [decals]);
        gpu.draw(Layer::Solid, [solid]);
        self.models.draw(gpu);
        self.props.draw(gpu);
        land.draw_growth_and_sky(gpu, opacity);
        self.props.draw_faded(gpu);
        self.models.draw_blended(gpu);
        gpu.draw(Layer::Translucent, [translucent]);
        gpu.end();
    }

    /// How many figures, and how many triangles, the last frame drew.
    pub(crate) fn load(&self) -> (usize, usize) {
        let figures = self
            .shown
            .iter()
            .filter(|shown| matches!(shown.entity, SceneObject::Unit(_) | SceneObject::Npc(_)));
        (figures.count(), self.gpu.triangles)
    }
}
