//! Parties. Any member may invite, and a party of one ends.

use super::Realm;
use super::state::Owner;
use crate::{Event, Name, PartyId, PlayerId, Refusal, ZoneInput};

impl Realm {
    pub(super) fn invite(&mut self, by: PlayerId, name: Name) -> Result<(), Refusal> {
        let player = self.player_named(name).ok_or(Refusal::NotOnline)?;
        if player == by {
            return Err(Refusal::Yourself);
        }
        self.may_join(player, by)?;
        if self.member_mut(player)?.invited_by.replace(by) != Some(by) {
            self.emit(Event::PartyInvited { player, by });
        }
        Ok(())
    }

    pub(super) fn accept_invitation(&mut self, player: PlayerId) -> Result<(), Refusal> {
        let host = self.inviter(player).ok_or(Refusal::NotInvited)?;
        self.may_join(player, host)?;
        let party = self.member(host)?.party.unwrap_or_else(|| {
            let header = &mut self.state.header;
            header.last_party = header.last_party.wrapping_add(1);
            let party = PartyId(header.last_party);
            self.state.parties.insert(party, Vec::new());
            self.enrol(host, party);
            party
        });
        self.enrol(player, party);
        Ok(())
    }

    pub(super) fn decline_invitation(&mut self, player: PlayerId) -> Result<(), Refusal> {
        self.inviter(player).ok_or(Refusal::NotInvited)?;
        self.member_mut(player)?.invited_by = None;
        Ok(())
    }

    /// Leaves by choice. Being put out of the party's dungeon must be no way out of a fight.
    pub(super) fn quit_party(&mut self, player: PlayerId) -> Result<(), Refusal> {
        let member = self.member(player)?;
        let owner = self.state.copies.get(member.zone).map(|copy| copy.owner);
        let is_in_their_copy = member.party.is_some_and(|party| owner == Some(Owner::Party(party)));
        if is_in_their_copy
            && self.atlas.rules().copies_expel_outsiders()
            && self.zone(member.zone).is_some_and(|zone| zone.is_in_a_fight(player))
        {
            return Err(Refusal::InAFight);
        }
        self.leave_party(player)
    }

    pub(super) fn leave_party(&mut self, player: PlayerId) -> Result<(), Refusal> {
        let party = self.member(player)?.party.ok_or(Refusal::NotInParty)?;
        let members = self.state.parties.get_mut(party).ok_or(Refusal::NotInParty)?;
        members.retain(|&member| member != player);
        let last = match members[..] {
            [last] => Some(last),
            _ => None,
        };
        if let Some(last) = last {
            self.state.parties.remove(party);
            self.bequeath_copies(party, last);
        }
        for player in std::iter::once(player).chain(last) {
            self.set_party(player, None);
            self.emit(Event::PartyLeft { player, party });
            self.expel_if_outsider(player);
        }
        Ok(())
    }

    /// Who has invited a player, if they are still online.
    pub(super) fn inviter(&self, player: PlayerId) -> Option<PlayerId> {
        self.member(player).ok()?.invited_by.filter(|&host| self.member(host).is_ok())
    }

    fn may_join(&self, player: PlayerId, host: PlayerId) -> Result<(), Refusal> {
        let member = self.member(player)?;
        if member.party.is_some() {
            return Err(Refusal::AlreadyInParty(member.name));
        }
        self.may_host(host)
    }

    pub(super) fn may_host(&self, host: PlayerId) -> Result<(), Refusal> {
        self.member(host)?;
        let full = self.party_of(host).len() >= self.atlas.content().world.party_size as usize;
        if full { Err(Refusal::PartyFull) } else { Ok(()) }
    }

    fn enrol(&mut self, player: PlayerId, party: PartyId) {
        self.state.parties.get_mut(party).into_iter().for_each(|members| members.push(player));
        self.set_party(player, Some(party));
        self.emit(Event::PartyJoined { player, party });
    }

    /// The player's zone hears of it on the next tick.
    fn set_party(&mut self, player: PlayerId, party: Option<PartyId>) {
        if let Some(member) = self.state.roster.get_mut(player) {
            (member.party, member.invited_by) = (party, None);
            let zone = member.zone;
            self.post(zone, ZoneInput::Party(player, party));
        }
    }
}
