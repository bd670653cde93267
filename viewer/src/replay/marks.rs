//! The moments that the timeline marks.

use egui_macroquad::egui::Color32;
use waystone_core::{Event, UnitId};
use waystone_replay::{Line, World};

use super::survey::Bin;
use crate::ui::theme;

/// A kind of moment that has a lane on the timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mark {
    Kill,
    Death,
    Trade,
    Gate,
}

impl Mark {
    pub(super) const ALL: [Self; 4] = [Self::Kill, Self::Death, Self::Trade, Self::Gate];

    pub(super) fn of(event: &Event) -> Option<Self> {
        match event {
            Event::Died { unit: UnitId::Monster(_), .. } => Some(Self::Kill),
            Event::Died { unit: UnitId::Player(_), .. } => Some(Self::Death),
            Event::Traded { .. } => Some(Self::Trade),
            Event::Travelled { .. } => Some(Self::Gate),
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        ["Kills", "Deaths", "Trades", "Gates"][self as usize]
    }

    pub(super) fn colour(self) -> Color32 {
        [theme::GOLD, theme::MONSTER, theme::NPC, theme::SHIELD][self as usize]
    }
}

/// For each lane, how many marks a stretch of ticks has, and the first of them.
#[derive(Default)]
pub(super) struct Marks {
    pub(super) counts: [u32; 4],
    pub(super) firsts: [Option<Box<Line>>; 4],
}

impl Marks {
    /// Those of the last step.
    pub(super) fn of(world: &World) -> Self {
        let mut marks = Self::default();
        for (happened, mark) in
            world.events().iter().filter_map(|it| Some((it, Mark::of(&it.event)?)))
        {
            marks.counts[mark as usize] += 1;
            marks.firsts[mark as usize].get_or_insert_with(|| Line::new(world, happened).into());
        }
        marks
    }
}

impl Bin for Marks {
    fn absorb(&mut self, later: Self) {
        self.counts.iter_mut().zip(later.counts).for_each(|(sum, count)| *sum += count);
        self.firsts
            .iter_mut()
            .zip(later.firsts)
            .for_each(|(first, line)| *first = first.take().or(line));
    }
}
