//! Loops through merchants, recipes, quests and props that pay for ever, with no fight.

use std::collections::{BTreeMap, BTreeSet};

use waystone_core::content::{Goal, LandKind, Loot, Prize, PropUse, Table};
use waystone_core::{Content, ItemId, Ratio, Word};

use super::Reach;

/// A chain of exchanges longer than this is not followed.
const ROUNDS: usize = 64;
/// Less than this is rounding.
const TRIFLE: f64 = 1e-6;

/// Something that can be done again and again, without a fight and without waiting for the world.
struct Exchange {
    row: (Table, Word),
    takes: Vec<(ItemId, f64)>,
    /// On average.
    gives: Vec<(ItemId, f64)>,
    gold: f64,
    experience: u32,
}

/// The least that each item costs, and the row that it then comes from.
type Costs = BTreeMap<ItemId, (f64, (Table, Word))>;

pub(super) fn warnings(game: &Content, reach: &Reach) -> Vec<String> {
    let exchanges = exchanges(game, reach);
    let merchants = game.npcs.iter().filter(|(id, _)| reach.has(Table::Npc, id.0));
    let merchants =
        Vec::from_iter(merchants.filter_map(|(id, kind)| Some((id, kind.merchant.as_ref()?))));
    let value = |item: ItemId| match merchants.is_empty() {
        true => 0.0,
        false => f64::from(game.items[&item].value.unwrap_or(0)),
    };
    let mut costs = Costs::new();
    for (id, ware) in
        merchants.iter().flat_map(|(id, wares)| wares.iter().map(move |ware| (id, ware)))
    {
        lower(&mut costs, ware.item, ware.price.into(), (Table::Npc, id.0));
    }
    let mut lines = multiplied(&exchanges);
    lines.extend(unguarded(game, reach, &value));
    settle(&mut costs, &exchanges, |it| it.gold);
    for exchange in &exchanges {
        let Some(cost) = exchange.cost(&costs) else { continue };
        let pay = exchange.gold
            + exchange.gives.iter().map(|&(it, count)| value(it) * count).sum::<f64>();
        let is_free =
            exchange.takes.is_empty() || exchange.gold > 0.0 && exchange.gold + TRIFLE >= cost;
        let gain = if pay > cost + TRIFLE {
            format!("{} gold each time", amount(pay - cost))
        } else if exchange.experience > 0 && pay + TRIFLE >= cost {
            format!("{} experience each time", exchange.experience)
        } else if let Some((item, _)) = exchange.gives.first().filter(|_| is_free) {
            format!("`{item}`")
        } else {
            continue;
        };
        let part = |(item, count): &(ItemId, f64)| {
            let (table, id) = costs[item].1;
            format!("{count} `{item}` from the {table} `{id}`")
        };
        let how = match Vec::from_iter(exchange.takes.iter().map(part)).join(" and ") {
            none if none.is_empty() => "it uses nothing up".into(),
            parts => {
                format!("it takes {parts}, for {} gold, and pays {}", amount(cost), amount(pay))
            }
        };
        let (table, id) = exchange.row;
        lines.push(format!(
            "the {table} `{id}` gives {gain}, without limit and without a fight: {how}"
        ));
    }
    lines
}

/// Finds the items that can be turned into more of themselves. Whatever they start out costing, their
/// cost falls for ever.
fn multiplied(exchanges: &[Exchange]) -> Vec<String> {
    let inputs =
        exchanges.iter().flat_map(|it| it.takes.iter().map(|(item, _)| (*item, (1.0, it.row))));
    let mut costs = Costs::from_iter(inputs);
    settle(&mut costs, exchanges, |_| 0.0);
    let settled = costs.clone();
    settle(&mut costs, exchanges, |_| 0.0);
    let falling = costs
        .iter()
        .filter(|(item, (cost, _))| settled.get(item).is_some_and(|was| *cost < was.0 * 0.9));
    let rows = Vec::from_iter(
        falling.map(|(item, (_, (table, id)))| format!("`{item}` by the {table} `{id}`")),
    );
    let line =
        format!("items can be multiplied without limit and without a fight: {}", rows.join(", "));
    Vec::from_iter((!rows.is_empty()).then_some(line))
}

/// Finds the chests in dungeons that pay for nothing. Each copy has its own, and no lockout covers them.
fn unguarded(game: &Content, reach: &Reach, value: &dyn Fn(ItemId) -> f64) -> Vec<String> {
    let in_dungeons =
        game.prop_spawns.iter().filter(|row| game.lands[&row.land].kind == LandKind::Dungeon);
    let kinds = BTreeSet::from_iter(
        in_dungeons.filter(|row| reach.has(Table::Land, row.land.0)).map(|row| row.prop),
    );
    let is_unguarded = |on_use: &PropUse| {
        let pays = |row: &Loot| !matches!(row.prize, Prize::Item(item) if value(item) == 0.0);
        let is_free = on_use.needs.slain.is_none() && on_use.needs.open.is_none() && !on_use.spends;
        is_free
            && !is_endless(on_use)
            && on_use.respawn.is_none()
            && (on_use.experience > 0 || on_use.loot.iter().any(pays))
    };
    let kinds = kinds.into_iter().filter(|id| game.props[id].on_use.iter().any(is_unguarded));
    kinds.map(|id| format!("the prop `{id}` pays again in each copy of its dungeon, to anyone who can run to it; give it a `needs.slain`")).collect()
}

/// `refund` is what an exchange pays back of its cost.
fn settle(costs: &mut Costs, exchanges: &[Exchange], refund: fn(&Exchange) -> f64) {
    for exchange in std::iter::repeat_n(exchanges, ROUNDS).flatten() {
        if let Some(cost) = exchange.cost(costs).map(|cost| (cost - refund(exchange)).max(0.0)) {
            exchange
                .gives
                .iter()
                .for_each(|&(item, count)| lower(costs, item, cost / count, exchange.row));
        }
    }
}

fn lower(costs: &mut Costs, item: ItemId, cost: f64, row: (Table, Word)) {
    if costs.get(&item).is_none_or(|least| cost < least.0) {
        costs.insert(item, (cost, row));
    }
}

impl Exchange {
    /// Without what it takes and gives straight back, which is needed only once.
    fn net(mut self) -> Self {
        for (taken, count) in &mut self.takes {
            for (_, given) in self.gives.iter_mut().filter(|it| it.0 == *taken) {
                let returned = count.min(*given);
                (*count, *given) = (*count - returned, *given - returned);
            }
        }
        self.takes.retain(|it| it.1 > TRIFLE);
        self.gives.retain(|it| it.1 > TRIFLE);
        self
    }

    /// None if something that it takes is had only by a fight or a wait.
    fn cost(&self, costs: &Costs) -> Option<f64> {
        self.takes.iter().map(|(item, count)| Some(costs.get(item)?.0 * count)).sum()
    }
}

fn exchanges(game: &Content, reach: &Reach) -> Vec<Exchange> {
    let recipes = game.recipes.iter().map(|(id, recipe)| Exchange {
        row: (Table::Recipe, id.0),
        takes: recipe.takes.iter().map(|it| (it.item, it.count.into())).collect(),
        gives: vec![(recipe.makes.item, recipe.makes.count.into())],
        gold: 0.0,
        experience: recipe.experience,
    });
    let quests =
        game.quests.iter().filter(|(_, quest)| quest.repeatable).filter_map(|(id, quest)| {
            let mut takes = Vec::new();
            for task in &quest.tasks {
                match task.goal {
                    Goal::Bring(item) => takes.push((item, task.count.into())),
                    Goal::Reach(_) | Goal::Talk(_) => {}
                    Goal::Use(prop) => {
                        let on_use =
                            game.props[&prop].on_use.as_ref().filter(|it| is_endless(it))?;
                        takes.extend(spent(on_use).map(|item| (item, task.count.into())));
                    }
                    _ => return None,
                }
            }
            let gives = quest.items.iter().map(|it| (it.item, it.count.into())).collect();
            let (gold, experience) = (quest.gold.into(), quest.experience);
            Some(Exchange { row: (Table::Quest, id.0), takes, gives, gold, experience })
        });
    let props = game.props.iter().filter(|&(&id, _)| reach.can_use(game, id).is_ok());
    let props = props.filter_map(|(id, kind)| {
        let on_use = kind.on_use.as_ref().filter(|it| is_endless(it))?;
        let (mut gives, mut gold) = (Vec::new(), 0.0);
        for row in on_use.loot.iter().filter(|row| row.chance.0 > 0) {
            let chance = f64::from(row.chance.0) / f64::from(Ratio::ONE.0);
            let mean = (f64::from(row.min) + f64::from(row.max)) / 2.0 * chance;
            match row.prize {
                Prize::Item(item) => gives.push((item, mean)),
                _ => gold += mean,
            }
        }
        let takes = Vec::from_iter(spent(on_use).map(|item| (item, 1.0)));
        Some(Exchange {
            row: (Table::Prop, id.0),
            takes,
            gives,
            gold,
            experience: on_use.experience,
        })
    });
    recipes
        .chain(quests)
        .chain(props)
        .filter(|it| reach.has(it.row.0, it.row.1))
        .map(Exchange::net)
        .collect()
}

/// Whether a prop gives as fast as it is used. One that takes 5 s or more to come back is a node, whose
/// pace its designer has set.
pub fn is_endless(on_use: &PropUse) -> bool {
    on_use.uses.is_none() || on_use.respawn.is_some_and(|wait| wait.to_millis() < 5_000)
}

fn spent(on_use: &PropUse) -> Option<ItemId> {
    on_use.needs.item.filter(|_| on_use.spends)
}

fn amount(gold: f64) -> f64 {
    (gold * 100.0).round() / 100.0
}
