//! Nameplates.

use std::collections::BTreeMap;

use egui_macroquad::egui::text::LayoutJob;
use egui_macroquad::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, TextFormat, vec2};
use macroquad::math::Vec3;
use waystone_core::{Duel, ShownStatus, StructureId, Unit, UnitId, View};

use super::{Moment, OnScreen, SceneObject, Viewport};
use crate::gfx::ease;
use crate::land::{Ground, Tiles, flat, gate_colour};
use crate::ui::cast_bar::CastBar;
use crate::ui::{self, badge, paint, statuses, theme};

/// How far beyond the camera's focus names can be read.
const READABLE: f32 = 34.0;

/// The height of a plate, and how many may pile up before the rest fade out.
const TIER: f32 = 27.0;
const TIERS: u8 = 2;
/// What a cast bar, and a row of statuses, each add to the top of a plate.
const CAST: f32 = 17.0;
const STATUSES: f32 = 25.0;

/// How far each plate has faded in, and how far it has risen to clear a nearer one.
#[derive(Default)]
pub(super) struct Nameplates(BTreeMap<SceneObject, (f32, f32)>);

impl Nameplates {
    /// Returns the room that each plate takes on the screen.
    pub(super) fn paint(
        &mut self,
        painter: &Painter,
        viewport: &Viewport,
        (view, now): (&View, Moment),
        (shown, tiles): (&[OnScreen], &Tiles),
        selected: Option<SceneObject>,
    ) -> BTreeMap<SceneObject, Rect> {
        let (camera, ground) = (&viewport.camera, Ground(&view.island));
        let furthest = READABLE + camera.fog_offset();
        let fade = |at: Vec3| ease(furthest + 8.0, furthest, at.distance(camera.eye));
        for gate in view.island.gates() {
            let top = ground.at(flat(gate.at)) + Vec3::Y * 4.3;
            let land = view.island.content().lands.get(&gate.leads_to);
            if let Some((at, land)) =
                viewport.project(top).zip(land).filter(|_| !ground.hides(camera.eye, top))
            {
                let colour = paint::colour(gate_colour(&view.island, gate).lerp(Vec3::ONE, 0.6));
                // The painter fades, so that the outline goes with the words.
                let mut faded = painter.clone();
                faded.multiply_opacity(fade(top));
                paint::text(&faded, at, Align2::CENTER_BOTTOM, &land.name, 17.0, colour);
            }
        }

        let step = painter.ctx().input(|input| input.unstable_dt) * 6.0;
        let (before, mut taken) = (std::mem::take(&mut self.0), Vec::<Rect>::new());
        let (first, rest): (Vec<_>, Vec<_>) =
            shown.iter().partition(|shown| Some(shown.entity) == selected);
        let (mut plates, mut badges) = (Vec::new(), Vec::new());
        for seen @ &OnScreen { entity, foot, height, .. } in first.into_iter().chain(rest) {
            let top = foot + Vec3::Y * (height + 0.22);
            let near = if Some(entity) == selected { 1.0 } else { fade(top) };
            let stage =
                if let SceneObject::Npc(npc) = entity { badge::of(view, npc) } else { None };
            let is_wanted = near > 0.0 || stage.is_some();
            let Some(at) =
                viewport.project(top).filter(|_| is_wanted && !ground.hides(camera.eye, top))
            else {
                continue;
            };
            let Some((title, unit)) = title(view, entity, Some(entity) == selected) else {
                continue;
            };
            let is_walled_off = Some(entity) != selected && seen.is_walled_off(tiles, view, camera);
            let near = if is_walled_off { 0.0 } else { near };
            if near == 0.0 && stage.is_none() {
                continue;
            }
            let title = painter.layout_job(title);
            let crown = unit.map(|unit| Crown::of(view, unit, now)).unwrap_or_default();
            let room = |rise: f32| {
                Rect::from_center_size(
                    at - vec2(0.0, rise + crown.height() / 2.0),
                    vec2(title.size().x.max(BAR) + 10.0, TIER - 2.0 + crown.height()),
                )
            };
            // Only the nearest plates stack up, or a crowd would be all names.
            let is_close = top.distance(camera.focus) < 5.0;
            // A plate that tells of a cast or a status is worth more room.
            let tiers = TIERS * (u8::from(is_close) + u8::from(crown.height() > 0.0));
            let mut rises = (0..=3 * tiers).map(|third| f32::from(third) * TIER / 3.0);
            let rise = rises.find(|&rise| !taken.iter().any(|other| other.intersects(room(rise))));
            taken.extend(rise.map(room));
            let goal = f32::from(rise.is_some());
            let (shown, risen) =
                before.get(&entity).map_or((goal, rise.unwrap_or(0.0)), |&(shown, risen)| {
                    (
                        shown + (goal - shown).clamp(-step, step),
                        risen + (rise.unwrap_or(risen) - risen) * step.min(0.5) * 2.0,
                    )
                });
            self.0.insert(entity, (shown, risen));
            // A badge shows from further off than a name, and stays above a crowd that hides the name.
            badges.extend(stage.map(|stage| {
                (at - vec2(0.0, 12.0 + (risen + 22.0) * near), 9.0 + 3.0 * near, stage)
            }));
            if shown * near > 0.0 {
                plates.push((entity, at - vec2(0.0, risen), title, unit, crown, shown * near));
            }
        }
        let mut rooms = BTreeMap::new();
        for (entity, at, title, unit, crown, opacity) in plates.into_iter().rev() {
            let mut painter = painter.clone();
            painter.set_opacity(opacity);
            let above = unit.map_or(at, |unit| bars(&painter, at, unit));
            let above = match entity {
                SceneObject::Structure(id) => structure_bar(&painter, above, view, id),
                _ => above,
            };
            let name = paint::label(&painter, above, Align2::CENTER_BOTTOM, title);
            crown.paint(&painter, name.center_top());
            rooms.insert(entity, name.with_min_y(name.top() - crown.height()).with_max_y(at.y));
        }
        for (at, radius, stage) in badges.into_iter().rev() {
            badge::paint(painter, at, radius, stage);
        }
        rooms
    }
}

/// What a plate has above its name in a fight.
#[derive(Default)]
struct Crown<'a> {
    cast: Option<CastBar<'a>>,
    statuses: Vec<ShownStatus<'a>>,
}

impl<'a> Crown<'a> {
    fn of(view: &'a View, unit: &Unit, now: Moment) -> Self {
        // The player's own cast has a bar above the hotbar.
        let is_mine = view.my_unit().is_some_and(|me| me.id == unit.id);
        let cast = CastBar::of(view, unit, now).filter(|_| !is_mine);
        Self { cast, statuses: view.statuses(unit.id).take(6).collect() }
    }

    fn height(&self) -> f32 {
        CAST * f32::from(self.cast.is_some()) + STATUSES * f32::from(!self.statuses.is_empty())
    }

    fn paint(&self, painter: &Painter, above: Pos2) {
        if let Some(cast) = &self.cast {
            let centre = above - vec2(0.0, CAST / 2.0);
            cast.paint(painter, Rect::from_center_size(centre, vec2(84.0, CAST - 2.0)));
        }
        let first = above - vec2(STATUSES * self.statuses.len() as f32 / 2.0, self.height());
        for (index, status) in self.statuses.iter().enumerate() {
            let corner = first + vec2(STATUSES * index as f32, 0.0);
            let place = Rect::from_min_size(corner, vec2(STATUSES, STATUSES));
            statuses::icon(painter, place.shrink(1.0), status);
        }
    }
}

const BAR: f32 = 56.0;

/// The words of a plate, and the unit whose bars go under them.
fn title(view: &View, entity: SceneObject, is_chosen: bool) -> Option<(LayoutJob, Option<&Unit>)> {
    let mut job = LayoutJob::default();
    let mut add = |text: &str, size, colour| {
        job.append(text, 0.0, TextFormat::simple(FontId::proportional(size), colour))
    };
    let unit = match entity {
        SceneObject::Unit(id) => {
            let unit = view.unit(id)?;
            if !unit.is_alive() && !is_chosen && matches!(id, UnitId::Monster(_)) {
                return None;
            }
            add(&format!("{} ", unit.identity.level), 13.5, Color32::from_gray(200));
            add(view.name(unit), 13.5, theme::name_colour(view, id));
            if view.details(id).duel.is_some_and(Duel::is_agreed) {
                add(" duel", 12.0, theme::CAST);
            }
            Some(unit)
        }
        SceneObject::Npc(id) => {
            add(&view.island.npc(id)?.1.name, 13.5, theme::NPC);
            None
        }
        SceneObject::Pile(id) => {
            let (_, pile) = view.piles.iter().find(|pile| pile.0 == id)?;
            let is_open = view.me.as_ref().is_none_or(|me| pile.is_open_to(me.id, view.tick));
            add(
                &ui::goods_name(view.island.content(), &pile.goods),
                12.0,
                if is_open { theme::GOLD } else { theme::DIM },
            );
            None
        }
        SceneObject::Prop(_) => {
            add(entity.fixture(view).filter(|_| is_chosen)?.name, 13.5, theme::GOLD);
            None
        }
        SceneObject::Structure(id) => {
            let it =
                view.structure(id).filter(|it| is_chosen || ui::health_share(view, it) < 1.0)?;
            add(entity.fixture(view)?.name, 13.5, theme::TEXT);
            add(&format!(" {}", ui::ownership(&it)), 12.0, theme::DIM);
            None
        }
    };
    Some((job, unit))
}

/// Draws a structure's health above `at`, and returns the point above it.
fn structure_bar(painter: &Painter, at: Pos2, view: &View, id: StructureId) -> Pos2 {
    let place = Rect::from_center_size(at - vec2(0.0, 5.0), vec2(BAR, 5.0));
    let share = view.structure(id).map_or(0.0, |it| ui::health_share(view, &it));
    paint::thin_bar(painter, place, share, theme::STRUCTURE);
    place.center_top() - vec2(0.0, 2.0)
}

/// Draws health and shield above `at`, and returns the point above them.
fn bars(painter: &Painter, at: Pos2, unit: &Unit) -> Pos2 {
    let health = Rect::from_center_size(at - vec2(0.0, 5.0), vec2(BAR, 5.0));
    let share = paint::share(unit.condition.health, unit.identity.max_health);
    paint::thin_bar(painter, health, share, theme::health_colour(unit.id));
    if unit.identity.max_shield > 0 || unit.condition.shield > 0 {
        let shield = Rect::from_min_size(health.left_bottom() + vec2(0.0, 1.0), vec2(BAR, 2.0));
        paint::thin_bar(
            painter,
            shield,
            paint::share(unit.condition.shield, unit.identity.max_shield),
            theme::SHIELD,
        );
    }
    health.center_top() - vec2(0.0, 2.0)
}
