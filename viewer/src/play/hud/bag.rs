//! The bag, and the worn slots.

use egui_macroquad::egui::{
    Align2, Color32, Context, DragAndDrop, Grid, Id, LayerId, Order, PointerButton, Rect, Response,
    Sense, Sides, Slider, StrokeKind, Ui, vec2,
};
use waystone_core::inventory::{Place, Stack};
use waystone_core::{Command, NpcId, Trade};

use super::{PlayFrame, trade};
use crate::ui::items::{self, SLOT};
use crate::ui::{self, icons, theme};

const COLUMNS: usize = 6;
const GAP: f32 = 4.0;

/// The merchant or the trade that a right click on a stack sells or offers it to.
#[derive(Clone, Copy)]
pub(super) enum Counterparty<'a> {
    Merchant(NpcId),
    Trade(&'a Trade),
}

impl Counterparty<'_> {
    /// Sells or offers so many of what is at `place`.
    fn take(self, place: Place, count: u32) -> Command {
        match self {
            Self::Merchant(npc) => Command::Sell { npc, place, count },
            Self::Trade(open) => trade::offering(open, place, Some(count)),
        }
    }
}

/// Where a dragged stack was released.
#[derive(Clone, Copy, PartialEq)]
enum DropTarget {
    Place(Place),
    Counterparty,
    Ground,
}

/// The dialog that asks how many of a stack to move, sell, offer or drop.
struct QuantityPrompt {
    from: Place,
    stack: Stack,
    target: DropTarget,
    count: u32,
}

#[derive(Default)]
pub(super) struct Bag {
    pub(super) is_open: bool,
    had_counterparty: bool,
    prompt: Option<QuantityPrompt>,
}

impl Bag {
    /// Closes the quantity prompt, and returns whether there was one.
    pub(super) fn cancel(&mut self) -> bool {
        self.prompt.take().is_some()
    }

    pub(super) fn show(
        &mut self,
        ctx: &Context,
        frame: &mut PlayFrame<'_>,
        counterparty: Option<Counterparty<'_>>,
    ) {
        self.is_open |= !std::mem::replace(&mut self.had_counterparty, counterparty.is_some())
            && counterparty.is_some();
        if !self.is_open {
            self.prompt = None;
            return;
        }
        let mut target = None;
        ui::window(ctx, "bag", Align2::RIGHT_BOTTOM, [-10.0, -46.0], |ui| {
            ui.set_width(COLUMNS as f32 * (SLOT + GAP) - GAP);
            self.is_open = !ui::title(ui, "Bag");
            ui.spacing_mut().item_spacing = vec2(GAP, GAP);
            let mut row = |ui: &mut Ui, frame: &mut PlayFrame<'_>, places: &[Place]| {
                ui.horizontal(|ui| {
                    for &place in places {
                        if self.slot(ui, frame, place, counterparty).contains_pointer() {
                            target = Some(DropTarget::Place(place));
                        }
                    }
                });
            };
            Vec::from_iter(frame.content.worn_slots().map(|(slot, _)| Place::Worn(slot)))
                .chunks(COLUMNS)
                .for_each(|places| row(ui, frame, places));
            stats(ui, frame);
            ui.separator();
            Vec::from_iter(Place::bag_slots())
                .chunks(COLUMNS)
                .for_each(|places| row(ui, frame, places));
            let free = ui::dim(format!("{} free", frame.me.sheet.bag.free_slots().count())).small();
            Sides::new().height(22.0).show(
                ui,
                |ui| items::gold(ui, frame.me.sheet.gold),
                |ui| ui.label(free),
            );
        });
        self.carry(ctx, frame, target, counterparty);
        self.ask(ctx, frame, counterparty);
    }

    fn slot(
        &mut self,
        ui: &mut Ui,
        frame: &mut PlayFrame<'_>,
        place: Place,
        counterparty: Option<Counterparty<'_>>,
    ) -> Response {
        let (slot, bag) = (items::slot(ui, SLOT, Sense::CLICK | Sense::DRAG), &frame.me.sheet.bag);
        let carried = DragAndDrop::payload::<Place>(ui.ctx()).map(|from| *from);
        if carried.and_then(|from| worn_at(frame, bag.get(from)?)) == Some(place) {
            ui.painter().rect_stroke(slot.rect, 5.0, (2.0, theme::NPC), StrokeKind::Inside);
        }
        let Some(stack) = bag.get(place) else {
            let Place::Worn(worn) = place else { return slot };
            let icon =
                ["sword", "shield", "helm", "tunic", "boots"].get(worn as usize).unwrap_or(&"gem");
            icons::draw(ui.painter(), slot.rect.shrink(8.0), icon, Some(Color32::GRAY));
            dim_slot(ui, slot.rect);
            let name = frame.content.slot_name(worn);
            ui::tip(&slot, |ui| _ = ui.label(format!("Nothing in the {name} slot")));
            return slot;
        };
        items::stack(ui.painter(), slot.rect, frame.content, stack);
        let is_offered = matches!(counterparty, Some(Counterparty::Trade(open)) if open.mine.items.iter().any(|item| item.0 == place));
        if carried == Some(place) || is_offered {
            dim_slot(ui, slot.rect);
        }
        if slot.drag_started_by(PointerButton::Primary) {
            DragAndDrop::set_payload(ui.ctx(), place);
        }
        let right_click_action = right_click_action(frame, place, stack, counterparty);
        if slot.secondary_clicked() || slot.double_clicked() {
            match (&right_click_action, counterparty) {
                (_, Some(_)) if matches!(place, Place::Bag(_)) => {
                    self.send(ui.ctx(), frame, (place, DropTarget::Counterparty), counterparty)
                }
                (Some((_, command)), _) => frame.queue(command.clone()),
                (None, _) => {}
            }
        }
        ui::tip(&slot, |ui| {
            items::describe(ui, frame.content, stack);
            if let Some((verb, _)) = right_click_action {
                ui.label(ui::dim(format!("Right-click to {verb}")).small());
            }
            if let Some(rival) =
                worn_at(frame, stack).filter(|&worn| worn != place).and_then(|worn| bag.get(worn))
            {
                ui.separator();
                ui.label(ui::dim("You are wearing").small());
                items::describe(ui, frame.content, rival);
            }
        });
        slot
    }

    /// Draws the stack that is being dragged, and sends it where it is let go.
    fn carry(
        &mut self,
        ctx: &Context,
        frame: &mut PlayFrame<'_>,
        slot: Option<DropTarget>,
        counterparty: Option<Counterparty<'_>>,
    ) {
        let (Some(from), Some(at)) = (DragAndDrop::payload::<Place>(ctx), ctx.pointer_latest_pos())
        else {
            return;
        };
        let Some(stack) = frame.me.sheet.bag.get(*from) else { return };
        let painter = ctx.layer_painter(LayerId::new(Order::Tooltip, Id::new("carried")));
        items::stack(&painter, Rect::from_center_size(at, vec2(SLOT, SLOT)), frame.content, stack);
        let beyond = match ctx.layer_id_at(at) {
            Some(layer) if layer.id == Id::new(trade::WINDOW_ID) => {
                counterparty.map(|_| DropTarget::Counterparty)
            }
            Some(layer) if layer.order != Order::Background => None,
            _ => Some(DropTarget::Ground),
        };
        if let Some(target) =
            slot.or(beyond).filter(|_| ctx.input(|input| input.pointer.primary_released()))
        {
            self.send(ctx, frame, (*from, target), counterparty);
        }
    }

    /// Sends a whole stack at once. Splitting one, or dropping it on the ground, asks first.
    fn send(
        &mut self,
        ctx: &Context,
        frame: &mut PlayFrame<'_>,
        (from, target): (Place, DropTarget),
        counterparty: Option<Counterparty<'_>>,
    ) {
        let Some(stack) =
            frame.me.sheet.bag.get(from).filter(|_| target != DropTarget::Place(from))
        else {
            return;
        };
        let splits = stack.count > 1 && ctx.input(|input| input.modifiers.shift);
        let count = if splits { stack.count / 2 } else { stack.count };
        let prompt = QuantityPrompt { from, stack: stack.clone(), target, count };
        if splits || target == DropTarget::Ground {
            self.prompt = Some(prompt);
        } else {
            frame.commands.extend(prompt.command(counterparty));
        }
    }

    fn ask(
        &mut self,
        ctx: &Context,
        frame: &mut PlayFrame<'_>,
        counterparty: Option<Counterparty<'_>>,
    ) {
        let bag = &frame.me.sheet.bag;
        self.prompt.take_if(|prompt| bag.get(prompt.from) != Some(&prompt.stack));
        let Some(prompt) = &mut self.prompt else { return };
        let is_answered = ui::dialog(ctx, "question", |ui| {
            ui.set_width(280.0);
            let mut is_answered = ui::title(ui, frame.content.item_name(&prompt.stack.item));
            if prompt.stack.count > 1 {
                ui.spacing_mut().slider_width = 220.0;
                ui.add(Slider::new(&mut prompt.count, 1..=prompt.stack.count));
            }
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                let verb = match (prompt.target, counterparty) {
                    (DropTarget::Place(_), _) => "Split",
                    (DropTarget::Ground, _) => "Drop",
                    (DropTarget::Counterparty, Some(Counterparty::Merchant(_))) => "Sell",
                    (DropTarget::Counterparty, _) => "Offer",
                };
                let before = frame.commands.len();
                if ui::action(ui, verb, true) {
                    frame.commands.extend(prompt.command(counterparty));
                }
                if prompt.target == DropTarget::Ground && ui::choice(ui, "Destroy") {
                    frame.queue(Command::Destroy { place: prompt.from, count: prompt.count });
                }
                is_answered |= ui::choice(ui, "Cancel") || frame.commands.len() > before;
            });
            is_answered
        });
        self.prompt.take_if(|_| is_answered);
    }
}

impl QuantityPrompt {
    fn command(&self, counterparty: Option<Counterparty<'_>>) -> Option<Command> {
        let Self { from, count, .. } = *self;
        match self.target {
            DropTarget::Place(to) => Some(Command::Move { from, to, count }),
            DropTarget::Counterparty => Some(counterparty?.take(from, count)),
            DropTarget::Ground => Some(Command::Drop { place: from, count }),
        }
    }
}

fn dim_slot(ui: &Ui, place: Rect) {
    ui.painter().rect_filled(place.shrink(2.0), 4.0, items::SLOT_FILL.gamma_multiply(0.75));
}

/// Where a stack would be worn.
fn worn_at(frame: &PlayFrame<'_>, stack: &Stack) -> Option<Place> {
    Some(Place::Worn(frame.content.items.get(&stack.item)?.equip.as_ref()?.slot))
}

/// What a right click does to a stack, as a word and as a command.
fn right_click_action(
    frame: &PlayFrame<'_>,
    from: Place,
    stack: &Stack,
    counterparty: Option<Counterparty<'_>>,
) -> Option<(&'static str, Command)> {
    let shift = |to| Command::Move { from, to, count: 0 };
    match (from, counterparty) {
        (Place::Worn(_), _) => Some(("take off", shift(frame.me.sheet.bag.free_slots().next()?))),
        (_, Some(counterparty @ Counterparty::Merchant(_))) => {
            Some(("sell", counterparty.take(from, 0)))
        }
        (_, Some(counterparty)) => Some(("offer", counterparty.take(from, 0))),
        _ if frame.content.items.get(&stack.item)?.on_use.is_some() => {
            Some(("use", Command::Use(from)))
        }
        _ => Some(("wear", shift(worn_at(frame, stack)?))),
    }
}

fn stats(ui: &mut Ui, frame: &PlayFrame<'_>) {
    let stats = frame.me.sheet.stats(frame.content);
    let damage = stats.weapon.damage.saturating_add_signed(stats.damage);
    let stats = [
        ("Damage", damage),
        ("Armour", stats.armour),
        ("Health", stats.max_health),
        ("Shield", stats.max_shield),
    ];
    Grid::new("stats").min_col_width(0.0).spacing([4.0, 0.0]).show(ui, |ui| {
        for (name, value) in stats {
            ui.label(ui::dim(name).small());
            ui.small(format!("{value}  "));
        }
    });
}
