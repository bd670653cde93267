//! What the protocol carries without knowing what it is.

use std::collections::BTreeMap;

use net_proto::Proof;
use waystone_core::bot::{Bot, Profile};
use waystone_core::content::Pace;
use waystone_core::{
    Angle, Atlas, ClassId, Edit, Entity, EntityClass, EntityId, Event, Gait, Intent, Length,
    Mobility, MonsterId, Point, Rng, Scope, Tick, Ticks, UnitId,
};
use waystone_kernel::tagged;

use crate::invariants::converge;
use crate::ms;
use crate::network::LinkConditions;
use crate::sim::Sim;

tagged! {
    /// A class that only this file knows.
    struct Banner {
        1 => motto: String,
        2 => raised: u32,
    }
}

impl EntityClass for Banner {
    const CLASS: ClassId = ClassId(777);
}

fn banners(sim: &mut Sim, player: usize) -> BTreeMap<u32, Banner> {
    let view = sim.client(player).view(Scope::Zone).unwrap();
    view.entities_of().map(|(entity, banner)| (entity.id().number, banner)).collect()
}

#[test]
fn a_new_class_of_entity_reaches_a_view_under_loss_in_parts_and_in_lockstep() {
    let mut sim = Sim::with_one_world();
    let players = [sim.guest("alice"), sim.guest_in_dungeon("bob")];
    players.iter().for_each(|&player| sim.players[player].set_link(LinkConditions::steady(50, 30)));
    let (mut rng, mut standing) = (Rng::new(1, 0), BTreeMap::new());
    for raised in 0..200 {
        let number = rng.below(20);
        let edit = if rng.below(4) == 0 && standing.remove(&number).is_some() {
            Edit::Remove(EntityId { class: Banner::CLASS, number })
        } else {
            let banner = Banner { motto: "!".repeat(rng.below(190) as usize), raised };
            let at = rng.point_near(Point::MIDDLE, Length::metres(60));
            let entity = Entity::new(number, at, &banner);
            standing.insert(number, banner);
            Edit::Place(entity)
        };
        players.iter().for_each(|&player| sim.edit(player, edit.clone()));
        sim.run(50);
    }
    assert!((10..20).contains(&standing.len()));
    sim.within(10_000, |sim| players.iter().all(|&player| banners(sim, player) == standing));
}

/// A player round whom more goes on than their allowance covers.
fn in_a_crowd() -> (Sim, usize) {
    let mut sim = Sim::with_one_world();
    let alice = sim.guest("alice");
    for number in 1..=40 {
        let bot = Bot::new(Profile::Twitch, 1, "bot", number).unwrap();
        sim.add_bot(0, bot, Proof::Guest, LinkConditions::steady(20, 0));
    }
    sim.run(12_000);
    (sim, alice)
}

#[test]
fn a_crowd_does_not_starve_a_large_entity_that_is_far_away() {
    let (mut sim, alice) = in_a_crowd();
    let banner = Banner { motto: "!".repeat(190), raised: 1 };
    sim.edit(alice, Edit::Place(Entity::new(1, Point::metres(60, 60), &banner)));
    sim.within(3000, |sim| !banners(sim, alice).is_empty());
}

#[test]
fn entities_within_44_m_do_not_wait_behind_a_crowd() {
    let (mut sim, alice) = in_a_crowd();
    for number in 0..3 {
        let banner = Banner { motto: "!".repeat(40), raised: 1 };
        sim.edit(alice, Edit::Place(Entity::new(number, Point::metres(36, 0), &banner)));
    }
    // The rest of this tick, and the way there.
    sim.within(65, |sim| banners(sim, alice).len() == 3);
}

#[test]
fn a_change_of_speed_costs_one_correction_and_others_see_it_exactly() {
    let mut sim = Sim::with_one_world();
    let (alice, bob) = (sim.guest("alice"), sim.guest("bob"));
    sim.players[alice].set_link(LinkConditions::steady(75, 0));
    sim.players[bob].set_link(LinkConditions::steady(50, 20));
    sim.run(3000);
    let id = UnitId::Player(sim.id(alice));
    sim.client(alice).set_intent(Intent::going(Gait::Run, Angle::WEST));
    sim.run(500);
    for metres in [Some(1), Some(0), Some(6), None] {
        let mobility = metres.map(|metres| {
            let mut pace = Pace::default();
            pace.run = Length::metres(metres);
            Mobility::at(pace)
        });
        let before = sim.client(alice).stats().corrections;
        sim.edit(alice, Edit::SetMobility(id, mobility));
        sim.run(1000);
        let mut compared = 0;
        sim.run_until(ms(1000), |sim| {
            let (tick, view) = sim.client(bob).confirmed_view(Scope::Zone).unwrap();
            let mut body = view.unit(id).unwrap().body;
            let now = sim.realm().tick();
            view.mobility(id).advance(&mut body, now.since(tick), now, view.terrain());
            assert_eq!(body, sim.unit(alice).body);
            compared += 1;
            false
        })
        .unwrap();
        assert!(compared > 10);
        assert_eq!(sim.client(alice).stats().corrections - before, 1, "at {metres:?} m/s");
    }
}

#[test]
fn a_spawned_monster_comes_into_view_under_its_kind_and_goes() {
    let mut sim = Sim::with_one_world();
    let alice = sim.guest("alice");
    sim.players[alice].set_link(LinkConditions::steady(50, 30));
    let id = MonsterId(sim.client(alice).island().unwrap().monster_count() + 1);
    let name = |sim: &mut Sim| {
        let view = sim.client(alice).view(Scope::Zone).unwrap();
        view.unit(UnitId::Monster(id)).map(|unit| view.name(unit).to_owned())
    };
    sim.edit(alice, Edit::Spawn("ash_skeleton".parse().unwrap(), Point::metres(-5, 0)));
    sim.within(3000, |sim| name(sim).as_deref() == Some("Ash Skeleton"));
    sim.edit(alice, Edit::Despawn(id));
    sim.within(3000, |sim| name(sim).is_none());
    sim.players[alice].set_link(LinkConditions::steady(10, 0));
    converge(&mut sim).unwrap();
}

#[test]
fn a_players_own_blows_and_levels_reach_them_once_each_under_loss_and_load_shedding() {
    let mut sim = Sim::with_one_world();
    let alice = sim.guest_in_a_fight("alice");
    let (me, told) = (Some(sim.id(alice)), sim.events(alice).count());
    let is_hers = |event: &&Event| event.participants().contains(&me);
    let mut happened = Vec::from_iter(sim.events(alice).take(told).filter(is_hers).cloned());
    sim.players[alice].set_link(LinkConditions::steady(50, 20));
    sim.world().server().set_load_shedding(8);
    sim.client(alice).set_intent(Intent { attack: true, ..Intent::default() });
    let end = sim.env.now + ms(40_000);
    while sim.env.now < end {
        sim.step(|_, world| {
            let events = world.realm().events().iter().map(|happened| &happened.event);
            happened.extend(events.filter(is_hers).cloned());
        })
        .unwrap();
    }
    sim.run(3000);
    assert!(
        happened.len() > 20 && happened.iter().any(|event| matches!(event, Event::Levelled { .. }))
    );
    let heard = sim.events(alice).filter(is_hers).take(happened.len());
    assert_eq!(Vec::from_iter(heard.cloned()), happened);
}

#[test]
fn a_blow_on_the_tick_that_a_zone_empties_still_reaches_its_player() {
    let mut content = waystone_content::default_game();
    content.player.kit.clear();
    let blow = &mut content.player.unarmed;
    (blow.damage, blow.reach, blow.swing, blow.lands) = (1, Length::metres(32), Ticks(1), Ticks(1));
    let mut sim = Sim::new(1, Atlas::new(1, content).unwrap()).unwrap();
    sim.add_host(1, Tick(0));
    sim.place("alice", Point::metres(0, -6));
    let alice = sim.guest("alice");
    sim.client(alice).set_intent(Intent { attack: true, ..Intent::going(Gait::Run, Angle::NORTH) });
    let mut last_blow = None;
    while last_blow.is_none() && sim.env.now < ms(10_000) {
        sim.step(|_, world| {
            let mut events = world.realm().events().iter().map(|happened| &happened.event);
            if events.clone().any(|event| matches!(event, Event::Travelled { .. })) {
                last_blow = Some(events.find(|event| matches!(event, Event::Hit { .. })).cloned());
            }
        })
        .unwrap();
    }
    let last_blow = last_blow.flatten().expect("she strikes on every tick");
    sim.within(1000, |sim| sim.events(alice).any(|event| *event == last_blow));
}
