//! Players who say a line to the whole world as often as the rules allow.

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use net_proto::{Credentials, MemoryCache, Notice, Proof, TICK};
use net_udp::Remote;
use waystone_core::{Channel, Command, Event};

const LINE: &str = "Selling a bronze sword and two bone shields, by the well, at a fair price.";

/// Talks for `time`, and reports how many lines a second were said, and how many a player heard.
pub(crate) fn talk(server: SocketAddr, count: u32, time: Duration) {
    let (cache, began) = (Arc::new(MemoryCache::default()), Instant::now());
    let connect = |number: u32| {
        let name = format!("talker{number}").parse().unwrap();
        let credentials = Some(Credentials { name, proof: Proof::Guest });
        let mut remote = Remote::connect(server, credentials, None, cache.clone()).unwrap();
        remote.client.set_light(true);
        (remote, TICK * number)
    };
    let (mut talkers, mut said, mut heard) = (Vec::from_iter((1..=count).map(connect)), 0, 0);
    while began.elapsed() < time {
        for (remote, due) in &mut talkers {
            let (now, client) = (remote.now(), &mut remote.client);
            if let Some(island) = client.island().filter(|_| *due <= now) {
                *due = now + TICK * island.content().world.chat_interval.0;
                client.command(Command::Say(Channel::World, LINE.into()), now);
                said += 1;
            }
            while let Some(notice) = client.poll_notice() {
                heard += u32::from(matches!(notice, Notice::Event(Event::Said { .. })));
            }
            remote.poll();
        }
        thread::sleep(TICK / 2);
    }
    talkers.iter_mut().for_each(|(remote, _)| remote.leave());
    let [said, heard] = [said, heard / count].map(|lines| f64::from(lines) / time.as_secs_f64());
    eprintln!("{count} talkers said {said:.1} lines a second, and each heard {heard:.1}");
}
