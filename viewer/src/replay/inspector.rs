//! All the state of one entity at one tick.
//!
//! It is read from the zone's own serialised form, so state that the rules gain shows here with
//! no change to the viewer.

use std::time::Instant;

use egui_macroquad::egui::{self, CollapsingHeader, RichText, ScrollArea, Ui};
use serde_json::{Map, Value, json};
use waystone_core::inventory::{Goods, Serial, Stack};
use waystone_core::{Tick, UnitId, View, Zone, ZoneId};

use crate::scene::SceneObject;
use crate::ui::{self, items, paint, statuses, theme};

/// What the user asked for in the inspector.
pub(super) enum InspectorAction {
    Close,
    History(Serial),
}

#[derive(Default)]
pub(super) struct Inspector {
    state: Map<String, Value>,
    /// The entity and the tick that the state was read for.
    key: Option<(ZoneId, SceneObject, Tick)>,
    /// Reading costs time in proportion to the zone, so it may take only a tenth of the time.
    rests_until: Option<Instant>,
}

impl Inspector {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        view: &View,
        zone: &Zone,
        entity: SceneObject,
    ) -> Option<InspectorAction> {
        let key = (zone.id(), entity, zone.tick());
        let began = Instant::now();
        let is_same_thing = self.key.is_some_and(|known| (known.0, known.1) == (key.0, key.1));
        if !is_same_thing || self.key != Some(key) && self.rests_until < Some(began) {
            (self.key, self.state) = (Some(key), state(zone, entity));
            self.rests_until = Some(began + began.elapsed() * 10);
        }
        let content = view.island.content();
        let unit = if let SceneObject::Unit(unit) = entity { view.unit(unit) } else { None };
        let pile = view
            .piles
            .iter()
            .find(|pile| SceneObject::Pile(pile.0) == entity)
            .map(|pile| &pile.1.goods);
        let name = match entity {
            SceneObject::Unit(UnitId::Monster(id)) => {
                unit.map(|unit| format!("{}#{id}", view.name(unit)))
            }
            SceneObject::Unit(_) => unit.map(|unit| view.name(unit).to_owned()),
            SceneObject::Npc(id) => view.island.npc(id).map(|(_, kind)| kind.name.clone()),
            SceneObject::Pile(_) => pile.map(|goods| ui::goods_name(content, goods)),
            SceneObject::Prop(_) | SceneObject::Structure(_) => {
                entity.fixture(view).map(|it| it.name.to_owned())
            }
        };
        let mut action = ui::title(ui, name.as_deref().unwrap_or("Not here at this tick"))
            .then_some(InspectorAction::Close);
        if let Some(unit) = unit {
            paint::vitals(ui, unit);
            let sheet = unit.id.player().and_then(|id| zone.sheet(id));
            sheet.inspect(|sheet| paint::resource(ui, view, sheet));
            statuses::row(ui, view, unit.id);
        }
        let stacks: Vec<&Stack> = match (entity, pile) {
            (SceneObject::Unit(UnitId::Player(id)), _) => zone
                .sheet(id)
                .into_iter()
                .flat_map(|sheet| sheet.bag.iter())
                .map(|held| held.1)
                .collect(),
            (_, Some(Goods::Items(stack))) => vec![stack],
            _ => Vec::new(),
        };
        ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
                for stack in stacks {
                    let slot = items::shown(ui, 33.0, content, stack);
                    let Some(serial) = stack.serial else { continue };
                    ui::tip(&slot, |ui| _ = ui.label(ui::dim("Click for its history")));
                    if slot.clicked() {
                        action = Some(InspectorAction::History(serial));
                    }
                }
            });
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 16.0);
            (ui.spacing_mut().indent, ui.spacing_mut().button_padding.y) = (14.0, 0.0);
            self.state.iter().for_each(|(key, value)| tree(ui, key, value, 0));
        });
        action
    }
}

/// Every row of the zone's tables that is about `entity`.
fn state(zone: &Zone, entity: SceneObject) -> Map<String, Value> {
    let (id, tables): (u32, &[&str]) = match entity {
        SceneObject::Unit(UnitId::Player(id)) => (id.0, &["players", "sheets", "trades", "work"]),
        SceneObject::Unit(UnitId::Monster(id)) => (id.0, &["monsters"]),
        SceneObject::Pile(id) => (id.0, &["piles"]),
        SceneObject::Npc(id) => (id.0, &[]),
        SceneObject::Prop(id) => (id.0, &["props", "prop_waits"]),
        SceneObject::Structure(id) => (id.0, &["structures"]),
    };
    let mut all = serde_json::to_value(zone).unwrap_or_default();
    let mut rows = Map::new();
    for table in tables {
        let row = all.get_mut(table).and_then(|table| table.get_mut(id.to_string()));
        rows.extend(row.map(|row| (table.trim_end_matches('s').to_owned(), row.take())));
    }
    let island = zone.island();
    let fixed = match entity {
        SceneObject::Unit(UnitId::Monster(id)) => {
            zone.monster(id).map(|(home, kind)| json!({ "home": home, "kind": kind }))
        }
        SceneObject::Npc(id) => {
            island.npc(id).map(|(npc, kind)| json!({ "at": npc.at, "kind": kind }))
        }
        SceneObject::Prop(id) => {
            island.prop(id).map(|(prop, kind)| json!({ "ground": prop.rect, "kind": kind }))
        }
        _ => None,
    };
    rows.extend(fixed.map(|fixed| ("spawn".to_owned(), fixed)));
    rows
}

/// A value on one line.
fn brief(value: &Value) -> String {
    let list = |parts: Vec<String>| if parts.is_empty() { "none".into() } else { parts.join(", ") };
    match value {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => {
            format!("{:.3}", number.as_f64().unwrap_or_default())
        }
        Value::Array(values) => list(values.iter().map(brief).collect()),
        Value::Object(fields) => {
            list(fields.iter().map(|(key, value)| format!("{key} {}", brief(value))).collect())
        }
        other => other.to_string(),
    }
}

fn tree(ui: &mut Ui, key: &str, value: &Value, depth: u32) {
    // An enum's variant goes on its field's line.
    if let Some((variant, inner)) =
        value.as_object().filter(|fields| fields.len() == 1).and_then(|fields| fields.iter().next())
        && variant.starts_with(char::is_uppercase)
    {
        return tree(ui, &format!("{key}: {variant}"), inner, depth);
    }
    let (line, name) = (brief(value), key.replace('_', " "));
    let children: Vec<(String, &Value)> = match value {
        _ if line.len() + key.len() < 34 && depth > 0 => Vec::new(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(values) => values
            .iter()
            .zip(1..)
            .map(|(value, index): (_, u32)| (index.to_string(), value))
            .collect(),
        _ => Vec::new(),
    };
    if children.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.add_space(ui.spacing().indent);
            ui.label(ui::dim(name).size(12.5));
            ui.label(RichText::new(line).size(12.5));
        });
        return;
    }
    let title =
        RichText::new(name).size(12.5).color(if depth == 0 { theme::GOLD } else { theme::DIM });
    let is_open = !matches!(key, "bag" | "kind");
    CollapsingHeader::new(title).default_open(is_open).show(ui, |ui| {
        children.into_iter().for_each(|(key, value)| tree(ui, &key, value, depth + 1));
    });
}
