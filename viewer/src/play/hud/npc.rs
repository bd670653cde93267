//! The window of an NPC: what it says, asks, sells, heals and teaches.

use egui_macroquad::egui::{
    Align, Align2, Button, Context, Label, Layout, RichText, ScrollArea, Sense, Ui,
};
use waystone_core::content::{Healer, NpcKind, Ware};
use waystone_core::inventory::Stack;
use waystone_core::{Command, Event, NpcId, SkillId};

use super::trade::{CORNER, WINDOW_ID};
use super::{PlayFrame, Quests};
use crate::ui::{self, items, theme, wording};

const SIDE: f32 = 40.0;

/// The NPC window. It holds the NPC who last spoke to the player, and the index of their line.
#[derive(Default)]
pub(super) struct NpcWindow(Option<(NpcId, u32)>);

impl NpcWindow {
    pub(super) fn on_event(&mut self, event: &Event) {
        if let Event::Talked { npc, line, .. } = *event {
            self.0 = Some((npc, line));
        }
    }

    /// Returns the NPC, if it buys.
    pub(super) fn show(
        &self,
        ctx: &Context,
        frame: &mut PlayFrame<'_>,
        open_npc: &mut Option<NpcId>,
        quests: &mut Quests,
    ) -> Option<NpcId> {
        let (npc, (_, kind)) = open_npc.and_then(|npc| Some((npc, frame.view.island.npc(npc)?)))?;
        ui::window(ctx, WINDOW_ID, Align2::LEFT_TOP, CORNER, |ui| {
            ui.set_width(330.0);
            ui.set_max_height(440.0);
            if ui::title(ui, &kind.name) {
                *open_npc = None;
            }

            ScrollArea::vertical().id_salt(npc.0).show(ui, |ui| {
                self.speech(ui, frame, npc, kind);
                quests.offers(ui, frame, npc);
                kind.merchant.iter().for_each(|wares| merchant(ui, frame, npc, wares));
                kind.healer.iter().for_each(|part| healer(ui, frame, npc, part));
                kind.trainer.iter().for_each(|&skill| lesson(ui, frame, npc, skill));
            });
        });
        kind.merchant.as_ref().map(|_| npc)
    }

    fn speech(&self, ui: &mut Ui, frame: &mut PlayFrame<'_>, npc: NpcId, kind: &NpcKind) {
        let line =
            self.0.filter(|said| said.0 == npc).and_then(|(_, line)| kind.talk.get(line as usize));
        if !kind.talk.is_empty() {
            ui.label(line.map_or("…".into(), |line| format!("“{line}”")));
            ui.add_space(4.0);
        }
        if kind.talk.len() > 1 && ui::choice(ui, "Tell me more") {
            frame.queue(Command::Talk(npc));
        }
    }
}

/// The rest of a row that an icon began. Returns whether its button was clicked.
fn row(
    ui: &mut Ui,
    (name, note): (&str, &str),
    (price, purse): (u32, u64),
    (verb, allowed): (&str, Result<(), String>),
) -> bool {
    ui.vertical(|ui| {
        ui.set_width(160.0);
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.add(Label::new(RichText::new(name).size(15.0)).truncate());
        ui.label(ui::dim(note).small());
    });
    let end = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let button = Button::new(verb).min_size([60.0, 26.0].into());
        let button = ui.add_enabled(allowed.is_ok(), button);
        let button = button.on_disabled_hover_text(allowed.err().unwrap_or_default());
        if price > 0 {
            items::coin(ui);
            ui.colored_label(
                if u64::from(price) <= purse { theme::GOLD } else { theme::MONSTER },
                price.to_string(),
            );
        }
        button.clicked()
    });
    end.inner
}

fn merchant(ui: &mut Ui, frame: &mut PlayFrame<'_>, npc: NpcId, wares: &[Ware]) {
    let (content, sheet) = (frame.content, &frame.me.sheet);
    for &Ware { item, price, .. } in wares {
        ui.horizontal(|ui| {
            items::shown(ui, SIDE, content, &Stack::new(item, 1));
            let note = format!("You have {}", sheet.bag.count(item));
            let button = ("Buy", frame.may(&Command::Buy { npc, item, count: 1 }));
            if row(ui, (content.item_name(&item), &note), (price, sheet.gold), button) {
                let affordable = sheet.gold.checked_div(price.into()).unwrap_or(u64::MAX);
                let most = if ui.input(|input| input.modifiers.shift) {
                    content.stack_limit(item)
                } else {
                    1
                };
                frame.queue(Command::Buy { npc, item, count: affordable.min(most.into()) as u32 });
            }
        });
    }
    ui.label(ui::dim("Shift buys a stack. To sell, right-click an item in your bag.").small());
}

fn healer(ui: &mut Ui, frame: &mut PlayFrame<'_>, npc: NpcId, healer: &Healer) {
    for (icon, words, price, verb, command) in [
        ("heart", ("Healing", "Back to full health"), healer.price, "Heal", Command::Heal(npc)),
        ("gem", ("Binding", "Wake here when you die"), 0, "Bind", Command::Bind(npc)),
    ] {
        ui.horizontal(|ui| {
            let place = items::slot(ui, SIDE, Sense::hover()).rect;
            ui::icons::draw(ui.painter(), place.shrink(5.0), icon, None);
            if row(ui, words, (price, frame.me.sheet.gold), (verb, frame.may(&command))) {
                frame.queue(command);
            }
        });
    }
}

fn lesson(ui: &mut Ui, frame: &mut PlayFrame<'_>, npc: NpcId, id: SkillId) {
    let Some(skill) = frame.content.skills.get(&id) else { return };
    let (verb, price) = match frame.me.sheet.knows(frame.content, id) {
        true => ("Known".into(), 0),
        false if frame.unit.identity.level < skill.level => {
            (format!("Level {}", skill.level), skill.price)
        }
        false => ("Learn".to_owned(), skill.price),
    };
    ui.horizontal(|ui| {
        let (slot, content) = (items::slot(ui, SIDE, Sense::hover()), frame.content);
        items::emblem(ui.painter(), slot.rect, &skill.look, &skill.name);
        ui::tip(&slot, |ui| {
            items::describe_skill(ui, content, frame.me.sheet.rules(content), skill)
        });
        let does =
            wording::steps(content, skill).into_iter().chain(wording::once_in(skill.cooldown));
        if row(
            ui,
            (&skill.name, &Vec::from_iter(does).join("; ")),
            (price, frame.me.sheet.gold),
            (&verb, frame.may(&Command::Learn { npc, skill: id })),
        ) {
            frame.queue(Command::Learn { npc, skill: id });
        }
    });
}
