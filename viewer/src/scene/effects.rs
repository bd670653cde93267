//! What events look like: floating numbers, sparks and speech.

use std::collections::{BTreeMap, VecDeque};
use std::f32::consts::TAU;

use egui_macroquad::egui::{Align2, Color32, FontId, Painter, pos2, vec2};
use macroquad::math::{Vec2, Vec3, vec3};
use waystone_core::{Cause, Event, Holder, Tick, UnitId, View};

use super::interpolation::{Interpolator, Moment};
use super::{OnScreen, SceneObject, Viewport};
use crate::gfx::{Camera, Mesh, VisualRng, ease, hex};
use crate::land::Ground;
use crate::ui::{goods_name, paint, theme};

/// A fast replay of a crowd makes more effects than anyone could read.
const MOST: usize = 160;

struct Effect {
    on: SceneObject,
    born: Tick,
    /// Varies it from other effects on the same entity.
    rng: VisualRng,
    /// Which way a number drifts, from -1 to 1.
    lane: f32,
    shape: Shape,
}

enum Shape {
    Number {
        text: String,
        colour: Color32,
        size: f32,
    },
    Speech(String),
    /// Flying out from a blow.
    Sparks,
    /// Rising round a body.
    Aura(Vec3),
}

impl Shape {
    fn seconds(&self) -> f32 {
        match self {
            Self::Number { .. } | Self::Aura(_) => 1.4,
            Self::Speech(_) => 5.0,
            Self::Sparks => 0.4,
        }
    }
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
            // Numbers that come close together take turns, so that one does not hide another.
            let is_number =
                |old: &&Effect| old.on == on && matches!(old.shape, Shape::Number { .. });
            let last = self.0.iter().rfind(is_number).map(|old| old.lane);
            let lane = last.map_or(-0.3, |last| (last + 1.0 + 0.76).rem_euclid(2.0) - 1.0);
            self.0.push_back(Effect {
                lane,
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
            add(on, Shape::Aura(hex(0x8cff9a)));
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
                add(SceneObject::Unit(target), Shape::Sparks);
            }
            Event::Missed { unit } if Some(unit) == me => {
                add(SceneObject::Unit(unit), number("miss".into(), theme::TEXT, 15.0))
            }
            Event::Healed { player, amount } => heal(on(player), amount),
            Event::MonsterHealed { monster: id, amount } => heal(monster(id), amount),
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
                add(on(player), number(format!("Level {level}"), theme::GOLD, 26.0));
                add(on(player), Shape::Aura(hex(0xffdc6a)));
            }
            Event::QuestFinished { player, .. } => add(on(player), Shape::Aura(hex(0xffdc6a))),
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
                add(on(player), Shape::Sparks)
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
        for effect in &self.0 {
            let SceneObject::Unit(unit) = effect.on else { continue };
            let Some(foot) = interpolator.get(unit).map(|actor| ground.at(actor.place)) else {
                continue;
            };
            let (age, mut rng) = (
                (interpolator.now.since(effect.born) / effect.shape.seconds()).max(0.0),
                effect.rng,
            );
            let mut spark = |at: Vec3, colour: Vec3| {
                translucent.spot(colour, 1.0, |x, y| {
                    at + (camera.right * x + camera.up * y) * 0.11 * (1.0 - age)
                });
            };
            for _ in 0..12 {
                let (turn, reach) = (rng.roll() * TAU, rng.roll());
                match effect.shape {
                    Shape::Sparks => {
                        let out = Vec2::from_angle(turn) * (0.15 + age * (0.3 + reach * 0.7));
                        spark(
                            foot + vec3(out.x, 1.2 + age * rng.between(-0.5, 0.8), out.y),
                            hex(0xfff0b0),
                        );
                    }
                    Shape::Aura(colour) => {
                        let out = Vec2::from_angle(turn + age * 5.0) * 0.55;
                        spark(foot + vec3(out.x, reach * 0.9 + age * 1.7, out.y), colour);
                    }
                    _ => {}
                }
            }
        }
    }

    /// `tops` is how high on the screen each nameplate reaches.
    pub(super) fn paint(
        &self,
        painter: &Painter,
        viewport: &Viewport,
        (shown, tops): (&[OnScreen], &BTreeMap<SceneObject, f32>),
        now: Moment,
    ) {
        for effect in &self.0 {
            let Some(shown) = shown.iter().find(|shown| shown.entity == effect.on) else {
                continue;
            };
            let top = shown.foot + Vec3::Y * (shown.height + 0.22);
            let is_near = top.distance(viewport.camera.eye) < 36.0 + viewport.camera.fog_offset();
            let Some(at) = viewport.project(top).filter(|_| is_near) else { continue };
            let at = pos2(at.x, tops.get(&effect.on).copied().unwrap_or(at.y - 22.0));
            let (age, mut rng) = (now.since(effect.born).max(0.0), effect.rng);
            let mut painter = painter.clone();
            painter.set_opacity(ease(0.0, 0.4, effect.shape.seconds() - age));
            match &effect.shape {
                Shape::Number { text, colour, size } => {
                    let drift = vec2(
                        effect.lane * (26.0 + 30.0 * age.sqrt()),
                        -rng.between(34.0, 60.0) * age.sqrt(),
                    );
                    paint::text(&painter, at + drift, Align2::CENTER_BOTTOM, text, *size, *colour);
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
                    painter.rect_filled(place.expand2(vec2(7.0, 4.0)), 7.0, theme::PANEL);
                    painter.galley(place.min, words, theme::TEXT);
                }
                Shape::Sparks | Shape::Aura(_) => {}
            }
        }
    }
}
