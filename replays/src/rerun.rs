//! Plays a journal's inputs under other content, to see what a change does to the game.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use waystone_core::inventory::Goods;
use waystone_core::{
    Atlas, Cause, Character, Content, Event, Input, ItemId, Name, Realm, RealmEvent, Request, Tick,
    UnitId,
};

use crate::error::InFile;
use crate::{Journal, Problem, Replay, ReplayWorld, Result};

/// The results of one set of inputs under two versions of the content.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rerun {
    /// The first tick whose events differ, if any do.
    pub parts_at: Option<Tick>,
    /// What happened as it was recorded.
    pub recorded: Tally,
    /// What happens under the other content.
    pub rerun: Tally,
}

/// The totals of a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Monsters killed.
    pub kills: u64,
    /// The same, by the name of their kind.
    pub kills_of: BTreeMap<String, u64>,
    /// Players' deaths.
    pub deaths: u64,
    /// Damage that players dealt, after armour.
    pub damage_dealt: u64,
    /// Damage that players took, after armour.
    pub damage_taken: u64,
    /// Experience gained.
    pub experience: u64,
    /// Gold that monsters dropped.
    pub loot_gold: u64,
    /// Items that monsters dropped.
    pub loot: BTreeMap<ItemId, u64>,
    /// Commands refused. A rise shows how far the inputs have stopped making sense.
    pub refused: u64,
}

/// Replays a realm's journal, and beside it gives the same inputs to a realm under `content`.
/// `watch` is shown the recorded world after each step.
///
/// A journal that starts mid-life is reloaded to `content` at its first step. Its own reloads are
/// left out, and a character who logs in again is as the rerun saved them.
pub fn rerun(
    journal: &Journal,
    content: Content,
    watch: impl FnMut(&ReplayWorld),
) -> Result<Rerun> {
    rerun_from(Replay::open(journal)?, content, watch)
}

/// As [`rerun`], from where `replay` is.
pub fn rerun_from(
    mut replay: Replay,
    content: Content,
    mut watch: impl FnMut(&ReplayWorld),
) -> Result<Rerun> {
    let mut other = RerunRealm::start(replay.realm()?, content).in_file(replay.journal().path())?;
    let mut rerun = Rerun::default();
    while replay.step()? {
        let (world, recorded) = (replay.world(), replay.realm()?);
        other.step(recorded, world.inputs());
        rerun.recorded.add(recorded);
        rerun.rerun.add(&other.realm);
        if rerun.parts_at.is_none() && !play(recorded).eq(play(&other.realm)) {
            rerun.parts_at = Some(recorded.tick());
        }
        watch(world);
    }
    Ok(rerun)
}

/// The events of the last step, but for reloading.
fn play(realm: &Realm) -> impl Iterator<Item = &RealmEvent> {
    realm.events().iter().filter(|happened| {
        !matches!(happened.event, Event::Reloaded | Event::Refused { request: Request::Reload, .. })
    })
}

/// The realm under the other content.
struct RerunRealm {
    realm: Realm,
    inputs: Vec<Input>,
    /// Each character who is offline, as recorded and as this realm saved them.
    saved: BTreeMap<Name, [Option<Box<Character>>; 2]>,
}

impl RerunRealm {
    fn start(recorded: &Realm, content: Content) -> Result<Self, Problem> {
        let atlas = Atlas::under(recorded.atlas().rules(), recorded.atlas().seed(), content)
            .map_err(|faults| Problem::Refused(faults.to_string()))?;
        let fresh = |atlas: &Arc<Atlas>| Realm::starting_at(Arc::clone(atlas), recorded.tick());
        let (mut realm, mut inputs) = (recorded.clone(), Vec::new());
        if fresh(recorded.atlas()).hash() == recorded.hash() {
            realm = fresh(&atlas);
        } else {
            inputs.push(Input::Reload(Arc::clone(atlas.content())));
            realm.prepare_reload(atlas).map_err(|refusal| {
                let why = refusal.words(recorded.atlas().content());
                Problem::Refused(format!("its world cannot take this content: {why}"))
            })?;
        }
        Ok(Self { realm, inputs, saved: BTreeMap::new() })
    }

    fn step(&mut self, recorded: &Realm, inputs: &[Input]) {
        for input in inputs.iter().filter(|input| !matches!(input, Input::Reload(_))) {
            let mut input = input.clone();
            if let Input::Join(_, character) | Input::JoinAt(_, character, _) = &mut input
                && let Some([Some(was), Some(ours)]) = self.saved.remove(&character.sheet.name)
                && was == *character
            {
                *character = ours;
            }
            self.inputs.push(input);
        }
        self.realm.step(&self.inputs);
        self.inputs.clear();
        for (side, realm) in [recorded, &self.realm].into_iter().enumerate() {
            for happened in realm.events() {
                if let Event::Left { character, .. } = &happened.event {
                    self.saved.entry(character.sheet.name).or_default()[side] =
                        Some(character.clone());
                }
            }
        }
    }
}

impl Tally {
    fn add(&mut self, realm: &Realm) {
        for RealmEvent { zone, event } in realm.events() {
            let (total, by) = match *event {
                Event::Died { unit: UnitId::Monster(id), .. } => {
                    let zone = zone.and_then(|zone| realm.zone(zone));
                    if let Some((_, kind)) = zone.and_then(|zone| zone.monster(id)) {
                        *self.kills_of.entry(kind.name.clone()).or_default() += 1;
                    }
                    (&mut self.kills, 1)
                }
                Event::Died { .. } => (&mut self.deaths, 1),
                Event::Hit { target: UnitId::Monster(_), damage, .. } => {
                    (&mut self.damage_dealt, damage.into())
                }
                Event::Hit { damage, .. } => (&mut self.damage_taken, damage.into()),
                Event::Gained { experience, .. } => (&mut self.experience, experience.into()),
                Event::Made { ref goods, cause: Cause::Loot, .. } => match goods {
                    Goods::Gold(gold) => (&mut self.loot_gold, *gold),
                    Goods::Items(stack) => {
                        (self.loot.entry(stack.item).or_default(), stack.count.into())
                    }
                },
                Event::Refused { request: Request::Command(_), .. } => (&mut self.refused, 1),
                _ => continue,
            };
            *total = total.saturating_add(by);
        }
    }
}
