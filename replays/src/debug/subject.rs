//! A unit, as it is known from one tick to another.

use waystone_core::{MonsterId, Name, UnitId, Word, Zone, ZoneId};

use super::{Entity, Value, dossier};
use crate::ReplayWorld;
use crate::text::printable;

/// The most that an error lists.
const MOST_LISTED: usize = 12;

/// A player, across gates and logins, or a monster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// By name.
    Player(Name),
    /// By its zone and its id there.
    Monster(ZoneId, MonsterId),
}

impl Subject {
    /// `unit`, which is in `zone`.
    pub fn of(zone: &Zone, unit: UnitId) -> Option<Self> {
        Some(match unit {
            UnitId::Player(id) => Self::Player(zone.sheet(id)?.name),
            UnitId::Monster(id) => Self::Monster(zone.id(), id),
        })
    }

    /// The unit that `text` means in `world`: a player, a monster as events name it, or the only one
    /// of a kind. `zone` is a number or a land. Any other name is taken for a player who is offline.
    pub fn named(world: &ReplayWorld, text: &str, zone: Option<Word>) -> Result<Self, String> {
        let (text, name) = (text.trim(), text.trim().parse::<Name>().ok());
        if let Some(name) = name.and_then(|name| world.name(world.player_named(name)?)) {
            return Ok(Self::Player(name));
        }
        let numbered =
            text.rsplit_once('#').and_then(|(kind, id)| Some((kind, id.parse::<u32>().ok()?)));
        let kind = numbered.map_or(text, |it| it.0).trim().to_lowercase();
        let is_in = |it: &&Zone| {
            zone.is_none_or(|zone| zone == it.land().0 || zone.as_str() == it.id().to_string())
        };
        let is_meant = |&(zone, id): &(&Zone, MonsterId)| {
            let names = zone.monster(id).zip(zone.monster_kind(id));
            let names = names
                .map(|((_, row), id)| [row.name.to_lowercase(), id.to_string().to_lowercase()]);
            numbered.is_none_or(|it| it.1 == id.0)
                && (numbered.is_some() && kind.is_empty()
                    || names.is_some_and(|it| it.contains(&kind)))
        };
        let monsters = world
            .zones()
            .filter(is_in)
            .flat_map(|zone| zone.units().filter_map(move |unit| Some((zone, unit.id.monster()?))));
        let (text, tick) = (printable(text), world.tick());
        match (&Vec::from_iter(monsters.filter(is_meant))[..], name) {
            (&[(zone, id)], _) => Ok(Self::Monster(zone.id(), id)),
            ([], Some(name)) => Ok(Self::Player(name)),
            ([], None) => Err(format!(
                "there is no `{text}` at tick {tick}; name a player, or a monster as events do, such as Skeleton#1"
            )),
            (many, _) => {
                let listed =
                    Vec::from_iter(many.iter().take(MOST_LISTED).map(|it| place(world, *it)));
                let more = if many.len() > MOST_LISTED { "; ..." } else { "" };
                Err(format!(
                    "`{text}` could be {} monsters at tick {tick}; give its number, and --zone if need be: {}{more}",
                    many.len(),
                    listed.join("; ")
                ))
            }
        }
    }

    /// Its zone and its id. A player who is between two zones is not yet in theirs.
    pub fn locate(self, world: &ReplayWorld) -> Option<(&Zone, UnitId)> {
        match self {
            Self::Player(name) => {
                let id = world.player_named(name)?;
                Some((world.zone_of(id)?, UnitId::Player(id)))
            }
            Self::Monster(zone, id) => world
                .zone(zone)
                .filter(|zone| zone.monster(id).is_some())
                .zip(Some(UnitId::Monster(id))),
        }
    }

    /// Its [`dossier`], if it is in a zone.
    pub fn dossier(self, world: &ReplayWorld) -> Option<Value> {
        let (zone, unit) = self.locate(world)?;
        zone.unit(unit).map(|_| dossier(zone, Entity::Unit(unit)))
    }
}

fn place(world: &ReplayWorld, (zone, id): (&Zone, MonsterId)) -> String {
    let name = world.narrate(Some(zone.id()), |narrator| narrator.unit(UnitId::Monster(id)));
    let visitor = zone.players().first().filter(|_| zone.island().is_dungeon());
    let with = visitor.and_then(|&id| world.name(id)).map(|name| format!(", with {name}"));
    printable(format_args!(
        "{name} in zone {} ({}{})",
        zone.id(),
        zone.land(),
        with.unwrap_or_default()
    ))
}
