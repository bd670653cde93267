//! Trade between players.

use waystone_core::content::WornSlot;
use waystone_core::inventory::Place;
use waystone_core::{Command, EventKind, Input, PlayerId, Refusal, Trade};

use crate::world::{ANN, BOB, World, count, m, mm, refusals};

fn offer(slots: &[(u8, u32)], gold: u64) -> Command {
    let items = slots.iter().map(|&(slot, count)| (Place::Bag(slot), count)).collect();
    Command::TradeOffer { items, gold }
}

fn trade(world: &World, player: PlayerId) -> Option<Trade> {
    world.field().interactions(player).unwrap().trade
}

fn accept(world: &World) -> Command {
    Command::TradeAccept(trade(world, ANN).unwrap().version)
}

/// Ann offers 4 of her 10 bones and her blade, for 6 of Bob's 20 gold. Ann has accepted.
fn agreed_by_ann() -> World {
    let mut world = World::new("spawn = [{ monster = 'reaper', at = [0, 20] }]");
    world.join_armed("ann", m(0, 16));
    world.join("bob", m(1, 16));
    for (player, item, count) in
        [(ANN, "bone", 10), (ANN, "blade", 1), (BOB, "gold", 20), (BOB, "cap", 1)]
    {
        world.give(player, item, count);
    }
    world.tell(ANN, Command::TradeAsk(BOB)).unwrap();
    assert_eq!(
        (trade(&world, ANN), world.field().interactions(BOB).unwrap().asked_by),
        (None, Some(ANN))
    );
    world.tell(BOB, Command::TradeAsk(ANN)).unwrap();
    world.tell(ANN, offer(&[(0, 4), (1, 0)], 0)).unwrap();
    world.tell(BOB, offer(&[], 6)).unwrap();
    world.tell(ANN, accept(&world)).unwrap();
    world
}

/// Bones, blades and gold.
fn goods(world: &World) -> [[u64; 3]; 2] {
    [ANN, BOB].map(|who| [world.has(who, "bone"), world.has(who, "blade"), world.sheet(who).gold])
}

const BEFORE: [[u64; 3]; 2] = [[10, 1, 0], [0, 0, 20]];
const AFTER: [[u64; 3]; 2] = [[6, 0, 6], [4, 1, 14]];

#[test]
fn a_trade_happens_once_both_accept_and_only_once_however_often_they_do() {
    let mut world = agreed_by_ann();
    world.tell(ANN, accept(&world)).unwrap();
    assert_eq!(goods(&world), BEFORE);
    let accepts = [BOB, ANN].repeat(50).into_iter().map(|who| Input::Command(who, accept(&world)));
    assert_eq!(refusals(&world.step(Vec::from_iter(accepts))), [Refusal::NotTrading; 99]);
    assert_eq!(goods(&world), AFTER);
}

#[test]
fn a_change_to_either_offer_or_bag_clears_both_acceptances() {
    let shuffle = Command::Move { from: Place::Bag(0), to: Place::Bag(9), count: 1 };
    for (who, change) in
        [(ANN, offer(&[(0, 1)], 0)), (BOB, offer(&[], 5)), (ANN, shuffle.clone()), (BOB, shuffle)]
    {
        let mut world = agreed_by_ann();
        let stale = accept(&world);
        let events = world.step([Input::Command(who, change), Input::Command(BOB, stale)]);
        assert_eq!(refusals(&events), [Refusal::OfferChanged]);
        world.tell(BOB, accept(&world)).unwrap();
        assert_eq!(goods(&world), BEFORE);
        assert_eq!(count(&world.tell(ANN, accept(&world)).unwrap(), EventKind::Traded), 1);
    }
}

#[test]
fn an_item_that_leaves_its_slot_leaves_the_offer_even_if_its_like_takes_its_place() {
    let mut world = agreed_by_ann();
    world.give(ANN, "blade", 1);
    world.tell(ANN, Command::Move { from: Place::Bag(2), to: Place::Bag(1), count: 0 }).unwrap();
    let offered = trade(&world, BOB).unwrap().theirs.items;
    assert_eq!(Vec::from_iter(offered.iter().map(|(place, _)| *place)), [Place::Bag(0)]);
}

#[test]
fn a_trade_happens_whole_or_not_at_all() {
    for (caps, outcome, held) in [(22, Err(Refusal::NoRoomForTrade), BEFORE), (21, Ok(()), AFTER)] {
        let mut world = agreed_by_ann();
        world.give(BOB, "cap", caps);
        world.tell(ANN, accept(&world)).unwrap();
        assert_eq!((world.tell(BOB, accept(&world)).map(drop), goods(&world)), (outcome, held));
    }
}

#[test]
fn two_full_bags_can_swap() {
    let mut world = agreed_by_ann();
    world.give(ANN, "cap", 22);
    world.give(BOB, "tunic", 23);
    world.step([ANN, BOB].map(|player| Input::Command(player, offer(&[(1, 0)], 0))));
    world.step([ANN, BOB].map(|player| Input::Command(player, accept(&world))));
    assert_eq!((world.has(ANN, "tunic"), world.has(BOB, "blade")), (1, 1));
}

#[test]
fn an_offer_holds_only_what_is_in_the_bag_and_the_purse() {
    let mut world = agreed_by_ann();
    let worn = Command::TradeOffer { items: vec![(Place::Worn(WornSlot::MainHand), 1)], gold: 0 };
    assert_eq!(world.tell(ANN, worn), Err(Refusal::BadOffer));
    assert_eq!(world.tell(ANN, offer(&[(1, 1), (1, 1)], 0)), Err(Refusal::BadOffer));
    assert_eq!(world.tell(ANN, offer(&[(5, 1)], 0)), Err(Refusal::EmptyPlace(Place::Bag(5))));
    assert_eq!(world.tell(BOB, offer(&[], 21)), Err(Refusal::TooPoor { price: 21 }));
    world.tell(BOB, accept(&world)).unwrap();
    assert_eq!(goods(&world), AFTER);
}

#[test]
fn a_trade_is_between_two_players_in_reach() {
    let mut world = World::new("world.trade_reach = 5");
    let [ann, near, far, other] = [("ann", 0), ("near", 5_000), ("far", 5_001), ("other", 0)]
        .map(|(name, z)| world.join(name, mm(0, z)));
    assert_eq!(world.tell(ann, Command::TradeAsk(far)), Err(Refusal::TooFar));
    assert_eq!(world.tell(ann, Command::TradeAsk(ann)), Err(Refusal::Yourself));
    assert_eq!(world.tell(ann, Command::TradeAsk(PlayerId(9))), Err(Refusal::NoSuchPlayer));
    world.tell(ann, Command::TradeAsk(near)).unwrap();
    world.tell(near, Command::TradeAsk(ann)).unwrap();
    assert_eq!(world.tell(other, Command::TradeAsk(ann)), Err(Refusal::AlreadyTrading));
}

#[test]
fn a_trade_ends_with_nothing_passed_when_one_side_cancels_walks_off_dies_or_logs_out() {
    let endings: [fn(&mut World) -> Vec<waystone_core::Event>; 4] = [
        |world| world.tell(ANN, Command::TradeCancel).unwrap(),
        |world| world.run_to(ANN, m(0, 10)),
        |world| world.run_to(ANN, m(0, 20)),
        |world| world.step([Input::Leave(ANN)]),
    ];
    for ending in endings {
        let mut world = agreed_by_ann();
        let late = accept(&world);
        assert_eq!(count(&ending(&mut world), EventKind::TradeEnded), 1);
        assert_eq!(world.tell(BOB, late), Err(Refusal::NotTrading));
        assert_eq!(world.sheet(BOB).gold, 20);
    }
}
