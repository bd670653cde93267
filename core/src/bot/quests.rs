//! Taking quests, hunting for them, and turning them in.

use super::Context;
use super::errands::Errand;
use super::plans::Plan;
use crate::content::{Goal, Loot, Prize};
use crate::{Command, ItemId, Length, NpcId, Point, PropKindId, QuestStage, RecipeId, Word};

/// How many recipes deep it looks for a material.
const RECIPE_DEPTH: u32 = 4;
/// How many of a goal's sites it picks among.
const CHOICES: usize = 5;
const AT_HAND: Length = Length::metres(30);

/// Something that brings a quest nearer its end.
#[derive(Clone, Copy)]
enum Step {
    Do(Goal),
    /// With the recipe's station.
    Craft(RecipeId, Option<Word>),
}

impl Step {
    /// What says where it is done.
    fn goal(self) -> Option<Goal> {
        match self {
            Self::Do(goal) => Some(goal),
            Self::Craft(_, station) => station.map(|kind| Goal::Reach(PropKindId(kind))),
        }
    }
}

impl Context<'_> {
    /// What there is to do about quests at an NPC.
    pub(super) fn quest_command(&self, npc: NpcId) -> Option<Command> {
        self.view.quests_at(npc).into_iter().find_map(|status| match status.stage {
            QuestStage::Ready => Some(Command::QuestTurnIn { npc, quest: status.id }),
            QuestStage::Offered => Some(Command::QuestTake { npc, quest: status.id }),
            _ => None,
        })
    }

    /// Takes the next step of some quest, in this land if it can. Says whether there was one.
    pub(super) fn pursue_quests(&mut self) -> bool {
        let (view, steps) = (self.view, self.quest_steps());
        if steps.iter().any(|&step| self.take_step(step)) {
            return true;
        }
        let elsewhere = steps.iter().filter_map(|step| step.goal());
        let mut gates = elsewhere
            .filter(|&goal| view.sites(goal).is_empty())
            .filter_map(|goal| view.gate_toward(goal));
        let gate = gates.find(|gate| view.may_pass(gate));
        gate.inspect(|gate| self.start_plan(Plan::Gate(gate.at), 20)).is_some()
    }

    /// First the givers who have something for it, and then the tasks that it is strong enough for.
    fn quest_steps(&mut self) -> Vec<Step> {
        let (content, sheet) = (self.content, &self.me.sheet);
        let (mut visits, mut tasks) = (Vec::new(), Vec::new());
        for status in content.quests.keys().filter_map(|&id| sheet.quest(content, id)) {
            let Some(quest) = status.quest else { continue };
            let is_within_it = quest.suggested_level(content) <= self.unit.identity.level + 1;
            match status.stage {
                QuestStage::Ready => visits.push(Step::Do(Goal::Talk(quest.giver))),
                QuestStage::Offered if is_within_it => {
                    visits.push(Step::Do(Goal::Talk(quest.giver)))
                }
                QuestStage::UnderWay if is_within_it => {
                    for task in status.tasks.iter().filter(|task| !task.is_done()) {
                        tasks.extend(match task.goal {
                            // Over the network it has no loot tables, and guesses as a player would.
                            Goal::Bring(item) => self.source_of(item, RECIPE_DEPTH).or_else(|| {
                                self.bot.rng.pick(&quest.tasks).map(|task| Step::Do(task.goal))
                            }),
                            goal => Some(Step::Do(goal)),
                        });
                    }
                }
                _ => {}
            }
        }
        // It finishes what is at hand before it walks back to a giver.
        let is_at_hand = |step: &Step| {
            let sites = step.goal().map(|goal| self.view.sites(goal)).unwrap_or_default();
            sites.iter().any(|site| site.within(AT_HAND, self.here))
        };
        visits.extend(tasks);
        visits.sort_by_cached_key(|step| !is_at_hand(step));
        visits
    }

    /// How to get one more of `item`: by a recipe, or else from what drops it.
    fn source_of(&self, item: ItemId, depth: u32) -> Option<Step> {
        let (content, level) = (self.content, self.unit.identity.level);
        let mut recipes = content.recipes.iter();
        if let Some((&id, recipe)) =
            recipes.find(|(_, it)| it.makes.item == item && it.level <= level)
        {
            let mut takes = recipe.takes.iter();
            return match takes.find(|row| self.me.sheet.bag.count(row.item) < u64::from(row.count))
            {
                Some(lacking) => self.source_of(lacking.item, depth.checked_sub(1)?),
                None => Some(Step::Craft(id, recipe.station)),
            };
        }
        let drops = |loot: &[Loot]| loot.iter().any(|row| row.prize == Prize::Item(item));
        let mut nodes = content.props.iter();
        let node = nodes.find(|(_, kind)| kind.on_use.as_ref().is_some_and(|it| drops(&it.loot)));
        let monsters = content.monsters.iter().filter(|(_, kind)| drops(&kind.loot));
        let weakest = || monsters.min_by_key(|(_, kind)| kind.level).map(|(&id, _)| Goal::Kill(id));
        node.map(|(&id, _)| Goal::Use(id)).or_else(weakest).map(Step::Do)
    }

    /// Says whether it can be done in this land.
    fn take_step(&mut self, step: Step) -> bool {
        let island = &self.view.island;
        let site = step.goal().and_then(|goal| self.pick_site(goal));
        let prop = |kind| {
            island.props.named(kind).find(|it| Some(it.rect.centre()) == site).map(|it| it.id)
        };
        match (step, site) {
            (Step::Craft(id, None), _) => self.start_errand(Errand::Craft(id, None), 30),
            (Step::Craft(id, Some(station)), Some(_)) => {
                self.start_errand(Errand::Craft(id, prop(station)), 30)
            }
            (Step::Do(Goal::Use(kind)), _) => {
                return prop(kind.0)
                    .inspect(|&id| self.start_errand(Errand::Use(id), 30))
                    .is_some();
            }
            (Step::Do(Goal::Talk(_)), _) => {
                let Some(npc) = island.npcs().iter().find(|npc| Some(npc.at) == site) else {
                    return false;
                };
                let visit = self.visit_to(npc);
                self.start_plan(Plan::Visit(visit), 20);
            }
            (Step::Do(Goal::Kill(_)), Some(home)) => self.start_plan(Plan::Hunt(home), 8),
            (Step::Do(_), Some(place)) => self.start_plan(Plan::Stroll(place), 10),
            (_, None) => return false,
        }
        true
    }

    /// One of the nearest few, so that it does not wait at one for ever.
    fn pick_site(&mut self, goal: Goal) -> Option<Point> {
        let mut sites = self.view.sites(goal);
        sites.retain(|&site| !(matches!(goal, Goal::Kill(_)) && self.is_reserved(site)));
        sites.sort_by_key(|site| site.distance_squared(self.here));
        sites.truncate(CHOICES);
        self.bot.rng.pick(&sites).copied()
    }

    /// Collects a reward once there is room, and now and then abandons a quest.
    pub(super) fn manage_quests(&mut self) {
        if !self.once_in(5) {
            return;
        }
        let has_room = self.me.sheet.bag.free_slots().next().is_some();
        for status in self.view.quest_log() {
            match status.stage {
                QuestStage::RewardWaits if has_room => self.send(Command::QuestCollect(status.id)),
                QuestStage::UnderWay if self.one_in(1_000) => {
                    self.send(Command::QuestAbandon(status.id));
                }
                _ => {}
            }
        }
    }

    /// Whether a quest that it has taken asks for `item`.
    pub(super) fn is_quest_item(&self, item: ItemId) -> bool {
        let taken = self.me.sheet.quests.taken.keys().filter_map(|id| self.content.quests.get(id));
        taken.flat_map(|quest| &quest.tasks).any(|task| task.goal == Goal::Bring(item))
    }
}
