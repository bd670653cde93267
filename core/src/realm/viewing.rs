//! Reading a realm from outside.

use super::{Realm, ZoneJob};
use crate::inventory::Goods;
use crate::zone::as_saved;
use crate::{Character, Holder, Mate, Name, Party, PlayerId, Scope, View, Zone, ZoneId, ZoneInput};

impl Realm {
    /// What `player` sees. There is nothing to see for the one tick that a traveller is between
    /// zones.
    pub fn view(&self, player: PlayerId, scope: Scope) -> Option<View> {
        let mut view = self.zone_of(player)?.view(Some(player), scope);
        view.me.as_mut()?.company = self.party(player);
        Some(view)
    }

    /// Every zone, running or stopped, in the order of their ids.
    pub fn zones(&self) -> impl Iterator<Item = &Zone> {
        self.zones.iter().map(ZoneJob::zone)
    }

    /// One zone.
    pub fn zone(&self, id: ZoneId) -> Option<&Zone> {
        Some(self.zones[self.position(id)?].zone())
    }

    /// The zone that a player is in, or arrives in on the next tick.
    pub fn zone_of(&self, player: PlayerId) -> Option<&Zone> {
        self.zone(self.member(player).ok()?.zone)
    }

    /// Who is online, in order.
    pub fn players(&self) -> &[PlayerId] {
        self.state.roster.keys()
    }

    /// An id that no player has had.
    pub fn next_player_id(&self) -> PlayerId {
        PlayerId(self.state.header.last_player.wrapping_add(1))
    }

    /// The name of a player who is online.
    pub fn name(&self, player: PlayerId) -> Option<Name> {
        Some(self.member(player).ok()?.name)
    }

    /// How many commands a player has given since joining. After a crash, it tells their client
    /// which of its commands survived.
    pub fn commands_given(&self, player: PlayerId) -> Option<u64> {
        Some(self.member(player).ok()?.commands)
    }

    /// The player who is online under exactly this name.
    pub fn player_named(&self, name: Name) -> Option<PlayerId> {
        self.directory.player(name)
    }

    /// Everyone in a player's party, the player too. Empty with no party.
    pub fn party_of(&self, player: PlayerId) -> &[PlayerId] {
        let party =
            self.member(player).ok().and_then(|member| self.state.parties.get(member.party?));
        party.map_or(&[], Vec::as_slice)
    }

    /// A player's party, and who has invited them.
    pub fn party(&self, player: PlayerId) -> Party {
        let mate = |&id: &PlayerId| {
            Some(Mate { id, name: self.name(id)?, land: self.zone_of(id)?.land() })
        };
        let party = self.party_of(player).iter().filter_map(mate).collect();
        Party { party, invited_by: self.inviter(player).and_then(|host| self.name(host)) }
    }

    /// A player as they would be saved if they left now.
    pub fn character(&self, player: PlayerId) -> Option<Character> {
        let zone = self.zone_of(player)?;
        let character = zone.saved_character(player).or_else(|| {
            let (_, character) = self.travellers().find(|&(id, _)| id == player)?;
            Some(as_saved(self.atlas.content(), character.clone()))
        })?;
        Some(Character { chat_wait: self.chat_wait(player), ..character })
    }

    /// Everything that is really held, in any zone or between two, for an audit to count.
    pub fn holdings(&self) -> impl Iterator<Item = (Option<ZoneId>, Holder, Goods)> {
        let in_zones = self.zones().flat_map(|zone| {
            zone.holdings().map(|(holder, goods)| (Some(zone.id()), holder, goods))
        });
        let between = self.travellers().flat_map(|(id, character)| {
            character.sheet.goods().map(move |goods| (None, Holder::Player(id), goods))
        });
        in_zones.chain(between)
    }

    fn travellers(&self) -> impl Iterator<Item = (PlayerId, &Character)> {
        self.state.mail.rows().iter().flatten().filter_map(|input| match input {
            ZoneInput::Arrive(id, character, ..) => Some((*id, &**character)),
            _ => None,
        })
    }
}
