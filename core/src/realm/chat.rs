//! Chat: cleaned, and limited in rate.

use super::Realm;
use crate::permission::require;
use crate::{CHAT_BYTES, Channel, Event, Name, PlayerId, Refusal, Ticks, clean_text};

impl Realm {
    pub(super) fn say(
        &mut self,
        player: PlayerId,
        channel: Channel,
        text: &str,
    ) -> Result<(), Refusal> {
        let member = self.member(player)?;
        if channel == Channel::Party && member.party.is_none() {
            return Err(Refusal::NotInParty);
        }
        let (name, text) = (member.name, clean(text)?);
        self.spend_line(player)?;
        self.emit(Event::Said { player, name, channel, text });
        Ok(())
    }

    pub(super) fn whisper(
        &mut self,
        player: PlayerId,
        to_name: Name,
        text: &str,
    ) -> Result<(), Refusal> {
        let to = self.player_named(to_name).ok_or(Refusal::NotOnline)?;
        require(to != player, Refusal::Yourself)?;
        let (name, text) = (self.member(player)?.name, clean(text)?);
        self.spend_line(player)?;
        self.emit(Event::Whispered { player, name, to, to_name, text });
        Ok(())
    }

    /// Each line borrows one interval from the future, and only a burst's worth may be owed.
    fn spend_line(&mut self, player: PlayerId) -> Result<(), Refusal> {
        let (now, world) = (self.tick().next(), &self.atlas.content().world);
        let rested = self.member(player)?.chat_rested.max(now) + world.chat_interval;
        if rested.since(now) > Ticks(world.chat_interval.0 * world.chat_burst) {
            return Err(Refusal::ChatTooFast);
        }
        self.member_mut(player)?.chat_rested = rested;
        Ok(())
    }

    /// How long until a player has their whole burst back. It is saved, so a relog gains nothing.
    pub(super) fn chat_wait(&self, player: PlayerId) -> Ticks {
        self.member(player).map_or(Ticks(0), |member| member.chat_rested.since(self.tick()))
    }

    pub(super) fn announce(&mut self, text: &str) -> Result<(), Refusal> {
        self.emit(Event::Announced { text: clean(text)? });
        Ok(())
    }
}

fn clean(text: &str) -> Result<String, Refusal> {
    Some(clean_text(text, CHAT_BYTES)).filter(|text| !text.is_empty()).ok_or(Refusal::NothingToSay)
}
