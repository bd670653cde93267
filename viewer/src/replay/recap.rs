//! What happened to a unit in the seconds before it died.

use std::cmp::Reverse;

use egui_macroquad::egui::{RichText, ScrollArea, Ui};
use waystone_core::{Event, Name, Tick, Ticks, UnitId, ZoneId};
use waystone_replay::{Journal, Line, Replay, counted};

use super::task::Task;
use super::{Action, Playhead};
use crate::platform;
use crate::ui::{self, paint, theme};

const SPAN: Ticks = Ticks::from_millis(10_000);
const BACK: Ticks = Ticks::from_millis(5_000);
const MOST_SOURCES: usize = 4;

/// Who died, where and when.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Death {
    pub(super) tick: Tick,
    pub(super) zone: ZoneId,
    pub(super) unit: UnitId,
}

#[derive(Default)]
struct Account {
    /// The line of the death.
    headline: String,
    killer: Option<UnitId>,
    player: Option<Name>,
    /// Who dealt how much, in how many blows. The most comes first.
    sources: Vec<(String, u64, usize)>,
    lines: Vec<Line>,
}

pub(super) struct Recap {
    death: Death,
    account: Task<Result<Account, String>>,
}

fn before(tick: Tick, span: Ticks) -> Tick {
    Tick(tick.0.saturating_sub(span.0.into()))
}

async fn account(journal: &Journal, death: Death) -> waystone_replay::Result<Account> {
    let (from, victim, mut account) = (before(death.tick, SPAN), death.unit, Account::default());
    let mut replay = Replay::near(journal, from)?;
    while replay.world().tick() < death.tick && replay.step()? {
        platform::pause().await;
        let world = replay.world();
        for happened in
            world.events().iter().filter(|it| world.tick() > from && it.zone == Some(death.zone))
        {
            let roles = happened.event.roles();
            match happened.event {
                Event::Hit { instigator, target, damage, .. } if target == victim => {
                    account.add_blow(
                        world.narrate(happened.zone, |narrator| narrator.unit(instigator)),
                        damage,
                    );
                }
                Event::Died { unit, killer } if unit == victim => {
                    (account.headline, account.killer) =
                        (Line::new(world, happened).text, Some(killer));
                    account.player = victim.player().and_then(|id| world.name(id));
                }
                Event::Healed { .. } | Event::Shielded { .. } | Event::StatusEnded { .. }
                    if roles.actor == Some(victim) => {}
                Event::Swung { unit: UnitId::Monster(id), skill: Some(_) }
                    if world
                        .zone(death.zone)
                        .and_then(|zone| zone.quarry(id))
                        .map(UnitId::Player)
                        == Some(victim) => {}
                _ if roles.target == Some(victim) => {}
                _ => continue,
            }
            account.lines.push(Line::new(world, happened));
        }
    }
    account.sources.sort_by_key(|&(_, damage, _)| Reverse(damage));
    Ok(account)
}

impl Account {
    fn add_blow(&mut self, by: String, damage: u32) {
        match self.sources.iter_mut().find(|source| source.0 == by) {
            Some((_, total, blows)) => (*total, *blows) = (*total + u64::from(damage), *blows + 1),
            None => self.sources.push((by, damage.into(), 1)),
        }
    }
}

impl Recap {
    pub(super) fn of(journal: Journal, death: Death) -> Self {
        Self {
            death,
            account: Task::start(async move |_| {
                account(&journal, death).await.map_err(|error| error.to_string())
            }),
        }
    }

    pub(super) fn show(&self, ui: &mut Ui, playhead: &Playhead) -> Option<Action> {
        let mut action = ui::title(ui, "Recap").then_some(Action::CloseWindow);
        let (account, Death { tick, zone, unit }) = match self.account.result() {
            Some(Ok(account)) => (account, self.death),
            other => {
                ui.label(ui::dim(
                    other.and_then(|it| it.as_ref().err()).map_or("Looking…", String::as_str),
                ));
                return action;
            }
        };
        ui.horizontal(|ui| {
            if ui.button("Back 5 s").clicked() {
                action = Some(Action::Visit(before(tick, BACK), zone, unit));
            }
            if let Some(name) = account.player
                && ui
                    .button("Take control")
                    .on_hover_text("Play on as them from the tick that is shown")
                    .clicked()
            {
                action = Some(Action::TakeControl(name));
            }
            if let Some(killer) = account.killer.filter(|&killer| killer != unit)
                && ui.button("Go to killer").clicked()
            {
                action = Some(Action::Visit(tick, zone, killer));
            }
        });
        ui.label(RichText::new(&account.headline).size(15.0).color(theme::MONSTER));
        let total: u64 = account.sources.iter().map(|source| source.1).sum();
        ui.label(
            ui::dim(format!("{total} damage in the last {} s", SPAN.to_millis() / 1_000)).small(),
        );
        for (name, damage, blows) in account.sources.iter().take(MOST_SOURCES) {
            let words = format!("{name}: {damage} in {}", counted(*blows, "blow"));
            paint::bar(
                ui,
                17.0,
                paint::share(*damage, total),
                theme::MONSTER.gamma_multiply(0.6),
                &words,
            );
        }
        ui.separator();
        ScrollArea::vertical().id_salt(("recap", tick.0, unit)).auto_shrink([false, true]).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                for line in account.lines.iter().rev() {
                    let words = format!(
                        "{:.2} s  {}",
                        0.0 - tick.since(line.tick).to_millis() as f64 / 1e3,
                        line.local_text()
                    );
                    if ui
                        .selectable_label(
                            line.tick == playhead.tick(),
                            RichText::new(words).size(12.5),
                        )
                        .clicked()
                    {
                        action = Some(Action::Seek(line.tick));
                    }
                }
            },
        );
        action
    }
}
