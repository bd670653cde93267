//! What the player has just gained: a list of loot, and a banner for a new level.

use std::collections::VecDeque;

use egui_macroquad::egui::{Align2, Color32, Context, FontId, LayerId, Rect, Vec2, pos2, vec2};
use waystone_core::inventory::Goods;
use waystone_core::{Cause, Event, Holder};

use super::PlayFrame;
use crate::gfx::ease;
use crate::ui::{goods_name, icons, items, paint, theme};

const SECONDS: f32 = 4.5;
const ROWS: usize = 6;
const ROW: f32 = 40.0;

/// Each has the seconds for which it has been shown.
#[derive(Default)]
pub(super) struct Rewards {
    goods: VecDeque<(Goods, f32)>,
    level: Option<(u32, f32)>,
}

impl Rewards {
    pub(super) fn on_event(&mut self, frame: &PlayFrame<'_>, event: &Event) {
        let mine = Holder::Player(frame.me.id);
        match *event {
            Event::Levelled { player, level } if player == frame.me.id => {
                self.level = Some((level, 0.0))
            }
            Event::Made {
                holder,
                ref goods,
                cause: Cause::Loot | Cause::Quest | Cause::Gathered | Cause::Crafted | Cause::Gift,
            }
            | Event::Passed { to: holder, ref goods, .. }
                if holder == mine =>
            {
                self.goods.push_front((goods.clone(), 0.0));
                self.goods.truncate(ROWS);
            }
            _ => {}
        }
    }

    pub(super) fn show(&mut self, ctx: &Context, frame: &PlayFrame<'_>) {
        let (screen, passed) = (ctx.screen_rect(), ctx.input(|input| input.unstable_dt).min(0.2));
        let fading = |age: f32| {
            let mut painter = ctx.layer_painter(LayerId::background());
            painter.set_opacity(ease(SECONDS, SECONDS - 0.6, age));
            painter
        };
        self.goods.retain(|&(_, age)| age < SECONDS);
        for (row, (goods, age)) in self.goods.iter_mut().enumerate() {
            *age += passed;
            let slide = 40.0 * ease(0.25, 0.0, *age);
            let corner = screen.center() + vec2(190.0 + slide, 150.0 - ROW * row as f32);
            let (painter, place) =
                (fading(*age), Rect::from_min_size(corner, Vec2::splat(ROW - 4.0)));
            let words = painter.layout_no_wrap(
                goods_name(frame.content, goods),
                FontId::proportional(16.0),
                theme::GOLD,
            );
            let whole = place.with_max_x(place.right() + words.size().x + 16.0);
            painter.rect_filled(whole, 6.0, Color32::from_black_alpha(170));
            match goods {
                Goods::Gold(_) => icons::draw(&painter, place.shrink(5.0), "coin", None),
                Goods::Items(stack) => frame
                    .content
                    .items
                    .get(&stack.item)
                    .into_iter()
                    .for_each(|item| items::icon(&painter, place, &item.look)),
            }
            paint::galley(&painter, place.right_center() + vec2(5.0, -words.size().y / 2.0), words);
        }
        self.level =
            self.level.map(|(level, age)| (level, age + passed)).filter(|it| it.1 < SECONDS);
        if let Some((level, age)) = self.level {
            let (painter, at) = (fading(age), pos2(screen.center().x, 165.0));
            paint::text(
                &painter,
                at,
                Align2::CENTER_CENTER,
                &format!("Level {level}"),
                46.0,
                theme::GOLD,
            );
            for (line, words) in (0_u8..).zip(news(frame, level)) {
                let words = painter.layout_no_wrap(words, FontId::proportional(17.0), theme::TEXT);
                paint::label(
                    &painter,
                    at + vec2(0.0, 42.0 + 24.0 * f32::from(line)),
                    Align2::CENTER_CENTER,
                    words,
                );
            }
        }
    }
}

/// The skills that `level` has brought within reach.
fn news(frame: &PlayFrame<'_>, level: u32) -> impl Iterator<Item = String> {
    let (content, sheet) = (frame.content, &frame.me.sheet);
    let skills =
        content.skills.iter().filter(move |(_, skill)| skill.level == level && sheet.suits(skill));
    let lines = skills.filter_map(move |(&id, skill)| {
        if sheet.knows(content, id) {
            return Some(format!("New skill: {}", skill.name));
        }
        let teacher = content.npcs.values().find(|npc| npc.trainer.contains(&id))?;
        Some(format!("{} can now teach you {}", teacher.name, skill.name))
    });
    lines.take(3)
}
