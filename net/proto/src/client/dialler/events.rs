//! What the client's link and the probes say.

use std::net::SocketAddr;
use std::time::Duration;

use waystone_core::codec;

use super::{Dialler, GENTLE_FOR, LinkAction, Target};
use crate::client::connecting::{LinkState, REDIAL, RETRY};
use crate::link::{LinkEnd, LinkEvent};
use crate::message::ToClient;
use crate::{Client, Farewell};

impl Dialler {
    /// Handles an event from the link to `from`. Untrusted input is safe.
    pub fn handle(
        &mut self,
        client: &mut Client,
        from: SocketAddr,
        event: LinkEvent,
        now: Duration,
    ) {
        let Some(&target) = self.targets.get(&from) else { return };
        let next = match (target, event) {
            _ if matches!(client.link_state, LinkState::Ended(_)) => return,
            (Target::Idle { .. }, _) => return,
            (Target::Attached { .. }, event) => return self.on_own_link(client, event, now),
            (_, LinkEvent::Ended(end @ (LinkEnd::OtherKey(_) | LinkEnd::OtherVersion(_)))) => {
                Target::Idle { dial_at: now + RETRY, refusal: Some(end) }
            }
            (_, LinkEvent::Ended(_)) => Target::idle(now + REDIAL),
            (Target::Dialling { .. }, LinkEvent::Opened(key)) => {
                Target::Open { key, log_in_at: now }
            }
            (Target::LoggingIn { key, .. }, LinkEvent::Reliable(bytes)) => {
                let is_playing = matches!(client.link_state, LinkState::Playing);
                match codec::decode(&bytes) {
                    // No denial is worth giving up a link that is in the world.
                    Ok(ToClient::Denied(denial)) if denial.passing || is_playing => {
                        self.gentle_until = now + GENTLE_FOR;
                        Target::Open { key, log_in_at: now + RETRY }
                    }
                    Ok(ToClient::Welcome(_) | ToClient::Denied(_)) => {
                        self.attach(from, key, client, now);
                        return self.on_own_link(client, LinkEvent::Reliable(bytes), now);
                    }
                    _ => {
                        self.actions.push((from, LinkAction::Abandon));
                        Target::idle(now + RETRY)
                    }
                }
            }
            _ => return,
        };
        self.targets.insert(from, next);
    }

    fn on_own_link(&mut self, client: &mut Client, event: LinkEvent, now: Duration) {
        self.heard = now;
        if self.is_replaced_by_probe(&event) {
            client.on_link_ended(LinkEnd::Goodbye, now);
        } else {
            client.handle(event, now);
        }
        if client.needs_link() {
            self.targets.insert(self.current, Target::idle(now + REDIAL));
        } else if matches!(client.link_state, LinkState::Playing) {
            self.home = self.current;
        }
    }

    /// A probe may have reached the same server by another address.
    fn is_replaced_by_probe(&self, event: &LinkEvent) -> bool {
        let LinkEvent::Reliable(bytes) = event else { return false };
        self.targets.values().any(|target| matches!(target, Target::LoggingIn { .. }))
            && matches!(codec::decode(bytes), Ok(ToClient::Farewell(Farewell::Replaced)))
    }
}
