//! The unit frames of the player, their target and their party, and trade and party requests.

use egui_macroquad::egui::{Align2, Color32, Context, Label, RichText, Sides, Ui, vec2};
use waystone_core::{Command, Unit, UnitId};

use super::{Controls, PlayFrame, Quests};
use crate::gfx::metres;
use crate::scene::SceneObject;
use crate::ui::{self, paint, theme};

const WIDTH: f32 = 216.0;
/// How far down the column of frames may reach.
const CHAT_TOP: f32 = 470.0;

pub(super) fn show(
    ctx: &Context,
    frame: &mut PlayFrame<'_>,
    controls: &Controls,
    quests: &mut Quests,
) {
    ui::bare(ctx, "frames", Align2::LEFT_TOP, [10.0, 10.0], |ui| {
        theme::panel().show(ui, |ui| {
            unit_frame(ui, frame.view.name(frame.unit), frame.unit);
            experience(ui, frame);
        });
        if !frame.me.company.party.is_empty() {
            theme::panel().show(ui, |ui| party(ui, frame));
        }
        quests.tracker(ui, frame, vec2(WIDTH - 36.0, (CHAT_TOP - ui.cursor().top()).max(80.0)));
    });
    if let Some(SceneObject::Unit(id)) = controls.selected
        && let Some(unit) = frame.view.unit(id)
    {
        ui::panel(ctx, "target", Align2::LEFT_TOP, [WIDTH + 38.0, 10.0], |ui| {
            target(ui, frame, unit)
        });
    }
    requests(ctx, frame);
}

fn unit_frame(ui: &mut Ui, name: &str, unit: &Unit) {
    ui.set_width(WIDTH);
    ui.spacing_mut().item_spacing.y = 3.0;
    let name = RichText::new(name).size(16.0).color(theme::name_colour(unit.id));
    named(ui, name, &format!("Level {}", unit.identity.level));
    paint::vitals(ui, unit);
}

/// A name, cut to leave room for a note at the right.
fn named(ui: &mut Ui, name: RichText, note: &str) {
    let room = ui.available_width() - 64.0;
    let name = |ui: &mut Ui| {
        ui.set_max_width(room);
        ui.add(Label::new(name).truncate())
    };
    Sides::new().show(ui, name, |ui| ui.label(ui::dim(note).size(13.0)));
}

fn experience(ui: &mut Ui, frame: &PlayFrame<'_>) {
    let (rules, total) = (&frame.content.player, frame.me.sheet.experience);
    let level = rules.level(total);
    let (from, to) = (rules.experience_at(level), rules.experience_at(level.saturating_add(1)));
    let (gained, needed) = (total.saturating_sub(from), to.saturating_sub(from));
    let words = format!("{gained} / {needed} xp");
    paint::bar(ui, 13.0, paint::share(gained, needed), Color32::from_rgb(132, 92, 204), &words);
}

fn target(ui: &mut Ui, frame: &mut PlayFrame<'_>, unit: &Unit) {
    unit_frame(ui, frame.view.name(unit), unit);
    let away = format!("{:.0} m away", metres(frame.here().distance(unit.body.position)));
    let offers = |ui: &mut Ui| {
        let UnitId::Player(player) = unit.id else { return };
        if ui.button("Trade").clicked() {
            frame.queue(Command::TradeAsk(player));
        }
        if !frame.is_mate(player) && ui.button("Invite").clicked() {
            frame.queue(Command::PartyInvite(unit.identity.name));
        }
    };
    Sides::new().show(ui, |ui| ui.label(ui::dim(away).small()), offers);
}

fn party(ui: &mut Ui, frame: &mut PlayFrame<'_>) {
    /// More than this would run into the chat.
    const MOST: usize = 7;
    ui.set_width(WIDTH - 36.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    let title = |ui: &mut Ui| ui.colored_label(theme::SHIELD, "Party");
    if Sides::new().show(ui, title, |ui| ui.small_button("Leave")).1.clicked() {
        frame.queue(Command::PartyLeave);
    }
    for mate in frame.me.company.party.iter().filter(|mate| mate.id != frame.me.id).take(MOST) {
        let (name, id) = (RichText::new(mate.name.to_string()), UnitId::Player(mate.id));
        let unit = frame.view.unit(id);
        named(
            ui,
            name,
            &unit.map_or_else(String::new, |unit| format!("Level {}", unit.identity.level)),
        );
        let health =
            unit.map_or(0.0, |unit| paint::share(unit.condition.health, unit.identity.max_health));
        let words = match (unit, frame.content.lands.get(&mate.land)) {
            (Some(unit), _) => {
                if unit.is_alive() {
                    ""
                } else {
                    "Dead"
                }
            }
            (None, Some(land)) if mate.land != frame.view.island.id() => &land.name,
            (None, _) => "Out of sight",
        };
        paint::bar(ui, 13.0, health, theme::health_colour(id), words);
    }
}

fn requests(ctx: &Context, frame: &mut PlayFrame<'_>) {
    let party = frame.me.company.invited_by.map(|name| {
        (format!("{name} invites you to a party."), Command::PartyAccept, Command::PartyDecline)
    });
    let trade =
        frame.me.dealings.asked_by.filter(|_| frame.me.dealings.trade.is_none()).map(|player| {
            (
                format!("{} wants to trade.", frame.name(player)),
                Command::TradeAsk(player),
                Command::TradeCancel,
            )
        });
    let Some((words, yes, no)) = trade.or(party).filter(|_| frame.unit.is_alive()) else { return };
    ui::window(ctx, "request", Align2::RIGHT_TOP, [-210.0, 10.0], |ui| {
        ui.set_width(230.0);
        ui.label(words);
        ui.horizontal(|ui| {
            if ui::action(ui, "Accept", true) {
                frame.queue(yes);
            }
            if ui::choice(ui, "Decline") {
                frame.queue(no);
            }
        });
    });
}
