//! Whispers, and ignoring.

use net_proto::Notice;
use waystone_core::{Channel, Character, Command, Event, Input, PlayerId};

use super::harness::{Harness, ZOE};

fn whisper(text: &str) -> Command {
    Command::Whisper("Zoë".parse().unwrap(), text.into())
}

#[test]
fn a_whisper_is_answered_with_r_and_never_said_aloud() {
    let mut harness = Harness::new("");
    harness.type_line("/w Боб meet me");
    assert!(harness.shows("To Боб: meet me"));
    harness.bob(whisper("where?"));
    assert!(harness.shows("Боб whispers: where?"));
    harness.type_line("/r here");
    assert!(harness.shows("To Боб: here"));
    assert!(!harness.events.iter().any(|event| matches!(event, Event::Said { .. })));
    harness.type_line("/help");
    assert!(harness.shows("/w NAME TEXT") && harness.shows("/unignore NAME"));
}

#[test]
fn a_whisper_that_comes_while_an_answer_is_typed_does_not_get_it() {
    let (mut harness, eve) = (Harness::new(""), PlayerId(3));
    harness.give(Input::Join(eve, Box::new(Character::new("Eve".parse().unwrap()))));
    harness.bob(whisper("the code?"));
    harness.begin_line("/r 12");
    harness.give(Input::Command(eve, whisper("hello")));
    harness.type_line("34");
    assert!(harness.shows("To Боб: 1234"));
    harness.type_line("/r hello");
    assert!(harness.shows("To Eve: hello"));
}

#[test]
fn an_ignored_player_is_not_heard_until_they_are_unignored() {
    let mut harness = Harness::new("");
    harness.type_line("/ignore боб");
    harness.bob(Command::Say(Channel::World, "spam".into()));
    harness.bob(whisper("spam"));
    let is_speech =
        |it: &Notice| matches!(it, Notice::Event(Event::Said { .. } | Event::Whispered { .. }));
    assert!(!harness.shows("spam") && !harness.staged.iter().any(is_speech));
    harness.type_line("/ignore");
    assert!(harness.count("You ignore боб.") > 0);

    harness.type_line("/unignore Боб");
    harness.bob(Command::Say(Channel::World, "sorry".into()));
    assert!(harness.shows("Боб: sorry") && harness.staged.iter().any(is_speech));
}

#[test]
fn an_ignored_players_requests_are_hidden_and_so_are_their_ends() {
    for (ask, withdraw, words) in [
        (Command::PartyInvite("Zoë".parse().unwrap()), None, "invites you"),
        (Command::TradeAsk(ZOE), Some(Command::TradeCancel), "wants to trade"),
        (Command::DuelAsk(ZOE), Some(Command::DuelCancel), "challenges you"),
    ] {
        let mut harness = Harness::new("");
        harness.bob(ask);
        assert!(harness.shows(words));
        harness.type_line("/ignore Боб");
        assert!(!harness.shows(words));
        withdraw.into_iter().for_each(|command| harness.bob(command));
        assert!(!harness.shows("is off"));
    }
}

#[test]
fn a_key_straight_after_the_lobby_is_the_games() {
    let mut harness = Harness::new("");
    harness.enter_from_the_lobby();
    harness.type_line("/w Боб hello");
    assert!(harness.shows("To Боб: hello"));
}
