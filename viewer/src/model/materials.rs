//! A model's textures, and how each part is see-through.

use std::collections::BTreeMap;
use std::rc::Rc;

use gltf::material::AlphaMode;
use gltf::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::{Document, Primitive};
use macroquad::miniquad::{FilterMode, MipmapFilterMode, TextureWrap};

use super::numbers::Blob;
use super::parts::Part;
use crate::gfx::{Alpha, Image, Sampler};

/// Each is a draw call in every frame.
const MOST_MATERIALS: usize = 256;
const MOST_SIDE: usize = 8192;
/// In all of a model's materials together.
const MOST_PIXELS: usize = 8192 * 8192;

/// What a part is drawn with, beside its vertices' colours.
pub(super) struct Material {
    pub(super) image: Option<Rc<Image>>,
    pub(super) sampler: Sampler,
    pub(super) alpha: Alpha,
}

/// Gathers a model's materials. Those that differ only in colour are one.
#[derive(Default)]
pub(super) struct Materials {
    pub(super) all: Vec<Material>,
    /// What each was made from: an image's number, its sampler, and the alpha mode.
    keys: Vec<(Option<usize>, Sampler, Alpha)>,
    /// Each image that has been tried, and whether it is opaque.
    images: BTreeMap<usize, Option<(Rc<Image>, bool)>>,
    pixels: usize,
    pub(super) warnings: Vec<String>,
}

impl Materials {
    /// The number of the material for `part`, which was read from `primitive`.
    pub(super) fn add(
        &mut self,
        (document, blob): (&Document, &Blob<'_>),
        primitive: &Primitive<'_>,
        part: &Part,
    ) -> Result<usize, String> {
        let material = primitive.material();
        let texture = material.pbr_metallic_roughness().base_color_texture().map(|it| it.texture());
        let sampler = texture.as_ref().map(|it| sampler(&it.sampler())).unwrap_or_default();
        let number = texture.map(|texture| texture.source().index());
        let is_first_use = number.is_some_and(|number| !self.images.contains_key(&number));
        let image = number.and_then(|number| self.image(document, blob, number));
        // Exporters often ask to blend what is solid, which would cost it its depth and its shadow.
        let is_solid = image.as_ref().is_none_or(|(_, is_opaque)| *is_opaque)
            && part.corners.iter().all(|corner| corner.alpha >= 1.0);
        let alpha = match material.alpha_mode() {
            AlphaMode::Mask => Alpha::Mask(material.alpha_cutoff().unwrap_or(0.5)),
            AlphaMode::Blend if !is_solid => Alpha::Blend,
            _ => Alpha::Opaque,
        };
        let image = image.map(|(image, _)| image);
        let key = (number.filter(|_| image.is_some()), sampler, alpha);
        if let Some(known) = self.keys.iter().position(|known| *known == key) {
            return Ok(known);
        }
        // Each material has its own copy on the GPU.
        let copied = image.iter().filter(|_| !is_first_use);
        self.pixels += copied.map(|image| image.width * image.height).sum::<usize>();
        if self.all.len() == MOST_MATERIALS || self.pixels > MOST_PIXELS {
            return Err("it has too many materials; join its textures into one".into());
        }
        self.keys.push(key);
        self.all.push(Material { image, sampler, alpha });
        Ok(self.all.len() - 1)
    }

    fn image(
        &mut self,
        document: &Document,
        blob: &Blob<'_>,
        number: usize,
    ) -> Option<(Rc<Image>, bool)> {
        if !self.images.contains_key(&number) {
            let image = self.decode(document, blob, number);
            let image = image.inspect_err(|why| {
                self.warnings.push(format!("image {number} is left out: {why}"))
            });
            let image = image.ok().map(|image| (image.is_opaque(), image));
            self.images.insert(number, image.map(|(is_opaque, image)| (image.into(), is_opaque)));
        }
        self.images[&number].clone()
    }

    fn decode(
        &mut self,
        document: &Document,
        blob: &Blob<'_>,
        number: usize,
    ) -> Result<Image, String> {
        // The crate's own way to an image's bytes panics on a malformed file.
        let view = document.as_json().images.get(number).and_then(|image| image.buffer_view);
        let view = view.and_then(|view| document.views().nth(view.value()));
        Image::decode(blob.file(&view.ok_or("it is not inside the file")?)?, |width, height| {
            if width.max(height) > MOST_SIDE || self.pixels + width * height > MOST_PIXELS {
                let limit =
                    format!("a model's images together may fill {MOST_SIDE} by {MOST_SIDE}");
                return Err(format!("it is {width} by {height}, and {limit}"));
            }
            self.pixels += width * height;
            Ok(())
        })
    }
}

fn sampler(sampler: &gltf::texture::Sampler<'_>) -> Sampler {
    use {FilterMode as Filter, MipmapFilterMode as Mipmaps};
    let (minify, mipmaps) = match sampler.min_filter() {
        Some(MinFilter::Nearest) => (Filter::Nearest, Mipmaps::None),
        Some(MinFilter::Linear) | None => (Filter::Linear, Mipmaps::None),
        Some(MinFilter::NearestMipmapNearest) => (Filter::Nearest, Mipmaps::Nearest),
        Some(MinFilter::LinearMipmapNearest) => (Filter::Linear, Mipmaps::Nearest),
        Some(MinFilter::NearestMipmapLinear) => (Filter::Nearest, Mipmaps::Linear),
        Some(MinFilter::LinearMipmapLinear) => (Filter::Linear, Mipmaps::Linear),
    };
    let magnify = match sampler.mag_filter() {
        Some(MagFilter::Nearest) => Filter::Nearest,
        Some(MagFilter::Linear) | None => Filter::Linear,
    };
    let wrap = [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode {
        WrappingMode::ClampToEdge => TextureWrap::Clamp,
        WrappingMode::MirroredRepeat => TextureWrap::Mirror,
        WrappingMode::Repeat => TextureWrap::Repeat,
    });
    Sampler { wrap, magnify, minify, mipmaps }
}
