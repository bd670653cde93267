//! Parties and chat.

use super::{Context, SIGHT};
use crate::{Channel, Command, Name, Tick};

/// How many bots of the `Dungeon` profile make a party, if the game allows that many.
const PARTY: u32 = 5;
/// When one of them stops waiting for the others, and goes in alone.
const PARTY_DEADLINE: Tick = Tick(600);
/// A line to the world goes to everybody, so with thousands of bots each must be nearly silent.
const WORLD_CHAT_SECONDS: u32 = 1_800;

const WORLD_LINES: [&str; 4] = [
    "Anyone for a dungeon?",
    "Selling what I found, by the merchant.",
    "Good hunting, all.",
    "Where is the healer?",
];
const WHISPER: &str = "Glad to have you along.";
const PARTY_LINES: [&str; 4] = ["On my way.", "Wait for me.", "Nice hit!", "I need to restock."];

impl Context<'_> {
    /// Joins, forms and leaves parties at random, and chats.
    pub(super) fn socialise(&mut self) {
        let (party, size) = (self.me.company.party.len(), self.content.world.party_size as usize);
        if self.me.company.invited_by.is_some() {
            let answer = if self.one_in(3) { Command::PartyDecline } else { Command::PartyAccept };
            self.send(answer);
        } else if party > 0 && self.once_in(240) {
            self.send(Command::PartyLeave);
        } else if party > 0 && self.once_in(120) {
            self.say(Channel::Party, &PARTY_LINES);
        } else if party > 0 && self.once_in(600) {
            let mates = self.me.company.party.iter().filter(|mate| mate.id != self.me.id);
            self.send_first(mates.map(|mate| Command::Whisper(mate.name, WHISPER.into())));
        } else if self.once_in(WORLD_CHAT_SECONDS) {
            self.say(Channel::World, &WORLD_LINES);
        } else if party < size
            && self.once_in(180)
            && let Some((id, unit)) = self.nearest_idle_player(SIGHT)
            && self.me.company.party.iter().all(|mate| mate.id != id)
        {
            self.send(Command::PartyInvite(unit.identity.name));
        }
    }

    /// Gathers the bots with neighbouring numbers into a party, which the first of them leads.
    pub(super) fn form_party(&mut self) {
        let (company, (first, size)) = (&self.me.company, self.party_group());
        let has = |name| company.party.iter().any(|mate| mate.name == name);
        if !self.can_send() {
            return;
        }
        if self.bot.number == first {
            // A group may never fill, so after a few rounds it asks only now and then.
            if company.party.len() < size as usize
                && (self.bot.invitations < 3 * size || self.once_in(5))
            {
                let mates = (1..size).filter_map(|place| self.name_of(first.saturating_add(place)));
                let missing = Vec::from_iter(mates.filter(|&name| !has(name)));
                self.bot.invitations = self.bot.invitations.saturating_add(1);
                let turn = (self.bot.invitations as usize).checked_rem(missing.len());
                turn.into_iter().for_each(|turn| self.send(Command::PartyInvite(missing[turn])));
            }
        } else if let Some(leader) = self.name_of(first) {
            match company.invited_by {
                Some(host) if host == leader => self.send(Command::PartyAccept),
                Some(_) => self.send(Command::PartyDecline),
                None if !company.party.is_empty() && !has(leader) => self.send(Command::PartyLeave),
                None => {}
            }
        }
    }

    /// Whether going into a dungeon now would put it in a copy without its party.
    pub(super) fn awaits_party(&self) -> bool {
        self.me.company.party.is_empty()
            && self.party_group().1 > 1
            && self.bot.now < PARTY_DEADLINE
    }

    /// The first bot number in the group that should form its party, and the group's size.
    fn party_group(&self) -> (u32, u32) {
        let size = self.content.world.party_size.clamp(1, PARTY);
        (self.bot.number.saturating_sub(1) / size * size + 1, size)
    }

    fn name_of(&self, number: u32) -> Option<Name> {
        format!("{}{number}", self.bot.prefix).parse().ok()
    }

    fn say(&mut self, channel: Channel, lines: &[&str]) {
        if let Some(&line) = self.bot.rng.pick(lines) {
            self.send(Command::Say(channel, line.into()));
        }
    }
}
