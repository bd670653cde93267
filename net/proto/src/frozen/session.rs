//! Every datagram between the first released client and server, as one player logs in, fetches the
//! content, crosses an open land and fights in a dungeon, with some loss. Today's client must play
//! with that server, and today's server with that client.

use std::collections::BTreeSet;

use blake2::{Blake2s256, Digest};
use waystone_core::inventory::Place;
use waystone_core::{Channel, Command, Rules, Scope, View, codec};

use super::ends::{ClientEnd, KEY, ServerEnd, Session};
use crate::link::LinkEvent;
use crate::message::ToClient;
use crate::{AssetLibrary, Ending, Entropy, Notice, Outcome, Status, TICK};

const GOLDEN: &[u8] = include_bytes!("../../golden/session.bin");

fn command(tick: u32) -> Option<Command> {
    match tick {
        30 => Some(Command::Say(Channel::World, "hello".into())),
        40 => Some(Command::Respawn),
        50 => Some(Command::PartyAccept),
        200 => Some(Command::Destroy { place: Place::Bag(0), count: 1 }),
        _ => None,
    }
}

fn session() -> Session {
    assert_eq!(
        Blake2s256::digest(GOLDEN)[..4],
        [250, 103, 171, 234],
        "the golden file has changed"
    );
    codec::decode(GOLDEN).unwrap()
}

/// What a player would see of themselves and of each unit that is near.
fn describe(view: &View) -> String {
    let (me, units) = (view.me.as_ref().unwrap(), view.units.iter());
    let units = units.map(|unit| (unit.id, unit.body.position, unit.condition.health));
    format!(
        "{:?}",
        (&me.company.party.len(), me.sheet.bag.get(Place::Bag(0)), Vec::from_iter(units))
    )
}

#[test]
fn todays_client_sees_what_the_first_server_had() {
    let (content, others, character, ticks) = session();
    let (mut client_end, mut server_end) =
        (ClientEnd::new(&character), ServerEnd::new(Rules::FIRST, content, &others, character));
    let mut compared = BTreeSet::new();
    for ([up, down], tick) in ticks.iter().zip(1..) {
        client_end.send(tick, command(tick));
        server_end.tick(tick, up);
        client_end.receive(tick, down);
        let scope = Scope::Within(waystone_core::Length::metres(20));
        if tick % 20 == 0
            && let Some((at, view)) = client_end.client.confirmed_view(scope)
            && at == server_end.realm.tick()
        {
            let truth = server_end.realm.view(view.me.as_ref().unwrap().id, scope).unwrap();
            assert_eq!(describe(&view), describe(&truth), "at tick {tick}");
            compared.insert((view.island.is_dungeon(), view.units.len() > 1));
        }
    }
    assert!(compared.contains(&(false, true)) && compared.contains(&(true, true)), "{compared:?}");
    let story = client_end.notices.iter().filter_map(|notice| match notice {
        Notice::Entered(land) => Some(format!("entered {land}")),
        Notice::Outcome(_, kind, Outcome::Done) => Some(format!("{kind} done")),
        Notice::Outcome(_, kind, Outcome::Refused(_)) => Some(format!("{kind} refused")),
        Notice::Event(waystone_core::Event::Said { text, .. }) => Some(format!("heard {text}")),
        _ => None,
    });
    assert_eq!(
        Vec::from_iter(story).join(", "),
        "entered meadows, heard hello, say done, respawn refused, party_accept refused, \
         entered crypt, destroy done"
    );
    assert_eq!(
        (client_end.client.status(), client_end.client.stats().desyncs),
        (Status::Playing, 0)
    );
}

#[test]
fn todays_server_makes_the_same_world_of_what_the_first_client_said() {
    let (content, others, character, ticks) = session();
    let mut server_end = ServerEnd::new(Rules::FIRST, content, &others, character);
    ticks.iter().zip(1..).for_each(|([up, _], tick)| _ = server_end.tick(tick, up));
    assert_eq!(server_end.realm.hash().to_string(), "59fe2c2fd2f7105f");
}

#[test]
fn the_first_client_is_sent_a_datagram_in_every_tick() {
    let (content, others, character, ticks) = session();
    let mut server_end = ServerEnd::new(Rules::FIRST, content, &others, character);
    let silent = |side: Vec<bool>| side.iter().filter(|&&is_silent| is_silent).count();
    let todays = ticks.iter().zip(1..).map(|([up, _], tick)| server_end.tick(tick, up).is_empty());
    assert!(
        silent(todays.skip(20).collect()) <= 1,
        "only the tick between two zones may have none"
    );
}

#[test]
fn standbys_change_nothing_that_the_first_client_is_sent() {
    let sent = |has_standbys: bool| {
        let (content, others, character, ticks) = session();
        let mut server_end = ServerEnd::new(Rules::FIRST, content, &others, character);
        Vec::from_iter(ticks.iter().zip(1..).map(|([up, _], tick)| {
            let standbys = has_standbys.then(|| format!("standby:{tick}"));
            server_end.server.set_standbys(Vec::from_iter(standbys));
            server_end.tick(tick, up)
        }))
    };
    assert!(sent(true) == sent(false));
}

#[test]
fn files_change_nothing_that_the_first_client_is_sent() {
    let sent = |has_files: bool| {
        let (content, others, character, ticks) = session();
        let mut server_end = ServerEnd::new(Rules::FIRST, content.clone(), &others, character);
        Vec::from_iter(ticks.iter().zip(1..).map(|([up, _], tick)| {
            if has_files && tick % 50 == 1 {
                let library = AssetLibrary::new(&content, [(format!("{tick}.glb"), vec![7; 99])]);
                server_end.server.set_assets(library.into(), Entropy::new([5; 32]));
            }
            server_end.tick(tick, up)
        }))
    };
    assert!(sent(true) == sent(false));
}

#[test]
fn wanting_files_changes_nothing_that_the_first_server_is_sent() {
    let sent = |wants_files: bool| {
        let (_, _, character, ticks) = session();
        let mut client_end = ClientEnd::new(&character);
        if wants_files {
            client_end.client.downloads().subscribe();
        }
        let sent = Vec::from_iter(ticks.iter().zip(1..).map(|([_, down], tick)| {
            let up = client_end.send(tick, command(tick));
            client_end.receive(tick, down);
            up
        }));
        let manifest = client_end.client.downloads().poll_manifest();
        assert_eq!(manifest.map(|manifest| manifest.files().len()), wants_files.then_some(0));
        sent
    };
    assert!(sent(true) == sent(false));
}

#[test]
fn content_that_only_a_later_release_knows_is_told_from_garbage() {
    let ending = |content: &[u8]| {
        let mut client = ClientEnd::new(&session().2).client;
        client.handle(LinkEvent::Opened(KEY.public()), TICK);
        let message = codec::encode(&ToClient::Content(content.to_vec()));
        client.handle(LinkEvent::Reliable(message), TICK);
        client.status()
    };
    // One field, whose number is 250.
    assert_eq!(ending(&[1, 250, 0]), Status::Ended(Ending::Outdated));
    assert_eq!(ending(&[1]), Status::Ended(Ending::Garbled));
}
