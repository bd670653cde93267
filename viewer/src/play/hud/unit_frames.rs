//! The unit frames of the player, their target and their party, and other players' requests.

use egui_macroquad::egui::{
    Align2, Color32, Context, Label, LayerId, Mesh, RichText, Sense, Sides, Ui, vec2,
};
use waystone_core::{Command, Duel, Unit, UnitId};

use super::{Controls, PlayFrame, Quests, duel};
use crate::gfx::metres;
use crate::scene::SceneObject;
use crate::ui::boss_bar::BossBar;
use crate::ui::cast_bar::CastBar;
use crate::ui::{self, paint, statuses, theme};

const WIDTH: f32 = 216.0;
/// How far down the column of frames may reach.
const CHAT_TOP: f32 = 470.0;

pub(super) fn show(
    ctx: &Context,
    frame: &mut PlayFrame<'_>,
    controls: &mut Controls,
    quests: &mut Quests,
) {
    warn_of_low_health(ctx, frame);
    ui::bare(ctx, "frames", Align2::LEFT_TOP, [10.0, 10.0], |ui| {
        theme::panel().show(ui, |ui| {
            unit_frame(ui, frame, frame.unit);
            paint::resource(ui, frame.view, &frame.me.sheet);
            experience(ui, frame);
            statuses::row(ui, frame.view, frame.unit.id);
        });
        duel::show(ui, frame, WIDTH - 36.0);
        if !frame.me.company.party.is_empty() {
            theme::panel().show(ui, |ui| party(ui, frame, controls));
        }
        quests.tracker(ui, frame, vec2(WIDTH - 36.0, (CHAT_TOP - ui.cursor().top()).max(80.0)));
    });
    // A boss's bar stands in for its frame, and the other panels at the top make way for it.
    let boss = BossBar::of(frame.view, frame.here(), controls.target());
    let top = 10.0 + boss.as_ref().map_or(0.0, |boss| boss.show(ctx, frame.now, 0.0));
    if let Some(unit) = controls.target().and_then(|id| frame.view.unit(id))
        && boss.is_none_or(|boss| boss.unit.id != unit.id)
    {
        ui::panel(ctx, "target", Align2::LEFT_TOP, [WIDTH + 38.0, top], |ui| {
            target(ui, frame, unit)
        });
    }
    requests(ctx, frame, top);
}

/// When their health is low the edges of the screen pulse red, and more as it falls.
fn warn_of_low_health(ctx: &Context, frame: &PlayFrame<'_>) {
    let share = paint::share(frame.unit.condition.health, frame.unit.identity.max_health);
    if share >= ui::LOW_HEALTH || !frame.unit.is_alive() {
        return;
    }
    let pulse = 0.8 + 0.2 * (frame.now.seconds() * 6.0).sin();
    let red = Color32::from_rgb(190, 10, 10).gamma_multiply(pulse * (0.9 - share));
    let (screen, mut mesh) = (ctx.screen_rect(), Mesh::default());
    for (rect, colour) in [(screen, red), (screen.shrink(110.0), Color32::TRANSPARENT)] {
        let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
        corners.into_iter().for_each(|corner| mesh.colored_vertex(corner, colour));
    }
    for (corner, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        mesh.add_triangle(corner, next, next + 4);
        mesh.add_triangle(corner, next + 4, corner + 4);
    }
    let painter = ctx.layer_painter(LayerId::background());
    painter.add(mesh);
    let at = screen.center_bottom() - vec2(0.0, 178.0);
    paint::text(&painter, at, Align2::CENTER_CENTER, "Low health", 20.0, theme::MONSTER);
}

fn unit_frame(ui: &mut Ui, frame: &PlayFrame<'_>, unit: &Unit) {
    ui.set_width(WIDTH);
    ui.spacing_mut().item_spacing.y = 3.0;
    let name = RichText::new(frame.view.name(unit)).size(16.0);
    let class = frame.view.details(unit.id).class.and_then(|id| frame.content.classes.get(&id));
    let note = format!("{} {}", class.map_or("Level", |class| &class.name), unit.identity.level);
    named(ui, name.color(theme::name_colour(frame.view, unit.id)), &note);
    paint::vitals(ui, unit);
}

/// A name, cut to leave room for a note at the right.
fn named(ui: &mut Ui, name: RichText, note: &str) {
    let room = ui.available_width() - (note.chars().count() as f32 * 7.5).clamp(64.0, 140.0);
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
    let words = format!("Experience {gained} / {needed}");
    paint::bar(ui, 13.0, paint::share(gained, needed), Color32::from_rgb(132, 92, 204), &words);
}

fn target(ui: &mut Ui, frame: &mut PlayFrame<'_>, unit: &Unit) {
    unit_frame(ui, frame, unit);
    let away = format!("{:.0} m away", metres(frame.here().distance(unit.body.position)));
    let offers = |ui: &mut Ui| {
        let UnitId::Player(player) = unit.id else { return };
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 5.0);
        if ui.button("Trade").clicked() {
            frame.queue(Command::TradeAsk(player));
        }
        if !frame.is_mate(player) && ui.button("Invite").clicked() {
            frame.queue(Command::PartyInvite(unit.identity.name));
        }
        let is_free = frame.view.details(frame.unit.id).duel.is_none();
        if frame.can_aim() && is_free && ui.button("Duel").clicked() {
            frame.queue(Command::DuelAsk(player));
        }
    };
    Sides::new().show(ui, |ui| ui.label(ui::dim(away).small()), offers);
    CastBar::of(frame.view, unit, frame.now).inspect(|cast| cast.show(ui));
    statuses::row(ui, frame.view, unit.id);
}

fn party(ui: &mut Ui, frame: &mut PlayFrame<'_>, controls: &mut Controls) {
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
        let (unit, top) = (frame.view.unit(id), ui.cursor().top());
        named(
            ui,
            name,
            &unit.map_or_else(String::new, |unit| format!("Level {}", unit.identity.level)),
        );
        let health =
            unit.map_or(0.0, |unit| paint::share(unit.condition.health, unit.identity.max_health));
        let words = match (unit, frame.content.lands.get(&mate.land)) {
            (Some(unit), _) if unit.is_alive() => "",
            (Some(_), _) => "Dead",
            (None, Some(land)) if mate.land != frame.view.island.id() => &land.name,
            (None, _) => "Out of sight",
        };
        let row = paint::bar(ui, 13.0, health, theme::health_colour(id), words).with_min_y(top);
        if ui.interact(row, ui.id().with(mate.id.0), Sense::CLICK).clicked() && unit.is_some() {
            controls.choose(frame, Some(SceneObject::Unit(id)));
        }
    }
}

fn requests(ctx: &Context, frame: &mut PlayFrame<'_>, top: f32) {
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
    // Declining in a duel would yield it.
    let is_duelling = frame.view.details(frame.unit.id).duel.is_some_and(Duel::is_agreed);
    let duel = frame.view.challengers().next().filter(|_| !is_duelling).map(|player| {
        let words = format!("{} challenges you to a duel.", frame.name(player));
        (words, Command::DuelAsk(player), Command::DuelCancel)
    });
    let request = trade.or(party).or(duel).filter(|_| frame.unit.is_alive());
    let Some((words, yes, no)) = request else { return };
    ui::window(ctx, "request", Align2::RIGHT_TOP, [-210.0, top], |ui| {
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
