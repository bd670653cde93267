//! Turns dice into an operator's changes to a zone. Some are nonsense.

use serde::{Deserialize, Serialize};
use waystone_core::content::Pace;
use waystone_core::{
    ClassId, Edit, Entity, EntityClass, EntityId, Input, Length, Mobility, MonsterId,
    MonsterKindId, Point, View, ZoneId,
};

use super::Dice;

#[derive(Serialize, Deserialize)]
struct Sign(String);

impl EntityClass for Sign {
    const CLASS: ClassId = ClassId::FIRST_FREE;
}

pub(super) fn edit(view: &View, dice: &mut Dice<'_>) -> Input {
    let unit = dice.pick(&view.units);
    let at =
        unit.filter(|_| dice.below(8) > 0).map_or(Point::metres(200, 0), |it| it.body.position);
    let number = dice.below(3) as u32;
    let edit = match (dice.below(8), unit) {
        (0, _) => Edit::Despawn(MonsterId(view.island.monster_count() + number)),
        (1, _) => Edit::Place(Entity::new(number, at, &Sign("!".repeat(dice.below(240))))),
        (2, _) => Edit::Remove(EntityId { class: Sign::CLASS, number }),
        (3 | 4, Some(unit)) => {
            let mut pace = Pace::default();
            [pace.walk, pace.run] = [(); 2].map(|()| Length::metres(dice.below(12) as i16));
            Edit::SetMobility(unit.id, (number > 0).then_some(Mobility::at(pace)))
        }
        _ => {
            let kinds = view.island.content().monsters.keys().copied();
            Edit::Spawn(dice.pick(kinds.chain([MonsterKindId::default()])).unwrap(), at)
        }
    };
    Input::Edit(if dice.below(16) == 15 { ZoneId(0) } else { view.zone }, Box::new(edit))
}
