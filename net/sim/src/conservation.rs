//! Checks that items and gold are conserved between the journals and the store.
//!
//! Each journal's events give what characters gained and lost, tick by tick. The sum up to each
//! journal's last saved tick must equal what the store's characters hold. This is checked at every
//! save, so it also holds if a journal is then lost.

use std::collections::{BTreeMap, BTreeSet};

use net_store::Store;
use waystone_core::inventory::Goods;
use waystone_core::{Cause, Character, Event, Holder, ItemId, Realm, Tick, codec};

use crate::Checked;

/// How much there is of each item, and under `None`, of gold.
type Totals = BTreeMap<Option<ItemId>, i128>;

#[derive(Debug, Default)]
pub(crate) struct ConservationCheck {
    /// By journal.
    accounts: BTreeMap<u64, Account>,
}

#[derive(Debug, Default)]
struct Account {
    /// What characters gained, or with -1 lost.
    flows: Vec<(Tick, Goods, i128)>,
    saved: Tick,
}

fn add(totals: &mut Totals, goods: &Goods, sign: i128) {
    let (kind, amount) = match goods {
        Goods::Gold(gold) => (None, *gold),
        Goods::Items(stack) => (Some(stack.item), stack.count.into()),
    };
    *totals.entry(kind).or_default() += sign * i128::from(amount);
}

impl ConservationCheck {
    /// Notes the tick that `realm` has just taken.
    pub(crate) fn follow(&mut self, journal: u64, realm: &Realm) {
        let flows = &mut self.accounts.entry(journal).or_default().flows;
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
            flows.push((realm.tick(), goods.clone(), sign));
        }
    }

    /// Forgets the ticks that a crash undid.
    pub(crate) fn rewind(&mut self, journal: u64, recovered: Tick) {
        self.accounts.entry(journal).or_default().flows.retain(|flow| flow.0 <= recovered);
    }

    /// Checks the store, just after `journal` has saved to `world`.
    pub(crate) fn check(&mut self, store: &mut Store, world: &str, journal: u64) -> Checked {
        let row = store.world(world).map_err(|error| error.to_string())?;
        let row = row.filter(|row| row.journal_id == journal).ok_or("a replaced journal saved")?;
        self.accounts.entry(journal).or_default().saved = Tick(row.saved_tick);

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
        for Account { flows, saved } in self.accounts.values() {
            let flows = flows.iter().filter(|flow| flow.0 <= *saved);
            flows.for_each(|(_, goods, sign)| add(&mut surplus, goods, -sign));
        }
        let Some((kind, amount)) = surplus.into_iter().find(|&(_, amount)| amount != 0) else {
            return Ok(());
        };
        let (kind, tick) = (kind.map_or("gold".into(), |item| item.to_string()), row.saved_tick);
        Err(format!("after {world}'s save of tick {tick}, the store is out by {amount:+} {kind}"))
    }
}
