//! The bag, and the worn slots.

use egui_macroquad::egui::{
    Align2, Color32, Context, DragAndDrop, Grid, Id, LayerId, Order, PointerButton, Rect, Response,
    Sense, Sides, Slider, StrokeKind, Ui, vec2,
};
use waystone_core::content::WornSlot;
use waystone_core::inventory::{Place, Stack};
use waystone_core::{Command, NpcId, Trade};

use super::{Turn, trade};
use crate::ui::items::{self, SLOT};
use crate::ui::{self, icons, theme};

const COLUMNS: usize = 6;
const GAP: f32 = 4.0;

/// Who is across from the player, to take what they right-click.
#[derive(Clone, Copy)]
pub(super) enum Counter<'a> {
    Merchant(NpcId),
    Trade(&'a Trade),
}

impl Counter<'_> {
    /// Sells or offers so many of what is at `place`.
    fn take(self, place: Place, count: u32) -> Command {
        match self {
            Self::Merchant(npc) => Command::Sell { npc, place, count },
            Self::Trade(open) => trade::offering(open, place, Some(count)),
        }
    }
}

/// Where a stack was let go.
#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Place(Place),
    Counter,
    Ground,
}

/// A stack that waits for the player to say how many.
struct Question {
    from: Place,
    stack: Stack,
    goal: Goal,
    count: u32,
}

#[derive(Default)]
pub(super) struct Bag {
    pub(super) is_open: bool,
    had_counter: bool,
    question: Option<Question>,
}

impl Bag {
    /// Withdraws the question, and says whether there was one.
    pub(super) fn cancel(&mut self) -> bool {
        self.question.take().is_some()
    }

    pub(super) fn show(
        &mut self,
        ctx: &Context,
        turn: &mut Turn<'_>,
        counter: Option<Counter<'_>>,
    ) {
        self.is_open |=
            !std::mem::replace(&mut self.had_counter, counter.is_some()) && counter.is_some();
        if !self.is_open {
            self.question = None;
            return;
        }
        let mut goal = None;
        ui::window(ctx, "bag", Align2::RIGHT_BOTTOM, [-10.0, -46.0], |ui| {
            ui.set_width(COLUMNS as f32 * (SLOT + GAP) - GAP);
            self.is_open = !ui::title(ui, "Bag");
            ui.spacing_mut().item_spacing = vec2(GAP, GAP);
            let mut row = |ui: &mut Ui, turn: &mut Turn<'_>, places: &[Place]| {
                ui.horizontal(|ui| {
                    for &place in places {
                        if self.slot(ui, turn, place, counter).contains_pointer() {
                            goal = Some(Goal::Place(place));
                        }
                    }
                });
            };
            row(ui, turn, &Vec::from_iter(WornSlot::ALL.iter().copied().map(Place::Worn)));
            stats(ui, turn);
            ui.separator();
            Vec::from_iter(Place::bag_slots())
                .chunks(COLUMNS)
                .for_each(|places| row(ui, turn, places));
            let free = ui::dim(format!("{} free", turn.me.sheet.bag.free_slots().count())).small();
            Sides::new().height(22.0).show(
                ui,
                |ui| items::gold(ui, turn.me.sheet.gold),
                |ui| ui.label(free),
            );
        });
        self.carry(ctx, turn, goal, counter);
        self.ask(ctx, turn, counter);
    }

    fn slot(
        &mut self,
        ui: &mut Ui,
        turn: &mut Turn<'_>,
        place: Place,
        counter: Option<Counter<'_>>,
    ) -> Response {
        let (slot, bag) = (items::slot(ui, SLOT, Sense::CLICK | Sense::DRAG), &turn.me.sheet.bag);
        let carried = DragAndDrop::payload::<Place>(ui.ctx()).map(|from| *from);
        if carried.and_then(|from| worn_at(turn, bag.get(from)?)) == Some(place) {
            ui.painter().rect_stroke(slot.rect, 5.0, (2.0, theme::NPC), StrokeKind::Inside);
        }
        let Some(stack) = bag.get(place) else {
            let Place::Worn(worn) = place else { return slot };
            let icon = ["sword", "shield", "helm", "tunic", "boots"][worn as usize];
            icons::draw(ui.painter(), slot.rect.shrink(8.0), icon, Some(Color32::GRAY));
            veil(ui, slot.rect);
            ui::tip(&slot, |ui| _ = ui.label(format!("Nothing in the {worn} slot")));
            return slot;
        };
        items::stack(ui.painter(), slot.rect, turn.content, stack);
        let is_offered = matches!(counter, Some(Counter::Trade(open)) if open.mine.items.iter().any(|item| item.0 == place));
        if carried == Some(place) || is_offered {
            veil(ui, slot.rect);
        }
        if slot.drag_started_by(PointerButton::Primary) {
            DragAndDrop::set_payload(ui.ctx(), place);
        }
        let deed = deed(turn, place, stack, counter);
        if slot.secondary_clicked() || slot.double_clicked() {
            match (&deed, counter) {
                (_, Some(_)) if matches!(place, Place::Bag(_)) => {
                    self.send(ui.ctx(), turn, (place, Goal::Counter), counter)
                }
                (Some((_, command)), _) => turn.give(command.clone()),
                (None, _) => {}
            }
        }
        ui::tip(&slot, |ui| {
            items::describe(ui, turn.content, stack);
            if let Some((verb, _)) = deed {
                ui.label(ui::dim(format!("Right-click to {verb}")).small());
            }
            if let Some(rival) =
                worn_at(turn, stack).filter(|&worn| worn != place).and_then(|worn| bag.get(worn))
            {
                ui.separator();
                ui.label(ui::dim("You are wearing").small());
                items::describe(ui, turn.content, rival);
            }
        });
        slot
    }

    /// Draws the stack that is being dragged, and sends it where it is let go.
    fn carry(
        &mut self,
        ctx: &Context,
        turn: &mut Turn<'_>,
        slot: Option<Goal>,
        counter: Option<Counter<'_>>,
    ) {
        let (Some(from), Some(at)) = (DragAndDrop::payload::<Place>(ctx), ctx.pointer_latest_pos())
        else {
            return;
        };
        let Some(stack) = turn.me.sheet.bag.get(*from) else { return };
        let painter = ctx.layer_painter(LayerId::new(Order::Tooltip, Id::new("carried")));
        items::stack(&painter, Rect::from_center_size(at, vec2(SLOT, SLOT)), turn.content, stack);
        let beyond = match ctx.layer_id_at(at) {
            Some(layer) if layer.id == Id::new(trade::COUNTER) => counter.map(|_| Goal::Counter),
            Some(layer) if layer.order != Order::Background => None,
            _ => Some(Goal::Ground),
        };
        if let Some(goal) =
            slot.or(beyond).filter(|_| ctx.input(|input| input.pointer.primary_released()))
        {
            self.send(ctx, turn, (*from, goal), counter);
        }
    }

    /// Sends a whole stack at once. Splitting one, or parting with it for nothing, asks first.
    fn send(
        &mut self,
        ctx: &Context,
        turn: &mut Turn<'_>,
        (from, goal): (Place, Goal),
        counter: Option<Counter<'_>>,
    ) {
        let Some(stack) = turn.me.sheet.bag.get(from).filter(|_| goal != Goal::Place(from)) else {
            return;
        };
        let splits = stack.count > 1 && ctx.input(|input| input.modifiers.shift);
        let count = if splits { stack.count / 2 } else { stack.count };
        let question = Question { from, stack: stack.clone(), goal, count };
        if splits || goal == Goal::Ground {
            self.question = Some(question);
        } else {
            turn.commands.extend(question.command(counter));
        }
    }

    fn ask(&mut self, ctx: &Context, turn: &mut Turn<'_>, counter: Option<Counter<'_>>) {
        let bag = &turn.me.sheet.bag;
        self.question.take_if(|question| bag.get(question.from) != Some(&question.stack));
        let Some(question) = &mut self.question else { return };
        let is_answered = ui::dialog(ctx, "question", |ui| {
            ui.set_width(280.0);
            let mut is_answered = ui::title(ui, turn.content.item_name(&question.stack.item));
            if question.stack.count > 1 {
                ui.spacing_mut().slider_width = 220.0;
                ui.add(Slider::new(&mut question.count, 1..=question.stack.count));
            }
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                let verb = match (question.goal, counter) {
                    (Goal::Place(_), _) => "Split",
                    (Goal::Ground, _) => "Drop",
                    (Goal::Counter, Some(Counter::Merchant(_))) => "Sell",
                    (Goal::Counter, _) => "Offer",
                };
                let before = turn.commands.len();
                if ui::action(ui, verb, true) {
                    turn.commands.extend(question.command(counter));
                }
                if question.goal == Goal::Ground && ui::choice(ui, "Destroy") {
                    turn.give(Command::Destroy { place: question.from, count: question.count });
                }
                is_answered |= ui::choice(ui, "Cancel") || turn.commands.len() > before;
            });
            is_answered
        });
        self.question.take_if(|_| is_answered);
    }
}

impl Question {
    fn command(&self, counter: Option<Counter<'_>>) -> Option<Command> {
        let Self { from, count, .. } = *self;
        match self.goal {
            Goal::Place(to) => Some(Command::Move { from, to, count }),
            Goal::Counter => Some(counter?.take(from, count)),
            Goal::Ground => Some(Command::Drop { place: from, count }),
        }
    }
}

fn veil(ui: &Ui, place: Rect) {
    ui.painter().rect_filled(place.shrink(2.0), 4.0, items::SLOT_FILL.gamma_multiply(0.75));
}

/// Where a stack would be worn.
fn worn_at(turn: &Turn<'_>, stack: &Stack) -> Option<Place> {
    Some(Place::Worn(turn.content.items.get(&stack.item)?.equip.as_ref()?.slot))
}

/// What a right click does to a stack, as a word and as a command.
fn deed(
    turn: &Turn<'_>,
    from: Place,
    stack: &Stack,
    counter: Option<Counter<'_>>,
) -> Option<(&'static str, Command)> {
    let shift = |to| Command::Move { from, to, count: 0 };
    match (from, counter) {
        (Place::Worn(_), _) => Some(("take off", shift(turn.me.sheet.bag.free_slots().next()?))),
        (_, Some(counter @ Counter::Merchant(_))) => Some(("sell", counter.take(from, 0))),
        (_, Some(counter)) => Some(("offer", counter.take(from, 0))),
        _ if turn.content.items.get(&stack.item)?.on_use.is_some() => {
            Some(("use", Command::Use(from)))
        }
        _ => Some(("wear", shift(worn_at(turn, stack)?))),
    }
}

fn stats(ui: &mut Ui, turn: &Turn<'_>) {
    let stats = turn.me.sheet.stats(turn.content);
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
