//! The props and structures that are in sight.
//!
//! They are batched by the square of ground that they stand on, and a batch is rebuilt only when
//! something in it changes.

use std::collections::{BTreeMap, HashMap};

use macroquad::math::{IVec2, Vec3, Vec3Swizzles};
use waystone_core::{Job, PropId, Rect, View, Work};

use super::SceneObject;
use crate::gfx::{Bounds, Buffer, Camera, Gpu, Layer, Light, Mesh, hex};
use crate::land::{Ground, flat};
use crate::prop::Piece;

/// The side of a batch's square, in metres.
const SIDE: f32 = 16.0;
/// Beyond this distance, with the fog's offset, a prop is not drawn.
const FURTHEST: f32 = 110.0;
/// How many seconds a door takes to swing.
const OPENING: f32 = 0.35;
/// The colour of a structure that is stowed, or is still being built.
const GHOST: Vec3 = hex(0xa8d4ff);

#[derive(Default)]
struct Batch {
    pieces: Vec<Piece>,
    /// Those that are cut down as walls are.
    screens: Buffer,
    others: Buffer,
    shadows: Buffer,
    has_trees: bool,
}

#[derive(Default)]
pub(super) struct Props {
    batches: HashMap<IVec2, Batch>,
    /// How far open each prop in sight is shown.
    openness: BTreeMap<PropId, f32>,
    /// What is in sight in this frame.
    pub(super) shown: Vec<(SceneObject, Piece, Bounds)>,
}

impl Props {
    /// Finds what `camera` sees within `reach`, `passed` seconds after the last frame. Ghosts go in
    /// `translucent`.
    pub(super) fn prepare(
        &mut self,
        translucent: &mut Mesh,
        view: &View,
        (camera, reach): (&Camera, f32),
        passed: f32,
    ) {
        let (ground, content) = (Ground(&view.island), view.island.content());
        let reach = reach.min(FURTHEST + camera.fog_offset());
        let square = |rect: Rect| (flat(rect.centre()) / SIDE).floor().as_ivec2();
        // Whole squares come and go, so that turning the camera rebuilds no batch.
        let mut verdicts = HashMap::new();
        let mut is_in_sight = |rect: Rect| {
            *verdicts.entry(square(rect)).or_insert_with(|| {
                let centre = ground.surface((square(rect).as_vec2() + 0.5) * SIDE);
                centre.distance(camera.eye) < reach + SIDE && camera.sees(centre, SIDE * 1.25)
            })
        };
        let (before, mut squares) =
            (std::mem::take(&mut self.openness), HashMap::<_, Vec<_>>::new());
        self.shown.clear();
        let mut show = |entity, piece: Piece, is_ghost: bool| {
            self.shown.push((entity, piece, piece.bounds(ground)));
            match is_ghost {
                true => ghost(translucent, ground, &piece, GHOST),
                false => squares.entry(square(piece.rect)).or_default().push(piece),
            }
        };
        for prop in view.island.props().iter().filter(|prop| is_in_sight(prop.rect)) {
            let look = content.props.get(&prop.kind).map(|kind| kind.look);
            let Some(look) = look.filter(|look| crate::prop::height(look) > 0.0) else { continue };
            let (goal, most) = (f32::from(view.prop_state(prop).is_open), passed / OPENING);
            let open = before.get(&prop.id).map_or(goal, |was| goal.clamp(was - most, was + most));
            self.openness.insert(prop.id, open);
            show(
                SceneObject::Prop(prop.id),
                Piece { look, rect: prop.rect, yaw: prop.yaw, open },
                false,
            );
        }
        for (id, it) in view.structures().filter(|(_, it)| is_in_sight(it.rect)) {
            let look = it.kind(content).map(|kind| kind.look).unwrap_or_default();
            let piece = Piece { look, rect: it.rect, yaw: it.yaw, open: 0.0 };
            show(SceneObject::Structure(id), piece, it.is_stowed);
        }
        for (_, work) in view.entities_of::<Work>() {
            if let Job::Build(kind, at, yaw) = work.job
                && let Some(kind) = content.structures.get(&kind)
            {
                ghost(translucent, ground, &Piece::planned(kind, at, yaw), GHOST);
            }
        }
        self.batches.retain(|square, _| squares.contains_key(square));
        for (square, pieces) in squares {
            let batch = self.batches.entry(square).or_default();
            if batch.pieces != pieces {
                batch.fill(ground, pieces);
            }
        }
    }

    /// The boxes of those near `focus` that may hide someone.
    pub(super) fn screens(&self, focus: Vec3) -> Vec<Bounds> {
        let screens = self.shown.iter().filter(|(_, piece, _)| piece.is_screen());
        let is_near = |it: &Bounds| focus.clamp(it.min, it.max).xz().distance(focus.xz()) < 30.0;
        screens.map(|shown| shown.2).filter(is_near).collect()
    }

    pub(super) fn draw_shadows(&self, gpu: &mut Gpu) {
        gpu.draw(Layer::Shadow, self.batches.values().map(|batch| &batch.shadows));
    }

    pub(super) fn draw(&self, gpu: &mut Gpu) {
        gpu.draw(Layer::Walls, self.batches.values().map(|batch| &batch.screens));
        gpu.draw(Layer::Solid, self.batches.values().map(|batch| &batch.others));
    }

    /// Draws the trees that have faded because they hide the camera's focus.
    pub(super) fn draw_faded(&self, gpu: &mut Gpu) {
        let wooded = self.batches.values().filter(|batch| batch.has_trees);
        gpu.draw(Layer::Ghost, wooded.map(|batch| &batch.others));
    }
}

impl Batch {
    fn fill(&mut self, ground: Ground<'_>, pieces: Vec<Piece>) {
        let [mut screens, mut others, mut shadows] =
            [(); 3].map(|()| Mesh::new(Light::of(ground.look())));
        for piece in &pieces {
            let mesh = if piece.is_screen() { &mut screens } else { &mut others };
            let (mark, centre) = (mesh.mark(), flat(piece.rect.centre()));
            piece.draw(mesh, ground);
            shadows.shadow(mesh, mark, ground.at(centre), ground.slope(centre));
        }
        self.screens.fill(&screens);
        self.others.fill(&others);
        self.shadows.fill(&shadows);
        self.has_trees = others.vertices.iter().any(|vertex| vertex.fades());
        self.pieces = pieces;
    }
}

/// Adds a piece that is see-through, and all of one colour.
pub(super) fn ghost(translucent: &mut Mesh, ground: Ground<'_>, piece: &Piece, colour: Vec3) {
    let first = translucent.vertices.len();
    piece.draw(translucent, ground);
    fade(translucent, first, colour, 0.3);
}

/// Makes the vertices from `first` on see-through, and of one colour.
pub(super) fn fade(translucent: &mut Mesh, first: usize, colour: Vec3, alpha: f32) {
    for at in first..translucent.vertices.len() {
        let vertex = translucent.vertices[at];
        let brightness = f32::from(vertex.colour[1]) / 255.0;
        translucent.vertices[at] =
            translucent.vertex(vertex.position, colour * (0.6 + 0.5 * brightness), alpha);
    }
}
