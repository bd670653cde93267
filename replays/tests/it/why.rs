//! The `why` command, and `events` on who fights whom.

use serde_json::{Value, json};

use crate::workdir::Workdir;

/// Ann kills an ogre that has five rules.
const FIGHT: &str = r#"
player ann at 0, 10.5 knows kick has 3 bone
1s   ann target monster ogre
1s   ann cast kick
3s   ann attack
28s  ann drop 1 bone
29s  ann take pile
end  50s
game
land = [{ id = "field", hills = 0, woods = 0 }]
item = [{ id = "bone", stack = 9 }]
skill = [{ id = "kick", damage = 12, cast_ms = 600 }]
spawn = [{ monster = "ogre", at = [0, 11.5] }]
[[monster]]
id = "ogre"
health = 40
wander = 0
respawn_ms = 600_000
attack = { damage = 3 }
loot = [{ gold = 7 }]
rule = [
    { when = "engaged", do = { say = "Mine!" } },
    { when = "hit", do = { say = "Ow" }, once = true },
    { when = { health_below = 0.5 }, do = { phase = 2 } },
    { when = "hit", phase = 2, chance = 0.001, do = { flee_ms = 1000 } },
    { when = "hit", needs = { level = 9 }, do = { say = "Mercy" } },
]
"#;

fn recorded(scenario: &str) -> Workdir {
    let dir = Workdir::empty();
    dir.write("a.scenario", scenario);
    dir.json("record a.scenario --out a.replay");
    dir
}

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap()).collect()
}

#[test]
fn each_kind_of_answer_reads_plainly() {
    let dir = recorded(FIGHT);
    let answers = [
        "--unit 'Ogre#1' --field health --tick 4s",
        "--unit ogre --field decision --tick 6s",
        "--unit ANN --field gold",
        "--unit ann --field bag --from 20s",
        "--unit ann --field items.bone --limit 1",
        "--unit ann --field target",
    ];
    let answers = answers
        .map(|flags| format!("$ why {flags}\n{}\n", dir.run(&format!("why a.replay {flags}")).1));
    insta::assert_snapshot!(answers.concat());
}

#[test]
fn a_blow_leads_back_to_the_input_that_began_it() {
    let answer =
        recorded(FIGHT).json("why a.replay --unit 'Ogre#1' --field vitals.health --tick 40");
    let change = &answer["changes"][0];
    assert_eq!([&change["tick"], &change["from"], &change["to"]], [26, 40, 28]);
    assert_eq!(
        (texts(&change["earlier"]), &change["events"][0]["kind"]),
        (vec!["ann casts Kick"], &json!("hit"))
    );
    assert_eq!(texts(&change["inputs"]), ["ann target monster 1", "ann cast kick"]);
    assert_eq!(answer["changes"].as_array().unwrap().len(), 1);
}

#[test]
fn what_led_up_to_a_change_is_found_across_a_keyframe() {
    let dir = recorded(&FIGHT.replace("1s   ann", "597 ann").replace("3s   ann attack", ""));
    let answer = dir.json("why a.replay --unit ogre --field health --tick 650");
    assert_eq!(
        (&answer["changes"][0]["tick"], &answer["changes"][0]["earlier"][0]["tick"]),
        (&json!(603), &json!(597))
    );
}

#[test]
fn a_question_that_cannot_be_answered_says_why() {
    let dir = recorded(FIGHT);
    for (flags, why) in [
        ("--unit ann --field helth", "there is no field `helth`; there are health, max_health"),
        ("--unit ann --field items.sword", "ann has no `items.sword`"),
        ("--unit anne --field health", "no player or monster called `anne`"),
        ("--unit 'Ogre#7' --field health", "there is no `Ogre#7` at tick 1000"),
        ("--unit ann --field health --tick 2000", "runs from tick 0 to 1000"),
        ("--unit ann --field health --tick 5 --from 9", "after --tick 5"),
    ] {
        let (code, _, error) = dir.run(&format!("why a.replay {flags}"));
        assert!(code == 1 && error.contains(why), "{flags}: {error}");
    }
}

#[test]
fn copies_of_a_dungeon_are_told_apart() {
    let dir = recorded(
        "player ann\nplayer bob\n0 ann run to land crypt\n0 bob run to land crypt\n5s ann fight monster 6\n6s bob fight monster 6\nend 30s",
    );
    let events = dir.run("events a.replay").1;
    let zones = |name: &str| {
        let blows =
            events.lines().filter(|line| line.contains(&format!("{name} hits Crypt Skeleton#6 ")));
        std::collections::BTreeSet::from_iter(blows.map(|line| line.rsplit_once(" [").unwrap().1))
    };
    assert_eq!([zones("ann"), zones("bob")], [["zone 3]"].into(), ["zone 4]"].into()]);
    let (_, _, error) = dir.run("why a.replay --unit 'Crypt Skeleton#6' --field health");
    assert!(
        error.contains("in zone 3 (crypt, with ann); Crypt Skeleton#6 in zone 4 (crypt, with bob)"),
        "{error}"
    );
    let answer = dir.json("why a.replay --unit 'Crypt Skeleton#6' --zone 4 --field health");
    assert!(
        answer["changes"].to_string().contains("bob hits")
            && !answer["changes"].to_string().contains("ann hits")
    );
}

#[test]
fn a_players_events_can_take_in_what_happens_to_their_foes() {
    let dir = recorded("player ann at 0, 5\n26s ann fight monster 1\n29s ann run north\nend 40s");
    let [own, with_foes] =
        ["", "--foes"].map(|flag| dir.run(&format!("events a.replay --player ann {flag}")).1);
    for words in ["Skeleton#1 gives up", "Skeleton#1 is home and healed"] {
        assert!(!own.contains(words) && with_foes.contains(words), "{words} in {with_foes}");
    }
    assert!(own.lines().all(|line| with_foes.contains(line)));
    let late = dir.run("events a.replay --player ann --foes --from 601").1;
    assert!(late.contains("is home and healed") && with_foes.ends_with(&late), "{with_foes}");
}

#[test]
fn a_field_is_found_by_its_own_name_and_no_other() {
    let game = "game\nland = [{ id = 'a' }]\nitem = [{ id = 'bone' }, { id = 'bones' }]\nskill = [{ id = 'mend', innate = true, shield = 1, cooldown_ms = 900 }]";
    let dir = recorded(&format!(
        "player ann\n10 operator give ann bones\n20 operator give ann bone\n30 ann cast mend\n{game}"
    ));
    for (field, tick) in [("items.bone", 20), ("cooldowns.mend", 30), ("cooldowns", 30)] {
        let answer = dir.json(&format!("why a.replay --unit ann --field {field}"));
        assert_eq!(
            Vec::from_iter(answer["changes"].as_array().unwrap().iter().map(|it| &it["tick"])),
            [tick],
            "{field}"
        );
    }
}
