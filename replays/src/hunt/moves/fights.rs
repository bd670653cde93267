//! Fights: fair ones, and from wherever a monster might not be able to answer.

use std::fmt::Display;

use waystone_content::analysis::homes;
use waystone_core::{Length, MonsterId, MonsterKindId, Point};

use super::travel::MOST_TRIED;
use super::{Mover, place};

impl Mover<'_> {
    pub(super) fn fight_any(&mut self) -> Option<()> {
        let kind = self.choose(self.game.monsters.keys().copied().collect())?;
        self.fight_kind(kind)
    }

    pub(super) fn fight_kind(&mut self, kind: MonsterKindId) -> Option<()> {
        let (_, at) = self.find(kind, 1)?;
        self.fight(kind, at)
    }

    /// A line names a kind where it can, since numbers change as a game does.
    fn fight(&mut self, monster: impl Display, at: Point) -> Option<()> {
        if !self.has_a_way(at.into())? {
            self.go(at.into(), format_args!("monster {monster}"));
        }
        let aids = self.aids()?;
        self.play(format_args!("fight monster {monster}{aids}"))?;
        self.here().map(drop)
    }

    /// Stands just past a monster's leash, behind something, or as far off as it can strike.
    pub(super) fn fight_from_cover(&mut self) -> Option<()> {
        let kind = self.choose(self.game.monsters.keys().copied().collect())?;
        let (id, at) = self.find(kind, 4)?;
        let (zone, sheet) = (self.zone()?, self.sheet()?);
        let (home, leash) = zone.monster(id).map(|(home, kind)| (home, kind.leash))?;
        let known = self
            .game
            .skills
            .iter()
            .filter(|&(&id, skill)| skill.strikes() && sheet.knows(&self.game, id));
        let mut ranges = Vec::from_iter(known.map(|(_, skill)| skill.range()));
        ranges.push(sheet.stats(&self.game).weapon.reach);
        let (range, terrain) = (self.choose(ranges)?, self.zone()?.terrain().clone());
        let style = self.rng.below(3);
        let spots = std::iter::repeat_with(|| match style {
            0 => home + self.rng.angle().step(leash + Length::millimetres(200)),
            1 => at + self.rng.angle().step(range.scaled(19, 20)),
            _ => self.rng.point_near(at, range + Length::metres(2)),
        });
        let is_apt = |spot: &Point| {
            terrain.reachable(*spot) && (style != 2 || !terrain.clear_line(*spot, at))
        };
        let spots = Vec::from_iter(spots.take(24).filter(is_apt).take(4));
        let spot = spots.into_iter().find(|&spot| self.has_a_way(spot.into()) == Some(true))?;
        self.go(spot.into(), place(spot))?;
        let aids = self.aids()?;
        self.play(format_args!("fight monster {kind} from here{aids}"))
    }

    /// Goes to a land that has this kind, and picks one of the `among` nearest that are alive.
    fn find(&mut self, kind: MonsterKindId, among: usize) -> Option<(MonsterId, Point)> {
        let lands =
            Vec::from_iter(homes(&self.game).filter(|home| home.0 == kind).map(|home| home.1));
        if !lands.is_empty() {
            self.travel_to_any(lands)?;
        }
        let mut near = self.monsters(Some(kind))?;
        near.truncate(among);
        self.choose(near)
    }

    /// The living ones, nearest first.
    fn monsters(&self, kind: Option<MonsterKindId>) -> Option<Vec<(MonsterId, Point)>> {
        let (zone, here) = (self.zone()?, self.here()?);
        let living = zone.units().filter(|unit| unit.is_alive());
        let monsters = living.filter_map(|unit| Some((unit.id.monster()?, unit.body.position)));
        let mut all =
            Vec::from_iter(monsters.filter(|it| kind.is_none() || zone.monster_kind(it.0) == kind));
        all.sort_by_key(|it| it.1.distance_squared(here));
        Some(all)
    }

    /// The end of a `fight` line: a few of their skills and items, or none.
    fn aids(&mut self) -> Option<String> {
        let all = self.usable()?;
        let mut aids =
            Vec::from_iter((0..self.rng.below(4)).filter_map(|_| self.choose(all.clone())));
        aids.dedup();
        Some(if aids.is_empty() { String::new() } else { format!(" with {}", aids.join(", ")) })
    }

    /// Each skill that they know, and `item` and each item that they can use.
    fn usable(&self) -> Option<Vec<String>> {
        let (game, sheet) = (&self.game, self.sheet()?);
        let skills =
            game.skills.keys().filter(|&&id| sheet.knows(game, id)).map(ToString::to_string);
        let items = sheet
            .bag
            .iter()
            .filter(|(_, it)| game.items.get(&it.item).is_some_and(|it| it.on_use.is_some()));
        Some(skills.chain(items.map(|(_, stack)| format!("item {}", stack.item))).collect())
    }

    /// Takes a class, casts a skill or uses an item, perhaps at a place.
    pub(super) fn use_something(&mut self) -> Option<()> {
        if self.sheet()?.class.is_none()
            && let Some(class) = self.choose(self.game.classes.keys().copied().collect())
        {
            return self.play(format_args!("class {class}"));
        }
        let (aid, here) = (self.choose(self.usable()?)?, self.here()?);
        let aim = self
            .one_in(2)
            .then(|| format!(" at {}", place(self.rng.point_near(here, Length::metres(6)))));
        let action =
            aid.strip_prefix("item ").map_or(format!("cast {aid}"), |item| format!("use {item}"));
        self.play(action + &aim.unwrap_or_default())
    }

    /// Fights each monster that is in reach, until `works`.
    pub(in crate::hunt) fn try_each_monster(&mut self, works: fn(&mut Self) -> bool) -> bool {
        let monsters = self.monsters(None).unwrap_or_default();
        monsters.into_iter().take(MOST_TRIED).any(|(id, at)| {
            self.has_a_way(at.into()) == Some(true) && self.attempt(|it| it.fight(id, at), works)
        })
    }
}
