//! A playtest as one HTML page, which has no script and needs no other file.

mod html;
mod map;
mod plot;

use self::html::{Html, class, join, table, tag, tag_with};
use self::plot::{Series, plot};
use super::run::SPANS;
use super::summary::{Arrival, Flow, Ledger, Outcomes};
use super::{
    Comparison, Difference, Moment, Playtest, Run, Summary, causes, clock, figure, percent,
};

const ABOUT_BOTS: &str = "These are bots, not people. Each starts at level 1. Three trips in four go toward a quest, if it has one \
    within a level of its own, and the rest to a monster's home, an NPC or a gate. It fights what is there, casts what it can, \
    steps out of warnings, drinks and rests below half health, wears what is better, sells the rest, and gathers, crafts, builds, \
    trades and joins parties now and then. It never kites or learns. Trust these figures to compare two games and to find \
    what is far out of line, and not to say how long a person will take.";

/// A game, its runs, and their figures.
type Side<'a> = (&'a Playtest, &'a [Run], &'a Summary);

/// The page of one game, or of one set against another.
pub fn page(this: Side<'_>, against: Option<(Side<'_>, &Comparison)>) -> String {
    let (test, runs, summary) = this;
    let sides = Vec::from_iter([this].into_iter().chain(against.map(|it| it.0)));
    let sections =
        against.map(|(other, comparison)| ("Differences", differences(test, other.0, comparison)));
    let sections = Vec::from_iter(sections.into_iter().chain([
        ("Levels", levels(&sides)),
        ("Fights", fights(this)),
        ("Deaths", deaths(this)),
        ("Gold", goods(&sides, "gold", |it| &it.gold)),
        ("Items", join([goods(&sides, "items", |it| &it.all_items), items(this)])),
        ("Quests", quests(this)),
        ("Never", never(summary)),
        ("Outliers", outliers(this)),
    ]));
    let title = format!(
        "Playtest of {}{}",
        test.name,
        against.map_or(String::new(), |it| format!(", against {}", it.0.0.name))
    );
    let (first, last) = (runs[0].seed, runs[runs.len() - 1].seed);
    let setting = format!(
        "{} bots for {} minutes, under each seed from {first} to {last}, by rules {}. A range in brackets is a 95% interval.",
        test.bots, test.minutes, test.rules
    );
    let links =
        sections.iter().map(|(name, _)| tag_with("a", &[("href", &format!("#{name}"))], name));
    let head = [
        tag("h1", &title),
        class("p", "dim", setting),
        class("p", "note", ABOUT_BOTS),
        tag("nav", links.collect::<Html>()),
    ];
    let body = sections
        .iter()
        .map(|(name, inside)| join([tag_with("h2", &[("id", name)], name), inside.clone()]));
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/>\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\
         {}<style>\n{}</style></head>\n{}</html>\n",
        tag("title", &title),
        include_str!("style.css"),
        tag("body", head.into_iter().chain(body).collect::<Html>()),
    )
}

fn cells(texts: impl IntoIterator<Item = String>) -> Vec<Html> {
    texts.into_iter().map(Html::from).collect()
}

/// The seed and the tick, which open to show the commands.
fn moment(test: &Playtest, moment: Moment) -> Html {
    let place = format!("seed {}, tick {}, bot{}", moment.seed, moment.tick, moment.bot);
    tag("details", join([tag("summary", place), tag("code", test.commands(moment))]))
}

fn differences(this: &Playtest, against: &Playtest, comparison: &Comparison) -> Html {
    let list = |noise: bool| {
        let row = |it: &Difference| {
            cells([
                it.subject.clone(),
                it.measure.clone(),
                it.this.to_string(),
                it.against.to_string(),
                it.difference.to_string(),
            ])
        };
        let headings = ["Of", "Figure", &this.name, &against.name, "Difference"];
        table(2, &headings, comparison.0.iter().filter(|it| it.noise == noise).map(row))
    };
    let rest = comparison.0.len() - comparison.real().count();
    let how = format!(
        "Both games were played under the same seeds. The differences' intervals are widened, so that all hold together \
         19 times in 20. Rates are for one bot. The other sections are of {}, but for dashed lines.",
        this.name
    );
    let noise =
        tag("details", join([tag("summary", format!("{rest} that are noise")), list(true)]));
    join([
        tag("p", tag("strong", comparison.verdict())),
        list(false),
        noise,
        class("p", "dim", how),
    ])
}

fn levels(sides: &[Side<'_>]) -> Html {
    let series = sides.iter().enumerate().map(|(index, (test, _, summary))| {
        let curve = |of: fn(&_) -> Option<f64>| {
            let points = summary
                .levels
                .iter()
                .map_while(move |(&level, it)| Some([of(it)? / 60.0, level.into()]));
            Vec::from_iter([[0.0, 1.0]].into_iter().chain(points))
        };
        let (fast, mut slow) = (curve(|it| it.p10_seconds), curve(|it| it.p90_seconds));
        let ends = [&slow, &fast].map(|curve| [test.minutes.into(), curve[curve.len() - 1][1]]);
        slow.extend(ends);
        let band = slow.into_iter().chain(fast.into_iter().rev()).collect();
        Series {
            name: test.name.clone(),
            points: curve(|it| it.median_seconds),
            band,
            is_dashed: index > 0,
        }
    });
    let levels = &sides[0].2.levels;
    if levels.is_empty() {
        return tag("p", "No bot reached level 2.");
    }
    let row = |(level, it): (&u32, &Arrival)| {
        cells([
            level.to_string(),
            percent(it.share),
            clock(it.p10_seconds),
            clock(it.median_seconds),
            clock(it.p90_seconds),
        ])
    };
    let part = |is_early: bool| {
        let rows = levels.iter().filter(|it| (*it.0 <= 10) == is_early).map(row);
        table(1, &["Level", "Reached by", "Fastest tenth", "Median", "Slowest tenth"], rows)
    };
    let later = (levels.len() > 9)
        .then(|| tag("details", join([tag("summary", "Later levels"), part(false)])));
    let picture = plot(
        "The median bot, with the middle 80% shaded",
        ["minutes", "level"],
        &Vec::from_iter(series),
    );
    class(
        "div",
        "figures",
        join([picture, tag("div", join([part(true), later.unwrap_or_default()]))]),
    )
}

fn fights((test, _, summary): Side<'_>) -> Html {
    if summary.monsters.is_empty() {
        return tag("p", "No bot fought a monster.");
    }
    let share = |rate: Option<f64>| rate.map_or("-".into(), percent);
    let row = |name: &str, it: &Outcomes| {
        let interval =
            it.interval.map(|[low, high]| format!(" ({} to {})", percent(low), percent(high)));
        let wins = share(it.win_rate) + &interval.unwrap_or_default();
        cells([
            name.into(),
            it.kills.to_string(),
            it.deaths.to_string(),
            wins,
            it.damage_per_kill.map_or("-".into(), figure),
        ])
    };
    let headings = |first| [first, "Kills", "Deaths", "Won", "Damage taken for each kill"];
    let classes = Vec::from_iter(summary.classes.keys().map(|id| test.game.class_name(id)));
    let by_class = summary.monsters.values().filter(|_| !classes.is_empty()).map(|monster| {
        let wins = monster
            .classes
            .values()
            .map(|it| format!("{} of {}", share(it.win_rate), it.kills + it.deaths));
        [monster.name.clone()].into_iter().chain(wins).map(Html::from).collect()
    });
    join([
        class(
            "p",
            "dim",
            "A fight counts once either side dies, and goes to whoever struck the last blow.",
        ),
        table(
            1,
            &headings("Monster"),
            summary.monsters.values().map(|it| row(&it.name, &it.outcomes)),
        ),
        table(
            1,
            &headings("Class"),
            summary.classes.values().zip(&classes).map(|(it, name)| row(name, it)),
        ),
        table(1, &[&["Won, by class"], &classes[..]].concat(), by_class),
    ])
}

fn deaths((test, runs, summary): Side<'_>) -> Html {
    let game = &*test.game;
    let rows = summary.hotspots.iter().map(|it| {
        let killer = it.killer.as_ref().map_or("no monster", |id| game.monster_name(id));
        let place = format!("{}, near {}, {}", game.lands[&it.land].name, it.x, it.z);
        vec![place.into(), killer.into(), moment(test, it.example), it.deaths.to_string().into()]
    });
    let key = "North is up, and deeper red is more deaths. Rings are monsters' fixed homes, yellow dots NPCs, and violet \
               ones gates. Each seed has its own coast and camps, so deaths at camps are scattered.";
    join([
        tag(
            "p",
            format!(
                "{} deaths, or {} for each hour that a bot plays.",
                summary.deaths,
                figure(summary.deaths as f64 / test.bot_hours() / runs.len() as f64)
            ),
        ),
        class(
            "div",
            "maps",
            game.lands.keys().map(|&id| map::map(game, id, runs)).collect::<Html>(),
        ),
        class("p", "dim", key),
        table(3, &["Worst places", "Mostly to", "One of them", "Deaths"], rows),
    ])
}

fn goods(sides: &[Side<'_>], noun: &str, of: fn(&Summary) -> &Ledger) -> Html {
    let (minutes, ledger) = (f64::from(sides[0].0.minutes), of(sides[0].2));
    let line = |name: String, values: &[f64], shift: f64, is_dashed| {
        let points = values
            .iter()
            .zip(0..)
            .map(|(&it, span)| [(f64::from(span) + shift) * minutes / SPANS as f64, it]);
        Series { name, points: points.collect(), band: Vec::new(), is_dashed }
    };
    // A kit is given once, and as a rate it would dwarf the rest.
    let flows = |flows: &[Flow], verb: &str| {
        let flows = flows.iter().filter(|flow| flow.cause != "kit").take(4);
        Vec::from_iter(
            flows.map(|it| line(format!("{verb}: {}", it.cause), &it.over_time, 0.5, false)),
        )
    };
    let flows = Vec::from_iter(
        flows(&ledger.made, "made").into_iter().chain(flows(&ledger.destroyed, "destroyed")),
    );
    let held = sides
        .iter()
        .enumerate()
        .map(|(index, it)| line(it.0.name.clone(), &of(it.2).held, 1.0, index > 0));
    let plots = [
        plot(
            "Made and destroyed, by cause",
            ["minutes", &format!("{noun} an hour, for each bot")],
            &flows,
        ),
        plot("In the world", ["minutes", &format!("{noun} for each bot")], &Vec::from_iter(held)),
    ];
    let causes = format!(
        "Made in an hour of one bot's play: {}. Destroyed: {}.",
        causes(&ledger.made),
        causes(&ledger.destroyed)
    );
    let verdict = (noun == "gold").then(|| tag("p", tag("strong", ledger.verdict())));
    join([verdict.unwrap_or_default(), tag("p", causes), class("div", "figures", join(plots))])
}

fn items((test, _, summary): Side<'_>) -> Html {
    let rows = summary.items.iter().map(|(id, it)| {
        cells([
            test.game.item_name(id).into(),
            causes(&it.made),
            causes(&it.destroyed),
            figure(it.held[SPANS - 1]),
        ])
    });
    table(3, &["Item", "Made an hour", "Destroyed an hour", "Each bot's at the end"], rows)
}

fn quests((test, _, summary): Side<'_>) -> Html {
    let rows = summary.quests.iter().map(|(id, it)| {
        let all = [
            test.game.quest_name(id).into(),
            percent(it.taken),
            percent(it.finished.share),
            clock(it.finished.p10_seconds),
            clock(it.finished.median_seconds),
        ];
        cells(all.into_iter().chain(it.classes.values().map(|it| clock(it.median_seconds))))
    });
    let mut heads = vec!["Quest", "Taken by", "Finished by", "Fastest tenth", "Median"];
    heads.extend(test.game.classes.values().map(|class| class.name.as_str()));
    match summary.quests.is_empty() {
        true => tag("p", "The game has none."),
        false => table(1, &heads, rows),
    }
}

fn never(summary: &Summary) -> Html {
    let rows = summary.unmet.iter().map(|it| {
        let why = if it.possible {
            "a player might"
        } else {
            "no player can: waystone-content check says why"
        };
        cells([it.table.clone(), it.id.to_string(), why.into()])
    });
    match summary.unmet.is_empty() {
        true => tag("p", "Bots met, got or finished everything in the game."),
        false => join([
            tag("p", "No bot met, got or finished these."),
            table(3, &["Table", "Id", "But"], rows),
        ]),
    }
}

fn outliers((test, _, summary): Side<'_>) -> Html {
    let rows =
        summary.outliers.iter().map(|it| vec![Html::from(&it.what), moment(test, it.moment)]);
    table(2, &["What", "Where; open it for the commands that show it"], rows)
}
