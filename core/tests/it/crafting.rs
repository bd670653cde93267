//! Recipes: what they need, and that the swap is whole or not at all.

use waystone_core::{
    Angle, Cause, Command, Content, Edit, Event, EventKind, Gait, Input, Intent, Refusal,
};

use crate::world::{ANN, ATTACK, SECOND, World, count, id, m, refusals};

const RECIPE: &str =
    "[[recipe]]\nid = 'r'\ntakes = [{ item = 'bone', count = 60 }, { item = 'cap' }]
    makes.item = 'blade'\ncraft_ms = 2000\nexperience = 3\n";

fn crafter(more: &str) -> World {
    let mut world = World::new(&format!("{RECIPE}{more}"));
    world.join("ann", m(0, 20));
    world.give(ANN, "bone", 70);
    world.give(ANN, "cap", 1);
    world
}

fn craft(world: &mut World) -> Result<Vec<Event>, Refusal> {
    world.tell(ANN, Command::Craft(id("r")))
}

fn holdings(world: &World) -> [u64; 3] {
    ["bone", "cap", "blade"].map(|item| world.has(ANN, item))
}

#[test]
fn the_materials_go_and_the_product_comes_in_the_tick_that_the_time_is_up() {
    let mut world = crafter("");
    craft(&mut world).unwrap();
    assert_eq!((world.wait(2 * SECOND - 1), holdings(&world)), (vec![], [70, 1, 0]));
    assert_eq!(world.view(ANN).work(ANN).unwrap().ends, world.realm.tick().next());
    let events = world.step([]);
    assert_eq!(
        (holdings(&world), world.sheet(ANN).experience, world.view(ANN).work(ANN)),
        ([10, 0, 1], 3, None)
    );
    let made = events.iter().find_map(|event| match event {
        Event::Made { goods, cause: Cause::Crafted, .. } => goods.serial(),
        _ => None,
    });
    assert!(made.is_some() && count(&events, EventKind::Crafted) == 1, "{events:?}");
    assert_eq!(craft(&mut world), Err(Refusal::Needs { item: id("bone"), count: 60 }));
}

#[test]
fn an_interruption_at_any_tick_costs_nothing() {
    type Interruption = fn(&World) -> Vec<Input>;
    let interruptions: [Interruption; 6] = [
        |_| vec![Input::Intent(ANN, Intent::going(Gait::Walk, Angle::EAST))],
        |_| vec![Input::Intent(ANN, ATTACK)],
        |_| vec![Input::Leave(ANN)],
        |world| {
            vec![Input::Command(ANN, Command::Drop { place: world.find(ANN, "cap"), count: 0 })]
        },
        |world| {
            let mut content = Content::clone(world.realm.atlas().content());
            content.recipes.clear();
            vec![Input::Reload(content.into())]
        },
        |world| {
            vec![Input::Edit(world.field().id(), Box::new(Edit::Spawn(id("reaper"), m(0, 21))))]
        },
    ];
    for (index, interrupt) in interruptions.into_iter().enumerate() {
        for wait in [0, 20, 35, 38] {
            // The reaper takes three ticks to strike.
            let (mut world, wait) = (crafter(""), if index == 5 { wait.min(35) } else { wait });
            craft(&mut world).unwrap();
            world.wait(wait);
            let events = [world.step(interrupt(&world)), world.wait(3 * SECOND)].concat();
            let is_spent = |event: &Event| {
                matches!(
                    event,
                    Event::Destroyed { cause: Cause::Crafted, .. } | Event::Crafted { .. }
                )
            };
            assert!(
                !events.iter().any(is_spent) && count(&events, EventKind::WorkStopped) == 1,
                "{index} {wait}: {events:?}"
            );
        }
    }
}

#[test]
fn it_needs_its_level_its_station_standing_still_and_room_for_the_product() {
    assert_eq!(craft(&mut crafter("level = 2")), Err(Refusal::LevelTooLow { needed: 2 }));
    let mut world = crafter(
        "station = 'anvil'\n[[prop]]\nid = 'anvil'\n[[prop_spawn]]\nprop = 'anvil'\nat = [9, 20]",
    );
    assert_eq!(craft(&mut world), Err(Refusal::NoStation(id("anvil"))));
    world.hold(ANN, Intent::going(Gait::Run, Angle::EAST));
    world.wait(2 * SECOND);
    assert_eq!(craft(&mut world), Err(Refusal::MustStandStill));
    world.hold(ANN, Intent::default());
    craft(&mut world).unwrap();
    assert_eq!(
        world.tell(ANN, Command::Craft(id("other"))),
        Err(Refusal::UnknownRecipe(id("other")))
    );

    let mut world =
        World::new("recipe = [{ id = 'r', takes = [{ item = 'bone' }], makes.item = 'cap' }]");
    world.join("ann", m(0, 20));
    world.give(ANN, "bone", 2);
    craft(&mut world).unwrap();
    world.give(ANN, "cap", 23);
    assert_eq!(refusals(&world.wait(SECOND)), [Refusal::BagFull(id("cap"))]);
    // The slot that the last bone leaves is room enough.
    world.tell(ANN, Command::Destroy { place: world.find(ANN, "bone"), count: 1 }).unwrap();
    craft(&mut world).unwrap();
    world.wait(SECOND);
    assert_eq!(holdings(&world), [0, 24, 0]);
}
