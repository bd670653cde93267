//! An order's job for the store, and what follows from the answer.

use std::sync::{Arc, Weak};

use net_proto::Farewell;
use net_store::password::{self, Cost};
use net_store::{Lease, Profile, Sanction, Store};
use waystone_core::{Character, Intervention, Name};

use super::{Action, Moderation, Order, OrderError, OrderId, Past, Report, Stage};
use crate::engine::logins::read_character;
use crate::engine::messages::{AnswerKind, Job};
use crate::engine::{Phase, ServerWorld, StoreJob};

#[derive(Debug)]
pub(in crate::engine) struct OrderJob {
    id: OrderId,
    order: Order,
    /// Dead once the operator has been told that the order failed.
    wanted: Weak<()>,
    /// For a new password.
    hashing: ([u8; 16], Cost),
}

/// What the store found for an order.
#[derive(Debug)]
pub(in crate::engine) enum Found {
    Sanctions(Vec<Sanction>),
    Profile(Option<Profile>),
    /// This world now holds the character, unless another does.
    Claimed(Option<Profile>),
}

impl OrderJob {
    pub(in crate::engine) fn run(
        &self,
        store: &mut Store,
        lease: &Lease,
    ) -> Result<AnswerKind, net_store::Error> {
        let name = self.order.name.0.as_str();
        let found = match &self.order.action {
            Action::ListSanctions => Found::Sanctions(store.sanctions()?),
            // Even if it is withdrawn: an earlier try may have made a claim, which must be released.
            Action::Intervene(_) => Found::Claimed(store.claim_known(lease, name)?),
            Action::Moderate(moderation) if self.wanted.strong_count() > 0 => {
                Found::Profile(self.moderate(store, lease, moderation)?)
            }
            _ => Found::Profile(store.profile(lease, name)?),
        };
        Ok(AnswerKind::Order(self.id, found))
    }

    fn moderate(
        &self,
        store: &mut Store,
        lease: &Lease,
        moderation: &Moderation,
    ) -> Result<Option<Profile>, net_store::Error> {
        let (name, attribution) = (self.order.name.0.as_str(), &self.order.attribution);
        match *moderation {
            Moderation::Kick => store.revoke_token(name)?,
            Moderation::Impose(kind, remaining) => {
                let mut sanction = Sanction::new(name, kind);
                sanction.remaining = remaining;
                (sanction.by, sanction.reason) =
                    (attribution.by.clone(), attribution.reason.clone());
                store.impose(&sanction)?
            }
            Moderation::Lift(kind) => store.lift(name, kind)?,
            Moderation::SetPassword(ref password) => {
                let (salt, cost) = self.hashing;
                return store.set_password(lease, name, &password::hash(password, salt, cost));
            }
        };
        store.profile(lease, name)
    }
}

impl ServerWorld {
    pub(super) fn ask_store(&mut self, id: OrderId, order: &Order) -> Stage {
        let (wanted, hashing) = (Arc::new(()), (self.secret(), self.settings.cost));
        let job = OrderJob { id, order: order.clone(), wanted: Arc::downgrade(&wanted), hashing };
        self.outbox.store.push_back(StoreJob(Job::Order(Box::new(job))));
        Stage::Asked { _wanted: wanted }
    }

    /// The store worker answers in order, so `found` reflects every save answered so far.
    pub(in crate::engine) fn order_answered(&mut self, id: OrderId, found: Found) {
        let claimed = match &found {
            Found::Claimed(Some(profile)) if profile.held_elsewhere.is_none() => {
                profile.name.parse().ok()
            }
            _ => None,
        };
        if let Some(mut case) = self.operator.cases.remove(&id) {
            let next = match found {
                Found::Sanctions(sanctions) => Ok(Stage::Done(Report::Sanctions(sanctions))),
                Found::Profile(profile) | Found::Claimed(profile) => {
                    self.stage_after_store(&mut case.order, profile)
                }
            };
            self.advance(id, case, next);
        }
        let is_idle =
            |&name: &Name| self.server.presence(name).is_none() && !self.is_departing(name);
        if let Some(name) = claimed.filter(is_idle) {
            self.outbox.store.push_back(self.saves.unclaim(name));
        }
    }

    /// What an order does next, now that the store has given the account that it is about.
    fn stage_after_store(
        &mut self,
        order: &mut Order,
        profile: Option<Profile>,
    ) -> Result<Stage, OrderError> {
        let profile = profile.ok_or(OrderError::Unknown(order.name))?;
        let name = profile.name.parse().or(Err(OrderError::Unreadable(order.name)))?;
        order.name = name;
        self.enforce(name, &profile.sanctions);
        let here = match &profile.held_elsewhere {
            Some(world) => Err(OrderError::HeldBy(name, world.clone())),
            None => Ok(()),
        };
        let report = match &order.action {
            Action::Moderate(Moderation::SetPassword(_)) => {
                here?;
                self.server.expel(name, Farewell::Kicked);
                Report::Moderated(profile)
            }
            Action::Moderate(_) => Report::Moderated(profile),
            // The store's copy is out of date until their leaving is saved.
            _ if self.is_departing(name) => return Ok(Stage::Due),
            Action::Intervene(_) => {
                here?;
                if self.phase != Phase::Open {
                    return Err(OrderError::Busy);
                }
                if self.server.presence(name).is_none() {
                    let character = self.latest(name, &profile)?;
                    self.join_offline(character.unwrap_or_else(|| Character::new(name)));
                }
                return Ok(Stage::Due);
            }
            Action::PreviewRestore(past) => {
                here.and(check_past(name, past, &profile))?;
                let now = self.latest(name, &profile)?.unwrap_or_else(|| Character::new(name));
                Report::Previewed(Box::new(now.sheet), past.clone())
            }
            Action::Restore(past) => {
                here.and(check_past(name, past, &profile))?;
                order.action =
                    Action::Intervene(Intervention::Restore(past.tick, past.sheet.clone()));
                return Ok(Stage::Due);
            }
            Action::Show | Action::ListSanctions | Action::Demolish(_) => {
                let character = self.latest(name, &profile)?;
                Report::Shown(profile, character.map(Box::new))
            }
        };
        Ok(Stage::Done(report))
    }

    /// A character as the realm has them, or else as they were last saved.
    fn latest(&self, name: Name, profile: &Profile) -> Result<Option<Character>, OrderError> {
        let online = self.realm.player_named(name).and_then(|player| self.realm.character(player));
        match (online, &profile.character) {
            (None, Some(bytes)) => {
                read_character(name, bytes).map(Some).ok_or(OrderError::Unreadable(name))
            }
            (online, _) => Ok(online),
        }
    }
}

/// Refuses the past of an earlier owner of the name.
fn check_past(name: Name, past: &Past, profile: &Profile) -> Result<(), OrderError> {
    let erased = profile.erased_at.filter(|&erased| past.seen.0 <= erased);
    erased.map_or(Ok(()), |tick| Err(OrderError::ErasedSince(name, tick)))
}
