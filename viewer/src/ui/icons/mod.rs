//! Icons, drawn from convex shapes on a grid of 100 by 100.

mod goods;
mod skills;

use egui_macroquad::egui::{
    Color32, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, vec2,
};

use super::theme;

const STEEL: Color32 = Color32::from_rgb(214, 224, 236);
const WOOD: Color32 = Color32::from_rgb(122, 82, 48);
const HIDE: Color32 = Color32::from_rgb(184, 140, 84);
const IVORY: Color32 = Color32::from_rgb(238, 230, 208);
const FLAME: Color32 = Color32::from_rgb(255, 170, 70);

struct Pen<'a> {
    painter: &'a Painter,
    place: Rect,
}

impl Pen<'_> {
    fn at(&self, [x, y]: [i8; 2]) -> Pos2 {
        self.place.lerp_inside(vec2(x.into(), y.into()) / 100.0)
    }

    fn size(&self, size: u8) -> f32 {
        f32::from(size) * self.place.width() / 100.0
    }

    /// Corners go clockwise.
    fn shape(&self, corners: &[[i8; 2]], colour: Color32) {
        let corners = corners.iter().map(|&corner| self.at(corner)).collect();
        self.painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
    }

    fn line(&self, from: [i8; 2], to: [i8; 2], width: u8, colour: Color32) {
        self.painter.line_segment([self.at(from), self.at(to)], (self.size(width), colour));
    }

    fn disc(&self, centre: [i8; 2], radius: u8, colour: Color32) {
        self.painter.circle_filled(self.at(centre), self.size(radius), colour);
    }

    fn arrow(&self, head: Color32) {
        self.line([16, 84], [80, 20], 5, light(WOOD));
        self.shape(&[[68, 14], [94, 6], [86, 32]], head);
    }

    fn sword(&self, blade: Color32) {
        self.shape(&[[30, 58], [74, 14], [92, 8], [36, 64]], light(blade));
        self.shape(&[[36, 64], [92, 8], [86, 26], [42, 70]], dark(blade));
        self.line([34, 66], [16, 84], 9, WOOD);
        self.line([21, 52], [48, 79], 8, theme::GOLD);
        self.disc([14, 86], 7, theme::GOLD);
    }

    fn boot(&self, colour: Color32) {
        self.shape(&[[28, 16], [60, 16], [58, 60], [58, 82], [26, 82]], colour);
        self.shape(&[[56, 56], [84, 68], [88, 82], [56, 82]], colour);
        self.line([24, 20], [64, 20], 13, light(colour));
        self.line([25, 85], [89, 85], 8, dark(dark(colour)));
    }
}

fn light(colour: Color32) -> Color32 {
    colour.lerp_to_gamma(Color32::WHITE, 0.3)
}

fn dark(colour: Color32) -> Color32 {
    colour.lerp_to_gamma(Color32::BLACK, 0.28)
}

/// Draws the icon called `name`, or a bag if there is none.
pub(crate) fn draw(painter: &Painter, place: Rect, name: &str, tint: Option<Color32>) {
    let pen = Pen { painter, place };
    if !control(&pen, name, tint.unwrap_or(theme::TEXT)) && !skills::draw(&pen, name, tint) {
        goods::draw(&pen, name, tint);
    }
}

fn control(pen: &Pen<'_>, name: &str, ink: Color32) -> bool {
    match name {
        "play" => pen.shape(&[[28, 16], [84, 50], [28, 84]], ink),
        "reverse" => pen.shape(&[[72, 16], [72, 84], [16, 50]], ink),
        "pause" => [34, 66].into_iter().for_each(|x| pen.line([x, 18], [x, 82], 20, ink)),
        "next" => {
            pen.shape(&[[22, 24], [62, 50], [22, 76]], ink);
            pen.line([72, 24], [72, 76], 12, ink);
        }
        "previous" => {
            pen.shape(&[[78, 24], [78, 76], [38, 50]], ink);
            pen.line([28, 24], [28, 76], 12, ink);
        }
        "close" => {
            [[26, 74], [74, 26]].into_iter().for_each(|[a, b]| pen.line([26, a], [74, b], 9, ink))
        }
        _ => return false,
    }
    true
}

/// A small button with an icon on it.
pub(crate) fn button(ui: &mut Ui, name: &str, is_on: bool) -> Response {
    let (place, response) = ui.allocate_exact_size(vec2(28.0, 24.0), Sense::CLICK);
    let look = ui.style().interact_selectable(&response, is_on);
    ui.painter().rect_filled(place, 4.0, look.weak_bg_fill);
    draw(
        ui.painter(),
        Rect::from_center_size(place.center(), vec2(18.0, 18.0)),
        name,
        Some(look.text_color()),
    );
    response
}
