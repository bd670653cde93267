//! An operator's orders, through crashes and outages.

use net_proto::{Outcome, Password, Proof};
use net_server::engine::{Action, Moderation, Order, OrderError, OrderId, Past, Report};
use net_store::SanctionKind::{Ban, Mute};
use waystone_core::content::Prize;
use waystone_core::{Attribution, Character, Event, Intervention, Refusal, Rules, Tick};
use waystone_replay::audit;

use super::{name, say};
use crate::ms;
use crate::sim::Sim;

fn gold(count: u64) -> Action {
    Action::Intervene(Intervention::Give(Prize::Gold, count))
}

const ERASE: Action = Action::Intervene(Intervention::Erase);

impl Sim {
    pub(super) fn begin(&mut self, who: &str, action: Action) -> OrderId {
        self.world().order(Order::new(name(who), action, Attribution::new("sam", "ticket 7")))
    }

    pub(super) fn moderate(&mut self, who: &str, moderation: Moderation) {
        self.begin(who, Action::Moderate(moderation));
    }

    pub(super) fn await_order(&mut self, id: OrderId) -> Result<Report, OrderError> {
        let mut outcome = None;
        self.within(5000, |sim| {
            outcome = sim.world().poll_order().filter(|(of, _)| *of == id);
            outcome.is_some()
        });
        outcome.unwrap().1
    }

    pub(super) fn operate(&mut self, who: &str, action: Action) -> Result<Report, OrderError> {
        let id = self.begin(who, action);
        self.await_order(id)
    }

    fn shown(&mut self, who: &str) -> Result<Character, OrderError> {
        let Report::Shown(_, character) = self.operate(who, Action::Show)? else { panic!() };
        Ok(*character.unwrap())
    }

    pub(super) fn log_out(&mut self, player: usize) {
        self.client(player).leave();
        self.run(1000);
    }

    pub(super) fn restart(&mut self) {
        self.hosts[0].power_fails = true;
        self.kill(100);
        self.within(3000, |sim| sim.hosts[0].process.is_some());
    }

    fn holds_nobody(&mut self) -> bool {
        self.env.store.characters().unwrap().iter().all(|row| row.held_by.is_none())
    }

    pub(super) fn assert_books_balance(&mut self) {
        self.run(1000);
        assert_eq!(audit(&self.journal(), |_| {}).unwrap().findings, []);
    }

    fn notices(&self, player: usize) -> Vec<&str> {
        let texts = self.events(player).filter_map(|event| match event {
            Event::Announced { text } => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }
}

/// A world with slow workers, in which Alice has played and left.
fn after_alice() -> Sim {
    let mut sim = Sim::with_one_world();
    let alice = sim.log_in(0, "Alice", Proof::Register(Password("open sesame".into()))).unwrap();
    sim.log_out(alice);
    sim.env.slowest_ms = 40;
    sim
}

/// Gives an order, and cuts the power after so long. Returns whether it had been answered.
fn crash_during(sim: &mut Sim, action: Action, after_ms: u32) -> bool {
    sim.begin("alice", action);
    let answered = sim.run_until(ms(after_ms), |sim| {
        sim.world().poll_order().is_some_and(|(_, outcome)| outcome.is_ok())
    });
    sim.restart();
    sim.run(500);
    assert!(sim.holds_nobody(), "after {after_ms} ms");
    answered.unwrap()
}

#[test]
fn an_offline_gift_is_made_once_or_not_at_all_wherever_the_power_fails() {
    let (mut sim, mut has, mut seen) = (after_alice(), 0, Vec::new());
    for after_ms in (0..900).step_by(30) {
        let answered = crash_during(&mut sim, gold(5), after_ms);
        let now = sim.shown("alice").unwrap().sheet.gold;
        assert!(now == has + 5 || now == has && !answered, "after {after_ms} ms");
        seen.push((answered, now > std::mem::replace(&mut has, now)));
    }
    assert!(seen.contains(&(false, false)) && seen.contains(&(true, true)));
    sim.assert_books_balance();
}

#[test]
fn a_gift_is_not_answered_until_it_is_on_disk() {
    let mut sim = Sim::with_one_world();
    sim.guest("alice");
    sim.hosts[0].process.as_mut().unwrap().disk_due = sim.env.now + ms(2000);
    let gift = sim.begin("alice", gold(5));
    sim.run(1900);
    assert!(sim.world().poll_order().is_none());
    sim.await_order(gift).unwrap();
}

#[test]
fn an_erasure_is_whole_or_not_made_wherever_the_power_fails() {
    let mut seen = Vec::new();
    for after_ms in (0..1200).step_by(60) {
        let mut sim = after_alice();
        let before = sim.shown("alice").unwrap().sheet;
        let answered = crash_during(&mut sim, ERASE, after_ms);
        sim.restart();
        let found = sim.shown("alice").map(|character| character.sheet);
        seen.push((answered, found.is_ok()));
        match found {
            Ok(sheet) => assert!(sheet == before && !answered, "after {after_ms} ms"),
            Err(error) => {
                assert_eq!(error, OrderError::Unknown(name("alice")));
                sim.guest("Alice");
            }
        }
        sim.assert_books_balance();
    }
    assert!(seen.contains(&(false, true)) && seen.contains(&(true, false)), "{seen:?}");
}

#[test]
fn an_erased_player_is_put_out_and_their_past_is_not_the_next_owners() {
    let mut sim = Sim::with_one_world();
    let alice = sim.guest("alice");
    sim.operate("alice", gold(9)).unwrap();
    let then = sim.realm().tick();
    let past = Past::new(then, then, sim.shown("alice").unwrap().sheet);
    sim.operate("ALICE", ERASE).unwrap();
    assert_eq!(sim.ending(alice), "an operator removed you");
    assert_eq!(sim.env.store.characters().unwrap(), []);

    sim.guest("alice");
    let refusal = sim.operate("alice", Action::Restore(past)).unwrap_err();
    assert!(matches!(refusal, OrderError::ErasedSince(..)), "{refusal}");
    assert_eq!(sim.shown("alice").unwrap().sheet.gold, 0);
    sim.assert_books_balance();
}

#[test]
fn gifts_that_race_each_other_and_a_login_all_arrive() {
    for wait_ms in (0..200).step_by(25) {
        let mut sim = after_alice();
        let login = Proof::Password(Password("open sesame".into()));
        let credentials = net_proto::Credentials { name: name("alice"), proof: login };
        sim.add_player(0, credentials, crate::network::LinkConditions::steady(10, 0));
        sim.run(wait_ms);
        for count in [1, 10, 100] {
            sim.begin("alice", gold(count));
        }
        sim.run(4000);
        assert_eq!(std::iter::from_fn(|| sim.world().poll_order()?.1.ok()).count(), 3);
        assert!(sim.players[1].is_playing());
        assert_eq!(sim.shown("alice").unwrap().sheet.gold, 111);
        sim.assert_books_balance();
    }
}

#[test]
fn a_character_in_another_world_is_not_changed_from_this_one() {
    let mut sim = Sim::with_one_world();
    sim.add_host(2, Tick(0));
    sim.log_in(1, "bob", Proof::Guest).unwrap();
    let password = net_store::password::Password::new("open sesame").unwrap();
    for action in [gold(1), ERASE, Action::Moderate(Moderation::SetPassword(password))] {
        let refusal = sim.operate("bob", action).unwrap_err();
        assert_eq!(refusal, OrderError::HeldBy(name("bob"), "world2".into()));
    }
    assert_eq!(sim.operate("eve", gold(1)).unwrap_err(), OrderError::Unknown(name("eve")));
    assert_eq!(sim.env.store.characters().unwrap().len(), 1);
}

#[test]
fn with_the_store_away_an_order_fails_and_is_not_carried_out_later() {
    let mut sim = after_alice();
    sim.guest("bob");
    let ban = || Action::Moderate(Moderation::Impose(Ban, None));
    sim.env.store_down_until = sim.env.now + ms(3000);
    // The ban waits behind the claim, so the store has not seen it.
    let (_, waiting) = (sim.begin("alice", gold(1)), sim.begin("alice", ban()));
    assert_eq!(sim.await_order(waiting).unwrap_err(), OrderError::Unconfirmed);
    for (who, action) in [("alice", ban()), ("alice", gold(1)), ("bob", ERASE)] {
        assert_eq!(sim.operate(who, action).unwrap_err(), OrderError::StoreAway);
    }
    sim.operate("bob", gold(2)).unwrap();

    sim.run(4000);
    assert_eq!(sim.env.store.sanctions().unwrap(), []);
    assert_eq!(sim.env.store.characters().unwrap()[0].held_by, None);
    assert_eq!(["alice", "bob"].map(|who| sim.shown(who).unwrap().sheet.gold), [0, 2]);
}

#[test]
fn a_mute_holds_in_every_world_and_through_a_restart_until_it_ends() {
    let mut sim = Sim::with_one_world();
    sim.add_host(2, Tick(0));
    let (alice, bob) = (sim.guest("alice"), sim.log_in(1, "bob", Proof::Guest).unwrap());
    sim.operate("bob", Action::Moderate(Moderation::Impose(Mute, None))).unwrap();
    sim.operate("alice", Action::Moderate(Moderation::Impose(Mute, Some(ms(20_000))))).unwrap();
    assert_eq!(sim.order(alice, say("buy gold")), Outcome::Refused(Refusal::Muted));
    assert_eq!(sim.notices(alice), ["An operator has muted you for another 1 min: ticket 7"]);
    let whisper = waystone_core::Command::Whisper("bob".parse().unwrap(), "buy gold".into());
    assert_eq!(sim.order(alice, whisper), Outcome::Refused(Refusal::Muted));
    sim.restart();
    sim.run(6000);
    for player in [alice, bob] {
        assert_eq!(sim.order(player, say("buy gold")), Outcome::Refused(Refusal::Muted));
    }
    sim.operate("bob", Action::Moderate(Moderation::Lift(Mute))).unwrap();
    sim.run(14_000);
    for player in [alice, bob] {
        assert_eq!(sim.order(player, say("sorry")), Outcome::Done);
    }
}

#[test]
fn a_timed_ban_lasts_through_a_restart_and_then_ends() {
    let mut sim = Sim::with_one_world();
    let alice = sim.guest("alice");
    sim.operate("alice", Action::Moderate(Moderation::Impose(Ban, Some(ms(8000))))).unwrap();
    assert_eq!(sim.ending(alice), "you are banned");
    sim.restart();
    let denial = sim.log_in(0, "alice", Proof::Guest).unwrap_err();
    assert_eq!(denial, "that name is banned for another 1 min");
    sim.run(8000);
    sim.guest("alice");
}

#[test]
fn a_player_in_a_dungeon_is_changed_there_unless_its_clients_may_be_old() {
    for rules in [Rules::FIRST, Rules::LATEST] {
        let mut sim = Sim::with_one_world();
        sim.hosts[0].options.rules = rules;
        let alice = sim.guest_in_dungeon("alice");
        sim.operate("alice", gold(3)).unwrap();
        sim.operate("alice", Action::Moderate(Moderation::Impose(Mute, None))).unwrap();
        sim.run(3000);
        let view = sim.client(alice).view(waystone_core::Scope::Zone).unwrap();
        let (refusal, stays) = match rules {
            Rules::FIRST => (Refusal::NothingToSay, false),
            _ => (Refusal::Muted, true),
        };
        assert_eq!((view.island.is_dungeon(), view.me.unwrap().sheet.gold), (stays, 3));
        assert_eq!(sim.order(alice, say("hello")), Outcome::Refused(refusal));
        assert_eq!(sim.notices(alice), ["An operator has muted you: ticket 7"]);
    }
}
