//! Hides what ignored players say and ask. The server is not told, and neither are they.

use waystone_core::{Duel, Event, PlayerId, UnitId, View};

use crate::settings::Settings;

fn is_ignored(view: &View, settings: &Settings, player: PlayerId) -> bool {
    let unit = view.unit(UnitId::Player(player));
    let is_other = view.me.as_ref().is_some_and(|me| me.id != player);
    is_other && unit.is_some_and(|unit| settings.ignored_as(unit.identity.name).is_some())
}

/// Whether `event` is an ignored player's words, or the end of a request that was hidden.
pub(super) fn hides(view: &View, settings: &Settings, event: &Event) -> bool {
    match *event {
        Event::Said { player, name, .. } | Event::Whispered { player, name, .. } => {
            view.me.as_ref().is_some_and(|me| me.id != player)
                && settings.ignored_as(name).is_some()
        }
        Event::TradeEnded { player, .. } | Event::DuelEnded { player, winner: None, .. } => {
            is_ignored(view, settings, player)
        }
        _ => false,
    }
}

/// Takes ignored players' requests out of `view`, so that nothing shows them or rings for them.
pub(super) fn hide_requests(view: &mut View, settings: &Settings) {
    let ignored = |&player: &PlayerId| is_ignored(view, settings, player);
    let challengers = Vec::from_iter(view.challengers().filter(ignored).map(UnitId::Player));
    let asker = view.me.as_ref().and_then(|me| me.dealings.asked_by).filter(ignored);
    for (_, details) in view.details.iter_mut().filter(|(id, _)| challengers.contains(id)) {
        details.duel.take_if(|duel| !Duel::is_agreed(*duel));
    }
    if let Some(me) = &mut view.me {
        me.dealings.asked_by.take_if(|_| asker.is_some());
        me.company.invited_by.take_if(|name| settings.ignored_as(*name).is_some());
    }
}
