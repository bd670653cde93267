//! The outcome of an order, as the JSON that its command gives.

use net_proto::Presence;
use net_store::SanctionKind::{self, Ban, Mute};
use net_store::{Profile, Sanction};
use serde_json::{Value, json};
use waystone_core::inventory::Goods;
use waystone_core::{Character, Content, GoodsDiff, Name, Tick};
use waystone_replay::Narrator;

use crate::engine::{Report, ServerWorld, Site};

pub(super) fn json(world: &mut ServerWorld, report: Report) -> Value {
    let content = &*std::sync::Arc::clone(world.realm().atlas().content());
    match report {
        Report::Sanctions(all) => {
            json!({ "bans": sanctions(&all, Ban), "mutes": sanctions(&all, Mute) })
        }
        Report::Moderated(profile) => account(&profile),
        Report::Shown(profile, saved) => {
            let name = profile.name.parse().ok();
            let presence = name.and_then(|name| world.server().presence(name));
            let mut json = account(&profile);
            json["online"] = json!(presence.is_some());
            json["connected"] = json!(presence == Some(Presence::Connected));
            json["character"] = json!(saved.map(|saved| character(content, &saved)));
            json["structures"] = sites(&name.map_or(Vec::new(), |name| world.sites_of(name)));
            json
        }
        Report::Changed(name, tick, diff) => change(content, name, Some(tick), &diff),
        Report::Demolished(name, tick, gone) => {
            json!({ "name": name, "tick": tick, "structures": sites(&gone) })
        }
        Report::Previewed(now, past) => {
            let mut json =
                change(content, now.name, None, &GoodsDiff::of_restore(&now, &past.sheet));
            json["seen"] = json!(past.seen);
            json["experience"] = json!({ "from": now.experience, "to": past.sheet.experience });
            json
        }
    }
}

fn account(profile: &Profile) -> Value {
    json!({
        "name": profile.name,
        "guest": profile.guest,
        "other_world": profile.held_elsewhere,
        "ban": sanctions(&profile.sanctions, Ban).pop(),
        "mute": sanctions(&profile.sanctions, Mute).pop(),
    })
}

fn sanctions(all: &[Sanction], kind: SanctionKind) -> Vec<Value> {
    let entry = |Sanction { name, remaining, by, reason, .. }: &Sanction| {
        let seconds = remaining.map(|span| span.as_secs() + u64::from(span.subsec_nanos() > 0));
        json!({ "name": name, "seconds_left": seconds, "by": by, "reason": reason })
    };
    all.iter().filter(|sanction| sanction.kind == kind).map(entry).collect()
}

fn character(content: &Content, character: &Character) -> Value {
    let sheet = &character.sheet;
    let items = sheet.bag.iter().map(|(place, stack)| {
        let mut json = goods(content, &Goods::Items(stack.clone()));
        json["place"] = json!(place.words(content));
        json
    });
    json!({
        "class": sheet.class,
        "level": sheet.level(content),
        "experience": sheet.experience,
        "health": character.health,
        "gold": sheet.gold,
        "land": character.land,
        "position": character.position.to_string(),
        "items": Vec::from_iter(items),
        "skills": sheet.learned,
        "quests": sheet.quests,
    })
}

fn sites(sites: &[Site]) -> Value {
    let entry = |Site { id, structure, .. }: &Site| {
        json!({
            "id": id.to_string(),
            "kind": structure.kind,
            "land": id.land,
            "position": structure.rect.centre().to_string(),
            "health": structure.health,
            "stowed": structure.is_stowed,
        })
    };
    sites.iter().map(entry).collect()
}

/// A change that `tick` made, or that has not been made.
fn change(content: &Content, name: Name, tick: Option<Tick>, diff: &GoodsDiff) -> Value {
    let list = |list: &[Goods]| Vec::from_iter(list.iter().map(|each| goods(content, each)));
    json!({
        "name": name,
        "done": tick.is_some(),
        "tick": tick,
        "made": list(&diff.made),
        "destroyed": list(&diff.destroyed),
    })
}

fn goods(content: &Content, goods: &Goods) -> Value {
    let (item, count) = match goods {
        Goods::Gold(gold) => ("gold", *gold),
        Goods::Items(stack) => (stack.item.0.as_str(), stack.count.into()),
    };
    let (serial, text) =
        (goods.serial().map(|serial| serial.to_string()), Narrator::new(content).goods(goods));
    json!({ "item": item, "count": count, "serial": serial, "text": text })
}
