//! Puts a title, rulers and a legend round a sheet.

use waystone_core::content::TileShape;
use waystone_core::{Length, Point};

use super::ground;
use super::sheet::{Dot, INK, Image, LETTER, Mark, Rgb, Sheet, metres, width_of};

/// The pixel of the page that holds the sheet's top left.
pub(super) const MARGIN: [i32; 2] = [44, 52];
const PAPER: Rgb = [0xf4, 0xf1, 0xe8];
const ROW: i32 = 22;

/// How the legend shows one thing.
#[derive(Clone, Copy)]
pub(super) enum Swatch {
    Fill(Rgb),
    Spot(Rgb),
    Line(Rgb),
    Dashes(Rgb),
    Mark(Mark, Rgb),
    Tile(TileShape, Rgb),
    Pattern(fn(Dot, Rgb) -> Rgb),
}

/// What has been drawn, in that order.
#[derive(Default)]
pub(super) struct Legend(Vec<(String, Swatch)>);

impl Legend {
    pub(super) fn add(&mut self, name: &str, swatch: Swatch) {
        let kind = std::mem::discriminant(&swatch);
        if !self.0.iter().any(|(other, its)| other == name && std::mem::discriminant(its) == kind) {
            self.0.push((name.into(), swatch));
        }
    }

    pub(super) fn frame(&self, sheet: &Sheet, title: &str) -> Image {
        let title = format!("{title}. North is up. The rulers are in metres east and south.");
        let (corner, [width, height]) = (Dot::from(MARGIN), sheet.image.size.map(|it| it as i32));
        let longest = self.0.iter().map(|(name, _)| width_of(name)).max().unwrap_or(0);
        let size =
            [(width + longest + 60).max(width_of(&title)), height.max(self.0.len() as i32 * ROW)];
        let mut page =
            Image::new([0, 1].map(|axis| (MARGIN[axis] + size[axis] + 12) as u32), PAPER);
        page.shade([corner, corner + Dot::new(width, height)], |dot, _| {
            sheet.image.pixels[((dot.y - corner.y) * width + dot.x - corner.x) as usize]
        });
        page.write(Dot::new(corner.x, 8), &title, INK);
        rulers(&mut page, sheet);
        for ((name, swatch), row) in self.0.iter().zip(0..) {
            let at = corner + Dot::new(width + 20, row * ROW);
            swatch.draw(&mut page, at);
            page.write(at + Dot::new(32, 2), name, INK);
        }
        page
    }
}

impl Swatch {
    fn draw(self, page: &mut Image, at: Dot) {
        let (room, middle) = ([at, at + Dot::new(24, 16)], at + Dot::new(12, 8));
        let across = |x| middle + Dot::new(x, 0);
        match self {
            Self::Fill(colour) => page.shade(room, |_, _| colour),
            Self::Spot(colour) => page.disc(middle, 9, colour),
            Self::Line(colour) => page.line(across(-12), across(11), colour, 2),
            Self::Dashes(colour) => {
                [-12, -3, 6]
                    .into_iter()
                    .for_each(|x| page.line(across(x), across(x + 5), colour, 1));
            }
            Self::Mark(mark, colour) => page.mark(middle, mark, colour),
            Self::Tile(shape, colour) => {
                page.shade(room, |dot, under| ground::tile(shape, colour, dot, under));
            }
            Self::Pattern(pattern) => page.shade(room, pattern),
        }
    }
}

fn rulers(page: &mut Image, sheet: &Sheet) {
    let (corner, area) = (Dot::from(MARGIN), sheet.area);
    let is_roomy = |step: &i32| f64::from(*step) * sheet.scale >= 48.0;
    let step = [1, 2, 5, 10, 20].into_iter().find(is_roomy).unwrap_or(50);
    for number in (-300..=300).step_by(step as usize) {
        let (dot, text) = (corner + sheet.dot(Point::metres(number, number)), number.to_string());
        let is_between =
            |min: Length, max: Length| (metres(min)..=metres(max)).contains(&f64::from(number));
        if is_between(area.min.x, area.max.x) {
            page.line(Dot::new(dot.x, corner.y - 5), Dot::new(dot.x, corner.y - 1), INK, 1);
            page.write(Dot::new(dot.x - width_of(&text) / 2, corner.y - 6 - LETTER.y), &text, INK);
        }
        if is_between(area.min.z, area.max.z) {
            page.line(Dot::new(corner.x - 5, dot.y), Dot::new(corner.x - 1, dot.y), INK, 1);
            page.write(Dot::new(corner.x - 8 - width_of(&text), dot.y - LETTER.y / 2), &text, INK);
        }
    }
}
