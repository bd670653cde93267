//! Skills and usable items, with their costs and cooldowns, and the player's own cast bar.

use std::f32::consts::TAU;

use egui_macroquad::egui::{
    Align2, Color32, Context, FontId, LayerId, Mesh, Rect, Response, Sense, StrokeKind, Ui, Vec2,
    vec2,
};
use waystone_core::content::{Skill, Use};
use waystone_core::inventory::{Place, Stack};
use waystone_core::{Cooldown, SkillId, Ticks};

use super::{Controls, PlayFrame, prompt};
use crate::play::casting::Castable;
use crate::settings::Action;
use crate::ui::cast_bar::CastBar;
use crate::ui::{self, Keyboard, items, paint, theme};

const SIDE: f32 = 50.0;
/// How many skills have keys, and how many items.
pub(super) const ROW: usize = 9;
pub(super) const ITEMS: usize = 3;

/// Where a skill is in the list of the player's class, if it is there.
fn rank(frame: &PlayFrame<'_>, id: SkillId) -> Option<usize> {
    let class = frame.content.classes.get(&frame.me.sheet.class?)?;
    class.skills.iter().position(|&skill| skill == id)
}

/// Whether the player gets a skill with no trainer, at its level.
fn is_given(frame: &PlayFrame<'_>, id: SkillId, skill: &Skill) -> bool {
    skill.innate || rank(frame, id).is_some()
}

/// In the order that they are learnt. Those still to learn hold their place, if all fit a row.
fn skills(frame: &PlayFrame<'_>) -> Vec<SkillId> {
    let (content, sheet) = (frame.content, &frame.me.sheet);
    let is_taught = |id| content.npcs.values().any(|npc| npc.trainer.contains(&id));
    let mut skills = Vec::from_iter(content.skills.iter().filter(|&(&id, skill)| {
        sheet.knows(content, id)
            || sheet.suits(skill) && (is_given(frame, id, skill) || is_taught(id))
    }));
    if skills.len() > ROW {
        skills.retain(|&(&id, _)| sheet.knows(content, id));
    }
    skills.sort_by_key(|&(&id, skill)| (skill.level, rank(frame, id).unwrap_or(usize::MAX)));
    skills.into_iter().map(|(&id, _)| id).collect()
}

/// For each kind of usable item in the bag: where one is, all there are, and what it does. Those
/// that cast come last, so that the first key is a potion's, but one always has a place.
fn usables<'a>(frame: &PlayFrame<'a>) -> Vec<(Place, Stack, &'a Use)> {
    let bag = &frame.me.sheet.bag;
    let mut usable = Vec::from_iter(frame.content.items.iter().filter_map(|(&id, item)| {
        let on_use = item.on_use.as_ref()?;
        let (place, _) =
            bag.iter().filter(|held| held.1.item == id).min_by_key(|held| held.1.count)?;
        Some((place, Stack::new(id, bag.count(id).try_into().unwrap_or(u32::MAX)), on_use))
    }));
    usable.sort_by_key(|(.., on_use)| on_use.skill.is_some());
    let first_cast = usable.partition_point(|(.., on_use)| on_use.skill.is_none());
    if (ITEMS..usable.len()).contains(&first_cast) {
        usable.drain(ITEMS - 1..first_cast);
    }
    usable.truncate(ITEMS);
    usable
}

pub(super) fn press(
    frame: &mut PlayFrame<'_>,
    controls: &mut Controls,
    action: Action,
    keys: &Keyboard,
) {
    let what = match action {
        Action::Skill(index) => skills(frame).get(index).map(|&id| Castable::Skill(id)),
        Action::Item(index) => usables(frame).get(index).map(|&(place, ..)| Castable::Item(place)),
        _ => None,
    };
    what.into_iter().for_each(|what| controls.cast(frame, what, keys));
}

pub(super) fn show(
    ctx: &Context,
    frame: &mut PlayFrame<'_>,
    controls: &mut Controls,
    keys: &Keyboard,
) {
    let painter = ctx.layer_painter(LayerId::background());
    let above = ctx.screen_rect().center_bottom() - vec2(0.0, 92.0);
    if let Some(cast) = CastBar::of(frame.view, frame.unit, frame.now) {
        cast.paint(&painter, Align2::CENTER_BOTTOM.anchor_size(above, vec2(220.0, 18.0)));
    } else if let Some(words) =
        prompt::words(frame, controls, &keys.bindings).filter(|_| frame.unit.is_alive())
    {
        let words = painter.layout_no_wrap(words, FontId::proportional(16.0), theme::GOLD);
        paint::label(&painter, above, Align2::CENTER_BOTTOM, words);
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
            for (index, id) in skills.into_iter().enumerate() {
                if skill_slot(ui, frame, side, id, (Action::Skill(index), keys)) {
                    controls.cast(frame, Castable::Skill(id), keys);
                }
            }
            for (index, (place, stack, on_use)) in usables.into_iter().enumerate() {
                let slot = items::shown(ui, side, frame.content, &stack);
                let wait = frame.me.sheet.wait(Cooldown::Item(stack.item), frame.view.tick);
                finish(ui, &slot, (wait, on_use.cooldown), (Action::Item(index), keys));
                if slot.clicked() {
                    controls.cast(frame, Castable::Item(place), keys);
                }
            }
        });
    });
}

/// Shows the skill that casting `asked` would give. Returns whether it was clicked.
fn skill_slot(
    ui: &mut Ui,
    frame: &PlayFrame<'_>,
    side: f32,
    asked: SkillId,
    key: (Action, &Keyboard),
) -> bool {
    let Some((id, skill)) = Castable::Skill(asked).skill(frame) else { return false };
    let (content, sheet, now) = (frame.content, &frame.me.sheet, frame.view.tick);
    let (slot, is_known) = (items::slot(ui, side, Sense::CLICK), sheet.knows(content, asked));
    let is_paid = skill.cost <= sheet.resource(content, now).map_or(0, |(_, has, _)| has);
    let painter = ui.painter();
    items::emblem(painter, slot.rect, &skill.look, &skill.name);
    if !is_known || !is_paid {
        let shade = Color32::from_rgba_unmultiplied(24, 28, 38, 205);
        painter.rect_filled(slot.rect.shrink(1.0), 4.0, shade);
    }
    finish(ui, &slot, (sheet.wait(Cooldown::Skill(id), now), skill.cooldown), key);
    if id != asked {
        painter.rect_stroke(slot.rect, 5.0, (2.5, theme::CAST), StrokeKind::Inside);
    }
    if skill.cost > 0 {
        let (corner, cost) = (slot.rect.right_bottom() - vec2(4.0, 1.0), skill.cost.to_string());
        let colour = if is_paid { theme::SHIELD } else { theme::MONSTER };
        paint::text(painter, corner, Align2::RIGHT_BOTTOM, &cost, 12.5, colour);
    }
    ui::tip(&slot, |ui| {
        items::describe_skill(ui, content, sheet.rules(content), skill);
        if !is_known {
            let how = if is_given(frame, id, skill) { "Yours" } else { "A trainer teaches it" };
            ui.colored_label(theme::GOLD, format!("{how} at level {}", skill.level));
        }
    });
    slot.clicked()
}

/// Draws what is left of a cooldown over a slot, and its key.
fn finish(
    ui: &Ui,
    slot: &Response,
    (wait, whole): (Ticks, Ticks),
    (action, keys): (Action, &Keyboard),
) {
    let (painter, place) = (ui.painter(), slot.rect);
    if wait.0 > 0 {
        painter.with_clip_rect(place.shrink(1.0)).add(sweep(place, paint::share(wait.0, whole.0)));
        let seconds = wait.to_seconds_ceil().to_string();
        paint::text(painter, place.center(), Align2::CENTER_CENTER, &seconds, 22.0, Color32::WHITE);
    }
    if keys.holds(action) {
        painter.rect_filled(place, 5.0, theme::GOLD.gamma_multiply(0.3));
    }
    let (corner, key) = (place.left_top() + vec2(4.0, 1.0), keys.bindings.name(action));
    paint::text(painter, corner, Align2::LEFT_TOP, key, 12.5, theme::GOLD);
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
