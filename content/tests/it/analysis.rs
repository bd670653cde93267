//! What `check` can tell of a game without playing it.

use waystone_core::Atlas;

const TOWN: &str = "land = [{ id = 'town' }]\nnpc_spawn = [{ npc = 'smith', at = [3, 0] }]\n";

fn warnings(text: &str) -> Vec<String> {
    waystone_content::warnings(&Atlas::new(1, waystone_content::parse(text).unwrap()).unwrap())
}

#[test]
fn the_default_game_and_the_examples_have_none() {
    for folder in ["game", "examples/arena", "examples/keep"] {
        let game =
            waystone_content::load(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR")).as_ref())
                .unwrap();
        assert_eq!(waystone_content::warnings(&Atlas::new(1, game).unwrap()), [""; 0], "{folder}");
    }
}

#[test]
fn each_row_that_nobody_can_reach_has_its_reason() {
    let text = "land = [{ id = 'f' }, { id = 'vault' }, { id = 'moon' }]
        gate = [{ id = 'in', land = 'f', at = [9, 0], twin = 'out', needs.item = 'key' }, { id = 'out', land = 'vault', at = [9, 0], twin = 'in' }]
        monster = [{ id = 'ghost' }, { id = 'warden', loot = [{ item = 'key' }] }]
        spawn = [{ monster = 'warden', land = 'vault', at = [0, 30] }]
        item = [{ id = 'crown' }, { id = 'key' }]
        skill = [{ id = 'art', damage = 9 }, { id = 'late', damage = 9, innate = true, level = 2 }]
        status = [{ id = 'calm' }]
        npc = [{ id = 'priest' }]
        quest = [{ id = 'q', giver = 'priest', tasks = [{ kill = 'ghost' }, { bring = 'crown' }] }]
        prop = [{ id = 'anvil' }, { id = 'chest', use.needs.open = 'anvil' }]
        prop_spawn = [{ prop = 'chest', at = [0, 5] }]
        recipe = [{ id = 'r', takes = [{ item = 'crown' }], makes = { item = 'key' } }]
        structure = [{ id = 's', takes = [{ item = 'key' }] }]";
    insta::assert_snapshot!(warnings(text).join("\n"));
    // With the key in hand, all that was behind the gate is in reach.
    let opened = warnings(&format!("{text}\nplayer.kit = [{{ item = 'key' }}]")).concat();
    assert!(
        ["`vault`", "`warden`", "`key`", "`late`", "`s`"].iter().all(|id| !opened.contains(id)),
        "{opened}"
    );
}

#[test]
fn a_loop_that_pays_is_told_and_its_twin_that_does_not_is_not() {
    let shop = |value: u32| {
        format!(
            "player.gold = 9\nnpc = [{{ id = 'smith', merchant.sells = [{{ item = 'ore', price = 5 }}] }}]
            item = [{{ id = 'ore', stack = 50 }}, {{ id = 'bar', stack = 50, value = {value} }}]\n"
        )
    };
    let smelt = "{ id = 'smelt', takes = [{ item = 'ore', count = 2 }], makes = { item = 'bar' }, experience = 0 }";
    let crush = |count| {
        format!(
            "{{ id = 'crush', takes = [{{ item = 'bar' }}], makes = {{ item = 'ore', count = {count} }} }}"
        )
    };
    let quest = |gold, is_repeatable| {
        format!(
            "quest = [{{ id = 'q', giver = 'smith', repeatable = {is_repeatable}, tasks = [{{ bring = 'bar' }}], reward.gold = {gold} }}]"
        )
    };
    let chest = |keys| {
        format!(
            "prop = [{{ id = 'chest', use = {{ loot = [{{ gold = 20, chance = 0.5 }}], {keys} }} }}]\nprop_spawn = [{{ prop = 'chest', at = [0, 5] }}]"
        )
    };
    let with = |value, recipes: &str, more: &str| {
        format!("{TOWN}{}recipe = [{recipes}]\n{more}", shop(value))
    };
    let teaching = smelt.replace("experience = 0", "experience = 7");
    let lends = |item| {
        quest(3, true).replace(
            "reward.gold = 3",
            &format!("reward = {{ gold = 3, items = [{{ item = '{item}' }}] }}"),
        )
    };
    let refunds = |gold, price| {
        let each = "giver = 'smith', repeatable = true";
        format!("quest = [{{ id = 'a', {each}, tasks = [{{ bring = 'ore', count = 2 }}], reward = {{ gold = {gold}, items = [{{ item = 'bar' }}] }} }},
            {{ id = 'b', {each}, tasks = [{{ bring = 'bar' }}], reward.gold = {price} }}]")
    };
    for (pays, does_not, words) in [
        (with(0, "", &refunds(8, 3)), with(0, "", &refunds(8, 2)), "quest `b` gives 1 gold"),
        (with(0, "", &refunds(10, 0)), with(0, "", &refunds(9, 0)), "quest `a` gives `bar`"),
        (with(0, smelt, &lends("bar")), with(0, smelt, &lends("ore")), "gives 3 gold each time"),
        (with(11, smelt, ""), with(10, smelt, ""), "recipe `smelt` gives 1 gold each time"),
        (with(10, &teaching, ""), with(9, &teaching, ""), "recipe `smelt` gives 7 experience"),
        (
            with(0, &format!("{smelt}, {}", crush(3)), ""),
            with(0, &format!("{smelt}, {}", crush(2)), ""),
            "items can be multiplied",
        ),
        (
            with(0, smelt, &quest(11, true)),
            with(0, smelt, &quest(10, true)),
            "1 `bar` from the recipe `smelt`, for 10 gold, and pays 11",
        ),
        (
            with(0, smelt, &quest(99, true)),
            with(0, smelt, &quest(99, false)),
            "quest `q` gives 89 gold",
        ),
        (
            with(0, smelt, &chest("uses = 1, respawn_ms = 4_000")),
            with(0, smelt, &chest("uses = 1, respawn_ms = 5_000")),
            "prop `chest` gives 10 gold",
        ),
        (
            with(0, smelt, &chest("needs.item = 'ore', spends = true")),
            with(0, smelt, &chest("needs.item = 'bar', spends = true")),
            "gives 5 gold",
        ),
    ] {
        assert!(warnings(&pays).concat().contains(words), "{words}: {:?}", warnings(&pays));
        assert_eq!(warnings(&does_not), [""; 0]);
    }
}

#[test]
fn a_dungeons_chest_that_asks_for_no_fight_is_told() {
    let game = |needs: &str| {
        warnings(&format!(
            "land = [{{ id = 'f' }}, {{ id = 'd', kind = 'dungeon' }}]
            gate = [{{ id = 'in', land = 'f', at = [9, 0], twin = 'out' }}, {{ id = 'out', land = 'd', at = [9, 0], twin = 'in' }}]
            monster = [{{ id = 'm' }}]\nspawn = [{{ monster = 'm', land = 'd', at = [0, 30] }}]
            prop = [{{ id = 'chest', use = {{ uses = 1, loot = [{{ gold = 9 }}], needs = {{ {needs} }} }} }}]
            prop_spawn = [{{ prop = 'chest', land = 'd', at = [0, 5] }}]"
        ))
    };
    assert!(game("").concat().contains("`chest` pays again in each copy"));
    assert_eq!(game("slain = 'm'"), [""; 0]);
}

#[test]
fn a_key_that_does_nothing_is_told() {
    let game = |more: &str| warnings(&format!("{TOWN}npc = [{{ id = 'smith' }}]\n{more}")).concat();
    let skill = |keys| game(&format!("skill = [{{ id = 's', innate = true, {keys} }}]"));
    assert!(skill("heal = 5, area = true").contains("reach only the caster"));
    assert!(skill("heal = 5, price = 3").contains("no trainer teaches it"));
    assert_eq!(skill("heal = 5, damage = 5, area = true"), "");
    assert!(
        game(
            "monster = [{ id = 'm', stays_dead = true }]\nspawn = [{ monster = 'm', at = [0, 30] }]"
        )
        .contains("open land `town`")
    );
}

#[test]
fn a_bare_prefix_and_prose_are_named() {
    let fault = |text: &str| {
        waystone_content::parse(&format!("land = [{{ id = 'f' }}]\n{text}"))
            .unwrap_err()
            .to_string()
    };
    assert!(
        fault("player.health = 0x").contains("no digits after it"),
        "{}",
        fault("player.health = 0x")
    );
    assert!(fault("These are my monsters.").contains("start a comment with `#`"));
}
