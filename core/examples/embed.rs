//! Embeds the world: joins a player, steps, rolls back, and reaches the same hash again.
//!
//! Run it with `cargo run -p waystone-core --example embed`.

#![expect(clippy::disallowed_macros, reason = "the core does no I/O, but its host does")]

use waystone_core::{Angle, Atlas, Character, Event, Gait, Input, Intent, PlayerId, Realm, Scope};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let atlas = Atlas::new(7, waystone_content::default_game())?;
    let mut realm = Realm::new(atlas);
    let alice = realm.next_player_id();
    realm.step(&[Input::Join(alice, Box::new(Character::new("alice".parse()?)))]);

    let saved = realm.clone();
    run(&mut realm, alice, Angle::NORTH);
    let first = realm.hash();

    println!("roll back, and go another way");
    realm.clone_from(&saved);
    run(&mut realm, alice, Angle::WEST);
    assert_ne!(realm.hash(), first);

    println!("roll back, and go the first way again");
    realm.clone_from(&saved);
    run(&mut realm, alice, Angle::NORTH);
    assert_eq!(realm.hash(), first);
    Ok(())
}

/// Has a player run for four seconds, and prints where that takes them.
fn run(realm: &mut Realm, player: PlayerId, heading: Angle) {
    // An intent holds until the next one.
    realm.step(&[Input::Intent(player, Intent::going(Gait::Run, heading))]);
    for _ in 1..80 {
        for happened in realm.step(&[]) {
            if let Event::Travelled { from, to, .. } = happened.event {
                println!("  through the gate from {from} to {to}");
            }
        }
    }
    if let Some(view) = realm.view(player, Scope::Cells)
        && let Some(me) = view.my_unit()
    {
        let (land, place) = (&view.island.land().name, me.body.position);
        println!("  tick {}: at {place} in the {land}, hash {}", realm.tick(), realm.hash());
    }
}
