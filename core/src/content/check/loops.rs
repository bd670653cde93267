//! Finds content that sets itself off again. A loop within one tick is a fault. One that takes time,
//! such as a plague that spreads, may be meant, and gets a warning.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::{At, Table};
use crate::Word;
use crate::content::{Content, Deed, Effect, Op, Shape, Trigger};

/// Something that can set something else off.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    Row(Table, Word),
    Signal(Word),
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(table, id) => write!(f, "{table} `{id}`"),
            Self::Signal(word) => write!(f, "signal `{word}`"),
        }
    }
}

/// One node sets `to` off with nobody's help, or in the course of a fight.
struct Edge {
    to: Node,
    is_instant: bool,
    /// The row that says so.
    row: (Table, Word),
}

type Graph = BTreeMap<Node, Vec<Edge>>;

pub(super) fn check(root: &mut At<'_>) {
    for ((table, id), path) in loops(&graph(root.content), |edge| edge.is_instant) {
        let rule = format_args!("could loop for ever within one tick: {path}");
        root.table(table).key(id).require(false, rule);
    }
}

pub(super) fn warnings(content: &Content) -> Vec<String> {
    let found = loops(&graph(content), |_| true).into_iter();
    found.map(|(_, path)| format!("this could go on for ever: {path}")).collect()
}

fn graph(content: &Content) -> Graph {
    let mut graph = Graph::new();
    let mut link = |from: Node, row: (Table, Word), to: Option<Node>, is_instant: bool| {
        graph.entry(from).or_default().extend(to.map(|to| Edge { to, is_instant, row }));
    };
    let mut effects = |table: Table, id: Word, effect: Effect, is_instant: bool| {
        link(Node::Row(table, id), (table, id), set_off_by(effect.op), is_instant);
    };
    for (id, skill) in &content.skills {
        for step in skill.all_steps() {
            let is_instant = !matches!(step.shape, Shape::Projectile(_));
            step.effects().for_each(|effect| effects(Table::Skill, id.0, effect, is_instant));
        }
    }
    // What waits for a hit needs someone to strike it, and so is no loop by itself, unless it brings
    // more monsters to strike.
    for (id, status) in &content.statuses {
        let timed = status.effects.iter().chain(&status.on_end);
        let all = status.effect_lists().into_iter().flat_map(|(_, list)| list);
        let summons = all.filter(|effect| matches!(effect.op, Op::Summon(..)));
        timed.chain(summons).for_each(|&effect| effects(Table::Status, id.0, effect, false));
    }
    for (id, area) in &content.areas {
        area.effects.iter().for_each(|&effect| effects(Table::Area, id.0, effect, false));
    }
    // Only a summons leads back to a monster, and each add may do all that its kind does.
    for (id, kind) in &content.monsters {
        let skills = kind.skills.iter().map(|skill| Node::Row(Table::Skill, skill.0));
        let statuses = kind.statuses.iter().map(|status| Node::Row(Table::Status, status.0));
        for to in skills.chain(statuses) {
            link(Node::Row(Table::Monster, id.0), (Table::Monster, id.0), Some(to), false);
        }
    }
    for (table, id, rule) in content.rules() {
        let from = match rule.when {
            Trigger::Signal(word) => Node::Signal(word),
            _ if table == Table::Monster => Node::Row(table, id),
            _ => continue,
        };
        for deed in &rule.deeds {
            let is_unchecked = rule.cooldown.0 == 0 && !rule.once;
            let (to, is_instant) = match *deed {
                Deed::Signal(word) => {
                    (Node::Signal(word), matches!(from, Node::Signal(_)) && is_unchecked)
                }
                Deed::Summon(kind, _) => (Node::Row(Table::Monster, kind.0), false),
                Deed::Cast(skill, _) => (Node::Row(Table::Skill, skill.0), false),
                Deed::Apply(status) => (Node::Row(Table::Status, status.0), false),
                _ => continue,
            };
            link(from, (table, id), Some(to), is_instant);
        }
    }
    graph
}

fn set_off_by(op: Op) -> Option<Node> {
    match op {
        Op::Cast(id) => Some(Node::Row(Table::Skill, id.0)),
        Op::Apply(id) => Some(Node::Row(Table::Status, id.0)),
        Op::Area(id) => Some(Node::Row(Table::Area, id.0)),
        Op::Summon(id, _) => Some(Node::Row(Table::Monster, id.0)),
        _ => None,
    }
}

/// The row that closes each loop, and the loop in words. It finds one for each node that a loop
/// comes back to, by a depth-first search that keeps its own stack.
fn loops(graph: &Graph, counts: impl Fn(&Edge) -> bool) -> Vec<((Table, Word), String)> {
    const MOST_REPORTED: usize = 32;
    let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
    let edges = |node: Node| graph.get(&node).into_iter().flatten().filter(|edge| counts(edge));
    for &start in graph.keys() {
        let mut path = Vec::from_iter(seen.insert(start).then(|| (start, edges(start))));
        let mut unreported = BTreeSet::from([start]);
        while let Some((node, rest)) = path.last_mut() {
            match rest.next() {
                None => {
                    unreported.remove(node);
                    path.pop();
                }
                Some(edge) if seen.insert(edge.to) => {
                    unreported.insert(edge.to);
                    path.push((edge.to, edges(edge.to)));
                }
                Some(edge) if found.len() < MOST_REPORTED && unreported.remove(&edge.to) => {
                    let nodes = path.iter().map(|step| step.0).skip_while(|&node| node != edge.to);
                    let words = Vec::from_iter(nodes.chain([edge.to]).map(|node| node.to_string()));
                    found.push((edge.row, words.join(" sets off ")));
                }
                Some(_) => {}
            }
        }
    }
    found
}
