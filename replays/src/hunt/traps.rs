//! Places from which a player cannot get back to the world's start, short of logging out.

use std::collections::BTreeSet;

use waystone_core::{Name, Rng, UnitId};

use super::Kind;
use super::case::Evidence;
use super::moves::{Mover, place, route};
use super::trail::Trail;

/// How many things are tried, beside each prop and each monster, before a place is called a trap.
const TRIES: u32 = 40;

/// Whether nothing that `name` tries gets them home. Dying and coming back elsewhere counts as a way.
pub(super) fn is_trapped(trail: &Trail, name: Name) -> bool {
    let (mut trail, mut rng) = (trail.clone(), Rng::new(0, 0));
    let mut mover = Mover::new(&mut trail, name, &mut rng);
    // What one round opens may bring more into reach of the next.
    let is_free = (0..3).any(|_| {
        mover.go_home()
            || mover.try_each_prop(Mover::go_home)
            || mover.try_each_monster(Mover::go_home)
            || mover.try_waiting(Mover::go_home)
    });
    !is_free && !(0..TRIES).any(|_| mover.try_an_exchange(Mover::go_home))
}

pub(super) fn confirm(trail: &Trail) -> Option<Evidence> {
    let (name, land, _) = trail.last_place().filter(|it| is_trapped(trail, it.0))?;
    let game = trail.realm().atlas().content();
    let (home, start) = (game.world.start, place(game.start_of(game.world.start)));
    let at =
        trail.zone_of(name)?.unit(UnitId::Player(trail.realm().player_named(name)?))?.body.position;
    let gates =
        route(game, land, home).into_iter().map(|land| format!("{name} run to land {land}"));
    let last = [
        format!("{name} run to {start}"),
        format!("expect {name} in {home} and within 3 of {start}"),
    ];
    Some(Evidence {
        kind: Kind::Trap,
        ids: BTreeSet::from([land.0]),
        summary: format!(
            "{name} is trapped at {at} in `{land}`: no prop, fight, quest or wait that was tried leads back to the start."
        ),
        laps: 0,
        lap_heading: None,
        ending: gates.chain(last).collect(),
    })
}
