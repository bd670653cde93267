//! The icons of skills and statuses.

use std::f32::consts::TAU;

use egui_macroquad::egui::{Color32, Shape, Vec2};

use super::{FLAME, HIDE, IVORY, Pen, STEEL, dark, light, theme};

/// Returns false if there is none of that name.
pub(super) fn draw(pen: &Pen<'_>, name: &str, tint: Option<Color32>) -> bool {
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
                    let turn = f32::from(arm) * TAU / 3.0 + f32::from(step) * 0.3;
                    pen.at([50, 50]) + Vec2::angled(turn) * pen.size(7 + step * 3)
                };
                pen.painter.add(Shape::line(
                    (0..13).map(point).collect(),
                    (pen.size(8), main(theme::SHIELD)),
                ));
            }
        }
        "arrow" => {
            pen.arrow(main(STEEL));
            pen.shape(&[[4, 76], [22, 60], [34, 66], [16, 84]], main(IVORY));
            pen.shape(&[[16, 84], [34, 66], [40, 78], [24, 96]], dark(main(IVORY)));
        }
        "web" => six_spokes(pen, 4, main(IVORY), [(18, 1.0, 18), (36, 1.0, 36)]),
        "frost" => six_spokes(pen, 7, main(IVORY), [(24, -0.33, 39), (24, 0.33, 39)]),
        "bolt" => {
            pen.shape(&[[66, 4], [54, 56], [18, 56]], main(FLAME));
            pen.shape(&[[46, 42], [82, 42], [34, 96]], light(main(FLAME)));
        }
        "skull" => {
            pen.disc([50, 42], 33, main(IVORY));
            pen.line([50, 60], [50, 90], 38, main(IVORY));
            [36, 64].into_iter().for_each(|x| pen.disc([x, 46], 10, theme::WELL));
            [43, 57].into_iter().for_each(|x| pen.line([x, 76], [x, 90], 4, theme::WELL));
        }
        "dash" => {
            for (x, colour) in
                [(10, dark(dark(main(FLAME)))), (34, dark(main(FLAME))), (58, main(FLAME))]
            {
                pen.shape(&[[x, 18], [x + 14, 18], [x + 36, 50], [x + 22, 50]], colour);
                pen.shape(&[[x + 22, 50], [x + 36, 50], [x + 14, 82], [x, 82]], colour);
            }
        }
        _ => return false,
    }
    true
}

/// Each spoke has two `branches`: the radius at which one leaves it, how many spokes further round
/// it ends, and the radius there.
fn six_spokes(pen: &Pen<'_>, width: u8, colour: Color32, branches: [(u8, f32, u8); 2]) {
    let (centre, stroke) = (pen.at([50, 50]), (pen.size(width), colour));
    let point =
        |spoke: f32, radius: u8| centre + Vec2::angled(spoke * TAU / 6.0) * pen.size(radius);
    for spoke in (0..6_u8).map(f32::from) {
        pen.painter.line_segment([centre, point(spoke, 46)], stroke);
        for (from, round, to) in branches {
            pen.painter.line_segment([point(spoke, from), point(spoke + round, to)], stroke);
        }
    }
}
