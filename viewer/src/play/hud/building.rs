//! The build list, the words of a placement, and the panel of a structure that is picked.

use egui_macroquad::egui::{Align2, Context, Label, Rect, RichText, Sense, Ui, vec2};
use waystone_core::content::StructureKind;
use waystone_core::{Angle, Command, Job, Point, Refusal, Structure, StructureId, StructureKindId};

use super::workshop::{self, Plan};
use super::{Controls, PlayFrame};
use crate::land::flat;
use crate::play::placing::Placement;
use crate::prop;
use crate::scene::SceneObject;
use crate::settings::{Action, Settings};
use crate::ui::{self, items, paint, theme};

#[derive(Default)]
pub(super) struct Building {
    /// The structure whose Take down has been clicked once.
    confirming: Option<StructureId>,
}

impl Building {
    /// What can be built, and the player's structures that are in view.
    pub(super) fn list(
        &mut self,
        ctx: &Context,
        frame: &mut PlayFrame<'_>,
        controls: &mut Controls,
    ) {
        let owner = frame.me.sheet.name;
        let own = Vec::from_iter(frame.view.structures().filter(|(_, it)| it.owner == owner));
        let is_open = workshop::window(ctx, "Building", |ui| {
            for (&id, kind) in &frame.content.structures {
                if kind_row(ui, frame, id, kind) {
                    controls.place(id);
                }
            }
            if !own.is_empty() {
                ui.separator();
                ui.label(ui::dim("Yours, nearby"));
            }
            for (id, structure) in own {
                ui.horizontal(|ui| {
                    self.take_down(ui, frame, id);
                    let away = frame.here().distance(structure.rect.nearest(frame.here()));
                    let state = match structure.is_stowed {
                        true => "stowed".into(),
                        false => format!("{:.0} m", away.to_metres()),
                    };
                    ui.add(Label::new(format!("{}, {state}", name(frame, id))).truncate());
                });
            }
        });
        controls.workshop.take_if(|_| !is_open);
    }

    /// The panel of the structure that is picked, if one is.
    pub(super) fn picked(&mut self, ctx: &Context, frame: &mut PlayFrame<'_>, controls: &Controls) {
        let Some(SceneObject::Structure(id)) = controls.selected else {
            self.confirming.take_if(|_| controls.workshop.is_none());
            return;
        };
        let Some(structure @ Structure { health, owner, .. }) = frame.view.structure(id) else {
            return;
        };
        ui::panel(ctx, "structure", Align2::LEFT_TOP, [254.0, 10.0], |ui| {
            ui.set_width(216.0);
            let title = format!("{} {}", name(frame, id), ui::ownership(&structure));
            ui.add(Label::new(RichText::new(title).size(16.0)).truncate());
            let most = structure.kind(frame.content).map_or(health, |kind| kind.health);
            let words = format!("{health} / {most}");
            paint::bar(ui, 18.0, paint::share(health, most), theme::STRUCTURE, &words);
            if owner == frame.me.sheet.name {
                ui.horizontal(|ui| self.take_down(ui, frame, id));
            }
        });
    }

    fn take_down(&mut self, ui: &mut Ui, frame: &mut PlayFrame<'_>, id: StructureId) {
        let command = Command::Dismantle(id);
        if self.confirming != Some(id) {
            if workshop::button(ui, "Take down", &frame.may(&command)) {
                self.confirming = Some(id);
            }
            return;
        }
        // Keep is where Take down was, so that a double click loses nothing.
        let keeps = ui::choice(ui, "Keep");
        let agrees = ui.button(RichText::new("Take it down").color(theme::MONSTER)).clicked();
        if agrees {
            frame.queue(command);
        }
        self.confirming.take_if(|_| keeps || agrees);
    }
}

fn name<'a>(frame: &PlayFrame<'a>, id: StructureId) -> &'a str {
    SceneObject::Structure(id).fixture(frame.view).map_or("", |it| it.name)
}

/// Returns whether its button was clicked.
fn kind_row(ui: &mut Ui, frame: &PlayFrame<'_>, id: StructureKindId, kind: &StructureKind) -> bool {
    // The rules look at the builder before the site, so one out of reach gets the rest of their
    // answer with no search.
    let nowhere = Job::Build(id, frame.here() + Point::metres(100, 0), Angle::default());
    let allowed = match frame.view.may(&nowhere.into()) {
        Ok(()) | Err(Refusal::TooFar) => Ok(()),
        Err(refusal) => Err(refusal.words(frame.content)),
    };
    let plan = Plan {
        name: &kind.name,
        takes: &kind.takes,
        level: kind.level,
        time: kind.time,
        note: Some(format!("{} by {} m, {} health", kind.size.x, kind.size.z, kind.health)),
        refusal: allowed.as_ref().err(),
    };
    let footprint = |ui: &mut Ui| {
        let (slot, size) = (items::slot(ui, workshop::ICON, Sense::hover()).rect, flat(kind.size));
        let size = size * 32.0 / size.max_element().max(2.0);
        let colour = paint::colour(prop::colour(&kind.look));
        ui.painter().rect_filled(
            Rect::from_center_size(slot.center(), vec2(size.x, size.y)),
            1.5,
            colour,
        );
    };
    let mut is_clicked = false;
    plan.show(ui, frame, footprint, |ui| is_clicked = workshop::button(ui, "Place", &allowed));
    is_clicked
}

/// Says what is being placed, and why it may not go where it is.
pub(super) fn placement(ctx: &Context, frame: &PlayFrame<'_>, placement: &Placement) {
    ui::panel(ctx, "placement", Align2::CENTER_BOTTOM, [0.0, -122.0], |ui| {
        ui.set_width(400.0);
        ui.vertical_centered(|ui| {
            let name = frame.content.structure_name(&placement.kind);
            let (colour, words) = match placement.site.as_ref().map(|site| &site.verdict) {
                Some(Ok(())) => (theme::NPC, format!("Click to build the {name} here.")),
                Some(Err(why)) => (theme::MONSTER, why.clone()),
                None => (theme::TEXT, format!("Point at the ground to place the {name}.")),
            };
            ui.label(RichText::new(words).size(16.0).color(colour));
            let turn = Settings::of(ctx).keys.name(Action::Respawn);
            let hint = format!("{turn} turns it. Shift and click builds several. Esc cancels.");
            ui.label(ui::dim(hint).small());
        });
    });
}
