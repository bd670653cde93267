//! The list of all that is in the zone.

use egui_macroquad::egui::{Align2, Color32, FontId, ScrollArea, Sense, Ui, vec2};
use macroquad::math::Vec2;
use waystone_core::{UnitId, View};

use crate::land::flat;
use crate::scene::SceneObject;
use crate::ui::{self, theme};

const ROW: f32 = 20.0;

/// What events call `entity`, if it is in view.
pub(super) fn name(view: &View, entity: SceneObject) -> Option<String> {
    Some(match entity {
        SceneObject::Unit(unit @ UnitId::Monster(id)) => {
            format!("{}#{id}", view.name(view.unit(unit)?))
        }
        SceneObject::Unit(unit) => view.name(view.unit(unit)?).into(),
        SceneObject::Npc(id) => view.island.npc(id)?.1.name.clone(),
        SceneObject::Pile(id) => ui::goods_name(
            view.island.content(),
            &view.piles.iter().find(|pile| pile.0 == id)?.1.goods,
        ),
        SceneObject::Prop(id) => format!("{}#{id}", entity.fixture(view)?.name),
        SceneObject::Structure(id) => format!("{}#{id}", entity.fixture(view)?.name),
    })
}

/// Players first, and each kind in the order of its ids.
pub(super) fn all(view: &View) -> impl Iterator<Item = SceneObject> {
    let (players, monsters) =
        view.units.split_at(view.units.partition_point(|it| it.id.player().is_some()));
    (players.iter().map(|unit| SceneObject::Unit(unit.id)))
        .chain(view.island.npcs().iter().map(|npc| SceneObject::Npc(npc.id)))
        .chain(monsters.iter().map(|unit| SceneObject::Unit(unit.id)))
        .chain(view.piles.iter().map(|pile| SceneObject::Pile(pile.0)))
        .chain(view.structures().map(|(id, _)| SceneObject::Structure(id)))
        .chain(view.island.props().iter().map(|prop| SceneObject::Prop(prop.id)))
}

pub(super) fn colour(view: &View, entity: SceneObject) -> Color32 {
    match entity {
        SceneObject::Unit(id) if view.unit(id).is_some_and(|unit| !unit.is_alive()) => theme::DIM,
        SceneObject::Unit(id) => theme::name_colour(view, id),
        SceneObject::Npc(_) => theme::NPC,
        SceneObject::Pile(_) => theme::GOLD,
        SceneObject::Structure(_) => theme::STRUCTURE,
        SceneObject::Prop(_) => theme::EXPERIENCE,
    }
}

#[derive(Default)]
pub(super) struct Entities {
    filter: String,
}

impl Entities {
    /// Returns the one that was clicked. Distances are from `focus`.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        view: &View,
        focus: Vec2,
        selected: Option<SceneObject>,
    ) -> Option<SceneObject> {
        ui::field(ui, &mut self.filter, "Filter by name", f32::INFINITY);
        let (filter, mut clicked) = (self.filter.trim().to_lowercase(), None);
        let is_wanted = |&it: &SceneObject| {
            filter.is_empty()
                || name(view, it).is_some_and(|it| it.to_lowercase().contains(&filter))
        };
        let listed = Vec::from_iter(all(view).filter(is_wanted));
        ui.label(ui::dim(format!("{} in this zone", listed.len())).small());
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().id_salt("entities").auto_shrink(false).show_rows(
            ui,
            ROW,
            listed.len(),
            |ui, rows| {
                for &entity in &listed[rows] {
                    let (place, response) =
                        ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
                    ui::row_fill(ui, &response, Some(entity) == selected);
                    let health = entity.unit().and_then(|id| view.unit(id));
                    let health = health
                        .map(|it| format!("{} / {}", it.condition.health, it.identity.max_health));
                    let away =
                        entity.place(view).map(|at| format!("{:.0} m", flat(at).distance(focus)));
                    for (words, x, anchor, colour) in [
                        (
                            name(view, entity),
                            place.left() + 4.0,
                            Align2::LEFT_CENTER,
                            colour(view, entity),
                        ),
                        (health, place.right() - 66.0, Align2::RIGHT_CENTER, theme::DIM),
                        (away, place.right() - 14.0, Align2::RIGHT_CENTER, theme::DIM),
                    ] {
                        let (at, font) = ([x, place.center().y].into(), FontId::proportional(13.0));
                        ui.painter().text(at, anchor, words.unwrap_or_default(), font, colour);
                    }
                    clicked = clicked.or(response.clicked().then_some(entity));
                }
            },
        );
        clicked
    }
}
