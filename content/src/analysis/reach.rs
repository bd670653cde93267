//! Every row that some player could come to meet, starting from a new character.
//!
//! It errs toward "can": any fight can be won, any price saved up for, and any door got round.

use std::collections::BTreeSet;

use waystone_core::content::{
    AiRule, Deed, Effect, Goal, Loot, Op, PlayerRules, Prize, PropUse, Requirement, Table,
};
use waystone_core::{
    AreaId, Content, ItemId, MonsterKindId, NpcKindId, PlayerClassId, PropKindId, QuestId,
    RecipeId, Sheet, SkillId, StatusId, StructureKindId, Word,
};

use super::homes;

/// What players can meet, get or finish.
#[derive(Debug, Default)]
pub struct Reach {
    rows: BTreeSet<(Table, Word)>,
    /// The kinds and labels of the props that can be open.
    opened: BTreeSet<Word>,
    has_gold: bool,
    has_experience: bool,
}

/// The first thing that no player can have.
pub(super) type Lack = Result<(), String>;

impl Reach {
    /// Works it out for a game that has passed its check.
    pub fn of(game: &Content) -> Self {
        let mut reach = Self::default();
        reach.add(Table::Land, game.world.start.0);
        reach.add_player(&game.player);
        for (id, class) in &game.classes {
            reach.add(Table::Class, id.0);
            reach.add_player(&class.rules);
        }
        let size = |it: &Self| (it.rows.len(), it.opened.len(), it.has_gold, it.has_experience);
        loop {
            let before = size(&reach);
            reach.add_placed(game);
            reach.add_earned(game);
            for (table, id) in reach.rows.clone() {
                reach.follow(game, table, id);
            }
            if size(&reach) == before {
                return reach;
            }
        }
    }

    /// Whether players can meet, get or finish this row.
    pub fn has(&self, table: Table, id: Word) -> bool {
        self.rows.contains(&(table, id))
    }

    /// Whether players can get any gold.
    pub fn has_gold(&self) -> bool {
        self.has_gold
    }

    /// Whether players can gain any experience.
    pub fn has_experience(&self) -> bool {
        self.has_experience
    }

    /// The skills that trainers in reach would have taught a player of this level and class.
    pub fn taught<'a>(
        &'a self,
        game: &'a Content,
        level: u32,
        class: Option<PlayerClassId>,
    ) -> impl Iterator<Item = SkillId> + 'a {
        let trainers = game.npcs.iter().filter(|(id, _)| self.has(Table::Npc, id.0));
        let skills =
            BTreeSet::from_iter(trainers.flat_map(|(_, kind)| kind.trainer.iter().copied()));
        let mut sheet = Sheet::default();
        sheet.class = class;
        skills.into_iter().filter(move |id| {
            self.has(Table::Skill, id.0)
                && game.skills[id].level <= level
                && sheet.suits(&game.skills[id])
        })
    }

    fn add(&mut self, table: Table, id: Word) {
        self.rows.insert((table, id));
    }

    fn add_player(&mut self, rules: &PlayerRules) {
        rules.kit.iter().for_each(|row| self.add(Table::Item, row.item.0));
        rules.statuses.iter().for_each(|id| self.add(Table::Status, id.0));
        self.has_gold |= rules.gold > 0;
    }

    /// Adds what stands in the lands that are reached, and the lands beyond their gates.
    fn add_placed(&mut self, game: &Content) {
        let placed = (homes(game).map(|(id, land)| (land, Table::Monster, id.0)))
            .chain(game.npc_spawns.iter().map(|row| (row.land, Table::Npc, row.npc.0)))
            .chain(game.prop_spawns.iter().map(|row| (row.land, Table::Prop, row.prop.0)));
        for (land, table, id) in placed {
            if self.has(Table::Land, land.0) {
                self.add(table, id);
            }
        }
        for row in &game.prop_spawns {
            if self.opened.contains(&row.prop.0) {
                self.opened.extend(row.label);
            } else if row.label.is_some_and(|label| self.opened.contains(&label)) {
                self.opened.insert(row.prop.0);
            }
        }
        for gate in game.gates.values() {
            if self.has(Table::Land, gate.land.0) && self.meets(&gate.needs).is_ok() {
                self.add(Table::Land, game.gates[&gate.twin].land.0);
            }
        }
    }

    /// Adds the skills, quests, recipes and structures whose needs can be met.
    fn add_earned(&mut self, game: &Content) {
        let of_classes = game.classes.values().flat_map(|class| &class.skills);
        let innate = game.skills.iter().filter(|(_, skill)| skill.innate).map(|(id, _)| id);
        for id in of_classes.chain(innate) {
            if self.has_level(game.skills[id].level).is_ok() {
                self.add(Table::Skill, id.0);
            }
        }
        let quests = game.quests.keys().filter(|&&id| self.can_finish(game, id).is_ok());
        let recipes = game.recipes.keys().filter(|&&id| self.can_craft(game, id).is_ok());
        let built = game.structures.keys().filter(|&&id| self.can_build(game, id).is_ok());
        let earned = Vec::from_iter(
            (quests.map(|id| (Table::Quest, id.0)))
                .chain(recipes.map(|id| (Table::Recipe, id.0)))
                .chain(built.map(|id| (Table::Structure, id.0))),
        );
        self.rows.extend(earned);
    }

    /// Adds what one row leads to.
    fn follow(&mut self, game: &Content, table: Table, id: Word) {
        match table {
            Table::Monster => {
                let kind = &game.monsters[&MonsterKindId(id)];
                self.add_pay(&kind.loot, kind.experience);
                self.add_rules(&kind.rules);
                kind.skills.iter().for_each(|id| self.add(Table::Skill, id.0));
                kind.statuses.iter().for_each(|id| self.add(Table::Status, id.0));
            }
            Table::Npc => self.add_services(game, NpcKindId(id)),
            Table::Prop => {
                let kind = &game.props[&PropKindId(id)];
                let on_use = kind.on_use.as_ref().filter(|it| self.meets(&it.needs).is_ok());
                let opens = |it: &PropUse| it.toggles || it.uses.is_some();
                if kind.starts_open || on_use.is_some_and(opens) {
                    self.opened.insert(id);
                }
                on_use.into_iter().for_each(|it| self.add_pay(&it.loot, it.experience));
                self.add_rules(&kind.rules);
            }
            Table::Item => {
                let item = &game.items[&ItemId(id)];
                let statuses = item.equip.iter().flat_map(|equip| &equip.statuses);
                statuses.for_each(|id| self.add(Table::Status, id.0));
                if let Some(on_use) = &item.on_use {
                    self.add_effects(on_use.all_effects());
                    on_use.skill.into_iter().for_each(|id| self.add(Table::Skill, id.0));
                }
            }
            Table::Skill => {
                let skill = &game.skills[&SkillId(id)];
                self.add_effects(skill.all_steps().flat_map(|step| step.effects()));
                skill.combo.into_iter().for_each(|combo| self.add(Table::Skill, combo.next.0));
            }
            Table::Status => {
                let lists = game.statuses[&StatusId(id)].effect_lists();
                self.add_effects(lists.into_iter().flat_map(|(_, list)| list).copied());
            }
            Table::Area => self.add_effects(game.areas[&AreaId(id)].effects.iter().copied()),
            Table::Quest => {
                let quest = &game.quests[&QuestId(id)];
                quest.items.iter().for_each(|row| self.add(Table::Item, row.item.0));
                self.has_gold |= quest.gold > 0;
                self.has_experience |= quest.experience > 0;
            }
            Table::Recipe => {
                let recipe = &game.recipes[&RecipeId(id)];
                self.add(Table::Item, recipe.makes.item.0);
                self.has_experience |= recipe.experience > 0;
            }
            _ => {}
        }
    }

    fn add_services(&mut self, game: &Content, npc: NpcKindId) {
        let kind = &game.npcs[&npc];
        if let Some(wares) = &kind.merchant {
            let mut sellable = game.items.iter().filter(|(_, item)| item.value > Some(0));
            self.has_gold = self.has_gold || sellable.any(|(id, _)| self.has(Table::Item, id.0));
            for ware in wares {
                if ware.price == 0 || self.has_gold {
                    self.add(Table::Item, ware.item.0);
                }
            }
        }
        for id in &kind.trainer {
            let skill = &game.skills[id];
            if (skill.price == 0 || self.has_gold) && self.has_level(skill.level).is_ok() {
                self.add(Table::Skill, id.0);
            }
        }
    }

    fn add_pay(&mut self, loot: &[Loot], experience: u32) {
        for row in loot.iter().filter(|row| row.chance.0 > 0) {
            match row.prize {
                Prize::Item(item) => self.add(Table::Item, item.0),
                _ => self.has_gold = true,
            }
        }
        self.has_experience |= experience > 0;
    }

    fn add_rules(&mut self, rules: &[AiRule]) {
        let rules = Vec::from_iter(rules.iter().filter(|rule| self.meets(&rule.needs).is_ok()));
        for deed in rules.into_iter().flat_map(|rule| &rule.deeds) {
            match *deed {
                Deed::Cast(id, _) => self.add(Table::Skill, id.0),
                Deed::Summon(id, _) => self.add(Table::Monster, id.0),
                Deed::Apply(id) => self.add(Table::Status, id.0),
                Deed::Open(name) | Deed::Toggle(name) => _ = self.opened.insert(name),
                _ => {}
            }
        }
    }

    fn add_effects(&mut self, effects: impl Iterator<Item = Effect>) {
        for effect in effects {
            match effect.op {
                Op::Apply(id) => self.add(Table::Status, id.0),
                Op::Summon(id, _) => self.add(Table::Monster, id.0),
                Op::Area(id) => self.add(Table::Area, id.0),
                Op::Cast(id) => self.add(Table::Skill, id.0),
                _ => {}
            }
        }
    }

    pub(super) fn meets(&self, needs: &Requirement) -> Lack {
        self.has_level(needs.level)?;
        needs.item.map_or(Ok(()), |id| self.needs(Table::Item, id.0))?;
        needs.quest.map_or(Ok(()), |id| self.needs(Table::Quest, id.0))?;
        needs.slain.map_or(Ok(()), |id| self.needs(Table::Monster, id.0))?;
        let shut = needs.open.filter(|name| !self.opened.contains(name));
        shut.map_or(Ok(()), |name| Err(format!("`{name}` to be open")))
    }

    pub(super) fn can_finish(&self, game: &Content, id: QuestId) -> Lack {
        let quest = &game.quests[&id];
        self.needs(Table::Npc, quest.giver.0)?;
        self.has_level(quest.level)?;
        quest.after.iter().try_for_each(|id| self.needs(Table::Quest, id.0))?;
        quest.tasks.iter().try_for_each(|task| match task.goal {
            Goal::Kill(id) => self.needs(Table::Monster, id.0),
            Goal::Bring(id) => self.needs(Table::Item, id.0),
            Goal::Reach(id) => self.needs(Table::Prop, id.0),
            Goal::Use(id) => self.can_use(game, id),
            Goal::Talk(id) => self.needs(Table::Npc, id.0),
            _ => Ok(()),
        })
    }

    pub(super) fn can_use(&self, game: &Content, id: PropKindId) -> Lack {
        self.needs(Table::Prop, id.0)?;
        game.props[&id].on_use.as_ref().map_or(Ok(()), |it| self.meets(&it.needs))
    }

    pub(super) fn can_craft(&self, game: &Content, id: RecipeId) -> Lack {
        let recipe = &game.recipes[&id];
        self.has_level(recipe.level)?;
        recipe.takes.iter().try_for_each(|row| self.needs(Table::Item, row.item.0))?;
        let is_there = |id| self.has(Table::Prop, id) || self.has(Table::Structure, id);
        let station = recipe.station.filter(|&id| !is_there(id));
        station.map_or(Ok(()), |id| Err(format!("the station `{id}`")))
    }

    pub(super) fn can_build(&self, game: &Content, id: StructureKindId) -> Lack {
        let kind = &game.structures[&id];
        self.has_level(kind.level)?;
        kind.takes.iter().try_for_each(|row| self.needs(Table::Item, row.item.0))?;
        let regions = kind.regions.iter().map(|id| self.needs(Table::Prop, id.0));
        regions.reduce(Result::or).unwrap_or(Ok(()))
    }

    pub(super) fn has_level(&self, level: u32) -> Lack {
        let is_met = level <= 1 || self.has_experience;
        if is_met { Ok(()) } else { Err(format!("level {level}, and nothing gives experience")) }
    }

    fn needs(&self, table: Table, id: Word) -> Lack {
        if self.has(table, id) { Ok(()) } else { Err(format!("the {table} `{id}`")) }
    }
}
