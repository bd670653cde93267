//! Trading with other players.

use super::Context;
use super::plans::Plan;
use super::steering::Movement;
use crate::{Command, Length, Motion, PlayerId, Tick, Ticks, Unit, UnitId};

/// How long it waits for the other side, first to answer and then to accept.
const TRADE_TIMEOUT: Ticks = Ticks(160);

/// Its progress in a trade that it has asked for or agreed to.
#[derive(Clone, Copy, Debug)]
pub(super) struct TradeProgress {
    until: Tick,
    offered: bool,
}

impl<'a> Context<'a> {
    /// Stands still and trades, if it is in a trade or about to be.
    pub(super) fn trade(&mut self) -> Option<Movement> {
        let now = self.bot.now;
        if let Some(trade) = &self.me.dealings.trade {
            let trading =
                *self.bot.trading.get_or_insert(TradeProgress { until: now, offered: false });
            if trading.until <= now || self.once_in(30) {
                self.send(Command::TradeCancel);
            } else if !trading.offered && self.can_send() {
                self.bot.trading =
                    Some(TradeProgress { until: now + TRADE_TIMEOUT, offered: true });
                self.make_offer();
            } else if !trade.mine.accepted {
                self.send(Command::TradeAccept(trade.version));
            }
            return Some(self.stand());
        }
        self.bot.trading =
            self.bot.trading.filter(|trading| !trading.offered && now < trading.until);
        if self.bot.trading.is_none() && self.can_send() {
            let plays = self.bot.profile.plays();
            let idle = matches!(self.bot.plan, Plan::Wait | Plan::Visit(_));
            let asked_by = self.me.dealings.asked_by;
            let partner = match asked_by {
                Some(asker) if plays && !self.one_in(4) => Some(asker),
                Some(_) => {
                    self.send(Command::TradeCancel);
                    None
                }
                None if plays && self.once_in(if idle { 60 } else { 600 }) => self
                    .nearest_idle_player(self.content.world.trade_reach.scaled(1, 2))
                    .map(|(id, _)| id),
                None => None,
            };
            self.send(Command::TradeAsk(partner?));
            self.bot.trading = Some(TradeProgress { until: now + TRADE_TIMEOUT, offered: false });
        }
        self.bot.trading.map(|_| self.stand())
    }

    /// The nearest other player within `range` who is alive, standing, and may be asked something.
    pub(super) fn nearest_idle_player(&self, range: Length) -> Option<(PlayerId, &'a Unit)> {
        let others = self.view.units.iter().filter_map(|unit| match unit.id {
            UnitId::Player(id) if id != self.me.id && unit.is_alive() => Some((id, unit)),
            _ => None,
        });
        others
            .filter(|(_, unit)| self.may_prompt(unit.identity.name))
            .filter(|(_, unit)| {
                unit.body.motion == Motion::Still && unit.body.position.within(range, self.here)
            })
            .min_by_key(|(_, unit)| unit.body.position.distance_squared(self.here))
    }

    fn make_offer(&mut self) {
        let items = Vec::from_iter(self.junk().last().map(|(place, _)| (place, 0)));
        let price = if items.is_empty() { self.bot.rng.between(1, 9) } else { 0 };
        self.send(Command::TradeOffer { items, gold: self.me.sheet.gold.min(price.into()) });
    }
}
