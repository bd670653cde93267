//! Every rule that content must keep. Content from a file, a journal or the network passes here.
//! So content that passed once must always pass: a new check may look only at new fields.
//!
//! A fault names its place by the keys of the TOML files, so that a loader can point at the line.

mod ai;
mod creatures;
mod effects;
mod items;
mod lands;
mod limits;
mod looks;
mod loops;
mod maps;
mod props;
mod quests;
mod rules;
mod skills;
mod statuses;

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use super::{Content, Pace, Weapon};
use crate::text::is_unprintable;
use crate::{ItemId, LandId, Length, Ratio, SkillId, StatusId, Ticks, Word};

/// One thing that is wrong with some content.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The table it is in.
    pub table: Table,
    /// The path to the value, with dots between: the row's id (or its position from 0, in a table
    /// without ids), then keys and list positions. Empty when the whole table is at fault.
    pub path: String,
    /// What is wrong.
    pub problem: Problem,
}

/// The tables of content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the field of `Content` with that name")]
pub enum Table {
    World,
    Player,
    Land,
    Gate,
    Monster,
    Spawn,
    Camps,
    Npc,
    NpcSpawn,
    Item,
    Skill,
    Quest,
    Status,
    Area,
    Class,
    Tile,
    Path,
    Prop,
    PropSpawn,
    Recipe,
    Structure,
}

/// What is wrong with a value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// It names a row that is not in a table.
    #[error("there is no {0} `{1}`")]
    Dangling(Table, Word),
    /// It is a number outside the range that these words state.
    #[error("{0}")]
    OutOfRange(String),
    /// It breaks the rule that these words state.
    #[error("{0}")]
    Broken(String),
}

/// The table's name in the TOML files.
impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::World => "world",
            Self::Player => "player",
            Self::Land => "land",
            Self::Gate => "gate",
            Self::Monster => "monster",
            Self::Spawn => "spawn",
            Self::Camps => "camps",
            Self::Npc => "npc",
            Self::NpcSpawn => "npc_spawn",
            Self::Item => "item",
            Self::Skill => "skill",
            Self::Quest => "quest",
            Self::Status => "status",
            Self::Area => "area",
            Self::Class => "class",
            Self::Tile => "tile",
            Self::Path => "path",
            Self::Prop => "prop",
            Self::PropSpawn => "prop_spawn",
            Self::Recipe => "recipe",
            Self::Structure => "structure",
        })
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dot = if self.path.is_empty() { "" } else { "." };
        write!(f, "{}{dot}{}: {}", self.table, self.path, self.problem)
    }
}

impl Content {
    /// Every fault. Content with none cannot make the core panic.
    pub fn check(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        let labels = self.prop_spawns.iter().filter_map(|row| row.label).collect();
        let mut root = At::root(self, &labels, &mut faults);
        limits::check(&mut root);
        // The checks below compare rows with each other, which is slow on an oversized table.
        if root.faults.is_empty() {
            rules::check(&mut root);
            skills::check(&mut root);
            statuses::check(&mut root);
            lands::check(&mut root);
            creatures::check(&mut root);
            items::check(&mut root);
            quests::check(&mut root);
            maps::check(&mut root);
            props::check(&mut root);
        }
        if root.faults.is_empty() {
            maps::placings(&mut root);
            loops::check(&mut root);
        }
        faults
    }

    /// Whether no table is too large, and no prop, to work through quickly.
    pub(crate) fn is_within_limits(&self) -> bool {
        let (mut faults, labels) = (Vec::new(), BTreeSet::new());
        limits::check(&mut At::root(self, &labels, &mut faults));
        faults.is_empty()
    }

    /// A line for each thing in sound content that may not be meant: a chain of effects that can go
    /// on for ever, over time.
    pub fn warnings(&self) -> Vec<String> {
        loops::warnings(self)
    }
}

/// A path into the content, with methods that check the value there and record faults.
struct At<'a> {
    content: &'a Content,
    /// The labels of all the props.
    labels: &'a BTreeSet<Word>,
    faults: &'a mut Vec<Fault>,
    table: Table,
    path: String,
}

impl<'a> At<'a> {
    fn root(content: &'a Content, labels: &'a BTreeSet<Word>, faults: &'a mut Vec<Fault>) -> Self {
        Self { content, labels, faults, table: Table::World, path: String::new() }
    }

    fn table(&mut self, table: Table) -> At<'_> {
        At {
            content: self.content,
            labels: self.labels,
            faults: self.faults,
            table,
            path: String::new(),
        }
    }

    fn key(&mut self, key: impl Display) -> At<'_> {
        let dot = if self.path.is_empty() { "" } else { "." };
        let path = format!("{}{dot}{key}", self.path);
        At {
            content: self.content,
            labels: self.labels,
            faults: self.faults,
            table: self.table,
            path,
        }
    }

    fn fault(&mut self, problem: Problem) {
        self.faults.push(Fault { table: self.table, path: self.path.clone(), problem });
    }

    fn require(&mut self, holds: bool, rule: impl Display) -> bool {
        if !holds {
            self.fault(Problem::Broken(rule.to_string()));
        }
        holds
    }

    fn range<T: PartialOrd + Display>(&mut self, value: T, range: RangeInclusive<T>) -> bool {
        let (low, high) = (range.start(), range.end());
        let holds = range.contains(&value);
        if !holds {
            self.fault(Problem::OutOfRange(format!("must be from {low} to {high}, not {value}")));
        }
        holds
    }

    fn amount(&mut self, value: u32, least: u32) -> bool {
        self.range(value, least..=limits::AMOUNT)
    }

    fn signed(&mut self, value: i32) -> bool {
        self.range(value, -(limits::AMOUNT as i32)..=limits::AMOUNT as i32)
    }

    fn millimetres(&mut self, value: Length, range: RangeInclusive<i32>) -> bool {
        self.range(value, Length::millimetres(*range.start())..=Length::millimetres(*range.end()))
    }

    fn time(&mut self, value: Ticks, least: u32) -> bool {
        self.range(value.to_millis(), Ticks(least).to_millis()..=limits::TIME.to_millis())
    }

    fn count(&mut self, count: usize, most: usize) -> bool {
        self.require(count <= most, format_args!("has {count} entries, and the most is {most}"))
    }

    fn text(&mut self, text: &str, most_bytes: usize) {
        let bytes = text.len();
        self.require(bytes > 0, "must not be empty");
        self.require(
            bytes <= most_bytes,
            format_args!("takes {bytes} bytes, and the most is {most_bytes}"),
        );
        self.require(!text.chars().any(is_unprintable), "must not hold control characters");
    }

    fn name(&mut self, name: &str) {
        self.key("name").text(name, limits::NAME_BYTES);
    }

    fn refers<T>(&mut self, table: Table, id: Word, row: Option<T>) -> Option<T> {
        if row.is_none() {
            self.fault(Problem::Dangling(table, id));
        }
        row
    }

    fn land(&mut self, id: LandId) -> bool {
        self.refers(Table::Land, id.0, self.content.lands.get(&id)).is_some()
    }

    fn item(&mut self, id: ItemId) -> bool {
        self.refers(Table::Item, id.0, self.content.items.get(&id)).is_some()
    }

    fn skill(&mut self, id: SkillId) -> bool {
        self.refers(Table::Skill, id.0, self.content.skills.get(&id)).is_some()
    }

    fn status(&mut self, id: StatusId) -> bool {
        self.refers(Table::Status, id.0, self.content.statuses.get(&id)).is_some()
    }

    /// Checks each entry of the list at `key`, unless there are more than `most`.
    fn each<T>(&mut self, key: &str, list: &[T], most: usize, check: impl Fn(&mut At<'_>, &T)) {
        let mut at = self.key(key);
        if at.count(list.len(), most) {
            list.iter().enumerate().for_each(|(index, entry)| check(&mut at.key(index), entry));
        }
    }

    /// A chance or share that is more than nothing, and at most the whole.
    fn share(&mut self, share: Ratio) {
        self.range(share, Ratio(1)..=Ratio::ONE);
    }

    fn size(&mut self, size: Length) {
        self.key("size").millimetres(size, 0..=8_000);
    }

    fn projectile_speed(&mut self, speed: Length) {
        self.key("projectile").millimetres(speed, 1_000..=100_000);
    }

    /// A row's `item` and `count`, which must fit one slot. It says whether there is such an item.
    fn stack(&mut self, id: ItemId, count: u32) -> bool {
        let (known, most) = (self.key("item").item(id), self.content.stack_limit(id));
        let rule = format_args!("a slot holds from 1 to {most} of `{id}`, not {count}");
        self.key("count").require(!known || (1..=most).contains(&count), rule);
        known
    }

    fn reach(&mut self, reach: Length) {
        self.millimetres(reach, 500..=32_000);
    }

    fn weapon(&mut self, weapon: &Weapon) {
        self.key("damage").amount(weapon.damage, 0);
        self.key("reach").reach(weapon.reach);
        self.key("swing_ms").time(weapon.swing, 1);
        self.landing(weapon.lands, weapon.swing, "swing");
        if weapon.is_ranged() {
            self.projectile_speed(weapon.projectile);
        }
    }

    fn landing(&mut self, lands: Ticks, whole: Ticks, noun: &str) {
        let mut at = self.key("lands_ms");
        let (lands_ms, whole_ms) = (lands.to_millis(), whole.to_millis());
        let rule = format_args!("lands at {lands_ms} ms, after its {noun} ends at {whole_ms} ms");
        _ = at.time(lands, 1) && at.require(lands <= whole, rule);
    }

    fn pace(&mut self, pace: Pace) {
        let speeds = 100..=Pace::MOST.to_millimetres();
        self.key("walk").millimetres(pace.walk, speeds.clone());
        self.key("run").millimetres(pace.run, speeds);
    }
}
