//! Bounds world chat. The rules limit each speaker, but every line goes to every player, so its cost
//! grows with the square of a world.

use std::collections::BTreeSet;

use waystone_core::{PlayerId, TICKS_PER_SECOND};

/// Lines times listeners: ten lines a second among 2,000 players.
const DELIVERIES_A_SECOND: usize = 20_000;
/// What a speaker is told of a line that was past that.
pub(super) const TOO_BUSY: &str = "World chat is too busy, so nobody else saw that line.";

/// A token bucket that holds one second's deliveries. When it runs short, speakers take turns.
#[derive(Debug, Default)]
pub(super) struct ChatBudget {
    spent: usize,
    /// The turns go on from this player.
    next: PlayerId,
    /// Those whose lines do not fit in this tick.
    dropped: BTreeSet<PlayerId>,
}

impl ChatBudget {
    /// Begins a tick, and pays for as many of its `speakers`' lines as fit.
    pub(super) fn tick(&mut self, mut speakers: Vec<PlayerId>, listeners: usize) {
        self.spent = self.spent.saturating_sub(DELIVERIES_A_SECOND / TICKS_PER_SECOND as usize);
        let room = DELIVERIES_A_SECOND.saturating_sub(self.spent).div_ceil(listeners.max(1));
        speakers.sort_unstable_by_key(|&speaker| (speaker < self.next, speaker));
        let dropped = speakers.split_off(room.min(speakers.len()));
        self.spent += speakers.len() * listeners;
        self.next = dropped.first().copied().unwrap_or(self.next);
        self.dropped = dropped.into_iter().collect();
    }

    /// Whether a speaker's line in this tick goes to nobody else.
    pub(super) fn drops(&self, speaker: PlayerId) -> bool {
        self.dropped.contains(&speaker)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use waystone_core::{Atlas, Channel, Character, Command, Event, Realm, Rules, codec};

    use super::*;
    use crate::link::{LinkEvent, PublicKey};
    use crate::message::{ToClient, ToServer};
    use crate::{Credentials, LinkId, Proof, Server, Token};

    const NOW: Duration = Duration::ZERO;
    const PLAYERS: u64 = 250;

    fn send(server: &mut Server, link: u64, message: &ToServer) {
        server.handle(LinkId(link), LinkEvent::Reliable(codec::encode(message)), NOW);
    }

    /// The events that the last player is sent.
    fn tick(server: &mut Server, realm: &mut Realm) -> Vec<Event> {
        let (mut inputs, mut parcels) = (Vec::new(), Vec::new());
        server.collect_inputs(realm, NOW, &mut inputs);
        realm.step(&inputs);
        server.publish(realm, realm.tick(), |batch| parcels.extend(batch));
        let last = parcels.into_iter().filter(|(link, _)| link.0 == PLAYERS);
        let events =
            last.flat_map(|(_, parcel)| parcel.reliable).map(|it| codec::decode(&it).unwrap());
        events
            .filter_map(|it| if let ToClient::Event(event) = it { Some(event) } else { None })
            .collect()
    }

    #[test]
    fn a_line_past_the_budget_reaches_only_its_speaker_who_is_told_so() {
        let content = waystone_content::default_game_under(Rules::FIRST);
        let mut realm = Realm::new(Atlas::new(1, content).unwrap());
        let mut server = Server::new(&realm, NOW);
        for link in 1..=PLAYERS {
            let name = format!("p{link}").parse().unwrap();
            server.handle(LinkId(link), LinkEvent::Opened(PublicKey([1; 32])), NOW);
            send(&mut server, link, &ToServer::LogIn(Credentials { name, proof: Proof::Guest }));
            server.join(LinkId(link), Character::new(name), Token([1; 32]));
        }
        tick(&mut server, &mut realm);
        let say = ToServer::Command(Command::Say(Channel::World, "hello".into()));
        let mut all_speak = || {
            (1..=PLAYERS).for_each(|link| send(&mut server, link, &say));
            let mut events = tick(&mut server, &mut realm);
            assert_eq!(events.pop(), Some(Event::Announced { text: TOO_BUSY.into() }));
            assert!(matches!(events.pop(), Some(Event::Said { player, .. }) if player.0 == 250));
            events.len()
        };
        // A second's worth at once, and then a tick's worth.
        assert_eq!([all_speak(), all_speak()], [80, 4]);
    }

    #[test]
    fn speakers_take_turns_when_only_some_fit() {
        let mut budget = ChatBudget { spent: DELIVERIES_A_SECOND, ..ChatBudget::default() };
        let speakers = [1, 2, 3].map(PlayerId);
        // A tick pays for two lines to this many.
        let heard = [(); 3].map(|()| {
            budget.tick(speakers.to_vec(), 500);
            speakers.map(|speaker| !budget.drops(speaker))
        });
        assert_eq!(heard, [[true, true, false], [true, false, true], [false, true, true]]);
    }
}
