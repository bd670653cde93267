//! Each refusal beside its accepted twin. `<good|bad>` marks where the two differ.

use waystone_content::parse;

use crate::brief;

const TWO_LANDS: &str = r#"land = [{ id = "a" }, { id = "b" }]"#;

/// The game with the good text must load. With the bad, it must have one fault, holding `reason`.
#[track_caller]
pub(crate) fn twins(game: &str, reason: &str) {
    let (before, rest) = game.split_once('<').unwrap();
    let (good, rest) = rest.split_once('|').unwrap();
    let (bad, after) = rest.split_once('>').unwrap();
    let lands = if game.contains("land = [") { "" } else { TWO_LANDS };
    parse(&format!("{before}{good}{after}\n{lands}")).unwrap();
    let faults = brief(&parse(&format!("{before}{bad}{after}\n{lands}")).unwrap_err());
    assert!(matches!(&faults[..], [fault] if fault.contains(reason)), "{faults:#?}");
}

#[track_caller]
fn item(parts: &str, reason: &str) {
    twins(&format!("item = [{{ id = 'x', {parts} }}]"), reason);
}

#[track_caller]
fn monster(keys: &str, reason: &str) {
    twins(&format!("item = [{{ id = 'bone' }}]\nmonster = [{{ id = 'rat', {keys} }}]"), reason);
}

#[track_caller]
fn kit(rows: &str, reason: &str) {
    let items = "item = [{ id = 'pill', stack = 3 }, { id = 'cap', equip.slot = 'head' }]";
    twins(&format!("{items}\nplayer.kit = [{rows}]"), reason);
}

fn gate(id: &str, land: &str, at: &str, twin: &str) -> String {
    format!("{{ id = '{id}', land = '{land}', at = {at}, twin = '{twin}' }},")
}

#[test]
fn a_weapon_must_be_worn_in_the_main_hand() {
    item("weapon = {}, equip.slot = '<main|off>_hand'", "must be worn in the main hand");
    item(
        "weapon = {}<, equip.slot = 'main_hand'|>",
        "main hand; write `equip.slot = \"main_hand\"`",
    );
}

#[test]
fn an_equip_needs_a_slot() {
    item("equip = { <slot = 'head', |>armour = 1 }", "`equip` needs the key `slot`");
    item("weapon = {}, equip.slot = '<main_hand|tail>'", "`slot` cannot be `tail`");
}

#[test]
fn an_item_that_stacks_is_not_worn_and_does_not_roll() {
    item("stack = <1|2>, equip.slot = 'head'", "an item that is worn cannot stack");
    item("stack = <1|2>, rolls = [{ stat = 'armour', max = 1 }]", "that rolls cannot stack");
}

#[test]
fn a_modifier_or_roll_needs_a_stat() {
    item("equip = { slot = 'head', <armour|luck> = 1 }", "unknown key `luck` in `equip`");
    item("rolls = [{ <stat = 'armour', |>max = 1 }]", "`rolls` needs the key `stat`");
    item("rolls = [{ stat = '<armour|luck>', max = 1 }]", "`stat` cannot be `luck`");
}

#[test]
fn a_least_may_not_exceed_its_most() {
    item("rolls = [{ stat = 'armour', min = <2|3>, max = 2 }]", "min, 3, exceeds max, 2");
    monster("loot = [{ gold = [<2|3>, 2] }]", "the least, 3, exceeds the most, 2");
    monster("rest_min_ms = 3000, rest_max_ms = <3000|2950>", "`rest_max_ms`");
    monster("leash = 4, wander = <4|4.001>", "is past its leash of 4 m");
}

#[test]
fn an_id_is_not_repeated_or_retired() {
    twins("item = [{ id = 'x' }, { id = '<y|x>' }]", "item `x` is repeated");
    twins("retired = ['<y|x>']\nitem = [{ id = 'x' }]", "`x` is retired");
    twins("item = [{ id = 'x' }]\nnpc = [{ id = 'x' }<|, { id = 'x' }>]", "npc `x` is repeated");
}

#[test]
fn an_id_is_one_short_word() {
    twins("item = [{ id = 'ash<_| >blade' }]", "is not an id");
    twins(&format!("item = [{{ id = '{}<|a>' }}]", "a".repeat(31)), "takes 32 bytes");
    twins("item = [{ <id = 'x'|> }]", "`item` needs the key `id`");
}

#[test]
fn a_kit_holds_known_items_that_fit_their_slots() {
    kit("{ item = '<pill|wand>' }", "there is no item `wand`");
    kit("{ item = 'pill', count = <3|4> }", "a slot holds from 1 to 3 of `pill`, not 4");
    kit("{ item = '<cap|pill>', worn = true }", "`pill` has no equip part; give that item a slot");
    kit("<{ item = 'pill' }|'pill'>", "each entry of `kit` must be a table, not text");
    kit("{ item = 'pill', count = <1|'one'> }", ": `count` must be a whole number, not text");
    kit("{ item = 'cap', worn = true }, { item = 'cap', worn = <false|true> }", "already wears");
    kit(&format!("{}<|{{ item = 'cap' }}>", "{ item = 'cap' },".repeat(24)), "the most is 24");
}

#[test]
fn every_gate_has_a_twin_in_another_land_that_leads_back() {
    let pair = gate("p", "a", "[0, 10]", "q") + &gate("q", "b", "[0, 10]", "p");
    let third = gate("r", "a", "[0, -10]", "q");
    twins(&format!("gate = [{pair} <|{third}>]"), "`q` must lead back here, but its twin is `p`");
    twins(&format!("gate = [<{pair}|{}>]", gate("p", "a", "[0, 10]", "p")), "in another land");
    twins(&format!("gate = [<{pair}|{}>]", gate("p", "a", "[0, 10]", "q")), "there is no gate `q`");
}

#[test]
fn gates_do_not_overlap_each_other_or_the_middle() {
    let far = gate("q", "b", "[0, 10]", "p") + &gate("s", "b", "[0, -10]", "r");
    let near = |at| gate("p", "a", "[0, 10]", "q") + &gate("r", "a", at, "s");
    twins(&format!("gate = [{far}{}]", near("[0, <14.01|14>]")), "overlaps gate `p`");
    twins(&format!("gate = [{far}{}]", near("[0, <1.01|1>]")), "covers the land's middle");
    twins("world = { gate_reach = 2, gate_exit = <2.1|2> }", "come out in the gate");
}

#[test]
fn a_dungeon_has_a_gate_out_and_is_not_the_start() {
    let lands = "land = [{ id = 'a' }, { id = 'b', kind = 'dungeon' }]";
    let pair = gate("p", "a", "[0, 10]", "q") + &gate("q", "b", "[0, 10]", "p");
    twins(&format!("{lands}\ngate = [<{pair}|>]"), "a dungeon needs a gate out");
    twins(&format!("{lands}\ngate = [{pair}]\nworld.start = '<a|b>'"), "start in an open land");
    twins("land = [<{ id = 'a' }|>]", "the game has no open land");
}

#[test]
fn no_leash_covers_a_middle_or_an_arrival_point() {
    let pair = gate("p", "a", "[0, 20]", "q") + &gate("q", "b", "[0, 10]", "p");
    let game = format!("monster = [{{ id = 'rat', leash = 4 }}]\ngate = [{pair}]");
    for (at, place) in [
        (
            "[<4.01|4>, 0]",
            "the middle of `a`, where players appear and respawn; move the spawn, or",
        ),
        ("[<7.01|7>, 20]", "the gate `p`; move the spawn or the gate, or shorten"),
    ] {
        let reason = format!(
            "leash covers the land's middle or where travellers arrive: `rat` is too near {place}"
        );
        twins(&format!("{game}\nspawn = [{{ monster = 'rat', at = {at} }}]"), &reason);
    }
}

#[test]
fn a_blow_lands_before_its_swing_ends() {
    let late = "lands at 950 ms, after its swing ends at 900 ms";
    monster("attack = { swing_ms = 900, lands_ms = <900|950> }", late);
    item("equip.slot = 'main_hand', weapon = { swing_ms = 900, lands_ms = <900|950> }", late);
    twins("player.unarmed = { swing_ms = 900, lands_ms = <900|950> }", late);
    twins("skill = [{ id = 's', heal = 1, cast_ms = 500, lands_ms = <500|550> }]", "its cast ends");
}

#[test]
fn a_number_must_be_in_range() {
    monster("health = <1|0>", "must be from 1 to 1000000000, not 0");
    monster("health = <1|-1>", "must not be negative");
    monster("health = <1.0|1.5>", "must be a whole number");
    monster("health = <1e9|1e10>", "is far out of range");
    monster("sight = <32|32.001>", "must be from 0 to 32, not 32.001");
    monster("sight = <1|nan>", "must be a number of metres");
    monster("sight = <1|inf>", "is far out of range");
    monster("sight = <1|100000>", "is far out of range");
    monster("attack.swing_ms = <1|0>", "must be from 50 to 86400000, not 0");
    monster("loot = [{ item = 'bone', chance = <1|50> }]", "must be from 0 to 1, not 50");
    monster("loot = [{ item = 'bone', chance = <0.001|0.0004> }]", "the finest step is 0.001");
    twins(
        "land = [{ id = 'a', radius = <30|0> }]\nmonster = [{ id = 'm' }]\ncamps = [{ monster = 'm' }]",
        "`radius`",
    );
}

#[test]
fn a_value_must_be_of_its_keys_type() {
    monster("health = <50|'50'>", "must be a whole number, not text");
    monster("name = <'7'|7>", "must be text in quotes, not a number");
    monster("look.colour = '<#ff0000|red>'", "must be a colour");
    monster("look.colour = '#<0|+>f0000'", "must be a colour");
    monster("loot = <[{ gold = 1 }]|{ gold = 1 }>", "must be a list, not a table");
    twins("npc = [{ id = 'n' }]\nnpc_spawn = [{ npc = 'n', at = [1, 2<|, 3>] }]", "a list of 3");
}

#[test]
fn a_loot_row_pays_an_item_or_gold() {
    monster("loot = [{ <item = 'bone', |>chance = 1 }]", "either `item` or `gold`");
    monster("loot = [{ item = 'bone'<|, gold = 1> }]", "either `item` or `gold`");
    monster("loot = [{ gold = 1<|, count = 2> }]", "with no `count`");
}

#[test]
fn a_skill_needs_an_effect() {
    twins("skill = [{ id = 's'<, shield = 1|> }]", "a skill needs an effect");
}

#[test]
fn a_merchant_sells_nothing_twice_or_below_its_value() {
    let game = |wares| {
        format!(
            "item = [{{ id = 'x', value = 5 }}]\nnpc = [{{ id = 'n', merchant.sells = [{wares}] }}]"
        )
    };
    twins(&game("{ item = 'x', price = <5|4> }"), "free money");
    twins(&game("{ item = 'x', price = 5 }<|, { item = 'x', price = 6 }>"), "already sold here");
}

#[track_caller]
fn quest(keys: &str, reason: &str) {
    let game = "item = [{ id = 'bone', stack = 5 }, { id = 'cap' }]\nmonster = [{ id = 'rat' }]
        npc = [{ id = 'guard' }]
        quest = [{ id = 'first', giver = 'guard', tasks = [{ kill = 'rat' }] },";
    twins(&format!("{game} {{ id = 'q', {keys} }}]"), reason);
}

#[test]
fn a_quest_names_only_what_exists() {
    let tasks = "tasks = [{ kill = 'rat' }]";
    quest(&format!("giver = '<guard|rat>', {tasks}"), "there is no npc `rat`");
    quest(&format!("<giver = 'guard', |>{tasks}"), "`quest` needs the key `giver`");
    quest("giver = 'guard', tasks = [{ kill = '<rat|cap>' }]", "there is no monster `cap`");
    quest("giver = 'guard', tasks = [{ bring = '<cap|rat>' }]", "there is no item `rat`");
    for (keys, reason) in [
        ("after = ['<first|last>']", "there is no quest `last`"),
        ("reward.items = [{ item = '<cap|hat>' }]", "there is no item `hat`"),
        ("reward.items = [{ item = 'bone', count = <5|6> }]", "a slot holds from 1 to 5 of `bone`"),
    ] {
        quest(&format!("giver = 'guard', {tasks}, {keys}"), reason);
    }
}

#[test]
fn a_quest_can_be_done() {
    for (tasks, reason) in [
        ("<{ kill = 'rat' }|>", "a quest needs a task"),
        ("{ <kill = 'rat', |>count = 2 }", "needs one of `kill`, `bring`"),
        ("{ kill = 'rat'<|, bring = 'cap'> }", "needs one of `kill`, `bring`"),
        ("{ kill = 'rat', count = <1|0> }", "must be from 1 to"),
        ("{ bring = 'cap' }, { bring = '<bone|cap>' }", "the same as an earlier task"),
        ("{ bring = 'cap', count = 20 }, { bring = 'bone', count = <20|21> }", "needs 25 slots"),
    ] {
        quest(&format!("giver = 'guard', tasks = [{tasks}]"), reason);
    }
    let rest = "giver = 'guard', tasks = [{ kill = 'rat' }]";
    quest(&format!("{rest}, after = ['<first|q>']"), "leads back to this quest");
    let ring = format!(
        "npc = [{{ id = 'guard' }}]\nmonster = [{{ id = 'rat' }}]\n{TWO_LANDS}
        quest = [{{ id = 'a', after = ['b'], {rest} }}, {{ id = 'b', after = ['a'], {rest} }}]"
    );
    assert_eq!(parse(&ring).unwrap_err().total(), 2);
}

#[test]
fn a_model_is_inside_the_content_folder() {
    for outside in ["../rat.glb", "/rat.glb", "c:rat.glb", r"a\rat.glb"] {
        monster(&format!("look.model.file = '<a/rat.glb|{outside}>'"), "inside the content folder");
    }
}

#[test]
fn a_name_is_short_and_printable() {
    monster(r#"name = "Rat<|\u001b>""#, "must not hold control characters");
    monster(&format!("name = '{}<|é>'", "é".repeat(32)), "takes 66 bytes, and the most is 64");
}

#[test]
fn a_table_holds_a_limited_count_of_rows() {
    let lands: String = (0..64).map(|index| format!("{{ id = 'l{index}' }},")).collect();
    twins(&format!("land = [{lands}<|{{ id = 'more' }}>]"), "has 65 entries, and the most is 64");
}
