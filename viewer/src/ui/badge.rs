//! The mark of a quest's giver, over their head and on the maps.

use egui_macroquad::egui::{Color32, FontId, Painter, Pos2, vec2};
use waystone_core::{NpcId, QuestStage, View};

use super::theme;

/// The most urgent stage among an NPC's quests for the player, if it has any.
pub(crate) fn of(view: &View, npc: NpcId) -> Option<QuestStage> {
    view.quests_at(npc).iter().map(|quest| quest.stage).max()
}

pub(crate) fn colour(stage: QuestStage) -> Color32 {
    match stage {
        QuestStage::Offered => theme::GOLD,
        QuestStage::Ready => theme::NPC,
        QuestStage::RewardWaits => theme::EXPERIENCE,
        _ => theme::DIM,
    }
}

/// Each stage has its own sign as well as its colour.
pub(crate) fn paint(painter: &Painter, centre: Pos2, radius: f32, stage: QuestStage) {
    let sign = match stage {
        QuestStage::Offered => "!",
        QuestStage::Ready => "?",
        QuestStage::RewardWaits => "+",
        _ => "…",
    };
    painter.circle(centre, radius, colour(stage), (1.0 + radius / 12.0, theme::WELL));
    let sign = painter.layout_no_wrap(sign.into(), FontId::proportional(radius * 1.7), theme::WELL);
    let corner = centre - sign.mesh_bounds.center().to_vec2();
    // Thickened, because the font is thin.
    for side in [-1.0, 0.0, 1.0] {
        painter.galley(corner + vec2(side * radius / 14.0, 0.0), sign.clone(), theme::WELL);
    }
}
