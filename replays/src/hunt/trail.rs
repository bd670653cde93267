//! One line of play: its moment, the lines that led there, and what they gained.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use waystone_content::analysis::is_endless;
use waystone_core::inventory::Goods;
use waystone_core::{
    Atlas, Cause, Event, ItemId, LandId, Length, Name, Realm, RealmEvent, UnitId, Word, Zone,
};

use super::archive::fingerprint;
use super::starts::Start;
use crate::scenario::{Rehearsal, Stock, add_goods};

/// No lap is longer than this, so that its scenario stays short.
const LONGEST_LAP: usize = 24;

#[derive(Clone)]
pub(super) struct Trail {
    pub(super) rehearsal: Rehearsal,
    pub(super) start: Rc<Start>,
    /// Who joined first.
    pub(super) lead: Name,
    /// Each without its `then`.
    pub(super) lines: Vec<Rc<str>>,
    pub(super) wealth: Wealth,
    /// One for each of the last lines, back to the last that earned anything fairly.
    pub(super) marks: Vec<Rc<Mark>>,
    /// Who played the last line.
    last_player: Option<Name>,
    is_between_moves: bool,
}

/// What has been made, less what has been used up, by all the players.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Wealth {
    pub(super) goods: Stock,
    pub(super) experience: u64,
}

/// How things stood before a line, and what the line then did.
#[derive(Default)]
pub(super) struct Mark {
    pub(super) wealth: Wealth,
    /// Who played it, and in which land.
    pub(super) place: (Name, LandId),
    pub(super) begins_a_move: bool,
    /// The recipes, quests and props that paid, and the wares that cost nothing.
    pub(super) ids: BTreeSet<Word>,
    pub(super) rolls_loot: bool,
    /// Whether it used something up, or used a prop that has several uses and then no more.
    pub(super) draws_on_a_stock: bool,
    pub(super) makes_a_copy: bool,
    /// Whether it killed a monster, or used a node that takes its time to come back.
    pub(super) is_fair: bool,
}

impl Wealth {
    pub(super) fn count(&self, item: Option<ItemId>) -> i128 {
        self.goods.get(&item).copied().unwrap_or(0)
    }

    /// Whether it has no less of anything than `other`, and more of something.
    pub(super) fn exceeds(&self, other: &Self) -> bool {
        let mut keys = self.goods.keys().chain(other.goods.keys());
        self != other
            && self.experience >= other.experience
            && keys.all(|&key| self.count(key) >= other.count(key))
    }
}

impl Trail {
    pub(super) fn new(atlas: &Arc<Atlas>, start: Start) -> Self {
        // An id that reads as a number cannot be written as a detail, so the player goes without.
        let plain = Start {
            players: start.players.iter().map(|it| (it.0.clone(), Vec::new())).collect(),
            ..start.clone()
        };
        Self::try_new(atlas, start)
            .or_else(|| Self::try_new(atlas, plain))
            .expect("the given lines were checked")
    }

    pub(super) fn try_new(atlas: &Arc<Atlas>, start: Start) -> Option<Self> {
        let rehearsal = Rehearsal::new(atlas, "hunt", &start.text()).ok()?;
        let lead = rehearsal.realm().name(*rehearsal.realm().players().first()?)?;
        let (lines, wealth, marks, last_player) = Default::default();
        Some(Self {
            rehearsal,
            start: start.into(),
            lead,
            lines,
            wealth,
            marks,
            last_player,
            is_between_moves: true,
        })
    }

    pub(super) fn realm(&self) -> &Realm {
        self.rehearsal.realm()
    }

    pub(super) fn zone_of(&self, name: Name) -> Option<&Zone> {
        self.realm().zone_of(self.realm().player_named(name)?)
    }

    /// The next line is one at which a lap may begin.
    pub(super) fn begin_move(&mut self) {
        self.is_between_moves = true;
    }

    /// Plays a line that begins with a player's name. Returns its mark.
    pub(super) fn play(&mut self, line: &Rc<str>) -> Rc<Mark> {
        let name = line.split(' ').next().and_then(|name| name.parse().ok()).unwrap_or_default();
        let mut mark = Mark {
            wealth: self.wealth.clone(),
            place: (name, self.zone_of(name).map(Zone::land).unwrap_or_default()),
            begins_a_move: std::mem::take(&mut self.is_between_moves),
            ..Mark::default()
        };
        self.lines.push(Rc::clone(line));
        self.last_player = Some(name);
        let wealth = &mut self.wealth;
        self.rehearsal
            .play(line, |realm| realm.events().iter().for_each(|it| mark.note(realm, it, wealth)));
        let mark = Rc::new(mark);
        self.marks.push(Rc::clone(&mark));
        let stale = if mark.is_fair {
            self.marks.len()
        } else {
            self.marks.len().saturating_sub(LONGEST_LAP)
        };
        self.marks.drain(..stale);
        mark
    }

    /// Who played last, their land, and a fingerprint of all that could keep them where they are.
    pub(super) fn last_place(&self) -> Option<(Name, LandId, u64)> {
        let name = self.last_player?;
        let (zone, id) = (self.zone_of(name)?, UnitId::Player(self.realm().player_named(name)?));
        let (island, at) = (zone.island(), zone.unit(id)?.body.position);
        let is_in_rooms = island.land().map.as_ref().is_some_and(|map| map.rect().contains(at));
        let side = if is_in_rooms || !island.props().is_empty() { 4_000 } else { 32_000 };
        let square = [at.x, at.z].map(|it| it.to_millimetres().div_euclid(side));
        let doors = island
            .props()
            .iter()
            .filter(|prop| prop.is_door && prop.rect.centre().within(NEARBY, at));
        let doors = Vec::from_iter(doors.map(|door| zone.prop_state(door.id).map(|it| it.is_open)));
        let statuses = Vec::from_iter(
            zone.details(id).statuses.iter(island.content(), zone.tick()).map(|it| it.id),
        );
        // A gate may ask for an item.
        let bag = &zone.sheet(id.player()?)?.bag;
        let keys = Vec::from_iter(
            island.gates().iter().filter_map(|it| Some(bag.count(it.needs.item?) > 0)),
        );
        Some((name, zone.land(), fingerprint(&(zone.land(), square, doors, statuses, keys))))
    }
}

/// Doors further off than this are left out of a place, or a town would have too many.
const NEARBY: Length = Length::metres(24);

impl Mark {
    fn note(&mut self, realm: &Realm, happened: &RealmEvent, wealth: &mut Wealth) {
        let content = realm.atlas().content();
        match happened.event {
            Event::Made { cause: Cause::Login, .. }
            | Event::Destroyed { cause: Cause::Logout | Cause::Expired, .. } => {}
            Event::Made { ref goods, cause, .. } => {
                add_goods(&mut wealth.goods, goods, 1);
                if let (Cause::Purchase, Goods::Items(stack)) = (cause, goods) {
                    let mut wares =
                        content.npcs.values().flat_map(|npc| npc.merchant.iter().flatten());
                    self.ids.extend(
                        wares.find(|it| (it.item, it.price) == (stack.item, 0)).map(|it| it.item.0),
                    );
                }
            }
            Event::Destroyed { ref goods, .. } => {
                add_goods(&mut wealth.goods, goods, -1);
                self.draws_on_a_stock = true;
            }
            Event::CopyMade { .. } => self.makes_a_copy = true,
            Event::Gained { experience, .. } => wealth.experience += u64::from(experience),
            Event::Crafted { recipe, .. } => _ = self.ids.insert(recipe.0),
            Event::QuestFinished { quest, .. } => _ = self.ids.insert(quest.0),
            Event::PropUsed { kind, .. } => {
                let Some(on_use) = &content.props[&kind].on_use else { return };
                self.is_fair |= !is_endless(on_use) && on_use.respawn.is_some();
                self.rolls_loot |= !on_use.loot.is_empty() || on_use.uses > Some(1);
                self.draws_on_a_stock |= on_use.uses > Some(1);
                self.ids
                    .extend((!on_use.loot.is_empty() || on_use.experience > 0).then_some(kind.0));
            }
            Event::Died { unit: UnitId::Monster(_), .. } => self.is_fair = true,
            _ => {}
        }
    }
}
