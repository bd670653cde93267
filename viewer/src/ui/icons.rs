//! Icons, drawn from convex shapes on a grid of 100 by 100.

use egui_macroquad::egui::{
    Color32, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, vec2,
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
    if !control(&pen, name, tint.unwrap_or(theme::TEXT)) && !skill(&pen, name, tint) {
        item(&pen, name, tint);
    }
}

fn item(pen: &Pen<'_>, name: &str, tint: Option<Color32>) {
    let main = |usual| tint.unwrap_or(usual);
    match name {
        "sword" => pen.sword(main(STEEL)),
        "shield" => {
            pen.shape(&[[14, 18], [50, 8], [86, 18], [82, 60], [50, 94], [18, 60]], dark(STEEL));
            pen.shape(&[[22, 24], [50, 16], [50, 83], [25, 57]], main(HIDE));
            pen.shape(&[[50, 16], [78, 24], [75, 57], [50, 83]], dark(main(HIDE)));
            pen.disc([50, 44], 10, STEEL);
        }
        "potion" => {
            let glass = Color32::from_rgb(168, 196, 212);
            pen.line([50, 18], [50, 42], 22, glass);
            pen.disc([50, 62], 31, glass);
            pen.disc([50, 62], 26, main(theme::SHIELD));
            pen.line([50, 7], [50, 20], 17, HIDE);
            pen.line([35, 21], [65, 21], 6, light(glass));
            pen.disc([39, 52], 6, light(light(main(theme::SHIELD))));
        }
        "bone" => {
            pen.line([26, 74], [74, 26], 16, dark(main(IVORY)));
            pen.line([24, 72], [72, 24], 11, main(IVORY));
            for knob in [[18, 69], [31, 82], [69, 18], [82, 31]] {
                pen.disc(knob, 12, main(IVORY));
            }
        }
        "helm" => {
            pen.shape(&[[18, 56], [22, 32], [36, 17], [50, 13], [50, 56]], main(STEEL));
            pen.shape(&[[50, 13], [64, 17], [78, 32], [82, 56], [50, 56]], dark(main(STEEL)));
            pen.shape(&[[18, 56], [35, 56], [34, 86], [20, 78]], main(STEEL));
            pen.shape(&[[65, 56], [82, 56], [80, 78], [66, 86]], dark(main(STEEL)));
            pen.line([15, 54], [85, 54], 10, light(main(STEEL)));
            pen.line([50, 50], [50, 74], 8, light(main(STEEL)));
        }
        "tunic" => {
            pen.shape(&[[6, 38], [28, 14], [34, 42], [18, 54]], dark(main(HIDE)));
            pen.shape(&[[72, 14], [94, 38], [82, 54], [66, 42]], dark(main(HIDE)));
            pen.shape(&[[28, 14], [72, 14], [75, 90], [25, 90]], main(HIDE));
            pen.shape(&[[39, 14], [61, 14], [50, 34]], dark(dark(dark(main(HIDE)))));
            pen.line([26, 66], [74, 66], 8, dark(dark(WOOD)));
            pen.line([45, 66], [55, 66], 11, theme::GOLD);
        }
        "bow" => {
            let limb = [[20, 10], [48, 13], [72, 28], [87, 52], [90, 80]];
            pen.line(limb[0], limb[4], 3, IVORY);
            limb.windows(2).for_each(|ends| pen.line(ends[0], ends[1], 9, main(HIDE)));
            pen.line([16, 84], [80, 20], 5, light(WOOD));
            pen.shape(&[[72, 14], [94, 6], [86, 28]], STEEL);
        }
        "boots" => pen.boot(main(HIDE)),
        "coin" => {
            pen.disc([50, 50], 38, dark(main(theme::GOLD)));
            pen.disc([50, 50], 30, main(theme::GOLD));
            pen.shape(&[[50, 30], [63, 50], [50, 70], [37, 50]], dark(main(theme::GOLD)));
        }
        "gem" => {
            pen.shape(&[[10, 40], [90, 40], [50, 90]], dark(main(theme::SHIELD)));
            pen.shape(&[[34, 40], [66, 40], [50, 90]], main(theme::SHIELD));
            pen.shape(&[[28, 16], [72, 16], [90, 40], [10, 40]], main(theme::SHIELD));
            pen.shape(&[[42, 16], [58, 16], [66, 40], [34, 40]], light(main(theme::SHIELD)));
        }
        _ => {
            pen.shape(&[[30, 10], [70, 10], [56, 36], [44, 36]], dark(main(HIDE)));
            pen.shape(
                &[[40, 32], [60, 32], [82, 56], [86, 78], [74, 90], [26, 90], [14, 78], [18, 56]],
                main(HIDE),
            );
            pen.line([36, 33], [64, 33], 8, WOOD);
        }
    }
}

fn skill(pen: &Pen<'_>, name: &str, tint: Option<Color32>) -> bool {
    let main = |usual| tint.unwrap_or(usual);
    match name {
        "thrust" => {
            pen.shape(&[[10, 44], [62, 4], [66, 9]], main(FLAME));
            pen.shape(&[[56, 90], [91, 34], [96, 38]], main(FLAME));
            pen.sword(STEEL);
        }
        "kick" => {
            pen.boot(HIDE);
            for (from, to) in [([72, 48], [76, 28]), ([81, 53], [93, 37]), ([89, 61], [99, 55])] {
                pen.line(from, to, 6, main(FLAME));
            }
        }
        "heart" => {
            let red = main(Color32::from_rgb(232, 70, 84));
            pen.disc([32, 37], 22, red);
            pen.disc([68, 37], 22, red);
            pen.shape(&[[15, 51], [50, 34], [85, 51], [50, 90]], red);
            pen.disc([27, 31], 7, light(light(red)));
        }
        "flame" => {
            pen.disc([50, 64], 29, main(FLAME));
            pen.shape(&[[24, 52], [56, 4], [77, 54]], main(FLAME));
            pen.shape(&[[21, 62], [22, 26], [46, 50]], main(FLAME));
            pen.disc([50, 73], 15, light(light(main(FLAME))));
            pen.shape(&[[37, 66], [52, 40], [64, 67]], light(light(main(FLAME))));
        }
        "whirl" => {
            for arm in 0..3_u8 {
                let point = |step: u8| {
                    let turn = f32::from(arm) * 2.094 + f32::from(step) * 0.3;
                    pen.at([50, 50]) + Vec2::angled(turn) * pen.size(7 + step * 3)
                };
                pen.painter.add(Shape::line(
                    (0..13).map(point).collect(),
                    (pen.size(8), main(theme::SHIELD)),
                ));
            }
        }
        _ => return false,
    }
    true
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
