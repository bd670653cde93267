//! The saved moments: for each thing that has been seen, the one that took the fewest lines.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use waystone_core::{Name, Rng};

use super::trail::Trail;

/// About how much memory one thread's moments may take.
const MOST_BYTES: usize = 192 << 20;
/// What a moment takes beside its realm.
const OVERHEAD_BYTES: usize = 16 << 10;

pub(super) struct Archive {
    /// Of progress, and of places, by characters who earned it and by veterans. They are picked from
    /// alike, so that thousands of places do not crowd out a few quests.
    shelves: [Shelf; 4],
    most_on_a_shelf: usize,
}

#[derive(Default)]
struct Shelf {
    slots: Vec<Slot>,
    by_feature: HashMap<u64, usize>,
}

struct Slot {
    feature: u64,
    trail: Rc<Trail>,
    picks: u32,
}

pub(super) fn fingerprint(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Archive {
    pub(super) fn new(first: Trail) -> Self {
        // A realm in memory is several times its saved size.
        let each = 4 * first.realm().save().len() + OVERHEAD_BYTES;
        let mut archive =
            Self { shelves: Default::default(), most_on_a_shelf: (MOST_BYTES / 4 / each).max(8) };
        archive.shelves[0].slots.push(Slot { feature: 0, trail: Rc::new(first), picks: 0 });
        archive
    }

    /// Of a few moments, the one that has been picked least.
    pub(super) fn pick(&mut self, rng: &mut Rng) -> Trail {
        let shelf = rng.below(6) as usize % 4;
        let shelf = if self.shelves[shelf].slots.is_empty() { 0 } else { shelf };
        let slots = &mut self.shelves[shelf].slots;
        let drawn = [(); 3].map(|()| rng.below(slots.len() as u32) as usize);
        let least = drawn.into_iter().min_by_key(|&index| slots[index].picks).unwrap_or(0);
        slots[least].picks += 1;
        Trail::clone(&slots[least].trail)
    }

    /// Keeps `trail` for each thing that it is the first or the shortest to show, and says if it was the first.
    pub(super) fn offer(&mut self, trail: &Trail, rng: &mut Rng) -> bool {
        let Some((name, _, place)) = trail.last_place() else { return false };
        let (mut saved, mut is_new) = (None, false);
        // What two players have done would otherwise always give way to the same done by one, in fewer lines.
        let cast = (trail.start.players.len(), name == trail.lead);
        let features =
            progress(trail, name).into_iter().map(|feature| (0, fingerprint(&(feature, cast))));
        for (shelf, feature) in features.chain([(2, place)]) {
            let Shelf { slots, by_feature } =
                &mut self.shelves[shelf + usize::from(trail.start.is_veteran)];
            let known = by_feature.get(&feature).copied();
            if known.is_some_and(|index| slots[index].trail.lines.len() <= trail.lines.len()) {
                continue;
            }
            let trail = Rc::clone(saved.get_or_insert_with(|| Rc::new(trail.clone())));
            if let Some(index) = known {
                slots[index].trail = trail;
                continue;
            }
            is_new = true;
            slots.push(Slot { feature, trail, picks: 0 });
            by_feature.insert(feature, slots.len() - 1);
            if slots.len() > self.most_on_a_shelf {
                let index = rng.below(slots.len() as u32 - 1) as usize;
                by_feature.remove(&slots.swap_remove(index).feature);
                by_feature.insert(feature, index);
            }
        }
        is_new
    }
}

/// A fingerprint of each thing that is so of a player and their zone.
fn progress(trail: &Trail, name: Name) -> Vec<u64> {
    let (Some(character), Some(zone)) = (trail.rehearsal.character(name), trail.zone_of(name))
    else {
        return Vec::new();
    };
    let (sheet, land, game) = (&character.sheet, zone.land(), zone.island().content());
    let rough = |count: u64| count.checked_ilog2();
    let mut all = vec![
        fingerprint(&("gold", rough(sheet.gold))),
        fingerprint(&("level", sheet.level(game), sheet.class)),
        fingerprint(&("land", land, sheet.bind.map(|bind| bind.0))),
    ];
    for (_, stack) in sheet.bag.iter() {
        all.push(fingerprint(&("item", stack.item, rough(sheet.bag.count(stack.item)))));
        all.push(fingerprint(&("carried", stack.item, land)));
    }
    all.extend(sheet.learned.iter().map(|id| fingerprint(&("skill", id))));
    all.extend(character.statuses.iter().map(|it| fingerprint(&("status", it.status, it.stacks))));
    all.extend(game.quests.keys().map(|&id| {
        let done = sheet
            .quest(game, id)
            .map(|it| Vec::from_iter(it.tasks.iter().map(|task| rough(task.done.into()))));
        fingerprint(&("quest", id, done, sheet.quests.has_finished(id)))
    }));
    let props = zone.island().props().iter();
    let open =
        props.filter(|prop| zone.prop_state(prop.id).is_some_and(|it| it != prop.first_state()));
    all.extend(open.map(|prop| fingerprint(&("prop", land, prop.id))));
    all.extend(zone.structures().map(|(_, it)| fingerprint(&("structure", it.kind))));
    all.extend(trail.rehearsal.never_progress().enumerate().map(|it| fingerprint(&("never", it))));
    all
}
