//! The crafting window.

use egui_macroquad::egui::{Context, Ui};
use waystone_core::content::Recipe;
use waystone_core::inventory::Stack;
use waystone_core::{Job, RecipeId};

use super::workshop::{self, Plan};
use super::{Controls, PlayFrame};
use crate::ui::{self, items};

pub(super) fn show(ctx: &Context, frame: &PlayFrame<'_>, controls: &mut Controls) {
    let is_open = workshop::window(ctx, "Crafting", |ui| {
        let mut recipes = Vec::from_iter(&frame.content.recipes);
        recipes.sort_by_key(|(_, recipe)| recipe.level);
        recipes.into_iter().for_each(|(&id, recipe)| row(ui, frame, controls, (id, recipe)));
    });
    controls.workshop.take_if(|_| !is_open);
}

fn row(
    ui: &mut Ui,
    frame: &PlayFrame<'_>,
    controls: &mut Controls,
    (id, recipe): (RecipeId, &Recipe),
) {
    let (job, content) = (Job::Craft(id), frame.content);
    let station = recipe.station.as_ref().map(|it| format!("at {}", content.station_name(it)));
    let allowed = frame.may_work(job);
    let plan = Plan {
        name: &recipe.name,
        takes: &recipe.takes,
        level: recipe.level,
        time: recipe.time,
        note: station,
        refusal: allowed.as_ref().err(),
    };
    let product = Stack::new(recipe.makes.item, recipe.makes.count);
    let icon = |ui: &mut Ui| _ = items::shown(ui, workshop::ICON, content, &product);
    plan.show(ui, frame, icon, |ui| {
        let batch = controls.errand.as_mut().filter(|errand| errand.job == job && errand.left > 1);
        if let Some(errand) = batch {
            let more = errand.left - 1;
            if workshop::button(ui, "Stop", &Ok(())) {
                errand.left = 1;
            }
            ui.label(ui::dim(format!("{more} more")).small());
            return;
        }
        let batches = recipe
            .takes
            .iter()
            .map(|it| frame.me.sheet.bag.count(it.item) / u64::from(it.count.max(1)));
        let most = batches.min().unwrap_or(1).try_into().unwrap_or(u32::MAX);
        if workshop::button(ui, "Craft", &allowed) {
            controls.work(frame, job, 1);
        }
        if most > 1 && workshop::button(ui, &format!("All {most}"), &allowed) {
            controls.work(frame, job, most);
        }
    });
}
