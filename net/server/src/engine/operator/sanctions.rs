//! Holds the players of this world to the bans and mutes that the store has.

use std::time::Duration;

use net_proto::{Farewell, TICK};
use net_store::{Sanction, SanctionKind};
use waystone_core::{Channel, Command, Input, Name, Rules, Tick};

use crate::engine::ServerWorld;

#[derive(Debug)]
pub(super) struct Mute {
    /// Each heartbeat sets it again from the store's clock, so it matters while the store is away.
    ends: Option<Tick>,
    reason: String,
}

impl Mute {
    fn notice(&self, now: Tick) -> String {
        let minutes = |ends: Tick| (ends.0 - now.0).div_ceil(ticks(Duration::from_secs(60)));
        let time =
            self.ends.map_or(String::new(), |ends| format!(" for another {} min", minutes(ends)));
        let why = if self.reason.is_empty() { "." } else { ": " };
        format!("An operator has muted you{time}{why}{}", self.reason)
    }
}

fn ticks(span: Duration) -> u64 {
    span.as_millis().div_ceil(TICK.as_millis()).try_into().unwrap_or(u64::MAX)
}

impl ServerWorld {
    /// Takes the sanctions on everyone whom this world holds, in place of those it knew.
    pub(in crate::engine) fn enforce_all(&mut self, sanctions: &[Sanction]) {
        self.operator.mutes.clear();
        sanctions.iter().for_each(|sanction| self.apply_sanction(sanction));
    }

    /// The same for one player.
    pub(in crate::engine) fn enforce(&mut self, name: Name, sanctions: &[Sanction]) {
        self.operator.mutes.remove(&name);
        sanctions.iter().for_each(|sanction| self.apply_sanction(sanction));
    }

    /// Keeps what the muted say out of the tick, and tells them why.
    pub(super) fn silence_the_muted(&mut self, inputs: &mut [Input]) {
        let (realm, now) = (&self.realm, self.realm.tick());
        for input in inputs {
            if let Input::Command(player, ref command) = *input
                && command.is_chat()
                && let Some(mute) =
                    realm.name(player).and_then(|name| self.operator.mutes.get(&name))
                && mute.ends.is_none_or(|ends| now < ends)
            {
                self.server.notify(player, mute.notice(now));
                // The first release's clients know no refusal for this, but an empty line has one.
                *input = match realm.atlas().rules() {
                    Rules::FIRST => {
                        Input::Command(player, Command::Say(Channel::World, String::new()))
                    }
                    _ => Input::Muted(player),
                };
            }
        }
    }

    fn apply_sanction(&mut self, sanction: &Sanction) {
        let Ok(name) = sanction.name.parse() else { return };
        if sanction.kind == SanctionKind::Ban {
            return self.server.expel(name, Farewell::Banned);
        }
        let ends =
            sanction.remaining.map(|span| Tick(self.realm.tick().0.saturating_add(ticks(span))));
        self.operator.mutes.insert(name, Mute { ends, reason: sanction.reason.clone() });
    }
}
