//! The models that have been asked for, each read once.

use std::io::Read;
use std::path::{Path, PathBuf};

use macroquad::math::Affine3A;
use waystone_core::{clean_text, content};

use super::Model;
use crate::assets::Assets;
use crate::figure::{AnimationState, Hands};
use crate::gfx::{Buffer, Gpu, Layer, Light, Mesh, Texture};

const MOST_BYTES: u64 = 64 << 20;

/// A model, and this frame's copies of it.
pub(crate) struct Loaded {
    pub(crate) model: Model,
    /// The parts with no image, then those of each image.
    meshes: Vec<Mesh>,
    buffers: Vec<(Layer, Buffer)>,
}

impl Loaded {
    /// Adds a copy to this frame, and calls `added` with each mesh and where its new faces begin.
    pub(crate) fn add(
        &mut self,
        at: Affine3A,
        animation: &AnimationState,
        mut added: impl FnMut(&Mesh, (usize, usize)),
    ) -> Hands {
        let marks: Vec<_> = self.meshes.iter().map(Mesh::mark).collect();
        let hands = self.model.draw(&mut self.meshes, at, animation);
        self.meshes.iter().zip(marks).for_each(|(mesh, mark)| added(mesh, mark));
        hands
    }
}

/// Reads models from the content folder. One that cannot be read is reported once.
pub(crate) struct ModelCache {
    folder: Option<PathBuf>,
    models: Vec<(content::Model, Option<Loaded>)>,
    light: Light,
}

impl ModelCache {
    pub(crate) fn new(assets: &Assets) -> Self {
        Self { folder: assets.folder(), models: Vec::new(), light: Light::default() }
    }

    /// Begins a frame.
    pub(crate) fn reset(&mut self, light: Light) {
        self.light = light;
        let loaded = self.models.iter_mut().flat_map(|(_, loaded)| loaded);
        loaded.flat_map(|loaded| &mut loaded.meshes).for_each(|mesh| mesh.reset(light));
    }

    /// None if there is no usable model, and the built-in shape is to be drawn.
    pub(crate) fn get(&mut self, wanted: Option<&content::Model>) -> Option<&mut Loaded> {
        let wanted = wanted?;
        let index =
            self.models.iter().position(|(known, _)| known == wanted).unwrap_or_else(|| {
                self.models.push((wanted.clone(), self.load(wanted)));
                self.models.len() - 1
            });
        self.models[index].1.as_mut()
    }

    fn load(&self, wanted: &content::Model) -> Option<Loaded> {
        let warn =
            |what: &str| eprintln!("warning: model {:?}: {}", wanted.file, clean_text(what, 400));
        let mut model = open(self.folder.as_deref(), wanted)
            .inspect_err(|why| warn(&format!("{why}; drawing the built-in shape")))
            .ok()?;
        model.warnings.iter().for_each(|warning| warn(warning));
        let textures = std::mem::take(&mut model.images)
            .into_iter()
            .map(|image| Layer::Textured(Texture::new(&image)));
        let layers = std::iter::once(Layer::TwoSided).chain(textures);
        let buffers: Vec<_> = layers.map(|layer| (layer, Buffer::default())).collect();
        Some(Loaded { model, meshes: vec![Mesh::new(self.light); buffers.len()], buffers })
    }

    /// Draws every copy that this frame has added.
    pub(crate) fn draw(&mut self, gpu: &mut Gpu) {
        for loaded in self.models.iter_mut().flat_map(|(_, loaded)| loaded) {
            for (mesh, (layer, buffer)) in loaded.meshes.iter().zip(&mut loaded.buffers) {
                buffer.fill(mesh);
                gpu.draw(*layer, [&*buffer]);
            }
        }
    }
}

/// The content's check has made sure that the path stays inside the folder.
pub(super) fn open(folder: Option<&Path>, wanted: &content::Model) -> Result<Model, String> {
    let path = folder.ok_or("there is no --content folder to find it in")?.join(&wanted.file);
    let failed = |error: std::io::Error| format!("cannot read {}: {error}", path.display());
    let facts = std::fs::metadata(&path).map_err(failed)?;
    if !facts.is_file() || facts.len() > MOST_BYTES {
        return Err(format!("it is not a file of at most {} MiB", MOST_BYTES >> 20));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(&path)
        .and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes))
        .map_err(failed)?;
    Model::read(&bytes, wanted)
}
