//! How a person is dressed.

use macroquad::math::Vec3;
use waystone_core::content::{Appearance, FigureLook, Hairstyle, Item, NpcKind};
use waystone_core::{Rng, Unit, UnitId, View};

use crate::gfx::{VisualRng, hex, rgb};

/// What varies between human figures, besides the colour of their look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Outfit {
    pub(super) skin: Vec3,
    pub(super) hair: Vec3,
    pub(super) hairstyle: Hairstyle,
    pub(super) cape: Option<Vec3>,
    pub(super) headwear: Option<(Headwear, Vec3)>,
    /// The colour of what is worn over the shirt.
    pub(super) armour: Option<Vec3>,
    pub(super) boots: Option<Vec3>,
    pub(super) has_robe: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Headwear {
    Helmet,
    WideHat,
    PointedHat,
    Hood,
    Crown,
}

/// How someone looks until they choose. It follows from the name, so it is the same to everyone.
pub(crate) fn usual_appearance(name: &str) -> Appearance {
    Appearance::random(&mut Rng::new(VisualRng::of(name).roll().to_bits().into(), 0))
}

impl Outfit {
    fn plain(look: Appearance) -> Self {
        Self {
            skin: rgb(look.skin),
            hair: rgb(look.hair),
            hairstyle: look.hairstyle,
            cape: look.cape.map(rgb),
            headwear: None,
            armour: None,
            boots: None,
            has_robe: false,
        }
    }

    /// A player is as they chose to be, in what they wear. A monster goes hooded.
    pub(crate) fn of(view: &View, unit: &Unit, look: &FigureLook) -> Self {
        let (content, details) = (view.island.content(), view.details(unit.id));
        let plain =
            Self::plain(details.appearance.unwrap_or_else(|| usual_appearance(view.name(unit))));
        if let UnitId::Monster(_) = unit.id {
            let cloak = look.accent.map(rgb);
            return Self { cape: cloak, headwear: cloak.map(|it| (Headwear::Hood, it)), ..plain };
        }
        let [head, body, feet] = details.dress.items(content);
        let tint = |item: &Item| item.look.tint.map_or(hex(0xb9c2cc), rgb);
        let weapon = unit.identity.main_hand.and_then(|id| content.items.get(&id));
        Self {
            headwear: head.map(|item| match item.look.icon.as_str() {
                "hat" => (Headwear::PointedHat, tint(item)),
                "crown" => (Headwear::Crown, tint(item)),
                _ => (Headwear::Helmet, tint(item)),
            }),
            armour: body.map(tint),
            boots: feet.map(tint),
            has_robe: weapon.is_some_and(|item| item.look.icon == "staff"),
            ..plain
        }
    }

    /// An NPC is dressed for what it does, unless it has an accent, which is then its cape or apron.
    pub(crate) fn of_npc(kind: &NpcKind) -> Self {
        let plain = Self { cape: None, ..Self::plain(usual_appearance(&kind.name)) };
        let robed = |hat, colour| Self { headwear: Some((hat, colour)), has_robe: true, ..plain };
        match (kind, kind.look.accent.map(rgb)) {
            (NpcKind { merchant: Some(_), .. }, armour @ Some(_)) => Self { armour, ..plain },
            (_, cape @ Some(_)) => Self { cape, has_robe: true, ..plain },
            (NpcKind { merchant: Some(_), .. }, _) => robed(Headwear::WideHat, hex(0x815535)),
            (NpcKind { healer: Some(_), .. }, _) => robed(Headwear::Hood, hex(0xf2efe4)),
            _ if !kind.trainer.is_empty() => {
                robed(Headwear::PointedHat, rgb(kind.look.colour) * 0.8)
            }
            _ => {
                let steel = hex(0xb9c2cc);
                Self { headwear: Some((Headwear::Helmet, steel)), armour: Some(steel), ..plain }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use waystone_core::{Atlas, Character, Command, Input, PlayerId, Realm, Scope};

    use super::*;

    #[test]
    fn others_see_what_a_player_wears_and_the_looks_that_they_chose() {
        let game = r##"
            land = [{ id = "field" }]
            player.kit = [{ item = "tiara", worn = true }, { item = "mail", worn = true }, { item = "clogs" }]
            item = [
                { id = "clogs", equip.slot = "feet" },
                { id = "mail", equip.slot = "body", look.tint = "#00ff00" },
                { id = "tiara", equip.slot = "head", look = { icon = "crown", tint = "#ff0000" } },
            ]"##;
        let mut realm = Realm::new(Atlas::new(1, waystone_content::parse(game).unwrap()).unwrap());
        let join = |id, name: &str| {
            Input::Join(PlayerId(id), Box::new(Character::new(name.parse().unwrap())))
        };
        realm.step(&[join(1, "ann"), join(2, "bob")]);
        let mut chosen = Appearance::default();
        chosen.hairstyle = Hairstyle::Topknot;
        realm.step(&[]);
        realm.step(&[Input::Command(PlayerId(1), Command::SetAppearance(chosen))]);
        let view = realm.view(PlayerId(2), Scope::Zone).unwrap();
        let ann = Outfit::of(&view, &view.units[0], &FigureLook::default());
        assert_eq!(
            (ann.headwear, ann.armour, ann.boots),
            (Some((Headwear::Crown, Vec3::X)), Some(Vec3::Y), None)
        );
        assert_eq!((ann.hairstyle, ann.skin, ann.cape), (Hairstyle::Topknot, Vec3::ZERO, None));
    }
}
