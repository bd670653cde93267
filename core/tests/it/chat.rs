//! Chat.

use waystone_core::{Audience, Channel, Command, Event, EventKind, Input, Refusal};

use crate::world::{ANN, BOB, SECOND, World, count, id, m, refusals};

fn say(text: &str) -> Command {
    Command::Say(Channel::World, text.into())
}

fn with_ann() -> World {
    let mut world = World::new("");
    world.join("ann", m(0, 0));
    world
}

#[test]
fn a_line_goes_to_the_world_or_the_party_under_the_speakers_name() {
    let mut world = with_ann();
    let said =
        Event::Said { player: ANN, name: id("ann"), channel: Channel::World, text: "hi".into() };
    assert_eq!(said.audience(), Audience::Everyone);
    assert_eq!(world.tell(ANN, say("hi")), Ok(vec![said]));
    let whisper = Command::Say(Channel::Party, "psst".into());
    assert_eq!(world.tell(ANN, whisper.clone()), Err(Refusal::NotInParty));
    world.join("bob", m(0, 0));
    world.form_party(ANN, BOB);
    assert_eq!(world.tell(ANN, whisper).unwrap()[0].audience(), Audience::PartyOf(ANN));
}

#[test]
fn a_line_is_cut_to_200_bytes_between_characters_and_loses_its_controls() {
    let mut world = with_ann();
    for (written, heard) in [
        ("a".repeat(201), "a".repeat(200)),
        ("勇".repeat(67), "勇".repeat(66)),
        ("a\x1b[2J\r\n\u{9b}b\u{202e}c\u{2066}d".into(), "a[2Jbcd".into()),
    ] {
        let events = world.tell(ANN, say(&written)).unwrap();
        assert!(matches!(&events[0], Event::Said { text, .. } if *text == heard), "{events:?}");
    }
    assert_eq!(world.tell(ANN, say(" \n\u{202e}")), Err(Refusal::NothingToSay));
}

#[test]
fn a_player_may_say_5_lines_at_once_and_then_one_each_2_s() {
    let mut world = with_ann();
    world.wait(60 * SECOND);
    let events = world.step(vec![Input::Command(ANN, say("hi")); 7]);
    assert_eq!(
        (count(&events, EventKind::Said), refusals(&events)),
        (5, vec![Refusal::ChatTooFast; 2])
    );
    let heard = (1..=6 * SECOND).filter(|_| world.tell(ANN, say("hi")).is_ok());
    assert_eq!(Vec::from_iter(heard), [40, 80, 120]);
}

#[test]
fn leaving_and_rejoining_does_not_reset_the_limit() {
    let mut world = with_ann();
    world.step(vec![Input::Command(ANN, say("hi")); 5]);
    let seen_online = world.realm.character(ANN).unwrap();
    for saved in [world.leave(ANN), seen_online] {
        let ann = world.rejoin(saved);
        assert_eq!(world.tell(ann, say("hi")), Err(Refusal::ChatTooFast));
        world.wait(2 * SECOND);
        world.tell(ann, say("hi")).unwrap();
        world.leave(ann);
    }
}

#[test]
fn a_whisper_reaches_one_player_who_is_online_and_counts_as_a_line() {
    let whisper = |to| Command::Whisper(id(to), " psst\u{7} ".into());
    let mut world = with_ann();
    assert_eq!(world.tell(ANN, whisper("bob")), Err(Refusal::NotOnline));
    assert_eq!(world.tell(ANN, whisper("ann")), Err(Refusal::Yourself));
    world.join("bob", m(0, 0));
    let events = world.tell(ANN, whisper("bob")).unwrap();
    assert!(matches!(&events[..], [Event::Whispered { text, .. }] if text == "psst"), "{events:?}");
    assert_eq!(events[0].audience(), Audience::Pair(ANN, BOB));
    world.step(vec![Input::Command(ANN, say("hi")); 4]);
    assert_eq!(world.tell(ANN, whisper("bob")), Err(Refusal::ChatTooFast));
}
