//! A client: logs in as a guest, says hello, and leaves once the world has answered.
//!
//! Start `net-server`, then run `cargo run -p net-udp --example greet [ADDRESS]`.

use std::sync::Arc;

use net_proto::{Credentials, MemoryCache, Notice, Proof, Status, TICK};
use net_udp::{Remote, resolve};
use waystone_core::{Channel, Command, Scope};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let server = resolve(&std::env::args().nth(1).unwrap_or("127.0.0.1:7777".into()))?;
    let guest = Credentials { name: "Greeter".parse()?, proof: Proof::Guest };
    let mut remote = Remote::connect(server, Some(guest), None, Arc::new(MemoryCache::default()))?;
    let mut has_spoken = false;
    loop {
        remote.poll();
        if let Status::Ended(why) = remote.client.status() {
            return Err(why.to_string().into());
        }
        if !has_spoken && let Some(view) = remote.client.view(Scope::Cells) {
            println!("in the {}, with {} units in view", view.island.land().name, view.units.len());
            remote.client.command(Command::Say(Channel::World, "Hello!".into()), remote.now());
            has_spoken = true;
        }
        while let Some(notice) = remote.client.poll_notice() {
            match notice {
                Notice::Denied(why) => return Err(why.reason.into()),
                Notice::Outcome(_, kind, outcome) => {
                    println!("{kind}: {outcome:?}");
                    remote.leave();
                    return Ok(());
                }
                _ => {}
            }
        }
        std::thread::sleep(TICK);
    }
}
