//! Every datagram between a client and a server of revision 2, under rules 2. One player fetches a
//! file, stands idle, builds, opens a door, and fights in an open land and in a dungeon, with some loss.

use std::collections::BTreeSet;

use blake2::{Blake2s256, Digest};
use waystone_core::{
    Aim, Angle, Character, ClassId, Command, Content, Gait, Intent, Length, Point, PropId, Rules,
    Scope, View, codec,
};

use super::ends::{ClientEnd, ServerEnd, Session};
use crate::{AssetLibrary, Entropy, Notice, Outcome, Status};

const GOLDEN: &[u8] = include_bytes!("../../golden/session-2.bin");
const STANDBY: &str = "standby.example:7777";

fn model() -> Vec<u8> {
    (0..3_000u32).map(|at| (at * at) as u8).collect()
}

fn session() -> Session {
    assert_eq!(Blake2s256::digest(GOLDEN)[..4], [130, 37, 120, 27], "the golden file has changed");
    codec::decode(GOLDEN).unwrap()
}

fn server_end(content: Content, character: Character) -> ServerEnd {
    let library = AssetLibrary::new(&content, [("elf.glb".to_owned(), model())]);
    let mut end = ServerEnd::new(Rules::numbered(2).unwrap(), content, &[], character);
    end.server.set_standbys(vec![STANDBY.into()]);
    end.server.set_assets(library.into(), Entropy::new([5; 32]));
    end
}

fn play(end: &mut ClientEnd, tick: u32) -> Vec<Vec<u8>> {
    let downloads = end.client.downloads();
    downloads.subscribe();
    if let Some(files) = downloads.poll_manifest().map(|manifest| manifest.files().clone()) {
        downloads.fetch(files.into_values());
    }
    let gait = if (330..370).contains(&tick) { Gait::Run } else { Gait::Still };
    end.client.set_intent(Intent { gait, heading: Angle::degrees(180), attack: false });
    let bolt = |x, z| Command::CastAt("bolt".parse().unwrap(), Aim::Point(Point::metres(x, z)));
    let (kind, at) = ("cairn".parse().unwrap(), Point::metres(-3, 20));
    let command = match tick {
        30 => Some(Command::ChooseClass("mage".parse().unwrap())),
        180 => Some(Command::Build { kind, at, facing: Angle::SOUTH }),
        210 => Some(Command::UseProp(PropId(1))),
        220 => Some(Command::DuelCancel),
        230 => Some(bolt(0, 28)),
        390 => Some(bolt(0, 28)),
        _ => None,
    };
    end.send(tick, command)
}

fn describe(view: &View) -> String {
    let units = view.units.iter();
    let units = units.map(|unit| (unit.id, unit.condition.health, view.details(unit.id)));
    let entities = view.entities.iter().map(|entity| (entity.id(), entity.bytes()));
    format!("{:?}", (Vec::from_iter(units), BTreeSet::from_iter(entities)))
}

#[test]
fn todays_client_sees_what_the_second_server_had() {
    let (content, _, character, ticks) = session();
    let (mut client_end, mut server_end) =
        (ClientEnd::new(&character), server_end(content, character));
    let (scope, mut seen) = (Scope::Within(Length::metres(20)), BTreeSet::new());
    for ([up, down], tick) in ticks.iter().zip(1..) {
        play(&mut client_end, tick);
        server_end.tick(tick, up);
        client_end.receive(tick, down);
        // What was lost has come again by the time that these are compared.
        if tick % 10 == 0
            && let Some((at, view)) = client_end.client.confirmed_view(scope)
            && at == server_end.realm.tick()
        {
            let truth = server_end.realm.view(view.me.as_ref().unwrap().id, scope).unwrap();
            assert_eq!(describe(&view), describe(&truth), "at tick {tick}");
            seen.extend(view.entities.iter().map(|it| (view.island.is_dungeon(), it.id().class)));
        }
    }
    let classes = [ClassId::WARNING, ClassId::PROJECTILE, ClassId::AREA, ClassId::PROP];
    for class in classes.into_iter().chain([ClassId::WORK, ClassId::STRUCTURE]) {
        assert!(seen.contains(&(false, class)), "{class:?} is not in {seen:?}");
    }
    assert!(seen.contains(&(true, ClassId::AREA)), "{seen:?}");
    assert!(ticks[100..180].iter().filter(|[_, down]| down.is_empty()).count() > 20, "no silence");

    let story = client_end.notices.iter().filter_map(|notice| match notice {
        Notice::Entered(land) => Some(format!("entered {land}")),
        Notice::Outcome(_, kind, Outcome::Done) => Some(format!("{kind} done")),
        Notice::Outcome(_, kind, Outcome::Refused(_)) => Some(format!("{kind} refused")),
        _ => None,
    });
    assert_eq!(
        Vec::from_iter(story).join(", "),
        "entered yard, choose_class done, build done, use_prop done, duel_cancel refused, \
         cast_at done, entered pit, cast_at done"
    );
    let client = &mut client_end.client;
    assert_eq!(client.downloads().poll_file().and_then(|(_, bytes)| bytes), Some(model()));
    assert_eq!(client.standbys(), [STANDBY]);
    assert_eq!((client.status(), client.stats().desyncs), (Status::Playing, 0));
}

#[test]
fn todays_server_makes_the_same_world_of_what_the_second_client_said() {
    let (content, _, character, ticks) = session();
    let mut server_end = server_end(content, character);
    ticks.iter().zip(1..).for_each(|([up, _], tick)| _ = server_end.tick(tick, up));
    assert_eq!(server_end.realm.hash().to_string(), "775d65583a383c80");
}
