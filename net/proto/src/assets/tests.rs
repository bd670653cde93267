//! Each end against one that misbehaves. Honest downloads are tested in `net-sim`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use waystone_core::content::AssetKind;
use waystone_core::{Atlas, Character, Content, Hash, Realm, codec};

use super::uploads::PIECES_PER_TICK;
use super::*;
use crate::link::{LinkEvent, PublicKey};
use crate::message::{PieceRequest, ToClient, ToServer};
use crate::revision::Revision;
use crate::{Credentials, Entropy, Farewell, LinkId, Parcel, Proof, Server, Token};

const NOW: Duration = Duration::ZERO;
const ELF: &[u8] = &[7; PIECE_BYTES + 10];

fn library() -> Arc<AssetLibrary> {
    AssetLibrary::new(&Content::default(), [("elf.glb".to_owned(), ELF.to_vec())]).into()
}

fn request(receipt: u32) -> PieceRequest {
    PieceRequest { hash: Asset::of(ELF).hash(), number: 0, receipt }
}

fn messages(parcels: &[(LinkId, Parcel)]) -> Vec<ToClient> {
    let all = parcels.iter().flat_map(|(_, parcel)| &parcel.reliable);
    all.map(|bytes| codec::decode(bytes).unwrap()).collect()
}

fn uploads(clients: u64) -> Uploads {
    let mut uploads = Uploads::default();
    uploads.set_library(library(), Entropy::new([1; 32]));
    (0..clients).for_each(|link| assert!(uploads.subscribe(LinkId(link)).is_some()));
    uploads
}

/// A client that has asked for both pieces of the elf.
fn downloads() -> Downloads {
    let (mut downloads, mut sent) = (Downloads::default(), Vec::new());
    downloads.subscribe();
    downloads.poll(Revision::SECOND, NOW, &mut sent);
    downloads.on_manifest(library().manifest().clone()).unwrap();
    downloads.fetch([Asset::of(ELF), Asset::of(b"not listed")]);
    downloads.poll(Revision::SECOND, NOW, &mut sent);
    assert_eq!((sent.len(), downloads.bytes_left()), (3, ELF.len()));
    downloads
}

#[test]
fn a_file_is_given_only_if_it_is_the_one_that_was_listed() {
    let (first, last) = ELF.split_at(PIECE_BYTES);
    let cases: [(_, &[u8], _); 5] = [
        (first, last, Some(ELF.to_vec())),
        (first, &[8; 10], None),
        (first, &[7; 11], None),
        (&[], last, None),
        (ELF, &[], None),
    ];
    for (first, last, expected) in cases {
        let mut downloads = downloads();
        [first, last].iter().for_each(|piece| downloads.on_piece(0, piece, NOW).unwrap());
        assert_eq!(downloads.poll_file(), Some((Asset::of(ELF), expected)));
        assert_eq!((downloads.poll_file(), downloads.bytes_left()), (None, 0));
    }
}

#[test]
fn what_was_not_asked_for_is_refused() {
    assert_eq!(Downloads::default().on_manifest(Manifest::default()), None);
    assert_eq!(Downloads::default().on_piece(0, ELF, NOW), None);
}

#[test]
fn a_manifest_is_cut_to_the_limits_as_it_is_decoded() {
    let kept = |sizes: &[usize]| {
        let file = |(number, &size)| (format!("{number:05}"), (size as u32, [0_u8; 32]));
        let files = BTreeMap::from_iter(sizes.iter().enumerate().map(file));
        let manifest: Manifest = codec::decode(&codec::encode(&(Hash(1), files))).unwrap();
        Vec::from_iter(manifest.files().values().map(Asset::size))
    };
    let most = AssetKind::MOST_FILE_BYTES;
    assert_eq!(kept(&[0, most + 1, u32::MAX as usize, most]), [most]);
    assert_eq!(kept(&[most; 9]).iter().sum::<usize>(), AssetKind::MOST_TOTAL_BYTES);
    assert_eq!(kept(&[1; 5000]).len(), AssetKind::MOST_FILES);
}

#[test]
fn a_client_gets_more_only_by_showing_that_it_has_read_what_it_got() {
    let (mut uploads, link) = (uploads(1), LinkId(0));
    (0..MOST_IN_FLIGHT).for_each(|_| uploads.request(link, request(0)).unwrap());
    let sent = Vec::from_iter((0..9).flat_map(|_| messages(&uploads.serve(1))));
    assert_eq!((sent.len(), uploads.request(link, request(0))), (MOST_IN_FLIGHT, None));
    let ToClient::Piece { receipt, .. } = sent[1] else { panic!("not a piece") };
    let more = [(); 3].map(|()| uploads.request(link, request(receipt)));
    assert_eq!(more, [Some(()), Some(()), None]);
    assert_eq!(uploads.subscribe(link), None, "the manifest is sent once");
}

#[test]
fn a_crowd_shares_one_budget_in_turn_and_an_overloaded_server_sends_less() {
    let mut uploads = uploads(150);
    for link in (0..150).flat_map(|link| [link; 4]) {
        uploads.request(LinkId(link), request(0)).unwrap();
    }
    let ticks = [(); 3].map(|()| uploads.serve(1));
    assert!(ticks.iter().all(|parcels| messages(parcels).len() == PIECES_PER_TICK));
    assert!(ticks.iter().flatten().map(|(link, _)| link.0).eq(0..150));
    assert_eq!(messages(&uploads.serve(5)).len(), PIECES_PER_TICK / 5);
}

#[test]
fn only_a_link_that_has_logged_in_is_sent_anything() {
    let content = waystone_content::parse("land = [{ id = \"yard\" }]").unwrap();
    let realm = Realm::new(Atlas::new(1, content).unwrap());
    let answers = |is_logged_in: bool, message: ToServer| {
        let (mut server, link, name) = (Server::new(&realm, NOW), LinkId(1), "al".parse().unwrap());
        let say = |message| LinkEvent::Reliable(codec::encode(&message));
        server.set_assets(library(), Entropy::new([1; 32]));
        server.handle(link, LinkEvent::Opened(PublicKey([0; 32])), NOW);
        server.handle(link, say(ToServer::LogIn(Credentials { name, proof: Proof::Guest })), NOW);
        if is_logged_in {
            server.join(link, Character::new(name), Token([0; 32]));
        }
        server.handle(link, say(message), NOW);
        messages(&server.take_parcels())
    };
    assert!(matches!(answers(true, ToServer::NeedManifest)[..], [ToClient::Manifest(_)]));
    for message in [ToServer::NeedManifest, ToServer::NeedPiece(request(0))] {
        assert!(matches!(answers(false, message)[..], [ToClient::Farewell(Farewell::Violation)]));
    }
}

#[test]
fn a_server_of_the_first_revision_is_never_asked_and_has_no_files() {
    let (mut downloads, mut sent) = (Downloads::default(), Vec::new());
    downloads.subscribe();
    downloads.poll(Revision::FIRST, NOW, &mut sent);
    assert_eq!(downloads.poll_manifest(), None);
    downloads.poll(Revision::FIRST, super::downloads::MANIFEST_PATIENCE, &mut sent);
    assert_eq!((downloads.poll_manifest(), sent.len()), (Some(&Manifest::default()), 0));
}
