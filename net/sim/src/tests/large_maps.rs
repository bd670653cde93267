//! The largest maps that content may have, on their way to clients, journals and the mirror.

use net_proto::link::MOST_MESSAGE_BYTES;
use net_proto::{Credentials, Proof};
use waystone_core::content::{Heightmap, Map};
use waystone_core::{Atlas, Content, Length, Rng, Scope, Tick, codec};
use waystone_replay::{Journal, verify};

use super::name;
use super::standby::{lose_host, plays_at};
use crate::invariants::converge;
use crate::network::LinkConditions;
use crate::sim::Sim;

/// Four lands of 512 by 512 tiles, with heights and three layers of noise, which does not compress.
fn largest(seed: u64) -> Content {
    let lands = (0..4).map(|number| format!("[[land]]\nid = \"l{number}\"\n"));
    let tiles = (0..255).map(|number| format!("[[tile]]\nid = \"t{number}\"\n"));
    let text =
        String::from_iter(["world.start = \"l0\"\n".into()].into_iter().chain(lands).chain(tiles));
    let (mut content, mut rng) = (waystone_content::parse(&text).unwrap(), Rng::new(seed, 0));
    let mut noise = |side: u32| Vec::from_iter((0..side * side).map(|_| rng.bits() as u8));
    for land in content.lands.values_mut() {
        let (mut map, mut heights) = (Map::default(), Heightmap::default());
        (heights.columns, heights.greys) = (Heightmap::MOST_PIXELS, noise(Heightmap::MOST_PIXELS));
        (map.tile, map.columns, map.rows) = (Length::metres(1), Map::MOST_TILES, Map::MOST_TILES);
        [map.floors, map.walls, map.roofs] = [Map::MOST_TILES; 3].map(&mut noise);
        (map.palette, map.heights) = (content.tiles.keys().copied().collect(), Some(heights));
        land.map = Some(map);
    }
    content
}

#[test]
fn the_largest_maps_reach_a_client_the_journal_and_a_standby_and_so_does_a_reload_of_them() {
    let [first, second] = [1, 2].map(|seed| Atlas::new(1, largest(seed)).unwrap());
    let bytes = codec::encode(&**first.content()).len();
    assert!((3 << 20..MOST_MESSAGE_BYTES / 8).contains(&bytes));
    let mut sim = Sim::new(1, first).unwrap();
    sim.add_mirrored_world(1, Tick(500), 1);
    sim.run(3000);
    let credentials = Credentials { name: name("alice"), proof: Proof::Guest };
    sim.add_player(0, credentials, LinkConditions::steady(75, 1));
    let plays = |sim: &mut Sim, atlas: &Atlas| {
        let view = sim.client(0).view(Scope::Zone);
        view.is_some_and(|view| view.island.content().lands == atlas.content().lands)
    };
    let began = sim.env.now;
    sim.within(30_000, |sim| sim.client(0).view(Scope::Zone).is_some());
    println!("{bytes} bytes of content took {:?}", sim.env.now - began);

    assert!(sim.world().reload(second.clone()).unwrap());
    let old = sim.client(0).island().unwrap().clone();
    sim.within(30_000, |sim| !std::sync::Arc::ptr_eq(sim.client(0).island().unwrap(), &old));
    assert_eq!(sim.client(0).stats().reconnects, 0);
    lose_host(&mut sim, 0);
    sim.within(6000, |sim| plays_at(sim, 0, 1));
    converge(&mut sim).unwrap();
    assert!(plays(&mut sim, &second));
    let mut hash = None;
    let journal = Journal::on(sim.hosts[1].disk.clone());
    verify(&journal, |world| hash = Some(world.atlas().content_hash())).unwrap();
    assert_eq!(hash, Some(second.content_hash()));
}
