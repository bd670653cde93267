//! Skills and usable items, with their cooldowns.

use std::f32::consts::TAU;

use egui_macroquad::egui::{
    Align2, Color32, Context, FontId, Key, LayerId, Mesh, Rect, Response, RichText, Sense, Ui,
    Vec2, vec2,
};
use waystone_core::content::Skill;
use waystone_core::inventory::{Place, Stack};
use waystone_core::{Command, Cooldown, SkillId, TICKS_PER_SECOND, Ticks};

use super::{Controls, PlayFrame};
use crate::scene::SceneObject;
use crate::ui::{self, Keyboard, items, keyboard, paint, theme};

const SIDE: f32 = 50.0;
/// As many as there are number keys.
const ROW: usize = 9;
const MOST_ITEMS: usize = 3;

/// In the order that they are learnt. Those still to learn hold their place, if all fit a row.
fn skills<'a>(frame: &PlayFrame<'a>) -> Vec<(SkillId, &'a Skill)> {
    let all = &frame.content.skills;
    let mut skills: Vec<_> = all.iter().map(|(&id, skill)| (id, skill)).collect();
    skills.retain(|&(id, _)| all.len() <= ROW || frame.me.sheet.knows(frame.content, id));
    skills.sort_by_key(|&(id, skill)| (skill.level, id));
    skills
}

/// For each kind of usable item in the bag: where one is, all there are, and the cooldown.
fn usables(frame: &PlayFrame<'_>) -> Vec<(Place, Stack, Ticks)> {
    let bag = &frame.me.sheet.bag;
    let usable = frame.content.items.iter().filter_map(|(&id, item)| {
        let cooldown = item.on_use.as_ref()?.cooldown;
        let (place, _) =
            bag.iter().filter(|held| held.1.item == id).min_by_key(|held| held.1.count)?;
        Some((place, Stack::new(id, bag.count(id).try_into().unwrap_or(u32::MAX)), cooldown))
    });
    usable.take(MOST_ITEMS).collect()
}

pub(super) fn press(frame: &mut PlayFrame<'_>, key: Key) {
    let command = match keyboard::digit(key) {
        Some(index) => skills(frame).get(index).map(|&(id, _)| Command::Cast(id)),
        None if key == Key::Q => usables(frame).first().map(|&(place, ..)| Command::Use(place)),
        None => None,
    };
    frame.commands.extend(command);
}

pub(super) fn show(ctx: &Context, frame: &mut PlayFrame<'_>, controls: &Controls, keys: &Keyboard) {
    if let Some(words) = hint(frame, controls).filter(|_| frame.unit.is_alive()) {
        let painter = ctx.layer_painter(LayerId::background());
        let words = painter.layout_no_wrap(words, FontId::proportional(16.0), theme::GOLD);
        paint::label(
            &painter,
            ctx.screen_rect().center_bottom() - vec2(0.0, 92.0),
            Align2::CENTER_BOTTOM,
            words,
        );
    }
    let (skills, usables) = (skills(frame), usables(frame));
    if skills.is_empty() && usables.is_empty() {
        return;
    }
    ui::panel(ctx, "hotbar", Align2::CENTER_BOTTOM, [0.0, -10.0], |ui| {
        // A long bar shrinks, to stay clear of the chat.
        let count = skills.len() + usables.len();
        let side = (430.0 / count as f32 - 6.0).clamp(30.0, SIDE);
        ui.set_max_width(430.0);
        ui.horizontal_wrapped(|ui| {
            for (index, (id, skill)) in skills.into_iter().enumerate() {
                let key = Key::from_name(&(index + 1).to_string());
                if skill_slot(ui, frame, side, (id, skill), key.map(|key| (key, keys))) {
                    frame.queue(Command::Cast(id));
                }
            }
            for (index, (place, stack, cooldown)) in usables.into_iter().enumerate() {
                let slot = items::shown(ui, side, frame.content, &stack);
                let wait = frame.me.sheet.wait(Cooldown::Item(stack.item), frame.view.tick);
                finish(ui, &slot, (wait, cooldown), (index == 0).then_some((Key::Q, keys)));
                if slot.clicked() {
                    frame.queue(Command::Use(place));
                }
            }
        });
    });
}

/// What E would do.
fn hint(frame: &PlayFrame<'_>, controls: &Controls) -> Option<String> {
    match controls.interact_target(frame)? {
        SceneObject::Npc(npc) if controls.open_npc != Some(npc) => {
            Some(format!("E: talk to the {}", frame.view.island.npc(npc)?.1.name))
        }
        SceneObject::Pile(id) => {
            let (_, pile) = frame.view.piles.iter().find(|pile| pile.0 == id)?;
            Some(format!("E: pick up {}", ui::goods_name(frame.content, &pile.goods)))
        }
        _ => None,
    }
}

/// Returns whether it was clicked.
fn skill_slot(
    ui: &mut Ui,
    frame: &PlayFrame<'_>,
    side: f32,
    (id, skill): (SkillId, &Skill),
    key: Option<(Key, &Keyboard)>,
) -> bool {
    let (slot, is_known) =
        (items::slot(ui, side, Sense::CLICK), frame.me.sheet.knows(frame.content, id));
    items::icon(ui.painter(), slot.rect, &skill.look);
    if !is_known {
        ui.painter().rect_filled(
            slot.rect.shrink(1.0),
            4.0,
            Color32::from_rgba_unmultiplied(24, 28, 38, 205),
        );
    }
    let wait = frame.me.sheet.wait(Cooldown::Skill(id), frame.view.tick);
    finish(ui, &slot, (wait, skill.cooldown), key);
    ui::tip(&slot, |ui| {
        ui.set_max_width(260.0);
        ui.label(RichText::new(&skill.name).size(16.0).color(Color32::WHITE));
        ui.label(items::effects(skill));
        if !is_known {
            let how = if skill.innate { "Yours" } else { "A trainer teaches it" };
            ui.colored_label(theme::GOLD, format!("{how} at level {}", skill.level));
        }
    });
    slot.clicked()
}

/// Draws what is left of a cooldown over a slot, and its key.
fn finish(ui: &Ui, slot: &Response, (wait, whole): (Ticks, Ticks), key: Option<(Key, &Keyboard)>) {
    let (painter, place) = (ui.painter(), slot.rect);
    if wait.0 > 0 {
        painter.with_clip_rect(place.shrink(1.0)).add(sweep(place, paint::share(wait.0, whole.0)));
        let seconds = wait.0.div_ceil(TICKS_PER_SECOND).to_string();
        paint::text(painter, place.center(), Align2::CENTER_CENTER, &seconds, 22.0, Color32::WHITE);
    }
    if let Some((key, keys)) = key {
        if keys.holds(key) {
            painter.rect_filled(place, 5.0, theme::GOLD.gamma_multiply(0.3));
        }
        paint::text(
            painter,
            place.left_top() + vec2(4.0, 1.0),
            Align2::LEFT_TOP,
            key.name(),
            12.5,
            theme::GOLD,
        );
    }
}

/// The cooldown sweep: shades the last `share` of a full turn.
fn sweep(place: Rect, share: f32) -> Mesh {
    const STEPS: u32 = 8;
    let (mut mesh, shade) = (Mesh::default(), Color32::from_black_alpha(185));
    mesh.colored_vertex(place.center(), shade);
    for step in 0..=STEPS {
        let turns = -0.25 - share * step as f32 / STEPS as f32;
        mesh.colored_vertex(place.center() + Vec2::angled(turns * TAU) * place.width(), shade);
    }
    (1..=STEPS).for_each(|step| mesh.add_triangle(0, step, step + 1));
    mesh
}
