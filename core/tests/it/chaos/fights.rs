//! Turns dice into the commands of a fight: aimed casts, classes and duels.

use waystone_core::content::{Appearance, Hairstyle};
use waystone_core::inventory::Place;
use waystone_core::{
    Aim, Command, Input, MonsterId, PlayerClassId, PlayerId, Point, SkillId, UnitId, View,
};

use super::Dice;

pub(super) fn act(id: PlayerId, view: &View, place: Place, dice: &mut Dice<'_>) -> Vec<Input> {
    let content = view.island.content();
    let other = dice.pick(view.units.iter().filter_map(|unit| unit.id.player())).unwrap_or(id);
    let skill = dice.pick(content.skills.keys().copied().chain([SkillId::default()])).unwrap();
    let command = match dice.below(16) {
        0 => {
            let class =
                dice.pick(content.classes.keys().copied().chain([PlayerClassId::default()]));
            Command::ChooseClass(class.unwrap())
        }
        1 => Command::TargetPlayer(other),
        2 => Command::DuelCancel,
        3 | 4 => {
            let both = [(id, other), (other, id)]
                .map(|(who, with)| Input::Command(who, Command::DuelAsk(with)));
            return both.into_iter().take(dice.below(3) + 1).collect();
        }
        5 => Command::UseAt(place, aim(view, dice)),
        10 => {
            let mut look = Appearance::default();
            look.hairstyle = dice.pick(Hairstyle::ALL.iter().map(|it| it.1)).unwrap();
            Command::SetAppearance(look)
        }
        6..10 => Command::CastAt(skill, aim(view, dice)),
        _ => Command::Cast(skill),
    };
    vec![Input::Command(id, command)]
}

fn aim(view: &View, dice: &mut Dice<'_>) -> Aim {
    match (dice.below(12), dice.pick(view.units.iter().take(32))) {
        (0..7, Some(unit)) => Aim::Unit(unit.id),
        (7..10, Some(unit)) => Aim::Point(unit.body.position),
        (10, _) => Aim::Unit(UnitId::Monster(MonsterId(u32::MAX))),
        _ => Aim::Point(Point::metres(i16::MIN, i16::MAX)),
    }
}
