//! Downloads of models, icons and sounds, and what they cost play.

use std::sync::Arc;
use std::time::Duration;

use net_proto::{Asset, AssetLibrary, Proof};
use waystone_core::bot::{Bot, Profile};
use waystone_core::{Angle, Command, Gait, Intent, Rng, Tick};

use super::stage::bare;
use crate::ms;
use crate::network::LinkConditions;
use crate::sim::Sim;

/// More than any line brings in twenty seconds.
const LARGE: usize = 9 << 20;

fn noise(seed: u64, size: usize) -> Vec<u8> {
    let mut rng = Rng::new(seed, 0);
    (0..size).map(|_| rng.bits() as u8).collect()
}

impl Sim {
    fn serve_files(&mut self, files: &[&[u8]]) {
        let named =
            files.iter().enumerate().map(|(name, bytes)| (name.to_string(), bytes.to_vec()));
        let library = Arc::new(AssetLibrary::new(self.atlas.content(), named));
        self.world().set_assets(library);
    }

    /// Has a player fetch whatever is listed, and returns a file that has just come.
    fn download(&mut self, player: usize) -> Option<Vec<u8>> {
        let downloads = self.client(player).downloads();
        downloads.subscribe();
        if let Some(manifest) = downloads.poll_manifest().cloned() {
            downloads.fetch(manifest.files().values().copied());
        }
        downloads.poll_file().map(|(_, bytes)| bytes.unwrap())
    }

    fn await_file(&mut self, player: usize) -> Vec<u8> {
        let mut file = None;
        self.within(20_000, |sim| {
            file = sim.download(player);
            file.is_some()
        });
        file.unwrap()
    }

    /// Downloads until no more than `left` bytes are still to come.
    fn download_part(&mut self, player: usize, left: usize) {
        self.within(20_000, |sim| {
            assert_eq!(sim.download(player), None);
            (1..=left).contains(&sim.client(player).downloads().bytes_left())
        });
    }

    fn bytes_in(&self, player: usize) -> u64 {
        self.players[player].remote.traffic().received
    }
}

/// How twenty seconds of play went for one player. Times are in milliseconds.
#[derive(Debug, Default, PartialEq)]
struct Play {
    /// The age of their newest tick: the median, and the 99th percentile.
    lag: [u128; 2],
    /// The same, of the time until a command's outcome.
    answers: [u128; 2],
    corrections: u64,
    /// All that they received, and how much of that was the file.
    kilobytes_per_second: [u64; 2],
}

/// Two players run about and give commands, while the first downloads or does not.
fn play(link: LinkConditions, is_downloading: bool) -> [Play; 2] {
    let mut sim = Sim::staged(1, "");
    let players = ["alice", "bob"].map(|who| sim.guest(who));
    players.iter().for_each(|&player| sim.players[player].set_link(link));
    sim.serve_files(&[&noise(1, LARGE)]);
    sim.run(3000);
    let before = players.map(|it| (sim.bytes_in(it), sim.client(it).stats().corrections));
    let (mut lags, mut answers) = ([vec![], vec![]], [vec![], vec![]]);
    let mut awaited = [None, None];
    sim.run_until(ms(20_000), |sim| {
        if is_downloading {
            sim.download(0);
        }
        for player in players {
            let now = sim.players[player].now;
            let mut intent = Intent::default();
            (intent.gait, intent.heading) = (Gait::Run, Angle::degrees(now.as_secs() as i32 * 90));
            sim.client(player).set_intent(intent);
            lags[player].push(sim.client(player).world_age(now).unwrap());
            match awaited[player] {
                Some((ticket, sent)) if sim.outcome(player, ticket).is_some() => {
                    answers[player].push(now - sent);
                    awaited[player] = None;
                }
                Some(_) => {}
                None => awaited[player] = Some((sim.send(player, Command::Respawn), now)),
            }
        }
        false
    })
    .unwrap();
    let percentiles = |times: &mut Vec<Duration>| {
        times.sort();
        [50, 99].map(|share| times[times.len() * share / 100].as_millis())
    };
    players.map(|player| Play {
        lag: percentiles(&mut lags[player]),
        answers: percentiles(&mut answers[player]),
        corrections: sim.client(player).stats().corrections - before[player].1,
        kilobytes_per_second: {
            let left = sim.client(player).downloads().bytes_left();
            let come = if left == 0 { 0 } else { (LARGE - left) as u64 };
            [sim.bytes_in(player) - before[player].0, come].map(|bytes| bytes / 20_000)
        },
    })
}

/// The downloader's play without the download, and with it. The other player's must not differ.
fn compare(link: LinkConditions) -> (Play, Play) {
    let ([calm, other], [busy, other_meanwhile]) = (play(link, false), play(link, true));
    println!("{link:?}\nwithout {calm:?}\nwith    {busy:?}\nother   {other:?}");
    assert_eq!(other, other_meanwhile);
    assert!(busy.corrections <= calm.corrections + 1, "{calm:?} {busy:?}");
    (calm, busy)
}

#[test]
fn a_download_on_a_good_line_delays_nothing() {
    let (calm, busy) = compare(LinkConditions::steady(75, 0));
    assert!((200..450).contains(&busy.kilobytes_per_second[1]), "{busy:?}");
    // The round trip has grown since the login, and that must not have everything sent twice.
    assert!(busy.kilobytes_per_second[0] < busy.kilobytes_per_second[1] * 11 / 10, "{busy:?}");
    assert!(busy.lag == calm.lag && busy.answers[1] <= calm.answers[1] + 10, "{calm:?} {busy:?}");
}

#[test]
fn a_download_with_loss_delays_answers_by_a_resend_and_movement_not_at_all() {
    let (calm, busy) = compare(LinkConditions::steady(75, 5));
    assert!(busy.kilobytes_per_second[1] > 30, "{busy:?}");
    assert!(busy.lag[0] <= calm.lag[0] + 10 && busy.lag[1] <= calm.lag[1] + 50, "{busy:?}");
    assert!(busy.answers[0] <= calm.answers[0] + 300, "{calm:?} {busy:?}");
}

#[test]
fn a_download_on_a_slow_line_keeps_its_queue_short() {
    let link = LinkConditions { bytes_per_second: Some(64_000), ..LinkConditions::steady(25, 0) };
    let (calm, busy) = compare(link);
    assert!(busy.kilobytes_per_second[1] > 40, "{busy:?}");
    assert!(busy.lag[1] <= calm.lag[1] + 200, "{calm:?} {busy:?}");
}

#[test]
fn files_of_any_size_arrive_whole_over_a_bad_link_and_a_bot_is_sent_none() {
    let mut sim = Sim::staged(1, "");
    let alice = sim.guest("alice");
    let link = LinkConditions::steady(40, 10);
    sim.players[alice].set_link(LinkConditions { jitter_ms: 60, duplicate_percent: 5, ..link });
    sim.add_bot(0, Bot::new(Profile::Crowd, 1, "bot", 1).unwrap(), Proof::Guest, link);
    let files = [1, 4095, 4096, 4097, 8192, 100_000].map(|size| noise(2, size));
    sim.serve_files(&files.each_ref().map(Vec::as_slice));
    assert!(files.iter().all(|file| sim.await_file(alice) == *file));
    assert!(sim.players[1].is_playing() && sim.bytes_in(1) < 20_000, "{}", sim.bytes_in(1));
}

#[test]
fn a_download_goes_on_where_it_was_on_a_standby() {
    let mut sim = Sim::new(1, bare(1, "")).unwrap();
    sim.add_mirrored_world(1, Tick(0), 1);
    let (alice, file) = (sim.guest("alice"), noise(3, 1_000_000));
    sim.within(5000, |sim| !sim.client(alice).standbys().is_empty());
    sim.serve_files(&[&file]);
    sim.download_part(alice, 300_000);
    sim.hosts[0].start_at = None;
    sim.kill(0);
    sim.within(10_000, |sim| sim.hosts[1].process.is_some());
    sim.serve_files(&[&file]);
    let before = sim.bytes_in(alice);
    assert!(sim.await_file(alice) == file);
    assert!(sim.client(alice).stats().reconnects == 1 && sim.bytes_in(alice) - before < 400_000);
}

#[test]
fn a_file_that_changes_on_its_way_is_dropped_for_the_new_one() {
    let mut sim = Sim::staged(1, "");
    let (alice, old, new) = (sim.guest("alice"), noise(4, 500_000), noise(5, 50_000));
    sim.serve_files(&[&old]);
    sim.download_part(alice, 400_000);
    sim.serve_files(&[&new]);
    assert_eq!(Asset::of(&sim.await_file(alice)), Asset::of(&new));

    // It changes back before the client has heard of either change.
    sim.serve_files(&[&old]);
    sim.download_part(alice, 400_000);
    sim.players[alice].frozen_until = sim.env.now + ms(500);
    sim.serve_files(&[&new]);
    sim.run(200);
    sim.serve_files(&[&old]);
    assert_eq!(Asset::of(&sim.await_file(alice)), Asset::of(&old));
}
