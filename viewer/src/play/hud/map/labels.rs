//! The names of places on the maps, and the marks of where quests are done.

use egui_macroquad::egui::{Align2, Color32, FontId, Rect, Shape, vec2};
use waystone_core::content::Goal;
use waystone_core::{Point, QuestStage, View};

use crate::ui::chart::MapView;
use crate::ui::paint::{self, Labels};
use crate::ui::theme;

/// NPCs are named once the map has this many points to a metre.
const CLOSE: f32 = 4.0;

/// For each thing that the player's quests still ask, its places in this land, or else the gate toward it.
fn quest_sites(view: &View) -> Vec<Vec<Point>> {
    let mut goals = Vec::new();
    for status in view.quest_log() {
        let Some(quest) = status.quest else { continue };
        let left = Vec::from_iter(
            status.tasks.iter().filter(|task| !task.is_done()).map(|task| task.goal),
        );
        match status.stage {
            QuestStage::Ready => goals.push(Goal::Talk(quest.giver)),
            // Nothing says where an item is found, but the quest's other tasks are the best guess.
            _ if left.iter().all(|goal| matches!(goal, Goal::Bring(_))) => {
                goals.extend(status.tasks.iter().map(|task| task.goal))
            }
            _ => goals.extend(left),
        }
    }
    goals.extend(goals.is_empty().then(|| next_giver(view)).flatten());
    let sites = goals.into_iter().map(|goal| match view.sites(goal) {
        sites if sites.is_empty() => Vec::from_iter(view.gate_toward(goal).map(|gate| gate.at)),
        sites => sites,
    });
    sites.filter(|sites| !sites.is_empty()).collect()
}

/// Whoever offers the easiest quest, for a player who has none.
fn next_giver(view: &View) -> Option<Goal> {
    let (content, sheet) = (view.island.content(), &view.me.as_ref()?.sheet);
    let offered = content.quests.keys().filter_map(|&id| sheet.quest(content, id)?.quest);
    let easiest = offered
        .filter(|quest| !quest.repeatable)
        .min_by_key(|quest| quest.suggested_level(content));
    easiest.map(|quest| Goal::Talk(quest.giver))
}

impl MapView<'_> {
    /// A ring on each site. For a goal with none on the map, an arrow at the rim toward the nearest.
    pub(super) fn quest_marks(&self, view: &View) {
        for sites in quest_sites(view) {
            let away = |site: &Point| self.offset(*site).length();
            for &site in sites.iter().filter(|site| away(site) < self.radius) {
                let centre = self.centre + self.offset(site);
                self.painter.circle_stroke(centre, 6.0, (4.0, theme::WELL));
                self.painter.circle_stroke(centre, 6.5, (2.0, theme::GOLD));
            }
            let nearest = sites.iter().min_by(|a, b| away(a).total_cmp(&away(b)));
            if let Some(&site) = nearest.filter(|site| away(site) >= self.radius) {
                let (tip, way) = (self.pinned(site), self.offset(site).normalized());
                let arrow = vec![
                    tip + way * 4.0,
                    tip - way * 11.0 - way.rot90() * 7.0,
                    tip - way * 11.0 + way.rot90() * 7.0,
                ];
                self.painter.add(Shape::convex_polygon(arrow, theme::GOLD, (1.5, theme::WELL)));
            }
        }
    }

    /// Landmarks first, then gates, then NPCs, as far as there is room.
    pub(super) fn labels(&self, view: &View, within: Rect) {
        let (island, content) = (&view.island, view.island.content());
        let landmarks = island.props().iter().filter_map(|prop| {
            let kind = content.props.get(&prop.kind).filter(|kind| kind.look.landmark)?;
            Some((
                Point { z: prop.rect.min.z, ..prop.rect.centre() },
                kind.name.clone(),
                15.0,
                Color32::WHITE,
            ))
        });
        let gates = island.gates().iter().filter_map(|gate| {
            Some((
                gate.at,
                format!("To {}", content.lands.get(&gate.leads_to)?.name),
                12.0,
                theme::SHIELD,
            ))
        });
        let npcs = island.npcs().iter().filter(|_| self.points_per_metre > CLOSE);
        let npcs =
            npcs.map(|npc| (npc.at, content.npc_name(&npc.kind).to_owned(), 12.0, theme::NPC));
        let mut labels = Labels::default();
        for (at, name, size, colour) in landmarks.chain(gates).chain(npcs) {
            let above = self.centre + self.offset(at) - vec2(0.0, 8.0);
            if within.contains(above) {
                let words = self.painter.layout_no_wrap(name, FontId::proportional(size), colour);
                if let Some(place) =
                    labels.place_above(Align2::CENTER_BOTTOM.anchor_size(above, words.size()), 14.0)
                {
                    paint::label(self.painter, place.center(), Align2::CENTER_CENTER, words);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use waystone_replay::Scenario;

    use super::*;

    fn marks(giver: &str, land: &str, quest: &str, then: &str) -> Vec<Vec<Point>> {
        let mut game = waystone_content::default_game();
        game.quests.values_mut().for_each(|quest| quest.after.clear());
        let text = format!(
            "player ann level 20 in {land}\nthen ann run to npc {giver}
            then ann quest take {quest} from {giver}\n{then}"
        );
        let mut scenario = Scenario::parse("test.scenario", text, Some(game)).unwrap();
        while scenario.step().unwrap() {}
        let realm = scenario.realm();
        quest_sites(&realm.view(realm.players()[0], waystone_core::Scope::Cells).unwrap())
    }

    #[test]
    fn a_task_is_marked_where_it_is_done_or_at_the_gate_toward_that() {
        let mire = marks("herbalist", "meadows", "the_mire", "");
        assert_eq!((&mire[0][..], mire[1].len()), (&[Point::metres(60, 44)][..], 7));
        let home = "then ann run to land meadows";
        assert_eq!(
            marks("ash_warden", "ashlands", "wings_of_cinder", home),
            [[Point::metres(0, -10)]]
        );
    }
}
