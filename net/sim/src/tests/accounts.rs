use net_proto::{Notice, Outcome, Password, Proof, Status, Token};
use net_server::engine::Moderation;
use net_store::SanctionKind;
use waystone_core::inventory::Place;
use waystone_core::{Command, Scope, Tick};

use super::{name, say};
use crate::sim::Sim;

fn register(password: &str) -> Proof {
    Proof::Register(Password(password.into()))
}

fn password(password: &str) -> Proof {
    Proof::Password(Password(password.into()))
}

fn potions(sim: &mut Sim, player: usize) -> u32 {
    let me = sim.client(player).view(Scope::Zone).unwrap().me.unwrap();
    me.sheet.bag.get(Place::Bag(0)).map_or(0, |stack| stack.count)
}

const DRINK: Command = Command::Destroy { place: Place::Bag(0), count: 1 };

#[test]
fn an_account_is_opened_by_its_password_alone() {
    let mut sim = Sim::with_one_world();
    let alice = sim.log_in(0, "Alice", register("open sesame")).unwrap();
    sim.client(alice).leave();
    for (who, proof, reason) in [
        ("alice", Proof::Guest, "that name belongs to an account: log in with its password"),
        ("ALICE", register("another one"), "that name is taken"),
        ("Alice", password("open sesamE"), "wrong password"),
        ("Alice", Proof::Resume(Token([0; 32])), "the session has ended: log in again"),
        ("bob", password("open sesame"), "no account has that name"),
        ("bob", register("short"), "a password needs at least 8 characters"),
    ] {
        assert_eq!(sim.log_in(0, who, proof).unwrap_err(), reason);
    }
    sim.log_in(0, "aLiCe", password("open sesame")).unwrap();
    assert!(sim.realm().player_named(name("Alice")).is_some());
}

#[test]
fn guesses_at_a_password_are_limited() {
    let mut sim = Sim::with_one_world();
    sim.log_in(0, "alice", register("open sesame")).unwrap();
    for _ in 0..5 {
        assert_eq!(sim.log_in(0, "alice", password("not the one")).unwrap_err(), "wrong password");
    }
    assert!(
        sim.log_in(0, "alice", password("open sesame"))
            .unwrap_err()
            .starts_with("too many attempts")
    );
}

#[test]
fn a_second_login_replaces_an_account_but_not_a_guest() {
    let mut sim = Sim::with_one_world();
    let (first, guest) =
        (sim.log_in(0, "alice", register("open sesame")).unwrap(), sim.guest("bob"));
    sim.log_in(0, "alice", password("open sesame")).unwrap();
    assert_eq!(sim.ending(first), "you logged in somewhere else");
    for spelling in ["bob", "BOB"] {
        assert_eq!(
            sim.log_in(0, spelling, Proof::Guest).unwrap_err(),
            "someone is playing under that name"
        );
    }
    assert_eq!(sim.order(guest, say("still me")), Outcome::Done);
    assert_eq!(sim.realm().players().len(), 2);
}

#[test]
fn where_guests_may_not_play_the_bot_token_still_gets_in() {
    let mut sim = Sim::with_one_world();
    (sim.hosts[0].settings.guests, sim.hosts[0].settings.bot_token) = (false, Some(Token([7; 32])));
    assert_eq!(
        sim.log_in(0, "bob", Proof::Guest).unwrap_err(),
        "this world takes no guests: register or log in"
    );
    sim.log_in(0, "bob", Proof::Resume(Token([8; 32]))).unwrap_err();
    sim.log_in(0, "bob", Proof::Resume(Token([7; 32]))).unwrap();
}

#[test]
fn a_full_world_refuses_joins_with_its_cap_and_keeps_its_players() {
    let mut sim = Sim::with_one_world();
    sim.hosts[0].settings.max_players = 2;
    let (alice, bob) = (sim.guest("alice"), sim.guest("bob"));
    assert_eq!(
        sim.log_in(0, "carol", Proof::Guest).unwrap_err(),
        "this world is full: it takes 2 players"
    );
    sim.kill(100);
    sim.run(2000);
    assert_eq!(sim.order(alice, say("back")), Outcome::Done);
    sim.client(bob).leave();
    sim.run(200);
    sim.guest("carol");
}

#[test]
fn logging_straight_back_in_finds_what_was_left_however_slow_the_store() {
    for gap_ms in [0, 30, 60, 120, 250, 500] {
        let mut sim = Sim::with_one_world();
        sim.env.slowest_ms = 200;
        let alice = sim.log_in(0, "alice", register("open sesame")).unwrap();
        assert_eq!(sim.order(alice, DRINK), Outcome::Done);
        sim.client(alice).leave();
        sim.run(gap_ms);
        let again = sim.log_in(0, "alice", password("open sesame")).unwrap();
        assert_eq!(potions(&mut sim, again), 2);
    }
}

#[test]
fn a_character_is_in_one_world_at_a_time_and_takes_its_bag_along() {
    let mut sim = Sim::with_one_world();
    sim.add_host(2, Tick(0));
    let alice = sim.guest("alice");
    sim.order(alice, DRINK);
    assert_eq!(
        sim.log_in(1, "alice", Proof::Guest).unwrap_err(),
        "that character is still in world \"world1\""
    );
    sim.run(4100);
    sim.client(1).list_worlds();
    sim.run(200);
    let Some(Notice::Worlds(worlds)) = sim.players[1].notices.last() else { panic!() };
    let listed = Vec::from_iter(
        worlds.iter().map(|world| (&*world.name, &*world.address, world.players, world.here)),
    );
    assert_eq!(listed, [("world1", "192.0.2.1:1", 1, false), ("world2", "192.0.2.1:2", 0, true)]);
    sim.client(alice).leave();
    sim.run(600);
    let moved = sim.log_in(1, "alice", Proof::Guest).unwrap();
    assert_eq!(potions(&mut sim, moved), 2);
}

#[test]
fn a_kick_ends_a_stay_and_a_ban_holds_in_every_world_until_it_is_lifted() {
    let mut sim = Sim::with_one_world();
    sim.add_host(2, Tick(0));
    let (alice, bob) = (sim.guest("alice"), sim.log_in(1, "bob", Proof::Guest).unwrap());
    sim.moderate("alice", Moderation::Kick);
    assert_eq!(sim.ending(alice), "an operator removed you");
    sim.guest("alice");
    sim.moderate("bob", Moderation::Impose(SanctionKind::Ban, None));
    sim.run(2100);
    assert_eq!(
        sim.client(bob).status(),
        Status::Ended(net_proto::Ending::Farewell(net_proto::Farewell::Banned))
    );
    sim.run(500);
    assert_eq!(sim.log_in(0, "bob", Proof::Guest).unwrap_err(), "that name is banned");
    sim.moderate("bob", Moderation::Lift(SanctionKind::Ban));
    sim.guest("bob");
}
