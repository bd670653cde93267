//! The panels against a real realm, with no window: pointer and keys go in, and the world changes.

mod quests;
mod table;

use egui_macroquad::egui::{self, Context, Key, PointerButton, RawInput, pos2};
use net_proto::{Failure, Password, Proof};
use waystone_core::content::WornSlot;
use waystone_core::inventory::Place;
use waystone_core::{Command, Event, Gait, NpcId, Point};

use self::table::{BOB, Table, key_event};
use super::lobby::{Lobby, Wish};

const HEAD: Place = Place::Worn(WornSlot::Head);

#[test]
fn chat_holds_the_games_keys_even_when_a_whole_line_comes_in_one_frame() {
    let mut table = Table::new("");
    table.type_keys(&[Key::Enter, Key::W, Key::B, Key::Space, Key::D, Key::Enter]);
    table.wait(5);
    assert!(table.shows("Zoë: wb d"));
    assert!(!table.shows("Bone") && table.slots("bag").is_empty());
    assert_eq!(table.here(), Point::MIDDLE);
    assert!(!table.events.iter().any(|event| matches!(event, Event::Swung { .. })));

    table.hold(Key::W);
    assert_eq!(table.intent.gait, Gait::Walk);
    table.type_keys(&[Key::Enter]);
    table.wait(1);
    assert_eq!(table.intent.gait, Gait::Still, "opening the chat lets go of the keys");
    table.type_keys(&[Key::Escape]);
    table.wait(2);
    assert!(!table.shows("Quit"), "Escape closes the chat, and does no more");
    assert!(table.here().z < Point::MIDDLE.z, "W went north");
}

#[test]
fn dragging_moves_wears_splits_and_drops_and_a_refusal_is_in_words() {
    let mut table = Table::new("");
    table.type_keys(&[Key::B]);
    table.drag(table.slot(Place::Bag(0)), table.slot(HEAD));
    assert!(table.shows("Bone does not go in the head slot."));
    table.drag(table.slot(Place::Bag(1)), table.slot(HEAD));
    assert_eq!(table.held(HEAD), Some(("cap".into(), 1)));
    table.click(table.slot(HEAD), PointerButton::Secondary);
    assert_eq!(table.held(Place::Bag(1)), Some(("cap".into(), 1)));

    table.shift = true;
    table.drag(table.slot(Place::Bag(0)), table.slot(Place::Bag(9)));
    table.shift = false;
    table.press("Split");
    assert_eq!([0, 9].map(|slot| table.held(Place::Bag(slot)).unwrap().1), [5, 4]);
    table.drag(table.slot(Place::Bag(9)), pos2(600.0, 200.0));
    assert!(table.held(Place::Bag(9)).is_some(), "it asks first");
    table.press("Drop");
    assert!(table.shows("E: pick up Bone × 4"));
    table.type_keys(&[Key::E]);
    assert_eq!(table.held(Place::Bag(0)), Some(("bone".into(), 9)));
}

#[test]
fn an_npc_buys_sells_and_teaches_until_the_player_walks_off() {
    let mut table = Table::new(
        r#"skill = [{ id = "jab", name = "Jab", price = 7, damage = 1, area = true }]
        npc = [{ id = "sage", talk = ["Well met."], merchant.sells = [{ item = "cap", price = 20 }], trainer.teaches = ["jab"] }]
        npc_spawn = [{ npc = "sage", at = [0, -3.9] }]"#,
    );
    table.type_keys(&[Key::E]);
    table.wait(20);
    assert!(table.events.iter().any(|event| matches!(event, Event::Talked { npc: NpcId(1), .. })));
    assert!(table.shows("“Well met.”"));
    table.click(table.slot(Place::Bag(0)), PointerButton::Secondary);
    table.press("Buy");
    table.press("Learn");
    assert_eq!(table.me().sheet.gold, 30 + 9 * 2 - 20 - 7);
    table.type_keys(&[Key::Num1]);
    assert!(table.events.iter().any(|event| matches!(event, Event::Swung { skill: Some(_), .. })));
    table.hold(Key::S);
    table.wait(40);
    assert!(!table.shows("Buy"));
}

#[test]
fn a_trade_cannot_be_accepted_in_the_moment_after_their_offer_changes() {
    let mut table = Table::new("");
    table.bob(Command::TradeAsk(table.me().id));
    assert!(table.shows("Боб wants to trade."));
    table.press("Accept");
    table.click(table.slot(Place::Bag(1)), PointerButton::Secondary);
    table.bob(Command::TradeOffer { items: Vec::new(), gold: 12 });
    table.press("Accept");
    assert!(!table.me().dealings.trade.unwrap().mine.accepted);
    table.wait(20);
    table.press("Accept");
    table.bob(Command::TradeAccept(table.me().dealings.trade.unwrap().version));
    assert!(table.events.iter().any(|event| matches!(event, Event::Traded { player: BOB, .. })));
    assert_eq!((table.me().sheet.gold, table.held(Place::Bag(1))), (42, None));
}

#[test]
fn an_invitation_is_told_and_the_party_gets_a_frame_until_the_player_leaves_it() {
    let mut table = Table::new("");
    table.type_line("/invite Nobody");
    assert!(table.shows("That player is not") && !table.shows("You invite"));
    table.type_line("/invite Боб");
    assert!(table.shows("You invite Боб."));
    table.bob(Command::PartyAccept);
    table.press("Leave");
    assert!(table.shows("You are no longer in a party.") && !table.shows("Leave"));
}

#[test]
fn the_lobby_keeps_up_with_a_whole_form_typed_in_one_frame() {
    let (ctx, mut lobby, mut wishes) = (Context::default(), Lobby::default(), Vec::new());
    let typed = vec![
        egui::Event::Text("Zoë".into()),
        key_event(Key::Tab, true),
        egui::Event::Text("sesame".into()),
        key_event(Key::Enter, true),
    ];
    for events in [vec![], vec![], vec![], typed, vec![], vec![], vec![]] {
        _ = ctx.run(RawInput { events, ..RawInput::default() }, |ctx| {
            wishes.extend(lobby.show(ctx, false))
        });
    }
    let [Wish::LogIn(credentials)] = &wishes[..] else { panic!("it is sent once") };
    assert_eq!(credentials.name.to_string(), "Zoë");
    assert_eq!(credentials.proof, Proof::Password(Password("sesame".into())));
}

#[test]
fn the_death_screen_counts_down_and_a_failed_respawn_can_be_asked_for_again() {
    let mut table = Table::new(
        r#"monster = [{ id = "ogre", name = "Ogre", health = 9999, sight = 6, leash = 6, wander = 0, attack = { damage = 999, reach = 3, swing_ms = 100, lands_ms = 50 } }]
        spawn = [{ monster = "ogre", at = [0, -7] }]"#,
    );
    table.type_keys(&[Key::Tab, Key::E]);
    table.wait(20);
    assert!(
        table.shows("You have died")
            && table.shows("Slain by Ogre.")
            && table.shows("Respawn in 2")
    );
    table.wait(40);
    table.failure = Some(Failure::TimedOut);
    table.press("Respawn (R)");
    assert!(table.shows("That request failed: the server did not answer in time"));
    table.press("Respawn (R)");
    assert!(!table.shows("You have died"));
    assert_eq!(table.here(), Point::MIDDLE);
}
