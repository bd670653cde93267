//! The one renderer: it draws a [`View`], and cannot tell play from replay.

mod cast;
mod effects;
mod figures;
mod marks;
mod plates;

use std::path::PathBuf;
use std::sync::Arc;

use egui_macroquad::egui::{self, Pos2, Rect};
use macroquad::math::{Vec2, Vec3};
use waystone_core::{Event, NpcId, PileId, Point, Tick, UnitId, View, ZoneId};

use self::cast::Cast;
pub(crate) use self::cast::{TICK_SECONDS, radians};
use self::effects::Effects;
pub(crate) use self::marks::Marks;
use self::plates::Plates;
use crate::gfx::{Budget, Buffer, Camera, Gpu, Layer, Light, Mesh, Orbit};
use crate::land::{self, Ground, Land, flat};
use crate::model::Library;

/// Something in the world that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Thing {
    Unit(UnitId),
    Npc(NpcId),
    Pile(PileId),
}

impl Thing {
    /// Where it is, if it is in view.
    pub(crate) fn place(self, view: &View) -> Option<Point> {
        match self {
            Self::Unit(unit) => view.unit(unit).map(|unit| unit.body.position),
            Self::Npc(npc) => view.island.npc(npc).map(|(npc, _)| npc.at),
            Self::Pile(id) => view.piles.iter().find(|pile| pile.0 == id).map(|pile| pile.1.at),
        }
    }
}

/// A thing that is on the screen in this frame.
#[derive(Clone, Copy)]
struct Shown {
    thing: Thing,
    foot: Vec3,
    height: f32,
}

/// The meshes that are made afresh in each frame.
#[derive(Default)]
struct Sketch {
    solid: Mesh,
    shadows: Mesh,
    decals: Mesh,
    veil: Mesh,
}

/// A camera, and the part of the window that it fills.
#[derive(Clone, Copy)]
struct Lens {
    camera: Camera,
    screen: Rect,
}

impl Lens {
    fn project(&self, point: Vec3) -> Option<Pos2> {
        self.camera.project(point).map(|at| self.screen.lerp_inside(egui::vec2(at.x, at.y)))
    }
}

/// Draws a zone. In each frame: [`advance`](Self::advance), [`compose`](Self::compose),
/// [`annotate`](Self::annotate), then [`draw`](Self::draw).
pub(crate) struct Scene {
    gpu: Gpu,
    budget: Budget,
    /// The land in view is last. A few others are kept, since travellers tend to come back.
    lands: Vec<Land>,
    zone: Option<ZoneId>,
    cast: Cast,
    effects: Effects,
    plates: Plates,
    models: Library,
    sketch: Sketch,
    buffers: [Buffer; 4],
    shown: Vec<Shown>,
    lens: Option<Lens>,
}

impl Scene {
    /// `models` is the folder that looks name their models in.
    pub(crate) fn new(gpu: Gpu, budget: Budget, models: Option<PathBuf>) -> Self {
        Self {
            gpu,
            budget,
            lands: Vec::new(),
            zone: None,
            cast: Cast::default(),
            effects: Effects::default(),
            plates: Plates::default(),
            models: Library::new(models),
            sketch: Sketch::default(),
            buffers: Default::default(),
            shown: Vec::new(),
            lens: None,
        }
    }

    /// Takes up `view`, which is what the watcher sees at their own tick `beat`. It is shown
    /// `fraction` of the way from the beat before.
    pub(crate) fn advance(&mut self, view: &View, beat: Tick, fraction: f32) {
        if self.zone.replace(view.zone) != Some(view.zone) {
            (self.cast, self.effects) = Default::default();
        }
        let known = self.lands.iter().position(|land| Arc::ptr_eq(&land.island, &view.island));
        let land = known
            .map_or_else(|| Land::new(&view.island, self.budget), |index| self.lands.remove(index));
        self.lands.drain(..self.lands.len().saturating_sub(3));
        self.lands.push(land);
        self.cast.advance(view, beat, fraction);
        self.effects.expire(self.cast.now);
    }

    /// Shows an event of the zone in view, which happened `ago` ticks before the view.
    pub(crate) fn show(&mut self, event: &Event, view: &View, ago: u64) {
        self.effects.add(event, view, ago);
    }

    /// Forgets the events being shown.
    pub(crate) fn clear_events(&mut self) {
        self.effects = Effects::default();
    }

    /// Where a unit is drawn, and the way it faces.
    pub(crate) fn place(&self, unit: UnitId) -> Option<(Vec2, f32)> {
        self.cast.get(unit).map(|actor| (actor.place, actor.yaw))
    }

    /// Aims the camera at `focus`, and models everything that it sees.
    pub(crate) fn compose(&mut self, view: &View, orbit: &Orbit, focus: Vec3, screen: Rect) {
        let (ground, seconds) = (Ground(&view.island), self.cast.now.seconds());
        let camera = orbit.camera(focus, screen.aspect_ratio(), |place| ground.surface(place).y);
        self.lens = Some(Lens { camera, screen });
        let Some(land) = self.lands.last_mut() else { return };
        let reach = land.air(&camera, seconds).range.y;
        land.prepare(&camera, reach);

        let light = Light::of(ground.look());
        let Sketch { solid, shadows, decals, veil } = &mut self.sketch;
        [solid, shadows, decals, veil].into_iter().for_each(|mesh| mesh.reset(light));
        self.models.reset(light);
        self.shown.clear();
        self.add_figures(view, &camera, reach);
        self.effects.sketch(&mut self.sketch.veil, &camera, &self.cast, ground);
        land::gate_light(&mut self.sketch.veil, &view.island, &camera, seconds);
        land::motes(&mut self.sketch.veil, ground.look(), &camera, seconds);
    }

    /// For drawing on the ground, once the frame is composed.
    pub(crate) fn marks<'a>(&'a mut self, view: &'a View) -> Marks<'a> {
        let eye = self.lens.map_or(Vec3::ZERO, |lens| lens.camera.eye);
        Marks::new(&mut self.sketch.decals, Ground(&view.island), eye)
    }

    /// Rings a thing on the ground.
    pub(crate) fn highlight(&mut self, view: &View, thing: Thing, colour: Vec3) {
        let place = match thing {
            Thing::Unit(unit) => self.place(unit).map(|(place, _)| place),
            _ => thing.place(view).map(flat),
        };
        if let Some(place) = place {
            self.marks(view).circle(place, 0.65, colour, 0.9);
        }
    }

    /// Writes names, bars and floating numbers. `chosen` always gets its plate.
    pub(crate) fn annotate(&mut self, ctx: &egui::Context, view: &View, chosen: Option<Thing>) {
        let Some(lens) = self.lens else { return };
        let painter = ctx.layer_painter(egui::LayerId::background());
        self.plates.paint(&painter, &lens, view, &self.shown, chosen);
        self.effects.paint(&painter, &lens, &self.shown, self.cast.now);
    }

    /// The nearest thing under the pointer that `is_wanted`.
    pub(crate) fn pick(&self, pointer: Pos2, is_wanted: impl Fn(Thing) -> bool) -> Option<Thing> {
        let lens = self.lens?;
        let miss = |shown: &Shown| {
            let (foot, head) =
                (lens.project(shown.foot)?, lens.project(shown.foot + Vec3::Y * shown.height)?);
            let width = foot.distance(lens.project(shown.foot + lens.camera.right * 0.5)?).max(9.0);
            let along = ((pointer - foot).dot(head - foot) / (head - foot).length_sq().max(1.0))
                .clamp(0.0, 1.0);
            let miss = pointer.distance(foot.lerp(head, along)) / width;
            (miss < 1.0 && is_wanted(shown.thing))
                .then_some((miss + shown.foot.distance(lens.camera.eye) * 0.1, shown.thing))
        };
        self.shown
            .iter()
            .filter_map(miss)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, thing)| thing)
    }

    /// Draws the frame that was composed, if there is one.
    pub(crate) fn draw(&mut self) {
        let (Some(lens), Some(land)) = (self.lens, self.lands.last()) else { return };
        let (gpu, sketch) = (&mut self.gpu, &self.sketch);
        for (buffer, mesh) in self.buffers.iter_mut().zip([
            &sketch.solid,
            &sketch.shadows,
            &sketch.decals,
            &sketch.veil,
        ]) {
            buffer.fill(mesh);
        }
        let [solid, shadows, decals, veil] = &self.buffers;
        gpu.begin(&lens.camera, &land.air(&lens.camera, self.cast.now.seconds()));
        land.draw_ground(gpu);
        gpu.draw(Layer::Shadow, [shadows]);
        gpu.draw(Layer::Decal, [decals]);
        gpu.draw(Layer::Solid, [solid]);
        self.models.draw(gpu);
        land.draw_growth_and_sky(gpu);
        gpu.draw(Layer::Veil, [veil]);
        gpu.end();
    }

    /// How many figures, and how many triangles, the last frame drew.
    pub(crate) fn load(&self) -> (usize, usize) {
        let figures = self.shown.iter().filter(|shown| !matches!(shown.thing, Thing::Pile(_)));
        (figures.count(), self.gpu.triangles)
    }
}
