//! The icons of things.

use egui_macroquad::egui::Color32;

use super::{FLAME, HIDE, IVORY, Pen, STEEL, WOOD, dark, light, theme};

pub(super) fn draw(pen: &Pen<'_>, name: &str, tint: Option<Color32>) {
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
            pen.arrow(STEEL);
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
        "staff" => {
            pen.line([14, 90], [68, 32], 9, light(WOOD));
            pen.shape(&[[60, 16], [90, 8], [84, 38], [60, 40]], main(theme::SHIELD));
            pen.shape(&[[60, 16], [90, 8], [60, 40]], light(main(theme::SHIELD)));
        }
        "axe" => {
            pen.line([20, 90], [66, 12], 9, light(WOOD));
            pen.shape(&[[58, 20], [92, 24], [88, 50], [68, 66], [48, 38]], main(STEEL));
            pen.shape(&[[84, 23], [92, 24], [88, 50], [68, 66], [64, 59]], light(main(STEEL)));
        }
        "pick" => {
            pen.line([16, 88], [66, 30], 9, light(WOOD));
            pen.shape(&[[20, 12], [72, 20], [62, 34]], main(STEEL));
            pen.shape(&[[72, 20], [92, 70], [60, 34]], dark(main(STEEL)));
        }
        "hat" => {
            pen.shape(&[[6, 80], [26, 66], [74, 66], [94, 80], [50, 90]], dark(main(HIDE)));
            pen.shape(&[[28, 72], [58, 6], [72, 72]], main(HIDE));
            pen.line([30, 66], [71, 66], 8, theme::GOLD);
        }
        "crown" => {
            for tip in [[10, 22], [50, 12], [90, 22]] {
                pen.shape(
                    &[tip, [(tip[0] / 2) + 42, 70], [(tip[0] / 2) + 8, 70]],
                    main(theme::GOLD),
                );
            }
            pen.line([14, 74], [86, 74], 16, dark(main(theme::GOLD)));
            pen.disc([50, 74], 6, theme::MONSTER);
        }
        "key" => {
            pen.line([38, 38], [86, 86], 9, main(theme::GOLD));
            [[68, 68], [82, 82]]
                .into_iter()
                .for_each(|[x, y]| pen.line([x, y], [x - 13, y + 13], 8, main(theme::GOLD)));
            pen.painter.circle_stroke(
                pen.at([29, 29]),
                pen.size(13),
                (pen.size(9), main(theme::GOLD)),
            );
        }
        "ore" => {
            pen.shape(&[[10, 66], [26, 28], [58, 16], [88, 44], [84, 78], [36, 86]], Color32::GRAY);
            for [x, y] in [[36, 44], [62, 38], [54, 66]] {
                pen.shape(&[[x, y - 12], [x + 12, y], [x, y + 11], [x - 11, y]], main(FLAME));
            }
        }
        "bar" => {
            pen.shape(&[[16, 52], [64, 26], [86, 36], [38, 62]], light(main(STEEL)));
            pen.shape(&[[38, 62], [86, 36], [94, 56], [38, 86]], main(STEEL));
            pen.shape(&[[16, 52], [38, 62], [38, 86], [6, 70]], dark(main(STEEL)));
        }
        "log" => {
            pen.line([28, 68], [74, 32], 40, main(WOOD));
            pen.disc([74, 32], 20, main(WOOD));
            [(20, light(HIDE)), (13, HIDE), (6, light(HIDE))]
                .into_iter()
                .for_each(|(radius, ring)| pen.disc([28, 68], radius, ring));
        }
        "herb" => {
            let green = Color32::from_rgb(96, 176, 72);
            pen.line([50, 94], [50, 36], 6, dark(green));
            pen.shape(&[[48, 82], [22, 74], [12, 50], [38, 58]], green);
            pen.shape(&[[52, 82], [62, 58], [88, 50], [78, 74]], green);
            [[50, 14], [36, 26], [64, 26], [42, 40], [58, 40]]
                .into_iter()
                .for_each(|petal| pen.disc(petal, 10, main(IVORY)));
            pen.disc([50, 29], 7, FLAME);
        }
        "hide" => {
            pen.shape(&[[8, 16], [24, 14], [92, 84], [76, 88]], dark(main(HIDE)));
            pen.shape(&[[76, 14], [92, 16], [24, 88], [8, 84]], dark(main(HIDE)));
            pen.shape(&[[50, 6], [74, 28], [76, 70], [50, 94], [24, 70], [26, 28]], main(HIDE));
            pen.line([50, 20], [50, 80], 10, light(main(HIDE)));
        }
        "meat" => {
            pen.line([50, 50], [82, 82], 10, IVORY);
            [[89, 78], [78, 89]].into_iter().for_each(|knob| pen.disc(knob, 8, IVORY));
            pen.shape(&[[60, 18], [68, 60], [60, 68], [18, 60]], main(WOOD));
            pen.disc([38, 38], 30, main(WOOD));
            pen.disc([29, 29], 10, light(main(WOOD)));
        }
        "bomb" => {
            pen.line([58, 38], [76, 18], 7, HIDE);
            pen.disc([44, 60], 32, Color32::from_gray(92));
            pen.disc([33, 49], 8, Color32::from_gray(170));
            pen.disc([80, 15], 11, main(FLAME));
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
