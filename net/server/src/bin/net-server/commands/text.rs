//! A server's answers, in words.

use std::time::Duration;

use net_ops::control::Request;
use serde_json::Value;
use waystone_core::clean_text;

pub(super) fn of(request: &Request, answer: &Value) -> String {
    let (name, tick) = (word(&answer["name"]), &answer["tick"]);
    let (made, destroyed) = (goods(&answer["made"]), goods(&answer["destroyed"]));
    match request {
        Request::List => list(answer),
        Request::Show { .. } => show(answer),
        Request::Give { .. } => format!("gave {name} {made} at tick {tick}"),
        Request::Take { .. } => format!("took {destroyed} from {name} at tick {tick}"),
        Request::Restore { tick: then, confirmed: true, .. } => {
            format!(
                "restored {name} to tick {then} at tick {tick}\n  made: {made}\n  destroyed: {destroyed}"
            )
        }
        Request::Restore { .. } => format!(
            "restoring {name} to how they were at tick {} would\n  make: {made}\n  destroy: {destroyed}\n  \
             set their experience from {} to {}, and put back their skills and quests\n\
             nothing was changed: add --yes to do it",
            answer["seen"], answer["experience"]["from"], answer["experience"]["to"],
        ),
        Request::Kick { .. } => format!("kicked {name}"),
        Request::Ban { .. } => format!("banned {name}"),
        Request::BanFor { .. } => format!("banned {name} {}", sanction(&answer["ban"])),
        Request::Unban { .. } => format!("lifted the ban on {name}"),
        Request::Mute { .. } => format!("muted {name} {}", sanction(&answer["mute"])),
        Request::Unmute { .. } => format!("lifted the mute on {name}"),
        Request::Bans => bans(answer),
        Request::Password { .. } => format!("set the password of {name}, and ended their session"),
        Request::Erase { .. } => format!("erased {name} at tick {tick}, destroying {destroyed}"),
        Request::Demolish { .. } => {
            format!("demolished at tick {tick}, of {name}'s:\n{}", structures(answer).join("\n"))
        }
        Request::Reload { .. } | Request::PreviewReload { .. } if answer["changed"] == false => {
            Vec::from_iter(["the content is the same".into()].into_iter().chain(files(answer)))
                .join("\n")
        }
        Request::Reload { .. } => {
            format!("content {} runs from tick {tick}\n{}", word(&answer["hash"]), impact(answer))
        }
        Request::PreviewReload { .. } => {
            format!("{}\nnothing was changed: leave out --dry-run to do it", impact(answer))
        }
        _ => format!("done at tick {tick}"),
    }
}

/// What a reload does, in the same words whether it is made or not.
fn impact(answer: &Value) -> String {
    let mut lines = Vec::new();
    for how in ["added", "removed", "altered"] {
        let rows = &answer[how];
        lines.extend(
            (each(rows).len() > 0).then(|| format!("{how}: {}", few(rows, each(rows).len()))),
        );
    }
    for loss in each(&answer["losses"]) {
        let count = loss["count"].as_u64().unwrap_or(0) as usize;
        lines.push(format!("{}: {}", word(&loss["what"]), few(&loss["characters"], count)));
    }
    if answer["losses"].as_array().is_some_and(Vec::is_empty) {
        lines.push(format!("none of {} characters loses anything", answer["characters"]));
    }
    lines.extend(
        answer["stowed"].as_u64().filter(|&count| count > 0).map(|count| {
            format!("it has no place for {count} of the structures, which are stowed")
        }),
    );
    lines.extend(each(&answer["warnings"]).map(|line| format!("warning: {}", word(line))));
    lines.extend(files(answer));
    lines.join("\n")
}

/// What a reload does to the models, icons and sounds.
fn files(answer: &Value) -> impl Iterator<Item = String> {
    let (changed, count) = (&answer["files_changed"], each(&answer["files_changed"]).len());
    let warnings = each(&answer["file_warnings"]).map(|line| format!("warning: {}", word(line)));
    let changed = (count > 0).then(|| format!("new or changed files: {}", few(changed, count)));
    changed.into_iter().chain(warnings)
}

fn few(list: &Value, total: usize) -> String {
    let shown = Vec::from_iter(each(list).take(12).map(word));
    let more = (total > shown.len()).then(|| format!(" and {} more", total - shown.len()));
    shown.join(", ") + &more.unwrap_or_default()
}

fn word(value: &Value) -> String {
    clean_text(value.as_str().unwrap_or("-"), usize::MAX)
}

fn each(list: &Value) -> impl ExactSizeIterator<Item = &Value> {
    list.as_array().map_or(&[][..], Vec::as_slice).iter()
}

fn goods(list: &Value) -> String {
    let words = Vec::from_iter(each(list).map(|goods| word(&goods["text"])));
    if words.is_empty() { "nothing".into() } else { words.join(", ") }
}

fn list(answer: &Value) -> String {
    let line = |player: &Value| {
        let away = if player["connected"] == true { "" } else { "  (not connected)" };
        let (name, land) = (word(&player["name"]), word(&player["land"]));
        format!("{name:<24} {land} (zone {}){away}\n", player["zone"])
    };
    let (players, tick) = (&answer["players"], &answer["tick"]);
    format!(
        "{}{} online at tick {tick}",
        String::from_iter(each(players).map(line)),
        each(players).len()
    )
}

fn show(answer: &Value) -> String {
    let kind = if answer["guest"] == true { "a guest" } else { "an account" };
    let presence = match answer["other_world"].as_str() {
        Some(world) => format!("in world {world:?}, and shown as that last saved them"),
        None => if answer["online"] == true { "online" } else { "offline" }.into(),
    };
    let mut lines = vec![format!("{}, {kind}, is {presence}", word(&answer["name"]))];
    for (key, verb) in [("ban", "banned"), ("mute", "muted")] {
        lines.extend(answer[key].is_object().then(|| format!("{verb} {}", sanction(&answer[key]))));
    }
    let character = &answer["character"];
    let [level, experience, health, gold] =
        ["level", "experience", "health", "gold"].map(|key| &character[key]);
    let (land, position) = (word(&character["land"]), word(&character["position"]));
    lines.push(match character {
        Value::Null => "no character has been saved".into(),
        _ => format!("level {level} ({experience} experience), {health} health, {gold} gold, in {land} at {position}"),
    });
    lines.extend(
        character["class"].is_string().then(|| format!("class {}", word(&character["class"]))),
    );
    let item = |item: &Value| format!("  {}: {}", word(&item["place"]), word(&item["text"]));
    lines.extend(each(&character["items"]).map(item));
    let built = structures(answer);
    lines.extend((!built.is_empty()).then(|| "structures".into()).into_iter().chain(built));
    lines.join("\n")
}

fn structures(answer: &Value) -> Vec<String> {
    let line = |it: &Value| {
        let [id, kind, position] = ["id", "kind", "position"].map(|key| word(&it[key]));
        let stowed = if it["stowed"] == true { ", stowed" } else { "" };
        format!("  {id}: {kind} at {position}, {} health{stowed}", it["health"])
    };
    each(&answer["structures"]).map(line).collect()
}

fn bans(answer: &Value) -> String {
    let mut text = String::new();
    for (key, verb) in [("bans", "banned"), ("mutes", "muted")] {
        text.extend(
            each(&answer[key])
                .map(|it| format!("{:<24} {verb} {}\n", word(&it["name"]), sanction(it))),
        );
    }
    text + &format!(
        "{} banned, {} muted",
        each(&answer["bans"]).len(),
        each(&answer["mutes"]).len()
    )
}

fn sanction(sanction: &Value) -> String {
    let mut text = match sanction["seconds_left"].as_u64().map(Duration::from_secs) {
        Some(left) => format!("for {}", humantime::format_duration(left)),
        None => "with no end".into(),
    };
    for (key, lead) in [("by", ", by "), ("reason", ": ")] {
        if sanction[key].as_str().is_some_and(|words| !words.is_empty()) {
            text += &format!("{lead}{}", word(&sanction[key]));
        }
    }
    text
}
