//! The default game's numbers and ground.

use std::ops::Range;
use std::sync::Arc;

use waystone_content::{default_game, default_game_under, parse};
use waystone_core::content::{Item, LandKind, Stat, Weapon, WornSlot};
use waystone_core::{Angle, Atlas, Length, Point, Ratio, Rules, Ticks};

fn id<T: std::str::FromStr<Err: std::fmt::Debug>>(text: &str) -> T {
    text.parse().unwrap()
}

fn weapon(damage: u32, reach_mm: i32, swing_ms: u32, lands_ms: u32) -> Weapon {
    let mut weapon = Weapon::default();
    (weapon.damage, weapon.reach) = (damage, Length::millimetres(reach_mm));
    [weapon.swing, weapon.lands] = [swing_ms, lands_ms].map(Ticks::from_millis);
    weapon
}

#[test]
fn the_worlds_and_players_numbers_are_also_the_loaders_defaults() {
    let (game, bare) = (default_game(), parse("land = [{ id = 'meadows' }]").unwrap());
    assert_eq!(game.world, bare.world);
    let world = &game.world;
    assert_eq!([world.gate_reach, world.gate_exit, world.npc_reach], [1, 3, 4].map(Length::metres));
    let times = [world.copy_kept, world.shield_refill, world.chat_interval];
    assert_eq!(times.map(Ticks::to_millis), [300_000, 8_000, 2_000]);
    assert_eq!((world.party_size, world.chat_burst), (5, 5));
    for player in [game.player, bare.player] {
        assert_eq!([player.pace.walk, player.pace.run], [1_800, 3_100].map(Length::millimetres));
        assert_eq!((player.health, player.health_per_level, player.shield), (100, 20, 20));
        assert_eq!((player.damage_per_level, player.experience_per_level), (5, 100));
        assert_eq!(player.respawn_wait.to_millis(), 10_000);
    }
}

#[test]
fn there_are_two_open_lands_and_two_dungeons_joined_by_gates() {
    let game = default_game();
    let lands = ["meadows", "ashlands", "crypt"].map(|land| &game.lands[&id(land)]);
    assert_eq!(lands.map(|land| land.offset), [0, 1000, 2000]);
    assert_eq!(lands.map(|land| land.kind), [LandKind::Open, LandKind::Open, LandKind::Dungeon]);
    let [meadows, _, crypt] = lands;
    assert!(meadows.relief.wading > Length::ZERO && crypt.relief.wading == Length::ZERO);
    assert_eq!([crypt.look.fog_near, crypt.look.fog_far], [20, 90].map(Length::metres));
    assert_eq!(crypt.look.glow, Ratio(600));
    let ways = game
        .gates
        .values()
        .map(|gate| format!("{} {} to {}", gate.land, gate.at, game.gates[&gate.twin].land));
    let expected = [
        "ashlands (0, -10) to meadows",
        "crypt (0, -10) to meadows",
        "meadows (0, -10) to ashlands",
        "meadows (12, 0) to crypt",
        "meadows (0, 42) to tomb",
        "tomb (0, 31) to meadows",
    ];
    assert_eq!(Vec::from_iter(ways), expected);
}

#[test]
fn there_are_three_kinds_of_skeleton() {
    let game = default_game();
    for (kind, land, numbers, damage, [sight, leash], fixed, camps) in [
        ("skeleton", "meadows", (1, 50, 50), 5, [3, 4], 3, 8),
        ("ash_skeleton", "ashlands", (2, 80, 90), 8, [3, 4], 3, 8),
        ("crypt_skeleton", "crypt", (3, 120, 150), 11, [5, 6], 0, 12),
    ] {
        let (home, kind) = ((id(kind), id(land)), &game.monsters[&id(kind)]);
        assert_eq!((kind.level, kind.health, kind.experience), numbers);
        assert_eq!(kind.attack, weapon(damage, 1_200, 900, 650));
        assert_eq!([kind.sight, kind.leash, kind.wander], [sight, leash, 3].map(Length::metres));
        let times = [kind.rest_min, kind.rest_max, kind.respawn];
        assert_eq!(times.map(Ticks::to_millis), [2_000, 6_000, 10_000]);
        assert_eq!(game.spawns.iter().filter(|row| (row.monster, row.land) == home).count(), fixed);
        let rows = game.camps.iter().filter(|row| (row.monster, row.land) == home);
        assert_eq!(Vec::from_iter(rows.map(|row| (row.count, row.size))), [(camps, 3)]);
    }
}

#[test]
fn there_are_four_skills_and_a_trainer_for_all_but_thrust() {
    let game = default_game();
    let skills = ["thrust", "kick", "second_wind", "whirlwind"].map(|name| &game.skills[&id(name)]);
    assert_eq!(skills.map(|skill| skill.level), [1, 2, 3, 4]);
    assert_eq!(skills.map(|skill| skill.innate), [true, false, false, false]);
    assert_eq!(skills.map(|skill| skill.cooldown.to_millis()), [8_000, 6_000, 30_000, 12_000]);
    assert_eq!(skills.map(|skill| skill.damage), [Some(35), Some(10), None, Some(25)]);
    assert_eq!(skills.map(|skill| skill.area), [false, false, false, true]);
    let [thrust, kick, second_wind, whirlwind] = skills;
    let reaches = [thrust.reach, kick.reach, whirlwind.reach];
    assert_eq!(reaches, [2_400, 1_400, 2_500].map(Length::millimetres));
    assert_eq!((kick.knockback, second_wind.heal), (Some(Length::metres(3)), Some(40)));
    assert_eq!(game.npcs[&id("trainer")].trainer, ["kick", "second_wind", "whirlwind"].map(id));
}

#[test]
fn the_npcs_stand_round_the_middles() {
    let game = default_game();
    let kinds = ["guard", "ash_warden", "merchant", "healer"].map(|kind| &game.npcs[&id(kind)]);
    assert_eq!(kinds.map(|kind| kind.look.radius), [600, 700, 500, 400].map(Length::millimetres));
    assert!(kinds.iter().all(|kind| !kind.talk.is_empty()));
    assert!(kinds[2].merchant.is_some() && kinds[3].healer.is_some());
    let places = |kind| {
        let rows = game.npc_spawns.iter().filter(|row| row.npc == id(kind));
        Vec::from_iter(rows.map(|row| (row.land.0.as_str(), row.at, row.yaw)))
    };
    let both = |x, yaw| ["meadows", "ashlands"].map(|land| (land, Point::metres(x, 0), yaw));
    assert_eq!(places("merchant"), both(-6, Angle::EAST));
    assert_eq!(places("healer"), both(6, Angle::WEST));
    let lands = ["guard", "ash_warden", "trainer"].map(|kind| places(kind)[0].0);
    assert_eq!(lands, ["meadows", "ashlands", "meadows"]);
}

#[test]
fn the_first_items_and_the_kit_have_their_numbers() {
    let game = default_game();
    let item = |name| &game.items[&id(name)];
    let worn = |Item { equip, .. }: &Item| {
        equip.clone().map(|equip| (equip.slot, Vec::from_iter(equip.modifiers))).unwrap()
    };
    assert_eq!(item("sword").weapon, Some(weapon(15, 1_600, 2_000, 900)));
    let potion = item("health_potion").on_use.as_ref().unwrap();
    assert_eq!((potion.heal, potion.cooldown.to_millis()), (40, 10_000));
    assert_eq!((item("health_potion").stack, item("bone").stack), (10, 50));
    assert_eq!(worn(item("leather_cap")), (WornSlot::Head, vec![(Stat::Armour, 1)]));
    let tunic = vec![(Stat::Health, 10), (Stat::Armour, 1)];
    assert_eq!(worn(item("leather_tunic")), (WornSlot::Body, tunic));
    assert_eq!(item("ash_blade").weapon, Some(weapon(20, 1_800, 2_000, 900)));
    let rolls =
        |id| Vec::from_iter(item(id).rolls.iter().map(|roll| (roll.stat, roll.min, roll.max)));
    assert_eq!(rolls("ash_blade"), [(Stat::Damage, 0, 5)]);
    assert_eq!(item("ash_blade").look.scale, Ratio(1_200));
    assert_eq!(worn(item("ash_buckler")), (WornSlot::OffHand, vec![(Stat::Armour, 1)]));
    assert_eq!(rolls("ash_buckler"), [(Stat::Armour, 0, 2)]);
    let kit = game.player.kit.iter().map(|row| (row.item.0.as_str(), row.count, row.worn));
    assert_eq!(Vec::from_iter(kit), [("sword", 1, true), ("health_potion", 3, false)]);
}

/// Also checks that nothing is left out, and that no leash covers where a player appears.
fn middles_gates_and_arrivals_are_connected(seeds: Range<u64>) {
    let game = Arc::new(default_game());
    for seed in seeds.map(|seed| seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)) {
        let atlas = Atlas::new(seed, Arc::clone(&game)).unwrap();
        assert_eq!(atlas.warnings().next(), None);
        for island in atlas.islands().filter(|island| island.id() != id("tomb")) {
            let ring = (0..360).map(|yaw| Angle::degrees(yaw).step(game.world.gate_exit));
            let gates = island.gates().iter().map(|gate| gate.at);
            let arrivals = gates.clone().flat_map(|gate| ring.clone().map(move |step| gate + step));
            let monsters = (1..=island.monster_count()).map(waystone_core::MonsterId);
            let monsters = Vec::from_iter(monsters.map(|id| island.monster(id).unwrap()));
            let fixed = game.spawns.iter().filter(|row| row.land == island.id()).count();
            assert_eq!(
                monsters.len() - fixed,
                if island.is_dungeon() { 36 } else { 24 },
                "seed {seed}"
            );
            for place in arrivals.chain(gates.clone()).chain([Point::MIDDLE]) {
                assert!(island.terrain().reachable(place), "seed {seed}: {place}");
                assert!(monsters.iter().all(|(home, kind)| !home.within(kind.leash, place)));
            }
            // `reachable` is the core's own claim, so walk each road too, a centimetre at a time.
            for place in gates.flat_map(|gate| (0..1_200).map(move |cm| gate.scaled(cm, 1_200))) {
                assert!(island.terrain().walkable(place), "seed {seed}: {place}");
            }
        }
    }
}

#[test]
fn middles_gates_and_arrivals_are_connected_for_50_seeds() {
    middles_gates_and_arrivals_are_connected(0..50);
}

#[test]
#[ignore = "slow: generates 4,000 islands"]
fn middles_gates_and_arrivals_are_connected_for_1000_seeds() {
    middles_gates_and_arrivals_are_connected(50..1_050);
}

#[test]
fn under_rules_1_the_game_is_the_first_releases_and_todays_keeps_all_of_it() {
    let (first, mut game) = (default_game_under(Rules::FIRST), default_game());
    assert_eq!(first.hash().to_string(), "9a6b6595c9e69c92");
    assert_eq!(default_game_under(Rules::LATEST), game);
    game.lands.values_mut().for_each(|land| land.map = None);
    game.npcs.values_mut().for_each(|npc| npc.look.holds.clear());
    macro_rules! keeps {
        ($($table:ident),+) => {$(
            first.$table.iter().for_each(|(id, row)| assert_eq!(&game.$table[id], row));
        )+};
    }
    keeps!(lands, gates, monsters, npcs, items, skills, quests);
    assert!(
        game.spawns.starts_with(&first.spawns) && game.npc_spawns.starts_with(&first.npc_spawns)
    );
    assert_eq!((game.camps, game.player), (first.camps, first.player));
}

#[test]
fn every_quest_leads_to_the_boss_and_nothing_is_out_of_reach() {
    let game = default_game();
    let (mut chain, mut next) = (vec![id("the_hollow_king")], 0);
    while let Some(quest) = chain.get(next).map(|id| &game.quests[id]) {
        chain.extend(&quest.after);
        next += 1;
    }
    assert!(game.quests.keys().all(|id| chain.contains(id)), "{chain:?}");
    assert_eq!(game.quests[&chain[0]].suggested_level(&game), 16);
    assert_eq!(game.quests[&id("ashes_to_ashes")].suggested_level(&game), 2);
    assert_eq!(waystone_content::warnings(&Atlas::new(1, game).unwrap()), [""; 0]);
}

#[test]
fn a_clearing_has_no_tree_and_no_camp() {
    let things_inside = |clearing: bool| {
        let game = format!(
            "land = [{{ id = 'wood', radius = 120, woods = 1 }}]
            monster = [{{ id = 'rat' }}]
            camps = [{{ monster = 'rat', count = 30, apart = 0 }}]
            prop = [{{ id = 'glade', size = [50, 50], clearing = {clearing}, look.shape = 'none' }}]
            prop_spawn = [{{ prop = 'glade', at = [45, 0] }}]"
        );
        let atlas = Atlas::new(1, parse(&game).unwrap()).unwrap();
        let island = atlas.islands().next().unwrap();
        let rect = island.props()[0].rect;
        let homes = (1..=island.monster_count())
            .map(|id| island.monster(waystone_core::MonsterId(id)).unwrap().0);
        let lines = (-24..24).map(|z| [21, 69].map(|x| Point::metres(x, z)));
        let blocked = lines.filter(|&[from, to]| !island.terrain().clear_line(from, to));
        [homes.filter(|&home| rect.contains(home)).count(), blocked.count()]
    };
    assert!(things_inside(false).iter().all(|&count| count > 0));
    assert_eq!(things_inside(true), [0, 0]);
}
