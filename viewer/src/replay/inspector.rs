//! All the state of one entity at one tick.
//!
//! It is read from the zone's own serialised form, so state that the rules gain shows here with
//! no change to the viewer.

use egui_macroquad::egui::{self, CollapsingHeader, Label, RichText, ScrollArea, Sense, Ui};
use waystone_core::inventory::{Goods, Stack};
use waystone_core::{Tick, Unit, UnitId, View, Zone, ZoneId};
use waystone_replay::{Entity, Narrator, Subject, Value, dossier};

use super::playhead::{PlaybackMode, Playhead};
use super::plot::Watch;
use super::recap::Death;
use super::{Action, entities};
use crate::platform::Instant;
use crate::scene::SceneObject;
use crate::ui::{self, items, paint, statuses, theme};

/// A value whose words and name fit in this many letters goes on one line.
const LINE: usize = 34;
const TEXT: f32 = 12.5;

#[derive(Default)]
pub(super) struct Inspector {
    state: Value,
    /// The state a tick earlier, or while playing, when it was last read.
    before: Option<Value>,
    /// The entity and the tick that the state was read for, and whether playback was paused.
    key: Option<(ZoneId, SceneObject, Tick, bool)>,
    /// Reading costs time in proportion to the zone, so it may take only a tenth of the time.
    rests_until: Option<Instant>,
}

impl Inspector {
    /// Reads the state again if it is out of date.
    pub(super) fn update(&mut self, playhead: &mut Playhead, zone: ZoneId, entity: SceneObject) {
        let (began, is_paused) = (Instant::now(), playhead.mode == PlaybackMode::Paused);
        let key = (zone, entity, playhead.tick(), is_paused);
        let is_same_thing = self.key.is_some_and(|known| (known.0, known.1) == (zone, entity));
        if self.key == Some(key) || is_same_thing && !is_paused && self.rests_until > Some(began) {
            return;
        }
        let read =
            |world: &waystone_replay::World| world.zone(zone).map(|zone| state(zone, entity));
        let last = std::mem::replace(&mut self.state, read(playhead.world()).unwrap_or_default());
        self.before = if is_paused {
            playhead.look_back(read).flatten()
        } else {
            is_same_thing.then_some(last)
        };
        (self.key, self.rests_until) = (Some(key), Some(began + began.elapsed() * 10));
    }

    pub(super) fn show(
        &self,
        ui: &mut Ui,
        playhead: &Playhead,
        view: &View,
        entity: SceneObject,
    ) -> Option<Action> {
        let (world, name) = (playhead.world(), entities::name(view, entity));
        let (zone, unit) = (world.zone(view.zone)?, entity.unit().and_then(|id| view.unit(id)));
        let mut action = ui::title(ui, name.as_deref().unwrap_or("Not here at this tick"))
            .then_some(Action::Inspect(None));
        if let Some(unit) = unit {
            paint::vitals(ui, unit);
            unit.id
                .player()
                .and_then(|id| zone.sheet(id))
                .inspect(|sheet| paint::resource(ui, view, sheet));
            statuses::row(ui, view, unit.id);
            if let Some(death) = death(unit, zone, world.tick())
                && ui.button("Recap this death").clicked()
            {
                action = Some(Action::Recap(death));
            }
        }
        ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
                for stack in stacks(zone, entity) {
                    let slot = items::shown(ui, 33.0, view.island.content(), stack);
                    let Some(serial) = stack.serial else { continue };
                    ui::tip(&slot, |ui| _ = ui.label(ui::dim("Click for its history")));
                    if slot.clicked() {
                        action = Some(Action::History(serial));
                    }
                }
            });
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 16.0);
            (ui.spacing_mut().indent, ui.spacing_mut().button_padding.y) = (14.0, 0.0);
            let subject = unit.and_then(|unit| Subject::of(zone, unit.id)).zip(name);
            world.narrate(Some(view.zone), |narrator| {
                let mut tree = Tree { narrator, subject, action: &mut action };
                tree.branches(ui, "", &self.state, self.before.as_ref());
            });
        });
        action
    }
}

/// `now` is the world's tick, which a dungeon's own clock may be behind.
fn death(unit: &Unit, zone: &Zone, now: Tick) -> Option<Death> {
    let waystone_core::Action::Dead { since } = unit.condition.action else { return None };
    let tick = Tick(now.0.saturating_sub(zone.tick().since(since).0.into()));
    Some(Death { tick, zone: zone.id(), unit: unit.id })
}

fn stacks(zone: &Zone, entity: SceneObject) -> Vec<&Stack> {
    match entity {
        SceneObject::Unit(UnitId::Player(id)) => {
            zone.sheet(id).into_iter().flat_map(|it| it.bag.iter()).map(|it| it.1).collect()
        }
        SceneObject::Pile(id) => {
            match zone.piles().find(|pile| pile.0 == id).map(|pile| &pile.1.goods) {
                Some(Goods::Items(stack)) => vec![stack],
                _ => Vec::new(),
            }
        }
        _ => Vec::new(),
    }
}

/// What the zone stores of `entity`, and then what the content says of its kind.
fn state(zone: &Zone, entity: SceneObject) -> Value {
    let island = zone.island();
    let (stored, kind) = match entity {
        SceneObject::Unit(id) => (
            Some(Entity::Unit(id)),
            id.monster().and_then(|id| zone.monster(id)).map(|it| Value::of(it.1)),
        ),
        SceneObject::Pile(id) => (Some(Entity::Pile(id)), None),
        SceneObject::Npc(id) => (None, island.npc(id).map(|it| Value::of(it.1))),
        SceneObject::Prop(id) => {
            (Some(Entity::Prop(id)), island.prop(id).map(|it| Value::of(it.1)))
        }
        SceneObject::Structure(id) => (Some(Entity::Structure(id)), None),
    };
    let mut fields = match stored.map(|entity| dossier(zone, entity)) {
        Some(Value::Fields(fields)) => fields,
        _ => Vec::new(),
    };
    fields.retain(|(name, value)| *value != Value::Nothing || name == "target");
    fields.extend(kind.map(|kind| (KIND.into(), kind)));
    Value::Fields(fields)
}

/// The field that holds content, which has no history to ask for.
const KIND: &str = "content";

struct Tree<'a> {
    narrator: &'a Narrator<'a>,
    /// The unit and its name, if it is one that can be asked about.
    subject: Option<(Subject, String)>,
    action: &'a mut Option<Action>,
}

impl Tree<'_> {
    fn branches(&mut self, ui: &mut Ui, path: &str, value: &Value, before: Option<&Value>) {
        for (name, child) in value.children() {
            let was = before.map(|it| {
                it.children().find(|old| old.0 == name).map_or(&Value::Nothing, |old| old.1)
            });
            let path = if path.is_empty() { name.to_string() } else { format!("{path}.{name}") };
            self.node(ui, &path, &label(&name), child, was);
        }
    }

    fn node(&mut self, ui: &mut Ui, path: &str, name: &str, value: &Value, before: Option<&Value>) {
        let (words, old) = (value.words(self.narrator), before.filter(|&old| old != value));
        let name = RichText::new(name).size(TEXT).color(if old.is_some() {
            theme::CAST
        } else {
            theme::DIM
        });
        if value.children().next().is_some() && words.chars().count() + name.text().len() >= LINE {
            CollapsingHeader::new(name)
                .id_salt(path)
                .show(ui, |ui| self.branches(ui, path, value, before));
            return;
        }
        let row = ui.horizontal_wrapped(|ui| {
            ui.add_space(ui.spacing().indent);
            let (name, words) =
                (ui.add(Label::new(name).sense(Sense::CLICK)), RichText::new(words).size(TEXT));
            if let Value::Unit(unit) = *value {
                if ui
                    .link(words.color(theme::SHIELD).underline())
                    .on_hover_text("Inspect")
                    .clicked()
                {
                    *self.action = Some(Action::Inspect(Some(SceneObject::Unit(unit))));
                }
                return name;
            }
            name | ui.add(
                Label::new(words.color(if old.is_some() { theme::CAST } else { theme::TEXT }))
                    .sense(Sense::CLICK),
            )
        });
        let subject = self.subject.clone().filter(|_| !path.starts_with(KIND));
        let Some((watch, row)) =
            subject.map(|(subject, unit)| (Watch { subject, unit, field: path.into() }, row.inner))
        else {
            return;
        };
        ui::tip(&row, |ui| {
            old.iter().for_each(|old| {
                _ = ui.colored_label(theme::CAST, format!("Was {}", old.words(self.narrator)))
            });
            ui.label(ui::dim(if value.number().is_some() {
                "Click for why. Right click to plot."
            } else {
                "Click for why."
            }));
        });
        if row.clicked() {
            *self.action = Some(Action::Why(watch));
        } else if row.secondary_clicked() && value.number().is_some() {
            *self.action = Some(Action::Plot(watch));
        }
    }
}

fn label(name: &str) -> String {
    match name {
        "yaw" => "facing".into(),
        // Its damage is before levels and modifiers.
        "blow" => "weapon alone".into(),
        name => name.replace('_', " "),
    }
}
