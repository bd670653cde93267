//! Clients find whichever server has their world.

mod cluster;
mod sockets;

use net_proto::link::{LinkEnd, SecretKey};
use net_proto::{Ending, MOST_STANDBYS, Notice, Outcome, Presence, Status};
use waystone_core::{Channel, Command};

use self::cluster::{Cluster, KEY, address, new_realm};

const OTHER_KEY: SecretKey = SecretKey([8; 32]);

#[test]
fn two_hundred_clients_play_on_a_standby_within_a_second_of_its_first_answer() {
    let mut cluster = Cluster::new(200, &[2]);
    let realm = cluster.kill(1);
    cluster.run(3200);
    cluster.start(2, KEY, realm, &[]);
    cluster.run(800);
    assert!(cluster.all_play_at(2));
    assert_eq!(cluster.host(2).server.population(), 200);
    assert!(cluster.remotes.iter().all(|remote| remote.client.stats().reconnects == 1));
}

#[test]
fn a_client_follows_its_world_from_host_to_host_however_long_each_takes() {
    let mut cluster = Cluster::new(1, &[5, 2]);
    for (from, wait, to, next) in [(1, 500, 2, 3), (2, 3900, 3, 1), (3, 30_000, 1, 2), (1, 0, 2, 3)]
    {
        let realm = cluster.kill(from);
        cluster.run(wait);
        cluster.start(to, KEY, realm, &[next]);
        cluster.run(2000);
        assert!(cluster.all_play_at(to), "from {from} to {to}");
        assert_eq!(cluster.client().standbys(), [address(next).to_string()]);
    }
}

#[test]
fn a_command_that_the_lost_host_never_heard_is_done_once_by_the_standby() {
    let mut cluster = Cluster::new(1, &[2]);
    let realm = cluster.kill(1);
    let say = Command::Say(Channel::World, "hello".into());
    let ticket = cluster.client().command(say, std::time::Duration::from_secs(1));
    cluster.start(2, KEY, realm, &[]);
    cluster.run(3000);
    let outcomes = std::iter::from_fn(|| cluster.client().poll_notice()).filter_map(|notice| {
        assert!(!matches!(notice, Notice::Worlds(_)), "standbys are not the lobby's list");
        if let Notice::Outcome(ticket, _, outcome) = notice {
            Some((ticket, outcome))
        } else {
            None
        }
    });
    assert_eq!(Vec::from_iter(outcomes), [(ticket, Outcome::Done)]);
    let realm = &cluster.host(2).realm;
    assert_eq!(realm.commands_given(realm.players()[0]), Some(1));
}

#[test]
fn a_client_leaves_a_server_that_keeps_its_links_alive_but_has_stopped_ticking() {
    let mut cluster = Cluster::new(1, &[2]);
    cluster.host(1).is_hung = true;
    cluster.run(10_000);
    let realm = cluster.host(1).realm.clone();
    cluster.start(2, KEY, realm, &[]);
    cluster.run(1000);
    assert!(cluster.all_play_at(2));
}

#[test]
fn a_change_of_standbys_does_not_wait_for_the_disk_and_is_bounded() {
    let mut cluster = Cluster::new(1, &[2]);
    cluster.host(1).disk_is_stalled = true;
    cluster.client().command(Command::Respawn, std::time::Duration::from_secs(1));
    cluster.run(500);
    assert!(cluster.host(1).server.is_holding());
    let many = Vec::from_iter((10..30).map(|port| address(port).to_string()));
    cluster.host(1).server.set_standbys([vec!["x".repeat(300)], many.clone()].concat());
    cluster.run(100);
    assert_eq!(cluster.client().standbys(), &many[..MOST_STANDBYS]);
    cluster.host(1).server.set_standbys(many);
    assert_eq!(cluster.host(1).server.take_parcels(), []);
    cluster.set_standbys(1, &[]);
    cluster.run(100);
    assert_eq!(cluster.client().standbys(), [""; 0]);
}

#[test]
fn a_bad_line_keeps_its_link_whatever_the_standbys_say_short_of_a_welcome() {
    let mut cluster = Cluster::new(1, &[2, 3, 4]);
    cluster.start(2, KEY, new_realm(), &[]);
    cluster.host(2).server.suspend();
    cluster.start(3, OTHER_KEY, new_realm(), &[]);
    cluster.wires.borrow_mut().cut.insert(address(1));
    cluster.run(4500);
    cluster.wires.borrow_mut().cut.clear();
    cluster.run(2000);
    assert!(cluster.all_play_at(1));
    assert_eq!(cluster.client().stats().reconnects, 0);
    let probed = cluster.wires.borrow_mut().sent_to.split_off(&address(2));
    assert!((2..=4).all(|port| probed.contains_key(&address(port))));
    cluster.run(2000);
    assert!((2..=4).all(|port| !cluster.wires.borrow().sent_to.contains_key(&address(port))));
}

#[test]
fn a_client_is_not_replaced_by_its_own_login_at_another_address_of_its_server() {
    let mut cluster = Cluster::new(1, &[101]);
    // With no disk, the new link's welcome comes after the old link's farewell.
    cluster.host(1).disk_is_stalled = true;
    cluster.run(3000);
    cluster.host(1).disk_is_stalled = false;
    cluster.run(3000);
    assert!(cluster.all_play_at(1) || cluster.all_play_at(101));
    assert!(cluster.client().stats().reconnects > 0);
}

#[test]
fn another_key_ends_a_client_only_when_no_address_is_left() {
    let refused = Status::Ended(Ending::Link(LinkEnd::OtherKey(OTHER_KEY.public())));
    let replaced = |standbys: &[u16]| {
        let mut cluster = Cluster::new(1, standbys);
        let realm = cluster.kill(1);
        [1, 2].into_iter().for_each(|port| cluster.start(port, OTHER_KEY, new_realm(), &[]));
        cluster.run(2000);
        (cluster, realm)
    };
    assert_eq!(replaced(&[]).0.client().status(), refused);
    assert_eq!(replaced(&[2]).0.client().status(), refused);

    let (mut cluster, realm) = replaced(&[2, 3]);
    cluster.run(20_000);
    cluster.start(3, KEY, realm, &[]);
    cluster.run(1000);
    assert!(cluster.all_play_at(3));

    let (mut cluster, _) = replaced(&[2, 3]);
    cluster.run(60_000);
    assert_eq!(cluster.client().status(), refused);
}

#[test]
fn a_client_gives_up_after_a_minute_in_which_nothing_answers() {
    let mut cluster = Cluster::new(1, &[2]);
    cluster.kill(1);
    cluster.run(64_000);
    assert_eq!(cluster.client().status(), Status::Reconnecting);
    cluster.run(2000);
    assert_eq!(cluster.client().status(), Status::Ended(Ending::Unreachable));
}

#[test]
fn clients_wait_gently_for_a_suspended_server_and_characters_linger_from_its_return() {
    let mut cluster = Cluster::new(2, &[2]);
    cluster.host(1).server.suspend();
    cluster.remotes.pop();
    cluster.run(10_000);
    cluster.wires.borrow_mut().sent_to.clear();
    for _ in 0..700 {
        cluster.host(1).server.suspend();
        cluster.run(1000);
        assert_eq!(cluster.client().status(), Status::Reconnecting);
    }
    let hellos = cluster.wires.borrow().sent_to[&address(2)];
    assert!((600..800).contains(&hellos), "{hellos}");

    cluster.resume(1);
    cluster.run(1500);
    assert!(cluster.all_play_at(1));
    let absent = "guest1".parse().unwrap();
    cluster.run(28_000);
    cluster.resume(1);
    assert_eq!(cluster.host(1).server.presence(absent), Some(Presence::Lingering));
    cluster.run(1000);
    assert_eq!(cluster.host(1).server.presence(absent), None);
}

#[test]
fn clients_of_a_suspended_server_move_to_the_standby_that_takes_over() {
    let mut cluster = Cluster::new(3, &[2]);
    cluster.host(1).server.suspend();
    cluster.run(100_000);
    let realm = cluster.host(1).realm.clone();
    cluster.start(2, KEY, realm, &[]);
    cluster.run(2000);
    assert!(cluster.all_play_at(2));
}
