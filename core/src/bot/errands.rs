//! Working through a dungeon of rooms, and gathering, crafting and building in open lands.

use std::collections::BTreeSet;

use super::plans::Plan;
use super::steering::Movement;
use super::{Context, SIGHT};
use crate::{
    Angle, Command, Gait, ItemId, Length, MonsterId, Point, PropId, RecipeId, Rect, Refusal,
    StructureKindId, UnitId,
};

/// How many of a dungeon's monsters it goes looking for.
const MOST_HUNTED: u32 = 256;
/// How often it tries again all that it could not do, before it leaves a dungeon.
const PATIENCE: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Errand {
    Use(PropId),
    /// Go to where a monster lives, fighting all that it meets.
    Clear(MonsterId),
    /// At this station, if it needs one that it is not at.
    Craft(RecipeId, Option<PropId>),
    Build(StructureKindId),
}

/// What it remembers of the zone that it is in.
#[derive(Clone, Debug, Default)]
pub(super) struct Errands {
    done: BTreeSet<Errand>,
    /// Those that something stands in the way of. Doing any other may change that.
    put_off: BTreeSet<Errand>,
    retries: u32,
    /// Whether it has given its errand's command.
    has_acted: bool,
}

impl Context<'_> {
    /// Whether it is in a dungeon that is to be worked through, and not just hunted in.
    pub(super) fn is_in_rooms(&self) -> bool {
        self.view.island.is_dungeon() && self.view.island.land().map.is_some()
    }

    /// Takes on the nearest thing that is left to do, or else leaves.
    pub(super) fn explore(&mut self) {
        let (island, errands) = (&self.view.island, &self.bot.errands);
        let things = self.usable_props().map(Errand::Use);
        let foes =
            (1..=island.monster_count().min(MOST_HUNTED)).map(|id| Errand::Clear(MonsterId(id)));
        let left = things
            .chain(foes)
            .filter(|it| !errands.done.contains(it) && !errands.put_off.contains(it));
        if let Some(next) =
            left.min_by_key(|&it| self.site(it).centre().distance_squared(self.here))
        {
            self.start_errand(next, 120);
        } else if !errands.put_off.is_empty() && errands.retries < PATIENCE {
            // Someone else may have the key.
            self.bot.errands.put_off.clear();
            self.bot.errands.retries += 1;
            self.start_plan(Plan::Wait, 3);
        } else {
            let gate = self.bot.rng.pick(island.gates());
            self.start_plan(gate.map_or(Plan::Wait, |gate| Plan::Gate(gate.at)), 120);
        }
    }

    /// Now and then, something to craft, build or gather. Says whether it took any on.
    pub(super) fn choose_errand(&mut self) -> bool {
        let content = self.content;
        if content.props.is_empty() && content.recipes.is_empty() && content.structures.is_empty()
            || self.one_in(3)
        {
            return false;
        }
        let (view, sheet) = (self.view, &self.me.sheet);
        let recipes = content.recipes.iter().filter_map(|(&id, recipe)| {
            match view.may(&Command::Craft(id)) {
                Ok(()) | Err(Refusal::MustStandStill | Refusal::Busy) => {
                    Some(Errand::Craft(id, None))
                }
                Err(Refusal::NoStation(_)) => Some(Errand::Craft(
                    id,
                    Some(view.island.props.named(recipe.station?).next()?.id),
                )),
                Err(_) => None,
            }
        });
        let affordable = content.structures.iter().filter(|(_, kind)| {
            kind.takes.iter().all(|row| sheet.bag.shares(row.item, row.count).is_some())
        });
        let mut choices =
            Vec::from_iter(recipes.chain(affordable.map(|(&id, _)| Errand::Build(id))));
        let nodes = Vec::from_iter(self.usable_props().map(Errand::Use));
        choices.extend(self.bot.rng.pick(&nodes));
        let choice = self.bot.rng.pick(&choices).copied();
        choice.inspect(|&errand| self.start_errand(errand, 30)).is_some()
    }

    pub(super) fn run_errand(&mut self, errand: Errand, goal: Point) -> Movement {
        if self.view.work(self.me.id).is_some() || self.bot.errands.has_acted && !self.can_send() {
            return self.stand();
        }
        let command = match errand {
            Errand::Clear(id) => return self.clear(errand, id),
            Errand::Use(prop) if self.has_used(prop) => return self.end_errand(errand, true),
            _ if self.bot.errands.has_acted && !matches!(errand, Errand::Use(_)) => {
                return self.end_errand(errand, true);
            }
            Errand::Use(prop) => Command::UseProp(prop),
            Errand::Craft(recipe, _) => Command::Craft(recipe),
            Errand::Build(kind) => {
                let at = self.here + self.bot.rng.angle().step(Length::metres(4));
                Command::Build {
                    kind,
                    at,
                    facing: Angle::degrees(90 * self.bot.rng.between_signed(0, 3)),
                }
            }
        };
        match (self.view.may(&command), errand) {
            (Ok(()), _) => {
                self.bot.errands.has_acted |= self.can_send();
                self.send(command);
                self.stand()
            }
            (Err(Refusal::MustStandStill | Refusal::Busy | Refusal::CannotAct), _) => self.stand(),
            (Err(Refusal::TooManyStructures { .. }), Errand::Build(kind)) => {
                let own = self.view.structures().filter(|(_, it)| it.kind == kind);
                self.send_first(own.map(|(id, _)| Command::Dismantle(id)));
                self.end_errand(errand, true)
            }
            // It walks on, and tries another site.
            (Err(_), Errand::Build(_)) => self.go(goal, Length::ZERO, Gait::Run),
            (Err(Refusal::TooFar | Refusal::Obstructed | Refusal::NoStation(_)), _) => {
                self.go_on(errand)
            }
            (Err(why), _) => self.end_errand(errand, matches!(why, Refusal::UsedUp(_))),
        }
    }

    /// Whether a door, a gate, a recipe or a structure asks for `item`.
    pub(super) fn is_key_or_material(&self, item: ItemId) -> bool {
        let content = self.content;
        let uses = content.props.values().filter_map(|kind| Some(kind.on_use.as_ref()?.needs));
        let mut needs = uses.chain(content.gates.values().map(|gate| gate.needs));
        let recipes = content.recipes.values().flat_map(|recipe| &recipe.takes);
        let mut materials = recipes.chain(content.structures.values().flat_map(|kind| &kind.takes));
        needs.any(|needs| needs.item == Some(item)) || materials.any(|row| row.item == item)
    }

    /// All but the doors, which it opens as it comes to them.
    fn usable_props(&self) -> impl Iterator<Item = PropId> {
        let props = self.view.island.props().iter().filter(|prop| !prop.is_door);
        props.filter(|prop| self.content.props[&prop.kind].on_use.is_some()).map(|prop| prop.id)
    }

    /// A lever is left pulled, and what has no end of uses is used once.
    fn has_used(&self, id: PropId) -> bool {
        let Some((prop, kind)) = self.view.island.prop(id) else { return true };
        let is_near = prop.rect.centre().within(SIGHT, self.here);
        kind.on_use.as_ref().is_none_or(|part| {
            part.uses.is_none() && self.bot.errands.has_acted
                || is_near && part.toggles && self.view.prop_state(prop) != prop.first_state()
        })
    }

    fn clear(&mut self, errand: Errand, id: MonsterId) -> Movement {
        let (home, unit) = (self.site(errand).centre(), self.view.unit(UnitId::Monster(id)));
        let is_there = home.within(Length::metres(2), self.here)
            && !self.view.is_screened(self.here, home, false);
        match is_there || unit.is_some_and(|unit| !unit.is_alive()) {
            true => self.end_errand(errand, true),
            false => self.go_on(errand),
        }
    }

    fn go_on(&mut self, errand: Errand) -> Movement {
        match self.try_to_go(self.site(errand), Length::ZERO, Gait::Run) {
            Some(movement) => movement,
            None => self.end_errand(errand, false),
        }
    }

    fn site(&self, errand: Errand) -> Rect {
        let island = &self.view.island;
        let site = match errand {
            Errand::Use(prop) | Errand::Craft(_, Some(prop)) => {
                island.prop(prop).map(|(prop, _)| prop.rect)
            }
            Errand::Clear(id) => island.monster(id).map(|(home, _)| home.into()),
            Errand::Craft(_, None) | Errand::Build(_) => None,
        };
        site.unwrap_or(self.here.into())
    }

    pub(super) fn start_errand(&mut self, errand: Errand, stay: u32) {
        let goal = match errand {
            Errand::Build(_) => self.random_place(self.here, Length::metres(60)),
            _ => self.site(errand).centre(),
        };
        self.bot.errands.has_acted = false;
        // If the plan runs out, it is not to be the next one too.
        self.bot.errands.put_off.insert(errand);
        self.start_plan(Plan::Errand(errand, goal), stay);
    }

    fn end_errand(&mut self, errand: Errand, is_done: bool) -> Movement {
        if is_done {
            self.bot.errands.done.insert(errand);
            self.bot.errands.put_off.clear();
        }
        self.start_plan(Plan::Wait, 0);
        self.stand()
    }
}
