//! What a course loses, as far as the journal and the store still show.

use std::collections::{BTreeMap, BTreeSet};

use net_store::WorldRecord;
use waystone_core::inventory::Goods;
use waystone_core::{Content, GoodsDiff, Holder, Input, Realm, TICKS_PER_SECOND, Tick};
use waystone_replay::Narrator;

use super::characters::key;
use super::trace::{latest, online};
use super::{CharacterLoss, Characters, Course, Losses, Survey};

impl Losses {
    pub(super) fn of(
        survey: &Survey,
        course: &Course,
        row: Option<&WorldRecord>,
        characters: &Characters,
    ) -> Self {
        let mut lost =
            Self { passwords: characters.guests.iter().cloned().collect(), ..Self::default() };
        let Some(last) = survey.salvage.stretches.last() else {
            let (ends, saved) = (survey.salvage.last_tick, row.map(|row| row.saved_tick));
            let is_undone = !matches!(course, Course::Mirror);
            lost.undo(ends.filter(|_| is_undone), saved.unwrap_or(0));
            return lost;
        };
        let Some(realm) = course.realm(survey) else { return lost };
        let saved = row.map_or(survey.salvage.stretches[0].first_tick, |row| Tick(row.saved_tick));
        let mut tally = Tally { content: last.end.atlas().content(), by_name: BTreeMap::new() };
        lost.undo(survey.salvage.last_tick, realm.tick().0);

        // What each will be, against the last that is known of them.
        let standing = latest(course.traces(survey));
        for (name, (tick, known)) in latest(&survey.traces) {
            let stored = characters.rows.get(&key(name)).and_then(|row| row.character.as_ref());
            let kept = standing.get(&name).filter(|(tick, _)| *tick > saved).map(|(_, who)| who);
            if *tick > realm.tick() {
                let goods = match kept.or(stored) {
                    Some(kept) => GoodsDiff::of_restore(&known.sheet, &kept.sheet).destroyed,
                    None => known.sheet.goods().collect(),
                };
                tally.add(&name.to_string(), &goods);
            }
        }
        if lost.ticks > 0 {
            online(realm).for_each(|who| _ = tally.add(&who.sheet.name.to_string(), &[]));
        }
        for stretch in &survey.salvage.stretches[course.traces(survey).len().saturating_sub(1)..] {
            for input in &stretch.unplayed {
                if let Input::Command(player, _) = input
                    && let Some(name) = stretch.end.name(*player).or(last.end.name(*player))
                {
                    tally.add(&name.to_string(), &[]).commands += 1;
                }
            }
        }

        if let Some(kept) = course.stretch(survey).filter(|kept| kept.first_tick > saved) {
            let shown =
                survey.salvage.stretches.iter().filter(|run| run.first_tick < kept.first_tick);
            let shown =
                shown.map(|run| run.end.tick().0.saturating_sub(run.first_tick.max(saved).0));
            lost.gap_ticks = (kept.first_tick.0 - saved.0).saturating_sub(shown.sum());
            for key in characters.stranded(survey, saved) {
                tally.add(characters.rows.get(&key).map_or(&key, |row| &row.name), &[]);
            }
        }
        for row in characters.rows.values().filter(|row| !row.removed.is_empty()) {
            tally.add(&row.name, &row.removed);
        }
        if let Course::Afresh(_) = course {
            let piles =
                last.end.holdings().filter(|(_, holder, _)| matches!(holder, Holder::Pile(_)));
            lost.ground =
                piles.map(|(.., goods)| Narrator::new(tally.content).goods(&goods)).collect();
        }
        lost.structures = structures_lost(&last.end, realm);
        Self { characters: tally.by_name.into_values().collect(), ..lost }
    }

    fn undo(&mut self, ends: Option<Tick>, resumes: u64) {
        self.ticks = ends.map_or(0, |ends| ends.0.saturating_sub(resumes));
        self.seconds = self.ticks as f64 / f64::from(TICKS_PER_SECOND);
    }
}

/// Those that `known` has, and `kept` lacks.
fn structures_lost(known: &Realm, kept: &Realm) -> Vec<String> {
    let all = |realm: &Realm| {
        Vec::from_iter(realm.zones().flat_map(|zone| {
            zone.structures().map(|(id, it)| ((zone.land(), id), it.owner, it.kind))
        }))
    };
    let kept = BTreeSet::from_iter(all(kept).into_iter().map(|(site, ..)| site));
    let lost = all(known).into_iter().filter(|(site, ..)| !kept.contains(site));
    lost.map(|(_, owner, kind)| format!("{owner}'s {kind}")).collect()
}

struct Tally<'a> {
    content: &'a Content,
    by_name: BTreeMap<String, CharacterLoss>,
}

impl Tally<'_> {
    fn add(&mut self, name: &str, goods: &[Goods]) -> &mut CharacterLoss {
        let new = || CharacterLoss { name: name.into(), ..CharacterLoss::default() };
        let loss = self.by_name.entry(name.into()).or_insert_with(new);
        loss.goods.extend(goods.iter().map(|goods| Narrator::new(self.content).goods(goods)));
        loss
    }
}
