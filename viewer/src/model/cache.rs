//! The models that have been asked for, each decoded once.

use std::panic::catch_unwind;

use macroquad::math::Affine3A;
use waystone_core::content::{self, AssetKind};

use super::Model;
use crate::assets::{self, Assets};
use crate::figure::{AnimationState, Hands};
use crate::gfx::{Alpha, Buffer, Gpu, Image, Layer, Light, Mesh, Texture};

/// What all decoded models may take together, on the GPU and off it.
const MOST_BYTES: usize = 1 << 30;
/// Once a frame has this many of models' vertices and indices, the rest are built-in shapes.
const MOST_PER_FRAME: usize = 8_000_000;
const MOST_WARNINGS: usize = 8;

/// A model, and this frame's copies of it.
pub(crate) struct Loaded {
    pub(crate) model: Model,
    /// One for each material.
    meshes: Vec<Mesh>,
    buffers: Vec<(Option<Texture>, Buffer)>,
    /// How many vertices and indices this frame's copies have.
    added: usize,
}

impl Loaded {
    fn new(mut model: Model, light: Light) -> Self {
        let buffers = Vec::from_iter(model.materials.iter_mut().map(|material| {
            // Only the textured shader cuts out and blends.
            let white = || (material.alpha != Alpha::Opaque).then(|| Image::white().into());
            let image = material.image.take().or_else(white);
            (image.map(|image| Texture::new(&image, material.sampler)), Buffer::default())
        }));
        Self { model, meshes: vec![Mesh::new(light); buffers.len()], buffers, added: 0 }
    }

    /// Adds a copy to this frame, and calls `added` with each mesh that casts a shadow, and where
    /// its new faces begin.
    pub(crate) fn add(
        &mut self,
        at: Affine3A,
        animation: &AnimationState,
        mut added: impl FnMut(&Mesh, (usize, usize)),
    ) -> Hands {
        let marks: Vec<_> = self.meshes.iter().map(Mesh::mark).collect();
        let hands = self.model.draw(&mut self.meshes, at, animation);
        for ((mesh, mark), material) in self.meshes.iter().zip(marks).zip(&self.model.materials) {
            if material.alpha != Alpha::Blend {
                added(mesh, mark);
            }
        }
        self.added = self.meshes.iter().map(|mesh| mesh.vertices.len() + mesh.indices.len()).sum();
        hands
    }

    fn draw(&mut self, gpu: &mut Gpu, is_blended: bool) {
        let batches = self.meshes.iter_mut().zip(&mut self.buffers).zip(&self.model.materials);
        for ((mesh, (texture, buffer)), material) in batches {
            if (material.alpha == Alpha::Blend) == is_blended {
                if is_blended {
                    mesh.sort_far_to_near(gpu.eye());
                }
                buffer.fill(mesh);
                let layer = texture.as_ref().map(|texture| texture.layer(material.alpha));
                gpu.draw(layer.unwrap_or(Layer::TwoSided), [&*buffer]);
            }
        }
    }
}

/// Decodes models as their files come. One that cannot be used is reported once.
pub(crate) struct ModelCache {
    assets: Assets,
    generation: u64,
    models: Vec<(content::Model, Option<Loaded>)>,
    bytes: usize,
    light: Light,
}

impl ModelCache {
    pub(crate) fn new(assets: &Assets) -> Self {
        let (generation, light) = (assets.generation(), Light::default());
        Self { assets: assets.clone(), generation, models: Vec::new(), bytes: 0, light }
    }

    /// Begins a frame.
    pub(crate) fn reset(&mut self, light: Light) {
        if self.generation != self.assets.generation() {
            *self = Self::new(&self.assets);
        }
        self.light = light;
        for loaded in self.loaded() {
            // A crowd that has gone must not keep its memory.
            if std::mem::take(&mut loaded.added) == 0 {
                loaded.meshes.fill(Mesh::new(light));
                loaded.buffers.iter_mut().for_each(|(_, buffer)| *buffer = Buffer::default());
            }
            loaded.meshes.iter_mut().for_each(|mesh| mesh.reset(light));
        }
    }

    /// None if there is no usable model yet, and the built-in shape is to be drawn.
    pub(crate) fn get(&mut self, wanted: Option<&content::Model>) -> Option<&mut Loaded> {
        let wanted = wanted?;
        if self.loaded().map(|loaded| loaded.added).sum::<usize>() > MOST_PER_FRAME {
            return None;
        }
        let known = self.models.iter().position(|(known, _)| known == wanted);
        let index = known.unwrap_or(self.models.len());
        if known.is_none() {
            let file = self.assets.read(&wanted.file)?;
            let loaded = self.load(file, wanted);
            self.models.push((wanted.clone(), loaded));
        }
        self.models[index].1.as_mut()
    }

    /// Draws the solid parts of every copy that this frame has added.
    pub(crate) fn draw(&mut self, gpu: &mut Gpu) {
        self.loaded().for_each(|loaded| loaded.draw(gpu, false));
    }

    /// Draws their see-through parts, once all that is solid is drawn.
    pub(crate) fn draw_blended(&mut self, gpu: &mut Gpu) {
        self.loaded().for_each(|loaded| loaded.draw(gpu, true));
    }

    fn loaded(&mut self) -> impl Iterator<Item = &mut Loaded> {
        self.models.iter_mut().flat_map(|(_, loaded)| loaded)
    }

    fn load(&mut self, file: Result<Vec<u8>, String>, wanted: &content::Model) -> Option<Loaded> {
        let warn = |what: &str| assets::warn(AssetKind::Model, &wanted.file, what);
        let read = |file: Vec<u8>| {
            if self.bytes >= MOST_BYTES {
                return Err(format!("other models already take {} MiB", MOST_BYTES >> 20));
            }
            // The file goes through other crates' decoders.
            catch_unwind(|| Model::read(&file, wanted))
                .unwrap_or_else(|_| Err("it ran into a fault in the viewer".into()))
        };
        let model = file.and_then(read);
        let model =
            model.inspect_err(|why| warn(&format!("{why}; drawing the built-in shape"))).ok()?;
        model.warnings.iter().take(MOST_WARNINGS).for_each(|warning| warn(warning));
        self.bytes += bytes_of(&model);
        Some(Loaded::new(model, self.light))
    }
}

/// About how much memory a model takes.
fn bytes_of(model: &Model) -> usize {
    let parts = model.parts.iter();
    let parts = parts.map(|part| size_of_val(&part.corners[..]) + size_of_val(&part.indices[..]));
    let skins = model.skins.iter().map(|joints| size_of_val(&joints[..]));
    let images = model.materials.iter().flat_map(|material| &material.image);
    let rest = [size_of_val(&model.nodes[..]), model.motions.bytes()];
    parts.chain(skins).chain(images.map(|image| image.rgba.len())).chain(rest).sum()
}
