//! What events sound like.

use std::collections::BTreeMap;

use waystone_core::inventory::Goods;
use waystone_core::{Cause, Event, Holder, Tick, Ticks, UnitId, View};

use super::Emission;
use super::cue::{Creature, Cue, Fight, Signal, Thing};
use crate::figure;
use crate::land::flat;
use crate::scene::{Interpolator, look_of};

/// A creature that is hurt cries out no more often than this.
const BREATH: Ticks = Ticks::from_millis(1_500);
/// The gain of what happens to others, so that the player's own fight stands out.
pub(super) const OTHERS: f32 = 0.55;

#[derive(Default)]
pub(super) struct Events {
    /// When each unit last cried out, if that was lately.
    cried: BTreeMap<UnitId, Tick>,
}

impl Events {
    pub(super) fn hear(
        &mut self,
        event: &Event,
        view: &View,
        actors: &Interpolator,
        out: &mut Vec<Emission>,
    ) {
        let me = view.me.as_ref().map(|me| me.id);
        let is_mine = |unit: UnitId| me.is_none_or(|me| unit == UnitId::Player(me));
        let gain = |units: [UnitId; 2]| if units.into_iter().any(is_mine) { 1.0 } else { OTHERS };
        let on = |unit, cue| Some(Emission::at(cue, actors.get(unit)?.place));
        let to = |player, cue| on(UnitId::Player(player), cue);
        let tell = |player, it| (me == Some(player)).then(|| Emission::of(Cue::Signal(it)));
        let creature = |unit| look_of(view, unit).map(|look| Creature::of(look.figure));
        let voice = |unit, cue: fn(Creature) -> Cue| {
            let look = look_of(view, unit)?;
            // A larger creature has a deeper voice.
            let pitch = (1.6 / figure::height(look).max(0.1)).powf(0.3).clamp(0.7, 1.25);
            let emission = on(unit, cue(Creature::of(look.figure)))?;
            Some(Emission { pitch, ..emission.or_file(look.sound.as_ref()) })
        };
        let goods = |goods: &Goods| {
            Cue::Thing(if matches!(goods, Goods::Gold(_)) { Thing::Coins } else { Thing::Loot })
        };
        let emission = match *event {
            Event::Hit { instigator, target, at, damage, absorbed, health } => {
                let is_blocked = absorbed == damage;
                let blow = creature(target).map_or(Fight::Flesh, Fight::of_hit);
                let cue = Cue::Fight(if is_blocked { Fight::Block } else { blow });
                let blow = on(target, cue).unwrap_or(Emission::at(cue, flat(at)));
                let cries = !is_blocked && health > 0 && self.has_breath(target, view.tick);
                let cry = voice(target, Cue::Hurt).filter(|_| cries);
                let gain = gain([instigator, target]);
                return out.extend(cry.into_iter().chain([blow]).map(|it| Emission { gain, ..it }));
            }
            Event::Died { unit, killer } => {
                let has_weight =
                    !matches!(creature(unit), Some(Creature::Wraith | Creature::Slime));
                let fall = on(unit, Cue::Fight(Fight::Fall)).filter(|_| has_weight);
                let gain = gain([unit, killer]);
                let heard = voice(unit, Cue::Death).into_iter().chain(fall);
                out.extend(heard.map(|it| Emission { gain, ..it }));
                unit.player().and_then(|player| tell(player, Signal::Defeat))
            }
            Event::Immune { unit, .. } | Event::Interrupted { unit, skill: Some(_), .. } => {
                on(unit, Cue::Fight(Fight::Block)).map(|it| Emission {
                    gain: 0.5,
                    pitch: 1.4,
                    ..it
                })
            }
            Event::StructureHit { instigator, health, .. } => {
                on(instigator, Cue::Thing(if health == 0 { Thing::Crumble } else { Thing::Chop }))
            }
            Event::Made { holder: Holder::Player(player), goods: ref what, cause }
                if !matches!(cause, Cause::Kit | Cause::Login) =>
            {
                to(player, goods(what))
            }
            Event::Passed { to: Holder::Player(player), goods: ref what, .. }
            | Event::RewardCollected { player, goods: ref what, .. } => to(player, goods(what)),
            Event::Passed { from: Holder::Player(player), to: Holder::Pile(_), .. } => {
                to(player, Cue::Thing(Thing::Rustle))
            }
            Event::Destroyed { holder: Holder::Player(player), goods: ref what, cause } => {
                match (what, cause) {
                    (Goods::Gold(_), Cause::Purchase | Cause::Fee) => to(player, goods(what)),
                    (Goods::Items(stack), Cause::Used) => {
                        // One that casts is heard as its skill.
                        let item = view.island.content().items.get(&stack.item);
                        let casts = item.and_then(|it| it.on_use.as_ref()?.skill).is_some();
                        let cue = Cue::Thing(if casts { Thing::Rustle } else { Thing::Drink });
                        let file = item.and_then(|item| item.look.sound.as_ref());
                        to(player, cue).map(|it| it.or_file(file))
                    }
                    _ => None,
                }
            }
            Event::Levelled { player, .. } => {
                let gain = gain([UnitId::Player(player); 2]).powi(2);
                to(player, Cue::Signal(Signal::Level)).map(|it| Emission { gain, ..it })
            }
            Event::QuestTaken { player, .. }
            | Event::Learned { player, .. }
            | Event::ClassChosen { player, .. } => to(player, Cue::Signal(Signal::QuestTaken)),
            Event::QuestAdvanced { player, .. }
            | Event::QuestProgressed { player, .. }
            | Event::Built { player, .. } => to(player, Cue::Signal(Signal::Progress)),
            Event::QuestFinished { player, .. } => to(player, Cue::Signal(Signal::QuestDone)),
            Event::Whispered { to: player, .. } => tell(player, Signal::Whisper),
            Event::Barred { player, .. } => tell(player, Signal::Refusal),
            _ => None,
        };
        out.extend(emission);
    }

    fn has_breath(&mut self, unit: UnitId, now: Tick) -> bool {
        self.cried.retain(|_, &mut cried| (cried..cried + BREATH).contains(&now));
        let is_rested = !self.cried.contains_key(&unit);
        self.cried.entry(unit).or_insert(now);
        is_rested
    }
}
