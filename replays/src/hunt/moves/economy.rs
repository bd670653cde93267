//! Buying, crafting, questing and gathering, each with whatever it needs got first.

use waystone_content::analysis;
use waystone_core::content::{Goal, NpcKind, Table};
use waystone_core::{
    Angle, Command, ItemId, Length, MonsterKindId, NpcKindId, PropKindId, QuestId, RecipeId, Scope,
    StructureKindId, Word,
};

use super::{Mover, place};

/// How many needs deep it goes for something.
const DEEPEST: u32 = 5;

#[derive(Clone, Copy)]
enum Source {
    Merchant(NpcKindId),
    Recipe(RecipeId),
    Quest(QuestId),
    Prop(PropKindId),
    Monster(MonsterKindId),
}

impl Mover<'_> {
    /// Does a recipe, a quest, a prop or a purchase, and most often sells what that brings.
    pub(super) fn exchange(&mut self) -> Option<()> {
        let (game, before) = (self.game.clone(), self.sheet()?.bag.clone());
        // A recipe may make several, which pay only if all are used.
        let batch = self.choose(game.recipes.values().map(|it| it.makes.count.min(6)).collect());
        let times = batch.filter(|_| self.one_in(3)).unwrap_or(1);
        match self.rng.below(4) {
            0 => {
                self.choose(game.recipes.keys().collect()).and_then(|&id| self.craft(id, times, 0))
            }
            1 => self
                .choose(game.quests.keys().collect())
                .and_then(|&id| (0..times).try_for_each(|_| self.quest(id, 0))),
            2 => {
                let props = game.props.iter().filter(|(_, kind)| kind.on_use.is_some());
                self.choose(props.collect()).and_then(|(&id, _)| self.use_prop(id, times, 0))
            }
            _ => self.choose(game.items.keys().collect()).and_then(|&id| self.fetch(id, 1, 0)),
        }?;
        (!self.one_in(4)).then_some(())?;
        for (&item, _) in game.items.iter().filter(|(_, item)| item.value > Some(0)) {
            let mut is_at_the_merchant = false;
            while let more @ 1.. = self.count(item).saturating_sub(before.count(item)) {
                if !std::mem::replace(&mut is_at_the_merchant, true) {
                    self.go_to_npc(|_, kind| kind.merchant.is_some())?;
                }
                let (merchant, had) =
                    (self.nearest_npc(|_, kind| kind.merchant.is_some())?, self.count(item));
                self.play(format_args!("sell {more} {item} to {merchant}"))?;
                (self.count(item) < had).then_some(())?;
            }
        }
        Some(())
    }

    pub(in crate::hunt) fn try_an_exchange(&mut self, works: fn(&mut Self) -> bool) -> bool {
        self.attempt(|it| if it.one_in(4) { it.use_something() } else { it.exchange() }, works)
    }

    /// Has at least so many. What it has already it may use, or leave and get more.
    pub(super) fn obtain(&mut self, item: ItemId, count: u32, depth: u32) -> Option<()> {
        let has_enough = |it: &Self| it.count(item) >= u64::from(count);
        if !has_enough(self) || self.one_in(2) {
            self.fetch(item, count, depth);
        }
        has_enough(self).then_some(())
    }

    /// Gets so many more, from any source.
    fn fetch(&mut self, item: ItemId, count: u32, depth: u32) -> Option<()> {
        let (source, depth) =
            (self.choose(self.sources(item))?, Some(depth + 1).filter(|&it| it <= DEEPEST)?);
        let wanted = self.count(item) + u64::from(count);
        if let Source::Recipe(id) = source {
            return self.craft(id, count.div_ceil(self.game.recipes[&id].makes.count), depth);
        }
        for round in 0..8 {
            let lacking = wanted.saturating_sub(self.count(item));
            match source {
                _ if lacking == 0 => return Some(()),
                Source::Merchant(npc) => {
                    if round == 0 {
                        self.go_to_npc(|id, _| id == npc)?;
                    }
                    let count = lacking.min(self.game.stack_limit(item).into());
                    self.play(format_args!("buy {count} {item} from {npc}"))?;
                    (wanted - self.count(item).min(wanted) < lacking).then_some(())?;
                }
                Source::Quest(id) => self.quest(id, depth)?,
                Source::Prop(id) => self.use_prop(id, 1, depth)?,
                Source::Monster(id) => self.fight_kind(id)?,
                Source::Recipe(_) => {}
            }
        }
        None
    }

    fn sources(&self, item: ItemId) -> Vec<Source> {
        let rows = analysis::sources(&self.game, item);
        let of = |table: Table| rows.iter().filter(move |row| row.0 == table).map(|row| row.1);
        (of(Table::Npc).map(NpcKindId).map(Source::Merchant))
            .chain(of(Table::Recipe).map(RecipeId).map(Source::Recipe))
            .chain(of(Table::Quest).map(QuestId).map(Source::Quest))
            .chain(of(Table::Prop).map(PropKindId).map(Source::Prop))
            .chain(of(Table::Monster).take(1).map(MonsterKindId).map(Source::Monster))
            .collect()
    }

    fn craft(&mut self, id: RecipeId, times: u32, depth: u32) -> Option<()> {
        let recipe = self.game.recipes[&id].clone();
        (self.sheet()?.level(&self.game) >= recipe.level).then_some(())?;
        recipe
            .takes
            .iter()
            .try_for_each(|row| self.obtain(row.item, row.count.saturating_mul(times), depth))?;
        self.trail.begin_move();
        recipe.station.map_or(Some(()), |station| self.go_to_station(station, depth))?;
        (0..times).try_for_each(|_| self.play(format_args!("craft {id}")))
    }

    fn go_to_station(&mut self, station: Word, depth: u32) -> Option<()> {
        if self.game.prop_spawns.iter().any(|row| row.prop.0 == station) {
            return self.go_to_prop(PropKindId(station)).map(drop);
        }
        let built =
            self.zone()?.structures().find(|(_, it)| it.kind.0 == station).map(|(_, it)| it.rect);
        let Some(rect) = built else { return self.build(StructureKindId(station), depth) };
        let beside = rect.grown(Length::metres(1)).nearest(self.here()?);
        self.go(beside.into(), place(beside))
    }

    fn quest(&mut self, id: QuestId, depth: u32) -> Option<()> {
        let (quest, sheet) = (self.game.quests[&id].clone(), self.sheet()?);
        let is_open = quest.repeatable || !sheet.quests.has_finished(id);
        (is_open && sheet.level(&self.game) >= quest.level && depth <= DEEPEST).then_some(())?;
        let earlier =
            Vec::from_iter(quest.after.iter().filter(|&&it| !sheet.quests.has_finished(it)));
        earlier.into_iter().try_for_each(|&earlier| self.quest(earlier, depth + 1))?;
        for task in &quest.tasks {
            if let Goal::Bring(item) = task.goal {
                self.obtain(item, task.count, depth)?;
            }
        }
        self.trail.begin_move();
        self.go_to_npc(|npc, _| npc == quest.giver)?;
        self.play(format_args!("quest take {id} from {}", quest.giver))?;
        for task in &quest.tasks {
            match task.goal {
                Goal::Kill(kind) => (0..task.count).try_for_each(|_| self.fight_kind(kind)),
                Goal::Use(kind) => self.use_prop(kind, task.count, depth + 1),
                Goal::Reach(kind) => self.go_to_prop(kind).map(drop),
                Goal::Talk(npc) => {
                    self.go_to_npc(|it, _| it == npc)?;
                    (0..task.count).try_for_each(|_| self.play(format_args!("talk to {npc}")))
                }
                _ => Some(()),
            }?;
        }
        self.go_to_npc(|npc, _| npc == quest.giver)?;
        self.play(format_args!("quest finish {id} at {}", quest.giver))
    }

    pub(super) fn use_prop(&mut self, kind: PropKindId, times: u32, depth: u32) -> Option<()> {
        let on_use = self.game.props[&kind].on_use.clone()?;
        if let Some(item) = on_use.needs.item.filter(|&it| on_use.spends || self.count(it) == 0) {
            self.obtain(item, if on_use.spends { times } else { 1 }, depth);
        }
        on_use.needs.slain.filter(|_| self.one_in(2)).and_then(|kind| self.fight_kind(kind));
        let name = self.go_to_prop(kind)?;
        // One that is back in a moment is worth waiting for.
        let wait = on_use.respawn.map(|it| it.to_millis()).filter(|&millis| millis < 5_000);
        (0..times).try_for_each(|_| {
            wait.map_or(Some(()), |millis| self.play(format_args!("wait {millis}ms")))?;
            self.play(format_args!("use prop {name}"))
        })
    }

    pub(super) fn build_something(&mut self) -> Option<()> {
        let kind = self.choose(self.game.structures.keys().copied().collect())?;
        self.build(kind, 0)?;
        self.one_in(2).then(|| self.play("dismantle structure"))?
    }

    fn build(&mut self, id: StructureKindId, depth: u32) -> Option<()> {
        let kind = self.game.structures.get(&id)?.clone();
        kind.takes.iter().try_for_each(|row| self.obtain(row.item, row.count, depth))?;
        self.choose(kind.regions).and_then(|region| self.go_to_prop(region));
        let view = self.trail.realm().view(self.id()?, Scope::Cells)?;
        let (here, facing) = (self.here()?, Angle::SOUTH);
        let sites = std::iter::repeat_with(|| self.rng.point_near(here, Length::metres(4)));
        let at =
            sites.take(6).find(|&at| view.may(&Command::Build { kind: id, at, facing }).is_ok())?;
        self.play(format_args!("build {id} at {}", place(at)))
    }

    /// Talks, binds, is healed, learns, or sells anything.
    pub(super) fn visit_npc(&mut self) -> Option<()> {
        let (game, sheet) = (self.game.clone(), self.sheet()?.clone());
        let (&npc, kind) = self.choose(game.npcs.iter().collect())?;
        let mut actions = vec![format!("talk to {npc}")];
        actions.extend(
            kind.healer.iter().flat_map(|_| [format!("heal at {npc}"), format!("bind at {npc}")]),
        );
        actions.extend(kind.trainer.iter().map(|skill| format!("learn {skill} from {npc}")));
        let goods = sheet.bag.iter().filter(|_| kind.merchant.is_some());
        actions.extend(goods.map(|(_, stack)| format!("sell {} to {npc}", stack.item)));
        let action = self.choose(actions)?;
        self.go_to_npc(|id, _| id == npc)?;
        self.play(action)
    }

    fn go_to_npc(&mut self, suits: impl Fn(NpcKindId, &NpcKind) -> bool) -> Option<()> {
        let rows =
            self.game.npc_spawns.iter().filter(|row| suits(row.npc, &self.game.npcs[&row.npc]));
        self.travel_to_any(rows.map(|row| row.land).collect())?;
        let (kind, here) = (self.nearest_npc(suits)?, self.here()?);
        let npcs = self.zone()?.island().npcs().iter().filter(|npc| npc.kind == kind);
        let at = npcs.map(|npc| npc.at).min_by_key(|at| at.distance_squared(here))?;
        self.go(at.into(), format_args!("npc {kind}"))
    }

    fn nearest_npc(&self, suits: impl Fn(NpcKindId, &NpcKind) -> bool) -> Option<NpcKindId> {
        let (npcs, here) = (self.zone()?.island().npcs().iter(), self.here()?);
        let suited = npcs.filter(|npc| suits(npc.kind, &self.game.npcs[&npc.kind]));
        suited.min_by_key(|npc| npc.at.distance_squared(here)).map(|npc| npc.kind)
    }

    fn count(&self, item: ItemId) -> u64 {
        self.sheet().map_or(0, |sheet| sheet.bag.count(item))
    }
}
