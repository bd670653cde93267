//! Orders that change a character. Each is one input, for somebody who is in the world.
//!
//! An offline character is claimed, and then joins, is changed and leaves within one tick. So a
//! crash leaves all of that or none, and the save that follows is an ordinary one.

use net_proto::{Farewell, LinkId, Token};
use waystone_core::content::Prize;
use waystone_core::{Character, Content, Event, Input, PlayerId, Refusal, Request, Rules};

use super::{Action, Case, OrderError, Report, Stage};
use crate::engine::ServerWorld;

/// No client has this link, so a character who joins on it leaves at once.
const NO_LINK: LinkId = LinkId(u64::MAX);
/// A player is between zones for one tick at a time, so more tries than this mean a fault.
const MOST_TRIES: u32 = 4;

impl ServerWorld {
    /// Brings an offline character into the world, for the next tick alone.
    pub(super) fn join_offline(&mut self, character: Character) {
        self.server.join(NO_LINK, character, Token([0; 32]));
    }

    /// Adds a case's input to this tick's. None if it has no input, or its player is not here.
    pub(super) fn add_intervention(
        &mut self,
        case: &mut Case,
        inputs: &mut Vec<Input>,
    ) -> Option<Result<Stage, OrderError>> {
        let Action::Intervene(intervention) = &case.order.action else { return None };
        let (name, player, _) =
            self.server.roll_call().find(|&(name, ..)| name == case.order.name)?;
        // With one change to a player in a tick, there is no doubt which was refused.
        if inputs.iter().any(|input| matches!(input, Input::Intervene(id, ..) if *id == player)) {
            return Some(Ok(Stage::Due));
        }
        // The first release's clients step a dungeon themselves, and cannot read this input. The
        // player's client comes back by itself, outside.
        let in_dungeon = self.realm.zone_of(player).is_some_and(|zone| zone.island().is_dungeon());
        if in_dungeon && self.realm.atlas().rules() == Rules::FIRST {
            if !self.store_is_up {
                return Some(Err(OrderError::StoreAway));
            }
            self.server.expel(name, Farewell::Restarting);
            return Some(Ok(Stage::Due));
        }
        if case.is_erasure() {
            // An erasure takes them out by itself.
            inputs.retain(|input| *input != Input::Leave(player));
        }
        // After every join and reload, and before anything that players do.
        let is_earlier = |input: &Input| {
            matches!(
                input,
                Input::Join(..) | Input::Reseed { .. } | Input::Reload(_) | Input::Adopt(_)
            )
        };
        let at = inputs.iter().rposition(is_earlier).map_or(0, |last| last + 1);
        let (what, who) = (intervention.clone(), case.order.attribution.clone());
        inputs.insert(at, Input::Intervene(player, Box::new(what), Box::new(who)));
        case.tries += 1;
        Some(Ok(Stage::Stepping(player)))
    }

    /// What the tick just stepped made of a case's input.
    pub(super) fn intervention_outcome(
        &self,
        case: &Case,
        subject: PlayerId,
    ) -> Result<Stage, OrderError> {
        let (name, tick) = (case.order.name, self.realm.tick());
        for happened in self.realm.events() {
            match happened.event {
                Event::Intervened { player, ref diff, .. } if player == subject => {
                    return Ok(Stage::Journalled(tick, Report::Changed(name, tick, *diff.clone())));
                }
                Event::Refused { player, request: Request::Intervene, reason }
                    if player == Some(subject) =>
                {
                    return match reason {
                        Refusal::NotOnline if case.tries < MOST_TRIES => Ok(Stage::Due),
                        Refusal::NotOnline => break,
                        _ => Err(OrderError::Refused(
                            name,
                            words(reason, self.realm.atlas().content()),
                        )),
                    };
                }
                _ => {}
            }
        }
        // An input that panics is left out, and so has no event.
        Err(OrderError::Fault(name))
    }
}

/// A refusal, as it is put to an operator and not to the player.
fn words(reason: Refusal, content: &Content) -> String {
    match reason {
        Refusal::BagFull(item) => {
            format!(
                "Their bag is too full, with no room for that much {}.",
                content.item_name(&item)
            )
        }
        Refusal::TooRich => "They cannot carry that much gold.".into(),
        Refusal::TooFew { prize: Prize::Item(item), has: 0 }
            if !content.items.contains_key(&item) =>
        {
            Refusal::UnknownItem(item).words(content)
        }
        _ => reason.words(content),
    }
}
