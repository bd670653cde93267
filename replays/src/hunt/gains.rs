//! Loops that leave the players richer each time round, with no fight and no wait for the world.

use std::collections::BTreeSet;
use std::rc::Rc;

use waystone_core::{Character, ItemId, Word};

use super::Kind;
use super::case::Evidence;
use super::moves::route;
use super::trail::Trail;

/// Each of these runs of laps must gain. A bag must have room for what they all make.
const RUNS: [u32; 3] = [2, 4, 8];
/// The same for a lap that pays for its loot, and could be lucky for a while.
const RUNS_WITH_LOOT: [u32; 3] = [8, 24, 168];

/// Some of a trail's last lines.
pub(super) struct Lap {
    pub(super) lines: Vec<Rc<str>>,
    pub(super) ids: BTreeSet<Word>,
}

/// The laps that end here and have gained, shortest first, if the lines since `from` changed anything.
pub(super) fn laps(trail: &Trail, from: usize) -> impl Iterator<Item = Lap> {
    let (marks, first) = (&trail.marks, trail.lines.len() - trail.marks.len());
    let has_changed =
        marks.get(from.saturating_sub(first)).is_some_and(|it| it.wealth != trail.wealth);
    let starts = (0..marks.len()).rev().filter(move |&at| {
        has_changed && marks[at].begins_a_move && trail.wealth.exceeds(&marks[at].wealth)
    });
    starts.map(move |at| {
        let mut lines = trail.lines[first + at..].to_vec();
        // A lap must end in the land where it began.
        let (name, land) = marks[at].place;
        let back =
            trail.zone_of(name).map(|zone| route(zone.island().content(), zone.land(), land));
        let back =
            back.into_iter().flatten().map(|land| format!("{name} run to land {land}").into());
        lines.splice(0..0, back);
        Lap { lines, ids: marks[at..].iter().flat_map(|mark| mark.ids.iter().copied()).collect() }
    })
}

/// Plays `lap` again and again, and says what it gains if it goes on gaining.
pub(super) fn confirm(trail: &Trail, lap: &[Rc<str>]) -> Option<Evidence> {
    let (mut trail, mut ids, mut runs) = (trail.clone(), BTreeSet::new(), RUNS);
    let (mut laps, mut early, mut before_last) = (0, None, trail.rehearsal.clone());
    let [mut rolls_loot, mut draws_on_a_stock, mut makes_a_copy] = [false; 3];
    for run in 0..RUNS.len() {
        let (before, mut played) = (trail.wealth.clone(), 0);
        while played < runs[run] {
            if run + 1 == RUNS.len() && played + 1 == runs[run] {
                before_last = trail.rehearsal.clone();
            }
            for line in lap {
                let mark = Some(trail.play(line)).filter(|mark| !mark.is_fair)?;
                ids.extend(&mark.ids);
                rolls_loot |= mark.rolls_loot;
                draws_on_a_stock |= mark.draws_on_a_stock;
                makes_a_copy |= mark.makes_a_copy;
            }
            runs = if rolls_loot && draws_on_a_stock { RUNS_WITH_LOOT } else { runs };
            played += 1;
        }
        trail.wealth.exceeds(&before).then_some(())?;
        laps += played;
        early.get_or_insert_with(|| (laps, trail.clone()));
    }
    let (early_laps, early) = early?;
    let grew = |item: &Option<ItemId>| trail.wealth.count(*item) > early.wealth.count(*item);
    // A dungeon's key is meant to be there in each copy, and is worth nothing.
    let game = trail.realm().atlas().content();
    let counts = |item: &ItemId| {
        !makes_a_copy
            || game.items[item].value > Some(0)
            || game.items[item].on_use.is_some()
            || game.items[item].equip.is_some()
    };
    let items =
        trail.wealth.goods.keys().copied().filter(grew).flatten().filter(counts).map(Gain::Item);
    let gains =
        grew(&None).then_some(Gain::Gold).into_iter().chain([Gain::Experience]).chain(items);
    let players = trail.rehearsal.players();
    let mut each = gains.flat_map(|gain| players.iter().map(move |&name| (gain, name)));
    each.find_map(|(gain, name)| {
        let (was, is) = (gain.of(&early.rehearsal.character(name)?), gain.of(&trail.rehearsal.character(name)?));
        let (kind, noun, fact) = match gain {
            Gain::Gold => (Kind::Gold, "gold".into(), "gold".into()),
            Gain::Experience => (Kind::Experience, "experience".into(), "experience".into()),
            Gain::Item(item) => (Kind::Items, format!("`{item}`"), format!("has {item}")),
        };
        // Measuring the last lap alone still fails if the gain is only made smaller.
        let last_lap_gains = gain.of(&before_last.character(name)?) < is;
        let most = if last_lap_gains { "remembered".into() } else { was.to_string() };
        (is > was).then(|| Evidence {
            kind,
            ids: ids.clone(),
            summary: format!(
                "A loop gives {noun} without limit and without a fight: {name} has {was} after {early_laps} laps, and {is} after {laps}."
            ),
            laps,
            lap_heading: last_lap_gains.then(|| format!("{name} remember")),
            ending: vec![format!("expect {name} {fact} <= {most}")],
        })
    })
}

#[derive(Clone, Copy)]
enum Gain {
    Gold,
    Experience,
    Item(ItemId),
}

impl Gain {
    fn of(self, Character { sheet, .. }: &Character) -> u64 {
        match self {
            Self::Gold => sheet.gold,
            Self::Experience => sheet.experience,
            Self::Item(item) => sheet.bag.count(item),
        }
    }
}
