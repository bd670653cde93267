//! Each character as the store has them, and then as a repair leaves them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use net_store::{MendedWorld, WorldRecord, name_key};
use waystone_core::inventory::{Goods, Serial};
use waystone_core::{Character, Name, Realm, Tick, codec};

use super::store::{Condition, Examined};
use super::trace::{Trace, latest, online, serials_in};
use super::{Course, Error, Survey};

/// By the store's key for each name.
pub(super) struct Characters {
    pub(super) rows: BTreeMap<String, Row>,
    /// Names that have no account of their own left.
    pub(super) guests: BTreeSet<String>,
    /// Other worlds may have saved to the store.
    is_shared: bool,
    /// Rows may be missing from the store.
    is_salvaged: bool,
}

#[derive(Default)]
pub(super) struct Row {
    pub(super) name: String,
    pub(super) character: Option<Character>,
    /// Items that were taken from them, because they have turned up elsewhere.
    pub(super) removed: Vec<Goods>,
    hold: Hold,
    /// The last tick at which they are known to have been so.
    known_at: Option<Tick>,
    is_unreadable: bool,
    is_changed: bool,
}

#[derive(Default, PartialEq)]
enum Hold {
    #[default]
    Free,
    Here,
    Elsewhere(String),
}

pub(super) fn key(name: Name) -> String {
    name_key(&name.to_string()).unwrap_or_default()
}

impl Characters {
    pub(super) fn read(store: &mut Examined, world: &str) -> Result<Self, Error> {
        let is_shared = !store.is_local();
        let is_salvaged = matches!(store.condition, Condition::Damaged(_));
        let mut rows = BTreeMap::new();
        for net_store::Character { name, held_by, bytes, .. } in store.store.characters()? {
            let filed = name_key(&name)?;
            let character = bytes.as_ref().and_then(|bytes| codec::decode::<Character>(bytes).ok());
            let character = character.filter(|character| key(character.sheet.name) == filed);
            let hold = match held_by {
                None => Hold::Free,
                Some(other) if other != world && !is_salvaged => Hold::Elsewhere(other),
                Some(_) => Hold::Here,
            };
            // In a shared store, a later release may have saved it.
            let is_unreadable = bytes.is_some() && character.is_none() && !is_shared;
            // A login is refused unless the account spells the name as the save does.
            let spelled = character.as_ref().map(|who| who.sheet.name.to_string());
            let respelled = spelled.filter(|spelled| *spelled != name && !is_shared);
            let (is_changed, name) = (respelled.is_some(), respelled.unwrap_or(name));
            rows.insert(
                filed,
                Row { name, character, hold, is_unreadable, is_changed, ..Row::default() },
            );
        }
        let guests = BTreeSet::from_iter(store.lost_accounts.iter().cloned());
        Ok(Self { rows, guests, is_shared, is_salvaged })
    }

    /// Those who were in the world at or after tick `saved`, and whom the journal's last stretch
    /// never shows: they left in a gap.
    pub(super) fn stranded(&self, survey: &Survey, saved: Tick) -> BTreeSet<String> {
        let mut known = BTreeSet::from_iter(
            self.rows.iter().filter(|(_, row)| row.hold == Hold::Here).map(|(key, _)| key.clone()),
        );
        for (index, (stretch, trace)) in
            survey.salvage.stretches.iter().zip(&survey.traces).enumerate()
        {
            let since = trace.characters.iter().filter(|(_, (tick, _))| *tick > saved);
            since.for_each(|(&name, _)| _ = known.remove(&key(name)));
            if index + 1 < survey.traces.len() && stretch.end.tick() > saved {
                known.extend(online(&stretch.end).map(|who| key(who.sheet.name)));
            }
        }
        known
    }

    /// The names whose save cannot be read, and whom the journal has.
    pub(super) fn mendable(&self, survey: &Survey) -> Vec<String> {
        let rows = latest(&survey.traces).into_keys().filter_map(|name| self.rows.get(&key(name)));
        rows.filter(|row| row.is_unreadable || row.is_changed).map(|row| row.name.clone()).collect()
    }

    /// Takes from the journal whatever it knows better than the store.
    pub(super) fn bring_up_to_date(
        &mut self,
        survey: &Survey,
        course: &Course,
        world: Option<&WorldRecord>,
    ) -> Result<(), Error> {
        let saved = world.map(|world| Tick(world.saved_tick));
        let (standing, realm) = (course.traces(survey), course.realm(survey));
        self.rows.values_mut().for_each(|row| row.known_at = saved);
        // Play that is undone is a last resort, for a character that would otherwise be lost.
        let (stands, mut known) = (latest(standing), latest(&survey.traces));
        known.extend(stands.clone());
        for (name, (tick, character)) in known {
            let is_online = realm.is_some_and(|realm| realm.player_named(name).is_some());
            let row = self.rows.get(&key(name));
            let is_better = match (row.map(|row| (&row.hold, &row.character)), saved) {
                (Some((Hold::Elsewhere(world), _)), _) if is_online => {
                    let (name, world) = (name.to_string(), world.clone());
                    return Err(Error::InTwoWorlds { name, world });
                }
                (Some((Hold::Elsewhere(_), _)), _) => false,
                _ if is_online || row.is_some_and(|row| row.is_unreadable) => true,
                (None | Some((_, None)), _) if self.is_salvaged => true,
                _ if !stands.contains_key(&name) => false,
                (_, Some(saved)) => *tick > saved,
                // Another world has put it back. Ours is the later if they came here from that.
                (Some((_, Some(stored))), None) if self.is_shared => {
                    standing.iter().any(|trace| trace.joined_with.contains(&codec::digest(stored)))
                }
                (_, None) => true,
            };
            if is_better && (row.is_some() || !character.is_erased()) {
                self.guests.extend(row.is_none().then(|| name.to_string()));
                let known_at = stands.contains_key(&name).then_some(*tick);
                let character = Some(character.clone()).filter(|who| is_online || !who.is_erased());
                let row = Row { name: name.to_string(), character, known_at, ..Row::default() };
                self.rows.insert(key(name), Row { is_changed: true, ..row });
            }
        }
        self.remove_duplicates(realm, standing);
        Ok(())
    }

    pub(super) fn write_to(&self, world: &mut MendedWorld, realm: Option<&Realm>) {
        let online = realm.into_iter().flat_map(online);
        world.online = online.map(|who| who.sheet.name.to_string()).collect();
        for row in self.rows.values() {
            // Such a row may be another's save under a damaged key.
            if row.is_changed || row.is_unreadable && self.is_salvaged {
                let is_erased = row.is_changed && row.character.is_none();
                world.erased.extend(is_erased.then(|| row.name.clone()));
                world
                    .characters
                    .insert(row.name.clone(), row.character.as_ref().map(codec::encode));
            }
        }
    }

    /// Leaves each item with whoever was last known to have it. Those in a world keep all of theirs.
    fn remove_duplicates(&mut self, realm: Option<&Realm>, traces: &[Trace]) {
        let seen = BTreeMap::from_iter(traces.iter().flat_map(|trace| &trace.serials));
        let mut held = BTreeSet::<Serial>::from_iter(realm.into_iter().flat_map(serials_in));
        let is_online = |who: &Character| {
            realm.is_some_and(|realm| realm.player_named(who.sheet.name).is_some())
        };
        let mut rows = Vec::from_iter(self.rows.values_mut());
        rows.sort_by_key(|row| Reverse((matches!(row.hold, Hold::Elsewhere(_)), row.known_at)));
        for row in rows {
            let Some(character) = row.character.as_mut().filter(|who| !is_online(who)) else {
                continue;
            };
            for goods in Vec::from_iter(character.sheet.goods()) {
                let Some(serial) = goods.serial() else { continue };
                let is_seen_since =
                    row.known_at.zip(seen.get(&serial)).is_some_and(|(at, &&seen)| seen > at);
                let is_elsewhere = is_seen_since || !held.insert(serial);
                if is_elsewhere && !matches!(row.hold, Hold::Elsewhere(_)) {
                    character.sheet.remove_serial(serial);
                    row.removed.push(goods);
                    row.is_changed = true;
                }
            }
        }
    }
}
