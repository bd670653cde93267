//! Gathering, crafting, building and taking down, through crashes, failovers and an operator's orders.

use net_server::engine::{Action, OrderError, Past, Report, SiteId};
use waystone_core::{Command, Intervention, Point, StructureId, Tick};

use super::name;
use super::stage::bare;
use super::standby::lose_host;
use super::yard::{USE_FIRST_PROP, build, yard};
use crate::invariants::converge;
use crate::ms;
use crate::sim::Sim;

/// What a client shows: its planks, its clubs, and how many structures.
type Shown = (u64, u64, usize);

/// Alice has built one palisade, and stands by an oak.
const BEFORE: Shown = (96, 0, 1);

/// Each job, what is shown once it is done, and about how long it takes.
fn jobs() -> [(Command, Shown, u32); 4] {
    [
        (USE_FIRST_PROP, (103, 0, 1), 400),
        (Command::Craft("club".parse().unwrap()), (93, 1, 1), 400),
        (build("hut", Point::metres(14, 0)), (86, 0, 2), 400),
        (Command::Dismantle(StructureId(1)), (98, 0, 0), 0),
    ]
}

fn workshop(is_mirrored: bool) -> (Sim, usize) {
    let mut sim = Sim::new(1, bare(1, &yard(&[("oak", [10.0, -1.5], [1.0, 1.0])]))).unwrap();
    if is_mirrored {
        sim.add_mirrored_world(1, Tick(0), 1);
        sim.run(3000);
    } else {
        sim.add_host(1, Tick(0));
    }
    let alice = sim.builder("alice", Point::metres(10, 0));
    sim.act(alice, build("palisade", Point::metres(10, 4)));
    sim.within(500, |sim| shown(sim, alice) == BEFORE);
    (sim, alice)
}

fn shown(sim: &mut Sim, player: usize) -> Shown {
    (sim.holds(player, "plank"), sim.holds(player, "club"), sim.structures_seen(player).len())
}

/// Ends the server at each moment round the end of each job, with a disk and a store that lag.
/// `end` returns as the next server starts.
fn interrupt_each_job(is_mirrored: bool, end: impl Fn(&mut Sim)) {
    for (command, after, takes_ms) in jobs() {
        let (mut unconfirmed, mut confirmed) = (0, 0);
        for wait_ms in (takes_ms.max(50) - 50..takes_ms + 500).step_by(50) {
            let (mut sim, alice) = workshop(is_mirrored);
            sim.env.slowest_ms = 120;
            sim.send(alice, command.clone());
            sim.run(wait_ms);
            let was_shown = shown(&mut sim, alice);
            unconfirmed += u32::from(was_shown == BEFORE);
            confirmed += u32::from(was_shown == after);
            end(&mut sim);
            // Before its first tick, the next server has each thing that was shown to have changed.
            let (id, structures) = (sim.id(alice), sim.owners().len());
            let bag = sim.realm().character(id).unwrap().sheet.bag;
            let [planks, clubs] = ["plank", "club"].map(|item| bag.count(item.parse().unwrap()));
            let is_kept = [BEFORE.0, planks].contains(&was_shown.0)
                && [BEFORE.1, clubs].contains(&was_shown.1)
                && [BEFORE.2, structures].contains(&was_shown.2);
            assert!(is_kept, "{was_shown:?} was shown {wait_ms} ms into {command:?}");
            sim.run(2500);
            converge(&mut sim).unwrap();
            // A command that was lost is sent again, and work that was begun goes on.
            assert_eq!(shown(&mut sim, alice), after, "{command:?} after {wait_ms} ms");
            let serving = sim.hosts.iter().find(|host| host.process.is_some()).unwrap();
            let journal = waystone_replay::Journal::on(serving.disk.clone());
            assert!(waystone_replay::audit(&journal, |_| {}).unwrap().balanced());
        }
        assert!(unconfirmed > 0 && confirmed > 0, "{command:?}: {unconfirmed} and {confirmed}");
    }
}

#[test]
fn each_job_is_done_once_whenever_the_power_fails() {
    interrupt_each_job(false, Sim::restart);
}

#[test]
fn each_job_is_done_once_whenever_the_host_is_lost() {
    interrupt_each_job(true, |sim| {
        lose_host(sim, 0);
        sim.within(6000, |sim| sim.hosts[1].process.is_some());
    });
}

#[test]
fn nothing_of_a_job_is_shown_until_it_is_on_disk_and_in_the_mirror() {
    for ((command, after, _), is_mirrored) in
        [false, true].map(|it| jobs().map(|job| (job, it))).concat()
    {
        let (mut sim, alice) = workshop(is_mirrored);
        let (bob, until) = (sim.guest("bob"), sim.env.now + ms(1500));
        sim.run(200);
        match is_mirrored {
            true => (sim.env.store_down_until, sim.env.answers_lost_until) = (until, ms(0)),
            false => sim.hosts[0].process.as_mut().unwrap().disk_due = until,
        }
        let events = sim.events(alice).count();
        sim.send(alice, command.clone());
        sim.run(1200);
        assert_eq!(sim.owners().len(), after.2);
        let has =
            (shown(&mut sim, alice), sim.structures_seen(bob).len(), sim.events(alice).count());
        assert_eq!(has, (BEFORE, 1, events), "{command:?}");
        sim.run(600);
        assert_eq!((shown(&mut sim, alice), sim.structures_seen(bob).len()), (after, after.2));
    }
}

#[test]
fn structures_outlast_a_clean_stop_and_a_handover_but_not_a_lost_folder_with_no_mirror() {
    let (mut sim, alice) = workshop(false);
    for starts in [2, 3] {
        if starts == 2 {
            sim.world().drain()
        } else {
            sim.world().halt()
        }
        sim.within(3000, |sim| sim.hosts[0].starts == starts);
        sim.run(2000);
        assert_eq!(shown(&mut sim, alice), BEFORE);
    }
    lose_host(&mut sim, 0);
    sim.add_host(1, Tick(0));
    sim.run(3000);
    converge(&mut sim).unwrap();
    assert_eq!((shown(&mut sim, alice), sim.owners().len()), ((96, 0, 0), 0));
}

#[test]
fn with_a_mirror_structures_outlast_every_folder() {
    let (mut sim, _) = workshop(true);
    (0..2).for_each(|host| lose_host(&mut sim, host));
    sim.add_host_like(0).options.standby = false;
    sim.within(6000, |sim| sim.hosts[2].process.is_some());
    assert_eq!(sim.owners(), ["alice"]);
}

/// As [`workshop`], and Bob has built too.
fn neighbours() -> (Sim, usize, usize) {
    let (mut sim, alice) = workshop(false);
    sim.act(alice, build("post", Point::metres(14, 0)));
    let bob = sim.builder("bob", Point::metres(10, 10));
    sim.act(bob, build("post", Point::metres(14, 10)));
    (sim, alice, bob)
}

#[test]
fn erasing_a_character_demolishes_their_structures_online_or_not_even_if_the_power_then_fails() {
    for is_online in [true, false] {
        let (mut sim, alice, bob) = neighbours();
        if !is_online {
            sim.log_out(alice);
        }
        sim.operate("ALICE", Action::Intervene(Intervention::Erase)).unwrap();
        sim.restart();
        sim.run(2000);
        assert_eq!((sim.owners(), sim.structures_seen(bob).len()), (vec!["bob".into()], 1));
        sim.assert_books_balance();
    }
}

#[test]
fn an_operator_demolishes_one_structure_or_all_of_a_players_and_nobody_elses() {
    let (mut sim, alice, bob) = neighbours();
    sim.act(alice, build("post", Point::metres(6, 0)));
    sim.log_out(alice);
    let one = |number| Action::Demolish(Some(format!("field/{number}").parse::<SiteId>().unwrap()));
    assert_eq!(sim.operate("alice", one(3)).unwrap_err(), OrderError::NotBuilt(name("alice")));

    sim.hosts[0].process.as_mut().unwrap().disk_due = sim.env.now + ms(1000);
    let order = sim.begin("ALICE", one(2));
    sim.run(900);
    assert!(sim.world().poll_order().is_none() && sim.structures_seen(bob).len() == 4);
    let numbers = |report| match report {
        Ok(Report::Demolished(_, _, gone)) => Vec::from_iter(gone.iter().map(|it| it.id.number.0)),
        other => panic!("{other:?}"),
    };
    assert_eq!(numbers(sim.await_order(order)), [2]);
    sim.env.store_down_until = sim.env.now + ms(5000);
    sim.run(4000);
    assert_eq!(numbers(sim.operate("alice", Action::Demolish(None))), [1, 4]);
    sim.run(1000);
    sim.restart();
    assert_eq!(sim.owners(), ["bob"]);
    assert!(sim.operate("alice", Action::Demolish(None)).is_err());
    sim.assert_books_balance();
}

#[test]
fn restoring_a_character_leaves_their_structures_as_they_are() {
    let (mut sim, alice) = workshop(false);
    let (then, id) = (sim.realm().tick(), sim.id(alice));
    let past = Past::new(then, then, sim.realm().character(id).unwrap().sheet);
    sim.act(alice, build("post", Point::metres(14, 0)));
    sim.operate("alice", Action::Restore(past)).unwrap();
    sim.run(200);
    assert_eq!(shown(&mut sim, alice), (96, 0, 2));
}
