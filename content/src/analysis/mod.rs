//! What can be told of a sound game without playing it.

mod economy;
mod ignored;
mod reach;
mod unreached;

use waystone_core::{Atlas, Content, LandId, MonsterKindId};

pub use self::economy::is_endless;
pub use self::reach::Reach;

/// A line for each thing in a game that may not be meant: a row that the ground has no room for or
/// that no player can reach, a loop that never ends or that pays for ever, and a key that does nothing.
pub fn warnings(atlas: &Atlas) -> Vec<String> {
    let (game, reach) = (atlas.content(), Reach::of(atlas.content()));
    (atlas.warnings().map(String::from))
        .chain(game.warnings())
        .chain(unreached::warnings(game, &reach))
        .chain(economy::warnings(game, &reach))
        .chain(ignored::warnings(game))
        .collect()
}

/// The kind of monster and the land of each spawn, and then of each row of camps.
pub fn homes(game: &Content) -> impl Iterator<Item = (MonsterKindId, LandId)> {
    let spawns = game.spawns.iter().map(|row| (row.monster, row.land));
    spawns.chain(game.camps.iter().map(|row| (row.monster, row.land)))
}
