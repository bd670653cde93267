//! The lines that make a scenario a test: `expect`, `never`, `then` and `repeat`, and ways to set one up.

use waystone_replay::Scenario;

fn played(text: &str) -> Result<Scenario, String> {
    let mut scenario = Scenario::parse("test.scenario", text, crate::runs::first_game_for(text))
        .map_err(|it| it.to_string())?;
    while scenario.step().map_err(|it| it.to_string())? {}
    assert_eq!(scenario.check_invariants(), Ok(()));
    Ok(scenario)
}

/// Each unmet line, as its tick and what was found.
fn unmet(text: &str) -> Vec<String> {
    played(text).unwrap().unmet().iter().map(|it| format!("{} {}", it.tick, it.found)).collect()
}

#[track_caller]
fn passes(text: &str) {
    assert_eq!(unmet(text), [""; 0]);
}

#[test]
fn each_condition_holds_when_it_is_so_and_otherwise_says_what_is() {
    let fight = "player ann level 2 gold 7 has 2 bone knows kick\nplayer bo\n0 bo logout\n0 ann fight monster 1\n";
    for (holds, fails, found) in [
        ("ann health = 115", "ann health < 115", "ann has health = 115"),
        ("ann level>=2", "ann level≠2", "ann has level = 2"),
        ("ann experience == 150", "ann experience <= 149.5", "ann has experience = 150"),
        ("ann kills = 1 and deaths = 0", "ann kills = 1 and deaths > 0", "ann has deaths = 0"),
        ("ann has sword", "ann has 2 sword", "ann has 1 sword"),
        ("ann has ash_blade = 0", "ann has ash_blade", "ann has 0 ash_blade"),
        ("ann is alive", "ann dead", "ann is alive, with 115 health"),
        ("bo not online", "bo online", "bo is offline"),
        ("bo in meadows and x = 0", "bo in crypt", "bo is at (0, 0) in meadows"),
        ("bo within 5 of 3, 4", "bo within 4.9 of 3, 4", "bo is at (0, 0) in meadows"),
        ("ann wears sword", "ann not wears sword", "ann wears sword"),
        ("ann knows kick", "bo knows kick", "bo does not know kick"),
        (
            "ann not finished skeleton_trouble",
            "ann finished skeleton_trouble",
            "ann has not finished skeleton_trouble",
        ),
        ("anyone level = 2 and online", "anyone level = 1 and online", "ann has level = 2"),
        ("monster 1 dead and ann alive", "monster 1 health > 0", "Skeleton#1 has health = 0"),
        ("monster 2 alive", "monster 99 alive", "there is no such monster or player"),
        (
            "event \"ann kills Skeleton\"",
            "event \"ann kills Skele\"",
            "no such event; the most like it is t=",
        ),
        ("event “ANN hits * for 20”", "event \"ann hits * for 2\"", "no such event"),
        (
            "events \"ann hits\" = 3 # a comment",
            "events \"ann hits\" > 3",
            "3 such; the first is t=",
        ),
        ("no event \"ann is refused\"", "no event \"kills Skeleton#1\"", "1 such"),
    ] {
        passes(&format!("{fight}10s expect {holds}"));
        let failed = unmet(&format!("{fight}10s expect {fails}"));
        assert!(failed.len() == 1 && failed[0].contains(found), "{fails}: {failed:?}");
    }
}

#[test]
fn an_expectation_is_of_the_end_of_its_tick_and_a_never_of_the_first_tick_that_breaks_it() {
    let gift = "player ann\n20 operator give ann 5 gold\n40 operator take ann 5 gold\n";
    passes(&format!(
        "{gift}0 expect ann health = 100\n19 expect ann gold = 0\n20 expect ann gold = 5"
    ));
    assert_eq!(unmet(&format!("{gift}never anyone gold > 4")), ["20 ann has gold = 5"]);
    passes(&format!("{gift}never anyone gold > 5"));
}

#[test]
fn then_waits_for_a_run_a_gate_a_fight_and_a_wait_and_repeat_repeats() {
    let text = "player ann gold 35
        then ann run to land ashlands
        then ann run to npc merchant
        repeat 3
            then ann buy health_potion from merchant
            then ann wait 2s
        done
        then expect ann in ashlands and gold = 5 and has health_potion = 6
        then ann fight monster ash_skeleton with thrust, item health_potion
        then expect monster ash_skeleton dead and event \"ann casts Thrust\" and ann experience = 90";
    passes(text);
    assert!(played(text).unwrap().last_tick().0 > 500);
    assert!(
        played(&format!("{text}\nend 5s"))
            .err()
            .unwrap()
            .contains("ended at tick 100, before this line's turn")
    );
}

#[test]
fn a_run_that_gets_nowhere_is_given_up_and_a_lenient_scenario_skips_what_cannot_be_played() {
    passes("player ann\nthen ann run to 255, 0\nthen expect ann x > 150 and x < 250");
    let text = "player ann\nthen ann drop bone\nthen expect ann alive";
    assert!(played(text).err().unwrap().contains("ann has no bone"));
    passes(&format!("lenient\n{text}"));
}

#[test]
fn a_monster_is_found_by_kind_or_label_whatever_its_number() {
    let rows = [
        "{ monster = 'rat', at = [0, 20] }",
        "{ monster = 'rat', at = [0, 30], label = 'king' }",
        "{ monster = 'bat', at = [20, 0] }",
    ];
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        passes(&format!(
            "player ann level 9\nthen ann fight monster king\nthen expect monster king dead and z > 24 and monster bat alive
            then ann fight monster rat\nthen expect monster rat dead and z < 24 and ann kills = 2
            game\nland = [{{ id = 'f', woods = 0 }}]\nmonster = [{{ id = 'rat', respawn_ms = 99_000 }}, {{ id = 'bat' }}]\nspawn = [{}]",
            order.map(|row| rows[row]).join(", ")
        ));
    }
}

#[test]
fn players_who_begin_in_a_dungeon_share_a_copy_and_can_leave_it() {
    let text = "player ann in crypt at 2, 0\nplayer bo in crypt\nplayer cy with ann
        1 expect ann in crypt and x = 2 and events \"joins party\" = 3
        2s ann run to land meadows\nthen expect ann in meadows and bo in crypt and no event \"is refused\"";
    passes(text);
    let scenario = played(text).unwrap();
    assert_eq!(scenario.realm().zones().filter(|zone| zone.island().is_dungeon()).count(), 1);
    let crowd = String::from_iter((0..6).map(|number| format!("player p{number} in crypt\n")));
    assert!(
        played(&crowd)
            .err()
            .unwrap()
            .contains("p5 would be in the party of p0, which already has its 5")
    );
}

#[test]
fn a_bot_plays_until_it_is_stopped_even_if_it_dies() {
    passes(
        "player ann in crypt health 1 shield 0 no_kit\n0 ann bot fight\n3m expect ann deaths > 1
        player bo\n0 bo bot\n2m bo stop\n+5s expect bo kills > 1",
    );
    let place =
        |end| played(&format!("player bo\n0 bo bot roam\n9s bo stop\nend {end}")).unwrap().ending();
    assert_eq!(
        place("10s").split_once("bo is").unwrap().1,
        place("20s").split_once("bo is").unwrap().1
    );
}

#[test]
fn a_kill_from_past_the_leash_is_unanswered_under_rules_1_alone() {
    let text = "player ann at 0, 6.9 level 9\n0 ann attack\n3m expect ann kills > 0\n3m expect ann unanswered_kills = 0";
    passes(text);
    assert!(unmet(&format!("rules 1\n{text}"))[0].contains("has unanswered_kills = "));
}

#[test]
fn a_player_called_expect_still_acts() {
    assert!(
        played("player expect\n1s expect walk east").unwrap().ending().contains("expect is at (9")
    );
}

#[test]
fn each_fault_of_these_lines_says_what_to_write() {
    let text = "rules 9
player ann
expect ann alive
1s expect ann helth = 3
1s expect ann health 3
1s expect event ann kills
1s expect event \"#\"
1s expect monster skeletn dead
1s expect monster skeleton gold = 1
then ann bot plya
+1s ann stop
done
repeat 400000
then ann stop
then ann stop
2s ann stop
repeat 2
done
repeat 2";
    insta::assert_snapshot!(played(text).err().unwrap());
}

#[test]
fn a_last_then_line_is_played_out_and_a_never_of_a_kind_is_of_any_that_has_it() {
    assert_eq!(unmet("player ann\nthen ann fight monster 1\nnever event \"ann kills\"").len(), 1);
    assert!(
        unmet("player ann\nthen ann fight monster 1\nnever monster skeleton dead")[0]
            .ends_with("Skeleton#1 is dead")
    );
    assert_eq!(played("player ann\nthen ann wait 20s").unwrap().last_tick().0, 502);
    assert_eq!(played("player ann\n0 ann wait 20s").unwrap().last_tick().0, 102);
    assert_eq!(unmet("player ann\nrepeat 9\nthen expect ann dead\ndone").len(), 1);
}

#[test]
fn a_number_may_be_set_against_what_was_remembered_and_a_failure_names_the_last_refusal() {
    let text = "player ann at -5, 0 gold 15\nthen ann remember\nrepeat 2\nthen ann buy health_potion from merchant\ndone\n";
    passes(&format!("{text}then expect ann gold < remembered and has health_potion > remembered"));
    let found = unmet(&format!("{text}then expect ann gold = remembered")).concat();
    assert!(
        found.contains(
            "ann has gold = 5, and remembered 15; the last refusal was t=6 ann is refused buy"
        ),
        "{found}"
    );
    assert!(
        played("player ann\n0 ann fight monster 1 with kick")
            .err()
            .unwrap()
            .contains("ann does not know kick")
    );
}

#[test]
fn a_snare_is_no_unanswered_kill_but_a_lock_that_never_ends_is() {
    let fight = |health: u32| {
        format!(
            "player ann at 0, 2\nthen ann fight monster ox with snare\nthen expect ann kills = 1 and unanswered_kills = 0
            game
            land = [{{ id = 'field', woods = 0, hills = 0 }}]
            player.unarmed = {{ damage = 5, reach = 10, swing_ms = 1000, projectile = 30 }}
            status = [{{ id = 'rooted', lasts_ms = 4000, blocks = ['move'] }}]
            skill = [{{ id = 'snare', innate = true, reach = 12, cast_ms = 100, cooldown_ms = 2000, effects = [{{ apply = 'rooted' }}] }}]
            monster = [{{ id = 'ox', health = {health}, wander = 0 }}]
            spawn = [{{ monster = 'ox', at = [0, 11] }}]"
        )
    };
    passes(&fight(45));
    assert!(unmet(&fight(150))[0].ends_with("ann has unanswered_kills = 1"));
}

/// `lines`, in a scenario where The Overseer#1 opens Hatch#1, brings Drone#3, and kills Ann at tick 46.
fn wipe(lines: &str) -> String {
    format!(
        "{lines}
        player ann at 0, 18 health 60
        player bo
        1s operator give bo 2 scrap
        game
        land = [{{ id = 'f', woods = 0, hills = 0 }}]
        item = [{{ id = 'scrap', stack = 9 }}, {{ id = 'boss', name = 'Trophy' }}]
        prop = [{{ id = 'hatch', door = true }}]
        prop_spawn = [{{ prop = 'hatch', at = [9, 0], label = 'airlock' }}, {{ prop = 'hatch', at = [-9, 0], label = 'vent' }}]
        spawn = [{{ monster = 'boss', at = [0, 20], label = 'chief' }}, {{ monster = 'boss', at = [0, -20], label = 'deputy' }}]
        [[monster]]
        id = 'drone'
        attack.damage = 0
        [[monster]]
        id = 'boss'
        name = 'The Overseer'
        wander = 0
        attack = {{ damage = 30, reach = 3 }}
        rule = [{{ when = 'engaged', do = [{{ phase = 2 }}, {{ open = 'airlock' }}, {{ summon = 'drone' }}] }}]"
    )
}

#[test]
fn words_find_their_event_whatever_its_numbers_and_by_name_id_or_label() {
    for (happens, does_not) in [
        ("overseer kills ann", "overseer kills bo"),
        ("boss enters phase 2", "boss enters phase 1"),
        ("The Overseer#1 kills", "The Overseer#2 kills"),
        ("boss#1 kills", "boss#2 kills"),
        ("chief kills ann", "deputy kills ann"),
        ("airlock opens", "vent opens"),
        ("bo gets scrap", "bo gets 3 scrap"),
        ("boss hits ann for 30", "boss hits ann for 20"),
        ("ann dies", "boss dies"),
        ("drone gives up", "monster gives up"),
    ] {
        passes(&wipe(&format!("4s expect event \"{happens}\"\nnever event \"{does_not}\"")));
        let lines = format!("never event \"{happens}\"\n4s expect event \"{does_not}\"");
        assert_eq!(unmet(&wipe(&lines)).len(), 2, "{lines}");
    }
}

#[test]
fn a_misspelt_name_hides_no_event() {
    let found = "46 a name in this line seems misspelt, as there is t=46 The Overseer#1 kills ann";
    for words in ["oversear kills ann", "bos kills ann", "cheif kills", "kills anne"] {
        for line in ["never", "4s expect no", "4s expect"] {
            assert_eq!(unmet(&wipe(&format!("{line} event \"{words}\""))), [found], "{words}");
        }
    }
    passes(&wipe("never event \"oversear kills bo\""));
    // Each is another's name, though that one joins on a line below.
    passes(&wipe("never event \"kills anne\"\nplayer anne"));
}

#[test]
fn only_a_players_numbers_are_compared_with_what_was_remembered() {
    for line in ["events \"ann hits\" > remembered", "monster 1 health < remembered"] {
        let fault = played(&format!("player ann\nnever {line}")).err().unwrap();
        assert!(fault.contains("only a player's numbers are remembered"), "{fault}");
    }
}

#[test]
fn a_monster_has_a_phase_and_a_failure_names_a_setback_that_came_shortly_before() {
    passes(&wipe("1s expect monster chief phase = 2 and monster deputy phase = 1"));
    let found = |line: &str| unmet(&wipe("").replace("game\n", &format!("{line}\ngame\n")));
    let death = "; shortly before, t=46 The Overseer#1 kills ann";
    assert_eq!(
        found("4s expect monster deputy phase = 2"),
        [format!("80 The Overseer#2 has phase = 1{death}")]
    );
    assert_eq!(found("4s expect ann gold = 1"), [format!("80 ann has gold = 0{death}")]);
    assert_eq!(found("4s expect bo gold = 1"), ["80 bo has gold = 0"]);
    assert_eq!(found("40s expect ann gold = 1"), ["800 ann has gold = 0"]);
    let failed =
        unmet(&by_a_locker("0 ann use prop locker\n9 ann walk west\n2s expect prop locker open"));
    assert!(failed[0].ends_with("ann breaks off using Locker#1"), "{failed:?}");
}

/// `lines`, for Ann, who stands by a locker and by a rat that she kills early in a swing of 2 s.
fn by_a_locker(lines: &str) -> String {
    format!(
        "player ann at 0, 10
        {lines}
        game
        land = [{{ id = 'f', woods = 0, hills = 0 }}]
        player.unarmed = {{ damage = 99, reach = 3, swing_ms = 2000, lands_ms = 200 }}
        monster = [{{ id = 'rat', health = 1, wander = 0, leash = 2, sight = 0 }}]
        spawn = [{{ monster = 'rat', at = [0, 12] }}]
        prop = [{{ id = 'locker', use = {{ time_ms = 1000, uses = 1 }} }}]
        prop_spawn = [{{ prop = 'locker', at = [1.5, 10] }}]"
    )
}

#[test]
fn then_waits_for_the_last_swing_to_end_only_if_its_command_needs_that() {
    let after = |lines: &str| by_a_locker(&format!("then ann fight monster rat\n{lines}"));
    passes(&after(
        "then ann use prop locker\nthen expect prop locker open\nnever event \"refused\"",
    ));
    passes(&after("then ann say hello\n10 expect event \"ann says\""));
    passes(&after("9 ann use prop locker\n9 expect event \"you are busy\""));
    passes(&after("then ann attack\nthen ann use prop locker\nthen expect event \"you are busy\""));
}
