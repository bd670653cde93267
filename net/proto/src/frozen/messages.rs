//! The bytes of the messages that the recorded session lacks.

use std::collections::BTreeMap;

use waystone_core::codec::decode;
use waystone_core::{
    Action, Condition, Hash, Identity, Mate, MonsterId, Name, PlayerId, Tick, Ticks, Trade,
};

use super::check;
use crate::assets::{MOST_IN_FLIGHT, PIECE_BYTES};
use crate::link::PublicKey;
use crate::message::{Answer, Arrival, PieceRequest, Timing, ToClient, ToServer, Welcome};
use crate::revision::Revision;
use crate::standbys::Standbys;
use crate::{Asset, Credentials, Denial, Farewell, Manifest, Password, Proof, Token, WorldListing};

fn al() -> Name {
    "al".parse().unwrap()
}

#[test]
fn client_messages_keep_their_bytes() {
    let log_in = |proof| ToServer::LogIn(Credentials { name: al(), proof });
    check(ToServer::ListWorlds, &[&[0]]);
    check(log_in(Proof::Guest), &[b"\x01\x02al\x00"]);
    check(log_in(Proof::Register(Password("pw".into()))), &[b"\x01\x02al\x01\x02pw"]);
    check(log_in(Proof::Password(Password("pw".into()))), &[b"\x01\x02al\x02\x02pw"]);
    check(log_in(Proof::Resume(Token([7; 32]))), &[b"\x01\x02al\x03", &[7; 32]]);
    check(ToServer::Desync { visit: 2, tick: Tick(300) }, &[&[4, 2, 251, 44, 1]]);
}

#[test]
fn server_messages_keep_their_bytes() {
    let (name, address, key) = ("w".into(), "h:1".into(), Some(PublicKey([7; 32])));
    let world = WorldListing { name, address, key, players: 9, here: true };
    check(ToClient::Worlds(vec![world]), &[b"\x00\x01\x01w\x03h:1\x01", &[7; 32], &[9, 1]]);
    check(ToClient::Denied(Denial { reason: "no".into(), passing: true }), &[b"\x01\x02no\x01"]);
    let (token, answers) = (Token([7; 32]), vec![Answer { number: 5, refusal: None }]);
    let welcome =
        Welcome { name: al(), player: PlayerId(3), resumed: true, token, commands: 6, answers };
    check(ToClient::Welcome(welcome), &[b"\x02\x02al\x03\x01", &[7; 32], &[6, 1, 5, 0]]);
    use Farewell::*;
    let farewells = [Restarting, Replaced, Kicked, Banned, Idle, Violation, Fault];
    for (farewell, number) in farewells.into_iter().zip(0..) {
        check(ToClient::Farewell(farewell), &[&[3, number]]);
    }
    check(ToClient::DesyncZone(Some(vec![8])), &[&[12, 1, 1, 8]]);
    check(Timing::Plain, &[&[0]]);
    check(Timing::Arrival(Arrival { serial: 7, ago_ms: 9 }), &[&[1, 7, 9]]);
}

#[test]
fn standbys_revisions_and_silence_keep_their_bytes() {
    assert_eq!(Standbys::new(["h:1".to_owned()]).message(), b"\x00\x01\x00\x03h:1\x00\x00\x00");
    check(ToServer::Revision(Revision::SECOND), &[&[8, 2]]);
    check(ToServer::AllowSilence(false), &[&[7, 0]]);
    check(ToServer::AllowSilence(true), &[&[7, 1]]);
    check(Timing::AfterSilence(3, None), &[&[2, 3, 0]]);
    check(Timing::AfterSilence(255, Some(Arrival { serial: 7, ago_ms: 9 })), &[&[2, 255, 1, 7, 9]]);
}

#[test]
fn files_keep_their_bytes() {
    // The BLAKE2s hash of "abc", as in RFC 7693.
    let hash = b"\x50\x8c\x5e\x8c\x32\x7c\x14\xe2\xe1\xa7\x2b\xa3\x4e\xeb\x45\x2f\
                 \x37\x45\x8b\x20\x9e\xd6\x3a\x29\x4d\x99\x9b\x4c\x86\x67\x59\x82";
    let asset = Asset::of(b"abc");
    check(ToServer::NeedManifest, &[&[5]]);
    let manifest = Manifest::from((Hash(9), BTreeMap::from([("m".to_owned(), asset)])));
    check(ToClient::Manifest(manifest), &[&[13, 9, 1, 1, b'm', 3], hash]);
    let request = PieceRequest { hash: asset.hash(), number: 2, receipt: 300 };
    check(ToServer::NeedPiece(request), &[&[6], hash, &[2, 251, 44, 1]]);
    check(ToClient::Piece { receipt: 300, bytes: vec![255, 8] }, &[&[14, 251, 44, 1, 2, 255, 8]]);
    assert_eq!((PIECE_BYTES, MOST_IN_FLIGHT), (4096, 14), "both ends must agree on these");
}

/// These are the core's types, but no journal holds them, so no golden replay pins them.
#[test]
fn view_types_keep_their_bytes() {
    let bytes = [9, 1, 2, 1, 3, 1, 4, 5, 0, 6, 1, 0, 7, 0];
    let Ok(ToClient::Interactions(interactions)) = decode(&bytes) else {
        panic!("not interactions")
    };
    assert_eq!(
        (interactions.target, interactions.asked_by),
        (Some(MonsterId(2)), Some(PlayerId(3)))
    );
    let Trade { with, version, mine, theirs, .. } = interactions.trade.unwrap();
    assert_eq!(
        (with, version, mine.gold, mine.accepted, theirs.gold),
        (PlayerId(4), 5, 6, true, 7)
    );

    let bytes = b"\x0a\x01\x02\x02al\x01x\x01\x02al";
    let Ok(ToClient::Party(shown_party)) = decode(bytes) else { panic!("not a party") };
    let Mate { id, name, land, .. } = shown_party.party[0];
    assert_eq!((id, name, land), (PlayerId(2), al(), "x".parse().unwrap()));
    assert_eq!(shown_party.invited_by, Some(al()));

    let Identity { name, level, max_health, max_shield, main_hand, off_hand, .. } =
        decode(b"\x02al\x01\x02\x03\x01\x01x\x00").unwrap();
    assert_eq!((name, level, max_health, max_shield), (al(), 1, 2, 3));
    assert_eq!((main_hand, off_hand), ("x".parse().ok(), None));

    let Condition { health, shield, action, .. } = decode(&[1, 2, 1, 3, 4, 5, 0]).unwrap();
    let swing = Action::Swing { started: Tick(3), lands: Ticks(4), lasts: Ticks(5), skill: None };
    assert_eq!((health, shield, action), (1, 2, swing));
    check(Action::Dead { since: Tick(3) }, &[&[2, 3]]);
}
