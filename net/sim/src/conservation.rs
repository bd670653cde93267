//! Checks that items and gold are conserved between the journals and the store.
//!
//! Each journal's events give what characters gained and lost, tick by tick. The sum up to each
//! journal's last saved tick must equal what the store's characters hold. This is checked at every
//! save, so it also holds if a journal is then lost.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use net_store::Store;
use waystone_core::inventory::Goods;
use waystone_core::{Cause, Character, Event, Hash, Holder, ItemId, Realm, codec};

use crate::Checked;

/// How much there is of each item, and under `None`, of gold.
type Totals = BTreeMap<Option<ItemId>, i128>;

#[derive(Debug, Default)]
pub(crate) struct ConservationCheck {
    /// The gains up to each state of each journal. Copies of a journal may go different ways, so a
    /// state is known by its hash and not its tick.
    reached: BTreeMap<(u64, Hash), Rc<Totals>>,
    /// The gains up to each journal's last save.
    pub(crate) saved: Saved,
}

pub(crate) type Saved = BTreeMap<u64, Rc<Totals>>;

/// What characters have gained in one journal, up to the tick that a process is at.
#[derive(Debug)]
pub(crate) struct Tally {
    journal: u64,
    gains: Rc<Totals>,
}

fn add(totals: &mut Totals, goods: &Goods, sign: i128) {
    let (kind, amount) = match goods {
        Goods::Gold(gold) => (None, *gold),
        Goods::Items(stack) => (Some(stack.item), stack.count.into()),
    };
    *totals.entry(kind).or_default() += sign * i128::from(amount);
}

impl ConservationCheck {
    /// The tally of a process that starts at `realm`. A world that starts afresh goes on from its
    /// journal's last save.
    pub(crate) fn resume(&mut self, journal: u64, realm: &Realm) -> Tally {
        let afresh = self.saved.get(&journal).cloned().unwrap_or_default();
        let gains = Rc::clone(self.reached.entry((journal, realm.hash())).or_insert(afresh));
        Tally { journal, gains }
    }

    /// Notes the tick that `realm` has just taken.
    pub(crate) fn follow(&mut self, tally: &mut Tally, realm: &Realm) {
        let held = |holder: &Holder| i128::from(matches!(holder, Holder::Player(_)));
        for event in realm.events() {
            let (goods, sign) = match &event.event {
                Event::Made { cause: Cause::Login, .. }
                | Event::Destroyed { cause: Cause::Logout, .. } => continue,
                Event::Made { holder, goods, .. } => (goods, held(holder)),
                Event::Destroyed { holder, goods, .. } => (goods, -held(holder)),
                Event::Passed { from, to, goods } => (goods, held(to) - held(from)),
                _ => continue,
            };
            add(Rc::make_mut(&mut tally.gains), goods, sign);
        }
        self.reached.insert((tally.journal, realm.hash()), Rc::clone(&tally.gains));
    }

    /// Checks the store, just after the process that keeps `tally` has saved to `world`.
    pub(crate) fn check(&mut self, store: &mut Store, world: &str, tally: &Tally) -> Checked {
        let (row, journal) =
            (store.world(world).map_err(|error| error.to_string())?, tally.journal);
        let row = row.filter(|row| row.journal_id == journal).ok_or("a replaced journal saved")?;
        let gains = row.saved_hash.and_then(|hash| self.reached.get(&(journal, Hash(hash))));
        self.saved.insert(journal, Rc::clone(gains.ok_or("a state was saved that none reached")?));

        let (mut surplus, mut serials) = (Totals::new(), BTreeSet::new());
        for bytes in
            store.characters().map_err(|error| error.to_string())?.iter().flat_map(|row| &row.bytes)
        {
            let character: Character = codec::decode(bytes).map_err(|error| error.to_string())?;
            for goods in character.sheet.goods() {
                add(&mut surplus, &goods, 1);
                if let Goods::Items(stack) = goods
                    && let Some(serial) = stack.serial.filter(|&serial| !serials.insert(serial))
                {
                    return Err(format!("the store holds {} #{serial} twice", stack.item));
                }
            }
        }
        for (&kind, gained) in self.saved.values().flat_map(|gains| gains.iter()) {
            *surplus.entry(kind).or_default() -= gained;
        }
        let Some((kind, amount)) = surplus.into_iter().find(|&(_, amount)| amount != 0) else {
            return Ok(());
        };
        let (kind, tick) = (kind.map_or("gold".into(), |item| item.to_string()), row.saved_tick);
        Err(format!("after {world}'s save of tick {tick}, the store is out by {amount:+} {kind}"))
    }
}
