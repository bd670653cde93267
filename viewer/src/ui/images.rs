//! Icons that content gives as files.

use std::cell::RefCell;
use std::collections::BTreeMap;

use egui_macroquad::egui::{
    Color32, ColorImage, Context, Painter, Rect, TextureHandle, TextureOptions, pos2,
};
use waystone_core::content::AssetKind;

use crate::assets::{self, Assets};
use crate::gfx::Image;

const MOST_SIDE: usize = 1024;
/// A larger icon is shrunk to this, since egui has no mipmaps and a game may have thousands.
const KEPT_SIDE: usize = 128;

struct Icons {
    assets: Assets,
    generation: u64,
    /// None for a file that is missing or bad.
    textures: BTreeMap<String, Option<TextureHandle>>,
}

thread_local! {
    /// egui's own store takes only what may go to another thread.
    static ICONS: RefCell<Option<Icons>> = const { RefCell::new(None) };
}

/// Lets [`draw`] find the game's files.
pub(crate) fn install(assets: Assets) {
    ICONS.set(Some(Icons { generation: assets.generation(), assets, textures: BTreeMap::new() }));
}

/// Draws the image in `file`. Returns false if the built-in icon is to be drawn instead.
pub(crate) fn draw(painter: &Painter, place: Rect, file: &str) -> bool {
    let found = ICONS.with_borrow_mut(|icons| icons.as_mut()?.get(painter.ctx(), file));
    let Some(texture) = found else { return false };
    let size = texture.size_vec2() * (place.size() / texture.size_vec2()).min_elem();
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    let place = Rect::from_center_size(place.center(), size);
    painter.image(texture.id(), place, whole, Color32::WHITE);
    true
}

impl Icons {
    fn get(&mut self, ctx: &Context, file: &str) -> Option<TextureHandle> {
        if std::mem::replace(&mut self.generation, self.assets.generation()) != self.generation {
            self.textures.clear();
        }
        if !self.textures.contains_key(file) {
            let image = self.assets.read(file)?.and_then(|bytes| decode(&bytes));
            let image = image.inspect_err(|why| {
                assets::warn(AssetKind::Image, file, &format!("{why}; drawing the built-in icon"))
            });
            let texture = |image| ctx.load_texture("icon", image, TextureOptions::LINEAR);
            self.textures.insert(file.into(), image.ok().map(texture));
        }
        self.textures[file].clone()
    }
}

fn decode(file: &[u8]) -> Result<ColorImage, String> {
    let Image { width, height, rgba } = Image::decode(file, |width, height| {
        let why = || format!("it is {width} by {height}, and an icon may be {MOST_SIDE} each way");
        (width.max(height) <= MOST_SIDE).then_some(()).ok_or_else(why)
    })?;
    Ok(shrink(&ColorImage::from_rgba_unmultiplied([width, height], &rgba)))
}

/// Averages squares of pixels. They are premultiplied, so clear ones lend no colour.
fn shrink(image: &ColorImage) -> ColorImage {
    let [width, height] = image.size;
    let step = width.max(height).div_ceil(KEPT_SIDE);
    let size = image.size.map(|side| side.div_ceil(step));
    let average = |index: usize| {
        let (left, top) = (index % size[0] * step, index / size[0] * step);
        let (across, down) = (left..width.min(left + step), top..height.min(top + step));
        let (mut sums, count) = ([0; 4], across.len() * down.len());
        for pixel in down.flat_map(|y| &image.pixels[y * width..][across.clone()]) {
            (0..4).for_each(|channel| sums[channel] += usize::from(pixel[channel]));
        }
        let [red, green, blue, alpha] = sums.map(|sum| (sum / count) as u8);
        Color32::from_rgba_premultiplied(red, green, blue, alpha)
    };
    ColorImage { size, pixels: (0..size[0] * size[1]).map(average).collect() }
}

#[cfg(test)]
mod tests {
    use egui_macroquad::egui::{ImageData, LayerId, vec2};
    use png::ColorType;

    use super::*;
    use crate::gfx::sample_images::png;

    #[test]
    fn an_icon_keeps_its_shape_and_a_bad_one_leaves_the_built_in() {
        let (folder, ctx) = (tempfile::tempdir().unwrap(), Context::default());
        let stripes = [[200, 0, 0], [0, 0, 100]].concat().repeat(128 * 128);
        for (name, bytes) in [
            ("wide.png", png(256, ColorType::Rgb, &stripes)),
            ("huge.png", png(1025, ColorType::Grayscale, &[0; 1025])),
            ("text.png", b"words".into()),
        ] {
            std::fs::write(folder.path().join(name), bytes).unwrap();
        }
        install(Assets::new(Some(folder.path().into())));
        let output = ctx.run(Default::default(), |ctx| {
            let (painter, files) =
                (ctx.layer_painter(LayerId::background()), "wide wide huge text no");
            let place = Rect::from_min_size(pos2(0.0, 0.0), vec2(40.0, 40.0));
            let drawn = files.split(' ').map(|name| draw(&painter, place, &format!("{name}.png")));
            assert!(drawn.eq([true, true, false, false, false]));
        });
        let drawn = output.shapes[0].shape.visual_bounding_rect();
        assert_eq!(drawn, Rect::from_min_size(pos2(0.0, 10.0), vec2(40.0, 20.0)));
        let uploads = output.textures_delta.set.iter().filter_map(|(_, it)| match &it.image {
            ImageData::Color(image) => Some((image.size, image.pixels[0])),
            ImageData::Font(_) => None,
        });
        assert_eq!(Vec::from_iter(uploads), [([128, 64], Color32::from_rgb(100, 0, 50))]);
    }
}
