//! The `playtest` command.

use quick_xml::events::Event;
use serde_json::{Value, json};

use crate::workdir::Workdir;

const SMALL: &str = "--seeds 0..8 --minutes 2 --bots 8";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_figures_are_those_of_the_simulations_and_an_outlier_is_at_its_tick() {
    let workdir = Workdir::empty();
    workdir.add_first_game("game", "");
    let report = workdir.json("playtest --content game --seeds 3..4 --minutes 4 --bots 10");
    workdir.json("simulate --content game --seed 3 --bots 10 --ticks 4800 --out a.replay");
    let (events, books) = (workdir.run("events a.replay").1, workdir.json("audit a.replay"));
    let count = |words: &str| events.lines().filter(|line| line.contains(words)).count();
    assert!(count("kills bot") > 0);
    assert_eq!(report["deaths"], count("kills bot"));
    assert_eq!(report["monsters"]["crypt_skeleton"]["kills"], count("kills Crypt Skeleton"));
    assert_eq!(
        report["quests"]["skeleton_trouble"]["finished"]["share"],
        count("finishes the quest Skeleton Trouble") as f64 / 10.0
    );
    let per_hour: f64 =
        report["gold"]["made"].as_array().unwrap().iter().map(|it| number(&it["per_hour"])).sum();
    assert_eq!((per_hour * 10.0 * 4.0 / 60.0).round(), number(&books["gold"]["made"]));
    assert_eq!(
        (number(&report["gold"]["held"][29]) * 10.0).round(),
        number(&books["gold"]["made"]) - number(&books["gold"]["destroyed"])
    );
    let fifth = events.lines().filter(|line| line.contains("reaches level 2")).nth(4).unwrap();
    assert!(
        fifth.starts_with(&format!(
            "t={} ",
            (number(&report["levels"]["2"]["median_seconds"]) * 20.0).round()
        )),
        "{fifth}"
    );

    let outliers = report["outliers"].as_array().unwrap();
    let death = outliers
        .iter()
        .find(|it| it["what"].as_str().unwrap().starts_with("Earliest death"))
        .unwrap();
    let (simulate, viewer) = death["command"].as_str().unwrap().split_once(" && ").unwrap();
    workdir.json(simulate.strip_prefix("waystone-replay ").unwrap());
    let then = workdir.run(&format!("events seed3.replay --from {0} --to {0}", death["tick"])).1;
    assert!(
        then.contains(&format!("kills bot{} [zone ", death["bot"]))
            && viewer.contains(&format!("--tick {}", death["tick"]))
    );
}

#[test]
fn the_figures_and_the_page_are_the_same_on_any_number_of_threads() {
    let workdir = Workdir::empty();
    let [one, three] = [1, 3].map(|threads| {
        workdir.json(&format!("playtest {SMALL} --threads {threads} --out {threads}.html"))
    });
    assert_eq!((one, workdir.read("1.html")), (three, workdir.read("3.html")));
}

#[test]
fn a_game_against_itself_shows_no_difference_and_doubled_damage_shows_at_that_monster() {
    let workdir = Workdir::empty();
    workdir.add_game("same", "");
    let report = workdir.json(&format!("playtest {SMALL} --against same"));
    assert!(
        report["differences"] == json!([]) && report["comparison"].as_array().unwrap().len() > 20
    );
    workdir.add_game("hard", "");
    workdir.edit("hard/monsters.toml", "damage = 5", "damage = 10");
    let report =
        workdir.json("playtest --seeds 0..16 --minutes 2 --bots 8 --content hard --against same");
    let first = &report["differences"][0];
    assert_eq!(
        (&first["subject"], &first["measure"]),
        (&json!("monster skeleton"), &json!("damage taken for each kill"))
    );
    assert!(number(&first["difference"]["interval"][0]) > 0.0);
    assert!(
        workdir
            .run("playtest --seeds 0..4 --minutes 1 --content hard --against same")
            .1
            .contains("Too few seeds")
    );
    let few = workdir.json("playtest --seeds 0..4 --fight skeleton --content hard --against same");
    assert_eq!([&few["too_few_seeds"], &report["too_few_seeds"]], [true, false]);
}

#[test]
fn what_nobody_met_is_listed_with_whether_anybody_could() {
    let workdir = Workdir::empty();
    workdir.add_game("game", "item = [{ id = 'crown' }]\nmonster = [{ id = 'ghost' }]");
    let report = workdir.json("playtest --seeds 0..1 --minutes 1 --bots 2 --content game");
    let possible = |id: &str| {
        report["unmet"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["id"] == id)
            .map(|it| &it["possible"])
    };
    assert_eq!(
        ["crown", "ghost", "whirlwind", "sword"].map(possible),
        [Some(&json!(false)), Some(&json!(false)), Some(&json!(true)), None]
    );
    assert!(report["never"].as_array().unwrap().contains(&json!("crown")));
}

#[test]
fn the_page_is_well_formed_needs_no_other_file_and_keeps_names_as_text() {
    let workdir = Workdir::empty();
    workdir.add_game("<b>", "class = [{ id = 'c', name = '<script>&' }]");
    for (file, name) in [
        ("monsters", "Skeleton"),
        ("lands", "Meadows"),
        ("items", "Bone"),
        ("npcs", "Guard"),
        ("quests", "Skeleton Trouble"),
    ] {
        workdir.edit(
            &format!("<b>/{file}.toml"),
            &format!("name = \"{name}\""),
            "name = '\"><script>alert(1)</script>'",
        );
    }
    workdir.json(&format!("playtest {SMALL} --content <b> --against <b> --out a.html"));
    let page = workdir.text("a.html");
    assert!(page.matches("&lt;script&gt;alert(1)").count() >= 5);
    assert!(
        !["NaN", "inf", "http:", "https:", "url(", "@import"]
            .iter()
            .any(|it| page.replace("inflat", "").contains(it))
    );
    let mut reader = quick_xml::Reader::from_str(&page);
    let events = std::iter::from_fn(|| {
        Some(reader.read_event().unwrap()).filter(|event| *event != Event::Eof)
    });
    let tags = Vec::from_iter(events.filter_map(|event| {
        if let Event::Start(tag) = event { Some(tag.name().0.to_vec()) } else { None }
    }));
    let count = |name: &str| tags.iter().filter(|tag| *tag == name.as_bytes()).count();
    assert_eq!([count("script"), count("b"), count("svg")], [0, 0, 9]);
}

#[test]
fn a_match_up_shows_a_gain_for_one_class_beside_a_loss_for_another() {
    let workdir = Workdir::empty();
    for (game, [cook, waiter]) in [("old", [1, 900]), ("new", [900, 1])] {
        let text = format!(
            "land = [{{ id = 'hall' }}]\nmonster = [{{ id = 'rat', attack.damage = 60 }}]
             class = [{{ id = 'cook', health = {cook} }}, {{ id = 'waiter', health = {waiter} }}]"
        );
        workdir.write(&format!("{game}/game.toml"), text);
    }
    let line = "playtest --content new --against old --fight rat --seeds 0..10";
    let report = workdir.json(line);
    let change = |subject: &str| {
        let mut rows = report["comparison"].as_array().unwrap().iter();
        let row = rows.find(|it| it["subject"] == subject && it["measure"] == "wins in 100");
        row.map(|it| (number(&it["difference"]["value"]), it["noise"] == true))
    };
    assert_eq!(
        ["the fight", "class cook", "class waiter"].map(change),
        [(0.0, true), (100.0, false), (-100.0, false)].map(Some)
    );
    let told = workdir.run(line).1;
    assert!(told.contains("cook won 100%, against 0%"), "{told}");
}

#[test]
fn a_match_up_is_won_by_more_levels_more_players_or_better_gear() {
    let workdir = Workdir::empty();
    workdir.add_first_game("game", "monster = [{ id = 'troll', health = 200, attack.damage = 14 }]\nitem = [{ id = 'plate', equip = { slot = 'body', armour = 13 } }]");
    let fight = |more: &str| {
        workdir.json(&format!("playtest --content game --seeds 0..6 --fight Troll {more}"))
    };
    let lost = fight("--level 1 --replay lost.replay");
    assert_eq!((number(&lost["win_rate"]), number(&lost["interval"][0])), (0.0, 0.0));
    assert!(
        (0.3..0.5).contains(&number(&lost["interval"][1]))
            && (5.0..30.0).contains(&number(&lost["seconds"])),
        "{lost}"
    );
    assert!(workdir.run("events lost.replay").1.contains("kills bot1"));
    for more in ["--level 6", "--party 3", "--with 'wears plate # new'"] {
        assert_eq!(number(&fight(more)["win_rate"]), 1.0, "{more}");
    }
    for (flags, why) in [
        ("--fight trol", "in game, there is no monster \"trol\"; there are ash_skeleton"),
        ("--fight troll --with 'Level 9'", "cannot give `level`"),
        ("--fight troll --party 6", "5 players at most"),
        ("--fight troll --with 'wears plat'", "did you mean `plate`"),
    ] {
        assert!(
            workdir.run(&format!("playtest --content game {flags}")).2.contains(why),
            "{flags}"
        );
    }
    for flags in [
        "--seeds 5..5",
        "--seeds 0..10001",
        "--seeds 7",
        "--level 3",
        "--level 3 --minutes 1",
        "--minutes 0",
    ] {
        assert_eq!(workdir.run(&format!("playtest {flags}")).0, 2, "{flags}");
    }
}

#[test]
fn a_winners_health_is_as_it_was_before_the_level_that_the_kill_brings() {
    let [plain, levelled] = [0, 1_000].map(|experience| {
        let workdir = Workdir::empty();
        let troll =
            format!("id = 'troll', health = 100, attack.damage = 8, experience = {experience}");
        workdir.add_first_game("game", &format!("monster = [{{ {troll} }}]"));
        let report = workdir.json("playtest --content game --seeds 0..3 --fight troll --level 1");
        number(&report["health_left"])
    });
    assert!((0.5..0.9).contains(&plain) && levelled == plain, "{plain} and {levelled}");
}

#[test]
fn a_party_that_dodges_beats_the_boss_and_one_that_stands_still_does_not() {
    let fight = "playtest --fight hollow_king --level 16 --party 3 --seeds 0..8";
    let wins = |more| Workdir::empty().json(&format!("{fight} {more}"))["wins"].as_u64().unwrap();
    assert!(wins("") >= 7 && wins("--still") <= 1);
}

#[test]
fn each_class_finishes_the_chain_in_40_to_90_minutes() {
    let report = Workdir::empty().json("playtest --seeds 0..1 --minutes 90 --bots 9");
    for class in ["mage", "ranger", "warrior"] {
        let finish = &report["quests"]["the_hollow_king"]["classes"][class];
        assert!(finish["median_seconds"].as_f64() > Some(40.0 * 60.0), "{class}: {finish}");
    }
}
