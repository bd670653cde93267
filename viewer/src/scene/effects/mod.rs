//! What events look like: floating numbers, sparks and speech.

mod particles;

use std::collections::{BTreeMap, VecDeque};

use egui_macroquad::egui::{Align2, Color32, FontId, Painter, Rect, pos2, vec2};
use macroquad::math::Vec3;
use waystone_core::{Action, Cause, Event, Holder, Length, PlayerId, Tick, UnitId, View};

use self::particles::Particles;
use super::interpolation::{Interpolator, Moment};
use super::{OnScreen, SceneObject, Viewport};
use crate::gfx::{Camera, Mesh, VisualRng, ease, hex};
use crate::land::Ground;
use crate::ui::paint::Labels;
use crate::ui::{goods_name, paint, theme};

/// A fast replay of a crowd makes more effects than anyone could read.
const MOST: usize = 160;

/// How many times its own size a number may be moved to clear others, before it is left out. The
/// player's own are the largest, so they are the last to go.
const NUMBER_RISE: f32 = 7.0;

struct Effect {
    on: SceneObject,
    born: Tick,
    /// Varies it from other effects on the same entity.
    rng: VisualRng,
    shape: Shape,
}

enum Shape {
    Number { text: String, colour: Color32, size: f32 },
    Speech(String),
    Particles(Particles),
}

impl Shape {
    fn seconds(&self) -> f32 {
        match self {
            Self::Number { .. } => 1.3,
            Self::Speech(_) => 5.0,
            Self::Particles(particles) => particles.seconds(),
        }
    }
}

/// The monster that died last, whose loot a player has just been given.
fn fallen_near(view: &View, player: PlayerId) -> Option<UnitId> {
    let here = view.unit(UnitId::Player(player))?.body.position;
    let deaths = view.units.iter().filter_map(|unit| match (unit.id, unit.condition.action) {
        (UnitId::Monster(_), Action::Dead { since })
            if unit.body.position.within(Length::metres(20), here) =>
        {
            Some((since, unit.id))
        }
        _ => None,
    });
    deaths.max().map(|(_, id)| id)
}

#[derive(Default)]
pub(super) struct Effects(VecDeque<Effect>);

impl Effects {
    pub(super) fn add(&mut self, event: &Event, view: &View, ago: u64) {
        let me = view.me.as_ref().map(|me| UnitId::Player(me.id));
        let born = Tick(view.tick.0.saturating_sub(ago));
        let mut add = |on: SceneObject, shape: Shape| {
            if matches!(shape, Shape::Speech(_)) {
                self.0.retain(|old| old.on != on || !matches!(old.shape, Shape::Speech(_)));
            }
            self.0.push_back(Effect {
                on,
                born,
                rng: VisualRng::new(born.0 as i32, self.0.len() as i32),
                shape,
            });
            self.0.drain(..self.0.len().saturating_sub(MOST));
        };
        let number = |text: String, colour, size| Shape::Number { text, colour, size };
        let on = |player| SceneObject::Unit(UnitId::Player(player));
        let monster = |id| SceneObject::Unit(UnitId::Monster(id));
        let mut heal = |on, amount| {
            add(on, number(format!("+{amount}"), theme::NPC, 22.0));
            add(on, Shape::Particles(Particles::Aura(hex(0x8cff9a))));
        };
        match *event {
            Event::Hit { instigator, target, damage, absorbed, .. } => {
                let size =
                    if me.is_none_or(|me| me == instigator || me == target) { 24.0 } else { 16.0 };
                let colour = match target {
                    _ if absorbed == damage => theme::SHIELD,
                    UnitId::Player(_) => theme::MONSTER,
                    UnitId::Monster(_) => Color32::from_rgb(255, 236, 140),
                };
                add(SceneObject::Unit(target), number(damage.to_string(), colour, size));
                add(SceneObject::Unit(target), Shape::Particles(Particles::Sparks));
            }
            Event::Missed { unit } if Some(unit) == me => {
                add(SceneObject::Unit(unit), number("miss".into(), theme::TEXT, 15.0))
            }
            Event::Healed { player, amount } => heal(on(player), amount),
            Event::HealedBy { unit, amount, .. } => heal(SceneObject::Unit(unit), amount),
            Event::Immune { unit, .. } => {
                add(SceneObject::Unit(unit), number("Immune".into(), theme::TEXT, 18.0))
            }
            // A plain swing that is broken off is not worth a word.
            Event::Interrupted { unit, skill: Some(_), .. } => {
                add(SceneObject::Unit(unit), number("Interrupted".into(), theme::CAST, 18.0))
            }
            Event::MonsterSaid { monster: id, ref text, .. } => {
                add(monster(id), Shape::Speech(text.clone()))
            }
            Event::Gained { player, experience } => {
                add(on(player), number(format!("+{experience} xp"), theme::EXPERIENCE, 16.0))
            }
            Event::Levelled { player, level } => {
                // The player's own has a banner.
                if me != Some(UnitId::Player(player)) {
                    add(on(player), number(format!("Level {level}"), theme::GOLD, 22.0));
                }
                add(on(player), Shape::Particles(Particles::Glory));
            }
            Event::QuestFinished { player, .. } => {
                add(on(player), Shape::Particles(Particles::Aura(hex(0xffdc6a))))
            }
            Event::Died { unit: unit @ UnitId::Monster(_), .. } => {
                add(SceneObject::Unit(unit), Shape::Particles(Particles::Dust))
            }
            Event::Made { holder: Holder::Player(player), cause: Cause::Loot, .. } => {
                if let Some(body) = fallen_near(view, player) {
                    add(on(player), Shape::Particles(Particles::Loot(body)))
                }
            }
            Event::PropSaid { prop, ref text, .. } => {
                add(SceneObject::Prop(prop), Shape::Speech(text.clone()))
            }
            Event::StructureHit { structure, damage, .. } => add(
                SceneObject::Structure(structure),
                number(damage.to_string(), theme::TEXT, 20.0),
            ),
            Event::Made {
                holder: Holder::Player(player),
                ref goods,
                cause: Cause::Gathered | Cause::Crafted | Cause::Dismantled,
            } => {
                let name = goods_name(view.island.content(), goods);
                add(on(player), number(format!("+ {name}"), theme::GOLD, 16.0))
            }
            Event::Crafted { player, .. } | Event::Built { player, .. } => {
                add(on(player), Shape::Particles(Particles::Sparks))
            }
            Event::Said { player, ref text, .. } => add(on(player), Shape::Speech(text.clone())),
            _ => {}
        }
    }

    /// Drops effects that have ended, and those that begin after a replay's current tick.
    pub(super) fn expire(&mut self, now: Moment) {
        self.0.retain(|effect| {
            effect.born <= now.tick && now.since(effect.born) < effect.shape.seconds()
        });
    }

    pub(super) fn add_meshes(
        &self,
        translucent: &mut Mesh,
        camera: &Camera,
        interpolator: &Interpolator,
        ground: Ground<'_>,
    ) {
        let foot = |unit| interpolator.get(unit).map(|actor| ground.at(actor.place));
        for effect in &self.0 {
            if let (Shape::Particles(particles), Some(at)) =
                (&effect.shape, effect.on.unit().and_then(foot))
            {
                let age = (interpolator.now.since(effect.born) / particles.seconds()).max(0.0);
                particles.add(translucent, camera, (at, &foot), age, effect.rng);
            }
        }
    }

    /// `plates` is the room that each nameplate takes on the screen.
    pub(super) fn paint(
        &self,
        painter: &Painter,
        viewport: &Viewport,
        (shown, plates): (&[OnScreen], &BTreeMap<SceneObject, Rect>),
        now: Moment,
    ) {
        // Speech has first place. Then the newest number is nearest its unit, and older ones make way upward.
        let (speech, rest): (Vec<_>, Vec<_>) =
            self.0.iter().rev().partition(|it| matches!(it.shape, Shape::Speech(_)));
        let mut labels = Labels(plates.values().copied().collect());
        for effect in speech.into_iter().chain(rest) {
            let Some(shown) = shown.iter().find(|shown| shown.entity == effect.on) else {
                continue;
            };
            let top = shown.foot + Vec3::Y * (shown.height + 0.22);
            let is_near = top.distance(viewport.camera.eye) < 36.0 + viewport.camera.fog_offset();
            let Some(at) = viewport.project(top).filter(|_| is_near) else { continue };
            let at = pos2(at.x, plates.get(&effect.on).map_or(at.y - 22.0, Rect::top));
            let age = now.since(effect.born).max(0.0);
            let mut painter = painter.clone();
            painter.set_opacity(ease(0.0, 0.4, effect.shape.seconds() - age));
            match &effect.shape {
                Shape::Number { text, colour, size } => {
                    let words =
                        painter.layout_no_wrap(text.clone(), FontId::proportional(*size), *colour);
                    let wanted = Align2::CENTER_BOTTOM
                        .anchor_size(at - vec2(0.0, 26.0 * age.sqrt()), words.size());
                    if let Some(place) = labels.place_above(wanted, *size * NUMBER_RISE) {
                        paint::outlined(&painter, place.min, words);
                    }
                }
                Shape::Speech(text) => {
                    let words = painter.layout(
                        text.clone(),
                        FontId::proportional(13.0),
                        theme::TEXT,
                        190.0,
                    );
                    let place =
                        Align2::CENTER_BOTTOM.anchor_size(at - vec2(0.0, 9.0), words.size());
                    labels.0.push(place.expand(4.0));
                    painter.rect_filled(place.expand2(vec2(7.0, 4.0)), 7.0, theme::PANEL);
                    painter.galley(place.min, words, theme::TEXT);
                }
                Shape::Particles(_) => {}
            }
        }
    }
}
