//! Colours, fonts and frames.

use egui_macroquad::egui::{
    Color32, Context, CornerRadius, FontId, Frame, Shadow, Stroke, TextStyle, Theme, Visuals, vec2,
};
use waystone_core::{UnitId, View};

pub(crate) const TEXT: Color32 = Color32::from_rgb(240, 238, 232);
pub(crate) const DIM: Color32 = Color32::from_rgb(160, 168, 182);
pub(crate) const WHISPER: Color32 = Color32::from_rgb(240, 160, 232);
pub(crate) const GOLD: Color32 = Color32::from_rgb(250, 208, 110);
pub(crate) const MONSTER: Color32 = Color32::from_rgb(255, 122, 108);
pub(crate) const NPC: Color32 = Color32::from_rgb(128, 240, 136);
pub(crate) const SHIELD: Color32 = Color32::from_rgb(110, 196, 255);
pub(crate) const EXPERIENCE: Color32 = Color32::from_rgb(196, 156, 255);
pub(crate) const CAST: Color32 = Color32::from_rgb(255, 176, 64);
pub(crate) const STRUCTURE: Color32 = Color32::from_rgb(176, 132, 72);
pub(crate) const PANEL: Color32 = Color32::from_rgba_premultiplied(16, 19, 28, 242);
pub(crate) const WELL: Color32 = Color32::from_rgb(10, 12, 18);
pub(crate) const RAISED: Color32 = Color32::from_rgb(42, 48, 63);
pub(crate) const EDGE: Color32 = Color32::from_rgb(68, 74, 90);

pub(crate) fn name_colour(view: &View, unit: UnitId) -> Color32 {
    if super::is_foe(view, unit) { MONSTER } else { Color32::WHITE }
}

pub(crate) fn health_colour(unit: UnitId) -> Color32 {
    match unit {
        UnitId::Player(_) => Color32::from_rgb(72, 178, 84),
        UnitId::Monster(_) => Color32::from_rgb(208, 58, 50),
    }
}

/// The frame of a panel that is always on the screen.
pub(crate) fn panel() -> Frame {
    Frame::NONE.fill(PANEL).stroke(Stroke::new(1.0_f32, EDGE)).corner_radius(7).inner_margin(9)
}

/// The frame of a window that is opened and closed.
pub(crate) fn window() -> Frame {
    panel()
        .fill(Color32::from_rgb(22, 26, 36))
        .stroke(Stroke::new(1.0_f32, Color32::from_rgb(122, 106, 72)))
        .inner_margin(12)
}

/// Layouts are made for 1280 by 720, and scale with the window.
pub(crate) fn zoom(width: f32, height: f32) -> f32 {
    (width / 1280.0).min(height / 720.0).clamp(0.5, 4.0)
}

pub(crate) fn install(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
    ctx.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // egui-macroquad divides by 90, which suits systems that count about 120 to a notch.
        // A browser counts 100, which it divides by 30.
        options.line_scroll_speed = match () {
            () if cfg!(target_os = "linux") => 90.0 * 50.0,
            () if crate::platform::IS_BROWSER => 15.0,
            () => 40.0,
        };
    });
    ctx.style_mut(|style| {
        for (kind, size) in [
            (TextStyle::Body, 14.0),
            (TextStyle::Button, 14.0),
            (TextStyle::Small, 12.0),
            (TextStyle::Heading, 22.0),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.1;
        style.interaction.show_tooltips_only_when_still = false;
        style.visuals = visuals();
    });
}

fn visuals() -> Visuals {
    let mut visuals = Visuals::dark();
    (visuals.window_fill, visuals.window_stroke) = (window().fill, window().stroke);
    (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
    (visuals.extreme_bg_color, visuals.panel_fill) = (WELL, PANEL);
    visuals.selection.bg_fill = Color32::from_rgb(104, 82, 36);
    visuals.selection.stroke = Stroke::new(1.0_f32, Color32::from_rgb(255, 232, 170));
    visuals.hyperlink_color = SHIELD;
    let widgets = &mut visuals.widgets;
    let lit = Color32::from_rgb(62, 70, 90);
    for (widget, fill, edge) in [
        (&mut widgets.noninteractive, RAISED, EDGE),
        (&mut widgets.inactive, RAISED, EDGE),
        (&mut widgets.open, lit, EDGE),
        (&mut widgets.hovered, lit, GOLD),
        (&mut widgets.active, lit, GOLD),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.expansion) = (fill, fill, 0.0);
        (widget.bg_stroke, widget.fg_stroke.color) = (Stroke::new(1.0_f32, edge), TEXT);
        widget.corner_radius = CornerRadius::same(4);
    }
    visuals
}
