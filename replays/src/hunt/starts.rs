//! Who a search begins with.

use std::sync::Arc;

use waystone_content::Report;
use waystone_content::analysis::Reach;
use waystone_core::content::Table;
use waystone_core::{Atlas, Content, Rng};

use crate::scenario::{Headings, Rehearsal};

const HUNTER: &str = "player hunter";
const HELPER: &str = "player helper";
/// Enough for any loop to begin.
const SAVINGS: u32 = 100_000;

/// A scenario's `player` and `never` lines.
#[derive(Clone, Default)]
pub(super) struct Start {
    /// Each is the start of a line, and the details that shrinking may drop.
    pub(super) players: Vec<(String, Vec<String>)>,
    pub(super) nevers: Vec<String>,
    /// Whether the designer chose the players.
    pub(super) is_given: bool,
    /// Whether the first player was handed what a real one would have had to earn.
    pub(super) is_veteran: bool,
}

impl Start {
    /// The players and `never` lines of `text`. If it has no player, a new character.
    pub(super) fn given(atlas: &Arc<Atlas>, name: &str, text: &str) -> Result<Self, Report> {
        let Headings { mut players, nevers, .. } = Headings::of(text);
        let is_given = !players.is_empty();
        // Its lines may name the player that is added, but a fault must be at its own line.
        if is_given || Rehearsal::new(atlas, name, &format!("{HUNTER}\n{text}")).is_err() {
            Rehearsal::new(atlas, name, text)?;
        }
        players.extend((!is_given).then(|| HUNTER.into()));
        let players = players.into_iter().map(|line| (line, Vec::new())).collect();
        Ok(Self { players, nevers, is_given, is_veteran: false })
    }

    /// This, and now and then with a second player.
    pub(super) fn varied(&self, rng: &mut Rng) -> Self {
        let helper = (!self.is_given && rng.below(3) == 0).then(|| (HELPER.into(), Vec::new()));
        Self { players: self.players.iter().cloned().chain(helper).collect(), ..self.clone() }
    }

    /// A character with some of what play can earn, which would take more lines than a person will read.
    /// It has no `never` lines, since those may be about how things are earned.
    pub(super) fn veteran(game: &Content, reach: &Reach, rng: &mut Rng) -> Self {
        let needed = (game.skills.values().map(|it| it.level))
            .chain(game.quests.values().map(|it| it.level))
            .chain(game.recipes.values().map(|it| it.level))
            .chain(game.structures.values().map(|it| it.level))
            .chain(game.gates.values().map(|it| it.needs.level))
            .chain(game.props.values().flat_map(|it| &it.on_use).map(|it| it.needs.level));
        let highest = needed.max().unwrap_or(1).clamp(1, 10_000);
        let levels = [1, rng.between(1, highest), highest, highest.max(rng.between(5, 20))];
        let level = if reach.has_experience() { levels[rng.below(4) as usize] } else { 1 };
        let class = rng.pick(&Vec::from_iter(game.classes.keys().copied())).copied();
        let mut details = Vec::from_iter((level > 1).then(|| format!("level {level}")));
        details.extend(class.map(|class| format!("class {class}")));
        details.extend(reach.has_gold().then(|| format!("gold {SAVINGS}")));
        details.extend(reach.taught(game, level, class).map(|skill| format!("knows {skill}")));
        let items =
            Vec::from_iter(game.items.iter().filter(|(id, _)| reach.has(Table::Item, id.0)));
        let mut slots = Vec::new();
        for &(id, item) in Vec::from_iter((0..rng.below(5)).filter_map(|_| rng.pick(&items))) {
            let slot =
                item.equip.as_ref().map(|equip| equip.slot).filter(|slot| !slots.contains(slot));
            slots.extend(slot);
            details.push(if slot.is_some() {
                format!("wears {id}")
            } else {
                format!("has {} {id}", item.stack.min(20))
            });
        }
        Self { players: vec![(HUNTER.into(), details)], is_veteran: true, ..Self::default() }
            .varied(rng)
    }

    pub(super) fn text(&self) -> String {
        let players = self.players.iter().map(|(head, details)| {
            details.iter().fold(head.clone(), |line, detail| format!("{line} {detail}"))
        });
        players.chain(self.nevers.iter().cloned()).map(|line| line + "\n").collect()
    }
}
