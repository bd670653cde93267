//! Bounds world chat. The rules limit each speaker, but every line goes to every player, so its cost
//! grows with the square of a world.

use waystone_core::TICKS_PER_SECOND;

/// Lines times listeners: ten lines a second among 2,000 players.
const DELIVERIES_A_SECOND: usize = 20_000;
/// What a speaker is told of a line that was past that.
pub(super) const TOO_BUSY: &str = "World chat is too busy, so nobody else saw that line.";

/// A token bucket that holds one second's deliveries.
#[derive(Debug, Default)]
pub(super) struct ChatBudget {
    spent: usize,
}

impl ChatBudget {
    pub(super) fn tick(&mut self) {
        self.spent = self.spent.saturating_sub(DELIVERIES_A_SECOND / TICKS_PER_SECOND as usize);
    }

    /// Whether a line may go to so many. If so, it is paid for.
    pub(super) fn admits(&mut self, listeners: usize) -> bool {
        let is_admitted = self.spent < DELIVERIES_A_SECOND;
        self.spent += if is_admitted { listeners } else { 0 };
        is_admitted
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
}
