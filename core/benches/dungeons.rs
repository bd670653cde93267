//! What copies of the default game's Crypt cost: to make, to run, to keep stopped and to drop.
//!
//! Each copy holds one player, who walks to a camp and fights there.

#![expect(clippy::disallowed_types, clippy::disallowed_macros, reason = "it times and prints")]

mod meter;

use std::sync::Arc;

use waystone_core::{
    Angle, Atlas, Character, EventKind, Gait, Input, Intent, Length, MonsterId, PlayerId, Point,
    Realm, TICKS_PER_SECOND, UnitId,
};

fn main() {
    let mut content = waystone_content::default_game_under(waystone_core::Rules::FIRST);
    // The dead would leave the monsters nobody to fight.
    content.player.health = 1_000_000_000;
    let atlas = Atlas::new(1, content).unwrap();
    for copies in [0, 100, 1_000, 10_000] {
        report(&atlas, copies);
    }
}

fn report(atlas: &Arc<Atlas>, copies: u32) {
    let mut realm = Realm::new(Arc::clone(atlas));
    if copies == 0 {
        return println!("copies=0 us_per_tick={:.1}", meter::median(|| _ = realm.step(&[])));
    }
    let each = |total: f64| total / f64::from(copies);
    let players = || (1..=copies).map(PlayerId);

    // They join in the gate, so one tick makes every copy and the next puts them in.
    let joins = Vec::from_iter(players().map(|id| join_in_gate(atlas, id)));
    realm.step(&joins);
    assert_eq!(count(&realm, EventKind::CopyMade), copies);
    realm.step(&[]);
    let (_, bytes) = meter::weigh(|| realm.clone());

    walk_to_camp(&mut realm);
    let (mut ticks, mut hits) = (0, 0);
    let occupied = meter::median(|| {
        realm.step(&[]);
        (ticks, hits) = (ticks + 1, hits + count(&realm, EventKind::Hit));
    });
    assert!(hits > 0, "nobody fought in {ticks} ticks");

    realm.step(&Vec::from_iter(players().map(Input::Leave)));
    realm.step(&[]);
    let making = make_more(&mut realm.clone());
    let kept = atlas.content().world.copy_kept.0 - 2;
    let stopped = meter::once(|| (0..kept).for_each(|_| _ = realm.step(&[]))) / f64::from(kept);
    let before = realm.zones().count();
    let dropping = meter::once(|| _ = realm.step(&[]));
    assert_eq!(before - realm.zones().count(), copies as usize);

    println!(
        "copies={copies} us_to_make_one={making:.1} us_per_tick_occupied={occupied:.1} \
         us_per_tick_stopped={stopped:.1} us_to_drop_one={:.1} bytes_each={:.0}",
        each(dropping),
        each(bytes as f64),
    );
}

/// What each takes of the median tick in which 100 more players join, pass the gate and get a copy.
fn make_more(realm: &mut Realm) -> f64 {
    let mut ticks = [(); 5].map(|()| {
        let ids = (realm.next_player_id().0..).take(100).map(PlayerId);
        let joins = Vec::from_iter(ids.clone().map(|id| join_in_gate(realm.atlas(), id)));
        let tick = meter::once(|| _ = realm.step(&joins));
        assert_eq!(count(realm, EventKind::CopyMade), 100);
        realm.step(&Vec::from_iter(ids.map(Input::Leave)));
        tick
    });
    ticks.sort_by(f64::total_cmp);
    ticks[ticks.len() / 2] / 100.0
}

fn join_in_gate(atlas: &Atlas, id: PlayerId) -> Input {
    let land = atlas.content().world.start;
    let mut gates = atlas.island(land).unwrap().gates().iter();
    let gate = gates.find(|gate| atlas.island(gate.leads_to).unwrap().is_dungeon()).unwrap();
    let new = Character::new(format!("player{id}").parse().unwrap());
    Input::Join(id, Box::new(new.placed(land, gate.at)))
}

/// Leaves every player at the home of the monster nearest the middle, holding attack.
fn walk_to_camp(realm: &mut Realm) {
    let (first, players) = (PlayerId(1), realm.players().to_vec());
    let all = |intent| Vec::from_iter(players.iter().map(|&id| Input::Intent(id, intent)));
    let island = Arc::clone(realm.zone_of(first).unwrap().island());
    let homes = (1..=island.monster_count()).map(|id| island.monster(MonsterId(id)).unwrap().0);
    let camp = homes.min_by_key(|home| home.distance_squared(Point::MIDDLE)).unwrap();
    for _ in 0..60 * TICKS_PER_SECOND {
        let here = realm.zone_of(first).unwrap().unit(UnitId::Player(first)).unwrap().body.position;
        if here.within(Length::metres(1), camp) {
            realm.step(&all(Intent { gait: Gait::Still, heading: Angle::SOUTH, attack: true }));
            return;
        }
        realm.step(&all(Intent::going(Gait::Run, island.terrain().steer(here, camp))));
    }
    panic!("nobody reached the camp at {camp}");
}

fn count(realm: &Realm, kind: EventKind) -> u32 {
    realm.events().iter().filter(|happened| happened.event.kind() == kind).count() as u32
}
