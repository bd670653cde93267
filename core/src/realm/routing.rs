//! Phases: what zones ask of the realm is routed in the order of their ids, and arrives as mail on
//! the next tick.

use std::sync::Arc;

use super::Realm;
use crate::inventory::Goods;
use crate::zone::Outgoing;
use crate::{
    Cause, Character, Event, Input, Intent, PlayerId, Point, RealmEvent, ZoneId, ZoneInput,
};

impl Realm {
    pub(super) fn deliver_mail(&mut self) {
        for (zone, inputs) in std::mem::take(&mut self.state.mail).into_rows() {
            for input in inputs {
                // News of someone who has since gone must not wake an empty dungeon.
                let stale = matches!(input, ZoneInput::Party(id, _) | ZoneInput::Expel(id)
                    if !self.member(id).is_ok_and(|member| member.zone == zone));
                if !stale {
                    self.send(zone, input);
                }
            }
        }
    }

    pub(super) fn route_outboxes(&mut self, inputs: &[Input]) {
        let mut requests = Vec::new();
        for job in self.zones.iter_mut().filter(|job| job.has_stepped()) {
            let zone = job.id();
            let (events, outbox) = job.take_output();
            self.events.extend(events.map(|event| RealmEvent { zone: Some(zone), event }));
            requests.extend(outbox.map(|request| (zone, request)));
        }
        self.mark_empty_copies();
        for (zone, request) in requests {
            match request {
                Outgoing::Travel(player, character, intent) => {
                    self.carry(player, character, intent)
                }
                Outgoing::Left(player, character) => self.see_off(player, character),
                Outgoing::Adjusted(index, diff) => {
                    self.intervened(inputs.get(index as usize), diff)
                }
                Outgoing::Paid { monster, players, wait } => {
                    self.lock_out(zone, monster, &players, wait)
                }
                Outgoing::Loot { kind, player, at } => {
                    let content = Arc::clone(self.atlas.content());
                    let goods =
                        self.roll_loot(content.monsters.get(&kind).map_or(&[], |kind| &kind.loot));
                    self.post_goods(zone, (player, at), goods, Cause::Loot);
                }
                Outgoing::Gathered { kind, player, at } => {
                    let content = Arc::clone(self.atlas.content());
                    let part = content.props.get(&kind).and_then(|kind| kind.on_use.as_ref());
                    let goods = self.roll_loot(part.map_or(&[], |part| &part.loot));
                    self.post_goods(zone, (player, at), goods, Cause::Gathered);
                }
                Outgoing::Refund { items, player, at } => {
                    let goods = self.mint_items(&items);
                    self.post_goods(zone, (player, at), goods, Cause::Dismantled);
                }
                Outgoing::Craft(player, recipe) => self.ready_product(zone, player, recipe),
            }
        }
    }

    fn post_goods(
        &mut self,
        zone: ZoneId,
        (player, at): (PlayerId, Point),
        goods: Vec<Goods>,
        cause: Cause,
    ) {
        if !goods.is_empty() {
            self.post(zone, ZoneInput::Grant(player, goods, Some(at), cause));
        }
    }

    /// Gives a zone an input for the tick after this one.
    pub(super) fn post(&mut self, zone: ZoneId, input: ZoneInput) {
        self.state.mail.get_or_default(zone).push(input);
    }

    fn carry(&mut self, player: PlayerId, character: Box<Character>, intent: Intent) {
        let zone =
            self.open_zone(character.land).or_else(|| self.enter_copy(player, character.land));
        match (zone, self.state.roster.get_mut(player)) {
            (Some(zone), Some(member)) => {
                member.zone = zone;
                let (party, land) = (member.party, character.land);
                self.post(zone, ZoneInput::Arrive(player, character, intent, party));
                self.post_lockouts(zone, land, player);
            }
            // With nowhere to go, what they carry is still saved.
            _ => self.see_off(player, character),
        }
    }

    fn see_off(&mut self, player: PlayerId, mut character: Box<Character>) {
        character.chat_wait = self.chat_wait(player);
        _ = self.leave_party(player);
        if let Some(member) = self.state.roster.remove(player) {
            self.directory.remove_player(member.name);
        }
        self.book(None, Cause::Logout, |ledger| ledger.take_away(player, &character.sheet));
        self.emit(Event::Left { player, character });
    }
}
