//! Quests: what a giver's window offers, and the tracker of those that are taken.

use egui_macroquad::egui::{Button, CursorIcon, Label, RichText, ScrollArea, Sense, Ui, Vec2};
use waystone_core::content::Quest;
use waystone_core::inventory::Stack;
use waystone_core::{Command, NpcId, QuestId, QuestStage, QuestStatus};

use super::PlayFrame;
use crate::ui::{self, badge, items, theme};

#[derive(Default)]
pub(super) struct Quests {
    /// The one that the tracker shows in full.
    unfolded: Option<QuestId>,
    /// The one whose Abandon has been clicked once.
    confirming: Option<QuestId>,
}

impl Quests {
    /// The quests of `npc`, in its window.
    pub(super) fn offers(&mut self, ui: &mut Ui, frame: &mut PlayFrame<'_>, npc: NpcId) {
        for status in frame.view.quests_at(npc) {
            let quest = status.id;
            ui.separator();
            heading(ui, frame, &status, 16.0);
            status.quest.into_iter().for_each(|quest| story(ui, frame, quest));
            progress(ui, frame, &status);
            if status.stage != QuestStage::RewardWaits {
                status.quest.into_iter().for_each(|quest| reward(ui, frame, quest));
            }
            ui.horizontal(|ui| {
                match status.stage {
                    QuestStage::Offered if ui::action(ui, "Take the quest", true) => {
                        frame.queue(Command::QuestTake { npc, quest })
                    }
                    QuestStage::Ready if ui::action(ui, "Turn in", true) => {
                        frame.queue(Command::QuestTurnIn { npc, quest })
                    }
                    _ => {}
                }
                self.buttons(ui, frame, &status);
            });
        }
    }

    /// The player's quests, if there are any, in a panel of this size at most.
    pub(super) fn tracker(&mut self, ui: &mut Ui, frame: &mut PlayFrame<'_>, size: Vec2) {
        let log = frame.view.quest_log();
        if log.is_empty() {
            return;
        }
        theme::panel().show(ui, |ui| {
            ui.set_width(size.x);
            ui.set_max_height(size.y);
            ui.spacing_mut().item_spacing.y = 2.0;
            ScrollArea::vertical().id_salt("tracker").show(ui, |ui| {
                for (index, status) in log.iter().enumerate() {
                    ui.add_space(if index > 0 { 5.0 } else { 0.0 });
                    self.entry(ui, frame, status);
                }
            });
        });
    }

    fn entry(&mut self, ui: &mut Ui, frame: &mut PlayFrame<'_>, status: &QuestStatus<'_>) {
        if heading(ui, frame, status, 14.0) {
            self.unfolded = (self.unfolded != Some(status.id)).then_some(status.id);
        }
        progress(ui, frame, status);
        let giver = status.quest.and_then(|quest| frame.content.npcs.get(&quest.giver));
        if let Some(giver) = giver.filter(|_| status.stage == QuestStage::Ready) {
            ui.label(RichText::new(format!("Return to {}", giver.name)).size(13.0));
        }
        let is_unfolded = self.unfolded == Some(status.id);
        if let Some(quest) = status.quest.filter(|_| is_unfolded) {
            story(ui, frame, quest);
            reward(ui, frame, quest);
        }
        if is_unfolded || status.stage == QuestStage::RewardWaits {
            ui.horizontal(|ui| self.buttons(ui, frame, status));
        }
    }

    /// What can be done with a quest anywhere.
    fn buttons(&mut self, ui: &mut Ui, frame: &mut PlayFrame<'_>, status: &QuestStatus<'_>) {
        match status.stage {
            QuestStage::RewardWaits if ui.button("Collect").clicked() => {
                frame.queue(Command::QuestCollect(status.id))
            }
            QuestStage::UnderWay | QuestStage::Ready if self.confirming == Some(status.id) => {
                // Keep is where Abandon was, so that a double click loses nothing.
                let keeps = ui.add(Button::new("Keep").min_size([74.0, 0.0].into())).clicked();
                if ui.button(RichText::new("Give it up").color(theme::MONSTER)).clicked() {
                    frame.queue(Command::QuestAbandon(status.id));
                    self.confirming = None;
                }
                self.confirming = self.confirming.filter(|_| !keeps);
            }
            QuestStage::UnderWay | QuestStage::Ready if ui.button("Abandon").clicked() => {
                self.confirming = Some(status.id)
            }
            _ => {}
        }
    }
}

/// Returns whether it was clicked.
fn heading(ui: &mut Ui, frame: &PlayFrame<'_>, status: &QuestStatus<'_>, size: f32) -> bool {
    let row = ui.horizontal(|ui| {
        let (place, _) = ui.allocate_exact_size(Vec2::splat(size + 2.0), Sense::hover());
        badge::paint(ui.painter(), place.center(), size / 2.0, status.stage);
        let name =
            RichText::new(frame.content.quest_name(&status.id)).size(size).color(theme::GOLD);
        ui.add(Label::new(name).truncate().sense(Sense::CLICK))
    });
    row.inner.on_hover_cursor(CursorIcon::PointingHand).clicked()
}

fn story(ui: &mut Ui, frame: &PlayFrame<'_>, quest: &Quest) {
    let level = quest.suggested_level(frame.content);
    let colour = if level > frame.unit.identity.level + 1 { theme::MONSTER } else { theme::NPC };
    ui.label(RichText::new(format!("For level {level}")).size(13.0).color(colour));
    if !quest.text.is_empty() {
        ui.label(ui::dim(format!("“{}”", quest.text)).size(13.0));
    }
}

/// The tasks, or what is left of the reward.
fn progress(ui: &mut Ui, frame: &PlayFrame<'_>, status: &QuestStatus<'_>) {
    for task in &status.tasks {
        let colour = if task.done == task.needed { theme::NPC } else { theme::TEXT };
        ui.label(RichText::new(task.words(frame.content)).size(13.0).color(colour));
    }
    for goods in status.waiting {
        let words = format!("{} waits for room", ui::goods_name(frame.content, goods));
        ui.label(RichText::new(words).size(13.0));
    }
}

fn reward(ui: &mut Ui, frame: &PlayFrame<'_>, quest: &Quest) {
    const SIDE: f32 = 32.0;
    if quest.experience == 0 && quest.gold == 0 && quest.items.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.set_row_height(if quest.items.is_empty() { 0.0 } else { SIDE });
        ui.label(ui::dim("Reward").size(13.0));
        if quest.experience > 0 {
            ui.colored_label(theme::EXPERIENCE, format!("{} xp", quest.experience));
        }
        if quest.gold > 0 {
            items::gold(ui, quest.gold.into());
        }
        for given in &quest.items {
            items::shown(ui, SIDE, frame.content, &Stack::new(given.item, given.count));
        }
    });
}
