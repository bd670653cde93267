//! Pixels, and drawing on them in metres.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1::FONT_7X13};
use embedded_graphics::pixelcolor::Rgb888;
pub(super) use embedded_graphics::prelude::Point as Dot;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{
    Circle, Line, PrimitiveStyle, PrimitiveStyleBuilder, Rectangle, StyledDrawable, Triangle,
};
use embedded_graphics::text::{Baseline, Text};
use waystone_core::{Length, Point as Place, Rect};

pub(super) type Rgb = [u8; 3];

pub(super) const INK: Rgb = [0x18, 0x18, 0x1c];
pub(super) const WHITE: Rgb = [0xff; 3];
/// The size of a letter.
pub(super) const LETTER: Dot = Dot::new(7, 13);

pub(super) fn metres(length: Length) -> f64 {
    f64::from(length.to_millimetres()) / 1_000.0
}

/// `share` of the way from `from` to `to`.
pub(super) fn mix(from: Rgb, to: Rgb, share: f64) -> Rgb {
    let share = share.clamp(0.0, 1.0);
    [0, 1, 2].map(|at| (f64::from(from[at]) * (1.0 - share) + f64::from(to[at]) * share) as u8)
}

/// A mark that is the same size at any scale.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Disc,
    Diamond,
    Triangle,
    Target,
}

pub(super) struct Image {
    pub(super) size: [u32; 2],
    pub(super) pixels: Vec<Rgb>,
}

impl Image {
    pub(super) fn new(size: [u32; 2], colour: Rgb) -> Self {
        Self { size, pixels: vec![colour; size[0] as usize * size[1] as usize] }
    }

    pub(super) fn pixel(&mut self, Dot { x, y }: Dot) -> Option<&mut Rgb> {
        let (x, y) = (u32::try_from(x).ok()?, u32::try_from(y).ok()?);
        self.pixels
            .get_mut((x < self.size[0]).then_some(y as usize * self.size[0] as usize + x as usize)?)
    }

    /// Changes each pixel from `min` up to `max`.
    pub(super) fn shade(&mut self, [min, max]: [Dot; 2], mut colour: impl FnMut(Dot, Rgb) -> Rgb) {
        for y in min.y.max(0)..max.y.min(self.size[1] as i32) {
            for x in min.x.max(0)..max.x.min(self.size[0] as i32) {
                let pixel = &mut self.pixels[y as usize * self.size[0] as usize + x as usize];
                *pixel = colour(Dot { x, y }, *pixel);
            }
        }
    }

    fn shape(
        &mut self,
        shape: impl StyledDrawable<PrimitiveStyle<Rgb888>, Color = Rgb888>,
        style: PrimitiveStyle<Rgb888>,
    ) {
        let Ok(_) = shape.draw_styled(&style, self);
    }

    pub(super) fn line(&mut self, from: Dot, to: Dot, colour: Rgb, width: u32) {
        self.shape(Line::new(from, to), PrimitiveStyle::with_stroke(rgb(colour), width));
    }

    pub(super) fn outline(&mut self, [min, max]: [Dot; 2], colour: Rgb, width: u32) {
        let rectangle = Rectangle::with_corners(min, max - Dot::new(1, 1));
        self.shape(rectangle, PrimitiveStyle::with_stroke(rgb(colour), width));
    }

    pub(super) fn disc(&mut self, centre: Dot, across: u32, colour: Rgb) {
        self.shape(Circle::with_center(centre, across), PrimitiveStyle::with_fill(rgb(colour)));
    }

    pub(super) fn mark(&mut self, at: Dot, mark: Mark, colour: Rgb) {
        let style = PrimitiveStyleBuilder::new().fill_color(rgb(colour)).build();
        for (size, style) in [(8, PrimitiveStyle::with_fill(rgb(INK))), (6, style)] {
            let triangle = |tip: i32, base: i32| {
                let [left, right] = [-size, size].map(|x| at + Dot::new(x, base));
                Triangle::new(at + Dot::new(0, tip), left, right)
            };
            match mark {
                Mark::Disc => self.shape(Circle::with_center(at, size as u32 + 1), style),
                Mark::Target => self.shape(Circle::with_center(at, size as u32 + 7), style),
                Mark::Triangle => self.shape(triangle(-size, size / 2 + 2), style),
                Mark::Diamond => {
                    [size, -size].into_iter().for_each(|tip| self.shape(triangle(tip, 0), style))
                }
            }
        }
        if mark == Mark::Target {
            self.disc(at, 5, INK);
        }
    }

    /// Writes from a top left corner. A letter that Latin-1 lacks becomes `?`.
    pub(super) fn write(&mut self, at: Dot, text: &str, colour: Rgb) {
        let style = MonoTextStyle::new(&FONT_7X13, rgb(colour));
        let Ok(_) = Text::with_baseline(text, at, style, Baseline::Top).draw(self);
    }
}

fn rgb([red, green, blue]: Rgb) -> Rgb888 {
    Rgb888::new(red, green, blue)
}

pub(super) fn width_of(text: &str) -> i32 {
    text.chars().count() as i32 * LETTER.x
}

impl OriginDimensions for Image {
    fn size(&self) -> Size {
        self.size.into()
    }
}

impl DrawTarget for Image {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Pixel<Rgb888>>,
    {
        for Pixel(at, colour) in pixels {
            if let Some(pixel) = self.pixel(at) {
                *pixel = [colour.r(), colour.g(), colour.b()];
            }
        }
        Ok(())
    }
}

/// An image of some ground.
pub(super) struct Sheet {
    pub(super) image: Image,
    pub(super) area: Rect,
    /// Pixels for each metre.
    pub(super) scale: f64,
}

impl Sheet {
    pub(super) fn new(area: Rect, scale: f64) -> Self {
        let size = [area.size().x, area.size().z].map(|side| (metres(side) * scale).ceil() as u32);
        Self { image: Image::new(size, INK), area, scale }
    }

    pub(super) fn dot(&self, place: Place) -> Dot {
        let Place { x, z } = place - self.area.min;
        [x, z].map(|along| (metres(along) * self.scale).round() as i32).into()
    }

    /// The place in the middle of a pixel.
    pub(super) fn place(&self, dot: Dot) -> Place {
        let along = |at| Length::millimetres(((f64::from(at) + 0.5) * 1_000.0 / self.scale) as i32);
        self.area.min + Place { x: along(dot.x), z: along(dot.y) }
    }

    /// The pixels of `rect`, of which there is at least one.
    pub(super) fn dots(&self, rect: Rect) -> [Dot; 2] {
        let min = self.dot(rect.min);
        [min, self.dot(rect.max).component_max(min + Dot::new(1, 1))]
    }
}
