//! The window of a trade between two players.

use egui_macroquad::egui::{
    Align2, Context, DragValue, Label, Response, RichText, Sense, Ui, vec2,
};
use waystone_core::inventory::Place;
use waystone_core::{Command, Offer, Trade};

use super::PlayFrame;
use crate::ui::{self, items, theme};

/// The id and the place of this window, and of an NPC's.
pub(super) const WINDOW_ID: &str = "counter";
pub(super) const CORNER: [f32; 2] = [222.0, 124.0];
const COLUMNS: usize = 4;
const SIDE: f32 = 37.0;
/// Accept waits this many seconds after their offer changes, so that a swap cannot beat a click.
const PAUSE: f64 = 1.0;

/// The offer with so many of `place` in it, or with none.
pub(super) fn offering(trade: &Trade, place: Place, count: Option<u32>) -> Command {
    let others = counts(&trade.mine).into_iter().filter(|item| item.0 != place);
    let items = others.chain(count.map(|count| (place, count))).collect();
    Command::TradeOffer { items, gold: trade.mine.gold }
}

fn counts(offer: &Offer) -> Vec<(Place, u32)> {
    offer.items.iter().map(|(place, stack)| (*place, stack.count)).collect()
}

#[derive(Default)]
pub(super) struct TradeWindow {
    /// The gold that is being typed or dragged.
    draft: Option<u64>,
    /// The other player's offer, and when it last changed.
    theirs: (Offer, f64),
}

impl TradeWindow {
    pub(super) fn show(&mut self, ctx: &Context, frame: &mut PlayFrame<'_>, trade: &Trade) {
        let (now, mut theirs) = (ctx.input(|input| input.time), trade.theirs.clone());
        theirs.accepted = false;
        if theirs != self.theirs.0 {
            self.theirs = (theirs, now);
        }
        ui::window(ctx, WINDOW_ID, Align2::LEFT_TOP, CORNER, |ui| {
            ui.set_width(340.0);
            let mut is_cancelled = ui::title(ui, "Trade");
            ui.columns_const(|[mine, theirs]| {
                if let Some(place) = side(mine, frame, "You", &trade.mine) {
                    frame.queue(offering(trade, place, None));
                }
                mine.horizontal(|ui| self.gold(ui, frame, trade));
                side(theirs, frame, frame.name(trade.with), &trade.theirs);
                theirs.horizontal(|ui| items::gold(ui, trade.theirs.gold));
            });
            ui.label(ui::dim("Drag items here from your bag. Click one to take it back.").small());
            ui.horizontal(|ui| {
                let is_ready =
                    !trade.mine.accepted && self.draft.is_none() && now - self.theirs.1 > PAUSE;
                if ui::action(ui, if trade.mine.accepted { "Waiting…" } else { "Accept" }, is_ready)
                {
                    frame.queue(Command::TradeAccept(trade.version));
                }
                is_cancelled |= ui::choice(ui, "Cancel");
            });
            frame.commands.extend(is_cancelled.then_some(Command::TradeCancel));
        });
    }

    fn gold(&mut self, ui: &mut Ui, frame: &mut PlayFrame<'_>, trade: &Trade) {
        items::coin(ui);
        let mut gold = self.draft.unwrap_or(trade.mine.gold);
        let field: Response = ui.add(DragValue::new(&mut gold).range(0..=frame.me.sheet.gold));
        self.draft = (field.dragged() || field.has_focus()).then_some(gold);
        if self.draft.is_none() && gold != trade.mine.gold {
            frame.queue(Command::TradeOffer { items: counts(&trade.mine), gold });
        }
    }
}

/// One offer. Returns the place of the stack that was clicked.
fn side(ui: &mut Ui, frame: &PlayFrame<'_>, name: &str, offer: &Offer) -> Option<Place> {
    let (note, colour) =
        if offer.accepted { ("Accepted", theme::NPC) } else { ("Deciding", theme::DIM) };
    ui.add(Label::new(RichText::new(name).size(15.0)).truncate());
    ui.label(RichText::new(note).small().color(colour));
    let mut clicked = None;
    ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
    for row in 0..(offer.items.len() / COLUMNS + 1).clamp(2, 6) {
        ui.horizontal(|ui| {
            for held in (0..COLUMNS).map(|column| offer.items.get(row * COLUMNS + column)) {
                match held {
                    Some((place, stack))
                        if items::shown(ui, SIDE, frame.content, stack).clicked() =>
                    {
                        clicked = Some(*place)
                    }
                    Some(_) => {}
                    None => _ = items::slot(ui, SIDE, Sense::hover()),
                }
            }
        });
    }
    clicked
}
