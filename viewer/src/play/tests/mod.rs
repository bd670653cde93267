//! The panels against a real realm, with no window: pointer and keys go in, and the world changes.

mod combat;
mod harness;
mod places;
mod quests;
mod running;
mod settings;
mod social;

use egui_macroquad::egui::{self, Context, Key, PointerButton, RawInput, pos2};
use net_proto::{Denial, Failure, Notice, Outcome, Password, Proof};
use waystone_core::content::WornSlot;
use waystone_core::inventory::Place;
use waystone_core::{Command, Event, Gait, NpcId, Point};

use self::harness::{BOB, Harness, key_event};
use super::lobby::{Lobby, LobbyAction};

const HEAD: Place = Place::Worn(WornSlot::Head);

#[test]
fn chat_holds_the_games_keys_even_when_a_whole_line_comes_in_one_frame() {
    let mut harness = Harness::new("");
    harness.type_keys(&[Key::Enter, Key::W, Key::B, Key::Space, Key::D, Key::Enter]);
    harness.wait(5);
    assert!(harness.shows("Zoë: wb d"));
    assert!(!harness.shows("Bone") && harness.slots("bag").is_empty());
    assert_eq!(harness.here(), Point::MIDDLE);
    assert!(!harness.events.iter().any(|event| matches!(event, Event::Swung { .. })));

    harness.hold(Key::W);
    assert_eq!(harness.intent.gait, Gait::Walk);
    harness.type_keys(&[Key::Enter]);
    harness.wait(1);
    assert_eq!(harness.intent.gait, Gait::Still, "opening the chat lets go of the keys");
    harness.type_keys(&[Key::Escape]);
    harness.wait(2);
    assert!(!harness.shows("Quit"), "Escape closes the chat, and does no more");
    assert!(harness.here().z < Point::MIDDLE.z, "W went north");
}

#[test]
fn bars_say_what_they_are_and_the_map_names_landmarks_and_gates() {
    let mut harness = Harness::of(waystone_content::default_game(), waystone_core::Rules::LATEST);
    harness.type_keys(&[Key::Escape]);
    assert!(["Health ", "Shield ", "Experience 0 / "].iter().all(|words| harness.shows(words)));
    let labels = ["The Mire", "Wolf Den", "To Ashlands"];
    assert_eq!(labels.map(|words| harness.count(words) > 0), [false; 3]);
    harness.type_keys(&[Key::M]);
    assert_eq!(labels.map(|words| harness.count(words) > 0), [true; 3]);
}

#[test]
fn dragging_moves_wears_splits_and_drops_and_a_refusal_is_in_words() {
    let mut harness = Harness::new("");
    harness.type_keys(&[Key::B]);
    harness.drag(harness.slot(Place::Bag(0)), harness.slot(HEAD));
    assert!(harness.shows("Bone does not go in the head slot."));
    harness.drag(harness.slot(Place::Bag(1)), harness.slot(HEAD));
    assert_eq!(harness.held(HEAD), Some(("cap".into(), 1)));
    harness.click(harness.slot(HEAD), PointerButton::Secondary);
    assert_eq!(harness.held(Place::Bag(1)), Some(("cap".into(), 1)));

    harness.shift = true;
    harness.drag(harness.slot(Place::Bag(0)), harness.slot(Place::Bag(9)));
    harness.shift = false;
    harness.press("Split");
    assert_eq!([0, 9].map(|slot| harness.held(Place::Bag(slot)).unwrap().1), [5, 4]);
    harness.drag(harness.slot(Place::Bag(9)), pos2(600.0, 200.0));
    assert!(harness.held(Place::Bag(9)).is_some(), "it asks first");
    harness.press("Drop");
    assert!(harness.shows("E: pick up Bone × 4"));
    harness.type_keys(&[Key::E]);
    assert_eq!(harness.held(Place::Bag(0)), Some(("bone".into(), 9)));
}

#[test]
fn an_npc_buys_sells_and_teaches_until_the_player_walks_off() {
    let mut harness = Harness::new(
        r#"skill = [{ id = "jab", name = "Jab", price = 7, damage = 1, area = true }]
        npc = [{ id = "sage", talk = ["Well met."], merchant.sells = [{ item = "cap", price = 20 }], trainer.teaches = ["jab"] }]
        npc_spawn = [{ npc = "sage", at = [0, -3.9] }]"#,
    );
    harness.type_keys(&[Key::E]);
    harness.wait(20);
    assert!(
        harness.events.iter().any(|event| matches!(event, Event::Talked { npc: NpcId(1), .. }))
    );
    assert!(harness.shows("“Well met.”"));
    harness.click(harness.slot(Place::Bag(0)), PointerButton::Secondary);
    harness.press("Buy");
    harness.press("Learn");
    assert_eq!(harness.me().sheet.gold, 30 + 9 * 2 - 20 - 7);
    harness.type_keys(&[Key::Num1]);
    assert!(
        harness.events.iter().any(|event| matches!(event, Event::Swung { skill: Some(_), .. }))
    );
    harness.hold(Key::S);
    harness.wait(40);
    assert!(!harness.shows("Buy"));
}

#[test]
fn a_trade_cannot_be_accepted_in_the_moment_after_their_offer_changes() {
    let mut harness = Harness::new("");
    harness.bob(Command::TradeAsk(harness.me().id));
    assert!(harness.shows("Боб wants to trade."));
    harness.press("Accept");
    harness.click(harness.slot(Place::Bag(1)), PointerButton::Secondary);
    harness.bob(Command::TradeOffer { items: Vec::new(), gold: 12 });
    harness.press("Accept");
    assert!(!harness.me().dealings.trade.unwrap().mine.accepted);
    harness.wait(20);
    harness.press("Accept");
    harness.bob(Command::TradeAccept(harness.me().dealings.trade.unwrap().version));
    assert!(harness.events.iter().any(|event| matches!(event, Event::Traded { player: BOB, .. })));
    assert_eq!((harness.me().sheet.gold, harness.held(Place::Bag(1))), (42, None));
}

#[test]
fn an_invitation_is_told_and_the_party_gets_a_frame_until_the_player_leaves_it() {
    let mut harness = Harness::new("");
    harness.type_line("/invite Nobody");
    assert!(harness.shows("That player is not") && !harness.shows("You invite"));
    harness.type_line("/invite Боб");
    assert!(harness.shows("You invite Боб."));
    harness.bob(Command::PartyAccept);
    harness.press("Leave");
    assert!(harness.shows("You are no longer in a party.") && !harness.shows("Leave"));
}

#[test]
fn the_lobby_keeps_up_with_a_whole_form_typed_in_one_frame() {
    let (ctx, mut lobby, mut actions) = (Context::default(), Lobby::default(), Vec::new());
    let typed = vec![
        egui::Event::Text("Zoë".into()),
        key_event(Key::Tab, true),
        egui::Event::Text("sesame".into()),
        key_event(Key::Enter, true),
    ];
    for events in [vec![], vec![], vec![], typed, vec![], vec![], vec![]] {
        _ = ctx.run(RawInput { events, ..RawInput::default() }, |ctx| {
            actions.extend(lobby.show(ctx, false))
        });
    }
    let [LobbyAction::LogIn(credentials)] = &actions[..] else { panic!("it is sent once") };
    assert_eq!(credentials.name.to_string(), "Zoë");
    assert_eq!(credentials.proof, Proof::Password(Password("sesame".into())));
}

#[test]
fn a_refused_password_leaves_its_field_and_cannot_be_brought_back() {
    let (ctx, mut lobby, mut seconds) = (Context::default(), Lobby::default(), 0.0);
    let mut send = |lobby: &mut Lobby, events| {
        let frames =
            [vec![], vec![], events, vec![], vec![], vec![], vec![key_event(Key::Enter, true)]];
        let mut action = None;
        for events in frames {
            seconds += 2.0;
            _ = ctx.run(RawInput { events, time: Some(seconds), ..RawInput::default() }, |ctx| {
                action = lobby.show(ctx, false)
            });
        }
        action.is_some()
    };
    let text = |text: &str| egui::Event::Text(text.into());
    assert!(send(&mut lobby, vec![text("Zoë"), key_event(Key::Tab, true), text("wrong")]));
    lobby.on_notice(&Notice::Denied(Denial { reason: "Wrong password.".into(), passing: false }));
    let (key, modifiers) = (Key::Z, egui::Modifiers::COMMAND);
    let undo =
        egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    assert!(!send(&mut lobby, vec![undo]));
    assert_eq!(lobby.error.as_deref(), Some("Type a password, or play as a guest."));
    assert!(send(&mut lobby, vec![text("right")]), "the field still has the keys");
}

#[test]
fn the_death_screen_counts_down_and_a_failed_respawn_can_be_asked_for_again() {
    let mut harness = Harness::new(
        r#"monster = [{ id = "ogre", name = "Ogre", health = 9999, sight = 6, leash = 6, wander = 0, attack = { damage = 999, reach = 3, swing_ms = 100, lands_ms = 50 } }]
        spawn = [{ monster = "ogre", at = [0, -7] }]"#,
    );
    harness.type_keys(&[Key::Tab, Key::E]);
    harness.wait(20);
    assert!(
        harness.shows("You have died")
            && harness.shows("Slain by Ogre.")
            && harness.shows("Respawn in 2")
    );
    harness.press("Watch that again");
    assert!(harness.shows("Your last moments") && !harness.shows("hits you"));
    harness.until(|harness| harness.shows("Ogre hits you for 999, leaving 0"));
    harness.until(|harness| harness.shows("You have died"));
    harness.press("Watch that again");
    harness.type_keys(&[Key::Escape]);
    harness.failure = Some(Outcome::Failed(Failure::TimedOut));
    harness.press("Respawn (R)");
    assert!(harness.shows("That request failed: the server did not answer in time"));
    harness.press("Respawn (R)");
    assert!(!harness.shows("You have died"));
    assert_eq!(harness.here(), Point::MIDDLE);
}
