//! Prints a line the first time that a fuzzer reaches something, to show how deep it gets.

use std::collections::BTreeSet;
use std::sync::Mutex;

use waystone_core::EventKind;
use waystone_core::content::Part;

use crate::chaos::Reached;

type Seen = (BTreeSet<EventKind>, BTreeSet<Part>, BTreeSet<&'static str>);
static SEEN: Mutex<Seen> = Mutex::new((BTreeSet::new(), BTreeSet::new(), BTreeSet::new()));

pub(crate) fn report(reached: Reached) {
    let (kinds, parts, feats) = &mut *SEEN.lock().unwrap();
    for kind in reached.events.into_keys() {
        if kinds.insert(kind) {
            eprintln!(
                "reached {kind} ({} of {} kinds of event)",
                kinds.len(),
                EventKind::ALL.len()
            );
        }
    }
    for part in reached.parts {
        if parts.insert(part) {
            eprintln!("reached {part} ({} of {} parts)", parts.len(), Part::all().count());
        }
    }
    for feat in reached.feats.into_keys().filter(|&feat| feats.insert(feat)) {
        eprintln!("reached {feat}");
    }
}
