//! What can be told of a sound game without playing it.

mod economy;
mod ignored;
mod reach;
mod unreached;

use waystone_core::content::{Loot, Prize, Table};
use waystone_core::{Atlas, Content, ItemId, LandId, MonsterKindId, Word};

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

/// The monsters, props, NPCs, quests and recipes that give `item`, in that order.
pub fn sources(game: &Content, item: ItemId) -> Vec<(Table, Word)> {
    let drops = |loot: &[Loot]| loot.iter().any(|row| row.prize == Prize::Item(item));
    let monsters = game.monsters.iter().filter(|(_, kind)| drops(&kind.loot));
    let props = game.props.iter().filter(|(_, kind)| kind.on_use.iter().any(|it| drops(&it.loot)));
    let npcs = game
        .npcs
        .iter()
        .filter(|(_, kind)| kind.merchant.iter().flatten().any(|it| it.item == item));
    let quests =
        game.quests.iter().filter(|(_, quest)| quest.items.iter().any(|it| it.item == item));
    let recipes = game.recipes.iter().filter(|(_, recipe)| recipe.makes.item == item);
    (monsters.map(|(id, _)| (Table::Monster, id.0)))
        .chain(props.map(|(id, _)| (Table::Prop, id.0)))
        .chain(npcs.map(|(id, _)| (Table::Npc, id.0)))
        .chain(quests.map(|(id, _)| (Table::Quest, id.0)))
        .chain(recipes.map(|(id, _)| (Table::Recipe, id.0)))
        .collect()
}
